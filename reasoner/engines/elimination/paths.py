"""Layers tidied, so that their paths are the fitting assignments of the variables that are not hidden."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from reasoner._runtime import check_time
from reasoner.engines.elimination.layers import MEMORY_LIMIT, Layer, TooWide

_SET_MEMBER_BYTES = 200


def without_hidden(layers: list[Layer], share: float = 1.0) -> tuple[list[Layer], bool]:
    """Return the tidied layers, and whether some assignment left a choice among the hidden variables' values."""
    _trim(layers)
    loose = False
    for at, layer in enumerate(layers):
        if layer.role == "hidden":
            loose |= bool(branches(layer).any())
            layers[at] = layer._replace(entries=[None], choices=np.zeros_like(layer.choices))
    return list(_with_alternatives_joined(layers, share)) if loose else layers, loose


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


def _with_alternatives_joined(layers: Sequence[Layer], share: float) -> Iterator[Layer]:
    """The subset construction: an assignment counts once, however many values of the hidden variables fit it."""
    frontier, budget = [frozenset({0})], share * MEMORY_LIMIT // _SET_MEMBER_BYTES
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
