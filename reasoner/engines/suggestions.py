"""Further facts that might settle an open problem, in terms that its author would use."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from reasoner._problem import Problem
from reasoner._terms import Term, build
from reasoner.engines.system import System, World, is_opaque

MAX_TRIED = 12
# Where a function's value may be given.
_PLACES = (0, 1, -1, 2, -2, 3, -3, 4, -4, 5)


def settling_candidates(problem: Problem, system: System, world: World, relevant: Sequence[int]) -> Iterator[Term]:
    """Conditions that hold in this world: one value at a time, and at last as many as pin the world down."""
    scope, goals = problem.scope, problem.goals
    terms = [*(problem.constraints[at] for at in relevant), *(goal.term for goal in goals)]
    names = build.tuple_of(*terms, *(goal.where for goal in goals if goal.where)).names
    names = names.difference(*(goal.over for goal in goals))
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
