"""What a picture shows of segments, polygons, circles and guide lines, as facts."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from operator import itemgetter
from typing import TYPE_CHECKING

from reasoner._runtime.errors import ImageError
from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, joining
from reasoner.adapters.plane.drawn_graphs import Graph
from reasoner.adapters.plane.graph_names import refuse_other_label
from reasoner.adapters.plane.marks import Marks, around, short, step_of
from reasoner.facts import Circle, Ellipse, Measured, Source

if TYPE_CHECKING:
    from reasoner.perception.strokes import Trace

Pixel = tuple[float, float]

# A corner is off by the error of its sides, in pixels, times a factor that grows as it gets sharper.
_SIDE_ERROR, _MOST_SHARPNESS = 2.0, 2.5
# A rise and fall of this many tolerances is a turn; one that is not also this much larger is doubtful.
_LEAST_SWING, _CLEAR_SWING = 2.0, 2.0
# The widest gap in a graph that can hide no turn, as a share of the plot's width.
_WIDEST_GAP = 0.05


def _sharpness(pixel: Pixel, trace: Trace) -> float:
    corners = [(float(x), float(y)) for x, y in trace.shape.corners]
    if trace.shape.kind != "polygon" or pixel not in corners:
        return 1.0
    at = corners.index(pixel)
    one, other = (
        math.atan2(y - pixel[1], x - pixel[0]) for x, y in (corners[at - 1], corners[(at + 1) % len(corners)])
    )
    return 1 / max(abs(math.sin((one - other) / 2)), 1 / _MOST_SHARPNESS)


def _zigzag(path: list[Pixel], swing: float) -> list[Pixel]:
    """The first and last extremes of a path, and between them each place where it turns back by more than `swing`."""
    kept: list[Pixel] = []
    low = high = path[0]
    heading = 0
    for pixel in path:
        low, high = min(low, pixel, key=itemgetter(1)), max(high, pixel, key=itemgetter(1))
        if heading <= 0 and pixel[1] - low[1] > swing:
            kept, heading, high = [*kept, low], 1, pixel
        elif heading >= 0 and high[1] - pixel[1] > swing:
            kept, heading, low = [*kept, high], -1, pixel
    return [*kept, high if heading > 0 else low]


class Diagram(Marks):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._corners: list[tuple[Pixel, Term]] = []
        self._shapes: dict[Trace, list[Term]] = {}

    def _corner(self, pixel: Pixel, trace: Trace, path: Sequence[Pixel] = ()) -> Term:
        """The marker or earlier corner that is there, or else a new point."""
        reach = 2 * trace.shape.tolerance + trace.width
        slack = trace.shape.tolerance + min(trace.shape.tolerance, _SIDE_ERROR) * _sharpness(pixel, trace)
        for marker in self._markers:
            if math.dist(marker.pixel, pixel) <= max(reach, (marker.box[2] - marker.box[0]) / 2):
                if marker in self._lettering or marker.coordinates:
                    return self._marked(marker)
                # A blot at a sharp corner can pass for a marker, so the trace's own tolerance is kept.
                pixel = (pixel[0] + marker.pixel[0]) / 2, (pixel[1] + marker.pixel[1]) / 2
        for known, term in self._corners:
            if math.dist(known, pixel) <= reach:
                return term
        what = {"polygon": "corner", "circle": "center", "ellipse": "center"}.get(trace.shape.kind, "end")
        name = self._named(what, self._plot.to_data(*pixel))
        source = Source(box=around(pixel, reach), path=path, kind="measured")
        self._measure(name, self._plot.to_data(*pixel), self._tolerances(slack), source)
        self._corners.append((pixel, build.name(name)))
        return build.name(name)

    def _corners_of(self, trace: Trace) -> list[Term]:
        if trace not in self._shapes:
            pixels = [(float(x), float(y)) for x, y in trace.shape.corners]
            outline = [*pixels, *pixels[: trace.shape.kind == "polygon"]]
            self._shapes[trace] = [self._corner(pixel, trace, () if at else outline) for at, pixel in enumerate(pixels)]
        return self._shapes[trace]

    def _traces(self, *kinds: str) -> list[Trace]:
        return [trace for trace in self._plot.strokes.traces if trace.shape.kind in kinds]

    def _require_every_stroke(self, *kinds: str) -> None:
        tracing = self._plot.strokes
        for box in (*tracing.unexplained, *(trace.box for trace in tracing.traces if trace.shape.kind not in kinds)):
            raise ImageError("a stroke in the picture cannot be made out", "doubtful", box)

    def segments(self) -> list[Curve]:
        self._require_every_stroke("segment", "polyline", "polygon")
        found = []
        for trace in self._plot.strokes.traces:
            corners = self._corners_of(trace)
            found += [
                joining("segment", *ends) for ends in pairwise([*corners, *corners[: trace.shape.kind == "polygon"]])
            ]
        return found

    def shapes(self, kind: str) -> list[Curve]:
        if kind == "segment":
            return self.segments() or self._joined(2)
        if kind == "polygon":
            return [joining("polygon", *self._corners_of(trace)) for trace in self._traces("polygon")] or self._joined(
                3
            )
        return [self._round(trace, kind) for trace in self._traces("circle", "ellipse")]

    def _joined(self, count: int) -> list[Curve]:
        """Where nothing is drawn but just enough points, they are the ends or the corners."""
        if self._plot.strokes.traces or len(self._markers) != count:
            return []
        return [joining("segment" if count == 2 else "polygon", *self.all_points())]

    def _round(self, trace: Trace, kind: str) -> Curve:
        shape, axes = trace.shape, (self._plot.x_axis, self._plot.y_axis)
        if self._frame is not None or shape.centre is None or shape.radii is None:
            raise ImageError(
                f"the {kind} cannot be measured without numbers on the axes", "unreadable_scale", trace.box
            )
        sizes = [radius / axis.unit_pixels for radius, axis in zip(shape.radii, axes, strict=True)]
        slacks = self._tolerances(shape.tolerance)
        if kind == "circle" and abs(sizes[0] - sizes[1]) > sum(slacks):
            raise ImageError("the curve is an ellipse, not a circle", "doubtful", trace.box)
        name, center = self._context.fresh(f"the {kind}"), self._corner(shape.centre, trace)
        source = Source(box=trace.box, path=trace.points[:: len(trace.points) // 60 + 1].tolist(), kind="measured")
        self._context.state((Circle if kind == "circle" else Ellipse)(name, center=center, source=source))
        if kind == "circle":
            self._radius(name, sum(sizes) / 2, max(slacks), step_of(axes[0], slacks[0]), source)
        for part, size, slack, axis in (
            zip(("x_of", "y_of"), sizes, slacks, axes, strict=True) if kind != "circle" else ()
        ):
            quantity = call(part, call("radii", build.name(name)))
            self._context.state(Measured(quantity, short(size), short(slack), step=step_of(axis, slack), source=source))
        return Curve(kind, build.name(name))

    def _radius(self, name: str, size: float, slack: float, step: Fraction, source: Source) -> None:
        """A circle through a grid point has a whole squared radius, which is tried where no simple radius fits."""
        halves = size / step * 2
        if abs(halves - round(halves)) * step / 2 <= slack:
            self._context.state(
                Measured(call("radius", build.name(name)), short(size), short(slack), step=step, source=source)
            )
        else:
            square = build.name(f"{name}.r2")
            self._context.state(Measured(square, short(size**2), short(2 * size * slack), step=step**2, source=source))

    def turns(self, name: str | None) -> list[Term]:
        """The ends and the turning points of the one graph that is drawn, left to right."""
        traces = self._plot.strokes.traces
        if not traces:
            raise ImageError("no graph is drawn in the picture", "missing_object", self._plot.box)
        self._require_every_stroke("segment", "polyline", "curve", "arc")
        graph = Graph(self._plot, tuple(traces))
        refuse_other_label([graph], graph, name)
        slack = max(trace.tolerance + trace.width / 2 for trace in traces)
        pieces = sorted(([(x, y) for x, y in trace.points.tolist()] for trace in traces), key=lambda piece: piece[0])
        path = [pixel for piece in pieces for pixel in piece]
        for before, after in pairwise(path):
            if after[0] < before[0] - 2 * slack or after[0] - before[0] > _WIDEST_GAP * (
                self._plot.box[2] - self._plot.box[0]
            ):
                raise ImageError("the drawing is not one unbroken graph", "doubtful", around(after, 4 * slack))
        turns = _zigzag(path, _LEAST_SWING * slack)
        # A graph that bends back just before its end has a turn that may or may not count.
        hooked = any(
            abs(end[0] - turn[0]) > slack and abs(end[1] - turn[1]) > slack / 4
            for end, turn in ((path[0], turns[0]), (path[-1], turns[-1]))
        )
        if hooked or len(turns) != len(_zigzag(path, _LEAST_SWING * _CLEAR_SWING * slack)) or len(turns) < 2:
            raise ImageError("the graph has turns too slight to count", "doubtful", traces[0].box)
        self._context.doubts.append(ImageError("the graph's turns cannot be told apart", "doubtful", traces[0].box))
        names = [
            self._named("turn" if 0 < at < len(turns) - 1 else "end", self._plot.to_data(*pixel))
            for at, pixel in enumerate(turns)
        ]
        for name, pixel in zip(names, turns, strict=True):
            source = Source(box=around(pixel, 2 * slack), kind="measured")
            self._measure(name, self._plot.to_data(*pixel), self._tolerances(slack / 2), source)
        return list(map(build.name, names))

    def guide(self, level: str | None) -> Term | None:
        """The one drawn line that a reflection can be in."""
        drawn = self._traces("segment")
        drawn = [trace for trace in drawn if trace.dashed] or drawn
        if len(drawn) != 1 or self._frame is not None:
            return None
        ends = [self._plot.to_data(*corner) for corner in drawn[0].shape.corners]
        (x0, y0), (x1, y1), (x_slack, y_slack) = *ends, self._tolerances(drawn[0].shape.tolerance)
        source = Source(box=drawn[0].box, path=[tuple(corner) for corner in drawn[0].shape.corners], kind="measured")
        found = "vertical" if abs(x1 - x0) <= x_slack else "horizontal" if abs(y1 - y0) <= y_slack else None
        if level not in (None, found):
            raise ImageError(f"the drawn line is not {level}", "doubtful", drawn[0].box)

        def measured(name: str, value: float, slack: float, step: Fraction) -> Term:
            unknown = build.name(self._context.fresh(name))
            self._context.state(Measured(unknown, short(value), short(slack), step=step, source=source))
            return unknown

        if found == "vertical":
            x = measured("the mirror's x", (x0 + x1) / 2, x_slack, step_of(self._plot.x_axis, x_slack))
            return call("line", build.tuple_of(x, 0), build.tuple_of(x, 1))
        slope = 0.0 if found else (y1 - y0) / (x1 - x0)
        slack = y_slack + abs(slope) * x_slack
        tilt = 0.0 if found else 2 * slack / abs(x1 - x0)
        rise = build.ZERO if found else measured("the mirror's slope", slope, tilt, Fraction(1))
        height, slack = (y0 + y1 - slope * (x0 + x1)) / 2, slack + tilt * abs(x0 + x1) / 2
        y = measured("the mirror's y-intercept", height, slack, step_of(self._plot.y_axis, slack))
        return call("line", build.tuple_of(0, y), build.tuple_of(1, y + rise))

    def arrow(self) -> Term | None:
        """The vector of the one drawn arrow."""
        arrows = [trace for trace in self._traces("segment") if trace.arrows[0] != trace.arrows[1]]
        if len(arrows) != 1:
            return None
        return call("vector", *self._corners_of(arrows[0])[:: 1 if arrows[0].arrows[1] else -1])
