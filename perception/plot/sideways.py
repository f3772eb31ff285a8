"""Numbers that lie on their side along the y-axis, as R prints them. They are read as a row of the turned sheet."""

from __future__ import annotations

from collections.abc import Iterator

import attrs
import numpy as np

from reasoner.perception.boxes import PixelBox
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.ticks import word_proposals
from reasoner.perception.plot.weighing import Proposal
from reasoner.perception.plot.words import Blobs, Word, find_words, glyphs_among, tallest_glyph


def sideways_proposals(sheet: Sheet, blobs: Blobs, marks: list[float]) -> Iterator[Proposal]:
    """Yield readings of the y-axis' numbers as text that runs upwards, with their boxes in the sheet as it is."""
    height = len(sheet.mask)

    def turned_box(box: PixelBox) -> PixelBox:
        return height - box[3], box[0], height - box[1], box[2]

    rules = tuple(
        attrs.evolve(rule, horizontal=False, position=height - 1 - rule.position)
        if rule.horizontal
        else attrs.evolve(rule, horizontal=True, start=height - rule.end, end=height - rule.start)
        for rule in sheet.rules
    )
    view = attrs.evolve(sheet.view, matrix=sheet.view.matrix @ [[0, 1, 0], [-1, 0, height - 1], [0, 0, 1]])
    rgb, paper, ink, drawn = (np.rot90(one, -1) for one in (sheet.rgb, sheet.paper, sheet.ink, sheet.marks))
    turned = Sheet(view, rgb, paper, ink, drawn, np.rot90(sheet.mask, -1), rules, turned_box(sheet.area))
    boxes = np.array([turned_box(box) for box in blobs.boxes.tolist()], int).reshape(-1, 4)
    blobs = attrs.evolve(
        blobs, labels=np.rot90(blobs.labels, -1), boxes=boxes, rows=blobs.columns, columns=height - 1 - blobs.rows
    )
    glyphs = glyphs_among(blobs, tallest_glyph(sheet))
    words = find_words(blobs, glyphs[boxes[glyphs, 3] <= sheet.area[0] + 1])

    def back(row: list[Word]) -> list[Word]:
        return [
            attrs.evolve(one, box=(one.box[1], height - one.box[2], one.box[3], height - one.box[0])) for one in row
        ]

    for one in word_proposals(turned, blobs, words, [height - 1 - mark for mark in marks], is_x=True):
        numbers = one.numbers and attrs.evolve(one.numbers, words=back(one.numbers.words))
        yield attrs.evolve(one, row=back(one.row), numbers=numbers)
