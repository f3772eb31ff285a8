"""Both axes: their numbers, their scales, and what is left of the ink once those are accounted for."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import attrs
import numpy as np

from reasoner._runtime.errors import ImageError
from reasoner.perception.arrays import Floats, Mask, hue_gap, spacing
from reasoner.perception.boxes import PixelBox, window
from reasoner.perception.plot.calibration import Landmarks, Scale, landmarks_of, scale_from_numbers, stand_in_scale
from reasoner.perception.plot.clutter import clear_number, spoilt_numbers
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.number_rows import TINY
from reasoner.perception.plot.tickmarks import take_tick_marks
from reasoner.perception.plot.ticks import FEW_NUMBERS, Numbers, read_numbers, read_smudges, scale_error
from reasoner.perception.plot.tiny_numbers import find_small_print, read_small_print
from reasoner.perception.plot.words import SAME_HUE, Blobs, Word, find_blobs, find_words, glyphs_among, tallest_glyph

CROWDED_GAP = 0.25
ROUND_STEPS = (1, 2, 2.5, 4, 5, 10)
# Of the plot's side, where no number shows how large the text is.
USUAL_TEXT_HEIGHT = 1 / 45


@attrs.frozen(eq=False)
class Ruler:
    """One axis in working pixels."""

    marks: Landmarks
    numbers: Numbers | None
    scale: Scale


@attrs.frozen(eq=False)
class Axes:
    """`blobs` and `words` are those of `mask`, which has no tick marks."""

    x: Ruler
    y: Ruler
    mask: Mask
    blobs: Blobs
    words: list[Word]
    text_height: float

    @cached_property
    def number_tint(self) -> Floats:
        words = [word for ruler in (self.x, self.y) if ruler.numbers for word in ruler.numbers.words]
        tint: Floats = np.median([word.tint for word in words], axis=0)
        return tint


def read_axes(sheet: Sheet) -> Axes:
    mask = sheet.mask.copy()
    ticks = take_tick_marks(sheet, mask)
    blobs = find_blobs(sheet, mask)
    glyphs = glyphs_among(blobs, tallest_glyph(sheet))
    words = find_words(blobs, glyphs)
    x_marks, y_marks = (landmarks_of(sheet, ticks[is_x], is_x) for is_x in (True, False))

    def read_x() -> Numbers | None:
        try:
            return read_numbers(sheet, blobs, words, x_marks.all, is_x=True)
        except ImageError as error:
            if numbers := read_numbers(sheet, blobs, find_words(blobs, glyphs, CROWDED_GAP), x_marks.all, is_x=True):
                return numbers
            raise error from None

    x_numbers = _or_small_print(sheet, x_marks, read_x)
    taken = {member for word in x_numbers.words for member in word.members} if x_numbers else set()
    free = [word for word in words if taken.isdisjoint(word.members)]
    y_numbers = _or_small_print(sheet, y_marks, lambda: read_numbers(sheet, blobs, free, y_marks.all, is_x=False))
    heights = [numbers.height for numbers in (x_numbers, y_numbers) if numbers]
    x0, y0, x1, y1 = sheet.area
    text_height = min(heights, default=max(8, USUAL_TEXT_HEIGHT * max(x1 - x0, y1 - y0)))
    x_numbers = x_numbers or read_smudges(sheet, mask, x_marks.all, text_height, is_x=True)
    y_numbers = y_numbers or read_smudges(sheet, mask, y_marks.all, text_height, is_x=False)
    return Axes(
        _ruler(sheet, x_marks, x_numbers, y_numbers),
        _ruler(sheet, y_marks, y_numbers, x_numbers),
        mask,
        blobs,
        words,
        text_height,
    )


def _or_small_print(sheet: Sheet, marks: Landmarks, read_words: Callable[[], Numbers | None]) -> Numbers | None:
    """The numbers as words, unless they are too small for that."""
    try:
        numbers = read_words()
    except ImageError:
        if (found := find_small_print(sheet, marks)) and (numbers := read_small_print(found)):
            return numbers
        raise
    if (numbers and _are_large_enough(numbers)) or not (found := find_small_print(sheet, marks)):
        return numbers
    if small := read_small_print(found):
        return small
    # Without an axis to bear out their zero, such words may have lost a first digit or a decimal point.
    if numbers and marks.axis is not None:
        return numbers
    raise scale_error(sheet, "unreadable", found.words, marks.is_x)


def _are_large_enough(numbers: Numbers) -> bool:
    is_whole = len(numbers.words) > FEW_NUMBERS + 1 and all(word.members for word in numbers.words)
    return numbers.height > TINY or (is_whole and numbers.height >= TINY - 1)


def _ruler(sheet: Sheet, marks: Landmarks, numbers: Numbers | None, others: Numbers | None) -> Ruler:
    if numbers:
        scale = scale_from_numbers(sheet, numbers, marks)
        if not _suits_the_grid(numbers, scale, marks):
            raise scale_error(sheet, "unreadable", numbers.words, marks.is_x)
        return Ruler(marks, numbers, scale)
    zero = marks.axis
    if zero is None and others:
        # An axis that is drawn like the grid shows by the other axis' numbers, which stand beside it.
        edge = others.words[0].box[2 if marks.is_x else 1]
        inner = [at for at in marks.grid if min(at - marks.span[0], marks.span[1] - at) > 2 * others.height]
        zero = min((at for at in inner if abs(at - edge) < others.height), key=lambda at: abs(at - edge), default=None)
    return Ruler(marks, None, stand_in_scale(marks, zero))


def clear_numbers(sheet: Sheet, axes: Axes, mask: Mask) -> list[PixelBox]:
    """Take the tick numbers, read or not, out of `mask`, and give their boxes."""
    boxes = []
    for ruler in (axes.x, axes.y):
        if ruler.numbers is None:
            continue
        for word in ruler.numbers.words:
            where = window(word.box)
            for member in word.members:
                mask[where] &= axes.blobs.labels[where] != member + 1
            if not word.members:
                clear_number(sheet, mask, word.box, word.tint)
            boxes.append(word.box)
        tint = max((word.tint for word in ruler.numbers.words), key=lambda tint: float(abs(tint).sum()))
        for box in spoilt_numbers(sheet, ruler.numbers, ruler.scale, ruler.marks.is_x):
            if mask[window(box)].any():
                clear_number(sheet, mask, box, tint)
                boxes.append(box)
    return boxes


def without_digits(sheet: Sheet, axes: Axes) -> Mask:
    """The mask without the digits that touch nothing, in which no marker need be sought."""
    is_digit = np.zeros(len(axes.blobs.areas), bool)
    for numbers in (axes.x.numbers, axes.y.numbers):
        members = [member for word in numbers.words for member in word.members] if numbers else []
        if numbers and members:
            hues, (widths, heights) = axes.blobs.tints[members], axes.blobs.sizes[members].T
            is_digit[members] = (
                (widths < 0.9 * heights)
                & (heights <= numbers.height + 1)
                & (hue_gap(hues, np.median(hues, axis=0)) < SAME_HUE)
            )
    mask, chosen = sheet.mask.copy(), is_digit[axes.blobs.owners]
    mask[axes.blobs.rows[chosen], axes.blobs.columns[chosen]] = False
    return mask


def _suits_the_grid(numbers: Numbers, scale: Scale, marks: Landmarks) -> bool:
    """Numbers that are few or very small are trusted only if they make a grid square a round amount."""
    square = spacing(marks.grid + marks.firm) if marks.grid else None
    if square is None or (len(numbers.words) > FEW_NUMBERS and numbers.height > TINY):
        return True
    units = square / abs(scale.slope)
    return bool(
        np.isclose(units / 10 ** np.floor(np.log10(units)), ROUND_STEPS, rtol=0.03).any()
        or np.isclose(numbers.step / units, (1, 2, 3, 4), rtol=0.03).any()
    )
