"""Text that is neither a tick nor a label: axes' names, titles, captions and legends."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from reasoner.perception.plot.crops import raw_crop
from reasoner.perception.plot.model import Alternatives, Colour, Text
from reasoner.perception.plot.pixels import Array, holds
from reasoner.perception.plot.sheet import Sheet
from reasoner.perception.plot.words import Blobs, Word
from reasoner.perception.text import read_text

# In text heights.
TITLE_REACH = 2.5
SENTENCE_WIDTH = 5


def text_of(sheet: Sheet, blobs: Blobs, word: Word, alternatives: Alternatives | None = None) -> Text:
    pixels = raw_crop(sheet, word)
    return Text(
        sheet.picture_box(word.box),
        colour_at(sheet, *word.centre, word.tint),
        is_sentence=alternatives is None and word.width >= SENTENCE_WIDTH * word.height,
        in_plot=holds(sheet.area, *word.centre),
        read=partial(_read, pixels) if alternatives is None else partial(tuple, alternatives),
        pixels=pixels,
    )


def _read(pixels: Array) -> Alternatives:
    return tuple(read_text([pixels])[0].alternatives(0.005))


def colour_at(sheet: Sheet, x: float, y: float, tint: Array) -> Colour:
    height, width = sheet.mask.shape
    red, green, blue = np.rint(sheet.paper[min(round(y), height - 1), min(round(x), width - 1)] + tint).clip(0, 255)
    return int(red), int(green), int(blue)


def axis_title(sheet: Sheet, words: list[Word], is_x: bool, text_height: float) -> Word | None:
    """The short text nearest to the axis' positive end."""
    rules = [rule for rule in sheet.rules if rule.horizontal == is_x and rule.role != "grid"]
    rules = [rule for rule in rules if rule.role == "axis"] or rules
    if not rules:
        return None
    rule = max(rules, key=lambda rule: rule.position if is_x else -rule.position)
    x, y = (rule.end, rule.position) if is_x else (rule.position, rule.start)

    def distance(word: Word) -> float:
        x0, y0, x1, y1 = word.box
        return math.hypot(max(x0 - x, x - x1, 0), max(y0 - y, y - y1, 0))

    short = [
        word
        for word in words
        if word.width < SENTENCE_WIDTH * word.height and 2 < distance(word) < TITLE_REACH * text_height
    ]
    return min(short, key=distance, default=None)
