"""Once every phrase is read: ask for a formula where the answer is one, in the form that the words demand."""

from __future__ import annotations

import re
from itertools import product

import attrs

from reasoner._runtime.errors import FactError
from reasoner._terms import Term, build
from reasoner._terms.expansion import coefficients
from reasoner._terms.term import walk
from reasoner.adapters.plane.complex_facts import is_complex, mind_complex_numbers
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.function_facts import terms_in
from reasoner.facts import (
    Always,
    Choose,
    Entailed,
    Fact,
    Feature,
    Identity,
    Option,
    Query,
    Relation,
    Rewrite,
    Solutions,
    SolveFor,
    Source,
    Value,
)

# A link whose key begins so says, anywhere in a sentence, how the answer is to be given.
FORM = "form:"
# Of two forms that are both asked for, the second gives way to the first.
_INCLUDES = {
    "common factor": "factored", "factored": "divided", "fraction": "divided", "expanded": "divided",
    "rationalized": "fraction radicals expanded divided", "exponents": "divided expanded",
    "radicals": "divided expanded", "standard": "expanded divided", "general": "expanded", "vertex": "standard",
    "circle": "standard vertex",
}  # fmt: skip
_NO_FORM = {"", "simplified", "interval", "complex", "identity", "positive"}
_RATIONAL_EXPONENT = re.compile(r"\^\s*[{(]\s*-?\s*(?:\\[dt]?frac|\d+\s*/)")


def always(condition: Term) -> Term:
    """Return the claim that a condition holds for every value of its letters. Only a query or a fact can hold it."""
    return build.call("always", condition)


def asked_forms(context: Context) -> set[str]:
    linked = (key.removeprefix(FORM) for mood in context.moods for key in mood if key.startswith(FORM))
    return {*context.forms, *linked}


def ask_for_formulas(context: Context) -> None:
    if "positive" in asked_forms(context):
        context.state(build.all_of(*(build.lt(0, build.name(name)) for name in sorted(context.text.unknowns))))
    context.facts[:] = [one for fact in context.facts for one in _for_all(context, fact)]
    _choose_by_entailment(context)
    _match_coefficients(context)
    _pick_one(context)
    for at, query in enumerate(context.queries):
        with context.at(context.node, query.source.span):
            found = _as_formula(context, query)
        context.queries[at] = attrs.evolve(found, source=query.source, decimals=query.decimals, label=query.label)
    if is_complex(context):
        mind_complex_numbers(context)


def _is_always(term: Term) -> bool:
    return term.op == "call" and term.atom == "always"


def _for_all(context: Context, fact: Fact) -> list[Fact]:
    if isinstance(fact, Relation) and _is_always(fact.formula):
        return [_identity(context, one, fact.source) for one in dict.fromkeys(build.conjuncts(fact.formula.args))]
    return [fact]


def _choose_by_entailment(context: Context) -> None:
    """Options about letters that can have any value are right if they always hold, or with "not" if they do not."""
    options = [one for one in context.facts if isinstance(one, Option)]
    letters = build.all_of(*(one.condition for one in options)).names - _given_names(context)
    if context.picture or not (letters or any(map(_is_always, walk(*(one.condition for one in options))))):
        return
    fails = all(one.condition.op == "not" for one in options)
    for option in options:
        parts = build.conjuncts([build.negate(option.condition) if fails else option.condition])
        condition = build.all_of(*(one.args[0] if _is_always(one) else one for one in parts))
        context.facts[context.facts.index(option)] = attrs.evolve(option, condition=condition)
    context.doubts.append(context.error("cannot tell which option is meant in", "unsupported"))
    context.queries[:] = [
        Entailed(one.group, fails=fails, imaginary="i" if is_complex(context) else None, source=one.source)
        if type(one) is Choose
        else one
        for one in context.queries
    ]


