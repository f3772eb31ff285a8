"""Rows and columns of tick numbers: finding them, reading them, and telling none from unreadable."""

from __future__ import annotations

import re

import attrs
import numpy as np

from reasoner._deadline import check_time
from reasoner._errors import ImageError
from reasoner.perception.plot.crops import clean_crop, raw_crop
from reasoner.perception.plot.decoding import Decoding, Failure, decode
from reasoner.perception.plot.pixels import Array, hue_gap, union, window
from reasoner.perception.plot.numerals import value_of
from reasoner.perception.plot.sheet import Sheet
from reasoner.perception.plot.words import SAME_HUE, SMALLEST_TEXT, Blobs, Word, tallest_glyph, word_of
from reasoner.perception.text import Reading, read_text

# In text heights.
FARTHEST_FROM_LINE = 2.6
ALIGNMENT = 0.25
PLACE_SLACK = 0.4
SIGN_WIDTH = 0.7
ROWS_TRIED = 4
FEW_NUMBERS = 3
# Pixels. Text this low is seldom whole in the mask.
TINY = 6
MAX_NUMBERS = 60
_OTHER_TEXT = re.compile(r".*[()?=].*|[A-HJ-NP-Za-z]'?|[A-Za-z]{3,}")
_FAULTS: dict[Failure, tuple[str, str]] = {
    "unreadable": ("cannot be read", "unreadable_scale"),
    "uneven": ("are not evenly spaced: only linear axes can be read", "nonlinear_axis"),
    "backwards": ("run backwards: values must grow to the right and upwards", "nonlinear_axis"),
}


