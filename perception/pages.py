"""The sheet of paper in a photograph: the four-sided shape whose colour changes along most of the longest sides."""

from __future__ import annotations

import numpy as np

from reasoner.perception.arrays import Array, Bytes, spread
from reasoner.perception.edges import Edges, merged

# Pixels: how far an edge may be from its line, and how far to each side of a line its colours are compared.
LINE_SLACK, SIDE_REACH = 2.5, 6
LINES_TRIED = 40
SIDES_TRIED = 7
SAMPLES = 120
# The least change across a side, as a logarithm of the colours' ratio, and the share of each side that must have it.
LEAST_STEP, LEAST_SUPPORT = 0.045, 0.8
# A step is clear if it is this share of its line's usual one. Each place without one costs as much as this many with.
CLEAR_SHARE, GAP_COST = 0.3, 2
LEAST_AREA = 0.15
# Print is this much darker than the paper within this many pixels. More than this share of it is no desk's grain.
PRINT_DARKNESS, PRINT_REACH, PRINT_SHARE = 0.62, 4, 0.002
DARKEST_PAPER = 90
# Where print would stand round a plot's panel or an abacus's frame, in sizes of the shape.
SURROUNDINGS = np.linspace(1.025, 1.16, 16)


def find_page(rgb: Bytes, grey: Bytes, level: Edges, upright: Edges) -> Array | None:
    """Return the page's four corners as rows of (x, y), clockwise from the top left; None if no whole page shows."""
    (top, bottom), (left, right) = _sides(rgb, level), _sides(rgb.swapaxes(0, 1), upright)
    if not all(len(lines) for lines, _ in (top, bottom, left, right)):
        return None
    # Each array has an axis for the choice of each side: top, bottom, left and right.
    sides = [
        (lines[chosen], counts, chosen)
        for (lines, counts), chosen in zip(
            (top, bottom, left, right), np.ix_(*(range(len(one[0])) for one in (top, bottom, left, right))), strict=True
        )
    ]
    corners = {(i, j): _crossing(sides[i][0], sides[j][0]) for i in (0, 1) for j in (2, 3)}
    (height, width), is_whole = grey.shape, np.array(True)
    support = np.array(0)
    for side, (_, counts, chosen) in enumerate(sides):
        axis = side // 2
        ends = (place[axis] / (width, height)[axis] for pair, place in corners.items() if side in pair)
        first, last = (np.rint(end * SAMPLES).astype(int).clip(0, SAMPLES) for end in ends)
        faint, clear = (kind[chosen, last] - kind[chosen, first] for kind in counts)
        is_whole = is_whole & (faint > LEAST_SUPPORT * abs(last - first))
        # A streak in the desk's grain makes a larger shape, but the page's edges do not run on to it.
        support = support + (clear - GAP_COST * (abs(last - first) - clear)) * (width, height)[axis]
    around = [corners[pair] for pair in ((0, 2), (0, 3), (1, 3), (1, 2))]
    xs, ys = (np.stack(np.broadcast_arrays(*(corner[axis] for corner in around)), axis=-1) for axis in (0, 1))
    areas = (xs * np.roll(ys, -1, -1) - ys * np.roll(xs, -1, -1)).sum(axis=-1) / 2 * is_whole
    best = np.unravel_index(np.where(areas >= LEAST_AREA * grey.size, support, -np.inf).argmax(), areas.shape)
    page = np.column_stack([xs[best], ys[best]])
    return page if areas[best] >= LEAST_AREA * grey.size and not _has_print_around(grey, page) else None


def _sides(rgb: Bytes, edges: Edges) -> list[tuple[Edges, Array]]:
    """Return the likeliest lines for the top and for the bottom, with running counts of their steps and clear steps."""
    height, width = rgb.shape[:2]

    def steps(xs: Array, ys: Array) -> Array:
        columns = np.rint(xs).astype(int).clip(0, width - 1)
        rows = np.rint(ys).astype(int)[..., None] + np.arange(-SIDE_REACH, SIDE_REACH + 1)
        across = np.log(rgb[rows.clip(0, height - 1), columns[..., None]] + 8.0)
        change = np.median(across[..., -4:, :], axis=-2) - np.median(across[..., :4, :], axis=-2)
        largest: Array = abs(change).max(axis=-1)
        return largest

    # A drawn line has the same paper on both sides.
    lines = merged(edges[steps(edges.along, edges.across) > LEAST_STEP], LINE_SLACK, LINES_TRIED)
    xs = (np.arange(SAMPLES) + 0.5) * width / SAMPLES
    changes = steps(xs, lines.height_at(xs[:, None]).T)
    clear = np.maximum(CLEAR_SHARE * np.quantile(changes, 0.75, axis=1, keepdims=True), LEAST_STEP)
    counts = np.pad(np.cumsum([changes > LEAST_STEP, changes > clear], axis=2), ((0, 0), (0, 0), (1, 0)))
    ranked = np.argsort(-np.minimum(changes, 6 * LEAST_STEP).sum(axis=1), kind="stable")
    is_top = lines.height_at(width / 2)[ranked] < height / 2
    return [
        (lines[chosen], counts[:, chosen]) for chosen in (ranked[is_top][:SIDES_TRIED], ranked[~is_top][:SIDES_TRIED])
    ]


def _crossing(level: Edges, upright: Edges) -> tuple[Array, Array]:
    x = upright.height_at(level.height_at(0)) / (1 - level.slopes * upright.slopes)
    return x, level.height_at(x)


def _has_print_around(grey: Bytes, corners: Array) -> bool:
    """Return whether there is small print close outside the shape, which is then a panel on the page."""
    paper = spread(spread(grey, PRINT_REACH), PRINT_REACH, np.minimum)
    is_print = (grey < PRINT_DARKNESS * paper) & (paper > DARKEST_PAPER)
    outline = np.linspace(corners, np.roll(corners, -1, 0), 4 * SAMPLES).reshape(-1, 2) - corners.mean(axis=0)
    points = np.rint(corners.mean(axis=0) + SURROUNDINGS[:, None, None] * outline).astype(int).reshape(-1, 2)
    xs, ys = points[((points >= 0) & (points < grey.shape[::-1])).all(axis=1)].T
    return bool(is_print[ys, xs].sum() > PRINT_SHARE * len(xs))
