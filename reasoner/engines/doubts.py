"""Answers that a measurement's error would not shift a little, but turn into another: yes into no, 3 into 4."""

import math
from collections.abc import Sequence
from itertools import islice

from reasoner._problem import Problem, parts_of
from reasoner._runtime import GaveUp, time_limit
from reasoner._terms import readable, value_of, walk
from reasoner.engines.backend import Evidence, lazy
from reasoner.engines.exact import answers
from reasoner.engines.system import System
from reasoner.facts import Value

# An answer that cannot be shown so quickly to hold throughout the tolerances is taken not to.
_SECONDS_TO_CLEAR = 0.5


def jumps(problem: Problem, at: int) -> bool:
    """Whether the answer to a query is a truth, a word or a count, or is written with a condition or a rounding."""
    goal, query = problem.goals[at], problem.queries[at]
    if goal.kind == "count" or (goal.kind == "value" and {"truth", "word"} & {one.sort for one in parts_of(goal.term)}):
        return True
    return isinstance(query, Value) and any(node.sort == "truth" or node.op == "floor" for node in walk(query.quantity))


class _Doubt(Evidence):
    bearing = support = assumptions = ()


class Unsettled(_Doubt):
    """The answer is the one at the readings. Nothing weighs the places within a tolerance, so it gets even odds."""

    chance = 0.5
    notes = ("this is the answer at the nominal values; within the tolerances it can go another way",)


class Flip(_Doubt):
    """The answer rests on the facts from the position `stated` on, which are assumed."""

    def __init__(self, problem: Problem, stated: int) -> None:
        super().__init__(problem)
        self._stated = stated

    @lazy(())
    def notes(self) -> Sequence[str]:
        problem, start = self.problem, "this rests on the assumed values: within the tolerances it"
        try:
            with time_limit(_SECONDS_TO_CLEAR):
                system = System(problem.domains, problem.constraints[: self._stated])
                found = [answer.values for answer in islice(answers(system, problem.goals), 2)]
        except GaveUp:
            return [f"{start} may be otherwise"]
        either = " or ".join(sorted(", ".join(readable(value_of(part)) for part in values) for values in found))
        return [f"{start} could be {either}"] if found[1:] else []

    @lazy(1.0)
    def chance(self) -> float:
        if not self.notes:
            return 1.0
        relevant = set(self.problem.relevant())
        return math.prod(fact._chance_of_proposals() for at, fact in self.problem.measuring if at in relevant)
