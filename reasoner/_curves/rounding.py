"""From a continuous fit to the simplest exact polynomial.

The fit is a Gaussian belief about the coefficients. A move rounds one feature of it (a root, a turning point, a height,
a coefficient) to a simple value, and narrows the belief. Its gain is the log of the odds that the value is there by
design, not by luck. A beam search finds the best runs of moves, and what all the good runs agree on is assumed.

A simple value comes with a width: its chance, over the density of the numbers around it that are not simple. A
measurement whose own density at the value is well above one over that width has found it by more than luck.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Literal, NamedTuple

import numpy as np

from reasoner._curves.samples import Floats, Samples
from reasoner._runtime import check_time
from reasoner._terms import Term, approximate, build

# The chances that a coordinate is a multiple of these shares of its axis's round unit.
_PARTS_OF_ONE = {(1, 1): 0.7, (1, 2): 0.12, (1, 3): 0.04, (1, 4): 0.04, (1, 5): 0.02}
_PARTS_OF_POWER = {(1, 1): 0.4, (1, 2): 0.2, (1, 5): 0.1, (1, 10): 0.3}
_UNITS_IN_VIEW = 30
# A fraction's chance falls with this power of its numerator times its denominator.
_FALL = 1.1
_WIDTH_OF_ONE = 0.8
_MAX_DENOMINATOR = 12
_DECIMAL_COST = 2.5
_LARGEST = 1e100
# Each spacing's numerator and denominator, and its width.
Lattices = tuple[tuple[int, int, float], ...]
Feature = Literal["root", "turn", "height", "coefficient"]
Key = tuple[float, ...]
# A run is assumed only where no other that disagrees comes within these odds.
MARGIN = math.log(4)
# Before it is measured, a feature of a drawn curve is this much likelier to be simple than not.
_PRIOR_ODDS = 3.0
# And a polynomial that is simple in all but one way is likelier still to be simple in that way too.
_LAST_MOVE_GAIN = math.log(2)
# Among so many features some are simple by luck, so a run must gain this much for each coefficient that it settles.
_LEAST_MEAN_GAIN = 2.1
_BEAM = 3
# An arrowhead may hide a feature this far, in t, past the last sample.
_BEYOND_ENDS = 0.2
_LEAST_GAIN = -1.0
_TAIL_FREEDOM = 6
# How many errors away a simple value may be.
_REACH = 4.0
_MAX_MULTIPLICITY = 5
# How much each kind of feature tends to be simple, beside a root.
_TURN_ODDS, _INTERCEPT_ODDS, _DOT_ODDS, _ALL_HEIGHTS_ODDS, _LOWER_COEFFICIENT_ODDS = 0.3, 1.0, 3.0, 1.2, 0.15
_EXTRA_MULTIPLICITY_ODDS = 0.1
_LEAST_VIEW_IN_PRECISIONS = 100
_SETTLED = 1e-5


def lattices_in(extent: float) -> Lattices:
    """The lattices on which simple coordinates lie, in a view of this extent, coarsest first."""
    return _lattices(math.ceil(math.log10(extent / _UNITS_IN_VIEW)))


@lru_cache(maxsize=64)
def _lattices(power: int) -> Lattices:
    chances = {Fraction(*share): chance / (1 + abs(power)) for share, chance in _PARTS_OF_ONE.items()}
    for share, chance in _PARTS_OF_POWER.items() if power else ():
        spacing = Fraction(*share) * Fraction(10) ** power
        chances[spacing] = chances.get(spacing, 0) + chance / (1 if power > 0 else 2)
    ordered = sorted(chances.items(), reverse=True)
    return tuple((*spacing.as_integer_ratio(), chance * float(spacing)) for spacing, chance in ordered)


def coordinates_near(value: float, lattices: Lattices, reach: float) -> Iterator[tuple[float, float]]:
    """The nearest point of each lattice that has one within reach, with the width of the coarsest that it is on."""
    found: set[float] = set()
    for top, bottom, width in lattices:
        place = round(value * bottom / top) * top / bottom
        if abs(place - value) <= reach and place not in found:
            found.add(place)
            yield place, width


def coefficients_near(value: float, reach: float) -> Iterator[tuple[float, float]]:
    """The small fractions, unit fractions and one-digit decimals within reach of a value, each with its width."""
    size = abs(value)
    if not 1 / _LARGEST < size < _LARGEST:
        return
    pairs = [(round(size * bottom), bottom) for bottom in range(_MAX_DENOMINATOR, 0, -1)]
    pairs += [(top, round(top / size)) for top in (1, 2, 3)]
    costs = {top / bottom: float(top * bottom) for top, bottom in pairs if top * bottom and math.gcd(top, bottom) == 1}
    power = math.floor(math.log10(size))
    digit = round(size / 10.0**power)
    decimal = float(f"{digit}e{power}")
    costs[decimal] = min(costs.get(decimal, math.inf), digit * (1 + _DECIMAL_COST * abs(power)) ** 2)
    for simple, cost in costs.items():
        if abs(simple - size) <= reach:
            yield math.copysign(simple, value), _WIDTH_OF_ONE * size / cost**_FALL


class Move(NamedTuple):
    """At `x`, the derivatives of these orders are `value`. Each has a width."""

    feature: Feature
    x: float
    orders: tuple[int, ...]
    value: float
    widths: tuple[float, ...]


class Belief(NamedTuple):
    """The coefficients in t are `mean + spread @ z`, for standard normal z."""

    gain: float
    mean: Floats
    spread: Floats
    freedom: int
    moves: tuple[Move, ...] = ()


_by_gain = attrgetter("gain")


class Rounding:
    """The search for one stroke and one degree, within the coefficients that the stated equations leave."""

    def __init__(self, samples: Samples, degree: int, stated: Sequence[Term] | None = None) -> None:
        self._samples, self._degree, self._scaled = samples, degree, not samples.unscaled
        spans = zip((samples.x, samples.y), samples.precision, strict=True)
        self._extents = [max(float(np.ptp(values)), _LEAST_VIEW_IN_PRECISIONS * unit) for values, unit in spans]
        self._lattices = [lattices_in(extent) for extent in self._extents]
        self._sizes: dict[tuple[float, int], float] = {}
        self._rows: dict[tuple[float, int], Floats] = {}
        self._start = self._belief(*self._space(stated))

    def _row(self, x: float, order: int) -> Floats:
        """The derivative of this order at x, as a function of the coefficients in t."""
        if (x, order) not in self._rows:
            t, powers = (x - self._samples.middle) / self._samples.half_width, range(self._degree + 1)
            parts = [math.perm(power, order) * t ** max(power - order, 0) for power in powers]
            self._rows[x, order] = np.array(parts) / self._samples.half_width**order
        return self._rows[x, order]

    def _space(self, stated: Sequence[Term] | None) -> tuple[Floats, Floats]:
        """A point and the directions, in t, of the coefficients that are left; `stated` is linear in what is free."""
        size = self._degree + 1
        if stated is None:
            return np.zeros(size), np.eye(size)
        free = sorted(build.tuple_of(*stated).names)

        def at(one: str | None) -> list[Fraction]:
            values = {name: build.number(int(name == one)) for name in free}
            return [approximate(build.substitute(term, values)) or Fraction(0) for term in stated]

        point = at(None)
        columns = [point, *([a - b for a, b in zip(at(name), point, strict=True)] for name in free)]
        middle, half = self._samples.middle, self._samples.half_width
        to_t = [[math.comb(k, j) * middle ** max(k - j, 0) * half**j for k in range(size)] for j in range(size)]
        moved = np.array(to_t) @ np.array(columns, dtype=float).T
        return (moved[:, 0], moved[:, 1:]) if self._scaled else (np.zeros(size), moved)

    def _belief(self, point: Floats, directions: Floats) -> Belief:
        lengths = np.linalg.norm(directions, axis=0)
        basis, sizes, _ = np.linalg.svd(directions[:, lengths > 0] / lengths[lengths > 0], full_matrices=False)
        basis = basis[:, sizes > _SETTLED**2]
        if not basis.shape[1]:
            return Belief(0.0, point, basis, 0)
        free, whitening = self._samples.fit(self._degree).coefficients, self._samples.whitening(self._degree)
        left, sizes, right = np.linalg.svd(whitening @ basis, full_matrices=False)
        inverse = basis @ right.T / np.maximum(sizes, sizes[0] * _SETTLED**2)
        mean = point + inverse @ (left.T @ (whitening @ (free - point)))
        # Where the stated equations pull the fit further than its error allows, the error was too small.
        pulled = float(np.linalg.norm(whitening @ (free - mean))) / math.sqrt(max(len(point) - basis.shape[1], 1))
        error = max(pulled, 1)
        # With no scale, one direction is the size of the curve, which no move can settle.
        return Belief(0.0, mean, inverse * error, basis.shape[1] - (not self._scaled))

    def _estimate(self, belief: Belief, x: float, order: int) -> tuple[float, float, float]:
        """A derivative's value, its error, and the size below which either is only rounding."""
        row = self._row(x, order)
        if (x, order) not in self._sizes:
            at_first, size = row @ self._start.spread, float(np.abs(row) @ np.abs(self._start.mean))
            self._sizes[x, order] = _SETTLED * max(math.sqrt(at_first @ at_first), _SETTLED * size)
        return float(row @ belief.mean), math.hypot(*(row @ belief.spread).tolist()), self._sizes[x, order]

    def _after(self, belief: Belief, move: Move) -> Belief | None:
        moved = belief
        for order, width in zip(move.orders, move.widths, strict=True):
            value, error, tiny = self._estimate(moved, move.x, order)
            gap = move.value - value
            if error <= tiny and abs(gap) <= tiny / math.sqrt(_SETTLED):
                continue
            if error <= tiny or abs(gap) > _REACH * error or not moved.freedom or width <= 0:
                return None
            gain = moved.gain + _gain(gap, error, width)
            if len(move.orders) == 1 and gain - belief.gain <= _LEAST_GAIN:
                return None
            along = self._row(move.x, order) @ moved.spread / error
            shift = moved.spread @ along
            mean, spread = moved.mean + shift * gap / error, moved.spread - shift[:, None] * along
            moved = Belief(gain, mean, spread, moved.freedom - 1)
        return None if moved is belief else moved._replace(moves=(*belief.moves, move))

    def _holds(self, move: Move, belief: Belief) -> bool:
        estimates = (self._estimate(belief, move.x, order) for order in move.orders)
        return all(max(error, abs(got - move.value) * math.sqrt(_SETTLED)) <= tiny for got, error, tiny in estimates)

    def _successors(self, belief: Belief) -> dict[Key, Belief]:
        """Moves that come to the same polynomial pool their odds: it is then simple in several ways at once."""
        ways: dict[Key, list[Belief]] = {}
        unit = self._samples.precision[1] * math.sqrt(_SETTLED)
        for move in self._moves(belief):
            if moved := self._after(belief, move):
                ways.setdefault((moved.freedom, *(moved.mean / unit).round().tolist()), []).append(moved)
        pooled = {}
        for key, alike in ways.items():
            best = max(alike, key=_by_gain)
            more = math.log(sum(math.exp(one.gain - best.gain) for one in alike))
            pooled[key] = best._replace(gain=best.gain + more + (0 if best.freedom else _LAST_MOVE_GAIN))
        return pooled

    def runs(self) -> list[Belief]:
        seen: dict[Key, Belief] = {(): self._start}
        beam = [self._start] if self._start.freedom else []
        while beam:
            check_time()
            fresh = {}
            for belief in beam:
                for key, moved in self._successors(belief).items():
                    if key not in seen or moved.gain > seen[key].gain + _SETTLED:
                        seen[key] = fresh[key] = moved
            beam = heapq.nlargest(_BEAM, (one for one in fresh.values() if one.freedom), key=_by_gain)
        return sorted(seen.values(), key=_by_gain, reverse=True)

    def best(self) -> Belief:
        """The run of moves with the highest gain, less the moves that a run nearly as good disagrees with."""
        freedom = self._start.freedom
        best, *others = (one for one in self.runs() if one.gain >= _LEAST_MEAN_GAIN * (freedom - one.freedom))
        rivals = [one for one in others if one.gain > best.gain - MARGIN]
        agreed = tuple(move for move in best.moves if all(self._holds(move, rival) for rival in rivals))
        return best._replace(moves=agreed, freedom=best.freedom + len(best.moves) - len(agreed))

    def _moves(self, belief: Belief) -> Iterator[Move]:
        turns = []
        for order in range(min(self._degree, _MAX_MULTIPLICITY)):
            for x, width in self._simple_zeros(belief, order):
                yield from self._root(belief, x, order + 1, width)
                if order == 1:
                    turns.append(x)
                    odds = 1 if self._degree == 2 else _TURN_ODDS
                    yield Move("turn", x, (1,), 0.0, (odds * width,))
        if self._scaled:
            yield from self._heights(belief, turns)
            yield from self._coefficients(belief)

    def _simple_zeros(self, belief: Belief, order: int) -> Iterator[tuple[float, float]]:
        """The simple places near which a derivative is zero, each with its width in that derivative's values."""
        samples = self._samples
        slope = [math.perm(power, order) * part for power, part in enumerate(belief.mean.tolist())][order:]
        margin = max(samples.tolerance[0] / samples.half_width, _BEYOND_ENDS)
        for t in {root.real for root in _roots(slope) if abs(root.real) < 1 + margin}:
            place = samples.middle + t * samples.half_width
            for x, width in coordinates_near(place, self._lattices[0], samples.tolerance[0]):
                yield x, width * abs(float(self._row(x, order + 1) @ belief.mean))

    def _root(self, belief: Belief, x: float, multiplicity: int, width: float) -> Iterator[Move]:
        if abs(self._row(x, 0) @ belief.mean) <= self._samples.tolerance[1] or multiplicity == 1:
            # The sizes that the lower derivatives would have if they were not zero by design.
            (across, up), orders = self._extents, range(multiplicity - 1)
            sizes = [up * math.factorial(k + 1) * (2 / across) ** k * _EXTRA_MULTIPLICITY_ODDS for k in orders]
            yield Move("root", x, tuple(range(multiplicity)), 0.0, (*sizes, width))

    @cached_property
    def _places(self) -> dict[float, float]:
        """Where a height is likely to be simple, with the odds of that."""
        samples, (top, bottom, _) = self._samples, self._lattices[0][0]
        first, last = math.ceil(samples.x.min() * bottom / top), math.floor(samples.x.max() * bottom / top)
        places = {at * top / bottom: _ALL_HEIGHTS_ODDS / (last - first + 1) for at in range(first, last + 1)}
        if abs(samples.middle) <= (1 + _BEYOND_ENDS) * samples.half_width:
            places[0.0] = _INTERCEPT_ODDS
        for dot, _ in samples.dots:
            for x, width in coordinates_near(dot, self._lattices[0], 2 * samples.precision[0]):
                places[x] = max(_DOT_ODDS * width * bottom / top, places.get(x, 0))
        return places

    def _heights(self, belief: Belief, turns: list[float]) -> Iterator[Move]:
        places = self._places | {x: 1.0 for x in turns if self._holds(Move("turn", x, (1,), 0.0, ()), belief)}
        rows = np.array([self._row(x, 0) for x in places]).reshape(len(places), self._degree + 1)
        values, errors = (rows @ belief.mean).tolist(), np.linalg.norm(rows @ belief.spread, axis=1).tolist()
        for (x, odds), value, error in zip(places.items(), values, errors, strict=True):
            for y, width in coordinates_near(value, self._lattices[1], _REACH * error) if error else ():
                if _gain(y - value, error, odds * width) > _LEAST_GAIN:
                    yield Move("height", x, (0,), y, (odds * width,))

    def _coefficients(self, belief: Belief) -> Iterator[Move]:
        for order in range(1, self._degree + 1):
            value, error, tiny = self._estimate(belief, 0.0, order)
            if error <= tiny:
                continue
            factor, is_lead = math.factorial(order), order == self._degree
            near = [] if is_lead and order > 1 else [(0.0, self._extents[1] * (2 / self._extents[0]) ** order)]
            for simple, width in (*near, *coefficients_near(value / factor, _REACH * error / factor)):
                width *= factor * (1 if is_lead else _LOWER_COEFFICIENT_ODDS)
                if _gain(simple * factor - value, error, width) > _LEAST_GAIN:
                    yield Move("coefficient", 0.0, (order,), simple * factor, (width,))

    def is_of_full_degree(self, belief: Belief) -> bool:
        return not self._holds(Move("coefficient", 0.0, (self._degree,), 0.0, ()), belief)


def _roots(coefficients: list[float]) -> list[complex]:
    while coefficients and abs(coefficients[-1]) <= _SETTLED**2 * max(map(abs, coefficients)):
        coefficients.pop()
    if len(coefficients) <= 2:
        return [-coefficients[0] / coefficients[1]] if coefficients[1:] else []
    companion = np.eye(len(coefficients) - 1, k=-1)
    companion[:, -1] = [-part / coefficients[-1] for part in coefficients[:-1]]
    return list(np.linalg.eigvals(companion).tolist())


def _gain(gap: float, error: float, width: float) -> float:
    """With heavy tails, as a drawing is sometimes far more careless in one place than elsewhere."""
    tail = (_TAIL_FREEDOM + 1) / 2 * math.log1p((gap / error) ** 2 / _TAIL_FREEDOM)
    return math.log(_PRIOR_ODDS * width / (error * math.sqrt(2 * math.pi))) - tail
