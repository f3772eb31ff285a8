"""Minimal sets of constraints that clash, and the cheapest ways to end every clash."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Mapping, Sequence

from reasoner._runtime.deadline import GaveUp, OutOfTime, check_time, time_limit
from reasoner._terms import Term, build
from reasoner._terms.domains import Domains
from reasoner.engines.smt import Session
from reasoner.engines.system import System

# Given positions of constraints: None if they fit together, else those of them that already clash.
ClashTest = Callable[[Sequence[int]], list[int] | None]

# Below this many, elimination on each subset is quicker than setting up z3.
_WORTH_A_SESSION = 12


def clash_test(domains: Domains, constraints: Sequence[Term], background: Sequence[Term] = ()) -> ClashTest:
    def afresh(positions: Sequence[int]) -> list[int] | None:
        return (
            None if System(domains, [*background, *(constraints[at] for at in positions)]).find() else list(positions)
        )

    stated = {at: one for at, one in enumerate(constraints) if one is not build.TRUE}
    if len(stated) < _WORTH_A_SESSION or domains.any_empty:
        return afresh
    try:
        session = Session(domains, background)
        session.add_switched(stated)
    except GaveUp:
        check_time()
        return afresh  # z3 cannot take these, but elimination may not need it

    def incrementally(positions: Sequence[int]) -> list[int] | None:
        if session.check([at for at in positions if at in stated]):
            return None
        core = session.core()
        return [at for at in positions if at in core]

    return afresh if session.script.nonlinear else incrementally


def minimal_clash(test: ClashTest, positions: Sequence[int], patience: float | None = None) -> list[int]:
    """Shrink clashing positions until none can go; earlier ones go first.

    Once time runs out, or one test takes more than `patience` seconds, the rest are kept: they still clash.
    """
    kept: list[int] = []
    waiting = list(positions)
    batch = max(len(waiting) // 2, 1)
    while waiting:
        try:
            with time_limit(patience):
                smaller = test(kept + waiting[batch:])
        except OutOfTime:
            return kept + waiting
        except GaveUp:
            smaller = None
        if smaller is not None:
            still = set(smaller)
            waiting = [at for at in waiting[batch:] if at in still]
        elif batch > 1:
            batch //= 2
        else:
            kept.append(waiting.pop(0))
    return kept


def cheapest_repair(test: ClashTest, costs: Mapping[int, float], first_clash: list[int]) -> list[int]:
    """The cheapest positions to drop so that the rest fit: best-first search over the clashes met."""
    clashes = [first_clash]
    queue: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
    seen = set()
    while queue:
        check_time()
        cost, dropped = heapq.heappop(queue)
        clash = next((clash for clash in clashes if set(clash).isdisjoint(dropped)), None)
        if clash is None:
            left = test([at for at in costs if at not in dropped])
            if left is None:
                return list(dropped)
            clashes.append(clash := left if len(left) < len(costs) - len(dropped) else minimal_clash(test, left))
        for at in clash:
            if (longer := tuple(sorted((*dropped, at)))) not in seen:
                seen.add(longer)
                heapq.heappush(queue, (cost + costs[at], longer))
    return []
