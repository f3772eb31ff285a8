"""Long level and upright lines."""

from __future__ import annotations

import attrs
import numpy as np

from reasoner.perception.arrays import Bytes, Floats, in_blocks, runs, spread
from reasoner.perception.ink import Ink
from reasoner.perception.plot.layers import Rule

BLOCKS_A_SIDE = 60
SIDE_TO_WIDEST_LINE = 160
SHORTEST_SHARE = 0.15
FAINTEST_LINE = 2.5
BRIDGED_BLOCKS = 2
WIDEST_BREAK = 3
FORGIVEN_GAPS = 3
SOLID_DUTY = 0.8
# Of the widest solid line's half width.
WIDEST_DOTTED = 1.1
# Dots and dashes are even along a line; the tops of a row of numbers are not.
EVENNESS = 0.45
MAX_LINES = 400


@attrs.frozen(eq=False)
class Line:
    """A rule that has no role yet. `tint` is its typical colour minus the paper's."""

    rule: Rule
    solid: bool
    tint: Floats


@attrs.frozen(eq=False)
class Ridges:
    """For upright lines: by how much each column of each block of rows stands above both its sides.

    Level lines are found in the same way on the transposed ink.
    """

    horizontal: bool
    strength: Bytes
    block: int
    reach: int
    means: Floats
    heights: Floats


def find_ridges(ink: Ink) -> tuple[Ridges, Ridges]:
    side = max(ink.strength.shape)
    block, reach = max(7, side // BLOCKS_A_SIDE), max(3, round(side / SIDE_TO_WIDEST_LINE))

    def ridges(horizontal: bool) -> Ridges:
        strength = np.ascontiguousarray(ink.strength.T) if horizontal else ink.strength
        means = in_blocks(strength, block).sum(axis=1, dtype=np.uint16) * np.float32(1 / block)
        padded = np.pad(means, ((0, 0), (reach, reach)))
        heights = means - np.maximum(padded[:, : -2 * reach], padded[:, 2 * reach :])
        return Ridges(horizontal, strength, block, reach, means, heights)

    return ridges(True), ridges(False)


def find_lines(ridges: Ridges, ink: Ink) -> list[Line]:
    heights = ridges.heights
    least = max(3, round(SHORTEST_SHARE * len(heights)))
    if len(heights) <= least:
        return []
    faintest = max(FAINTEST_LINE, 0.6 * ink.noise)
    # Clipping keeps a bold stroke that runs beside a line for a while from outvoting it.
    ranked = np.sort(heights, axis=0)
    level = ranked[-least] + 2 * np.maximum(ranked[len(ranked) // 2], 0)
    peaks = (ranked[-least] > faintest) & (level >= spread(level, ridges.reach - 1, axes=(0,)))
    columns = np.array([(start + end - 1) // 2 for start, end in runs(peaks)], dtype=int)
    found = []
    for column in columns[np.argsort(-level[columns])[:MAX_LINES]].tolist():
        for first, last in runs(heights[:, column] > faintest, BRIDGED_BLOCKS):
            if last - first >= least:
                found += _measured(ridges, ink, column, first, last)
    return found


def grid_line_at(ridges: Ridges, place: float, like: Line) -> Line | None:
    """A line like another, if its ink is there: numbers or strokes close by may have hidden its ridge."""
    rule, column = like.rule, round(place)
    if not 1 <= column < ridges.means.shape[1] - 1:
        return None
    means = ridges.means[rule.start // ridges.block : rule.end // ridges.block, column - 1 : column + 2].sum(axis=1)
    if not len(means) or np.mean(means > 0.4 * rule.weight) < 0.7:
        return None
    return attrs.evolve(like, rule=attrs.evolve(rule, position=place))


def _measured(ridges: Ridges, ink: Ink, column: int, first: int, last: int) -> list[Line]:
    count, block = last - first, ridges.block
    heights = np.sort(ridges.heights[first:last, column])
    if heights[count // 5] < EVENNESS * heights[count * 2 // 5] or heights[count // 5] <= 0:
        return []
    left = max(column - ridges.reach, 0)
    # A profile is a few pixels, for which plain floats are quicker than arrays.
    profile = np.sort(ridges.means[first:last, left : column + ridges.reach + 1], axis=0)[count // 3].tolist()
    base, centre = min(profile), column - left
    profile = [level - base for level in profile]
    if profile[centre] <= 0:
        return []
    gaps = [-1, *(at for at, level in enumerate(profile) if level <= 0.15 * profile[centre]), len(profile)]
    start, end = max(at for at in gaps if at < centre) + 1, min(at for at in gaps if at > centre)
    weight, peak = sum(profile[start:end]), max(profile[start:end])
    position = left + sum(at * profile[at] for at in range(start, end)) / weight

    offset = max(first - 1, 0) * block
    values = ridges.strength[offset : (last + 1) * block, column]
    inked = (values >= 0.5 * peak).nonzero()[0]
    if not len(inked):
        return []
    start, end = offset + int(inked[0]), offset + int(inked[-1]) + 1
    steps = inked[1:] - inked[:-1]
    is_solid = len(inked) >= SOLID_DUTY * (end - start - sum(sorted(steps[steps > block].tolist())[-FORGIVEN_GAPS:]))
    extents = [(start, end)]
    if is_solid:
        # A number in line with it is no part of it, but a stretch beside a stroke, which hid its ridge, is.
        pieces = runs(ridges.strength[:, column] >= 0.5 * peak, 2)
        joined: list[tuple[int, int]] = []
        for a, b in pieces:
            if b - a > 2 * block and a < end and b > start:
                joined.append((joined.pop()[0] if joined and a - joined[-1][1] <= WIDEST_BREAK * block else a, b))
        extents = joined or extents
    if not is_solid and weight / peak > WIDEST_DOTTED * ridges.reach:
        return []  # a row of markers or of bold dashes
    typical = offset + inked[np.argsort(values[inked])[len(inked) // 3 if is_solid else len(inked) // 2]]
    pixel = (slice(None), column, typical) if ridges.horizontal else (slice(None), typical, column)
    tint = ink.planes[pixel].astype(np.float32) - ink.paper[pixel]
    return [
        Line(Rule(ridges.horizontal, position, *extent, weight / peak, peak), bool(is_solid), tint)
        for extent in extents
    ]
