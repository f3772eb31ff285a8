"""Small geometry on ordered points."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from reasoner.perception.arrays import Array
from reasoner.perception.boxes import PixelBox


def norms(vectors: Array) -> Array:
    lengths: Array = np.hypot(vectors[..., 0], vectors[..., 1])
    return lengths


def units(vectors: Array) -> Array:
    directions: Array = vectors / np.maximum(norms(vectors), 1e-9)[..., None]
    return directions


def dot(first: Array, second: Array) -> Array:
    product: Array = first[..., 0] * second[..., 0] + first[..., 1] * second[..., 1]
    return product


def cross(first: Array, second: Array) -> Array:
    product: Array = first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]
    return product


def distances_along(points: Array) -> Array:
    return np.concatenate([[0.0], np.cumsum(norms(points[1:] - points[:-1]))])


def points_at(points: Array, along: Array, distances: Array) -> Array:
    """The points at these distances along a path, given how far `along` it its own points are."""
    return np.column_stack([np.interp(distances, along, values) for values in points.T])


def densified(points: Array, step: float = 1.0) -> Array:
    along = distances_along(points)
    return points_at(points, along, np.linspace(0, along[-1], int(along[-1] / step) + 2))


def distances_to(corners: Array, points: Array) -> Array:
    """Each point's distance from the broken line through `corners`."""
    sides, offsets = corners[1:] - corners[:-1], points[:, None] - corners[:-1]
    shares = np.clip(dot(offsets, sides) / dot(sides, sides).clip(1e-9), 0, 1)
    distances: Array = norms(offsets - shares[..., None] * sides).min(axis=1)
    return distances


def meeting(first: Array, first_way: Array, second: Array, second_way: Array) -> tuple[Array, Array]:
    """How far each of two lines runs, from its point, until they meet."""
    turn = cross(first_way, second_way)
    turn = np.where(abs(turn) < 1e-6, 1e-6, turn)
    return cross(second - first, second_way) / turn, cross(second - first, first_way) / turn


def box_around(points: Array, margin: float = 0.0) -> PixelBox:
    (x0, y0), (x1, y1) = np.floor(points.min(axis=0) - margin), np.ceil(points.max(axis=0) + margin) + 1
    return int(x0), int(y0), int(x1), int(y1)


def group_medians(values: Array, groups: Array, counts: Array) -> Array:
    """Each group's median, for groups numbered from 0 and stored one after another."""
    span = np.ptp(values) + 1.0
    medians: Array = values[np.argsort(groups * span + values)[np.cumsum(counts) - (counts + 1) // 2]]
    return medians


def walks(partners: Sequence[int]) -> list[tuple[list[int], bool]]:
    """Follow joined ends. Thing `i` has ends `2i` and `2i + 1`; `partners` gives the end joined to each, or -1.

    Each walk is the ends by which it enters its things, and whether it comes back to its start.
    """
    seen = [False] * (len(partners) // 2)
    found = []
    for start in sorted(range(len(partners)), key=lambda end: partners[end] >= 0):
        entries, end = [], start
        while end >= 0 and not seen[end // 2]:
            seen[end // 2] = True
            entries.append(end)
            end = partners[end ^ 1]
        if entries:
            found.append((entries, end == start))
    return found
