"""What can be stated about a polynomial, its roots aside."""

from __future__ import annotations

from typing import Any

from reasoner._terms import Term, build
from reasoner._terms.expansion import coefficients
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, x_of, y_of
from reasoner.adapters.plane.phrases.base import itself, rules
from reasoner.adapters.plane.phrases.functions import (
    Function,
    Remarks,
    as_function,
    definition,
    function_from,
    written_out,
)
from reasoner.adapters.plane.phrases.polynomial_names import (
    Property,
    about,
    lead_is,
    least_degree,
    opens,
    parabola,
    stated_of,
    turns,
)
from reasoner.facts import Factor


def _of_degree(context: Context, function: Function, degree: int) -> None:
    function.state_degree(context, degree)


def _in_form(context: Context, function: Function, definition: Term) -> None:
    function_from(context, definition, function)


def _same_shape(context: Context, function: Function, formula: Term) -> Term:
    _, variable, written = definition(formula) or (None, "x", formula)
    parts = coefficients(written or build.ZERO, variable)
    if len(parts) != 3:
        raise context.error("only a parabola's shape can be copied, in")
    context.kept(Remarks).has_shape = True
    return lead_is(context, parabola(context, function), parts[-1])


def _shape_of_given(context: Context, function: Function) -> Term | None:
    others = [one for one in context.curves if isinstance(one, Function) and one is not function and one.is_explicit]
    if len(others) == 1:
        return _same_shape(context, function, others[0].formula or build.ZERO)
    if not context.kept(Remarks).has_shape:
        raise context.error("cannot tell which function is meant by")
    return None


def _through_given(context: Context, function: Function) -> None:
    if not any(token.term and token.term.op == "tuple" for token in context.parse.tokens):
        raise context.error("no point is given for")
    for point in [point for point in context.unused if isinstance(point, Term) and point.op == "tuple"]:
        del context.unused[point]
        function.passes_through(context, point)


def _leading_term(context: Context, function: Function, expression: Term) -> Term:
    *lower, top = coefficients(expression, function.variable)
    if any(part != build.ZERO for part in lower):
        raise context.error("a leading term is a single power, unlike")
    function.state_degree(context, len(lower))
    return lead_is(context, function, top)


def _factors(context: Context, function: Function, factors: list[Term]) -> None:
    context.state(Factor(function.name, build.mul(*factors)))
    for parts in (coefficients(factor, function.variable) for factor in factors):
        if len(parts) == 2:
            function.roots.append(-parts[0] / parts[1])


def _extreme(
    context: Context, function: Function, extreme: int, value: Term | None = None, at: Term | None = None
) -> Term:
    vertex = parabola(context, function).of("vertex")
    parts = [opens(context, function, -extreme)]
    parts += [] if value is None else [build.eq(y_of(vertex), value)]
    return build.all_of(*parts, *([] if at is None else [build.eq(vertex if at.op == "tuple" else x_of(vertex), at)]))


def _turns_at(context: Context, function: Function, at: Term, extreme: int = 0, value: Term | None = None) -> Term:
    x, y = at.args if at.op == "tuple" else (at, value)
    level = build.eq(function.of("derivative", x), 0)
    return build.all_of(level, turns(function, x, extreme), *([] if y is None else [build.eq(function.at(x), y)]))


def _vertex_at(context: Context, function: Function, point: Term) -> Term:
    x = x_of(point)
    return build.all_of(build.eq(parabola(context, function).of("derivative", x), 0), function.contains(point))


def _symmetric_about(context: Context, function: Function, x: Term = build.ZERO) -> Term:
    return build.eq(parabola(context, function).of("derivative", x), 0)


def _remainder_is(context: Context, function: Function, divisor: Term, value: Term) -> Term:
    if len(coefficients(divisor, function.variable)) != 2:
        raise context.error("only the remainder by a divisor of degree 1 can be stated, unlike")
    return build.eq(function.of("remainder", divisor), value)


def _describe(function: Curve, properties: tuple[bool, list[Property]] = (False, [])) -> None:
    for state in properties[1]:
        state(function)


def _use_vertex(context: Context, point: Term, **slots: Any) -> None:
    stated_of(_vertex_at)(context, point=point)
    _describe(as_function(context), **slots)


def _listed_formula(context: Context, formula: Term) -> None:
    """A formula on its own is the polynomial in question, or after that the factor that was promised."""
    if not context.curves:
        written_out(context, formula)
    elif context.mentions("factor"):
        _factors(context, as_function(context), [formula])
    else:
        raise context.error("cannot tell what to do with")


def _divide(context: Context, division: Term | None = None, top: Term = build.ONE, bottom: Term = build.ONE) -> None:
    top, bottom = division.args if division else (top, bottom)
    written_out(context, top)
    context.kept(Remarks).divisor = bottom
    context.unused[bottom] = context.span


def _satisfies(context: Context, _: Function, equations: list[Term]) -> None:
    for equation in equations:
        context.state(equation)


def _on_axis(context: Context, axis: int, x: Term) -> Property:
    return lambda curve: curve.passes_through(context, build.tuple_of(0, x) if axis else build.tuple_of(x, 0))


