"""Tick numbers only three or four pixels high, which cannot be cut into words or read one by one.

They are lifted off the rules, framed to a fraction of a pixel, and asked only which round scale they spell together.
"""

from __future__ import annotations

import math

import attrs
import numpy as np

from reasoner._runtime.deadline import check_time
from reasoner.perception.arrays import Array, runs, spacing, spread
from reasoner.perception.boxes import window
from reasoner.perception.plot.calibration import Landmarks
from reasoner.perception.plot.crops import Frame, fine_crop, rows_of_ink, uncovered
from reasoner.perception.plot.layers import Sheet, tints
from reasoner.perception.plot.number_rows import MAX_NUMBERS, TINY
from reasoner.perception.plot.numerals import spellings
from reasoner.perception.plot.weighing import Numbers, Proposal
from reasoner.perception.plot.words import Word
from reasoner.perception.text import Reading, log_probabilities, read_text

LEAST_NUMBERS = 5
STRIDES = (1, 2, 3, 4, 5, 10)
# How far from their line the numbers are sought, in pixels: below it, and to its left.
DEPTH = {True: 2 * TINY + 2, False: 4 * TINY}
# Grey levels: the least peak of a number, and how much of the usual peak each must have.
FAINTEST = 12
LEAST_SHARE = 0.4
OTHER_INK = 1.6
# Each number is read as it is, and sharpened.
SHARPENINGS = (0.0, 1.0)
# The steps that may be given as the answer. The others are only rivals to them.
ROUND_STEPS = (1, 1.5, 2, 2.5, 3, 4, 5)
ODD_STEPS = (1.2, 6, 7, 8, 9)
DECADES = (0.01, 0.1, 1, 10, 100, 1000)
# In steps beyond the numbers: how far off zero is sought, first where there is an axis, then anywhere.
NEAR_ZERO, FAR_ZERO = 2, 25
# Log-probabilities: the least that one number can count, and a zero that is not on the axis.
SPOILT = -9.0
OFF_AXIS = -4.0
# Probabilities: a reading that is no candidate at all; a smudge taken for a minus; a minus that is lost.
OTHER_TEXT, FALSE_MINUS, LOST_MINUS = 0.01, 0.05, 0.2
LEAST_MARGIN = 7.0
# The least mean log-probability of a number: where zero is on the axis, and where nothing but the numbers places it.
LEAST_FIT = {True: -3.4, False: -1.7}


@attrs.frozen(eq=False)
class SmallPrint:
    """Patches of ink at even steps along an axis.

    `counts` and `zero`, the place of the other axis, are in steps from the first patch, in the values' direction.
    """

    ink: Array
    frames: list[Frame]
    words: list[Word]
    counts: Array
    zero: float | None


def small_print_proposal(sheet: Sheet, marks: Landmarks) -> Proposal | None:
    """Return the round scale that an axis' very small numbers spell, or None if it has no such numbers."""
    found = _find_small_print(sheet, marks)
    if found is None:
        return None
    readings = read_text([fine_crop(found.ink, frame, amount) for amount in SHARPENINGS for frame in found.frames])
    near = _decoded(found, readings, NEAR_ZERO) if found.zero is not None else None
    if spelt := near or _decoded(found, readings, FAR_ZERO):
        return spelt
    # Without an axis to bear out their zero, words this small may have lost a first digit or a decimal point.
    return Proposal(found.words, weight=np.inf if marks.axis is None else 0)


def _find_small_print(sheet: Sheet, marks: Landmarks) -> SmallPrint | None:
    """Very small patches below or to the left of a line, at nearly every mark or at every few."""
    is_x = marks.is_x
    places = _lattice(marks)
    if len(places) < LEAST_NUMBERS:
        return None
    parallel = [rule for rule in sheet.rules if rule.horizontal == is_x]
    carriers = [(rule.position, rule.width) for rule in parallel if rule.role == "axis"]
    for position, width in [*carriers, (sheet.area[3] - 1 if is_x else sheet.area[0], 1)]:
        edge = math.ceil(position + width / 2 + 0.5) if is_x else math.floor(position - width / 2 + 0.5)
        band = slice(edge, edge + DEPTH[True]) if is_x else slice(max(edge - DEPTH[False], 0), max(edge, 0))
        ink = _lifted(sheet, band, is_x)
        if (found := _patches(sheet, ink, band, places, marks)) and not _goes_on(sheet, found, band, is_x):
            return found
    return None


