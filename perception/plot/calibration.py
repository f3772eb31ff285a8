"""From numbers to a scale. The numbers only name it: ticks, grid lines and axes, which are drawn exactly, place it."""

from __future__ import annotations

import math
from typing import Literal

import attrs
import numpy as np

from reasoner.perception.arrays import Array, spacing
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.weighing import FEW_NUMBERS, Numbers, scale_error

# Lines are often drawn on whole pixels.
PIXEL_ROUNDING = 0.5
# In text heights: how far from its tick a number may stand, and how well it marks the place by itself.
NUMBER_OFFSET = 0.6
NUMBER_ACCURACY = 0.25
OFF_CENTRE = 0.35
# Up and down, text is centred by its font's ascent, which the digits need not fill.
UPRIGHT_ACCURACY = 0.45
MARKER_ACCURACY = 0.75
# Pixels: how far off their even places marks may be.
STRAIGHT = 1.3
# Of the axis' length: the greatest error of a scale that only its numbers place.
LOOSEST = 0.022
STAND_IN_UNITS = 10
FAINT = 12
# Pixels: a line or a tick this near the plot's edge is its edge.
EDGE_REACH = 4
# Values, and the places of the marks that stand for them.
Pins = tuple[Array, Array]


@attrs.frozen
class Scale:
    """A value lies at the working pixel `zero + slope * value`, give or take `error` pixels."""

    zero: float
    slope: float
    error: float
    source: Literal["ticks", "labels", "range"] | None
    has_origin: bool = True
    confidence: float = 1.0

    def place(self, value: float) -> float:
        return self.zero + self.slope * value

    def value(self, place: float) -> float:
        return (place - self.zero) / self.slope


@attrs.frozen(eq=False)
class Landmarks:
    """Along one axis: the places of its tick marks, of the grid lines and of the firm lines that cross it."""

    is_x: bool
    span: tuple[int, int]
    ticks: list[float]
    grid: list[float]
    firm: list[float]
    axis: float | None

    @property
    def all(self) -> list[float]:
        return self.ticks + self.grid + self.firm


def landmarks_of(sheet: Sheet, ticks: list[float], is_x: bool) -> Landmarks:
    across = [rule for rule in sheet.rules if rule.horizontal != is_x]
    return Landmarks(
        is_x,
        sheet.area[0::2] if is_x else sheet.area[1::2],
        ticks,
        [rule.position for rule in across if rule.role == "grid"],
        [rule.position for rule in across if rule.role != "grid"],
        next((rule.position for rule in across if rule.role == "axis"), None),
    )


