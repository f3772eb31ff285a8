"""The layers as one graph with a path for each fitting assignment: sums over its paths, and the likeliest answers.

Where there are too many answers to list, a beam runs over their digits, with proof that it missed none.
"""

import heapq
import math
from collections.abc import Collection, Iterator, Mapping
from itertools import accumulate, count

import numpy as np
from numpy.typing import NDArray

from reasoner._runtime import GaveUp, check_time
from reasoner._runtime.jit import kernel
from reasoner.engines.elimination.layers import Ints, Layer
from reasoner.engines.elimination.paths import without_hidden

Floats = NDArray[np.float64]
# A term this many nats below another is lost in rounding.
_NEGLIGIBLE = 40.0
# Below this, plain products may have underflowed, and the row is done again in logarithms.
_SAFE_TOTAL = 1e-200
# Rows are run side by side, as many as keep the states' weights near the processor.
_MOST_LANES, _CACHED_WEIGHTS = 64, 2**18
MAX_BEAM = 2000
_MOST_ENTRIES = 2_000_000
# Log-probabilities that agree to this many decimals are a tie.
_DECIMALS = 9


# In the kernels, edges come in order of their source; state 0 is the start and the last state the end.
@kernel
def _log_add(one: float, other: float) -> float:
    high, low = (one, other) if one > other else (other, one)
    return high + math.log1p(math.exp(low - high)) if low > high - _NEGLIGIBLE else high


