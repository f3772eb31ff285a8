"""Straight traces that share an end, as one broken line. A grid line over one side can make it another pen's."""

from __future__ import annotations

import math

import attrs
import numpy as np
from scipy.spatial import cKDTree

from reasoner.perception.arrays import hue_gap
from reasoner.perception.strokes.linking import HUE_SLACK, widths_agree
from reasoner.perception.strokes.model import Pixel, Shape, Trace
from reasoner.perception.strokes.paths import cross, meeting, units, walks
from reasoner.perception.strokes.pens import Page
from reasoner.perception.strokes.pieces import widest_line
from reasoner.perception.strokes.shapes import as_pixel

# The sine of the least bend that makes a corner; a smaller one is a single side, seen in two parts.
LEAST_BEND = 0.07


def with_outlines_joined(page: Page, traces: list[Trace]) -> list[Trace]:
    straight = [trace for trace in traces if trace.shape.kind in ("segment", "polyline")]
    partners = [-1] * (2 * len(straight))
    tips = np.array([trace.shape.corners[end] for trace in straight for end in (0, -1)]).reshape(-1, 2)
    for one, other in sorted(cKDTree(tips).query_pairs(2 * widest_line(page))) if len(straight) > 1 else ():
        if one // 2 != other // 2 and partners[one] < 0 and partners[other] < 0 and _meet(page, straight, one, other):
            partners[one], partners[other] = other, one
    joined = [_joined(straight, entries, is_closed) for entries, is_closed in walks(partners)]
    return joined + [trace for trace in traces if trace not in straight]


def _meet(page: Page, traces: list[Trace], one: int, other: int) -> bool:
    first, second = traces[one // 2], traces[other // 2]
    here, there = first.shape.corners[-(one % 2)], second.shape.corners[-(other % 2)]
    if math.dist(here, there) > first.width + second.width or first.arrows[one % 2] or second.arrows[other % 2]:
        return False
    paper = page.paper_at(np.array(here))
    is_alike = hue_gap(first.colour - paper, second.colour - paper) <= HUE_SLACK
    return bool(is_alike and first.dashed == second.dashed and widths_agree(first.width, second.width))


def _joined(traces: list[Trace], entries: list[int], is_closed: bool) -> Trace:
    parts = [traces[entry // 2] for entry in entries]
    if len(parts) == 1:
        return parts[0]
    if not is_closed and parts[0].shape.corners[-(entries[0] % 2)] > parts[-1].shape.corners[entries[-1] % 2 - 1]:
        parts, entries = parts[::-1], [entry ^ 1 for entry in entries[::-1]]
    steps = [-1 if entry % 2 else 1 for entry in entries]
    runs = [part.shape.corners[::step] for part, step in zip(parts, steps, strict=True)]
    corners = [] if is_closed else [runs[0][0]]
    for index, run in enumerate(runs):
        is_last = index == len(runs) - 1 and not is_closed
        corners += [*run[1:-1], *(run[-1:] if is_last else _corner(run, runs[(index + 1) % len(runs)]))]
    tolerance = max(part.shape.tolerance for part in parts)
    shape = Shape("polygon" if is_closed else "polyline" if len(corners) > 2 else "segment", tuple(corners))
    return attrs.evolve(
        max(parts, key=lambda part: part.length),
        points=np.vstack([part.points[::step] for part, step in zip(parts, steps, strict=True)]),
        shape=attrs.evolve(shape, tolerance=tolerance),
        closed=is_closed,
        arrows=(parts[0].arrows[entries[0] % 2], parts[-1].arrows[1 - entries[-1] % 2]),
    )


def _corner(before: tuple[Pixel, ...], after: tuple[Pixel, ...]) -> list[Pixel]:
    start, stop = np.array(before[-2]), np.array(after[1])
    out, back = units(before[-1] - start), units(after[0] - stop)
    if abs(cross(out, back)) < LEAST_BEND and out @ back < 0:
        return []
    reach = meeting(start, out, stop, back)[0] if abs(cross(out, back)) >= LEAST_BEND else math.dist(*before[-2:])
    return [as_pixel(start + reach * out)]
