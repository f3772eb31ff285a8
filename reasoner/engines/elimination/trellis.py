"""The layers as one graph with a path for each fitting assignment, and the sums over its paths."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, count

import numpy as np
from numpy.typing import NDArray

from reasoner._runtime.deadline import check_time
from reasoner.engines.elimination import kernels
from reasoner.engines.elimination.layers import MEMORY_LIMIT, Layer, TooWide

# Below this, plain products may have underflowed, and the row is done again in logarithms.
_SAFE_TOTAL = 1e-200
# Rows are run side by side, as many as keep the states' weights near the processor.
_MOST_LANES, _CACHED_WEIGHTS = 64, 2**18
_SET_MEMBER_BYTES = 200

Floats = NDArray[np.float64]


def logarithm(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


def _trim(layers: list[Layer]) -> None:
    """Drop the states from which no path reaches the end."""
    reaching = np.ones(layers[-1].states, np.bool_)
    for at in reversed(range(len(layers))):
        check_time()
        layer = layers[at]
        if not reaching.all():
            kept, numbers = reaching[layer.targets], np.cumsum(reaching, dtype=np.int32) - np.int32(1)
            edges = layer.sources[kept], layer.choices[kept], numbers[layer.targets[kept]]
            layer = Layer(layer.name, layer.role, layer.entries, *edges, int(reaching.sum()))
        reaching = np.zeros(layers[at - 1].states if at else 1, np.bool_)
        reaching[layer.sources] = True
        layers[at] = layer._replace(sources=(np.cumsum(reaching, dtype=np.int32) - np.int32(1))[layer.sources])


def branches(layer: Layer) -> NDArray[np.bool_]:
    """The edges that share their source with the one before."""
    return np.asarray(np.diff(layer.sources, prepend=-1) == 0)


def _with_alternatives_joined(layers: Sequence[Layer]) -> Iterator[Layer]:
    """The subset construction: an assignment counts once, however many values of the hidden variables fit it."""
    frontier, budget = [frozenset({0})], MEMORY_LIMIT // _SET_MEMBER_BYTES
    for layer in layers:
        onward: dict[int, list[tuple[int, int]]] = {}
        for source, *edge in zip(layer.sources.tolist(), layer.choices.tolist(), layer.targets.tolist(), strict=True):
            onward.setdefault(source, []).append((edge[0], edge[1]))
        numbers: dict[frozenset[int], int] = {}
        edges = []
        for number, members in enumerate(frontier):
            check_time()
            reached: dict[int, set[int]] = {}
            for choice, target in (edge for member in members for edge in onward[member]):
                reached.setdefault(choice, set()).add(target)
            for choice, targets in sorted(reached.items()):
                edges.append((number, choice, numbers.setdefault(frozenset(targets), len(numbers))))
                budget -= len(targets)
            if budget < 0:
                raise TooWide
        frontier = list(numbers)
        sources, choices, ends = np.array(edges, np.int32).T
        yield Layer(layer.name, layer.role, layer.entries, sources, choices, ends, len(frontier))


class Trellis:
    """Weights are (rows, slots): `slots[name]` is where a layer's values have theirs. The last layer is the answer.

    `loose` says that some assignment of the other variables does not settle the hidden ones.
    """

    def __init__(self, layers: list[Layer]) -> None:
        _trim(layers)
        self.loose = False
        for at, layer in enumerate(layers):
            if layer.role == "hidden":
                self.loose |= bool(branches(layer).any())
                layers[at] = layer._replace(entries=[None], choices=np.zeros_like(layer.choices))
        if self.loose:
            layers = list(_with_alternatives_joined(layers))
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
        chances, totals = kernels.forward(*self._edges, self._states, weights, len(self.layers[-1].entries), lanes)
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
        return kernels.both_ways(*self._edges, self._states, log_weights)

    def best_paths(self, log_weights: Floats) -> Iterator[tuple[dict[str, int], float]]:
        """Each layer's choice and the path's log-weight, from the heaviest path down."""
        sources, slots, targets = self._edges
        best = kernels.backward(sources, slots, targets, self._states, log_weights, True)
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
