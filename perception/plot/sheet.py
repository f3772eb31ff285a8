"""The working copy of a picture, reduced and straightened, with its ink told apart from its paper and rules."""

from __future__ import annotations

import math
from typing import Any, Literal

import attrs
import numpy as np
from numpy.typing import NDArray

from reasoner._runtime.errors import Box

Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
PixelBox = tuple[int, int, int, int]


@attrs.frozen
class Rule:
    """A straight line that belongs to the graph paper. `position` is its row if it is horizontal, else its column."""

    horizontal: bool
    position: float
    start: int
    end: int
    width: float
    strength: float
    role: Literal["grid", "axis", "frame"] = "grid"

    @property
    def length(self) -> int:
        return self.end - self.start

    @property
    def weight(self) -> float:
        return self.width * self.strength


@attrs.frozen
class View:
    """How working pixels lie in the picture: turned by `angle` radians, scaled by `zoom`, then moved by `shift`."""

    zoom: float = 1.0
    angle: float = 0.0
    shift: tuple[float, float] = (0.0, 0.0)

    def to_picture(self, x: Any, y: Any) -> tuple[Any, Any]:
        cos, sin = self.zoom * math.cos(self.angle), self.zoom * math.sin(self.angle)
        return cos * x - sin * y + self.shift[0], sin * x + cos * y + self.shift[1]

    def from_picture(self, x: Any, y: Any) -> tuple[Any, Any]:
        cos, sin = math.cos(self.angle) / self.zoom, math.sin(self.angle) / self.zoom
        x, y = x - self.shift[0], y - self.shift[1]
        return cos * x + sin * y, cos * y - sin * x

    def picture_box(self, box: Box) -> Box:
        # A box runs along the pixels' edges, half a pixel before their centres.
        corners = [self.to_picture(x - 0.5, y - 0.5) for x in (box[0], box[2]) for y in (box[1], box[3])]
        xs, ys = ([max(0, round(float(corner[axis]) + 0.5)) for corner in corners] for axis in (0, 1))
        return min(xs), min(ys), max(xs), max(ys)


@attrs.frozen(eq=False)
class Sheet:
    """All in working pixels, whose centres are at whole numbers.

    `ink` is each pixel's largest channel difference from `paper`. `marks` is the ink without the rules, and `mask`
    says where the marks stand clear of the noise and reach about half of their local peak.
    """

    view: View
    rgb: Bytes
    paper: Bytes
    ink: Bytes
    marks: Bytes
    mask: Mask
    rules: tuple[Rule, ...]
    area: PixelBox
    text_boxes: tuple[PixelBox, ...] = ()
    spots: tuple[tuple[float, float, float], ...] = ()

    @property
    def zoom(self) -> float:
        return self.view.zoom

    def to_picture(self, x: Any, y: Any) -> tuple[Any, Any]:
        return self.view.to_picture(x, y)

    def picture_box(self, box: Box) -> Box:
        return self.view.picture_box(box)
