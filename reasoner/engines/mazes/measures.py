"""The searches behind `MazeMeasure`."""

from collections.abc import Callable, Iterator

import numpy as np

from reasoner._problem import Problem
from reasoner._runtime import GaveUp, check_time
from reasoner._terms import Term, build, floats, holds
from reasoner.engines.mazes.board import Board
from reasoner.engines.mazes.bounds import cheapest_route
from reasoner.facts.base import Scope
from reasoner.facts.cells import MazeMeasure, Measure
from reasoner.facts.grid import OPEN, UNSEEN, WALL, Array, Grid, framed


def measures_of(board: Board, problem: Problem) -> Iterator[Term]:
    """Yield an equation for each of a problem's measures. It gives up where an unseen cell may matter."""
    # A grid is searched from its goal, and steps are wanted from the start.
    grid = Grid(board.grid.cells, board.grid.goal, board.grid.start)
    for fact in problem.scope.facts_of(MazeMeasure):
        if fact.measure != "cells" or (fact.where and "steps" in fact.where.names):
            _need_seen(grid.cells == UNSEEN)
        value = _cells(grid, fact.where or build.TRUE) if fact.measure == "cells" else _SEARCHES[fact.measure](grid)
        yield build.eq(build.name(fact.name), value)


def _need_seen(doubtful: Array) -> None:
    if doubtful.any():
        row, column = np.argwhere(doubtful)[0]
        raise GaveUp(f"cell ({row}, {column}) is unseen, and a measure of the maze needs it")


def _cells(grid: Grid, where: Term) -> int:
    rows, columns = np.indices(grid.cells.shape, float)
    steps = grid.open_search[0].reshape(-1, grid.stride)[1:-1, 1:-1]
    values, condition = {"row": rows, "column": columns, "steps": steps.astype(float)}, holds(Scope().resolve(where))
    with np.errstate(all="ignore"):  # where a division fails, the condition that it brings leaves the cell out
        if_open, if_walls = (
            np.broadcast_to(floats.evaluated(condition, values | {"wall": walls.astype(float)}), walls.shape)
            for walls in (grid.cells == WALL, grid.cells != OPEN)
        )
    _need_seen(if_open != if_walls)
    return int(if_open.sum())


def _routes(grid: Grid) -> int:
    steps, order = (one.tolist() for one in grid.open_search)
    counts, sides = {order[0]: 1}, grid.sides.tolist()
    for place in order[1:]:
        check_time()
        counts[place] = sum(counts[place + side] for side in sides if steps[place + side] == steps[place] - 1)
    return counts.get(grid.ends[0], 0)


def _breach(grid: Grid) -> int:
    # Each step costs a little, as an edge of no weight is no edge.
    costs = framed((grid.cells == WALL) + 0.5 / grid.cells.size, np.inf).ravel()
    return int(np.count_nonzero(grid.flat[cheapest_route(grid, costs)] == WALL))


def _region_sizes(grid: Grid) -> Array:
    return np.bincount(grid.patches(grid.flat == OPEN)[0])[1:]


_SEARCHES: dict[Measure, Callable[[Grid], int]] = {
    "routes": _routes,
    "breach": _breach,
    "farthest": lambda grid: int(grid.open_search[0].max()),
    "largest region": lambda grid: int(_region_sizes(grid).max()),
    "smallest region": lambda grid: int(_region_sizes(grid).min()),
}
