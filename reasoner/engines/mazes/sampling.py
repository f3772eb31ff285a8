"""Weighted fillings that meet the conditions: all of them, those of many draws that fit, or a population led to them.

Conditions too rare to meet by chance are reached by sequential Monte Carlo. A population starts under a *tilt*, a shift
of every cell's log-odds that makes the conditions on the maze's shape likely. It is led in small steps to meeting them,
then back to no tilt, then to any count of obstacles. Each step reweighs, resamples and stirs it, so rival routes keep
their true shares.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import attrs
import numpy as np
from scipy.special import expit, logit

from reasoner._runtime import GaveUp, check_time
from reasoner._runtime.jit import on_threads
from reasoner._terms import Term, build, floats
from reasoner.engines.losses import GROUPS
from reasoner.engines.mazes.blocks import LANES, NO_PATH, Chances, Layout, packed, unpacked
from reasoner.facts.cells import CONNECTED, QUANTITIES
from reasoner.facts.grid import Array

_WORST_MISS = 1e12
Columns = Mapping[str, Array]
# In cells times fillings: what one thread takes at a time (about a millisecond), and what is unpacked at a time.
_TASK_WORK = 4_000_000
_TILTS = (0, -1, 1, -2, 2, -4, 4, -8, 8, -16, 16)
# Shares of the population: that survive a tightening, that count after a reweighing, that should accept a stir.
_SURVIVING, _EFFECTIVE, _ACCEPTING = 0.3, 0.85, 0.35
# Stirring ends once fillings differ from what they were by this share of how much they differ from each other.
_MIXED, _MOST_STIRS = 0.75, 10
_MOST_STALLS = 12
_LEAST_FREEDOM = 0.02
_Test = Callable[[Array], Array]


def columns_of(measures: Array) -> Columns:
    return {**dict(zip(QUANTITIES, measures.T, strict=True)), CONNECTED: measures[:, -1] != NO_PATH}


def values_in(measures: Array) -> dict[str, Term]:
    """Return the constants that the maze's names have in one filling."""
    return {name: build.constant(column.item()) for name, column in columns_of(measures[None]).items()}


def evaluated(term: Term, columns: Columns) -> Array:
    """The term's value, a float or a truth, in each filling."""
    with np.errstate(all="ignore"):  # where a division fails, the condition that it brings rejects the filling
        return np.asarray(floats.evaluated(term, columns))


def fitting(conditions: Sequence[Term], measures: Array) -> Array:
    """Which fillings meet every condition."""
    columns, fits = columns_of(measures), np.ones(len(measures), bool)
    for condition in conditions:
        fits &= evaluated(condition, columns)
    return fits


def miss(condition: Term, columns: Columns) -> Array:
    """How far each filling is from meeting a condition: zero if it does, else at least one."""
    if condition.op in ("and", "or"):
        combine = np.add if condition.op == "and" else np.minimum
        return np.asarray(reduce(combine, (miss(part, columns) for part in condition.args)))
    gap: Any = 0.0
    if condition.op in ("eq", "le", "lt") and condition.args[0].sort == "number":
        left, right = (np.nan_to_num(evaluated(side, columns)) for side in condition.args)
        gap = abs(left.clip(-_WORST_MISS, _WORST_MISS) - right.clip(-_WORST_MISS, _WORST_MISS))
    return np.where(evaluated(condition, columns), 0.0, 1 + gap)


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
    layout: Layout, chances: Chances, conditions: Sequence[Term], key: np.uint64, wanted: int, most: int, threads: int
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