@attrs.frozen(eq=False)
class Numbers:
    """The words along one axis that were read as its numbers."""

    words: list[Word]
    values: Array
    step: float
    confidence: float

    @property
    def height(self) -> float:
        return sorted(word.height for word in self.words)[len(self.words) // 2]


def read_numbers(sheet: Sheet, blobs: Blobs, words: list[Word], marks: list[float], is_x: bool) -> Numbers | None:
    """None if the axis has no numbers. `marks` are the places of its ticks and grid lines."""
    if is_x:
        words = [part for word in words for part in _split_at_minus_signs(blobs, word)]
    failures: list[tuple[Failure, list[Word]]] = []
    for row in _rows(sheet, blobs, words, marks, is_x):
        check_time()
        readings = read_text([clean_crop(sheet, blobs, word) for word in row])
        kept = [i for i, reading in enumerate(readings) if not _is_other_text(reading)]
        if len(kept) <= len(row) / 2:
            continue
        row, readings = [row[i] for i in kept], [readings[i] for i in kept]
        first = _decoded(sheet, row, readings, is_x)
        if isinstance(first, Numbers) and len(first.words) > FEW_NUMBERS:
            return first
        looks_numbered = _look_like_numbers(readings, *_places(row, is_x), marks)
        if not looks_numbered and not any(value_of(reading.text) is not None for reading in readings):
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
    failure, row = failures[0]
    fault, code = _FAULTS[failure]
    box = sheet.picture_box(union(word.box for word in row))
    raise ImageError(f"the numbers on the {'x' if is_x else 'y'}-axis, at {box}, {fault}", code, box)


def _second_look(sheet: Sheet, row: list[Word], marks: list[float], is_x: bool) -> Numbers | Failure:
    """Strokes and rules may have swallowed numbers or their signs: read the plain pixels at every tick."""
    model = max(row, key=lambda word: word.width)
    if max(word.height for word in row) > TINY:
        slots = row + _slots(sheet, model, _places(row, is_x)[0].tolist(), marks, is_x)
        return _read_plainly(sheet, slots, is_x)
    x0, y0, x1, y1 = union(word.box for word in row)
    outcome: Numbers | Failure = "unreadable"
    for height in (TINY - 1, TINY - 2, TINY):
        top = (y0 + y1 - height + 1) // 2
        whole = attrs.evolve(model, box=(0, top, model.width, top + height) if is_x else (x0, 0, x1, height))
        if isinstance(outcome := _read_plainly(sheet, _slots(sheet, whole, [], marks, is_x), is_x), Numbers):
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
    read = [word for word, is_shown in zip(row, shown, strict=True) if is_shown]
    return Numbers(read, outcome.values[shown], outcome.step, outcome.confidence)


def _slots(sheet: Sheet, model: Word, taken: list[float], marks: list[float], is_x: bool) -> list[Word]:
    """Boxes like the model, at the marks that are not taken and have enough ink for a number."""
    x0, y0, x1, y1 = model.box
    half = max(model.width, 1.6 * model.height) / 2
    slots = []
    for mark in marks:
        if any(abs(mark - place) < (1.5 * half if is_x else model.height) for place in taken):
            continue
        top = round(mark + 0.5 - model.height / 2)
        box = (
            (round(mark + 0.5 - half), y0, round(mark + 0.5 + half), y1)
            if is_x
            else (round(x1 - 2 * half), top, x1, top + model.height)
        )
        if min(box) >= 0 and sheet.mask[window(box)].sum() >= 0.12 * model.height**2 - 1:
            slots.append(Word(box, (), model.tint))
            taken.append(mark)
    return slots[:MAX_NUMBERS]


def _is_other_text(reading: Reading) -> bool:
    return bool(_OTHER_TEXT.fullmatch(reading.text)) and reading.confidence > 0.7


def _look_like_numbers(readings: list[Reading], places: Array, slack: Array, marks: list[float]) -> bool:
    """The other axis' numbers and stray pieces of strokes can line up too, but not with the ticks."""
    at_marks = (abs(places[:, None] - np.array([*marks, np.inf])) <= slack[:, None]).any(axis=1) | (not marks)
    placed = [reading for reading, is_placed in zip(readings, at_marks, strict=True) if is_placed]
    texts = sum(reading.not_text < 0.5 for reading in placed)
    numbers = sum(bool(value_of(reading.text)) and reading.confidence > 0.5 for reading in placed)
    return len(placed) >= 4 or texts >= 3 or numbers >= 2


def _split_at_minus_signs(blobs: Blobs, word: Word) -> list[Word]:
    """Crowded negative numbers run together, but each begins with its sign."""
    if len(word.members) < 3:
        return [word]
    parts: list[list[int]] = [[]]
    right = 0
    for member in word.members:
        x0, y0, x1, y1 = blobs.boxes[member].tolist()
        is_minus = y1 - y0 <= 0.3 * word.height and x1 - x0 > y1 - y0 and y1 < word.box[3] - 1
        if is_minus and parts[-1] and x0 >= right:
            parts.append([])
        parts[-1].append(member)
        right = max(right, x1)
    return [word_of(blobs, part) for part in parts]


def _rows(sheet: Sheet, blobs: Blobs, words: list[Word], marks: list[float], is_x: bool) -> list[list[Word]]:
    """Sets of like words that line up beside a line that could carry numbers, longest first."""
    tallest = tallest_glyph(sheet)
    words = [word for word in words if SMALLEST_TEXT <= word.height <= tallest and word.width < 8 * word.height]
    if not words:
        return []
    boxes, hues = np.array([word.box for word in words]), np.array([word.tint for word in words])
    heights = boxes[:, 3] - boxes[:, 1]
    low, high = (boxes[:, 1], boxes[:, 3]) if is_x else (boxes[:, 0], boxes[:, 2])
    first, last = sheet.area[0::2] if is_x else sheet.area[1::2]
    along = (boxes[:, 0] + boxes[:, 2]) / 2 if is_x else (boxes[:, 1] + boxes[:, 3]) / 2
    parallel = [rule for rule in sheet.rules if rule.horizontal == is_x]
    has_axis = any(rule.role == "axis" for rule in parallel)
    lines = [rule.position for rule in parallel if rule.role != "grid" or not has_axis]
    carriers = np.array([*lines, *(sheet.area[1::2] if is_x else sheet.area[0::2])])
    distance = np.maximum(low[:, None] - carriers, carriers - high[:, None]).min(axis=1)
    free = (distance <= FARTHEST_FROM_LINE * heights + 3) & (along > first - heights) & (along < last + heights)

    slack = 1 + ALIGNMENT * heights[:, None]
    alike = (abs(heights - heights[:, None]) <= slack) & (hue_gap(hues, hues[:, None]) < 1.5 * SAME_HUE)
    edges = [high] if is_x else [high, low, (low + high) / 2]
    aligned = np.concatenate([alike & (abs(edge - edge[:, None]) <= slack) for edge in edges])
    # Bars and words away from every tick may be numbers, but do not speak for a row.
    widths, inked = boxes[:, 2] - boxes[:, 0], np.array([blobs.areas[list(word.members)].sum() for word in words])
    is_bar = (widths < 0.3 * heights) | ((inked > 0.85 * widths * heights) & (widths < 0.5 * heights))
    at_marks = (abs(along[:, None] - np.array([*marks, np.inf])) <= 1 + 0.6 * heights[:, None]).any(axis=1)
    votes = np.where(at_marks | (not marks), 1, 0.35) * ~is_bar * np.minimum(heights / (TINY + 2), 1)
    rows: list[list[Word]] = []
    while len(rows) < ROWS_TRIED:
        members = aligned & free
        best = members[(members @ votes).argmax()]
        if best @ votes < 0.6:
            break
        rows.append([words[i] for i in sorted(best.nonzero()[0], key=lambda i: along[i])][:MAX_NUMBERS])
        free &= ~best
    return rows
