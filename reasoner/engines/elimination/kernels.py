"""Passes over a trellis. Its edges come in order of their source; state 0 is the start and the last state the end."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from reasoner._runtime.jit import kernel

Floats = NDArray[np.float64]
Numbers = NDArray[np.int32]

# A term this many nats below another is lost in rounding.
_NEGLIGIBLE = 40.0


@kernel
def _log_add(one: float, other: float) -> float:
    high, low = (one, other) if one > other else (other, one)
    return high + math.log1p(math.exp(low - high)) if low > high - _NEGLIGIBLE else high


@kernel
def forward(
    sources: Numbers, slots: Numbers, targets: Numbers, states: int, weights: Floats, answers: int, lanes: int
) -> tuple[Floats, Floats]:
    """Each answer's share of the total weight, and that total. The answers' slots follow those in `weights`.

    `lanes` rows go side by side. Flat arrays and unsigned indices let the compiler use vector instructions on them.
    """
    rows, width = weights.shape
    shares, totals, stride = np.empty((answers, rows)), np.zeros(rows), np.uint64(lanes)
    reach, local = np.empty((states + answers) * lanes), np.ones((width + answers) * lanes)
    for first in range(0, rows, lanes):
        used = min(lanes, rows - first)
        for lane in range(used):
            for slot in range(width):
                local[np.uint64(slot * lanes + lane)] = weights[np.uint64(first + lane), slot]
        reach.fill(0.0)
        reach[:lanes].fill(1.0)
        for edge in range(len(sources)):
            source, weight = np.uint64(sources[edge]) * stride, np.uint64(slots[edge]) * stride
            target = np.uint64(targets[edge] if slots[edge] < width else states + slots[edge] - width) * stride
            for step in range(stride):
                reach[target + step] += reach[source + step] * local[weight + step]
        total = totals[first:]
        for answer in range(answers):
            found = reach[(states + answer) * lanes :]
            for lane in range(used):
                total[lane] += found[lane]
        for answer in range(answers):
            found, share = reach[(states + answer) * lanes :], shares[answer, first:]
            for lane in range(used):
                share[lane] = found[lane] / total[lane]
    return shares.T, totals


@kernel
def backward(
    sources: Numbers, slots: Numbers, targets: Numbers, states: int, log_weights: Floats, best_only: bool
) -> Floats:
    """For each state, the log-weight of all paths from it to the end, or of the best one."""
    onward = np.empty(states)
    onward.fill(-math.inf)
    onward[-1] = 0.0
    for edge in range(len(sources) - 1, -1, -1):
        through, so_far = log_weights[slots[edge]] + onward[targets[edge]], onward[sources[edge]]
        onward[sources[edge]] = max(so_far, through) if best_only else _log_add(so_far, through)
    return onward


@kernel
def both_ways(
    sources: Numbers, slots: Numbers, targets: Numbers, states: int, log_weights: Floats
) -> tuple[Floats, Floats]:
    totals, slopes, reach = np.empty(len(log_weights)), np.empty(log_weights.shape), np.empty(states)
    slopes.fill(-math.inf)
    for row in range(len(log_weights)):
        onward = backward(sources, slots, targets, states, log_weights[row], row < 0)
        totals[row] = onward[0]
        if onward[0] > -math.inf:
            reach.fill(-math.inf)
            reach[0] = -onward[0]
            for edge in range(len(sources)):
                here, slot, target = reach[sources[edge]], slots[edge], targets[edge]
                reach[target] = _log_add(reach[target], here + log_weights[row, slot])
                slopes[row, slot] = _log_add(slopes[row, slot], here + onward[target])
    return totals, slopes


@kernel
def first_bad_row(table: Floats, slack: float) -> int:
    """The first row that is not probabilities adding up to 1, or -1."""
    for row in range(table.shape[0]):
        total = 0.0
        for at in range(table.shape[1]):
            total += table[row, at] if table[row, at] >= 0 else math.inf
        if not abs(total - 1) <= slack:
            return row
    return -1
