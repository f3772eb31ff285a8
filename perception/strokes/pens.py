"""A sheet as the tracer sees it: the ink of one pen at a time, and what may hide a stroke."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from reasoner.perception.arrays import Array, Bytes, Mask, spread
from reasoner.perception.boxes import PixelBox, window
from reasoner.perception.plot.layers import Rule, Sheet
from reasoner.perception.strokes.paths import densified

# What lies at a pixel, for a stroke that would have to pass through it.
BLANK, COVERED, INKED = 0, 1, 2
# A pixel belongs to a stroke when this share of it has the pen's colour.
LEAST_COVERAGE = 0.36
# Coverage is stored in bytes, with room above 1 for ink that is stronger than the pen's.
FULL = 160
# The text height that is assumed when there is no text, and its bounds, as shares of the plot's side.
USUAL_TEXT, SMALLEST_TEXT, LARGEST_TEXT = 1 / 45, 1 / 80, 1 / 16
LEAST_TEXT_PIXELS = 7.0
TALLEST_BOX = 6.0  # text heights
RULE_SAMPLES = 41
LEAST_CHROMA, VIVID = 12.0, 2.5
ON_RULE = 1.5  # pixels beyond its edge


def as_colour(channels: Array) -> tuple[int, int, int]:
    red, green, blue = (min(max(round(channel), 0), 255) for channel in channels.tolist())
    return red, green, blue


@attrs.frozen(eq=False)
class Pen:
    """A colour, as its difference from the paper, and how far its pixels stray from shades of that."""

    tint: Array
    scatter: float

    def coverage(self, pixel_tints: Array) -> tuple[Array, Array]:
        """How much of each pixel the pen would cover, and whether the pixel has its hue."""
        squared = max(float(self.tint @ self.tint), 1.0)
        coverage = pixel_tints @ (self.tint / squared).astype(np.float32)
        astray = np.einsum("ij,ij->i", pixel_tints, pixel_tints) - coverage * coverage * squared
        has_hue = astray <= self.scatter**2
        chroma = self.tint - self.tint.mean()
        if chroma @ chroma > LEAST_CHROMA**2:
            # JPEG drains a thin line's colour, so its arrowheads and dots are more vivid than the line itself.
            vivid = chroma - self.tint * (chroma @ self.tint / squared)
            gain = pixel_tints @ (vivid / max(np.linalg.norm(vivid), 1)).astype(np.float32)
            has_hue |= (gain > 0) & (gain <= VIVID * self.scatter) & (astray - gain * gain <= self.scatter**2)
        return coverage, has_hue


@attrs.frozen(eq=False)
class Layer:
    """One pen's ink without the rules: each pixel's `weights`, and the flat indexes of the `pixels` that it fills.

    `foreign` marks other ink, strong enough to hide it; `ground` is BLANK, COVERED or INKED, with a pixel to spare.
    """

    weights: Bytes
    pixels: Array
    foreign: Mask
    ground: Bytes


class Page:
    """`unit` is the height of the sheet's text: what is no longer than that could be part of a letter."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.height, self.width = sheet.mask.shape
        x0, y0, x1, y1 = sheet.area
        self.side = max(x1 - x0, y1 - y0)
        heights = [box[3] - box[1] for box in sheet.text_boxes]
        unit = float(sorted(heights)[len(heights) * 2 // 3]) if heights else USUAL_TEXT * self.side
        self.unit = max(min(unit, LARGEST_TEXT * self.side), SMALLEST_TEXT * self.side, LEAST_TEXT_PIXELS)
        self.spots = np.array(sheet.spots, dtype=float).reshape(-1, 3)
        self._rgb, self._paper = (image.transpose(2, 0, 1).reshape(3, -1) for image in (sheet.rgb, sheet.paper))
        self.firm_rules = [rule for rule in sheet.rules if rule.role != "grid"]
        self.on_spots: Mask = np.zeros_like(sheet.mask)
        for x, y, radius in sheet.spots:
            self.on_spots[window((round(x), round(y), round(x) + 1, round(y) + 1), round(radius + 1))] = True
        self.box_text(sheet.text_boxes)
        self.traced: Mask = np.zeros_like(sheet.mask)

    def box_text(self, boxes: Sequence[PixelBox]) -> None:
        self.text: Mask = np.zeros_like(self.sheet.mask)
        for box in boxes:
            if box[3] - box[1] <= TALLEST_BOX * self.unit:
                self.text[window(box, 1)] = True
        self._hiding = self.text | self.on_spots

    def flat(self, points: Array) -> Array:
        """The flat index of each point's pixel."""
        whole = np.maximum((points + 0.5).astype(np.intp), 0)
        flat: Array = np.minimum(whole[..., 1], self.height - 1) * self.width + np.minimum(
            whole[..., 0], self.width - 1
        )
        return flat

    def at(self, image: Array, points: Array) -> Array:
        values: Array = image.take(self.flat(points))
        return values

    def tints(self, pixels: Array) -> Any:
        """Colour minus paper, on a new last axis."""
        planes = np.subtract(self._rgb.take(pixels, axis=1), self._paper.take(pixels, axis=1), dtype=np.float32)
        return planes.transpose(*range(1, planes.ndim), 0)

    def paper_at(self, point: Array) -> Array:
        return self._paper[:, self.flat(point)].astype(np.float32)

    @staticmethod
    def is_on(rule: Rule, points: Array, slack: float = ON_RULE) -> Array:
        is_near: Array = abs(points[..., int(rule.horizontal)] - rule.position) <= rule.width / 2 + slack
        return is_near

    @staticmethod
    def is_on_any(rules: Sequence[Rule], points: Array) -> Array:
        places = np.array([(rule.horizontal, rule.position, rule.width / 2 + ON_RULE) for rule in rules]).reshape(-1, 3)
        is_near: Array = (abs(points[:, places[:, 0].astype(int)] - places[:, 1]) <= places[:, 2]).any(axis=1)
        return is_near

    @staticmethod
    def points_on(rule: Rule) -> Array:
        points = np.full((RULE_SAMPLES, 2), rule.position)
        points[:, int(not rule.horizontal)] = rule.start + np.arange(RULE_SAMPLES) * (rule.length / RULE_SAMPLES)
        return points

    @cached_property
    def rule_tints(self) -> dict[Rule, Array]:
        """The usual tint of each axis and side of the frame."""
        samples = {rule: self.tints(self.flat(self.points_on(rule))) for rule in self.firm_rules}
        return {rule: np.sort(tints, axis=0)[RULE_SAMPLES // 2] for rule, tints in samples.items()}

    def is_in_area(self, points: Array, margin: float = 0.0) -> Array:
        x0, y0, x1, y1 = self.sheet.area
        x, y = points.T
        inside: Array = (x >= x0 - margin) & (x < x1 + margin) & (y >= y0 - margin) & (y < y1 + margin)
        return inside

    def account_for(self, path: Array, reach: float) -> None:
        """Note that the ink within `reach` of a path is explained."""
        steps = np.arange(-round(reach), round(reach) + 1)
        offsets = (steps[:, None] * self.width + steps).ravel()
        pixels = self.flat(densified(path, max(reach / 2, 1)))[:, None] + offsets
        self.traced.put(pixels, True, mode="clip")

    def cover(self, other_ink: Mask) -> Bytes:
        return (self._hiding | other_ink) * np.uint8(COVERED)

    def all_marks(self) -> Layer:
        """Every pen's ink together."""
        sheet = self.sheet
        return Layer(sheet.marks, np.flatnonzero(sheet.mask), np.zeros_like(sheet.mask), sheet.mask.view(np.uint8))

    def layer(self, pen: Pen) -> Layer:
        sheet = self.sheet
        strength = float(abs(pen.tint).max())
        pixels = np.flatnonzero(sheet.ink > np.uint8(LEAST_COVERAGE * strength / 2))
        coverage, has_hue = pen.coverage(self.tints(pixels))
        is_inked = has_hue & (coverage >= LEAST_COVERAGE)
        ink = sheet.ink.ravel()[pixels]
        free_share = sheet.marks.ravel()[pixels] / ink.astype(np.float32)
        free = coverage * free_share * has_hue
        weights = np.zeros_like(sheet.ink)
        weights.put(pixels, np.clip(free * FULL, 0, 255).astype(np.uint8))
        ground = self._hiding.astype(np.uint8)
        ground.put(pixels[ink >= min(strength / 2, FULL / 2)], COVERED)
        ground.put(pixels[is_inked], INKED)
        foreign = np.zeros_like(sheet.mask)
        foreign.put(pixels[(ink >= 0.6 * strength) & (free < LEAST_COVERAGE / 2)], True)
        return Layer(weights, pixels[free >= LEAST_COVERAGE], foreign, spread(ground, 1))
