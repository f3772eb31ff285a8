"""Tells a value that does not exist from facts that clash."""

import attrs

from reasoner._problem import Problem
from reasoner._terms import build, walk
from reasoner._terms.functions import FUNCTIONS
from reasoner.engines.system import System
from reasoner.facts import Value

UNDEFINED = "undefined"


def _is_algebraic(query: Value) -> bool:
    """To ask for the slope of a line, or a vertex, is also to say that there is such a line or parabola."""
    return all(node.atom not in FUNCTIONS for node in walk(query.quantity) if node.op == "call")


def with_undefined(problem: Problem) -> Problem | None:
    """Return the problem in which each asked value that exists in no world is the word "undefined", if there is one.

    Asking for a value supposes that it exists, so such a query otherwise makes a CONFLICT.
    """
    asking = {id(fact): at for at, fact in enumerate(problem.facts) if type(fact) is Value and _is_algebraic(fact)}
    places = {number: asking[id(query)] for number, query in enumerate(problem.queries) if id(query) in asking}
    places = {number: at for number, at in places.items() if problem.goals[number].term.partial}
    if not places or problem.maze:
        return None
    constraints, goals = list(problem.constraints), list(problem.goals)
    stated = System(problem.domains, (one for at, one in enumerate(constraints) if at not in places.values()))
    missing = {number: at for number, at in places.items() if stated.find() and not stated.find(constraints[at])}
    for number, at in missing.items():
        term = build.ite(constraints[at], build.word("defined"), build.word(UNDEFINED))
        constraints[at], goals[number] = build.TRUE, attrs.evolve(goals[number], term=term)
    return attrs.evolve(problem, constraints=tuple(constraints), goals=tuple(goals)) if missing else None
