"""From a plot's ink to its traces: find the pens, then cut each pen's ink into pieces and join those up."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs
import numpy as np
from scipy.spatial import cKDTree

from reasoner._deadline import check_time
from reasoner.perception.plot.pixels import Array, hue_gap, spread
from reasoner.perception.plot.sheet import Sheet
from reasoner.perception.strokes.chains import Chain, find_chains
from reasoner.perception.strokes.dashes import find_dashed_pieces
from reasoner.perception.strokes.fills import FAINTEST_FILL, SMOOTHING, Fill, find_fills
from reasoner.perception.strokes.furniture import TALLEST_LETTER, is_backing, is_furniture
from reasoner.perception.strokes.linking import ends_of, widths_agree
from reasoner.perception.strokes.model import Shape, Trace, Tracing
from reasoner.perception.strokes.page import Layer, Page, Pen
from reasoner.perception.strokes.paths import box_around, cross, norms, units
from reasoner.perception.strokes.pieces import Piece, find_pieces
from reasoner.perception.strokes.shapes import as_pixel, describe
from reasoner.perception.strokes.tips import Tip, find_tip

if TYPE_CHECKING:
    from reasoner.perception.plot import Plot

MAX_PENS = 12
# Lengths in text heights: of a piece that gives a pen away, and of a stroke with no marker at its ends.
SHORTEST_SEED, SHORTEST_STROKE = 1.2, 2.2
FEWEST_DASHES = 4
ON_EDGE = 0.75
# A pen's pixels stray from its hue by at least this share of its contrast, more where JPEG has smeared the colour.
LEAST_SCATTER, SCATTER_MARGIN = 0.13, 2.0
SAME_HUE, SAME_STRENGTH, SAME_COLOUR = 12.0, 1.45, 48


def trace_strokes(plot: Plot) -> Tracing:
    """Every stroke of a plot, in the picture's pixels."""
    return trace_sheet(plot.sheet)


def trace_sheet(sheet: Sheet) -> Tracing:
    page = Page(sheet)
    marks = page.all_marks()
    if not len(marks.pixels):
        return Tracing()
    dashed = find_dashed_pieces(page, marks.pixels)
    solid = find_pieces(page, marks, SHORTEST_SEED * page.unit)
    seeds = sorted(
        [piece for piece in dashed if piece.dashes > 2] + solid, key=lambda piece: (not piece.dashes, -piece.length)
    )
    traces: list[Trace] = []
    tried: list[Piece] = []
    lost: list[Piece] = []
    while seeds:
        seed = seeds.pop(0)
        if (seed.is_in_text and seed.length < TALLEST_LETTER * page.unit) or _is_furniture(page, seed):
            continue
        lost.append(seed)
        if len(tried) == MAX_PENS or any(_is_same_ink(seed, other) for other in tried):
            continue
        check_time()
        tried.append(seed)
        layer = page.layer(_pen_of(page, seed))
        if seed.dashes:
            pieces = [piece for piece in dashed if _is_same_ink(seed, piece)]
        else:
            pieces = find_pieces(page, layer)
            pieces = [piece for piece in pieces if abs(piece.tint).max() <= SAME_STRENGTH * abs(seed.tint).max()]
        traces += _traces(page, layer, _untraced(page, pieces) if traces else pieces)
        seeds = _untraced(page, seeds)
    for fill in find_fills(page):
        traces = _with_fill(page, traces, fill)
    lost = [
        seed
        for seed in _untraced(page, lost)
        if seed.length >= SHORTEST_STROKE * page.unit and seed.dashes != FEWEST_DASHES - 1
    ]
    traces = _with_pens(sorted(traces, key=lambda trace: -trace.length))
    return Tracing(
        tuple(_in_picture(sheet, trace) for trace in traces),
        tuple(sheet.picture_box(box_around(piece.points, piece.width / 2)) for piece in lost),
    )


def _is_furniture(page: Page, piece: Piece) -> bool:
    return is_furniture(page, piece.points, piece.width, piece.tint)


