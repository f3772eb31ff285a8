"""Chains of pieces as finished traces, if they are strokes at all."""

from __future__ import annotations

import attrs
import numpy as np

from reasoner._runtime.deadline import check_time
from reasoner.perception.arrays import Array
from reasoner.perception.strokes.chains import Chain, find_chains
from reasoner.perception.strokes.decorations import is_furniture
from reasoner.perception.strokes.linking import GENTLE_TURN, SURE, ends_of, longest_blank
from reasoner.perception.strokes.model import Shape, Trace
from reasoner.perception.strokes.paths import cross, densified, distances_to, norms, units
from reasoner.perception.strokes.pens import Layer, Page, as_colour
from reasoner.perception.strokes.pieces import Piece
from reasoner.perception.strokes.shapes import as_pixel, describe
from reasoner.perception.strokes.tips import Tip, find_tip

# In text heights: the shortest stroke with no markers at its ends, and the piece that it must have.
SHORTEST_STROKE, SHORTEST_MAIN = 2.2, 1.2
FEWEST_DASHES = 4
HALO, JOIN_ERROR = 4.0, 2.0  # pixels
# A chain is a second sight of a stroke when this share of it has been traced already.
SEEN_BEFORE = 0.6
# A piece that is clipped to less than this share of the stroke's width has its middle off the stroke's.
WHOLE_WIDTH = 0.85
LETTER_WIDTHS = 6
FRAYED = 2
# What no wobble shows of a point's error: pixels, plus a share of the width.
HIDDEN_ERROR, HIDDEN_SHARE = 0.4, 0.1

Tips = tuple[Tip, Tip] | None


def find_traces(page: Page, layer: Layer, pieces: list[Piece]) -> list[Trace]:
    """The strokes that one pen's pieces make. The page notes their ink as traced."""
    traces = []
    for chain in sorted(find_chains(page, layer, pieces), key=lambda chain: -chain.length):
        check_time()
        if page.at(page.traced, chain.points).mean() >= SEEN_BEFORE:
            continue
        if is_furniture(page, chain.points, chain.main.width, chain.main.tint, chain.main.dashes):
            page.account_for(chain.path, chain.main.width / 2 + 1)
            continue
        tips = None if chain.closed else _tips(page, layer, chain)
        if _is_stroke(page, chain, tips):
            traces.append(_trace(page, layer, chain, tips))
            _account_for(page, chain, tips, traces[-1].shape)
    return traces


def _tips(page: Page, layer: Layer, chain: Chain) -> Tips:
    outermost, main = (chain.pieces[0], chain.pieces[-1]), chain.main
    ends = ends_of([piece if piece.length >= page.unit else chain.as_piece for piece in outermost])
    first, last = (find_tip(page, layer, ends.points[end], ends.ways[end], main.width, main.gap) for end in (0, 3))
    return first, last


def _is_stroke(page: Page, chain: Chain, tips: Tips) -> bool:
    """Whether a chain is too long, or too well anchored, to be a letter, a marker or a tick."""
    if tips and tips[0].on_spot and tips[1].on_spot and (tips[0].point != tips[1].point).any():
        return True
    if chain.main.dashes and sum(piece.dashes for piece in chain.pieces) < FEWEST_DASHES:
        return False
    if chain.length >= 3 * SHORTEST_STROKE * page.unit:
        return True
    extent = np.ptp(np.vstack([chain.path, *(tip.point for tip in tips or ())]), axis=0).max()
    return bool(extent >= SHORTEST_STROKE * page.unit and chain.main.length >= SHORTEST_MAIN * page.unit)


def _account_for(page: Page, chain: Chain, tips: Tips, shape: Shape) -> None:
    reach, path = chain.main.width / 2 + 0.5, chain.path
    page.account_for(np.vstack([tips[0].point, path, tips[1].point]) if tips else path, reach)
    if len(shape.corners) > 2:
        page.account_for(np.array(shape.corners + shape.corners[: chain.closed]), reach)
    for tip in tips or ():
        if tip.head:
            length, half_breadth = tip.head
            page.account_for(np.array([tip.point, tip.point - length * tip.way]), half_breadth)


