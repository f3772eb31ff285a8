"""Variables, alone or in arrays, that carry their own declarations."""

import math
import numbers
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any, TypeAlias

import attrs

from reasoner._terms import Term
from reasoner._terms.expressions import Expression, Operand, terms_of
from reasoner._terms.notation import KEYWORDS, NAME
from reasoner._terms.term import Declared
from reasoner.facts import fields
from reasoner.facts.base import Fact
from reasoner.facts.relations import Boolean, Integer, Real, Relation

Shape: TypeAlias = int | Sequence[int] | None


def integers(name: str, low: "Operand | None" = None, high: "Operand | None" = None, shape: Shape = None) -> Expression:
    """Return a whole-number variable from `low` to `high` inclusive, or with `shape` an array of them.

    An array's entries are named `x[0]`, `x[0, 2]` and so on, in text too. Its ends may be arrays of numbers.

    >>> import reasoner
    >>> x = integers("x", 1, 3, shape=3)
    >>> reasoner.solve([x[:-1] > x[1:]])[x]
    array([3, 2, 1])
    """
    return _variables(Integer, name, shape, low, high)


def reals(name: str, low: "Operand | None" = None, high: "Operand | None" = None, shape: Shape = None) -> Expression:
    """Return a real variable from `low` to `high` inclusive, or with `shape` an array of them.

    >>> import reasoner
    >>> x = reals("x", low=0)
    >>> reasoner.solve([9 * x**2 == 4])[x]
    Fraction(2, 3)
    """
    return _variables(Real, name, shape, low, high)


def booleans(name: str, shape: Shape = None) -> Expression:
    """Return a variable that is true or false, or with `shape` an array of them. In arithmetic it counts as 1 or 0.

    >>> import reasoner
    >>> on = booleans("on", shape=3)
    >>> reasoner.solve([on.sum() == 2, ~on[1]])[on]
    array([ True, False,  True])
    """
    return _variables(Boolean, name, shape)


def array(entries: Operand) -> Expression:
    """Return numbers, variables and formulas as one array, which a variable can index.

    >>> import reasoner
    >>> size = integers("size")
    >>> reasoner.solve([array([5, 8, 13])[size] > 10]).answer
    '2'
    """
    return Expression(terms_of(entries))


def _variables(kind: Callable[..., Fact], name: str, shape: Shape, *ends: Any) -> Expression:
    if not isinstance(name, str) or not re.fullmatch(NAME, name) or name in KEYWORDS:
        raise fields.bad("a variable's name", 'one name, such as "x" or "start_time"', name)
    sizes: Any = () if shape is None else shape if isinstance(shape, Sequence) else (shape,)
    if not all(isinstance(size, numbers.Integral) and int(size) >= 0 for size in sizes):
        raise fields.bad(f"the shape of {name}", "a whole number, or a tuple of them", shape)
    names = [f"{name}{list(at)}" if at else name for at in product(*map(range, sizes))]
    groups: dict[tuple[Any, ...], list[str]] = {}
    spread = (_spread(end, none, name, sizes) for end, none in zip(ends, (-math.inf, math.inf), strict=False))
    for one, *own in zip(names, *spread, strict=True):
        groups.setdefault(tuple(own), []).append(one)
    declarations = tuple(kind(some, *(end and end.atom for end in own)) for own, some in groups.items())
    variables = [Declared(one, declarations) for one in names]
    return array(variables).reshape(sizes) if sizes else Expression(variables[0])


def _spread(end: Any, infinity: float, name: str, sizes: Sequence[int]) -> Sequence[Term | None]:
    """Return one end of the range for each entry. None, or that end's infinity, is no end."""
    error = partial(fields.bad, f"an end of the range of {name}", "a number, or numbers that fit its shape", end)

    def checked(one: Any) -> Term | None:
        if one is None or (isinstance(one, numbers.Real) and one == infinity):
            return None
        if not isinstance(term := terms_of(one), Term) or term.op != "number":
            raise error()
        return term

    if isinstance(end, str) or not isinstance(end, Iterable):
        return [checked(end)] * math.prod(sizes)
    import numpy as np

    try:
        given = end._array if isinstance(end, Expression) else np.array(end, None if hasattr(end, "dtype") else object)
        entries = np.broadcast_to(given, sizes)
    except ValueError:
        raise error() from None
    return [*map(checked, entries.flat)]


def carried(facts: Iterable[Fact]) -> Iterator[Fact]:
    """Yield the declarations that the variables in these facts carry, each once, in the order in which they are met."""
    seen: set[int] = set()
    waiting = [getattr(fact, field.name) for fact in facts for field in attrs.fields(type(fact))][::-1]
    while waiting:
        value = waiting.pop()
        if isinstance(value, Declared):
            if id(value.declarations) not in seen:
                seen.add(id(value.declarations))
                yield from (Relation(one) if isinstance(one, Term) else one for one in value.declarations)
        elif isinstance(value, Term):
            if value.args and id(value) not in seen:
                seen.add(id(value))
                waiting += value.args[::-1]
        elif isinstance(value, tuple):
            waiting += value[::-1]
