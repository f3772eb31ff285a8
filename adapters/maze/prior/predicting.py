"""The four numbers for each of many mazes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from reasoner._runtime.errors import ReasonerError
from reasoner._sampler import LANES, best_estimate
from reasoner.adapters.files import PathLike
from reasoner.adapters.maze.batches import Runner, whole
from reasoner.adapters.maze.files import load_mazes
from reasoner.adapters.maze.prior.forecasts import QUANTILES, Belief, Forecast
from reasoner.adapters.maze.prior.networks import Regression
from reasoner.adapters.maze.prior.storage import Prior, as_prior
from reasoner.adapters.maze.scoring import best_for_score
from reasoner.facts.cells import QUANTITIES
from reasoner.facts.grid import Array
from reasoner.facts.queries import LOSSES, Loss

MAX_SAMPLES = 1_000_000
# In cells times fillings: large mazes get fewer samples, unless a number is asked for.
_USUAL_SAMPLES, _USUAL_WORK = 4096, 100_000_000


def usual_samples(cells: int, at_most: int = _USUAL_SAMPLES) -> int:
    return max(min(at_most, _USUAL_WORK // cells), 2 * LANES)


def _estimates(forecast: Forecast, prior: Prior | None, loss: Loss) -> Array:
    if prior is None or loss != "percentage":
        return np.array([best_estimate(values, np.ones(QUANTILES), loss) for values in forecast.values])
    plain = best_for_score(forecast.values, prior._parts["tail"][0])
    features = forecast.features(plain)
    shifts = np.array([Regression(prior._parts[name])(features) for name in QUANTITIES])
    return np.asarray((plain + shifts * forecast.spreads).clip(forecast.values[:, 0], forecast.values[:, -1]))


def predict(
    mazes: PathLike | Iterable[Any],
    prior: Prior | PathLike | None = None,
    *,
    loss: Loss = "percentage",
    samples: int | None = None,
    width: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
) -> Array:
    r"""Obstacles, reachable cells, components and path length for each maze, given that S and T are connected.

    `mazes` is a list of them, or a file with one to a row (squares, unless `width` is given). Without a `prior`,
    each maze's own known cells give one. A maze's numbers depend on the seed, never on the threads or the batch.

    >>> predict(["S?T\n###"]).tolist()
    [[3.0, 3.0, 1.0, 2.0]]
    """
    if loss not in LOSSES:
        raise ReasonerError(f"loss must be one of {', '.join(LOSSES)}, not {loss!r}", "bad_option")
    runner, seed = Runner(threads, progress), whole("seed", seed, 0)
    count = None if samples is None else whole("samples", samples, LANES, MAX_SAMPLES)
    learnt, loaded = as_prior(prior), load_mazes(mazes, width)

    def one(at: int) -> Array:
        grid = loaded[at].grid
        forecast = Belief.about(grid, learnt, seed).forecast(count or usual_samples(grid.cells.size))
        return _estimates(forecast, learnt, loss)

    return np.array(runner.each("Predicting", loaded, one), float).reshape(-1, len(QUANTITIES))
