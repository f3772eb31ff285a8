"""Both axes: their numbers, their scales, and what is left of the ink once those are accounted for."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import attrs
import numpy as np

from reasoner._runtime.errors import ImageError
from reasoner.perception.arrays import Floats, Mask, hue_gap, spacing
from reasoner.perception.boxes import PixelBox, union, window
from reasoner.perception.images import Range, Ranges
from reasoner.perception.plot.calibration import (
    Landmarks,
    Scale,
    landmarks_of,
    scale_from_numbers,
    scale_from_range,
    stand_in_scale,
)
from reasoner.perception.plot.clutter import clear_number, spoilt_numbers
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.number_rows import TINY
from reasoner.perception.plot.sideways import sideways_proposals
from reasoner.perception.plot.tickmarks import take_tick_marks
from reasoner.perception.plot.ticks import smudge_proposals, word_proposals
from reasoner.perception.plot.tiny_numbers import small_print_proposal
from reasoner.perception.plot.weighing import FEW_NUMBERS, Numbers, Proposal, accepted, scale_error
from reasoner.perception.plot.words import SAME_HUE, Blobs, Word, find_blobs, find_words, glyphs_among, tallest_glyph

CROWDED_GAP = 0.25
# Two scales are the same if they differ by less than this share of the axis.
SAME_SCALE = 0.03
ROUND_STEPS = (1, 2, 2.5, 4, 5, 10)
# Of the plot's side, where no number shows how large the text is.
USUAL_TEXT_HEIGHT = 1 / 45
# Pixels. In a picture this small, numbers may leave no trace.
THUMBNAIL = 225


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


def read_axes(sheet: Sheet, ranges: Ranges = (None, None)) -> Axes:
    """Return both axes' scales. `ranges` are the values at their ends, where the user gives them."""
    mask = sheet.mask.copy()
    ticks = take_tick_marks(sheet, mask)
    blobs = find_blobs(sheet, mask)
    glyphs = glyphs_among(blobs, tallest_glyph(sheet))
    words = find_words(blobs, glyphs)
    x_marks, y_marks = (landmarks_of(sheet, ticks[is_x], is_x) for is_x in (True, False))
    x_range, y_range = ranges

    def free(*taken: Numbers | None) -> list[Word]:
        members = {member for numbers in taken if numbers for word in numbers.words for member in word.members}
        return [word for word in words if members.isdisjoint(word.members)]

    def level() -> Iterator[Proposal]:
        yield from word_proposals(sheet, blobs, words, x_marks.all, is_x=True)
        yield from word_proposals(sheet, blobs, find_words(blobs, glyphs, CROWDED_GAP), x_marks.all, is_x=True)

    x_numbers = _numbers(sheet, _with_small_print(sheet, x_marks, level()), x_marks, x_range)
    upright = word_proposals(sheet, blobs, free(x_numbers), y_marks.all, is_x=False)
    either_way = chain(upright, sideways_proposals(sheet, blobs, y_marks.all))
    y_numbers = _numbers(sheet, _with_small_print(sheet, y_marks, either_way), y_marks, y_range)
    heights = [numbers.height for numbers in (x_numbers, y_numbers) if numbers]
    x0, y0, x1, y1 = sheet.area
    usual = USUAL_TEXT_HEIGHT * max(x1 - x0, y1 - y0)
    text_height = min(heights, default=usual if max(mask.shape) < THUMBNAIL else max(8, usual))
    x_numbers, y_numbers = (
        numbers
        or _numbers(sheet, smudge_proposals(sheet, blobs, mask, marks.all, text_height, marks.is_x), marks, given)
        for numbers, marks, given in ((x_numbers, x_marks, x_range), (y_numbers, y_marks, y_range))
    )
    rest = free(x_numbers, y_numbers)
    x, y = (
        _chosen(sheet, ruler, _opposite(sheet, blobs, rest, ruler), given)
        for ruler, given in (
            (_ruler(sheet, x_marks, x_numbers, y_numbers), x_range),
            (_ruler(sheet, y_marks, y_numbers, x_numbers), y_range),
        )
    )
    return Axes(x, y, mask, blobs, words, text_height)


