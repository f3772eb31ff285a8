"""How a working copy of a picture, which may be cut, scaled and straightened, lies in the picture itself."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any

import attrs
import numpy as np
from PIL import Image

from reasoner._runtime.errors import Box
from reasoner.perception.arrays import Array, Bytes


@attrs.frozen(eq=False, slots=False)
class View:
    """A homography from working pixels to the picture's. In both, the top left pixel's centre is (0, 0).

    `zoom` is the size of a working pixel in the picture's, near the middle. `distortion` is how far, in the picture's
    pixels, lines that should be straight still stray.

    >>> View().part((10, 20), zoom=2).picture_box((0, 0, 5, 5))
    (10, 20, 20, 30)
    """

    matrix: Array = attrs.field(factory=lambda: np.eye(3))
    zoom: float = 1.0
    distortion: float = 0.0

    def part(self, corner: tuple[float, float] = (0, 0), zoom: float = 1) -> View:
        """Return the view of a copy that starts at this corner, with pixels `zoom` times as large."""
        left, top = (edge + (zoom - 1) / 2 for edge in corner)
        return View(self.matrix @ [[zoom, 0, left], [0, zoom, top], [0, 0, 1]], self.zoom * zoom, self.distortion)

    @cached_property
    def _both_ways(self) -> list[list[list[float]]]:
        return [self.matrix.tolist(), np.linalg.inv(self.matrix).tolist()]

    def to_picture(self, x: Any, y: Any) -> tuple[Any, Any]:
        return projected(self._both_ways[0], x, y)

    def from_picture(self, x: Any, y: Any) -> tuple[Any, Any]:
        return projected(self._both_ways[1], x, y)

    def bounds(self, box: Box) -> Box:
        """Return the least upright box in the picture that holds a working box."""
        # A box runs along the pixels' edges, half a pixel before their centres.
        xs, ys = zip(*(self.to_picture(x - 0.5, y - 0.5) for x in box[0::2] for y in box[1::2]), strict=True)
        x0, y0, x1, y1 = (max(round(float(edge) + 0.5, 1), 0.0) for edge in (min(xs), min(ys), max(xs), max(ys)))
        return x0, y0, x1, y1

    def picture_box(self, box: Box) -> Box:
        """Return `bounds` in whole pixels."""
        x0, y0, x1, y1 = (math.floor(edge + 0.5) for edge in self.bounds(box))
        return x0, y0, x1, y1

    def warp(self, rgb: Bytes, size: tuple[int, int]) -> Bytes:
        """Return the working copy of these pixels. Beyond the picture it has the colour of the picture's rim."""
        # Pillow counts from the pixels' corners.
        half = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
        matrix = half @ self.matrix @ np.linalg.inv(half)
        rim = np.median(np.concatenate([rgb[0], rgb[-1], rgb[:, 0], rgb[:, -1]]), axis=0)
        terms, fill = (matrix / matrix[2, 2]).ravel()[:8].tolist(), tuple(rim.astype(int).tolist())
        image = Image.fromarray(rgb)
        return np.asarray(image.transform(size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BICUBIC, 1, fill))


def projected(matrix: Any, x: Any, y: Any) -> tuple[Any, Any]:
    """Return where a 3 x 3 homography takes numbers or arrays of coordinates."""
    across, down, depth = (a * x + b * y + c for a, b, c in matrix)
    return across / depth, down / depth
