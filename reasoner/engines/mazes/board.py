"""A maze's facts as a grid, with chances for its unseen cells: those given, or from its own known cells."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from scipy.special import expit

from reasoner._runtime import FactError, check_time
from reasoner.facts import Cell, Fact, Maze
from reasoner.facts.grid import OPEN, UNSEEN, WALL, Array, Grid, framed

# A learnt or estimated chance is never certain.
LEAST_CHANCE = 1e-6
# Neighbours that share one weight: at the sides, at the corners, and two steps along.
_RINGS = (
    ((0, 1), (0, -1), (1, 0), (-1, 0)),
    ((1, 1), (1, -1), (-1, 1), (-1, -1)),
    ((0, 2), (0, -2), (2, 0), (-2, 0)),
)
_MOST_EXAMPLES = 20_000
# Fewer known cells than this cannot show a pattern.
_FEWEST_EXAMPLES = 100
_RIDGE = 2.0
_NEWTON_STEPS = 6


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


def own_chances(cells: Array) -> Array:
    """For each unseen cell: the density of walls, or a regression on its neighbours where they clearly tell more."""
    known = (cells != UNSEEN).ravel()
    examples = np.flatnonzero(known)
    examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
    is_wall = (cells == WALL).ravel()
    walls = is_wall[examples]
    density = (is_wall.sum() + 1) / (known.sum() + 2)
    level = np.full(cells.size - known.sum(), density)
    if len(examples) < _FEWEST_EXAMPLES:
        return level

    height, width = cells.shape
    excess = framed(np.where(cells == UNSEEN, 0, (cells == WALL) - density), 0, 2)

    def total(values: Array, ring: Sequence[tuple[int, int]]) -> Array:
        return np.asarray(sum(values[2 + r : 2 + r + height, 2 + c : 2 + c + width] for r, c in ring))

    # In place of a constant, which would move a cell with no known neighbour off the density.
    known_sides = total(framed((cells != UNSEEN) / 4, 0, 2), _RINGS[0])
    features = np.stack([known_sides, *(total(excess, ring) for ring in _RINGS)], axis=-1).reshape(cells.size, -1)
    seen, base, weights = features[examples], math.log(density / (1 - density)), np.zeros(features.shape[1])

    def misfit(weights: Array) -> float:
        odds = base + seen @ weights
        return float(np.logaddexp(0, np.where(walls, -odds, odds)).sum() + _RIDGE * weights @ weights / 2)

    plain = misfit(weights)
    for _ in range(_NEWTON_STEPS):
        chances = expit(base + seen @ weights)
        curvature = (seen.T * (chances * (1 - chances))) @ seen + _RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, seen.T @ (walls - chances) - _RIDGE * weights)
    # Schwarz's criterion, doubled because each pair of neighbours is counted from both ends.
    if plain - misfit(weights) < len(_RINGS) * math.log(len(examples)):
        return level
    return np.asarray(expit(base + features[~known] @ weights))
