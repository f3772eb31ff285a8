"""Facts that stay while the questions change. What a question adds is lowered alone, unless it brings new names."""

from collections.abc import Sequence

from reasoner._problem import Options, Problem
from reasoner._runtime import FactError
from reasoner._verdict import Verdict
from reasoner._verdict.rule import decide, verdict_on
from reasoner.engines.backend import Part
from reasoner.engines.warm import Kept, WarmSystem
from reasoner.engines.wishes import granted
from reasoner.facts import Boolean, Fact, Integer, Polynomial, Real, Stroke
from reasoner.facts.base import Scope
from reasoner.facts.given import members_of

# Facts from these modules lower themselves without looking at the others.
_SELF_CONTAINED = tuple(f"reasoner.facts.{name}" for name in ("relations", "combinatorial", "queries"))


class Standing:
    def __init__(self, facts: Sequence[Fact], strict: bool) -> None:
        self.facts = facts
        self.declarations = {fact for fact in facts if type(fact) in (Integer, Real, Boolean)}
        self._problem = problem = Problem.of(facts, Options(strict=strict), asking=False)
        self._names = set(problem.scope.declarers).union(*problem.uses)
        # A degree, or what a maze allows, is found anew for each question.
        self._is_plain = not problem.maze and not any(
            isinstance(one, Polynomial | Stroke) for _, one in problem.scope.members
        )
        self._simplified, self._warm = Part(problem), Part(problem)
        vars(self._warm)["system"] = WarmSystem(Kept(problem.domains, problem.constraints))

    def _extended(self, more: Sequence[Fact], options: Options) -> Problem | None:
        members = members_of(more)
        if not self._is_plain or any(type(fact).__module__ not in _SELF_CONTAINED for _, fact in members):
            return None
        own = Scope(members)
        if own.declarers or any(self._problem.domains[name] != domain for name, domain in own.domains.items()):
            return None
        problem = self._problem.extended(more, options)
        return problem if all(self._names >= uses for uses in problem.uses[len(self.facts) :]) else None

    def _part(self, problem: Problem) -> Part:
        """Measurements, wishes, sets and extremes need the constraints simplified."""
        is_simple = not problem.measuring and not problem.wishes and all(one.kind == "value" for one in problem.goals)
        return Part(problem, self._warm if is_simple else self._simplified)

    def verdict(self, more: Sequence[Fact], options: Options) -> Verdict:
        """Return the verdict with these further facts and queries, or raise `GaveUp`."""
        if (problem := self._extended(more, options)) is None:
            return decide([*self.facts, *more], options)
        return verdict_on(self._part(problem.with_queries()))

    def part(self, more: Sequence[Fact], options: Options) -> Part:
        """Return the constraints with these further facts, and nothing asked or assumed."""
        if problem := self._extended(more, options):
            return self._part(problem)
        problem = Problem.of([*self.facts, *more], options, asking=False)
        is_least = any(fact.degree == "least" for fact in problem.scope.facts_of(Polynomial))
        if problem.maze or problem.scope.facts_of(Stroke) or is_least:
            raise FactError("with a maze, a stroke or a least degree, a model can only solve", "unsupported")
        return Part(problem)

    def granted(self, more: Sequence[Fact], options: Options) -> Part:
        """Return `part`, with only the worlds that give up the least weight of wishes."""
        return granted(self.part(more, options))
