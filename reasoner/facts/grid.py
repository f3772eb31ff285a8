"""One maze as an array, and plain searches of it."""

from functools import cached_property
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from reasoner._runtime.jit import kernel

Array = NDArray[Any]
OPEN, WALL, UNSEEN = 0, 1, 2
_FOUR_SIDES = ndimage.generate_binary_structure(2, 1)


def framed(array: Array, border: float, margin: int = 1) -> Array:
    """`np.pad`, at a tenth of its cost on a small array."""
    padded = np.full((array.shape[0] + 2 * margin, array.shape[1] + 2 * margin), border, array.dtype)
    padded[margin:-margin, margin:-margin] = array
    return padded


@kernel
def _spread(passable: Array, stride: int, source: int, distances: Array, order: Array) -> int:
    """Breadth-first search of one walled-in flat grid. `distances` starts at -1; the count reached is returned."""
    distances[source], order[0] = 0, source
    done, count = 0, 1
    while done < count:
        cell = order[done]
        done += 1
        for neighbour in (cell - stride, cell - 1, cell + 1, cell + stride):
            if passable[neighbour] and distances[neighbour] < 0:
                distances[neighbour], order[count] = distances[cell] + 1, neighbour
                count += 1
    return count


@attrs.frozen(eq=False, slots=False)
class Grid:
    """`cells` holds OPEN, WALL or UNSEEN; `start` and `goal` are open cells, as (row, column).

    A *place* is an index into `flat`, the cells inside a frame of walls. Unseen cells are numbered row by row.
    """

    cells: Array
    start: tuple[int, int]
    goal: tuple[int, int]

    @property
    def stride(self) -> int:
        return int(self.cells.shape[1]) + 2

    @property
    def sides(self) -> Array:
        """What to add to a place for its four neighbours."""
        return np.array([-self.stride, -1, 1, self.stride])

    @cached_property
    def flat(self) -> Array:
        return framed(self.cells, WALL).ravel()

    @cached_property
    def unseen(self) -> Array:
        return np.flatnonzero(self.flat == UNSEEN)

    @cached_property
    def known_walls(self) -> int:
        return int(np.count_nonzero(self.cells == WALL))

    @property
    def ends(self) -> tuple[int, int]:
        """The places of start and goal."""
        start, goal = ((row + 1) * self.stride + column + 1 for row, column in (self.start, self.goal))
        return start, goal

    def cell_at(self, place: int) -> tuple[int, int]:
        row, column = divmod(int(place), self.stride)
        return row - 1, column - 1

    def patches(self, passable: Array) -> tuple[Array, int]:
        """Each place's connected patch, numbered from 1 (0 where it is not passable), and their count."""
        labels, count = ndimage.label(passable.reshape(-1, self.stride), _FOUR_SIDES)
        return labels.ravel(), count

    def search(self, passable: Array) -> tuple[Array, Array]:
        """Each place's steps to the goal (-1 if cut off), and the places that reach it, nearest first."""
        distances, order = np.full(len(passable), -1, np.int32), np.empty(len(passable), np.int32)
        return distances, order[: _spread(passable, self.stride, self.ends[1], distances, order)]

    @cached_property
    def open_search(self) -> tuple[Array, Array]:
        """`search` with every unseen cell open."""
        return self.search(self.flat != WALL)

    @property
    def can_connect(self) -> bool:
        return bool(self.open_search[0][self.ends[0]] >= 0)

    def filled(self, which: Array, state: int | Array) -> "Grid":
        """With the unseen cells that the mask `which` picks made known."""
        cells = self.cells.copy()
        cells.flat[np.flatnonzero(cells == UNSEEN)[which]] = state
        return Grid(cells, self.start, self.goal)

    def fresh(self) -> "Grid":
        """The same maze, to search without this one keeping the results: they are many times its size."""
        return Grid(self.cells, self.start, self.goal)
