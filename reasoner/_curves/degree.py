"""The degree of the polynomial that a stroke shows; or why it shows none, such as a lookalike that fits better."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from reasoner._curves.rounding import Rounding
from reasoner._curves.samples import PRECISE, Floats, Samples
from reasoner._runtime import GaveUp

# A misfit that falls to this share is a better explanation of the stroke, not merely a more pliant one.
SHARP_DROP = 0.5
_AS_GOOD = 1.3
_PLOTTED, _NOISE, _ROUGH = 0.15, 0.3, 1.5
_GAIN_PER_COEFFICIENT = 2.6
_GRID = 24
_REFINEMENTS = 3
_RIDGE = 1e-12
# An ellipse of which less than this share of its upright radius is seen could as well be a parabola.
_LEAST_ARC_HEIGHT = 0.5


def drawn_degree(samples: Samples) -> int:
    """The least degree that follows the stroke, unless a higher one fits far better and is far simpler."""
    least = samples.least_degree()
    if least is None:
        raise GaveUp(f"the drawn curve is not a polynomial of degree {samples.degrees[-1]} or less")
    chosen, exact = least, False
    if higher := list(_sharp_drops(samples, least)):
        plain = Rounding(samples, least).best()
        is_rough = samples.fit(least).misfit > _ROUGH
        for degree in higher:
            # A sketch of the least degree is better fitted by a higher one too, but never as well as a plot is.
            if is_rough or plain.freedom or samples.fit(degree).misfit < _PLOTTED:
                run = (rounding := Rounding(samples, degree)).best()
                least_gain = _GAIN_PER_COEFFICIENT * (degree + 1 - len(samples.unscaled[:1]))
                if (
                    exact := not run.freedom
                    and run.gain >= max(least_gain, plain.gain)
                    and rounding.is_of_full_degree(run)
                ):
                    chosen = degree
                    break
        if is_rough and not exact and not plain.moves:
            _refuse_lookalike(samples, least)
            chosen = higher[0]  # where nothing is simple, the closer fit is all that there is to go by
    _refuse_lookalike(samples, chosen, must_beat=chosen > (4 if exact else 2))
    return chosen


def _sharp_drops(samples: Samples, least: int) -> Iterator[int]:
    for degree in samples.degrees[least + 1 :]:
        before = samples.fit(degree - 1).misfit
        if before < _NOISE:
            return
        if samples.fit(degree).misfit < min(SHARP_DROP * before, PRECISE):
            yield degree


def _refuse_lookalike(samples: Samples, degree: int, *, must_beat: bool = False) -> None:
    """With `must_beat`, the polynomial also loses to a curve that fits as well with fewer parameters."""
    misfit = samples.fit(degree).misfit
    is_sketch = misfit > (_PLOTTED if degree > 1 else PRECISE)
    if is_sketch or must_beat:
        rival = closest_lookalike(samples)
        better = is_sketch and rival.misfit < SHARP_DROP * misfit
        if better or (must_beat and rival.parameters <= degree and rival.misfit < _AS_GOOD * max(misfit, PRECISE)):
            raise GaveUp(f"the drawn curve looks like {rival.name}, not a polynomial")


def check_stated_degree(samples: Samples, degree: int) -> list[str]:
    """Why the stroke allows no answer, if it is clearly of another degree. A stroke that is unclear stops the call."""
    if degree not in samples.degrees:
        return []
    if samples.fit(degree).follows:
        # With coefficients to spare, a polynomial can follow anything smooth.
        _refuse_lookalike(samples, degree, must_beat=degree > 3 and samples.fit(degree - 1).follows)
        return []
    reason = f"the drawn curve is not a polynomial of degree {degree}"
    if samples.fit(drawn_degree(samples)).misfit > PRECISE:
        raise GaveUp(reason)
    return [reason]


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
