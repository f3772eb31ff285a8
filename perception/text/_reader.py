"""Reads crops of short text in batches, with the bundled network or with Tesseract."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from reasoner._runtime.errors import ReasonerError
from reasoner.perception.network import Network, log_softmax
from reasoner.perception.text._crops import strip_of
from reasoner.perception.text._reading import CLASSES, Reading
from reasoner.perception.text._tesseract import read_with_tesseract

WEIGHTS = Path(__file__).with_name("reader.npz")


def read_text(crops: Sequence[NDArray[Any]], *, engine: Literal["builtin", "tesseract"] = "builtin") -> list[Reading]:
    """Read each crop: grey or RGB pixels round one line of short text, which fills half their height or more.

    >>> from PIL import Image, ImageDraw
    >>> line = Image.new("L", (44, 24), "white")
    >>> ImageDraw.Draw(line).text((4, 1), "-2.5", "black", font_size=18)
    >>> read_text([np.asarray(line)])[0].text
    '-2.5'
    """
    if engine == "tesseract":
        return read_with_tesseract(crops)
    if engine != "builtin":
        raise ReasonerError(f'engine must be "builtin" or "tesseract", not {engine!r}', "bad_option")
    return read_strips([strip_of(crop) for crop in crops], _bundled_network())


def read_strips(strips: Sequence[NDArray[np.float32]], network: Network) -> list[Reading]:
    by_width = defaultdict(list)
    for index, strip in enumerate(strips):
        by_width[strip.shape[1]].append(index)
    readings: dict[int, Reading] = {}
    for indices in by_width.values():
        logits = network([strips[index] for index in indices]).reshape(len(indices), -1, CLASSES)
        readings.update(zip(indices, map(Reading, np.exp(log_softmax(logits))), strict=True))
    return [readings[index] for index in range(len(strips))]


@cache
def _bundled_network() -> Network:
    return Network.load(WEIGHTS)
