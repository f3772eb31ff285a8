"""Ink that tracing has left over. Finely dotted lines are among it, and show as lines once it is blurred."""

from __future__ import annotations

import attrs
import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from reasoner.perception.arrays import Array, hue_gap, spread
from reasoner.perception.strokes.decorations import is_buttons, is_furniture
from reasoner.perception.strokes.model import Trace
from reasoner.perception.strokes.paths import units
from reasoner.perception.strokes.pens import FULL, INKED, Layer, Page, as_colour
from reasoner.perception.strokes.pieces import find_pieces
from reasoner.perception.strokes.traces import find_traces

# Lengths in text heights. Ink in touching cells is one cluster, and only a long cluster could be a stroke.
CELL, SHORTEST_CLUSTER = 0.45, 3.2
TICK_REACH = 0.6
TICK_HUE = 20.0  # degrees from its axis' hue
# Words that the plot reader did not box are no taller than this, and their ink spreads over their height.
TALLEST_WORDS, LEAST_WORD_SPREAD = 2.2, 0.2
MAX_CLUSTERS = 200
BLUR = 1.7  # pixels
LEAST_GAP_SHARE = 0.15


@attrs.frozen(eq=False)
class Cluster:
    pixels: Array
    points: Array
    tint: Array


def find_clusters(page: Page, pixels: Array) -> list[Cluster]:
    """Long stretches of the marks at `pixels` that are no trace, text, marker, tick or furniture."""
    pixels = pixels[~page.text.take(pixels)]
    pixels = pixels[~spread(page.traced, 1).take(pixels)]
    points = np.column_stack(np.divmod(pixels, page.width)[::-1])
    is_free = page.is_in_area(points)
    for rule in page.firm_rules:
        near = page.is_on(rule, points, TICK_REACH * page.unit).nonzero()[0]
        if len(near):
            is_free[near] &= hue_gap(page.tints(pixels[near]), page.rule_tints[rule]) > TICK_HUE
    if len(page.spots):
        is_free &= ~page.on_spots.take(pixels)
    pixels, points = pixels[is_free], points[is_free]
    if not len(pixels):
        return []
    cell = max(round(CELL * page.unit), 3)
    columns, rows = (points // cell).T
    is_inked = np.zeros((rows.max() + 1, columns.max() + 1), bool)
    is_inked[rows, columns] = True
    labels = ndimage.label(is_inked, np.ones((3, 3), bool))[0]
    cells = np.bincount(labels[is_inked])
    largest = np.argsort(-cells)[: min(np.count_nonzero(cells * cell >= SHORTEST_CLUSTER * page.unit), MAX_CLUSTERS)]
    owners = labels[rows, columns]
    members = (owners == label for label in largest)
    clusters = (Cluster(pixels[own], points[own], _tint(page, pixels[own])) for own in members)
    return [cluster for cluster in clusters if _could_be_stroke(page, cluster)]


def _tint(page: Page, pixels: Array) -> Array:
    """That of the stronger half of the pixels, as the rest are edges."""
    stronger = pixels[page.sheet.marks.take(pixels).argsort()[len(pixels) // 2 :]]
    tint: Array = np.median(page.tints(stronger), axis=0)
    return tint


def _could_be_stroke(page: Page, cluster: Cluster) -> bool:
    points = cluster.points
    width, height = np.ptp(points, axis=0)
    if max(width, height) < SHORTEST_CLUSTER * page.unit:
        return False
    if height < TALLEST_WORDS * page.unit:
        x, y = (points - points.mean(axis=0)).T
        if np.std(y - x * (x @ y) / (x @ x)) > LEAST_WORD_SPREAD * page.unit:
            return False
    if (page.is_on_any(page.sheet.rules, points).mean() > 0.9) and len(points) < max(width, height):
        return False
    thickness = max(len(points) / (width + height), 1)
    return not (is_furniture(page, points, thickness, cluster.tint) or is_buttons(page, points, cluster.tint))


def trace_blurred(page: Page, clusters: list[Cluster]) -> list[Trace]:
    layer = _blurred(page, clusters)
    tree = cKDTree(np.vstack([cluster.points for cluster in clusters]))
    pieces = find_pieces(page, layer)
    traces = find_traces(page, layer, pieces)
    traces = [trace for trace in traces if tree.query(trace.points)[0].min() <= BLUR]
    traces = [_sharpened(page, trace) for trace in traces]
    return [t for t in traces if not is_furniture(page, t.points, t.width, t.colour - page.paper_at(t.points[0]))]


def _sharpened(page: Page, trace: Trace) -> Trace:
    """With the width, colour and dashing that the blur has hidden."""
    ways = units(np.gradient(trace.points, axis=0))
    reach = np.arange(-round(trace.width / 2), round(trace.width / 2) + 1)
    pixels = page.flat(trace.points[:, None] + reach[:, None] * (ways[:, None, ::-1] * (1, -1)))
    marks = page.sheet.marks.take(pixels).astype(float)
    peaks = marks.max(axis=1)
    typical = peaks.argsort()[len(peaks) * 4 // 5]
    colour = page.sheet.rgb[divmod(int(pixels[typical, marks[typical].argmax()]), page.width)]
    width = max(float(np.quantile(marks.sum(axis=1), 0.8) / max(peaks[typical], 1)), 1.0)
    is_dashed = bool(np.mean(peaks < peaks[typical] / 2) > LEAST_GAP_SHARE)
    return attrs.evolve(trace, width=width, colour=as_colour(colour), dashed=is_dashed)


def _blurred(page: Page, clusters: list[Cluster]) -> Layer:
    """The ink that is still free, as unbroken lines if it is as dense as the clusters'."""
    is_free = ~(spread(page.traced, 1) | page.text | page.on_spots)
    smooth = ndimage.gaussian_filter(page.sheet.marks * is_free, BLUR, truncate=2.5, output=np.float32)
    usual = np.median(smooth.take(np.concatenate([cluster.pixels for cluster in clusters])))
    weights = np.minimum(smooth * (FULL / usual), 255).astype(np.uint8)
    is_line = weights >= np.maximum(spread(weights, 3) // 2, FULL // 3)
    ground = np.maximum(page.cover(page.sheet.mask | (page.sheet.ink > FULL // 2)), is_line * np.uint8(INKED))
    return Layer(weights, np.flatnonzero(is_line), np.zeros_like(is_line), spread(ground, 1))
