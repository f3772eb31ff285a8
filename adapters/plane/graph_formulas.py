"""Puts what is read off a graph in the place of its function, where that is not one polynomial."""

from __future__ import annotations

from collections.abc import Callable, Collection
from fractions import Fraction
from itertools import pairwise
from typing import Any

import attrs

from reasoner._runtime.errors import ImageError
from reasoner._terms import Term, build
from reasoner._terms.term import walk
from reasoner.adapters.plane.graph_readings import Readings
from reasoner.facts import Count, Feature, Greatest, Least, Option, Polynomial, Query, Relation, Solutions, Value
from reasoner.facts.polynomials import formulas_in

# No formula function of the core: it lasts only until the graph is read.
CONTINUOUS = "continuous"
_SIDES: dict[str, Callable[[int], bool]] = {
    "eq": lambda side: side == 0,
    "ne": lambda side: side != 0,
    "lt": lambda side: side < 0,
    "le": lambda side: side <= 0,
}
_TURNS = {"peak": 1, "trough": -1}
_FIELDS = ("formula", "condition", "where", "quantity")


def _speaks_of(names: Collection[str], *terms: Term) -> bool:
    return any(node.atom in names and node.op.startswith(("call", "name")) for node in walk(*terms))


def read_off(readings: list[Readings]) -> bool:
    """Rewrite the facts and queries. Return False, with all left as it was, if any needs a formula for a function."""
    context = readings[0].context
    before = list(context.facts)
    names = [one.name for one in readings]
    kept = [one for one in before if not (isinstance(one, Polynomial) and one.name in names)]
    rewriter = _Rewriter({one.name: one for one in readings})
    # Statements come first: they say which unknowns are turning points.
    facts, queries = ([rewriter.fact(one) for one in some] for some in (kept, context.queries))
    for fact in (*facts, *queries):
        if getattr(fact, "name", None) in names or _speaks_of(names, *formulas_in(fact)):
            context.facts[:] = before
            return False
    context.facts[:] = [*facts, *context.facts[len(before) :]]
    context.queries[:] = queries
    if rewriter.has_run:
        context.doubts.append(ImageError("the graph does not settle this", "doubtful", readings[0].graph.box))
    return True


def _counted(query: Count, where: Term) -> Term | None:
    """Return how many values a condition lists, if it only lists measured places from left to right."""
    cases = where.args if where.op == "or" else (where,)
    if not all(one.op == "eq" and one.args[0] == query.quantity for one in cases):
        return None
    return build.add(1, build.count(*(build.ne(one.args[1], other.args[1]) for one, other in pairwise(cases))))


@attrs.define
class _Rewriter:
    readings: dict[str, Readings]
    # For a function and an unknown, the turning points that the unknown is among.
    turns: dict[tuple[str, Term], list[tuple[Term, Term]]] = attrs.Factory(dict)
    # Whether an unknown has run along a graph.
    has_run: bool = False

    def fact(self, fact: Any) -> Any:
        if isinstance(fact, Feature):
            return self._feature(fact)
        if not isinstance(fact, Relation | Option | Value | Solutions | Count | Least | Greatest):
            return fact
        terms = {field: term for field in _FIELDS if (term := getattr(fact, field, None)) is not None}
        changed = {field: self.term(term) for field, term in terms.items()}
        if (
            isinstance(fact, Count)
            and fact.where != changed.get("where")
            and (count := _counted(fact, changed["where"]))
        ):
            return Value(count, source=fact.source, label=fact.label)
        if isinstance(fact, Solutions | Count) and fact.where is not None:
            changed["over"] = fact.over or tuple(sorted(fact.quantity.names))  # type: ignore[assignment]
        return attrs.evolve(fact, **changed)  # type: ignore[arg-type]

    def _feature(self, query: Feature) -> Query:
        x, y, term = build.name(query.variable), build.name("y"), query.function
        read = self.readings.get(term.atom) if term.op == "name" or term.args == (x,) else None
        if read is None or query.where is not None:
            return query
        if query.kind in ("increasing", "decreasing"):
            sought, where = x, read.going(x, 1 if query.kind == "increasing" else -1)
        elif query.kind in ("domain", "range"):
            sought, where = (x, read.domain(x)) if query.kind == "domain" else (y, read.range(y))
        else:
            return query
        return Solutions(
            sought, where, over=sought.atom, source=query.source, decimals=query.decimals, label=query.label
        )

    def _running(self, term: Term) -> Readings | None:
        """Return the readings of f, if the term is f at an unknown."""
        return self.readings.get(term.atom) if term.op == "call" and term.args[0].op == "name" else None

    def _of_function(self, term: Term, *measures: str) -> Readings | None:
        is_one = term.op == "call" and term.atom in measures and term.args[0].op == "name"
        return self.readings.get(term.args[0].atom) if is_one else None

    def term(self, term: Term) -> Term:
        if term.op == "and" and any(self._of_function(node, *_TURNS) for node in walk(term)):
            # A turn may be a corner, so that the slope is zero there is dropped.
            parts = [one for one in term.args if not (one.op == "eq" and self._of_function(one.args[0], "derivative"))]
            return build.all_of(*map(self.term, parts))
        if read := self._of_function(term, *_TURNS):
            found, x = read.turns(_TURNS[term.atom]), term.args[1]
            self.turns.setdefault((read.name, x), []).extend(found)
            self.has_run = True
            return build.any_of(*(build.eq(x, place) for place, _ in found))
        if read := self._of_function(term, CONTINUOUS):
            return read.continuous(*term.args[1:] or [None])
        if term.op == "call" and term.atom == "defined" and (read := self._running(term.args[0])):
            return read.domain(term.args[0].args[0])
        for at, side in enumerate(term.args if term.op in _SIDES else ()):
            if (read := self._running(side)) and (level := self._exactly(self.term(term.args[1 - at]))) is not None:
                self.has_run, is_wanted, sign = True, _SIDES[term.op], 1 - 2 * at
                return read.where(side.args[0], level, lambda found: is_wanted(sign * found))  # noqa: B023
        if not _speaks_of(self.readings, term):
            return term
        args = list(map(self.term, term.args))
        if term.op == "call" and (read := self.readings.get(term.atom)) and len(args) == 1:
            return self._value(read, args[0]) or term
        rebuilt = build.rebuild(term, args)
        # Where there is no value, the graph passes through no point.
        return build.holds(rebuilt) if term.op in _SIDES else rebuilt

    def _exactly(self, term: Term) -> Fraction | None:
        return next((found for one in self.readings.values() if (found := one.exactly(term)) is not None), None)

    def _value(self, read: Readings, x: Term) -> Term | None:
        if x == build.undefined():
            return x
        if (place := self._exactly(x)) is not None:
            return read.value(place)
        if (read.name, x) not in self.turns:
            return None
        height = build.ZERO
        for at, (turn, top) in enumerate(self.turns[read.name, x]):
            height = build.ite(build.eq(x, turn), top, height) if at else top
        return height
