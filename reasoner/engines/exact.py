"""The back end for plain constraints: look for a world, and then for one that answers differently."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice, pairwise, product

from reasoner._problem import parts_of
from reasoner._runtime import GaveUp, OutOfTime, check_time
from reasoner._terms import PRIVATE, Term, approximate, build, holds, value_of, walk
from reasoner.engines import linear
from reasoner.engines.backend import Answer, NoWorld, Part, Survey
from reasoner.engines.extremes import infimum, supremum
from reasoner.engines.finite import choice
from reasoner.engines.finite.ranges import finite_domains
from reasoner.engines.smt import Session, has_pi, missed_value
from reasoner.engines.system import System, Unfinished, World, evaluated, is_opaque
from reasoner.facts.queries import Goal

MAX_SOLUTIONS = 10_000
# A real quantity with more values than this is taken to run over a continuum.
MAX_REAL_SOLUTIONS = 64
_FEW = 4
_WORTH_LISTING = 1000
_MOST_SPLITS = 12
# Worlds that differ, yet give an answer that has been seen, before the search is abandoned.
MAX_REPEATS = 8


def accepts(part: Part) -> bool:
    return not part.is_weighed and all(goal.kind != "formula" for goal in part.problem.goals)


def survey(part: Part) -> Survey | NoWorld:
    system = part.system
    aims = [aim(goal) for goal in part.problem.goals if goal.kind in ("least", "greatest")]
    world = None
    try:
        # The search for a best world also shows whether there is any.
        world = (system.lowest(aims[0]) if aims else None) or system.find()
        return NoWorld() if world is None else _compared(part, world)
    except OutOfTime as stop:
        if not (isinstance(stop, Unfinished) and stop.term in aims):
            if world is None:
                raise
            stop = Unfinished(world)
        stop.constraints = part.problem.constraints
        raise stop from None


def aim(goal: Goal) -> Term:
    """Return the term that is to be least."""
    return goal.term if goal.kind == "least" else -goal.term


def _compared(part: Part, world: World) -> Survey:
    problem, system = part.problem, part.system
    reduced = [system.reduce(goal.term) for goal in problem.goals if goal.kind == "value"]
    if len(reduced) == len(problem.goals) and all(term.op == "number" for term in reduced):
        return Survey([True] * len(reduced), reduced, world=world)
    first = next(found := answers(system, problem.goals))
    best = _attaining(system, problem.goals, first)
    # A world in which a plain value is not what it was answers differently, so its values need not be read.
    is_plain = len(reduced) == len(problem.goals) and not problem.measurements and not is_opaque(asked := problem.asked)
    if is_plain and all(part.sort != "shape" for part in parts_of(asked)):
        others = [first] if system.allows(first.refutation) else []
    else:
        others = list(islice(found, 1))
    if not others:
        return Survey([True] * len(problem.goals), first.values, world=best, answer=first)
    if problem.chances or problem.maze:
        raise GaveUp("the set that is asked for may depend on chances, and sets are not weighed")
    proven = []
    for goal, one, other in zip(problem.goals, first.values, others[0].values, strict=True):
        # A search for each goal is worth it only where the answer may yet be given, as an estimate.
        is_worth_it = bool(problem.measurements) and one == other
        is_fixed = goal.where is None and (goal.kind != "value" or not system.reduce(goal.term).names)
        proven.append(is_fixed or (is_worth_it and len([*islice(answers(system, [goal]), 2)]) == 1))
    return Survey(proven, open_case=(), world=best)


def _attaining(system: System, goals: Sequence[Goal], answer: Answer) -> World | None:
    """Return a world that attains the first extreme that is asked for, if any does; with none, the answer's own."""
    for goal, value in zip(goals, answer.values, strict=True):
        if goal.kind in ("least", "greatest"):
            with suppress(GaveUp):
                is_reached = build.INFINITY not in walk(value)
                return system.lowest(aim(goal)) or (system.find(build.eq(goal.term, value)) if is_reached else None)
            return None
    return answer.world


def answers(system: System, goals: Sequence[Goal]) -> Iterator[Answer]:
    """Every different answer in turn, from a system that has a world."""
    fixed = [_over_all_worlds(system, goal) for goal in goals]
    seen: set[tuple[Term, ...]] = set()
    repeats = 0
    for attempt in count():
        if (world := system.find()) is None:
            return
        parts = [known or _in_world(system, goals[at], world, f"{attempt}!{at}") for at, known in enumerate(fixed)]
        values = tuple(value for value, _ in parts)
        if values not in seen:
            seen.add(values)
            yield Answer(values, build.any_of(*(refutation for _, refutation in parts)), world)
        elif (repeats := repeats + 1) > MAX_REPEATS:
            raise GaveUp("every world tried gives the same answer, but that could not be proved for all")
        system = system.given(build.any_of(*(part[1] for part, known in zip(parts, fixed, strict=True) if not known)))


