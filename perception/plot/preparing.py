"""From a picture to a sheet: flatten, reduce, find the one plot, and take its rules out."""

from __future__ import annotations

import math

import attrs
import numpy as np
from PIL import Image

from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import ImageError
from reasoner.perception.boxes import PixelBox, area, overlap, window
from reasoner.perception.flattening import flattened
from reasoner.perception.images import Picture
from reasoner.perception.ink import Ink, denoised, edge_levels, find_ink, without_specks
from reasoner.perception.plot.erasing import erase_rules
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.lines import find_lines, find_ridges
from reasoner.perception.plot.rules import (
    Ruling,
    area_of,
    assign_roles,
    find_panel,
    is_fill,
    lone_axis,
    on_panel,
    plots_among,
)
from reasoner.perception.views import View

WORKING_SIDE = 1400
SMALLEST_SIDE = 48
# A plot that spans less of the picture than this is cut out, with room for its numbers, and looked at again.
SMALL_SHARE = 0.55
CUT_MARGIN = 0.22
SAME_AREA = 0.85


def prepare(picture: Picture) -> tuple[Sheet, bool]:
    """Return the sheet of a picture's one plot, and whether that lies on a tinted panel."""
    flat = picture.remembered(flattened)
    height, width = flat.picture.rgb.shape[:2]
    found = _ruled(picture, (0, 0, width, height))
    view, _, ruling, _ = found
    x0, y0, x1, y1 = (round(edge * view.zoom / flat.view.zoom) for edge in ruling.area)
    side = max(x1 - x0, y1 - y0)
    if side < SMALL_SHARE * max(width, height):
        margin = round(CUT_MARGIN * side)
        found = _ruled(picture, (max(x0 - margin, 0), max(y0 - margin, 0), x1 + margin, y1 + margin))
    view, ink, ruling, block = found
    check_time()
    marks = erase_rules(ink, ruling, block, 2 * view.distortion / view.zoom)
    mask = without_specks(marks > edge_levels(marks, ink))
    rgb, paper = ink.planes.transpose(1, 2, 0), ink.paper.transpose(1, 2, 0)
    return Sheet(view, rgb, paper, ink.strength, marks, mask, ruling.rules, ruling.area), ruling.is_panel


def no_plot(picture: Picture, reason: str) -> ImageError:
    return ImageError(f"no plot was found in {picture.name}: {reason}", "no_plot", picture.box)


def _ruled(picture: Picture, part: PixelBox) -> tuple[View, Ink, Ruling, int]:
    check_time()
    flat = picture.remembered(flattened)
    rgb = flat.picture.rgb[window(part)]
    zoom = math.ceil(max(rgb.shape) / WORKING_SIDE)
    if min(rgb.shape[:2]) < SMALLEST_SIDE * zoom:
        raise no_plot(picture, "it is too small or too narrow")
    if zoom > 1:
        rgb = np.asarray(Image.fromarray(rgb).reduce(zoom))
    view = flat.view.part(part[:2], zoom)
    ink = find_ink(denoised(rgb))
    ridges = find_ridges(ink)
    lines = [line for direction in ridges for line in find_lines(direction, ink)]
    panel = find_panel(ink, 2 * ridges[0].reach)
    panel = None if panel and is_fill(panel, lines) else panel
    plots = plots_among(on_panel(lines, panel) if panel else lines)
    if not plots:
        if panel:
            return view, ink, Ruling(panel, [], [], [], is_panel=True), ridges[0].block
        raise no_plot(picture, "it has no axes, frame or grid")
    if len(plots) > 1:
        boxes = sorted(_with_numbers(area_of(plot), view, picture) for plot in plots)
        message = f"{picture.name} holds {len(boxes)} plots: choose one with region=, from {', '.join(map(str, boxes))}"
        raise ImageError(message, "several_plots", boxes[0])
    lines = plots[0]
    is_crossed = len({line.rule.horizontal for line in lines}) == 2
    ruling = assign_roles(lines, ridges) if is_crossed else lone_axis(lines[0], ink.paper)
    if panel and overlap(panel, ruling.area) > SAME_AREA * max(area(panel), area(ruling.area)):
        # Lines fade out before a panel's edge, or run on into its ticks.
        ruling = attrs.evolve(ruling, area=panel, is_panel=True)
    return view, ink, ruling, ridges[0].block


def _with_numbers(box: PixelBox, view: View, picture: Picture) -> PixelBox:
    """A region for one of several plots. A frame's numbers stand to its left and below it."""
    x0, y0, x1, y1 = box
    side = max(x1 - x0, y1 - y0)
    left, top, right, bottom = view.picture_box((x0 - side / 7, y0 - side / 25, x1 + side / 25, y1 + side / 10))
    return int(left), int(top), int(min(right, picture.box[2])), int(min(bottom, picture.box[3]))
