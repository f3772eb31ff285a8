"""Values as one line of text."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy
from sympy.printing.precedence import PRECEDENCE

from reasoner._terms.numbers import decimal_text, short_decimal

SIGNIFICANT_DIGITS = 6
_ROUNDING_DIGITS = 80
_LONGEST_READABLE = 20
_LARGEST_DENOMINATOR = 64


class _Printer(sympy.StrPrinter):  # type: ignore[misc]
    """Writes a root of letters as a radical, or with `exponents` as a power."""

    def __init__(self, *, exponents: bool) -> None:
        # By falling powers always: left alone, sympy writes 5 - 2*x.
        super().__init__({"order": "lex"})
        self._exponents = exponents

    def _print_Pow(self, power: Any, rational: bool = False) -> str:
        if power.free_symbols and power.exp.is_negative and (self._exponents or power.exp not in (-1, -sympy.S.Half)):
            return f"1/{self.parenthesize(power.base**-power.exp, PRECEDENCE['Mul'])}"
        if self._exponents or not (
            power.free_symbols and power.exp.is_Rational and power.exp.p == 1 and power.exp.q > 2
        ):
            return str(super()._print_Pow(power, self._exponents and bool(power.free_symbols)))
        base = self._print(power.base)
        return f"cbrt({base})" if power.exp.q == 3 else f"root({base}, {power.exp.q})"


_RADICALS, _EXPONENTS = _Printer(exponents=False), _Printer(exponents=True)


def with_exponents(value: Any) -> str:
    """Exact, with each root of letters as a power."""
    return str(_EXPONENTS.doprint(value)) if isinstance(value, sympy.Expr) and value.free_symbols else shown(value)


def _member_order(value: Any) -> tuple[Any, ...]:
    if isinstance(value, tuple | sympy.Tuple):
        return 2, *map(_member_order, value)
    return (0, *sympy.N(value, 30).as_real_imag()) if getattr(value, "is_number", False) else (1, str(value))


def _text(value: Any, number: Callable[[Any], str]) -> str:
    if isinstance(value, bool | sympy.logic.boolalg.BooleanAtom):
        return "yes" if value else "no"
    if isinstance(value, tuple | sympy.Tuple):
        return f"({', '.join(_text(part, number) for part in value)})"
    if isinstance(value, sympy.FiniteSet) or value is sympy.EmptySet:
        return f"{{{', '.join(_text(member, number) for member in sorted(value, key=_member_order))}}}"
    if isinstance(value, sympy.Interval):
        ends = f"{_text(value.start, number)}, {_text(value.end, number)}"
        return f"{'(' if value.left_open else '['}{ends}{')' if value.right_open else ']'}"
    if isinstance(value, sympy.Union):
        return " U ".join(_text(piece, number) for piece in sorted(value.args, key=lambda piece: piece.inf))
    if isinstance(value, sympy.Eq):
        return " = ".join(_side(side) if side.free_symbols else _text(side, number) for side in value.args)
    if isinstance(value, sympy.Expr) and value.is_number and value.has(sympy.I) and number is not _exact:
        real, imaginary = (_text(part, number) for part in value.as_real_imag())
        return f"{real} + {imaginary}*I".replace("+ -", "- ")
    if isinstance(value, sympy.Expr) and value.is_number and value.is_finite is not False:
        return number(value)
    if isinstance(value, sympy.ImageSet):
        return f"infinitely many: {_text(value.lamda.expr, number)}"
    return str(_RADICALS.doprint(value) if isinstance(value, sympy.Expr) else value)


def _side(side: Any) -> str:
    """As books write an equation: the terms in x before those in y, which sympy's own order does not keep."""
    terms = sorted(side.as_ordered_terms(), key=lambda term: min(map(str, term.free_symbols), default="~"))
    first, *rest = map(str, terms)
    return first + "".join(f" - {term[1:]}" if term[0] == "-" else f" + {term}" for term in rest)


def _exact(value: Any) -> str:
    return str(Fraction(value.p, value.q) if value.is_Rational else value)


def _fraction(value: Any) -> Fraction:
    rational = value if value.is_Rational else sympy.Rational(sympy.N(value, _ROUNDING_DIGITS))
    return Fraction(rational.p, rational.q)


def shown(value: Any, decimals: int | None = None) -> str:
    """Exact, or with every number rounded.

    >>> shown((sympy.sqrt(50), sympy.Rational(-3, 2))), shown(sympy.sqrt(50), 2)
    ('(5*sqrt(2), -3/2)', '7.07')
    """
    return _text(value, _exact if decimals is None else lambda number: decimal_text(_fraction(number), decimals))


def approximate_text(value: Any, digits: int = SIGNIFICANT_DIGITS) -> str:
    """With every number as a short decimal: an estimate has no exact digits to keep."""
    if isinstance(value, sympy.Expr | sympy.Eq) and value.free_symbols:
        value = value if isinstance(value, sympy.Eq) else sympy.expand(value)
        odd = (one for one in value.atoms(sympy.Rational) if one.q > _LARGEST_DENOMINATOR)
        value = value.xreplace({one: sympy.Float(short_decimal(_fraction(one), digits), digits) for one in odd})
    return _text(value, lambda number: short_decimal(_fraction(number), digits))


def readable(value: Any) -> str:
    """For explanations: exact, except for numbers whose exact form tells a reader little."""

    def number(one: Any) -> str:
        if len(exact := _exact(one)) <= _LONGEST_READABLE and not (one.is_Rational and one.q > _LARGEST_DENOMINATOR):
            return exact
        short = short_decimal(_fraction(one), SIGNIFICANT_DIGITS)
        return short if one.is_Rational and Fraction(short) == _fraction(one) else f"≈{short}"

    return _text(value, number)
