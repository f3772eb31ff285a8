"""Cut ink into pieces of line: stretches with nothing else touching, measured across to a fraction of a pixel.

A row of pixels cuts a steep line in a short run, and a column cuts a shallow one. Runs that follow one another alone,
and at an even width, make a piece.
"""

from __future__ import annotations

import attrs
import numpy as np

from reasoner.perception.plot.pixels import Array
from reasoner.perception.strokes.page import Layer, Page
from reasoner.perception.strokes.paths import group_medians, norms, ranges

FEWEST_RUNS = 4
# Past this slope, runs in the other direction measure a line better.
STEEPEST = 1.8
SLOPE_REACH = 3
IN_TEXT = 0.7
# How much a line's breadth may change from run to run, and stray from its median: pixels, plus a share of it.
STEP_SLACK, STEP_SHARE = 0.9, 0.2
WIDTH_SLACK, WIDTH_SHARE = 0.4, 0.15


@attrs.frozen(eq=False)
class Piece:
    """`dashes` counts the dashes that it is made of, if any. A clipped piece has other ink over one of its edges."""

    points: Array
    width: float
    tint: Array
    length: float
    dashes: int = 0
    gap: float = 0.0
    is_clipped: bool = False
    is_in_text: bool = False

    def reversed(self) -> Piece:
        return attrs.evolve(self, points=self.points[::-1])


@attrs.frozen(eq=False)
class _Runs:
    """Runs in raster order. `first` and `last` are flat indexes; `chain_size` is 0 for a run in no chain."""

    first: Array
    last: Array
    chain_size: Array
    # The chained runs, chain by chain.
    chain: Array
    points: Array
    widths: Array
    is_clipped: Array


def widest_line(page: Page) -> float:
    return max(0.75 * page.unit, 6.0)


def find_pieces(page: Page, layer: Layer, shortest: float = 0.0) -> list[Piece]:
    pixels = layer.pixels
    if not len(pixels):
        return []
    rows, columns = np.divmod(pixels, page.width)
    strides = page.width + 2, page.height + 2  # padded, so that no run wraps round
    keys = rows * strides[0] + columns, np.sort(columns * strides[1] + rows)
    longest = widest_line(page) * 1.5
    both = (
        _runs(keys[0], strides[0], layer.weights, layer.foreign, longest),
        _runs(keys[1], strides[1], layer.weights.T, layer.foreign.T, longest),
    )
    pieces = []
    for by_columns, (runs, others) in enumerate((both, both[::-1])):
        if not len(runs.chain):
            continue
        # Near 45 degrees both directions measure a line: the longer chain has it.
        key = np.rint(runs.points[:, 0]).astype(int) * strides[1 - by_columns] + runs.points[:, 1].astype(int)
        rival = np.minimum(np.searchsorted(others.last, key), len(others.last) - 1)
        rival_size = others.chain_size[rival] * (others.first[rival] <= key)
        is_kept = np.bincount(runs.chain)[runs.chain] + by_columns > rival_size
        chain = _numbered((np.diff(runs.chain, prepend=-1) != 0) | ~np.roll(is_kept, 1), is_kept)
        points = runs.points[is_kept]
        pieces += _even_pieces(
            page,
            chain,
            points[:, ::-1] if by_columns else points,
            runs.widths[is_kept],
            runs.is_clipped[is_kept],
            shortest,
        )
    return pieces


def _numbered(is_start: Array, is_kept: Array) -> Array:
    """Number the kept members' groups from 0, given where groups start."""
    groups = np.cumsum(is_start)[is_kept]
    numbers: Array = np.cumsum(np.diff(groups, prepend=-1) != 0) - 1
    return numbers


