"""From a plot's ink to its traces: find the pens, then cut each pen's ink into pieces and join those up."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs
import numpy as np

from reasoner._runtime.deadline import check_time
from reasoner.perception.arrays import Array, hue_gap
from reasoner.perception.boxes import overlap
from reasoner.perception.plot.layers import Rule, Sheet
from reasoner.perception.strokes.dashes import FEWEST_IN_A_ROW, find_dashed_pieces
from reasoner.perception.strokes.decorations import TALLEST_BRACKET, is_furniture, unbox_lines
from reasoner.perception.strokes.fills import with_fills
from reasoner.perception.strokes.linking import HAIRLINE, widths_agree
from reasoner.perception.strokes.model import Trace, Tracing
from reasoner.perception.strokes.outlines import with_outlines_joined
from reasoner.perception.strokes.paths import box_around
from reasoner.perception.strokes.pens import Layer, Page, Pen
from reasoner.perception.strokes.pieces import Piece, find_pieces
from reasoner.perception.strokes.shapes import as_pixel
from reasoner.perception.strokes.traces import SEEN_BEFORE, SHORTEST_MAIN, SHORTEST_STROKE, find_traces
from reasoner.perception.strokes.untraced import find_clusters, trace_blurred
from reasoner.perception.threads import one_thread

if TYPE_CHECKING:
    from reasoner.perception.plot import Plot

MAX_PENS = 16
TALLEST_TEXT = 0.3  # of the plot's height
BOLD = 0.55  # of the strongest ink that crosses a line
# A pen's pixels stray from its hue by at least this share of its contrast, more where JPEG has smeared the colour.
LEAST_SCATTER, SCATTER_MARGIN = 0.13, 2.0
# In degrees, as a ratio of contrasts, and in levels of a channel.
SAME_HUE, SAME_STRENGTH, SAME_COLOUR = 5.0, 1.45, 48
_AROUND = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])


@one_thread()
def trace_strokes(plot: Plot) -> Tracing:
    """Every stroke of a plot, in the picture's pixels."""
    sheet = plot._sheet
    # A box that is a large part of the plot is a misreading, and would hide whole strokes.
    tallest = TALLEST_TEXT * (sheet.area[3] - sheet.area[1])
    text_boxes = tuple(box for box in sheet.text_boxes if box[3] - box[1] <= tallest)
    page = Page(attrs.evolve(sheet, rules=sheet.rules + _unruled_axes(plot), text_boxes=text_boxes))
    marks = page.all_marks()
    seeds = _seeds(page, marks)
    traces, lost = _trace_by_pen(page, seeds)
    traces = with_fills(page, with_outlines_joined(page, traces))
    clusters = find_clusters(page, marks.pixels)
    if clusters:
        # Dashes that touch other ink give no seed, but stand apart in their own colour.
        for cluster in clusters[:MAX_PENS]:
            check_time()
            layer = page.layer(_pen_of(page, cluster.points, 0.0, cluster.tint))
            traces += find_traces(page, layer, _untraced(page, find_dashed_pieces(page, layer)))
        clusters = find_clusters(page, marks.pixels)
    if clusters:
        traces += trace_blurred(page, clusters)
        clusters = find_clusters(page, marks.pixels)
    boxes = [box_around(cluster.points) for cluster in clusters]
    for piece in _untraced(page, lost):
        box = box_around(piece.points, piece.width / 2)
        if not any(overlap(box, other) for other in boxes):
            boxes.append(box)
    traces = _with_pens(sorted(traces, key=lambda trace: -trace.length))
    return Tracing(tuple(_in_picture(sheet, trace) for trace in traces), tuple(map(sheet.picture_box, boxes)))


def _unruled_axes(plot: Plot) -> tuple[Rule, ...]:
    """Bold lines through zero that are not among the sheet's axes, because a stroke or the grid has disguised them."""
    sheet, found = plot._sheet, []
    origin = sheet.view.from_picture(*plot.to_pixel(0, 0))
    firm = [rule for rule in sheet.rules if rule.role != "grid"]
    for index, axis in enumerate((plot.x_axis, plot.y_axis)):
        position, start, end = float(origin[index]), sheet.area[1 - index], sheet.area[3 - index]
        is_ruled = any(rule.horizontal == index and abs(rule.position - position) <= rule.width + 1 for rule in firm)
        if axis.has_origin and not is_ruled and sheet.area[index] < position < sheet.area[index + 2] - 1:
            ink = (sheet.ink if index else sheet.ink.T)[max(round(position) - 1, 0) : round(position) + 2, start:end]
            if (strength := float(np.quantile(ink.max(axis=0), 0.4))) >= BOLD * ink.max():
                width = max((rule.width for rule in firm), default=2.0)
                found.append(Rule(bool(index), position, start, end, width, strength, "axis"))
    return tuple(found)


