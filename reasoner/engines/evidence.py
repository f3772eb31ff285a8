"""The evidence behind an algebraic verdict. Each piece is worked out on first use, under the call's time limit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from reasoner._evidence import Evidence, lazy
from reasoner._problem import Problem
from reasoner._result import Status
from reasoner._terms import build
from reasoner._terms.answer_text import approximate_text, readable
from reasoner._terms.guards import defined, holds
from reasoner._terms.symbolic import value_of
from reasoner.engines import conflicts, cores, fitting
from reasoner.engines.answers import Answer, answers
from reasoner.engines.extremes import value_range
from reasoner.engines.solutions import order
from reasoner.engines.suggestions import settling_candidates
from reasoner.engines.system import System, connected
from reasoner.facts.base import Fact, Source
from reasoner.facts.options import Choose, Option
from reasoner.facts.queries import Query
from reasoner.facts.relations import Relation

MAX_CANDIDATES = 12
MAX_DIFFERENCES_SHOWN = 6
# Seconds. Fewer facts can make a far harder problem, and support only has to suffice.
SUPPORT_PATIENCE = 0.25


class AlgebraicEvidence(Evidence):
    def __init__(self, problem: Problem, status: Status, assumed: tuple[Fact, ...] = ()) -> None:
        super().__init__(problem)
        self._status, self._assumed = status, assumed
        self._whole = Problem(problem.facts + assumed) if assumed else problem

    def _system(self) -> System:
        return System(self._whole.domains, self._whole.constraints)

    def _answers(self, system: System, limit: int) -> list[Answer]:
        return list(islice(answers(system, self._whole.goals), limit))

    def _open_system(self) -> System:
        """For INCOMPLETE, measurements are pinned where that still leaves it open: they are not what is missing."""
        system = self._system()
        if self._status is Status.INCOMPLETE and self._whole.measurements:
            still = fitting.pinned_to(self._whole, system, fitting.central_world(self._whole, system))
            return still if len(self._answers(still, 2)) > 1 else system
        return system

    def _relevant(self) -> list[int]:
        """The facts that share a variable with the query, directly or through others."""
        terms = (term for goal in self._whole.goals for term in (goal.term, goal.where) if term is not None)
        asked, constraints = build.tuple_of(*terms), self._whole.constraints
        group = next(group for group in connected([asked, *build.conjuncts(constraints)]) if group[0] is asked)
        names = build.tuple_of(*group).names
        stating = (at for at, fact in enumerate(self._whole.facts) if not isinstance(fact, Query))
        return [at for at in stating if constraints[at].names & names]

    @lazy(tuple)
    def assumptions(self) -> tuple[Fact, ...]:
        assumed = {at for at, fact in enumerate(self._whole.facts) if fact.source.kind == "assumed"}
        if not assumed:
            return ()
        # One that only declares, such as a degree, has no variables to be linked by.
        bearing = {*self._relevant(), *(at for at in assumed if not self._whole.constraints[at].names)}
        return tuple(self._whole.facts[at] for at in sorted(assumed & bearing))

    def behind(self) -> Sequence[Fact]:
        if all(fact.source.confidence == 1 for fact in self.problem.facts):
            return ()
        if self._status is Status.CONFLICT:
            return self.conflict or self.problem.facts
        read = [self.problem.facts[at] for at in self._relevant() if at < len(self.problem.facts)]
        return [*read, *self.problem.queries]

    @lazy(tuple)
    def support(self) -> tuple[Fact, ...]:
        whole = self._whole
        if self._status is not Status.UNIQUE:
            return tuple(whole.facts[at] for at in self._relevant()) if self._status is Status.ESTIMATE else ()
        (answer,) = self._answers(self._system(), 1)
        asking = [at for at, fact in enumerate(whole.facts) if isinstance(fact, Query)]
        # Measurements go first: what was assumed from them says the same, and is quicker to check.
        needed = whole.measured_first(self._relevant())
        background = [*(whole.constraints[at] for at in asking), answer.refutation]
        needed = cores.minimal_clash(
            cores.clash_test(whole.domains, whole.constraints, background), needed, SUPPORT_PATIENCE
        )

        def suffice(some: Problem) -> bool:
            asked = Problem([*some.facts, *whole.queries])
            found = islice(answers(System(asked.domains, asked.constraints), asked.goals), 2)
            return [one.values for one in found] == [answer.values]

        declarers = whole.declarers_of([*needed, *asking], () if asking else whole.scope.declarers)
        needed = conflicts.with_declarations(whole, needed, declarers, suffice, SUPPORT_PATIENCE)
        return tuple(whole.facts[at] for at in dict.fromkeys([*self._for_chosen_options(answer), *needed]))

    def _for_chosen_options(self, answer: Answer) -> Iterator[int]:
        """Ruling the other options out suffices, but a reader first wants to see why the chosen one holds."""
        whole = self._whole
        chosen = {
            (query.group, value.atom)
            for query, value in zip(whole.queries, answer.values, strict=True)
            if isinstance(query, Choose)
        }
        others = whole.measured_first(at for at in self._relevant() if not isinstance(whole.facts[at], Option))
        for at, fact in enumerate(whole.facts):
            if isinstance(fact, Option) and (fact.group, fact.label) in chosen:
                fails = build.negate(holds(whole.scope.resolve(fact.condition)))
                test = cores.clash_test(whole.domains, whole.constraints, [fails])
                if (enough := test(others)) is not None:
                    yield from (*sorted(cores.minimal_clash(test, enough, SUPPORT_PATIENCE)), at)

    @lazy(lambda: None)
    def _clash(self) -> list[int] | None:
        return conflicts.clashing_constraints(self.problem) if self._status is Status.CONFLICT else None

    @lazy(tuple)
    def conflict(self) -> tuple[Fact, ...]:
        return () if self._clash is None else conflicts.minimal_conflict(self.problem, self._clash)

    @lazy(tuple)
    def repair(self) -> tuple[Fact, ...]:
        # Where declarations alone clash there is no constraint to drop.
        return conflicts.cheapest_repair(self.problem, self._clash) if self._clash else self.conflict[-1:]

    @lazy(tuple)
    def _disagreeing(self) -> tuple[tuple[dict[str, Any], Any], ...]:
        if self._status is not Status.INCOMPLETE:
            return ()
        found, scope = self._answers(self._open_system(), 2), self._whole.scope
        things = {name: scope.resolve(self._whole.shown_as(name)) for name in self._whole.named_things()}
        return tuple(
            ({name: value_of(answer.world.value(thing)) for name, thing in things.items()}, _value(answer))
            for answer in found
        )

    @lazy(tuple)
    def worlds(self) -> tuple[dict[str, Any], ...]:
        return tuple(world for world, _ in self._disagreeing)

    @lazy(lambda: None)
    def candidates(self) -> tuple[Any, ...] | None:
        if self._status not in (Status.INCOMPLETE, Status.ESTIMATE):
            return None
        found = self._answers(self._open_system(), MAX_CANDIDATES + 1)
        if len(found) > MAX_CANDIDATES:
            return None
        return tuple(map(_value, sorted(found, key=lambda answer: tuple(map(order, answer.values)))))

    @lazy(lambda: None)
    def bounds(self) -> Any:
        if self._status not in (Status.INCOMPLETE, Status.ESTIMATE):
            return None
        goal, *others = self._whole.goals
        if others or goal.where is not None:
            return None
        system, is_point = self._system(), goal.term.op == "tuple"
        ranges = tuple(value_range(system, term) for term in (goal.term.args if is_point else [goal.term]))
        if None in ranges:
            return None
        return ranges if is_point else ranges[0]

    @lazy(lambda: None)
    def suggestion(self) -> Fact | None:
        if self._status is not Status.INCOMPLETE:
            return None
        system = self._open_system()
        world = self._answers(system, 1)[0].world
        for condition in settling_candidates(self._whole, system, world, self._relevant()):
            if len(self._answers(system.given(self._whole.scope.resolve(condition)), 2)) == 1:
                return Relation(condition, source=Source(text="one of the possibilities", kind="assumed"))
        return None

    @lazy(list)
    def notes(self) -> Sequence[str]:
        if self._status is Status.CONFLICT:
            return list(islice(conflicts.gaps(self.conflict, self.repair), 1))
        if self._status is Status.INCOMPLETE:
            return list(self._world_lines())
        return list(self._working_lines())

    def _world_lines(self) -> Iterator[str]:
        for which, (world, value) in zip(("one world", "another"), self._disagreeing, strict=False):
            differing = [name for name in world if self.worlds[0][name] != self.worlds[-1][name]]
            shown = [f"{name} = {readable(world[name])}" for name in differing[:MAX_DIFFERENCES_SHOWN]]
            if differing != [query.describe() for query in self._whole.queries] and not self._whole.asks_everything:
                more = ", ..." if len(differing) > len(shown) else ""
                yield f"{which} gives {readable(value)}, with {', '.join(shown)}{more}"
            elif self.candidates is None:
                yield f"{which} has {', '.join(shown)}"

    def _working_lines(self) -> Iterator[str]:
        steps = [term for query in self._whole.queries for term in query.working]
        if not steps:
            return
        system = self._system()
        world = fitting.central_world(self._whole, system)
        for written in steps:
            term = self._whole.scope.resolve(written)
            if world.value(defined(term)).atom:
                value, is_exact = value_of(world.value(term)), not system.reduce(term).names
                yield f"{written} = {readable(value)}" if is_exact else f"{written} ≈ {approximate_text(value)}"


def _value(answer: Answer) -> Any:
    values = tuple(map(value_of, answer.values))
    return values[0] if len(values) == 1 else values
