"""Rows of dashes or dots, as pieces of line."""

from __future__ import annotations

import attrs
import numpy as np
from scipy.spatial import cKDTree

from reasoner.perception.arrays import Array, hue_gap
from reasoner.perception.blobs import bar_sizes, moments, pieces_of
from reasoner.perception.strokes.paths import cross, distances_along, dot, norms, units, walks
from reasoner.perception.strokes.pens import Layer, Page
from reasoner.perception.strokes.pieces import IN_TEXT, Piece, widest_line

LONGEST_DASH = 4.0  # text heights
# A dash fills this share of the rectangle that has its moments; a bent letter fills less.
LEAST_SOLIDITY = 0.8
# A dash this much longer than wide has a direction, which its neighbours must lie in, to within this sine.
ELONGATED, OFF_COURSE = 1.7, 0.4
# In dashes' lengths. The widest gap is for dashes that are this slender and point at each other to within this sine.
USUAL_GAP, WIDEST_GAP, AIMED, OFF_AIM = 1.3, 3.0, 2.5, 0.15
# Dots of these widths are bolder than a grid's and finer than points, so they may be this many widths apart.
FINE_DOTS, WIDEST_DOT_GAP = (2.1, 4.0), 6.0
LEAST_STRAIGHTNESS = 0.85  # the cosine of the turn from one dash to the next
HUE_SLACK, STRENGTH_RATIO, WIDTH_RATIO = 20.0, 1.6, 1.45
FEWEST_IN_A_ROW, MOST_BARS_IN_TEXT = 2, 3
FINEST_PERIOD = 5.0  # pixels; finer dots vary too much to be matched, and are traced blurred
FRINGE = 1.3  # pixels
FADED = 0.6  # of a dash's strength


@attrs.frozen(eq=False)
class _Bars:
    centres: Array
    ways: Array
    lengths: Array
    widths: Array
    tints: Array
    in_text: Array


