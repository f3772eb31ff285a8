"""The working copy of a picture, reduced and straightened, with its ink told apart from its paper and rules."""

from __future__ import annotations

from typing import Any, Literal

import attrs
import numpy as np

from reasoner._runtime.errors import Box
from reasoner.perception.arrays import Bytes, Floats, Mask
from reasoner.perception.boxes import PixelBox
from reasoner.perception.views import View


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


def tints(sheet: Sheet, where: Any) -> Floats:
    """Colour minus paper. Anti-aliasing changes a tint's length, but not its direction."""
    differences: Floats = sheet.rgb[where].astype(np.float32) - sheet.paper[where]
    return differences
