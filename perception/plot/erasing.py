"""Take the rules out of the ink, and keep whatever crosses them."""

from __future__ import annotations

import math

import numpy as np

from reasoner.perception.arrays import Array, Bytes, in_blocks, spread
from reasoner.perception.ink import Ink
from reasoner.perception.plot.lines import Line
from reasoner.perception.plot.rules import Ruling

# How much darker than usual a grid line may get, where it is in phase with the pixels or crosses another.
GRID_HEADROOM = 1.35
# Of its contrast: how much a rule's colour may vary in a drawing, and in a photograph.
COLOUR_SLACK, UNEVEN_SLACK = 0.08, 0.2
SAME_TINT, FELLOWS = 60, 3


def erase_rules(ink: Ink, ruling: Ruling, block: int, wobble: float = 0) -> Bytes:
    """Each pixel keeps the ink that its rule's usual colours, at that distance from the rule, do not explain.

    `wobble` is how far, in pixels, the rules may stray from their course.
    """
    marks = ink.strength.copy()
    tints = np.array([np.zeros(3), *(line.tint for line in ruling.grid)])
    # A grid line that is mostly under a stroke has the stroke's colour, which few others share.
    is_usual = (np.linalg.norm(tints - tints[:, None], axis=2) < SAME_TINT).sum(axis=1) >= min(FELLOWS, len(tints) // 3)
    tints = np.vstack([tints[:1], tints[is_usual]]) * GRID_HEADROOM
    bands = []
    for horizontal in (True, False):
        lines = [line for line in ruling.drawn + ruling.grid + ruling.firm if line.rule.horizontal == horizontal]
        if not lines:
            continue
        planes, paper, target = (
            part.swapaxes(-1, -2) if horizontal else part for part in (ink.planes, ink.paper, marks)
        )
        columns, starts, ends, is_firm = _bands(lines, *target.shape)
        is_grid = np.isin(columns, [round(line.rule.position) for line in lines if line in ruling.grid])
        tint = np.subtract(planes[:, :, columns], paper[:, :, columns], dtype=np.int16, order="C")
        low, high = _usual_range(tint, starts // block, ends // block, block, UNEVEN_SLACK if wobble else COLOUR_SLACK)
        nearby = spread(low, 1, np.minimum, (1,)), spread(high, 1, np.maximum, (1,))
        low, high = low + min(wobble, 1) * (nearby[0] - low), high + min(wobble, 1) * (nearby[1] - high)
        # A grid line may be dotted, and a stroke that lies along one must not pass for it.
        floor, ceiling = tints.min(axis=0), tints.max(axis=0)
        if is_grid.any():
            floor = np.minimum(floor, GRID_HEADROOM * np.median(low[:, is_grid], axis=1))
            ceiling = np.maximum(ceiling, GRID_HEADROOM * np.median(high[:, is_grid], axis=1))
        low = np.where(is_firm, low, np.clip(low, floor[:, None], 0)).astype(np.int16)
        high = np.where(is_firm, high, np.clip(high, 0, ceiling[:, None])).astype(np.int16)
        excess = np.maximum(tint - high[:, None], low[:, None] - tint).max(axis=0)
        rows = np.arange(len(target))[:, None]
        excess[(rows < starts - 2) | (rows >= ends + 2)] = 255
        target[:, columns] = np.minimum(target[:, columns], np.clip(2 * excess, 0, 255).astype(np.uint8))
        level = np.where(is_firm, -255, np.maximum(-low, high).max(axis=0))
        bands.append((horizontal, columns, level, max(line.rule.width for line in lines)))
    if len(bands) == 2:
        # Two translucent grid lines add up where they cross; only what goes on beyond the crossing is a mark.
        crossings = np.ix_(bands[0][1], bands[1][1])
        added = bands[0][2][:, None] + bands[1][2]
        crossed = marks[crossings]
        marks[crossings] = crossed * (ink.strength[crossings] > added)
        marks[crossings] = crossed * (spread(marks, 2)[crossings] > ink.floor)
    for horizontal, columns, _, width in bands:
        axis, reach = 0 if horizontal else 1, math.ceil((width + 1) / 2)
        bridged = spread(spread(marks, reach, axes=(axis,)), reach, np.minimum, (axis,))
        where = (columns, slice(None)) if horizontal else (slice(None), columns)
        marks[where] = np.minimum(bridged[where], ink.strength[where])
    return marks


def _bands(lines: list[Line], length: int, breadth: int) -> tuple[Array, Array, Array, Array]:
    """The columns that upright lines touch; for each, its lines' extent and whether one is an axis or frame."""
    starts, ends, is_firm = np.full(breadth, length), np.zeros(breadth, int), np.zeros(breadth, bool)
    for line in lines:
        rule = line.rule
        reach = rule.width / 2 + 1
        band = slice(max(math.ceil(rule.position - reach), 0), math.floor(rule.position + reach) + 1)
        starts[band], ends[band] = np.minimum(starts[band], rule.start), np.maximum(ends[band], rule.end)
        is_firm[band] = rule.role != "grid"
    columns = ends.nonzero()[0]
    return columns, starts[columns], ends[columns], is_firm[columns]


def _usual_range(tint: Array, first: Array, last: Array, block: int, slack: float) -> tuple[Array, Array]:
    """For each channel and column, the bounds that most blocks along the line stay within."""
    blocks = in_blocks(tint, block)
    index = np.arange(blocks.shape[1])[:, None]
    inside = (index >= first) & (index < np.maximum(last, first + 1))
    count, columns = np.maximum(inside.sum(axis=0), 1), np.arange(tint.shape[2])
    bounds = []
    for sign, extremes in ((-1, blocks.min(axis=2)), (1, blocks.max(axis=2))):
        ranked = np.sort(np.where(inside, extremes, 255), axis=1)
        lower, middle, upper = (ranked[:, (count * share).astype(int), columns] for share in (0.2, 0.5, 0.8))
        # Whatever is drawn over the line widens one side of the spread only.
        wobble = np.minimum(middle - lower, upper - middle)
        bounds.append(middle + sign * (3 * wobble + slack * abs(middle) + 3))
    return bounds[0], bounds[1]
