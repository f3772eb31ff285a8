"""Connected blobs of ink, and the words that neighbouring blobs make."""

from __future__ import annotations

import attrs
import numpy as np

from reasoner.perception.arrays import Array, Floats, Mask, hue_gap
from reasoner.perception.blobs import linked, pieces_of
from reasoner.perception.boxes import PixelBox, union
from reasoner.perception.plot.layers import Sheet, tints

SMALLEST_TEXT = 3
# The tallest glyph, as a share of the plot's side, and in pixels for very small plots.
TALLEST_SHARE = 1 / 14
TALLEST_AT_LEAST = 20
LETTER_GAP = 0.55
WORD_GAP = 1.15
SAME_HUE = 22
MAX_GLYPHS = 1500


@attrs.frozen(eq=False)
class Blobs:
    """Blob i is where `labels` is i + 1. Its tint is that of its strongest pixels."""

    labels: Array
    boxes: Array
    areas: Array
    tints: Floats
    rows: Array
    columns: Array
    owners: Array

    @property
    def sizes(self) -> Array:
        """Widths and heights."""
        sizes: Array = self.boxes[:, 2:] - self.boxes[:, :2]
        return sizes


@attrs.frozen(eq=False)
class Word:
    box: PixelBox
    members: tuple[int, ...]
    tint: Floats

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    @property
    def width(self) -> int:
        return self.box[2] - self.box[0]

    @property
    def centre(self) -> tuple[float, float]:
        return (self.box[0] + self.box[2] - 1) / 2, (self.box[1] + self.box[3] - 1) / 2


def find_blobs(sheet: Sheet, mask: Mask) -> Blobs:
    rows, columns, owners, count = pieces_of(mask, corners=True)
    labels = np.zeros(mask.shape, np.min_scalar_type(count))
    labels[rows, columns] = owners + 1
    boxes = np.tile([mask.shape[1], mask.shape[0], 0, 0], (count, 1))
    for edge, pick, places in zip(
        boxes.T, [np.minimum] * 2 + [np.maximum] * 2, (columns, rows, columns + 1, rows + 1), strict=True
    ):
        pick.at(edge, owners, places)
    weights = sheet.marks[rows, columns].astype(np.float32) ** 3
    sums = [np.bincount(owners, weights * channel, count) for channel in tints(sheet, (rows, columns)).T]
    blob_tints = np.stack(sums, axis=1) / np.maximum(np.bincount(owners, weights, count), 1)[:, None]
    return Blobs(labels, boxes, np.bincount(owners, minlength=count), blob_tints, rows, columns, owners)


def tallest_glyph(sheet: Sheet) -> float:
    x0, y0, x1, y1 = sheet.area
    return max(TALLEST_AT_LEAST, TALLEST_SHARE * max(x1 - x0, y1 - y0))


def glyphs_among(blobs: Blobs, tallest: float) -> Array:
    """The blobs that are small enough to be letters, or a few letters that touch."""
    widths, heights = blobs.sizes.T
    is_line = (heights <= SMALLEST_TEXT) & (widths > tallest)
    small: Array = ((heights <= tallest) & (widths <= 3 * tallest) & ~is_line).nonzero()[0]
    return small.take(np.argsort(-blobs.areas[small], kind="stable")[:MAX_GLYPHS])


def find_words(blobs: Blobs, glyphs: Array, gap: float = LETTER_GAP, same_hue: float = SAME_HUE) -> list[Word]:
    """Join the pieces of each glyph, then glyphs that stand side by side at most `gap` of their height apart."""
    boxes, hues = blobs.boxes[glyphs], blobs.tints[glyphs]
    across, down, taller, shorter = _separations(boxes)
    stacked = (across < 0) & (
        down <= np.where(shorter < 0.5 * taller, np.clip(0.3 * taller, 1, 3), np.minimum(2, 0.3 * taller))
    )
    pieces = linked(*_alike(stacked, hues, same_hue))
    parts = [word_of(blobs, glyphs[group].tolist()) for group in pieces]
    if not parts:
        return []
    across, down, taller, shorter = _separations(np.array([part.box for part in parts]))
    beside = (across <= gap * taller + 0.5) & (
        -down >= np.minimum(0.6 * shorter, 0.3 * taller) - (shorter < 0.5 * taller)
    )
    groups = linked(*_alike(beside & (taller >= SMALLEST_TEXT), np.array([part.tint for part in parts]), same_hue))
    return [
        parts[group[0]] if len(group) == 1 else word_of(blobs, [blob for i in group for blob in parts[i].members])
        for group in groups
    ]


def find_text_lines(words: list[Word]) -> list[list[Word]]:
    """Words that follow one another, left to right."""
    if not words:
        return []
    across, down, taller, shorter = _separations(np.array([word.box for word in words]))
    beside = (across <= WORD_GAP * taller) & (-down >= 0.6 * shorter) & (taller >= SMALLEST_TEXT)
    groups = linked(*_alike(beside, np.array([word.tint for word in words]), SAME_HUE))
    return [sorted((words[i] for i in group), key=lambda word: word.box) for group in groups]


def joined(blobs: Blobs, words: list[Word]) -> Word:
    return words[0] if len(words) == 1 else word_of(blobs, [member for word in words for member in word.members])


def word_of(blobs: Blobs, members: list[int]) -> Word:
    if len(members) == 1:
        return Word(tuple(blobs.boxes[members[0]].tolist()), (members[0],), blobs.tints[members[0]])
    boxes = blobs.boxes[members].tolist()
    areas = blobs.areas[members]
    ordered = tuple(member for _, member in sorted(zip(boxes, members, strict=True)))
    return Word(union(boxes), ordered, areas @ blobs.tints[members] / sum(areas.tolist()))


def _separations(boxes: Array) -> tuple[Array, Array, Array, Array]:
    """For every pair: the gaps across and down (negative where they overlap), and the greater and lesser height."""
    x0, y0, x1, y1 = boxes.T.astype(np.int16)
    across = np.maximum(x0, x0[:, None]) - np.minimum(x1, x1[:, None])
    down = np.maximum(y0, y0[:, None]) - np.minimum(y1, y1[:, None])
    heights = y1 - y0
    return across, down, np.maximum(heights, heights[:, None]), np.minimum(heights, heights[:, None])


def _alike(near: Mask, hues: Floats, same_hue: float) -> tuple[int, list[tuple[int, int]]]:
    first, second = np.triu(near, 1).nonzero()
    kept = hue_gap(hues[first], hues[second]) < same_hue
    return len(near), list(zip(first[kept].tolist(), second[kept].tolist(), strict=True))
