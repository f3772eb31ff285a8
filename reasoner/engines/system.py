"""Finds worlds that fit constraints: by elimination and intervals where these suffice, and by a solver where not."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from reasoner._runtime import OutOfTime, check_time
from reasoner._terms import CONSTANT_OPS, VARIABLE_OPS, Domains, Range, Term, build, connected, defined, settled, walk
from reasoner._terms.numbers import simplest_between
from reasoner.engines import corners, linear
from reasoner.engines.finite import choice
from reasoner.engines.finite.outcomes import Stopped
from reasoner.engines.finite.ranges import finite_domains, names_in
from reasoner.engines.smt import Assignment, Session, has_pi, isolated, values_around_pi

_RADICAL_OPS = frozenset({"number", "add", "mul", "div", "pow", "root"})
# Where in its range each variable is tried before z3 is asked: no two alike, so that differences show.
_GUESSES = (Fraction(1, 2), Fraction(1, 5), Fraction(4, 5))
_ANSWER = "!answer"


def is_opaque(term: Term) -> bool:
    """Whether it holds a function's own variable, which is shown but not solved for."""
    return any(node.op == "symbol" for node in walk(term)) if term.args else term.op == "symbol"


def _is_bound(constraint: Term) -> bool:
    return constraint.op in ("le", "lt") and len(constraint.names) == 1


def _values(domains: Domains, constraints: Sequence[Term]) -> Assignment | None:
    return values_around_pi(domains, constraints) if has_pi(*constraints) else choice.values(domains, constraints)


def evaluated(term: Term, domains: Domains, *, canonical: bool = False) -> Term:
    """A term with no variables, reduced to constants, radicals and algebraic numbers."""
    term = settled(term)
    if not term.args:
        return term
    if term.op == "ite":
        return evaluated(term.args[1 if evaluated(term.args[0], domains).atom else 2], domains, canonical=canonical)
    if term.sort == "truth":
        return build.truth(_values(domains, [term]) is not None)
    if term.sort == "shape" or is_opaque(term) or has_pi(term):
        return build.rebuild(term, [evaluated(arg, domains, canonical=canonical) for arg in term.args])
    if not canonical and all(node.op in _RADICAL_OPS for node in walk(term)):
        return term
    session = Session(domains, [build.eq(build.name(_ANSWER), term)])
    session.check()
    return session.values()[_ANSWER]


class World:
    """A value for every variable."""

    def __init__(self, system: "System", free: Assignment) -> None:
        self._system, self._free = system, free

    def value(self, term: Term) -> Term:
        domains, reduced = self._system.domains, self._system.reduce(term)
        if reduced.op in VARIABLE_OPS and (found := self._free.get(reduced.atom)) and not found.args:
            return found
        values = {name: self._free.get(name) or domains[name].any_value() for name in reduced.names}
        irrational = bool(reduced.args) and any(value.op not in CONSTANT_OPS for value in values.values())
        return evaluated(build.substitute(reduced, values), domains, canonical=irrational)

    def changed_as_in(self, other: "World") -> "World":
        """Return this world with the values of one that was found for some connected parts of its constraints."""
        return World(self._system, {**self._free, **other._free})


class Unfinished(OutOfTime):
    """The time ran out after a `world` was found. If it is the best so far for a `term`, no world is below `bound`."""

    # The constraints that the world fits, once someone who knows has said.
    constraints: Sequence[Term] | None = None

    def __init__(self, world: World, term: Term | None = None, bound: Fraction | None = None) -> None:
        super().__init__()
        self.world, self.term, self.bound = world, term, bound

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Unfinished, (self.world, self.term, self.bound)


