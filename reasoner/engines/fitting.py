"""Passes from measurements to exact values: what to assume, and the world that fits the readings best."""

from fractions import Fraction

from reasoner._terms import build
from reasoner._terms.intervals import settled
from reasoner.engines.backend import Part
from reasoner.engines.cores import clash_test, minimal_clash
from reasoner.engines.system import World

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
    for share in _SHARES:
        near = (
            build.between(value - share * tolerance, quantity, value + share * tolerance)
            if share
            else build.eq(quantity, value)
            for quantity, value, tolerance in part.problem.measurements
            if part.system.reduce(quantity).names
        )
        if world := part.system.find(*near):
            return world
    raise AssertionError("the full tolerances are part of the system")


def pinned_to(part: Part, world: World) -> Part:
    """Return the part with every measured quantity exactly as it is in this world."""
    loose = (one.quantity for one in part.problem.measurements if part.system.reduce(one.quantity).names)
    return Part(part.problem.assuming("as measured", [build.eq(one, world.value(one)) for one in loose]), part)
