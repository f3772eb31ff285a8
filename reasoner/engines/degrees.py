"""Settles each degree that is "least" or left to a drawn curve, and then lets the algebraic engine decide."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import attrs

from reasoner._problem import Problem
from reasoner._result import Result, Status
from reasoner._runtime.deadline import GaveUp, check_time
from reasoner.engines.algebra import decide
from reasoner.engines.system import System
from reasoner.facts.base import Fact
from reasoner.facts.polynomials import Polynomial, row_of
from reasoner.facts.queries import Query
from reasoner.facts.strokes import Stroke


def decide_degrees(problem: Problem) -> Result:
    facts = list(problem.facts)
    strokes = [fact for fact in facts if isinstance(fact, Stroke)]
    told = [fact for fact in facts if isinstance(fact, Polynomial)]
    bounded = {fact.name for fact in told if isinstance(fact.degree, int) or fact.formula}
    wanted = (fact for fact in told if problem.assume or fact.source.kind != "assumed")
    least = {fact.name: fact for fact in wanted if fact.degree == "least"}
    stated = _statements(facts)
    misdrawn, drawn = [], {}
    for stroke in strokes:
        if stroke.name in bounded:
            misdrawn += stroke._check_degree(len(row_of(stated.scope, stroke.name)) - 1)
        elif problem.assume or stroke.name in least:
            drawn[stroke.name] = stroke, stroke._degree()

    def decided(degrees: list[Fact]) -> Result:
        settled = facts + degrees
        for name in sorted(least.keys() - bounded - drawn.keys()):
            settled += _from_facts(settled, least[name])
        return decide(Problem(settled, timeout=problem.timeout, assume=problem.assume, seed=problem.seed))

    result = decided([_assumed(stroke, degree) for stroke, degree in drawn.values()])
    if result.status is Status.CONFLICT and drawn:
        degrees: list[Fact] = []
        for stroke, degree in drawn.values():
            degrees += _reconsidered(facts + degrees, stroke, degree, least.get(stroke.name))
        result = decided(degrees)
    if misdrawn and result.status is not Status.CONFLICT:
        raise GaveUp(misdrawn[0])
    return result


def _assumed(stroke: Stroke, degree: int) -> Polynomial:
    source = attrs.evolve(stroke.source, kind="assumed", text="the least that fits the curve", path=())
    return Polynomial(stroke.name, degree, source=source)


def _statements(facts: Sequence[Fact], *more: Fact) -> Problem:
    return Problem([*(fact for fact in facts if not isinstance(fact, Query)), *more])


def _is_possible(facts: Sequence[Fact], *more: Fact) -> bool:
    check_time()
    problem = _statements(facts, *more)
    return System(problem.domains, problem.constraints).find() is not None


def _first_possible(facts: Sequence[Fact], degrees: Iterable[Polynomial]) -> list[Fact]:
    return next(([degree] for degree in degrees if _is_possible(facts, degree)), [])


def _from_facts(facts: Sequence[Fact], least: Polynomial) -> list[Fact]:
    highest = len(row_of(_statements(facts).scope, least.name)) - 1
    degrees = [attrs.evolve(least, degree=degree) for degree in range(highest + 1)]
    # Where no degree will do, any one shows the clash.
    return _first_possible(facts, degrees) or degrees[-1:]  # type: ignore[return-value]


def _reconsidered(facts: Sequence[Fact], stroke: Stroke, drawn: int, least: Polynomial | None) -> list[Fact]:
    """An assumed degree must not be what makes a CONFLICT."""
    degrees = [_assumed(stroke, degree) for degree in stroke._samples.degrees[drawn:]]
    if not _is_possible(facts):
        return [attrs.evolve(least, degree=drawn)] if least else []
    # Stated roots may be too close together, or too far away, for the drawing to show them.
    found = _first_possible([fact for fact in facts if fact is not stroke], degrees)
    if found and _is_possible(facts, *found):
        return found
    if least:
        return [attrs.evolve(least, degree=drawn)]
    raise GaveUp(f"the curve looks to be of degree {drawn}, at which the other facts about {stroke.name} do not hold")
