"""Markers without a round or square body: crosses, plus signs and triangles."""

from __future__ import annotations

import numpy as np

from reasoner.perception.arrays import Array, Mask, hue_gap, sampled
from reasoner.perception.boxes import window
from reasoner.perception.plot.layers import Sheet, tints
from reasoner.perception.plot.marker_candidates import MAX_CANDIDATES
from reasoner.perception.plot.marker_outlines import Spot, distinct, largest_radius
from reasoner.perception.plot.words import SAME_HUE, Blobs

SHORTEST_ARM = 4
SMALLEST_LONE = 7
# A mark whose middle is this full is a dot, though it be out of round.
SOLID = 0.9
_DIAGONALS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
_SIDES = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])


def find_crosses(sheet: Sheet, mask: Mask) -> list[Spot]:
    """Four diagonal arms of one colour and length, with paper between them. Two of them may run on as a stroke."""
    height, width = mask.shape
    near = max(2, round(max(mask.shape) / 350))
    largest = largest_radius(sheet)
    at, flat = np.flatnonzero(mask), mask.ravel()
    rows, columns = np.divmod(at, width)
    at = at[(np.minimum(columns, rows) > largest) & (np.minimum(width - columns, height - rows) > largest + 1)]
    for right, down in np.concatenate([_DIAGONALS * near, _DIAGONALS * (near + 1)]).tolist():
        # The arms of a cross that is centred between pixels pass beside the diagonals.
        tip = at + down * width + right
        at = at[flat[tip] | flat[tip - np.sign(right)] | flat[tip - np.sign(down) * width]]
    gaps = sum(~flat[at + (near + 3) * (down * width + right)] * 1 for right, down in _SIDES.tolist())
    at = at[gaps >= 1][: 4 * MAX_CANDIDATES]
    if not len(at):
        return []
    rows, columns = np.divmod(at, width)
    steps = np.arange(largest)
    xs, ys = (middle[:, None, None] + _DIAGONALS[:, axis, None] * steps for axis, middle in enumerate((columns, rows)))
    colours = tints(sheet, (ys, xs))
    tint = np.sort(colours[:, :, near + 1], axis=1)[:, 1:3].mean(axis=1)
    is_own = (
        mask[ys, xs] | (sheet.ink[ys, xs] > 0.6 * abs(tint).max(axis=1)[:, None, None]) & (sheet.marks[ys, xs] > 0)
    ) & (hue_gap(colours, tint[:, None, None]) < SAME_HUE)
    is_own[:, :, : near + 1] = True
    arms = np.logical_and.accumulate(is_own, axis=2).sum(axis=2)
    ranked = np.sort(arms, axis=1)
    length = ranked[:, 1]
    is_even = (ranked[:, 0] >= 0.6 * length) & (length > SHORTEST_ARM) & (length < largest)
    is_even &= (abs(arms[:, :2] - arms[:, 2:]) <= 1.5).any(axis=1) | (ranked[:, 2] <= length + 1)
    is_even &= (ranked[:, 2] <= length + 2) | (ranked[:, 2] == largest)
    spots = [
        _cross(sheet, mask, columns[i], rows[i], int(length[i]), tint[i]) for i in is_even.nonzero()[0][:MAX_CANDIDATES]
    ]
    return distinct([spot for spot in spots if spot])


def _cross(sheet: Sheet, mask: Mask, column: int, row: int, length: int, tint: Array) -> Spot | None:
    where = window((column, row, column + 1, row + 1), length)
    own = mask[where] & (hue_gap(tints(sheet, where), tint) < SAME_HUE)
    if (
        own[length // 2 : -(length // 2), length // 2 : -(length // 2)].mean() > SOLID
        and own[length].sum() > 1.5 * length
    ):
        return None
    if _is_on_axis(sheet, column, row):
        # The axis and its tick may have the cross's colour.
        own[length - 1 : length + 2] = own[:, length - 1 : length + 2] = False
    ys, xs = (places - length for places in own.nonzero())
    off_arms = abs(abs(xs) - abs(ys)) > 1.6 + 0.12 * length
    is_thin = len(xs) <= (12 + 0.6 * length) * length
    # Paper, or at least another colour, reaches well in between the arms.
    notches = sum(
        not own[length + down * depth, length + right * depth]
        for right, down in _SIDES.tolist()
        for depth in (length // 2 + 1, length - 1)
    )
    if not len(xs) or off_arms.mean() > 0.13 or not is_thin or notches < 7:
        return None
    nudges = np.linspace(-1.25, 1.25, 11)
    steps = np.arange(1, length - 1)
    # Each diagonal's best offset gives one of the two sums that fix the centre.
    offsets = []
    for slope in (1, -1):
        along = np.concatenate([steps, -steps])
        ink = sampled(sheet.marks, column + along + nudges[:, None], row + slope * (along - nudges[:, None])).mean(
            axis=1
        )
        weights = np.maximum(ink - 0.6 * ink.max(), 0)
        offsets.append(float(nudges @ weights / max(weights.sum(), 1e-6)))
    return Spot(column + offsets[0] + offsets[1], row - offsets[0] + offsets[1], length - 0.5, "cross", tint, open=True)


def find_lone_shapes(sheet: Sheet, blobs: Blobs) -> list[Spot]:
    """Plus signs and triangles that touch nothing: on a stroke they would be ticks and arrowheads."""
    widths, heights = blobs.sizes.T
    fill = blobs.areas / (widths * heights)
    is_square = (abs(widths - heights) <= 1 + 0.2 * heights) & (np.maximum(widths, heights) >= SMALLEST_LONE)
    spots = []
    for blob in (is_square & (heights <= 2 * largest_radius(sheet)) & (fill < 0.72)).nonzero()[0]:
        x0, y0, x1, y1 = box = tuple(blobs.boxes[blob].tolist())
        own = blobs.labels[window(box)] == blob + 1
        across, down = own.sum(axis=1), own.sum(axis=0)
        x, y, radius = (x0 + x1 - 1) / 2, (y0 + y1 - 1) / 2, (x1 - x0 + y1 - y0) / 4
        if (
            _is_bar(across, len(down))
            and _is_bar(down, len(across))
            and min(own[::-1][own].mean(), own[:, ::-1][own].mean()) > 0.75
        ):
            spots.append(Spot(x, y, radius, "plus", blobs.tints[blob], open=True))
        elif (
            _is_wedge(across, len(down))
            and abs(down - down[::-1]).max() <= 3
            and (own[:, 1:] > own[:, :-1]).sum(axis=1).max() <= 1
            and own[:, len(down) // 2].mean() > 0.85
        ):
            spots.append(Spot(x, y, radius, "triangle", blobs.tints[blob], open=False))
    return spots


def _is_bar(counts: Array, full: int) -> bool:
    """Full in the middle, and thin at both ends."""
    third = len(counts) // 3
    return bool(
        counts[third:-third].max() >= full - 1 and max(counts[:third].max(), counts[-third:].max()) <= 0.4 * full
    )


def _is_wedge(counts: Array, full: int) -> bool:
    ramp = np.linspace(1, full, len(counts))
    return bool(min(abs(counts - ramp).mean(), abs(counts[::-1] - ramp).mean()) <= 0.6 + 0.05 * full)


def _is_on_axis(sheet: Sheet, column: int, row: int) -> bool:
    return any(
        rule.role != "grid" and abs(rule.position - (row if rule.horizontal else column)) < 2 for rule in sheet.rules
    )