def scale_from_numbers(sheet: Sheet, numbers: Numbers, marks: Landmarks) -> Scale:
    """Return the scale that the numbers name, or raise ImageError if nothing places it well enough."""
    values, height = numbers.values, numbers.height
    places = _places(numbers, marks.is_x)
    is_whole = ~np.isin(np.arange(len(values)), numbers.cut)
    is_whole = is_whole if len(set(values[is_whole])) > 1 else np.ones(len(values), bool)
    is_whole = _straight(values, places, is_whole, max(STRAIGHT, NUMBER_ACCURACY * height))
    zero, slope, scatter = fitted(values[is_whole], places[is_whole])
    reach = NUMBER_OFFSET * height + 1
    axis = min(marks.firm, key=lambda place: abs(place - zero), default=np.inf)
    # All the numbers are set off from their ticks alike, and the axis shows by how much.
    if on_axis := abs(axis - zero) <= (reach if axis == marks.axis else reach / 2):
        zero, values = axis, np.append(values[values != 0], 0)
    reach = min(reach, 0.4 * abs(slope) * numbers.step)
    if pins := _pins(sheet, marks, values, zero, slope, reach):
        # In a row, numbers are centred on their ticks unless an axis shows otherwise.
        offset = abs(np.mean(zero + slope * pins[0] - pins[1])) * (marks.is_x and not on_axis)
        zero, slope, scatter = fitted(*pins)
        scatter = max(scatter, offset * (offset > OFF_CENTRE * height))
        # Where even the thinnest line is wide, the picture was enlarged, and its rounding with it.
        thinnest = min((rule.width for rule in sheet.rules), default=1)
        error = max(scatter, PIXEL_ROUNDING * min(max(thinnest, 1), 2)) * leverage(pins[1], marks.span)
        return Scale(zero, slope, error, "ticks", confidence=numbers.confidence)
    accuracy = height * (NUMBER_ACCURACY / 2 if on_axis else NUMBER_ACCURACY if marks.is_x else UPRIGHT_ACCURACY)
    # The scatter of a few numbers says little.
    wobble = max(
        scatter, 2 * PIXEL_ROUNDING, NUMBER_ACCURACY * height * (is_whole.sum() <= FEW_NUMBERS and not on_axis)
    )
    error = max(accuracy, wobble * leverage(places[is_whole], marks.span))
    pitch = spacing(marks.ticks) or spacing(marks.grid)
    # If there is a mark for each number, but not where it stands, it is part of something wider.
    is_astray = pitch and len(values) > 2 and math.isclose(pitch, abs(slope) * numbers.step, rel_tol=0.06)
    if is_astray or error > LOOSEST * (marks.span[1] - marks.span[0]):
        raise scale_error(sheet, numbers.words, marks.is_x)
    return Scale(zero, slope, error + PIXEL_ROUNDING, "ticks", confidence=numbers.confidence)


def _pins(sheet: Sheet, marks: Landmarks, values: Array, zero: float, slope: float, reach: float) -> Pins | None:
    """Return values with the places of the ticks or lines that stand for them, if enough are where expected."""
    expected = zero + slope * values

    def pinned(candidates: list[float], least: float) -> Pins | None:
        offsets = np.array([*candidates, np.inf]) - expected[:, None]
        misses = offsets[np.arange(len(values)), abs(offsets).argmin(axis=1)].clip(max=2 * reach)
        # Of two marks near a number, neither need be its own: the tops of digits can pass for ticks.
        is_shared = ((abs(offsets) <= reach) & (abs(offsets - misses[:, None]) > 2 * STRAIGHT)).any(axis=1)
        kept = _straight(values, expected + misses, abs(misses) <= np.where(is_shared, STRAIGHT, reach))
        # Numbers of one sign are set off alike, and a few marks may be in line by chance.
        drift = max(np.ptp(misses[side]) if side.any() else 0 for side in (kept & (values < 0), kept & (values > 0)))
        most_drift = np.inf if kept.sum() > 4 else STRAIGHT + reach / (2 if kept.sum() > 2 or marks.grid else 4)
        is_enough = kept.sum() >= least and np.ptp(values[kept]) and drift <= most_drift
        return (values[kept], (expected + misses)[kept]) if is_enough else None

    best, lines = (pinned(some + marks.firm, max(2, 0.5 * len(values))) for some in (marks.ticks, marks.grid))
    is_near = lines and abs(zero + slope * lines[0] - lines[1]).mean() <= reach / 2
    # The ends of digits can pass for ticks, but seldom at every number.
    if lines and (best is None or len(lines[0]) >= (0.75 * len(best[0]) if is_near else len(best[0]) + 1)):
        best = lines
    if best is None or len(best[0]) < 0.7 * len(values):
        faint = _faint_lines(sheet, expected, reach, marks.is_x)
        best = pinned([*faint[np.isfinite(faint)], *marks.firm], max(3, 0.7 * len(values))) or best
    return best


def scale_from_points(points: list[tuple[float, float]], marks: Landmarks) -> Scale | None:
    """From (value, place) pairs, and the axis if they allow it to be at zero. None if they fix no scale."""
    for known in ([*points, (0.0, marks.axis)] if marks.axis is not None else points, points):
        values, places = np.array(known).reshape(-1, 2).T
        if len(set(values)) > 1 and np.ptp(places) > 4 * MARKER_ACCURACY:
            zero, slope, scatter = fitted(values, places)
            if (
                scatter <= 2 * MARKER_ACCURACY
                and (slope > 0) == marks.is_x
                and (known is not points or len(points) > 2 or marks.axis is None)
            ):
                return Scale(zero, slope, max(scatter, MARKER_ACCURACY) * leverage(places, marks.span), "labels")
    return None


