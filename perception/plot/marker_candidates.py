"""The places where a marker may be: thick ink, small round blobs, and the middles of crosses. None is judged here."""

from __future__ import annotations

import numpy as np

from reasoner.perception.arrays import Array, Bytes, Mask, hue_gap, spread
from reasoner.perception.blobs import moments, pieces_of
from reasoner.perception.ink import FAINTEST_MARK
from reasoner.perception.plot.layers import Sheet, tints
from reasoner.perception.plot.words import SAME_HUE

# Radii: of the picture's side, and in pixels for small pictures.
LARGEST_SHARE, LARGEST_AT_LEAST = 1 / 45, 11
# Pixels from the paper: ink lies deeper than this in a marker, unless the text is small too.
LEAST_DEPTH, SMALL_TEXT = 3, 8
PEAK_REACH, SMALLEST_AREA = 5, 7
# Of a blob's spread; at this lean it is half as long again as it is broad.
MOST_LEAN = 0.4
_DIAGONALS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])


def candidates(sheet: Sheet, mask: Mask, text_height: float) -> tuple[Array, Array]:
    """Return the centres, as x + iy, and a first guess at the radii."""
    largest = max(LARGEST_AT_LEAST, round(LARGEST_SHARE * max(mask.shape)))
    least = LEAST_DEPTH - (text_height < SMALL_TEXT)
    # A thin rim has gaps in the mask where it meets a rule or stronger ink.
    solid = _holes_filled(mask | (spread(mask, 1) & (sheet.ink > 2 * FAINTEST_MARK)), largest)
    depth = _depths(solid, largest)
    flat, width = depth.ravel(), mask.shape[1]
    crossings = _crossings(mask)
    flat[crossings[flat[crossings] < least]] = least + 1
    areas, centres, spreads, leans = moments(*pieces_of(solid, corners=True, largest=4 * largest**2)[:3])
    radii = np.sqrt(2 * spreads)
    is_round = (areas >= SMALLEST_AREA) & (abs(leans) < MOST_LEAN * spreads) & (radii <= largest)
    middles = np.rint(centres[is_round].imag).astype(int) * width + np.rint(centres[is_round].real).astype(int)
    flat[middles] = np.maximum(flat[middles], np.rint(radii[is_round]).clip(least))
    centres, radii = _peaks(sheet, depth, least, PEAK_REACH)
    # Beside a fill or among strokes, a solid marker stands out only in the ink as it is.
    others, sizes = _peaks(sheet, _depths(mask, largest), LEAST_DEPTH, 2)
    is_new = (abs(others[:, None] - centres) > radii).all(axis=1)
    return np.append(centres, others[is_new]), np.append(radii, sizes[is_new])


def _holes_filled(mask: Mask, largest: int) -> Mask:
    rows, columns, owners, _ = pieces_of(~mask, corners=False, largest=3 * largest**2)
    areas, _, spreads, _ = moments(rows, columns, owners)
    # The sliver between two strokes that meet is no hole.
    is_hole = (spreads <= np.maximum(0.5 * areas, largest**2 / 6))[owners]
    solid = mask.copy()
    solid[rows[is_hole], columns[is_hole]] = True
    return solid


def _depths(solid: Mask, largest: int) -> Bytes:
    """Return each pixel's distance from the paper, by peeling off octagons."""
    depth, core = solid.astype(np.uint8), solid
    for layer in range(largest + 1):
        across = spread(core, 1, np.minimum, (1,))
        core = spread(across, 1, np.minimum, (0,)) if layer % 2 else across & spread(core, 1, np.minimum, (0,))
        if not core.any():
            break
        depth += core
    return depth


def _crossings(mask: Mask) -> Array:
    """Return the flat indexes of the ink from which four diagonal arms run."""
    near, width = max(2, round(max(mask.shape) / 350)), mask.shape[1]
    at, flat = np.flatnonzero(mask), mask.ravel()
    for right, down in np.concatenate([_DIAGONALS * near, _DIAGONALS * (near + 1)]).tolist():
        # The arms of a cross that is centred between pixels pass beside the diagonals.
        beside = down * width + right - np.array([[0], [np.sign(right)], [np.sign(down) * width]])
        at = at[flat.take(at + beside, mode="clip").any(axis=0)]
    return at


def _peaks(sheet: Sheet, depth: Bytes, least: int, reach: int) -> tuple[Array, Array]:
    rows, columns = np.divmod(np.flatnonzero((depth >= least) & (depth == spread(depth, reach))), depth.shape[1])
    coarse = np.zeros((depth.shape[0] // 3 + 1, depth.shape[1] // 3 + 1), np.int32)
    coarse[rows // 3, columns // 3] = 1
    cell_rows, cell_columns, cell_owners, _ = pieces_of(coarse > 0, corners=True)
    coarse[cell_rows, cell_columns] = cell_owners
    owners, depths = coarse[rows // 3, columns // 3], depth[rows, columns]
    counts, centres, spreads, _ = moments(rows, columns, owners)
    radii = np.bincount(owners, depths) / counts
    is_compact = spreads <= radii**2
    centres, radii = centres[is_compact].tolist(), radii[is_compact].tolist()
    # A marker no thicker than its stroke shows by its colour alone.
    for ridge in (~is_compact).nonzero()[0]:
        (odd,) = (owners == ridge).nonzero()
        colours = tints(sheet, (rows[odd], columns[odd]))
        odd = odd[hue_gap(colours, np.median(colours, axis=0)) > SAME_HUE / 2.5]
        while len(odd):
            places = columns[odd] + 1j * rows[odd]
            is_near = abs(places - places[0]) <= 2.5 * depths[odd[0]]
            centres.append(places[is_near].mean())
            radii.append(depths[odd[0]])
            odd = odd[~is_near]
    return np.array(centres, complex), np.array(radii, float)
