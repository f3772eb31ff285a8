"""The values that each variable can still take."""

from collections.abc import Sequence
from itertools import islice

from reasoner._terms import Term, build
from reasoner.engines.exact import all_values, each_world, order, set_of
from reasoner.engines.extremes import infimum, supremum
from reasoner.engines.system import System, World
from reasoner.engines.warm import WarmSystem

# A whole number with more values than this is given by its ends.
MAX_LISTED = 100


def values_left(system: System, names: Sequence[str]) -> dict[str, Term]:
    """Return a set for each variable of a system that has a world; for a whole number with too many, an interval."""
    found: dict[str, Term] = {}
    if isinstance(system, WarmSystem) and (session := system.kept.session(system.added)):
        found = {name: Term("set", tuple(left)) for name, left in session.values_left(names, system.added).items()}
    if others := [name for name in names if name not in found]:
        found |= _searched(system, others)
    return found


def _searched(system: System, names: Sequence[str]) -> dict[str, Term]:
    """Each world that is found shows a value of every variable, so few need a search of their own."""
    domains = system.domains
    small = {name: domains.variable(name) for name in names if (domains[name].size or MAX_LISTED + 1) <= MAX_LISTED}
    seen: dict[str, set[Term]] = {name: set() for name in small}
    sizes = {name: domains[name].size for name in small}

    def note(world: World | None) -> bool:
        for name, variable in small.items() if world else ():
            if len(seen[name]) != sizes[name]:
                seen[name].add(world.value(variable))  # type: ignore[union-attr]
        return world is not None

    note(system.find())
    for name, variable in small.items():
        while len(seen[name]) != sizes[name]:
            if not note(system.find(*(build.ne(variable, value) for value in sorted(seen[name], key=order)))):
                break
    found = {name: Term("set", tuple(filter(seen[name].__contains__, domains[name].values()))) for name in small}
    plain = System(domains, system.rest) if isinstance(system, WarmSystem) and len(small) < len(names) else system
    return found | {name: _of_many(plain, name) for name in names if name not in small}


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
