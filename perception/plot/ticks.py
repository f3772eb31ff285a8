"""Rows and columns of tick numbers: finding them, reading them, and telling none from unreadable."""

from __future__ import annotations

import re

import attrs
import numpy as np

from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import ImageError
from reasoner.perception.arrays import Array, Mask, spacing
from reasoner.perception.boxes import union
from reasoner.perception.plot.crops import clean_crop, has_point, raw_crop
from reasoner.perception.plot.decoding import CLEAR, Decoding, Failure, decode
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.number_rows import (
    TINY,
    find_rows,
    slots_like,
    smudges,
    split_at_minus_signs,
    with_neighbours,
)
from reasoner.perception.plot.numerals import amount_of, unsigned, with_digits
from reasoner.perception.plot.words import Blobs, Word
from reasoner.perception.text import Reading, read_text

# In text heights.
PLACE_SLACK = 0.4
SIGN_WIDTH, SMALL_CAPITAL = 0.7, 0.85
FEW_NUMBERS = 3
# Digits this sure, and within this share of the ticks' pitch from a number, are part of it.
LEGIBLE_PART, PART_REACH = 0.4, 0.4
_OTHER_TEXT = re.compile(r".*[()?=].*|[A-HJ-NP-Za-z]'?|[A-Za-z]{3,}")
_POWER = re.compile(r"-?(?:10|2)\^?(-?\w\w?)")
_FAULTS: dict[Failure, tuple[str, str]] = {
    "unreadable": ("cannot be read", "unreadable_scale"),
    "uneven": ("are not evenly spaced: only linear axes can be read", "nonlinear_axis"),
    "backwards": ("run backwards: values must grow to the right and upwards", "nonlinear_axis"),
}