@kernel
def forward(
    sources: Ints, slots: Ints, targets: Ints, states: int, weights: Floats, answers: int, lanes: int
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
def backward(sources: Ints, slots: Ints, targets: Ints, states: int, log_weights: Floats, best_only: bool) -> Floats:
    """For each state, the log-weight of all paths from it to the end, or of the best one."""
    onward = np.empty(states)
    onward.fill(-math.inf)
    onward[-1] = 0.0
    for edge in range(len(sources) - 1, -1, -1):
        through, so_far = log_weights[slots[edge]] + onward[targets[edge]], onward[sources[edge]]
        onward[sources[edge]] = max(so_far, through) if best_only else _log_add(so_far, through)
    return onward


@kernel
def both_ways(sources: Ints, slots: Ints, targets: Ints, states: int, log_weights: Floats) -> tuple[Floats, Floats]:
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


def logarithm(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


class Trellis:
    """Weights are (rows, slots): `slots[name]` is where a layer's values have theirs. The last layer is the answer.

    `loose` says that some assignment of the other variables does not settle the hidden ones.
    """

    def __init__(self, layers: list[Layer]) -> None:
        layers, self.loose = without_hidden(layers)
        used, choices = np.unique(layers[-1].choices, return_inverse=True)
        entries = [layers[-1].entries[choice] for choice in used]
        layers[-1] = layers[-1]._replace(entries=entries, choices=choices.astype(np.int32))
        self.layers = layers
        self.is_empty = not layers[-1].states
        slots = [0, *accumulate(len(layer.entries) for layer in layers)]
        self.slots = {layer.name: slice(*slots[at : at + 2]) for at, layer in enumerate(layers)}
        firsts = [0, *accumulate([1, *(layer.states for layer in layers)])]
        self._states = max(firsts[-1], 2)
        self._edges = (
            np.concatenate([layer.sources + firsts[at] for at, layer in enumerate(layers)]),
            np.concatenate([layer.choices + slots[at] for at, layer in enumerate(layers)]),
            np.concatenate([layer.targets + firsts[at + 1] for at, layer in enumerate(layers)]),
        )

    def weights(self, tables: Mapping[str, Floats], rows: int, neutral: float = 1.0, *, answer: bool = True) -> Floats:
        """The tables side by side; a layer that has none gets `neutral` throughout."""
        weights = np.empty((rows, self.slots[""].stop if answer else self.slots[""].start))
        for name, slot in self.slots.items():
            weights[:, slot] = tables.get(name, neutral)
        return weights

    def distribution(self, tables: Mapping[str, Floats], rows: int) -> tuple[Floats, Floats]:
        """For each row, the probability of each answer, and the logarithm of the evidence's probability."""
        lanes = int(np.clip(_CACHED_WEIGHTS // self._states, 1, min(_MOST_LANES, max(rows, 1))))
        weights = self.weights(tables, rows, answer=False)
        chances, totals = forward(*self._edges, self._states, weights, len(self.layers[-1].entries), lanes)
        evidence = logarithm(totals)
        if len(faint := np.flatnonzero(totals < _SAFE_TOTAL)):
            logs = np.pad(logarithm(weights[faint]), ((0, 0), (0, chances.shape[1])))
            evidence[faint], slopes = self.log_slopes(logs)
            chances[faint] = np.exp(slopes[:, self.slots[""]])
        return chances, evidence

    def log_slopes(self, log_weights: Floats) -> tuple[Floats, Floats]:
        """The log-probability of the evidence, and the logarithms of its derivatives by the weights.

        A derivative times its weight is that value's posterior. Where the evidence is impossible they are zero.
        """
        return both_ways(*self._edges, self._states, log_weights)

    def best_paths(self, log_weights: Floats) -> Iterator[tuple[dict[str, int], float]]:
        """Each layer's choice and the path's log-weight, from the heaviest path down."""
        sources, slots, targets = self._edges
        best = backward(sources, slots, targets, self._states, log_weights, True)
        tiebreak = count()
        # An entry is the best way to finish after some first edges: a path's prefix, and one edge that leaves it.
        queue: list[tuple[float, int, list[int], int, int]] = [(-best[0], 0, [], 0, -1)] if best[0] > -np.inf else []
        while queue:
            check_time()
            cost, _, parent, depth, turn = heapq.heappop(queue)
            path = [*parent[:depth], turn] if turn >= 0 else []
            while len(path) < len(self.layers):
                state = targets[path[-1]] if path else np.int32(0)
                start, end = sources.searchsorted(state), sources.searchsorted(state, "right")
                scores = log_weights[slots[start:end]] + best[targets[start:end]]
                top = int(scores.argmax())
                for at, loss in enumerate((scores[top] - scores).tolist()):
                    if at != top and loss < np.inf:
                        heapq.heappush(queue, (cost + loss, next(tiebreak), path, len(path), int(start) + at))
                path.append(int(start) + top)
            chosen = zip(self.slots.items(), path, strict=True)
            yield {name: int(slots[edge]) - slot.start for (name, slot), edge in chosen}, -float(cost)


def _gathered(join: np.ufunc, values: Floats, groups: Ints, count: int) -> Floats:
    """Along the last axis, the values of each group joined; minus infinity for a group that has none."""
    order = np.argsort(groups, kind="stable")
    present, starts = np.unique(groups[order], return_index=True)
    joined = np.full((*values.shape[:-1], count), -np.inf)
    joined[..., present] = join.reduceat(values[..., order], starts, axis=-1)
    return joined


def _ceilings(trellis: Trellis, log_weights: Floats, asked: Collection[str]) -> list[Floats]:
    """After each layer, for each state, a log-weight that no one way to finish the answer can exceed."""
    ceilings = [np.zeros(1)]
    for layer in trellis.layers[:0:-1]:
        check_time()
        through = log_weights[trellis.slots[layer.name]][layer.choices] + ceilings[-1][layer.targets]
        join = np.maximum if layer.name in asked else np.logaddexp
        ceilings.append(_gathered(join, through, layer.sources, int(layer.sources[-1]) + 1))
    return ceilings[::-1]


def _advanced(reach: Floats, layer: Layer, log_weights: Floats, apart: bool) -> Floats:
    """With `apart`, each row becomes one row for each of the layer's values."""
    through = reach[:, layer.sources] + log_weights[layer.choices]
    groups = layer.targets + layer.states * layer.choices if apart else layer.targets
    count = layer.states * (len(layer.entries) if apart else 1)
    return _gathered(np.logaddexp, through, groups, count).reshape(-1, layer.states)


def likeliest_answers(
    trellis: Trellis, log_weights: Floats, asked: Collection[str]
) -> tuple[list[tuple[dict[str, int], float]], bool]:
    """The asked layers' choices with their log-weights, best first, and whether these are all that are possible."""
    widest = max(len(layer.entries) * layer.states + len(layer.sources) for layer in trellis.layers)
    if not (beam := min(MAX_BEAM, _MOST_ENTRIES // widest)):
        raise GaveUp("the asked quantity has too many values to search")
    reach, chosen, dropped = np.zeros((1, 1)), np.zeros((1, 0), np.intp), -np.inf
    for layer, ceiling in zip(trellis.layers, _ceilings(trellis, log_weights, asked), strict=True):
        check_time()
        reach = _advanced(reach, layer, log_weights[trellis.slots[layer.name]], layer.name in asked)
        if layer.name in asked:
            promise = np.logaddexp.reduce(reach + ceiling, axis=1)
            # Among equals, the one that leans on fewest states comes nearest to its ceiling.
            ranked = np.lexsort((-(reach + ceiling).max(axis=1), -promise.round(_DECIMALS)))
            ranked = ranked[promise[ranked] > -np.inf]
            dropped = max(dropped, promise[ranked[beam:]].max(initial=-np.inf))
            parents, choices = np.divmod(ranked[:beam], len(layer.entries))
            reach, chosen = reach[ranked[:beam]], np.column_stack([chosen[parents], choices])
    names = [layer.name for layer in trellis.layers if layer.name in asked]
    proven = [at for at in np.argsort(-reach[:, 0], kind="stable") if reach[at, 0] >= dropped - 10.0**-_DECIMALS]
    if not proven:
        raise GaveUp("the asked quantity has too many values of like probability to find the most probable")
    found = [(dict(zip(names, chosen[at].tolist(), strict=True)), float(reach[at, 0])) for at in proven]
    return found, dropped == -np.inf
