"""What the text in a plot says about its graphs: their names, and the coordinates of points."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from reasoner._runtime.errors import Box, FactError, ImageError
from reasoner._terms import Term
from reasoner._terms.grammar import parse
from reasoner.adapters.plane.drawn_graphs import Graph
from reasoner.perception.plot import Marker, Plot, Text
from reasoner.perception.strokes import Trace

SURE_LABEL = 0.9
_LABEL_AGREEMENT = 2.0
_NAME_REACH_IN_HEIGHTS = 2.5
SAME_COLOUR = 60
_KEY_ROWS, _LEAST_KEY_SHARE = 3, 0.25
_FUNCTION_NAME = re.compile(r"(-*)(?:y=)?([a-zA-Z])(?:\([a-z]\))?(?:=.*)?")
# The overhang of an f may be read as a second one.
_MADE_FROM = re.compile(
    r"-*(?:y=)?-?\d*(?P<name>[fghp])(?P=name)?(?P<mark>'+|\^\(?-1\)?)?(?:\(-?\d*[a-z](?:[-+]\d+)?\))?(?:[-+]\d+)?"
)
# The shortest pair, such as (0,0), is at least this many times as wide as it is high.
_PAIR_SHAPE = 1.5
_ENCLOSED = re.compile(r"\(.*\d[,.].*|.*[,.].*\d\)")
# A label is within this many of its heights from its point.
_BESIDE = 2.0


def names_of(graphs: list[Graph]) -> dict[str, Graph]:
    """The graphs that the picture names, in a legend or beside the ink."""
    named = {}
    for text in graphs[0].plot.texts:
        name = None if text.is_sentence or text.confidence < SURE_LABEL else _FUNCTION_NAME.fullmatch(text.text)
        if name and (graph := _meant_by(text, graphs, has_key=bool(name[1]))):
            named[name[2]] = graph
    return named


def refuse_other_label(plot: Plot, traces: Sequence[Trace], name: str | None) -> None:
    """Raise if the picture says that these traces show a function made from the one meant, as f'(x) or f(x - 1) is."""
    labels = [
        (text.text, text.box)
        for text in plot.texts
        if _MADE_FROM.fullmatch(text.text) and _nearest_trace(plot, text.box) in traces
    ]
    for said, box in [*labels, (plot.y_axis.name or "", plot.box)]:
        found = _MADE_FROM.fullmatch(said)
        is_own = found is None or re.fullmatch(r"-*(y=)?[a-z]+(\([a-z]\))?", said)
        if found and not is_own and (found["name"] == name if name else found["mark"]):
            raise ImageError(f"the graph is labelled {said}, which is not the function asked about", "ambiguous", box)


def _nearest_trace(plot: Plot, box: Box) -> Trace | None:
    middle = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return min(plot.strokes.traces, key=lambda one: np.hypot(*(one.points - middle).T).min(), default=None)


def _meant_by(text: Text, graphs: list[Graph], *, has_key: bool) -> Graph | None:
    """A legend's key is a short line just left of the words, which may have been read with them as a dash."""
    x0, y0, x1, y1 = text.box
    sheet, reach = graphs[0].plot._sheet, _NAME_REACH_IN_HEIGHTS * (y1 - y0)
    key = (x0, x0 + y1 - y0) if has_key else (x0 - reach, x0 - 1)
    (left, row), (right, _) = (map(round, sheet.view.from_picture(x, (y0 + y1) / 2)) for x in key)
    strip = np.s_[max(row - _KEY_ROWS, 0) : row + _KEY_ROWS + 1, max(left, 0) : max(right, 0)]
    is_key = sheet.mask[strip].size and sheet.mask[strip].any(axis=0).mean() > _LEAST_KEY_SHARE
    colour = sheet.rgb[strip].reshape(-1, 3)[sheet.marks[strip].argmax()].tolist() if is_key else text.colour
    alike = [graph for graph in graphs if math.dist(graph.traces[0].colour, colour) < SAME_COLOUR]
    if len(alike) == 1:
        return alike[0]
    middle = ((x0 + x1) / 2, (y0 + y1) / 2)
    near = [graph for graph in graphs if graph.distance(middle) < reach + (x1 - x0) / 2]
    return near[0] if len(near) == 1 and not is_key else None


