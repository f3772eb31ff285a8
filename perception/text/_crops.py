"""Crops of any size, colour and polarity, as the strips of ink that the readers take."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from reasoner._runtime.errors import Box, ImageError

HEIGHT = 24
MAX_WIDTH = 960
# Strips are padded to a multiple of this, so that those of one width run as a batch.
_WIDTH_STEP = 8
_SMALL_SIDE = 64
_MARGIN = 0.18  # of the ink's height


def crop_around(pixels: NDArray[Any], box: Box) -> NDArray[Any]:
    """Return the pixels of a box that is tight round some ink, with the margin that the reader does best with.

    >>> crop_around(np.zeros((50, 90)), (20, 20, 50, 30)).shape
    (14, 34)
    """
    x0, y0, x1, y1 = box
    margin = max(1, round(_MARGIN * (y1 - y0)))
    top, left = (max(0, math.floor(edge) - margin) for edge in (y0, x0))
    return pixels[top : max(0, math.ceil(y1) + margin), left : max(0, math.ceil(x1) + margin)]


def ink_of(crop: NDArray[Any]) -> NDArray[np.float32]:
    """Paper is 0 and the strongest ink 1. A halo, on the far side of the paper from the ink, is negative."""
    pixels = np.asarray(crop)
    if pixels.dtype.kind not in "buif" or pixels.ndim not in (2, 3):
        raise ImageError(
            f"a crop must be an array of grey or RGB pixels, not {pixels.shape} {pixels.dtype}", "bad_crop"
        )
    if not pixels.size:
        return np.zeros((1, 1), np.float32)
    levels = np.atleast_3d(pixels)[..., :3].astype(np.float32)
    border = np.concatenate([levels[0], levels[-1], levels[:, 0], levels[:, -1]])
    border.sort(axis=0)
    offsets = (levels - border[len(border) // 2]).reshape(-1, levels.shape[2])
    ink = offsets @ (np.einsum("ij,ij->i", offsets, offsets) @ offsets)
    strongest = float(ink.max())
    if not math.isfinite(strongest):
        raise ImageError("a crop holds NaN or infinite values", "bad_crop")
    scaled: NDArray[np.float32] = np.maximum(ink / strongest, -1) if strongest > 0 else np.zeros_like(ink)
    return scaled.reshape(levels.shape[:2])


def resized(ink: NDArray[np.float32], height: int) -> NDArray[np.float32]:
    width = min(max(1, round(ink.shape[1] * height / ink.shape[0])), MAX_WIDTH * height // HEIGHT)
    if max(ink.shape) > _SMALL_SIDE:
        return np.asarray(Image.fromarray(ink).resize((width, height), Image.Resampling.BICUBIC))
    return _resampling(len(ink), height).T @ ink @ _resampling(ink.shape[1], width)


@lru_cache(maxsize=512)
def _resampling(length: int, new: int) -> NDArray[np.float32]:
    """Return the matrix that resizes a row. For a small crop, two products cost far less than a call to Pillow."""
    return np.asarray(Image.fromarray(np.eye(length, dtype=np.float32)).resize((new, length), Image.Resampling.BICUBIC))


def strip_of(crop: NDArray[Any]) -> NDArray[np.float32]:
    ink = resized(ink_of(crop), HEIGHT)
    width = max(HEIGHT, math.ceil(ink.shape[1] / _WIDTH_STEP) * _WIDTH_STEP)
    strip = np.zeros((HEIGHT, width), np.float32)
    left = (width - ink.shape[1]) // 2
    strip[:, left : left + ink.shape[1]] = ink
    return strip
