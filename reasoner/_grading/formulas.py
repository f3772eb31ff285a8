"""Written numbers, functions and equations against exact ones.

Formulas are compared by their values, to many digits and at several places. Unlike simplifying them, that takes
time in proportion to their length, whatever a response holds.
"""

import re
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from typing import Any

import attrs
import mpmath
import sympy

from reasoner._grading.prose import in_digits
from reasoner._grading.responses import pieces
from reasoner._runtime import FactError, check_time
from reasoner._terms import Term, algebraic, as_term, build, parse, walk
from reasoner._terms.numbers import MAX_BITS

WORKING_DIGITS = 120
# A decimal that nobody asked for stands for the exact value if it is rounded rightly, with this many of both
# decimals and significant digits.
MIN_ROUNDED_DIGITS = 2
# A decimal with this many significant digits may be a float that was printed in full.
FLOAT32_DIGITS = 8
# A function whose rounded coefficients bring it this close may or may not be meant as the exact one.
NEARLY = 0.02
_CONTEXT = mpmath.MPContext()  # the global one's precision is shared between threads
_CONTEXT.dps = WORKING_DIGITS
_SAME = _CONTEXT.mpf(10) ** (-WORKING_DIGITS * 2 // 3)
_FLOAT_NOISE = Fraction(1, 10**14)
_PLACES = [_CONTEXT.mpf(top) / 1009 for top in (379, -1249, 2741, -3571, 5227, -8089, 13001, -617, 101_197, -99_103)]
_UNITS = re.compile(
    r"(?<=[\d)}π]) ?°$|(?<=[\d)}π]) (?:(?:square|sq\.?|cubic|grid) )?"
    r"(?:units?|degrees?|cm|mm|km|m|ft|feet|inches|miles|(?:centi)?met(?:er|re)s?|steps?|cells?|points?|squares?)"
    r" ?(?:\^\{?[23]\}?|[²³]| squared)?$"
)
_DECIMAL = re.compile(
    r"[^\d.(\\√]*(?P<whole>\d*)\.(?P<decimals>\d+)"
    r"(?: ?(?:[eE]|(?:[×*·x]|\\times|\\cdot) ?10 ?(?:\^|\*\*) ?[{(]?)(?P<exponent>[-+]?\d{1,4})[})]?)?"
    r" ?(?P<percent>%?)\D*"
)
_ROUGHLY = re.compile(r"^(?:about|approximately|approx\.?|roughly|exactly|equal to) ", re.IGNORECASE)


class Unreadable(Exception):
    """The text is no answer of the kind that was expected."""


@attrs.frozen
class Precision:
    """The caller's absolute tolerance, and the decimals that the question asks for."""

    tolerance: Fraction | None = None
    decimals: int | None = None


def written_term(text: str, letters: Collection[str] = "xy") -> Term:
    """Read an answer. A short run of the `letters` is their product; any other is a word."""
    text = _UNITS.sub("", in_digits(_ROUGHLY.sub("", text)))
    text = re.sub(r"^(-?)(\d+) (\d+/\d+)$", r"\1(\2 + \3)", text)
    text = re.sub(r"^([-+]?[\d.]+) ?%$", r"\1/100", text)
    text = re.sub(r"^([-+]?[\d.]+) ?x ?(?=10\^)", r"\1*", text)
    # In an answer a letter before a bracket is a factor.
    text = re.sub(r"(?<![A-Za-z\\])([A-Za-z]) ?\(", r"\1*(", text)
    runs = re.findall(r"(?<![A-Za-z\\])(?!pi|abs|Abs|min|max|sqrt|cbrt|root)[A-Za-z]{2,4}(?![A-Za-z])", text)
    if any(not {*run} <= {*letters} for run in runs):
        raise Unreadable
    try:
        term = parse(text, single_letters=True)
    except FactError:
        raise Unreadable from None
    if term.sort != "number":
        raise Unreadable
    return term


def _real(value: Fraction) -> Any:
    return _CONTEXT.mpf(value.numerator) / value.denominator


def _evaluated(term: Term, at: Mapping[str, Any]) -> Any:
    """Raises `ArithmeticError` where the term has no real value."""
    check_time()
    if term.op == "number":
        return _real(term.atom)
    if term.op == "name" and term.atom in at:
        return at[term.atom]
    if term.op == "algebraic":
        return _CONTEXT.mpf(str(sympy.N(algebraic.as_sympy(term.atom), WORKING_DIGITS)))
    if term.op == "pi":
        return +_CONTEXT.pi
    parts = [_evaluated(arg, at) for arg in term.args]
    if term.op == "pow" and parts[0] and abs(_CONTEXT.mag(parts[0])) * term.atom > MAX_BITS:
        raise Unreadable
    if term.op == "root":
        if parts[0].imag:
            raise Unreadable
        parts[0] = parts[0].real
        if parts[0] < 0 and term.atom % 2 == 0:
            raise ArithmeticError
        return _CONTEXT.sign(parts[0]) * _CONTEXT.root(abs(parts[0]), term.atom)
    if term.op not in ("add", "mul", "div", "pow", "abs", "min", "max") or term.operator.exact is None:
        raise Unreadable
    return term.operator.exact(*parts, *term.atoms)


def _value_at(term: Term, at: Mapping[str, Any]) -> Any:
    try:
        return _evaluated(term, at)
    except ArithmeticError:
        return None


def _close(left: Any, right: Any, share: Any = _SAME) -> bool:
    return bool(abs(left - right) <= share * max(abs(left), abs(right), 1))


def _size(term: Term) -> Fraction:
    """A constant's value: exact if it is rational."""
    if term.op == "number":
        return Fraction(term.atom)
    if (value := _value_at(term, {})) is None or (value and abs(_CONTEXT.mag(value)) > MAX_BITS):
        raise Unreadable
    return Fraction(*mpmath.libmp.to_rational(value._mpf_))


def _exact_term(value: Any) -> Term:
    try:
        return as_term(value)
    except FactError:
        raise Unreadable from None


def written_number(text: str) -> Fraction:
    return _size(written_term(text))


def same_number(text: str, want: Any, precision: Precision) -> bool:
    """A comma may mark thousands or decimals, whichever makes the answer right."""
    if infinite := re.fullmatch(r"([-+]?) ?∞", text):
        return bool(want == (-sympy.oo if infinite[1] == "-" else sympy.oo))
    spellings = [text.replace(",", "")] if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?( \D+)?", text) else []
    spellings += [text.replace(",", ".")] if re.fullmatch(r"-?\d+,\d+( \D+)?", text) else []
    return any(_same_spelled_number(spelling, want, precision) for spelling in spellings or [text])


def _same_spelled_number(text: str, want: Any, precision: Precision) -> bool:
    written = written_term(text)
    got = _size(written)
    if want.is_infinite:
        return False
    exact = _exact_term(want)
    value = _size(exact)
    gap = abs(got - value)
    if not gap or (not written.op == exact.op == "number" and _real(gap) <= _SAME * _scale(written, exact)):
        return True
    if precision.decimals is not None and _is_rounding(got, value, precision.decimals):
        return True
    if precision.tolerance is not None:
        return gap <= precision.tolerance
    if not (decimal := _DECIMAL.fullmatch(text)) or written.op != "number" or not got:
        return False
    # Floats and spreadsheets drop zeros at the end, so a short decimal is taken to have had them.
    enough = MIN_ROUNDED_DIGITS if precision.decimals is None else precision.decimals + 1
    shift = 2 * len(decimal["percent"]) - int(decimal["exponent"] or 0)
    digits = decimal["decimals"].ljust(enough - 2 * len(decimal["percent"]), "0")
    missing = max(MIN_ROUNDED_DIGITS - len((decimal["whole"] + digits).lstrip("0")), 0)
    places = len(digits) + missing + shift
    if len((decimal["whole"] + digits).lstrip("0")) >= FLOAT32_DIGITS and _is_float32(got, value, places):
        return True
    return _is_rounding(got, value, places) or gap <= abs(value) * _FLOAT_NOISE


def _scale(*terms: Term) -> Any:
    """Return the largest of the terms and of what is added up in them, which sets the error of working them out."""
    parts = [*terms, *(part for node in walk(*terms) if node.op == "add" for part in node.args)]
    return max(abs(_value_at(part, {}) or 0) for part in parts)


def _is_float32(got: Fraction, value: Fraction, places: int) -> bool:
    """Return whether a decimal is how the value prints once it has been stored in single precision."""
    single = mpmath.libmp.from_rational(value.numerator, value.denominator, 24, "n")
    return abs(got - Fraction(*mpmath.libmp.to_rational(single))) <= Fraction(10) ** -places


def _is_rounding(got: Fraction, value: Fraction, decimals: int) -> bool:
    """A half may go either way: schools and programming languages disagree."""
    unit = Fraction(10) ** -decimals
    return got % unit == 0 and abs(got - value) <= unit / 2


def same_function(text: str, want: Any, precision: Precision) -> bool | None:
    """`text` is a right-hand side in any one letter, `f(x) = ...`, or an equation that can be solved for y."""
    exact, sides = _exact_term(want), pieces(text, "=")
    if len(sides) > 1 and re.fullmatch(r"[A-Za-z]\w?'? ?\([a-z]\)|[A-Zyfpgh]", sides[0]) and sides[0] not in sides[-1]:
        sides = sides[-1:]
    if len(sides) == 2 and "y" not in text and all(same_function(side, want, precision) for side in sides):
        return True  # an identity, such as a product and its expansion
    if len(sides) == 2 and len(exact.names) <= 1:
        graph = build.name("y") - build.substitute(exact, dict.fromkeys(exact.names, build.name("x")))
        return _proportional(written_term(sides[0]) - written_term(sides[1]), graph, "." in text)
    if len(sides) != 1:
        raise Unreadable
    written = written_term(sides[0], exact.names | {"x", "y"})
    if len(written.names) == len(exact.names) == 1:
        written = build.substitute(written, dict.fromkeys(written.names, build.name(*exact.names)))
    pairs = _sampled(written, exact)
    if any(node.op in ("root", "abs") and node.names for node in walk(written, exact)) and not _agree(pairs):
        # Books often take the letters under a root to be positive, and say so only once in a chapter.
        is_rooted = any(node.op in ("root", "abs") and node.args[0].op != "add" for node in walk(written, exact))
        if is_rooted and _agree(_sampled(written, exact, abs)):
            return None
    if any((got is None) != (value is None) for got, value in pairs):
        return False
    if not (pairs := [pair for pair in pairs if pair[0] is not None]):
        raise Unreadable
    if all(_close(*pair) for pair in pairs):
        return True
    if "." not in text:
        return False
    if precision.tolerance is not None and all(_close(*pair, _real(precision.tolerance)) for pair in pairs):
        return True
    return None if _nearly(pairs) else False


def _agree(pairs: list[tuple[Any, Any]]) -> bool:
    return all(pair[0] is pair[1] if None in pair else _close(*pair) for pair in pairs)


def same_complex(text: str, want: Any) -> bool | None:
    """`i` or `I` is the square root of -1. A rounded answer cannot be judged."""
    letters = {"i", *(one.name for one in want.free_symbols)}
    written = written_term(re.sub(r"(?<![A-Za-z\\])I(?![A-Za-z])", "i", text), letters)
    at = {name: _PLACES[place] for place, name in enumerate(sorted(letters)[: len(_PLACES)])} | {"i": _CONTEXT.j}
    got, value = (_value_at(one, at) for one in (written, _exact_term(want.subs(sympy.I, sympy.Symbol("i")))))
    if got is None or value is None:
        return None
    return _close(got, value) or (None if "." in text and _close(got, value, NEARLY) else False)


def same_equation(text: str, want: Any) -> bool | None:
    if len(sides := pieces(text, "=")) != 2:
        raise Unreadable
    return _proportional(written_term(sides[0]) - written_term(sides[1]), _exact_term(want.lhs - want.rhs), "." in text)


def _sampled(written: Term, exact: Term, signed: Callable[[Any], Any] = lambda place: place) -> list[tuple[Any, Any]]:
    names = sorted(written.names | exact.names)
    # Each name runs through the places at a pace of its own, so that the points lie on no simple curve.
    points = [
        {name: signed(_PLACES[(step + at * 3) % len(_PLACES)]) / (1 + at * step) for at, name in enumerate(names)}
        for step in range(len(_PLACES))
    ]
    return [(_value_at(written, point), _value_at(exact, point)) for point in points]


def _nearly(pairs: list[tuple[Any, Any]]) -> bool:
    return 2 * sum(_close(*pair, NEARLY) for pair in pairs) > len(pairs)


def _proportional(written: Term, exact: Term, has_decimals: bool) -> bool | None:
    """Whether two expressions are zero on the same curve, one being a multiple of the other."""
    pairs = _sampled(written, exact)
    if any(None in pair for pair in pairs):
        return None
    got, value = max(pairs, key=lambda pair: abs(pair[1]))
    if _close(got, 0):
        return False
    scaled = [(one * value / got, other) for one, other in pairs]
    if all(_close(*pair) for pair in scaled):
        return True
    # Clearing a root or a denominator changes the expression, and perhaps not the curve.
    is_polynomial = not any(node.op in ("root", "div", "abs") for node in walk(written))
    return None if not is_polynomial or (has_decimals and _nearly(scaled)) else False
