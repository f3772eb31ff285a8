"""What the fillings say of one asked number, condition or word."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import sympy

from reasoner._runtime.deadline import GaveUp, check_time
from reasoner._terms import Term, build
from reasoner._terms.intervals import enclosure, settled
from reasoner._terms.symbolic import value_of
from reasoner.engines.losses import as_float, error_of_mean, estimate, sampling_error
from reasoner.engines.mazes.fillings import Fillings
from reasoner.engines.mazes.formulas import columns_of, evaluated, values_in
from reasoner.engines.mazes.sampling import Sample
from reasoner.facts.grid import Array
from reasoner.facts.queries import Loss

# An outcome seen fewer times than this has its probability worked out by conditioning on it.
_TOO_FEW_SEEN = 100


class Guess(NamedTuple):
    """`scores` has a float for each filling of the sample, and `exact` its exact value. Proof may need neither."""

    value: Any
    proven: bool = False
    bounds: Any = None
    error: float | None = None
    scores: Array | None = None
    exact: Callable[[int], Any] = int
    # The score of `value`, unless that is a mean; and the probabilities, where they are finer than the sample.
    score: float = math.nan
    chances: dict[Any, float] | None = None


def _exact_value(term: Term, measures: Array, at: int) -> Any:
    check_time()
    return value_of(settled(build.substitute(term, values_in(measures[at]))))


def certain(value: Any) -> Guess:
    return Guess(value, True, sympy.Interval(value, value) if getattr(value, "is_number", False) else None)


def _weighed(sample: Sample, scores: Array, exact: Callable[[int], Any], loss: Loss | None) -> Guess:
    """With no loss, it is the most probable value."""
    values, examples, which = np.unique(scores, return_index=True, return_inverse=True)
    chances, error, bounds = np.bincount(which, sample.weights), None, None
    best = estimate(values, chances, loss, int) if loss else int(chances.argmax())
    if sample.groups is None:
        if (least := exact(examples[0])) == (greatest := exact(examples[-1])):
            return certain(least)
        bounds = sympy.Interval(least, greatest) if isinstance(least, sympy.Expr) and least.is_number else None
    elif loss:
        error = sampling_error(values, which, sample.weights, sample.groups, loss)
    else:
        error = error_of_mean(1.0 * (which == best), sample.weights, sample.groups)
    value, score = (best, math.nan) if loss == "squared" else (exact(examples[best]), values[best])
    return Guess(value, False, bounds, error, scores, exact, score)


def of_outcomes(sample: Sample, outcomes: Sequence[Any], which: Array, loss: Loss | None) -> Guess:
    """For a quantity that is `outcomes[which[k]]` in filling k."""
    is_number = loss or all(getattr(one, "is_number", False) for one in outcomes)
    codes: dict[Any, int] = {}
    scores = np.array([as_float(one) if is_number else codes.setdefault(one, len(codes)) for one in outcomes])
    exact = partial(_outcome, outcomes, which)
    return _weighed(sample, scores[which], exact, loss or ("absolute" if is_number else None))


def _outcome(outcomes: Sequence[Any], which: Array, at: int) -> Any:
    return outcomes[which[at]]


def of_term(fillings: Fillings, term: Term, loss: Loss | None) -> Guess:
    """For a number or a condition in the maze's own names. With no loss, it is the median."""
    simple = fillings.maze.simplified(term)
    if not simple.names and (term.sort == "number" or simple.op == "truth"):
        return certain(value_of(simple))
    sample = fillings.sample
    scores = evaluated(term, columns_of(sample.measures))
    if term.sort == "truth":
        return _probability(fillings, term, scores, loss)
    guess = _weighed(sample, scores, partial(_exact_value, term, sample.measures), loss or "absolute")
    if sample.groups is not None and (ends := enclosure(simple, fillings.maze.exact_ranges)):
        return guess._replace(bounds=sympy.Interval(*map(sympy.Rational, ends)))
    return guess


def _probability(fillings: Fillings, condition: Term, holds: Array, loss: Loss | None) -> Guess:
    sample, rarer = fillings.sample, bool(2 * holds.sum() < len(holds))
    seen = int(np.count_nonzero(holds == rarer))
    share, error = sympy.Float(sample.weights[holds == rarer].sum()), None
    if sample.groups is None and not seen:
        return certain(not rarer)
    if sample.groups is not None:
        error = error_of_mean(1.0 * holds, sample.weights, sample.groups)
    if sample.groups is not None and seen < _TOO_FEW_SEEN:
        try:
            rare = fillings.given(condition if rarer else build.negate(condition))
            if not rare.exist:
                return certain(not rarer)
            share = sympy.exp(sympy.Float(min(rare.log_evidence - fillings.log_evidence, 0)))
            error = float(share) * math.hypot(rare.sample.relative_error, sample.relative_error)
        except GaveUp:
            check_time()
            error = max(error or 0, 1 / len(holds))  # no such filling was found, so the count stands
    no, yes = (1 - share, share) if rarer else (share, 1 - share)
    value, chances = yes if loss == "squared" else bool(yes > 0.5), {False: float(no), True: float(yes)}
    return Guess(value, False, sympy.Interval(0, 1), error, 1.0 * holds, score=1.0 * bool(yes > no), chances=chances)