def _over_all_worlds(system: System, goal: Goal) -> tuple[Term, Term] | None:
    """The answer to a goal that is about all the worlds together, and its refutation."""
    if goal.kind in ("least", "greatest"):
        value, attained = (infimum if goal.kind == "least" else supremum)(system, goal.term)
        if value in (build.INFINITY, -build.INFINITY):
            return value, build.FALSE
        if not attained:
            raise GaveUp(f"there is no {goal.kind} value: it comes ever closer to {value_of(value)}, but not to it")
        return value, build.lt(goal.term, value) if goal.kind == "least" else build.lt(value, goal.term)
    if goal.kind == "value" or goal.where is not None:
        return None
    if goal.kind == "count" and (size := _counted(system, goal.term)) is not None:
        return build.number(size), build.TRUE  # with no list of the values, no world is known to be harmless
    members, is_member = all_values(system, goal.term)
    return _collected(goal, members), build.negate(is_member)


def _counted(system: System, term: Term) -> int | None:
    """Return how many values a term takes, if its variables are finite and too many to list."""
    parts = [part for part in parts_of(system.reduce(term)) if part.names]
    linked = system.linked(build.tuple_of(*parts).names)
    finite = finite_domains(system.domains, linked, *parts)
    if finite is None or not choice.is_large(finite, [*linked, *parts], _WORTH_LISTING) or has_pi(*linked):
        return None
    if not all(part.sort != "shape" and choice.is_rational(part) for part in parts):
        return None
    return choice.count(finite, linked, parts) or sum(1 for _ in each_world(system, term))


def _collected(goal: Goal, members: Term) -> Term:
    if goal.kind == "solutions":
        return members
    return build.number(len(members.args)) if members.op == "set" else build.INFINITY


def _in_world(system: System, goal: Goal, world: World, tag: str) -> tuple[Term, Term]:
    if goal.where is None:
        value, same = pinned(goal.term, world)
        return value, build.negate(same)
    domains = system.domains
    # The bound names are renamed, as the facts may use them too, and each refutation needs its own.
    bound = {name: f"{name}{PRIVATE}{tag}" for name in goal.over}
    fresh = {old: domains.variable(new) for old, new in bound.items()}
    where, term = build.substitute(goal.where, fresh), build.substitute(goal.term, fresh)
    parameters = {name: world.value(domains.variable(name)) for name in (where.names | term.names) - {*bound.values()}}
    here = System(domains, [build.substitute(where, parameters)])
    running = build.tuple_of(*fresh.values()) if len(fresh) != 1 else next(iter(fresh.values()))
    members, is_member = all_values(here, running) if here.find() else (set_of([]), build.FALSE)
    if members.op != "set" and term != running:
        raise GaveUp("there are infinitely many solutions, which cannot be listed")
    gained = build.all_of(where, build.negate(is_member))
    if members.op != "set":
        return _collected(goal, members), build.any_of(gained, build.all_of(is_member, build.negate(where)))
    values, lost = [], []
    for member in members.args:
        at = dict(zip(bound.values(), member.args if len(fresh) != 1 else [member], strict=True))
        there = build.substitute(term, at)
        values.append(evaluated(build.substitute(there, parameters), domains, canonical=term != running))
        lost.append(build.negate(build.all_of(build.substitute(where, at), pinned(there, world)[1])))
    return _collected(goal, set_of(values)), build.any_of(gained, *lost)


def pinned(term: Term, world: World) -> tuple[Term, Term]:
    """The value of `term` in a world, and the condition under which it has that value."""
    if term.sort != "shape" and not is_opaque(term):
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
    reduced = system.reduce(term)
    return (pinned(reduced, world) for world in each_world(system, reduced))


def each_world(system: System, term: Term) -> Iterator[World]:
    """Yield a world for each value of a term."""
    term, world = system.reduce(term), system.find()
    for _ in range(_FEW):
        if world is None:
            return
        yield world
        system = system.given(build.negate(pinned(term, world)[1]))
        world = system.find()
    if world is None:
        return
    # From here on one solver keeps what it has learnt from one world to the next.
    parts = [part for part in parts_of(system.reduce(term)) if part.names]
    if (found := choice.each(system.domains, system.rest, parts)) is not None:
        yield from (World(system, values) for values in found)
        return
    session = Session(system.domains, system.rest)
    while world is not None:
        yield world
        session.add(system.reduce(build.negate(pinned(term, world)[1])))
        world = World(system, session.values()) if session.check() else None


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
