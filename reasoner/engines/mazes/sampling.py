"""Weighted fillings that meet the conditions: all of them if they are few, else those of many draws that fit."""

from __future__ import annotations

import math
from collections.abc import Sequence

import attrs
import numpy as np

from reasoner._runtime.jit import on_threads
from reasoner._terms import Term
from reasoner.engines.losses import GROUPS
from reasoner.engines.mazes.blocks import Chances, packed, unpacked
from reasoner.engines.mazes.formulas import fitting
from reasoner.engines.mazes.kernels import LANES
from reasoner.engines.mazes.layout import Layout
from reasoner.facts.grid import Array

# In cells times fillings: what one thread takes at a time (about a millisecond), and what is unpacked at a time.
_TASK_WORK = 4_000_000


@attrs.frozen(eq=False)
class Sample:
    """`kept` numbers the fillings of `walls` that fit; `measures`, `weights` and `groups` have an entry for each.

    `groups` is None if every filling was tried. `log_evidence` is the log of the conditions' prior probability.
    """

    walls: Array
    kept: Array
    measures: Array
    weights: Array
    groups: Array | None
    log_evidence: float

    def fillings(self, which: Array) -> Array:
        """Some of the kept fillings, each as a row of truths."""
        blocks, lanes = np.divmod(self.kept[which], LANES)
        return np.asarray(self.walls[blocks] >> lanes[:, None].astype(np.uint64) & np.uint64(1), bool)

    def expected_walls(self, values: Array) -> Array:
        """For each unseen cell and each column of `values`, the mean of that value where the cell is a wall, else 0."""
        weighted = np.zeros((len(self.walls) * LANES, values.shape[1]))
        np.add.at(weighted, self.kept, values * self.weights[:, None])
        total = np.zeros((self.walls.shape[1], values.shape[1]))
        step = max(_TASK_WORK // (LANES * max(len(total), 1)), 1)
        for first in range(0, len(self.walls), step):
            total += unpacked(self.walls[first : first + step]) @ weighted[first * LANES : (first + step) * LANES]
        return total

    @property
    def relative_error(self) -> float:
        """The standard error of the evidence, as a share of it."""
        if self.groups is None:
            return 0.0
        return float(np.bincount(self.groups, self.weights, GROUPS).std(ddof=1) * math.sqrt(GROUPS))


def enumerated(layout: Layout, chances: Array, conditions: Sequence[Term]) -> Sample | None:
    """Every filling that fits, or None if none does."""
    logs = np.zeros(1)
    for chance in chances:
        logs = np.concatenate([logs + math.log1p(-chance), logs + math.log(chance)])
    numbers = np.arange(max(len(logs), LANES), dtype=np.int32)
    walls = packed((numbers >> np.arange(len(chances), dtype=np.int32)[:, None] & 1).astype(bool))
    measures = layout.measure(walls)[: len(logs)]
    kept = np.flatnonzero(fitting(conditions, measures))
    if not len(kept):
        return None
    weights = np.exp(logs[kept] - (top := logs[kept].max()))
    return Sample(walls, kept, measures[kept], weights / weights.sum(), None, min(top + math.log(weights.sum()), 0.0))


def drawn(
    layout: Layout,
    chances: Chances,
    conditions: Sequence[Term],
    key: np.uint64,
    *,
    wanted: int,
    most: int,
    threads: int,
) -> Sample:
    """Draw until about `wanted` fillings fit or `most` have been drawn. There may be few, or none."""

    def attempt(blocks: range) -> tuple[Array, Array, Array]:
        walls = chances.draw(key, blocks.start, len(blocks))
        measures = layout.measure(walls)
        fits = fitting(conditions, measures)
        by_block = fits.reshape(-1, LANES)
        useful = by_block.any(axis=1)
        return walls[useful], by_block[useful], measures if fits.all() else measures[fits]

    step = max(_TASK_WORK // (LANES * layout.grid.cells.size), 1)
    parts: list[tuple[Array, Array, Array]] = []
    done, found, target = 0, 0, -(-wanted // LANES)
    while done < target:
        rest = range(done, target)
        parts += on_threads(attempt, [rest[at : at + step] for at in range(0, len(rest), step)], threads)
        done, found = target, sum(len(part[2]) for part in parts)
        if found < 0.75 * wanted:
            target = min(done * wanted // max(found, 1), most // LANES)
    walls, fits, measures = map(np.concatenate, zip(*parts, strict=True))
    kept = np.flatnonzero(fits)
    log_evidence = math.log(found / (done * LANES)) if found else -math.inf
    return Sample(walls, kept, measures, np.full(found, 1 / max(found, 1)), kept % GROUPS, log_evidence)
