"""What formulas can say of a polynomial. Its name stands for its formula, so `leading(p - q)` works too."""

from collections.abc import Callable, Sequence

from reasoner._runtime import FactError, quoted
from reasoner._terms import build
from reasoner._terms.expansion import MAX_DEGREE, coefficients, divided, value_at
from reasoner._terms.term import Term, walk

# The top coefficient has this name only where it is known not to be zero, which keeps `leading` linear.
LEAD = ".lead"


def _never_zero(term: Term) -> bool:
    if term.op in ("mul", "pow"):
        return all(map(_never_zero, term.args))
    return bool(term.atom) if term.op == "number" else term.op == "name" and term.atom.endswith(LEAD)


def _by_degree(polynomial: Term, result: Callable[[Sequence[Term]], build.Operand]) -> Term:
    """`result` of the coefficients up to the last that is not zero."""
    parts = coefficients(polynomial)
    term = build.number(result(parts[:1]))
    for size, top in enumerate(parts[1:], 2):
        here = build.number(result(parts[:size]))
        term = here if _never_zero(top) else build.ite(build.eq(top, 0), term, here)
    return term


def _whole(term: Term) -> int:
    if term.op != "number" or term.atom.denominator != 1 or not 0 <= term.atom <= MAX_DEGREE:
        raise FactError(f"{quoted(term)} must be a whole number from 0 to {MAX_DEGREE}", "bad_formula")
    return int(term.atom)


def degree(polynomial: Term) -> Term:
    return _by_degree(polynomial, lambda parts: len(parts) - 1)


def leading(polynomial: Term) -> Term:
    return _by_degree(polynomial, lambda parts: parts[-1])


def coefficient(polynomial: Term, power: Term) -> Term:
    parts, at = coefficients(polynomial), _whole(power)
    return parts[at] if at < len(parts) else build.ZERO


def root_sum(polynomial: Term) -> Term:
    """Of all the roots, complex ones too, with multiplicity."""
    return _by_degree(polynomial, lambda parts: -parts[-2] / parts[-1] if parts[1:] else 0)


def root_product(polynomial: Term) -> Term:
    return _by_degree(polynomial, lambda parts: (-1) ** (len(parts) - 1) * parts[0] / parts[-1] if parts[1:] else 1)


def derivative(polynomial: Term, x: Term, order: Term = build.ONE) -> Term:
    return value_at(coefficients(polynomial), x, _whole(order))


def vertex(polynomial: Term) -> Term:
    """Defined only for a parabola."""
    constant, linear, square, *higher = *coefficients(polynomial), build.ZERO, build.ZERO
    x = build.ite(build.all_of(*(build.eq(part, 0) for part in higher)), -linear / (2 * square), build.undefined())
    return build.tuple_of(x, constant + linear * x / 2)


def multiplicity(polynomial: Term, x: Term) -> Term:
    """Zero where `x` is no root."""
    parts = coefficients(polynomial)
    term = build.number(len(parts) - 1)
    for order in reversed(range(len(parts) - 1)):
        term = build.ite(build.eq(value_at(parts, x, order), 0), term, order)
    return term


def _turns(polynomial: Term, x: Term, sign: int) -> Term:
    """The first derivative that is not zero is of even order, and has this sign."""
    parts = coefficients(polynomial)
    slopes = [value_at(parts, x, order) for order in range(len(parts))]
    flat = [build.eq(slope, 0) for slope in slopes]
    cases = (build.all_of(*flat[2:order], build.lt(0, sign * slopes[order])) for order in range(2, len(parts), 2))
    return build.all_of(build.eq(value_at(parts, x, 1), 0), build.any_of(*cases))


def peak(polynomial: Term, x: Term) -> Term:
    """Whether there is a local maximum at `x`."""
    return _turns(polynomial, x, -1)


def trough(polynomial: Term, x: Term) -> Term:
    return _turns(polynomial, x, 1)


def _division(polynomial: Term, divisor: Term, part: int) -> Term:
    variable = next((node.atom for node in walk(polynomial) if node.op == "symbol"), "x")
    by = coefficients(divisor, variable)
    if not _never_zero(by[-1]):
        raise FactError(f"the divisor {quoted(divisor)} needs a leading coefficient that is a number", "unsupported")
    parts, x = divided(coefficients(polynomial, variable), by)[part], build.symbol(variable)
    if len(parts) > 1:
        # Times x^0, the constant term stays in one piece, and so is tested for uniqueness as a whole.
        parts[0] *= Term("pow", (x,), 0)
    return value_at(parts, x)


def quotient(polynomial: Term, divisor: Term) -> Term:
    return _division(polynomial, divisor, 0)


def remainder(polynomial: Term, divisor: Term) -> Term:
    return _division(polynomial, divisor, 1)


OFFERED = (
    degree, leading, coefficient, root_sum, root_product, derivative, vertex, multiplicity, peak, trough, quotient,
    remainder,
)  # fmt: skip
