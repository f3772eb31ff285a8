"""How a polynomial is named, and what can be stated about it."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from reasoner._terms import Term, build
from reasoner._terms.expansion import coefficients
from reasoner.adapters.english.tokens import Token
from reasoner.adapters.plane import families
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, x_of, y_of
from reasoner.adapters.plane.phrases.base import define, itself, meanings, rule, rules, terminal
from reasoner.adapters.plane.phrases.functions import (
    Function,
    Root,
    as_function,
    definition,
    function_from,
    function_meant,
    named_function,
    variable_in,
    written_out,
)
from reasoner.facts import Factor, Polynomial

Property = Callable[[Curve], object]
_VARIABLES = frozenset("xtqsunz")

define("zeros", "zeros?|roots?")
define("polynomial", "polynomials? [functions?|graph|curve|expression]|functions?|trinomial|curve|graph")
define("least", "(least|lowest|smallest|minimum|minimal) [possible]")
define("lead", "(leading|lead|highest (degree|order)) coefficient|coefficient of (leading term|highest power)")
define("local", "local|relative")
define("divided", "[is] divided by")


def _power(token: Token) -> int | None:
    term = token.term
    base, power = (term.args[0], term.atom) if term is not None and term.op == "pow" else (term, 1)
    return power if base is not None and base.op == "name" and base.atom in _VARIABLES else None


terminal("power", _power)
terminal("bare_polynomial", lambda token: token.term if variable_in(token.term) else None)
terminal(
    "bare_expression",
    lambda token: token.term if token.term and token.term.op != "eq" and variable_in(token.term) else None,
)
terminal(
    "division",
    lambda token: token.term if token.term and token.term.op == "div" and variable_in(token.term.args[0]) else None,
)
terminal("definition", lambda token: token.term if token.term and definition(token.term) else None)
terminal(
    "function_call",
    lambda token: (
        token.term
        if token.term and definition(build.eq(build.name("y"), token.term)) and token.term.op == "call"
        else None
    ),
)

meanings("kind", {"quadratic|parabola|parabolic": 2, "cubic": 3, "quartic": 4, "quintic": 5, "sextic": 6})
rules("degree", ("{kind}|degree {count}|{ordinal} (degree|order)", itself), ("linear", lambda _: 1))
meanings("opening", {"up|upwards?": 1, "down|downwards?": -1})


def about(state: Callable[..., object]) -> Callable[..., Property]:
    """The action of a property, from `state(context, function, **slots)`; a condition that it returns is stated."""

    def action(context: Context, **slots: Any) -> Property:
        def apply(curve: Curve) -> None:
            if isinstance(condition := state(context, as_function(context, curve), **slots), Term):
                context.state(condition)

        return apply

    return action


def _lead_is(_: Context, function: Function, value: Term = build.ONE) -> Term:
    function.has_lead = True
    return build.eq(function.of("leading"), value)


def parabola(context: Context, function: Function) -> Function:
    """To speak of a vertex is to say that it is a parabola."""
    if function.known_degree is None:
        function.state_degree(context, 2)
    elif function.known_degree != 2:
        raise context.error(f"a parabola is needed, and {function.name} has degree {function.known_degree}, in")
    return function


def _opens(context: Context, function: Function, opening: int) -> Term:
    return build.lt(0, opening * function.of("leading"))


def least_degree(context: Context, function: Function) -> None:
    if not function.is_least and function.known_degree is None:
        function.is_least = True
        context.state(Polynomial(function.name, "least"))


rules(
    "adjective",
    ("monic|unit", about(_lead_is)),
    ("{opening} (opening|facing)", about(_opens)),
    ("<least> degree", about(least_degree)),
    ("real|graphed|unknown|certain|resulting", about(lambda *_: None)),
)
rules("function_name", ("{letter}|{label}|{function_call}|{definition}|{bare_polynomial}", itself))


@rule(
    "noun",
    "[{adjective}] ({degree:kind} [<polynomial>|equation]|[{degree}] <polynomial>) [in x] [{name:function_name}]",
    "{degree} {adjective} <polynomial> [{name:function_name}]",
    "equation {name:bare_polynomial}",
)
def _noun(
    context: Context, degree: int | None = None, adjective: Property | None = None, name: str | Term | None = None
) -> Callable[[bool], Curve]:
    is_vague = not {"polynomial", "function", "functions"} & {*context.words} and not (degree or adjective or name)

    def noun(fresh: bool) -> Curve:
        if is_vague:
            return context.subject()
        function = function_meant(context, degree, fresh=fresh) if name is None else _called(context, name)
        if degree is not None:
            function.state_degree(context, degree)
        if adjective is not None:
            adjective(function)
        return function

    return noun


def _called(context: Context, name: str | Term) -> Function:
    if isinstance(name, str):
        return named_function(context, name)
    if variable_in(name):
        return written_out(context, name)
    return as_function(context, function_from(context, name if name.op == "eq" else build.eq(build.name("y"), name)))


def _of_degree(context: Context, function: Function, degree: int) -> None:
    function.state_degree(context, degree)


def _in_form(context: Context, function: Function, definition: Term) -> None:
    function_from(context, definition, function)


def _same_shape(context: Context, function: Function, formula: Term) -> Term:
    _, variable, written = definition(formula) or (None, "x", formula)
    parts = coefficients(written or build.ZERO, variable)
    if len(parts) != 3:
        raise context.error("only a parabola's shape can be copied, in")
    context.notes["shape"] = True
    return _lead_is(context, parabola(context, function), parts[-1])


def _shape_of_given(context: Context, function: Function) -> Term | None:
    others = [one for one in context.curves if isinstance(one, Function) and one is not function and one.written]
    if len(others) == 1:
        return _same_shape(context, function, others[0].formula or build.ZERO)
    if "shape" not in context.notes:
        raise context.error("cannot tell which function is meant by")
    return None


def _through_given(context: Context, function: Function) -> None:
    if not any(token.term and token.term.op == "tuple" for token in context.parse.tokens):
        raise context.error("no point is given for")
    for point in [point for point in context.unused if point.op == "tuple"]:
        del context.unused[point]
        function.passes_through(context, point)


def _leading_term(context: Context, function: Function, expression: Term) -> Term:
    *lower, top = coefficients(expression, function.variable)
    if any(part != build.ZERO for part in lower):
        raise context.error("a leading term is a single power, unlike")
    function.state_degree(context, len(lower))
    return _lead_is(context, function, top)


def _factors(context: Context, function: Function, factors: list[Term]) -> None:
    context.state(Factor(function.name, build.mul(*factors)))
    for parts in (coefficients(factor, function.variable) for factor in factors):
        if len(parts) == 2:
            function.roots.append(-parts[0] / parts[1])


def _extreme(
    context: Context, function: Function, extreme: int, value: Term | None = None, at: Term | None = None
) -> Term:
    vertex = parabola(context, function).of("vertex")
    parts = [_opens(context, function, -extreme)]
    parts += [] if value is None else [build.eq(y_of(vertex), value)]
    return build.all_of(*parts, *([] if at is None else [build.eq(vertex if at.op == "tuple" else x_of(vertex), at)]))


def turns(function: Function, x: Term, extreme: int = 0) -> Term:
    """That there is a local maximum (1), minimum (-1) or either at `x`."""
    return build.any_of(*(function.of(test, x) for test, sign in (("peak", 1), ("trough", -1)) if extreme != -sign))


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


meanings(
    "extremum", {"maximum|maxima|maximums|max|greatest|highest|largest": 1, "minimum|minima|minimums|min|lowest": -1}
)
rules("x_place", ("{x_value}|[point] {pair}", itself))
rules(
    "property",
    ("[of] degree [of|<is>] {degree:count}|(is|of) {degree} [<polynomial>]", about(_of_degree)),
    ("[of] <least> degree [possible]|degree is as (low|small) as possible", about(least_degree)),
    ("monic|unit <lead>", about(_lead_is)),
    ("<lead> [of|<is>] {value}", about(_lead_is), -0.5),
    ("{sign} <lead>|<lead> <is> {sign}", about(lambda _, function, sign: sign(function.of("leading")))),
    ("leading term [of|<is>] {expression}", about(_leading_term)),
    ("constant [term] [of|<is>] {value}", about(lambda _, function, value: build.eq(function.at(0), value))),
    ("({power} coefficient [of]|coefficient of {power} [term]) [<is>] {value}",
     about(lambda _, function, power, value: build.eq(function.of("coefficient", power), value))),
    ("no {power} term", about(lambda _, function, power: build.eq(function.of("coefficient", power), 0))),
    ("real coefficients|is <polynomial>|<seen>|whose graph is <seen>|(suggested|represented|given) by <picture>",
     about(lambda *_: None), 1),
    ("(opens?|opening|concave|faces) {opening}", about(_opens)),
    ("(satisfies|satisfy|satisfying) {equations:equation+}", about(lambda _, __, equations: build.all_of(*equations))),
    ("[written] (in|of) form {definition}|in {definition} form|form {definition}", about(_in_form)),
    ("[one] factors? [<is>|of] {factors:expression+}|divisible by {factors:expression+}", about(_factors)),
    ("[leaves|gives] remainder [of|<is>] {value} (when|on) [it] (<divided>|division by) {divisor:expression}",
     about(_remainder_is)),
    ("vertex [<is>] [located] [at|of] {point}", about(_vertex_at)),
    ("vertex [is|lies] on y axis|symmetric (about|with respect to) y axis", about(_symmetric_about)),
    ("vertex [is|lies] on x axis", about(lambda context, f: build.eq(y_of(parabola(context, f).of("vertex")), 0))),
    ("((axis|line) of symmetry [<is>|at|of]|symmetric about) [line] {x:x_value}", about(_symmetric_about)),
    ("[reaches|attains] {extreme:extremum} [value|point] ([of|<is>] {value} [(at|when) {at:x_value}]|[is|occurs] at {at:x_place})",
     about(_extreme)),
    ("(<local> {extreme:extremum} [value|point] [[of|<is>] {value}]|turning point) [is|occurs] (at|when) {at:x_place}",
     about(_turns_at)),
    ("[same] shape (as|of) [graph of] ({formula:definition}|{formula:bare_polynomial})", about(_same_shape)),
    ("same shape as given function", about(_shape_of_given)),
    ("<passes> given points?", about(_through_given), -3),
    ("(value|equals|takes value) [of] {value} (at|when) {at:x_value}",
     about(lambda _, function, value, at: build.eq(function.at(at), value))),
)  # fmt: skip


def _root_values(context: Context, at: Term, count: int | None = None) -> list[Root]:
    if at.op == "tuple" and at.args[1] != build.ZERO:
        raise context.error("a root is on the x-axis, unlike")
    return [(x_of(at) if at.op == "tuple" else at, count)]


def _listed_roots(
    context: Context, roots: list[list[Root]], counts: list[int] | None = None, each: int | None = None, **_: Any
) -> list[Root]:
    listed = [root for some in roots for root in some]
    if counts is not None and (len(counts) != len(listed) or any(count for _, count in listed)):
        raise context.error("there must be one multiplicity for each root, in")
    given = counts or [count or each for _, count in listed]
    if 0 in given:
        raise context.error("a root cannot have the multiplicity 0, in")
    return [(value, count) for (value, _), count in zip(listed, given, strict=True)]


def _has_roots(context: Context, function: Function, roots: list[Root]) -> None:
    function.state_roots(context, roots)


def _touches(context: Context, function: Function, roots: list[list[Root]]) -> None:
    function.state_roots(context, [(value, None) for some in roots for value, _ in some] * 2)


def _in_progression(
    context: Context, function: Function, gap: Term | None = None, parity: int | None = None, count: int | None = None
) -> None:
    whole = context.words and "consecutive" in context.words
    gap = build.number(1 if parity is None else 2) if whole else gap
    context.family = families.PROGRESSION

    def state() -> None:
        roots, degree = function.roots, count or function.known_degree
        if degree is None and not roots:
            raise context.error("cannot tell how many roots are meant by")
        if function.known_degree is None and count and context.picture is None:
            least_degree(context, function)
        if len(roots) < (degree or 0):
            first, step = build.name(context.fresh("r")), gap or build.name(context.fresh("d"))
            context.state(build.le(0, step))
            roots = [first + at * step for at in range(degree or 0)]
            function.state_roots(context, [(root, None) for root in roots])
        gaps = [later - earlier for earlier, later in pairwise(roots)]
        if any(root.names for root in roots):
            context.state(build.all_of(*(build.eq(one, gap or gaps[0]) for one in gaps)))
        if whole:
            context.state(build.is_integer(roots[0] if parity is None else (roots[0] - parity) / 2))

    context.later(state)


def _one_root_times(context: Context, function: Function, times: Term = build.ONE * 2) -> None:
    root = build.name(context.fresh("r"))
    function.state_roots(context, [(root, None), (times * root, None)])


define("multiplicity", "[with|of|having] (multiplicity|mult|order) [of]")
define("real_zeros", "[only] [real|distinct|rational|integer|known] <zeros>")
define("progression", "[<is>|that are|form|forming] [in] arithmetic (progression|sequence)")
meanings("repeated", {"simple|single": 1, "double": 2, "triple": 3, "quadruple": 4})
meanings("parity", {"even": 0, "odd": 1})
rules("counts", ("{count} (','|and) {rest:count+}", lambda _, count, rest: [count, *rest]))
rules(
    "root",
    ("[at] {at:x_place} [<multiplicity> {count}|'(' {count:repeated} [<zeros>] ')']", _root_values, -2),
    ("[at] [x '='] (±|\\pm|plus or minus) {value:expression}", lambda _, value: [(-value, None), (value, None)]),
)
rules(
    "roots",
    ("[{total:count} [of]] [{each:repeated}] <real_zeros> [<multiplicity> {each:count}] [<is>|of|located] {roots:root+}",
     _listed_roots),
    ("<real_zeros> [<is>] {roots:root+} (each|both|all) <multiplicity> {each:count}", _listed_roots),
    ("<real_zeros> [<is>] {roots:root+} ('(' <multiplicity> {counts} ')'|[with|of] multiplicities {counts}"
     "|<multiplicity> {counts} respectively) [respectively]", _listed_roots, -3),
    ("{roots:root+} as [{each:repeated}] <real_zeros>|(vanishes|is zero|equals zero) (at|when) {roots:root+}", _listed_roots),
)  # fmt: skip
rules(
    "property",
    ("{roots}", about(_has_roots)),
    ("((touches|touching|tangent to|bounces off [of]) x axis|repeated <zeros> [<is>]) {roots:root+}", about(_touches)),
    ("[[{count}] <real_zeros>] <progression> [(with|of) common difference [of] {gap:value}]", about(_in_progression)),
    ("[[{count}] <zeros> [that] <is>] [{count}] consecutive [{parity}] (integers [as <zeros>]|integer <zeros>)",
     about(_in_progression)),
    ("one <zeros> [that] is (twice|double|{times:number} times) other [<zeros>]", about(_one_root_times)),
)  # fmt: skip

# Where a polynomial is expected, a bare formula will do.
rules("function", ("{curve}", as_function), ("[equation] {formula:bare_polynomial}", written_out, -1))
rules("curve", ("{name:definition}", _called, 1))
define("of_function", "[(of|for|on|in|to) {function}]")


def _stated_of(state: Callable[..., object]) -> Callable[..., None]:
    def action(context: Context, function: Function | None = None, **slots: Any) -> None:
        about(state)(context, **slots)(as_function(context, function))

    return action


def _describe(function: Curve, properties: tuple[bool, list[Property]] = (False, [])) -> None:
    for state in properties[1]:
        state(function)


def _use_vertex(context: Context, point: Term, **slots: Any) -> None:
    _stated_of(_vertex_at)(context, point=point)
    _describe(as_function(context), **slots)


def _listed_formula(context: Context, formula: Term) -> None:
    """A formula on its own is the polynomial in question, or after that the factor that was promised."""
    if not context.curves:
        written_out(context, formula)
    elif context.mentions("factor"):
        _factors(context, as_function(context), [formula])
    else:
        raise context.error("cannot tell what to do with")


def _divide(context: Context, division: Term) -> None:
    written_out(context, division.args[0])
    context.notes["divisor"] = division.args[1]
    context.unused[division.args[1]] = context.span


def _are_roots(context: Context, function: Function, **slots: Any) -> None:
    function.state_roots(context, _listed_roots(context, **slots))


rules(
    "statement",
    ("{factors:expression+} <is> [one] factors? <of_function>", _stated_of(_factors)),
    ("{roots:root+} <is> [one] [{each:repeated}] <real_zeros> [<multiplicity> {each:count}] <of_function>",
     _stated_of(_are_roots)),
    ("[{total:count} [of]] [{each:repeated}] <real_zeros> of {function} <is> {roots:root+}", _stated_of(_are_roots)),
    ("vertex of {function} <is> [at] {point}", _stated_of(_vertex_at), -1),
    ("degree of {function} <is> {degree:count}", _stated_of(_of_degree), -3),
    ("degree <is> {degree:count}", _stated_of(_of_degree), -3),
    ("<zeros> of {function} <progression> [with common difference [of] {gap:value}]", _stated_of(_in_progression)),
    ("<zeros> of {function} <is> [{count}] consecutive [{parity}] integers", _stated_of(_in_progression)),
    ("when {function} <divided> {divisor:expression} remainder <is> {value}", _stated_of(_remainder_is)),
    ("{formula:bare_polynomial} {properties}",
     lambda context, formula, properties: _describe(written_out(context, formula), properties), 2),
    ("(use|using) vertex {point:pair} [{properties}] [to]", _use_vertex, -4),
    ("{formula:bare_expression}", _listed_formula, 5),
    ("{division}", _divide, 3),
    ("(use|using) {properties} [to]", lambda context, properties: _describe(as_function(context), properties), 3),
    ("(use|using|given|from) (graph|information) (of|about) {noun} [{properties}] [and one factor] [to]",
     lambda _, noun, **slots: _describe(noun(False), **slots)),
    ("(let {function} be|{function} <is>) {noun} [{properties}]",
     lambda _, function, noun, **slots: _describe(noun(False), **slots)),
)  # fmt: skip

define(
    "feature",
    "[one|two|three|four|some|all|other|extra|additional|red|black] (points?|dots?|[x|y] intercepts?|<zeros>|vertex|scale"
    "|curve|intersections?|intersection points?|points? of intersection|crossings?|coordinates|labels?|information)",
)
define("is_seen", "[<is>] [not|clearly] (<seen>|visible|given|provided|highlighted) [with coordinates]")
rules("property", ("<feature> [and <feature>] <is_seen>", about(lambda *_: None)))
rules(
    "aside",
    ("(use|using|read|from|with) <feature> [and <feature>] [<is_seen>] [to (find|fix|determine|set) scale] [to]", None),
    ("<feature> [and <feature>] <is_seen>|<picture> <shows> <feature>", None),
    ("(use|using|by|apply|with) ((remainder|factor|rational (zeros?|roots?)) (theorem|test)|(synthetic|long) division"
     "|quadratic formula|factoring|completing square|vieta s formulas|technology) [to]", None),
    ("as transformation of ({definition}|{bare_polynomial})", None),
    ("rewrite [quadratic] [function|it] in <form>|[and] one factor", None),
    ("expand [formula|it]|simplify terms [to]|multiply out|factor completely", None),
    ("[x|y] axis <is> (not (<seen>|visible)|out of view|unlabeled)", None),
)  # fmt: skip
