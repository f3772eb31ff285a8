"""What the prior sees of a cell: the window around it, and rates over its maze that leave the cell itself out."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import ndimage

from reasoner.facts.grid import UNSEEN, WALL, Array, framed

RADIUS = 3
OUTSIDE = 3
# The window's cells, nearest first; those that are drawn before the centre can be its parents.
WINDOW = np.array(
    sorted(
        ((row, column) for row in range(-RADIUS, RADIUS + 1) for column in range(-RADIUS, RADIUS + 1) if row or column),
        key=lambda offset: (offset[0] ** 2 + offset[1] ** 2, offset),
    )
)
EARLIER = np.flatnonzero([(row, column) < (0, 0) and row**2 + column**2 <= 5 for row, column in WINDOW.tolist()])
MOST_PARENTS = 6

_PAIRS = (((0, 1),), ((1, 0),), ((1, 1), (1, -1)), ((0, 2), (2, 0)))
_PERIODS = (2, 3)
_WIDE = 4 * RADIUS + 3
RATES = 1 + len(_PAIRS) + len(_PERIODS) + 3 + 2 + 6
INPUTS = 2 * len(WINDOW) + RATES
SUMMARY = 1 + len(_PAIRS) + len(_PERIODS) + 5

# A cell's two inputs, by its state: open, wall, unseen, outside.
_CODES = np.array([[-1, 0], [1, 0], [0, 1], [0, -1]], np.float32)


@lru_cache(maxsize=8)
def _geometry(height: int, width: int) -> tuple[list[Array], Array]:
    """Ways to class the cells of a grid (lattices, rows, columns), and six numbers for where each one is."""
    rows, columns = np.indices((height, width)).reshape(2, -1)
    lattices = [rows % period * period + columns % period for period in _PERIODS]
    borders = [1 / (1 + gap) for gap in (rows, columns, height - 1 - rows, width - 1 - columns)]
    return [*lattices, rows, columns], np.array([rows % 2 - 0.5, columns % 2 - 0.5, *borders], np.float16)


def rates_of(cells: Array) -> Array:
    """`RATES` numbers for each cell, of about unit size, as a row for each. The first is the density's log-odds."""
    height, width = cells.shape
    known, walls = (cells != UNSEEN).astype(np.float32), (cells == WALL).astype(np.float32)
    others = known.sum() - known
    density = (walls.sum() - walls + 1) / (others + 2)
    mean = density.mean()
    rates = [np.log(density / (1 - density))]

    excess = (walls - mean) * known
    around = framed(excess, 0, 2)
    for offsets in _PAIRS:
        both_ways = [(sign * row + 2, sign * column + 2) for row, column in offsets for sign in (1, -1)]
        products = excess * sum(around[row : row + height, column : column + width] for row, column in both_ways)
        pairs = len(offsets) * (others**2 / cells.size + 10)
        rates.append(2 * (products.sum() / 2 - products) / (pairs * mean * (1 - mean)))

    classes, positions = _geometry(height, width)
    for labels in classes:
        in_class = (np.bincount(labels, part.ravel())[labels].reshape(cells.shape) - part for part in (walls, known))
        class_walls, class_known = in_class
        rates.append(4 * (class_walls - density * class_known) / (class_known + 8))
    far, near = (ndimage.uniform_filter(excess, side, mode="constant") * side**2 for side in (_WIDE, 2 * RADIUS + 1))
    rates.append(8 * (far - near) / _WIDE**2)

    hidden = 1 - known
    paired = (hidden[1:] * hidden[:-1]).sum() + (hidden[:, 1:] * hidden[:, :-1]).sum()
    rates += [np.full(cells.shape, 2 * share) for share in (hidden.mean(), paired / (2 * hidden.sum() + 1))]
    return np.concatenate([np.array(rates, np.float32).reshape(len(rates), -1), positions]).T


def summary_of(cells: Array, rates: Array) -> Array:
    """`SUMMARY` numbers for a whole maze."""
    lattices = 1 + len(_PAIRS)
    lines = lattices + len(_PERIODS)
    hidden = np.count_nonzero(cells == UNSEEN)
    return np.concatenate(
        [
            rates[:, :lattices].mean(axis=0),
            rates[:, lattices:lines].std(axis=0),
            rates[0, lines + 3 : lines + 5],
            np.log(np.array([cells.size, hidden + 1, np.count_nonzero(cells == WALL) + 1])),
        ]
    )


class Atlas:
    """Mazes laid end to end, so that the windows of cells from any of them are cut in one step.

    A *site* numbers a cell through all the mazes.
    """

    def __init__(self, mazes: Sequence[Array]) -> None:
        padded = [framed(cells, OUTSIDE, RADIUS) for cells in mazes]
        self._flat = np.concatenate([cells.ravel() for cells in padded])
        self._places = np.flatnonzero(self._flat != OUTSIDE).astype(np.int32)
        self._ends = np.cumsum([cells.size for cells in mazes])
        self._strides = np.array([cells.shape[1] for cells in padded])
        self.states = self._flat[self._places]

    def places_around(self, sites: Array) -> Array:
        strides = (
            self._strides[np.searchsorted(self._ends, sites, "right")] if np.ptp(self._strides) else self._strides[:1]
        )
        return np.asarray(self._places[sites][:, None] + (strides[:, None] * WINDOW[:, 0] + WINDOW[:, 1]))

    def windows(self, sites: Array) -> Array:
        return self._flat.take(self.places_around(sites))

    def numbers_around(self, sites: Array) -> Array:
        """For each place in these sites' windows: which of the sites it is, if it is one."""
        numbers = np.zeros(len(self._flat), np.int32)
        numbers[self._places[sites]] = np.arange(len(sites))
        return numbers.take(self.places_around(sites))


def parents_in(windows: Array) -> Array:
    """Which of the `EARLIER` cells of each window its centre is drawn after: the nearest few that are unseen."""
    unseen = windows[:, EARLIER] == UNSEEN
    return np.asarray(unseen & (unseen.cumsum(axis=1) <= MOST_PARENTS))


def inputs_for(windows: Array, rates: Array) -> Array:
    inputs = np.empty((len(windows), INPUTS), np.float32)
    inputs[:, :-RATES] = _CODES.take(windows, axis=0).reshape(len(windows), 2 * len(WINDOW))
    inputs[:, -RATES:] = rates
    return inputs
