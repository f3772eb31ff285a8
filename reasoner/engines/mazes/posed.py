"""A problem's facts as a grid, chances and conditions."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from reasoner._problem import Problem
from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import FactError, quoted
from reasoner._terms import Term, build
from reasoner._terms.guards import defined
from reasoner.engines.mazes.formulas import JOINED, guarded, has_value
from reasoner.engines.mazes.own_prior import own_chances
from reasoner.facts.base import Fact
from reasoner.facts.cells import CONNECTED, QUANTITIES, Cell, Maze
from reasoner.facts.grid import OPEN, UNSEEN, WALL, Array, Grid
from reasoner.facts.queries import Query

# A learnt or estimated chance is never certain.
LEAST_CHANCE = 1e-6


def _state(cell: Cell) -> int:
    if cell.state == "wall" or cell.chance == 1:
        return WALL
    return OPEN if cell.state == "open" or cell.chance == 0 else UNSEEN


class Posed:
    """`cells` has the fact that says most about each cell. `clash` is two facts that disagree on one, if any do."""

    def __init__(self, problem: Problem) -> None:
        # Cells bring no formulas, and there can be a million of them.
        self.rest = Problem([fact for fact in problem.facts if not isinstance(fact, Cell)])
        mazes = self.rest.scope.facts_of(Maze)
        if len(mazes) != 1:
            raise FactError(f"a problem about a maze needs one Maze fact, not {len(mazes)}", "bad_fact")
        self.maze = mazes[0]
        self.cells: dict[tuple[int, int], Cell] = {}
        self.clash: tuple[Fact, ...] = ()
        for at, fact in enumerate(problem.facts):
            if isinstance(fact, Cell):
                self._add(fact)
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

    @cached_property
    def stated(self) -> list[tuple[Fact, Term]]:
        """Each fact that restricts the fillings, with its condition. Asking for a path's length supposes a path."""
        found = []
        for fact, constraint in zip(self.rest.facts, self.rest.constraints, strict=True):
            terms = [constraint]
            if isinstance(fact, Query):
                asked = self.rest.goal(fact).term
                constraint = build.TRUE if asked.sort == "truth" else build.all_of(defined(asked), has_value(asked))
                terms.append(asked)
            if strangers := build.tuple_of(*terms).names - {*QUANTITIES, CONNECTED}:
                known = f"{', '.join(QUANTITIES)} and {CONNECTED}"
                raise FactError(f"a maze's formulas can use {known}, not {quoted(min(strangers))}", "bad_fact")
            if constraint != build.TRUE:
                found.append((fact, guarded(constraint)))
        return found

    @property
    def joining(self) -> list[Fact]:
        """The facts that need start and goal to be connected."""
        return [fact for fact, condition in self.stated if JOINED in conditions_of([condition])]


def conditions_of(terms: Iterable[Term]) -> list[Term]:
    return [part for part in dict.fromkeys(build.conjuncts(terms)) if part != build.TRUE]
