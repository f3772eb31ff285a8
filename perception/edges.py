"""Straight edges that are nearly level or nearly upright, to a fraction of a pixel."""

from __future__ import annotations

import attrs
import numpy as np

from reasoner.perception.arrays import Array, Bytes, Mask
from reasoner.perception.blobs import pieces_of

# Grey levels: the faintest step that is an edge, and its least multiple of the noise.
FAINTEST_EDGE, NOISE_MARGIN = 2.0, 3.5
STEEPEST = 0.6
# Pixels: the shortest edge, and the most that a straight one strays (root mean square).
SHORTEST, WOBBLE = 12, 0.6
MAX_EDGES = 1500


@attrs.frozen(eq=False)
class Edges:
    """Edge i has its middle at (`along[i]`, `across[i]`): x and y for level edges, y and x for upright ones.

    `steps` is the change in grey level across each.
    """

    along: Array
    across: Array
    slopes: Array
    lengths: Array
    steps: Array

    def __len__(self) -> int:
        return len(self.along)

    def __getitem__(self, chosen: Array) -> Edges:
        return Edges(*(values[chosen] for values in attrs.astuple(self, recurse=False)))

    def height_at(self, along: Array | float) -> Array:
        heights: Array = self.across + self.slopes * (along - self.along)
        return heights


def level_edges(grey: Bytes, longest: int) -> Edges:
    """Return the nearly level edges, cut into lengths of at most `longest`. Transpose `grey` for the upright ones."""
    levels = np.ascontiguousarray(grey).astype(np.int16)
    sums = levels[:, :-4] + levels[:, 1:-3] + levels[:, 2:-2] + levels[:, 3:-1] + levels[:, 4:]
    rises = sums[2:] - sums[:-2]
    floor = max(5 * FAINTEST_EDGE, NOISE_MARGIN * float(np.median(abs(rises[::7, ::7]))))
    found = [_fitted(signed, _crests(signed, floor), longest, sign) for sign, signed in ((1, rises), (-1, -rises))]
    edges = Edges(*map(np.concatenate, zip(*found, strict=True)))
    return edges[np.argsort(-edges.lengths * abs(edges.steps), kind="stable")[:MAX_EDGES]]


def _crests(rises: Array, floor: float) -> Mask:
    crests = np.zeros(rises.shape, bool)
    crests[1:-1] = (rises[1:-1] > floor) & (rises[1:-1] > rises[:-2]) & (rises[1:-1] >= rises[2:])
    return crests


def _fitted(rises: Array, crests: Mask, longest: int, sign: int) -> tuple[Array, ...]:
    crests[:, ::longest] = False
    rows, columns, owners, count = pieces_of(crests, corners=True)
    before, peak, after = (np.maximum(rises[rows + step, columns], 0).astype(float) for step in (-1, 0, 1))
    xs, ys = columns + 2.0, rows + 1 + (after - before) / (2 * (2 * peak - before - after))
    lengths = np.bincount(owners, minlength=count)
    x, y, xx, xy, yy, steps = (
        np.bincount(owners, part, count) / lengths for part in (xs, ys, xs * xs, xs * ys, ys * ys, peak / 5)
    )
    slopes = (xy - x * y) / np.maximum(xx - x * x, 1e-9)
    misfits = yy - y * y - slopes * (xy - x * y)
    kept = (lengths >= SHORTEST) & (misfits < WOBBLE**2) & (abs(slopes) < STEEPEST)
    return x[kept], y[kept], slopes[kept], lengths[kept], sign * steps[kept]


def merged(edges: Edges, slack: float, most: int) -> Edges:
    """Return the longest lines that the edges make together, each with the summed length of its edges."""
    lines: list[tuple[float, ...]] = []
    while len(edges) and len(lines) < most:
        seeds = edges[np.argsort(-edges.lengths, kind="stable")[: 4 * most]]
        apart = abs(seeds.height_at(edges.along[:, None]) - edges.across[:, None])
        turned = abs(seeds.slopes - edges.slopes[:, None]) * edges.lengths[:, None] / 2
        is_on = (apart < slack) & (turned < slack)
        own = is_on[:, (edges.lengths @ is_on).argmax()]
        line = edges[own]
        weights = line.lengths / line.lengths.sum()
        along, across = float(weights @ line.along), float(weights @ line.across)
        own_spread = weights * line.lengths**2 / 12
        offsets = line.along - along
        slope = (weights @ (offsets * line.across) + own_spread @ line.slopes) / (
            weights @ offsets**2 + own_spread.sum()
        )
        lines.append((along, across, slope, line.lengths.sum(), weights @ line.steps))
        edges = edges[~own & (abs(across + slope * (edges.along - along) - edges.across) > slack)]
    return Edges(*np.array(lines).reshape(-1, 5).T)
