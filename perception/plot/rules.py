"""Which lines make a plot, and which of those are its grid, its frame and its axes."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import Literal

import attrs
import numpy as np

from reasoner.perception import boxes
from reasoner.perception.arrays import Bytes, chroma, hue_gap, runs, spacing
from reasoner.perception.boxes import PixelBox, overlap, union
from reasoner.perception.ink import Ink
from reasoner.perception.plot.layers import Rule
from reasoner.perception.plot.lines import Line, Ridges, grid_line_at

# Shares of the plot's side.
MEETING_SLACK = 0.03
FRAME_ZONE = 0.05
FULL_SPAN = 0.6
FRAME_SPAN = 0.8
# A second plot covers at least this share of the first one's area; a legend or a caption's box covers less.
RIVAL_AREA = 0.25
# A grid has this many lines, and covers this share of what surrounds it.
LEAST_GRID, SURROUNDED_AREA = 6, 0.15
OVERRUNNING = 0.1  # of a grid's lines, at most
TOUCHING = 3  # pixels
# Grey levels. A line this faint is never part of a figure, though it may be the boldest: white on a tinted panel.
PALE = 45
PEER_WEIGHT = 1.4
PEER_HUE = 12
GRID_PEERS = 3
PANEL_CONTRAST, PANEL_STRIDE = 6, 7
OFF_LATTICE = math.pi / 3


@attrs.frozen(eq=False)
class Ruling:
    """`drawn` lines are part of the figure, though a grid line may lie under them. A panel is a tinted `area`."""

    area: PixelBox
    grid: list[Line]
    firm: list[Line]
    drawn: list[Line]
    is_panel: bool = False

    @property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(line.rule for line in self.grid + self.firm)


def plots_among(lines: list[Line]) -> list[list[Line]]:
    """Groups of lines that meet, largest first, each of which could be a plot."""
    if not lines:
        return []
    lines = _without_surroundings(lines)
    groups = _meeting(lines, MEETING_SLACK)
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
        elif crossed := [plot for plot in plots if overlap(area_of(plot), area) > RIVAL_AREA * boxes.area(area)]:
            # Two plots never overlap, so one of these is a page's edge or the like.
            plots[plots.index(crossed[0])] = max(crossed[0], group, key=len)
        elif not plots or boxes.area(area) >= RIVAL_AREA * boxes.area(area_of(plots[0])):
            plots.append(group)
    if len(plots) == 1:
        # A faint grid line may show only in pieces that meet nothing.
        area, taken = area_of(plots[0]), set(plots[0])
        plots[0].extend(line for line in lines if line not in taken and overlap(area, _box(line.rule)))
    return plots


def _meeting(lines: list[Line], share: float) -> list[list[Line]]:
    """Return the groups of lines that meet, give or take this share of their length, largest first."""
    level, position, start, end = np.array(
        [(line.rule.horizontal, line.rule.position, line.rule.start, line.rule.end) for line in lines]
    ).T
    slack = np.maximum(share * (end - start), TOUCHING)
    reaches = (position >= (start - slack)[:, None]) & (position <= (end + slack)[:, None])
    meets, labels = (
        (reaches & reaches.T & (level != level[:, None])) | np.eye(len(lines), dtype=bool),
        np.arange(len(lines)),
    )
    while ((lowest := np.where(meets, labels, len(lines)).min(axis=1)) < labels).any():
        labels = lowest
    groups = [[lines[i] for i in (labels == label).nonzero()[0]] for label in np.unique(labels)]
    return sorted((group for group in groups if len(group) > 1), key=lambda group: -boxes.area(area_of(group)))


def _without_surroundings(lines: list[Line]) -> list[Line]:
    """Drop what stands round a grid and leaves room for its numbers: a chart's border, cells, a page's edge."""
    trimmed = _trimmed(lines)
    groups = _meeting(trimmed, 0)
    for outer, inner in itertools.permutations(groups, 2):
        (x0, y0, x1, y1), around = (area := area_of(inner)), area_of(outer)
        if (
            len(inner) >= LEAST_GRID
            and boxes.area(area) >= SURROUNDED_AREA * boxes.area(around)
            and overlap(area, around) > RIVAL_AREA * min(boxes.area(area), boxes.area(around))
            and not any(overlap(area, _box(line.rule)) for line in outer)
            and max(abs(x0 - around[0]) / (x1 - x0), abs(around[3] - y1) / (y1 - y0)) > MEETING_SLACK
        ):
            lines = trimmed = [line for line in trimmed if line not in outer]
    return lines


def _trimmed(lines: list[Line]) -> list[Line]:
    """Cut back a grid line that runs on past its fellows at one end, into something that is in line with it."""
    ends = np.array([(line.rule.horizontal * 1000, line.rule.start, line.rule.end) for line in lines])
    is_same = abs(ends - ends[:, None]) <= TOUCHING
    fellows = is_same.all(axis=2).sum(axis=1)
    is_model = (
        is_same[..., 0] & is_same[..., 1:].any(axis=2) & (fellows >= np.maximum(LEAST_GRID, 2 * fellows[:, None]))
    )
    shares = np.diff(ends[:, 1:]).T / np.diff(ends[:, 1:])
    is_model &= (shares > FRAME_SPAN) & (shares < 1)
    return [
        attrs.evolve(line, rule=attrs.evolve(line.rule, start=int(start), end=int(end))) if models.any() else line
        for line, models, (_, start, end) in zip(lines, is_model, ends[is_model.argmax(axis=1)], strict=True)
    ]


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


def find_panel(ink: Ink, widest_line: int) -> PixelBox | None:
    """Return the tinted rectangle that the picture's middle lies in, if there is one."""
    height, width = ink.strength.shape
    colour = ink.paper[:, height // 2, width // 2, None, None].astype(np.int16)
    spans, reach = [], PANEL_CONTRAST / 2 + 2 * ink.noise
    for planes in (ink.planes, ink.planes.swapaxes(1, 2)):
        is_same = abs(planes[:, ::PANEL_STRIDE] - colour).max(axis=0) < reach
        counts = is_same.sum(axis=0)
        spans.append(runs(counts > counts.max() / 2, widest_line))
    if any(len(found) != 1 for found in spans):
        return None
    ((x0, x1),), ((y0, y1),) = spans
    inside = abs(ink.planes[:, y0:y1:PANEL_STRIDE, x0:x1:PANEL_STRIDE] - colour).max(axis=0) < reach
    is_whole = (
        inside.size and min(inside[:2].mean(), inside[-2:].mean(), inside[:, :2].mean(), inside[:, -2:].mean()) > 0.3
    )
    return (x0, y0, x1, y1) if x0 > 0 and y1 < height and is_whole else None


def on_panel(lines: list[Line], panel: PixelBox) -> list[Line]:
    """Return the lines, with the white ones cut at a panel's edge, beyond which they are lost in the white page."""
    return _clipped(lines, panel, _is_white)


def is_fill(panel: PixelBox, lines: list[Line]) -> bool:
    """Return whether a tinted rectangle is only a figure, with a panel's white grid all round it."""
    return sum(_is_white(line) and not overlap(panel, _box(line.rule)) for line in lines) > GRID_PEERS


def _is_white(line: Line) -> bool:
    return bool(line.rule.strength < PALE and line.tint.sum() > 0)


def _within_frame(lines: list[Line]) -> list[Line]:
    """Cut dotted lines at a frame, closed or L-shaped: beyond it, ticks and numbers pass for more of their dots."""
    solid = [line for line in lines if line.solid and line.rule.strength >= PALE]
    if len(solid) < 2 or all(line.solid for line in lines):
        return lines
    places = [
        [round(line.rule.position) for line in solid if line.rule.horizontal == flag] or [0] for flag in (False, True)
    ]
    outermost, extent = (min(places[0]), min(places[1]), max(places[0]) + 1, max(places[1]) + 1), area_of(solid)
    is_side = abs(np.subtract(extent, outermost)) < MEETING_SLACK * max(boxes.size(extent))
    x0, y0, x1, y1 = np.where(is_side, outermost, extent).tolist()
    is_framed = is_side[0] and is_side[3] and boxes.area(extent) > FULL_SPAN * boxes.area(area_of(lines))
    return _clipped(lines, (x0, y0, x1, y1), lambda line: not line.solid) if is_framed else lines


def _clipped(lines: list[Line], panel: PixelBox, is_clipped: Callable[[Line], bool]) -> list[Line]:
    inside = []
    for line in lines:
        rule = line.rule
        (low, high), (first, last) = (panel[1::2], panel[0::2])[:: 1 if rule.horizontal else -1]
        if not is_clipped(line):
            inside.append(line)
        elif low <= rule.position < high and max(rule.start, first) < min(rule.end, last):
            inside.append(
                attrs.evolve(line, rule=attrs.evolve(rule, start=max(rule.start, first), end=min(rule.end, last)))
            )
    return inside


def assign_roles(lines: list[Line], both: tuple[Ridges, Ridges]) -> Ruling:
    lines = _within_frame(lines)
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
    bold = max(0.6 * boldest, PALE)
    # Bold coloured lines are a figure's sides, however many they are.
    plain = [line for line in lines if line.rule.strength < bold or chroma(line.tint) < PEER_HUE]
    repeated = _repeated([line for line in plain if is_long(line) and not is_outer(line)])
    heavy = [line for line in repeated if line.rule.strength > bold]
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
    area = _inside(area_of(_without_overruns(grid) + firm or lines), frame)
    return Ruling(area, [line for ridges in both for line in _completed(grid, firm, ridges)], firm, drawn)


def _without_overruns(grid: list[Line]) -> list[Line]:
    """Leave out the odd line of a grid that runs on far past the others, into a toolbar or a title."""
    kept = []
    for lines in ([line for line in grid if line.rule.horizontal == flag] for flag in (True, False)):
        if len(lines) > LEAST_GRID:
            start = np.quantile([line.rule.start for line in lines], OVERRUNNING)
            end = np.quantile([line.rule.end for line in lines], 1 - OVERRUNNING)
            slack = MEETING_SLACK * (end - start)
            lines = [line for line in lines if start - slack <= line.rule.start and line.rule.end <= end + slack]
        kept += lines
    return kept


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
    counts, ranked, each = alike.sum(axis=1), np.sort(np.where(alike, weights, np.inf), axis=1), np.arange(len(lines))
    medians = (ranked[each, (counts - 1) // 2] + ranked[each, counts // 2]) / 2
    return set(itertools.compress(lines, (counts > GRID_PEERS) & (weights < medians + math.log(PEER_WEIGHT) / 2)))


def _meets(line: Line, frame: list[Line]) -> bool:
    rule = line.rule
    sides = [one.rule.position for one in frame if one.rule.horizontal != rule.horizontal]
    slack = FRAME_ZONE * rule.length
    return not sides or any(rule.start - slack <= side <= rule.end + slack for side in sides)


def _axes(inner: list[Line], frame: list[Line]) -> list[Line]:
    """At most one line in each direction: the two that are most alike, longest and least coloured."""
    levels, uprights = ([line for line in inner if line.rule.horizontal == flag] for flag in (True, False))

    def oddness(first: Line, second: Line) -> float:
        unlike = abs(math.log(first.rule.weight / second.rule.weight)) + hue_gap(first.tint, second.tint) / PEER_HUE
        colour = sum(chroma(line.tint) for line in (first, second)) / (4 * PEER_HUE)
        return float(unlike + colour - math.log(first.rule.length * second.rule.length))

    if levels and uprights:
        return list(min(itertools.product(levels, uprights), key=lambda pair: oddness(*pair)))
    # In a frame, a lone line of another colour is a constant's graph, and one that meets no side is a figure's side.
    inner = [
        line
        for line in inner
        if _meets(line, frame) and any(hue_gap(line.tint, other.tint) < PEER_HUE for other in frame or [line])
    ]
    return [min(inner, key=lambda line: min(oddness(line, other) for other in frame or [line]))] if inner else []
