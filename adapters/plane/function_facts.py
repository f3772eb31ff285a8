"""Once every phrase is read: declare the question's functions, tie them to the picture, and name the family."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

import attrs

from reasoner._runtime.deadline import clock_stopped
from reasoner._terms import Term, build
from reasoner._terms.expansion import coefficients
from reasoner._terms.term import walk
from reasoner.adapters.plane import families
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Function, Root
from reasoner.facts import Fact, Factor, Option, Polynomial, Relation, Rewrite, Roots, Source, Value

if TYPE_CHECKING:
    from reasoner.adapters.plane.graph_readings import Readings


def terms_in(fact: Fact) -> list[Term]:
    values = attrs.astuple(fact, recurse=False)
    return [
        one for value in values for one in (value if isinstance(value, tuple) else [value]) if isinstance(one, Term)
    ]


def settle_functions(context: Context) -> None:
    """Only the first call does anything."""
    if context.kept("settled", list):
        return
    context.notes["settled"] = [True]
    used = {node.atom for fact in (*context.facts, *context.queries) for node in walk(*terms_in(fact))}
    used.update(getattr(fact, "name", "") for fact in context.facts)
    for name in context.text.called:
        if name in used and len(name) == 1 and name not in "xy" and all(one.name != name for one in context.curves):
            context.function(name)
    idle = [one for one in context.functions if one.name not in used and not (one.stated_roots or one.other_root)]
    context.curves[:] = [curve for curve in context.curves if curve not in idle]
    for function in context.functions:
        _state_roots(context, function)
        _mind_the_variable(context, function)
        if not function.is_polynomial:
            continue
        told = [fact for fact in context.facts if isinstance(fact, Polynomial) and fact.name == function.name]
        if context.picture is None and function.known_degree is None:
            _without_degree(context, function)
        if not any(fact.variable == function.variable for fact in told):
            context.facts.append(Polynomial(function.name, variable=function.variable))
    if context.functions and context.picture is not None:
        with clock_stopped():
            from reasoner.adapters.plane.graph_facts import attach_picture
        attach_picture(context)
    for function in context.functions[:1]:
        context.family = context.family or _family(context, function)
        _intercept_as_number(context, function)
    context.catch_up()


def readings_of(context: Context, function: Function) -> Readings | None:
    """Return what can be read off a function's graph, if it is drawn and is not one polynomial."""
    if context.picture is None:
        return None
    with clock_stopped():
        from reasoner.adapters.plane import graph_facts
    return graph_facts.readings_of(context, function)


def once_settled(context: Context, state: object) -> None:
    """Run this when the functions have their graphs."""
    context.later(lambda: settle_functions(context))
    context.later(state)  # type: ignore[arg-type]


def _state_roots(context: Context, function: Function) -> None:
    """Each number is a fact of its own, so that a conflict can name the one at fault."""
    if function.only_these:
        _close_the_list(context, function)
    roots, counts = function.stated_roots, function.roots
    if not function.is_polynomial:
        context.facts += [
            Relation(build.eq(function.at(one.value), 0), source=context.question.source(one.span)) for one in roots
        ]
        return
    imaginary = {_with_conjugate(context, root, function.variable): root for root in roots if "i" in root.value.names}
    real = [root for root in roots if "i" not in root.value.names]
    found: list[tuple[Fact, Root]] = [(Factor(function.name, factor), root) for factor, root in imaginary.items()]
    if named := [root for root in real if root.value.names]:
        found.append((Roots(function.name, [value for value in counts if "i" not in value.names]), named[0]))
    for root in real:
        is_implied = any(one.value == root.value and (one.count, one.is_exact) > (root.count, False) for one in real)
        if root.is_exact and not (root.value.names and function.only_these):
            found.append((Roots(function.name, [root.value], multiplicities=[root.count]), root))
        elif not (named or is_implied):
            found.append((Roots(function.name, [root.value] * root.count), root))
    context.facts += [attrs.evolve(fact, source=context.question.source(root.span)) for fact, root in found]
    roots += [Root(value, 1, False, context.span) for value in _zeros_in_equations(context, function)]


def _close_the_list(context: Context, function: Function) -> None:
    """Where the roots given are all that the degree allows, "only" makes their multiplicities exact."""
    assert function.only_these is not None
    counts, degree = function.roots, function.known_degree
    if len(counts) != degree and not function.is_least:
        problem = "cannot use that there are no other roots, in"
        context.doubts.append(context.question.error(problem, function.only_these, "unsupported"))
    else:
        function.stated_roots += [
            one._replace(count=counts.count(one.value), is_exact=True) for one in function.stated_roots
        ]


