"""Why facts clash: a minimal set, the cheapest repair, and by how much they are off."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from reasoner._problem import Problem
from reasoner._runtime.errors import FactError
from reasoner._terms import build
from reasoner._terms.answer_text import approximate_text, readable
from reasoner._terms.guards import defined
from reasoner._terms.symbolic import value_of
from reasoner.engines import cores
from reasoner.engines.backend import Evidence, Part, lazy
from reasoner.engines.extremes import value_range
from reasoner.engines.solutions import each_value
from reasoner.engines.system import System
from reasoner.facts.base import Fact
from reasoner.facts.queries import Query

# Even a stated fact can be the wrong one.
LEAST_DOUBT = 1e-6
# Between facts that are trusted alike, blame the one about fewer unknowns (a clue before a rule), then the later one.
_COST_PER_UNKNOWN = 1e-3
_COST_PER_PLACE = 1e-9
_COST_OF_NOT_ASKING = 1e3


def with_declarations(
    problem: Problem,
    needed: Sequence[int],
    declarers: Sequence[int],
    suffice: Callable[[list[Fact]], bool],
    patience: float | None = None,
) -> list[int]:
    """Add to the needed facts those declarations without which they would not suffice.

    Domains and named objects are shared by all of a problem's constraints, so the only way to try
    without a declaration is to pose the smaller problem afresh.
    """

    def test_beside(kept: Sequence[int]) -> cores.ClashTest:
        def test(some: Sequence[int]) -> list[int] | None:
            try:
                return list(some) if suffice([problem.facts[at] for at in sorted({*kept, *some})]) else None
            except FactError:
                return None  # without that declaration the rest cannot even be read

        return test

    added = cores.minimal_clash(test_beside(needed), declarers, patience)
    if any(problem.constraints[at].names for at in added):
        needed = cores.minimal_clash(test_beside(added), needed, patience)
    return sorted({*needed, *added})


def cost_of(problem: Problem, at: int) -> float:
    """Return the cost of withdrawing the fact at this position."""
    if isinstance(fact := problem.facts[at], Query):
        return _COST_OF_NOT_ASKING
    return _COST_PER_UNKNOWN * len(problem.constraints[at].names) - _COST_PER_PLACE * at + doubting(fact)


def doubting(fact: Fact) -> float:
    """Return the cost of taking a fact to be misread."""
    return _COST_PER_UNKNOWN - math.log(max(1 - fact.source.confidence, LEAST_DOUBT))


class Clash(Evidence):
    """The evidence where constraints have no world. Unless that is `proven`, it is first tested."""

    support = ()

    def __init__(self, problem: Problem, *, proven: bool = True) -> None:
        super().__init__(problem)
        self._proven = proven

    @lazy()
    def _clash(self) -> list[int] | None:
        """Measurements are dropped first: a clash among exact facts is the plainer one to show."""
        problem = self.problem
        if not self._proven and Part(problem).system.find():
            return None
        positions = problem.measured_first(at for at, one in enumerate(problem.constraints) if one is not build.TRUE)
        return sorted(cores.minimal_clash(cores.clash_test(problem.domains, problem.constraints), positions))

    @lazy(())
    def conflict(self) -> tuple[Fact, ...]:
        problem, clash = self.problem, self._clash
        if clash is None:
            return ()
        declarers = problem.declarers_of(clash, () if clash else problem.scope.declarers)
        found = with_declarations(
            problem, clash, declarers, lambda some: not Part(Problem.of(some, asking=False)).system.find()
        )
        return tuple(problem.facts[at] for at in found)

    @lazy(())
    def repair(self) -> tuple[Fact, ...]:
        problem = self.problem
        if not self._clash:
            return self.conflict[-1:]  # where declarations alone clash there is no constraint to drop
        costs = {at: cost_of(problem, at) for at, one in enumerate(problem.constraints) if one is not build.TRUE}
        dropped = cores.cheapest_repair(cores.clash_test(problem.domains, problem.constraints), costs, self._clash)
        return tuple(problem.facts[at] for at in dropped)

    @lazy(())
    def notes(self) -> Sequence[str]:
        return list(islice(_gaps(self.conflict, self.repair), 1))


def _gaps(conflict: Sequence[Fact], suspects: Sequence[Fact]) -> Iterator[str]:
    """For each clashing fact that gives a value, suspects first: what the other facts make of that quantity."""
    problem = Problem.of(conflict, asking=False)
    scope, facts, clash = problem.scope, problem.facts, range(len(conflict))
    for at in sorted(clash, key=lambda at: (facts[at] not in suspects, -at)):
        if len(clash) < 2 or (claim := facts[at]._claim(scope)) is None:
            continue
        quantity, claimed = map(scope.resolve, claim)
        others = System(
            problem.domains, [*(problem.constraints[other] for other in clash if other != at), defined(quantity)]
        )
        if quantity.sort != "number" or claimed.names or not others.find():
            continue
        given, stated = [value_of(value) for value, _ in islice(each_value(others, quantity), 2)], value_of(claimed)
        if len(given) == 1:
            gap = approximate_text(abs(given[0] - stated))
            yield f"the others give {claim[0]} = {readable(given[0])}, not {readable(stated)}: off by {gap}"
        elif problem.measurements:
            span = value_range(others, quantity, roughly=True)
            if span is None or stated in span.closure:
                span = value_range(others, quantity)
            if span is not None and stated not in span.closure:
                ends = f"between {approximate_text(span.start, 4)} and {approximate_text(span.end, 4)}"
                gap = approximate_text(min(abs(span.start - stated), abs(span.end - stated)), 3)
                yield f"the others put {claim[0]} {ends}, not at {readable(stated)}: off by {gap} or more"
