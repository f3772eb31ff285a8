"""Exact inference over digits' probabilities, and reading rows of digits."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import reasoner
from reasoner.adapters.scenes import scene_named
from reasoner.chances import CompiledProblem
from reasoner.facts import Chance

from .timing import QUICK, ratio, tesseract_ratio

Floats = NDArray[np.float64]
ROWS = 1000


def _tables(*shape: int) -> Floats:
    return np.random.default_rng(0).dirichlet(np.ones(10), shape)


def _digits(count: int) -> list[Chance]:
    return [Chance(f"d{at}", table) for at, table in enumerate(_tables(count))]


def _over(total: str, count: int) -> str:
    return f"{total}({', '.join(f'd{at}' for at in range(count))})"


def _numpy_for(total: str) -> Callable[[Floats], Floats]:
    """Plain numpy for this one case: each step is a few shifted multiply-adds along the rows."""
    join = np.add if total == "sum" else np.multiply
    values, steps = np.arange(10), []
    for _ in range(3):
        values, places = np.unique(join.outer(np.arange(10), values), return_inverse=True)
        steps.append((len(values), places.reshape(10, -1)))

    def distribution(tables: Floats) -> Floats:
        columns = np.ascontiguousarray(tables.transpose(1, 2, 0))
        so_far = columns[0]
        for column, (count, places) in zip(columns[1:], steps, strict=True):
            following = np.zeros((count, len(tables)))
            for digit in range(10):
                if total == "sum":
                    following[digit : digit + len(so_far)] += so_far * column[digit]
                elif digit:
                    following[places[digit]] += so_far * column[digit]
                else:
                    following[0] += column[0]
            so_far = following
        return so_far.T

    return distribution


class FourDigits:
    params = ("sum", "product")
    param_names = ("total",)

    def setup(self, total: str) -> None:
        self.problem, self.tables = CompiledProblem(_digits(4), _over(total, 4)), _tables(ROWS, 4)
        self.peer = _numpy_for(total)
        np.testing.assert_allclose(self.problem.distribution(self.tables), self.peer(self.tables))

    def time_distributions_of_1000(self, total: str) -> None:
        self.problem.distribution(self.tables)

    def track_ratio_to_numpy(self, total: str) -> float:
        return ratio(lambda: self.problem.distribution(self.tables), lambda: self.peer(self.tables), repeat=51)


class LongSum:
    params = (40, 400)
    param_names = ("digits",)

    def setup(self, digits: int) -> None:
        self.facts = _digits(digits)
        reasoner.solve(self.facts[:2], "d0 + d1")

    def time_solve(self, digits: int) -> None:
        reasoner.solve(self.facts, _over("sum", digits), timeout=None)

    def peakmem_solve(self, digits: int) -> None:
        self.time_solve(digits)


class Addition:
    params = (15, 150)
    param_names = ("digits",)

    def setup(self, digits: int) -> None:
        places = " + ".join(f"{10**at}*(d{2 * at} + d{2 * at + 1})" for at in range(digits))
        self.facts: list[Any] = [*_digits(2 * digits), f"total = {places}"]
        self.problem, self.tables = CompiledProblem(self.facts, given="total"), _tables(100, 2 * digits)
        self.given = {"total": [10**digits // divisor for divisor in range(1, 101)]}
        self.time_gradients_of_100(digits)

    def time_compile(self, digits: int) -> None:
        CompiledProblem(self.facts, given="total")

    def time_gradients_of_100(self, digits: int) -> None:
        self.problem.gradient(self.tables, self.given)


class Rows:
    def setup(self) -> None:
        self.examples = [scene_named("ledger").generate(seed) for seed in range(10 if QUICK else 100)]
        self.time_ask()

    def time_ask(self) -> None:
        reasoner.ask(self.examples[0].question, self.examples[0].image)

    def track_ratio_to_tesseract(self) -> float:
        return tesseract_ratio(self.examples[:9])

    def track_accuracy(self) -> float:
        def is_right(example: Any) -> bool:
            try:
                return bool(reasoner.ask(example.question, example.image).answer == example.answer)
            except reasoner.ReasonerError:
                return False

        return math.fsum(map(is_right, self.examples)) / len(self.examples)
