"""The print round the frames: the letters of cards and options, and the place values of the rods."""

from __future__ import annotations

import math
import string
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from reasoner._runtime.errors import ImageError
from reasoner.perception.beads.frames import Frame
from reasoner.perception.beads.outlines import Page
from reasoner.perception.beads.words import words_in
from reasoner.perception.boxes import PixelBox, area, contains, grown, size, union
from reasoner.perception.text import Reading, crop_around, log_probabilities, read_text

MAX_OPTIONS = 26
_SERIES = (string.ascii_uppercase, string.ascii_lowercase, [str(number) for number in range(1, 27)])
_DRESSES = ("{}", "{}.", "{})", "({})", "{}:", "Option{}")
_LEGIBLE = math.log(0.01)
_CLEAR, _DENIED = 0.4, 5e-4  # probabilities of a letter
_BADGE_INSETS = (1 / 6, 1 / 9)  # within a round badge, and clear of a large letter in a square one
_BADGE_RIM = 0.85  # the share of a ring inside a mark that is ink
_DECISIVE = math.log(1000)
_MOST_DECIMALS, _MOST_ZEROS_OMITTED = 6, 6
_PLACE_NAMES = {
    -2: ("Hundredths",), -1: ("Tenths",), 0: ("Ones", "Units", "O", "U"), 1: ("Tens", "T"), 2: ("Hundreds", "H"),
    3: ("Thousands", "Th"), 4: ("TTh",),
}  # fmt: skip
_DIGIT_TWINS = str.maketrans("0", "o"), str.maketrans("0", "O"), str.maketrans("1", "l"), str.maketrans("10", "Io")

Scores = NDArray[np.float64]


def read_boxes(page: Page, boxes: Sequence[PixelBox]) -> list[Reading]:
    return read_text([crop_around(page.grey, box) for box in boxes])


def _best_spellings(readings: Sequence[Reading], spellings: Sequence[Sequence[str]]) -> Scores:
    """For each reading (rows), the log-probability that it is any one of each group of spellings (columns)."""
    scores = log_probabilities(readings, [text for group in spellings for text in group])
    return np.logaddexp.reduceat(scores, np.cumsum([0, *map(len, spellings[:-1])]), axis=1)


def letter_scores(readings: Sequence[Reading]) -> Scores:
    """By reading, series (capitals, small letters, numbers) and position in the series."""
    spellings = [
        [dress.format(twin) for dress in _DRESSES for twin in _twins(label)] for series in _SERIES for label in series
    ]
    return _best_spellings(readings, spellings).reshape(len(readings), len(_SERIES), len(_SERIES[0]))


def _twins(label: str) -> list[str]:
    """Alone in a crop, these letters look the same in both cases."""
    return [label, label.swapcase()] if label.lower() in set("copsuvwxz") else [label]


def lettered(scores: Scores, boxes: Sequence[PixelBox]) -> list[str]:
    """The labels of things in reading order, given each one's `letter_scores`."""
    count = len(boxes)
    if count > MAX_OPTIONS:
        raise ImageError(f"there are {count} options: the limit is {MAX_OPTIONS}", "too_large", union(boxes))
    order = np.arange(count)
    for series, chances in zip(_SERIES, np.exp(scores).transpose(1, 0, 2), strict=True):
        best, top, own = chances.argmax(axis=1), chances.max(axis=1), chances[order, order]
        if sorted(best) == list(order) and top.min() > _CLEAR:
            return [series[index] for index in best]
        # Letters nearly always run in reading order, so some may be illegible, and one may look more like another.
        astray = (best != order) & (top > _CLEAR)
        is_denied = astray.sum() > 1 or (own[astray] < _DENIED).any()
        if series == _SERIES[0] and not is_denied and (own > _CLEAR).sum() >= count / 2:
            return list(series[:count])
    raise ImageError("cannot read the options' letters, or one option is missing", "unreadable_text", union(boxes))


def card_letters(
    page: Page, frames: Sequence[Frame], cards: Sequence[PixelBox], taken: Sequence[PixelBox]
) -> list[str]:
    """Cards that bear no mark at all are lettered in reading order."""
    marks = [
        _marks(page, frame, card, [*taken, *(one.box for one in frames)])
        for frame, card in zip(frames, cards, strict=True)
    ]
    if not any(marks) and len(cards) <= MAX_OPTIONS:
        return list(_SERIES[0][: len(cards)])
    crops = [[_letter_crop(page, mark) for mark in found] for found in marks]
    scores = letter_scores(read_text([crop for group in crops for crop in group]))
    groups = np.split(scores, np.cumsum([len(group) for group in crops[:-1]]))
    return lettered(np.array([group.max(axis=0, initial=2 * _LEGIBLE) for group in groups]), cards)


