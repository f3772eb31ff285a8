"""Printed options beside an abacus: a letter and a number each, on a card or on the bare page."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from statistics import geometric_mean

import attrs
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from reasoner._runtime.errors import ImageError
from reasoner.perception.beads.labels import MAX_OPTIONS, letter_scores, lettered, read_boxes
from reasoner.perception.beads.outlines import Page, in_reading_order, same_size
from reasoner.perception.beads.words import words_in
from reasoner.perception.boxes import PixelBox, contains, grown, overlap, size, union
from reasoner.perception.text import Reading, crop_around, read_text

_FAINTEST = 1e-5
_LEAST_NUMERIC = 0.4
_WIDENING = 1.35  # a second look, which parts the digits of condensed fonts
_SUSPECT = 0.05
_MOST_GAP = 5  # between a letter and its number, in text heights
_MOST_WORDS = 300
_NUMBER = re.compile(r"(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?")
# Letters that some fonts draw just as they draw digits.
_AS_DIGITS = str.maketrans("oOlIiSsZzg", "0011155229")
_LABELLED = re.compile(r"\(?[A-Za-z][.):](.+)")


@attrs.frozen
class PrintedOption:
    label: str
    box: PixelBox
    chances: dict[Fraction, float]


@attrs.frozen
class _Pair:
    """`letter` and `number` are one box where they are set too close to part."""

    box: PixelBox
    letter: PixelBox
    number: PixelBox


def printed_options(page: Page, taken: Sequence[PixelBox]) -> list[PrintedOption]:
    """`taken` is the boxes of the frames and of their labels."""
    pairs = _on_cards(page, taken) or _on_the_page(page, taken)
    if len(pairs) < 2:
        return []
    pairs = [pairs[index] for index in in_reading_order([pair.box for pair in pairs])]
    crops = [crop_around(page.grey, box) for pair in pairs for box in (_letter_part(pair), pair.number)]
    readings = read_text([*crops, *map(_widened, crops[1::2])])
    letters, numbers, wider = readings[: len(crops) : 2], readings[1 : len(crops) : 2], readings[len(crops) :]
    labels = lettered(letter_scores(letters), [pair.box for pair in pairs])
    _check_none_follows(page, [pair.box for pair in pairs])
    return [
        PrintedOption(label, pair.box, _numbers(both, pair, label))
        for label, pair, *both in zip(labels, pairs, numbers, wider, strict=True)
    ]


def _check_none_follows(page: Page, boxes: Sequence[PixelBox]) -> None:
    """A missed option leaves a gap in the letters, unless it is the last: look where that would be."""
    (_, y0, x1, y1), (width, height) = boxes[-1], size(boxes[-1])
    left = min(box[0] for box in boxes)
    places = page.clipped(x1, y0, x1 + 2 * width, y1), page.clipped(left, y1, left + width, y1 + 2 * height)
    words = [word for place in places for word in words_in(page, place) if size(word)[1] > height / 8]
    if words and len(boxes) < MAX_OPTIONS:
        chances = np.exp(letter_scores(read_boxes(page, words))[:, 0, len(boxes)])
        if chances.max() > _SUSPECT:
            raise ImageError("cannot make out the last option", "unreadable_text", words[chances.argmax()])


def _letter_part(pair: _Pair) -> PixelBox:
    x0, y0, x1, y1 = pair.letter
    return (x0, y0, min(x1, x0 + (y1 - y0) * 3 // 4), y1) if pair.letter == pair.number else pair.letter


def _on_cards(page: Page, taken: Sequence[PixelBox]) -> list[_Pair]:
    free = [panel for panel in page.panels if not any(overlap(panel, box) for box in taken)]
    free = [panel for panel in free if not any(other != panel and contains(other, panel) for other in free)]
    pairs = {}
    for panel in free[-_MOST_WORDS:]:
        words = [word for word in words_in(page, panel) if size(word)[1] > size(panel)[1] / 8]
        if words and len(words) <= 4:
            pairs[panel] = _Pair(page.card_of(panel), words[0], union(words[1:] or words))
    alike = max(([other for other in pairs if _same_height(panel, other)] for panel in pairs), key=len, default=[])
    if len(alike) < 2:
        return []
    for panel in free:
        if panel not in alike and same_size(panel, alike[0]):
            raise ImageError("cannot read what is printed on an option's card", "unreadable_text", panel)
    return [pairs[panel] for panel in alike]


def _same_height(one: PixelBox, other: PixelBox) -> bool:
    return same_size((0, one[1], 1, one[3]), (0, other[1], 1, other[3]), 0.1)


def _on_the_page(page: Page, taken: Sequence[PixelBox]) -> list[_Pair]:
    words = words_in(page, page.box, apart_from=tuple(grown(box, 2) for box in taken))
    words = [word for word in words if size(word)[1] < size(taken[0])[1] / 3][:_MOST_WORDS]
    words = [words[index] for index in in_reading_order(words)]
    texts = dict(zip(words, (reading.text for reading in read_boxes(page, words)), strict=True))
    pairs = [_Pair(grown(word, 2), word, word) for word in words if _is_letter_and_number(texts[word])]
    for letter, number in pairwise(words):
        is_beside = 0 < number[0] - letter[2] < _MOST_GAP * size(letter)[1] and number[1] < letter[3]
        is_letter = re.fullmatch(r"\(?[A-Za-z][.):]?", texts[letter])
        if is_beside and is_letter and not re.fullmatch(r"\(?[A-Za-z][.):].*", texts[number]):
            pairs.append(_Pair(grown(union([letter, number]), 2), letter, number))
    return pairs


def _is_letter_and_number(text: str) -> bool:
    return bool((match := _LABELLED.fullmatch(text)) and re.search(r"\d", match[1]))


def _numbers(readings: Sequence[Reading], pair: _Pair, label: str) -> dict[Fraction, float]:
    """The geometric mean of several readings of one crop: where they disagree, the number is in doubt."""
    opinions = [_as_numbers(reading, has_letter=pair.letter == pair.number) for reading in readings]
    if max(sum(opinion.values()) for opinion in opinions) < _LEAST_NUMERIC:
        raise ImageError(f"cannot read option {label} as a number", "unreadable_text", pair.box)
    chances = {
        value: geometric_mean(opinion.get(value, _FAINTEST / 2) for opinion in opinions)
        for value in sorted(set().union(*opinions))
    }
    total = sum(chances.values())
    return {value: chance / total for value, chance in chances.items()}


def _as_numbers(reading: Reading, *, has_letter: bool) -> dict[Fraction, float]:
    chances: dict[Fraction, float] = defaultdict(float)
    for text, chance in reading.alternatives(_FAINTEST):
        if has_letter:
            text = match[1] if (match := _LABELLED.fullmatch(text)) else ""
        if _NUMBER.fullmatch(digits := text.translate(_AS_DIGITS).rstrip(".,'")):
            chances[Fraction(digits.replace(",", ""))] += chance
    return chances


def _widened(crop: NDArray[np.uint8]) -> NDArray[np.uint8]:
    height, width = crop.shape
    return np.asarray(Image.fromarray(crop).resize((round(width * _WIDENING), height), Image.Resampling.BICUBIC))
