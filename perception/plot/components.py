"""Connected pieces of a sparse mask, found from its runs, which are far fewer than its pixels."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from reasoner.perception.plot.pixels import Array
from reasoner.perception.plot.sheet import Mask


def pieces_of(mask: Mask, *, corners: bool) -> tuple[Array, Array, Array, int]:
    """Each true pixel's row, column and piece, and the count of pieces. `corners` joins pixels that touch by one.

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
