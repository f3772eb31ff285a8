"""Once every clause is read: declare the question's functions, tie them to the picture, and name the family."""

from __future__ import annotations

from itertools import pairwise

import attrs

from reasoner._runtime.deadline import clock_stopped
from reasoner._terms import Term, build
from reasoner._terms.term import walk
from reasoner.adapters.plane import families
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.phrases.functions import Function, Remarks, functions_in, named_function
from reasoner.facts import Count, Factor, Polynomial, Relation, Solutions, Source, Value
from reasoner.facts.polynomials import formulas_in

# A function that is written out is asked for only with one of these words.
_REWRITING = ("equation", "formula", "form", "factor", "factorize", "factorise", "expand", "write", "which")


def settle_functions(context: Context) -> None:
    """Only the first call does anything."""
    if context.kept(Remarks).is_settled:
        return
    context.kept(Remarks).is_settled = True
    used = {node.atom for fact in (*context.facts, *context.queries) for node in walk(*formulas_in(fact))}
    for name in context.called:
        if name in used and len(name) == 1 and name not in "xy":
            named_function(context, name)
    functions = functions_in(context)
    for function in functions:
        context.unused.pop(function.term, None)
        _mind_the_variable(context, function)
        function.roots += [root for root in _zeros_in_equations(context, function) if root not in function.roots]
        told = [fact for fact in context.facts if isinstance(fact, Polynomial) and fact.name == function.name]
        if context.picture is None and function.known_degree is None:
            _without_degree(context, function)
        if not any(fact.variable == function.variable for fact in told):
            context.facts.append(Polynomial(function.name, variable=function.variable))
    if functions and context.picture is not None:
        with clock_stopped():
            from reasoner.adapters.plane.graph_facts import attach_picture
        attach_picture(context)
    if functions:
        context.family = context.family or _family(context, functions[0])
        _intercept_as_number(context, functions[0])


def _mind_the_variable(context: Context, function: Function) -> None:
    """Asked about and otherwise free, `x` is the function's own. Only limited, it narrows the x that are sought."""
    x = function.variable
    on_x = [fact for fact in context.facts if isinstance(fact, Relation) and x in fact.formula.names]
    is_asked = any(x in term.names for query in context.queries for term in formulas_in(query))
    is_stated = any(
        x in term.names
        for fact in context.facts
        if not isinstance(fact, Polynomial | Factor)
        for term in formulas_in(fact)
    )
    limits = [fact for fact in on_x if fact.formula.op != "eq" and fact.formula.names == {x}]
    is_limited = bool(limits) and limits == on_x and not is_asked
    for at, query in enumerate(context.queries):
        calls = (
            node for node in walk(*formulas_in(query)) if node.op.startswith("call") and node.atom == function.name
        )
        if (
            isinstance(query, Value)
            and not is_stated
            and query.quantity.sort == "number"
            and any(x in call.names for call in calls)
        ):
            context.queries[at] = attrs.evolve(query, quantity=build.substitute(query.quantity, {x: function.symbol}))
        elif isinstance(query, Value) and query.quantity == function.equation() and function.is_explicit:
            if not context.mentions(*_REWRITING):
                raise context.question.error("cannot tell what is asked about", query.source.span or context.span)
        elif is_limited:
            if not isinstance(query, Solutions | Count) or query.where is None or len(query.where.names) != 1:
                raise context.question.error("cannot keep to", limits[0].source.span or context.span, "unsupported")
            running = {x: build.name(*query.where.names)}
            narrowed = build.all_of(query.where, *(build.substitute(fact.formula, running) for fact in limits))
            context.queries[at] = attrs.evolve(query, where=narrowed)


def _without_degree(context: Context, function: Function) -> None:
    """To ask for the equation, given the roots, is to mean the simplest one."""
    about = (node for fact in context.facts for node in walk(*formulas_in(fact)) if node.atom == function.name)
    if not (
        function.roots or function.formula or any(about) or any(isinstance(fact, Factor) for fact in context.facts)
    ):
        raise context.error("nothing is given about the function in", "missing_object")
    asked = [query.quantity for query in context.queries if isinstance(query, Value)]
    if function.roots and not function.is_least and function.equation() in asked:
        source = Source(kind="assumed", text="no degree is given")
        context.facts.append(Polynomial(function.name, "least", source=source))


def _zeros_in_equations(context: Context, function: Function) -> list[Term]:
    """The roots in a chain such as `p(-2) = p(2) = 0`."""
    found = []
    for links in (build.conjuncts([fact.formula]) for fact in context.facts if isinstance(fact, Relation)):
        is_chain = all(link.op == "eq" for link in links) and all(a.args[1] == b.args[0] for a, b in pairwise(links))
        if links and is_chain and links[-1].args[1] == build.ZERO:
            calls = (link.args[0] for link in links if (link.args[0].op, link.args[0].atom) == ("call", function.name))
            found += [call.args[0] for call in calls if not call.names]
    return found


def _family(context: Context, function: Function) -> str:
    if function.graph is None:
        return families.POLYNOMIAL
    if any(root.names for root in function.roots) or (function.formula and not function.is_explicit):
        written = [*function.roots, function.formula or build.ZERO]
        doubled = {2 * build.name(name) for term in written for name in term.names}
        is_doubled = any(node in doubled or -node in doubled for node in walk(*written))
        return families.DOUBLED_ROOT if is_doubled else families.DRAWN_FUNCTION
    if function.roots:
        return families.ROOTS_AND_SCALE
    return families.ZEROS_IN_GRAPH if function.has_lead else families.DRAWN_FUNCTION


def _intercept_as_number(context: Context, function: Function) -> None:
    """Where the words give the roots or the scale and the picture the rest, the answer is one number."""
    if context.family in (families.DRAWN_FUNCTION, families.POLYNOMIAL) or context.mentions("coordinates"):
        return
    for at, query in enumerate(context.queries):
        if isinstance(query, Value) and query.quantity == build.tuple_of(0, function.at(0)):
            context.queries[at] = attrs.evolve(query, quantity=function.at(0))
