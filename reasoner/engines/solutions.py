"""The set of all values that a quantity takes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice, pairwise, product

from reasoner._runtime.deadline import GaveUp, check_time
from reasoner._terms import Term, build
from reasoner._terms.guards import holds
from reasoner._terms.intervals import approximate
from reasoner._terms.term import walk
from reasoner.engines.system import System, World, evaluated, is_opaque

MAX_SOLUTIONS = 10_000
# A real quantity with more values than this is taken to run over a continuum.
MAX_REAL_SOLUTIONS = 64
_FEW = 4


def pinned(term: Term, world: World) -> tuple[Term, Term]:
    """The value of `term` in a world, and the condition under which it has that value."""
    mixed = term.sort == "shape" or is_opaque(term)
    if not mixed:
        value = world.value(term)
        if term.sort == "truth":
            return value, term if value.atom else build.negate(term)
        return value, build.eq(term, value) if term.names else build.TRUE
    if term.op == "ite":
        taken, same_branch = pinned(term.args[0], world)
        value, same = pinned(term.args[1 if taken.atom else 2], world)
        return value, build.all_of(same_branch, same)
    parts = [pinned(arg, world) for arg in term.args]
    return build.rebuild(term, [value for value, _ in parts]), build.all_of(*(same for _, same in parts))


def each_value(system: System, term: Term) -> Iterator[tuple[Term, Term]]:
    """Each value in turn, with the condition under which it is taken."""
    term, world = system.reduce(term), system.find()
    for _ in range(_FEW):
        if world is None:
            return
        yield (found := pinned(term, world))
        system = system.given(build.negate(found[1]))
        world = system.find()
    searcher = system.searcher()
    while world is not None:
        yield (found := pinned(term, world))
        world = searcher.find_with(build.negate(found[1]))


def order(value: Term) -> tuple[object, ...]:
    """A key that sorts constants: numbers by size, words alphabetically, tuples entry by entry."""
    if value.op == "tuple":
        return 2, *map(order, value.args)
    size = approximate(value)
    return (1, str(value)) if size is None else (0, size)


def set_of(values: list[Term]) -> Term:
    return Term("set", tuple(sorted(dict.fromkeys(values), key=order)))


def all_values(system: System, term: Term) -> tuple[Term, Term] | None:
    """The set of values and the condition of being in it; None for a continuum that is not a union of intervals."""
    reduced = system.reduce(term)
    discrete = all(system.scope.domain(name).kind != "real" for name in reduced.names)
    values = each_value(system, term)
    found = list(islice(values, _FEW))
    if len(found) == _FEW and not discrete and (intervals := _intervals(system, term)):
        return intervals
    if len(found) == _FEW and (members := _by_trying_all(system, reduced)) is not None:
        return set_of(members), build.any_of(*(build.eq(term, member) for member in members))
    limit = MAX_SOLUTIONS if discrete else MAX_REAL_SOLUTIONS
    found += islice(values, limit + 1 - len(found))
    if len(found) <= limit:
        members = [value for value, _ in found]
        simple = not any(node.op == "ite" for node in walk(term)) and not is_opaque(term)
        conditions = [build.eq(term, member) for member in members] if simple else [same for _, same in found]
        return set_of(members), build.any_of(*conditions)
    if discrete:
        raise GaveUp(f"there are more than {MAX_SOLUTIONS} solutions")
    return None


def _by_trying_all(system: System, term: Term) -> list[Term] | None:
    """Asking z3 for one value after another slows with each, so a small finite space is simply gone through."""
    whole = build.all_of(*system.linked(term.names))
    names = sorted(whole.names | term.names)
    sizes = [system.scope.domain(name).size for name in names]
    if is_opaque(term) or math.prod(size or math.inf for size in sizes) > MAX_SOLUTIONS:
        return None
    members = []
    for values in product(*(system.scope.domain(name).values() for name in names)):
        check_time()
        world = dict(zip(names, values, strict=True))
        if evaluated(build.substitute(whole, world), system.scope).atom:
            members.append(evaluated(build.substitute(term, world), system.scope))
    rational = all(node.op != "root" for node in walk(*members))  # two radicals can be one number
    return list(dict.fromkeys(members)) if rational else None


def _intervals(system: System, term: Term) -> tuple[Term, Term] | None:
    """The solutions of constraints on one real variable, cut at every place where one of them can turn."""
    variable = system.reduce(term)
    constraints = system.linked(variable.names)
    whole = build.all_of(*constraints)
    if variable.op != "name" or whole.names - variable.names:
        return None
    free, fitting = System(system.scope, []), System(system.scope, constraints)
    cuts: list[Term] = []
    for node in walk(whole):
        if node.op in ("eq", "le", "lt", "abs") and node.args[0].sort == "number":
            level = build.eq(node.args[0], node.args[1] if node.args[1:] else 0)
            zeros = list(islice(each_value(free.given(holds(level)), variable), MAX_REAL_SOLUTIONS))
            cuts += [zero for zero, _ in zeros] if len(zeros) < MAX_REAL_SOLUTIONS else []
    cuts = sorted({round(approximate(cut) or 0, 30): cut for cut in cuts}.values(), key=order)
    pieces = [Term("set", (cut,)) for cut in cuts]
    pieces += [Term("interval", ends, (True, True)) for ends in pairwise([-build.INFINITY, *cuts, build.INFINITY])]
    kept = [piece for piece in pieces if fitting.find(_within(variable, piece))]
    if any(free.find(_within(variable, piece), build.negate(whole)) for piece in kept):
        return None
    finite = all(piece.op == "set" for piece in kept)
    found = set_of([piece.args[0] for piece in kept]) if finite else Term("union", tuple(kept))
    return found, build.any_of(*(_within(term, piece) for piece in kept))


def _within(term: Term, piece: Term) -> Term:
    if piece.op == "set":
        return build.eq(term, piece.args[0])
    low, high = piece.args
    above = build.TRUE if low == -build.INFINITY else build.lt(low, term)
    return build.all_of(above, build.TRUE if high == build.INFINITY else build.lt(term, high))
