"""What the text in a plot says about the points on its graphs."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

import attrs

from reasoner._runtime.errors import FactError, ImageError
from reasoner._terms import Term
from reasoner._terms.grammar import parse
from reasoner.adapters.plane.drawn_graphs import Graph
from reasoner.perception.plot import Marker, Plot, Text

SURE_LABEL = 0.9
_LABEL_AGREEMENT = 2.0
# The shortest pair, such as (0,0), is at least this many times as wide as it is high.
_PAIR_SHAPE = 1.5
_ENCLOSED = re.compile(r"\(.*\d[,.].*|.*[,.].*\d\)")
# A label is within this many of its heights from its point.
_BESIDE = 2.0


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
