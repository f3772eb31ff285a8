"""The pass that keeps only the worlds in which the wishes that are given up weigh least."""

import attrs

from reasoner._runtime import GaveUp
from reasoner._terms import build, connected
from reasoner.engines.backend import Part
from reasoner.engines.extremes import infimum
from reasoner.engines.system import Unfinished


def granted(part: Part) -> Part:
    """Return the part with that as a constraint, which the first wish carries. One with no world stays as it is."""
    problem = part.problem
    if not problem.wishes:
        return part
    weight = problem.weight_given_up
    if random := {*problem.chances, *problem.maze_names}:
        linked = build.tuple_of(*connected([weight, *build.conjuncts(problem.constraints)])[0]).names
        if not random.isdisjoint(linked):
            raise GaveUp("a wish is linked to something random, which cannot be chosen so as to grant it")
    try:
        if not (best := part.system.lowest(weight)) and not part.system.find():
            return part
        least = infimum(part.system, weight).value
    except Unfinished as stop:
        stop.constraints = problem.constraints
        raise
    constraints, at = list(problem.constraints), problem.wishes[0].position
    constraints[at] = build.all_of(constraints[at], build.le(weight, least))
    narrower = Part(attrs.evolve(problem, constraints=tuple(constraints)), part)
    if best:
        narrower.system.adopt(best)
    return narrower