def _decoded(found: SmallPrint, readings: list[Reading], reach: int) -> Proposal | None:
    """Return None unless one round scale explains the patches far better than any other."""
    check_time()
    steps = [step * decade for step in ROUND_STEPS + ODD_STEPS for decade in DECADES]
    counts = found.counts
    zeros = np.arange(counts.min() - reach, counts.max() + reach + 1)
    multiples = counts - zeros[:, None]
    sizes = np.round(np.array(steps)[:, None, None] * abs(multiples), 6)
    distinct, which = np.unique(sizes, return_inverse=True)
    bare, signed = _likelihoods(readings, distinct.tolist())
    at = np.arange(len(counts)), which.reshape(sizes.shape)
    fits = np.maximum(np.where(multiples < 0, signed[at], bare[at]), SPOILT)
    totals = fits.sum(axis=2) + OFF_AXIS * (zeros != found.zero)
    step, zero = np.unravel_index(totals.argmax(), totals.shape)
    margin = float(totals.max() - np.sort(totals, axis=None)[-2])
    is_round = step < len(ROUND_STEPS) * len(DECADES)
    if margin < LEAST_MARGIN or fits[step, zero].mean() < LEAST_FIT[bool(zeros[zero] == found.zero)] or not is_round:
        return None
    values = steps[step] * multiples[zero].astype(float)
    weight = np.exp(fits[step, zero]) @ [len(f"{value:g}") for value in values]
    return Proposal(found.words, Numbers(found.words, values, steps[step], 1 / (1 + math.exp(-margin))), None, weight)


def _goes_on(sheet: Sheet, found: SmallPrint, band: slice, is_x: bool) -> bool:
    """Whether the patches are only the dashes of grid lines, which recur farther from the line."""
    depth = DEPTH[is_x]
    beyond = slice(band.stop, band.stop + depth) if is_x else slice(max(band.start - depth, 0), band.start)
    ink = _lifted(sheet, beyond, is_x)
    boxes = [window(word.box) for word in found.words]
    shares = [
        (ink[:, columns] if is_x else ink[rows]).max() / max(found.ink[rows, columns].max(), 1)
        for rows, columns in boxes
    ]
    return bool(np.median(shares) > LEAST_SHARE)


def _lattice(marks: Landmarks) -> Array:
    """Even places through the grid lines, or else the ticks, from end to end."""
    for known in (marks.grid + marks.firm, marks.ticks):
        if (pitch := spacing(known)) and pitch > TINY:
            phase = np.angle(np.exp(2j * np.pi * np.array(known) / pitch).sum()) / (2 * np.pi)
            first, last = (marks.span[0] - 2) / pitch - phase, (marks.span[1] + 1) / pitch - phase
            return np.asarray((np.arange(math.ceil(first), math.floor(last) + 1) + phase) * pitch)
    return np.zeros(0)


