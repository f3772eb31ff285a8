"""Numbers that lie on their side along the y-axis, as R prints them. They are read as a row of the turned sheet."""

from __future__ import annotations

import attrs
import numpy as np

from reasoner.perception.boxes import PixelBox
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.ticks import Numbers, read_numbers
from reasoner.perception.plot.words import Blobs, find_words, glyphs_among, tallest_glyph
from reasoner.perception.views import View


def read_sideways(sheet: Sheet, blobs: Blobs, marks: list[float]) -> Numbers | None:
    """Return the y-axis' numbers if they read upwards, with their boxes in the sheet as it is."""
    height = len(sheet.mask)

    def turned_box(box: PixelBox) -> PixelBox:
        return height - box[3], box[0], height - box[1], box[2]

    rules = tuple(
        attrs.evolve(rule, horizontal=False, position=height - 1 - rule.position)
        if rule.horizontal
        else attrs.evolve(rule, horizontal=True, start=height - rule.end, end=height - rule.start)
        for rule in sheet.rules
    )
    view = View(sheet.view.matrix @ [[0, 1, 0], [-1, 0, height - 1], [0, 0, 1]], sheet.zoom)
    rgb, paper, ink, drawn = (np.rot90(one, -1) for one in (sheet.rgb, sheet.paper, sheet.ink, sheet.marks))
    turned = Sheet(view, rgb, paper, ink, drawn, np.rot90(sheet.mask, -1), rules, turned_box(sheet.area))
    boxes = np.array([turned_box(box) for box in blobs.boxes.tolist()], int).reshape(-1, 4)
    blobs = attrs.evolve(
        blobs, labels=np.rot90(blobs.labels, -1), boxes=boxes, rows=blobs.columns, columns=height - 1 - blobs.rows
    )
    glyphs = glyphs_among(blobs, tallest_glyph(sheet))
    words = find_words(blobs, glyphs[boxes[glyphs, 3] <= sheet.area[0] + 1])
    numbers = read_numbers(turned, blobs, words, [height - 1 - mark for mark in marks], is_x=True)
    if numbers is None:
        return None
    back = [
        attrs.evolve(one, box=(one.box[1], height - one.box[2], one.box[3], height - one.box[0]))
        for one in numbers.words
    ]
    return attrs.evolve(numbers, words=back)
