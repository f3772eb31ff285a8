"""Markers with a body (dots, rings, squares, diamonds), found by how far their edge lies in every direction.

A stroke or a letter that touches a marker lengthens some of these rays and leaves the others as they were.
"""

from __future__ import annotations

import math

import attrs
import numpy as np

from reasoner.perception.arrays import Array, Bytes, Floats, Mask, sampled, spread
from reasoner.perception.boxes import PixelBox
from reasoner.perception.ink import FAINTEST_MARK
from reasoner.perception.plot.layers import Sheet, tints
from reasoner.perception.plot.marker_candidates import candidates, holes_filled
from reasoner.perception.plot.model import MarkerShape
from reasoner.perception.plot.words import Blobs

SMALLEST_RADIUS = 2.0
LARGEST_SHARE = 1 / 45

RAYS = 32
# Shares of the rays that must end on the outline: for a dot, for a square or diamond, and for one
# that could be a letter with a hole.
SOLID_FIT = 0.6
CORNERED_FIT = 0.73
ROUGH_DOT_FIT = 0.79
POROUS_FIT = 0.9
SMALL_RADIUS = 3.0
HUE_WEIGHT = 3.5
DIM_FILL = 2
SHARP = 0.63
# The mean miss, in slacks, of the better half of a true marker's rays.
SMOOTH = 0.18
# A marker that just misses its share is a doubt.
DOUBT_BAND = 0.06
# In radii: a ray that goes this far runs along a stroke.
ARM_LENGTH = 2.8
# A stroke shows through a ring if this share of the rays dips, between centre and rim, to this share of their ink.
BARRED_RAYS, DIP = 0.18, 0.72


_ANGLES = (np.arange(RAYS) + 0.5) * 2 * np.pi / RAYS
_COS, _SIN = np.cos(_ANGLES), np.sin(_ANGLES)
_SHAPES: tuple[MarkerShape, ...] = ("dot", "square", "diamond")
# Each outline's distance from its centre, at a mean of 1. Drawn corners are a little round.
_OUTLINES = np.array(
    [
        (abs(_COS) ** 2 + abs(_SIN) ** 2),
        (_COS**8 + _SIN**8) ** -0.125,
        (abs(_COS) ** 1.12 + abs(_SIN) ** 1.12) ** (-1 / 1.12),
    ]
)
_OUTLINES /= _OUTLINES.mean(axis=1, keepdims=True)
_HARMONICS = np.array([np.ones(RAYS), _COS, _SIN, np.cos(2 * _ANGLES), np.sin(2 * _ANGLES)])


@attrs.frozen(eq=False)
class Spot:
    """A marker in working pixels. One that is `open` has paper inside or between its strokes, as letters do.

    One that is `plain` is too solid and smooth to be part of any letter.
    """

    x: float
    y: float
    radius: float
    shape: MarkerShape
    tint: Floats
    open: bool
    sure: bool = True
    plain: bool = False

    @property
    def box(self) -> PixelBox:
        reach = self.radius * (1.2 if self.shape == "diamond" else 1)
        return (
            round(self.x + 0.5 - reach),
            round(self.y + 0.5 - reach),
            round(self.x + 0.5 + reach),
            round(self.y + 0.5 + reach),
        )


@attrs.frozen(eq=False)
class _Fit:
    """For each candidate: its best outline, the share of rays on it, and how far it is from symmetric."""

    shape: Array
    radius: Array
    share: Array
    shift: Array
    stretch: Array
    on_outline: Array
    roughness: Array


def largest_radius(sheet: Sheet) -> int:
    return max(9, round(LARGEST_SHARE * max(sheet.mask.shape)))


