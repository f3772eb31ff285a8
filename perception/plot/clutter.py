"""Free the labels from what runs through them: tick numbers, strokes and dashes."""

from __future__ import annotations

import numpy as np

from reasoner.perception.arrays import Array, Mask, hue_gap, spread
from reasoner.perception.blobs import bar_sizes, linked, moments
from reasoner.perception.boxes import PixelBox, window
from reasoner.perception.ink import FAINTEST_MARK
from reasoner.perception.plot.calibration import Scale
from reasoner.perception.plot.layers import Sheet, tints
from reasoner.perception.plot.markers import Spot
from reasoner.perception.plot.number_rows import TINY
from reasoner.perception.plot.weighing import Numbers
from reasoner.perception.plot.words import Blobs

# In text heights.
STRAIGHT_RUN = 1.9
LABEL_ZONE = (9, 3.5)
DIRECTIONS = 72
DIM_STROKE = 1.5 * FAINTEST_MARK
OTHER_HUE = 17
LEAST_DASHES = 4
MAX_DASHES = 800


def spoilt_numbers(sheet: Sheet, numbers: Numbers, scale: Scale, is_x: bool) -> list[PixelBox]:
    """Where the numbers that were not read must stand, going by the read ones that look most like them."""
    first, last = sorted(scale.value(edge) / numbers.step for edge in (sheet.area[0::2] if is_x else sheet.area[1::2]))
    read = numbers.values
    boxes = []
    for multiple in range(int(np.ceil(first)), int(np.floor(last)) + 1)[:200]:
        value = multiple * numbers.step
        if abs(read - value).min() < numbers.step / 2 or abs(value) > abs(read).max() + 2.5 * numbers.step:
            continue
        twin = min(range(len(read)), key=lambda i: (abs(len(f"{read[i]:g}") - len(f"{value:g}")), abs(read[i] - value)))
        x0, y0, x1, y1 = numbers.words[twin].box
        move = round(scale.slope * (value - read[twin]))
        boxes.append((x0 + move, y0, x1 + move, y1) if is_x else (x0, y0 + move, x1, y1 + move))
    return boxes


def clear_number(sheet: Sheet, mask: Mask, box: PixelBox, tint: Array) -> None:
    """Clear what has the numbers' colour, and keep a label of another colour that lies over them."""
    where = window(box, 2 if box[3] - box[1] >= TINY else 1)
    colours = tints(sheet, where)
    share = (colours @ tint / (tint @ tint)).clip(0, 1.35)
    mask[where] &= np.linalg.norm(colours - share[..., None] * tint, axis=2) > 0.1 * np.linalg.norm(tint) + 8


def without_strokes(
    sheet: Sheet, blobs: Blobs, mask: Mask, spots: list[Spot], text_height: float, tallest: float
) -> Mask:
    """`mask` without its strokes. Near markers, letters that touch a stroke are kept."""
    length = max(STRAIGHT_RUN * text_height, 22)
    widths, heights = blobs.sizes.T
    is_long = (np.minimum(widths, heights) > 0.5 * length) & (np.hypot(widths, heights) > 1.4 * length)
    is_long |= (
        (heights > min(tallest, 1.2 * length))
        | (widths > 3 * tallest)
        | ((widths > length) & (blobs.areas < 0.25 * widths * text_height + 2 * widths))
    )
    chosen = is_long[blobs.owners]
    rows, columns = blobs.rows[chosen], blobs.columns[chosen]
    is_near = np.zeros(len(rows), bool)
    for spot in spots:
        is_near |= (abs(columns - spot.x) < LABEL_ZONE[0] * text_height) & (
            abs(rows - spot.y) < LABEL_ZONE[1] * text_height + spot.radius
        )
    rest = mask.copy()
    is_far = ~is_near & (heights > min(tallest, 1.2 * length))[blobs.owners[chosen]]
    rest[rows[is_far], columns[is_far]] = False
    rows, columns = rows[is_near], columns[is_near]
    is_straight = _on_straight_runs(sheet, rows, columns, length)
    strokes = _dashed_lines(blobs, rest, text_height)
    strokes[rows[is_straight], columns[is_straight]] = True
    at = np.divmod(np.flatnonzero(strokes & mask), mask.shape[1])
    if len(at[0]):
        palette = _palette(tints(sheet, at))
        at = np.divmod(np.flatnonzero(spread(strokes, 1) & rest), mask.shape[1])
        colours = tints(sheet, at)[:, None]
        is_stronger = abs(colours).max(axis=2) > 1.8 * abs(palette).max(axis=1)
        rest[at] = ((hue_gap(colours, palette) > OTHER_HUE) | is_stronger).all(axis=1)
    return rest


