"""Keeps a question with complex numbers from being taken for one about real unknowns."""

from __future__ import annotations

import re
from collections.abc import Sequence

import attrs
import sympy

from reasoner._runtime.deadline import interruptible
from reasoner._terms import Term, build, value_of
from reasoner._terms.expansion import as_fraction, coefficients
from reasoner._terms.term import walk
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.function_facts import terms_in
from reasoner.facts import Fact, Query, Relation, Value


def is_complex(context: Context) -> bool:
    """Return whether the question has `i`, or asks for complex numbers."""
    said = " ".join(token.word for token in context.text.tokens)
    is_named = re.search(r"\b(?:complex(?! (?:rational|fraction))|imaginary|non ?real)\b|terms of (?:i|you)\b", said)
    return ("i" in context.text.unknowns and not any(one.stated_roots for one in context.functions)) or bool(is_named)


def mind_complex_numbers(context: Context) -> None:
    """To the other facts and queries `i` would be a real unknown, so none may have it but a definition."""
    for at, fact in enumerate(context.facts):
        if not isinstance(fact, Relation) or "i" not in fact.formula.names:
            continue
        left, right = fact.formula.args if fact.formula.op == "eq" else (build.ZERO, build.ZERO)
        if left.op == "name" and left.atom not in {"i", *right.names} and right.names == {"i"}:
            continue
        if fact.formula.op != "eq" or not context.mentions("real", "integers"):
            raise context.question.error(
                "cannot tell which letters are real in", fact.source.span or context.span, "unsupported"
            )
        powers = coefficients(as_fraction(left - right, "i")[0], "i")
        parts = (build.add(*powers[start::4]) - build.add(*powers[start + 2 :: 4]) for start in (0, 1))
        context.facts[at] = attrs.evolve(fact, formula=build.all_of(*(build.eq(part, 0) for part in parts)))
    has_i = any("i" in term.names for one in (*context.facts, *context.queries) for term in terms_in(one))
    for query in context.queries:
        is_real = isinstance(query, Value) and not has_i
        if not (is_real or getattr(query, "imaginary", None) or getattr(query, "complex", None)):
            raise context.question.error(
                "cannot use complex numbers for", query.source.span or context.span, "unsupported"
            )


@interruptible
def hold_for_complex_numbers(facts: Sequence[Fact]) -> bool:
    """Return whether facts that clash are polynomial equations which some complex numbers do satisfy."""
    stated = [one for one in facts if not isinstance(one, Query)]
    parts = build.conjuncts(one.formula for one in stated if isinstance(one, Relation))
    is_algebraic = all(node.op in ("eq", "add", "mul", "div", "pow", "name", "number") for node in walk(*parts))
    if not (parts and is_algebraic and all(isinstance(one, Relation) for one in stated)) or any(
        one.op != "eq" or not one.names for one in parts
    ):
        return False
    ratios: list[tuple[Term, Term]] = [as_fraction(one.args[0] - one.args[1], one.names) for one in parts]
    has_value = build.name("1/d") * build.mul(*(bottom for _, bottom in ratios)) - 1
    return bool(
        sympy.groebner([value_of(one) for one in (*(top for top, _ in ratios), has_value)], order="grevlex").exprs
        != [1]
    )