def find_dashed_pieces(page: Page, layer: Layer, fewest: int = FEWEST_IN_A_ROW) -> list[Piece]:
    if not len(layer.pixels):
        return []
    bars = _bars(page, layer)
    if len(bars.centres) < fewest:
        return []
    rows = (np.array(entries) // 2 for entries, _ in walks(_partners(bars)) if len(entries) >= fewest)
    return [_piece(page, bars, row) for row in rows if _has_gaps(page, bars, row)]


def _bars(page: Page, layer: Layer) -> _Bars:
    """The separate marks that are small, straight and solid."""
    pixels, mask = layer.pixels, np.zeros_like(page.sheet.mask)
    mask.put(pixels, True)
    rows, columns, labels, _ = pieces_of(mask, corners=True)
    ink, areas = layer.weights.take(pixels), np.bincount(labels)
    _, middles, spreads, leans = moments(rows, columns, labels, ink)
    centres, angles = np.column_stack([middles.real, middles.imag]), np.angle(leans) / 2
    lengths, widths = bar_sizes(spreads, leans)
    is_bar = (areas >= LEAST_SOLIDITY * lengths * (widths - 0.5)) & (widths <= widest_line(page))
    is_bar &= (lengths <= LONGEST_DASH * page.unit) & page.is_in_area(centres, page.unit)
    strongest = np.zeros(len(areas), np.intp)
    np.maximum.at(strongest, labels, ink.astype(np.intp) * mask.size + pixels)
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    boxes = np.array(page.sheet.text_boxes).reshape(-1, 1, 4)
    in_text = ((boxes[..., :2] <= centres[is_bar]) & (centres[is_bar] < boxes[..., 2:])).all(axis=2).any(axis=0)
    return _Bars(
        centres[is_bar],
        ways[is_bar],
        lengths[is_bar],
        widths[is_bar],
        page.tints(strongest[is_bar] % mask.size),
        np.asarray(in_text),
    )


def _partners(bars: _Bars) -> list[int]:
    """Join each bar to at most one like it on either side, nearest first."""
    count = len(bars.centres)
    nearest = cKDTree(bars.centres).query(bars.centres, min(count, 5))[1][:, 1:]
    i, j = np.divmod(
        np.unique(np.minimum(nearest.T, np.arange(count)) * count + np.maximum(nearest.T, np.arange(count))), count
    )
    steps = bars.centres[j] - bars.centres[i]
    ways, distances = units(steps), norms(steps)
    strengths = abs(bars.tints).max(axis=1)
    gaps = distances - (bars.lengths[i] + bars.lengths[j]) / 2
    is_aimed = np.all(
        [(bars.lengths[k] >= AIMED * bars.widths[k]) & (abs(cross(bars.ways[k], ways)) <= OFF_AIM) for k in (i, j)],
        axis=0,
    )
    is_aimed &= ~(bars.in_text[i] & bars.in_text[j])  # the minus signs along an axis are in line too
    reach = np.where(is_aimed, WIDEST_GAP, USUAL_GAP) * np.maximum(bars.lengths[i], bars.lengths[j])
    is_dot = (bars.widths > FINE_DOTS[0]) & (bars.widths <= FINE_DOTS[1])
    fits = gaps <= np.maximum(reach, np.where(is_dot[i] & is_dot[j], WIDEST_DOT_GAP, 2) * bars.widths[i] + 1) + 1
    fits &= distances > FINEST_PERIOD
    fits &= hue_gap(bars.tints[i], bars.tints[j]) <= HUE_SLACK
    for one, other in ((i, j), (j, i)):
        fits &= bars.widths[one] <= WIDTH_RATIO * bars.widths[other] + 0.4
        fits &= strengths[one] <= STRENGTH_RATIO * strengths[other]
        fits &= (bars.lengths[one] < ELONGATED * bars.widths[one]) | (abs(cross(bars.ways[one], ways)) <= OFF_COURSE)
    partners = [-1] * (2 * count)
    leaving: dict[int, Array] = {}
    for pair in np.flatnonzero(fits)[np.argsort(distances[fits])].tolist():
        ends = []
        for bar, way in ((int(i[pair]), ways[pair]), (int(j[pair]), -ways[pair])):
            if bar not in leaving:
                ends.append(2 * bar)
            elif partners[2 * bar + 1] < 0 and dot(leaving[bar], way) <= -LEAST_STRAIGHTNESS:
                ends.append(2 * bar + 1)
        if len(ends) == 2:
            partners[ends[0]], partners[ends[1]] = ends[1], ends[0]
            leaving.setdefault(ends[0] // 2, ways[pair])
            leaving.setdefault(ends[1] // 2, -ways[pair])
    return partners


def _has_gaps(page: Page, bars: _Bars, row: Array) -> bool:
    """Whether paper shows between the bars. A faint solid line also falls into bars, where bolder ink crosses it."""
    centres = bars.centres[row]
    steps = centres[1:] - centres[:-1]
    middles = centres[:-1] + steps / 2 + units(steps) * (bars.lengths[row[:-1]] - bars.lengths[row[1:]])[:, None] / 4
    # Just beside the gap too, or the fringe of another pen's solid stroke could pass.
    across = middles + FRINGE * units(steps)[:, ::-1] * np.array([[(1, -1)], [(0, 0)], [(-1, 1)]])
    is_bare = page.at(page.sheet.ink, across).max(axis=0) <= FADED * abs(bars.tints[row[1:]]).max(axis=1)
    if is_bare.mean() > 0.6:
        return True
    return len(row) > FEWEST_IN_A_ROW and bool(page.is_on_any(page.sheet.rules, centres).all())


def _piece(page: Page, bars: _Bars, row: Array) -> Piece:
    centres, lengths, ways = bars.centres[row], bars.lengths[row], bars.ways[row]
    gap = float(np.median(norms(np.diff(centres, axis=0)) - (lengths[1:] + lengths[:-1]) / 2))
    width = float(np.median(bars.widths[row]))
    # A long dash gives a point at each quarter too; a dot has no direction to take them in.
    reach = ways * (np.sign(dot(ways, np.gradient(centres, axis=0))) * lengths / 4)[:, None]
    is_used = np.ones((len(row), 3), bool)
    is_used[lengths < ELONGATED * bars.widths[row], ::2] = False
    points = np.stack([centres - reach, centres, centres + reach], axis=1)[is_used]
    tint = np.median(bars.tints[row], axis=0)
    is_on_axis = bool(page.is_on_any(page.firm_rules, centres).all())
    is_in_text = len(row) <= MOST_BARS_IN_TEXT and page.at(page.text, centres).mean() > IN_TEXT
    length = float(distances_along(points)[-1])
    return Piece(points, width, tint, length, len(row), max(gap, 1.0), is_on_axis, bool(is_in_text))
