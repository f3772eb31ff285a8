"""A drawn graph with its domain: stretches that only rise, only fall or stay level, and what marks their ends.

Places are (x, y) in axis units. Lengths are in pixels, so that both axes count alike.
"""

from __future__ import annotations

import math
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

import attrs
import numpy as np

from reasoner._curves.degree import closest_lookalike
from reasoner._curves.samples import PRECISE, Floats, Samples
from reasoner._runtime.errors import Box, ImageError
from reasoner.adapters.plane.drawn_graphs import SAME_COLOUR, SKETCHED_TOLERANCE, Graph, graphs_in, no_curve
from reasoner.adapters.plane.graph_ink import is_inked, is_overdrawn, piece_on_axis
from reasoner.adapters.plane.graph_labels import marked_points
from reasoner.adapters.plane.marks import around

if TYPE_CHECKING:
    from reasoner.perception.plot import Marker
    from reasoner.perception.strokes import Trace

# The ink reaches a dot, an open circle or a bend; or it stops at an arrowhead, at the plot's edge, or at nothing.
Mark = Literal["dot", "circle", "bend", "arrow", "edge", "bare"]
# What is known past the last ink: that x and y grow without bound, that x does, that it turns no more, or nothing.
Beyond = Literal["endless", "wide", "steady", "unknown"]

# In a marker's radii: how far before it the clean ink may stop, and over what length the ink's course is taken.
_END_REACH, _COURSE = 6.0, 4.0
# In precisions: the least swing of a turn, a clear one, and the gap to an edge or to another end.
_SWING, _CLEAR_SWING, _MEETING = 2.0, 5.0, 6.0
# A level run in a curve is this share of the plot's width. Unlike the top of a turn, it is hardly wider lower down.
_LEAST_PLATEAU, _PLATEAU_SHARE = 0.05, 0.55
# Of the plot's side: where arrowheads usually are.
_RIM = 0.1
# With no dots, this many circles along an unbroken curve are likelier to be its markers than holes.
_MARKED_LINE = 3
_LEAST_POINTS, _MOST_ENDLESS_DEGREE = 6, 5
_FORMS: dict[str, Beyond] = {"a square root": "endless", "an exponential": "wide", "a sine wave": "unknown"}


@attrs.frozen(eq=False)
class Knot:
    """A place where a stretch begins or ends, give or take `slack`."""

    place: tuple[float, float]
    slack: tuple[float, float]
    mark: Mark
    box: Box
    beyond: Beyond = "unknown"

    @property
    def is_final(self) -> bool:
        """Whether the stretch really ends here, and not only its drawing."""
        return self.mark in ("dot", "circle", "bend")


@attrs.frozen(eq=False)
class Stretch:
    """`points` run from `start` on the left to `end`. A lone dot is a stretch from a knot to itself."""

    start: Knot
    end: Knot
    points: Floats
    has_plateau: bool = False

    @property
    def knots(self) -> tuple[Knot, Knot]:
        return self.start, self.end

    @property
    def way(self) -> int:
        """1 if it rises, -1 if it falls, and 0 if it is level."""
        rise = self.end.place[1] - self.start.place[1]
        return 0 if abs(rise) <= max(self.start.slack[1], self.end.slack[1]) else 1 if rise > 0 else -1


def is_broken(graph: Graph) -> bool:
    """Return whether an open circle, or a dot at an end, says that the graph is not one curve over all the reals."""
    cutter = _Cutter(graph)
    for trace in graph.traces:
        path, corners = cutter.path_of(trace), cutter.corners_of(trace)
        if cutter.marker_at(path, corners[-1]) or cutter.marker_at(path[::-1], corners[0]):
            return True
    has_hole = any(_is_open(one) and one.label is None and graph.has(one) for one in cutter.markers)
    return has_hole or not graph.traces or piece_on_axis(graph) is not None


def runs_on(graph: Graph, way: int) -> bool:
    """Return whether the graph's right (1) or left (-1) end has an arrowhead or leaves the plot."""
    return bool(graph.traces) and _Cutter(graph).outer_end(way).mark in ("arrow", "edge")


def stretches_of(graph: Graph) -> list[Stretch]:
    """Return the graph's stretches from left to right, or raise where the drawing is unclear."""
    return _Cutter(graph).stretches()


