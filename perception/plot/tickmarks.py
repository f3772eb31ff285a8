"""The short strokes across an axis or a frame."""

from __future__ import annotations

import math
from statistics import median
from typing import NamedTuple

import numpy as np

from reasoner.perception.arrays import Mask, runs, spacing
from reasoner.perception.plot.layers import Rule, Sheet

LONGEST_SHARE = 1 / 45
LEAST_SPREAD = 0.25
CLOSEST_TICKS = 5
MANY_TICKS = 10
# Pixels: how blurred a bare edge is taken to be, and then how sharp, for the sake of very short ticks.
EDGE_WIDTHS = (3, 0)
CLEAR_ROOM = 4
# Ticks fill at least one in this many of their places.
SPARSEST = 3


class _Stub(NamedTuple):
    place: float
    low: int
    high: int
    length: int


def take_tick_marks(sheet: Sheet, mask: Mask) -> dict[bool, list[float]]:
    """Clear the tick marks from `mask`. Gives their columns under True (level rules) and their rows under False."""
    found: dict[bool, list[float]] = {True: [], False: []}
    longest = max(7, round(LONGEST_SHARE * max(mask.shape)))
    firm = [rule for rule in sheet.rules if rule.role != "grid"]
    for rule in firm:
        before, after = (_on_one_side(sheet, mask, rule, side, longest) for side in (-1, 1))
        found[rule.horizontal] += before if len(before) > len(after) else after
    # A panel without a frame has its ticks on its bare edges.
    x0, y0, x1, y1 = sheet.area
    for width in EDGE_WIDTHS:
        for edge, side in ((Rule(True, y1 - 1, x0, x1, width, 0), 1), (Rule(False, x0, y0, y1, width, 0), -1)):
            for way in (side, -side):
                found[edge.horizontal] = found[edge.horizontal] or _on_one_side(sheet, mask, edge, way, longest)
    return found


def _on_one_side(sheet: Sheet, mask: Mask, rule: Rule, side: int, longest: int) -> list[float]:
    seen, ink, cleared = (part if rule.horizontal else part.T for part in (sheet.mask, sheet.ink, mask))
    centre = round(rule.position)
    first = side * math.ceil(side * rule.position + rule.width / 2 + 0.6)
    rows = np.arange(first, first + side * (longest + 1), side).clip(0, len(seen) - 1)
    start, end = max(rule.start - 2, 0), rule.end + 2
    lengths = np.logical_and.accumulate(seen[rows, start:end]).sum(axis=0)
    stubs = []
    for a, b in runs(lengths > 0):
        low, high, length = max(start + a - 1, 0), start + b + 1, int(lengths[a:b].max())
        if b - a > max(rule.width + 2.5, 4) or length > longest:
            continue
        levels = ink[rows[0], low:high].tolist()
        weights = [level - min(levels) for level in levels]
        # With no line to hang from, the end of a digit looks like a stub too, but has the rest of the digit beside it.
        around = seen[rows[: min(length, CLEAR_ROOM)], max(low - CLEAR_ROOM, 0) : high + CLEAR_ROOM]
        is_alone = rule.strength > 0 or around.any(axis=0).sum() <= b - a + 1
        if any(weights) and is_alone:
            middle = sum(at * weight for at, weight in enumerate(weights)) / sum(weights)
            stubs.append(_Stub(low + middle, low, high, length))
    ticks = _evenly_spaced(stubs, rule.length)
    for tick in ticks:
        # A number may touch its tick, so no more than the usual length goes.
        tip = first + side * min(tick.length - 1, sorted(other.length for other in ticks)[len(ticks) // 2])
        cleared[max(min(centre, tip), 0) : max(centre, tip) + 1, tick.low : tick.high] = False
    return [tick.place for tick in ticks]


def _evenly_spaced(stubs: list[_Stub], span: int) -> list[_Stub]:
    """The legs of letters and markers that lie on an axis are stubs too, but bunched or unlike."""
    if len(stubs) < 2 or stubs[-1].place - stubs[0].place < LEAST_SPREAD * span:
        return []
    usual = sorted(stub.length for stub in stubs)[len(stubs) // 2]
    alike = [stub for stub in stubs if abs(stub.length - usual) <= 1]
    places = np.array([stub.place for stub in alike])
    gaps = np.diff(places)
    if len(alike) < 2 or median(gaps) < CLOSEST_TICKS or np.ptp(places) < LEAST_SPREAD * span:
        return []
    is_bunched = any(
        some.sum() > SPARSEST * len(some) * median(some) for some in (gaps, np.diff([stub.place for stub in stubs]))
    )
    if is_bunched or (gaps.min() < CLOSEST_TICKS and len(alike) < MANY_TICKS):
        return []
    is_plain = len(stubs) <= 4 and len(alike) == len(stubs) and usual >= 2
    # Ticks of a logarithmic axis are uneven, but many.
    return stubs if is_plain or len(alike) >= MANY_TICKS or spacing(places.tolist()) else []
