"""The contest's score, and the estimates that are best for it."""

from __future__ import annotations

import math
from typing import Any

import attrs
import numpy as np

from reasoner.adapters.maze.files import load_numbers
from reasoner.adapters.maze.grids import bad_maze
from reasoner.facts.grid import Array

_MEAN_WEIGHT, _TAIL_WEIGHT, _TAIL_SHARE = 0.2, 0.05, 10


@attrs.frozen
class Score:
    """Each quantity scores up to 0.25."""

    obstacles: float
    reachable: float
    components: float
    path: float

    @property
    def total(self) -> float:
        return self.obstacles + self.reachable + self.components + self.path


def percentage_errors(estimates: Array, truths: Array) -> Array:
    """Signed. The truths are counts, so a truth of zero weighs like one."""
    return np.asarray((estimates - truths) / np.maximum(abs(truths), 1))


def _worst(errors: Array) -> Array:
    return np.sort(errors, axis=0)[-math.ceil(len(errors) / _TAIL_SHARE) :]


def score(predictions: Any, answers: Any) -> Score:
    """For each quantity, 0.2 exp(-mean percentage error) + 0.05 exp(-the mean of the worst tenth). Arrays or paths.

    >>> round(score([[110, 50, 2, 9]], [[100, 50, 2, 9]]).total, 4)
    0.9762
    """
    estimates, truths = load_numbers(predictions, "predictions"), load_numbers(answers, "answers")
    if len(estimates) != len(truths) or not len(truths):
        raise bad_maze(f"there are {len(estimates)} predictions for {len(truths)} answers")
    errors = abs(percentage_errors(estimates, truths))
    parts = _MEAN_WEIGHT * np.exp(-errors.mean(axis=0)) + _TAIL_WEIGHT * np.exp(-_worst(errors).mean(axis=0))
    return Score(*parts.tolist())


def tail_of(estimates: Array, truths: Array) -> Array:
    """The score near these estimates as a loss on one maze: where the worst tenth begins, and its further weight."""
    errors = abs(percentage_errors(estimates, truths))
    worst = _worst(errors)
    further = _TAIL_WEIGHT * _TAIL_SHARE / _MEAN_WEIGHT * np.exp(errors.mean(axis=0) - worst.mean(axis=0))
    return np.stack([worst[0], further])


def loss_and_slope(estimates: Array, truths: Array, begins: Any, further: Any) -> tuple[Array, Array]:
    """The percentage error, with what passes `begins` counted `further` times more; and its derivative."""
    errors = percentage_errors(estimates, truths)
    beyond = np.maximum(abs(errors) - begins, 0)
    return abs(errors) + further * beyond, np.sign(errors) * (1 + further * (beyond > 0)) / np.maximum(abs(truths), 1)


def best_for_score(values: Array, tail: Array) -> Array:
    """For equally likely values of shape (4, n), in rising order: the four estimates with the least of that loss."""
    sizes = np.maximum(values, 1)
    begins, further = tail[0][:, None], np.broadcast_to(tail[1][:, None], values.shape)
    # The loss is a sum of absolute distances from three points for each value, so its least is at their median.
    points = np.concatenate([values, values - begins * sizes, values + begins * sizes], axis=1)
    weights = np.concatenate([1 / sizes, further / sizes / 2, further / sizes / 2], axis=1)
    order = np.argsort(points, axis=1, kind="stable")
    below = np.take_along_axis(weights, order, 1).cumsum(axis=1)
    rows = np.arange(len(values))
    return np.asarray(points[rows, order[rows, (below < below[:, -1:] / 2).sum(axis=1)]])