def _on_straight_runs(sheet: Sheet, rows: Array, columns: Array, length: float) -> Array:
    """Whether ink about as strong as each pixel's goes on from it in some direction."""
    if not len(rows):
        return np.zeros(0, bool)
    margin = int(length) + 1
    padded = np.pad(spread(sheet.marks, 1) * (sheet.mask | (sheet.marks > DIM_STROKE)), margin)
    flat, width = padded.ravel(), padded.shape[1]
    angles = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
    at = (rows + margin) * width + columns + margin
    least = flat[at] // 2

    def offsets(share: float) -> Array:
        steps: Array = np.rint(share * length * np.sin(angles)) * width + np.rint(share * length * np.cos(angles))
        return steps.astype(np.intp)

    pixels, directions = (flat[at[:, None] + offsets(1)] > least[:, None]).nonzero()
    for share in (0.5, 0.25, 0.75, 0.125, 0.375, 0.625, 0.875, 0.06, 0.19, 0.31, 0.44):
        kept = flat[at[pixels] + offsets(share)[directions]] > least[pixels]
        pixels, directions = pixels[kept], directions[kept]
    return np.bincount(pixels, minlength=len(at)) > 0


def _dashed_lines(blobs: Blobs, rest: Mask, text_height: float) -> Mask:
    """Clear chains of dashes from `rest`. Gives the course of the straight ones, also where their dashes touch text."""
    course = np.zeros_like(rest)
    _, centres, spreads, leans = moments(blobs.rows, blobs.columns, blobs.owners)
    lengths, widths = bar_sizes(spreads, leans)
    is_dash = (
        (lengths > 1.3 * widths)
        & (lengths > 3)
        & (blobs.areas > 0.8 * lengths * widths)
        & (widths < 0.5 * text_height + 1)
    )
    dashes = is_dash.nonzero()[0][:MAX_DASHES]
    if len(dashes) < LEAST_DASHES:
        return course
    centres, headings = centres[dashes], np.exp(0.5j * np.angle(leans[dashes]))
    apart = (centres - centres[:, None]) / headings[:, None]
    follows = (abs(apart.real) < 2.4 * lengths[dashes, None]) & (abs(apart.imag) < 1 + 0.2 * abs(apart.real))
    for chain in linked(len(dashes), list(zip(*np.triu(follows & follows.T, 1).nonzero(), strict=True))):
        if len(chain) < LEAST_DASHES:
            continue
        on_chain = np.isin(blobs.owners, dashes[chain])
        rest[blobs.rows[on_chain], blobs.columns[on_chain]] = False
        middle = centres[chain].mean()
        heading = np.exp(0.5j * np.angle(((centres[chain] - middle) ** 2).sum()))
        along = (centres[chain] - middle) / heading
        if abs(along.imag).max() < 1.2:
            places = (blobs.columns + 1j * blobs.rows - middle) / heading
            near = abs(places.imag) <= np.median(widths[dashes[chain]]) / 2
            near &= abs(places.real) < abs(along.real).max() + LABEL_ZONE[0] * text_height
            course[blobs.rows[near], blobs.columns[near]] = True
    return course


def _palette(colours: Array) -> Array:
    """The few hues that most of the pixels have."""
    colours = colours[:: len(colours) // 120 + 1]
    alike = hue_gap(colours, colours[:, None]) < OTHER_HUE / 2
    free, palette = np.ones(len(colours), bool), []
    while (counts := (alike & free).sum(axis=1) * free).max() >= max(0.08 * len(colours), 1):
        palette.append(colours[alike[counts.argmax()]].mean(axis=0))
        free &= hue_gap(colours, palette[-1]) >= OTHER_HUE
        free[counts.argmax()] = False
    return np.array(palette or colours)
