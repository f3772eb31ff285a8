"""Where the words are on a patch of plain or ruled paper."""

from __future__ import annotations

import numpy as np

from reasoner.perception.beads.outlines import Page
from reasoner.perception.blobs import labelled
from reasoner.perception.boxes import PixelBox, gaps, size, union

_INK_SHARE = 0.28  # of the strongest ink
_LEAST_INK = 4.0  # grey levels, after smoothing
_NOISE_MARGIN = 4
_SPECK = 4  # pixels, after smoothing
_WORD_GAP = 0.42  # of the text's height
_MOST_MARKS = 600


def words_in(page: Page, box: PixelBox, *, apart_from: tuple[PixelBox, ...] = ()) -> list[PixelBox]:
    """Left to right. Ink that the box's edge cuts is no word, and nor is any in the boxes `apart_from`."""
    if min(size(box)) <= _SPECK:
        return []
    levels = page.smooth(box)
    ink = np.abs(levels - np.median(levels[::2, ::2]))
    ink -= np.sort(ink[:, ::3], axis=1)[:, ink.shape[1] // 12, None]  # ruled lines
    for x0, y0, x1, y1 in apart_from:
        ink[max(y0 - box[1], 0) : max(y1 - box[1], 0), max(x0 - box[0], 0) : max(x1 - box[0], 0)] = 0
    height, width = ink.shape
    floor = max(_LEAST_INK, _NOISE_MARGIN * page.noise)
    # A card's own round corners reach a little way into its box.
    rim = min(min(height, width) // 6, max(min(height, width) // 16, 2 * _SPECK))
    strongest = ink[rim : height - rim, rim : width - rim].max()
    marks = [
        (box[0] + x0, box[1] + y0, box[0] + x1, box[1] + y1)
        for x0, y0, x1, y1 in labelled(ink > max(_INK_SHARE * strongest, floor))[1]
        if min(x0, y0) > 0 and x1 < width and y1 < height and max(x1 - x0, y1 - y0) > _SPECK
    ]
    return [word for word in _grouped(marks) if size(word)[1] > _SPECK + 2] if len(marks) <= _MOST_MARKS else []


def _grouped(marks: list[PixelBox]) -> list[PixelBox]:
    """The tallest marks go first, so that the pieces of a broken letter find it."""
    words: list[PixelBox] = []
    for mark in sorted(marks, key=lambda mark: -size(mark)[1]):
        while near := [word for word in words if _adjoins(word, mark)]:
            words = [word for word in words if word not in near]
            mark = union([mark, *near])
        words.append(mark)
    return sorted(words)


def _adjoins(one: PixelBox, other: PixelBox) -> bool:
    gap, rise = gaps(one, other)
    height = max(size(one)[1], size(other)[1])
    return gap <= _WORD_GAP * height and (rise < 0 or (gap < 0 and rise <= height / 5))
