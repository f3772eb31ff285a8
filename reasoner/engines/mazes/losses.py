"""The point estimate that is best for a loss, and its sampling error."""

from __future__ import annotations

import math

import numpy as np

from reasoner.engines.mazes.kernels import Array
from reasoner.engines.mazes.sampling import GROUPS
from reasoner.facts.cells import Loss


def best_estimate(values: Array, weights: Array, loss: Loss) -> float:
    """For distinct values in rising order: their mean, their median, or their median weighted by 1 / |value|."""
    if loss == "squared":
        return float(values @ weights / weights.sum())
    if loss == "percentage" and values.any():
        # Zero has no percentage error, so it counts like the smallest value that has one.
        weights = weights / np.maximum(abs(values), abs(values[values != 0]).min())
    below = weights.cumsum()
    return float(values[np.searchsorted(below, below[-1] / 2)])


def sampling_error(values: Array, which: Array, weights: Array, groups: Array, loss: Loss) -> float:
    """By the jackknife: how the estimate moves as each group is left out. Sample k has `values[which[k]]`."""
    by_group = np.bincount(groups * len(values) + which, weights, GROUPS * len(values)).reshape(GROUPS, -1)
    if np.count_nonzero(by_group.any(axis=1)) < 2:
        return float(np.ptp(values))
    without = [best_estimate(values, np.delete(by_group, group, 0).sum(axis=0), loss) for group in range(GROUPS)]
    return float(np.std(without) * math.sqrt(GROUPS - 1))