def _identity(context: Context, equation: Term, source: Source) -> Identity:
    """Its variables are the letters that are spoken of nowhere else, and that stand on both sides."""
    sides = [side.names for side in equation.args] if equation.op == "eq" else [frozenset[str]()]
    asked = {name for query in context.queries for term in terms_in(query) for name in term.names}
    shared = frozenset.intersection(*sides) - asked
    if not (variables := shared or equation.names & {"x"}):
        raise context.question.error("cannot tell for which letter it always holds in", source.span or context.span)
    context.doubts.append(
        context.question.error("cannot match the two sides of", source.span or context.span, "unsupported")
    )
    return Identity(equation, sorted(variables & {"x", "y"} or variables), source=source)


def _match_coefficients(context: Context) -> None:
    """One equation with x on both sides, of which only the other letters are asked for, holds for every x."""
    is_said = "identity" in asked_forms(context) or bool(re.search(r"≡|\\equiv", context.question.text))
    asked = {name for query in context.queries for term in terms_in(query) for name in term.names}
    x = next((one for one in "xtyz" if one in context.text.unknowns), "x")
    about = [one for one in context.facts if isinstance(one, Relation) and x in one.formula.names]
    equations = [one for one in about if one.formula.op == "eq" and one.formula.args[0].sort == "number"]
    if not is_said and not (
        len(about) == len(equations) == 1
        and not asked & {x, "y"}
        and asked & equations[0].formula.names
        and all(x in side.names and side.args for side in equations[0].formula.args)
        and not context.mentions("solution", "solutions", "root", "roots", "solve", "terms")
    ):
        return
    if (
        is_said
        and not equations
        and not any(
            isinstance(one, Identity) or hasattr(one, "variable") or hasattr(one, "variables") for one in context.facts
        )
    ):
        raise context.error('cannot tell what holds "for all" in', "unsupported")
    if is_said and any(one not in equations and one.formula.op != "not" for one in about):
        raise context.error("only an equation can be stated for all x, unlike", "unsupported")
    for fact in equations:
        source = (
            fact.source
            if is_said
            else attrs.evolve(fact.source, kind="assumed", text="only its other letters are asked for")
        )
        context.facts[context.facts.index(fact)] = _identity(context, fact.formula, source)


def _pick_one(context: Context) -> None:
    """Asked for "a polynomial" with some zeros, and nothing to fix its scale, give the monic one."""
    for function in (one for one in context.functions if (one, "any") in context.notes):
        scaled = (
            function.of("leading"),
            *(
                node
                for fact in context.facts
                for node in walk(*terms_in(fact))
                if (node.op, node.atom) == ("call", function.name)
            ),
        )
        is_scaled = scaled[1:] or any(scaled[0] in walk(*terms_in(fact)) for fact in context.facts)
        if not is_scaled and any(
            isinstance(one, Value) and one.quantity == function.equation() for one in context.queries
        ):
            context.facts.append(
                Relation(build.eq(scaled[0], 1), source=Source(kind="assumed", text="any multiple would do"))
            )


def _form(context: Context, term: Term) -> str | None:
    """Return the one form that is asked for, "simplified" if any will do, and None if the words ask for none."""
    asked = asked_forms(context)
    forms = asked - _NO_FORM - {weaker for form in asked for weaker in _INCLUDES.get(form, "").split()}
    if len(forms) > 1 or forms & {"point-slope", "quotient"}:
        raise context.error("cannot give the form that is asked for, of", "unsupported")
    form = min(forms, default="simplified" if "simplified" in asked else None)
    is_long = term.op in ("div", "mul") and sum(node.op == "div" for node in walk(term)) <= 1
    if form == "divided" and not (is_long and not context.mentions("rational", "simplify")):
        form = "simplified"
    if form in ("simplified", "divided", "expanded") and _RATIONAL_EXPONENT.search(context.question.text):
        return "exponents"
    return "simplified" if form == "radicals" else form