def _untraced(page: Page, pieces: list[Piece]) -> list[Piece]:
    if not pieces:
        return []
    counts = np.array([len(piece.points) for piece in pieces])
    is_traced = page.at(page.traced, np.vstack([piece.points for piece in pieces]))
    shares = np.add.reduceat(is_traced.astype(int), np.cumsum(counts) - counts) / counts
    return [piece for piece, share in zip(pieces, shares.tolist(), strict=True) if share < 0.7]


def _is_same_ink(first: Piece, second: Piece) -> bool:
    weaker, stronger = sorted(float(abs(piece.tint).max()) for piece in (first, second))
    is_alike = hue_gap(first.tint, second.tint) <= SAME_HUE and stronger <= SAME_STRENGTH * weaker
    return bool(is_alike) and bool(first.dashes) == bool(second.dashes)


def _pen_of(page: Page, seed: Piece) -> Pen:
    sample = seed.points[:: max(len(seed.points) // 60, 1)]
    pixels = page.flat(sample[:, None] + seed.width / 3 * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]))
    tints = page.tints(pixels.ravel())
    contrast = float(np.linalg.norm(seed.tint))
    astray = np.linalg.norm(np.cross(tints, seed.tint / contrast), axis=1)
    return Pen(seed.tint, max(LEAST_SCATTER * contrast, SCATTER_MARGIN * float(np.sort(astray)[len(astray) * 4 // 5])))


def _traces(page: Page, layer: Layer, pieces: list[Piece]) -> list[Trace]:
    traces = []
    for chain in sorted(find_chains(page, layer, pieces), key=lambda chain: -chain.length):
        check_time()
        main = chain.main
        points = np.vstack([piece.points for piece in chain.pieces])
        if page.at(page.traced, points).mean() >= 0.6:
            continue
        if is_furniture(page, points, main.width, main.tint):
            page.account_for(chain.path, main.width / 2 + 1)
            continue
        tips = None if chain.closed else _tips(page, layer, chain)
        if _is_stroke(page, chain, tips):
            traces.append(_trace(page, chain, points, tips))
            _account_for(page, chain, tips, traces[-1].shape)
    return traces


def _tips(page: Page, layer: Layer, chain: Chain) -> tuple[Tip, Tip]:
    outermost = (chain.pieces[0], chain.pieces[-1])
    ends = ends_of([piece if piece.length >= page.unit else chain.as_piece() for piece in outermost])
    first, last = (
        find_tip(page, layer, ends.points[i], ends.ways[i], chain.main.width, chain.main.gap) for i in (0, 3)
    )
    return first, last


def _is_stroke(page: Page, chain: Chain, tips: tuple[Tip, Tip] | None) -> bool:
    """Whether a chain is too long, or too well anchored, to be a letter, a marker or a tick."""
    if chain.main.dashes and sum(piece.dashes for piece in chain.pieces) < FEWEST_DASHES:
        return False
    if tips and tips[0].on_spot and tips[1].on_spot and (tips[0].point != tips[1].point).any():
        return True
    path = chain.path if tips is None else np.vstack([tips[0].point, chain.path, tips[1].point])
    has_long_piece = chain.main.length >= SHORTEST_SEED * page.unit or chain.length >= 3 * SHORTEST_STROKE * page.unit
    return bool(np.ptp(path, axis=0).max() >= SHORTEST_STROKE * page.unit and has_long_piece)


def _account_for(page: Page, chain: Chain, tips: tuple[Tip, Tip] | None, shape: Shape) -> None:
    path = chain.path
    if len(shape.corners) > 2:
        page.account_for(np.array(shape.corners + shape.corners[: chain.closed]), chain.main.width / 2 + 0.5)
    page.account_for(path, chain.main.width / 2 + 0.5)
    for tip, end in zip(tips or (), (path[0], path[-1]), strict=False):
        page.account_for(np.array([tip.point, end]), chain.main.width / 2 + 0.5)
        if tip.head:
            page.account_for(np.array([tip.point, tip.point + units(end - tip.point) * tip.head[0]]), tip.head[1])


def _trace(page: Page, chain: Chain, points: Array, tips: tuple[Tip, Tip] | None) -> Trace:
    main = chain.main
    # A clipped piece shows where the stroke runs, but its middle is not the stroke's.
    is_clear = np.repeat(
        [
            piece is main
            or (
                not (piece.is_clipped and piece.width < 0.85 * main.width)
                and abs(piece.width - main.width) <= 0.4 + 0.2 * main.width
            )
            for piece in chain.pieces
        ],
        [len(piece.points) for piece in chain.pieces],
    )
    is_telling = is_clear | np.repeat(
        [piece.length >= 2 * page.unit for piece in chain.pieces], [len(piece.points) for piece in chain.pieces]
    )
    is_shaft = np.ones(len(points), bool)
    for tip in tips or ():
        if tip.head and (is_behind := norms(points - tip.point) > tip.head[0] + 1).sum() > len(points) / 2:
            is_shaft &= is_behind
    is_clear, is_telling = is_clear & is_shaft, is_telling & is_shaft
    if tips and tuple(tips[0].point.round()) > tuple(tips[1].point.round()):
        points, is_clear, is_telling, tips = points[::-1], is_clear[::-1], is_telling[::-1], (tips[1], tips[0])
    shape = describe(points[is_telling], tips and (tips[0].point, tips[1].point), main.width)
    doubt = max((tip.doubt for tip in tips or ()), default=0.0) * (shape.centre is None)
    paper = np.median(page.sheet.paper[np.divmod(page.flat(main.points[::8]), page.width)], axis=0)
    return Trace(
        points[is_clear] if is_clear.sum() > 1 else points,
        attrs.evolve(shape, tolerance=max(shape.tolerance, main.width / 2) + doubt),
        main.width,
        _as_colour(paper + main.tint),
        dashed=bool(main.dashes) or _is_broken(chain),
        closed=chain.closed,
        arrows=(tips[0].head is not None, tips[1].head is not None) if tips else (False, False),
        tolerance=_scatter(main),
    )


def _with_fill(page: Page, traces: list[Trace], fill: Fill) -> list[Trace]:
    """Mark the outline of a fill as filled, or add the fill's own edge if it has none."""
    # The paper's estimate lags behind a fill's edge, which leaves slivers of ink in the colours on either side.
    shades = np.array([fill.colour, fill.paper])
    traces = [trace for trace in traces if trace.filled or abs(shades - trace.colour).max(axis=1).min() > FAINTEST_FILL]
    if page.at(spread(page.traced, SMOOTHING), fill.outline).mean() > ON_EDGE:
        edge = cKDTree(fill.outline)

        def is_outline(trace: Trace) -> bool:
            return trace.closed and np.mean(edge.query(trace.points)[0] <= trace.width + SMOOTHING + 1) > ON_EDGE

        return [attrs.evolve(trace, filled=True) if is_outline(trace) else trace for trace in traces]
    page.account_for(fill.outline, page.unit / 2)
    if is_backing(page, fill.outline):
        return traces
    shape = describe(fill.outline, None, 2 * SMOOTHING)
    shape = attrs.evolve(shape, tolerance=shape.tolerance + 1)
    return [Trace(fill.outline, shape, 0.0, _as_colour(fill.colour), closed=True, filled=True), *traces]


def _as_colour(channels: Array) -> tuple[int, int, int]:
    red, green, blue = np.clip(channels, 0, 255).astype(int).tolist()
    return red, green, blue


def _is_broken(chain: Chain) -> bool:
    """Whether a line that was joined up as solid is really dashed, with narrow gaps."""
    breaks = sum(join.blank > 0 for join in chain.joins)
    return breaks >= FEWEST_DASHES and 2 * breaks > len(chain.joins)


def _scatter(piece: Piece) -> float:
    """How far points may be from the true line: their own wobble, and a part of the width that no wobble shows."""
    points = piece.points
    wobble = abs(cross(points[2:-2] - points[:-4], units(points[4:] - points[:-4]))) if len(points) > 8 else np.zeros(1)
    return 0.4 + 0.1 * piece.width + min(2 * float(np.median(wobble)), 1.0)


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
