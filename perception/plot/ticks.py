"""Rows and columns of tick numbers: the ways to read them, and the ink that each way leaves unexplained."""

from __future__ import annotations

import re
from collections.abc import Iterator

import attrs
import numpy as np

from reasoner._runtime.deadline import check_time
from reasoner.perception.arrays import Array, Mask, hue_gap, spacing
from reasoner.perception.boxes import union
from reasoner.perception.plot.crops import clean_crop, has_point, raw_crop
from reasoner.perception.plot.decoding import CLEAR, FAINT, decode
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.number_rows import (
    TINY,
    find_rows,
    slots_like,
    smudges,
    split_at_minus_signs,
    with_neighbours,
)
from reasoner.perception.plot.numerals import amount_of
from reasoner.perception.plot.weighing import FEW_NUMBERS, Numbers, Proposal
from reasoner.perception.plot.words import SAME_HUE, Blobs, Word
from reasoner.perception.text import Reading, read_text

# In text heights.
PLACE_SLACK = 0.4
SIGN_WIDTH = 0.7
# The usual probability of a number in a font that the text reader knows is above this.
FAMILIAR = 0.65
# Of the tallest glyph: an m is lower than the first, and an M taller than the second.
SMALL_LETTER, CAPITAL = 0.81, 0.85
# A glyph may be part of a number within this many text heights of it or, in a row, this share of the ticks' pitch.
PART_GAP, PART_REACH = 2.0, 0.4
_OTHER_TEXT = re.compile(r".*[()?=].*|[A-HJ-NP-Za-z]'?|[A-Za-z]{3,}")
_POWER = re.compile(r"-?(?:10|2)(\^-?\w\w?|-?[\dOolI]{1,2})")


def word_proposals(sheet: Sheet, blobs: Blobs, words: list[Word], marks: list[float], is_x: bool) -> Iterator[Proposal]:
    """Yield readings of each row of words that may be an axis' numbers. `marks` are its ticks and grid lines."""
    if is_x:
        words = [part for word in words for part in split_at_minus_signs(blobs, word)]
    for row in with_neighbours(blobs, find_rows(sheet, blobs, words, marks, is_x), words, is_x):
        check_time()
        readings = read_text([clean_crop(sheet, blobs, word) for word in row])
        kept = [i for i, reading in enumerate(readings) if not _is_other_text(reading)]
        is_text = len(kept) <= len(row) / 2
        row, readings = [row[i] for i in kept], [readings[i] for i in kept]
        is_numbered = bool(row) and _look_like_numbers(readings, *_places(row, is_x), marks)
        if is_text and not (is_numbered and marks):
            continue
        if _are_powers(blobs, row, readings):
            yield Proposal(row, fault="uneven", weight=np.inf)
            return
        if not is_x and _lie_sideways(readings):
            yield Proposal(row)
            return
        first = _proposal(sheet, blobs, row, readings, is_x)
        if _is_case_unclear(blobs, row, readings):
            first = attrs.evolve(first, fault="doubtful")
        elif first.numbers and len(first.numbers.words) < FEW_NUMBERS:
            first = attrs.evolve(first, fault=first.fault or "weak")
        is_scale = first.fault in ("uneven", "backwards") or (first.numbers and len(first.numbers.words) > FEW_NUMBERS)
        yield attrs.evolve(first, is_numbered=bool(is_numbered or is_scale))
        if is_numbered or any(amount_of(reading.text) for reading in readings):
            for other in _plain_proposals(sheet, blobs, row, marks, is_x):
                is_borne_out = is_numbered or (other.numbers and np.count_nonzero(other.numbers.values) > 1)
                yield attrs.evolve(other, fault=other.fault or (None if is_borne_out else "weak"), is_numbered=False)