def _runs(keys: Array, stride: int, weights: Array, foreign: Array, longest: float) -> _Runs:
    starts = np.flatnonzero(np.diff(keys, prepend=-2) != 1)
    lengths = np.diff(starts, append=len(keys))
    first = keys[starts]
    last = first + lengths - 1
    line, begin = np.divmod(first, stride)
    # A run's flanks hold the faint edge of the line, which places it between pixels.
    offsets = np.cumsum(lengths + 2) - lengths - 2
    across = ranges(begin - 1, lengths + 2)
    ink = weights[np.repeat(line, lengths + 2), np.clip(across, 0, weights.shape[1] - 1)].astype(np.float64)
    total = np.maximum(np.add.reduceat(ink, offsets), 1e-6)
    centre = np.add.reduceat(ink * across, offsets) / total
    breadth = total / np.maximum(np.maximum.reduceat(ink, offsets), 1e-6)

    def touching(shift: int) -> tuple[Array, Array]:
        low = np.searchsorted(last, first + shift - 1)
        return np.minimum(low, len(first) - 1), np.searchsorted(first, last + shift + 1, "right") - low == 1

    (before, has_one_before), (_, has_one_after) = touching(-stride), touching(stride)
    is_thin = lengths <= longest
    follows = has_one_before & has_one_after[before] & is_thin & is_thin[before]
    follows &= abs(centre - centre[before]) <= STEEPEST + 0.3
    follows &= abs(breadth - breadth[before]) <= STEP_SLACK + STEP_SHARE * np.minimum(breadth, breadth[before])
    head = np.where(follows, before, np.arange(len(first)))
    while not np.array_equal(farther := head[head], head):
        head = farther
    chain_size = np.bincount(head, minlength=len(head))[head]
    chain_size[chain_size < FEWEST_RUNS] = 0
    order = np.flatnonzero(chain_size)
    order = order[np.argsort(head[order], kind="stable")]
    chain = np.cumsum(~follows[order]) - 1
    place, index = line[order] - line[head[order]], np.arange(len(order))
    back, ahead = np.minimum(place, SLOPE_REACH), np.minimum(chain_size[order] - 1 - place, SLOPE_REACH)
    centres = centre[order]
    slope = (centres[index + ahead] - centres[index - back]) / (ahead + back)
    points = np.column_stack([centres, line[order]])
    flanks = np.maximum(begin[order] - 1, 0), np.minimum((begin + lengths)[order], weights.shape[1] - 1)
    is_clipped = foreign[line[order], flanks[0]] | foreign[line[order], flanks[1]]
    return _Runs(first, last, chain_size, chain, points, breadth[order] / np.hypot(1, slope), is_clipped)


def _even_pieces(
    page: Page, chain: Array, points: Array, widths: Array, is_clipped: Array, shortest: float
) -> list[Piece]:
    """Keep the points at which a chain has its usual width: elsewhere something joins it or hides it."""
    if not len(chain):
        return []
    usual = group_medians(widths, chain, np.bincount(chain))[chain]
    is_even = abs(widths - usual) <= WIDTH_SLACK + WIDTH_SHARE * usual
    is_mostly_clipped = 2 * np.bincount(chain, is_clipped) > np.bincount(chain)
    chain, points, usual = chain[is_even], points[is_even], usual[is_even]
    counts = np.bincount(chain)
    stops = np.cumsum(counts)
    starts = stops - counts
    along = np.cumsum(norms(np.diff(points, axis=0, prepend=points[:1])))
    lengths = along[stops - 1] - along[starts] + 1
    is_line = (counts >= FEWEST_RUNS) & (lengths >= np.maximum(shortest, 1.2 * usual[starts]))
    is_line &= usual[starts] <= widest_line(page)
    if not is_line.any():
        return []
    starts, counts, lengths = starts[is_line], counts[is_line], lengths[is_line]
    pixels = page.flat(points[ranges(starts, counts)])
    groups = np.repeat(np.arange(len(counts)), counts)
    tints = np.column_stack([group_medians(channel, groups, counts) for channel in page.tints(pixels).T])
    is_in_text = np.bincount(groups, page.text.ravel()[pixels]) > IN_TEXT * counts
    columns = starts, starts + counts, usual[starts], lengths, is_mostly_clipped[is_line], is_in_text
    return [
        Piece(points[start:stop], width, tint, length, is_clipped=clipped, is_in_text=in_text)
        for tint, start, stop, width, length, clipped, in_text in zip(
            tints, *(c.tolist() for c in columns), strict=True
        )
    ]
