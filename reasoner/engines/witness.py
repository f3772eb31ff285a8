"""One world to show for a verdict, and how far a search had come when its time ran out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sympy

from reasoner._problem import Problem
from reasoner._terms import Term, build, defined, readable, value_of
from reasoner.engines.backend import Evidence, Part, lazy
from reasoner.engines.exact import aim
from reasoner.engines.finite.ranges import names_in
from reasoner.engines.system import Unfinished, World
from reasoner.facts import Fact


class Case(NamedTuple):
    """What one part offers: a world of its own, or evidence that pins its chances, or conditions that do."""

    problem: Problem
    world: World | None = None
    evidence: Evidence | None = None
    conditions: Sequence[Term] = ()

    def pins(self) -> list[Term]:
        if self.world is None:
            return [
                *self.problem.constraints,
                *self.conditions,
                *(self.evidence.likeliest_case if self.evidence else ()),
            ]
        names = names_in([*self.problem.constraints, *(goal.term for goal in self.problem.goals if not goal.where)])
        variables = map(self.problem.domains.variable, sorted(names))
        return [build.eq(variable, self.world.value(variable)) for variable in variables]


class Witness(Evidence):
    """Joins the parts' cases. Where two are about the same variables, the earlier one counts."""

    def __init__(self, problem: Problem, cases: Sequence[Case]) -> None:
        super().__init__(problem)
        self._cases = cases

    @lazy()
    def world(self) -> World | None:
        if len(self._cases) == 1 and self._cases[0].world:
            return self._cases[0].world
        system = Part(self.problem).system
        for case in self._cases:
            if (pinned := system.given(*case.pins())).find():
                system = pinned
        return system.find()

    def value(self, written: Term) -> Term | None:
        """Return a formula's value in the world; None where it is undefined."""
        assert self.world
        term = self.problem.scope.resolve(written)
        return self.world.value(term) if not term.partial or self.world.value(defined(term)).atom else None

    @lazy()
    def named(self) -> dict[str, Term] | None:
        if self.world is None:
            return None
        values = ((name, self.value(self.problem.shown_as(name))) for name in self.problem.named_things())
        return {name: value for name, value in values if value is not None}

    @lazy(())
    def given_up(self) -> tuple[Fact, ...]:
        if not self.problem.wishes or (world := self.world) is None:
            return ()
        return tuple(wish.fact for wish in self.problem.wishes if not world.value(wish.condition).atom)


class Progress(Witness):
    """The best world so far, and between which values the extreme is proven to lie."""

    support = ()

    def __init__(self, problem: Problem, stop: Unfinished) -> None:
        super().__init__(problem, [Case(problem, stop.world)])
        self._stop = stop

    def _span(self, sign: int = 1) -> Any:
        stop = self._stop
        assert stop.term
        ends = -sympy.oo if stop.bound is None else sympy.Rational(stop.bound), value_of(stop.world.value(stop.term))
        return sympy.Interval(*(sign * end for end in ends[::sign]))

    @lazy()
    def bounds(self) -> Any:
        goal, *others = self.problem.goals
        if others or goal.kind not in ("least", "greatest") or aim(goal) != self._stop.term:
            return None
        return self._span(1 if goal.kind == "least" else -1)

    @lazy(())
    def notes(self) -> Sequence[str]:
        if (bounds := self.bounds) is not None:
            kind = self.problem.goals[0].kind
            best = readable(bounds.end if kind == "least" else bounds.start)
            return [f"The best world so far gives {best}; the {kind} value lies in {readable(bounds)}."]
        if self.problem.wishes and self._stop.term == self.problem.weight_given_up:
            return [f"The least weight of wishes to give up lies in {readable(self._span())}."]
        return ["A world that fits was found."]
