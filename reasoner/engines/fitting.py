"""From measurements to exact values: what to assume, and the world that fits the readings best."""

from __future__ import annotations

from fractions import Fraction

from reasoner._problem import Problem
from reasoner._terms import Term, build
from reasoner.engines.cores import clash_test, minimal_clash
from reasoner.engines.system import System, World
from reasoner.facts.base import Fact

# Shares of each tolerance that are tried in turn, to come close to all the readings at once.
_SHARES = (Fraction(0), Fraction(1, 16), Fraction(1, 4), Fraction(1, 2), Fraction(3, 4), Fraction(1))


def assumptions(problem: Problem, stated: System) -> list[tuple[Fact, Term]]:
    """The facts' proposals with their constraints, less any that clash.

    Every member of a clash is withdrawn: keeping some would force an odd exact value on the others.
    """
    proposed = [
        (one, problem.lower(one)) for fact in problem.facts for one in fact._proposals(problem.scope, stated.reduce)
    ]
    while proposed and not stated.find(*(constraint for _, constraint in proposed)):
        if not stated.find():
            return []
        test = clash_test(problem.domains, [constraint for _, constraint in proposed], problem.constraints)
        clash = minimal_clash(test, range(len(proposed)))
        proposed = [pair for at, pair in enumerate(proposed) if at not in clash]
    return proposed


def central_world(problem: Problem, system: System) -> World:
    """A world of a consistent system whose measured quantities are near their readings."""
    for share in _SHARES:
        near = (
            build.between(one.value - share * one.tolerance, one.quantity, one.value + share * one.tolerance)
            if share
            else build.eq(one.quantity, one.value)
            for one in problem.measurements
            if system.reduce(one.quantity).names
        )
        if world := system.find(*near):
            return world
    raise AssertionError("the full tolerances are part of the system")


def pinned_to(problem: Problem, system: System, world: World) -> System:
    """The system with every measured quantity exactly as it is in this world."""
    return system.given(*(build.eq(one.quantity, world.value(one.quantity)) for one in problem.measurements))
