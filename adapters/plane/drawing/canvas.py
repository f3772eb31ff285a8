"""Smooth lines, markers and text on a Pillow image. Positions are in pixels, whose centres are whole numbers."""

from __future__ import annotations

import importlib.util
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont

from reasoner.adapters.plane.drawing.style import Colour, MarkerShape, Style

Points = NDArray[np.float64]
Rectangle = tuple[float, float, float, float]

# Shapes are drawn this many times too large, and reduced. It is odd, so that a pixel has a middle.
_FINE = 3
# Past this change of direction, in radians, a wide line shows a notch unless the joint is rounded.
_NOTCHING_TURN = 0.15
_OUTLINES = {
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "diamond": [(0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)],
    "triangle": [(0, -1.4), (1.2, 0.7), (-1.2, 0.7)],
}


@cache
def _font_folder() -> Path:
    # Importing matplotlib just to find its fonts would take longer than drawing a hundred figures.
    spec = importlib.util.find_spec("matplotlib")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("drawing needs matplotlib's fonts: pip install matplotlib")
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"


def distances_along(points: Points) -> Points:
    return np.concatenate([[0.0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])


def points_at(points: Points, distances: ArrayLike) -> Points:
    along = distances_along(points)
    return np.column_stack([np.interp(np.asarray(distances), along, values) for values in points.T])


def _stretch(points: Points, along: Points, start: float, end: float) -> Points:
    ends = np.column_stack([np.interp((start, end), along, values) for values in points.T])
    return np.vstack([ends[:1], points[(along > start) & (along < end)], ends[1:]])


class Canvas:
    def __init__(self, style: Style, page: Colour) -> None:
        self._image = Image.new("RGB", (style.size[0] * _FINE, style.size[1] * _FINE), page)
        self._draw = ImageDraw.Draw(self._image)
        # A font of its own, as FreeType's faces may not be shared between threads.
        path = _font_folder() / f"{style.font}.ttf"
        self._font = ImageFont.truetype(path, style.font_size, layout_engine=ImageFont.Layout.BASIC)
        self._texts: list[tuple[str, tuple[int, int], Colour]] = []

    @staticmethod
    def _fine(points: ArrayLike) -> list[Any]:
        fine: list[Any] = np.rint(np.asarray(points) * _FINE + _FINE // 2).astype(int).ravel().tolist()
        return fine

    def polygon(self, points: ArrayLike, colour: Colour, opacity: float = 1.0) -> None:
        draw = self._draw if opacity == 1 else ImageDraw.Draw(self._image, "RGBA")
        draw.polygon(self._fine(points), fill=colour if opacity == 1 else (*colour, round(255 * opacity)))

    def rectangle(self, box: Rectangle, fill: Colour | None, outline: Colour | None = None) -> None:
        self._draw.rectangle(self._fine(box), fill=fill, outline=outline, width=_FINE)

    def disc(self, centre: ArrayLike, radius: float, colour: Colour) -> None:
        x, y = self._fine(centre)
        reach = round(radius * _FINE - 0.5)
        self._draw.ellipse((x - reach, y - reach, x + reach, y + reach), fill=colour)

    def line(self, points: ArrayLike, colour: Colour, width: float) -> None:
        path = np.asarray(points, dtype=float)
        fine_width = 2 * round((width * _FINE - 1) / 2) + 1  # an even width would sit off centre
        self._draw.line(self._fine(path), fill=colour, width=fine_width)
        if len(path) > 2:
            steps = np.diff(path, axis=0)
            turns = np.abs(np.diff(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0]))))
            for joint in path[1:-1][turns > _NOTCHING_TURN]:
                self.disc(joint, fine_width / _FINE / 2, colour)

    def dashes(self, points: Points, colour: Colour, width: float) -> None:
        along = distances_along(points)
        dash, gap = 4 + 2.5 * width, 2 + 1.3 * width
        count = max(1, round((along[-1] + gap) / (dash + gap)))
        period = (along[-1] + gap) / count  # stretched so that both ends are inked
        for start in np.arange(count) * period:
            self.line(_stretch(points, along, start, start + period - gap), colour, width)

    def dotted_rule(self, start: tuple[float, float], end: tuple[float, float], colour: Colour) -> None:
        x0, y0, x1, y1 = self._fine((*start, *end))
        for x in range(min(x0, x1), max(x0, x1) + 1, 4 * _FINE):
            for y in range(min(y0, y1), max(y0, y1) + 1, 4 * _FINE):
                self._draw.rectangle((x - 1, y - 1, x + 1 + 2 * (y0 == y1), y + 1 + 2 * (x0 == x1)), fill=colour)

    def stroke(
        self, points: Points, colour: Colour, width: float, dashed: bool = False, arrows: tuple[bool, ...] = ()
    ) -> None:
        along = distances_along(points)
        head = min(6 + 3 * width, along[-1] / 2)
        first, last = arrows or (False, False)
        shaft = _stretch(points, along, 0.8 * head * first, along[-1] - 0.8 * head * last)
        (self.dashes if dashed else self.line)(shaft, colour, width)
        for is_drawn, reach in ((first, (0, head)), (last, (along[-1], along[-1] - head))):
            if is_drawn:
                tip, base = points_at(points, reach)
                wing = 0.38 * (tip - base)[::-1] * (1, -1)
                self.polygon([tip, base + wing, base - wing], colour)

    def marker(self, centre: Points, shape: MarkerShape, radius: float, colour: Colour, paper: Colour) -> None:
        if shape in _OUTLINES:
            self.polygon(centre + radius * np.array(_OUTLINES[shape]), colour)
        elif shape == "cross":
            for arm in ((radius, radius), (radius, -radius)):
                self.line([centre - arm, centre + arm], colour, 0.4 * radius)
        else:
            self.disc(centre, radius, colour)
            if shape == "ring":
                self.disc(centre, 0.62 * radius, paper)

    def text_size(self, text: str) -> tuple[float, float]:
        left, top, right, bottom = self._font.getbbox(text)
        return right - left, bottom - top

    def text(self, text: str, box: Rectangle, colour: Colour) -> None:
        """Text goes on last, at the final size, where the font's hinting keeps it sharp."""
        left, top, _, _ = self._font.getbbox(text)
        self._texts.append((text, (round(box[0] + 0.5 - left), round(box[1] + 0.5 - top)), colour))

    def finished(self) -> Image.Image:
        image = self._image.reduce(_FINE)
        draw = ImageDraw.Draw(image)
        for text, corner, colour in self._texts:
            draw.text(corner, text, fill=colour, font=self._font)
        return image
