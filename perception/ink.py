"""Paper and ink: the local background, and how far each pixel is from it."""

from __future__ import annotations

import attrs
import numpy as np
from PIL import Image, ImageFilter

from reasoner.perception.arrays import Array, Bytes, Mask, enlarged, in_blocks, running_median, spread

# Paper is the median over about a seventh of the picture's side: along rows, then columns, to keep panels' corners.
PAPER_CELLS = 110
PAPER_REACH = 7
# In levels of a channel: the faintest ink, the most tint of a pale panel and of a pale fill, and paper's variation.
FAINTEST_MARK, PALE_PANEL, PALE_FILL, SAME_PAPER = 22, 30, 80, 6
NOISE_TO_FLOOR = 3.0
# JPEG ringing reaches about this share of the contrast of an edge in the same 8 x 8 block.
RINGING = 1 / 7
JPEG_BLOCK = 8
# Usual steps between neighbouring pixels of paper, and the blur in pixels that suits each.
GRAINS, BLURS = (7, 30), (0.45, 0.7)


@attrs.frozen(eq=False)
class Ink:
    """`planes` and `paper` are 3 x height x width. `noise` is the typical `strength` of bare paper."""

    planes: Bytes
    paper: Bytes
    strength: Bytes
    noise: float

    @property
    def floor(self) -> int:
        return min(round(max(FAINTEST_MARK, NOISE_TO_FLOOR * self.noise)), 254)


def denoised(rgb: Bytes) -> Bytes:
    """Return a grainy picture slightly blurred, which costs its strokes less than it costs the grain."""
    rows, columns = (_jittered(length - 1, max(length // 30, 1)) for length in rgb.shape[:2])
    grain = np.median(abs(rgb[rows[:, None], columns, 1].astype(np.int16) - rgb[rows[:, None], columns + 1, 1]))
    if grain < GRAINS[0]:
        return rgb
    return np.asarray(Image.fromarray(rgb).filter(ImageFilter.GaussianBlur(float(np.interp(grain, GRAINS, BLURS)))))


def find_ink(rgb: Bytes) -> Ink:
    planes = np.ascontiguousarray(rgb.transpose(2, 0, 1))
    cell = max(3, max(rgb.shape) // PAPER_CELLS)
    rows, columns = (_jittered(length, cell) for length in rgb.shape[:2])
    coarse = _papers(planes.take(rows, 1).take(columns, 2))
    # Where two papers meet, every shade between them is paper too.
    paper = enlarged(spread(coarse, 1, np.minimum), cell, planes.shape)
    if np.ptp(coarse, axis=(1, 2)).any():
        paper = np.minimum(np.maximum(planes, paper), enlarged(spread(coarse, 1), cell, planes.shape))
    difference = np.maximum(planes, paper)
    difference -= np.minimum(planes, paper)
    strength = difference.max(axis=0)
    return Ink(planes, paper, strength, float(np.median(strength[rows][:, columns])))


def _papers(samples: Bytes) -> Bytes:
    """Return the paper at each sample. A pale fill counts right into its corners, which a wide median cuts off."""
    wide = np.ascontiguousarray(running_median(running_median(samples, PAPER_REACH, 2), PAPER_REACH, 1))
    if np.ptp(wide, axis=(1, 2)).max() <= FAINTEST_MARK / 2:
        return wide
    near = running_median(running_median(samples, 1, 2), 1, 1)
    darkest, shades = spread(wide, 2 * PAPER_REACH, np.minimum), near.astype(np.int16)
    changes = abs(shades - wide).max(axis=0)
    if changes.mean() > SAME_PAPER:
        return wide  # noise would pass for fills
    is_fill = (abs(shades - darkest).max(axis=0) <= SAME_PAPER) & (changes <= PALE_FILL)
    return np.where(is_fill & (changes > FAINTEST_MARK / 2), near, wide)


def _jittered(length: int, cell: int) -> Array:
    """A sample in each cell, unevenly placed so that no grid can fall on them all."""
    cells = np.arange(-(-length // cell))
    samples: Array = np.minimum(cells * cell + (cells * 0.618034 % 1 * cell).astype(int), length - 1)
    return samples


def edge_levels(marks: Bytes, ink: Ink) -> Bytes:
    """The level at which a mark's edge lies: near half of its local peak, and clear of noise and ringing."""
    peak = spread(marks, 2)
    levels = peak // np.uint8(2) - peak // np.uint8(16)
    padded = np.pad(ink.strength, [(0, -length % JPEG_BLOCK) for length in marks.shape])
    blocks = in_blocks(np.ascontiguousarray(in_blocks(padded, JPEG_BLOCK).max(axis=1).T), JPEG_BLOCK).max(axis=1).T
    # A patch of the page's colour on a tinted panel, such as a legend's ground, is too small to show as paper.
    tint = int(np.ptp(ink.paper[:, ::JPEG_BLOCK, ::JPEG_BLOCK], axis=(1, 2)).max())
    floor = max(ink.floor, tint + 1 if tint <= PALE_PANEL and not ink.noise else 0)
    floors = np.maximum(spread(blocks, 1) * RINGING, floor).astype(np.uint8)
    return np.maximum(levels, enlarged(floors, JPEG_BLOCK, marks.shape))


def without_specks(mask: Mask) -> Mask:
    """Drop the pixels that have no neighbour."""
    counts = np.pad(mask, 1).view(np.uint8)
    counts = counts[:-2] + counts[1:-1] + counts[2:]
    return mask & (counts[:, :-2] + counts[:, 1:-1] + counts[:, 2:] > 1)
