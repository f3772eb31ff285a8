"""Curves that a polynomial can imitate but that are none: each is fitted to the stroke, to see if it does better."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from reasoner._curves.samples import Floats, Samples

_GRID = 24
_REFINEMENTS = 3
_RIDGE = 1e-12
# An ellipse of which less than this share of its upright radius is seen could as well be a parabola.
_LEAST_ARC_HEIGHT = 0.5


class Lookalike(NamedTuple):
    misfit: float
    name: str
    parameters: int


def _beyond_end(t: Floats, k: Floats) -> Floats:
    """The distance to a place outside the stroke: on the left for positive k, and the nearer the larger k is."""
    return np.asarray(1 + np.where(k < 0, -t, t) + np.exp(-np.abs(k)))


# A name, the range of the one parameter that is not linear, and the columns beside a constant.
_FAMILIES: tuple[tuple[str, tuple[float, float], Callable[[Floats, Floats], list[Floats]]], ...] = (
    ("a sine wave", (2.0, 20.0), lambda t, k: [np.sin(k * t), np.cos(k * t)]),
    ("an exponential", (-12.0, 12.0), lambda t, k: [np.exp(k * t - np.abs(k))]),
    ("a logarithm", (-7.0, 7.0), lambda t, k: [np.log(_beyond_end(t, k))]),
    ("a square root", (-7.0, 7.0), lambda t, k: [np.sqrt(_beyond_end(t, k))]),
    ("a hyperbola", (-7.0, 7.0), lambda t, k: [1 / _beyond_end(t, k)]),
    ("two straight pieces", (-0.9, 0.9), lambda t, k: [np.abs(t - k), t + 0 * k]),
)


def closest_lookalike(samples: Samples) -> Lookalike:
    return min((*_families(samples), *_ellipse(samples)))


def _families(samples: Samples) -> Iterator[Lookalike]:
    heights = samples.y * samples.weights
    for name, (low, high), columns in _FAMILIES:
        for _ in range(_REFINEMENTS):
            tried = np.linspace(low, high, _GRID)
            parts = columns(samples.t, tried[:, None])
            design = np.stack([np.ones_like(parts[0]), *parts], axis=1) * samples.weights
            normal = design @ design.transpose(0, 2, 1)
            normal += _RIDGE * normal[:, :1, :1] * np.eye(len(parts) + 1)
            solved = np.linalg.solve(normal, (design @ heights)[..., None])
            misfits = samples.misfit((solved * design).sum(axis=1) - heights)
            best = int(misfits.argmin())
            low, high = tried[max(best - 1, 0)], tried[min(best + 1, _GRID - 1)]
        yield Lookalike(float(misfits[best]), name, len(parts) + 2)


def _ellipse(samples: Samples) -> Iterator[Lookalike]:
    """Fitted as u^2 + a v^2 + b u + c v + d = 0."""
    u, v = samples.x / samples.precision[0], samples.y / samples.precision[1]
    u, v = u - u.mean(), v - v.mean()
    design = np.column_stack([v**2, u, v, np.ones_like(u)])
    a, b, c, d = solved = np.linalg.lstsq(design, -(u**2))[0]
    if a > 0 and np.ptp(v) ** 2 >= _LEAST_ARC_HEIGHT**2 * (b**2 / 4 + c**2 / (4 * a) - d) / a:
        distances = (u**2 + design @ solved) / np.maximum(np.hypot(2 * u + b, 2 * a * v + c), _RIDGE)
        yield Lookalike(float(samples.misfit(distances)), "an arc of a circle or an ellipse", 4)
