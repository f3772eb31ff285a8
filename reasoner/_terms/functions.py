"""The functions that formulas can call. Subjects add their own with `@function`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from reasoner._errors import FactError
from reasoner._terms import Term, build

Function = Callable[..., Term]
_F = TypeVar("_F", bound=Function)

# These are applied while parsing; their names cannot be used for anything else.
PRIMITIVES: dict[str, Function] = {
    "sqrt": lambda value: build.root(value),
    "cbrt": lambda value: build.root(value, 3),
    "root": lambda value, degree: build.power(value, build.div(1, degree)),
    "abs": build.absolute,
    "Abs": build.absolute,
    "floor": build.floor,
    "ceil": lambda value: -build.floor(-value),
    "mod": build.mod,
    "min": build.least,
    "max": build.greatest,
    "sum": build.add,
    "product": build.mul,
    "count": build.count,
    "distinct": build.distinct,
    "integer": build.is_integer,
    "if": build.ite,
}

# These are applied once names have their meanings, so they see a point as a tuple.
FUNCTIONS: dict[str, Function] = {}

_signature = cache(inspect.signature)


def function(name: str, table: dict[str, Function] = FUNCTIONS) -> Callable[[_F], _F]:
    def register(body: _F) -> _F:
        table[name] = body
        return body

    return register


def apply(name: str, body: Function, arguments: list[Term]) -> Term:
    if name in PRIMITIVES or name in FUNCTIONS:
        try:
            _signature(body).bind(*arguments)
        except TypeError:
            raise FactError(f"{name} cannot take {len(arguments)} argument(s)", "bad_formula") from None
    return body(*arguments)


@function("compare")
def compare(left: Term, right: Term) -> Term:
    unequal = build.ite(build.lt(left, right), build.word("less than"), build.word("greater than"))
    return build.ite(build.eq(left, right), build.word("equal to"), unequal)


@function("symbol", PRIMITIVES)
def _symbol(name: Term) -> Term:
    if name.op != "word":
        raise FactError('symbol takes a quoted name, such as symbol("x")', "bad_formula")
    return build.symbol(name.atom)


@function("equation", PRIMITIVES)
def equation(left: Term, right: Term) -> Term:
    """An equation as an answer, to be shown rather than decided."""
    return Term("equation", (left, right))