def find_bodies(sheet: Sheet, levels: Bytes, blobs: Blobs, mask: Mask) -> list[Spot]:
    largest = largest_radius(sheet)
    # A dim fill inside a bright outline falls short of the outline's edge level.
    dim = spread(sheet.marks > DIM_FILL * FAINTEST_MARK, 1, np.minimum) & ~mask
    if dim.any():
        dim &= spread(spread(mask, 3), 3, np.minimum)
    solid = holes_filled(mask | dim, largest)
    centres, sizes = candidates(sheet, solid, blobs, largest)
    if not len(centres):
        return []
    # Positive inside a body, and crossing zero at its edge.
    field = sheet.marks.astype(np.int16) - levels
    field.ravel()[np.flatnonzero(solid & ~mask)] = 8
    field.ravel()[np.flatnonzero((field > 0) & ~solid)] = 0
    for is_last in (False, True):
        steps = (ARM_LENGTH + 0.6) * sizes[:, None] * np.linspace(0, 1, 22 if is_last else 12)
        xs, ys = (
            centres[:, axis, None, None] + turn[:, None] * steps[:, None] for axis, turn in enumerate((_COS, _SIN))
        )
        outer = _edges(sampled(field, xs, ys), steps)
        fit = _fit(outer)
        if not is_last:
            kept = fit.share >= SOLID_FIT - 0.3
            centres, sizes = (centres + fit.shift.clip(-2, 2))[kept], fit.radius[kept].clip(SMALLEST_RADIUS, largest)
            if not len(centres):
                return []
    rows, columns = (
        np.rint(places).astype(int).clip(0, end - 1) for places, end in zip((ys, xs), mask.shape, strict=True)
    )
    colours = tints(sheet, (rows, columns))
    inside = steps[:, None] < (np.minimum(outer, fit.radius[:, None]) - 1)[..., None]
    porous = (~mask[rows, columns] & inside).sum(axis=(1, 2)) > 0.06 * inside.sum(axis=(1, 2))
    core = colours[:, :, :3].mean(axis=(1, 2))
    # Strokes of another colour end where the body's own colour does.
    size = np.linalg.norm(core, axis=1)[:, None, None] + 1e-6
    along = (colours @ core[:, None, :, None])[..., 0] / size
    aside = np.sqrt(np.maximum((colours * colours).sum(axis=3) - along * along, 0))
    likeness = 0.55 * size - np.hypot(along - size, HUE_WEIGHT * aside)
    inner = np.minimum(outer, _edges(likeness, steps))
    own = _fit(inner)
    hollow = ~mask[rows[:, :, :2], columns[:, :, :2]].any(axis=(1, 2))
    holes = _fit(_edges(sampled(levels, xs, ys) - sampled(sheet.marks, xs, ys), steps)) if hollow.any() else fit
    barred = _are_barred(sampled(sheet.ink, xs, ys), steps / fit.radius[:, None])

    spots = []
    for i in range(len(centres)):
        by_colour = own.share[i] > fit.share[i] + 0.05 and own.radius[i] > SMALL_RADIUS and not hollow[i]
        best, rays = (own, inner) if by_colour else (fit, outer)
        has_core = own.share[i] >= CORNERED_FIT and own.radius[i] > 0.5 * fit.radius[i]
        is_open = bool(hollow[i] or (porous[i] and not has_core))
        radius = float(max(best.radius[i], fit.radius[i] if fit.share[i] >= SOLID_FIT else 0))
        if best.share[i] < SOLID_FIT - DOUBT_BAND or not SMALLEST_RADIUS <= radius <= largest:
            continue
        if hollow[i] and (holes.share[i] < 0.7 or holes.radius[i] < 1.5):
            continue
        has_round_hole = bool(
            hollow[i] and holes.share[i] >= POROUS_FIT and holes.radius[i] > 0.45 * radius and holes.stretch[i] < 0.3
        )
        spare = best.share[i] - _needed_share(best, i, rays[i], is_open, has_round_hole, bool(barred[i]))
        if spare < -DOUBT_BAND:
            continue
        if not is_open and _sharpness(sheet, centres[i], outer[i, best.on_outline[i]], best.on_outline[i]) < SHARP:
            # Blur turns ticks and letters into dots as well.
            spare = -DOUBT_BAND
        tint = core[i]
        if hollow[i] and len(rim := colours[i][mask[rows[i], columns[i]] & (steps[i] < radius)]):
            tint = rim.mean(axis=0)
        shape: MarkerShape = "ring" if (hollow[i] or barred[i]) and best.shape[i] == 0 else _SHAPES[best.shape[i]]
        x, y = (centres[i] + (holes if has_round_hole else best).shift[i]).tolist()
        is_plain = not is_open and spare >= 2 * DOUBT_BAND and best.roughness[i] <= SMOOTH and radius > SMALL_RADIUS
        spots.append(Spot(x, y, radius, shape, tint, is_open, bool(spare >= 0), bool(is_plain)))
    return distinct(spots)


def _are_barred(ink: Array, radii: Array) -> Mask:
    """Return which bodies are rings that a stroke runs into. `ink` is sampled along each ray, at these `radii`."""
    later = np.maximum.accumulate(np.where(radii[:, None] <= 1, ink, 0)[..., ::-1], axis=2)[..., ::-1]
    dips = (ink < DIP * np.minimum(later, ink[..., :1])).any(axis=2)
    return np.asarray(dips.mean(axis=1) >= BARRED_RAYS)


