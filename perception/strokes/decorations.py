"""Lines that are no part of the figure: letters, a legend's samples, boxes round text, and scraps of the grid."""

from __future__ import annotations

import math

import attrs
import numpy as np

from reasoner.perception.arrays import Array, chroma, hue_gap
from reasoner.perception.boxes import PixelBox, holds, window
from reasoner.perception.plot.legends import TOOLBAR_RIM
from reasoner.perception.strokes.dashes import MOST_BARS_IN_TEXT
from reasoner.perception.strokes.paths import box_around, distances_to
from reasoner.perception.strokes.pens import Page
from reasoner.perception.strokes.pieces import IN_TEXT, Piece
from reasoner.perception.strokes.shapes import as_pixel

# Lengths in text heights.
LONGEST_STEM, LARGEST_LETTER, TALLEST_BRACKET = 1.7, 3.0, 5.0
LONGEST_SAMPLE, SAMPLE_TO_TEXT = 6.0, 2.0
BOX_PADDING, WIDEST_BORDER = 1.6, 0.25
RIM = 0.5
LARGEST_MARKER = 2.0
TEXT_SHARE, MOSTLY = 0.15, 0.6
FRAME_ZONE, FULL_SPAN = 0.035, 0.6  # of the plot's side
LEVEL, HAIRLINE = 1.5, 1.8  # pixels
FAINT = 0.3  # of the axes' strength
GRID_HEADROOM = 1.35
PIECES_OF_A_LOOP = 5
ECHO = 0.35  # of the strength of the ink that causes it
ALL_THE_WAY = 0.85
_BESIDE = np.array([step for reach in range(-8, 9) for step in ((reach, 0), (0, reach))])
RULE_HUE = 15.0  # degrees


