"""What a picture shows of points and shapes, as facts. Each thing is stated once, when it is first needed."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import attrs

from reasoner._errors import Box, ImageError, QuestionError, quoted
from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner._terms.grammar import parse
from reasoner.adapters.english.question import prepared
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, polygon, segment
from reasoner.adapters.plane.phrases.base import GRAMMAR
from reasoner.facts import Circle, Ellipse, Measured, Point, Relation, Source

if TYPE_CHECKING:
    from reasoner.perception.plot import Axis, Marker
    from reasoner.perception.strokes import Trace

Pixel = tuple[float, float]

# Below this, a label counts as unread; below the second, a marker or its letter is not relied on.
SURE_LABEL, LIKELY = 0.9, 0.5
# Whole numbers are looked for between the lines of a coarse grid only if they are this many tolerances apart.
_ROOM_FOR_UNITS = 8
_DIGITS = 4


def _short(value: float) -> Fraction:
    return Fraction(f"{value:.{_DIGITS}g}") if abs(value) < 1 else Fraction(f"{value:.{_DIGITS - 1}f}")


def _step(axis: Axis, tolerance: float) -> Fraction:
    """The spacing of the values that a drawn point is likely to have."""
    ticks = Fraction(f"{axis.tick_step or 1:.3g}")
    grid = axis.grid_step or float(ticks)
    step = ticks / round(ticks / grid) if grid < ticks else ticks * round(grid / ticks)
    return Fraction(1) if step.denominator == 1 and tolerance * _ROOM_FOR_UNITS <= 1 else step


def _around(pixel: Pixel, radius: float) -> Box:
    return pixel[0] - radius, pixel[1] - radius, pixel[0] + radius, pixel[1] + radius


class Diagram:
    def __init__(self, context: Context) -> None:
        self._context, self._plot = context, context.plot
        self._terms: dict[Marker, Term] = {}
        self._corners: list[tuple[Pixel, Term]] = []
        self._shapes: dict[Trace, list[Term]] = {}

    @cached_property
    def letters(self) -> dict[str, Marker]:
        """The lettered markers, in alphabetical order."""
        found: dict[str, Marker] = {}
        for marker in self._plot.markers:
            if marker.name in found:
                raise ImageError(f"two points seem to be labelled {marker.name}", "unreadable_label", marker.box)
            if marker.name:
                found[marker.name] = marker
        return dict(sorted(found.items()))

    @property
    def has_unlettered(self) -> bool:
        return len(self.letters) < len(self._plot.markers)

    def box_of(self, label: str) -> Box | None:
        return self.letters[label].box if label in self.letters else None

    def state_mentioned(self) -> None:
        for label in list(self._context.labels):
            if label in self.letters:
                self._marked(self.letters[label])
            elif label not in self._context.introduced:
                self.doubt_unlisted()

    def doubt_unlisted(self) -> None:
        """A point that we missed, or whose letter we did, could be why there is no single answer."""
        self._context.doubts += [ImageError(one.message, "doubtful", one.box) for one in self._plot.doubts]

    def _require_every_marker(self) -> None:
        for doubt in self._plot.doubts:
            if doubt.kind == "marker" or not self.has_unlettered or self.letters:
                raise ImageError(doubt.message, "doubtful", doubt.box)

    def all_points(self) -> list[Term]:
        self._require_every_marker()
        others = [marker for marker in self._plot.markers if not marker.name]
        return [self._marked(marker) for marker in (*self.letters.values(), *others)]

    def unlettered(self, count: int | None = None) -> list[Term]:
        markers = [marker for marker in self._plot.markers if not marker.name]
        if count is None:
            self._require_every_marker()
        elif count != len(markers):
            raise ImageError(f"found {len(markers)} unlabelled points, not {count}", "doubtful", self._plot.box)
        return list(map(self._marked, markers))

    def _marked(self, marker: Marker) -> Term:
        if marker not in self._terms:
            confidence = marker.confidence * (marker.label.confidence if marker.label and marker.name else 1)
            if confidence < LIKELY:
                what = f"the point {marker.name}" if marker.name else "a point"
                raise ImageError(f"{what} cannot be made out for sure", "doubtful", marker.box)
            name = marker.name or self._context.fresh("dot")
            source = Source(box=marker.box, confidence=confidence, kind="measured")
            self._measure(name, (marker.x, marker.y), (marker.x_tolerance, marker.y_tolerance), source)
            self._terms[marker] = self._context.point(name) if marker.name else build.name(name)
            self._state_label(name, marker)
        return self._terms[marker]

    def _state_label(self, name: str, marker: Marker) -> None:
        label = marker.label
        if label and marker.coordinates and label.confidence >= SURE_LABEL:
            x, y = (None if "?" in part else parse(part, single_letters=True) for part in marker.coordinates)
            self._context.state(
                Point(name, x, y, source=Source(text=label.text, box=label.box, confidence=label.confidence))
            )

    @cached_property
    def _frame(self) -> list[tuple[Term, Term]] | None:
        """For axes without numbers: the unknown scale and offset of each."""
        axes = (self._plot.x_axis, self._plot.y_axis)
        if all(axis.has_scale for axis in axes):
            return None
        counts_squares = self._context.mentions("grid", "paper") and self._context.mentions("units", "unit", "squares")
        frame = []
        for letter, axis in zip("xy", axes, strict=True):
            scale, offset = build.ONE, build.ZERO
            if not axis.has_scale and not (counts_squares and axis.grid_step):
                scale = build.name(self._context.fresh(f"{letter}_scale"))
                self._context.state(
                    Relation(build.lt(0, scale), source=Source(text=f"the {letter}-axis has no numbers"))
                )
            if not axis.has_scale and not axis.has_origin:
                offset = build.name(self._context.fresh(f"{letter}_offset"))
            frame.append((scale, offset))
        return frame

    def _measure(self, name: str, place: tuple[float, float], tolerances: tuple[float, float], source: Source) -> None:
        axes = (self._plot.x_axis, self._plot.y_axis)
        steps = [_step(axis, tolerance) for axis, tolerance in zip(axes, tolerances, strict=True)]
        source = attrs.evolve(source, confidence=source.confidence * min(axis.confidence for axis in axes))
        seen = name if self._frame is None else f"{name}_seen"
        self._context.state(
            Point(seen, *map(_short, place), tolerance=list(map(_short, tolerances)), step=steps, source=source)
        )
        if self._frame is not None:
            x, y = (
                scale * build.name(f"{seen}.{letter}") + offset
                for letter, (scale, offset) in zip("xy", self._frame, strict=True)
            )
            self._context.state(Point(name, x, y, source=Source(box=source.box)))

    def _tolerances(self, pixels: float) -> tuple[float, float]:
        x, y = (axis.tolerance + pixels / axis.unit_pixels for axis in (self._plot.x_axis, self._plot.y_axis))
        return x, y

    def _corner(self, pixel: Pixel, trace: Trace, path: Any = ()) -> Term:
        """The marker or earlier corner that is there, or else a new point."""
        reach = 2 * trace.shape.tolerance + trace.width
        for marker in self._plot.markers:
            if math.dist(marker.pixel, pixel) <= max(reach, (marker.box[2] - marker.box[0]) / 2):
                return self._marked(marker)
        for known, term in self._corners:
            if math.dist(known, pixel) <= reach:
                return term
        name = self._context.fresh("corner")
        source = Source(box=_around(pixel, reach), path=path, kind="measured")
        self._measure(name, self._plot.to_data(*pixel), self._tolerances(trace.shape.tolerance), source)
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
            found += [segment(*ends) for ends in pairwise([*corners, *corners[: trace.shape.kind == "polygon"]])]
        return found

    def shapes(self, kind: str) -> list[Curve]:
        if kind == "segment":
            return self.segments() or self._joined(2)
        if kind == "polygon":
            return [polygon(*self._corners_of(trace)) for trace in self._traces("polygon")] or self._joined(3)
        return [self._round(trace, kind) for trace in self._traces("circle", "ellipse")]

    def _joined(self, count: int) -> list[Curve]:
        """Where nothing is drawn but just enough points, they are the ends or the corners."""
        if self._plot.strokes.traces or len(self._plot.markers) != count:
            return []
        return [(segment if count == 2 else polygon)(*self.all_points())]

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
        name, center = self._context.fresh(kind), self._corner(shape.centre, trace)
        source = Source(box=trace.box, path=trace.points[:: len(trace.points) // 60 + 1].tolist(), kind="measured")
        self._context.state((Circle if kind == "circle" else Ellipse)(name, center=center, source=source))
        if kind == "circle":
            self._radius(name, sum(sizes) / 2, max(slacks), _step(axes[0], slacks[0]), source)
        for part, size, slack, axis in (
            zip(("x_of", "y_of"), sizes, slacks, axes, strict=True) if kind != "circle" else ()
        ):
            quantity = call(part, call("radii", build.name(name)))
            self._context.state(Measured(quantity, _short(size), _short(slack), step=_step(axis, slack), source=source))
        return Curve(kind, build.name(name))

    def _radius(self, name: str, size: float, slack: float, step: Fraction, source: Source) -> None:
        """A circle through a grid point has a whole squared radius, which is tried where no simple radius fits."""
        halves = size / step * 2
        if abs(halves - round(halves)) * step / 2 <= slack:
            self._context.state(
                Measured(call("radius", build.name(name)), _short(size), _short(slack), step=step, source=source)
            )
        else:
            square = build.name(f"{name}.r2")
            self._context.state(
                Measured(square, _short(size**2), _short(2 * size * slack), step=step**2, source=source)
            )

    def broken_line(self) -> list[Term] | None:
        """The corners of a graph made of straight pieces, left to right; None if it is a smooth curve."""
        traces = self._traces("segment", "polyline")
        if not traces:
            return None
        self._require_every_stroke("segment", "polyline")
        if len(traces) > 1:
            raise ImageError("the graph is in several pieces", "doubtful", traces[1].box)
        self._context.doubts.append(ImageError("the graph's turns cannot be told apart", "doubtful", traces[0].box))
        return self._corners_of(traces[0])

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
            self._context.state(Measured(unknown, _short(value), _short(slack), step=step, source=source))
            return unknown

        if found == "vertical":
            x = measured("mirror_x", (x0 + x1) / 2, x_slack, _step(self._plot.x_axis, x_slack))
            return call("line", build.tuple_of(x, 0), build.tuple_of(x, 1))
        slope = 0.0 if found else (y1 - y0) / (x1 - x0)
        slack = y_slack + abs(slope) * x_slack
        tilt = 0.0 if found else 2 * slack / abs(x1 - x0)
        rise = build.ZERO if found else measured("mirror_slope", slope, tilt, Fraction(1))
        height, slack = (y0 + y1 - slope * (x0 + x1)) / 2, slack + tilt * abs(x0 + x1) / 2
        y = measured("mirror_y", height, slack, _step(self._plot.y_axis, slack))
        return call("line", build.tuple_of(0, y), build.tuple_of(1, y + rise))

    def arrow(self) -> Term | None:
        """The vector of the one drawn arrow."""
        arrows = [trace for trace in self._traces("segment") if trace.arrows[0] != trace.arrows[1]]
        if len(arrows) != 1:
            return None
        return call("vector", *self._corners_of(arrows[0])[:: 1 if arrows[0].arrows[1] else -1])

    def caption(self, category: str) -> Any:
        """What the picture's caption says, as one phrase of this category; None if it has no caption."""
        context, unread = self._context, None
        for text in (text for text in self._plot.texts if text.is_sentence):
            said = text.sentence()
            try:
                question = prepared(said)
                read = GRAMMAR.parse(question, [category])
            except QuestionError:
                read = None
            if read is None or len(read.clauses) != 1:
                unread = ImageError(f"cannot understand the caption {quoted(said)}", "unreadable_caption", text.box)
                unread = unread if text.in_plot or self._context.mentions("caption", "written") else None
                continue
            context.doubts.append(ImageError(f"the caption {quoted(said)} may be misread", "doubtful", text.box))
            outer, first = (context.question, context.parse), len(context.facts)
            context.question, context.parse = question, read
            try:
                value = context.value(read.clauses[0])
            finally:
                context.question, context.parse = outer
            source = Source(text=said, box=text.box)
            context.facts[first:] = [
                attrs.evolve(fact, source=source) if fact.source.span else fact for fact in context.facts[first:]
            ]
            return value
        if unread:
            raise unread
        return None
