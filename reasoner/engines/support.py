"""The evidence for an answer that constraints give: the facts that suffice, and the values that are left."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from reasoner._problem import Problem
from reasoner._terms import build
from reasoner._terms.answer_text import approximate_text, readable
from reasoner._terms.guards import defined, holds
from reasoner._terms.symbolic import value_of
from reasoner.engines import conflicts, cores, fitting
from reasoner.engines.answers import Answer, answers
from reasoner.engines.backend import Evidence, Part, lazy
from reasoner.engines.extremes import value_range
from reasoner.engines.solutions import order
from reasoner.facts import Choose, Fact, Option, Query

MAX_CANDIDATES = 12
# Seconds. Fewer facts can make a far harder problem, and support only has to suffice.
SUPPORT_PATIENCE = 0.25


def first_answers(part: Part, limit: int) -> list[Answer]:
    return list(islice(answers(part.system, part.problem.goals), limit))


def as_value(answer: Answer) -> Any:
    values = tuple(map(value_of, answer.values))
    return values[0] if len(values) == 1 else values


def working_lines(problem: Problem) -> Iterator[str]:
    """Yield the values of the quantities that the queries want shown."""
    steps, part = [term for query in problem.queries for term in query.working], Part(problem)
    world = fitting.central_world(part) if steps else None
    for written in steps:
        term = problem.scope.resolve(written)
        if world and world.value(defined(term)).atom:
            value, is_exact = value_of(world.value(term)), not part.system.reduce(term).names
            yield f"{written} = {readable(value)}" if is_exact else f"{written} ≈ {approximate_text(value)}"


class Spread(Evidence):
    """For constraints that allow several answers."""

    def _part(self) -> Part:
        return Part(self.problem)

    @lazy()
    def candidates(self) -> tuple[Any, ...] | None:
        if len(found := first_answers(self._part(), MAX_CANDIDATES + 1)) > MAX_CANDIDATES:
            return None
        return tuple(map(as_value, sorted(found, key=lambda answer: tuple(map(order, answer.values)))))

    @lazy()
    def bounds(self) -> Any:
        goal, *others = self.problem.goals
        if others or goal.where is not None:
            return None
        system, is_point = Part(self.problem).system, goal.term.op == "tuple"
        ranges = tuple(value_range(system, term) for term in (goal.term.args if is_point else [goal.term]))
        return None if None in ranges else ranges if is_point else ranges[0]

    @lazy(())
    def notes(self) -> Sequence[str]:
        return list(working_lines(self.problem))


class Derivation(Evidence):
    """For constraints that allow one answer."""

    @lazy(())
    def support(self) -> tuple[Fact, ...]:
        whole = self.problem
        if not whole.goals:
            return ()
        (answer,) = first_answers(Part(whole), 1)
        asking = [at for at, fact in enumerate(whole.facts) if isinstance(fact, Query) and fact in whole.queries]
        # Measurements go first: what was assumed from them says the same, and is quicker to check.
        needed = whole.measured_first(whole.relevant())
        background = [*(whole.constraints[at] for at in asking), answer.refutation]
        test = cores.clash_test(whole.domains, whole.constraints, background)
        needed = cores.minimal_clash(test, needed, SUPPORT_PATIENCE)

        def suffice(some: list[Fact]) -> bool:
            found = first_answers(Part(Problem.of([*some, *whole.queries])), 2)
            return [one.values for one in found] == [answer.values]

        declarers = whole.declarers_of([*needed, *asking], () if asking else whole.scope.declarers)
        needed = conflicts.with_declarations(whole, needed, declarers, suffice, SUPPORT_PATIENCE)
        return tuple(whole.facts[at] for at in dict.fromkeys([*self._for_chosen_options(answer), *needed]))

    def _for_chosen_options(self, answer: Answer) -> Iterator[int]:
        """Ruling the other options out suffices, but a reader first wants to see why the chosen one holds."""
        whole = self.problem
        chosen = {
            (query.group, value.atom)
            for query, value in zip(whole.queries, answer.values, strict=True)
            if isinstance(query, Choose)
        }
        others = whole.measured_first(at for at in whole.relevant() if not isinstance(whole.facts[at], Option))
        for at, fact in enumerate(whole.facts):
            if isinstance(fact, Option) and (fact.group, fact.label) in chosen:
                fails = build.negate(holds(whole.scope.resolve(fact.condition)))
                test = cores.clash_test(whole.domains, whole.constraints, [fails])
                if (enough := test(others)) is not None:
                    yield from (*sorted(cores.minimal_clash(test, enough, SUPPORT_PATIENCE)), at)

    @lazy(())
    def notes(self) -> Sequence[str]:
        return list(working_lines(self.problem))
