"""Exact rational numbers from what users give."""

import math
import numbers
import re
from decimal import Decimal
from fractions import Fraction

from reasoner._runtime import FactError, quoted

FLOAT_ULPS = 4
MAX_DIGITS = 1000
MAX_BITS = 13_000  # below the 4,300 digits that Python will print
PRECISION_BITS = 160  # of an interval around an irrational number
MAX_ASSUMED_DENOMINATOR = 10
# How often a random interval of the same width may hold a value as simple. Whole steps are what people draw.
WHOLE_STEP_LUCK = Fraction(1, 2)
FRACTION_LUCK = Fraction(1, 5)
NumberLike = int | float | Fraction | Decimal | str
WRITTEN = r"[-+]?([0-9]+/0*[1-9][0-9]*|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?)"


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction in [low, high] with the least denominator, and then the least size.

    >>> simplest_between(Fraction("0.32"), Fraction("0.34"))
    Fraction(1, 3)
    """
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    numerator, denominator, last_numerator, last_denominator = 1, 0, 0, 1
    while (whole := math.ceil(low)) > high:
        whole -= 1
        numerator, last_numerator = whole * numerator + last_numerator, numerator
        denominator, last_denominator = whole * denominator + last_denominator, denominator
        low, high = 1 / (high - whole), 1 / (low - whole)
    return Fraction(whole * numerator + last_numerator, whole * denominator + last_denominator)


def standing_out(value: Fraction, tolerance: Fraction, step: Fraction = Fraction(1)) -> Fraction | None:
    """The simplest multiple of `step` in a measurement's interval, unless one so simple is there by luck too often.

    >>> standing_out(Fraction("0.51"), Fraction("0.02")), standing_out(Fraction("0.37"), Fraction("0.02"))
    (Fraction(1, 2), None)
    """
    if not tolerance:
        return value
    simplest = simplest_between((value - tolerance) / step, (value + tolerance) / step)
    if simplest.denominator > MAX_ASSUMED_DENOMINATOR:
        return None
    as_simple = {Fraction(top, bottom) for bottom in range(1, simplest.denominator + 1) for top in range(bottom)}
    luck = len(as_simple) * 2 * tolerance / step
    return simplest * step if luck <= (WHOLE_STEP_LUCK if simplest.denominator == 1 else FRACTION_LUCK) else None


def exact(value: NumberLike) -> Fraction:
    """Written decimals are exact; a float is the simplest fraction within a few ulps.

    >>> exact("0.1"), exact(0.1 + 0.2), exact(-1.6666666666666667)
    (Fraction(1, 10), Fraction(3, 10), Fraction(-5, 3))
    """
    if isinstance(value, Fraction):
        return value
    if isinstance(value, str | Decimal):
        written = str(value).strip()
        if len(written) > MAX_DIGITS or not re.fullmatch(WRITTEN, written):
            raise FactError(f"{quoted(value)} is not a number of at most {MAX_DIGITS} digits", "bad_number")
        return Fraction(written)
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise FactError(f"expected a number, got {quoted(repr(value))}", "bad_number")
    if isinstance(value, numbers.Rational):
        return bounded(Fraction(int(value.numerator), int(value.denominator)))
    # numpy's short floats print the decimal that they stand for; widening them would invent digits.
    wide = float(str(value)) if getattr(value, "itemsize", 8) < 8 else float(value)
    if not math.isfinite(wide):
        raise FactError(f"expected a finite number, got {wide}", "bad_number")
    if wide.is_integer():
        return Fraction(int(wide))
    slack = FLOAT_ULPS * Fraction(math.ulp(wide))
    return simplest_between(Fraction(wide) - slack, Fraction(wide) + slack)


def bit_size(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def bounded(value: Fraction) -> Fraction:
    if bit_size(value) > MAX_BITS:
        raise too_large()
    return value


def too_large() -> FactError:
    return FactError(f"a number is too large: the limit is {MAX_BITS} bits", "too_large")


def integer_root(value: int, degree: int) -> int:
    """The floor of the `degree`-th root of a non-negative integer."""
    if degree == 2 or value < 2:
        return math.isqrt(value)
    guess = 1 << -(-value.bit_length() // degree)
    while (better := ((degree - 1) * guess + value // guess ** (degree - 1)) // degree) < guess:
        guess = better
    return guess


def decimal_text(value: Fraction, decimals: int) -> str:
    """`value` with exactly that many decimals; halves go away from zero.

    >>> decimal_text(Fraction(-3, 4), 1), decimal_text(Fraction(5), 2)
    ('-0.8', '5.00')
    """
    units = math.floor(abs(value) * Fraction(10) ** decimals + Fraction(1, 2))
    sign = "-" if value < 0 and units else ""
    if decimals <= 0:
        return f"{sign}{units * 10**-decimals}"
    digits = str(units).rjust(decimals + 1, "0")
    return f"{sign}{digits[:-decimals]}.{digits[-decimals:]}"


def short_decimal(value: Fraction, digits: int) -> str:
    """`value` to about that many significant digits, with no exponent and no trailing zeros.

    >>> short_decimal(Fraction(200, 3), 4), short_decimal(Fraction(1, 20), 2)
    ('66.67', '0.05')
    """
    if value.denominator == 1:
        return str(value)
    magnitude = len(str(abs(value.numerator))) - len(str(value.denominator))
    magnitude += abs(value) >= Fraction(10) ** magnitude
    return decimal_text(value, max(digits - magnitude, 1)).rstrip("0").rstrip(".")