def _lifted(sheet: Sheet, band: slice, is_x: bool) -> Array:
    """The ink in a band beside the axis, less what its whole row or column has. Erasing rules would take digits too."""
    rgb = sheet.rgb if is_x else sheet.rgb.swapaxes(0, 1)
    x0, y0, x1, y1 = sheet.area
    along, across = (slice(x0, x1), slice(y0, y1)) if is_x else (slice(y0, y1), slice(x0, x1))
    ink = np.zeros(rgb.shape[:2], np.float32)
    grey = rgb[band].mean(axis=2, dtype=np.float32)
    if grey.size:
        grey -= np.median(grey)
        crossing = np.median(rgb[across][:: max((across.stop - across.start) // 23, 1)].mean(axis=2), axis=0)
        crossing -= np.median(crossing[along])
        sign = 1 if (grey**3).sum() > 0 else -1
        rules = np.zeros_like(grey)
        rules[:, along] = np.median(sign * grey[:, along], axis=1, keepdims=True)
        rows = np.arange(len(rgb))[band]
        inside = (rows >= across.start) & (rows < across.stop)
        rules[inside] = np.where(
            rules[inside] > FAINTEST / 3, np.maximum(rules[inside], sign * crossing), sign * crossing
        )
        # Strokes this thin reach about half the level of solid ink.
        ink[band] = uncovered(sign * grey, rules, 2 * float(np.percentile(sign * grey - rules, 99.5)))
    return ink if is_x else ink.T


def _patches(sheet: Sheet, ink: Array, band: slice, places: Array, marks: Landmarks) -> SmallPrint | None:
    is_x = marks.is_x
    strip = (ink if is_x else ink.T)[band]
    centres = np.rint(places).astype(int)
    if len(strip) < TINY:
        return None
    # For each place and depth, the strongest ink close to the place.
    near = strip.take(centres[:, None] + np.arange(-2, 3), axis=1, mode="clip").max(axis=2).T
    is_free = abs(places - (np.inf if marks.axis is None else marks.axis)) > 2
    for stride in STRIDES:
        options = [(np.arange(len(places)) % stride == phase) & is_free for phase in range(stride)]
        options = [option for option in options if LEAST_NUMBERS <= option.sum() <= MAX_NUMBERS]
        if not options:
            continue
        chosen = max(options, key=lambda option: float(np.percentile(near[option], 30, axis=0).sum()))
        profile = np.percentile(near[chosen], 30, axis=0)
        if profile.max() < FAINTEST:
            continue
        # Tick marks touch the line, and come to an end before the numbers begin.
        spans = runs(profile > LEAST_SHARE * profile.max(), 1 - is_x)
        spans = [(low, high) for low, high in spans if (low > 0 if is_x else high < len(profile))]
        if not spans:
            continue
        low, high = max(spans, key=lambda span: profile[slice(*span)].sum())
        peaks = near[:, low:high].max(axis=1)
        usual = float(np.median(peaks[chosen]))
        indices = (chosen & (peaks > LEAST_SHARE * usual) & (peaks < usual / LEAST_SHARE)).nonzero()[0]
        if len(indices) < LEAST_NUMBERS or high - low < 2:
            continue
        reach = min(0.5 * stride * (places[1] - places[0]), 2 * TINY)
        # A label or a marker beside a number is far stronger than print this thin.
        own = ink * ~spread(ink > OTHER_INK * np.percentile(peaks[indices], 75), 1)
        frames = _frames(own, places[indices], (band.start + low, band.start + high), reach, is_x)
        if frames:
            sign, start = 1 if is_x else -1, places[indices[0]]
            zero = None if marks.axis is None else sign * (marks.axis - start) / (stride * (places[1] - places[0]))
            words = [_word(sheet, ink, frame) for frame in frames]
            return SmallPrint(
                ink, frames, words, sign * (indices - indices[0]) // stride, zero and round(float(zero), 1)
            )
    return None


def _frames(ink: Array, places: Array, depths: tuple[int, int], reach: float, is_x: bool) -> list[Frame]:
    """A box round each patch, all of one height. Empty if they are too tall to be small print, or too flat."""
    low, high = depths
    tall, wide = min(TINY - 1, int(reach)), int(reach)
    patches = []
    for place in np.rint(places).astype(int).tolist():
        box = (place - wide, low - 1, place + wide + 1, high + 1)
        where = window(box if is_x else (low - 3 * TINY, place - tall, high + 1, place + tall + 1))
        patch = ink[where]
        if not patch.size:
            return []
        middle = (place if is_x else (low + high) // 2) - where[1].start
        columns = patch.max(axis=0)
        spans = runs(
            columns > 0.2 * columns[max(middle - 2, 0) : middle + 3].max(initial=0), 1 if is_x and wide < TINY else 2
        )
        left, right = min(spans, key=lambda span: max(span[0] - middle, middle - span[1]), default=(0, 0))
        if max(left - middle, middle - right) > 2 or left == right:
            left, right = max(middle - 1, 0), middle + 2
        centre, height = rows_of_ink(patch[:, left:right])
        patches.append((left + where[1].start, right + where[1].start, centre + where[0].start, height))
    lefts, rights, centres, heights = np.array(patches).T
    height = float(np.median(heights))
    if not TINY / 3 < height <= TINY + 1:
        return []
    centres = np.full(len(places), np.median(centres)) if is_x else places + np.median(centres - places)
    return [
        (left, centre - height / 2, right, centre + height / 2)
        for left, right, centre in zip(lefts.tolist(), rights.tolist(), centres.tolist(), strict=True)
    ]


def _likelihoods(readings: list[Reading], sizes: list[float]) -> tuple[Array, Array]:
    """For each patch and size, the log-probability that it shows the size as a positive and as a negative number."""
    texts = [sorted(spellings(size)) for size in sizes]
    spelt = [text for group in texts for text in group]
    starts = np.cumsum([0] + [len(group) for group in texts[:-1]])
    chances = np.exp(log_probabilities(readings, spelt + ["-" + text for text in spelt]))
    chances = chances.reshape(len(SHARPENINGS), -1, 2 * len(spelt))
    chances = (chances / (chances.sum(axis=2, keepdims=True) + OTHER_TEXT)).mean(axis=0)
    bare, signed = (np.add.reduceat(half, starts, axis=1) for half in np.split(chances, 2, axis=1))
    return np.log(bare + FALSE_MINUS * signed), np.log(signed + LOST_MINUS * bare)


def _word(sheet: Sheet, ink: Array, frame: Frame) -> Word:
    x0, y0, x1, y1 = frame
    box = math.floor(x0), max(math.floor(y0), 0), math.ceil(x1), math.ceil(y1)
    where = window(box)
    return Word(box, (), tints(sheet, where).reshape(-1, 3)[ink[where].argmax()])
