"""The graphs of functions among a plot's traces."""

from __future__ import annotations

import colorsys
import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs
import numpy as np

from reasoner._curves.rounding import Rounding
from reasoner._curves.samples import PRECISE, Floats, Samples
from reasoner._runtime.errors import Box, ImageError
from reasoner.facts import Source, Stroke

if TYPE_CHECKING:
    from reasoner.perception.plot import Marker, Plot
    from reasoner.perception.strokes import Trace

# How far the true graph may be from the ink, as shares of the stroke's size: plotted by a program, and sketched.
PLOTTED_TOLERANCE, SKETCHED_TOLERANCE = 0.012, 0.035
_LEAST_TOLERANCE_IN_PRECISIONS, _TIGHT_TOLERANCE_IN_PRECISIONS = 4, 1.3
# Shorter traces, beside the longest, are pointers and bits of text.
_LEAST_LENGTH_SHARE, _LARGEST_POINTER = 0.3, 0.4
# A legend's key is at most this share of its graph, and within this many text heights of its words.
_LONGEST_KEY, _KEY_REACH = 0.2, 2.0
_LEAST_SIZE_IN_PLOT, _FEWEST_DOTS = 0.09, 3
# A graph goes back on itself, in all, by no more than this share of its width.
_MAX_DOUBLING_BACK = 0.15
_WIDEST_GAP = 0.15
_NEAR_MISFIT = 4 * PRECISE
_UPRIGHT_WIDTH_IN_PRECISIONS = 3
_SAMPLES, _PATH_POINTS = 128, 64
# A dot is on a graph that passes within this many of its radii.
_ON_GRAPH_RADII = 1.3
# The hues, in degrees, that may go by each name. They overlap, as people's names for them do.
HUES = {
    "red": (-25, 18), "orange": (14, 48), "brown": (5, 45), "yellow": (42, 68), "green": (66, 182),
    "blue": (178, 258), "purple": (255, 315), "pink": (295, 355),
}  # fmt: skip
LEAST_CHROMA, _DARK, _LIGHT = 40, 0.35, 0.85
SAME_COLOUR = 60


def colour_names(colour: tuple[int, int, int]) -> set[str]:
    """Return the words that a colour may go by."""
    hue, _, light = colorsys.rgb_to_hsv(*(part / 255 for part in colour))
    if max(colour) - min(colour) < LEAST_CHROMA:
        return {"black" if light < _DARK else "white" if light > _LIGHT else "gray"}
    return {name for name, (low, high) in HUES.items() if (360 * hue - low) % 360 <= high - low}


