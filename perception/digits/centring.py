"""One digit's ink, as the network sees it: scaled to a fixed size and centred on its weight, as MNIST is."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image

FRAME = 28
DIGIT_SIZE = 20
# Shares of a digit's darkest ink: what counts towards its extent, and what is surely inside a stroke.
_FAINT, _SOLID = 0.1, 0.5
# Resampling blurs, so a digit that is within this many pixels of the size is left as it is.
_SIZE_SLACK = 1
# A finer pen than this, as a share of the digit's size, would fade away when the digit is shrunk.
_THINNEST_STROKE = 0.09
_WORKING_SIZE = 100

Ink = NDArray[np.float32]


def framed(ink: Ink) -> Ink:
    """A square frame from 0 (paper) to 1, given one digit's ink at any size."""
    frame = np.zeros((3 * FRAME, 3 * FRAME), np.float32)
    if ink.max(initial=0) > 0:
        digit = _scaled(_cropped(ink / ink.max()))
        height, width = digit.shape
        row = digit.sum(axis=1) @ np.arange(height) / digit.sum()
        column = digit.sum(axis=0) @ np.arange(width) / digit.sum()
        top, left = round(1.5 * FRAME - row), round(1.5 * FRAME - column)
        frame[top : top + height, left : left + width] = digit / digit.max()
    return frame[FRAME:-FRAME, FRAME:-FRAME].copy()


def _cropped(ink: Ink) -> Ink:
    rows, columns = (np.flatnonzero(ink.max(axis=axis) > _FAINT) for axis in (1, 0))
    return ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def _scaled(ink: Ink) -> Ink:
    if abs(max(ink.shape) - DIGIT_SIZE) <= _SIZE_SLACK:
        return ink
    if max(ink.shape) > _WORKING_SIZE:
        ink = _resized(ink, _WORKING_SIZE)
    return _resized(_thickened(ink / ink.max()), DIGIT_SIZE)


def _resized(ink: Ink, longest: int) -> Ink:
    height, width = (max(round(side * longest / max(ink.shape)), 1) for side in ink.shape)
    resized = Image.fromarray(ink.astype(np.float32)).resize((width, height), Image.Resampling.BICUBIC)
    return np.asarray(resized, np.float32).clip(min=0)


def _thickened(ink: Ink) -> Ink:
    solid = np.pad(ink > _SOLID, 1)
    outline = np.count_nonzero(solid[1:] != solid[:-1]) + np.count_nonzero(solid[:, 1:] != solid[:, :-1])
    stroke = 2 * np.count_nonzero(solid) / outline
    for _ in range(int(_THINNEST_STROKE * max(ink.shape) - stroke)):
        ink = np.pad(ink, 1)
        ink = np.maximum(np.maximum(ink[1:, 1:], ink[:-1, 1:]), np.maximum(ink[1:, :-1], ink[:-1, :-1]))
    return ink
