"""The gentle bend that a curled page or a lens leaves in lines, once perspective is undone."""

from __future__ import annotations

import numpy as np

from reasoner.perception.arrays import Array
from reasoner.perception.edges import Edges
from reasoner.perception.perspective import END_SLACK, STRONG_STEP
from reasoner.perception.views import BEND_POWERS, Bend, projected

# The slopes that are taken for a bend's, at each round of the fit, as multiples of an edge's own slack.
SLACKS = (6, 4, 3, 2, 1.5, 1.5)
# A bend must account for this much more of the edges than straight lines do, and move them by this many pixels.
LEAST_GAIN, LEAST_BOW = 1.15, 1.0
# In sides: the edges that a direction needs, and those that a term must be worth.
LEAST_LENGTH, STIFFNESS = 0.8, 2e-4


def bend_of(level: Edges, upright: Edges, matrix: Array, size: tuple[int, int]) -> Bend | None:
    """Return the bend that explains the slopes which the edges keep after `matrix`, or None if they are straight."""
    side, (x, y) = max(size), projected(matrix, *np.divide(size, 2))
    frame = np.array([[1, 0, -x], [0, 1, -y], [0, 0, side]]) @ matrix
    swap = [1, 0, 2]
    terms = np.array([_terms(upright, frame[swap][:, swap], side), _terms(level, frame, side)])
    return Bend(frame, terms) if terms.any() else None


def _terms(edges: Edges, frame: Array, side: int) -> Array:
    """Return the coefficients of how far the nearly level edges lie below their straight course."""
    ends = edges.along + np.array([[-0.5], [0.5]]) * edges.lengths
    xs, ys = projected(frame, ends, edges.height_at(ends))
    along, across, slopes = xs.mean(axis=0), ys.mean(axis=0), (ys[1] - ys[0]) / (xs[1] - xs[0])
    slack = 2 * END_SLACK / edges.lengths + 0.001
    # The slope of a short edge says little.
    weights = edges.lengths**2 / (edges.lengths.max() * side) * np.minimum(abs(edges.steps) / STRONG_STEP, 1)
    basis = np.array([i * along ** (i - 1) * across**j for i, j in BEND_POWERS])

    def kept(terms: Array, reach: float) -> Array:
        return np.asarray(weights * np.maximum(1 - ((terms @ basis - slopes) / (reach * slack)) ** 2, 0))

    terms = none = np.zeros(len(basis))
    for reach in SLACKS:
        weighted = basis * kept(terms, reach)
        terms = np.linalg.solve(weighted @ basis.T + STIFFNESS * np.eye(len(basis)), weighted @ slopes)
    bent, straight = kept(terms, 1), kept(none, 1)
    if bent.sum() < max(LEAST_LENGTH, LEAST_GAIN * straight.sum()):
        return none
    bows = terms @ np.array([along**i * across**j for i, j in BEND_POWERS])
    return terms if abs(bows[bent > 0]).max() * side >= LEAST_BOW else none
