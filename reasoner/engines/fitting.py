"""Passes from problem to problem: settling open degrees, assuming simple values, and pinning measurements."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

import attrs

from reasoner._problem import Options, Problem
from reasoner._runtime import GaveUp
from reasoner._terms import build, settled
from reasoner.engines.backend import Part
from reasoner.engines.conflicts import clash_test, is_possible, minimal_clash
from reasoner.engines.system import World
from reasoner.facts import Fact, Polynomial, Query, Stroke
from reasoner.facts.base import Scope
from reasoner.facts.given import members_of
from reasoner.facts.polynomials import row_of

# Shares of each tolerance that are tried in turn, to come close to all the readings at once.
_SHARES = (Fraction(0), Fraction(1, 16), Fraction(1, 4), Fraction(1, 2), Fraction(3, 4), Fraction(1))


def with_assumptions(part: Part) -> Part:
    """Return the part with the exact values that its measurements propose, less any that clash.

    Every member of a clash is withdrawn: keeping some would force an odd exact value on the others.
    """
    problem = part.problem
    if not (problem.options.assume and problem.measuring and problem.goals) or _is_settled(part):
        return part
    proposed = [one for _, fact in problem.measuring for one in fact._proposals(problem.scope, part.system.reduce)]
    while proposed:
        if (fitted := Part(problem.stating(*proposed), part)).system.find():
            return fitted
        if not part.system.find():
            break
        test = clash_test(problem.domains, fitted.problem.constraints[len(problem.facts) :], problem.constraints)
        clash = minimal_clash(test, range(len(proposed)))
        proposed = [one for at, one in enumerate(proposed) if at not in clash]
    return part


def _is_settled(part: Part) -> bool:
    """Whether the answer is plain with nothing assumed."""
    system, goals = part.system, part.problem.goals
    if system.contradictory or any(goal.where is not None for goal in goals):
        return system.contradictory
    reduced = (system.reduce(goal.term) for goal in goals)
    return not any(term.names and settled(term, system.ranges).names for term in reduced)


def central_world(part: Part) -> World:
    """Return a world of a consistent part whose measured quantities are near their readings."""
    loose = [one for one in part.problem.measurements if part.system.reduce(one.quantity).names]
    for share in _SHARES:
        near = (
            build.between(value - share * reach, term, value + share * reach) if share else build.eq(term, value)
            for term, value, reach in loose
        )
        if world := part.system.find(*near):
            return world
    raise AssertionError("the full tolerances are part of the system")


def pinned_to(part: Part, world: World) -> Part:
    """Return the part with every measured quantity exactly as it is in this world."""
    loose = (one.quantity for one in part.problem.measurements if part.system.reduce(one.quantity).names)
    return Part(part.problem.assuming("as measured", [build.eq(one, world.value(one)) for one in loose]), part)


def with_degrees(facts: list[Fact], options: Options) -> Iterator[tuple[Problem, list[str]]]:
    """Yield the problem, and another to try if that has no world. Each comes with any reasons to give no answer."""
    members = [fact for _, fact in members_of(facts) if isinstance(fact, Polynomial | Stroke)]
    told = [fact for fact in members if isinstance(fact, Polynomial)]
    bounded = {fact.name for fact in told if isinstance(fact.degree, int) or fact.formula}
    wanted = (fact for fact in told if options.assume or fact.source.kind != "assumed")
    least = {fact.name: fact for fact in wanted if fact.degree == "least"}
    stated, misdrawn, drawn = [fact for fact in facts if not isinstance(fact, Query)], [], {}
    for stroke in (fact for fact in members if isinstance(fact, Stroke)):
        if stroke.name in bounded:
            misdrawn += stroke._check_degree(_highest(stated, stroke.name))
        elif options.assume or stroke.name in least:
            drawn[stroke.name] = stroke, stroke._degree()

    def posed(degrees: list[Fact]) -> tuple[Problem, list[str]]:
        for name in sorted(least.keys() - bounded - drawn.keys()):
            degrees += _from_facts(stated + degrees, least[name])
        return Problem.of(facts + degrees, options), misdrawn

    yield posed([_assumed(stroke, degree) for stroke, degree in drawn.values()])
    if drawn:
        degrees: list[Fact] = []
        for stroke, degree in drawn.values():
            degrees += _reconsidered(stated + degrees, stroke, degree, least.get(stroke.name))
        yield posed(degrees)


def _assumed(stroke: Stroke, degree: int) -> Polynomial:
    return Polynomial(stroke.name, degree, source=stroke._assumed_from("the least that fits the curve"))


def _highest(facts: Sequence[Fact], name: str) -> int:
    return len(row_of(Scope(members_of(facts)), name)) - 1


def _first_possible(facts: Sequence[Fact], degrees: Iterable[Polynomial]) -> list[Fact]:
    return next(([degree] for degree in degrees if is_possible([*facts, degree])), [])


def _from_facts(facts: Sequence[Fact], least: Polynomial) -> list[Fact]:
    degrees = [attrs.evolve(least, degree=degree) for degree in range(_highest(facts, least.name) + 1)]
    # Where no degree will do, any one shows the clash.
    return _first_possible(facts, degrees) or degrees[-1:]  # type: ignore[return-value]


def _reconsidered(facts: Sequence[Fact], stroke: Stroke, drawn: int, least: Polynomial | None) -> list[Fact]:
    """An assumed degree must not be what makes a CONFLICT."""
    degrees = [_assumed(stroke, degree) for degree in stroke._samples.degrees[drawn:]]
    if not is_possible(facts):
        return [attrs.evolve(least, degree=drawn)] if least else []
    # Stated roots may be too close together, or too far away, for the drawing to show them.
    found = _first_possible([fact for fact in facts if fact is not stroke], degrees)
    if found and is_possible([*facts, *found]):
        return found
    if least:
        return [attrs.evolve(least, degree=drawn)]
    raise GaveUp(f"the curve looks to be of degree {drawn}, at which the other facts about {stroke.name} do not hold")
