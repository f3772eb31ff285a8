"""Fitting polynomials to a stroke's samples, by distance across the stroke and unmoved by stray samples.

Distances are in units of the samples' precision, which is about a pixel. Fits are in `t`, which runs from -1 to 1
along the stroke's width, as powers of x would be ill-conditioned far from the origin.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Pair = Sequence[float]
Pairs = Sequence[Pair] | Floats
MAX_FITTED_DEGREE = 9
# Below this misfit, a fit is as good as the tracing.
PRECISE = 0.5
# A fit follows a stroke if all but a few stray samples are within this share of the tolerance.
FOLLOWING_SHARE = 0.75
MAX_STRAY_SHARE = 0.06
_MAX_SAMPLES = 240
# The direction at a sample is taken from neighbours this share of the stroke away.
_DIRECTION_REACH = 0.012
_LEAP = 3
_LEAST_WEIGHT = 0.005
_REWEIGHTINGS = 3
# Samples lose half their weight at this many times the median distance.
_ROBUST_WIDTH = 4.0
_LEAST_SPREAD = 0.05
# The error of a fit is that of so few independent samples, beyond its degree: errors run together along a stroke.
_INDEPENDENT_SAMPLES = 3
_LEAST_SHAPE_ERROR, _SHAPE_ERROR_PER_MISFIT = 0.2, 1.5
# A sketch that is smooth, and only just not a polynomial, is still misplaced by a pixel or so.
_LEAST_PLACING_ERROR, _PLACING_ERROR_PER_MISFIT, _SKETCH_PLACING_ERROR = 0.35, 5.0, 1.0
_TINY = 1e-12
_SPARE_BANDS = 3
# Bands enough to show that a stroke is of another degree.
_MANY = 16


class Band(NamedTuple):
    """At `x`, the graph is within `reach` of `y`."""

    x: Fraction
    y: Fraction
    reach: Fraction


class Fit(NamedTuple):
    """`coefficients` are in t. `design` is the weighted least-squares matrix that gave them."""

    coefficients: Floats
    design: Floats
    strays: NDArray[np.bool_]
    misfit: float

    @property
    def follows(self) -> bool:
        return bool(self.strays.mean() <= MAX_STRAY_SHARE)


class Samples:
    """Points along a drawn curve, with the fits to them. `Stroke` describes the arguments."""

    def __init__(self, points: Pairs, precision: Pair, tolerance: Pair, dots: Pairs = (), unscaled: str = "") -> None:
        self.dots, self.unscaled = dots, unscaled
        given = np.asarray(points, dtype=float)
        given = given[np.linspace(0, len(given) - 1, min(len(given), _MAX_SAMPLES)).round().astype(int)]
        self.x, self.y = given.T
        self.precision, self.tolerance = tuple(precision), tuple(tolerance)
        self.middle, self.half_width = (self.x.max() + self.x.min()) / 2, np.ptp(self.x) / 2 or precision[0]
        self.t: Floats = (self.x - self.middle) / self.half_width
        self.allowance = min(tolerance[0] / precision[0], tolerance[1] / precision[1])
        reach, at = max(round(len(given) * _DIRECTION_REACH), 1), np.arange(len(given))
        ahead, behind = ((given[np.clip(at + step, 0, at[-1])] - given) / precision for step in (reach, -reach))
        forward, backward = np.hypot(*ahead.T)[:, None], np.hypot(*behind.T)[:, None]
        # A leap to another piece of the curve says nothing of the direction here.
        ahead *= (forward <= _LEAP * backward) | (backward == 0)
        behind *= (backward <= _LEAP * forward) | (forward == 0)
        across, up = (ahead - behind).T
        # A difference in height, times this, is a distance across the stroke.
        level = np.abs(across) / np.maximum(np.hypot(across, up), np.finfo(float).tiny)
        self.weights: Floats = np.maximum(level, _LEAST_WEIGHT) / precision[1]
        self._fits: dict[int, Fit] = {}
        self._known_bands: dict[tuple[int | None, tuple[Fraction, ...]], list[Band]] = {}

    def misfit(self, distances: Floats) -> Floats:
        """The root mean square along the last axis, less the share that may be strays."""
        kept = math.ceil(distances.shape[-1] * (1 - MAX_STRAY_SHARE / 2))
        return np.asarray(np.sqrt(np.mean(np.sort(distances**2)[..., :kept], axis=-1)))

    def fit(self, degree: int) -> Fit:
        if degree not in self._fits:
            design = np.vander(self.t, degree + 1, increasing=True) * self.weights[:, None]
            heights, trust = self.y * self.weights, np.ones(len(self.t))
            for _ in range(_REWEIGHTINGS):
                trusted = design * trust[:, None], heights * trust
                coefficients = np.linalg.lstsq(*trusted)[0].astype(float)
                distances = np.abs(design @ coefficients - heights)
                spread = max(np.partition(distances, len(distances) // 2)[len(distances) // 2], _LEAST_SPREAD)
                trust = 1 / np.hypot(1, distances / (_ROBUST_WIDTH * spread))
            strays = distances > FOLLOWING_SHARE * self.allowance
            self._fits[degree] = Fit(coefficients, trusted[0], strays, float(self.misfit(distances)))
        return self._fits[degree]

    def whitening(self, degree: int) -> Floats:
        """Turns a fit's error, in its coefficients, into independent errors of size one.

        The stroke's shape is off by about its misfit. The whole of it may also be shifted and stretched.
        """
        fit = self.fit(degree)
        shape = math.hypot(_LEAST_SHAPE_ERROR, _SHAPE_ERROR_PER_MISFIT * fit.misfit)
        shape *= math.sqrt(len(self.t) / (degree + _INDEPENDENT_SAMPLES))
        placing = math.hypot(_LEAST_PLACING_ERROR, min(_PLACING_ERROR_PER_MISFIT * fit.misfit, _SKETCH_PLACING_ERROR))
        across, up = placing * self.precision[0] / self.half_width, placing * self.precision[1]
        stretched, level = fit.coefficients * np.arange(degree + 1), np.eye(degree + 1)[0]
        lifted = (fit.coefficients - level * (self.y.max() + self.y.min()) / 2) / max(np.ptp(self.y) / 2, up)
        moved = [across * np.roll(stretched, -1), across * stretched, up * level, up * lifted]
        _, sizes, directions = np.linalg.svd(fit.design, full_matrices=False)
        errors = np.column_stack([shape * directions.T / np.maximum(sizes, sizes[0] * _TINY), *moved])
        directions, sizes, _ = np.linalg.svd(errors, full_matrices=False)
        return np.asarray(directions.T / sizes[:, None])

    @property
    def degrees(self) -> range:
        """Those that the samples are enough to test."""
        return range(min(MAX_FITTED_DEGREE, len(self.t) // 2) + 1)

    def least_degree(self) -> int | None:
        return next((degree for degree in self.degrees if self.fit(degree).follows), None)

    def bands(self, degree: int | None, places: tuple[Fraction, ...]) -> list[Band]:
        """Bands along the whole stroke for a polynomial of this degree, the most telling first, then at `places`."""
        if (degree, places) not in self._known_bands:
            follows = degree is not None and degree in self.degrees and self.fit(degree).follows
            own = degree if follows else self.least_degree()
            kept = np.ones(len(self.x), bool) if own is None else ~self.fit(own).strays
            order = np.argsort(self.x[kept])
            x, y = self.x[kept][order], self.y[kept][order]
            chosen = [] if degree is None else self._spread(x, degree if own == degree else max(degree, _MANY))
            bands = (self._band(x, y, place) for place in dict.fromkeys([*chosen, *places]))
            self._known_bands[degree, places] = [band for band in bands if band]
        return self._known_bands[degree, places]

    def _spread(self, x: Floats, degree: int) -> list[Fraction]:
        """Chebyshev's points, where a polynomial is held best, and a few between them."""
        inset = min(self.tolerance[0], (x[-1] - x[0]) / 8)
        inner = x[(x >= x[0] + inset) & (x <= x[-1] - inset)]
        inner = inner if len(inner) > degree + _SPARE_BANDS else x
        angles = [*np.linspace(0, 1, degree + 1), *(np.arange(_SPARE_BANDS) + 0.6) / _SPARE_BANDS]
        wanted = inner[0] + (inner[-1] - inner[0]) * (1 - np.cos(np.pi * np.array(angles))) / 2
        nearest = inner[np.abs(inner - wanted[:, None]).argmin(axis=1)]
        return [_short(place, self.precision[0]) for place in nearest]

    def _band(self, x: Floats, y: Floats, place: Fraction) -> Band | None:
        across, up = self.tolerance
        at = float(place)
        first, last = np.searchsorted(x, (at - across, at + across))
        if first == last or not x[0] - self.precision[0] <= at <= x[-1] + self.precision[0]:
            return None
        left, height, right = np.interp((at - across, at, at + across), x, y)
        # Near an end, the stroke is taken to go on as steeply as it came.
        cut_off = across / max(at - x[0], x[-1] - at, across / 2)
        reach = max(abs(left - height), abs(right - height), np.abs(y[first:last] - height).max()) * max(cut_off, 1)
        return Band(place, _short(height, self.precision[1]), _short(reach + up, min(up, self.precision[1])))


def _short(value: float, precision: float) -> Fraction:
    """A decimal with one digit more than the precision deserves, which keeps exact arithmetic quick."""
    step = Fraction(10) ** (math.floor(math.log10(precision)) - 1)
    return round(value / step) * step
