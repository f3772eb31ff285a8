"""What formulas can say of a ratio of polynomials. Its name stands for its formula."""

from reasoner._terms import build
from reasoner._terms.expansion import as_fraction, coefficients, value_at
from reasoner._terms.functions.polynomials import degree, leading, multiplicity
from reasoner._terms.term import Term


def defined(value: Term) -> Term:
    """Whether a formula has a value."""
    return build.defined(value)


def pole(function: Term, x: Term) -> Term:
    """Whether there is a vertical asymptote at `x`."""
    top, bottom = as_fraction(function)
    return build.all_of(
        build.eq(value_at(coefficients(bottom), x), 0),
        build.ne(leading(top), 0),
        build.lt(multiplicity(top, x), multiplicity(bottom, x)),
    )


def hole(function: Term, x: Term) -> Term:
    """Whether `x` is left out of the domain, and is no pole."""
    there = build.at_symbols(function, lambda _: x)
    return build.all_of(build.negate(build.defined(there)), build.negate(pole(function, x)))


def limit(function: Term, x: Term | None = None) -> Term:
    """The value that it approaches at `x`, or else far out on both sides."""
    top, bottom = as_fraction(function)
    if x is None:
        level = build.ite(build.eq(degree(top), degree(bottom)), leading(top) / leading(bottom), build.undefined())
        return build.ite(build.lt(degree(top), degree(bottom)), 0, level)
    term, rows = build.undefined(), [coefficients(top), coefficients(bottom)]
    for order in reversed(range(len(rows[1]))):
        above, below = (value_at(row, x, order) for row in rows)
        term = build.ite(build.all_of(build.eq(above, 0), build.eq(below, 0)), term, above / below)
    return term


OFFERED = (defined, pole, hole)
