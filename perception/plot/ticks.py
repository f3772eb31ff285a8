"""Rows and columns of tick numbers: finding them, reading them, and telling none from unreadable."""

from __future__ import annotations

import re

import attrs
import numpy as np

from reasoner._deadline import check_time
from reasoner._errors import ImageError
from reasoner.perception.plot.crops import clean_crop
from reasoner.perception.plot.decoding import Decoding, Failure, decode
from reasoner.perception.plot.pixels import Array, hue_gap, union
from reasoner.perception.plot.sheet import Sheet
from reasoner.perception.plot.words import SAME_HUE, SMALLEST_TEXT, Blobs, Word, word_of
from reasoner.perception.text import Reading, read_text

# In text heights.
FARTHEST_FROM_LINE = 2.2
ALIGNMENT = 0.25
PLACE_SLACK = 0.4
ROWS_TRIED = 3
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
    sign = 1 if is_x else -1
    zeros = [sign * rule.position for rule in sheet.rules if rule.horizontal != is_x and rule.role != "grid"]
    failures: list[tuple[Failure, list[Word]]] = []
    for row in _rows(sheet, words, is_x)[:ROWS_TRIED]:
        check_time()
        readings = read_text([clean_crop(sheet, blobs, word) for word in row])
        kept = [i for i, reading in enumerate(readings) if not _is_other_text(reading)]
        row, readings = [row[i] for i in kept], [readings[i] for i in kept]
        if not row:
            continue
        places = np.array([word.centre[0 if is_x else 1] for word in row])
        # A number may be centred on its tick with or without its minus sign.
        slack = np.array([1 + PLACE_SLACK * word.height * (1.6 if is_x else 1) for word in row])
        outcome = decode(readings, sign * places, slack, zeros) if len(row) > 1 else "unreadable"
        if isinstance(outcome, Decoding):
            shown = np.isfinite(outcome.values)
            read = [word for word, is_shown in zip(row, shown, strict=True) if is_shown]
            return Numbers(read, outcome.values[shown], outcome.step, outcome.confidence)
        if outcome != "unreadable" or _look_like_numbers(readings, places, slack, marks):
            failures.append((outcome, row))
            if outcome != "unreadable":
                break
    if not failures:
        return None
    failure, row = failures[0]
    fault, code = _FAULTS[failure]
    box = sheet.picture_box(union(word.box for word in row))
    raise ImageError(f"the numbers on the {'x' if is_x else 'y'}-axis, at {box}, {fault}", code, box)


def _is_other_text(reading: Reading) -> bool:
    return reading.confidence > 0.8 and bool(_OTHER_TEXT.fullmatch(reading.text))


def _look_like_numbers(readings: list[Reading], places: Array, slack: Array, marks: list[float]) -> bool:
    """The other axis' numbers and stray pieces of strokes can line up too, but not with the ticks."""
    at_marks = (abs(places[:, None] - np.array([*marks, np.inf])) <= slack[:, None]).any(axis=1) | (not marks)
    is_text = np.array([reading.not_text < 0.5 and reading.text not in ("0", "O") for reading in readings])
    return bool(
        at_marks.sum() >= 4 or (at_marks & is_text).sum() >= 3 or ((at_marks & is_text).sum() == len(places) == 2)
    )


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


def _rows(sheet: Sheet, words: list[Word], is_x: bool) -> list[list[Word]]:
    """Sets of like words that line up beside a line that could carry numbers, longest first."""
    words = [word for word in words if word.height >= SMALLEST_TEXT and word.width < 8 * word.height]
    if len(words) < 2:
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
    alike = (abs(heights - heights[:, None]) <= slack) & (hue_gap(hues, hues[:, None]) < SAME_HUE)
    edges = [high] if is_x else [high, low, (low + high) / 2]
    aligned = np.concatenate([alike & (abs(edge - edge[:, None]) <= slack) for edge in edges])
    rows = []
    while len(rows) < ROWS_TRIED:
        members = aligned & free
        best = members[(members * np.sqrt(heights)).sum(axis=1).argmax()]
        if best.sum() < 2:
            break
        rows.append([words[i] for i in sorted(best.nonzero()[0], key=lambda i: along[i])][:MAX_NUMBERS])
        free &= ~best
    return rows
