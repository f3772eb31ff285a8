"""A problem: facts and queries, lowered to constraints over one scope."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import attrs
import sympy

from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import FactError, quoted
from reasoner._terms import Term, build
from reasoner._terms.domains import Domains
from reasoner._terms.guards import defined, holds
from reasoner._terms.symbolic import assumptions_of
from reasoner.facts.base import Fact, Measurement, Source
from reasoner.facts.options import Choose, Option
from reasoner.facts.queries import Goal, Query, Value
from reasoner.facts.relations import Relation
from reasoner.facts.scope import Scope


def as_facts(given: Any) -> list[Fact]:
    """Typed facts from typed facts, text or sympy relations: one, or several."""
    if isinstance(given, str | Fact | sympy.Basic):
        given = [given]
    if not isinstance(given, Iterable) or isinstance(given, bytes | dict):
        raise FactError(f"facts must be a list, not {quoted(repr(given))}", "bad_fact")
    facts: list[Fact] = []
    for one in given:
        check_time()
        if isinstance(one, Fact):
            facts.append(one)
        elif isinstance(one, str):
            facts.append(Relation(one, source=Source(text=one)))
        elif isinstance(one, sympy.Basic | Term):
            facts.append(Relation(one))
        else:
            hint = "; with sympy, write Eq(a, b), not a == b" if isinstance(one, bool) else ""
            raise FactError(f"{quoted(repr(one))} is not a fact, a relation or text{hint}", "bad_fact")
    return facts


def as_queries(given: Any) -> list[Fact]:
    """The queries in `solve`'s second argument, with the assumptions of any sympy symbols in it."""
    if isinstance(given, list) or (isinstance(given, tuple) and any(isinstance(part, Query) for part in given)):
        return [query for part in given for query in as_queries(part)]
    if isinstance(given, Query):
        return [given]
    assumed = assumptions_of(given) if isinstance(given, sympy.Basic) else []
    return [*map(Relation, assumed), Value(given)]


class Problem:
    """`facts` holds the queries too, as these can bring conditions; `constraints` runs parallel to it."""

    def __init__(
        self, facts: Sequence[Fact], *, timeout: float | None = None, assume: bool = True, seed: int = 0
    ) -> None:
        self.facts = tuple(facts)
        self.timeout, self.assume, self.seed = timeout, assume, seed

    def __getstate__(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("facts", "timeout", "assume", "seed")}

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.facts)

    @cached_property
    def _lowered(self) -> list[tuple[Term, frozenset[str]]]:
        lowered = []
        for fact in self.facts:
            check_time()
            self.scope.used = set()
            lowered.append((self.lower(fact), frozenset(self.scope.used)))
        self.scope.check_run_together_names()
        return lowered

    @cached_property
    def constraints(self) -> list[Term]:
        return [constraint for constraint, _ in self._lowered]

    @cached_property
    def domains(self) -> Domains:
        self.constraints  # noqa: B018 (lowering finds the Booleans)
        return Domains(self.scope.domains)

    def lower(self, fact: Fact) -> Term:
        """All that a fact states, with the conditions of its divisions and roots."""
        parts = [self._condition(term) for term in fact._lower(self.scope)]
        if isinstance(fact, Query) and (goal := self.goal(fact)).where is None:
            parts.append(defined(goal.term))
        return build.all_of(*parts)

    def _condition(self, term: Term) -> Term:
        resolved = self.scope.resolve(term)
        if resolved.sort != "truth":
            raise FactError(f"{quoted(term)} states nothing: a fact needs a comparison, such as =", "bad_fact")
        return holds(resolved)

    def goal(self, query: Query) -> Goal:
        goal = query._goal(self.scope)
        term = self.scope.resolve(goal.term)
        if goal.kind in ("least", "greatest") and term.sort != "number":
            raise FactError(f"{quoted(goal.term)} is not a number, so it has no {goal.kind} value", "bad_query")
        where = None if goal.where is None else build.all_of(self._condition(goal.where), defined(term))
        return Goal(goal.kind, term, where, goal.over)

    @cached_property
    def queries(self) -> tuple[Query, ...]:
        """Those given; else the choice among any options; else every unknown, in alphabetical order."""
        if given := self.scope.facts_of(Query):
            return tuple(given)
        if groups := dict.fromkeys(option.group for option in self.scope.facts_of(Option)):
            return tuple(map(Choose, groups))
        names = self.named_things()
        labelled = len(names) > 1
        return tuple(Value(self.shown_as(name), label=name if labelled else None) for name in names) or (Value(True),)

    @property
    def asks_everything(self) -> bool:
        return not self.scope.facts_of(Query) and not self.scope.facts_of(Option)

    def named_things(self) -> list[str]:
        """The objects, and the variables that are neither part of one nor bound by a query."""
        scope = self.scope
        mentioned = {name for _, used in self._lowered for name in used if name in scope.unknowns}
        hidden = {name for value in scope.objects.values() for name in value.names}
        bound = {name for query in scope.facts_of(Query) for name in query._goal(scope).over}
        hidden |= bound - build.tuple_of(*self.constraints).names
        return sorted({*scope.declarers, *mentioned} - hidden)

    def shown_as(self, name: str) -> Term:
        """A named thing as an answer: a line or a circle by its equation, not by its bare numbers."""
        is_curve = name in self.scope.objects and self.scope.objects[name].op == "record"
        return build.call("equation_of", build.name(name)) if is_curve else build.name(name)

    @cached_property
    def goals(self) -> list[Goal]:
        return [self.goal(query) for query in self.queries]

    @cached_property
    def measurements(self) -> list[Measurement]:
        found = (one for fact in self.facts for one in fact._measurements(self.scope) if one.tolerance)
        return [attrs.evolve(one, quantity=self.scope.resolve(one.quantity)) for one in found]

    def measured_first(self, positions: Iterable[int]) -> list[int]:
        return sorted(positions, key=lambda at: not list(self.facts[at]._measurements(self.scope)))

    def declarers_of(self, positions: Iterable[int], names: Iterable[str] = ()) -> list[int]:
        """The other facts that declare these names, or those which the facts at these positions use."""
        positions = set(positions)
        used = {name for position in positions for name in self._lowered[position][1]}.union(names)
        return sorted({at for name in used for at in self.scope.declarers.get(name, ())} - positions)

    def engine(self) -> Callable[[Problem], Any] | None:
        engines = {fact._engine() for fact in self.facts} - {None}
        if len(engines) > 1:
            raise FactError("these kinds of fact cannot be solved together", "unsupported")
        return engines.pop() if engines else None
