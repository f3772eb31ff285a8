"""Connected blobs of a mask, and groups of things that are linked in pairs."""

from __future__ import annotations

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from reasoner.perception.arrays import Array, Mask
from reasoner.perception.boxes import PixelBox


def pieces_of(mask: Mask, *, corners: bool) -> tuple[Array, Array, Array, int]:
    """Each true pixel's row, column and piece, and the count of pieces. `corners` joins pixels that touch by one.

    It works on runs, which in a sparse mask are far fewer than pixels.

    >>> pieces_of(np.eye(2, dtype=bool), corners=True)[2].tolist(), pieces_of(np.eye(2, dtype=bool), corners=False)[3]
    ([0, 0], 2)
    """
    rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])
    if not len(rows):
        return rows, columns, rows, 0
    # Spare columns keep the end of one row away from the start of the next.
    width = mask.shape[1] + 2
    at = rows * width + columns
    firsts = np.flatnonzero(np.diff(at, prepend=-2) > 1)
    lengths = np.diff(firsts, append=len(at))
    starts = at[firsts]
    ends = starts + lengths - 1
    low = np.searchsorted(ends, starts + width - corners)
    counts = np.searchsorted(starts, ends + width + corners, side="right") - low
    offsets = np.concatenate([[0], np.cumsum(counts)])
    below = np.arange(offsets[-1]) + np.repeat(low - offsets[:-1], counts)
    links = np.ones(len(below)), below.astype(np.int32), offsets.astype(np.int32)
    count, owners = connected_components(csr_array(links, shape=(len(starts),) * 2), directed=False)
    return rows, columns, np.repeat(owners, lengths), int(count)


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
