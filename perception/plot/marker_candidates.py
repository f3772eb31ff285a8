"""The thick places in the ink, where a marker's body may be."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from reasoner._runtime.errors import ImageError
from reasoner.perception.arrays import Array, Mask, hue_gap, spread
from reasoner.perception.blobs import pieces_of
from reasoner.perception.plot.layers import Sheet, tints
from reasoner.perception.plot.words import SAME_HUE, Blobs

MAX_CANDIDATES = 600
LEAST_DEPTH = 3
# Dots too small to have that depth, in pixels across.
SMALL_DOTS = (4, 7)


def holes_filled(mask: Mask, largest: int) -> Mask:
    closed = spread(spread(mask, largest), largest, np.minimum)
    rows, columns, owners, count = pieces_of(closed & ~mask, corners=False)
    at = rows * mask.shape[1] + columns
    areas = np.maximum(np.bincount(owners, minlength=count), 1)
    x, y, squares = (np.bincount(owners, part, count) / areas for part in (columns, rows, columns**2 + rows**2))
    # The sliver between two strokes that meet is no hole.
    is_hole = (areas <= 3 * largest**2) & (squares - x**2 - y**2 <= np.maximum(0.5 * areas, largest**2 / 6))
    # A hole lies wholly within the closing; any other gap has a pixel next to open paper.
    inner = spread(closed, 1, np.minimum, (0,)) & spread(closed, 1, np.minimum, (1,))
    is_hole[owners[~inner.ravel()[at]]] = False
    solid = mask.copy()
    solid.ravel()[at[is_hole[owners]]] = True
    return solid


def candidates(sheet: Sheet, solid: Mask, blobs: Blobs, largest: int) -> tuple[Array, Array]:
    """The middles of thick places and of small lone blobs, with a first guess at their radius."""
    widths, heights = sizes = blobs.sizes.T
    is_small = (sizes.min(axis=0) >= SMALL_DOTS[0]) & (sizes.max(axis=0) <= SMALL_DOTS[1])
    is_small &= blobs.areas > 0.6 * widths * heights
    lone = np.column_stack([(blobs.boxes[:, :2] + blobs.boxes[:, 2:] - 1) / 2, widths / 2])[is_small]
    places = np.concatenate([_deepest(sheet, solid, largest), lone])
    x0, y0, x1, y1 = sheet.area
    places = places[((places[:, :2] >= (x0 - 3, y0 - 3)) & (places[:, :2] <= (x1 + 2, y1 + 2))).all(axis=1)]
    places = places[solid[places[:, 1].astype(int), places[:, 0].astype(int)]]
    if len(places) > MAX_CANDIDATES:
        box = sheet.picture_box(sheet.area)
        raise ImageError(f"the plot at {box} is too busy: the limit is {MAX_CANDIDATES} marks", "too_large", box)
    return places[:, :2], places[:, 2]


def _deepest(sheet: Sheet, solid: Mask, largest: int) -> Array:
    """Rows of (x, y, depth) for the compact places that lie deepest in the ink."""
    depth, core = solid.astype(np.uint8), solid
    for layer in range(largest + 1):
        across = spread(core, 1, np.minimum, (1,))
        core = spread(across, 1, np.minimum, (0,)) if layer % 2 else across & spread(core, 1, np.minimum, (0,))
        if not core.any():
            break
        depth += core
    rows, columns = np.divmod(np.flatnonzero((depth >= LEAST_DEPTH) & (depth == spread(depth, 2))), solid.shape[1])
    coarse = np.zeros((solid.shape[0] // 3 + 1, solid.shape[1] // 3 + 1), bool)
    coarse[rows // 3, columns // 3] = True
    owners = ndimage.label(coarse, np.ones((3, 3)))[0][rows // 3, columns // 3] - 1
    counts = np.bincount(owners)
    parts = columns, rows, depth[rows, columns], columns**2 + rows**2
    x, y, size, squares = (np.bincount(owners, part) / counts for part in parts)
    is_compact = squares - x**2 - y**2 <= (0.5 * size + 0.5) ** 2
    places = [np.column_stack([x, y, size])[is_compact]]
    # A marker no thicker than its stroke shows by its colour alone.
    for ridge in (~is_compact).nonzero()[0][:MAX_CANDIDATES]:
        at = rows[owners == ridge], columns[owners == ridge]
        colours = tints(sheet, at)
        odd = np.column_stack([at[1], at[0], depth[at]])[hue_gap(colours, np.median(colours, axis=0)) > SAME_HUE / 2.5]
        while len(odd):
            near = abs(odd[:, :2] - odd[0, :2]).max(axis=1) <= 2 * odd[0, 2]
            places.append(odd[near].mean(axis=0, keepdims=True))
            odd = odd[~near]
    return np.concatenate(places)
