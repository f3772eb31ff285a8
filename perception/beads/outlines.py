"""A page's structure: outlines (joined edges) and panels (the flat areas that they enclose)."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from reasoner.perception.arrays import runs
from reasoner.perception.blobs import labelled
from reasoner.perception.boxes import PixelBox, area, size

Levels = NDArray[np.float32]

_NOISE_MARGIN = 6  # times the median gradient, which is the noise's, as most of a page is flat
SMALLEST_FRAME = 30
_SMALLEST_PANEL = 12
_LEAST_PANEL_FILL = 0.8
_GLANCE = 24  # pixels across, at which two frames look alike whatever their beads show
_LOOKALIKE = 0.55


def same_size(one: PixelBox, other: PixelBox, tolerance: float = 0.04) -> bool:
    return all(abs(a - b) <= 2 + tolerance * a for a, b in zip(size(one), size(other), strict=True))


def in_reading_order(boxes: list[PixelBox]) -> list[int]:
    """Positions in `boxes`, row by row."""
    rows: list[list[int]] = []
    for index in sorted(range(len(boxes)), key=lambda index: boxes[index][1]):
        if not rows or 2 * boxes[index][1] > boxes[rows[-1][0]][1] + boxes[rows[-1][0]][3]:
            rows.append([])
        rows[-1].append(index)
    return [index for row in rows for index in sorted(row, key=lambda index: boxes[index][0])]


class Page:
    """`least_edge` is the least step in grey levels that counts as an edge, where the noise allows it."""

    def __init__(self, grey: NDArray[np.uint8], least_edge: float) -> None:
        self.grey = grey
        padded = np.pad(grey, 2, mode="edge").astype(np.int16)
        rows = padded[:-2] + padded[1:-1] + padded[2:]
        sums = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]
        self._sums = sums[1:-1, 1:-1]
        across, down = np.abs(sums[1:-1, 2:] - sums[1:-1, :-2]), np.abs(sums[2:, 1:-1] - sums[:-2, 1:-1])
        self.noise = float(np.median(across[::7, ::7])) / 9
        self._edges = np.maximum(across, down) > int(9 * max(least_edge, _NOISE_MARGIN * self.noise))
        self.box: PixelBox = 0, 0, grey.shape[1], grey.shape[0]

    def smooth(self, box: PixelBox) -> Levels:
        """The grey levels in a box, each averaged with its eight neighbours."""
        levels: Levels = np.multiply(self._sums[box[1] : box[3], box[0] : box[2]], 1 / 9, dtype=np.float32)
        return levels

    def clipped(self, x0: float, y0: float, x1: float, y1: float, within: PixelBox | None = None) -> PixelBox:
        left, top, right, bottom = within or self.box
        return max(round(x0), left), max(round(y0), top), min(round(x1), right), min(round(y1), bottom)

    @cached_property
    def outlines(self) -> list[PixelBox]:
        """Those large enough to be a frame, smallest first."""
        boxes = _doubled(labelled(_any_of_four(self._edges))[1])
        return sorted((box for box in boxes if min(size(box)) >= SMALLEST_FRAME), key=area)

    @cached_property
    def panels(self) -> list[PixelBox]:
        """The insides of cards, smallest first: flat areas that reach along all four sides of their box."""
        labels, boxes = labelled(~_any_of_four(self._edges))
        found = []
        for label, box in enumerate(boxes, 1):
            is_enclosed = min(box[:2]) > 0 and box[2] < labels.shape[1] and box[3] < labels.shape[0]
            if is_enclosed and 2 * min(size(box)) >= _SMALLEST_PANEL:
                mine = labels[box[1] : box[3], box[0] : box[2]] == label
                left, right = mine.argmax(axis=1), mine[:, ::-1].argmax(axis=1)
                if 1 - (left + right).mean() / mine.shape[1] >= _LEAST_PANEL_FILL:
                    found.append(box)
        return sorted(_doubled(found), key=area)

    def card_of(self, panel: PixelBox) -> PixelBox:
        """A panel with its border. The thinnest side gives the border's width, as others may have a shadow."""
        x0, y0, x1, y1 = panel
        row, column = self._edges[(y0 + y1) // 2], self._edges[:, (x0 + x1) // 2]
        sides = row[:x0][::-1], row[x1:], column[:y0][::-1], column[y1:]
        # A blurred line is level along its middle, which parts its two edges by a pixel or two.
        bands = (runs(side[:-2] | side[1:-1] | side[2:]) for side in sides)
        border = min((found[0][1] for found in bands if found), default=0) / 2 + 1
        return self.clipped(x0 - border, y0 - border, x1 + border, y1 + border)

    def lookalikes(self, box: PixelBox) -> list[PixelBox]:
        """Places that look like this one from afar, likest first. Noise may break outlines, but not this."""
        step = max(1, min(size(box)) // _GLANCE)
        image = Image.fromarray(self.grey)
        page, pattern = np.asarray(image.reduce(step), float), np.asarray(image.crop(box).reduce(step), float)
        pattern = pattern - pattern.mean()

        def sums(values: NDArray[np.float64], weights: NDArray[np.float64]) -> NDArray[np.float64]:
            spectrum = np.fft.rfft2(values) * np.fft.rfft2(weights, page.shape).conj()
            rows, columns = np.subtract(page.shape, pattern.shape) + 1
            return np.asarray(np.fft.irfft2(spectrum, page.shape)[:rows, :columns], np.float64)

        window, energy = np.ones(pattern.shape), (pattern**2).sum()
        spread = sums(page**2, window) - sums(page, window) ** 2 / pattern.size
        likeness = sums(page, pattern) / np.sqrt(np.maximum(spread, energy / 4) * energy + 1)
        ys, xs = np.nonzero(likeness > _LOOKALIKE)
        width, height = size(box)
        corners = (np.stack([xs, ys], axis=1)[np.argsort(-likeness[ys, xs])] * step).tolist()
        return [(x, y, x + width, y + height) for x, y in corners]


def _any_of_four(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Half the size, which makes finding components four times quicker."""
    even = mask[: mask.shape[0] // 2 * 2, : mask.shape[1] // 2 * 2]
    rows = even[::2] | even[1::2]
    return rows[:, ::2] | rows[:, 1::2]


def _doubled(boxes: list[PixelBox]) -> list[PixelBox]:
    return [(2 * x0, 2 * y0, 2 * x1, 2 * y1) for x0, y0, x1, y1 in boxes]
