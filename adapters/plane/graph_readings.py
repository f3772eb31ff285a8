"""Values, levels, domain and range, read off a graph's stretches as measurements. Nothing is fitted or extrapolated."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import attrs
import numpy as np

from reasoner._runtime.errors import Box, ImageError
from reasoner._terms import Term, build
from reasoner._terms.numbers import standing_out
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.drawn_graphs import Graph, counts_in_pi, no_curve, only_lines_in_pi
from reasoner.adapters.plane.graph_pieces import Knot, Stretch, stretches_of
from reasoner.adapters.plane.marks import around, short, step_of
from reasoner.adapters.scenes import ASSUMING
from reasoner.facts import Measured, Relation, Source

X, Y = 0, 1
# In precisions: how far the ink may be from the graph, and the room that a marker which was missed would take.
_INK_ERROR, _HIDDEN_MARK = 1.5, 9
# In tolerances: a turn this near a level may be meant to touch it.
_NEAR_MISS = 2
_NOUNS = {"dot": "a dot", "circle": "an open circle", "bend": "a bend"}
# One side of an interval: its end, or None if it has no bound, and whether the end belongs to it.
Bound = tuple[Term | None, bool]


def _within(value: Term, low: Bound, high: Bound) -> Term:
    above = build.TRUE if low[0] is None else (build.le if low[1] else build.lt)(low[0], value)
    return build.all_of(above, build.TRUE if high[0] is None else (build.le if high[1] else build.lt)(value, high[0]))


@attrs.define(eq=False, slots=False)
class Readings:
    """States each measurement when it is first needed, and gives conditions in terms of them."""

    context: Context
    graph: Graph
    name: str
    _stated: dict[Term, tuple[int, Measured]] = attrs.Factory(dict)

    @cached_property
    def stretches(self) -> list[Stretch]:
        plot = self.graph.plot
        if not (plot.x_axis.has_scale and plot.y_axis.has_scale):
            raise ImageError("the graph cannot be measured without numbers on the axes", "unreadable_scale", plot.box)
        if counts_in_pi(plot):
            raise only_lines_in_pi(plot)
        return stretches_of(self.graph)

    @property
    def _knots(self) -> list[Knot]:
        return [knot for one in self.stretches for knot in one.knots]

    def _measured(self, axis: int, value: float, slack: float, what: str, box: Box, *, shared: bool = True) -> Term:
        """Ends that are level with each other, or above each other, share one unknown."""
        for term, (along, known) in self._stated.items() if shared else ():
            if along == axis and abs(known.value - Fraction(value)) <= min(float(known.tolerance), slack):
                return term
        term, scale = build.name(self.context.fresh(what)), (self.graph.plot.x_axis, self.graph.plot.y_axis)[axis]
        source = Source(box=box, confidence=self.graph.source.confidence, kind="measured")
        fact = Measured(term, short(value), short(slack), step=step_of(scale, slack), source=source)
        self.context.state(fact)
        self._stated[term] = (axis if shared else -1, fact)
        return term

    def _of(self, knot: Knot, axis: int) -> Term:
        what = f"the {'xy'[axis]} of {_NOUNS.get(knot.mark, 'an end')}"
        return self._measured(axis, knot.place[axis], knot.slack[axis], what, knot.box)

    def exactly(self, term: Term) -> Fraction | None:
        """Return a number, or the simple value of a measurement, which is then assumed."""
        if term.op == "number":
            return Fraction(term.atom)
        if term not in self._stated:
            return None
        fact = self._stated[term][1]
        value = standing_out(fact.value, fact.tolerance, fact.step or Fraction(1)) if ASSUMING.get() else None
        if value is None:
            raise ImageError(f"{term.atom} cannot be placed exactly enough", "doubtful", fact.source.box)
        assumed = Relation(build.eq(term, value), source=Source(kind="assumed", text="the simplest value that fits"))
        if assumed not in self.context.facts:
            self.context.state(assumed)
        return value

    def _side(self, knot: Knot, axis: int, value: Fraction) -> int:
        """Return whether a knot's coordinate is above a value (1), below it (-1) or at it."""
        gap = knot.place[axis] - float(value)
        if abs(gap) > knot.slack[axis] * (_NEAR_MISS if knot.mark == "bend" else 1):
            return 1 if gap > 0 else -1
        if self.exactly(self._of(knot, axis)) != value:
            raise ImageError(f"the graph comes too near {'xy'[axis]} = {value} to tell", "doubtful", knot.box)
        return 0

    def _unseen(self, knot: Knot) -> ImageError:
        return ImageError("the picture does not show how the graph goes on from here", "unsupported", knot.box)

    def _bound(self, knot: Knot, axis: int) -> Bound:
        if knot.is_final:
            return self._of(knot, axis), knot.mark != "circle"
        is_outermost = knot in (self._knots[0], self._knots[-1])
        if is_outermost and knot.beyond in (("endless", "wide"), ("endless",))[axis]:
            return None, False
        raise self._unseen(knot)

    def value(self, x: Fraction) -> Term:
        """Return the value at `x`, which may be undefined."""
        name, reach = f"{self.name}({x})", self.graph.in_units(_HIDDEN_MARK * self.graph.precision)[X]
        for knot in self._knots:
            if knot.mark == "bare" and abs(knot.place[X] - x) <= reach:
                raise self._unseen(knot)
        here = [one for one in self._knots if one.mark in ("dot", "circle") and not self._side(one, X, x)]
        for knot in here:
            if knot.mark == "dot":
                return self._measured(Y, knot.place[Y], knot.slack[Y], name, knot.box, shared=False)
        if here:
            for knot in self._knots:
                if not knot.is_final and abs(knot.place[X] - x) <= reach:
                    raise self._unseen(knot)
            return build.undefined()
        for stretch in self.stretches:
            if stretch.start.place[X] <= x <= stretch.end.place[X]:
                y, slack = self._along(stretch, X, float(x))
                box = around(self.graph.plot.to_pixel(float(x), y), _HIDDEN_MARK * self.graph.precision / 2)
                return self._measured(Y, y, slack, name, box, shared=False)
        self._need_a_curve()
        before = [one.end for one in self.stretches if one.end.place[X] < x and one.start is not one.end]
        after = [one.start for one in self.stretches if one.start.place[X] > x and one.start is not one.end]
        for knot in before[-1:] + after[:1]:
            if not knot.is_final:
                raise self._unseen(knot)
        return build.undefined()

    def _along(self, stretch: Stretch, axis: int, at: float) -> tuple[float, float]:
        """Return the other coordinate of a stretch where one is `at`, with its tolerance."""
        error = self.graph.in_units(_INK_ERROR * self.graph.precision)
        given, found = stretch.points[np.argsort(stretch.points[:, axis])][:, [axis, 1 - axis]].T
        low, middle, high = np.interp((at - error[axis], at, at + error[axis]), given, found).tolist()
        # Across a gap in the trace, the curve may bend as much as it does beside the gap.
        after = int(np.clip(np.searchsorted(given, at), 1, len(given) - 1))
        left, right = given[after - 1 : after + 1]
        wider = np.array([max(2 * left - right, given[0]), min(2 * right - left, given[-1])])
        bend = abs(np.interp(at, wider, np.interp(wider, given, found)) - middle) / 2
        slack = float(np.hypot(max(abs(low - middle), abs(high - middle)), error[1 - axis]) + bend)
        # Next to a knot, the stretch is known no better than the knot is.
        beside = (
            knot.slack[1 - axis] for knot in stretch.knots if knot.place[axis] in (left, right) and knot.mark == "bend"
        )
        return middle, max([slack, *beside])

    def where(self, x: Term, level: Fraction, is_wanted: Callable[[int], bool]) -> Term:
        """Return the condition on `x` that the graph is on a wanted side of a level: above (1), on (0) or below."""
        found = []
        for stretch in self.stretches:
            first, last = sides = [self._side_beyond(stretch, knot, level) for knot in stretch.knots]
            if stretch.has_plateau and stretch.way and 0 in sides:
                raise ImageError(f"the graph may run along y = {level}", "doubtful", self.graph.box)
            for knot, side in zip(stretch.knots, sides, strict=True):
                if is_wanted(side) and knot.mark in ("dot", "bend"):
                    found.append(build.eq(x, self._of(knot, X)))
            if first * last < 0:
                crossing = self._crossing(stretch, level)
                found += [build.eq(x, crossing)] * is_wanted(0)
                if is_wanted(first):
                    found.append(_within(x, self._bound(stretch.start, X), (crossing, False)))
                if is_wanted(last):
                    found.append(_within(x, (crossing, False), self._bound(stretch.end, X)))
            elif is_wanted(first or last) and stretch.start is not stretch.end:
                low, high = (self._bound(knot, X)[0] for knot in stretch.knots)
                found.append(_within(x, (low, False), (high, False)))
        if not found:
            self._need_a_curve()
        return build.any_of(*dict.fromkeys(found))

    def _side_beyond(self, stretch: Stretch, knot: Knot, level: Fraction) -> int:
        """Where only the drawing ends, the side must also hold for what is not drawn."""
        if knot.is_final:
            return self._side(knot, Y, level)
        if not stretch.way and knot.beyond == "endless":
            return self._side(stretch.start if stretch.start.is_final else stretch.end, Y, level)
        heading, gap = stretch.way * (1 if knot is stretch.end else -1), knot.place[Y] - float(level)
        if knot.beyond == "unknown" or gap * heading <= knot.slack[Y]:
            raise self._unseen(knot)
        return heading

    def _crossing(self, stretch: Stretch, level: Fraction) -> Term:
        x, slack = self._along(stretch, Y, float(level))
        box = around(self.graph.plot.to_pixel(x, float(level)), _HIDDEN_MARK * self.graph.precision / 2)
        return self._measured(X, x, slack, f"the x at which {self.name} is {level}", box, shared=False)

    def _runs(self, goes_on: Callable[[Stretch, Stretch], bool]) -> list[list[Stretch]]:
        """Return the stretches in groups, within which each begins at the knot where the last one ends."""
        runs: list[list[Stretch]] = []
        for stretch in self.stretches:
            if runs and runs[-1][-1].end is stretch.start and goes_on(runs[-1][-1], stretch):
                runs[-1].append(stretch)
            else:
                runs.append([stretch])
        return runs

    def domain(self, x: Term) -> Term:
        runs = self._runs(lambda before, _: before.end.mark != "circle")
        return build.any_of(*(_within(x, self._bound(run[0].start, X), self._bound(run[-1].end, X)) for run in runs))

    def range(self, y: Term) -> Term:
        found = []
        for stretch in self.stretches:
            if stretch.way:
                low, high = (self._bound(knot, Y) for knot in stretch.knots[:: stretch.way])
                found.append(_within(y, low, high))
                if stretch.has_plateau and "circle" in (stretch.start.mark, stretch.end.mark):
                    raise ImageError("the graph may be level beside an open circle", "doubtful", self.graph.box)
            else:
                for knot in stretch.knots:
                    if not knot.is_final:
                        self._bound(knot, Y)
                found.append(build.eq(y, self._of(stretch.start if stretch.start.is_final else stretch.end, Y)))
        return build.any_of(*dict.fromkeys(found))

    def _need_a_curve(self) -> None:
        """Dots alone may be samples of a function that has values between them."""
        if not self.graph.traces:
            raise no_curve(self.graph.plot)

    def _need_no_plateau(self) -> None:
        self._need_a_curve()
        if any(one.has_plateau and one.way for one in self.stretches):
            raise ImageError("it is unclear where the graph is level", "doubtful", self.graph.box)

    def going(self, x: Term, way: int) -> Term:
        """Return the condition that `x` is inside an interval on which the graph rises (1) or falls (-1)."""
        self._need_no_plateau()
        for knot in self._knots:
            if not knot.is_final:
                self._bound(knot, X)
        runs = self._runs(lambda before, after: before.way == after.way and before.end.mark != "circle")
        ends = ((self._bound(run[0].start, X), self._bound(run[-1].end, X)) for run in runs if run[0].way == way)
        return build.any_of(*(_within(x, (low[0], False), (high[0], False)) for low, high in ends))

    def turns(self, way: int) -> list[tuple[Term, Term]]:
        """Return the local maxima (1) or minima (-1). Where a jump or a level stretch may count as one, it declines."""
        self._need_no_plateau()
        found = []
        for knot in self._knots:
            if not knot.is_final and knot.beyond == "unknown":
                raise self._unseen(knot)
        for before, after in pairwise(self.stretches):
            if before.end is not after.start or not (before.way and after.way):
                raise ImageError("a graph that jumps or is level has no clear turns", "unsupported", after.start.box)
            if before.way == way == -after.way and before.end.mark != "circle":
                found.append((self._of(before.end, X), self._of(before.end, Y)))
        return found

    def extreme(self, way: int) -> tuple[Term | None, Term]:
        """Return the highest (1) or lowest (-1) point. Its x is None if there are several."""
        word = "highest" if way > 0 else "lowest"
        for stretch in self.stretches:
            for knot, outwards in zip(stretch.knots, (-way, way), strict=True):
                is_harmless = stretch.way * outwards < 0 or (not stretch.way and knot.beyond == "endless")
                if not knot.is_final and (knot.beyond == "unknown" or not is_harmless):
                    raise ImageError(f"the graph shows no {word} point", "unsupported", knot.box)
        best = max(way * knot.place[Y] for knot in self._knots)
        top = [knot for knot in dict.fromkeys(self._knots) if way * knot.place[Y] >= best - 2 * knot.slack[Y]]
        level = [one for one in self.stretches if one.start in top and one.end in top and one.start is not one.end]
        reached = [knot for knot in top if knot.mark in ("dot", "bend")]
        if not (reached or level):
            raise ImageError(f"the graph has no {word} point: it ends in an open circle", "unsupported", top[0].box)
        heights = dict.fromkeys(self._of(knot, Y) for knot in reached or top)
        beside = (one for one in self.stretches if one.start in top or one.end in top)
        is_single = len(reached) == 1 and not level and not any(one.has_plateau for one in beside)
        return self._of(reached[0], X) if is_single else None, (build.greatest if way > 0 else build.least)(*heights)

    def continuous(self, x: Term | None) -> Term:
        """Return the condition that the graph is unbroken at `x`, or everywhere between its outer ends."""
        self._need_a_curve()
        breaks, at = [], None if x is None else self.exactly(x)
        if at is not None:
            self.value(at)
            for knot in (self._knots[0], self._knots[-1]):
                if knot.mark == "dot" and not self._side(knot, X, at):
                    raise ImageError("books differ on continuity at the end of a domain", "unsupported", knot.box)
        for before, after in pairwise(self.stretches):
            end, start = before.end, after.start
            if end is start and end.mark != "circle":
                continue
            if at is None or end.place[X] - end.slack[X] <= at <= start.place[X] + start.slack[X]:
                if not (end.is_final and start.is_final):
                    raise self._unseen(start if end.is_final else end)
                if at is None and start.place[X] - end.place[X] > start.slack[X] + end.slack[X]:
                    raise ImageError("books differ on continuity across a gap in a domain", "unsupported", start.box)
                breaks.append(end)
        if x is None:
            return build.truth(not breaks)
        if at is not None:
            return build.truth(not breaks and self.value(at) != build.undefined())
        return build.all_of(*dict.fromkeys(build.ne(x, self._of(knot, X)) for knot in breaks))
