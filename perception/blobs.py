"""Connected blobs of a mask, and groups of things that are linked in pairs."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from reasoner.perception.arrays import Array, Mask, ranges
from reasoner.perception.boxes import PixelBox


def pieces_of(mask: Mask, *, corners: bool, largest: float = np.inf) -> tuple[Array, Array, Array, int]:
    """Return each true pixel's row, column and piece, and the count of pieces, but for those over `largest` in area.

    `corners` joins pixels that touch by one. It works on runs, which are far fewer than pixels.

    >>> pieces_of(np.eye(2, dtype=bool), corners=True)[2].tolist(), pieces_of(np.eye(2, dtype=bool), corners=False)[3]
    ([0, 0], 2)
    """
    # Spare columns keep the end of one row away from the start of the next.
    width = mask.shape[1] + 2
    padded = np.zeros((len(mask), width), bool)
    padded[:, 1:-1] = mask
    starts, stops = np.flatnonzero(padded.ravel()[1:] != padded.ravel()[:-1]).reshape(-1, 2).T
    low = np.searchsorted(stops, starts + width - corners, side="right")
    counts = np.searchsorted(starts, stops + width + corners) - low
    owners = _components(len(starts), np.arange(len(starts)).repeat(counts), ranges(low, counts))
    areas = np.bincount(owners, stops - starts)
    is_kept = (areas > 0) & (areas <= largest)
    lengths = (stops - starts) * is_kept[owners]
    rows, columns = np.divmod(starts, width)
    numbers = (is_kept.cumsum() - 1)[owners]
    return rows.repeat(lengths), ranges(columns, lengths), numbers.repeat(lengths), int(is_kept.sum())


def _components(count: int, first: Array, second: Array) -> Array:
    """Return, for each number below `count`, the least one that the pairs join it to."""
    roots = np.arange(count)
    while len(first):
        roots[np.maximum(first, second)] = np.minimum(first, second)
        while ((higher := roots[roots]) != roots).any():
            roots = higher[higher]
        first, second = roots[first], roots[second]
        first, second = first[first != second], second[first != second]
    return roots


def labelled(mask: Mask, *, corners: bool = False) -> tuple[Array, list[PixelBox]]:
    """Return each pixel's blob, counted from 1, and the blobs' boxes."""
    labels, _ = ndimage.label(mask, np.ones((3, 3)) if corners else None)
    return labels, [(xs.start, ys.start, xs.stop, ys.stop) for ys, xs in ndimage.find_objects(labels)]


def linked(count: int, pairs: list[tuple[int, int]]) -> list[list[int]]:
    """The groups that pairs join the numbers below `count` into."""
    groups = [[i] for i in range(count)]
    for first, second in pairs:
        kept, merged = groups[first], groups[second]
        if kept is not merged:
            kept.extend(merged)
            for i in merged:
                groups[i] = kept
    return [group for i, group in enumerate(groups) if group[0] == i]


def moments(rows: Array, columns: Array, owners: Array, weights: Array | None = None) -> tuple[Array, ...]:
    """Return each piece's area, centre, mean squared distance from that, and lean. Places are x + iy.

    The lean's size is 0 for a round piece and that mean for a thin line, and its angle is twice the line's.

    >>> [part.item() for part in moments(np.array([5, 5]), np.array([0, 2]), np.array([0, 0]))]
    [2, (1+5j), 1.0, (1+0j)]
    """
    areas = np.bincount(owners, weights)
    parts = columns, rows, columns * columns, rows * rows, columns * rows
    x, y, xx, yy, xy = (np.bincount(owners, part if weights is None else part * weights) / areas for part in parts)
    across, down = xx - x * x, yy - y * y
    return areas, x + 1j * y, across + down, across - down + 2j * (xy - x * y)


def bar_sizes(spreads: Array, leans: Array) -> tuple[Array, Array]:
    """Return the lengths and widths of the rectangles that have these moments."""
    return np.sqrt(6 * (spreads + abs(leans)) + 1), np.sqrt(6 * np.maximum(spreads - abs(leans), 0) + 1)
