"""Areas of flat colour, which may have no outline for the tracer to follow."""

from __future__ import annotations

import attrs
import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from reasoner._runtime.deadline import check_time, clock_stopped
from reasoner.perception.arrays import Array, spread
from reasoner.perception.boxes import PixelBox, window
from reasoner.perception.strokes.decorations import is_backing
from reasoner.perception.strokes.model import Trace
from reasoner.perception.strokes.paths import units
from reasoner.perception.strokes.pens import Page, as_colour
from reasoner.perception.strokes.shapes import describe

FAINTEST_FILL = 16
MAX_FILLS = 24
PANEL = 0.88  # an area this large, as a share of both the plot's sides, is its background
# Fills are looked for on a lattice of this step, in text heights, where they must cover a square of 5 x 5 samples.
LATTICE_STEP, LATTICE_REACH = 0.3, 2
# Lines up to twice this many pixels wide are smoothed out of a fill's edge.
SMOOTHING = 2
# Most of a fill's contrast lies at its edge; a shadow's does not.
SHARPNESS = 0.6
ON_EDGE = 0.75
SLIVER_REACH = 2.0  # text heights


@attrs.frozen(eq=False)
class Fill:
    outline: Array
    colour: Array
    paper: Array


def with_fills(page: Page, traces: list[Trace]) -> list[Trace]:
    """Mark the outline of each fill as filled, or add the fill's own edge if it has none."""
    for fill in _fills(page):
        is_outlined = page.at(spread(page.traced, SMOOTHING), fill.outline).mean() > ON_EDGE
        edge = cKDTree(fill.outline)
        kept = []
        for trace in traces:
            distances = edge.query(trace.points)[0]
            is_outline = trace.closed and np.mean(distances <= trace.width + SMOOTHING + 1) > ON_EDGE
            # The paper's estimate lags behind a fill's edge, which leaves slivers of ink in the colours on either side.
            is_pale = abs(np.array([fill.colour, fill.paper]) - trace.colour).max(axis=1).min() <= FAINTEST_FILL
            if is_outline or not (is_pale and distances.max() <= SLIVER_REACH * page.unit):
                kept.append(attrs.evolve(trace, filled=True) if is_outline else trace)
        traces = kept
        if not is_outlined and not is_backing(page, fill.outline):
            shape = describe(fill.outline, None, 2 * SMOOTHING)
            shape = attrs.evolve(shape, tolerance=shape.tolerance + 1)
            traces.append(Trace(fill.outline, shape, 0.0, as_colour(fill.colour), closed=True, filled=True))
        page.account_for(fill.outline, page.unit)
    return traces


def _fills(page: Page) -> list[Fill]:
    x0, y0, x1, y1 = page.sheet.area
    step = max(round(LATTICE_STEP * page.unit), 2)
    samples = page.sheet.rgb[window(page.sheet.area)][::step, ::step].transpose(2, 0, 1).astype(np.int16, order="C")
    if min(samples.shape[1:]) <= 4 * LATTICE_REACH:
        return []
    # A fill may cover most of a plot, but hardly most of its rim.
    depth = max(min(samples.shape[1:]) // 7, 1)
    near, far = slice(0, depth, 3), slice(-depth, None, 3)
    strips = samples[:, near, ::5], samples[:, far, ::5], samples[:, ::5, near], samples[:, ::5, far]
    rim = np.sort(np.hstack([strip.reshape(3, -1) for strip in strips]), axis=1)
    paper = rim[:, rim.shape[1] // 2]
    is_coloured = abs(samples - paper[:, None, None]).max(axis=0) >= FAINTEST_FILL
    cores = spread(is_coloured, LATTICE_REACH, np.minimum)
    cores[[*range(3), *range(-3, 0)]] = cores[:, [*range(3), *range(-3, 0)]] = False
    cores &= ~page.on_spots[window(page.sheet.area)][::step, ::step]
    fills = []
    for _ in range(MAX_FILLS):
        if not cores.any():
            break
        check_time()
        labels = ndimage.label(cores)[0]
        is_largest = labels == np.bincount(labels[cores]).argmax()
        colour = np.median(samples[:, is_largest], axis=1)
        rows, columns = is_largest.nonzero()
        seeds = np.column_stack([x0 + step * columns, y0 + step * rows])
        cores &= ~is_largest
        outline = _outline(page, seeds, colour, paper)
        if outline is not None and (np.ptp(outline, axis=0) < PANEL * np.array([x1 - x0, y1 - y0])).any():
            fills.append(Fill(outline, colour, paper))
    return fills


def _outline(page: Page, seeds: Array, colour: Array, paper: Array) -> Array | None:
    """The edge of the area of this colour that holds the seeds, if it is sharp."""
    with clock_stopped():
        from skimage.measure import find_contours
    (left, top), (right, bottom) = seeds.min(axis=0), seeds.max(axis=0)
    # A sharp corner reaches far beyond the part that is wide enough to be a seed.
    box: PixelBox = (left, top, right, bottom)
    rows, columns = window(box, round(8 * page.unit))
    tint = (colour - paper).astype(np.float32)
    coverage = (page.sheet.rgb[rows, columns] - paper.astype(np.float32)) @ (tint / max(float(tint @ tint), 1))
    inside = spread(spread(coverage > 0.5, SMOOTHING, np.minimum), SMOOTHING)
    labels = ndimage.label(spread(spread(inside, SMOOTHING), SMOOTHING, np.minimum))[0]
    label = np.bincount(labels[seeds[:, 1] - rows.start, seeds[:, 0] - columns.start]).argmax()
    is_cut_off = (labels[[0, -1]] == label).any() or (labels[:, [0, -1]] == label).any()
    if not label or is_cut_off:
        return None
    edge = max(find_contours(np.pad(labels == label, 1), 0.5), key=len)[:-1] - 1
    normals = units(np.roll(edge, 3, axis=0) - np.roll(edge, -3, axis=0))[:, ::-1] * (1, -1)
    one, other = (ndimage.map_coordinates(coverage, (edge + reach * normals).T, order=0) for reach in (-3, 3))
    if np.median(abs(one - other)) < SHARPNESS:
        return None
    outline: Array = edge[:, ::-1] + (columns.start, rows.start)
    return outline
