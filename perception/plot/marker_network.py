"""What the ink round a place looks like: a small network gives the odds of each shape of marker, and its outline.

The weights are made by scripts/train_markers.py, from scenes that it draws itself.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from reasoner.perception.arrays import Array
from reasoner.perception.network import Network, log_softmax
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.model import MarkerShape

WEIGHTS = Path(__file__).with_name("markers.npz")
SHAPES: tuple[MarkerShape, ...] = get_args(MarkerShape)
SIDE = 24
_RADII = 2 * 1.25 ** np.arange(14)
# In radii. The samples lie close on the marker itself, and ever wider apart on what surrounds it.
_STEPS = np.arange(SIDE, dtype=np.float32) - (SIDE - 1) / 2
_PLACES, _PITCHES = 0.19 * _STEPS + 0.0013 * _STEPS**3, 0.19 + 0.0039 * _STEPS**2
_ON_MARKER = np.hypot(_PLACES, _PLACES[:, None]).ravel() <= 1.15


class Looks(NamedTuple):
    """For each place: the log-probabilities of `SHAPES` and, last, of no marker; then where such a marker is.

    `centres` are x + iy, and `errors` their usual miss along an axis, in pixels.
    """

    chances: Array
    centres: Array
    radii: Array
    errors: Array


def look_at(sheet: Sheet, centres: Array, radii: Array) -> Looks:
    centres, radii = snapped(centres, radii)
    outputs = _bundled_network()(patches(sheet, centres, radii))
    right, down, growth, error = outputs[:, -4:].T
    chances, grown = log_softmax(outputs[:, :-4]), radii * np.exp(growth.clip(-1, 1))
    return Looks(chances, centres + radii * (right + 1j * down), grown, radii * np.exp(error))


def snapped(centres: Array, radii: Array) -> tuple[Array, Array]:
    """Return the nearest pixels and usual radii, at which many patches are cut in the same way."""
    return np.rint(centres), _RADII[abs(np.log(radii[:, None] / _RADII)).argmin(axis=1)]


def patches(sheet: Sheet, centres: Array, radii: Array) -> Array:
    """Return the network's input at `snapped` places, which is the same in any colours.

    Its channels are the ink of the place's own hue, the ink of other hues, the ink that is no rule, and the size.
    """
    height, width = sheet.mask.shape
    rgb, paper = (image.transpose(2, 0, 1).reshape(3, -1) for image in (sheet.rgb, sheet.paper))
    planes = np.empty((len(centres), 4, SIDE, SIDE), np.float32)
    for radius in set(radii.tolist()):
        chosen, (steps, weights) = radii == radius, _averaging(radius)
        rows = (centres.imag[chosen, None].astype(int) + steps).clip(0, height - 1)
        columns = (centres.real[chosen, None].astype(int) + steps).clip(0, width - 1)
        at = width * rows[:, :, None] + columns[:, None]
        tints = np.subtract(rgb.take(at, axis=1), paper.take(at, axis=1), dtype=np.float32)
        planes[chosen, :3] = (weights.T @ tints @ weights).swapaxes(0, 1)
        planes[chosen, 3] = weights.T @ sheet.marks.take(at).astype(np.float32) @ weights
    tints, marks = planes.reshape(-1, 4, SIDE**2)[:, :3], planes[:, 3].reshape(-1, SIDE**2)
    own = (tints[..., _ON_MARKER] @ marks[:, _ON_MARKER, None] ** 2).swapaxes(1, 2)
    own /= np.linalg.norm(own, axis=2, keepdims=True) + 1e-6
    along = (own @ tints)[:, 0]
    aside = np.sqrt(np.maximum((tints * tints).sum(axis=1) - along * along, 0))
    full, full_mark = (part[:, _ON_MARKER].max(axis=1, keepdims=True, initial=1) for part in (along, marks))
    sizes = np.broadcast_to(np.log(radii / 4, dtype=np.float32)[:, None], marks.shape)
    channels = np.stack([along / full, 2 * aside / full, marks / full_mark, sizes], axis=-1)
    return np.asarray(channels.clip(-2, 2).reshape(-1, SIDE, SIDE, 4))


@cache
def _averaging(radius: float) -> tuple[Array, Array]:
    """Return the steps from a centre to the pixels that are needed, and their weights in each sample."""
    widths = np.maximum(_PITCHES * radius, 1)
    reach = int(_PLACES[-1] * radius + 0.7 * widths[-1])
    steps = np.arange(-reach, reach + 1)
    weights = np.maximum(widths - abs(steps[:, None] - _PLACES * radius), 0)
    return steps, (weights / weights.sum(axis=0)).astype(np.float32)


@cache
def _bundled_network() -> Network:
    return Network.load(WEIGHTS)