def _seeds(page: Page, marks: Layer) -> list[Piece]:
    """Pieces that are too long to be letters, with the dashed and the longest last."""
    seeds = unbox_lines(page, find_pieces(page, marks, SHORTEST_MAIN * page.unit))
    seeds += find_dashed_pieces(page, marks, FEWEST_IN_A_ROW + 1)
    seeds = [seed for seed in seeds if not seed.is_in_text or seed.length >= TALLEST_BRACKET * page.unit]
    return sorted(seeds, key=lambda seed: (bool(seed.dashes), seed.length))


def _trace_by_pen(page: Page, seeds: list[Piece]) -> tuple[list[Trace], list[Piece]]:
    """The traces, and the long seeds that should be part of one. Each seed not yet traced suggests a pen."""
    traces: list[Trace] = []
    tried: list[Piece] = []
    expected = []
    while seeds:
        check_time()
        seed = seeds.pop()
        if is_furniture(page, seed.points, seed.width, seed.tint, seed.dashes):
            continue
        if seed.length >= SHORTEST_STROKE * page.unit and not seed.dashes:
            expected.append(seed)
        if len(tried) == MAX_PENS or any(_is_same_ink(seed, other) for other in tried):
            continue
        tried.append(seed)
        layer = page.layer(_pen_of(page, seed.points, seed.width, seed.tint))
        pieces = (find_dashed_pieces if seed.dashes else find_pieces)(page, layer)
        strongest = seed.strength * max(SAME_STRENGTH, 1.1 * seed.width * (seed.width <= HAIRLINE))
        pieces = [piece for piece in pieces if piece.strength <= strongest]
        traces += find_traces(page, layer, _untraced(page, pieces) if traces else pieces)
        seeds = _untraced(page, seeds)
    return traces, expected


def _untraced(page: Page, pieces: list[Piece]) -> list[Piece]:
    if not pieces:
        return []
    counts = np.array([len(piece.points) for piece in pieces])
    is_traced = page.at(page.traced, np.vstack([piece.points for piece in pieces]))
    shares = np.add.reduceat(is_traced.astype(int), np.cumsum(counts) - counts) / counts
    return [piece for piece, share in zip(pieces, shares.tolist(), strict=True) if share < SEEN_BEFORE]


def _is_same_ink(first: Piece, second: Piece) -> bool:
    weaker, stronger = sorted((first.strength, second.strength))
    is_alike = bool(first.dashes) == bool(second.dashes) and stronger <= SAME_STRENGTH * weaker
    return is_alike and bool(hue_gap(first.tint, second.tint) <= SAME_HUE)


def _pen_of(page: Page, points: Array, width: float, tint: Array) -> Pen:
    sample = points[:: max(len(points) // 60, 1)]
    tints = page.tints(page.flat(sample[:, None] + width / 3 * _AROUND).ravel())
    contrast = max(float(np.linalg.norm(tint)), 1.0)
    astray = np.sort(np.sqrt(np.maximum((tints * tints).sum(axis=1) - (tints @ tint / contrast) ** 2, 0)))
    return Pen(tint, max(LEAST_SCATTER * contrast, SCATTER_MARGIN * float(astray[len(astray) * 4 // 5])))


def _with_pens(traces: list[Trace]) -> list[Trace]:
    firsts: list[Trace] = []
    numbered = []
    for trace in traces:
        pen = next((index for index, first in enumerate(firsts) if _look_alike(first, trace)), len(firsts))
        if pen == len(firsts):
            firsts.append(trace)
        numbered.append(attrs.evolve(trace, pen=pen))
    return numbered


def _look_alike(first: Trace, second: Trace) -> bool:
    has_colour = max(abs(one - other) for one, other in zip(first.colour, second.colour, strict=True)) <= SAME_COLOUR
    return has_colour and first.dashed == second.dashed and bool(widths_agree(first.width, second.width))


def _in_picture(sheet: Sheet, trace: Trace) -> Trace:
    shape, zoom = trace.shape, sheet.zoom
    shape = attrs.evolve(
        shape,
        corners=tuple(sheet.to_picture(*corner) for corner in shape.corners),
        centre=shape.centre and sheet.to_picture(*shape.centre),
        radii=shape.radii and as_pixel(zoom * np.array(shape.radii)),
        tolerance=zoom * shape.tolerance,
    )
    points = np.column_stack(sheet.to_picture(*trace.points.T))
    points.flags.writeable = False
    return attrs.evolve(trace, points=points, shape=shape, width=zoom * trace.width, tolerance=zoom * trace.tolerance)
