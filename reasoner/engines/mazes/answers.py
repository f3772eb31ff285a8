"""What the fillings say of one asked number or condition."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import attrs
import numpy as np
import sympy

from reasoner._runtime.deadline import GaveUp, check_time
from reasoner._terms import Term, build
from reasoner._terms.intervals import enclosure, settled
from reasoner._terms.symbolic import value_of
from reasoner.engines.mazes.blocks import key_for
from reasoner.engines.mazes.bounds import Narrowed, narrowed
from reasoner.engines.mazes.formulas import JOINED, columns_of, evaluated
from reasoner.engines.mazes.losses import best_estimate, error_of_mean, sampling_error
from reasoner.engines.mazes.posed import conditions_of
from reasoner.engines.mazes.sampling import Sample
from reasoner.engines.mazes.weighing import weighed
from reasoner.facts.cells import CONNECTED, Loss
from reasoner.facts.grid import Array, Grid

# An outcome seen fewer times than this has its probability worked out by conditioning on it.
_TOO_FEW_SEEN = 100


class Worlds:
    """The fillings of a maze that meet some conditions. Nothing is drawn until it is needed."""

    def __init__(self, grid: Grid, chances: Array, conditions: Sequence[Term], seed: int) -> None:
        self.grid, self.chances, self.conditions, self.seed = grid, chances, conditions_of(conditions), seed
        self._narrowed = narrowed(grid, chances, self.conditions)

    def given(self, condition: Term) -> Worlds:
        return Worlds(self.grid, self.chances, [*self.conditions, condition], self.seed + 1)

    @cached_property
    def _sample(self) -> Sample | None:
        return None if self._narrowed is None else weighed(self._narrowed, self.conditions, key_for(self.seed))

    @property
    def exist(self) -> bool:
        """Proven either way, or else `GaveUp`."""
        return self._narrowed is not None and (set(self.conditions) <= {JOINED} or self._sample is not None)

    @property
    def maze(self) -> Narrowed:
        assert self._narrowed is not None
        return self._narrowed

    @property
    def sample(self) -> Sample:
        assert self._sample is not None
        return self._sample

    @property
    def log_evidence(self) -> float:
        return float(self.maze.log_forced + self.sample.log_evidence)


@attrs.frozen
class Answer:
    """`chances` has the probability of each value met, and `examples` a filling of the sample that gives it."""

    term: Term
    value: Any
    proven: bool = False
    bounds: Any = None
    error: float | None = None
    chances: Sequence[float] | Array = ()
    examples: Sequence[int] | Array = ()


def exact_value(term: Term, measures: Array) -> Any:
    check_time()
    columns = columns_of(measures[None])
    known = {name: build.number(int(column[0])) for name, column in columns.items()}
    return value_of(settled(build.substitute(term, known | {CONNECTED: build.truth(bool(columns[CONNECTED][0]))})))


def number(worlds: Worlds, term: Term, loss: Loss) -> Answer:
    simple = worlds.maze.simplified(term)
    if not simple.names:
        return Answer(term, value_of(simple), proven=True, bounds=sympy.Interval(value_of(simple), value_of(simple)))
    sample = worlds.sample
    values, examples, which = np.unique(
        evaluated(term, columns_of(sample.measures)), return_index=True, return_inverse=True
    )
    if not np.isfinite(values).all():
        raise GaveUp(f"the values of {term} are too large to weigh")
    chances = np.bincount(which, sample.weights)

    def exact(at: int) -> Any:
        return exact_value(term, sample.measures[examples[at]])

    best = best_estimate(values, chances, loss)
    value = sympy.Float(best) if loss == "squared" else exact(int(np.searchsorted(values, best)))
    if sample.groups is None:
        least, greatest = exact(0), exact(-1)
        proven = least == greatest
        return Answer(
            term, least if proven else value, proven, sympy.Interval(least, greatest), None, chances, examples
        )
    ends = enclosure(simple, worlds.maze.exact_ranges)
    bounds = ends and sympy.Interval(*map(sympy.Rational, ends))
    error = sampling_error(values, which, sample.weights, sample.groups, loss)
    return Answer(term, value, False, bounds, error, chances, examples)


def probability(worlds: Worlds, condition: Term) -> Answer:
    """The value is the probability that the condition holds, and `chances` those of its failing and holding."""
    simple = worlds.maze.simplified(condition)
    if simple.op == "truth":
        return Answer(condition, sympy.Integer(int(simple.atom)), proven=True)
    sample = worlds.sample
    holds = evaluated(condition, columns_of(sample.measures))
    rarer = bool(2 * holds.sum() < len(holds))
    seen = int(np.count_nonzero(holds == rarer))
    share, error = sympy.Float(sample.weights[holds == rarer].sum()), None
    if sample.groups is None and not seen:
        return Answer(condition, sympy.Integer(int(not rarer)), proven=True)
    if sample.groups is not None:
        error = error_of_mean(1.0 * holds, sample.weights, sample.groups)
    if sample.groups is not None and seen < _TOO_FEW_SEEN:
        try:
            rare = worlds.given(condition if rarer else build.negate(condition))
            if not rare.exist:
                return Answer(condition, sympy.Integer(int(not rarer)), proven=True)
            share = sympy.exp(sympy.Float(min(rare.log_evidence - worlds.log_evidence, 0)))
            error = float(share) * math.hypot(rare.sample.relative_error, sample.relative_error)
        except GaveUp:
            check_time()
            error = max(error or 0, 1 / len(holds))  # no such filling was found, so the count stands
    chances = (1 - share, share) if rarer else (share, 1 - share)
    return Answer(condition, chances[1], False, sympy.Interval(0, 1), error, tuple(map(float, chances)))
