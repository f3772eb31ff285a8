"""The short strokes across an axis or a frame."""

from __future__ import annotations

import math

import numpy as np

from reasoner.perception.plot.pixels import runs
from reasoner.perception.plot.sheet import Mask, Rule, Sheet

LONGEST_SHARE = 1 / 45
LEAST_TICKS = 2


def take_tick_marks(sheet: Sheet, mask: Mask) -> dict[bool, list[float]]:
    """Clear the tick marks from `mask`. Gives their columns under True (level rules) and their rows under False."""
    found: dict[bool, list[float]] = {True: [], False: []}
    longest = max(7, round(LONGEST_SHARE * max(mask.shape)))
    firm = [rule for rule in sheet.rules if rule.role != "grid"]
    for rule in firm:
        found[rule.horizontal] += max((_on_one_side(sheet, mask, rule, side, longest) for side in (-1, 1)), key=len)
    # A panel without a frame has its ticks on its bare edges.
    x0, y0, x1, y1 = sheet.area
    for edge, side in ((Rule(True, y1 - 1, x0, x1, 3, 0), 1), (Rule(False, x0, y0, y1, 3, 0), -1)):
        if not found[edge.horizontal]:
            found[edge.horizontal] += _on_one_side(sheet, mask, edge, side, longest)
    return found


def _on_one_side(sheet: Sheet, mask: Mask, rule: Rule, side: int, longest: int) -> list[float]:
    seen, ink, cleared = (part if rule.horizontal else part.T for part in (sheet.mask, sheet.ink, mask))
    centre = round(rule.position)
    first = side * math.ceil(side * rule.position + rule.width / 2 + 0.6)
    rows = np.arange(first, first + side * (longest + 1), side).clip(0, len(seen) - 1)
    start, end = max(rule.start - 2, 0), rule.end + 2
    lengths = np.logical_and.accumulate(seen[rows, start:end]).sum(axis=0)
    widest = max(rule.width + 2.5, 4)
    stubs = [(a, b, int(lengths[a:b].max())) for a, b in runs(lengths > 0) if b - a <= widest]
    short = [length for _, _, length in stubs if length <= longest]
    # Two stubs are ticks only if they are alike: they may be what is left of an arrowhead and a stroke.
    if len(short) < LEAST_TICKS or (len(short) == LEAST_TICKS and not 2 <= short[0] == short[1]):
        return []
    usual = sorted(short)[len(short) // 2]
    positions = []
    for a, b, length in stubs:
        if length > longest:
            continue
        # A number may touch its tick, so no more than the usual length goes.
        tip = first + side * (min(length, usual + 1) - 1)
        low, high = max(start + a - 1, 0), start + b + 1
        cleared[max(min(centre, tip), 0) : max(centre, tip) + 1, low:high] = False
        weights = ink[rows[0], low:high].astype(float)
        weights -= weights.min()
        if weights.any():
            positions.append(low + float(weights @ np.arange(len(weights)) / weights.sum()))
    return positions
