"""Finds the equation whose solutions are asked for, where it has complex ones beside the real."""

import sympy

from reasoner._problem import Problem
from reasoner._runtime import FactError, interruptible
from reasoner._terms import Term, build, coefficients, walk
from reasoner._terms.expansion import as_fraction
from reasoner.engines.system import System


@interruptible
def complex_solutions(problem: Problem) -> Term | None:
    """Return the one equation that the first goal's letter is held to, if some of its solutions are not real."""
    goal = problem.goals[0]
    if goal.term.op != "name" or goal.where is None or problem.domains[goal.term.atom].kind != "real":
        return None
    stated = build.conjuncts([*problem.constraints, goal.where])
    known = System(problem.domains, (one for one in stated if goal.term.atom not in one.names))
    own = [known.reduce(one) for one in stated if goal.term.atom in one.names and one.op != "not"]
    if len(own) != 1 or own[0].op != "eq" or own[0].names != goal.term.names:
        return None
    try:
        top, bottom = (
            coefficients(one, goal.term.atom) for one in as_fraction(own[0].args[0] - own[0].args[1], goal.term.names)
        )
    except FactError:
        return None  # it has a root or an absolute value
    if len(top) < 3 or any(node.op != "number" for node in walk(*top, *bottom)):
        return None
    above, below = (
        sympy.Poly([sympy.Rational(one.atom) for one in row[::-1]], sympy.Symbol("x")) for row in (top, bottom)
    )
    distinct = above.sqf_part().quo(above.sqf_part().gcd(below))
    return own[0] if distinct.degree() > max(distinct.count_roots(), 0) else None
