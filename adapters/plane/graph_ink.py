"""A second look at the ink along a graph, for what tracing passes over: open circles, and pieces on the x-axis."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from reasoner._curves.samples import Floats
from reasoner._runtime.errors import Box
from reasoner.adapters.plane.drawn_graphs import SAME_COLOUR, Graph
from reasoner.perception.arrays import runs, spread
from reasoner.perception.boxes import holds

if TYPE_CHECKING:
    from reasoner.perception.plot import Plot

_RIM = np.exp(2j * np.pi * np.arange(24) / 24)
# In working pixels. A smaller circle is found as a marker, and an arrowhead's barbs can pass for one.
_RADII = np.arange(6.0, 16.0)
# Shares of a circle that are inked: of its rim, and at most of the circles halfway in and half as far out.
_WHOLE_RIM, _MOST_INSIDE, _MOST_OUTSIDE = 0.85, 0.75, 0.4
# A piece on the axis makes it this much bolder, over this share of the plot's width.
_BOLDER, _SHORTEST_PIECE = 1.4, 0.06
_AXIS_REACH = 4


def is_inked(plot: Plot, places: Floats, colour: tuple[int, int, int]) -> NDArray[np.bool_]:
    """Return whether each place, in axis units, is nearer to this colour than to the paper's."""
    sheet = plot._sheet
    columns, rows = sheet.view.from_picture(*plot.to_pixel(*places.T))
    at = _nearest(sheet.mask, columns + 1j * rows)
    seen, paper = (np.linalg.norm(one[at] - np.array(colour), axis=1) for one in (sheet.rgb, sheet.paper))
    return np.asarray(seen < 0.4 * paper)


def is_overdrawn(plot: Plot, places: Floats) -> bool:
    """Return whether level places all look other than the plainer parts of their row, which may hold a grid line."""
    sheet = plot._sheet
    columns, rows = sheet.view.from_picture(*plot.to_pixel(*places.T))
    rows, columns = _nearest(sheet.mask, columns + 1j * rows)
    band, inside = slice(max(rows[0] - 2, 0), rows[0] + 3), np.arange(sheet.area[0], sheet.area[2])
    plain = inside[np.argsort(sheet.ink[band, inside].sum(axis=0))[len(inside) // 5]]
    changes = abs(sheet.rgb[band, columns].astype(int) - sheet.rgb[band, plain, None]).max(axis=(0, 2))
    return bool((changes > SAME_COLOUR / 2).all())


def _nearest(mask: NDArray[np.bool_], places: NDArray[np.complex128]) -> tuple[NDArray[np.int_], ...]:
    parts = zip((places.imag, places.real), mask.shape, strict=True)
    return tuple(np.rint(one).astype(int).clip(0, end - 1) for one, end in parts)


def missed_circles(graph: Graph) -> Iterator[Box]:
    """Yield the circles of ink along a graph, or just past its ends, that are neither markers nor text."""
    if not graph.traces:
        return
    sheet = graph.plot._sheet
    centres, wide = np.concatenate([_course(graph, one.points) for one in graph.traces]), spread(sheet.mask, 1)
    # Four points of the rim rule out nearly every place.
    is_likely = wide[_nearest(wide, centres[:, None, None] + _RADII[:, None] * _RIM[3::6])].all(axis=2)
    which, size = np.nonzero(is_likely)
    centres, radii = centres[which], _RADII[size]
    reaches = np.array([radii - 0.5, radii + 0.5, radii / 2, 1.3 * radii + 3])
    within, without, inside, outside = sheet.mask[_nearest(wide, centres[:, None] + reaches[..., None] * _RIM)]
    is_circle = (within | without).mean(axis=1) >= _WHOLE_RIM
    is_circle &= (inside.mean(axis=1) <= _MOST_INSIDE) & (outside.mean(axis=1) <= _MOST_OUTSIDE)
    # Where a slanting line cuts a circle, each crossing can pass for a cross.
    known = [spot for spot, marker in zip(sheet.spots, graph.plot.markers, strict=True) if marker.shape != "cross"]
    for centre, radius in zip(centres[is_circle].tolist(), radii[is_circle].tolist(), strict=True):
        x, y = centre.real, centre.imag
        is_known = any(math.hypot(x - column, y - row) < reach + 2 for column, row, reach in known)
        is_text = any(holds(box, x, y) and box[2] - box[0] > 3 * radius for box in sheet.text_boxes)
        if not (is_known or is_text):
            known.append((x, y, radius))
            yield sheet.picture_box((x - radius, y - radius, x + radius + 1, y + radius + 1))


def _course(graph: Graph, points: Floats) -> NDArray[np.complex128]:
    """A trace in working pixels, a pixel apart, with its gaps bridged and its ends drawn out by a circle's width."""
    columns, rows = graph.plot._sheet.view.from_picture(*points.T)
    path, back = columns + 1j * rows, min(8, len(points) - 1)
    first, last = (
        end + 2 * _RADII[-1] * np.exp(1j * np.angle(end - inner))
        for end, inner in ((path[0], path[back]), (path[-1], path[-1 - back]))
    )
    path = np.array([first, *path, last])
    lengths = np.append(0, abs(np.diff(path)).cumsum())
    return np.asarray(np.interp(np.arange(lengths[-1]), lengths, path))


def piece_on_axis(graph: Graph) -> Box | None:
    """Return a stretch of the x-axis that is bolder than the rest, where the graph is not otherwise drawn."""
    sheet = graph.plot._sheet
    axis = next((rule for rule in sheet.rules if rule.horizontal and rule.role == "axis"), None)
    if axis is None:
        return None
    top, bottom = max(round(axis.position) - _AXIS_REACH, 0), round(axis.position) + _AXIS_REACH + 1
    weights = sheet.ink[top:bottom, axis.start : axis.end].sum(axis=0)
    is_bold = weights > _BOLDER * np.quantile(weights, 0.1)
    for trace in graph.traces:
        columns = sheet.view.from_picture(*trace.points.T)[0] - axis.start
        is_bold[max(int(columns.min()), 0) : max(int(columns.max()), 0)] = False
    for low, high in runs(is_bold):
        if high - low > _SHORTEST_PIECE * axis.length:
            return sheet.picture_box((axis.start + low, top, axis.start + high, bottom))
    return None
