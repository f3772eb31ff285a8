"""The values that each variable can still take."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from reasoner._terms import Term, build
from reasoner.engines.exact import all_values, each_world, set_of
from reasoner.engines.extremes import infimum, supremum
from reasoner.engines.finite import choice
from reasoner.engines.system import System, World
from reasoner.engines.warm import WarmSystem

# A whole number with more values than this is given by its ends.
MAX_LISTED = 100
# For each variable, the values that no world has shown yet.
Unseen = dict[str, set[Term]]


def values_left(system: System, names: Sequence[str]) -> dict[str, Term]:
    """Return a set for each variable of a system that has a world; for a whole number with too many, an interval."""
    domains = system.domains
    left = system.kept.values_left(names, system.added) if isinstance(system, WarmSystem) else {}
    plain = System(domains, system.rest) if isinstance(system, WarmSystem) and len(left) < len(names) else system
    if small := [name for name in names if name not in left and (domains[name].size or math.inf) <= MAX_LISTED]:
        unseen = {name: set(domains[name].values()) for name in small}
        is_warm = isinstance(system, WarmSystem) and not system.kept.outrun
        for world in (not is_warm and _worlds_by_cpsat(plain, unseen)) or _worlds_by_variable(system, unseen):
            for name in (name for name in small if unseen[name]):
                unseen[name].discard(world.value(domains.variable(name)))
        left |= {name: [value for value in domains[name].values() if value not in unseen[name]] for name in small}
    return {name: Term("set", tuple(left[name])) if name in left else _of_many(plain, name) for name in names}


def _worlds_by_variable(system: System, unseen: Unseen) -> Iterator[World]:
    """Yield worlds with a value that is still unseen. Each shows every variable, so few need a search of their own."""
    for name, values in unseen.items():
        variable, every = system.domains.variable(name), system.domains[name].values()
        while values and (world := system.find(*(build.ne(variable, one) for one in every if one not in values))):
            yield world


def _worlds_by_cpsat(system: System, unseen: Unseen) -> Iterator[World] | None:
    """Return worlds that between them show every possible value, if CP-SAT is the one to find them."""
    domains = system.domains
    taken = (one for name in unseen for value in domains[name].values() for one in domains.pins({name: value}))
    found = choice.covering(domains, system.rest, list(map(system.reduce, taken)))
    return None if found is None else (World(system, values) for values in found)


def _of_many(system: System, name: str) -> Term:
    variable = system.domains.variable(name)
    if system.domains[name].kind == "real" and any(
        system.domains[one].kind == "real" for one in system.reduce(variable).names
    ):
        return all_values(system, variable)[0]
    limit = len(system.domains[name].words) or MAX_LISTED
    if len(values := [world.value(variable) for world in islice(each_world(system, variable), limit + 1)]) <= limit:
        return set_of(values)
    low, high = infimum(system, variable), supremum(system, variable)
    return Term("interval", (low.value, high.value), (not low.attained, not high.attained))
