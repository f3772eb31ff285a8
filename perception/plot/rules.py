"""Which lines make a plot, and which of those are its grid, its frame and its axes."""

from __future__ import annotations

import itertools
import math
from typing import Literal

import attrs
import numpy as np
from scipy.sparse.csgraph import connected_components

from reasoner.perception import boxes
from reasoner.perception.arrays import Bytes, hue_gap, runs, spacing
from reasoner.perception.boxes import PixelBox, overlap, union
from reasoner.perception.plot.layers import Rule
from reasoner.perception.plot.lines import Line, Ridges, grid_line_at

# Shares of the plot's side.
MEETING_SLACK = 0.03
FRAME_ZONE = 0.05
FULL_SPAN = 0.6
FRAME_SPAN = 0.8
# A second plot covers at least this share of the first one's area; a legend or a caption's box covers less.
RIVAL_AREA = 0.25
PEER_WEIGHT = 1.4
PEER_HUE = 12
GRID_PEERS = 3
PANEL_CONTRAST = 6
OFF_LATTICE = math.pi / 3


@attrs.frozen(eq=False)
class Ruling:
    """`drawn` lines are part of the figure, though a grid line may lie under them."""

    area: PixelBox
    grid: list[Line]
    firm: list[Line]
    drawn: list[Line]

    @property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(line.rule for line in self.grid + self.firm)


def plots_among(lines: list[Line]) -> list[list[Line]]:
    """Groups of lines that meet, largest first, each of which could be a plot."""
    if not lines:
        return []
    level, position, start, end = np.array(
        [(line.rule.horizontal, line.rule.position, line.rule.start, line.rule.end) for line in lines]
    ).T
    slack = MEETING_SLACK * (end - start)
    reaches = (position >= (start - slack)[:, None]) & (position <= (end + slack)[:, None])
    count, labels = connected_components(reaches & reaches.T & (level != level[:, None]), directed=False)
    groups = [[lines[i] for i in (labels == label).nonzero()[0]] for label in range(count)]
    groups = sorted((group for group in groups if len(group) > 1), key=lambda group: -boxes.area(area_of(group)))
    longest = max(lines, key=lambda line: line.rule.length * line.solid)
    if not groups or max(line.rule.length for line in groups[0]) < FULL_SPAN * longest.rule.length:
        # One axis may be all that shows.
        groups = [[longest]] if longest.solid else groups
    plots: list[list[Line]] = []
    for group in groups:
        area = area_of(group)
        outer = next((plot for plot in plots if overlap(area_of(plot), area) > 0.8 * boxes.area(area)), None)
        if outer is not None:
            outer.extend(group)
        elif not plots or boxes.area(area) >= RIVAL_AREA * boxes.area(area_of(plots[0])):
            plots.append(group)
    if len(plots) == 1:
        # A faint grid line may show only in pieces that meet nothing.
        area, taken = area_of(plots[0]), set(plots[0])
        plots[0].extend(line for line in lines if line not in taken and overlap(area, _box(line.rule)))
    return plots


def area_of(lines: list[Line]) -> PixelBox:
    return union(_box(line.rule) for line in lines)


def _box(rule: Rule) -> PixelBox:
    at = round(rule.position)
    return (rule.start, at, rule.end, at + 1) if rule.horizontal else (at, rule.start, at + 1, rule.end)


def lone_axis(line: Line, paper: Bytes) -> Ruling:
    """The plot round a single line reaches as far as the paper that it is drawn on."""
    rule = line.rule
    across = (paper if rule.horizontal else paper.swapaxes(1, 2))[:, :, rule.start : rule.end : 8].mean(axis=2)
    is_same = abs(across - across[:, round(rule.position), None]).max(axis=0) < PANEL_CONTRAST
    low, high = next(run for run in runs(is_same) if run[0] <= round(rule.position) < run[1])
    area = (rule.start, low, rule.end, high) if rule.horizontal else (low, rule.start, high, rule.end)
    return Ruling(area, [], [_with_role(line, "axis")], [])


def assign_roles(lines: list[Line], both: tuple[Ridges, Ridges]) -> Ruling:
    x0, y0, x1, y1 = area_of(lines)

    def is_long(line: Line) -> bool:
        return line.rule.length >= FULL_SPAN * (x1 - x0 if line.rule.horizontal else y1 - y0)

    spans = {}
    for horizontal, whole in ((True, (y0, y1)), (False, (x0, x1))):
        across = [
            (line.rule.start, line.rule.end) for line in lines if line.rule.horizontal != horizontal and is_long(line)
        ]
        spans[horizontal] = np.median(across or [whole], axis=0).tolist()

    def is_outer(line: Line) -> bool:
        low, high = spans[line.rule.horizontal]
        return bool(min(line.rule.position - low, high - line.rule.position) < FRAME_ZONE * (high - low))

    boldest = max(line.rule.strength for line in lines)
    # Bold coloured lines are a figure's sides, however many they are.
    plain = [
        line for line in lines if line.rule.strength < 0.6 * boldest or hue_gap(abs(line.tint), np.ones(3)) < PEER_HUE
    ]
    repeated = _repeated([line for line in plain if is_long(line) and not is_outer(line)])
    heavy = [line for line in repeated if line.rule.strength > 0.6 * boldest]
    if not any(
        spacing([line.rule.position for line in heavy if line.rule.horizontal == flag]) for flag in (True, False)
    ):
        repeated.difference_update(heavy)
    heaviest = max((line.rule.weight for line in repeated), default=0.0)
    strongest = max((line.rule.strength for line in repeated), default=0.0)

    def is_grid(line: Line) -> bool:
        is_light = line.rule.weight <= 1.15 * heaviest and line.rule.strength <= 1.25 * strongest
        is_faint = line.rule.strength < 0.25 * boldest
        return line in repeated or (is_light and (is_long(line) or line.solid)) or (is_faint and line.solid)

    grid = [line for line in lines if is_grid(line)]
    others = [line for line in lines if not is_grid(line)]
    firm = [line for line in others if line.solid and is_long(line)]
    frame = [
        line
        for line in firm
        if is_outer(line) and line.rule.length >= FRAME_SPAN * np.ptp(spans[not line.rule.horizontal])
    ]
    axes = _axes([line for line in firm if not is_outer(line)], frame)
    drawn = [line for line in others if line not in frame + axes]
    firm = [_with_role(line, "frame") for line in frame] + [_with_role(line, "axis") for line in axes]
    area = _inside(area_of(grid + firm or lines), frame)
    return Ruling(area, [line for ridges in both for line in _completed(grid, firm, ridges)], firm, drawn)


