"""Where an axis' numbers may stand: rows of like words, slots at the ticks, and mere smudges."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from reasoner.perception.arrays import Mask, hue_gap, spread
from reasoner.perception.boxes import window
from reasoner.perception.ink import FAINTEST_MARK
from reasoner.perception.plot.layers import Sheet, tints
from reasoner.perception.plot.words import SAME_HUE, SMALLEST_TEXT, Blobs, Word, joined, tallest_glyph, word_of

# In text heights.
FARTHEST_FROM_LINE, FARTHEST_OUTSIDE = 2.6, 4.0
WIDEST_SPACE = 1.5
ALIGNMENT = 0.25
ROWS_TRIED = 4
MAX_NUMBERS = 60
# Pixels. Text this low is seldom whole in the mask.
TINY = 6
LEAST_SMUDGES = 4


def split_at_minus_signs(blobs: Blobs, word: Word) -> list[Word]:
    """Crowded negative numbers run together, but each begins with its sign."""
    if len(word.members) < 3:
        return [word]
    parts: list[list[int]] = [[]]
    right = 0
    for member in word.members:
        x0, y0, x1, y1 = blobs.boxes[member].tolist()
        is_minus = y1 - y0 <= 0.3 * word.height and x1 - x0 > y1 - y0 and y1 < word.box[3] - 1
        if is_minus and parts[-1] and x0 >= right:
            parts.append([])
        parts[-1].append(member)
        right = max(right, x1)
    return [word_of(blobs, part) for part in parts]


def find_rows(sheet: Sheet, blobs: Blobs, words: list[Word], marks: list[float], is_x: bool) -> list[list[Word]]:
    """Sets of like words that line up beside a line that could carry numbers, longest first."""
    tallest = tallest_glyph(sheet)
    words = [word for word in words if SMALLEST_TEXT <= word.height <= tallest and word.width < 8 * word.height]
    if not words:
        return []
    boxes, hues = np.array([word.box for word in words]), np.array([word.tint for word in words])
    heights = boxes[:, 3] - boxes[:, 1]
    low, high = (boxes[:, 1], boxes[:, 3]) if is_x else (boxes[:, 0], boxes[:, 2])
    first, last = sheet.area[0::2] if is_x else sheet.area[1::2]
    along = (boxes[:, 0] + boxes[:, 2]) / 2 if is_x else (boxes[:, 1] + boxes[:, 3]) / 2
    parallel = [rule for rule in sheet.rules if rule.horizontal == is_x]
    has_axis = any(rule.role == "axis" for rule in parallel)
    lines = [rule.position for rule in parallel if rule.role != "grid" or not has_axis]
    # Numbers may also stand where the grid lines end.
    ends = [(rule.start, rule.end) for rule in sheet.rules if rule.horizontal != is_x and rule.role == "grid"]
    edges = sheet.area[1::2] if is_x else sheet.area[0::2]
    carriers = np.array([*lines, *edges, *np.median(ends or [edges], axis=0)])
    distance = np.maximum(low[:, None] - carriers, carriers - high[:, None]).min(axis=1)
    reach = np.where(low > edges[1] if is_x else high < edges[0], FARTHEST_OUTSIDE, FARTHEST_FROM_LINE) * heights + 3
    free = (distance <= reach) & (along > first - heights) & (along < last + heights)

    slack = 1 + ALIGNMENT * heights[:, None]
    alike = (abs(heights - heights[:, None]) <= slack) & (hue_gap(hues, hues[:, None]) < 1.5 * SAME_HUE)
    sides = [high] if is_x else [high, low, (low + high) / 2]
    aligned = np.concatenate([alike & (abs(edge - edge[:, None]) <= slack) for edge in sides])
    # Bars and words away from every tick may be numbers, but do not speak for a row.
    widths, inked = boxes[:, 2] - boxes[:, 0], np.array([blobs.areas[list(word.members)].sum() for word in words])
    is_bar = (widths < 0.3 * heights) | ((inked > 0.85 * widths * heights) & (widths < 0.5 * heights))
    at_marks = (abs(along[:, None] - np.array([*marks, np.inf])) <= 1 + 0.6 * heights[:, None]).any(axis=1)
    votes = np.where(at_marks | (not marks), 1, 0.35) * ~is_bar * np.minimum(heights / (TINY + 2), 1)
    rows: list[list[Word]] = []
    while len(rows) < ROWS_TRIED:
        members = aligned & free
        best = members[(members @ votes).argmax()]
        if best @ votes < 0.6:
            break
        rows.append([words[i] for i in sorted(best.nonzero()[0], key=lambda i: along[i])][:MAX_NUMBERS])
        free &= ~best
    return rows


def with_neighbours(blobs: Blobs, rows: list[list[Word]], words: list[Word], is_x: bool) -> Iterator[list[Word]]:
    """Yield each row; but first, if most of its words are only parts, as of "10 000" or "5 cm", the row of wholes."""
    for row in rows:
        height = float(np.median([word.height for word in row]))
        lines = [row] if is_x else [[word] for word in row]
        wholes = [whole for line in lines for whole in _wholes(blobs, line, words, height)] if len(row) > 1 else row
        if sum(whole not in row for whole in wholes) >= max(2, len(wholes) / 2):
            yield wholes
        yield row


def _wholes(blobs: Blobs, line: list[Word], words: list[Word], height: float) -> list[Word]:
    """Return the words of one line, each joined to what stands a space away, and nearer than the next number."""
    _, top, _, bottom = line[len(line) // 2].box
    beside = [word for word in words if top < word.box[3] and word.box[1] < bottom and word.height < 1.7 * height]
    beside = [
        word for word in beside if word in line or (word.height > 1 and hue_gap(word.tint, line[0].tint) < SAME_HUE)
    ]
    if len(beside) < 2:
        return line
    beside.sort(key=lambda word: word.box)
    gaps = [after.box[0] - before.box[2] for before, after in itertools.pairwise(beside)]
    widest = min(WIDEST_SPACE * height, 0.7 * sorted(gaps)[len(gaps) * 3 // 4] if len(line) > 1 else np.inf)
    groups = [[beside[0]]]
    for word, gap in zip(beside[1:], gaps, strict=True):
        groups[-1].append(word) if gap <= widest else groups.append([word])
    return [joined(blobs, group) for group in groups if any(word in line for word in group)]


def slots_like(
    sheet: Sheet, model: Word, taken: list[float], marks: list[float], is_x: bool, least_width: float = 1.6
) -> list[Word]:
    """Boxes like the model, at the marks that are not taken and have enough ink for a number."""
    _, y0, x1, y1 = model.box
    half = max(model.width, least_width * model.height) / 2
    slots = []
    for mark in marks:
        if any(abs(mark - place) < (1.5 * half if is_x else model.height) for place in taken):
            continue
        top = round(mark + 0.5 - model.height / 2)
        box = (
            (round(mark + 0.5 - half), y0, round(mark + 0.5 + half), y1)
            if is_x
            else (round(x1 - 2 * half), top, x1, top + model.height)
        )
        if min(box) >= 0 and sheet.mask[window(box)].sum() >= 0.12 * model.height**2 - 1:
            slots.append(Word(box, (), model.tint))
            taken.append(mark)
    return slots[:MAX_NUMBERS]


def smudges(sheet: Sheet, mask: Mask, marks: list[float], height: float, is_x: bool) -> list[Word]:
    """Small patches of ink, however faint, that stand at many ticks below or to the left of a line."""
    faint = sheet.marks > max(FAINTEST_MARK / (2 if height <= TINY + 2 else 1), 4 * np.median(sheet.ink[::7, ::7]))
    faint &= ~spread(sheet.mask & ~mask, 1)
    carriers = [(rule.position, rule.width) for rule in sheet.rules if rule.horizontal == is_x and rule.role != "grid"]
    places = sorted({round(mark) for mark in marks})
    places = [place for place, last in zip(places, [-9, *places], strict=False) if place - last > 2]
    half, best = round(height) + 1, list[Word]()
    for position, width in [*carriers, (sheet.area[3] if is_x else sheet.area[0], 1)]:
        near, far = round(width / 2 + 0.4 * height), round(width / 2 + FARTHEST_FROM_LINE * height)
        low, high = (
            (round(position) + near, round(position) + far) if is_x else (round(position) - far, round(position) - near)
        )
        row = []
        for place in places:
            where = window(
                (place - half, low, place + half + 1, high) if is_x else (low, place - half, high, place + half + 1)
            )
            ys, xs = faint[where].nonzero()
            along = xs if is_x else ys
            # A stroke runs out of the patch, and a tick is too thin.
            if (
                len(xs) >= 3
                and along.min() > 0
                and along.max() < 2 * half
                and np.ptp(ys) >= 2
                and np.ptp(xs) >= 1 + is_x
            ):
                xs, ys = xs + where[1].start, ys + where[0].start
                box = int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1
                row.append(Word(box, (), tints(sheet, (ys, xs)).mean(axis=0)))
        best = max(best, row, key=len)
    return best if len(best) >= max(LEAST_SMUDGES, 0.18 * len(places)) else []
