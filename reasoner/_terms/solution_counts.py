"""The condition on its parameters under which an equation, or a pair, has so many real solutions."""

from collections.abc import Sequence

from reasoner._runtime import FactError, quoted
from reasoner._terms import build
from reasoner._terms.expansion import coefficients
from reasoner._terms.term import Term


def has_solutions(equations: Term, unknowns: Sequence[str], count: int | str) -> Term:
    """`count` is 0, 1, 2 or "infinite".

    >>> from reasoner._terms.grammar import parse
    >>> has_solutions(parse("a*x = 3"), ["x"], 0)
    'a = 0'
    """
    parts = build.conjuncts([equations])
    refusal = FactError(
        f"cannot count the solutions of {quoted(equations)} in terms of its other letters", "unsupported"
    )
    if len(parts) != len(unknowns) or len(parts) > 2 or any(part.op != "eq" for part in parts):
        raise refusal
    sides = [part.args[0] - part.args[1] for part in parts]
    if len(sides) == 1:
        return _of_quadratic(coefficients(sides[0], unknowns[0]), count, refusal)
    for first, second in (sides, sides[::-1]):
        for known, other in (unknowns, unknowns[::-1]):
            rest, *factor = coefficients(first, other)
            if len(factor) == 1 and factor[0].op == "number":
                left = build.substitute(second, {other: -rest / factor[0]})
                return _of_quadratic(coefficients(left, known), count, refusal)
    (a, b, c), (d, e, f) = (_linear(side, unknowns, refusal) for side in sides)
    crossing = build.ne(a * e, b * d)
    possible = (build.any_of(build.ne(p, 0), build.ne(q, 0), build.eq(r, 0)) for p, q, r in ((a, b, c), (d, e, f)))
    same = build.all_of(build.negate(crossing), build.eq(a * f, c * d), build.eq(b * f, c * e), *possible)
    return {0: build.negate(build.any_of(crossing, same)), 1: crossing, 2: build.FALSE, "infinite": same}[count]


def _linear(side: Term, unknowns: Sequence[str], refusal: FactError) -> tuple[Term, Term, Term]:
    rest, of_first, *higher = *coefficients(side, unknowns[0]), build.ZERO
    constant, of_second, *more = *coefficients(rest, unknowns[1]), build.ZERO
    if any(part != build.ZERO for part in (*higher, *more)) or unknowns[1] in of_first.names:
        raise refusal
    return of_first, of_second, constant


def _of_quadratic(row: list[Term], count: int | str, refusal: FactError) -> Term:
    if len(row) > 3:
        raise refusal
    c, b, a = (*row, build.ZERO, build.ZERO)[:3]
    is_curved, is_flat = build.ne(a, 0), build.all_of(build.eq(a, 0), build.eq(b, 0))
    square, product = b**2, 4 * a * c
    return {
        0: build.any_of(build.all_of(is_curved, build.lt(square, product)), build.all_of(is_flat, build.ne(c, 0))),
        1: build.any_of(
            build.all_of(is_curved, build.eq(square, product)), build.all_of(build.eq(a, 0), build.ne(b, 0))
        ),
        2: build.all_of(is_curved, build.lt(product, square)),
        "infinite": build.all_of(is_flat, build.eq(c, 0)),
    }[count]
