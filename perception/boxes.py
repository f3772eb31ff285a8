"""Upright boxes of pixels, as (x0, y0, x1, y1) along the pixels' edges."""

from __future__ import annotations

from collections.abc import Iterable

PixelBox = tuple[int, int, int, int]


def window(box: PixelBox, margin: int = 0) -> tuple[slice, slice]:
    """Return the rows and columns of a box and its margin, to index an array with."""
    x0, y0, x1, y1 = grown(box, margin)
    return slice(max(y0, 0), max(y1, 0)), slice(max(x0, 0), max(x1, 0))


def grown(box: PixelBox, by: int) -> PixelBox:
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


def size(box: PixelBox) -> tuple[int, int]:
    return box[2] - box[0], box[3] - box[1]


def area(box: PixelBox) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])


def union(boxes: Iterable[PixelBox]) -> PixelBox:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def holds(box: PixelBox, x: float, y: float, margin: float = 0) -> bool:
    """Return whether the pixel whose centre is (x, y) lies in the box or its margin."""
    return box[0] - margin <= x + 0.5 <= box[2] + margin and box[1] - margin <= y + 0.5 <= box[3] + margin


def contains(outer: PixelBox, inner: PixelBox) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and outer[2] >= inner[2] and outer[3] >= inner[3]


def gaps(first: PixelBox, second: PixelBox) -> tuple[int, int]:
    """Return the space between two boxes, across and down; negative where they overlap.

    >>> gaps((0, 0, 4, 4), (6, 3, 9, 9))
    (2, -1)
    """
    return max(first[0], second[0]) - min(first[2], second[2]), max(first[1], second[1]) - min(first[3], second[3])


def overlap(first: PixelBox, second: PixelBox) -> int:
    """Return the number of pixels that are in both boxes."""
    across, down = gaps(first, second)
    return min(across, 0) * min(down, 0)
