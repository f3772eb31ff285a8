"""The point estimate that is best for a loss, and its sampling error."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from reasoner._runtime import GaveUp
from reasoner.facts.queries import Loss

Array = NDArray[Any]
# Independent parts of a sample; how much they differ gives the sampling error.
GROUPS = 16


def flattened(value: Any) -> list[Any]:
    return [one for part in value for one in flattened(part)] if isinstance(value, tuple) else [value]


def as_float(value: Any) -> float:
    if getattr(value, "free_symbols", None):
        raise GaveUp(f"{value} is a formula, which cannot be estimated")
    return float(value)


def estimate(values: Array, weights: Array, loss: Loss, exact: Callable[[int], Any]) -> Any:
    """Return the best estimate as users get it. `exact` gives the value at an index exactly."""
    if not np.isfinite(values).all():
        raise GaveUp("the values are too large to weigh")
    best = best_estimate(values, weights, loss)
    return sympy.Float(best) if loss == "squared" else exact(int(np.searchsorted(values, best)))


def _for_loss(values: Array, weights: Array, loss: Loss) -> Array:
    if loss != "percentage" or not values.any():
        return weights
    # Zero has no percentage error, so it counts like the smallest value that has one.
    return np.asarray(weights / np.maximum(abs(values), abs(values[values != 0]).min()))


def _quantile(values: Array, weights: Array, level: float) -> float:
    below = weights.cumsum()
    return float(values[np.searchsorted(below, below[-1] * min(level, 1))])


def best_estimate(values: Array, weights: Array, loss: Loss) -> float:
    """For values in rising order: their mean, their median, or their median weighted by 1 / |value|."""
    if loss == "squared":
        return float(values @ weights / weights.sum())
    return _quantile(values, _for_loss(values, weights, loss), 0.5)


def error_of_mean(values: Array, weights: Array, groups: Array) -> float:
    """The standard error of a weighted mean, from how its independent groups differ."""
    weights = weights / weights.sum()
    sums = np.bincount(groups, weights * (values - values @ weights), GROUPS)
    shares = np.bincount(groups, weights, GROUPS)
    # With all the weight in one group nothing shows the error, so the values' own spread stands in.
    if (independence := 1 - shares @ shares) < 1e-9:
        return float(values.std())
    return math.sqrt(sums @ sums / independence)


def sampling_error(values: Array, which: Array, weights: Array, groups: Array, loss: Loss) -> float:
    """Sample k has `values[which[k]]`. A median's error is a quarter of its 95% interval, by Woodruff's method."""
    if loss == "squared":
        return error_of_mean(values[which], weights, groups)
    weights = _for_loss(values[which], weights, loss)
    totals = np.bincount(which, weights)
    median = _quantile(values, totals, 0.5)
    sides = values[which] <= median, values[which] < median
    error = max(error_of_mean(1.0 * side, weights, groups) for side in sides)
    return (_quantile(values, totals, 0.5 + 2 * error) - _quantile(values, totals, 0.5 - 2 * error)) / 4
