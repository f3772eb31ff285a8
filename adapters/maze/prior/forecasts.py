"""One maze's four quantities as distributions, given that start and goal are connected."""

from __future__ import annotations

import hashlib
import math

import attrs
import numpy as np

from reasoner._sampler import LANES, Chances, connected_fillings, key_for, own_chances
from reasoner.adapters.maze.prior.networks import Regression
from reasoner.adapters.maze.prior.storage import Prior
from reasoner.adapters.maze.prior.structure import Odds, odds_in
from reasoner.facts.grid import Array, Grid

QUANTILES = 256
_LEVELS = (np.arange(QUANTILES) + 0.5) / QUANTILES
_STRONGEST_BIAS = 6.0


@attrs.frozen(eq=False)
class Forecast:
    """`values` is `QUANTILES` equally likely values of each quantity, rising. `context` describes the maze."""

    values: Array
    context: Array

    @property
    def spreads(self) -> Array:
        return np.asarray(abs(self.values - self.values[:, QUANTILES // 2, None]).mean(axis=1))

    def features(self, estimates: Array) -> Array:
        """What a correction of the estimates may depend on."""
        skews = (self.values.mean(axis=1) - estimates) / (self.spreads + 0.1)
        return np.concatenate([self.context, np.log1p(estimates), np.sqrt(self.spreads / (estimates + 1)), skews])


def key_of(grid: Grid, seed: int) -> np.uint64:
    """A maze's random numbers depend on it and the seed alone, not on its place in a batch."""
    digest = hashlib.blake2b(grid.cells.tobytes(), digest_size=8).digest()
    return key_for(seed, int.from_bytes(digest), *grid.start, *grid.goal)


def hidden_walls(chances: Chances, key: np.uint64, blocks: int = 2) -> float:
    """How many of the unseen cells are walls, on average."""
    return float(np.bitwise_count(chances.draw(key, 0, blocks)).sum()) / (blocks * LANES)


def hiding_features(odds: Odds, key: np.uint64) -> Array:
    """With how much more often the surroundings alone make an unseen cell a wall than a seen cell is."""
    share = (hidden_walls(odds.chances(0), key) + 1) / (len(odds.parents) + 2)
    excess = math.log(share / (1 - share)) - odds.summary[0]
    return np.array([*odds.summary, excess, abs(odds.table).sum(dtype=float) / (len(odds.table) + 1)])


def hiding_bias(hiding: Regression, features: Array) -> float:
    """The log of how much likelier a wall is to be hidden than an open cell, in odds."""
    return min(max(hiding(features), -_STRONGEST_BIAS), _STRONGEST_BIAS)


@attrs.frozen(eq=False)
class Belief:
    """How one maze's unseen cells are drawn: by a prior's structure and a hiding bias, or by its own cells."""

    grid: Grid
    key: np.uint64
    prior: Prior | None = None
    odds: Odds | None = None
    bias: float = 0.0

    @classmethod
    def about(cls, grid: Grid, prior: Prior | None, seed: int) -> Belief:
        key = key_of(grid, seed)
        if prior is None:
            return cls(grid, key)
        odds = odds_in(prior._parts["structure"], grid.cells)
        return cls(grid, key, prior, odds, hiding_bias(Regression(prior._parts["hiding"]), hiding_features(odds, key)))

    def chances(self, grid: Grid) -> Chances:
        """Return how to draw the unseen cells of its grid, or of that grid with some of them opened."""
        if self.prior is None or self.odds is None:
            return Chances.independent(own_chances(grid.cells))
        odds = self.odds if grid is self.grid else odds_in(self.prior._parts["structure"], grid.cells)
        return odds.chances(self.bias)

    def forecast(self, samples: int) -> Forecast:
        measures, connecting = connected_fillings(self.grid, self.chances, self.key, samples)
        values = np.sort(measures.T, axis=1)[:, (_LEVELS * len(measures)).astype(int)]
        context = [] if self.odds is None else [*self.odds.summary, self.bias, connecting]
        return Forecast(values.astype(np.float32), np.array(context))
