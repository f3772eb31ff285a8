"""Learning a prior from partly seen mazes and their four true numbers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from reasoner.adapters.files import PathLike
from reasoner.adapters.maze.batches import Runner, whole
from reasoner.adapters.maze.files import Named, load_mazes, load_numbers
from reasoner.adapters.maze.grids import bad_maze
from reasoner.adapters.maze.prior.forecasts import Belief, Forecast, hidden_walls, hiding_bias, hiding_features, key_of
from reasoner.adapters.maze.prior.networks import Layers, Regression, cross_validated
from reasoner.adapters.maze.prior.predicting import usual_samples
from reasoner.adapters.maze.prior.storage import Prior
from reasoner.adapters.maze.prior.structure import Odds, learn_structure, odds_in
from reasoner.adapters.maze.scoring import best_for_score, loss_and_slope, tail_of
from reasoner.facts.cells import QUANTITIES
from reasoner.facts.grid import UNSEEN, Array, Grid

# Of a larger set, a random part of this many cells is learnt from.
MOST_CELLS = 6_000_000
_BIASES = np.array([-6.0, -2.0, -0.6, 0.6, 2.0, 6.0])
_SAMPLES = 512
_SMALL, _UNSEEN_COST = 600, 3


def _cost(grid: Grid) -> int:
    """In cells: a tiny maze takes as much time and memory as a small one, and an unseen cell as several seen ones."""
    return max(grid.cells.size, _SMALL, _UNSEEN_COST * int(np.count_nonzero(grid.cells == UNSEEN)))


def _check_answers(mazes: Sequence[Named], answers: Array) -> None:
    if len(mazes) != len(answers) or not mazes:
        raise bad_maze(f"there are {len(mazes)} mazes and {len(answers)} rows of answers")
    for (name, grid), obstacles in zip(mazes, answers[:, 0], strict=True):
        least, most = grid.known_walls, grid.known_walls + np.count_nonzero(grid.cells == UNSEEN)
        if not least <= obstacles <= most:
            problem = f"its answer has {obstacles:g} obstacles, but the maze has from {least} to {most}"
            raise bad_maze(f"{name}: {problem}: do the answers belong to these mazes, in this order?")


def _learn_hiding(features: Array, responses: Array, hidden: Array, random: np.random.Generator) -> Regression:
    """Find the bias under which each maze hides as many walls as it did; `responses` has that number at `_BIASES`."""
    slopes = np.diff(responses, axis=1) / np.diff(_BIASES)
    # How fast a count rises with the log-odds is also its variance.
    variances = np.maximum(slopes[:, len(_BIASES) // 2 - 1], 1)

    def objective(biases: Array, which: Array) -> tuple[Array, Array]:
        piece = np.searchsorted(_BIASES[1:-1], biases)
        excess = responses[which, piece] + slopes[which, piece] * (biases - _BIASES[piece]) - hidden[which]
        return excess**2 / variances[which] / 2, excess * slopes[which, piece] / variances[which]

    return cross_validated(features, objective, random)


def _learn_corrections(forecasts: Sequence[Forecast], answers: Array, random: np.random.Generator) -> dict[str, Layers]:
    """What is left to gain on the score: the weight of its worst tenth, and a shift of each estimate."""
    tail = np.zeros((2, len(QUANTITIES)))
    for _ in range(2):
        tail = tail_of(np.array([best_for_score(forecast.values, tail) for forecast in forecasts]), answers)
    plain = np.array([best_for_score(forecast.values, tail) for forecast in forecasts])
    features = np.array([forecast.features(row) for forecast, row in zip(forecasts, plain, strict=True)])
    spreads = np.array([forecast.spreads for forecast in forecasts])

    def objective(at: int, shifts: Array, which: Array) -> tuple[Array, Array]:
        estimates = plain[which, at] + shifts * spreads[which, at]
        loss, slope = loss_and_slope(estimates, answers[which, at], *tail[:, at])
        return loss, slope * spreads[which, at]

    shifts = {name: cross_validated(features, partial(objective, at), random) for at, name in enumerate(QUANTITIES)}
    return {"tail": [tail], **{name: shift.arrays for name, shift in shifts.items()}}


def fit(
    mazes: PathLike | Iterable[Any],
    answers: Any,
    *,
    width: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
) -> Prior:
    """Learn how these mazes are made and hidden. `answers` is a file or an array with each one's four true numbers."""
    runner, seed = Runner(threads, progress), whole("seed", seed, 0)
    loaded, truths = load_mazes(mazes, width), load_numbers(answers, "answers")
    _check_answers(loaded, truths)
    random = np.random.default_rng(seed)
    order = random.permutation(len(loaded))
    chosen = order[np.cumsum([_cost(loaded[at].grid) for at in order]) <= MOST_CELLS]
    loaded, truths = [loaded[at] for at in chosen], truths[chosen]
    grids = [maze.grid for maze in loaded]

    with runner.stage("Learning structure") as report:
        structure = learn_structure([grid.cells for grid in grids], random, report)

    def respond(at: int) -> tuple[Odds, Array, list[float]]:
        odds, key = odds_in(structure, grids[at].cells), key_of(grids[at], seed)
        return odds, hiding_features(odds, key), [hidden_walls(odds.chances(bias), key, 1) for bias in _BIASES]

    odds, features, responses = zip(*runner.each("Learning what is hidden", loaded, respond), strict=True)
    hidden = truths[:, 0] - [grid.known_walls for grid in grids]
    hiding = _learn_hiding(np.array(features), np.array(responses), hidden, random)
    so_far = Prior({"structure": structure, "hiding": hiding.arrays})

    def forecast(at: int) -> Forecast:
        belief = Belief(grids[at], key_of(grids[at], seed), so_far, odds[at], hiding_bias(hiding, features[at]))
        return belief.forecast(usual_samples(grids[at].cells.size, _SAMPLES))

    forecasts = runner.each("Learning corrections", loaded, forecast)
    return Prior({**so_far._parts, **_learn_corrections(forecasts, truths, random)})
