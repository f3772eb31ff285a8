"""Even out the light on a photographed page. Light changes gradually, and what is printed changes at once."""

from __future__ import annotations

import numpy as np
from PIL import Image
from scipy import fft, ndimage

from reasoner.perception.arrays import Array, Bytes, running_median, spread

CELLS_A_SIDE = 240
# In cells: the reach of the median that takes out lines and letters, and of the mean that bridges sharp edges.
PRINT_REACH, BRIDGE = 3, 2.5
# The greatest change in the logarithm of brightness, from one cell to the next, that a shadow makes.
STEEPEST_SHADOW = 0.05
DARKEST_USABLE = 35
PAPER_QUANTILE, WHITE = 0.9, 248
# Light that varies by less than this, as a logarithm, is left as it is.
EVEN = 0.08


def evenly_lit(rgb: Bytes) -> Bytes:
    """Return the pixels as under even light; the same array if they are so already."""
    image = Image.fromarray(rgb)
    small = np.asarray(image.reduce(max(1, round(max(image.size) / CELLS_A_SIDE))))
    paper = running_median(running_median(small, PRINT_REACH, 0), PRINT_REACH, 1).astype(np.float32) + 1
    light = _light(paper.mean(axis=2))
    if np.ptp(np.quantile(light, (0.02, 0.98))) < EVEN:
        return rgb
    gain = np.exp(np.median(light) - light).astype(np.float32)
    lit = (paper * gain[..., None]).reshape(-1, 3)
    brightness = lit.mean(axis=1)
    white = lit[brightness >= np.quantile(brightness, PAPER_QUANTILE)].mean(axis=0)
    balance = WHITE / white if white.min() > 2 * DARKEST_USABLE else np.ones(3)
    gains = np.asarray(Image.fromarray(gain).resize(image.size, Image.Resampling.BILINEAR))
    evened: Bytes = np.minimum(rgb * balance.astype(np.float32) * gains[..., None] + 0.5, 255).astype(np.uint8)
    return evened


def _light(paper: Array) -> Array:
    """Return the logarithm of the light: the surface whose slopes are the paper's gentle ones (Poisson's equation)."""
    levels = np.log(paper)
    slopes = [np.diff(levels, axis=axis, append=levels.take([-1], axis)) for axis in (0, 1)]
    is_gentle = ~spread((np.hypot(*slopes) > STEEPEST_SHADOW) | (paper < DARKEST_USABLE), 1)
    support = ndimage.gaussian_filter(is_gentle.astype(np.float32), BRIDGE) + 0.02
    sources = np.zeros_like(levels)
    for axis, slope in enumerate(slopes):
        gentle = np.where(is_gentle, slope, ndimage.gaussian_filter(slope * is_gentle, BRIDGE) / support)
        gentle.swapaxes(0, axis)[-1] = 0
        sources += np.diff(gentle, axis=axis, prepend=0)
    down, across = (2 * np.cos(np.pi * np.arange(length) / length) - 2 for length in levels.shape)
    divisors = down[:, None] + across
    divisors[0, 0] = np.inf
    light: Array = ndimage.gaussian_filter(fft.idctn(fft.dctn(sources) / divisors), 1)
    return light
