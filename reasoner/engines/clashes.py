"""Several minimal conflicts, and several minimal repairs, of a problem that has no world."""

from collections.abc import Iterator
from itertools import islice

from reasoner._problem import Problem
from reasoner._runtime import OutOfTime, check_time
from reasoner._runtime.deadline import share_of_time
from reasoner._terms import Domain, Domains, build
from reasoner.engines import conflicts
from reasoner.engines.smt import Session
from reasoner.facts import Fact


def conflicts_of(problem: Problem, limit: int | None) -> list[tuple[Fact, ...]]:
    """Return minimal conflicts, each with the declarations that it needs."""
    found = islice((positions for is_conflict, positions in _explored(problem) if is_conflict), limit)
    return [conflicts.with_needed_declarations(problem, positions) for positions in found]


def repairs_of(problem: Problem, limit: int | None) -> list[tuple[Fact, ...]]:
    """Return minimal repairs, the cheapest as long as those are quick to find. Declarations stay unless they clash."""
    if problem.domains.any_empty:
        return [conflicts.Clash(problem).repair][:limit]
    costs, test = conflicts.costs_of(problem), conflicts.clash_test(problem.domains, problem.constraints)
    found: list[list[int]] = []
    try:
        with share_of_time(1 / 3):
            cheapest = conflicts.cheapest_repairs(test, costs, conflicts.minimal_clash(test, list(costs)))
            found.extend(islice(cheapest, limit))
    except OutOfTime:
        found.extend(islice(_other_repairs(problem, [*found]), None if limit is None else limit - len(found)))
    return [tuple(problem.facts[at] for at in positions) for positions in found]


def _other_repairs(problem: Problem, known: list[list[int]]) -> Iterator[list[int]]:
    return (found for is_conflict, found in _explored(problem, grow=True) if not is_conflict and found not in known)


def _explored(problem: Problem, *, grow: bool = False) -> Iterator[tuple[bool, list[int]]]:
    """Yield whether it is a conflict or a repair, and its positions, until all of both are known: the MARCO method.

    A map of Booleans holds the sets of facts that are not yet explored. One of them that clashes is shrunk to a
    conflict, and one that fits is grown until what it lacks is a repair. Without `grow`, a largest one is taken.
    """
    costs, test = conflicts.costs_of(problem), conflicts.clash_test(problem.domains, problem.constraints)
    trusted = sorted(costs, key=lambda at: -costs[at])
    domains = Domains({str(at): Domain("boolean") for at in costs})
    kept, unexplored = {at: domains.variable(str(at)) for at in costs}, Session(domains)
    clashing_with: dict[int, list[set[int]]] = {at: [] for at in costs}
    repairs: list[list[int]] = []
    while unexplored.check():
        values = unexplored.values()
        # All that the map needs is a member of each repair that is known.
        seed = {max((at for at in repair if values[str(at)].atom), key=costs.__getitem__) for repair in repairs}
        for at in () if grow else trusted:
            if not any(others <= seed for others in clashing_with[at]):
                seed.add(at)
        if (clash := test([at for at in reversed(trusted) if at in seed])) is None:
            rest = [at for at in trusted if at not in seed]
            repairs.append(sorted(conflicts.some_repair(test, sorted(seed), rest) if grow else rest))
            unexplored.add(build.any_of(*(kept[at] for at in repairs[-1])))
            yield False, repairs[-1]
            continue
        clash = conflicts.minimal_clash(test, clash)
        check_time()  # with no time left it may not be minimal
        for at in clash:
            clashing_with[at].append(set(clash) - {at})
        unexplored.add(build.negate(build.all_of(*(kept[at] for at in clash))))
        yield True, sorted(clash)