def smudge_proposals(
    sheet: Sheet, blobs: Blobs, mask: Mask, marks: list[float], height: float, is_x: bool
) -> Iterator[Proposal]:
    """Yield readings of what is left of numbers that are too small or blurred to make words."""
    if row := smudges(sheet, mask, marks, height, is_x):
        yield Proposal(row)
        yield from (attrs.evolve(one, is_numbered=False) for one in _plain_proposals(sheet, blobs, row, marks, is_x))
    elif height <= TINY:
        # Beside numbers this small, a lack of ink proves nothing.
        yield Proposal([Word(sheet.area, (), np.zeros(3))])


def _plain_proposals(sheet: Sheet, blobs: Blobs, row: list[Word], marks: list[float], is_x: bool) -> Iterator[Proposal]:
    """Strokes and rules may have swallowed numbers or their signs: yield readings of the plain pixels at every tick."""
    for slots in _slots(sheet, row, marks, is_x):
        slots.sort(key=lambda word: word.centre[0 if is_x else 1])
        lefts = [0 if is_x or not word.members else round(SIGN_WIDTH * word.height) for word in slots]
        widened = [
            attrs.evolve(one, box=(one.box[0] - left, *one.box[1:])) for one, left in zip(slots, lefts, strict=True)
        ]
        readings = read_text([raw_crop(sheet, word) for word in widened])
        if shown := [i for i, reading in enumerate(readings) if reading.not_text < 0.5]:
            yield _proposal(sheet, blobs, [slots[i] for i in shown], [readings[i] for i in shown], is_x)


def _slots(sheet: Sheet, row: list[Word], marks: list[float], is_x: bool) -> Iterator[list[Word]]:
    """Yield sets of boxes at the ticks, in the sizes that the row's numbers may have."""
    model = max(row, key=lambda word: word.width)
    if max(word.height for word in row) > TINY:
        yield row + slots_like(sheet, model, _places(row, is_x)[0].tolist(), marks, is_x)
        if is_x and (pitch := spacing(marks)) and model.width > pitch > model.height:
            # Crowded numbers have run together: cut the row between the ticks.
            narrow = attrs.evolve(model, box=(0, model.box[1], int(pitch) - 4, model.box[3]))
            yield slots_like(sheet, narrow, [], marks, is_x, least_width=0)
        return
    x0, y0, x1, y1 = union(word.box for word in row)
    for height in (TINY - 1, TINY - 2, TINY):
        top = (y0 + y1 - height + 1) // 2
        whole = attrs.evolve(model, box=(0, top, model.width, top + height) if is_x else (x0, 0, x1, height))
        yield slots_like(sheet, whole, [], marks, is_x)


def _places(row: list[Word], is_x: bool) -> tuple[Array, Array]:
    """With their slack: a number may be centred on its tick with or without its minus sign."""
    places = np.array([word.centre[0 if is_x else 1] for word in row])
    return places, np.array([1 + PLACE_SLACK * word.height * (1.6 if is_x else 1) for word in row])


def _proposal(sheet: Sheet, blobs: Blobs, row: list[Word], readings: list[Reading], is_x: bool) -> Proposal:
    sign = 1 if is_x else -1
    zeros = [sign * rule.position for rule in sheet.rules if rule.horizontal != is_x and rule.role != "grid"]
    places, slack = _places(row, is_x)
    found = decode(readings, sign * places, slack, zeros) if len(row) > 1 else None
    if found is None:
        return Proposal(row)
    shown = np.isfinite(found.values).nonzero()[0]
    read, texts = [row[i] for i in shown], [readings[i].text for i in shown]
    numbers = Numbers(read, found.values[shown], found.step, found.confidence, found.in_pi)
    fault = found.fault
    if fault in (None, "weak") and found.step >= 1 and _have_points(sheet, read, texts):
        fault = "doubtful"
    are_scraps = max(word.height for word in read) <= TINY and len(read) <= FEW_NUMBERS + 1 < len(row)
    is_part = _are_parts(blobs, numbers, is_x)
    # Numbers that stand clear of the plot are hard to read only in a strange font, whose slips recur.
    has_axis = any(rule.role == "axis" and rule.horizontal != is_x for rule in sheet.rules)
    are_strange = not has_axis and numbers.height > TINY and np.median(found.chances[shown]) < FAMILIAR
    if not fault and (are_scraps or are_strange or is_part.sum() >= max(2, len(read) / 2)):
        fault = "weak"
    is_cut = is_part | ((numbers.values < 0) != ["-" in text for text in texts]) | (found.chances[shown] < FAINT)
    numbers = attrs.evolve(numbers, cut=tuple(is_cut.nonzero()[0].tolist()))
    return Proposal(row, numbers, fault, float(found.chances[shown] @ [len(text) for text in texts]))


