"""Cut ink into pieces of line: stretches with nothing else touching, measured across to a fraction of a pixel.

A row of pixels cuts a steep line in a short run, and a column cuts a shallow one. Runs that follow one another alone,
and at an even width, make a piece.
"""

from __future__ import annotations

import attrs
import numpy as np

from reasoner.perception.arrays import Array, ranges
from reasoner.perception.strokes.paths import distances_along, group_medians
from reasoner.perception.strokes.pens import Layer, Page

FEWEST_RUNS = 4
# Past this slope, runs in the other direction measure a line better.
STEEPEST = 2.1
SLOPE_REACH = 3
IN_TEXT = 0.7
# Where along a piece its colour is sampled.
_PROBES = (np.arange(15) + 0.5) / 15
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

    @property
    def strength(self) -> float:
        return float(max(map(abs, self.tint.tolist())))

    def reversed(self) -> Piece:
        return attrs.evolve(self, points=self.points[::-1])


@attrs.frozen(eq=False)
class _Runs:
    """Runs of pixels along rows, then along columns, which are numbered on from the rows as further `lines`.

    `first` and `last` are keys that order all pixels of all lines. `breadths` are in pixels of full ink.
    """

    stride: int
    first: Array
    last: Array
    lines: Array
    centres: Array
    breadths: Array
    is_clipped: Array


def widest_line(page: Page) -> float:
    return max(0.75 * page.unit, 6.0)


def find_pieces(page: Page, layer: Layer, shortest: float = 0.0) -> list[Piece]:
    if not len(layer.pixels):
        return []
    runs = _runs(page, layer)
    heads = _heads(runs, 1.5 * widest_line(page))
    sizes = np.bincount(heads, minlength=len(heads))[heads]
    sizes[sizes < FEWEST_RUNS] = 0
    order = sizes.nonzero()[0]
    order = order[heads[order].argsort(kind="stable")]
    lines, centres, index = runs.lines[order], runs.centres[order], np.arange(len(order))
    place = lines - runs.lines[heads[order]]
    back, ahead = np.minimum(place, SLOPE_REACH), np.minimum(sizes[order] - 1 - place, SLOPE_REACH)
    widths = runs.breadths[order] / np.hypot(1, (centres[index + ahead] - centres[index - back]) / (ahead + back))
    is_column = lines > page.height
    lines = lines - is_column * (page.height + 1)
    # Near 45 degrees both directions measure a line: the longer chain has it.
    key = ((centres + 0.5).astype(np.intp) + ~is_column * (page.height + 1)) * runs.stride + lines
    rival = np.minimum(runs.last.searchsorted(key), len(heads) - 1)
    kept = (sizes[order] + is_column > sizes[rival] * (runs.first[rival] <= key)).nonzero()[0]
    if not len(kept):
        return []
    is_start = place[kept] == 0
    is_start[1:] |= kept[1:] - kept[:-1] > 1
    is_start[0] = True
    points = np.column_stack([np.where(is_column, lines, centres), np.where(is_column, centres, lines)])
    return _even_pieces(page, is_start.cumsum() - 1, points[kept], widths[kept], runs.is_clipped[order[kept]], shortest)


def _runs(page: Page, layer: Layer) -> _Runs:
    rows, columns = np.divmod(layer.pixels.astype(np.int32), page.width)
    stride = max(page.width, page.height) + 2  # padded, so that no run wraps round
    keys = np.concatenate([rows * stride + columns, np.sort((columns + page.height + 1) * stride + rows)])
    bounds = np.concatenate([[0], (keys[1:] - keys[:-1] != 1).nonzero()[0] + 1, [len(keys)]])
    first, lengths = keys[bounds[:-1]], bounds[1:] - bounds[:-1]
    lines, begins = np.divmod(first, stride)
    is_column = lines > page.height
    steps = np.where(is_column, page.width, 1)
    origins = np.where(is_column, lines - page.height - 1, lines * page.width)
    # A run's flanks hold the faint edge of the line, which places it between pixels.
    spans = lengths + 2
    offsets = spans.cumsum() - spans
    across = ranges(begins - 1, spans)
    pixels = origins.repeat(spans) + across * steps.repeat(spans)
    ink = layer.weights.take(pixels, mode="clip").astype(np.intp)
    total = np.maximum(np.add.reduceat(ink, offsets), 1)
    centres = np.add.reduceat(ink * across, offsets) / total
    breadths = total / np.maximum(np.maximum.reduceat(ink, offsets), 1)
    is_clipped = layer.foreign.take(pixels[[offsets, offsets + spans - 1],], mode="clip").any(axis=0)
    return _Runs(stride, first, first + lengths - 1, lines, centres, breadths, is_clipped)


def _heads(runs: _Runs, longest: float) -> Array:
    """For each run, the first of its chain: runs on successive lines that touch only one another, and are alike."""
    count = len(runs.first)
    low = runs.last.searchsorted(runs.first - (runs.stride + 1))
    high = runs.first.searchsorted(runs.last - (runs.stride - 1), "right")
    followers = (np.bincount(low, minlength=count + 1) - np.bincount(high, minlength=count + 1)).cumsum()
    before = np.minimum(low, count - 1)
    is_thin = runs.last - runs.first < longest
    breadths = runs.breadths[before]
    follows = (high - low == 1) & (followers[before] == 1) & is_thin & is_thin[before]
    follows &= abs(runs.centres - runs.centres[before]) <= STEEPEST
    follows &= abs(runs.breadths - breadths) <= STEP_SLACK + STEP_SHARE * np.minimum(runs.breadths, breadths)
    heads: Array = np.where(follows, before, np.arange(count))
    for _ in range(runs.stride.bit_length()):
        heads = heads[heads]
    return heads


def _even_pieces(
    page: Page, chain: Array, points: Array, widths: Array, is_clipped: Array, shortest: float
) -> list[Piece]:
    """Keep the points at which a chain has its usual width: elsewhere something joins it or hides it."""
    counts = np.bincount(chain)
    usual = group_medians(widths, chain, counts)
    is_mostly_clipped = 2 * np.bincount(chain, is_clipped) > counts
    is_even = abs(widths - usual[chain]) <= (WIDTH_SLACK + WIDTH_SHARE * usual)[chain]
    points, counts = points[is_even], np.bincount(chain[is_even])
    stops = counts.cumsum()
    starts = stops - counts
    along = distances_along(points)
    lengths = along[stops - 1] - along[starts] + 1
    is_line = (counts >= FEWEST_RUNS) & (lengths >= np.maximum(shortest, 1.2 * usual)) & (usual <= widest_line(page))
    # A ring's rim is no part of the stroke that ends on it.
    is_line &= np.bincount(chain[is_even], ~page.at(page.on_spots, points)) > 0
    if not is_line.any():
        return []
    probes = page.flat(points[starts[is_line, None] + (counts[is_line, None] * _PROBES).astype(np.intp)])
    tints = np.sort(page.tints(probes), axis=1)[:, len(_PROBES) // 2]
    is_in_text = page.text.take(probes).sum(axis=1) > IN_TEXT * len(_PROBES)
    columns = (column[is_line].tolist() for column in (starts, stops, usual, lengths, is_mostly_clipped))
    return [
        Piece(points[start:stop], width, tint, length, is_clipped=clipped, is_in_text=in_text)
        for tint, in_text, start, stop, width, length, clipped in zip(tints, is_in_text.tolist(), *columns, strict=True)
    ]
