"""OR-Tools' CP-SAT as a solver for finite constraints. It runs on one worker, so that its worlds repeat."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import count
from typing import Any

from ortools.sat.python import cp_model

from reasoner._runtime import GaveUp, OutOfTime, check_time
from reasoner._runtime.deadline import on_side_thread, seconds_left
from reasoner._terms import Domains, Term
from reasoner.engines.finite.encoding import Encoding
from reasoner.engines.finite.outcomes import Stopped, Unencodable

_GROWTH = 8
# CP-SAT's levels of linearization, and how long each is tried, in its own repeatable unit of about a second.
_RELAXATIONS, _TRIAL = (1, 2), 0.1


def _run(encoding: Encoding, callback: Any = None, **parameters: Any) -> Any:
    """Return the solver's response. If the time runs out, that is whatever it has found."""
    solver, statuses = cp_model.CpSolver(), list[Any]()
    # Its own handler for Ctrl-C would replace the process's.
    usual = {"num_workers": 1, "catch_sigint_signal": False, "absolute_gap_limit": 0}
    for name, value in (usual | {"max_time_in_seconds": max(seconds_left(), 0)} | parameters).items():
        setattr(solver.parameters, name, value)
    with suppress(OutOfTime):
        on_side_thread(lambda: statuses.append(solver.solve(encoding.model, callback)), solver.stop_search)
    if not statuses or statuses[0] == cp_model.UNKNOWN:
        raise OutOfTime if math.isfinite(seconds_left()) else GaveUp("the solver gave up")
    if statuses[0] == cp_model.MODEL_INVALID:
        raise Unencodable  # it checks for overflow itself
    return solver.response_proto


def values(domains: Domains, constraints: Sequence[Term]) -> dict[str, Term] | None:
    """Return values that fit, if there are any."""
    response = _run(encoding := Encoding(domains, constraints))
    return None if response.status == cp_model.INFEASIBLE else encoding.decoded(list(response.solution))


def lowest(domains: Domains, constraints: Sequence[Term], term: Term, presolve: bool = True) -> dict[str, Term] | None:
    """Return values that fit and make the term least, if there are any.

    The full linear relaxation is far quicker on covers and tours, and slower on schedules. So it and the
    usual one each get a trial, and the one that leaves the smaller gap goes on from the best solution.
    """
    encoding, runs = Encoding(domains, constraints), dict[int, Any]()
    objective = encoding.sum_of(term)
    encoding.model.minimize(encoding.expression(objective, objective.scale))

    def responses() -> Iterator[tuple[int, Any]]:
        run = partial(_run, encoding, cp_model_presolve=presolve)
        with suppress(GaveUp):  # a trial that finds nothing at all may not have got past presolving
            for level in _RELAXATIONS:
                yield level, run(linearization_level=level, max_deterministic_time=_TRIAL)
        check_time()
        if runs:
            encoding.hint(list(min(runs.values(), key=_value).solution))
        level = min(runs, key=lambda at: _value(runs[at]) - runs[at].best_objective_bound, default=_RELAXATIONS[0])
        yield -level, run(linearization_level=level)  # beside its trial, whose bound may be the better

    with suppress(OutOfTime):
        for key, response in responses():
            if response.status != cp_model.FEASIBLE:
                return None if response.status == cp_model.INFEASIBLE else encoding.decoded(list(response.solution))
            runs[key] = response
    if not runs:
        raise OutOfTime
    bound = math.floor(max(run.best_objective_bound for run in runs.values()))
    raise Stopped(encoding.decoded(list(min(runs.values(), key=_value).solution)), Fraction(bound, objective.scale))


def _value(response: Any) -> float:
    return float(response.objective_value)


class _Collector(cp_model.CpSolverSolutionCallback):  # type: ignore[misc]
    def __init__(self, most: int) -> None:
        super().__init__()
        self.solutions: list[list[int]] = []
        self._most = most

    def on_solution_callback(self) -> None:
        self.solutions.append(list(self.response_proto.solution))
        if len(self.solutions) >= self._most:
            self.stop_search()


def each(domains: Domains, constraints: Sequence[Term], parts: Sequence[Term]) -> Iterator[dict[str, Term]]:
    """Yield values that fit, once for each combination of the parts' values. They are found in ever larger batches."""
    encoding = Encoding(domains, constraints)
    indices = [encoding.index_of(part) for part in parts]
    for batch in count():
        collector = _Collector(_GROWTH**batch)
        response = _run(encoding, collector, enumerate_all_solutions=batch > 0)
        found = {tuple(solution[index] for index in indices): solution for solution in collector.solutions}
        yield from map(encoding.decoded, found.values())
        if response.status == cp_model.INFEASIBLE or (batch and response.status == cp_model.OPTIMAL) or not parts:
            return
        encoding.forbid(indices, list(found))


def covering(domains: Domains, constraints: Sequence[Term], conditions: Sequence[Term]) -> Iterator[dict[str, Term]]:
    """Yield values that fit until each condition that can hold has held. The search leans to many new ones at once."""
    encoding = Encoding(domains, constraints)
    waiting = list(dict.fromkeys(map(encoding.literal, conditions)))
    while waiting:
        encoding.model.add_bool_or(novel := encoding.booleans(waiting))
        encoding.model.maximize(sum(novel))
        if (response := _run(encoding, stop_after_first_solution=True)).status == cp_model.INFEASIBLE:
            return
        yield encoding.decoded(solution := list(response.solution))
        waiting = [one for one in waiting if not (solution[one] if one >= 0 else 1 - solution[~one])]
