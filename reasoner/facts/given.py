"""What callers may give for facts and queries, as typed facts."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import sympy

from reasoner._runtime import FactError, check_time, quoted
from reasoner._terms import Term
from reasoner._terms.expressions import Expression
from reasoner._terms.symbolic import Formula, SympyObject, assumptions_of
from reasoner.facts.base import Fact, Source, is_built_in
from reasoner.facts.cells import Cell
from reasoner.facts.queries import Query, Value
from reasoner.facts.relations import Boolean, Integer, Real, Relation
from reasoner.facts.variables import carried

FactLike: TypeAlias = Fact | str | SympyObject | Term | Expression
Facts: TypeAlias = "FactLike | Iterable[Facts]"
Queries: TypeAlias = "Query | Formula | Sequence[Query | Formula] | None"


def as_facts(given: Facts, query: Queries = None, *, declared: Container[Fact] = ()) -> list[Fact]:
    """Return typed facts for one or several given, in lists that may nest. A `query` replaces any among them.

    The declarations that their variables carry come first, unless they are among the facts or already `declared`.
    """
    if not isinstance(given, Fact | sympy.Basic | Term | Iterable) or isinstance(given, bytes | dict):
        raise FactError(f"facts must be a list, not {quoted(repr(given))}", "bad_fact")
    facts = _flattened([given])
    if query is not None:
        facts = [*(fact for fact in facts if not isinstance(fact, Query)), *_queries(query)]
    found = [one for one in carried(fact for _, fact in members_of(facts)) if one not in declared]
    if found:
        stated = {fact for fact in facts if type(fact) in (Integer, Real, Boolean)}
        facts[:0] = (one for one in dict.fromkeys(found) if one not in stated)
    return facts


def _flattened(given: Iterable[Any]) -> list[Fact]:
    facts: list[Fact] = []
    for one in given:
        if isinstance(one, Fact):
            facts.append(one)
        elif isinstance(one, Expression):
            facts += map(_relation, one._flat())
        elif isinstance(one, Iterable) and not isinstance(one, str | bytes | dict | sympy.Basic):
            facts += _flattened(one)
        else:
            facts.append(_relation(one))
    return facts


def _relation(given: object) -> Relation:
    check_time()
    if isinstance(given, str):
        return Relation(given, source=Source(text=given))
    if isinstance(given, sympy.Basic | Term):
        return Relation(given)
    advice = "; with sympy, write Eq(a, b), not a == b; for a list that may be empty, write array(the_list).sum()"
    hint = advice if isinstance(given, bool) else ""
    raise FactError(f"{quoted(repr(given))} is not a fact, a relation or text{hint}", "bad_fact")


def _queries(given: Queries) -> list[Fact]:
    """The assumptions of any sympy symbols in a query come with it."""
    if isinstance(given, list) or (isinstance(given, tuple) and any(isinstance(part, Query) for part in given)):
        return [query for part in given for query in _queries(part)]
    if isinstance(given, Query):
        return [given]
    assumed = assumptions_of(given) if isinstance(given, sympy.Basic) else []
    return [*map(Relation, assumed), Value(given)]  # type: ignore[arg-type]


def members_of(facts: Iterable[Fact], first: int = 0) -> list[tuple[int, Fact]]:
    """Return the built-in facts that these come down to, each after the position of the fact that states it."""

    def within(fact: Fact) -> Iterator[Fact]:
        stated = fact.constraints()
        for one in [stated] if isinstance(stated, str | Fact | Expression) else stated:
            member = one if isinstance(one, Fact) else Relation(one)
            yield from [member] if member is fact or is_built_in(type(member)) else within(member)

    # Cells bring no formulas, and there can be a million of them.
    numbered = ((at, fact) for at, fact in enumerate(facts, first) if type(fact) is not Cell)
    return [(at, one) for at, fact in numbered for one in ((fact,) if is_built_in(type(fact)) else within(fact))]
