"""Text that is neither a tick nor a label: axes' names, titles, captions and legends."""

from __future__ import annotations

import math
import re
from functools import partial

import numpy as np

from reasoner._runtime.errors import ImageError
from reasoner.perception.arrays import Array, runs
from reasoner.perception.boxes import holds, window
from reasoner.perception.ink import FAINTEST_MARK
from reasoner.perception.plot.crops import raw_crop
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.model import Alternatives, Colour, Text
from reasoner.perception.plot.number_rows import TINY
from reasoner.perception.plot.words import Blobs, Word
from reasoner.perception.text import read_text

# In text heights.
TITLE_REACH, OUTER_TITLE_REACH = 2.5, 8
SENTENCE_WIDTH = 4.5
PLAQUE_WIDTH = 3
LEAST_SIDEWAYS = 1.8
RIM = 3
NOTE_REACH = 4
_SCALE_NOTE = re.compile(r"[1lI]e-?\d|[*xX]10|\+\d")


def text_of(sheet: Sheet, word: Word, alternatives: Alternatives | None = None) -> Text:
    is_plaque = not word.members
    pixels = _without_rim(sheet.rgb[window(word.box)]) if is_plaque else raw_crop(sheet, word)
    return Text(
        sheet.picture_box(word.box),
        colour_at(sheet, *word.centre, word.tint),
        is_sentence=is_plaque or (alternatives is None and word.width >= SENTENCE_WIDTH * word.height),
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
    """Return the short text nearest to the axis' positive end, or else that which stands alone outside its middle."""
    short = [word for word in words if word.width < SENTENCE_WIDTH * word.height]
    rules = [rule for rule in sheet.rules if rule.horizontal == is_x and rule.role != "grid"]
    if rules := [rule for rule in rules if rule.role == "axis"] or rules:
        rule = max(rules, key=lambda rule: rule.position if is_x else -rule.position)
        x, y = (rule.end, rule.position) if is_x else (rule.position, rule.start)

        def distance(word: Word) -> float:
            x0, y0, x1, y1 = word.box
            return math.hypot(max(x0 - x, x - x1, 0), max(y0 - y, y - y1, 0))

        if at_end := [word for word in short if 2 < distance(word) < TITLE_REACH * text_height]:
            return min(at_end, key=distance)
    x0, y0, x1, y1 = sheet.area
    reach, side = OUTER_TITLE_REACH * text_height, TITLE_REACH * text_height
    outside = [
        word
        for word in words
        for x, y in [word.centre]
        if (
            y1 < y < y1 + reach and abs(x - (x0 + x1) / 2) < side
            if is_x
            else x0 - reach < x < x0 and abs(y - (y0 + y1) / 2) < side
        )
    ]
    return outside[0] if len(outside) == 1 and outside[0] in short else None


def sideways_title(sheet: Sheet, numbers: list[Word], text_height: float) -> Text | None:
    """Return the y-axis' name if it reads upwards, left of the middle of the plot and of its numbers."""
    x0, y0, _, y1 = sheet.area
    right = max(min([x0, *(word.box[0] for word in numbers)]) - 2, 0)
    left, middle = max(right - round(OUTER_TITLE_REACH * text_height), 0), (y1 - y0) // 2
    room, space = sheet.mask[y0:y1, left:right], round(text_height)
    for first, last in runs(room[max(middle - space, 0) : middle + space].sum(axis=0), 1)[-1:]:
        near = room[:, max(first - space // 2, 0) : last + space // 2]
        for top, bottom in runs(near.sum(axis=1), space):
            if top <= middle < bottom and bottom - top > LEAST_SIDEWAYS * text_height and last - first > TINY:
                columns = np.flatnonzero(near[top:bottom].any(axis=0)) + left + max(first - space // 2, 0)
                box = int(columns[0]), y0 + top, int(columns[-1]) + 1, y0 + bottom
                pixels = np.ascontiguousarray(np.rot90(sheet.rgb[window(box, RIM)], -1))
                colour = sheet.rgb[window(box)].reshape(-1, 3)[sheet.marks[window(box)].argmax()].tolist()
                is_long = bottom - top >= SENTENCE_WIDTH * len(columns)
                return Text(sheet.picture_box(box), tuple(colour), is_long, False, partial(_read, pixels), pixels)
    return None


def find_plaques(blobs: Blobs, text_height: float) -> list[Word]:
    """The insides of long, low boxes, filled or outlined, which hold captions."""
    widths, heights = blobs.sizes.T
    plaques = []
    for blob in (
        (heights > 1.3 * text_height) & (heights < 4 * text_height) & (widths > PLAQUE_WIDTH * heights)
    ).nonzero()[0]:
        x0, y0, x1, _ = box = tuple(blobs.boxes[blob].tolist())
        full = ((blobs.labels[window(box)] == blob + 1).mean(axis=1) > 0.8).nonzero()[0]
        if (
            len(full)
            and full[-1] - full[0] > text_height
            and np.count_nonzero(blobs.labels[y0 + full[0] + 3 : y0 + full[-1] - 2, x0 + 5 : x1 - 5]) > x1 - x0
        ):
            plaques.append(
                Word(
                    (x0 + RIM + 1, y0 + int(full[0]) + RIM, x1 - RIM - 1, y0 + int(full[-1]) + 1 - RIM),
                    (),
                    blobs.tints[blob],
                )
            )
    return plaques


def refuse_scale_notes(sheet: Sheet, words: list[Word], text_height: float) -> None:
    """A note such as "1e7" or "+1000" at an axis' end changes what all its numbers mean."""
    x0, y0, x1, y1 = sheet.area
    reach = NOTE_REACH * text_height
    corners = [
        word
        for word in words
        if len(word.members) > 1
        and (
            (abs(word.box[0] - x0) < reach and -1 <= y0 - word.box[3] < reach)
            or (abs(word.box[2] - x1) < reach and 0 <= word.box[1] - y1 < reach)
        )
    ]
    for word, reading in zip(corners, read_text([raw_crop(sheet, word) for word in corners]), strict=True):
        if _SCALE_NOTE.match(reading.text):
            box = sheet.picture_box(word.box)
            raise ImageError(
                f"the note at {box} scales or shifts an axis' numbers, which cannot be read", "unreadable_scale", box
            )


def _without_rim(pixels: Array) -> Array:
    """Tesseract reads a box's edge as bars, or reads nothing."""
    paper = np.median(pixels, axis=(0, 1))
    for share in (0.5, 0.9):
        clear = ((abs(pixels - paper).max(axis=2) < FAINTEST_MARK).mean(axis=1) > share).nonzero()[0]
        pixels = (pixels[clear[0] : clear[-1] + 1] if len(clear) else pixels).swapaxes(0, 1)
    return np.ascontiguousarray(pixels)