def _written(marker: Marker) -> tuple[Term | None, Term | None] | None:
    if marker.label is None or marker.label.confidence < SURE_LABEL or marker.coordinates is None:
        return None
    try:
        x, y = (None if "?" in part else parse(part, single_letters=True) for part in marker.coordinates)
    except FactError:
        return None
    return None if any(part is not None and part.sort != "number" for part in (x, y)) else (x, y)


def labelled(plot: Plot, marker: Marker) -> tuple[Term | None, Term | None] | None:
    """The coordinates in a dot's label, with None for a question mark; None if none are surely read."""
    if (parts := _written(marker)) is None or marker.label is None:
        return None
    x, y = parts
    measured = ((x, marker.x, marker.x_tolerance, plot.x_axis), (y, marker.y, marker.y_tolerance, plot.y_axis))
    for written, value, tolerance, axis in measured:
        is_testable = written is not None and written.op == "number" and (axis.has_scale or not written.atom)
        if is_testable and written and abs(written.atom - value) > _LABEL_AGREEMENT * tolerance:
            message = f"the label {marker.label.text} is not where its dot is, at ({marker.x:.3g}, {marker.y:.3g})"
            raise ImageError(message, "unreadable_label", box=marker.label.box)
    return x, y


def seems_misplaced(marker: Marker) -> bool:
    """Whether the label's likeliest reading, sure or not, names another place: then the scale may be misread."""
    measured = ((marker.x, marker.x_tolerance), (marker.y, marker.y_tolerance))
    return any(
        re.fullmatch(r"-?\d+", written) and abs(int(written) - value) > _LABEL_AGREEMENT * tolerance
        for written, (value, tolerance) in zip(marker.coordinates or (), measured, strict=False)
    )


def could_be_pair(text: Text) -> bool:
    x0, y0, x1, y1 = text.box
    return x1 - x0 >= _PAIR_SHAPE * (y1 - y0)


def marked_points(plot: Plot) -> Iterator[Marker]:
    """The markers, less any that is only a speck of a label or a legend."""
    boxes = [marker.label.box for marker in plot.markers if marker.label] + [
        text.box for text in plot.texts if could_be_pair(text)
    ]
    for marker in plot.markers:
        x, y = marker.pixel
        if marker.label or not any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in boxes):
            yield marker


def unmarked_points(graphs: list[Graph]) -> Iterator[Marker]:
    """Coordinates printed in the plot with no dot that was found; an error if they seem misread."""
    plot, reach = graphs[0].plot, graphs[0].precision
    for text in plot.texts:
        if not text.in_plot or not could_be_pair(text):
            continue
        dot = Marker(0, 0, *graphs[0].in_units(reach), (0, 0), text.box, "dot", text.colour, text, 1.0)
        parts = _written(dot)
        x0, y0, x1, y1 = text.box
        if parts is None and _ENCLOSED.fullmatch(text.text):
            # Beside a graph, it could add nothing to what the graph shows.
            middle, near = ((x0 + x1) / 2, (y0 + y1) / 2), (x1 - x0) / 2 + y1 - y0
            if not plot.y_axis.has_scale or all(graph.distance(middle) > near for graph in graphs):
                raise ImageError("cannot read what seem to be a point's coordinates", "unreadable_label", box=text.box)
        if parts is None or parts[0] is None or parts[1] is None or not parts[0].op == parts[1].op == "number":
            continue
        x, y = float(parts[0].atom), float(parts[1].atom)
        column, row = map(float, plot.to_pixel(x, y))
        box = (column - 2 * reach, row - 2 * reach, column + 2 * reach, row + 2 * reach)
        dot = attrs.evolve(dot, x=x, y=y, pixel=(column, row), box=box)
        is_beside = math.hypot(max(x0 - column, column - x1, 0), max(y0 - row, row - y1, 0)) < _BESIDE * (y1 - y0)
        is_placed = (plot.y_axis.has_scale or not y) and plot.x_axis.has_scale
        if is_placed and (is_beside or any(graph.has(dot) for graph in graphs)):
            yield dot
        else:
            raise ImageError(f"cannot find the point that is labelled {text.text}", "unreadable_label", box=text.box)
