"""Why facts clash: a minimal set, the cheapest repair, and by how much they are off."""

import heapq
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from reasoner._problem import Problem
from reasoner._runtime import FactError, GaveUp, OutOfTime, check_time, time_limit
from reasoner._runtime.deadline import share_of_time
from reasoner._terms import Domains, Term, approximate_text, build, defined, readable, value_of
from reasoner.engines.backend import Evidence, Part, lazy
from reasoner.engines.exact import each_value
from reasoner.engines.extremes import value_range
from reasoner.engines.system import System
from reasoner.engines.warm import Kept
from reasoner.facts import Fact, Query

# Given positions of constraints: None if they fit together, else those of them that already clash.
ClashTest = Callable[[Sequence[int]], list[int] | None]
FactsTest = Callable[[list[Fact]], bool]
# Below this many, elimination on each subset is quicker than setting up z3.
_WORTH_A_SESSION = 12
# Even a stated fact can be the wrong one.
LEAST_DOUBT = 1e-6
# Between facts that are trusted alike, blame the one about fewer unknowns (a clue before a rule), then the later one.
_COST_PER_UNKNOWN = 1e-3
_COST_PER_PLACE = 1e-9
_COST_OF_NOT_ASKING = 1e3


def clash_test(domains: Domains, constraints: Sequence[Term], background: Sequence[Term] = ()) -> ClashTest:
    def afresh(positions: Sequence[int]) -> list[int] | None:
        system = System(domains, [*background, *(constraints[at] for at in positions)])
        return None if system.find() else list(positions)

    stated = {at: one for at, one in enumerate(constraints) if one is not build.TRUE}
    kept = Kept(domains, background, list(stated.values()))

    def incrementally(positions: Sequence[int]) -> list[int] | None:
        if (checked := kept.check(assumed := [stated[at] for at in positions if at in stated])) is None:
            return afresh(positions)
        if checked[1]:
            return None
        core = set(checked[0].core(assumed))
        return [at for at in positions if at in stated and stated[at] in core]

    return afresh if len(stated) < _WORTH_A_SESSION else incrementally