def _numbers(sheet: Sheet, proposals: Iterator[Proposal], marks: Landmarks, given: Range | None) -> Numbers | None:
    """Return an axis' numbers, which need not be legible if its range is given."""
    try:
        return accepted(sheet, proposals, marks.is_x)
    except ImageError as error:
        if given is None or error.code != "unreadable_scale":
            raise
        return None


def _with_small_print(sheet: Sheet, marks: Landmarks, proposals: Iterator[Proposal]) -> Iterator[Proposal]:
    """Yield the proposals and then, unless one showed the numbers to be large, their reading as small print."""
    are_large = False
    for one in proposals:
        are_large = are_large or bool(one.numbers and not one.fault and one.numbers.are_large)
        yield one
    if not are_large and (small := small_print_proposal(sheet, marks)):
        yield small


def _opposite(sheet: Sheet, blobs: Blobs, words: list[Word], ruler: Ruler) -> Ruler | None:
    """Return a second scale for the same direction, whose numbers stand outside the plot."""
    is_x = ruler.marks.is_x
    low, high = sheet.area[1::2] if is_x else sheet.area[0::2]
    outside = [word for word in words if not low <= word.centre[is_x] <= high]
    if ruler.numbers is None or len(outside) < FEW_NUMBERS:
        return None
    own = ruler.numbers.words[0].centre[is_x]
    outside = [word for word in outside if abs(word.centre[is_x] - own) > (high - low) / 4]
    if len(outside) < FEW_NUMBERS:
        return None
    try:
        numbers = accepted(sheet, word_proposals(sheet, blobs, outside, [], is_x), is_x)
    except ImageError:
        return None  # a legend's words line up too
    if numbers is None or len(numbers.words) < FEW_NUMBERS:
        return None
    return Ruler(ruler.marks, numbers, scale_from_numbers(sheet, numbers, ruler.marks))


def _chosen(sheet: Sheet, ruler: Ruler, other: Ruler | None, given: Range | None) -> Ruler:
    """Return the one scale of an axis. A given range must agree with the numbers, if any were read."""
    marks, letter = ruler.marks, "x" if ruler.marks.is_x else "y"
    printed = [one for one in (ruler, other) if one and one.numbers]
    wanted = scale_from_range(given, marks) if given else ruler.scale
    agreeing = [one for one in printed if _agree(one.scale, wanted, marks)]
    if not printed:
        return attrs.evolve(ruler, scale=wanted)
    if agreeing and (given or len(agreeing) == len(printed)):
        return agreeing[0]
    box = sheet.picture_box(union(word.box for one in printed[-1:] if one.numbers for word in one.numbers.words))
    ends = (sorted(one.scale.value(edge - 0.5) for edge in marks.span) for one in printed)
    shown = " and ".join(f"from {low:.3g} to {high:.3g}" for low, high in ends)
    if given:
        raise ImageError(f"{letter}_range is {given}, but by its numbers the axis runs {shown}", "bad_option", box)
    raise ImageError(f"the plot has two {letter}-axes, {shown}: choose one with {letter}_range=", "several_scales", box)


def _agree(first: Scale, second: Scale, marks: Landmarks) -> bool:
    low, high = marks.span
    return all(abs(second.place(first.value(edge)) - edge) <= SAME_SCALE * (high - low) for edge in marks.span)


def _ruler(sheet: Sheet, marks: Landmarks, numbers: Numbers | None, others: Numbers | None) -> Ruler:
    if numbers:
        scale = scale_from_numbers(sheet, numbers, marks)
        if not _suits_the_grid(numbers, scale, marks):
            raise scale_error(sheet, numbers.words, marks.is_x)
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
    square = spacing(marks.grid if marks.axis is None else [*marks.grid, marks.axis])
    if square is None or (len(numbers.words) > FEW_NUMBERS and numbers.height > TINY):
        return True
    units = square / abs(scale.slope)
    return bool(
        numbers.in_pi
        or np.isclose(units / 10 ** np.floor(np.log10(units)), ROUND_STEPS, rtol=0.03).any()
        or np.isclose(numbers.step / units, (1, 2, 3, 4), rtol=0.03).any()
    )
