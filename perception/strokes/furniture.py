"""Lines that are no part of the figure: letters, a legend's samples, boxes round text, and scraps of the grid."""

from __future__ import annotations

import numpy as np

from reasoner.perception.plot.pixels import Array, holds, hue_gap, window
from reasoner.perception.plot.sheet import PixelBox
from reasoner.perception.strokes.page import Page
from reasoner.perception.strokes.paths import box_around

# Lengths in text heights.
TALLEST_LETTER = 5.0
LONGEST_SAMPLE, SAMPLE_TO_TEXT = 6.0, 2.0
BOX_PADDING = 1.6
RIM = 0.5
LARGEST_MARKER = 2.0
TEXT_SHARE = 0.15
FRAME_ZONE, FULL_SPAN = 0.035, 0.6  # of the plot's side
LEVEL, HAIRLINE = 1.5, 1.8  # pixels
FAINT = 0.3  # of the axes' strength
GRID_HEADROOM = 1.35
RULE_HUE = 15.0  # degrees


def is_furniture(page: Page, points: Array, width: float, tint: Array) -> bool:
    if page.is_in_area(points, 1).mean() < 0.5:
        return True
    extent = float(np.ptp(points, axis=0).max())
    if extent < TALLEST_LETTER * page.unit and page.at(page.text, points).mean() > 0.7:
        return True
    if _is_axis_scrap(page, points, width, tint):
        return True
    if not _is_squared(points):
        return False
    if _is_frame(page, points) or sample_text(page, points) is not None or _is_text_border(page, points):
        return True
    return _is_grid_scrap(page, points, width, tint)


def is_backing(page: Page, outline: Array) -> bool:
    """Whether a filled area is only a marker, or the ground that a caption or a legend stands on."""
    box = box_around(outline)
    extent = np.ptp(outline, axis=0)
    if extent.max() < LARGEST_MARKER * page.unit or any(
        holds(box, x, y) and extent.max() < 3 * radius for x, y, radius in page.spots
    ):
        return True
    return _is_squared(outline) and (page.text[window(box)].mean() > TEXT_SHARE or _is_text_border(page, outline))


def sample_text(page: Page, points: Array) -> PixelBox | None:
    """The text that follows a legend's sample line, if these points are one."""
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    if bottom - top > LEVEL or right - left > LONGEST_SAMPLE * page.unit:
        return None
    if (abs(page.spots[:, :2] - (right, top)).max(axis=1) < page.spots[:, 2] + page.unit / 2).any():
        return None
    for box in page.sheet.text_boxes:
        is_beside = -page.unit / 2 <= box[0] - right <= SAMPLE_TO_TEXT * page.unit and box[1] < top < box[3]
        # A lone digit or letter there is more likely a tick's number or a point's name.
        if is_beside and (box[2] - box[0] > 1.2 * page.unit or not page.is_on_any(page.sheet.rules, points).all()):
            return box
    return None


def _is_frame(page: Page, points: Array) -> bool:
    """Whether the points keep to the plot's rim, which is wider for a line that spans it."""
    is_long = np.ptp(points, axis=0).max() >= FULL_SPAN * page.side
    return bool(page.is_in_area(points, -(FRAME_ZONE * page.side if is_long else RIM * page.unit)).mean() < 0.1)


def _is_squared(points: Array) -> bool:
    """Whether the points keep to the sides of their bounding box."""
    to_side = np.minimum(points - points.min(axis=0), points.max(axis=0) - points).min(axis=1)
    return bool((to_side <= LEVEL).mean() > 0.85)


def _is_text_border(page: Page, points: Array) -> bool:
    """Whether the points run close round some text, which a legend's samples may stand before."""
    x0, y0, x1, y1 = box_around(points)
    padding = BOX_PADDING * page.unit
    near = np.array(page.sheet.text_boxes).reshape(-1, 4)
    near = near[(near[:, 0] < x1 + padding) & (near[:, 2] > x0 - padding - LONGEST_SAMPLE * page.unit)]
    near = near[(near[:, 1] < y1 + padding) & (near[:, 3] > y0 - padding) & (near[:, 2] - near[:, 0] > 1.6 * page.unit)]
    if not len(near):
        return False
    x, y = points[:: max(len(points) // 40, 1)].T[:, :, None]
    before = padding + LONGEST_SAMPLE * page.unit
    hugs = (
        (x > near[:, 0] - before) & (x < near[:, 2] + padding) & (y > near[:, 1] - padding) & (y < near[:, 3] + padding)
    )
    has_marker = (abs(page.spots[:, None, :2] - points[[0, -1]]).max(axis=2) < page.spots[:, 2:] + page.unit).any()
    return bool(hugs.any(axis=1).mean() > 0.9 and not has_marker)


def _is_axis_scrap(page: Page, points: Array, width: float, tint: Array) -> bool:
    """Whether the points lie on axes or the frame, in their colour and no wider."""
    is_on = np.zeros(len(points), bool)
    for rule in page.firm_rules:
        if width <= rule.width + 1:
            is_near = page.is_on(rule, points)
            if (
                is_near.mean() > 0.1
                and hue_gap(tint, np.median(page.tints(page.flat(page.points_on(rule))), axis=0)) <= RULE_HUE
            ):
                is_on |= is_near
    return bool(is_on.mean() > 0.9)


def _is_grid_scrap(page: Page, points: Array, width: float, tint: Array) -> bool:
    strength = float(abs(tint).max())
    if width < HAIRLINE and strength < FAINT * min((rule.strength for rule in page.firm_rules), default=0):
        return True
    grid = [rule for rule in page.sheet.rules if rule.role == "grid"]
    strongest, heaviest = np.max([(0, 0), *((rule.strength, rule.weight) for rule in grid)], axis=0)
    return bool(strength <= GRID_HEADROOM * strongest and strength * width <= GRID_HEADROOM * heaviest)
