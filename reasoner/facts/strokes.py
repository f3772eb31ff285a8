"""A drawn curve as evidence about a polynomial."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import attrs

from reasoner._deadline import clock_stopped
from reasoner._scope import Scope
from reasoner._terms import Term, build
from reasoner._terms.expansion import value_at
from reasoner._terms.term import walk
from reasoner.facts import fields
from reasoner.facts.base import Fact, Measurement
from reasoner.facts.polynomials import AboutPolynomial, Roots, formulas_in, has_open_degree, row_of

if TYPE_CHECKING:
    from reasoner._problem import Problem
    from reasoner._result import Result
    from reasoner.engines.curves import Band, Samples
    from reasoner.engines.system import System

MIN_POINTS = 5
MAX_POINTS = 20_000
# What one unit of an axis without numbers is really worth.
X_SCALE, Y_SCALE = build.name("x.scale"), build.name("y.scale")
_PRECISION_PER_TOLERANCE = 0.25
_LARGEST = 1e30

Pair = tuple[float, float]


def _pair(value: float | Iterable[float]) -> Pair:
    return fields.pixel_path([value if isinstance(value, Iterable) else (value, value)])[0]


def _optional_pair(value: float | Iterable[float] | None) -> Pair | None:
    return None if value is None else _pair(value)


def _is_line(points: tuple[Pair, ...]) -> bool:
    in_range = all(abs(x) < _LARGEST and abs(y) < _LARGEST for x, y in points)
    return in_range and len(points) <= MAX_POINTS and len({x for x, _ in points}) >= MIN_POINTS


_positive = fields.checked("positive", lambda pair: pair is None or 1 / _LARGEST < min(pair) <= max(pair) < _LARGEST)


@attrs.frozen(repr=False)
class Stroke(AboutPolynomial):
    """The polynomial's graph passes within `tolerance` of these points, which follow a drawn line in order.

    All is in axis units, and `tolerance` is one number or one for each axis. `precision` is how exactly the points
    follow the ink: about a pixel, and by default a quarter of the tolerance. `dots` are marked on the curve, and so
    likely to be simple. `unscaled` names the axes that have no numbers, whose unit is unknown but positive.

    Where the answer needs it, `solve` assumes the least degree and the simplest exact polynomial that fit.

    >>> import reasoner
    >>> drawn = Stroke("p", [(x / 4, (x / 4) ** 2 / 3 - 2.01) for x in range(-16, 17)], tolerance=0.1)
    >>> reasoner.solve([drawn], "p").answer
    'x**2/3 - 2'
    """

    points: tuple[Pair, ...] = attrs.field(
        converter=fields.pixel_path,
        validator=fields.checked(f"{MIN_POINTS} to {MAX_POINTS:,} points with different x", _is_line),
    )
    tolerance: Pair = attrs.field(converter=_pair, validator=_positive)
    precision: Pair | None = attrs.field(default=None, kw_only=True, converter=_optional_pair, validator=_positive)
    dots: tuple[Pair, ...] = attrs.field(default=(), kw_only=True, converter=fields.pixel_path)
    unscaled: Literal["", "x", "y", "xy"] = attrs.field(
        default="", kw_only=True, validator=fields.one_of("", "x", "y", "xy")
    )

    def __repr__(self) -> str:
        return f"Stroke(name={self.name!r}, points=<{len(self.points)}>, tolerance={self.tolerance})"

    def describe(self) -> str:
        note = f" (the {' and '.join(self.unscaled)} scale is not known)" if self.unscaled else ""
        return f"the graph of {self.name} is the drawn curve{note}"

    @cached_property
    def _samples(self) -> Samples:
        with clock_stopped():
            from reasoner.engines.curves import Samples

        across, up = self.tolerance
        precision = self.precision or (across * _PRECISION_PER_TOLERANCE, up * _PRECISION_PER_TOLERANCE)
        return Samples(self.points, precision, self.tolerance)

    def _conditions(self, scope: Scope) -> int:
        return 1

    def _bands(self, scope: Scope) -> list[Band]:
        """A few places along the curve stand for all of it, with those that the other facts speak of."""
        degree = None if has_open_degree(scope, self.name) else len(row_of(scope, self.name)) - 1
        return self._samples.bands(degree, () if "x" in self.unscaled else _places(scope, self.name))

    def _drawn_row(self, scope: Scope) -> list[Term]:
        row = self._row(scope)
        return [build.name(f"{self.name}.drawn{at}") for at in range(len(row))] if "x" in self.unscaled else row

    @property
    def _height_unit(self) -> Term:
        return Y_SCALE if self.unscaled == "y" else build.ONE

    def _lower(self, scope: Scope) -> Iterator[Term]:
        drawn, unit = self._drawn_row(scope), self._height_unit
        for x, y, reach in self._bands(scope):
            yield build.between((y - reach) * unit, value_at(drawn, x), (y + reach) * unit)
        yield from (build.lt(0, scale) for axis, scale in (("x", X_SCALE), ("y", Y_SCALE)) if axis in self.unscaled)
        if "x" in self.unscaled:
            up = Y_SCALE if "y" in self.unscaled else build.ONE
            for power, true in enumerate(self._row(scope)):
                yield build.eq(true * X_SCALE**power, up * drawn[power])

    def _measurements(self, scope: Scope) -> Iterator[Measurement]:
        drawn = self._drawn_row(scope)
        # As many as pin the polynomial down: more could not all be met exactly.
        for x, y, reach in self._bands(scope)[: len(drawn)]:
            yield Measurement(value_at(drawn, x) / self._height_unit, y, reach)

    def _proposals(self, system: System) -> Iterator[Fact]:
        from reasoner.engines.rounding import simplest_facts

        if not has_open_degree(system.scope, self.name) and "x" not in self.unscaled:
            yield from simplest_facts(self, system)

    def _engine(self) -> Callable[[Problem], Result]:
        from reasoner.engines.degrees import decide_degrees

        return decide_degrees


def _places(scope: Scope, name: str) -> tuple[Fraction, ...]:
    """The numbers at which the facts give, or ask for, the polynomial's value."""
    nodes = walk(*(term for fact in scope.facts for term in formulas_in(fact)))
    places = [node.args[0] for node in nodes if node.op.startswith("call") and node.atom == name]
    places += [root for fact in scope.facts_of(Roots) if fact.name == name for root in fact.values]
    found = {place.atom for place in places if place.op == "number"}
    return tuple(sorted(place for place in found if abs(place) < _LARGEST))
