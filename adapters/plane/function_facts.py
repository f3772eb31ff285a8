"""Once every clause is read: declare the question's functions, tie them to the picture, and name the family."""

from __future__ import annotations

from itertools import pairwise

import attrs

from reasoner._deadline import clock_stopped
from reasoner._terms import Term, build
from reasoner._terms.term import walk
from reasoner.adapters.plane import families
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.phrases.functions import Function, Remarks, functions_in, named_function
from reasoner.facts import Factor, Polynomial, Relation, Source, Value
from reasoner.facts.polynomials import formulas_in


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