def _have_points(sheet: Sheet, words: list[Word], texts: list[str]) -> bool:
    """Return whether many numbers have a speck between their digits that their readings lack."""
    long = [(word, digits) for word, text in zip(words, texts, strict=True) if (digits := re.search(r"\d.*\d", text))]
    unexplained = sum(
        not re.search("[.,*]", digits.string) and has_point(sheet, word, (digits.end() - 0.5) / len(digits.string))
        for word, digits in long
    )
    return unexplained >= max(2, len(long) / 2)


def _are_parts(blobs: Blobs, numbers: Numbers, is_x: bool) -> Mask:
    """Return which numbers have a glyph beside them that is in none of them, as the "1" of "0. 1" has."""
    height, boxes = numbers.height, np.array([word.box for word in numbers.words])[:, None]
    widths, heights = blobs.sizes.T
    is_glyph = (heights > 0.5 * height) & (heights < 1.7 * height) & (widths > 0.3 * height)
    glyphs = blobs.boxes[is_glyph & (hue_gap(blobs.tints, numbers.words[0].tint) < SAME_HUE)]
    apart = np.maximum(glyphs[:, :2] - boxes[..., 2:], boxes[..., :2] - glyphs[:, 2:])
    is_spare = ~(apart < 0).all(axis=2).any(axis=0)
    is_beside = is_spare & (apart[..., 1] < -0.5 * height)
    if is_x:
        places = numbers.places(is_x)
        pitch = numbers.step * np.ptp(places) / np.ptp(numbers.values)
        is_beside &= abs((glyphs[:, 0] + glyphs[:, 2] - 1) / 2 - places[:, None]) < PART_REACH * pitch
    else:
        is_beside &= apart[..., 0] < PART_GAP * height
    return np.asarray(is_beside.any(axis=1))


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
        power[1].lstrip("^")
        for word, reading in zip(row, readings, strict=True)
        if (power := _POWER.fullmatch(reading.text))
        and ("^" in reading.text or word.box[3] - blobs.boxes[word.members[-1], 3] > 0.2 * word.height)
    }
    return len(exponents) >= max(2, len(row) / 2)


def _is_case_unclear(blobs: Blobs, row: list[Word], readings: list[Reading]) -> bool:
    """Return whether an M, for millions, has the height of an m, for metres, or the other way round."""
    letters = [
        (word, one.text[-1]) for word, one in zip(row, readings, strict=True) if re.search(r"[\do][mM]$", one.text)
    ]
    if len(letters) < len(row) / 2:
        return False
    tallest = np.median([blobs.sizes[list(word.members), 1].max() for word, _ in letters])
    misfits = 0
    for word, letter in letters:
        heights = blobs.sizes[list(word.members), 1]
        last = next((height for height in heights[::-1] if height > 0.4 * tallest), 0)
        misfits += last < CAPITAL * tallest if letter == "M" else last > SMALL_LETTER * tallest
    return misfits >= len(letters) / 2


def _lie_sideways(readings: list[Reading]) -> bool:
    """Pieces of such numbers could pass for upright digits."""
    return sum(one.text == "□" and one.confidence > CLEAR for one in readings) >= max(2, len(readings) / 2)
