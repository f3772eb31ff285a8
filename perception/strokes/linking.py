"""Join pieces end to end, over crossings, markers, text and corners, wherever ink runs all the way between them."""

from __future__ import annotations

from typing import Any

import attrs
import numpy as np
from scipy.spatial import cKDTree

from reasoner._runtime.deadline import check_time
from reasoner.perception.arrays import Array, hue_gap
from reasoner.perception.strokes.paths import cross, dot, meeting, norms, units, walks
from reasoner.perception.strokes.pens import BLANK, COVERED, Layer, Page
from reasoner.perception.strokes.pieces import Piece

# Lengths in text heights. A piece of SURE length is no letter; the others bound the gaps that may be bridged.
SURE = 1.6
NEAR_GAP, FAR_GAP, LONGEST_COVER = 2.0, 16.0, 5.0
HOLLOW = 0.4
NEIGHBOURS = 6
WIDTH_RATIO, WIDTH_SLACK = 1.3, 0.45
# A hairline is one pixel wide where it runs along their middles, and two, half as strong, where it runs between them.
THINNEST, HAIRLINE = 1.35, 2.2
HUE_SLACK = 25.0
# A join that turns by less than this many radians carries straight on.
GENTLE_TURN = 0.6
# What a join costs, against 1 for each pixel of its gap.
TURN_COST, SKEW_COST, DOUBT_COST, WIDTH_COST, BLANK_COST = 60.0, 4.0, 25.0, 30.0, 6.0
BRIDGE_SAMPLES = 33
# An end's direction is taken over the longest of these many pixels that is straight.
BASELINES = (5.0, 10.0, 20.0, 40.0)
STRAIGHT = 0.35


@attrs.frozen(eq=False)
class Join:
    path: Array
    turn: float
    blank: float

    @property
    def length(self) -> float:
        return float(norms(self.path[-1] - self.path[0]))

    def reversed(self) -> Join:
        return Join(self.path[::-1], self.turn, self.blank)


@attrs.frozen(eq=False)
class Ends:
    """Piece `i` starts at end `2i` and stops at end `2i + 1`. `ways` point out of the piece."""

    points: Array
    ways: Array
    lengths: Array
    widths: Array
    tints: Array
    gaps: Array
    is_clipped: Array


