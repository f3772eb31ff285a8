"""The evidence that constraints give for a verdict: the facts that suffice, or the values and worlds that are left."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from reasoner._problem import MAX_CANDIDATES, Problem
from reasoner._runtime import time_limit
from reasoner._terms import Term, approximate_text, build, defined, holds, readable, value_of
from reasoner.engines import conflicts, fitting
from reasoner.engines.backend import Answer, Evidence, Part, lazy
from reasoner.engines.complex_roots import complex_solutions
from reasoner.engines.exact import answers, order
from reasoner.engines.extremes import value_range
from reasoner.engines.system import System, World, is_opaque
from reasoner.facts import Choose, Fact, Option, Query, Relation, Source

# Seconds. Fewer facts can make a far harder problem, and support only has to suffice.
SUPPORT_PATIENCE, _SECONDS_TO_TRIM = 0.25, 2.0
MAX_TRIED = 12
MAX_DIFFERENCES_SHOWN = 6
# Where a function's value may be given.
_PLACES = (0, 1, -1, 2, -2, 3, -3, 4, -4, 5)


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
        goals, asked = self.problem.goals, self.problem.asked
        # Several are wanted of a sheet of tolerances; for every unknown of a puzzle they would only take time.
        if any(goal.where is not None for goal in goals) or (goals[1:] and not self.problem.measurements):
            return None
        system, ranges = Part(self.problem).system, []
        for term in asked.args if asked.op == "tuple" else [asked]:
            if (found := value_range(system, term)) is None:
                return None
            ranges.append(found)
        return tuple(ranges) if asked.op == "tuple" else ranges[0]

    @lazy(())
    def notes(self) -> Sequence[str]:
        return list(working_lines(self.problem))


class Derivation(Spread):
    """For constraints that allow one answer."""

    candidates = bounds = None

    def __init__(self, problem: Problem, answer: Answer | None = None) -> None:
        super().__init__(problem)
        self._answer = answer

    @lazy(())
    def notes(self) -> Sequence[str]:
        has_more = [goal.kind for goal in self.problem.goals] == ["solutions"] and complex_solutions(self.problem)
        return [
            *working_lines(self.problem),
            *(["these are the real solutions; it has complex ones too"] if has_more else []),
        ]

    @lazy(())
    def support(self) -> tuple[Fact, ...]:
        whole = self.problem
        if not whole.goals:
            return ()
        answer = self._answer or first_answers(Part(whole), 1)[0]
        if whole.wishes or answer.refutation is build.TRUE:
            return self.bearing  # no fact can be shown not to matter
        asking = [at for at, fact in enumerate(whole.facts) if isinstance(fact, Query) and fact in whole.queries]
        # Measurements go first: what was assumed from them says the same, and is quicker to check.
        needed = whole.measured_first(whole.relevant())
        background = [*(whole.constraints[at] for at in asking), answer.refutation]
        test = conflicts.clash_test(whole.domains, whole.constraints, background)
        with time_limit(_SECONDS_TO_TRIM):
            needed = conflicts.minimal_clash(test, needed, SUPPORT_PATIENCE)

        def suffice(some: list[Fact]) -> bool:
            found = first_answers(Part(Problem.of([*some, *whole.queries])), 2)
            return [one.values for one in found] == [answer.values]

        declarers = whole.declarers_of([*needed, *asking], () if asking else whole.scope.declarers)
        needed = conflicts.with_declarations(whole, needed, declarers, suffice, SUPPORT_PATIENCE)
        return tuple(whole.facts[at] for at in dict.fromkeys([*self._for_chosen_options(answer), *needed]))

    def _for_chosen_options(self, answer: Answer) -> Iterator[int]:
        """Ruling the other options out suffices, but a reader first wants to see why the chosen one holds."""
        whole = self.problem
        pairs = zip(whole.queries, answer.values, strict=True)
        chosen = {(query.group, value.atom) for query, value in pairs if isinstance(query, Choose)}
        others = whole.measured_first(at for at in whole.relevant() if not isinstance(whole.facts[at], Option))
        for at, fact in enumerate(whole.facts):
            if isinstance(fact, Option) and (fact.group, fact.label) in chosen:
                fails = build.negate(holds(whole.scope.resolve(fact.condition)))
                test = conflicts.clash_test(whole.domains, whole.constraints, [fails])
                if (enough := test(others)) is not None:
                    yield from (*sorted(conflicts.minimal_clash(test, enough, SUPPORT_PATIENCE)), at)


class Disagreement(Spread):
    """For constraints that leave the answer open, however well everything is measured."""

    support = ()

    def _part(self) -> Part:
        """Measurements are pinned where that still leaves it open: they are not what is missing."""
        part = Part(self.problem)
        if not self.problem.measurements:
            return part
        still = fitting.pinned_to(part, fitting.central_world(part))
        return still if len(first_answers(still, 2)) > 1 else part

    @lazy(())
    def _disagreeing(self) -> Sequence[tuple[dict[str, Any], Any]]:
        problem = self.problem
        things = {name: problem.scope.resolve(problem.shown_as(name)) for name in problem.named_things()}
        found = first_answers(self._part(), 2)
        return [({name: value_of(one.world.value(it)) for name, it in things.items()}, as_value(one)) for one in found]

    @lazy(())
    def worlds(self) -> tuple[dict[str, Any], ...]:
        return tuple(world for world, _ in self._disagreeing)

    @lazy()
    def suggestion(self) -> Fact | None:
        part = self._part()
        for condition in _settling_candidates(self.problem, part.system, first_answers(part, 1)[0].world):
            told = part.problem.assuming("", [self.problem.scope.resolve(condition)])
            if len(first_answers(Part(told, part), 2)) == 1:
                return Relation(condition, source=Source(text="one of the possibilities", kind="assumed"))
        return None

    @lazy(())
    def notes(self) -> Sequence[str]:
        problem, lines = self.problem, []
        for which, (world, value) in zip(("one world", "another"), self._disagreeing, strict=False):
            differing = [name for name in world if self.worlds[0][name] != self.worlds[-1][name]]
            shown = [f"{name} = {readable(world[name])}" for name in differing[:MAX_DIFFERENCES_SHOWN]]
            if differing != [query.describe() for query in problem.queries] and not problem.asks_everything:
                more = ", ..." if len(differing) > len(shown) else ""
                lines.append(f"{which} gives {readable(value)}, with {', '.join(shown)}{more}")
            elif self.candidates is None:
                lines.append(f"{which} has {', '.join(shown)}")
        return lines


def _settling_candidates(problem: Problem, system: System, world: World) -> Iterator[Term]:
    """Yield conditions that hold in this world: one value at a time, and at last as many as pin the world down."""
    scope, goals = problem.scope, problem.goals
    names = build.tuple_of(*(problem.constraints[at] for at in problem.relevant())).names
    names = names.difference(*(goal.over for goal in goals)).union(*(goal.names for goal in goals))
    written = [build.name(name) for name in problem.named_things()]
    written += [build.call(name, place) for name in scope.functions for place in _PLACES]
    written += map(build.name, sorted(names))

    def is_open(term: Term, within: System) -> bool:
        resolved = scope.resolve(term)
        statable = resolved.op != "record" and not is_opaque(resolved) and not resolved.partial
        return statable and not resolved.names.isdisjoint(names) and bool(within.reduce(resolved).names)

    def pinned(term: Term) -> Term:
        return build.eq(term, world.value(scope.resolve(term)))

    def is_asked(term: Term) -> bool:
        return any(system.reduce(scope.resolve(term)) == system.reduce(goal.term) for goal in goals)

    open_ones = [term for term in dict.fromkeys(written) if is_open(term, system)]
    # Giving the asked quantity itself settles it, but helps least.
    yield from map(pinned, sorted(open_ones[:MAX_TRIED], key=is_asked))
    pins = []
    for term in open_ones:
        if is_open(term, system):
            pins.append(pinned(term))
            system = system.given(scope.resolve(pins[-1]))
    yield build.all_of(*pins)
