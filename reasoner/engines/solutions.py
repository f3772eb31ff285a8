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
from reasoner.engines import linear
from reasoner.engines.extremes import infimum, supremum
from reasoner.engines.smt import missed_value
from reasoner.engines.system import System, World, evaluated, is_opaque

MAX_SOLUTIONS = 10_000
# A real quantity with more values than this is taken to run over a continuum.
MAX_REAL_SOLUTIONS = 64
_FEW = 4
_MOST_SPLITS = 12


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


def all_values(system: System, term: Term) -> tuple[Term, Term]:
    """Return the set of values that `term` takes in a system that has a world, and the condition of being in it."""
    reduced = system.reduce(term)
    discrete = all(system.domains[name].kind != "real" for name in reduced.names)
    values = each_value(system, term)
    found = list(islice(values, _FEW))
    if len(found) == _FEW and not discrete and (pieces := _between_zeros(system, reduced)):
        return _union(pieces, term)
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
    if term.sort != "number" or is_opaque(term):
        raise GaveUp("there are infinitely many solutions, which cannot be listed")
    return _union(list(_projected(system, reduced, _MOST_SPLITS)), term)


def _by_trying_all(system: System, term: Term) -> list[Term] | None:
    """Asking z3 for one value after another slows with each, so a small finite space is simply gone through."""
    whole = build.all_of(*system.linked(term.names))
    names = sorted(whole.names | term.names)
    sizes = [system.domains[name].size for name in names]
    if is_opaque(term) or math.prod(size or math.inf for size in sizes) > MAX_SOLUTIONS:
        return None
    members = []
    for values in product(*(system.domains[name].values() for name in names)):
        check_time()
        world = dict(zip(names, values, strict=True))
        if evaluated(build.substitute(whole, world), system.domains).atom:
            members.append(evaluated(build.substitute(term, world), system.domains))
    rational = all(node.op != "root" for node in walk(*members))  # two radicals can be one number
    return list(dict.fromkeys(members)) if rational else None


def _between_zeros(system: System, term: Term) -> list[Term] | None:
    """Return the values of a linear term in one real variable, cut wherever a constraint on it alone can turn."""
    whole, row = build.all_of(*system.linked(term.names)), linear.Elimination().row(term)
    if not row or len(term.names | whole.names) > 1:
        return None
    # From here on the variable stands for the term.
    variable = build.name(name := min(term.names))
    whole = build.substitute(whole, {name: (variable - row.get(linear.CONSTANT, 0)) / row[name]})
    free, fitting = System(system.domains, []), System(system.domains, [whole])
    cuts: list[Term] = []
    for node in walk(whole):
        if node.op in ("eq", "le", "lt", "abs") and node.args[0].sort == "number":
            level = build.eq(node.args[0], node.args[1] if node.args[1:] else 0)
            zeros = list(islice(each_value(free.given(holds(level)), variable), MAX_REAL_SOLUTIONS))
            cuts += [zero for zero, _ in zeros] if len(zeros) < MAX_REAL_SOLUTIONS else []
    cuts = sorted({evaluated(cut, system.domains, canonical=True) for cut in cuts}, key=order)
    pieces = [Term("set", (cut,)) for cut in cuts]
    pieces += [Term("interval", ends, (True, True)) for ends in pairwise([-build.INFINITY, *cuts, build.INFINITY])]
    kept = [piece for piece in pieces if fitting.find(_within(variable, piece))]
    return None if any(free.find(_within(variable, piece), build.negate(whole)) for piece in kept) else kept


def _projected(system: System, term: Term, splits: int) -> Iterator[Term]:
    """Yield the intervals that a number runs over: from its least value to its greatest, split at any that it skips."""
    low, high = infimum(system, term), supremum(system, term)
    if (gap := missed_value(system.domains, system.linked(term.names), term, low.value, high.value)) is None:
        yield Term("interval", (low.value, high.value), (not low.attained, not high.attained))
        return
    for side in (system.given(build.lt(term, gap)), system.given(build.lt(gap, term))):
        if not splits or not side.find():
            raise GaveUp("the intervals of the solutions could not be identified exactly")
        yield from _projected(side, term, splits - 1)


def _union(pieces: list[Term], term: Term) -> tuple[Term, Term]:
    finite = all(piece.op == "set" for piece in pieces)
    found = set_of([piece.args[0] for piece in pieces]) if finite else Term("union", tuple(pieces))
    return found, build.any_of(*(_within(term, piece) for piece in pieces))


def _within(term: Term, piece: Term) -> Term:
    if piece.op == "set":
        return build.eq(term, piece.args[0])
    sides = zip(((piece.args[0], term), (term, piece.args[1])), piece.args, piece.atom, strict=True)
    finite = ((pair, is_open) for pair, end, is_open in sides if build.INFINITY not in walk(end))
    return build.all_of(*((build.lt if is_open else build.le)(*pair) for pair, is_open in finite))