@attrs.frozen(eq=False)
class Numbers:
    """The words along one axis that were read as its numbers. `in_pi` says that they are multiples of π."""

    words: list[Word]
    values: Array
    step: float
    confidence: float
    in_pi: bool = False
    height: float = attrs.field()

    @height.default
    def _usual_height(self) -> float:
        return sorted(word.height for word in self.words)[len(self.words) // 2]


def read_numbers(sheet: Sheet, blobs: Blobs, words: list[Word], marks: list[float], is_x: bool) -> Numbers | None:
    """None if the axis has no numbers. `marks` are the places of its ticks and grid lines."""
    if is_x:
        words = [part for word in words for part in split_at_minus_signs(blobs, word)]
    failures: list[tuple[Failure, list[Word]]] = []
    for row in with_neighbours(blobs, find_rows(sheet, blobs, words, marks, is_x), words, is_x):
        check_time()
        readings = read_text([clean_crop(sheet, blobs, word) for word in row])
        kept = [i for i, reading in enumerate(readings) if not _is_other_text(reading)]
        if len(kept) <= len(row) / 2:
            continue
        row, readings = [row[i] for i in kept], [readings[i] for i in kept]
        if _are_powers(blobs, row, readings):
            raise scale_error(sheet, "uneven", row, is_x)
        if _end_in_small_capitals(blobs, row, readings) or (not is_x and _lie_sideways(readings)):
            raise scale_error(sheet, "unreadable", row, is_x)
        first = _decoded(sheet, row, readings, is_x)
        if isinstance(first, Numbers) and len(first.words) > FEW_NUMBERS:
            return first
        looks_numbered = _look_like_numbers(readings, *_places(row, is_x), marks)
        if not looks_numbered and not any(amount_of(reading.text) for reading in readings):
            continue
        second = _second_look(sheet, row, marks, is_x)
        if isinstance(second, Numbers) and (looks_numbered or np.count_nonzero(second.values) > 1):
            return second
        if isinstance(first, Numbers):
            if len(first.words) > 2:
                return first
        elif first != "unreadable":
            failures.insert(0, (first, row))
            break
        if looks_numbered:
            failures.append(("unreadable", row))
    if not failures:
        return None
    raise scale_error(sheet, *failures[0], is_x)


def read_smudges(sheet: Sheet, mask: Mask, marks: list[float], height: float, is_x: bool) -> Numbers | None:
    """The last check before an axis is called bare: numbers too small or blurred to make words still leave ink."""
    row = smudges(sheet, mask, marks, height, is_x)
    if not row and height <= TINY:
        # Beside numbers this small, a lack of ink proves nothing.
        raise scale_error(sheet, "unreadable", [Word(sheet.area, (), np.zeros(3))], is_x)
    if not row:
        return None
    if isinstance(outcome := _second_look(sheet, row, marks, is_x), Numbers):
        return outcome
    raise scale_error(sheet, "unreadable", row, is_x)


def scale_error(sheet: Sheet, failure: Failure, row: list[Word], is_x: bool) -> ImageError:
    fault, code = _FAULTS[failure]
    box = sheet.picture_box(union(word.box for word in row))
    return ImageError(f"the numbers on the {'x' if is_x else 'y'}-axis, at {box}, {fault}", code, box)


def _second_look(sheet: Sheet, row: list[Word], marks: list[float], is_x: bool) -> Numbers | Failure:
    """Strokes and rules may have swallowed numbers or their signs: read the plain pixels at every tick."""
    model = max(row, key=lambda word: word.width)
    if max(word.height for word in row) > TINY:
        slots = row + slots_like(sheet, model, _places(row, is_x)[0].tolist(), marks, is_x)
        outcome = _read_plainly(sheet, slots, is_x)
        if outcome == "unreadable" and is_x and (pitch := spacing(marks)) and model.width > pitch > model.height:
            # Crowded numbers have run together: cut the row between the ticks.
            narrow = attrs.evolve(model, box=(0, model.box[1], int(pitch) - 4, model.box[3]))
            outcome = _read_plainly(sheet, slots_like(sheet, narrow, [], marks, is_x, least_width=0), is_x)
        return outcome
    x0, y0, x1, y1 = union(word.box for word in row)
    outcome = "unreadable"
    for height in (TINY - 1, TINY - 2, TINY):
        top = (y0 + y1 - height + 1) // 2
        whole = attrs.evolve(model, box=(0, top, model.width, top + height) if is_x else (x0, 0, x1, height))
        if isinstance(outcome := _read_plainly(sheet, slots_like(sheet, whole, [], marks, is_x), is_x), Numbers):
            break
    return outcome


def _read_plainly(sheet: Sheet, slots: list[Word], is_x: bool) -> Numbers | Failure:
    slots = sorted(slots, key=lambda word: word.centre[0 if is_x else 1])
    lefts = [0 if is_x or not word.members else round(SIGN_WIDTH * word.height) for word in slots]
    widened = [
        attrs.evolve(word, box=(word.box[0] - left, *word.box[1:])) for word, left in zip(slots, lefts, strict=True)
    ]
    readings = read_text([raw_crop(sheet, word) for word in widened])
    shown = [i for i, reading in enumerate(readings) if reading.not_text < 0.5]
    return _decoded(sheet, [slots[i] for i in shown], [readings[i] for i in shown], is_x)


def _places(row: list[Word], is_x: bool) -> tuple[Array, Array]:
    """With their slack: a number may be centred on its tick with or without its minus sign."""
    places = np.array([word.centre[0 if is_x else 1] for word in row])
    return places, np.array([1 + PLACE_SLACK * word.height * (1.6 if is_x else 1) for word in row])


def _decoded(sheet: Sheet, row: list[Word], readings: list[Reading], is_x: bool) -> Numbers | Failure:
    if len(row) < 2:
        return "unreadable"
    sign = 1 if is_x else -1
    zeros = [sign * rule.position for rule in sheet.rules if rule.horizontal != is_x and rule.role != "grid"]
    places, slack = _places(row, is_x)
    outcome = decode(readings, sign * places, slack, zeros)
    if not isinstance(outcome, Decoding):
        return outcome
    shown = np.isfinite(outcome.values)
    if is_x and (parts := _are_parts(places, readings, outcome)).any():
        shown &= ~parts
        if len(set(outcome.values[shown])) < FEW_NUMBERS:
            return "unreadable"
    read = [word for word, is_shown in zip(row, shown, strict=True) if is_shown]
    if max(word.height for word in read) <= TINY and len(read) <= FEW_NUMBERS + 1 < len(row):
        return "unreadable"
    texts = [one.text for one, is_shown in zip(readings, shown, strict=True) if is_shown]
    long = [(word, text) for word, text in zip(read, texts, strict=True) if sum(map(str.isdigit, text)) > 1]
    unexplained = sum(not re.search("[.,]", text) and has_point(sheet, word) for word, text in long)
    if unexplained >= max(2, len(long) / 2) and outcome.step >= 1:
        return "unreadable"
    return Numbers(read, outcome.values[shown], outcome.step, outcome.confidence, outcome.in_pi)


def _are_parts(places: Array, readings: list[Reading], found: Decoding) -> Mask:
    """Return which numbers have unexplained digits close beside them, as the "1" of a widely set "0.1" has."""
    shown = np.isfinite(found.values)
    is_spare = ~shown & [
        with_digits(unsigned(one.text)).isdigit() and one.confidence > LEGIBLE_PART for one in readings
    ]
    pitch = found.step * np.ptp(places[shown]) / np.ptp(found.values[shown])
    return np.asarray(shown & (abs(places[:, None] - places[is_spare]) < PART_REACH * pitch).any(axis=1))


def _is_other_text(reading: Reading) -> bool:
    return bool(_OTHER_TEXT.fullmatch(reading.text)) and reading.confidence > 0.7


def _look_like_numbers(readings: list[Reading], places: Array, slack: Array, marks: list[float]) -> bool:
    """The other axis' numbers and stray pieces of strokes can line up too, but not with the ticks."""
    at_marks = (abs(places[:, None] - np.array([*marks, np.inf])) <= slack[:, None]).any(axis=1) | (not marks)
    placed = [reading for reading, is_placed in zip(readings, at_marks, strict=True) if is_placed]
    texts = sum(reading.not_text < 0.5 for reading in placed)
    numbers = sum(bool((amount := amount_of(one.text)) and amount.value) and one.confidence > 0.5 for one in placed)
    return len(placed) >= 4 or texts >= 3 or numbers >= 2


def _are_powers(blobs: Blobs, row: list[Word], readings: list[Reading]) -> bool:
    """10², 10³ and 10⁴ must not pass for 102, 103 and 104, so the last glyph's place counts as well as the reading."""
    exponents = {
        power[1]
        for word, reading in zip(row, readings, strict=True)
        if (power := _POWER.fullmatch(reading.text))
        and ("^" in reading.text or word.box[3] - blobs.boxes[word.members[-1], 3] > 0.2 * word.height)
    }
    return len(exponents) >= max(2, len(row) / 2)


def _end_in_small_capitals(blobs: Blobs, row: list[Word], readings: list[Reading]) -> bool:
    """An M that is lower than its digits may be an m, for metres."""
    return len(row) / 2 < sum(
        reading.text.endswith("M") and blobs.sizes[word.members[-1], 1] < SMALL_CAPITAL * word.height
        for word, reading in zip(row, readings, strict=True)
    )


def _lie_sideways(readings: list[Reading]) -> bool:
    """Pieces of such numbers could pass for upright digits."""
    return sum(one.text == "□" and one.confidence > CLEAR for one in readings) >= max(2, len(readings) / 2)
