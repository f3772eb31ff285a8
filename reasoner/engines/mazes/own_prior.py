"""Chances for unseen cells from nothing but the maze's own known cells."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from reasoner.facts.grid import UNSEEN, WALL, Array, framed

# Neighbours that share one weight: at the sides, at the corners, and two steps along.
_RINGS = (
    ((0, 1), (0, -1), (1, 0), (-1, 0)),
    ((1, 1), (1, -1), (-1, 1), (-1, -1)),
    ((0, 2), (0, -2), (2, 0), (-2, 0)),
)
_MOST_EXAMPLES = 20_000
# Fewer known cells than this cannot show a pattern.
_FEWEST_EXAMPLES = 100
_RIDGE = 2.0
_NEWTON_STEPS = 6


def own_chances(cells: Array) -> Array:
    """For each unseen cell: the density of walls, or a regression on its neighbours where they clearly tell more."""
    known = (cells != UNSEEN).ravel()
    examples = np.flatnonzero(known)
    examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
    is_wall = (cells == WALL).ravel()
    walls = is_wall[examples]
    density = (is_wall.sum() + 1) / (known.sum() + 2)
    level = np.full(cells.size - known.sum(), density)
    if len(examples) < _FEWEST_EXAMPLES:
        return level

    height, width = cells.shape
    excess = framed(np.where(cells == UNSEEN, 0, (cells == WALL) - density), 0, 2)

    def total(values: Array, ring: Sequence[tuple[int, int]]) -> Array:
        return np.asarray(sum(values[2 + r : 2 + r + height, 2 + c : 2 + c + width] for r, c in ring))

    # In place of a constant, which would move a cell with no known neighbour off the density.
    known_sides = total(framed((cells != UNSEEN) / 4, 0, 2), _RINGS[0])
    features = np.stack([known_sides, *(total(excess, ring) for ring in _RINGS)], axis=-1).reshape(cells.size, -1)
    seen, base, weights = features[examples], math.log(density / (1 - density)), np.zeros(features.shape[1])

    def misfit(weights: Array) -> float:
        odds = base + seen @ weights
        return float(np.logaddexp(0, np.where(walls, -odds, odds)).sum() + _RIDGE * weights @ weights / 2)

    plain = misfit(weights)
    for _ in range(_NEWTON_STEPS):
        chances = expit(base + seen @ weights)
        curvature = (seen.T * (chances * (1 - chances))) @ seen + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, seen.T @ (walls - chances) - _RIDGE * weights)
    # Schwarz's criterion, doubled because each pair of neighbours is counted from both ends.
    if plain - misfit(weights) < len(_RINGS) * math.log(len(examples)):
        return level
    return np.asarray(expit(base + features[~known] @ weights))