def _marks(page: Page, frame: Frame, card: PixelBox, taken: Sequence[PixelBox]) -> list[PixelBox]:
    """The two words nearest the frame's top left corner or its middle, other than the rods' labels."""
    x0, y0, x1, y1 = frame.box
    reach = (y1 - y0) * 0.45
    has_card = area(card) > area(frame.box)
    region = card if has_card else page.clipped(x0 - reach, y0 - reach, x1, y1 + reach)
    words = words_in(page, region, apart_from=tuple(grown(box, 2) for box in taken))
    words = [word for word in words if (y1 - y0) / 25 < size(word)[1] < reach]
    return sorted(words, key=lambda word: math.dist(word[2:], (x0, y0)))[:2]


def _letter_crop(page: Page, mark: PixelBox) -> NDArray[np.uint8]:
    """The inside of a mark that is a filled badge, else the mark with its margin."""
    whole = crop_around(page.grey, mark)
    for inset in _BADGE_INSETS:
        x0, y0, x1, y1 = grown(mark, -round(min(size(mark)) * inset))
        inside = page.grey[y0:y1, x0:x1]
        rim = np.concatenate([inside[0], inside[-1], inside[:, 0], inside[:, -1]]).astype(float)
        if (np.abs(rim - np.median(whole[0])) > np.ptp(whole) / 2).mean() > _BADGE_RIM:
            return inside
    return whole


def rod_labels(page: Page, frame: Frame, card: PixelBox) -> list[PixelBox]:
    """A word under each rod, or else over each; nothing unless every rod has one."""
    x0, y0, x1, y1 = frame.box
    reach, side = (y1 - y0) * 3 // 10, frame.pitch
    within = card if area(card) > area(frame.box) else None
    for top, bottom, edge in ((y1, y1 + reach, y1), (y0 - reach, y0, y0)):
        words = words_in(page, page.clipped(x0 - side, top, x1 + side, bottom, within))
        words.sort(key=lambda word: abs(word[1] - edge))
        found = [
            next((word for word in words if contains((left, top, right, bottom), _middle(word))), None)
            for left, right in frame.rods
        ]
        if all(found):
            return [word for word in found if word]
    return []


def _middle(box: PixelBox) -> PixelBox:
    x, y = (box[0] + box[2]) // 2, (box[1] + box[3]) // 2
    return x, y, x, y


def place_values(page: Page, frames: Sequence[Frame], labels: Sequence[Sequence[PixelBox]]) -> list[list[Fraction]]:
    """Each frame's labels are decoded together, as a run of powers of ten; other frames help where they are faint."""
    readings = iter(read_boxes(page, [box for row in labels for box in row]))
    rows = [[next(readings) for _ in row] for row in labels]
    places = [[Fraction(10) ** power for power in reversed(range(len(frame.rods)))] for frame in frames]
    for count in {len(frame.rods) for frame in frames}:
        members = [index for index, row in enumerate(rows) if len(row) == count and not _are_other_words(row)]
        if not members:
            continue
        runs = [
            list(range(low, low + count))[::way]
            for low in range(-_MOST_DECIMALS, _MOST_ZEROS_OMITTED + 1)
            for way in (-1, 1)
        ]
        runs = runs[::2] if count == 1 else runs
        powers = range(-_MOST_DECIMALS, _MOST_ZEROS_OMITTED + count)
        scores = _best_spellings([one for index in members for one in rows[index]], list(map(_place_spellings, powers)))
        by_rod = scores.reshape(len(members), count, -1)
        by_run = by_rod[:, np.arange(count), np.array(runs) + _MOST_DECIMALS].sum(axis=2)
        for index, own in zip(members, by_run, strict=True):
            best = _decided(own, count)
            best = _decided(by_run.sum(axis=0), count * len(members)) if best is None else best
            if best is None:
                raise ImageError(
                    "cannot read the rods' labels as place values", "unreadable_text", union(labels[index])
                )
            places[index] = [Fraction(10) ** power for power in runs[best]]
    return places


def _are_other_words(readings: Sequence[Reading]) -> bool:
    """Such as a letter or a digit for each rod, which says nothing of its place."""
    texts = [reading.text for reading in readings]
    is_plain = (
        all(len(text) == 1 for text in texts) and len(texts) > 1 and min(one.confidence for one in readings) > 0.5
    )
    return is_plain and not set(texts) <= set("HTOU0")


def _decided(scores: Scores, labels: int) -> int | None:
    second, first = np.sort(scores)[-2:]
    return int(scores.argmax()) if first - second > _DECISIVE and first > labels * _LEGIBLE else None


def _place_spellings(power: int) -> list[str]:
    numerals = [f"{10**power}", f"{10**power:,}"] if power >= 0 else [f"{10.0**power:.{-power}f}", f"1/{10**-power}"]
    names = _PLACE_NAMES.get(power, ())
    spellings = [*numerals, *(numerals[0].translate(twin) for twin in _DIGIT_TWINS), f"10^{power}", f"{numerals[0]}s"]
    return list(dict.fromkeys([*spellings, *names, *(name.lower() for name in names if len(name) > 3)]))
