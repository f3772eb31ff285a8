"""Points of the plane: given exactly, measured, or unknown."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import attrs

from reasoner._terms import Term, build
from reasoner._terms.numbers import exact
from reasoner.facts import fields
from reasoner.facts.base import Fact, Measurement
from reasoner.facts.relations import Measured, reading_text
from reasoner.facts.scope import Scope


def _for_each_axis(value: Any) -> tuple[Fraction, ...]:
    both = tuple(map(exact, value)) if isinstance(value, tuple | list) else (exact(value),) * 2
    if len(both) != 2 or min(both) < 0:
        raise fields.bad("a point's tolerance or step", "a number that is not negative, or one for each axis", value)
    return both


@attrs.frozen
class Point(Fact):
    """The point `name` at `x` and `y`. Formulas can use `A`, `A.x` and `A.y`; a coordinate left out is unknown.

    With a `tolerance` the point is measured, and `solve` may assume the multiple of `step` that stands out there.
    Each of these is one number, or one for each axis.

    >>> import reasoner
    >>> reasoner.solve([Point("A", 1, 2), Point("B", 4, "k"), "collinear(A, B, (7, 8))"], "k").answer
    '5'
    >>> reasoner.solve([Point("A", 2.98, 4.03, tolerance=0.05)], "distance(A, (0, 0))").answer
    '5'
    """

    name: str = attrs.field(validator=fields.name)
    x: Term | None = attrs.field(default=None, converter=fields.optional_term)
    y: Term | None = attrs.field(default=None, converter=fields.optional_term)
    tolerance: tuple[Fraction, ...] = attrs.field(default=(Fraction(0),) * 2, kw_only=True, converter=_for_each_axis)
    step: tuple[Fraction, ...] = attrs.field(default=(Fraction(1),) * 2, kw_only=True, converter=_for_each_axis)

    def __attrs_post_init__(self) -> None:
        for value, tolerance in zip((self.x, self.y), self.tolerance, strict=True):
            if value is not None and (value.sort != "number" or (tolerance and value.op != "number")):
                raise fields.bad(f"a coordinate of {self.name}", "a plain number" if tolerance else "a number", value)
        if not all(self.step):
            raise fields.bad("Point.step", "positive", self.step)

    def describe(self) -> str:
        if self.x is None and self.y is None:
            return f"{self.name} is a point"
        shown = (
            "?" if value is None else reading_text(value.atom, tolerance) if tolerance else str(value)
            for value, tolerance in zip((self.x, self.y), self.tolerance, strict=True)
        )
        return f"{self.name} = ({', '.join(shown)})"

    @property
    def _unknowns(self) -> tuple[Term, Term]:
        return build.name(f"{self.name}.x"), build.name(f"{self.name}.y")

    def _readings(self) -> list[Measured | None]:
        return [
            Measured(unknown, value.atom, tolerance, step=step) if value is not None and tolerance else None
            for unknown, value, tolerance, step in zip(
                self._unknowns, (self.x, self.y), self.tolerance, self.step, strict=True
            )
        ]

    def _declare(self, scope: Scope) -> None:
        scope.define(self.name, build.tuple_of(*self._unknowns))

    def _lower(self, scope: Scope) -> Iterator[Term]:
        for unknown, value, reading in zip(self._unknowns, (self.x, self.y), self._readings(), strict=True):
            if value is not None:
                yield from reading._lower(scope) if reading else [build.eq(unknown, value)]

    def _measurements(self, scope: Scope) -> Iterator[Measurement]:
        return (one for reading in self._readings() if reading for one in reading._measurements(scope))

    def _proposals(self, scope: Scope, reduce: Callable[[Term], Term]) -> Iterator[Fact]:
        x, y = (one._simplest if one else None for one in self._readings())
        if x is not None or y is not None:
            reason = f"the simplest place for {self.describe()}"
            yield Point(self.name, x, y, source=attrs.evolve(self.source, kind="assumed", text=reason, path=()))
