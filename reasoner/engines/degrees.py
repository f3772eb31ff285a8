"""The pass that settles each degree that is "least" or left to a drawn curve."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import attrs

from reasoner._problem import Options, Problem
from reasoner._runtime.deadline import GaveUp, check_time
from reasoner.engines.backend import Part
from reasoner.facts import Fact, Polynomial, Query, Stroke
from reasoner.facts.given import members_of
from reasoner.facts.polynomials import row_of
from reasoner.facts.scope import Scope


def with_degrees(facts: list[Fact], options: Options) -> Iterator[tuple[Problem, list[str]]]:
    """Yield the problem, and another to try if that has no world. Each comes with any reasons to give no answer."""
    members = [fact for _, fact in members_of(facts) if isinstance(fact, Polynomial | Stroke)]
    told = [fact for fact in members if isinstance(fact, Polynomial)]
    bounded = {fact.name for fact in told if isinstance(fact.degree, int) or fact.formula}
    wanted = (fact for fact in told if options.assume or fact.source.kind != "assumed")
    least = {fact.name: fact for fact in wanted if fact.degree == "least"}
    misdrawn, drawn = [], {}
    for stroke in (fact for fact in members if isinstance(fact, Stroke)):
        if stroke.name in bounded:
            misdrawn += stroke._check_degree(_highest(facts, stroke.name))
        elif options.assume or stroke.name in least:
            drawn[stroke.name] = stroke, stroke._degree()

    def posed(degrees: list[Fact]) -> tuple[Problem, list[str]]:
        settled = facts + degrees
        for name in sorted(least.keys() - bounded - drawn.keys()):
            settled += _from_facts(settled, least[name])
        return Problem.of(settled, options), misdrawn

    yield posed([_assumed(stroke, degree) for stroke, degree in drawn.values()])
    if drawn:
        degrees: list[Fact] = []
        for stroke, degree in drawn.values():
            degrees += _reconsidered(facts + degrees, stroke, degree, least.get(stroke.name))
        yield posed(degrees)


def _assumed(stroke: Stroke, degree: int) -> Polynomial:
    source = attrs.evolve(stroke.source, kind="assumed", text="the least that fits the curve", path=())
    return Polynomial(stroke.name, degree, source=source)


def _highest(facts: Sequence[Fact], name: str) -> int:
    return len(row_of(Scope(members_of(fact for fact in facts if not isinstance(fact, Query))), name)) - 1


def _is_possible(facts: Sequence[Fact], *more: Fact) -> bool:
    check_time()
    statements = [*(fact for fact in facts if not isinstance(fact, Query)), *more]
    return Part(Problem.of(statements, asking=False)).system.find() is not None


def _first_possible(facts: Sequence[Fact], degrees: Iterable[Polynomial]) -> list[Fact]:
    return next(([degree] for degree in degrees if _is_possible(facts, degree)), [])


def _from_facts(facts: Sequence[Fact], least: Polynomial) -> list[Fact]:
    degrees = [attrs.evolve(least, degree=degree) for degree in range(_highest(facts, least.name) + 1)]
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
