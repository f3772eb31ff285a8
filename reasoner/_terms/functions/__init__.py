"""The functions that formulas can call, by name. Each builds a term out of operators."""

import inspect
from collections.abc import Callable
from functools import cache, partial, wraps

from reasoner._runtime import FactError
from reasoner._terms import algebraic, build
from reasoner._terms.functions import plane, polygons, polynomials, rational
from reasoner._terms.operators import OPERATORS
from reasoner._terms.term import Term

Function = Callable[..., Term]

_signature = cache(inspect.signature)


def constructor(op: str) -> Function:
    """The function that builds an operator's terms, with the signature of its row."""
    row = OPERATORS[op]
    return row.fold or wraps(row.exact or row.means or build.applied)(partial(build.applied, op))


def compare(left: Term, right: Term) -> Term:
    unequal = build.ite(build.lt(left, right), build.word("less than"), build.word("greater than"))
    return build.ite(build.eq(left, right), build.word("equal to"), unequal)


def equation(left: Term, right: Term) -> Term:
    """An equation as an answer, to be shown rather than decided."""
    return Term("equation", (left, right))


def _symbol(name: Term) -> Term:
    if name.op != "word":
        raise FactError('symbol takes a quoted name, such as symbol("x")', "bad_formula")
    return build.symbol(name.atom)


# These are applied while parsing; their names cannot be used for anything else.
PRIMITIVES: dict[str, Function] = {
    **{row.called: constructor(op) for op, row in OPERATORS.items() if row.called},
    "sqrt": lambda value: build.root(value), "cbrt": lambda value: build.root(value, 3), "Abs": constructor("abs"),
    "root": lambda value, degree: build.power(value, build.div(1, degree)), "ceil": lambda value: -build.floor(-value),
    "symbol": _symbol, "equation": equation, "algebraic": algebraic.written,
}  # fmt: skip

# These are applied once names have their meanings, so they see a point as a tuple.
_OFFERED = (compare, *plane.OFFERED, *polygons.OFFERED, *polynomials.OFFERED, *rational.OFFERED)
FUNCTIONS: dict[str, Function] = {body.__name__: body for body in _OFFERED} | polygons.TESTS


def apply(name: str, body: Function, arguments: list[Term]) -> Term:
    if name in PRIMITIVES or name in FUNCTIONS:
        try:
            _signature(body).bind(*arguments)
        except TypeError:
            raise FactError(f"{name} cannot take {len(arguments)} argument(s)", "bad_formula") from None
    return body(*arguments)