def _inside(area: PixelBox, frame: list[Line]) -> PixelBox:
    """Within the innermost lines of a frame that has both of two opposite sides."""
    edges = list(area)
    for axis in (0, 1):
        places = [round(line.rule.position) for line in frame if line.rule.horizontal == bool(axis)]
        middle = (area[axis] + area[axis + 2]) / 2
        before, after = [at for at in places if at < middle], [at for at in places if at > middle]
        if before and after:
            edges[axis], edges[axis + 2] = max(before), min(after) + 1
    return edges[0], edges[1], edges[2], edges[3]


def _completed(grid: list[Line], firm: list[Line], ridges: Ridges) -> list[Line]:
    """One direction's grid lines, all at their usual full length, with those that the even spacing calls for."""
    lines = [line for line in grid if line.rule.horizontal == ridges.horizontal]
    places = sorted(line.rule.position for line in lines + firm if line.rule.horizontal == ridges.horizontal)
    step = spacing(places)
    if not lines or step is None:
        return lines
    phases = np.exp(2j * np.pi * np.array([line.rule.position for line in lines]) / step)
    is_off = abs(np.angle(phases / phases.sum())) > OFF_LATTICE
    if 0 < is_off.sum() < len(lines) / 4:
        # The tops of a dense row of numbers can pass for a line, and would hide the true one beside them.
        lines = [
            line
            for line, off in zip(lines, is_off, strict=True)
            if not off or (line.solid and line.rule.strength < 0.5 * max(other.rule.strength for other in lines + firm))
        ]
        places = sorted(line.rule.position for line in lines + firm if line.rule.horizontal == ridges.horizontal)
    start, end = (int(np.median([getattr(line.rule, edge) for line in lines])) for edge in ("start", "end"))
    lines = [
        attrs.evolve(line, rule=attrs.evolve(line.rule, start=min(line.rule.start, start), end=max(line.rule.end, end)))
        for line in lines
    ]
    usual = sorted(lines, key=lambda line: line.rule.weight)[len(lines) // 2]
    missing = [places[0] - step, places[-1] + step]
    for low, high in itertools.pairwise(places):
        count = round((high - low) / step)
        if count > 1 and abs(high - low - count * step) < 2:
            missing += np.linspace(low, high, count + 1)[1:-1].tolist()
    return lines + [line for place in missing if (line := grid_line_at(ridges, place, usual))]


def _with_role(line: Line, role: Literal["axis", "frame"]) -> Line:
    return attrs.evolve(line, rule=attrs.evolve(line.rule, role=role))


def _repeated(lines: list[Line]) -> set[Line]:
    """Lines of a style that several share. Two axes, even with a line drawn like them, are too few."""
    if len(lines) < GRID_PEERS:
        return set()
    weights = np.log([line.rule.weight for line in lines])
    tints = np.array([line.tint for line in lines])
    alike = (abs(weights - weights[:, None]) < math.log(PEER_WEIGHT)) & (hue_gap(tints, tints[:, None]) < PEER_HUE)
    # The heaviest line of each direction is the axis, unless the style's median is as heavy.
    return {
        line
        for line, weight, peers in zip(lines, weights, alike, strict=True)
        if peers.sum() > GRID_PEERS and weight < np.median(weights[peers]) + math.log(PEER_WEIGHT) / 2
    }


def _axes(inner: list[Line], frame: list[Line]) -> list[Line]:
    """At most one line in each direction: the two that are most alike, longest and least coloured."""
    levels, uprights = ([line for line in inner if line.rule.horizontal == flag] for flag in (True, False))

    def oddness(first: Line, second: Line) -> float:
        unlike = abs(math.log(first.rule.weight / second.rule.weight)) + hue_gap(first.tint, second.tint) / PEER_HUE
        colour = sum(hue_gap(abs(line.tint), np.ones(3)) for line in (first, second)) / (4 * PEER_HUE)
        return float(unlike + colour - math.log(first.rule.length * second.rule.length))

    if levels and uprights:
        return list(min(itertools.product(levels, uprights), key=lambda pair: oddness(*pair)))
    return [min(inner, key=lambda line: min(oddness(line, other) for other in frame or [line]))] if inner else []
