"""Small array tools. Shifted whole-array minima and maxima of bytes are many times quicker than general filters."""

from __future__ import annotations

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]


def spread(values: Array, reach: int, pick: np.ufunc = np.maximum, axes: tuple[int, ...] = (-2, -1)) -> Array:
    """The greatest (or least) value within `reach` along each of `axes`."""
    for axis in axes:
        done, length = 0, values.shape[axis]
        while done < min(reach, length - 1):
            step = min(done + 1, reach - done, length // 2)
            # One pass over the flat array is quicker than one for each row. It spoils the ends, which are then redone.
            source, values = np.ascontiguousarray(values), np.empty(values.shape, values.dtype)
            flat, shift = source.reshape(-1), step * math.prod(source.shape[axis:][1:])
            middle = values.reshape(-1)[shift:-shift]
            pick(pick(flat[: -2 * shift], flat[2 * shift :], out=middle), flat[shift:-shift], out=middle)
            source, target = source.swapaxes(0, axis), values.swapaxes(0, axis)
            pick(source[:step], source[step : 2 * step], out=target[:step])
            pick(source[-step:], source[-2 * step : -step], out=target[-step:])
            done += step
    return values


def in_blocks(values: Array, block: int) -> Array:
    """Rows in groups of `block`, on a new axis before the last; leftover rows are dropped."""
    *outer, rows, columns = values.shape
    return values[..., : rows - rows % block, :].reshape(*outer, rows // block, block, columns)


def enlarged(coarse: Array, cell: int, shape: tuple[int, ...]) -> Array:
    return coarse.repeat(cell, -1)[..., : shape[-1]].repeat(cell, -2)[..., : shape[-2], :]


def runs(flags: Array, gap: int = 0) -> list[tuple[int, int]]:
    """Half-open stretches of true flags, bridging up to `gap` false ones."""
    where = flags.nonzero()[0]
    if not len(where):
        return []
    breaks = (where[1:] - where[:-1] > gap + 1).nonzero()[0]
    if not len(breaks):
        return [(int(where[0]), int(where[-1]) + 1)]
    starts, ends = [int(where[0]), *where[breaks + 1].tolist()], [*where[breaks].tolist(), int(where[-1])]
    return [(start, end + 1) for start, end in zip(starts, ends, strict=True)]


def ranges(starts: Array, counts: Array) -> Array:
    """Return the runs of whole numbers with these starts and lengths, end to end."""
    offsets: Array = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    return offsets + np.arange(len(offsets))


def hue_gap(first: Array, second: Array) -> Any:
    """The angle between tints, in degrees."""
    lengths = np.sqrt(np.vecdot(first, first) * np.vecdot(second, second)) + 1e-6
    return np.degrees(np.arccos(np.minimum(np.maximum(np.vecdot(first, second) / lengths, -1), 1)))


def chroma(tints: Array) -> Any:
    """Return how far tints are from grey, in degrees."""
    return hue_gap(abs(tints), np.ones(3))


def spacing(places: list[float]) -> float | None:
    """The even step that most of the places keep, if there is one."""
    ordered = np.sort(places)
    gaps = np.diff(ordered)
    gaps = gaps[gaps > 3]
    if len(gaps) < 2:
        return None
    usual = np.sort(gaps)[(len(gaps) - 1) // 2]
    counts = np.rint(gaps / usual)
    even = (counts > 0) & (abs(gaps - counts * usual) <= 1.3 + 0.02 * gaps)
    return float(gaps[even].sum() / counts[even].sum()) if even.sum() >= max(2, 0.5 * len(gaps)) else None


def sampled(values: Array, xs: Array, ys: Array) -> Floats:
    """Bilinear samples; places outside take the nearest edge's value."""
    height, width = values.shape
    xs, ys = xs.astype(np.float32).clip(0, width - 1.001), ys.astype(np.float32).clip(0, height - 1.001)
    left, top = np.floor(xs), np.floor(ys)
    flat, at = values.ravel(), top.astype(np.intp) * width + left.astype(np.intp)
    xs, ys = xs - left, ys - top
    upper, lower = (flat[first] * (1 - xs) + flat[first + 1] * xs for first in (at, at + width))
    result: Floats = upper + (lower - upper) * ys
    return result


def running_median(values: Array, reach: int, axis: int) -> Array:
    """Return the median within `reach` along an axis, by a sorting network over shifted copies."""
    length, values = values.shape[axis], np.moveaxis(values, axis, 0)
    padded = np.ascontiguousarray(values[np.arange(-reach, length + reach).clip(0, length - 1)])
    ranked = [padded[shift : shift + length] for shift in range(2 * reach + 1)]
    for i, j in _comparisons(len(ranked)):
        ranked[i], ranked[j] = np.minimum(ranked[i], ranked[j]), np.maximum(ranked[i], ranked[j])
    return np.moveaxis(ranked[reach], 0, axis)


@cache
def _comparisons(count: int) -> list[tuple[int, int]]:
    """Return the pairs that Batcher's odd-even merge sort compares."""
    sizes = [2**power for power in range((count - 1).bit_length())]
    return [
        (i, i + gap)
        for size in sizes
        for gap in sizes[sizes.index(size) :: -1]
        for start in range(gap % size, count - gap, 2 * gap)
        for i in range(start, min(start + gap, count - gap))
        if i // (2 * size) == (i + gap) // (2 * size)
    ]