@attrs.frozen(eq=False, slots=False)
class Graph:
    """The traces of one pen that make one graph, from left to right."""

    plot: Plot
    traces: tuple[Trace, ...]
    _under: dict[Marker, bool] = attrs.field(factory=dict, init=False)

    @cached_property
    def pixels(self) -> Floats:
        return np.vstack([trace.points for trace in self.traces])

    @cached_property
    def points(self) -> Floats:
        return np.column_stack(self.plot.to_data(*_thinned(self.pixels, _SAMPLES).T))

    @property
    def box(self) -> Box:
        boxes = np.array([trace.box for trace in self.traces])
        return (*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())

    @property
    def dashed(self) -> bool:
        return any(trace.dashed for trace in self.traces[:1])

    @property
    def colours(self) -> list[tuple[int, int, int]]:
        return [trace.colour for trace in self.traces]

    @property
    def looks(self) -> set[str]:
        """The words for its colour, and "dashed" or "solid"."""
        return {*colour_names(self.colours[0]), "dashed" if self.dashed else "solid"}

    @cached_property
    def size(self) -> float:
        return math.hypot(*np.ptp(self.pixels, axis=0))

    @cached_property
    def precision(self) -> float:
        """In pixels, of the tracing and the calibration together."""
        axes = (self.plot.x_axis, self.plot.y_axis)
        return max(*(trace.tolerance for trace in self.traces), *(axis.tolerance * axis.unit_pixels for axis in axes))

    def in_units(self, pixels: float) -> tuple[float, float]:
        return pixels / self.plot.x_axis.unit_pixels, pixels / self.plot.y_axis.unit_pixels

    def _tolerance(self, share: float) -> tuple[float, float]:
        return self.in_units(max(share * self.size, _LEAST_TOLERANCE_IN_PRECISIONS * self.precision))

    @cached_property
    def _samples(self) -> Samples:
        return Samples(self.points, self.in_units(self.precision), self._tolerance(SKETCHED_TOLERANCE))

    @cached_property
    def degree(self) -> int | None:
        return self._samples.least_degree()

    @property
    def is_near_polynomial(self) -> bool:
        """Whether a polynomial keeps to its ink, and not just within a sketch's tolerance, as one does for a bell."""
        return self.degree is not None and self._samples.fit(self.degree).misfit <= _NEAR_MISFIT

    @property
    def is_simple_polynomial(self) -> bool:
        """Whether it is plotted, not sketched, and is straight or has simple coefficients."""
        degree, samples = self.degree, self._samples
        if degree is None or samples.fit(degree).misfit > PRECISE:
            return False
        return degree <= 1 or self._rounds_off

    @cached_property
    def _rounds_off(self) -> bool:
        return self.degree is not None and not Rounding(self._samples, self.degree).best().freedom

    @property
    def is_upright(self) -> bool:
        return bool(np.ptp(self.points[:, 0]) < self.in_units(_UPRIGHT_WIDTH_IN_PRECISIONS * self.precision)[0])

    @property
    def is_guide(self) -> bool:
        """Whether it is an axis itself, or dashed and upright like an axis of symmetry or an asymptote."""
        reach = self.in_units(_UPRIGHT_WIDTH_IN_PRECISIONS * self.precision)
        return (self.dashed and self.is_upright) or bool((np.abs(self.points).max(axis=0) < reach).any())

    @property
    def is_function(self) -> bool:
        x = self.points[:: max(len(self.points) // _PATH_POINTS, 1), 0]
        closed = any(trace.closed or trace.filled for trace in self.traces)
        return not closed and bool((np.maximum.accumulate(x) - x).max() <= _MAX_DOUBLING_BACK * np.ptp(x))

    def distance(self, pixel: tuple[float, float]) -> float:
        """From the ink, with its gaps bridged by the fit: a dot hides the graph beneath it."""
        near = float(np.hypot(*(self.pixels - pixel).T).min())
        if self.degree is None or self.is_upright or near > _WIDEST_GAP * self.size:
            return near
        samples, reach = self._samples, self.in_units(near)[0]
        x = self.plot.to_data(*pixel)[0] + np.linspace(-reach, reach, _PATH_POINTS)
        fit = samples.fit(min(self.degree + 2, samples.degrees[-1]))
        heights = np.polyval(fit.coefficients[::-1], (x - samples.middle) / samples.half_width)
        path = np.column_stack(self.plot.to_pixel(x, heights)) - pixel
        steps = np.diff(path, axis=0)
        along = np.clip(-(path[:-1] * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1e-12), 0, 1)
        return min(near, float(np.hypot(*(path[:-1] + along[:, None] * steps).T).min()))

    def has(self, marker: Marker) -> bool:
        if marker not in self._under:
            self._under[marker] = self.distance(marker.pixel) <= _ON_GRAPH_RADII * (marker.box[2] - marker.box[0]) / 2
        return self._under[marker]

    @cached_property
    def source(self) -> Source:
        confidence = self.plot.x_axis.confidence * self.plot.y_axis.confidence
        path: list[tuple[float, float]] = []
        for trace in self.traces:
            count = max(_PATH_POINTS * len(trace.points) // len(self.pixels), 2)
            path += path[-1:] + list(dict.fromkeys(map(tuple, _thinned(trace.points, count).round(1).tolist())))
        return Source(box=self.box, path=path, confidence=confidence, kind="measured")

    def stroke(self, name: str, dots: list[Marker], *, may_be_tight: bool = False) -> Stroke:
        plotted = self.degree is not None and self._samples.fit(self.degree).misfit < PRECISE
        axes = (("x", self.plot.x_axis), ("y", self.plot.y_axis))
        unscaled: Any = "".join(letter for letter, axis in axes if not axis.has_scale)
        tolerance = self._tolerance(PLOTTED_TOLERANCE if plotted else SKETCHED_TOLERANCE)
        if may_be_tight and plotted and self.degree == 1 and not unscaled and not self._rounds_off:
            tolerance = self.in_units(_TIGHT_TOLERANCE_IN_PRECISIONS * self.precision)
        return Stroke(
            name,
            self.points.tolist(),
            tolerance,
            precision=self.in_units(self.precision),
            dots=[(dot.x, dot.y) for dot in dots],
            unscaled=unscaled,
            source=self.source,
        )


class DotGraph(Graph):
    """A graph of dots alone, with no traces. It has values at its dots, and no formula."""

    degree, is_upright = None, False

    @cached_property
    def pixels(self) -> Floats:
        return np.array([dot.pixel for dot in self.plot.markers])

    @property
    def box(self) -> Box:
        return self.plot.box

    @property
    def colours(self) -> list[tuple[int, int, int]]:
        return [dot.colour for dot in self.plot.markers]

    def stroke(self, name: str, dots: list[Marker], *, may_be_tight: bool = False) -> Stroke:
        raise no_curve(self.plot)


def _thinned(points: Floats, count: int) -> Floats:
    return points.take(np.linspace(0, len(points) - 1, min(len(points), count)).round().astype(int), axis=0)


def graphs_in(plot: Plot) -> list[Graph]:
    """The main strokes, largest first; an error if there is none, or the largest is no function's graph."""
    if not (plot.x_axis.has_origin and plot.y_axis.has_origin):
        raise ImageError("an axis has neither numbers nor a zero to measure from", "unreadable_scale", box=plot.box)
    if _has_only_dots(plot):
        return [DotGraph(plot, ())]
    pieces: list[list[Trace]] = []
    for trace in (one for one in plot.strokes.traces if not _is_key(plot, one)):
        joined = next((group for group in pieces if all(_continues(plot, trace, other) for other in group)), None)
        pieces.append([trace]) if joined is None else joined.append(trace)
    pieces.sort(key=lambda group: min(trace.box[0] for trace in group))
    for at in range(len(pieces) - 1, 0, -1):
        if _take_turns(plot, pieces[at - 1], pieces[at]):
            pieces[at - 1] += pieces.pop(at)
    graphs = [Graph(plot, tuple(sorted(group, key=lambda trace: trace.box[0]))) for group in pieces]
    graphs.sort(key=lambda graph: -graph.size)
    if not graphs or graphs[0].size < _LEAST_SIZE_IN_PLOT * math.dist(plot.box[:2], plot.box[2:]):
        raise no_curve(plot)
    graphs = [graph for graph in graphs if graph.size >= _LEAST_LENGTH_SHARE * graphs[0].size]
    for shape in [graph for graph in graphs if not (graph.is_upright or graph.is_function)]:
        if shape.size > _LARGEST_POINTER * graphs[0].size:
            raise ImageError("what is drawn is not the graph of a function", "not_a_function", box=shape.box)
        graphs.remove(shape)
    graphs = [graph for graph in graphs if not graph.is_guide] or graphs
    if counts_in_pi(plot) and not all(graph.degree in (0, 1) and not graph.is_upright for graph in graphs):
        raise only_lines_in_pi(plot)
    return graphs


def counts_in_pi(plot: Plot) -> bool:
    return plot.x_axis.in_pi or plot.y_axis.in_pi


def only_lines_in_pi(plot: Plot) -> ImageError:
    return ImageError("only points and whole lines can be read on an axis that counts in π", "unsupported", plot.box)


def no_curve(plot: Plot) -> ImageError:
    return ImageError("no curve or line was found in the plot", "no_curve", box=plot.box)


def _has_only_dots(plot: Plot) -> bool:
    """Return whether the plot holds one series of solid, unlettered marks, and nothing else that could be a graph."""
    dots = plot.markers
    if len(dots) < _FEWEST_DOTS or plot.doubts or plot.strokes.traces or plot.strokes.unexplained:
        return False
    return all(
        dot.shape == dots[0].shape != "ring"
        and math.dist(dot.colour, dots[0].colour) < SAME_COLOUR
        and (dot.label is None or dot.coordinates or dot.name == "O")  # a dot near the origin takes its name
        for dot in dots
    )


def _is_key(plot: Plot, trace: Trace) -> bool:
    """Whether it is a legend's sample of a far longer trace: level, with no marks at its ends, and beside a text."""
    x0, y0, x1, y1 = trace.box
    longest = max(other.length for other in plot.strokes.traces if other.pen == trace.pen)
    if y1 - y0 > 2 * trace.width + 2 or trace.length > _LONGEST_KEY * longest:
        return False
    # Keys stand in a column, so the words of one speak for the others.
    rows = [one.box[1] for one in plot.strokes.traces if math.dist(one.box[0::2], (x0, x1)) <= 2]
    return not _end_marks(plot, trace) and any(
        any(top < row < bottom for row in rows) and max(left - x1, x0 - right) < _KEY_REACH * (bottom - top)
        for left, top, right, bottom in (text.box for text in plot.texts)
    )


def _overlap(trace: Trace, other: Trace) -> float:
    return min(trace.box[2], other.box[2]) - max(trace.box[0], other.box[0])


def _continues(plot: Plot, trace: Trace, other: Trace) -> bool:
    """Whether they can be pieces of one graph: of one pen, and side by side, but for a marker's width."""
    widest = max((marker.box[2] - marker.box[0] for marker in plot.markers if marker.shape == "ring"), default=0)
    # A thin level piece takes on the colour of a grid line under it, but the marks at its ends do not.
    ends = [[one.colour for one in _end_marks(plot, piece)] for piece in (trace, other)]
    is_alike = trace.pen == other.pen or (
        all(len(colours) == 2 for colours in ends)
        and min(math.dist(a, b) for a in ends[0] for b in ends[1]) < SAME_COLOUR / 2
    )
    return is_alike and _overlap(trace, other) <= 2 * trace.width + 2 + widest


def _end_marks(plot: Plot, trace: Trace) -> list[Marker]:
    ends = trace.points[[0, -1]].tolist()
    return [
        one for one in plot.markers if min(math.dist(one.pixel, end) for end in ends) < 1.5 * (one.box[2] - one.box[0])
    ]


def _take_turns(plot: Plot, left: list[Trace], right: list[Trace]) -> bool:
    """Whether one group of traces takes over from the other among open circles, as pieces in several colours do."""
    stop, start = max(trace.box[2] for trace in left), min(trace.box[0] for trace in right)
    rings = (marker for marker in plot.markers if marker.shape == "ring" and marker.label is None)
    return any(abs(stop - start) <= 1.5 * (one.box[2] - one.box[0]) for one in rings)