class System:
    """Constraints, simplified as far as elimination goes. `rest` is what is left over the free variables."""

    def __init__(self, domains: Domains, constraints: Iterable[Term], _parent: "System | None" = None) -> None:
        self.domains = domains
        self.rest: list[Term] = []
        self.contradictory: bool = _parent.contradictory if _parent else domains.any_empty
        self._elimination: linear.Elimination = linear.Elimination(_parent._elimination.solved if _parent else None)
        self._fixed: dict[str, Term] = dict(_parent._fixed) if _parent else {}
        self._solved_parts: dict[tuple[Term, ...], Assignment | None] = _parent._solved_parts if _parent else {}
        self._lowest: dict[Term, World | None] = {}
        added = build.conjuncts(constraints)
        # The constraints as they came: elimination can hide a variable's range.
        self.stated: list[Term] = _parent.stated + added if _parent else added
        if not self.contradictory:
            self._simplify(added, _parent.rest if _parent else [])

    def given(self, *constraints: Term) -> "System":
        return System(self.domains, constraints, self) if constraints else self

    def reduce(self, term: Term) -> Term:
        """`term` over the free variables."""
        if not (solved := self._elimination.solved) and not self._fixed:
            return term
        term = build.substitute(term, {name: linear.term_of(solved[name]) for name in term.names if name in solved})
        is_done = not self._fixed or self._fixed.keys().isdisjoint(term.names)
        return term if is_done else self.reduce(build.substitute(term, self._fixed))

    def _simplify(self, waiting: list[Term], simplified: list[Term]) -> None:
        while True:
            known = len(self._elimination.solved) + len(self._fixed)
            kept = [constraint for constraint in waiting if not self._absorb(constraint)]
            if self.contradictory:
                return
            if len(self._elimination.solved) + len(self._fixed) > known:
                kept, simplified = simplified + kept, []
            check_time()
            reduced = [self.reduce(constraint) for constraint in kept]
            waiting = build.conjuncts(part if part.names else settled(part) for part in reduced)
            if waiting == kept:
                if (waiting := self._solve_with_pi(kept, simplified)) is kept:
                    self.rest = list(dict.fromkeys(simplified + kept))
                    return
                waiting, simplified = build.conjuncts(map(self.reduce, simplified + waiting)), []

    def _absorb(self, constraint: Term) -> bool:
        """Use up a constraint that solves for a variable, or that is decided; False if it must be kept."""
        if constraint.op == "truth":
            self.contradictory |= not constraint.atom
            return True
        inner = constraint.args[0] if constraint.op == "not" else constraint
        if inner.op == "flag":
            return self._fix(inner.atom, build.truth(inner is constraint))
        if inner.op != "eq":
            return False
        left, right = inner.args
        is_stale = self._fixed and not self._fixed.keys().isdisjoint(inner.names)
        row = None if is_stale else self._elimination.difference(left, right)
        if row is not None and linear.is_constant(row):
            return self._absorb(build.truth((not row) == (inner is constraint)))
        if inner is not constraint:
            return False
        if row is not None:
            return self._eliminate(row)
        return self._solve_for_side(left, right) or self._solve_for_side(right, left)

    def _solve_with_pi(self, constraints: list[Term], others: list[Term]) -> list[Term]:
        """z3 cannot meet an equation with pi in it, so swap one for a definition and the condition that this brings."""
        for equation in (one for one in constraints if one.op == "eq" and has_pi(one)):
            bounded = [min(one.names) for one in constraints + others if _is_bound(one)]
            reals = sorted(name for name in equation.names if self.domains[name].kind == "real")
            if found := isolated(equation, sorted(reals, key=bounded.count)):
                self._fixed[found[0]] = found[1]
                return [defined(found[1]), *(one for one in constraints if one is not equation)]
        return constraints

    def _solve_for_side(self, side: Term, value: Term) -> bool:
        """Fix a variable to a word, or to a constant that elimination cannot hold, such as sqrt(2) or 5/pi."""
        if side.op == "pick":
            return value.op == "word" and self._fix(side.atom, value)
        factors = side.args if side.op == "mul" else (side,)
        varying = [factor for factor in factors if factor.names]
        if value.names or len(varying) != 1 or varying[0].op != "name":
            return False
        name, scale = varying[0].atom, build.mul(*(factor for factor in factors if not factor.names))
        if self.domains[name].kind != "real" or name in self._elimination.solved:
            return False
        return settled(build.ne(scale, 0)) is build.TRUE and self._fix(name, build.div(value, scale))

    def _fix(self, name: str, value: Term) -> bool:
        if name in self._fixed:
            return False
        self._fixed[name] = value
        self.contradictory |= not self.domains[name].admits(value)
        return True

    def _eliminate(self, row: linear.Row) -> bool:
        check_time()
        names = [name for name in row if name]
        reals = [name for name in names if self.domains[name].kind == "real"]
        # An integer is solved for only when that pins it, or it would lose its domain.
        if not reals and len(names) > 1:
            return False
        if self._fixed and not self._fixed.keys().isdisjoint(names):
            return False
        pivot = self._elimination.solve_for(reals or names, row)
        if not reals:
            self.contradictory |= not self.domains[pivot].admits(linear.term_of(self._elimination.solved[pivot]))
        return True

    @cached_property
    def ranges(self) -> dict[str, Range]:
        """Closed intervals around the free variables that are bounded on both sides."""
        lows: dict[str, Fraction] = {}
        highs: dict[str, Fraction] = {}
        for constraint in self.rest:
            if _is_bound(constraint):
                (name,), row = constraint.names, self._elimination.difference(*constraint.args)
                if row and name in row:
                    end = -row.get(linear.CONSTANT, 0) / row[name]
                    ends, tighter = (highs, min) if row[name] > 0 else (lows, max)
                    ends[name] = tighter(end, ends.get(name, end))
        return {name: (low, highs[name]) for name, low in lows.items() if name in highs and low <= highs[name]}

    @cached_property
    def _groups(self) -> list[tuple[Term, ...]]:
        return connected(self.rest)

    def linked(self, names: Iterable[str]) -> list[Term]:
        """The leftover constraints that bear on these free variables."""
        wanted = set(names)
        return [one for part in self._groups if any(one.names & wanted for one in part) for one in part]

    def find(self, *constraints: Term) -> World | None:
        """A world that fits the system and these further constraints."""
        return self.given(*constraints)._world

    def allows(self, *constraints: Term) -> bool:
        """Whether `find` would give a world."""
        return self.find(*constraints) is not None

    @cached_property
    def _world(self) -> World | None:
        return None if (free := self._values_apart_from(frozenset())) is None else World(self, free)

    def adopt(self, world: World | None) -> None:
        """Spare the search for a world: this one is known to fit."""
        vars(self).setdefault("_world", world)

    def lowest(self, term: Term) -> World | None:
        """Return a world in which a number is least, if there is one and a finite search or a corner shows it.

        Raises `Unfinished` where the time runs out after a world was found.
        """
        if term not in self._lowest:
            self._lowest[term] = self._searched(term)
        return self._lowest[term]

    def _searched(self, term: Term) -> World | None:
        if not (reduced := self.reduce(term)).names:
            return None
        if corner := corners.least_corner(self.domains, self.stated, term):
            return self.find(*corner)
        if not choice.is_rational(reduced):
            return None
        linked = self.linked(reduced.names)
        if any(self.domains[name].kind == "real" for name in names_in([reduced, *linked])) or has_pi(*linked):
            return None
        if (finite := finite_domains(self.domains, linked, reduced)) is None and (some := self.find()):
            # Worlds that are worse than one that is known need no search, and the others may be finitely many.
            linked.append(build.le(reduced, some.value(reduced)))
            finite = finite_domains(self.domains, linked, reduced)
        if finite is None or (others := self._values_apart_from(reduced.names)) is None:
            return None
        # A solver leaves out a variable that does not matter.
        others |= {name: finite[name].any_value() for name in reduced.names}
        try:
            found = choice.lowest(finite, linked, reduced)
        except Stopped as stop:
            raise Unfinished(World(self, {**others, **stop.values}), term, stop.bound) from None
        self.adopt(world := None if found is None else World(self, {**others, **found}))
        return world

    def _values_apart_from(self, names: frozenset[str]) -> dict[str, Term] | None:
        """Return values that fit the constraints that are not linked to these names."""
        if self.contradictory:
            return None
        free: dict[str, Term] = {}
        for part in sorted(self._groups, key=len):
            if names and any(one.names & names for one in part):
                continue
            if part not in self._solved_parts:
                self._solved_parts[part] = self._solve(part)
            if (values := self._solved_parts[part]) is None:
                return None
            free.update(values)
        return free

    def _solve(self, part: tuple[Term, ...]) -> Assignment | None:
        check_time()
        names = names_in(part)
        kinds = {self.domains[name].kind for name in names}
        if kinds <= {"real"} and all(constraint.op != "eq" for constraint in part):
            for guess in self._guesses(sorted(names)):
                if all(settled(build.substitute(constraint, guess)) is build.TRUE for constraint in part):
                    return guess
        if self.ranges:
            # What the ranges decide holds only inside them, so their bounds stay.
            part = tuple(build.conjuncts(one if _is_bound(one) else settled(one, self.ranges) for one in part))
            if build.FALSE in part:
                return None
        return _values(self.domains, part)

    def _guesses(self, names: list[str]) -> Iterator[Assignment]:
        for attempt, share in enumerate(_GUESSES):
            guess = {}
            for index, name in enumerate(names):
                value = Fraction(attempt * (index + 1))
                if name in self.ranges:
                    low, high = self.ranges[name]
                    middle, slack = low + (high - low) * (1 - share if index % 2 else share), (high - low) / 8
                    value = simplest_between(middle - slack, middle + slack)
                guess[name] = build.number(value)
            yield guess
