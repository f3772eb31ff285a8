"""The pixels that the text reader is shown."""

from __future__ import annotations

import numpy as np

from reasoner.perception.plot.pixels import Array, spread, window
from reasoner.perception.plot.sheet import Sheet
from reasoner.perception.plot.words import Blobs, Word

MARGIN = 0.2


def clean_crop(sheet: Sheet, blobs: Blobs, word: Word) -> Array:
    """The word's own ink, without rules or neighbours."""
    where = window(word.box, max(2, round(MARGIN * word.height)))
    labels = blobs.labels[where]
    own = labels == word.members[0] + 1
    for member in word.members[1:]:
        own |= labels == member + 1
    # A rule that is as dark as the text took some of the text with it.
    crop: Array = np.maximum(sheet.marks[where] * spread(own, 1), sheet.ink[where] * _between(own))
    return crop


def raw_crop(sheet: Sheet, word: Word) -> Array:
    return np.asarray(sheet.rgb[window(word.box, max(2, round(MARGIN * word.height)))])


def _between(own: Array) -> Array:
    return spread(spread(own, 2), 2, np.minimum)