def _is_open(marker: Marker) -> bool:
    return marker.shape == "ring"


def _radius(marker: Marker) -> float:
    return (marker.box[2] - marker.box[0]) / 2


def _unclear(what: str, box: Box) -> ImageError:
    return ImageError(f"{what}, so the graph cannot be read", "doubtful", box)


class _Cutter:
    """Works on paths in axis units times pixels a unit, which are upright whatever the picture's tilt."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.plot, self.precision = graph, graph.plot, graph.precision
        self.units = np.array([self.plot.x_axis.unit_pixels, self.plot.y_axis.unit_pixels])
        markers = (one for one in marked_points(self.plot) if one.shape in ("dot", "ring", "square"))
        self.markers = {one: self.units * (one.x, one.y) for one in markers}
        self.knots: dict[Marker, Knot] = {}

    def scaled(self, pixels: object) -> Floats:
        return np.asarray(np.column_stack(self.plot.to_data(*np.reshape(np.array(pixels), (-1, 2)).T)) * self.units)

    def path_of(self, trace: Trace) -> Floats:
        """The trace from left to right, less what lies within markers."""
        path = self.scaled(trace.points)
        for marker, centre in self.markers.items():
            is_clear = np.hypot(*(path - centre).T) > _radius(marker) + trace.width
            path = path[is_clear] if is_clear.sum() >= _LEAST_POINTS else path
        return path if path[0, 0] <= path[-1, 0] else path[::-1]

    def corners_of(self, trace: Trace) -> Floats:
        corners = self.scaled(trace.shape.corners or trace.points[[0, -1]])
        return corners if corners[0, 0] <= corners[-1, 0] else corners[::-1]

    def marker_at(self, path: Floats, tip: Floats | None = None) -> Marker | None:
        """The marker at which a path's last end is aimed, or to which its `tip` was followed."""
        misses = {}
        for marker, centre in self.markers.items():
            radius, (gap_x, gap_y) = _radius(marker), centre - path[-1]
            if tip is not None and math.dist(tip, centre) <= radius / 2:
                return marker
            if (gap := math.hypot(gap_x, gap_y)) <= _END_REACH * radius:
                run, rise = path[-1] - path[np.hypot(*(path - path[-1]).T) <= _COURSE * radius][0]
                length = math.hypot(run, rise)
                aside = abs(run * gap_y - rise * gap_x) / length if length > radius else gap / 2
                # A curve may bend in the short way that is left.
                bend = 0.3 if gap <= _END_REACH * radius / 2 else 0.15
                if run * gap_x + rise * gap_y >= 0 and aside <= 0.8 * radius + bend * gap:
                    misses[marker] = aside + 0.1 * gap
        return min(misses, key=misses.__getitem__, default=None)

    def stretches(self) -> list[Stretch]:
        for box in self.plot.strokes.unexplained:
            raise _unclear("a stroke cannot be made out", box)
        if bolder := piece_on_axis(self.graph):
            raise _unclear("a level piece may lie on the x-axis", bolder)
        pieces = sorted(
            (piece for trace in self.graph.traces for piece in self._pieces(trace)), key=lambda one: one.start.place
        )
        found = [part for piece in self._joined(pieces) for part in self._monotone(piece)]
        found = sorted([*found, *self._lone_dots(found)], key=lambda one: one.start.place[0] + one.end.place[0])
        if not found:
            raise no_curve(self.plot)
        self._refuse_hidden_pieces(found)
        holes = [one.end for one, other in pairwise(found) if one.end is other.start and one.end.mark == "circle"]
        if len(holes) >= _MARKED_LINE and all(map(_is_open, self.markers)):
            raise _unclear("the open circles may only mark points", holes[0].box)
        for before, after in pairwise(found):
            if before.end.place[0] - after.start.place[0] > before.end.slack[0] + after.start.slack[0]:
                raise ImageError("what is drawn is not the graph of a function", "not_a_function", after.start.box)
            is_above = abs(before.end.place[0] - after.start.place[0]) <= before.end.slack[0] + after.start.slack[0]
            if is_above and before.end is not after.start and before.end.mark == after.start.mark == "dot":
                raise ImageError("two dots give one x two values", "not_a_function", after.start.box)
        return found

    def _is_round(self, marker: Marker) -> bool:
        """The barbs of an arrowhead stand out of the circle that was fitted to it, or its sides fall short."""
        turns = np.linspace(0, 2 * math.pi, 24, endpoint=False)
        rim = np.column_stack([np.cos(turns), np.sin(turns)])
        inner, outer = (
            is_inked(self.plot, (self.markers[marker] + reach * rim) / self.units, marker.colour).mean()
            for reach in (_radius(marker) - 1.5, _radius(marker) + 1.5)
        )
        return bool(inner > 0.9 and outer < 0.3)

    def _refuse_hidden_pieces(self, found: list[Stretch]) -> None:
        """A level piece that lies on a grid line may have been erased with it."""
        paths = np.vstack([np.linspace(a, b, 8) for one in found for a, b in pairwise([*one.points, one.points[-1]])])
        for marker, knot in self.knots.items():
            for way in (1, -1) if abs(marker.y) > marker.y_tolerance else ():
                places = self.markers[marker] + way * _radius(marker) * np.linspace((2, 0), (5, 0), 8)
                is_traced = np.hypot(*(paths * self.units - places[0]).T).min() <= 0.8 * _radius(marker)
                places /= self.units
                if (
                    not is_traced
                    and is_inked(self.plot, places, marker.colour).all()
                    and is_overdrawn(self.plot, places)
                ):
                    raise _unclear("a level piece may lie on a grid line", knot.box)

    def outer_end(self, way: int) -> Knot:
        return self._pieces(self.graph.traces[-1 if way > 0 else 0])[-1 if way > 0 else 0].knots[way > 0]

    def _knot(self, at: Floats, mark: Mark, slack: float, across: float | None = None) -> Knot:
        (x, y), (dx, dy) = (at / self.units).tolist(), (np.array([across or slack, slack]) / self.units).tolist()
        return Knot((x, y), (dx, dy), mark, around(self.plot.to_pixel(x, y), 3 * slack))

    def _marked(self, marker: Marker) -> Knot:
        if any(doubt.kind == "shape" and doubt.box == marker.box for doubt in self.plot.doubts):
            raise _unclear("a mark may be open or solid", marker.box)
        slack = marker.x_tolerance, marker.y_tolerance
        return self.knots.setdefault(
            marker, Knot((marker.x, marker.y), slack, "circle" if _is_open(marker) else "dot", marker.box)
        )

    def _pieces(self, trace: Trace) -> list[Stretch]:
        """Cut a trace at its corners, and at the markers on it, past which it may have been followed to another."""
        path, corners, slack = self.path_of(trace), self.corners_of(trace), trace.shape.tolerance + self.precision
        cuts: list[tuple[Knot, Knot]] = []
        for x in sorted(centre[0] for centre in self.markers.values()):
            left, right = path[path[:, 0] < x], path[path[:, 0] > x][::-1]
            if min(len(left), len(right)) < _LEAST_POINTS:
                continue
            ends = [one for one in map(self.marker_at, (left, right)) if one]
            ends = [one for one in ends if abs(self.markers[one][0] - x) <= 2 * self.precision]
            if len(ends) == 1 and not self.graph.has(ends[0]):
                raise _unclear("it is unclear whether a mark is on the curve", ends[0].box)
            if ends and not (cuts and self._marked(ends[0]) is cuts[-1][0]):
                cuts.append((self._marked(ends[0]), self._marked(ends[-1])))
        for corner in corners[1:-1]:
            if all(abs(corner[0] - knot.place[0] * self.units[0]) > _MEETING * self.precision for knot, _ in cuts):
                cuts.append((bend := self._knot(corner, "bend", slack), bend))
        cuts.sort(key=lambda cut: cut[0].place)
        xs = [-math.inf, *(cut[0].place[0] * self.units[0] for cut in cuts), math.inf]
        parts = [path[(low < path[:, 0]) & (path[:, 0] < high)] for low, high in pairwise(xs)]
        if min(map(len, parts)) < 2:
            raise _unclear("a piece of the curve is too short or too steep", trace.box)
        first = self._end(parts[0][::-1], corners[0], slack, has_arrow=trace.arrows[0])
        last = self._end(parts[-1], corners[-1], slack, has_arrow=trace.arrows[1])
        knots = [first, *(knot for cut in cuts for knot in cut), last]
        return [
            Stretch(start, end, np.vstack([start.place, part / self.units, end.place]))
            for start, end, part in zip(knots[::2], knots[1::2], parts, strict=True)
        ]

    def _end(self, path: Floats, tip: Floats, slack: float, *, has_arrow: bool) -> Knot:
        # The tip of an arrowhead can pass for a dot, and the near side of a circle for an arrowhead.
        limits = np.array([self.plot.x_axis.limits, self.plot.y_axis.limits]).T * self.units
        room = np.minimum(tip - limits[0], limits[1] - tip)
        if marker := self.marker_at(path, tip):
            is_inside = (room > _RIM * (limits[1] - limits[0])).all()
            if _is_open(marker) or (not has_arrow and (is_inside or self._is_round(marker))):
                return self._marked(marker)
            del self.markers[marker]
        at_side, at_top = (room <= _MEETING * self.precision).tolist()
        mark: Mark = "bare" if marker else "arrow" if has_arrow else "edge" if at_side or at_top else "bare"
        knot = self._knot(tip, mark, slack)
        if any(doubt.kind == "marker" and _are_near(doubt.box, knot.box) for doubt in self.plot.doubts):
            return attrs.evolve(knot, mark="bare")
        beyond = self._form(path) or ("unknown" if mark == "edge" and not at_top else "steady")
        return attrs.evolve(knot, beyond="steady" if mark == "bare" and beyond != "unknown" else beyond)

    def _form(self, path: Floats) -> Beyond | None:
        """How a curve of this path's shape goes on, if the shape is a known one."""
        if len(path) < _LEAST_POINTS:
            return None
        reach = max(SKETCHED_TOLERANCE * math.hypot(*np.ptp(path, axis=0)), 4 * self.precision)
        samples = Samples(path, (self.precision,) * 2, (reach, reach))
        misfits = [samples.fit(degree).misfit for degree in samples.degrees[: _MOST_ENDLESS_DEGREE + 1]]
        if misfits[1] < PRECISE / 2:
            return "endless"
        rival = closest_lookalike(samples)
        if rival.misfit < min(*misfits[:4], 2 * PRECISE) / 2 or (rival.misfit < PRECISE < min(misfits[:4])):
            return _FORMS.get(rival.name, "steady")
        # A polynomial ends by growing ever steeper. One that fits a curve which levels off would turn back.
        (inner_run, inner_rise), (run, rise) = abs(
            np.diff(path[[-1 - len(path) // 3, -1 - len(path) // 6, -1]], axis=0)
        )
        is_levelling = rise < run * inner_rise / max(inner_run, self.precision) - self.precision
        return "endless" if min(misfits) < 2 * PRECISE and not is_levelling else None

    def _joined(self, pieces: list[Stretch]) -> list[Stretch]:
        """Two bare ends that meet are a bend."""
        joined = pieces[:1]
        for piece in pieces[1:]:
            end, start = joined[-1].end, piece.start
            if end.mark == start.mark == "bare":
                here, there = self.units * end.place, self.units * start.place
                if (gap := math.dist(here, there)) <= _MEETING * self.precision:
                    bend = self._knot((here + there) / 2, "bend", gap + 2 * self.precision)
                    joined[-1], piece = attrs.evolve(joined[-1], end=bend), attrs.evolve(piece, start=bend)
            joined.append(piece)
        return joined

    def _monotone(self, piece: Stretch) -> list[Stretch]:
        """Cut a piece at its turning points."""
        path = piece.points * self.units
        turns = _turns(path[:, 1], _SWING * self.precision)
        if turns != _turns(path[:, 1], _CLEAR_SWING * self.precision):
            raise _unclear("the curve has turns too slight to be sure of", self.graph.box)
        knots = [piece.start, *(self._turn(path, at) for at in turns), piece.end]
        found = []
        for (start, end), (low, high) in zip(pairwise(knots), pairwise([0, *turns, len(path) - 1]), strict=True):
            inner = piece.points[low + 1 : high]
            inner = inner[(start.place[0] < inner[:, 0]) & (inner[:, 0] < end.place[0])]
            points = np.vstack([start.place, inner[np.argsort(inner[:, 0])], end.place])
            xs, ys = (points * self.units).T
            across, up = abs(xs - xs[:, None]), abs(ys - ys[:, None])
            run, wider = (across[up <= depth * self.precision].max() for depth in (0.5, 4))
            is_long = run > _LEAST_PLATEAU * (self.plot.box[2] - self.plot.box[0])
            found.append(Stretch(start, end, points, bool(is_long and run > _PLATEAU_SHARE * wider)))
        return found

    def _turn(self, path: Floats, at: int) -> Knot:
        """The top of a turn is flat, so it is placed midway between where the curve has fallen away on each side."""
        fallen = abs(path[:, 1] - path[at, 1])
        middles = []
        for depth in (_SWING * self.precision, 0.9 * _CLEAR_SWING * self.precision):
            sides = []
            for way in (-1, 1):
                last = int((fallen[at::way] > depth).argmax())
                sides.append(
                    np.interp(depth, fallen[at::way][last - 1 : last + 1], path[at::way, 0][last - 1 : last + 1])
                )
            middles.append(float(np.mean(sides)))
        # A gap in the trace may hide the very top, which at a sharp corner is over half the gap farther out.
        steps = np.hypot(*np.diff(path, axis=0).T)
        hidden = float(steps[at - 1 : at + 1].max()) / 4
        outwards = np.sign(path[at, 1] - path[at:, 1][fallen[at:] > _SWING * self.precision][0])
        lean = middles[0] - middles[1]
        top = np.array([middles[0] + lean * 0.8, path[at, 1] + outwards * max(hidden - np.median(steps) / 2, 0)])
        return self._knot(top, "bend", self.precision + 1.5 * hidden, 2 * self.precision + abs(lean) + hidden)

    def _lone_dots(self, found: list[Stretch]) -> list[Stretch]:
        """Dots above or below an open circle, and those of the pen's colour where the graph has no other value."""
        knots = [knot for one in found for knot in one.knots]
        dots = []
        for marker in [one for one in self.markers if one not in self.knots]:
            beside = [one for one in knots if abs(one.place[0] - marker.x) <= one.slack[0] + marker.x_tolerance]
            is_covered = any(one.start.place[0] < marker.x < one.end.place[0] for one in found)
            is_like = any(math.dist(marker.colour, colour) < SAME_COLOUR for colour in self.graph.colours)
            if _is_open(marker):
                if marker.label is None and (beside or not is_covered or self.graph.has(marker)):
                    raise _unclear("no curve was found at an open circle", marker.box)
            elif any(one.mark == "circle" for one in beside) or (is_like and (marker.label is None or not found)):
                if is_covered and not beside:
                    if self.graph.has(marker):
                        continue
                    raise _unclear("a dot may stand for a hole that was not found", marker.box)
                dots.append(Stretch(knot := self._marked(marker), knot, np.array([knot.place])))
            elif not is_covered and marker.label is None and not self._is_on_another(marker):
                raise _unclear("a dot of another colour may be part of the graph", marker.box)
        for doubt in self.plot.doubts:
            x = self.plot.to_data((doubt.box[0] + doubt.box[2]) / 2, (doubt.box[1] + doubt.box[3]) / 2)[0]
            if doubt.kind == "marker" and any(
                one.mark == "circle" and abs(one.place[0] - x) <= 3 * one.slack[0] for one in knots
            ):
                raise _unclear("a mark may be a dot", doubt.box)
        return dots

    def _is_on_another(self, marker: Marker) -> bool:
        return any(
            other.has(marker) or math.dist(other.colours[0], marker.colour) < SAME_COLOUR
            for other in graphs_in(self.plot)
        )


def _are_near(first: Box, second: Box) -> bool:
    return all(first[axis] <= second[axis + 2] and second[axis] <= first[axis + 2] for axis in (0, 1))


def _turns(heights: Floats, swing: float) -> list[int]:
    """Return where a path turns back by more than `swing`, having come at least as far."""
    found: list[int] = []
    low = high = heading = 0
    for at, height in enumerate(heights.tolist()):
        low, high = at if height < heights[low] else low, at if height > heights[high] else high
        if heading <= 0 and height - heights[low] > swing:
            found, heading, high = found + [low] * bool(heading), 1, at
        elif heading >= 0 and heights[high] - height > swing:
            found, heading, low = found + [high] * bool(heading), -1, at
    return found