def ends_of(pieces: list[Piece]) -> Ends:
    points = np.vstack([piece.points for piece in pieces])
    counts, lengths, widths, gaps = (
        np.array([(len(piece.points), piece.length, piece.width, piece.gap) for piece in pieces]).repeat(2, axis=0).T
    )
    counts = counts.astype(int)
    inward = np.tile((1, -1), len(pieces))
    tip = np.cumsum(counts[::2]).repeat(2) - np.where(inward > 0, counts, 1)
    # The outermost point is the likeliest to be pulled aside by whatever ends the piece.
    inset = (counts > 6) & (gaps == 0)
    tip, counts = tip + inward * inset, counts - 2 * inset
    ways, is_straight = np.zeros((len(tip), 2)), np.ones(len(tip), bool)
    for baseline in BASELINES:
        steps = np.clip(np.ceil(baseline * counts / lengths).astype(int), 1, counts - 1)
        chord = units(points[tip] - points[tip + inward * steps])
        inner = points[tip + inward * (steps * np.array([[2], [3], [4], [5], [6]]) // 8)]
        is_straight &= (baseline == BASELINES[0]) | (abs(cross(chord, inner - points[tip]).mean(axis=0)) <= STRAIGHT)
        ways[is_straight] = chord[is_straight]
    tints, is_clipped = np.array([piece.tint for piece in pieces]), np.array([piece.is_clipped for piece in pieces])
    return Ends(points[tip], ways, lengths, widths, tints.repeat(2, axis=0), gaps, is_clipped.repeat(2))


def widths_agree(first: Any, second: Any) -> Any:
    return np.maximum(first, second) <= WIDTH_RATIO * np.maximum(np.minimum(first, second), THINNEST) + WIDTH_SLACK


def link(page: Page, layer: Layer, pieces: list[Piece]) -> list[tuple[list[int], list[Join]]]:
    """Walks through the pieces: the end by which each piece is entered, and the joins that lead on from them."""
    ends = ends_of(pieces)
    i, j = _candidates(page, ends)
    if not len(i):
        return [([2 * index], []) for index in range(len(pieces))]
    costs, paths, turns, blanks = _bridges(page, layer, ends, i, j)
    partners = [-1] * len(ends.points)
    joins: dict[int, Join] = {}
    for pair in np.argsort(costs)[: np.isfinite(costs).sum()].tolist():
        one, other = int(i[pair]), int(j[pair])
        if partners[one] < 0 and partners[other] < 0:
            partners[one], partners[other] = other, one
            joins[one] = Join(paths[pair], float(turns[pair]), float(blanks[pair]))
            joins[other] = joins[one].reversed()
    return [(entries, [joins[end ^ 1] for end in entries if end ^ 1 in joins]) for entries, _ in walks(partners)]


def _candidates(page: Page, ends: Ends) -> tuple[Array, Array]:
    """Pairs of ends that look alike and are near: each end's nearest, and farther ones the longer both pieces are."""
    count = len(ends.points)
    is_sure = ends.lengths >= SURE * page.unit
    is_likely = ends.lengths >= SURE * page.unit / 2
    groups = (np.arange(count), NEAR_GAP), (is_likely.nonzero()[0], LONGEST_COVER), (is_sure.nonzero()[0], FAR_GAP)
    pairs = []
    for group, reach in groups:
        if len(group):
            tree = cKDTree(ends.points[group])
            reach = reach * page.unit + 2 * ends.gaps.max()
            nearest = tree.query(tree.data, NEIGHBOURS + 1, distance_upper_bound=reach)[1]
            one, rank = np.nonzero(nearest < len(group))
            one, other = group[one], group[nearest[one, rank]]
            pairs.append(np.minimum(one, other) * count + np.maximum(one, other))
    i, j = np.divmod(np.unique(np.concatenate(pairs)), count)
    thick = np.maximum(ends.widths[i], ends.widths[j])
    fits = widths_agree(ends.widths[i], ends.widths[j]) | ends.is_clipped[np.where(ends.widths[i] < thick, i, j)]
    fits &= (i != j) & ((i // 2 != j // 2) | is_sure[i])
    fits &= hue_gap(ends.tints[i], ends.tints[j]) <= HUE_SLACK
    # The ends must face each other, or at least a common corner.
    chord = ends.points[j] - ends.points[i]
    fits &= dot(chord, ends.ways[i] - ends.ways[j]) >= -2 * thick - 2
    return i[fits], j[fits]


def _bridges(page: Page, layer: Layer, ends: Ends, i: Array, j: Array) -> tuple[Array, Array, Array, Array]:
    """For each pair, the cost of joining it (infinite if no ink does), and the best path with its turn and blank."""
    check_time()
    start, stop, out, back = ends.points[i], ends.points[j], ends.ways[i], ends.ways[j]
    width, gap = np.maximum(ends.widths[i], ends.widths[j]), np.maximum(ends.gaps[i], ends.gaps[j])
    span = norms(stop - start)
    turn = np.arccos(np.clip(-dot(out, back), -1, 1))
    skew = abs(cross(stop - start, units(out - back)))
    paths, lengths = _courses(start, out, stop, back, width, turn)
    ground = page.at(layer.ground, paths)
    step = lengths / (BRIDGE_SAMPLES - 1)
    blank, covered = (ground == BLANK).sum(axis=-1) * step, (ground == COVERED).sum(axis=-1) * step
    # Only a line that carries straight on is followed over bare paper, such as a label's halo or a ring's hollow.
    is_straight = (turn < GENTLE_TURN / 2) & (skew <= 1 + 0.1 * span)
    allowed = np.where(is_straight, 1.5 + width / 2 + np.minimum(covered, HOLLOW * page.unit), 1.0) + (gap > 0) * (
        gap + 0.5 * lengths
    )
    # Only an even bend is followed far under other ink, or an axis would join any two strokes that end on it.
    is_even = (turn < 2.5 * GENTLE_TURN) & (skew <= 2 + 0.15 * span)
    on_axis = page.is_on_any(page.firm_rules, paths.reshape(-1, 2)).reshape(ground.shape)
    unseen = np.where(is_even, covered, 2 * ((ground == COVERED) | on_axis).sum(axis=-1) * step)
    is_inked = (lengths < _IMPOSSIBLE) & (blank <= allowed) & (unseen <= LONGEST_COVER * page.unit)
    is_inked &= (gap == 0) | (longest_blank(ground) * step <= 1.5 * gap + 2)
    fitness = np.where(is_inked, lengths + BLANK_COST * blank * (gap == 0) + covered, np.inf)
    best, pair = fitness.argmin(axis=0), np.arange(len(i))
    doubt = sum(np.maximum(1 - ends.lengths[end] / (SURE * page.unit), 0) for end in (i, j))
    costs = fitness[best, pair] + TURN_COST * np.minimum(turn, 1 + turn / 4) + SKEW_COST * np.minimum(skew, 5)
    costs += DOUBT_COST * doubt + WIDTH_COST * np.minimum(abs(ends.widths[i] - ends.widths[j]) / width, 0.4)
    return costs, paths[best, pair], turn, blank[best, pair]


def longest_blank(ground: Array) -> Array:
    places = np.arange(ground.shape[-1])
    longest: Array = (places - np.maximum.accumulate(np.where(ground == BLANK, -1, places), axis=-1)).max(axis=-1)
    return longest


def _courses(start: Array, out: Array, stop: Array, back: Array, width: Array, turn: Array) -> tuple[Array, Array]:
    """The ways in which a line may run from one end to another (ways x pairs x samples x 2), with their lengths."""
    span = norms(stop - start)
    first, second = meeting(start, out, stop, back)
    # A corner lies ahead of both ends; the sharper it is, the farther back its arms merge.
    reach = 3 * span + 6 * width
    has_corner = (np.minimum(first, second) >= -width - 1) & (np.maximum(first, second) <= reach)
    round_arm = span / (3 * np.cos(turn / 4) ** 2)
    first, second = np.where(has_corner, first, round_arm), np.where(has_corner, second, round_arm)
    # A curve that settles on an axis and follows it bends at once.
    near, far = np.minimum(2 * width, span / 3), np.minimum(6 * width, span / 3)
    arms = np.array(
        [(round_arm, round_arm), (2 * first / 3, 2 * second / 3), (first, second), (near, near), (far, far)]
    )
    controls = np.stack(
        np.broadcast_arrays(start, start + arms[:, 0, :, None] * out, stop + arms[:, 1, :, None] * back, stop), axis=-2
    )
    paths = _BLENDS[:, None] @ controls
    lengths = norms(np.diff(paths[:, :, ::4], axis=2)).sum(axis=-1)
    # Without a corner to explain it, a bridge may not leave an end sideways.
    chord = units(stop - start)
    is_ahead = has_corner | (span <= width + 2) | (np.minimum(dot(chord, out), -dot(chord, back)) >= 0.6)
    lengths[_ELBOWS, turn > 2 * GENTLE_TURN] = _IMPOSSIBLE
    return paths, np.where(is_ahead, lengths, _IMPOSSIBLE)


def _blends() -> Array:
    """Weights on four control points: two Bézier curves, a corner, and two straight runs between short elbows."""
    t = np.linspace(0, 1, BRIDGE_SAMPLES)
    bezier = np.column_stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    corner, elbows = (
        np.column_stack([np.interp(t, knots, weights) for weights in np.eye(4)])
        for knots in ((0, 0.5, 0.5, 1), (0, 0.125, 0.875, 1))
    )
    return np.array([bezier, bezier, corner, elbows, elbows])


_BLENDS, _ELBOWS = _blends(), slice(3, None)
_IMPOSSIBLE = 1e6