def _with_conjugate(context: Context, root: Root, variable: str) -> Term:
    """Return the real factor of a complex root, which brings its conjugate."""
    real, *imaginary = coefficients(root.value, "i")
    if len(imaginary) != 1 or real.names or imaginary[0].names:
        raise context.question.error("cannot read the complex root in", root.span)
    return coefficients((build.name(variable) - real) ** 2 + coefficients(imaginary[0] ** 2)[0])[0] ** root.count


def _mind_the_variable(context: Context, function: Function) -> None:
    """Asked about and otherwise free, `x` is the function's own. If it is limited, something must keep to that."""
    x = function.variable
    about_x = [
        one
        for one in context.facts
        if not isinstance(one, Polynomial | Factor | Option)
        and not hasattr(one, "equation")
        and not hasattr(one, "variables")
        and any(x in term.names for term in terms_in(one))
    ]
    is_asked = any(
        (isinstance(query, Value) and x in query.quantity.names)
        or (isinstance(query, Rewrite) and x in query.expression.names)
        or (x in getattr(query, "quantity", build.ONE).names and not getattr(query, "where", None))
        for query in context.queries
    )
    if (
        about_x
        and not is_asked
        and all(isinstance(one, Relation) and one.formula.names == {x} and not _calls(one, function) for one in about_x)
    ):
        raise context.question.error("cannot keep to", about_x[0].source.span or context.span, "missing_object")
    if (
        sum(
            isinstance(one, Relation) and one.formula.op == "eq" and one.formula.args[0] == build.name(x)
            for one in about_x
        )
        > 1
    ):
        raise context.question.error("cannot tell what goes with", about_x[-1].source.span or context.span, "ambiguous")
    for at, query in enumerate(context.queries):
        if (
            isinstance(query, Value)
            and not about_x
            and query.quantity.sort == "number"
            and any(x in one.names for one in _calls(query, function))
        ):
            context.queries[at] = attrs.evolve(query, quantity=build.substitute(query.quantity, {x: build.symbol(x)}))


def _calls(fact: Fact, function: Function) -> list[Term]:
    return [node for node in walk(*terms_in(fact)) if node.op.startswith("call") and node.atom == function.name]


def _without_degree(context: Context, function: Function) -> None:
    """To ask for the equation, given the roots, is to mean the simplest one."""
    about = (node for fact in context.facts for node in walk(*terms_in(fact)) if node.atom == function.name)
    if not (
        function.roots or function.formula or any(about) or any(isinstance(fact, Factor) for fact in context.facts)
    ):
        raise context.error("nothing is given about the function in", "missing_object")
    if not (function.roots or function.formula or function.is_least or context.mentions("polynomial")):
        context.doubts.append(context.error("cannot tell what kind of function is meant in", "unsupported"))
    asked = [query.quantity for query in context.queries if isinstance(query, Value)]
    if function.roots and not function.is_least and function.equation() in asked:
        source = Source(kind="assumed", text="no degree is given")
        context.facts.append(Polynomial(function.name, "least", source=source))


def _zeros_in_equations(context: Context, function: Function) -> list[Term]:
    """Return the roots in a chain such as `p(-2) = p(2) = 0`."""
    found = []
    for links in (build.conjuncts([fact.formula]) for fact in context.facts if isinstance(fact, Relation)):
        is_chain = all(link.op == "eq" for link in links) and all(a.args[1] == b.args[0] for a, b in pairwise(links))
        if links and is_chain and links[-1].args[1] == build.ZERO:
            calls = (link.args[0] for link in links if (link.args[0].op, link.args[0].atom) == ("call", function.name))
            found += [call.args[0] for call in calls if not call.names]
    return found


def _family(context: Context, function: Function) -> str:
    if function.graph is None:
        return families.POLYNOMIAL if function.is_polynomial else "functions"
    if any(root.names for root in function.roots) or (function.formula and not function.is_explicit):
        written = [*function.roots, function.formula or build.ZERO]
        doubled = {2 * build.name(name) for term in written for name in term.names}
        is_doubled = any(node in doubled or -node in doubled for node in walk(*written))
        return families.DOUBLED_ROOT if is_doubled else families.DRAWN_FUNCTION
    if function.roots:
        return families.ROOTS_AND_SCALE
    stated = (fact.formula for fact in context.facts if isinstance(fact, Relation) and fact.formula.op == "eq")
    has_lead = any(function.of("leading") in formula.args for formula in stated)
    return families.ZEROS_IN_GRAPH if has_lead else families.DRAWN_FUNCTION


def _intercept_as_number(context: Context, function: Function) -> None:
    """Where the words give the roots or the scale and the picture the rest, the answer is one number."""
    if context.family in (families.DRAWN_FUNCTION, families.POLYNOMIAL) or context.mentions("coordinates"):
        return
    for at, query in enumerate(context.queries):
        if isinstance(query, Value) and query.quantity == build.tuple_of(0, function.at(0)):
            context.queries[at] = attrs.evolve(query, quantity=function.at(0))
