"""The evidence where facts are missing: two worlds that disagree, and a further fact that would settle it."""

from collections.abc import Iterator, Sequence
from typing import Any

from reasoner._problem import Problem
from reasoner._terms import Term, build
from reasoner._terms.answer_text import readable
from reasoner._terms.symbolic import value_of
from reasoner.engines import fitting
from reasoner.engines.backend import Part, lazy
from reasoner.engines.support import Spread, as_value, first_answers
from reasoner.engines.system import System, World, is_opaque
from reasoner.facts import Fact, Relation, Source

MAX_TRIED = 12
MAX_DIFFERENCES_SHOWN = 6
# Where a function's value may be given.
_PLACES = (0, 1, -1, 2, -2, 3, -3, 4, -4, 5)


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
        return [
            ({name: value_of(answer.world.value(thing)) for name, thing in things.items()}, as_value(answer))
            for answer in first_answers(self._part(), 2)
        ]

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
