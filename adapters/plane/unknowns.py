"""Once every phrase is read: what is said of the unknowns that are asked about."""

from __future__ import annotations

import attrs

from reasoner._terms import build
from reasoner._terms.term import walk
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.function_facts import terms_in
from reasoner.facts import Count, Greatest, Least, Relation, Solutions, Value


def narrow_queries(context: Context) -> None:
    """Make what is said only of an unknown whose values are sought a part of the query: then there may be none."""
    for at, query in enumerate(context.queries):
        if not isinstance(query, Solutions | Count) or query.where is None:
            continue
        names = set(query.over or query.quantity.names)
        about = [
            one
            for one in context.facts
            if not hasattr(one, "name") or not any(hasattr(one, own) for own in ("variable", "variables", "equation"))
        ]
        about = [one for one in about if any(term.names & names for term in terms_in(one))]
        in_curves = any(
            term.names & names - {"x", "y", "t"} for one in context.facts if one not in about for term in terms_in(one)
        )
        is_own = not in_curves and all(isinstance(one, Relation) and one.formula.names <= names for one in about)
        if is_own and (about or query.where != build.TRUE):
            context.facts[:] = [one for one in context.facts if one not in about]
            context.queries[at] = attrs.evolve(
                query, where=build.all_of(query.where, *(terms_in(one)[0] for one in about))
            )
        elif in_curves or about:
            context.state(Relation(query.where, source=query.source) if query.where != build.TRUE else build.TRUE)
            context.queries[at] = attrs.evolve(query, where=None, over=())
        else:
            raise context.question.error("nothing is said about", query.source.span or context.span, "missing_object")


def ask_for_one_input(context: Context) -> None:
    """Make "for what x" ask for a number, and not a set, where a slanting line takes each value once."""
    query, graphs = context.queries[0], [one.graph for one in context.functions]
    is_single = context.wants[0][0].top.words == ["for", "what"] and not context.mentions("values")
    is_line = len(graphs) == 1 and graphs[0] is not None and graphs[0].degree == 1
    if is_single and is_line and isinstance(query, Solutions) and query.where and query.where.op == "eq":
        left, right = query.where.args
        if left == context.functions[0].at(query.quantity) and not right.names:
            context.state(Relation(query.where, source=query.source))
            context.queries[0] = Value(query.quantity, decimals=query.decimals, source=query.source)


def check_asked_names(context: Context) -> None:
    """An unknown that is asked about and that nothing is said of is a fault of the reading, not of the problem."""
    terms = [term for fact in context.facts for term in terms_in(fact)]
    known = {getattr(fact, "name", "") for fact in context.facts}.union(*(term.names for term in terms))
    known.update(node.atom for node in walk(*terms) if node.op.startswith("call"))
    on_curves = {
        name
        for fact in context.facts
        if (own := getattr(fact, "equation", None) or (getattr(fact, "name", None) and getattr(fact, "formula", None)))
        for name in own.names & {"x", "y"}
    }
    free = {
        name
        for fact in context.facts
        if not any(hasattr(fact, own) for own in ("equation", "variable", "variables"))
        for term in terms_in(fact)
        for name in term.names
    }
    for query in context.queries:
        names = (
            query.quantity.names
            if isinstance(query, Value) or (isinstance(query, Greatest | Least) and query.quantity.op == "name")
            else frozenset()
        )
        names -= {one.variable for one in context.functions if one.name in names}
        if names - known or names & on_curves - free:
            raise context.question.error("nothing is said about", query.source.span or context.span, "missing_object")
