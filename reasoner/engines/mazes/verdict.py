"""The engine's way in: a problem about a maze to a verdict."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import sympy

from reasoner._evidence import Evidence, lazy
from reasoner._problem import Problem
from reasoner._result import Result, Status, make_result
from reasoner._runtime.errors import FactError, quoted
from reasoner._terms import Term, build
from reasoner._terms.answer_text import approximate_text
from reasoner.engines.mazes.answers import Answer, Worlds, exact_value, number, probability
from reasoner.engines.mazes.clashes import Clash
from reasoner.engines.mazes.formulas import columns_of, evaluated, guarded
from reasoner.engines.mazes.losses import error_of_mean
from reasoner.engines.mazes.posed import Posed
from reasoner.facts.base import Fact
from reasoner.facts.cells import QUANTITIES, Cell, Estimate
from reasoner.facts.grid import UNSEEN, WALL, Array
from reasoner.facts.queries import Query, Value

MOST_CANDIDATES = 10


def decide(problem: Problem) -> Result:
    if not any(isinstance(fact, Query) for fact in problem.facts):
        facts = [*problem.facts, *(Value(build.name(name), label=name) for name in QUANTITIES)]
        problem = Problem(facts, timeout=problem.timeout, assume=problem.assume, seed=problem.seed)
    posed = Posed(problem)
    problem.queries = posed.rest.queries
    asked = [_asked(posed, query) for query in problem.queries]
    conditions = [condition for _, condition in posed.stated]
    if posed.clash or not (worlds := Worlds(posed.grid, posed.chances, conditions, problem.seed)).exist:
        return make_result(problem, Status.CONFLICT, None, Clash(problem, posed))

    answers: list[Answer] = []
    values = []
    for query, term in zip(problem.queries, asked, strict=True):
        loss = query.loss if isinstance(query, Estimate) else "absolute"
        parts = [
            probability(worlds, part) if part.sort == "truth" else number(worlds, part, loss)
            for part in (term.args if term.op == "tuple" else [term])
        ]
        shown = tuple(_value(query, part) for part in parts)
        values.append(shown if term.op == "tuple" else shown[0])
        answers += parts
    status = Status.UNIQUE if all(answer.proven for answer in answers) else Status.ESTIMATE
    return make_result(problem, status, values, Weighed(problem, posed, worlds, answers))


def _asked(posed: Posed, query: Query) -> Term:
    if not isinstance(query, Value):
        raise FactError(f"a maze answers a Value or an Estimate, not {quoted(query.describe())}", "unsupported")
    term = posed.rest.goal(query).term
    if any(part.sort not in ("number", "truth") for part in (term.args if term.op == "tuple" else [term])):
        raise FactError(f"a maze answers with numbers and conditions, not {quoted(query.describe())}", "unsupported")
    return guarded(term)


def _value(query: Query, answer: Answer) -> Any:
    if answer.term.sort != "truth" or (isinstance(query, Estimate) and query.loss == "squared"):
        return answer.value
    likely = bool(answer.value > 0.5)
    return sympy.Integer(int(likely)) if isinstance(query, Estimate) else likely


class Weighed(Evidence):
    def __init__(self, problem: Problem, posed: Posed, worlds: Worlds, answers: Sequence[Answer]) -> None:
        super().__init__(problem)
        self.posed, self._worlds, self._answers = posed, worlds, answers
        self._open = [answer for answer in answers if not answer.proven]
        if self._open:
            bounds = tuple(answer.bounds for answer in answers)
            self.bounds = None if None in bounds else bounds if len(bounds) > 1 else bounds[0]
            self.sampling_error = max((one.error for one in answers if one.error is not None), default=None)

    @lazy(tuple)
    def support(self) -> tuple[Fact, ...]:
        stated = [fact for fact, _ in self.posed.stated if not isinstance(fact, Query)]
        return self.posed.maze, *stated, *self.posed.cells.values()

    @lazy(lambda: None)
    def log_evidence(self) -> float | None:
        return self._worlds.log_evidence

    @lazy(lambda: None)
    def distribution(self) -> Mapping[Any, float] | None:
        if len(self._answers) > 1:
            return None
        answer = self._answers[0]
        if answer.proven:
            return {bool(answer.value) if answer.term.sort == "truth" else answer.value: 1.0}
        if answer.term.sort == "truth":
            return dict(zip((False, True), answer.chances, strict=True))
        found: dict[Any, float] = {}
        for example, chance in zip(answer.examples, answer.chances, strict=True):
            value = exact_value(answer.term, self._worlds.sample.measures[example])
            found[value] = found.get(value, 0.0) + float(chance)
        return found

    @lazy(lambda: None)
    def candidates(self) -> tuple[Any, ...] | None:
        every_one_tried = self._open and self._worlds.sample.groups is None
        return (
            tuple(found) if every_one_tried and 0 < len(found := self.distribution or ()) <= MOST_CANDIDATES else None
        )

    def _on_the_grid(self, values: Array, known: Array) -> Array:
        """A value for each cell that was sampled, set among those for the others."""
        spread = np.array(known, values.dtype)
        spread[self._worlds.maze.grid.cells == UNSEEN] = values
        return spread

    def fillings(self, count: int) -> Array:
        """Whole mazes drawn from the sample, true at walls."""
        sample, walls = self._worlds.sample, self._worlds.maze.grid.cells == WALL
        weights, random = sample.weights, np.random.default_rng(self.problem.seed)
        again = sample.groups is None or count > len(weights)
        chosen = sample.fillings(random.choice(len(weights), count, replace=again, p=weights))
        return np.array([self._on_the_grid(row, walls) for row in chosen], bool).reshape(count, *walls.shape)

    @lazy(lambda: None)
    def maps(self) -> tuple[Array, Array] | None:
        """For each cell: its chance of being a wall, and the share of the answer's variance that seeing it removes."""
        sample, cells = self._worlds.sample, self._worlds.maze.grid.cells
        columns, scores = columns_of(sample.measures), [np.ones(len(sample.weights))]
        for answer in self._open:
            values = evaluated(answer.term, columns).astype(float)
            centred = values - values @ sample.weights
            if np.ptp(values) and (variance := centred**2 @ sample.weights) > 0:
                scores.append(centred / np.sqrt(variance))
        moments = sample.expected_walls(np.stack(scores, axis=1))
        walls = moments[:, 0].clip(0, 1)
        explained = (moments[:, 1:] ** 2).sum(axis=1) / np.maximum(walls * (1 - walls), 1e-9) / max(len(scores) - 1, 1)
        return self._on_the_grid(walls, cells == WALL), self._on_the_grid(explained, np.zeros(cells.shape))

    @lazy(lambda: None)
    def posteriors(self) -> Mapping[str, Mapping[Any, float]] | None:
        if not self.posed.unseen or (maps := self.maps) is None:
            return None
        walls = maps[0][self.posed.grid.cells == UNSEEN].tolist()
        return {
            f"({cell.row}, {cell.column})": {"wall": wall, "open": 1 - wall}
            for cell, wall in zip(self.posed.unseen, walls, strict=True)
        }

    @lazy(lambda: None)
    def suggestion(self) -> Fact | None:
        return self.best_look

    @property
    def best_look(self) -> Cell | None:
        if not self._open or (maps := self.maps) is None or not maps[1].any():
            return None
        row, column = divmod(int(maps[1].argmax()), self.posed.maze.width)
        return self.posed.cells[row, column]

    @lazy(tuple)
    def notes(self) -> Sequence[str]:
        return list(self._notes())

    def _notes(self) -> Iterator[str]:
        unseen, left = len(self.posed.chances), len(self._worlds.maze.chances)
        joining = self.posed.joining
        if unseen and joining and all(isinstance(fact, Query) for fact in joining):
            yield "a path is taken to exist, as its length is asked for"
        if unseen > left:
            yield f"the facts leave no choice in {unseen - left} of the {unseen} unseen cells"
        if not self._open:
            yield "every filling of the unseen cells that fits gives this" if unseen else "no cell is unseen"
            return
        sample = self._worlds.sample
        how = "all" if sample.groups is None else "a sample of"
        yield f"weighed over {how} {len(sample.kept):,} fillings that fit"
        if sample.groups is not None and len(self._answers) == 1 and self._open[0].term.sort == "number":
            answer = self._open[0]
            values = evaluated(answer.term, columns_of(sample.measures))
            likeliest = 1.0 * (values == values[answer.examples[int(np.argmax(answer.chances))]])
            error = error_of_mean(likeliest, sample.weights, sample.groups)
            yield f"the greatest probability below has a standard error of {error:.1%}"
        if (cell := self.best_look) is not None and self.maps is not None:
            share = approximate_text(sympy.Float(100 * self.maps[1][cell.row, cell.column]), 2)
            yield f"most worth looking at: cell ({cell.row}, {cell.column}), which holds {share}% of the variance"
