"""Counting and optimising by elimination, for finite constraints that have few states. Else it raises `TooWide`."""

from collections.abc import Sequence

import numpy as np

from reasoner._runtime import check_time
from reasoner._terms import VARIABLE_OPS, Domains, Term, walk
from reasoner._terms.sums import common_denominator, linear_form
from reasoner.engines.elimination.gates import Column, size_of, type_for
from reasoner.engines.elimination.layers import Layer, TooWide, eliminated
from reasoner.engines.elimination.paths import without_hidden
from reasoner.engines.elimination.wiring import Wiring, has_gate

__all__ = ["TooWide", "count", "lowest"]

_MOST_VALUES = 100_000


def _layers(
    wiring: Wiring, constraints: Sequence[Term], parts: Sequence[Term], share: float
) -> tuple[list[Layer], list[str]]:
    """Return the layers, and the name of the one that has each part's value."""
    names = sorted({name for term in (*constraints, *parts) for name in term.names})
    sizes = (wiring.domains[name].size or 0 for name in names)
    if max(sizes, default=0) > _MOST_VALUES or not all(map(has_gate, walk(*constraints, *parts))):
        raise TooWide
    for part in parts:
        if part.op in VARIABLE_OPS:
            wiring.add(part.atom, "given", wiring.domains[part.atom].values())
    homes = [part.atom if part.op in VARIABLE_OPS else f"`{at}" for at, part in enumerate(parts)]
    early = {home: wiring.gate(part) for home, part in zip(homes, parts, strict=True) if part.op not in VARIABLE_OPS}
    required = list(map(wiring.gate, constraints))
    return eliminated(required, [*wiring.variables.values()], early, [], share), homes


def count(domains: Domains, constraints: Sequence[Term], parts: Sequence[Term], share: float) -> int:
    """Return how many combinations of values the parts take. `share` is how much of the memory limit may be used."""
    layers, _ = _layers(Wiring(domains), constraints, list(dict.fromkeys(parts)), share)
    ways: Column = np.ones(1, np.int64)
    for layer in without_hidden(layers, share)[0]:
        check_time()
        onward: Column = np.zeros(layer.states, type_for(int(ways.sum()) * len(layer.entries)))
        np.add.at(onward, layer.targets, ways[layer.sources].astype(onward.dtype))
        ways = onward
    return int(ways.sum())


def lowest(domains: Domains, constraints: Sequence[Term], term: Term, share: float) -> dict[str, Term] | None:
    """Return values that make the term least: the shortest path, where each part of the sum costs in its own layer."""
    wiring, weights = Wiring(domains), linear_form(term)[0]
    layers, homes = _layers(wiring, constraints, list(weights), share)
    if not layers[-1].states:
        return None
    factors = dict(zip(homes, weights.values(), strict=True))
    costs = [
        [factors.get(layer.name, 0) * (entry[0] if isinstance(entry, tuple) else entry) for entry in layer.entries]
        if layer.name
        else [0]
        for layer in layers
    ]
    scale = common_denominator(*(cost for row in costs for cost in row))
    kind = type_for(sum(size_of((int(min(row) * scale), int(max(row) * scale))) for row in costs))
    best: Column = np.zeros(1, kind)
    taken = []
    for layer, row in zip(layers, costs, strict=True):
        check_time()
        through = best[layer.sources] + np.array([int(cost * scale) for cost in row], kind)[layer.choices]
        best, edges = np.empty(layer.states, kind), np.empty(layer.states, np.intp)
        best[layer.targets] = through
        np.minimum.at(best, layer.targets, through)
        shortest = np.flatnonzero(through == best[layer.targets])
        edges[layer.targets[shortest]] = shortest
        taken.append(edges)
    found, state = {}, 0
    for layer, edges in zip(reversed(layers), reversed(taken), strict=True):
        if layer.name in wiring.values:
            found[layer.name] = wiring.values[layer.name][layer.choices[edges[state]]]
        state = layer.sources[edges[state]]
    return found
