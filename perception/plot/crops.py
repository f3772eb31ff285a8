"""The pixels that the text reader is shown."""

from __future__ import annotations

import math

import numpy as np
from PIL import Image

from reasoner.perception.arrays import Array, spread
from reasoner.perception.blobs import labelled
from reasoner.perception.boxes import window
from reasoner.perception.ink import FAINTEST_MARK
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.words import Blobs, Word

# A box whose edges need not lie between pixels.
Frame = tuple[float, float, float, float]

MARGIN = 0.2
FINE_HEIGHT = 24
# Of a word's strongest ink: a hairline font's point covers little of its pixel.
FAINTEST_POINT = 1 / 8
# Of the word's height.
LARGEST_POINT, OLD_STYLE_LINE = 0.3, 0.7


def clean_crop(sheet: Sheet, blobs: Blobs, word: Word) -> Array:
    """The word's own ink, without rules or neighbours."""
    where = window(word.box, max(2, round(MARGIN * word.height)))
    labels = blobs.labels[where]
    own = labels == word.members[0] + 1
    for member in word.members[1:]:
        own |= labels == member + 1
    # A decimal point may be too small to be a blob.
    x0, y0, x1, y1 = (edge - side.start for edge, side in zip(word.box, where[::-1] * 2, strict=True))
    shown = spread(own, 1)
    shown[y0 + 2 * (y1 - y0) // 3 : y1 + 1, x0:x1] |= (labels == 0)[y0 + 2 * (y1 - y0) // 3 : y1 + 1, x0:x1]
    # A rule that is as dark as the text took some of the text with it.
    marks, ink = sheet.marks[where], sheet.ink[where]
    crop: Array = marks * shown
    if ((ink > marks) & (ink > FAINTEST_MARK)).any():
        crop = np.maximum(crop, ink * _between(own))
    return crop


def has_point(sheet: Sheet, word: Word, share: float) -> bool:
    """Return whether a speck stands clear between two glyphs, as a decimal point does, in a word's first `share`."""
    ink = sheet.marks[window(word.box)].astype(np.int16)
    # Old-style digits hang below the line that the point stands on.
    return any(_has_point_on(ink, round(line * len(ink)), share * word.width) for line in (1, OLD_STYLE_LINE))


def _has_point_on(ink: Array, line: int, last: float) -> bool:
    split = line - max(line // 4, 1)
    clear = np.concatenate([ink[line // 3 : max(split - 1, 1)], ink[line + 1 :]])
    around, level = clear.max(axis=0, initial=0), ink[split:line].max(axis=0)
    tall = (around > ink.max() / 3).nonzero()[0]
    for at in ((level > FAINTEST_POINT * ink.max()) & (around < level / 4)).nonzero()[0].tolist():
        if len(tall) and tall[0] < at < min(tall[-1], last):
            labels, boxes = labelled(ink > level[at] / 2, corners=True)
            x0, y0, x1, _ = boxes[labels[split + ink[split:line, at].argmax(), at] - 1]
            if y0 >= split - 1 and x1 - x0 <= LARGEST_POINT * len(ink) + 1:
                return True
    return False


def raw_crop(sheet: Sheet, word: Word) -> Array:
    return np.asarray(sheet.rgb[window(word.box, max(2, round(MARGIN * word.height)))])


def lifted_crop(sheet: Sheet, word: Word) -> Array:
    """A very small word, lifted off the rules, which cannot be erased without a good part of it."""
    rows, columns = window(word.box, 1)
    area_rows, area_columns = window(sheet.area)
    grey = sheet.rgb[rows, columns].mean(axis=2, dtype=np.float32)
    sign, paper = (1 if word.tint.sum() > 0 else -1), float(sheet.paper[rows, columns].mean())
    level = np.median(sign * (sheet.rgb[rows, area_columns].mean(axis=2) - paper), axis=1, keepdims=True)
    upright = np.median(sign * (sheet.rgb[area_rows, columns].mean(axis=2) - paper), axis=0)
    ink = uncovered(sign * (grey - paper), np.maximum(level, upright), float((sign * (grey - paper)).max()))
    x0, x1 = word.box[0] - columns.start, word.box[2] - columns.start
    centre, height = rows_of_ink(ink[:, x0:x1])
    return fine_crop(ink, (x0, centre - height / 2, x1, centre + height / 2))


def uncovered(ink: Array, rules: Array, full: float) -> Array:
    """Ink covers a rule and does not add to it, so it shows less there. `full` is the level of solid ink."""
    lifted: Array = np.maximum(ink - rules, 0) / np.clip(1 - rules / max(full, 1), 0.5, 1)
    return lifted.astype(np.float32)


def rows_of_ink(patch: Array) -> tuple[float, float]:
    """The middle and the height of an even bar with the same spread, which blur changes little."""
    weights = np.maximum(patch - 0.1 * patch.max(), 0).sum(axis=1) + 1e-6
    ys = np.arange(len(weights)) + 0.5
    centre = float(weights @ ys / weights.sum())
    return centre, max(math.sqrt(12 * weights @ (ys - centre) ** 2 / weights.sum()), 1)


def fine_crop(ink: Array, frame: Frame, sharpening: float = 0) -> Array:
    """Enlarged with an exact margin: at this size a whole pixel more or less is a third of the text's height."""
    x0, y0, x1, y1 = frame
    pad, room = MARGIN * (y1 - y0), math.ceil(y1 - y0) + 1
    where = window((math.floor(x0), math.floor(y0), math.ceil(x1), math.ceil(y1)), 1)
    around = np.pad(ink[where], room + 1)
    patch = around[1:-1, 1:-1]
    blurred = (around[:-2, 1:-1] + around[2:, 1:-1] + around[1:-1, :-2] + around[1:-1, 2:]) / 4
    left, top = where[1].start - room, where[0].start - room
    box = x0 - pad - left, y0 - pad - top, x1 + pad - left, y1 + pad - top
    size = max(round(FINE_HEIGHT * (box[2] - box[0]) / (box[3] - box[1])), 1), FINE_HEIGHT
    sharp = Image.fromarray(patch + sharpening * (patch - blurred))
    crop: Array = np.asarray(sharp.resize(size, Image.Resampling.LANCZOS, box)).clip(0)
    return crop


def _between(own: Array) -> Array:
    return spread(spread(own, 2), 2, np.minimum)
