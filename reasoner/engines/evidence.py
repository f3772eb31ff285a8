"""The evidence behind an algebraic verdict. Each piece is worked out on first use, under the call's time limit."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import sympy

from reasoner._answer_text import approximate_text, shown
from reasoner._deadline import GaveUp
from reasoner._errors import FactError
from reasoner._evidence import Evidence, lazy
from reasoner._problem import Problem
from reasoner._result import Status
from reasoner._terms import Term, build
from reasoner._terms.guards import defined
from reasoner._terms.intervals import enclosure
from reasoner._terms.symbolic import value_of
from reasoner.engines import cores, fitting
from reasoner.engines.answers import Answer, answers
from reasoner.engines.extremes import infimum, supremum
from reasoner.engines.solutions import each_value, order
from reasoner.engines.system import System, World, connected, is_opaque
from reasoner.facts.base import Fact, Source
from reasoner.facts.queries import Query
from reasoner.facts.relations import Relation

MAX_CANDIDATES = 12
MAX_SUGGESTIONS_TRIED = 12
# Even a stated fact can be the wrong one.
LEAST_DOUBT = 1e-6
# Between facts that are trusted alike, blame the one about fewer unknowns: a clue before a rule.
_COST_PER_UNKNOWN = 1e-3


class AlgebraicEvidence(Evidence):
    def __init__(self, problem: Problem, status: Status, assumed: tuple[Fact, ...] = ()) -> None:
        super().__init__(problem)
        self._status, self._assumed = status, assumed

    @property
    def _facts(self) -> tuple[Fact, ...]:
        return self.problem.facts + self._assumed

    def _constraints(self) -> list[Term]:
        return self.problem.constraints + [self.problem.lower(fact) for fact in self._assumed]

    def _system(self) -> System:
        return System(self.problem.scope, self._constraints())

    def _answers(self, limit: int, system: System | None = None) -> list[Answer]:
        return list(islice(answers(system or self._system(), self.problem.goals), limit))

    def _open_system(self) -> System:
        """For INCOMPLETE, measurements are pinned where that still leaves it open: they are not what is missing."""
        system = self._system()
        if self._status is Status.INCOMPLETE and self.problem.measurements:
            still = fitting.pinned_to(self.problem, system, fitting.central_world(self.problem, system))
            return still if len(self._answers(2, still)) > 1 else system
        return system

    @lazy(list)
    def _relevant(self) -> list[int]:
        """The facts that share a variable with the query, directly or through others."""
        terms = (term for goal in self.problem.goals for term in (goal.term, goal.where) if term is not None)
        asked, constraints = build.tuple_of(*terms), self._constraints()
        group = next(group for group in connected([asked, *build.conjuncts(constraints)]) if group[0] is asked)
        names = build.tuple_of(*group).names
        return [at for at, constraint in enumerate(constraints) if constraint.names & names or not constraint.names]

    @lazy(tuple)
    def assumptions(self) -> tuple[Fact, ...]:
        return tuple(self._facts[at] for at in self._relevant if at >= len(self.problem.facts))

    def behind(self) -> Sequence[Fact]:
        if self._status is Status.CONFLICT:
            return self.conflict
        return [self._facts[at] for at in self._relevant if at < len(self.problem.facts)]

    def _with_declarations(self, positions: list[int], still_true: Callable[[Problem], bool]) -> tuple[Fact, ...]:
        """The facts at these positions, and those that declare their names where these matter."""
        stated = len(self.problem.facts)
        asking = [at for at, fact in enumerate(self.problem.facts) if isinstance(fact, Query)]
        users = [at for at in positions if at < stated] + (asking if self._status is not Status.CONFLICT else [])
        extra = self.problem.declarers_of(users if positions or asking else [])
        if not positions:
            extra = sorted({at for some in self.problem.scope.declarers.values() for at in some})

        def test(some: Sequence[int]) -> list[int] | None:
            try:
                return (
                    list(some) if still_true(Problem([self._facts[at] for at in sorted({*positions, *some})])) else None
                )
            except FactError:
                return None  # without that declaration the rest cannot even be read

        return tuple(self._facts[at] for at in sorted({*positions, *cores.minimal_clash(test, extra)}))

    @lazy(tuple)
    def support(self) -> tuple[Fact, ...]:
        if self._status is not Status.UNIQUE:
            return (
                tuple(self._facts[at] for at in self._relevant if not isinstance(self._facts[at], Query))
                if self._status is Status.ESTIMATE
                else ()
            )
        problem, (answer,) = self.problem, self._answers(1)
        constraints = self._constraints()
        asking = [
            constraint for fact, constraint in zip(self._facts, constraints, strict=True) if isinstance(fact, Query)
        ]
        candidates = [at for at in self._relevant if not isinstance(self._facts[at], Query)]
        # Measurements go first: what was assumed from them says the same, and is quicker to check.
        candidates.sort(
            key=lambda at: (
                not (at < len(problem.facts) and any(True for _ in problem.facts[at]._measurements(problem.scope)))
            )
        )
        needed = cores.minimal_clash(
            cores.clash_test(problem.scope, constraints, [*asking, answer.refutation]), candidates
        )

        def suffices(some: Problem) -> bool:
            asked = Problem([*some.facts, *problem.queries])
            found = islice(answers(System(asked.scope, asked.constraints), asked.goals), 2)
            return [one.values for one in found] == [answer.values]

        return self._with_declarations(needed, suffices)

    @lazy(list)
    def _clash(self) -> list[int]:
        test = cores.clash_test(self.problem.scope, self.problem.constraints)
        return cores.minimal_clash(test, range(len(self.problem.facts)))

    @lazy(tuple)
    def conflict(self) -> tuple[Fact, ...]:
        if self._status is not Status.CONFLICT:
            return ()
        return self._with_declarations(self._clash, lambda some: not System(some.scope, some.constraints).find())

    @lazy(tuple)
    def repair(self) -> tuple[Fact, ...]:
        if self._status is not Status.CONFLICT:
            return ()
        facts, constraints = self.problem.facts, self.problem.constraints
        costs = [
            -math.log(max(1 - fact.source.confidence, LEAST_DOUBT)) + _COST_PER_UNKNOWN * (1 + len(constraint.names))
            for fact, constraint in zip(facts, constraints, strict=True)
        ]
        dropped = cores.cheapest_repair(cores.clash_test(self.problem.scope, constraints), costs, self._clash)
        return tuple(facts[at] for at in dropped) or self.conflict[-1:]

    def _described(self, world: World) -> dict[str, Any]:
        scope = self.problem.scope
        owned = {name for value in scope.objects.values() for name in value.names}
        names = sorted(name for name in {*scope.objects, *scope.domains, *scope.unknowns} - owned if "!" not in name)
        return {name: value_of(world.value(scope.resolve(build.name(name)))) for name in names}

    def _whole(self, answer: Answer) -> Any:
        values = tuple(map(value_of, answer.values))
        return values[0] if len(values) == 1 else values

    @lazy(tuple)
    def _disagreeing(self) -> tuple[tuple[dict[str, Any], Any], ...]:
        if self._status is not Status.INCOMPLETE:
            return ()
        return tuple((self._described(one.world), self._whole(one)) for one in self._answers(2, self._open_system()))

    @lazy(tuple)
    def worlds(self) -> tuple[dict[str, Any], ...]:
        return tuple(world for world, _ in self._disagreeing)

    @lazy(lambda: None)
    def candidates(self) -> tuple[Any, ...] | None:
        if self._status not in (Status.INCOMPLETE, Status.ESTIMATE):
            return None
        found = self._answers(MAX_CANDIDATES + 1, self._open_system())
        found.sort(key=lambda answer: tuple(map(order, answer.values)))
        return tuple(map(self._whole, found)) if len(found) <= MAX_CANDIDATES else None

    @lazy(lambda: None)
    def bounds(self) -> Any:
        goal, *others = self.problem.goals
        if self._status not in (Status.INCOMPLETE, Status.ESTIMATE) or others or goal.where is not None:
            return None
        system = self._system()
        ranges = tuple(_range(system, term) for term in (goal.term.args if goal.term.op == "tuple" else [goal.term]))
        if None in ranges:
            return None
        return ranges if goal.term.op == "tuple" else ranges[0]

    @lazy(lambda: None)
    def suggestion(self) -> Fact | None:
        if self._status is not Status.INCOMPLETE:
            return None
        system = self._open_system()
        first = self._answers(1, system)[0]
        for condition in self._conditions_to_try(system, first.world):
            if len(self._answers(2, system.given(condition))) == 1:
                return Relation(condition, source=Source(text="one of the possibilities", kind="assumed"))
        return None

    def _conditions_to_try(self, system: System, world: World) -> Iterator[Term]:
        scope, goals = self.problem.scope, self.problem.goals
        names = {name for at in self._relevant for name in self._constraints()[at].names}
        names |= {name for goal in goals for name in goal.term.names | (goal.where or goal.term).names - {*goal.over}}
        variables = [scope.variable(name) for name in sorted(names - {n for goal in goals for n in goal.over})]
        open_ones = [variable for variable in variables if system.reduce(variable).names]
        # Giving the asked unknown itself settles it, but helps least.
        open_ones.sort(key=lambda variable: any(variable == goal.term for goal in goals))
        for variable in open_ones[:MAX_SUGGESTIONS_TRIED]:
            yield build.eq(variable, world.value(variable))
        yield build.all_of(*(build.eq(variable, world.value(variable)) for variable in open_ones))

    @lazy(list)
    def notes(self) -> list[str]:
        if self._status is Status.CONFLICT:
            return list(islice(self._gaps(), 1))
        if self._status is Status.INCOMPLETE:
            return [
                f"one world gives {shown(value)}: {_world_text(world, self.worlds)}"
                for world, value in self._disagreeing
            ]
        system = self._system()
        world = fitting.central_world(self.problem, system)
        lines = []
        for written in (term for query in self.problem.queries for term in query.working):
            term = self.problem.scope.resolve(written)
            if world.value(defined(term)).atom:
                value, exact = value_of(world.value(term)), not system.reduce(term).names
                lines.append(f"{written} = {shown(value)}" if exact else f"{written} ≈ {approximate_text(value)}")
        return lines

    def _gaps(self) -> Iterator[str]:
        """By how much a clashing fact is off from what the others give."""
        scope, facts = self.problem.scope, self.problem.facts
        for at in sorted(reversed(self._clash), key=lambda at: facts[at] not in self.repair):
            if (claim := facts[at]._claim(scope)) is None:
                continue
            quantity, claimed = map(scope.resolve, claim)
            others = System(scope, [*(self.problem.constraints[k] for k in self._clash if k != at), defined(quantity)])
            if quantity.sort != "number" or claimed.names or not others.find():
                continue
            given, stated = [value_of(value) for value, _ in islice(each_value(others, quantity), 2)], value_of(claimed)
            if len(given) == 1:
                gap = approximate_text(abs(given[0] - stated))
                yield f"the others give {claim[0]} = {shown(given[0])}, not {approximate_text(stated)}: off by {gap}"
            elif self.problem.measurements and (span := _range(others, quantity)) and stated not in span.closure:
                ends = f"from {approximate_text(span.start)} to {approximate_text(span.end)}"
                gap = approximate_text(min(abs(span.start - stated), abs(span.end - stated)))
                yield f"the others put {claim[0]} {ends}, not at {approximate_text(stated)}: off by at least {gap}"


def _range(system: System, term: Term) -> Any:
    """The tightest interval around a number's values; a looser one, still proven, if that takes too long."""
    if term.sort != "number" or is_opaque(term):
        return None
    try:
        low, high = infimum(system, term), supremum(system, term)
    except GaveUp:
        ends = enclosure(system.reduce(term), system.ranges)
        return ends and sympy.Interval(*(value_of(build.number(end)) for end in ends))
    return sympy.Interval(value_of(low.value), value_of(high.value), not low.attained, not high.attained)


def _world_text(world: dict[str, Any], both: Sequence[dict[str, Any]], limit: int = 6) -> str:
    differing = [name for name in world if both[0][name] != both[1][name]]
    text = ", ".join(f"{name} = {shown(world[name])}" for name in differing[:limit])
    return f"{text}, ..." if len(differing) > limit else text
