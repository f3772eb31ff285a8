"""One maze's four quantities as distributions, given that start and goal are connected."""

from __future__ import annotations

import hashlib
import math

import attrs
import numpy as np

from reasoner.adapters.maze.networks import Regression
from reasoner.adapters.maze.prior import Prior
from reasoner.adapters.maze.structure import Odds, odds_in
from reasoner.engines.mazes.blocks import Chances, key_for, unpacked
from reasoner.engines.mazes.formulas import JOINED
from reasoner.engines.mazes.kernels import LANES
from reasoner.engines.mazes.layout import Layout
from reasoner.engines.mazes.own_prior import own_chances
from reasoner.engines.mazes.rare import led_to
from reasoner.engines.mazes.routes import bottlenecks
from reasoner.engines.mazes.sampling import drawn
from reasoner.facts.grid import OPEN, Array, Grid

QUANTILES = 256
_LEVELS = (np.arange(QUANTILES) + 0.5) / QUANTILES
_STRONGEST_BIAS = 6.0
_MOST_DRAWS_A_SAMPLE = 8
_POPULATION = 256
# If fewer of a first few fillings than this connect, it pays to open the cells that every route needs.
_SELDOM = 0.25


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


def marginals(chances: Chances, key: np.uint64, blocks: int = 16) -> Array:
    return np.asarray((unpacked(chances.draw(key, 0, blocks)).sum(axis=1) + 0.5) / (blocks * LANES + 1))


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

    def chances(self) -> Chances:
        return Chances.independent(own_chances(self.grid.cells)) if self.odds is None else self.odds.chances(self.bias)

    def _with_open(self, which: Array) -> Belief:
        grid = self.grid.filled(which, OPEN)
        odds = None if self.prior is None else odds_in(self.prior._parts["structure"], grid.cells)
        return attrs.evolve(self, grid=grid, odds=odds)

    def forecast(self, samples: int) -> Forecast:
        grid = self.grid.fresh()
        layout, chances = Layout(grid), self.chances()
        first = layout.measure(chances.draw(~self.key, 0, 1))
        connecting = np.count_nonzero(first[:, -1] >= 0) / LANES
        if connecting < _SELDOM and (needed := bottlenecks(grid)[0]).any():
            opened = self._with_open(needed)
            layout, chances = Layout(opened.grid), opened.chances()
        most = _MOST_DRAWS_A_SAMPLE * samples
        sample = drawn(layout, chances, [JOINED], self.key, wanted=samples, most=most, threads=1)
        if len(sample.kept) < LANES // 2:
            sample = led_to(layout, marginals(chances, self.key), [JOINED], self.key, _POPULATION)
        values = np.sort(sample.measures.T, axis=1)[:, (_LEVELS * len(sample.kept)).astype(int)]
        context = [] if self.odds is None else [*self.odds.summary, self.bias, connecting]
        return Forecast(values.astype(np.float32), np.array(context))
