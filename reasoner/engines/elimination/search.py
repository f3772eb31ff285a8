"""The most probable of too many answers to list: a beam over their digits, with proof that it missed none."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from reasoner._runtime.deadline import GaveUp, check_time
from reasoner.engines.elimination.layers import Layer, Numbers
from reasoner.engines.elimination.trellis import Floats, Trellis

MAX_BEAM = 2000
_MOST_ENTRIES = 2_000_000
# Log-probabilities that agree to this many decimals are a tie.
_DECIMALS = 9


def _gathered(join: np.ufunc, values: Floats, groups: Numbers, count: int) -> Floats:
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
