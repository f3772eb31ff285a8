"""Constraints with pi in them. z3 knows only algebraic numbers, so it is given proven bounds on pi."""

from collections.abc import Sequence
from contextlib import suppress

from reasoner._runtime.deadline import GaveUp
from reasoner._runtime.errors import FactError
from reasoner._terms import Term, build, intervals
from reasoner._terms.domains import PRIVATE, Domains
from reasoner._terms.expansion import coefficients
from reasoner._terms.term import walk
from reasoner.engines.smt import Session

_NEAR_PI = build.name(f"{PRIVATE}pi")


def occurs_in(*terms: Term) -> bool:
    return any(node.op == "pi" for node in walk(*terms))


def _at(term: Term, pi: Term) -> Term:
    return pi if term.op == "pi" else build.rebuild(term, [_at(arg, pi) for arg in term.args])


def values(domains: Domains, constraints: Sequence[Term]) -> dict[str, Term] | None:
    """Return values that fit wherever pi is within its bounds, or None if no values fit anywhere within them."""
    whole, (low, high) = build.all_of(*constraints), map(build.number, intervals.PI)

    def can_hold(condition: Term) -> bool:
        return Session(domains, [_at(condition, _NEAR_PI), build.between(low, _NEAR_PI, high)]).check()

    if not can_hold(whole):
        return None
    at_both_ends = Session(domains, [_at(whole, low), _at(whole, high)])
    if at_both_ends.check() and not can_hold(build.negate(build.substitute(whole, found := at_both_ends.values()))):
        return found
    raise GaveUp("bounds on pi do not settle these facts, and they cannot be solved around it")


def isolated(equation: Term, names: Sequence[str]) -> tuple[str, Term] | None:
    """Return one of the names and its formula, if the equation is linear, quadratic or a pure power in it."""
    rows = {}
    for name in names:
        with suppress(FactError):  # it is no polynomial in this name
            rows[name] = coefficients(equation.args[0] - equation.args[1], name)
    for name, (constant, *higher) in sorted(rows.items(), key=lambda pair: len(pair[1])):
        degree = len(higher)
        if not degree or intervals.settled(build.ne(higher[-1], 0)) is not build.TRUE:
            continue
        # A new unknown's sign chooses between the two roots.
        sign = build.ONE if degree % 2 else build.ite(build.le(0, build.name(f"{name}{PRIVATE}sign")), 1, -1)
        if all(part == build.ZERO for part in higher[:-1]):
            return name, sign * (-constant / higher[-1]) ** (build.ONE / degree)
        if degree == 2:
            return name, (sign * build.root(higher[0] ** 2 - 4 * higher[1] * constant) - higher[0]) / (2 * higher[1])
    return None
