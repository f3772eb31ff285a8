"""The fillings that meet some conditions, weighed as suits how many there are and how rare the conditions are."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from reasoner._runtime.jit import cores
from reasoner._terms import Term, build
from reasoner.engines.mazes.blocks import Chances, key_for
from reasoner.engines.mazes.bounds import Narrowed, narrowed
from reasoner.engines.mazes.kernels import LANES
from reasoner.engines.mazes.layout import Layout
from reasoner.engines.mazes.rare import led_to
from reasoner.engines.mazes.sampling import Sample, drawn, enumerated
from reasoner.facts.cells import JOINED
from reasoner.facts.grid import Array, Grid

# Budgets are in cells times fillings, never in seconds, so that a seed gives one result on every machine.
MOST_ENUMERATED = 2**18
MOST_SAMPLES, FEWEST_SAMPLES = 2**14, 2**8
_SAMPLING_WORK = 200_000_000
_REJECTION_WORK = 800_000_000
_MOST_DRAWS = 2**20
_POPULATION_WORK, _MOST_POPULATION = 4_000_000, 2**12
# Rejection has done well enough once it keeps this share of the samples wanted.
_ENOUGH = 1 / 8


def _weighed(maze: Narrowed, conditions: Sequence[Term], key: np.uint64) -> Sample | None:
    """Fillings that meet the conditions; None if every one was tried and none does."""
    layout, cells, unseen = Layout(maze.grid), maze.grid.cells.size, len(maze.chances)
    affordable = max(_SAMPLING_WORK // cells, FEWEST_SAMPLES)
    if unseen < min(affordable, MOST_ENUMERATED).bit_length():
        return enumerated(layout, maze.chances, conditions)
    wanted = min(affordable, MOST_SAMPLES)
    most = min(max(_REJECTION_WORK // cells, 4 * wanted), _MOST_DRAWS)
    chances = Chances.independent(maze.chances)
    sample = drawn(layout, chances, conditions, key, wanted=wanted, most=most, threads=cores())
    if len(sample.kept) >= max(_ENOUGH * wanted, LANES):
        return sample
    size = min(max(_POPULATION_WORK // cells, FEWEST_SAMPLES), _MOST_POPULATION)
    return led_to(layout, maze.chances, conditions, ~key, size)


class Fillings:
    """The fillings of a maze that meet some conditions. Nothing is drawn until it is needed."""

    def __init__(self, grid: Grid, chances: Array, conditions: Sequence[Term], seed: int) -> None:
        self.grid, self.chances, self.seed = grid, chances, seed
        self.conditions = list(dict.fromkeys(build.conjuncts(conditions)))
        self._narrowed = narrowed(grid, chances, self.conditions)

    def given(self, condition: Term) -> Fillings:
        return Fillings(self.grid, self.chances, [*self.conditions, condition], self.seed + 1)

    @cached_property
    def _sample(self) -> Sample | None:
        return None if self._narrowed is None else _weighed(self._narrowed, self.conditions, key_for(self.seed))

    @property
    def exist(self) -> bool:
        """Proven either way, or else `GaveUp`."""
        return self._narrowed is not None and (set(self.conditions) <= {JOINED} or self._sample is not None)

    @property
    def maze(self) -> Narrowed:
        assert self._narrowed is not None
        return self._narrowed

    @property
    def sample(self) -> Sample:
        assert self._sample is not None
        return self._sample

    def reweighed(self, sample: Sample) -> Fillings:
        other = copy.copy(self)
        other._sample = sample
        return other

    @property
    def log_evidence(self) -> float:
        return float(self.maze.log_forced + self.sample.log_evidence)
