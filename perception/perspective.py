"""The homography that makes a picture's ruled lines level and upright, from their two vanishing points.

Coordinates count from the picture's middle, in lengths of its longer side. The lines that should be level form a
pencil: at (x, y) their slope is (tilt + spread * y) / (1 + spread * x). Upright lines do the same with x and y swapped.
"""

from __future__ import annotations

import attrs
import numpy as np

from reasoner.perception.arrays import Array
from reasoner.perception.edges import Edges

MAX_TILT, MAX_SPREAD = 0.3, 0.7
# How far from square the two directions may be: seen by a camera, and in a scan, which is only turned.
MAX_SHEAR, SCAN_SHEAR = 0.25, 0.012
SEEDS = 48
# Pixels: how far an edge's ends may be from its pencil's line, and two edges from each other to be on one line.
END_SLACK, SAME_LINE = 0.3, 1.2
# Of the side: the edges that a direction needs, a line that counts by itself, and the least gap between two such.
LEAST_LENGTH, LONG_LINE, APART = 0.3, 0.15, 0.04
# Any two lines meet somewhere, so it takes three to show perspective.
LEAST_LINES = 3
STRONG_STEP = 12.0
# In sides: the focal lengths that are tried, and a phone's usual one.
FOCAL_LENGTHS, USUAL_FOCAL_LENGTH = np.geomspace(0.6, 3, 25), 1.1


@attrs.frozen
class Pencil:
    """`stray` is how far, in pixels, the edges of its long lines stray from them."""

    tilt: float
    spread: float
    stray: float


def levelling(level: Edges, upright: Edges, size: tuple[int, int], *, is_page: bool) -> tuple[Array, float] | None:
    """Return the homography from the picture's pixels to level ones, and the distortion that it leaves in pixels.

    None if the picture has no lines in two directions that could be square. `is_page` says that they include a page's
    four sides.
    """
    side, (x, y) = max(size), (np.array(size) - 1) / 2
    least = 2 if is_page else LEAST_LINES
    rows, columns = _pencil(level, (x, y), side, least), _pencil(upright, (y, x), side, least)
    if rows is None or columns is None:
        return None
    if abs(rows.tilt + columns.tilt) > (MAX_SHEAR if rows.spread or columns.spread else SCAN_SHEAR):
        return None
    # The vanishing points are where a camera sees the two directions, which are square and equally scaled.
    ways = np.array([[1, rows.tilt, -rows.spread], [columns.tilt, 1, -columns.spread]])
    shear = rows.tilt + columns.tilt + rows.spread * columns.spread * FOCAL_LENGTHS**2
    focal = FOCAL_LENGTHS[((shear / 0.004) ** 2 + np.log(FOCAL_LENGTHS / USUAL_FOCAL_LENGTH) ** 2 / 0.1).argmin()]
    lengths = np.linalg.norm(ways * (1, 1, focal), axis=1)
    ways *= lengths.min() / lengths[:, None] / np.hypot(1, rows.tilt)
    centred = np.array([[side, 0, x], [0, side, y], [0, 0, 1]])
    seen = np.column_stack([*ways, (0, 0, 1)])
    return centred @ np.linalg.inv(centred @ seen), max(rows.stray, columns.stray)


def _pencil(edges: Edges, middle: tuple[float, float], side: int, least_lines: int) -> Pencil | None:
    if not len(edges):
        return None
    along, across, lengths = (edges.along - middle[0]) / side, (edges.across - middle[1]) / side, edges.lengths / side
    weights = lengths * np.minimum(abs(edges.steps) / STRONG_STEP, 1)
    # Each edge says that slope = tilt + spread * height, where height is that of its own line in the middle.
    heights = across - edges.slopes * along
    slack = END_SLACK / edges.lengths * 2 + 0.001
    first, second = (index.ravel() for index in np.indices((min(len(edges), SEEDS),) * 2))
    gaps = heights[first] - heights[second]
    spreads = np.where(gaps > APART, edges.slopes[first] - edges.slopes[second], 0) / np.maximum(gaps, APART)
    tilts = edges.slopes[first] - spreads * heights[first]
    tried = ((gaps > APART) | (first == second)) & (abs(tilts) < MAX_TILT) & (abs(spreads) < MAX_SPREAD)
    if not tried.any():
        return None
    tilts, spreads = tilts[tried], spreads[tried]
    misses = (tilts[:, None] + spreads[:, None] * heights - edges.slopes) / slack
    scores = np.maximum(1 - misses**2, 0) @ weights
    for best in (scores.argmax(), np.where(spreads == 0, scores, -1).argmax()):
        tilt, spread, may_spread = tilts[best], spreads[best], bool(spreads[best]) or best == scores.argmax()
        for _ in range(3):
            own = abs(tilt + spread * heights - edges.slopes) < 1.5 * slack
            if lengths[own].sum() < LEAST_LENGTH:
                return None
            parts = along[own], across[own], edges.slopes[own], lengths[own], weights[own]
            tilt, spread, stray, lines = _refined(*parts, tilt, spread, SAME_LINE / side, may_spread and least_lines)
        if lines >= least_lines or not spread:
            return Pencil(float(tilt), float(spread), stray * side)
    return None


def _refined(
    along: Array,
    across: Array,
    slopes: Array,
    lengths: Array,
    weights: Array,
    tilt: float,
    spread: float,
    same_line: float,
    least_lines: int,
) -> tuple[float, float, float, int]:
    """Fit the pencil to whole lines, which fix it far better than their pieces do.

    Return its tilt and spread, how far its long lines stray, and their number. It has no spread unless there are
    `least_lines` of them, or if that is 0.
    """
    heights = (across - tilt * along) / (1 + spread * along)
    order = np.argsort(heights)
    lines = np.empty(len(order), int)
    lines[order] = np.cumsum(np.diff(heights[order], prepend=heights[order[0]]) > same_line)
    totals = np.bincount(lines, weights)

    def means(values: Array) -> Array:
        found: Array = (np.bincount(lines, weights * values) / totals)[lines]
        return found

    is_long = np.bincount(lines, lengths)[lines] >= LONG_LINE
    count = int(np.count_nonzero(np.diff(np.sort(heights[is_long]), prepend=-np.inf) > APART))
    offsets, rises, own = along - means(along), across - means(across), weights * lengths**2 / 12
    terms = np.array([np.ones(len(lines)), means(heights) * (0 < least_lines <= count)])
    normal = (terms * (weights * offsets**2 + own)) @ terms.T + np.diag([0, 1e-12])
    tilt, spread = np.linalg.solve(normal, terms @ (weights * offsets * rises + own * slopes))
    strays = abs(rises - offsets * ((tilt, spread) @ terms))[is_long]
    return tilt, spread, float(np.quantile(strays, 0.75)) if len(strays) else 0.0, count
