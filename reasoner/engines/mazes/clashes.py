"""The evidence when no filling fits."""

import math
from collections.abc import Sequence

import attrs
import numpy as np

from reasoner._problem import Problem
from reasoner._runtime.deadline import GaveUp
from reasoner._terms import build
from reasoner.engines import cores
from reasoner.engines.backend import Evidence, lazy
from reasoner.engines.conflicts import cost_of, doubting, with_declarations
from reasoner.engines.mazes.board import Board
from reasoner.engines.mazes.bounds import proven_ranges
from reasoner.engines.mazes.linking import Linked
from reasoner.engines.mazes.routes import cheapest_route, separating_walls
from reasoner.facts import Fact, Query
from reasoner.facts.cells import JOINED
from reasoner.facts.grid import WALL, framed


def joining(problem: Problem) -> list[Fact]:
    """Return the facts that need start and goal to be connected."""
    pairs = zip(problem.facts, problem.constraints, strict=True)
    return [fact for fact, one in pairs if one.names and JOINED in build.conjuncts([one])]


class MazeClash(Evidence):
    """Where start and goal are parted, the walls are named. Any other clash is between formulas and all the cells."""

    def __init__(self, problem: Problem, board: Board) -> None:
        super().__init__(problem.asking([]))
        self.board = board
        self._parted = bool(joining(problem)) and not board.grid.can_connect
        self._stated = [at for at, one in enumerate(problem.constraints) if one is not build.TRUE]

    def _test(self, positions: Sequence[int]) -> list[int] | None:
        kept = set(positions)
        constraints = tuple(one if at in kept else build.TRUE for at, one in enumerate(self.problem.constraints))
        return (
            None if Linked(self.board, attrs.evolve(self.problem, constraints=constraints)).fillings else [*positions]
        )

    @lazy(())
    def _formulas(self) -> list[int]:
        return cores.minimal_clash(self._test, self._stated)

    @lazy(())
    def conflict(self) -> tuple[Fact, ...]:
        problem, board = self.problem, self.board
        if board.clash:
            return board.clash
        if self._parted:
            walls = (board.cells[board.grid.cell_at(place)] for place in separating_walls(board.grid))
            return board.maze, joining(problem)[0], *walls

        def suffice(some: list[Fact]) -> bool:
            return not Linked(board, Problem.of([board.maze, *some], problem.options, asking=False)).fillings

        declarers = [at for at in problem.declarers_of(self._formulas) if problem.facts[at] is not board.maze]
        return board.maze, *(problem.facts[at] for at in with_declarations(problem, self._formulas, declarers, suffice))

    @lazy(())
    def repair(self) -> tuple[Fact, ...]:
        if self.board.clash:
            return (min((fact for fact in reversed(self.board.clash) if fact is not self.board.maze), key=doubting),)
        costs = {at: cost_of(self.problem, at) for at in self._stated}
        formulas = tuple(self.problem.facts[at] for at in cores.cheapest_repair(self._test, costs, self._formulas))

        def cost(facts: Sequence[Fact]) -> float:
            return sum(math.inf if isinstance(fact, Query) else doubting(fact) for fact in facts)

        return min(self._breach() or formulas, formulas, key=cost)

    def _breach(self) -> tuple[Fact, ...]:
        """Return the least trusted walls without which every fact would hold, if connection is all that fails."""
        board, grid = self.board, self.board.grid
        if not self._parted:
            return ()
        costs = np.zeros(grid.cells.shape)
        for row, column in np.argwhere(grid.cells == WALL).tolist():
            costs[row, column] = doubting(board.cells[row, column])
        route = cheapest_route(grid, framed(costs, np.inf).ravel())
        walls = {grid.cell_at(place): board.cells[grid.cell_at(place)] for place in route if grid.flat[place] == WALL}
        mended = Board(board.maze, (cell for at, cell in board.cells.items() if at not in walls))
        try:
            return tuple(walls.values()) if Linked(mended, self.problem).fillings else ()
        except GaveUp:
            return ()

    @lazy(())
    def notes(self) -> Sequence[str]:
        if self.board.clash:
            return ()
        if self._parted:
            count = len(self.conflict) - 2
            walls = "this wall parts" if count == 1 else f"these {count} walls part"
            return [f"{walls} the start from the goal, whatever the unseen cells are"]
        stated = build.all_of(*(self.problem.constraints[at] for at in self._formulas))
        return [
            f"the cells make {name} {low}" if low == high else f"the cells put {name} between {low} and {high}"
            for name, (low, high) in proven_ranges(self.board.grid, JOINED in build.conjuncts([stated])).items()
            if name in stated.names
        ]
