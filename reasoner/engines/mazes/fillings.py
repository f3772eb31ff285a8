"""The fillings that fit a maze and whatever is linked to it, and what they say of one asked quantity."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from operator import getitem
from typing import Any, NamedTuple

import numpy as np
import sympy

from reasoner._problem import Problem
from reasoner._runtime import GaveUp, check_time
from reasoner._runtime.jit import cores
from reasoner._terms import Term, build, enclosure, settled, value_of
from reasoner.engines.definitions import Reduced
from reasoner.engines.elimination.backend import Inference
from reasoner.engines.losses import as_float, error_of_mean, estimate, sampling_error
from reasoner.engines.mazes.blocks import LANES, Chances, Layout, key_for
from reasoner.engines.mazes.board import Board
from reasoner.engines.mazes.bounds import Narrowed, narrowed
from reasoner.engines.mazes.measures import measures_of
from reasoner.engines.mazes.sampling import Sample, columns_of, drawn, enumerated, evaluated, led_to, values_in
from reasoner.engines.system import System, is_opaque
from reasoner.facts import Chance
from reasoner.facts.cells import CONNECTED, JOINED, MAZE_NAMES
from reasoner.facts.grid import Array, Grid
from reasoner.facts.queries import Goal, Loss

# Budgets are in cells times fillings, never in seconds, so that a seed gives one result on every machine.
MOST_ENUMERATED = 2**18
MOST_SAMPLES, FEWEST_SAMPLES = 2**14, 2**8
_SAMPLING_WORK = 200_000_000
_REJECTION_WORK = 800_000_000
_MOST_DRAWS = 2**20
_POPULATION_WORK, _MOST_POPULATION = 4_000_000, 2**12
# Rejection has done well enough once it keeps this share of the samples wanted.
_ENOUGH = 1 / 8
# An outcome seen fewer times than this has its probability worked out by conditioning on it.
_TOO_FEW_SEEN = 100
_CODE = "the maze's numbers"
# Pairs of a filling and an answer.
_MOST_PAIRS = 2**23


def _sampled(maze: Narrowed, conditions: Sequence[Term], key: np.uint64) -> Sample | None:
    """Fillings that meet the conditions; None if every one was tried and none does."""
    layout, cells, unseen = Layout(maze.grid), maze.grid.cells.size, len(maze.chances)
    affordable = max(_SAMPLING_WORK // cells, FEWEST_SAMPLES)
    if unseen < min(affordable, MOST_ENUMERATED).bit_length():
        return enumerated(layout, maze.chances, conditions)
    wanted = min(affordable, MOST_SAMPLES)
    most = min(max(_REJECTION_WORK // cells, 4 * wanted), _MOST_DRAWS)
    chances = Chances.independent(maze.chances)
    sample = drawn(layout, chances, conditions, key, wanted=wanted, most=most, threads=cores())
    if len(sample.kept) >= max(_ENOUGH * wanted, LANES):
        return sample
    size = min(max(_POPULATION_WORK // cells, FEWEST_SAMPLES), _MOST_POPULATION)
    return led_to(layout, maze.chances, conditions, ~key, size)


class Fillings:
    """The fillings of a maze that meet some conditions. Nothing is drawn until it is needed."""

    def __init__(self, grid: Grid, chances: Array, conditions: Sequence[Term], seed: int) -> None:
        self.grid, self.chances, self.seed = grid, chances, seed
        self.conditions = list(dict.fromkeys(build.conjuncts(conditions)))
        self._narrowed = narrowed(grid, chances, self.conditions)

    def given(self, condition: Term) -> "Fillings":
        return Fillings(self.grid, self.chances, [*self.conditions, condition], self.seed + 1)

    @cached_property
    def weighed(self) -> Sample | None:
        return None if self._narrowed is None else _sampled(self._narrowed, self.conditions, key_for(self.seed))

    @property
    def exist(self) -> bool:
        """Proven either way, or else `GaveUp`."""
        return self._narrowed is not None and (set(self.conditions) <= {JOINED} or self.weighed is not None)

    @property
    def maze(self) -> Narrowed:
        assert self._narrowed is not None
        return self._narrowed

    @property
    def sample(self) -> Sample:
        assert self.weighed is not None
        return self.weighed

    @property
    def log_evidence(self) -> float:
        return float(self.maze.log_forced + self.sample.log_evidence)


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


def of_outcomes(sample: Sample, outcomes: Sequence[Any], which: Array, loss: Loss | None, complete: bool) -> Guess:
    """For a quantity that is `outcomes[which[k]]` in filling k, and has no other value if they are `complete`."""
    if complete and len(set(outcomes)) == 1:
        return certain(outcomes[0])
    is_number = loss or all(getattr(one, "is_number", False) for one in outcomes)
    codes: dict[Any, int] = {}
    scores = np.array([as_float(one) if is_number else codes.setdefault(one, len(codes)) for one in outcomes])
    exact = partial(getitem, np.fromiter(outcomes, object)[which])
    return _weighed(sample, scores[which], exact, loss or ("absolute" if is_number else None))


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


class Linked:
    """Definitions are put in first. If only the maze's own names are left, the sampler takes all. Otherwise the sample
    becomes one chance, whose values spell the maze's numbers, and exact inference weighs it with the other facts.

    `fillings` is None if no world fits. Where more than the maze is involved, `outcomes[which[k]]` is what is
    asked, in row k of their sample; or else `open_case` leaves that open. `complete` says that none was missed.
    """

    outcomes: list[tuple[Any, ...]] | None = None
    which: Array
    open_case: list[Term] | None = None
    complete = True

    def __init__(self, board: Board, problem: Problem) -> None:
        self.reduced = reduced = Reduced(problem.assuming("", list(measures_of(board, problem))))
        self.posteriors: dict[str, Any] = {}
        own = [one for one in reduced.conditions if one.names <= MAZE_NAMES]
        fillings = Fillings(board.grid, board.chances, own, problem.options.seed)
        self.fillings = fillings if fillings.exist else None
        others = [one for one in reduced.conditions if not one.names <= MAZE_NAMES]
        is_plain = all(one.names <= MAZE_NAMES and one.sort in ("number", "truth") for one in reduced.asked)
        if self.fillings and (others or problem.chances or not is_plain or is_opaque(reduced.shape)):
            self.fillings = self._weighed_with(fillings, others)

    def _weighed_with(self, fillings: Fillings, others: list[Term]) -> Fillings | None:
        reduced, sample = self.reduced, fillings.sample
        conditions = fillings.maze.simplified(build.all_of(*others))
        asked = [fillings.maze.simplified(one) for one in reduced.asked]
        used = sorted(build.tuple_of(conditions, *asked).names & MAZE_NAMES)
        self.complete = sample.groups is None or not used
        columns = columns_of(sample.measures)
        table = np.column_stack([np.zeros(len(sample.kept), int), *(columns[name] + 1 for name in used)])[:, 1:]
        seen, kinds = np.unique(table, axis=0, return_inverse=True)
        base, code, prior = int(table.max(initial=0)) + 1, build.name(_CODE), np.bincount(kinds, sample.weights)
        codes = {sum(digit * base**at for at, digit in enumerate(row)): kind for kind, row in enumerate(seen.tolist())}
        digits = {name: build.mod(build.floor(code / base**at), base) - 1 for at, name in enumerate(used)}
        digits |= {CONNECTED: build.eq(digits[CONNECTED], 1)} if CONNECTED in digits else {}
        chances = {**reduced.chances, _CODE: Chance(_CODE, prior, codes)}
        conditions, shape = (build.substitute(one, digits) for one in (conditions, build.tuple_of(code, *asked)))
        coded = Problem((), domains=reduced.domains, chances=chances, goals=(Goal("value", shape),))
        inference = Inference(Reduced(coded.assuming("", [conditions])), listing=True)
        if (case := inference.open_case) is not None:
            example = int(np.argmax(kinds == codes[int(case.pop(_CODE).atom)]))
            self.open_case = reduced.domains.pins(case | values_in(sample.measures[example]))
            return fillings
        if not inference.distribution:
            if self.complete or not System(reduced.domains, [*others, *fillings.maze.implied]).find():
                return None
            raise GaveUp("no filling that fits the facts was found, though none was ruled out")
        kind_of = np.array([codes[int(outcome[0])] for outcome in inference.distribution])
        sizes = np.bincount(kinds)
        if sizes[kind_of].sum() > _MOST_PAIRS:
            raise GaveUp("the maze and the other facts give too many values to weigh together")
        members = np.split(np.argsort(kinds, kind="stable"), sizes.cumsum()[:-1])
        draws = np.concatenate([members[kind] for kind in kind_of])
        self.outcomes = [outcome[1:] for outcome in inference.distribution]
        self.which = np.arange(len(kind_of)).repeat(sizes[kind_of])
        self.posteriors = {name: found for name, found in inference.posteriors().items() if name != _CODE}
        shares = np.array(list(inference.distribution.values())) / prior[kind_of]
        weights, groups = sample.weights[draws] * shares[self.which], sample.groups
        rows = sample.kept[draws], sample.measures[draws], weights, None if groups is None else groups[draws]
        fillings.weighed = Sample(sample.walls, *rows, sample.log_evidence + inference.log_evidence)
        return fillings
