"""What callers may give for facts and queries, as typed facts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import sympy

from reasoner._runtime import FactError, check_time, quoted
from reasoner._terms import Term
from reasoner._terms.symbolic import Formula, SympyObject, assumptions_of
from reasoner.facts.base import Fact, Source, is_built_in
from reasoner.facts.cells import Cell
from reasoner.facts.queries import Query, Value
from reasoner.facts.relations import Relation

FactLike: TypeAlias = Fact | str | SympyObject | Term
Facts: TypeAlias = FactLike | Iterable[FactLike]
Queries: TypeAlias = "Query | Formula | Sequence[Query | Formula] | None"


def as_facts(given: Facts, query: Queries = None) -> list[Fact]:
    """Return typed facts for one or several given. A `query` replaces any among them."""
    if isinstance(given, str | Fact | sympy.Basic | Term):
        given = [given]
    if not isinstance(given, Iterable) or isinstance(given, bytes | dict):
        raise FactError(f"facts must be a list, not {quoted(repr(given))}", "bad_fact")
    facts = [one if isinstance(one, Fact) else _relation(one) for one in given]
    return facts if query is None else [*(fact for fact in facts if not isinstance(fact, Query)), *_queries(query)]


def _relation(given: object) -> Relation:
    check_time()
    if isinstance(given, str):
        return Relation(given, source=Source(text=given))
    if isinstance(given, sympy.Basic | Term):
        return Relation(given)
    hint = "; with sympy, write Eq(a, b), not a == b" if isinstance(given, bool) else ""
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
        for one in [stated] if isinstance(stated, str | Fact) else stated:
            member = one if isinstance(one, Fact) else Relation(one)
            yield from [member] if member is fact or is_built_in(type(member)) else within(member)

    # Cells bring no formulas, and there can be a million of them.
    numbered = ((at, fact) for at, fact in enumerate(facts, first) if type(fact) is not Cell)
    return [(at, one) for at, fact in numbered for one in ((fact,) if is_built_in(type(fact)) else within(fact))]