def _needed_share(fit: _Fit, i: int, rays: Array, is_open: bool, has_round_hole: bool, is_barred: bool) -> float:
    """Arrowheads, corners and letters come near an outline by chance, but roughly, and with stubs sticking out."""
    radius = fit.radius[i]
    if fit.stretch[i] > (0.12 + 0.035 * radius) * (1 if is_open and not has_round_hole else 1.8):
        return np.inf
    stubs, arms = _bumps(rays / radius, fit.on_outline[i])
    if is_open:
        if has_round_hole:
            return SOLID_FIT - DOUBT_BAND if arms else CORNERED_FIT if stubs > 1 else POROUS_FIT - DOUBT_BAND
        if is_barred and arms and not stubs:
            return CORNERED_FIT
        (long,) = (rays > 1.3 * radius).nonzero()
        has_opposite = (abs(long - long[:, None] - RAYS // 2) <= 2).any()
        if is_barred and stubs + arms == 2 and fit.shape[i] == 0 and has_opposite:
            return ROUGH_DOT_FIT  # a thin stroke soon slips from between the rays
        return POROUS_FIT + 0.05 * (stubs > 0) - 0.08 * (arms > 0)
    needed = SOLID_FIT if fit.shape[i] == 0 else CORNERED_FIT
    needed += (
        1.5 * max(fit.roughness[i] - SMOOTH, 0) + 0.05 * stubs + 0.12 * (radius < SMALL_RADIUS) * (1 + (stubs > 0))
    )
    is_round = fit.shape[i] == 0 and radius > SMALL_RADIUS
    return min(float(needed), (ROUGH_DOT_FIT if is_round else POROUS_FIT) + 0.05 * stubs)


def distinct(spots: list[Spot]) -> list[Spot]:
    """One spot in each place: a sure one before a doubtful one, and then the largest."""
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: (not spot.sure, spot.shape == "cross", -spot.radius)):
        if all(math.hypot(spot.x - other.x, spot.y - other.y) > other.radius + 0.3 * spot.radius for other in kept):
            kept.append(spot)
    return kept


def _edges(field: Array, steps: Array) -> Array:
    """Along each ray, where the field first falls to zero, or the ray's end."""
    outside = field <= 0
    outside[..., 0] = False
    first = outside.argmax(axis=2)
    before, after = (np.take_along_axis(field, at[..., None], 2)[..., 0] for at in (np.maximum(first - 1, 0), first))
    lengths = (first - 1 + (before / np.maximum(before - after, 1e-6)).clip(0, 1)) * steps[:, 1:2]
    return np.where(first > 0, lengths, steps[:, -1:]).clip(0.1)


def _fit(rays: Array) -> _Fit:
    radii = rays[:, None] / _OUTLINES
    model = np.sort(radii, axis=2)[..., RAYS // 3, None]
    slack = 0.3 + 0.06 * model
    for widening in (2.2, 1.4):
        weighted = (abs(radii - model) <= widening * slack)[:, :, None] * _HARMONICS[:3]
        terms = np.linalg.solve(weighted @ _HARMONICS[:3].T + np.diag([1e-3, 1, 1]), weighted @ radii[..., None])[
            ..., 0
        ]
        model = terms @ _HARMONICS[:3]
    misses = abs(radii - model) / slack
    # Small markers fit every outline, and are dots unless another fits clearly better.
    shape = (np.minimum(misses, 1.5).mean(axis=2) + np.array([0, 0.08, 0.08])).argmin(axis=1)
    each = np.arange(len(rays)), shape
    on_outline = misses[each] <= 1
    weighted = (misses[each] <= 2)[:, None] * _HARMONICS
    full = np.linalg.solve(weighted @ _HARMONICS.T + np.diag([1e-3, 1, 1, 2, 2]), weighted @ radii[each][..., None])[
        ..., 0
    ]
    radius = terms[each][:, 0].clip(0.1)
    return _Fit(
        shape,
        radius,
        on_outline.mean(axis=1),
        terms[each][:, 1:],
        np.hypot(full[:, 3], full[:, 4]),
        on_outline,
        np.sort(misses[each], axis=1)[:, : RAYS // 2].mean(axis=1),
    )


def _bumps(rays: Array, on_outline: Array) -> tuple[int, int]:
    """How many stretches of rays off the outline end soon (an arrowhead's barbs), and how many run on (strokes)."""
    start = int(on_outline.argmax())
    stubs = arms = 0
    longest = 0.0
    for ray, is_on in zip(np.roll(rays, -start - 1).tolist(), np.roll(on_outline, -start - 1).tolist(), strict=True):
        if not is_on:
            longest = max(longest, ray)
            continue
        arms += longest >= ARM_LENGTH
        stubs += 1.3 < longest < ARM_LENGTH
        longest = 0.0
    return stubs, arms


def _sharpness(sheet: Sheet, centre: Array, rays: Array, chosen: Mask) -> float:
    """The share of its ink that a body loses from three quarters of its radius to five quarters."""
    reaches = rays * np.array([[0.4], [0.75], [1.25]])
    core, inside, outside = sampled(sheet.ink, centre[0] + reaches * _COS[chosen], centre[1] + reaches * _SIN[chosen])
    falls = (np.maximum(inside, 0.7 * core) - outside) / np.maximum(np.maximum(core, inside), 1)
    return float(np.sort(falls)[len(falls) * 2 // 3])