def _trace(page: Page, layer: Layer, chain: Chain, tips: Tips) -> Trace:
    if tips and tuple(tips[0].point.round()) > tuple(tips[1].point.round()):
        chain, tips = chain.reversed(), (tips[1], tips[0])
    main = chain.main
    clear = [piece for piece in chain.pieces if piece is main or _is_whole(piece, main)]
    points = _shaft(page, clear, tips)
    shape = _shape(page, layer, chain, clear, tips)
    doubt = max(tip.doubt for tip in tips) if tips and shape.centre is None else 0.0
    paper = page.paper_at(main.points[len(main.points) // 2])
    return Trace(
        points,
        attrs.evolve(shape, tolerance=max(shape.tolerance, main.width / 2) + doubt),
        main.width,
        as_colour(paper + main.tint),
        dashed=bool(main.dashes) or _is_broken(chain),
        closed=chain.closed,
        arrows=(tips[0].head is not None, tips[1].head is not None) if tips else (False, False),
        tolerance=HIDDEN_ERROR + HIDDEN_SHARE * main.width + min(2 * _wobble(main.points), 1.0),
    )


def _shape(page: Page, layer: Layer, chain: Chain, clear: list[Piece], tips: Tips) -> Shape:
    main, ends = chain.main, tips and (tips[0].point, tips[1].point)
    # A long piece that is half hidden still shows where the stroke runs.
    sure = [piece for piece in chain.pieces if piece is main or piece.length >= SURE * page.unit]
    telling = [piece for piece in chain.pieces if piece in clear or piece in sure]
    shape = describe(_shaft(page, telling, tips), ends, main.width, main.gap)
    if shape.kind == "curve":
        if len(sure) == len(telling) or all(join.turn < GENTLE_TURN for join in chain.joins):
            return shape
        # At a corner, the chain may have gone round a ring or through a letter.
        other = describe(_shaft(page, sure, tips), ends, main.width, main.gap)
    elif shape.kind not in ("polyline", "polygon") or _is_borne_out(page, layer, chain, shape):
        return shape
    else:
        # Some leg shows only in the ink that a join passes over.
        other = describe(chain.as_piece.points, ends, main.width, main.gap)
    if other.kind in ("polyline", "polygon") and _is_borne_out(page, layer, chain, other):
        return other
    return Shape("curve", tuple(map(as_pixel, ends or ())))


def _is_borne_out(page: Page, layer: Layer, chain: Chain, shape: Shape) -> bool:
    """Whether a broken line keeps to the ink, and to the long joins, where no points were measured."""
    corners, main = np.array(shape.corners + shape.corners[: chain.closed]), chain.main
    if longest_blank(page.at(layer.ground, densified(corners))) > 1.5 * main.gap + main.width + HALO:
        return False
    middles = [
        join.path[len(join.path) // 2]
        for join in chain.joins
        if join.length > SURE * page.unit and join.turn < GENTLE_TURN
    ]
    return not middles or bool(distances_to(corners, np.array(middles)).max() <= main.width / 2 + main.gap + JOIN_ERROR)


def _is_whole(piece: Piece, main: Piece) -> bool:
    if piece.is_in_text and piece.length < LETTER_WIDTHS * main.width:
        return False
    is_narrowed = piece.is_clipped and piece.width < WHOLE_WIDTH * main.width
    return not is_narrowed and abs(piece.width - main.width) <= HIDDEN_ERROR + 2 * HIDDEN_SHARE * main.width


def _shaft(page: Page, pieces: list[Piece], tips: Tips) -> Array:
    """The pieces' points, but for those within an arrowhead or a marker."""
    # A piece's last points are pulled aside by whatever ends it.
    points = np.vstack(
        [p.points[FRAYED:-FRAYED] if len(p.points) > 8 * FRAYED and not p.dashes else p.points for p in pieces]
    )
    if (is_free := ~page.at(page.on_spots, points)).sum() > len(points) / 2:
        points = points[is_free]
    for tip in tips or ():
        if tip.head and (is_behind := norms(points - tip.point) > tip.head[0] + 1).sum() > len(points) / 2:
            points = points[is_behind]
    return points


def _is_broken(chain: Chain) -> bool:
    """Whether a line that was joined up as solid is really dashed, with narrow gaps."""
    breaks = sum(join.blank > 0 for join in chain.joins)
    return breaks >= FEWEST_DASHES and 2 * breaks > len(chain.joins)


def _wobble(points: Array) -> float:
    """How far a point typically lies from the chord between its neighbours but one."""
    offsets = np.sort(abs(cross(points[2:-2] - points[:-4], units(points[4:] - points[:-4]))))
    return float(offsets[len(offsets) // 2]) if len(offsets) else 0.0
