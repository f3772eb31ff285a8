"""Choosing how to weigh a maze's fillings, by how many there are and how rare the conditions prove to be."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from reasoner._runtime.jit import cores
from reasoner._terms import Term
from reasoner.engines.mazes.blocks import Chances
from reasoner.engines.mazes.bounds import Narrowed
from reasoner.engines.mazes.kernels import LANES
from reasoner.engines.mazes.layout import Layout
from reasoner.engines.mazes.rare import led_to
from reasoner.engines.mazes.sampling import Sample, drawn, enumerated

# Budgets are in cells times fillings, never in seconds, so that a seed gives one result on every machine.
MOST_ENUMERATED = 2**18
MOST_SAMPLES, FEWEST_SAMPLES = 2**14, 2**8
_SAMPLING_WORK = 200_000_000
_REJECTION_WORK = 800_000_000
_MOST_DRAWS = 2**20
_POPULATION_WORK, _MOST_POPULATION = 4_000_000, 2**12
# Rejection has done well enough once it keeps this share of the samples wanted.
_ENOUGH = 1 / 8


def weighed(maze: Narrowed, conditions: Sequence[Term], key: np.uint64) -> Sample | None:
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
