"""A maze's facts as a grid and its unseen cells' chances."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import FactError
from reasoner.engines.mazes.own_prior import own_chances
from reasoner.facts import Cell, Fact, Maze
from reasoner.facts.grid import OPEN, UNSEEN, WALL, Array, Grid

# A learnt or estimated chance is never certain.
LEAST_CHANCE = 1e-6


def _state(cell: Cell) -> int:
    if cell.state == "wall" or cell.chance == 1:
        return WALL
    return OPEN if cell.state == "open" or cell.chance == 0 else UNSEEN


class Board:
    """`cells` has the fact that says most about each cell. `clash` is two facts that disagree on one, if any do."""

    def __init__(self, maze: Maze, cells: Iterable[Cell]) -> None:
        self.maze = maze
        self.cells: dict[tuple[int, int], Cell] = {}
        self.clash: tuple[Fact, ...] = ()
        for at, cell in enumerate(cells):
            self._add(cell)
            if not at % 10_000:
                check_time()
        states = np.full((self.maze.height, self.maze.width), OPEN, np.int8)
        for place, cell in self.cells.items():
            states[place] = _state(cell)
        for end in (self.maze.start, self.maze.goal):
            if states[end] == WALL:
                self.clash = self.maze, self.cells[end]
            states[end] = OPEN
        self.grid = Grid(states, self.maze.start, self.maze.goal)

    def _add(self, cell: Cell) -> None:
        self.maze._check_inside("the cell", cell.row, cell.column)
        earlier = self.cells.setdefault((cell.row, cell.column), cell)
        if earlier is cell:
            return
        states = _state(earlier), _state(cell)
        if UNSEEN not in states:
            self.clash = self.clash if states[0] == states[1] else (earlier, cell)
        elif states[1] != UNSEEN or (states[0] == UNSEEN and earlier.chance is None):
            self.cells[cell.row, cell.column] = cell
        elif states[0] == UNSEEN and cell.chance not in (None, earlier.chance):
            raise FactError(f"cell ({cell.row}, {cell.column}) is given two different chances", "bad_fact")

    @cached_property
    def unseen(self) -> list[Cell]:
        return [self.cells[row, column] for row, column in np.argwhere(self.grid.cells == UNSEEN).tolist()]

    @cached_property
    def chances(self) -> Array:
        given = np.array([cell.chance for cell in self.unseen], float)
        if not np.isnan(given).any():
            return given
        return np.where(np.isnan(given), own_chances(self.grid.cells).clip(LEAST_CHANCE, 1 - LEAST_CHANCE), given)