class _Population:
    def __init__(self, layout: Layout, chances: Array, size: int, key: np.uint64, shape: Term) -> None:
        self._layout, self._log_odds, self._key = layout, logit(chances), key
        self._random = np.random.default_rng(int(key))
        self._blocks, self._blocks_drawn, self._boldness = max(size // LANES, 2), 0, 0.5
        self._tilt = self._best_tilt(shape)
        self._walls = self._draw(self._chances(self._tilt))
        self._measures = layout.measure(self._walls)
        self._groups = np.arange(len(self._measures)) % GROUPS
        self._log_evidence = 0.0

    def _chances(self, tilt: float) -> Array:
        return np.asarray(expit(self._log_odds + tilt))

    def _draw(self, chances: Array) -> Array:
        check_time()
        self._blocks_drawn += self._blocks
        return Chances.independent(chances).draw(self._key, self._blocks_drawn, self._blocks)

    def _best_tilt(self, shape: Term) -> float:
        misses = {}
        for tilt in _TILTS:
            measures = self._layout.measure(self._draw(self._chances(tilt)))
            misses[tilt] = np.quantile(miss(shape, columns_of(measures)), _SURVIVING / 10, method="lower")
            if not misses[tilt]:
                break
        return min(misses, key=misses.__getitem__)

    def _resample(self, weights: Array, allowed: _Test) -> None:
        self._log_evidence += math.log(weights.mean())
        edges = weights.cumsum()
        points = (self._random.random() + np.arange(len(edges))) * (edges[-1] / len(edges))
        chosen = np.searchsorted(edges, np.minimum(points, edges[-1]))
        bits = unpacked(self._walls).take(chosen, axis=1)
        self._walls, self._measures, self._groups = packed(bits), self._measures[chosen], self._groups[chosen]
        self._stir(bits.mean(axis=1), allowed)

    def _stir(self, shares: Array, allowed: _Test) -> None:
        """Redraw some cells of each filling, and keep the change if it is allowed: a move that needs no weights."""
        chances = self._chances(self._tilt)
        # Cells on which the population agrees more than chance would have it are seldom worth redrawing.
        freedom = shares * (1 - shares) / np.maximum(chances * (1 - chances), 1 / len(self._measures))
        freedom = np.where(freedom > 0.5, 1.0, np.maximum(freedom, _LEAST_FREEDOM))
        before, apart = self._walls.copy(), 2 * len(self._measures) * (shares * (1 - shares)).sum()
        for _ in range(_MOST_STIRS):
            accepting = self._redraw(self._draw(self._boldness * freedom), chances, allowed)
            self._boldness = min(self._boldness * math.exp(2 * (accepting - _ACCEPTING)), 1.0)
            # Where other fillings have walls, one that takes the same route is free to have any.
            others = (np.roll(before, shift, 0) for shift in self._random.integers(1, self._blocks, 2))
            self._redraw(next(others) | next(others), chances, allowed)
            if np.bitwise_count(before ^ self._walls).sum() >= _MIXED * apart:
                return

    def _redraw(self, cells: Array, chances: Array, allowed: _Test) -> float:
        change = (self._walls ^ self._draw(chances)) & cells
        measures = self._layout.measure(self._walls ^ change)
        accepted = allowed(measures)
        self._walls ^= change & packed(accepted[None])
        np.copyto(self._measures, measures, where=accepted[:, None])
        return float(accepted.mean())

    def tighten(self, condition: Term, keeping: Sequence[Term]) -> None:
        """Lower the miss that is tolerated until all meet the condition."""
        level, stalls = math.inf, 0

        def allowed(measures: Array) -> Array:
            return fitting(keeping, measures) & (miss(condition, columns_of(measures)) <= level)

        while level > 0:
            misses = miss(condition, columns_of(self._measures))
            if (better := misses[misses < level]).size:
                level = min(float(np.quantile(misses, _SURVIVING, method="lower")), better.max())
                stalls = 0
            elif (stalls := stalls + 1) > _MOST_STALLS:
                raise GaveUp("no filling that fits the facts was found, though none was ruled out")
            self._resample((misses <= level).astype(float), allowed)

    def untilt(self, keeping: Sequence[Term]) -> None:
        while self._tilt:
            walls, step = self._measures[:, 0] - self._layout.grid.known_walls, -self._tilt
            while True:
                weights = np.exp(step * walls - (top := (step * walls).max()))
                if weights.mean() ** 2 >= _EFFECTIVE * (weights**2).mean() and abs(step) <= 1:
                    break
                step *= 0.8
            before, after = (np.logaddexp(0, self._log_odds + self._tilt + shift).sum() for shift in (0, step))
            self._log_evidence += top + before - after
            self._tilt += step
            self._resample(weights, lambda measures: fitting(keeping, measures))

    def sample(self) -> Sample:
        size = len(self._measures)
        weights, log_evidence = np.full(size, 1 / size), min(float(self._log_evidence), 0.0)
        return Sample(self._walls, np.arange(size), self._measures, weights, self._groups, log_evidence)


def led_to(layout: Layout, chances: Array, conditions: Sequence[Term], key: np.uint64, size: int) -> Sample:
    """About `size` fillings that meet the conditions."""
    counts = [condition for condition in conditions if condition.names == {"obstacles"}]
    shape = [condition for condition in conditions if condition not in counts]
    population = _Population(layout, chances, size, key, build.all_of(*shape))
    population.tighten(build.all_of(*shape), [])
    population.untilt(shape)
    population.tighten(build.all_of(*counts), shape)
    return population.sample()
