"""A drawn curve as evidence about a polynomial."""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Literal, get_args

import attrs
from attrs.converters import optional

from reasoner._runtime import GaveUp, check_time, clock_stopped
from reasoner._terms import Term, build, value_at, walk
from reasoner._terms.functions.polynomials import LEAD
from reasoner.facts import fields
from reasoner.facts.base import Fact, Measurement, Scope
from reasoner.facts.polynomials import AboutPolynomial, Roots, formulas_in, has_open_degree, row_of
from reasoner.facts.relations import Relation

if TYPE_CHECKING:
    from reasoner._curves.rounding import Move
    from reasoner._curves.samples import Band, Samples

MIN_POINTS = 5
MAX_POINTS = 20_000
# What one unit of an axis without numbers is really worth.
X_SCALE, Y_SCALE = build.name("x.scale"), build.name("y.scale")
_PRECISION_PER_TOLERANCE = 0.25
_LARGEST = 1e30
Pair = tuple[float, float]
Axes = Literal["", "x", "y", "xy"]


def _pair(value: float | Iterable[float]) -> Pair:
    return fields.pixel_path([value if isinstance(value, Iterable) else (value, value)])[0]


def _is_line(points: tuple[Pair, ...]) -> bool:
    in_range = all(abs(x) < _LARGEST and abs(y) < _LARGEST for x, y in points)
    return in_range and len(points) <= MAX_POINTS and len({x for x, _ in points}) >= MIN_POINTS


_line = fields.checked(f"{MIN_POINTS} to {MAX_POINTS:,} points with different x", _is_line, minItems=MIN_POINTS)
_positive = fields.checked("positive", lambda pair: pair is None or 1 / _LARGEST < min(pair) <= max(pair) < _LARGEST)


@attrs.frozen(repr=False)
class Stroke(AboutPolynomial):
    """The graph of the polynomial `name` passes within `tolerance` of the `points`, which follow a drawn line in order.

    All is in axis units, and `tolerance` is one number or one for each axis. `precision` is how exactly the points
    follow the ink: about a pixel, and by default a quarter of the tolerance. `dots` are marked on the curve, and so
    likely to be simple. `unscaled` names the axes that have no numbers, whose unit is unknown but positive.

    Where the answer needs it, `solve` assumes the least degree and the simplest exact polynomial that fit.

    >>> import reasoner
    >>> drawn = Stroke("p", [(x / 4, (x / 4) ** 2 / 3 - 2.01) for x in range(-16, 17)], tolerance=0.1)
    >>> reasoner.solve([drawn], "p").answer
    'x**2/3 - 2'
    """

    points: tuple[Pair, ...] = attrs.field(converter=fields.pixel_path, validator=_line)
    tolerance: Pair = attrs.field(converter=_pair, validator=_positive)
    precision: Pair | None = attrs.field(default=None, kw_only=True, converter=optional(_pair), validator=_positive)
    dots: tuple[Pair, ...] = attrs.field(default=(), kw_only=True, converter=fields.pixel_path)
    unscaled: Axes = attrs.field(default="", kw_only=True, validator=fields.one_of(*get_args(Axes)))

    def __repr__(self) -> str:
        return f"Stroke(name={self.name!r}, points=<{len(self.points)}>, tolerance={self.tolerance})"

    def describe(self) -> str:
        note = f" (the {' and '.join(self.unscaled)} scale is not known)" if self.unscaled else ""
        return f"the graph of {self.name} is the drawn curve{note}"

    @cached_property
    def _samples(self) -> "Samples":
        with clock_stopped():
            from reasoner._curves.samples import Samples

        across, up = self.tolerance
        precision = self.precision or (across * _PRECISION_PER_TOLERANCE, up * _PRECISION_PER_TOLERANCE)
        return Samples(self.points, precision, self.tolerance, self.dots, self.unscaled)

    def _conditions(self, scope: Scope) -> int:
        return 1

    def _bands(self, scope: Scope) -> "list[Band]":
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

    def _degree(self) -> int:
        with clock_stopped():
            from reasoner._curves.degree import drawn_degree
        return drawn_degree(self._samples)

    def _check_degree(self, degree: int) -> list[str]:
        with clock_stopped():
            from reasoner._curves.degree import check_stated_degree
        return check_stated_degree(self._samples, degree)

    def _proposals(self, scope: Scope, reduce: Callable[[Term], Term]) -> Iterator[Fact]:
        with clock_stopped():
            from reasoner._curves.rounding import Rounding
        if has_open_degree(scope, self.name) or "x" in self.unscaled:
            return
        row = row_of(scope, self.name)
        stated = list(map(reduce, row))
        while len(stated) > 1 and stated[-1] == build.ZERO:
            stated.pop()
        if (degree := len(stated) - 1) in self._samples.degrees and any(term.names for term in stated):
            lead = degree if row[-1].atom.endswith(LEAD) else None
            yield from (self._assumed(move, lead) for move in Rounding(self._samples, degree, stated).best().moves)

    def _assumed(self, move: "Move", lead: int | None) -> Fact:
        """The fact that a rounding states. `lead` is the power of the leading coefficient, if that is known."""
        name, order, source = self.name, move.orders[-1], self._assumed_from("the simplest that fits the curve")
        if move.feature == "root":
            return Roots(name, [move.x] * len(move.orders), source=source)
        quantity, value = build.call(name, move.x), move.value / math.factorial(order)
        if move.feature == "turn":
            quantity = build.call("derivative", build.name(name), move.x)
        elif order and order == lead and value:
            quantity = build.call("leading", build.name(name))
        elif order:
            quantity = build.call("coefficient", build.name(name), order)
        return Relation(build.eq(quantity, value), source=source)


def is_polynomial(stroke: Stroke) -> bool:
    """Return whether a polynomial explains the drawn curve at least as well as any curve that looks like one."""
    try:
        stroke._degree()
    except GaveUp:
        check_time()
        return False
    return True


def _places(scope: Scope, name: str) -> tuple[Fraction, ...]:
    """The numbers at which the facts give, or ask for, the polynomial's value."""
    nodes = walk(*(term for fact in scope.facts_of(Fact) for term in formulas_in(fact)))
    places = [node.args[0] for node in nodes if node.op.startswith("call") and node.atom == name]
    places += [root for fact in scope.facts_of(Roots) if fact.name == name for root in fact.values]
    found = {place.atom for place in places if place.op == "number"}
    return tuple(sorted(place for place in found if abs(place) < _LARGEST))