def unbox_lines(page: Page, pieces: list[Piece]) -> list[Piece]:
    """Withdraw the text boxes that hold a stretch of line and little else; return the pieces, told of it."""
    lines = [piece for piece in pieces if piece.is_in_text]

    def is_stem(line: Piece) -> bool:
        is_long = line.length >= LONGEST_STEM * page.unit
        return is_long and distances_to(line.points[[0, -1]], line.points).max() <= LEVEL / 2

    def holds_line(box: PixelBox) -> bool:
        diagonal = math.dist(box[:2], box[2:])
        if diagonal < LONGEST_STEM * page.unit:
            return False
        inside = [line for line in lines if holds(box, *as_pixel(line.points[len(line.points) // 2]), 1)]
        if diagonal < LARGEST_LETTER * page.unit or len(inside) > PIECES_OF_A_LOOP:
            inside = list(filter(is_stem, inside))
        ink = sum(min(line.length, diagonal) * (line.width + 0.5) for line in inside)
        return bool(inside and ink >= MOSTLY * np.count_nonzero(page.sheet.mask[window(box)]))

    if not lines or len(boxes := [box for box in page.sheet.text_boxes if not holds_line(box)]) == len(
        page.sheet.text_boxes
    ):
        return pieces
    page.box_text(boxes)
    return [attrs.evolve(p, is_in_text=bool(page.at(page.text, p.points).mean() > IN_TEXT)) for p in pieces]


def is_furniture(page: Page, points: Array, width: float, tint: Array, dashes: int = 0) -> bool:
    if page.is_in_area(points, 1).mean() < 0.5:
        return True
    extent = float(np.ptp(points, axis=0).max())
    if (
        extent < TALLEST_BRACKET * page.unit
        and dashes <= MOST_BARS_IN_TEXT
        and page.at(page.text, points).mean() > IN_TEXT
    ):
        return True
    if extent < TALLEST_BRACKET * page.unit and _is_bracket(page, points):
        return True
    if _is_axis_scrap(page, points, width, tint) or _is_ringing(page, points, tint):
        return True
    if _is_frame_and_caption(page, points):
        return True
    if not _is_squared(points):
        return False
    if _is_frame(page, points) or sample_text(page, points) is not None:
        return True
    # One bold line beside text is a labelled segment; a border is light, or goes round a corner.
    is_light = width * abs(tint).max() <= max((rule.weight for rule in page.firm_rules), default=math.inf) * 1.1
    could_border = width <= max(WIDEST_BORDER * page.unit, HAIRLINE) and (
        is_light or np.ptp(points, axis=0).min() > page.unit
    )
    if could_border and _is_text_border(page, points):
        return True
    return _is_grid_scrap(page, points, width, tint)


def is_backing(page: Page, outline: Array) -> bool:
    """Whether a filled area is only a marker, or the ground that a caption, a legend or a button stands on."""
    box = box_around(outline)
    extent = np.ptp(outline, axis=0)
    if extent.max() < LARGEST_MARKER * page.unit or any(
        holds(box, x, y) and extent.max() < 3 * radius for x, y, radius in page.spots
    ):
        return True
    has_text = page.text[window(box)].mean() > TEXT_SHARE or _is_text_border(page, outline)
    return _is_squared(outline) and (has_text or not page.is_in_area(outline, -TOOLBAR_RIM * page.side).any())


def is_buttons(page: Page, points: Array, tint: Array) -> bool:
    """Whether the points are small grey boxes at the plot's rim, as a graphing program's zoom buttons are."""
    extent = np.ptp(points, axis=0)
    is_small = extent.min() > page.unit and extent.max() < 2 * TOOLBAR_RIM * page.side
    to_side = np.minimum(points - points.min(axis=0), points.max(axis=0) - points).min(axis=1)
    is_boxed = (to_side <= 2 * LEVEL).mean() > MOSTLY
    is_at_rim = not page.is_in_area(points, -TOOLBAR_RIM * page.side).any()
    return bool(is_small and is_boxed and is_at_rim and chroma(tint) < RULE_HUE)


def sample_text(page: Page, points: Array) -> PixelBox | None:
    """Return the text beside a legend's sample line, if these points are one."""
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    if bottom - top > LEVEL or right - left > LONGEST_SAMPLE * page.unit:
        return None
    if (abs(page.spots[:, :2] - (right, top)).max(axis=1) < page.spots[:, 2] + page.unit / 2).any():
        return None
    for box in page.sheet.text_boxes:
        is_beside = box[0] - right <= SAMPLE_TO_TEXT * page.unit and box[1] < top < box[3]
        # The box may take in the sample too.
        is_beside = is_beside and box[2] - right >= page.unit * (1 if box[0] < right else 0.5)
        is_beside |= (
            0 < left - box[2] <= SAMPLE_TO_TEXT * page.unit
            and box[1] < top < box[3]
            and box[0] > page.sheet.area[0]
            and box[2] - box[0] > 1.2 * page.unit
        )
        # A lone digit or letter there is more likely a tick's number or a point's name.
        if is_beside and (box[2] - box[0] > 1.2 * page.unit or not page.is_on_any(page.sheet.rules, points).all()):
            return box
    return None


def _is_frame(page: Page, points: Array) -> bool:
    """Whether the points keep to the plot's rim, which is wider for a line that spans it."""
    is_long = np.ptp(points, axis=0).max() >= FULL_SPAN * page.side
    return bool(page.is_in_area(points, -(FRAME_ZONE * page.side if is_long else RIM * page.unit)).mean() < 0.1)


def _is_frame_and_caption(page: Page, points: Array) -> bool:
    """Whether the points run partly along the plot's rim and otherwise round text, as where a caption meets a frame."""
    on_rim = ~page.is_in_area(points, -FRAME_ZONE * page.side)
    if on_rim.mean() < 1 - ALL_THE_WAY:
        return False
    inner = points[~on_rim]
    return len(inner) > 0 and bool(page.at(page.text, inner[:, None] + _BESIDE).any(axis=1).mean() > ALL_THE_WAY)


def _is_squared(points: Array) -> bool:
    """Whether the points keep to the sides of their bounding box."""
    to_side = np.minimum(points - points.min(axis=0), points.max(axis=0) - points).min(axis=1)
    return bool((to_side <= LEVEL).mean() > ALL_THE_WAY)


def _is_text_border(page: Page, points: Array) -> bool:
    """Whether the points run close round some text, which a legend's samples may stand before."""
    x0, y0, x1, y1 = box_around(points)
    padding = BOX_PADDING * page.unit
    near = np.array(page.sheet.text_boxes).reshape(-1, 4)
    near = near[(near[:, 0] < x1 + padding + LONGEST_SAMPLE * page.unit) & (near[:, 2] > x0 - padding)]
    near = near[(near[:, 1] < y1 + padding) & (near[:, 3] > y0 - padding) & (near[:, 2] - near[:, 0] > 1.6 * page.unit)]
    if not len(near):
        return False
    x, y = points[:: max(len(points) // 40, 1)].T[:, :, None]
    before = padding + LONGEST_SAMPLE * page.unit
    hugs = (
        (x > near[:, 0] - before) & (x < near[:, 2] + padding) & (y > near[:, 1] - padding) & (y < near[:, 3] + padding)
    )
    has_marker = (abs(page.spots[:, None, :2] - points[[0, -1]]).max(axis=2) < page.spots[:, 2:] + page.unit).any()
    return bool(hugs.any(axis=1).mean() > ALL_THE_WAY and not has_marker)


def _is_axis_scrap(page: Page, points: Array, width: float, tint: Array) -> bool:
    """Whether the points lie on axes or the frame, in their colour and no wider."""
    is_on = np.zeros(len(points), bool)
    for rule in page.firm_rules:
        if width <= rule.width + 1:
            is_near = page.is_on(rule, points)
            if is_near.mean() > 0.1 and hue_gap(tint, page.rule_tints[rule]) <= RULE_HUE:
                is_on |= is_near
    return bool(is_on.mean() > ALL_THE_WAY)


def _is_ringing(page: Page, points: Array, tint: Array) -> bool:
    """Whether faint points run close beside much bolder ink all the way, as JPEG's echoes do."""
    least = float(abs(tint).max()) / ECHO
    if least > 255:
        return False
    beside = page.at(page.sheet.ink, points[:: max(len(points) // 40, 1), None] + _BESIDE)
    return bool((beside.max(axis=1) >= least).mean() > ALL_THE_WAY)


def _is_grid_scrap(page: Page, points: Array, width: float, tint: Array) -> bool:
    strength = float(abs(tint).max())
    if width < HAIRLINE and strength < FAINT * min((rule.strength for rule in page.firm_rules), default=0):
        return True
    grid = [rule for rule in page.sheet.rules if rule.role == "grid"]
    strongest, heaviest = np.max([(0, 0), *((rule.strength, rule.weight) for rule in grid)], axis=0)
    if GRID_HEADROOM * strongest < strength <= 2 * strongest:
        # The dashes of a dashed grid are stronger than its lines are on average.
        ink = page.at(page.sheet.ink, np.array([page.points_on(rule) for rule in grid]))
        strength /= max(float(np.quantile(ink, 0.8)) / strongest, 1)
    return bool(strength <= GRID_HEADROOM * strongest and strength * width <= GRID_HEADROOM * heaviest)


def _is_bracket(page: Page, points: Array) -> bool:
    """Whether the points are a tall parenthesis: upright, bowed and beside text."""
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    if not LEVEL < right - left < (bottom - top) / 4 or abs(points[0, 0] - points[-1, 0]) > (right - left) / 2:
        return False
    return bool(page.text[window(box_around(points), round(SAMPLE_TO_TEXT * page.unit))].any())
