"""The back end for a maze, and its evidence."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import sympy

from reasoner._problem import Problem, parts_of
from reasoner._runtime.deadline import GaveUp
from reasoner._terms import Term, build
from reasoner._terms.answer_text import approximate_text
from reasoner.engines import exact
from reasoner.engines.backend import Evidence, NoWorld, Part, Survey, lazy
from reasoner.engines.definitions import assembled
from reasoner.engines.losses import error_of_mean
from reasoner.engines.mazes.board import Board
from reasoner.engines.mazes.clashes import MazeClash, joining
from reasoner.engines.mazes.estimates import Guess, certain, of_outcomes, of_term
from reasoner.engines.mazes.fillings import Fillings
from reasoner.engines.mazes.formulas import values_in
from reasoner.engines.mazes.linking import Linked
from reasoner.facts import Cell, Fact, Query
from reasoner.facts.grid import UNSEEN, WALL, Array

MOST_CANDIDATES = 10


def accepts(part: Part) -> bool:
    return part.problem.maze is not None


def survey(part: Part) -> Survey | NoWorld:
    problem = part.problem
    assert problem.maze
    board, weighs = Board(problem.maze, problem.scope.facts_of(Cell)), not part.asks_possibilities
    if board.clash or not (fillings := (linked := Linked(board, problem if weighs else problem.asking([]))).fillings):
        return NoWorld(MazeClash(problem, board))
    if not weighs:
        return _possibilities(part, fillings)
    if linked.open_case is not None:
        return Survey([False] * len(problem.goals), (), linked.open_case, Sampled(problem, board, fillings, []))
    losses = [goal.loss for goal in problem.goals for _ in parts_of(goal.term)]
    if linked.outcomes is None:
        guesses = [of_term(fillings, *pair) for pair in zip(linked.reduced.asked, losses, strict=True)]
    else:
        guesses = [
            certain(column[0])
            if linked.complete and len(set(column)) == 1
            else of_outcomes(fillings.sample, column, linked.which, loss)
            for column, loss in zip(zip(*linked.outcomes, strict=True), losses, strict=True)
        ]
    values, proofs = (one.value for one in guesses), (one.proven for one in guesses)
    proven = [all([next(proofs) for _ in parts_of(goal.term)]) for goal in problem.goals]  # noqa: C419 (it takes each)
    evidence = Sampled(problem, board, fillings, guesses, linked.posteriors)
    return Survey(proven, [assembled(goal.term, values) for goal in problem.goals], evidence=evidence)


def _pins(values: Mapping[str, Term], problem: Problem) -> list[Term]:
    return [build.eq(problem.domains.variable(name), value) for name, value in values.items()]


def _possibilities(part: Part, fillings: Fillings) -> Survey | NoWorld:
    """Sets, counts and extremes, from a table of the numbers that the maze can have."""
    problem, sample = part.problem, fillings.sample
    if sample.groups is not None:
        raise GaveUp("a set, count or extreme needs every filling of the maze, and there are too many to try")
    rows = (build.all_of(*_pins(values_in(row), problem)) for row in np.unique(sample.measures, axis=0))
    found = exact.survey(Part(problem.assuming("", [build.any_of(*rows)])))
    return found._replace(evidence=Evidence(problem))


class Sampled(Evidence):
    def __init__(
        self, problem: Problem, board: Board, fillings: Fillings, guesses: Sequence[Guess], others: Any = ()
    ) -> None:
        super().__init__(problem)
        self.board, self._fillings, self._guesses, self._others = board, fillings, guesses, dict(others)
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
        return _pins(values_in(self._fillings.sample.measures[0]), self.problem)

    @lazy(0.0)
    def chance(self) -> float:
        losses = (goal.loss for goal in self.problem.goals for _ in parts_of(goal.term))
        named = [guess for guess, loss in zip(self._guesses, losses, strict=False) if not (loss or guess.proven)]
        hits = np.all([guess.scores == guess.score for guess in named], axis=0)
        return min(float(self._fillings.sample.weights @ hits), 1.0) if named else 1.0

    @lazy()
    def distribution(self) -> Mapping[Any, float] | None:
        if len(self._guesses) != 1:
            return None if self._guesses else {(): 1.0}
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
        return tuple(found) if found and len(found) <= MOST_CANDIDATES else None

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
        walls = maps[0][self.board.grid.cells == UNSEEN].tolist()
        return self._others | {
            f"({cell.row}, {cell.column})": {"wall": wall, "open": 1 - wall}
            for cell, wall in zip(self.board.unseen, walls, strict=True)
        }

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
