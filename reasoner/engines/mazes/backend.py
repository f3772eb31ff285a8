"""The back end for a maze, with the evidence of its sample or of a clash."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import attrs
import numpy as np
import sympy

from reasoner._problem import MAX_CANDIDATES, Problem, parts_of
from reasoner._runtime import GaveUp
from reasoner._terms import Term, approximate_text, build
from reasoner.engines import exact
from reasoner.engines.backend import Evidence, NoWorld, Part, Survey, lazy
from reasoner.engines.conflicts import cheapest_repair, cost_of, doubting, minimal_clash, with_declarations
from reasoner.engines.definitions import assembled
from reasoner.engines.losses import error_of_mean
from reasoner.engines.mazes.board import Board
from reasoner.engines.mazes.bounds import cheapest_route, proven_ranges, separating_walls
from reasoner.engines.mazes.fillings import Fillings, Guess, Linked, of_outcomes, of_term
from reasoner.engines.mazes.measures import measures_of
from reasoner.engines.mazes.sampling import values_in
from reasoner.facts import Cell, Fact, Query
from reasoner.facts.cells import JOINED
from reasoner.facts.grid import UNSEEN, WALL, Array, framed

Tables = dict[str, Any]


def accepts(part: Part) -> bool:
    return part.problem.maze is not None


def survey(part: Part) -> Survey | NoWorld:
    problem = part.problem
    assert problem.maze
    board, weighs = Board(problem.maze, problem.cells), not part.asks_possibilities
    if board.clash or not (fillings := (linked := Linked(board, problem if weighs else problem.asking([]))).fillings):
        return NoWorld(MazeClash(problem, board))
    if not weighs:
        return _possibilities(part, board, fillings)
    if linked.open_case is not None:
        return Survey([False] * len(problem.goals), (), linked.open_case, Sampled(problem, board, fillings, [], {}))
    losses = [goal.loss for goal in problem.goals for _ in parts_of(goal.term)]
    if linked.outcomes is None:
        guesses = [of_term(fillings, *pair) for pair in zip(linked.reduced.asked, losses, strict=True)]
    else:
        pairs = zip(zip(*linked.outcomes, strict=True), losses, strict=True)
        guesses = [of_outcomes(fillings.sample, column, linked.which, loss, linked.complete) for column, loss in pairs]
    values, proofs = (one.value for one in guesses), (one.proven for one in guesses)
    proven = [all([next(proofs) for _ in parts_of(goal.term)]) for goal in problem.goals]  # noqa: C419 (it takes each)
    evidence = Sampled(problem, board, fillings, guesses, linked.posteriors)
    return Survey(proven, [assembled(goal.term, values) for goal in problem.goals], evidence=evidence)


def _possibilities(part: Part, board: Board, fillings: Fillings) -> Survey | NoWorld:
    """Sets, counts and extremes, from a table of the numbers that the maze can have."""
    problem, sample = part.problem, fillings.sample
    if sample.groups is not None:
        raise GaveUp("a set, count or extreme needs every filling of the maze, and there are too many to try")
    rows = (build.all_of(*problem.domains.pins(values_in(row))) for row in np.unique(sample.measures, axis=0))
    known = problem.assuming("", [build.any_of(*rows), *measures_of(board, problem)])
    return exact.survey(Part(known))._replace(evidence=Evidence(problem))


class Sampled(Evidence):
    def __init__(self, problem: Problem, board: Board, fillings: Fillings, guesses: list[Guess], more: Tables) -> None:
        super().__init__(problem)
        self.board, self._fillings, self._guesses, self._others = board, fillings, guesses, more
        self._scores = [guess.scores for guess in guesses if guess.scores is not None]
        self.implied = fillings.maze.implied
        bounds = tuple(guess.bounds for guess in guesses)
        self.bounds = None if None in bounds or not bounds else bounds if len(bounds) > 1 else bounds[0]
        self.sampling_error = max((guess.error for guess in guesses if guess.error is not None), default=None)

    @lazy()
    def log_evidence(self) -> float | None:
        return self._fillings.log_evidence

    @lazy(())
    def example(self) -> Sequence[Term]:
        return self.problem.domains.pins(values_in(self._fillings.sample.measures[0]))

    @lazy(0.0)
    def chance(self) -> float:
        losses = (goal.loss for goal in self.problem.goals for _ in parts_of(goal.term))
        named = [guess for guess, loss in zip(self._guesses, losses, strict=False) if not (loss or guess.proven)]
        hits = np.all([guess.scores == guess.score for guess in named], axis=0)
        return min(float(self._fillings.sample.weights @ hits), 1.0) if named else 1.0

    @lazy()
    def distribution(self) -> Mapping[Any, float] | None:
        if len(self._guesses) != 1:
            return None
        if (guess := self._guesses[0]).scores is None or guess.chances:
            return guess.chances or {guess.value: 1.0}
        found: dict[Any, float] = {}
        _, examples, which = np.unique(guess.scores, return_index=True, return_inverse=True)
        for value, chance in zip(
            map(guess.exact, examples), np.bincount(which, self._fillings.sample.weights), strict=True
        ):
            found[value] = found.get(value, 0.0) + float(chance)
        return found

    @lazy()
    def candidates(self) -> tuple[Any, ...] | None:
        found = self._scores and self._fillings.sample.groups is None and self.distribution
        return tuple(found) if found and len(found) <= MAX_CANDIDATES else None

    def _on_the_grid(self, values: Array, known: Array) -> Array:
        """A value for each cell that was sampled, set among those for the others."""
        spread = np.array(known, values.dtype)
        spread[self._fillings.maze.grid.cells == UNSEEN] = values
        return spread

    def fillings(self, count: int) -> Array:
        """Whole mazes drawn from the sample, true at walls."""
        sample, walls = self._fillings.sample, self._fillings.maze.grid.cells == WALL
        weights, random = sample.weights, np.random.default_rng(self.problem.options.seed)
        again = sample.groups is None or count > len(weights)
        chosen = sample.fillings(random.choice(len(weights), count, replace=again, p=weights))
        return np.array([self._on_the_grid(row, walls) for row in chosen], bool).reshape(count, *walls.shape)

    @lazy()
    def maps(self) -> tuple[Array, Array] | None:
        """For each cell: its chance of being a wall, and the share of the answer's variance that seeing it removes."""
        sample, cells = self._fillings.sample, self._fillings.maze.grid.cells
        scores = [np.ones(len(sample.weights))]
        for values in self._scores:
            centred = values - values @ sample.weights
            if np.ptp(values) and (variance := centred**2 @ sample.weights) > 0:
                scores.append(centred / np.sqrt(variance))
        moments = sample.expected_walls(np.stack(scores, axis=1))
        walls = moments[:, 0].clip(0, 1)
        explained = (moments[:, 1:] ** 2).sum(axis=1) / np.maximum(walls * (1 - walls), 1e-9) / max(len(scores) - 1, 1)
        return self._on_the_grid(walls, cells == WALL), self._on_the_grid(explained, np.zeros(cells.shape))

    @lazy()
    def posteriors(self) -> Mapping[str, Mapping[Any, float]] | None:
        if not self.board.unseen or (maps := self.maps) is None:
            return self._others or None
        pairs = zip(self.board.unseen, maps[0][self.board.grid.cells == UNSEEN].tolist(), strict=True)
        return self._others | {f"({cell.row}, {cell.column})": {"wall": wall, "open": 1 - wall} for cell, wall in pairs}

    @lazy()
    def suggestion(self) -> Fact | None:
        if not self._scores or (maps := self.maps) is None or not maps[1].any():
            return None
        row, column = divmod(int(maps[1].argmax()), self.board.maze.width)
        return self.board.cells[row, column]

    @lazy(())
    def notes(self) -> Sequence[str]:
        return list(self._notes()) if self._guesses else ()

    def _notes(self) -> Iterator[str]:
        unseen, left = len(self.board.chances), len(self._fillings.maze.chances)
        if unseen and (joins := joining(self.problem)) and all(isinstance(fact, Query) for fact in joins):
            yield "a path is taken to exist, as its length is asked for"
        if unseen > left:
            yield f"the facts leave no choice in {unseen - left} of the {unseen} unseen cells"
        if not self._scores:
            yield "every filling of the unseen cells that fits gives this" if unseen else "no cell is unseen"
            return
        sample = self._fillings.sample
        how = "all" if sample.groups is None else "a sample of"
        yield f"weighed over {how} {len(np.unique(sample.kept)):,} fillings that fit"
        if sample.groups is not None and len(self._guesses) == 1 and not self._guesses[0].chances:
            which = np.unique(self._scores[0], return_inverse=True)[1]
            likeliest = which == np.bincount(which, sample.weights).argmax()
            error = error_of_mean(1.0 * likeliest, sample.weights, sample.groups)
            yield f"the greatest probability below has a standard error of {error:.1%}"
        if isinstance(cell := self.suggestion, Cell) and self.maps is not None:
            share = approximate_text(sympy.Float(100 * self.maps[1][cell.row, cell.column]), 2)
            yield f"most worth looking at: cell ({cell.row}, {cell.column}), which holds {share}% of the variance"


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
        linked = Linked(self.board, attrs.evolve(self.problem, constraints=constraints))
        return None if linked.fillings else list(positions)

    @lazy(())
    def _formulas(self) -> list[int]:
        return minimal_clash(self._test, self._stated)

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
        formulas = tuple(self.problem.facts[at] for at in cheapest_repair(self._test, costs, self._formulas))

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
