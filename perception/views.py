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

# The powers of the places along and across a line in how far it is bent.
BEND_POWERS = ((1, 0), (2, 0), (3, 0), (1, 1), (2, 1), (1, 2))
# Pixels: a copy is warped in squares of this side.
MESH = 32


@attrs.frozen(eq=False)
class Bend:
    """How far a picture's lines are from where a flat page would have them.

    `frame` takes its pixels to level places, in sides from the middle. `terms` are the coefficients for x and for y.
    """

    frame: Array
    terms: Array

    def moved(self, x: Any, y: Any, way: int = 1) -> tuple[Any, Any]:
        """Return where pixels of the flat page are seen or, if `way` is -1, the reverse."""
        given = at = projected(self.frame, x, y)
        for _ in range(1 if way > 0 else 3):
            shifts = [
                sum(term * along**i * across**j for term, (i, j) in zip(terms, BEND_POWERS, strict=True))
                for terms, (along, across) in zip(self.terms.tolist(), (at[::-1], at), strict=True)
            ]
            at = given[0] + way * shifts[0], given[1] + way * shifts[1]
        return projected(np.linalg.inv(self.frame), *at)


@attrs.frozen(eq=False, slots=False)
class View:
    """A homography, and perhaps a bend, from working pixels to the picture's.

    In both, the top left pixel's centre is (0, 0). `zoom` is the size of a working pixel in the picture's, near the
    middle. `distortion` is how far, in the picture's pixels, lines that should be straight still stray.

    >>> View().part((10, 20), zoom=2).picture_box((0, 0, 5, 5))
    (10, 20, 20, 30)
    """

    matrix: Array = attrs.field(factory=lambda: np.eye(3))
    zoom: float = 1.0
    distortion: float = 0.0
    bend: Bend | None = None

    def part(self, corner: tuple[float, float] = (0, 0), zoom: float = 1) -> View:
        """Return the view of a copy that starts at this corner, with pixels `zoom` times as large."""
        left, top = (edge + (zoom - 1) / 2 for edge in corner)
        return attrs.evolve(
            self, matrix=self.matrix @ [[zoom, 0, left], [0, zoom, top], [0, 0, 1]], zoom=self.zoom * zoom
        )

    def rescaled(self, factor: float) -> View:
        """Return the same working copy's view of the picture at `factor` times its size."""
        scaling = View().part(zoom=factor).matrix
        bend = self.bend and attrs.evolve(self.bend, frame=self.bend.frame @ np.linalg.inv(scaling))
        return View(scaling @ self.matrix, factor * self.zoom, factor * self.distortion, bend)

    @cached_property
    def _both_ways(self) -> list[list[list[float]]]:
        return [self.matrix.tolist(), np.linalg.inv(self.matrix).tolist()]

    def to_picture(self, x: Any, y: Any) -> tuple[Any, Any]:
        x, y = projected(self._both_ways[0], x, y)
        return self.bend.moved(x, y) if self.bend else (x, y)

    def from_picture(self, x: Any, y: Any) -> tuple[Any, Any]:
        return projected(self._both_ways[1], *(self.bend.moved(x, y, -1) if self.bend else (x, y)))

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
        xs, ys = ([*range(0, length, MESH), length] for length in size)
        # Pillow counts from the pixels' corners.
        seen = np.stack(self.to_picture(*np.meshgrid(np.subtract(xs, 0.5), np.subtract(ys, 0.5))), axis=-1) + 0.5
        quads = np.concatenate([seen[:-1, :-1], seen[1:, :-1], seen[1:, 1:], seen[:-1, 1:]], axis=-1).tolist()
        mesh = [
            ((xs[i], ys[j], xs[i + 1], ys[j + 1]), quad) for j, row in enumerate(quads) for i, quad in enumerate(row)
        ]
        rim = np.median(np.concatenate([rgb[0], rgb[-1], rgb[:, 0], rgb[:, -1]]), axis=0)
        image, fill = Image.fromarray(rgb), tuple(rim.astype(int).tolist())
        return np.asarray(image.transform(size, Image.Transform.MESH, mesh, Image.Resampling.BICUBIC, 1, fill))


def projected(matrix: Any, x: Any, y: Any) -> tuple[Any, Any]:
    """Return where a 3 x 3 homography takes numbers or arrays of coordinates."""
    across, down, depth = (a * x + b * y + c for a, b, c in matrix)
    return across / depth, down / depth
