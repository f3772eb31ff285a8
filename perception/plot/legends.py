"""Marks that are no data: a legend's keys, a logo, and a toolbar's buttons."""

from __future__ import annotations

import numpy as np

from reasoner.perception.arrays import hue_gap, spacing
from reasoner.perception.blobs import linked
from reasoner.perception.boxes import PixelBox, holds, size
from reasoner.perception.plot.labels import FARTHEST, gap
from reasoner.perception.plot.markers import Spot
from reasoner.perception.plot.words import SAME_HUE, Blobs, Word

# In text heights: the gap between a key and its words, how far off their middle it may be, and the rows' pitch.
NEAREST_WORDS, FARTHEST_WORDS, OFF_MIDDLE, WIDEST_PITCH = 0.25, 4.0, 0.35, 3.0
# Of the plot's side: the rim in which a legend of one row, or a toolbar, is suspected.
LEGEND_RIM, TOOLBAR_RIM = 0.15, 0.06
LEAST_LETTERS, LEAST_BUTTONS = 3, 4


def find_keys(
    area: PixelBox, blobs: Blobs, spots: list[Spot], words: list[Word], text_height: float
) -> tuple[list[Spot], list[Spot]]:
    """Return the spots that surely are no data, and those that may not be.

    A legend is a close column of unlike marks, each level with its words. One such row alone may be a named point,
    so it is only suspect: near the plot's edge, or where no other mark has words.
    """
    entries = {spot: word for spot in spots for word in words if _is_level(spot, word, text_height)}
    keys = list(entries)
    pairs = [
        (i, j)
        for i, one in enumerate(keys)
        for j, other in enumerate(keys[:i])
        if abs(one.x - other.x) <= 2 and abs(one.y - other.y) <= WIDEST_PITCH * text_height and _are_unlike(one, other)
    ]
    sure = [keys[i] for column in linked(len(keys), pairs) if len(column) > 1 for i in column]
    side = min(size(area))
    worded = [key for key in keys if _is_wordy(entries[key])]
    is_odd_one = len(worded) == 1 < len(spots) and not any(_is_named(one, words) for one in spots if one not in worded)
    lone = [key for key in worded if is_odd_one or not holds(area, key.x, key.y, -LEGEND_RIM * side)]
    buttons = [
        spot
        for spot in spots
        if not holds(area, spot.x, spot.y, -TOOLBAR_RIM * side) and _is_button(spot, blobs, spots)
    ]
    return sure, [spot for spot in dict.fromkeys(lone + buttons) if spot not in sure]


def _is_wordy(word: Word) -> bool:
    return len(word.members) >= LEAST_LETTERS


def _is_named(spot: Spot, words: list[Word]) -> bool:
    return any(_is_wordy(word) and gap(word, spot) < FARTHEST for word in words)


def _is_level(spot: Spot, word: Word, text_height: float) -> bool:
    height = max(word.height, text_height)
    space = max(word.box[0] - spot.x, spot.x - word.box[2]) - spot.radius
    return (
        abs(word.centre[1] - spot.y) <= OFF_MIDDLE * height
        and NEAREST_WORDS * height <= space <= FARTHEST_WORDS * height
    )


def _are_unlike(first: Spot, second: Spot) -> bool:
    return first.shape != second.shape or bool(
        np.linalg.norm(first.tint - second.tint) > 0.2 * np.linalg.norm(first.tint)
    )


def _is_button(spot: Spot, blobs: Blobs, spots: list[Spot]) -> bool:
    """Return whether it stands in an even row of other signs of its size and colour, which are no markers."""
    x, y = ((blobs.boxes[:, :2] + blobs.boxes[:, 2:] - 1) / 2).T
    sizes = blobs.sizes.max(axis=1) / (2 * spot.radius)
    is_like = (abs(y - spot.y) < spot.radius) & (sizes > 0.6) & (sizes < 2.2) & (abs(x - spot.x) < 50 * spot.radius)
    is_like &= hue_gap(blobs.tints, spot.tint) < SAME_HUE / 2
    places = [at for at in x[is_like].tolist() if not any(holds(other.box, at, spot.y) for other in spots)]
    return spot.shape != "dot" and len(places) >= LEAST_BUTTONS and spacing([*places, spot.x]) is not None
