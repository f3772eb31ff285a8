"""The verdict on a problem with chances, and its evidence."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from reasoner._evidence import Evidence, lazy
from reasoner._problem import Problem
from reasoner._result import Result, Status, make_result
from reasoner._runtime.deadline import GaveUp
from reasoner._terms import Term, build
from reasoner._terms.answer_text import shown
from reasoner._terms.symbolic import value_of
from reasoner.engines.algebra import decide
from reasoner.engines.elimination.posing import TOO_DEEP, chances_in
from reasoner.engines.elimination.weighing import Weighing, asked_in
from reasoner.engines.evidence import MAX_CANDIDATES, AlgebraicEvidence
from reasoner.engines.system import connected
from reasoner.facts.base import Fact, Source
from reasoner.facts.queries import Query
from reasoner.facts.relations import Relation

LIKELIEST_LISTED = 10
_CORRECTIONS_SHOWN = 6
# Probabilities that differ by less than this share are a tie.
_TIE = 1e-9


def verdict(problem: Problem) -> Result:
    if any(goal.kind != "value" for goal in problem.goals):
        return decide(problem)  # sets, counts and extremes are about what is possible, not what is probable
    try:
        weighing = Weighing(problem)
    except RecursionError:
        raise GaveUp(TOO_DEEP) from None
    if weighing.open_case is not None:
        if problem.measurements:
            raise GaveUp("the answer rests on both measurements and chances, which cannot be weighed together")
        evidence = AlgebraicEvidence(problem, Status.INCOMPLETE, _pins(weighing.open_case, "one possible case"))
        return make_result(problem, Status.INCOMPLETE, None, evidence)
    if not weighing.distribution:
        evidence = AlgebraicEvidence(problem, Status.CONFLICT)
        evidence.log_evidence = -math.inf
        return make_result(problem, Status.CONFLICT, None, evidence)
    status = Status.UNIQUE if weighing.complete and len(weighing.distribution) == 1 else Status.ESTIMATE
    best = _most_probable(weighing.distribution)
    return make_result(problem, status, [best] if len(problem.goals) == 1 else best, _Weighed(problem, weighing))


def _most_probable(chances: Mapping[Any, float]) -> Any:
    top = max(chances.values())
    return next(value for value, chance in chances.items() if chance >= top * (1 - _TIE))


def _pins(values: Mapping[str, Term], why: str) -> tuple[Fact, ...]:
    source = Source(text=why, kind="assumed")
    return tuple(Relation(build.eq(build.name(name), value), source=source) for name, value in values.items())


class _Weighed(Evidence):
    distribution: Mapping[Any, float]
    log_evidence: float

    def __init__(self, problem: Problem, weighing: Weighing) -> None:
        super().__init__(problem)
        self._weighing = weighing
        self.distribution, self._complete = weighing.distribution, weighing.complete
        self.log_evidence = min(float(weighing.log_evidence), 0.0)
        self._is_settled = self._complete and len(self.distribution) == 1
        if self._complete and 1 < len(self.distribution) <= MAX_CANDIDATES:
            self.candidates = tuple(self.distribution)

    @cached_property
    def _weighing(self) -> Weighing:
        return Weighing(self.problem)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_weighing"}

    @cached_property
    def support(self) -> tuple[Fact, ...]:  # type: ignore[override]
        """The facts that share a variable with the query, directly or through others."""
        problem, asked = self.problem, build.tuple_of(asked_in(self.problem))
        group = next(group for group in connected([asked, *build.conjuncts(problem.constraints)]) if group[0] is asked)
        names = build.tuple_of(*group).names
        bearing = {at for at, constraint in enumerate(problem.constraints) if constraint.names & names}
        bearing |= {at for name in names for at in problem.scope.declarers.get(name, ())}
        return tuple(problem.facts[at] for at in sorted(bearing) if not isinstance(problem.facts[at], Query))

    def behind(self) -> Sequence[Fact]:
        return self.support

    def confidence(self) -> float:
        return super().confidence() * min(max(self.distribution.values()), 1.0)

    @lazy(lambda: None)
    def bounds(self) -> Any:
        return None if self._is_settled else self._weighing.bounds()

    @lazy(lambda: None)
    def posteriors(self) -> Mapping[str, Mapping[Any, float]] | None:
        found = self._weighing.posteriors()
        return {
            name: {value_of(value): found[name].get(value, 0.0) for value in chance.values}
            for name, chance in self._weighing.posed.chances.items()
        }

    @lazy(tuple)
    def likeliest(self) -> tuple[tuple[Mapping[str, Any], float], ...]:
        return tuple(
            ({name: value_of(value) for name, value in values.items()}, math.exp(weight - self.log_evidence))
            for values, weight in islice(self._weighing.assignments(), LIKELIEST_LISTED)
        )

    @lazy(list)
    def notes(self) -> Sequence[str]:
        lines = list(islice(self._corrections(), _CORRECTIONS_SHOWN)) if self.log_evidence < -_TIE else []
        if any(query.working for query in self.problem.queries):
            pins = _pins(next(self._weighing.assignments())[0], "the likeliest case")
            lines += [
                f"in the likeliest case, {line}" for line in AlgebraicEvidence(self.problem, Status.UNIQUE, pins).notes
            ]
        if not self._complete:
            lines.append(
                f"there are too many values to list: the distribution has the {len(self.distribution)} likeliest"
            )
        return lines

    def _corrections(self) -> Iterator[str]:
        """The variables whose likeliest value the evidence has changed."""
        chances = chances_in(self.problem)
        for name, after in (self.posteriors or {}).items():
            before = {value_of(value): chance for value, chance in chances[name]._possible()}
            old, new = _most_probable(before), _most_probable(after)
            if before[new] < before[old] * (1 - _TIE) and after[old] < after[new] * (1 - _TIE):
                yield (
                    f"the evidence corrects {name} from {shown(old)} ({before[old]:.1%} by itself) "
                    f"to {shown(new)} (now {after[new]:.1%})"
                )
