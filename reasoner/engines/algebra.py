"""The verdict on constraints: look for a world, and then for one that answers differently."""

from __future__ import annotations

from itertools import islice

from reasoner._problem import Problem
from reasoner._result import Result, Status, make_result
from reasoner._terms.intervals import settled
from reasoner._terms.symbolic import value_of
from reasoner.engines import fitting
from reasoner.engines.answers import Answer, answers
from reasoner.engines.evidence import AlgebraicEvidence
from reasoner.engines.system import System


def decide(problem: Problem) -> Result:
    stated = System(problem.domains, problem.constraints)
    assumed = []
    if problem.assume and not stated.contradictory and not _is_settled(problem, stated):
        assumed = fitting.assumptions(problem, stated)
    system = stated.given(*(constraint for _, constraint in assumed))
    status, answer = _verdict(problem, system)
    evidence = AlgebraicEvidence(problem, status, tuple(fact for fact, _ in assumed))
    values = None if answer is None else [value_of(value) for value in answer.values]
    return make_result(problem, status, values, evidence)


def _is_settled(problem: Problem, stated: System) -> bool:
    """Whether the answer is plain with nothing assumed."""
    if any(goal.where is not None for goal in problem.goals):
        return False
    reduced = (stated.reduce(goal.term) for goal in problem.goals)
    return not any(term.names and settled(term, stated.ranges).names for term in reduced)


def _verdict(problem: Problem, system: System) -> tuple[Status, Answer | None]:
    if not system.find():
        return Status.CONFLICT, None
    found = list(islice(answers(system, problem.goals), 2))
    if len(found) == 1:
        return Status.UNIQUE, found[0]
    if not problem.measurements:
        return Status.INCOMPLETE, None
    # One world alone could be a special case, such as a factor that is measured as zero.
    worlds = [fitting.central_world(problem, system), *(answer.world for answer in found)]
    central = None
    for world in worlds:
        left = list(islice(answers(fitting.pinned_to(problem, system, world), problem.goals), 2))
        if len(left) > 1:
            return Status.INCOMPLETE, None
        central = central or left[0]
    return Status.ESTIMATE, central
