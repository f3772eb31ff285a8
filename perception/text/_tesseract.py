"""Tesseract: sentences, and a second opinion on short text."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from reasoner._runtime.deadline import OutOfTime, check_time, clock_stopped, seconds_left
from reasoner._runtime.errors import ImageError
from reasoner.perception.text._crops import ink_of, resized
from reasoner.perception.text._reading import BLANK, CLASSES, Reading, encoded

_LINE_HEIGHT = 48
_LINES_A_PAGE = 200
_LARGEST_ENLARGED_SIDE = 2000
# Tesseract's own confidence runs high on short text, so it is never taken for more than this.
_MOST_TRUST = 0.95


def read_caption(pixels: NDArray[Any]) -> str:
    """Return the words in a region of a picture, on one line. Needs Tesseract.

    >>> from PIL import ImageDraw
    >>> line = Image.new("L", (260, 36), "white")
    >>> ImageDraw.Draw(line).text((8, 4), "Reflect the triangle", "black", font_size=22)
    >>> read_caption(np.asarray(line))
    'Reflect the triangle'
    """
    ink = ink_of(pixels)
    zoom = max(1, min(3, _LARGEST_ENLARGED_SIDE // max(ink.shape)))
    enlarged = Image.fromarray(ink).resize((ink.shape[1] * zoom, ink.shape[0] * zoom), Image.Resampling.BICUBIC)
    return " ".join(text for text, _, _ in _words(np.pad(np.asarray(enlarged), _LINE_HEIGHT // 2)))


def read_with_tesseract(crops: Sequence[NDArray[Any]]) -> list[Reading]:
    pages = (crops[start : start + _LINES_A_PAGE] for start in range(0, len(crops), _LINES_A_PAGE))
    return [reading for page in pages for reading in _read_as_page(page)]


def _read_as_page(crops: Sequence[NDArray[Any]]) -> list[Reading]:
    """One crop a line, because starting Tesseract costs more than reading."""
    lines = [resized(ink_of(crop), _LINE_HEIGHT) for crop in crops]
    width, gap = max(line.shape[1] for line in lines) + 2 * _LINE_HEIGHT, _LINE_HEIGHT // 4
    page = np.vstack([np.pad(line, ((gap, gap), (gap, width - line.shape[1]))) for line in lines])
    words: list[list[tuple[str, float]]] = [[] for _ in lines]
    for text, confidence, middle in _words(page):
        words[min(int(middle / len(page) * len(lines)), len(lines) - 1)].append((text, confidence))
    return [_reading_of(line) for line in words]


def _reading_of(words: list[tuple[str, float]]) -> Reading:
    rows = []
    for text, confidence in words:
        codes = [code for code in encoded(text) if code < CLASSES]
        for code in codes:
            rows += [_frame(code, min(max(confidence, 0.3), _MOST_TRUST) ** (1 / len(codes))), _frame(BLANK, 0.999)]
    # Where Tesseract saw nothing, it may as well have missed a short word.
    return Reading(np.array([_frame(BLANK, 0.99), *rows] if rows else [_frame(BLANK, 0.8)] * 3))


def _frame(code: int, probability: float) -> NDArray[np.float64]:
    frame = np.full(CLASSES, (1 - probability) / (CLASSES - 1))
    frame[code] = probability
    return frame


def _words(ink: NDArray[np.float32]) -> list[tuple[str, float, float]]:
    """Each word with its confidence and the height of its middle."""
    with clock_stopped():
        import pytesseract

    check_time()
    page = Image.fromarray(np.rint(255 * (1 - np.clip(ink, 0, 1))).astype(np.uint8))
    timeout = 0 if math.isinf(seconds_left()) else max(seconds_left(), 0.01)
    try:
        table = pytesseract.image_to_data(page, config="--psm 6", output_type="dict", timeout=timeout)
    except pytesseract.TesseractNotFoundError:
        how = "`apt install tesseract-ocr`, `brew install tesseract` or `conda install tesseract`"
        raise ImageError(f"reading this text needs the Tesseract program: {how}", "missing_tesseract") from None
    except pytesseract.TesseractError as error:
        raise ImageError(f"Tesseract could not read the text: {error.message}", "unreadable_text") from None
    except RuntimeError:  # how pytesseract reports its timeout
        raise OutOfTime from None
    rows = zip(*(table.get(column, []) for column in ("text", "conf", "top", "height")), strict=False)
    return [(str(text), float(sure) / 100, top + height / 2) for text, sure, top, height in rows if str(text).strip()]