def scale_from_range(given: tuple[float, float], marks: Landmarks) -> Scale:
    """Return the scale that has these values at the plot's two edges."""
    edges = marks.span[0], marks.span[1] - 1
    ends = [
        min((at for at in marks.all if abs(at - edge) <= EDGE_REACH), key=lambda at: abs(at - edge), default=edge)
        for edge in edges
    ]
    zero, slope, _ = fitted(np.array(given), np.array(ends if marks.is_x else ends[::-1]))
    return Scale(zero, slope, 2 * PIXEL_ROUNDING, "range")


def stand_in_scale(marks: Landmarks, zero: float | None) -> Scale:
    low, high = marks.span
    unit = spacing(marks.grid + marks.firm) or spacing(marks.ticks) or (high - low) / STAND_IN_UNITS
    origin = zero if zero is not None else min(marks.grid, default=low) if marks.is_x else max(marks.grid, default=high)
    return Scale(origin, unit if marks.is_x else -unit, 2 * PIXEL_ROUNDING, None, has_origin=zero is not None)


def fitted(values: Array, places: Array) -> tuple[float, float, float]:
    """The least-squares place of zero and slope, and the greatest miss."""
    offsets = values - values.mean()
    slope = float(offsets @ places / (offsets @ offsets))
    zero = float(places.mean() - slope * values.mean())
    return zero, slope, float(abs(zero + slope * values - places).max())


def leverage(places: Array, span: tuple[int, int]) -> float:
    """How much an error in `places` grows by the far edge of the plot."""
    offsets = places - places.mean()
    farthest = max(abs(edge - places.mean()) for edge in span)
    return max(1.0, float(np.sqrt(1 / len(places) + farthest**2 / (offsets @ offsets))))


def _places(numbers: Numbers, is_x: bool) -> Array:
    centres = numbers.places(is_x)
    negative = numbers.values < 0
    if not is_x or negative.all() or not negative.any() or len(centres) < 4:
        return centres
    # Some books centre a negative number's digits on the tick, and others the whole number.
    shifts = np.linspace(0, 0.6, 7) * numbers.height
    options: list[Array] = [centres + shift * negative for shift in shifts]
    return min(options, key=lambda places: fitted(numbers.values, places)[2])


def _straight(values: Array, places: Array, kept: Array, slack: float = STRAIGHT) -> Array:
    """Leave out, worst first, the places that are more than `slack` off the line through the rest."""
    kept = kept.copy()
    while len(np.unique(values[kept])) > 2:
        zero, slope, miss = fitted(values[kept], places[kept])
        if miss <= slack:
            break
        kept[np.where(kept, abs(zero + slope * values - places), 0).argmax()] = False
    return kept


def _faint_lines(sheet: Sheet, expected: Array, reach: float, is_x: bool) -> Array:
    """Near each expected place, a grid line too faint to be found unless one knows where to look; else NaN."""
    ink = (sheet.ink if is_x else sheet.ink.T)[slice(*(sheet.area[1::2] if is_x else sheet.area[0::2]))]
    profile = ((ink > 0) * np.minimum(ink, FAINT) * (ink <= 2 * FAINT)).mean(axis=0)
    found = np.full(len(expected), np.nan)
    for i, place in enumerate(expected):
        low = max(round(place - reach) - 2, 0)
        near = profile[low : round(place + reach) + 3]
        if len(near) > 4:
            peak, usual = int(near[2:-2].argmax()) + 2, np.median(near)
            weights = np.maximum(near[peak - 2 : peak + 3] - usual, 0)
            if near[peak] > 2 * usual + 0.4:
                found[i] = low + peak + weights @ np.arange(-2, 3) / weights.sum()
    return found
