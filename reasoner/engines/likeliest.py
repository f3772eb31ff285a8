"""The back end for chances that are too entangled to sum over: it searches for the likeliest assignments.

They are weighed against each other and an allowance for the rest, so unless they are all, no probability is exact.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from reasoner._problem import LIKELIEST_LISTED, Problem
from reasoner._runtime import OutOfTime, TooHard, time_limit
from reasoner._runtime.deadline import share_of_time
from reasoner._terms import Term, build, shown, value_of
from reasoner.engines.backend import Evidence, NoWorld, Part, Survey
from reasoner.engines.evidence import as_value
from reasoner.engines.exact import answers
from reasoner.engines.extremes import infimum
from reasoner.engines.system import World

# The search counts log-probabilities in these units, so it may confuse assignments that are that close.
_UNIT = 1e-6
# Once an assignment is this many nats below the likeliest, those after it are not looked for.
_NEGLIGIBLE = 12.0
_SECONDS_FOR_MORE = 2.0
_CORRECTIONS_SHOWN = 12
# The assignments that were not looked at are taken to weigh as much as this many of the last one that was.
_UNSEEN = 1000
_TIE = 1e-9


class Found(NamedTuple):
    values: dict[str, Term]
    log_probability: float
    world: World


def _logs(problem: Problem) -> Iterator[dict[Term, float]]:
    """Yield for each chance the log-probability under each condition of its table."""
    for name, chance in problem.chances.items():
        variables = list(map(problem.domains.variable, (*chance.given, name)))
        rows = chance._table(problem.chances).items()
        cells = (((*case, value), share) for case, row in rows for value, share in zip(chance.values, row, strict=True))
        yield {build.all_of(*map(build.eq, variables, cell)): math.log(share) for cell, share in cells if share}


def assignments(part: Part) -> Iterator[Found]:
    """Yield values for the chances that fit, the most probable first."""
    problem, system = part.problem, part.system
    tables = [(logs, max(logs.values())) for logs in _logs(problem)]
    cost = build.add(
        *(round((top - log) / _UNIT) * build.counted(one) for logs, top in tables for one, log in logs.items())
    )
    while world := system.lowest(cost) or (system.find() and system.find(build.le(cost, infimum(system, cost).value))):
        values = {name: world.value(problem.domains.variable(name)) for name in problem.chances}
        held = (next(log for one, log in logs.items() if world.value(one).atom) for logs, _ in tables)
        yield Found(values, math.fsum(held), world)
        system = system.given(build.negate(build.all_of(*problem.domains.pins(values))))


def accepts(part: Part) -> bool:
    problem = part.problem
    return (
        bool(problem.chances)
        and not problem.maze
        and all(one.kind == "value" and not one.loss for one in problem.goals)
    )


def survey(part: Part) -> Survey | NoWorld:
    problem = part.problem
    found, is_complete = _likeliest(part)
    if not found:
        return NoWorld()
    if not is_complete and found[0].log_probability - found[-1].log_probability < _TIE:
        raise TooHard("no assignment of the chances stands out")
    cases = [problem.domains.pins(one.values) for one in found]
    outcomes = [list(islice(answers(part.system.given(*case), problem.goals), 2)) for case in cases]
    for case, some in zip(cases, outcomes if is_complete else outcomes[:1], strict=False):
        if some[1:]:
            return Survey([False] * len(problem.goals), open_case=case)
    weights = [math.exp(one.log_probability - found[0].log_probability) for one in found]
    total = math.fsum(weights) + (0 if is_complete else _UNSEEN * weights[-1])
    shares = [weight / total for weight in weights]
    # An assignment that leaves the answer open counts for no value.
    chances: dict[tuple[Term, ...], float] = {}
    for some, share in zip(outcomes, shares, strict=True):
        if not some[1:]:
            chances[some[0].values] = chances.get(some[0].values, 0.0) + share
    if is_complete:
        proven = [len(set(column)) == 1 for column in zip(*chances, strict=True)]
    else:
        proven = [len(chances) == 1 and len([*islice(answers(part.system, problem.goals), 2)]) == 1] * len(
            problem.goals
        )
    evidence = _Searched(problem, found, shares, is_complete)
    if all(proven):
        chances = dict.fromkeys(chances, 1.0)
    elif not is_complete:
        evidence.notes.append(
            f"too many assignments fit to sum over, so these figures are from the {len(found)} likeliest"
        )
    evidence.distribution = {as_value(some[0]): chances[some[0].values] for some in outcomes if not some[1:]}
    evidence.chance = min(chances[best := max(chances, key=chances.__getitem__)], 1.0)
    return Survey(proven, best, evidence=evidence)


def _likeliest(part: Part) -> tuple[list[Found], bool]:
    """Return the likeliest assignments, and whether they are all. It takes two to show that the first stands out."""
    search = assignments(part)
    is_complete = len(found := list(islice(search, 2))) < 2
    with suppress(OutOfTime), share_of_time(1 / 2), time_limit(_SECONDS_FOR_MORE):
        while not is_complete and len(found) < LIKELIEST_LISTED:
            if found[0].log_probability - found[-1].log_probability > _NEGLIGIBLE:
                break
            found += (more := list(islice(search, 1)))
            is_complete = not more
    return found, is_complete


class _Searched(Evidence):
    notes: list[str]

    def __init__(self, problem: Problem, found: Sequence[Found], shares: Sequence[float], is_complete: bool) -> None:
        super().__init__(problem)
        self.example = problem.domains.pins(found[0].values)
        named = ({name: value_of(value) for name, value in one.values.items()} for one in found)
        self.likeliest = tuple(zip(named, shares, strict=True))
        if is_complete:
            self.log_evidence = min(found[0].log_probability - math.log(shares[0]), 0.0)
        corrections = list(_corrections(problem, found[0].values))
        self.notes = corrections[:_CORRECTIONS_SHOWN]
        if more := corrections[_CORRECTIONS_SHOWN:]:
            self.notes.append(f"and it corrects {len(more)} more")


def _corrections(problem: Problem, values: Mapping[str, Term]) -> Iterator[str]:
    for name, chance in problem.chances.items():
        shares = dict(chance._possible())
        if shares[new := values[name]] < shares[old := max(shares, key=shares.__getitem__)]:
            was, now = (f"{shown(value_of(one))} ({shares[one]:.1%} by itself)" for one in (old, new))
            yield f"the evidence corrects {name} from {was} to {now}"