def _as_formula(context: Context, query: Query) -> Query:
    if isinstance(query, Solutions):
        return _as_solutions(context, query)
    if isinstance(query, SolveFor | Feature):
        return _with_its_limits(context, query)
    if type(query) is not Value:
        return query
    term = query.quantity
    if _is_always(term):
        return Always(term.args[0])
    if term.op == "call" and term.atom == "parity":
        return Feature(term.args[0], "parity", variable=term.args[1].atom)
    if term.op == "call" and term.atom in ("quotient", "remainder"):
        return Rewrite(term, "expanded") if term.atom == "quotient" else query
    if term.op == "equation" or term.atom == "equation_of" or any(node.op == "symbol" for node in walk(term)):
        return _as_curve(context, query)
    if term.sort != "number" or context.picture:
        return query
    form, free = _form(context, term), term.names - _given_names(context)
    is_open = any(one.formula is None for one in context.functions if any(node.atom == one.name for node in walk(term)))
    if is_complex(context) and not is_open:
        return Rewrite(term, "simplified" if form in (None, "standard") else form, imaginary="i")  # type: ignore[arg-type]
    if form in ("factored", "common factor") and not term.names:
        raise context.error("only a formula with letters can be factored, unlike", "unsupported")
    if (
        form is None
        and term.op == "call"
        and all(one.is_polynomial and free == {one.variable} for one in context.functions)
        and not any(node.op == "call" for node in walk(*term.args))
    ):
        return query  # as any polynomial, it comes factored
    is_worked = not is_open and (
        _is_defined_in_letters(context, term)
        or (bool(free) and bool(not _is_plain(term) or (context.printed and term.args)))
    )
    is_told = bool(context.forms and (term.names or any(node.op == "root" for node in walk(term))))
    if is_worked or (form and not is_open and (is_told or (free and term.args))):
        return Rewrite(term, form or "simplified")  # type: ignore[arg-type]
    return query


def _with_its_limits(context: Context, query: SolveFor | Feature) -> Query:
    """The letter of such a query is its own, so what is said of that letter has to be part of the query."""
    own = {query.variable} if isinstance(query, Feature) else {*query.unknowns}
    about = [one for one in context.facts if isinstance(one, Relation) and own & one.formula.names]
    context.facts[:] = [one for one in context.facts if one not in about]
    limits = [one.formula for one in about]
    if isinstance(query, Feature):
        if any(one.op == "eq" or one.names != own for one in limits) or (limits and context.queries[1:]):
            raise context.question.error("cannot keep to", about[0].source.span or context.span, "missing_object")
        return attrs.evolve(query, where=build.all_of(*limits)) if limits else query
    if "slope-intercept" in asked_forms(context) and query.unknowns == ("y",) and not limits:
        return Rewrite(query.equations[0], "slope-intercept")
    return attrs.evolve(query, equations=(*query.equations, *limits))


def _given_names(context: Context) -> set[str]:
    """Return the letters that some fact gives a value, or limits. A function's own variable is not among them."""
    found = {*context.labels, *(name for one in context.functions for root in one.roots for name in root.names)}
    for fact in (one for one in context.facts if not isinstance(one, Option)):
        own = {getattr(fact, "variable", ""), *getattr(fact, "variables", ())}
        is_sign = isinstance(fact, Relation) and all(
            one.op in ("lt", "le", "not") for one in build.conjuncts([fact.formula])
        )
        if not (is_sign and (context.forms or context.printed)) and not (
            hasattr(fact, "formula") and own != {""} and context.forms
        ):
            found |= {name for term in terms_in(fact) for name in term.names} - own
        found.add(getattr(fact, "name", ""))
    return found


def _is_defined_in_letters(context: Context, term: Term) -> bool:
    """Return whether every fact only names a formula, as `A = x + 1` does, and the term is made of the names."""
    sides = [one.formula.args for one in context.facts if isinstance(one, Relation) and one.formula.op == "eq"]
    named = {left.atom for left, _ in sides if left.op == "name"} - {"x", "y"}
    used = {name for _, right in sides for name in right.names}
    return len(named) == len(context.facts) and bool(used and term.args and named & term.names) and not named & used


