"""Where things go: the window on the page, tick steps, and room for labels."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import attrs
import numpy as np

from reasoner.adapters.plane.drawing.canvas import Points, Rectangle, distances_along, points_at

# What a place costs a label, against 1 for each pixel of line that runs through it.
_OVERLAP_COST = 1000.0
_AMBIGUITY_COST = 200.0
_NEIGHBOUR_COST = 15.0
# A label is ambiguous unless every other dot is this many times farther from it than its own.
_CLEARLY_FARTHER = 2.0
_CLEARANCE = 3.0
_DIRECTIONS = ((1, -1), (-1, -1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1))


@attrs.frozen
class Frame:
    """The window, in axis units, and the area that it fills, in pixels."""

    window: tuple[float, float, float, float]
    area: Rectangle

    def to_pixel(self, x: Any, y: Any) -> tuple[Any, Any]:
        (x_low, x_high, y_low, y_high), (left, top, right, bottom) = self.window, self.area
        across, up = (x - x_low) / (x_high - x_low), (y - y_low) / (y_high - y_low)
        return left + across * (right - left), bottom - up * (bottom - top)

    def pixels(self, points: Any) -> Points:
        return np.column_stack(self.to_pixel(*np.asarray(points, dtype=float).T))


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20... (and their tenths) that reaches `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))


def multiples(step: float, low: float, high: float) -> list[float]:
    return [count * step for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def box_beside(point: Any, size: tuple[float, float], direction: tuple[int, int], gap: float) -> Rectangle:
    left, top = (point[i] + direction[i] * (gap + size[i] / 2) - size[i] / 2 for i in (0, 1))
    return left, top, left + size[0], top + size[1]


class Crowd:
    """What has been drawn so far, to keep text clear of it."""

    def __init__(self, size: tuple[int, int], dots: Points, radius: float) -> None:
        self._size, self._dots, self._radius = size, dots, radius
        self._lines = np.empty((0, 2))
        self._boxes: list[Rectangle] = []

    def add_line(self, points: Points) -> None:
        self._lines = np.vstack([self._lines, points_at(points, np.arange(0, distances_along(points)[-1]))])

    def add_box(self, box: Rectangle) -> None:
        self._boxes.append(box)

    def hides_a_dot(self, box: Rectangle) -> bool:
        return bool((_distances(self._dots, box) < self._radius + 1).any())

    def cost(self, box: Rectangle) -> float:
        left, top, right, bottom = np.add(box, (-_CLEARANCE, -_CLEARANCE, _CLEARANCE, _CLEARANCE)).tolist()
        overlaps = sum(left < x1 and x0 < right and top < y1 and y0 < bottom for x0, y0, x1, y1 in self._boxes)
        is_outside = min(left, top) < 0 or right > self._size[0] or bottom > self._size[1]
        # Text that merely stands beside other text would be read with it.
        space = bottom - top
        neighbours = sum(
            left - space < x1 and x0 < right + space and top < y1 and y0 < bottom for x0, y0, x1, y1 in self._boxes
        )
        crossed = np.count_nonzero(_distances(self._lines, box) < _CLEARANCE)
        return float(
            _OVERLAP_COST * (overlaps + 2 * is_outside + self.hides_a_dot(box)) + _NEIGHBOUR_COST * neighbours + crossed
        )

    def claim(self, costed: Iterable[tuple[float, Rectangle]]) -> Rectangle:
        """Take the cheapest place, or the first that is free."""
        best = None
        for cost, box in costed:
            if best is None or cost < best[0]:
                best = cost, box
            if cost == 0:
                break
        assert best is not None
        self.add_box(best[1])
        return best[1]

    def place_label(self, dot: int, size: tuple[float, float]) -> Rectangle:
        def cost(box: Rectangle) -> float:
            distances = _distances(self._dots, box)
            rivals = np.count_nonzero(np.delete(distances, dot) < _CLEARLY_FARTHER * distances[dot])
            return self.cost(box) + _AMBIGUITY_COST * int(rivals)

        gaps = (self._radius + 2, self._radius + 7)
        boxes = (box_beside(self._dots[dot], size, way, gap + 2 * (0 in way)) for gap in gaps for way in _DIRECTIONS)
        return self.claim((cost(box), box) for box in boxes)


def _distances(points: Points, box: Rectangle) -> Points:
    outside = np.maximum(np.maximum(np.subtract(box[:2], points), points - box[2:]), 0)
    distances: Points = np.hypot(outside[:, 0], outside[:, 1])
    return distances
