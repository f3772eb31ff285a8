"""The different answers that the worlds of a system give to a list of goals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from reasoner._runtime.deadline import GaveUp
from reasoner._terms import Term, build
from reasoner._terms.domains import PRIVATE
from reasoner._terms.symbolic import value_of
from reasoner.engines.extremes import infimum, supremum
from reasoner.engines.solutions import all_values, pinned, set_of
from reasoner.engines.system import System, World, evaluated
from reasoner.facts.queries import Goal

# Worlds that differ, yet give an answer that has been seen, before the search is abandoned.
MAX_REPEATS = 8


class Answer(NamedTuple):
    """`refutation` is what another world would have to satisfy to answer differently."""

    values: tuple[Term, ...]
    refutation: Term
    world: World


def answers(system: System, goals: Sequence[Goal]) -> Iterator[Answer]:
    """Every different answer in turn, from a system that has a world."""
    fixed = [_over_all_worlds(system, goal) for goal in goals]
    seen: set[tuple[Term, ...]] = set()
    repeats = 0
    for attempt in count():
        if (world := system.find()) is None:
            return
        parts = [known or _in_world(system, goals[at], world, f"{attempt}!{at}") for at, known in enumerate(fixed)]
        values = tuple(value for value, _ in parts)
        if values not in seen:
            seen.add(values)
            yield Answer(values, build.any_of(*(refutation for _, refutation in parts)), world)
        elif (repeats := repeats + 1) > MAX_REPEATS:
            raise GaveUp("every world tried gives the same answer, but that could not be proved for all")
        system = system.given(build.any_of(*(part[1] for part, known in zip(parts, fixed, strict=True) if not known)))


def _over_all_worlds(system: System, goal: Goal) -> tuple[Term, Term] | None:
    """The answer to a goal that is about all the worlds together, and its refutation."""
    if goal.kind in ("least", "greatest"):
        value, attained = (infimum if goal.kind == "least" else supremum)(system, goal.term)
        if value in (build.INFINITY, -build.INFINITY):
            return value, build.FALSE
        if not attained:
            raise GaveUp(
                f"there is no {goal.kind} value: it comes ever closer to {value_of(value)} without reaching it"
            )
        return value, build.lt(goal.term, value) if goal.kind == "least" else build.lt(value, goal.term)
    if goal.kind == "value" or goal.where is not None:
        return None
    members, is_member = all_values(system, goal.term)
    return _collected(goal, members), build.negate(is_member)


def _collected(goal: Goal, members: Term) -> Term:
    if goal.kind == "solutions":
        return members
    return build.number(len(members.args)) if members.op == "set" else build.INFINITY


def _in_world(system: System, goal: Goal, world: World, tag: str) -> tuple[Term, Term]:
    if goal.where is None:
        value, same = pinned(goal.term, world)
        return value, build.negate(same)
    domains = system.domains
    # The bound names are renamed, as the facts may use them too, and each refutation needs its own.
    bound = {name: f"{name}{PRIVATE}{tag}" for name in goal.over}
    fresh = {old: domains.variable(new) for old, new in bound.items()}
    where, term = build.substitute(goal.where, fresh), build.substitute(goal.term, fresh)
    parameters = {name: world.value(domains.variable(name)) for name in (where.names | term.names) - {*bound.values()}}
    here = System(domains, [build.substitute(where, parameters)])
    running = build.tuple_of(*fresh.values()) if len(fresh) != 1 else next(iter(fresh.values()))
    members, is_member = all_values(here, running) if here.find() else (set_of([]), build.FALSE)
    if members.op != "set" and term != running:
        raise GaveUp("there are infinitely many solutions, which cannot be listed")
    gained = build.all_of(where, build.negate(is_member))
    if members.op != "set":
        return _collected(goal, members), build.any_of(gained, build.all_of(is_member, build.negate(where)))
    values, lost = [], []
    for member in members.args:
        at = dict(zip(bound.values(), member.args if len(fresh) != 1 else [member], strict=True))
        there = build.substitute(term, at)
        values.append(evaluated(build.substitute(there, parameters), domains, canonical=term != running))
        lost.append(build.negate(build.all_of(build.substitute(where, at), pinned(there, world)[1])))
    return _collected(goal, set_of(values)), build.any_of(gained, *lost)
