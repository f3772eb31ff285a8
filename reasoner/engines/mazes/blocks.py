"""Drawing blocks of fillings, and converting between blocks and one row a filling."""

from __future__ import annotations

import attrs
import numpy as np

from reasoner.engines.mazes import kernels
from reasoner.engines.mazes.kernels import LANES
from reasoner.facts.grid import Array

_BELOW_ONE = 1 - 2.0**-53


def key_for(*numbers: int) -> np.uint64:
    """A key for one stream of random numbers."""
    return np.uint64(np.random.SeedSequence(numbers).generate_state(1, np.uint64)[0])


@attrs.frozen(eq=False)
class Chances:
    """How unseen cells are drawn, in order: each by a table of chances over its parents, which are earlier cells.

    A cell's table is `table[entries[cell] : entries[cell + 1]]`; bit k of an index is set if parent k is a wall.
    """

    table: Array
    entries: Array
    parents: Array
    _digits: Array = attrs.field(init=False)

    @_digits.default
    def _in_fixed_point(self) -> Array:
        return (np.minimum(self.table.astype(np.float64), _BELOW_ONE) * 2.0**64).astype(np.uint64)

    @classmethod
    def independent(cls, chances: Array) -> Chances:
        return cls(chances, np.arange(len(chances) + 1), np.empty((len(chances), 0), np.int32))

    def draw(self, key: np.uint64, first_block: int, blocks: int) -> Array:
        walls = np.empty((blocks, len(self.parents)), np.uint64)
        lanes = np.empty(1 << self.parents.shape[1], np.uint64)
        kernels.draw(key, first_block, self.parents, self.entries, self._digits, lanes, walls)
        return walls

    def marginals(self, key: np.uint64, blocks: int = 16) -> Array:
        """Return each cell's own chance of being a wall, as drawn."""
        return np.asarray((unpacked(self.draw(key, 0, blocks)).sum(axis=1) + 0.5) / (blocks * LANES + 1))


def unpacked(walls: Array) -> Array:
    """Blocks as a row of zeros and ones for each cell, with a column for each filling."""
    return np.unpackbits(np.ascontiguousarray(walls.T, "<u8").view(np.uint8), axis=1, bitorder="little")


def packed(bits: Array) -> Array:
    """The reverse of `unpacked`, for a whole number of blocks."""
    words = np.ascontiguousarray(np.packbits(bits, axis=1, bitorder="little")).view("<u8")
    return np.ascontiguousarray(words.reshape(len(bits), bits.shape[1] // LANES).T, np.uint64)
