"""The back end for plain constraints: look for a world, and then for one that answers differently."""

from itertools import islice

from reasoner._runtime.deadline import GaveUp
from reasoner.engines.answers import answers
from reasoner.engines.backend import NoWorld, Part, Survey


def accepts(part: Part) -> bool:
    return not part.is_weighed


def survey(part: Part) -> Survey | NoWorld:
    problem, system = part.problem, part.system
    if not system.find():
        return NoWorld()
    first, *others = islice(answers(system, problem.goals), 2)
    if not others:
        return Survey([True] * len(problem.goals), first.values)
    if problem.chances or problem.maze:
        raise GaveUp("the set that is asked for may depend on chances, and sets are not weighed")
    proven = []
    for goal, one, other in zip(problem.goals, first.values, others[0].values, strict=True):
        # A search for each goal is worth it only where the answer may yet be given, as an estimate.
        is_worth_it = bool(problem.measurements) and one == other
        is_fixed = goal.where is None and (goal.kind != "value" or not system.reduce(goal.term).names)
        proven.append(is_fixed or (is_worth_it and len([*islice(answers(system, [goal]), 2)]) == 1))
    return Survey(proven, open_case=())