def minimal_clash(test: ClashTest, positions: Sequence[int], patience: float | None = None) -> list[int]:
    """Shrink clashing positions until none can go; earlier ones go first.

    Once time runs out, or one test takes more than `patience` seconds, the rest are kept: they still clash.
    """
    kept: list[int] = []
    waiting = list(positions)
    batch, is_on_a_run = max(len(waiting) // 2, 1), False
    while waiting:
        try:
            with time_limit(patience):
                smaller = test(kept + waiting[batch:])
        except OutOfTime:
            return kept + waiting
        except GaveUp:
            smaller = None
        if smaller is not None:
            still = set(smaller)
            waiting = [at for at in waiting[batch:] if at in still]
            # Two in a row that could go suggest a long run of them.
            batch, is_on_a_run = max(min(batch * (1 + is_on_a_run), len(waiting) // 2), 1), True
            continue
        is_on_a_run = False
        if batch > 1:
            batch //= 2
        else:
            kept.append(waiting.pop(0))
    return kept


def cheapest_repairs(test: ClashTest, costs: Mapping[int, float], first_clash: list[int]) -> Iterator[list[int]]:
    """Yield the minimal sets of positions to drop so that the rest fit, cheapest first: A* over the clashes met."""
    clashes, repairs = [first_clash], list[set[int]]()
    queue: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
    seen: set[tuple[int, ...]] = set()
    while queue:
        check_time()
        promised, dropped = heapq.heappop(queue)
        if any(repair.issubset(dropped) for repair in repairs):
            continue
        left = sorted((clash for clash in clashes if set(clash).isdisjoint(dropped)), key=len)
        cost = math.fsum(costs[at] for at in dropped)
        if (least := cost + _least_to_end(left, costs)) > promised + _COST_PER_PLACE / 2:
            heapq.heappush(queue, (least, dropped))
        elif left:
            for longer in {tuple(sorted((*dropped, at))) for at in left[0]} - seen:
                seen.add(longer)
                heapq.heappush(queue, (promised, longer))
        elif (clash := test([at for at in costs if at not in dropped])) is None:
            repairs.append(set(dropped))
            yield list(dropped)
        else:
            clashes.append(clash if len(clash) < len(costs) - len(dropped) else minimal_clash(test, clash))
            heapq.heappush(queue, (promised, dropped))


def _least_to_end(clashes: Sequence[list[int]], costs: Mapping[int, float]) -> float:
    """Clashes that share no position each need a position of their own."""
    used, least = set[int](), 0.0
    for clash in clashes:
        if used.isdisjoint(clash):
            used.update(clash)
            least += min((costs[at] for at in clash), default=0.0)
    return least


def cheapest_repair(test: ClashTest, costs: Mapping[int, float], first_clash: list[int]) -> list[int]:
    return next(cheapest_repairs(test, costs, first_clash), [])


def some_repair(test: ClashTest, kept: list[int], waiting: Sequence[int]) -> list[int]:
    """Return a minimal set of the waiting positions to drop, by keeping each in turn if it fits with those kept."""
    if test([*kept, *waiting]) is None:
        kept += waiting
        return []
    if not (half := len(waiting) // 2):
        return list(waiting)
    return some_repair(test, kept, waiting[:half]) + some_repair(test, kept, waiting[half:])


def is_possible(statements: Sequence[Fact]) -> bool:
    return Part(Problem.of(statements, asking=False)).system.find() is not None


def with_declarations(
    problem: Problem, needed: list[int], declarers: list[int], suffice: FactsTest, patience: float | None = None
) -> list[int]:
    """Add to the needed facts those declarations without which they would not suffice.

    Domains and named objects are shared by all of a problem's constraints, so the only way to try
    without a declaration is to pose the smaller problem afresh.
    """

    def test_beside(kept: Sequence[int]) -> ClashTest:
        def test(some: Sequence[int]) -> list[int] | None:
            try:
                return list(some) if suffice([problem.facts[at] for at in sorted({*kept, *some})]) else None
            except FactError:
                return None  # without that declaration the rest cannot even be read

        return test

    added = minimal_clash(test_beside(needed), declarers, patience)
    if any(problem.constraints[at].names for at in added):
        needed = minimal_clash(test_beside(added), needed, patience)
    return sorted({*needed, *added})


def with_needed_declarations(problem: Problem, clash: list[int]) -> tuple[Fact, ...]:
    """Return the facts of a clash, with the declarations that it needs."""
    declarers = problem.declarers_of(clash, () if clash else problem.scope.declarers)
    found = with_declarations(problem, clash, declarers, lambda some: not is_possible(some))
    return tuple(problem.facts[at] for at in found)


def cost_of(problem: Problem, at: int) -> float:
    """Return the cost of withdrawing the fact at this position."""
    if isinstance(fact := problem.facts[at], Query):
        return _COST_OF_NOT_ASKING
    return _COST_PER_UNKNOWN * len(problem.constraints[at].names) - _COST_PER_PLACE * at + doubting(fact)


def costs_of(problem: Problem) -> dict[int, float]:
    return {at: cost_of(problem, at) for at, one in enumerate(problem.constraints) if one is not build.TRUE}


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
        return sorted(minimal_clash(clash_test(problem.domains, problem.constraints), positions))

    @lazy(())
    def conflict(self) -> tuple[Fact, ...]:
        return () if self._clash is None else with_needed_declarations(self.problem, self._clash)

    @lazy(())
    def repair(self) -> tuple[Fact, ...]:
        problem = self.problem
        if not self._clash:
            return self.conflict[-1:]  # where declarations alone clash there is no constraint to drop
        costs, test = costs_of(problem), clash_test(problem.domains, problem.constraints)
        try:
            with share_of_time(1 / 3):
                dropped = cheapest_repair(test, costs, self._clash)
        except OutOfTime:
            dropped, self.is_cheapest = sorted(some_repair(test, [], sorted(costs, key=lambda at: -costs[at]))), False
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
        others = System(problem.domains, [*problem.constraints[:at], *problem.constraints[at + 1 :], defined(quantity)])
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
