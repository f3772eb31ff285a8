"""Digits drawn as a pen would draw them, for generated scenes and to widen the bundled model's training."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from reasoner.perception.digits.centring import Ink

# Each digit's usual forms. A form is strokes parted by "|"; a stroke is a smooth curve through points "xy" on a
# grid that is 0 to 6 across and 0 to 9 down.
_FORMS = (
    ["30 02 06 39 66 62 30 21", "40 12 06 29 57 63 40"],
    ["30 39", "40 29", "12 40|40 49", "21 30|30 39|19 59"],
    ["02 20 51 53 26 09|09 69", "12 30 52 46 19 08 27 48 69"],
    ["01 30 52 24|24 55 58 39 08", "10 50|50 24|24 55 58 29 08"],
    ["10 05|05 65|51 59", "40 06|06 66|40 49", "20 14 25 65|50 49"],
    ["60 10|10 04|04 33 65 58 29 08", "10 14|14 44 56 48 29 08|10 60"],
    ["50 21 05 18 39 67 55 35 07", "40 13 07 29 58 55 25 17"],
    ["00 60|60 29", "00 60|60 29|25 65", "02 00|00 50|50 44 39"],
    ["51 30 11 13 45 58 39 08 16 43 51", "30 12 34 52 30|34 07 39 67 34"],
    ["51 30 02 14 44 51|51 49", "61 30 02 14 44 61|61 66 49 18"],
)
# Where the first form is not the plainest.
_NEAT = {6: _FORMS[6][1], 9: "52 30 11 03 25 44 52|52 54 39"}
_GRID_HEIGHT = 9
_WOBBLE = 0.22
_POINTS_PER_SPAN = 8
_OVERSAMPLING = 3


def _smooth(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The Catmull-Rom curve through the points."""
    padded = np.vstack([2 * points[0] - points[1], points, 2 * points[-1] - points[-2]])
    a, b, c, d = (padded[start : start + len(points) - 1, None] for start in range(4))
    t = np.linspace(0, 1, _POINTS_PER_SPAN)[:, None]
    curve = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
    return np.reshape(curve, (-1, 2))


def inked(strokes: list[NDArray[np.float64]], height: int, pen: float) -> Ink:
    """Smooth strokes through these points, `height` pixels high; `pen` is their width as a share of that."""
    curves = [_smooth(stroke) for stroke in strokes]
    low, high = np.vstack(curves).min(axis=0), np.vstack(curves).max(axis=0)
    radius = _OVERSAMPLING * pen * height / 2
    scale = (_OVERSAMPLING * height - 2 * radius) / (high - low)[1]
    width = int(((high - low)[0] * scale + 2 * radius) / _OVERSAMPLING) + 1
    page = Image.new("L", (_OVERSAMPLING * width, _OVERSAMPLING * height))
    draw = ImageDraw.Draw(page)
    for curve in curves:
        points = (curve - low) * scale + radius
        draw.line(points.ravel().tolist(), 255, round(2 * radius))
        for x, y in points:
            draw.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
    return np.asarray(page.reduce(_OVERSAMPLING), np.float32) / np.float32(255)


def written(digit: int, random: np.random.Generator, height: int = 20, pen: float = 0.11, *, neat: bool = False) -> Ink:
    """One digit's ink, in a form, width and slant of its own. A neat hand keeps to the plainest form."""
    form = _NEAT.get(digit, _FORMS[digit][0]) if neat else str(random.choice(_FORMS[digit]))
    moved = random.normal(
        0, _WOBBLE / 2 if neat else _WOBBLE, (_GRID_HEIGHT + 1, _GRID_HEIGHT + 1, 2)
    )  # by point, so that joints stay joined
    shape = np.array([[random.uniform(0.7, 1.1), 0], [random.uniform(-0.25, 0.1), 1]])
    strokes = [np.array([divmod(int(point), 10) for point in stroke.split()]) for stroke in form.split("|")]
    return inked([(stroke + moved[*stroke.T]) @ shape for stroke in strokes], height, pen)
