"""The evidence when no filling fits."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from reasoner._evidence import Evidence, lazy
from reasoner._problem import Problem
from reasoner._runtime.deadline import GaveUp
from reasoner.engines import cores
from reasoner.engines.conflicts import LEAST_DOUBT
from reasoner.engines.mazes.answers import Worlds
from reasoner.engines.mazes.bounds import proven_ranges
from reasoner.engines.mazes.formulas import JOINED
from reasoner.engines.mazes.posed import Posed, conditions_of
from reasoner.engines.mazes.routes import cheapest_route, separating_walls
from reasoner.facts.base import Fact
from reasoner.facts.grid import WALL, framed
from reasoner.facts.queries import Query


def _cost(fact: Fact) -> float:
    """Of withdrawing a fact. A query is never the one to blame."""
    return math.inf if isinstance(fact, Query) else 1e-3 - math.log(max(1 - fact.source.confidence, LEAST_DOUBT))


class Clash(Evidence):
    """Where start and goal are parted, the walls are named. Any other clash is between formulas and all the cells."""

    log_evidence = -math.inf

    def __init__(self, problem: Problem, posed: Posed) -> None:
        super().__init__(problem)
        self.posed = posed
        self._parted = bool(posed.joining) and not posed.grid.can_connect

    def _test(self, positions: Sequence[int]) -> list[int] | None:
        posed = self.posed
        worlds = Worlds(posed.grid, posed.chances, [posed.stated[at][1] for at in positions], self.problem.seed)
        return None if worlds.exist else list(positions)

    @lazy(list)
    def _formulas(self) -> list[int]:
        return cores.minimal_clash(self._test, range(len(self.posed.stated)))

    @lazy(tuple)
    def conflict(self) -> tuple[Fact, ...]:
        posed = self.posed
        if posed.clash:
            return posed.clash
        if self._parted:
            walls = (posed.cells[posed.grid.cell_at(place)] for place in separating_walls(posed.grid))
            return posed.maze, posed.joining[0], *walls
        return posed.maze, *(posed.stated[at][0] for at in self._formulas)

    @lazy(tuple)
    def repair(self) -> tuple[Fact, ...]:
        posed = self.posed
        if posed.clash:
            return (min((fact for fact in reversed(posed.clash) if fact is not posed.maze), key=_cost),)
        costs = [_cost(fact) for fact, _ in posed.stated]
        formulas = tuple(posed.stated[at][0] for at in cores.cheapest_repair(self._test, costs, self._formulas))
        return min(self._breach() or formulas, formulas, key=lambda facts: sum(map(_cost, facts)))

    def _breach(self) -> tuple[Fact, ...]:
        """The least trusted walls without which every fact would hold, if connection is all that fails."""
        posed, grid = self.posed, self.posed.grid
        if not self._parted:
            return ()
        costs = np.zeros(grid.cells.shape)
        for row, column in np.argwhere(grid.cells == WALL).tolist():
            costs[row, column] = _cost(posed.cells[row, column])
        route = cheapest_route(grid, framed(costs, np.inf).ravel())
        walls = tuple(posed.cells[grid.cell_at(place)] for place in route if grid.flat[place] == WALL)
        gone = {(wall.row, wall.column) for wall in walls}
        mended = Posed(Problem([*posed.rest.facts, *(cell for at, cell in posed.cells.items() if at not in gone)]))
        try:
            fits = Worlds(mended.grid, mended.chances, [term for _, term in mended.stated], self.problem.seed).exist
        except GaveUp:
            return ()
        return walls if fits else ()

    @lazy(tuple)
    def notes(self) -> Sequence[str]:
        posed = self.posed
        if posed.clash:
            return ()
        if self._parted:
            count = len(self.conflict) - 2
            walls = "this wall parts" if count == 1 else f"these {count} walls part"
            return [f"{walls} the start from the goal, whatever the unseen cells are"]
        terms = [posed.stated[at][1] for at in self._formulas]
        ranges = proven_ranges(posed.grid, JOINED in conditions_of(terms))
        return [
            f"the cells make {name} {low}" if low == high else f"the cells put {name} between {low} and {high}"
            for name, (low, high) in ranges.items()
            if any(name in term.names for term in terms)
        ]