rules(
    "property",
    ("[of] degree [of|<is>] {degree:count}|(is|of) {degree} [<polynomial>]", about(_of_degree)),
    ("[of] <least> degree [possible]|degree is as (low|small) as possible", about(least_degree)),
    ("monic|unit <lead>", about(lead_is)),
    ("<lead> [of|<is>] {value}", about(lead_is), -0.5),
    ("{sign} <lead>|<lead> <is> {sign}", about(lambda _, function, sign: sign(function.of("leading")))),
    ("leading term [of|<is>] {expression}", about(_leading_term)),
    ("constant [term] [of|<is>] {value}", about(lambda _, function, value: build.eq(function.at(0), value))),
    ("({power} coefficient [of]|coefficient of {power} [term]) [<is>] {value}",
     about(lambda _, function, power, value: build.eq(function.of("coefficient", power), value))),
    ("no {power} term", about(lambda _, function, power: build.eq(function.of("coefficient", power), 0))),
    ("real coefficients|is <polynomial>|<seen>|<graph_is_seen>|(suggested|represented|given) by <picture>",
     about(lambda *_: None), 1),
    ("(whose|its) graph [has] {property}", itself),
    ("and {axis} axis at {x:x_value}", _on_axis),
    ("(opens?|opening|concave|faces) {opening}", about(opens)),
    ("(satisfies|satisfy|satisfying) {equations:equation+}", about(_satisfies)),
    ("[written] (in|of) form {definition}|in {definition} form|form {definition}", about(_in_form)),
    ("[one] factors? [<is>|of] {factors:expression+}|divisible by {factors:expression+}", about(_factors)),
    ("[leaves|gives] remainder [of|<is>] {value} (when|on) [it] (<divided>|division by) {divisor:expression}",
     about(_remainder_is)),
    ("vertex [<is>] [located] [at|of] {point}", about(_vertex_at)),
    ("vertex [is|lies] on y axis|symmetric (about|with respect to) y axis", about(_symmetric_about)),
    ("vertex [is|lies] on x axis", about(lambda context, f: build.eq(y_of(parabola(context, f).of("vertex")), 0))),
    ("((axis|line) of symmetry [<is>|at|of]|symmetric about) [line] {x:x_value}", about(_symmetric_about)),
    ("[reaches|attains] {extreme:extremum} [value|point]"
     " ([of|<is>] {value} [(at|when) {at:x_value}]|[is|occurs] at {at:x_place})", about(_extreme)),
    ("(<local> {extreme:extremum} [value|point] [[of|<is>] {value}]|turning point) [is|occurs] (at|when) {at:x_place}",
     about(_turns_at)),
    ("[same] shape (as|of) [graph of] ({formula:definition}|{formula:bare_polynomial})", about(_same_shape)),
    ("same shape as given function", about(_shape_of_given)),
    ("<passes> given points?", about(_through_given), -3),
    ("(value|equals|takes value) [of] {value} (at|when) {at:x_value}",
     about(lambda _, function, value, at: build.eq(function.at(at), value))),
)  # fmt: skip
rules(
    "statement",
    ("{factors:expression+} <is> [one] factors? <of_function>", stated_of(_factors)),
    # After "for what value of k is".
    ("{factors:expression+} factors? of {function}", stated_of(_factors), -4),
    ("{function} (have|has) {factors:expression+} as factors?|{function} divisible by {factors:expression+}",
     stated_of(_factors), -4),
    ("vertex of {function} <is> [at] {point}", stated_of(_vertex_at), -1),
    ("degree [of {function}] <is> {degree:count}", stated_of(_of_degree), -3),
    ("<lead> [of {function}] <is> {value}", stated_of(lead_is), -3),
    ("when {function} <divided> {divisor:expression} remainder <is> {value}", stated_of(_remainder_is)),
    ("{formula:bare_polynomial} {properties}",
     lambda context, formula, properties: _describe(written_out(context, formula), properties), 2),
    ("(use|using) vertex {point:pair} [{properties}] [to]", _use_vertex, -4),
    ("{formula:bare_expression}", _listed_formula, 5),
    ("{division}|divide {top:bare_expression} by {bottom:expression}", _divide, 3),
    ("(use|using) {properties} [to]", lambda context, properties: _describe(as_function(context), properties), 3),
    ("(use|using|given|from) (graph|information) (of|about) {noun} [{properties}] [and one factor] [to]",
     lambda _, noun, **slots: _describe(noun(False), **slots)),
    ("(let {function} be|{function} <is>) {noun} [{properties}]",
     lambda _, function, noun, **slots: _describe(noun(False), **slots)),
)  # fmt: skip
rules(
    "aside",
    ("(use|using|by|apply|with) ((remainder|factor|rational <zeros>) (theorem|test)|(synthetic|long) division"
     "|quadratic formula|factoring|completing square|vieta s formulas|technology) [to]", None),
    ("as transformation of ({definition}|{bare_polynomial})", None),
    ("rewrite [quadratic] [function|it] in <form>|[and] one factor", None),
    ("expand [formula|it]|simplify terms [to]|multiply out|factor completely", None),
)  # fmt: skip