def _is_plain(term: Term) -> bool:
    """Return whether there is nothing to work out, as in `2x + y`: to ask for it is to ask for a number."""

    def letters(node: Term) -> int:
        return (node.op == "name") + sum(map(letters, node.args))

    is_nested = any(node.op == "add" or node.op.startswith("call") for arg in term.args for node in walk(arg))
    return letters(term) == len(term.names) and not is_nested and not term.op.startswith("call")


def _as_curve(context: Context, query: Value) -> Query:
    """Return the query for a curve's equation. Left alone, that has the slope-intercept, circle or factored form."""
    term, form = query.quantity, _form(context, query.quantity)
    function = next((one for one in context.functions if one.equation() == term), None)
    if function is not None and function.formula is None and context.notes.get((function, "any")) == "equation":
        return Rewrite(Term("equation", (term, build.ZERO)), "general")
    if function is None:
        is_round = any(one.sort == "circle" for one in context.curves)
        is_its_own = term.op != "equation" and form in ("circle", "standard" if is_round else "slope-intercept")
        if is_its_own or form in (None, "simplified"):
            return query
        return Rewrite(term, "standard" if form == "circle" else form)  # type: ignore[arg-type]
    if form == "standard" and function.known_degree == 2:
        # Books differ. It is the vertex form where the formula is multiplied out already, or the vertex is given.
        is_flat = function.formula is not None and not any(
            one.op == "add" for arg in function.formula.args for one in walk(arg)
        )
        form = "vertex" if is_flat or context.mentions("vertex") else "expanded"
    if form == "standard" and (function.known_degree or 0) > 2:
        form = "expanded"
    if form == "slope-intercept" and function.formula is None:
        form = "expanded"  # as the equation of any line that had to be found, it comes without its "y ="
    if (form == "simplified" and context.mentions("factored")) or (
        function.formula is None and form in (None, "factored")
    ):
        return query
    if form is None and not function.is_derived and function.is_polynomial:
        return query
    return Rewrite(term, form or "simplified")  # type: ignore[arg-type]


def _as_solutions(context: Context, query: Solutions) -> Query:
    sought = query.quantity.args if query.quantity.op == "tuple" else (query.quantity,)
    if query.over or any(one.op != "name" for one in sought):
        return query
    if (rising := _as_monotonic(context, query)) is not None or query.where is None or context.picture:
        return rising or query
    names, parts = [one.atom for one in sought], build.conjuncts([query.where])
    if (is_complex(context) and not context.mentions("real")) or (
        context.mentions("complex", "imaginary") and is_complex(context)
    ):
        return SolveFor(names, parts, complex=True)
    is_system = (
        len(names) > 1 and not context.printed and not context.facts and all(_is_linear(one, names) for one in parts)
    )
    has_letters = query.where.names - {*names} - _given_names(context)
    return SolveFor(names, parts) if is_system or has_letters else query


def _as_monotonic(context: Context, query: Solutions) -> Feature | None:
    """Where the slope is positive is not quite where a function increases: x^3 does so at 0, too."""
    about = [one for one in context.facts if isinstance(one, Relation) and query.quantity.names <= one.formula.names]
    said = build.all_of(query.where or build.TRUE, *(one.formula for one in about))
    for function, way in product(context.functions, (1, -1)):
        if (
            (function.formula or context.picture)
            and not context.printed
            and said == build.lt(0, way * function.of("derivative", query.quantity))
        ):
            context.facts[:] = [one for one in context.facts if one not in about]
            return Feature(function.name, "increasing" if way > 0 else "decreasing", variable=function.variable)
    return None


def _is_linear(equation: Term, names: list[str]) -> bool:
    if equation.op != "eq" or equation.partial:
        return False
    scale = build.name("scale")
    try:
        return (
            len(
                coefficients(
                    build.substitute(
                        equation.args[0] - equation.args[1], {one: scale * build.name(one) for one in names}
                    ),
                    scale.atom,
                )
            )
            <= 2
        )
    except FactError:
        return False
