"""What can be asked about a polynomial."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

import sympy

from reasoner._deadline import interruptible
from reasoner._errors import ImageError
from reasoner._terms import Term, build
from reasoner._terms.expansion import coefficients
from reasoner._terms.term import walk
from reasoner.adapters.plane import families, function_facts
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import ORIGIN, Curve, x_of, y_of
from reasoner.adapters.plane.phrases.base import define, meanings, rules, terminal
from reasoner.adapters.plane.phrases.functions import Function, as_function, functions_in
from reasoner.adapters.plane.phrases.polynomials import least_degree, parabola, turns
from reasoner.adapters.plane.phrases.referents import referents
from reasoner.facts import Count, Greatest, Least, Query, Roots, Solutions

_X_AXIS = Curve("line", build.call("line", ORIGIN, build.tuple_of(1, 0)))


def _of(measure: Callable[..., Any]) -> Callable[..., Any]:
    """An action from `measure(context, function, **slots)`, for the function that is named or is being talked of."""
    return lambda context, function=None, **slots: measure(context, as_function(context, function), **slots)


def _asking(query: Callable[..., Query | Term]) -> Callable[..., None]:
    return _of(lambda context, function, **slots: context.ask(query(context, function, **slots)))


def _once_settled(context: Context, state: Callable[[], object]) -> None:
    context.later(lambda: (function_facts.settle_functions(context), state()))


def _running(context: Context, function: Function) -> Term:
    return build.name(context.fresh(function.variable))


def _least_possible_degree(context: Context, function: Function) -> Term:
    least_degree(context, function)
    return function.of("degree")


def _multiplicity(context: Context, function: Function, at: Term) -> Term:
    if {"least", "lowest", "smallest", "minimum"} & {*context.words}:
        least_degree(context, function)
    return function.of("multiplicity", x_of(at) if at.op == "tuple" else at)


def _divisor(context: Context) -> Term:
    if "divisor" not in context.notes:
        raise context.error("no divisor is given for", "missing_object")
    context.unused.pop(context.notes["divisor"], None)
    return build.number(context.notes["divisor"])


def _is_factor(context: Context, function: Function, divisor: Term) -> Term:
    left, powers = function.of("remainder", divisor), range(len(coefficients(divisor, function.variable)))
    return build.all_of(*(build.eq(build.call("coefficient", left, power), 0) for power in powers))


def _leading_term(context: Context, function: Function) -> Term:
    if not function.written or function.known_degree is None:
        raise context.error("the function must be written out for", "unsupported")
    return function.of("leading") * build.symbol(function.variable) ** function.known_degree


def _vertex(context: Context, function: Function) -> Term:
    return parabola(context, function).of("vertex")


def _discriminant(context: Context, function: Function) -> Term:
    c, b, a = (parabola(context, function).of("coefficient", power) for power in range(3))
    return b**2 - 4 * a * c


def _turning_x(context: Context, function: Function, extreme: int = 0) -> Term:
    x = _running(context, function)
    context.state(turns(function, x, extreme))
    return x


def _turning_point(context: Context, function: Function, extreme: int = 0) -> Term:
    x = _turning_x(context, function, extreme)
    return build.tuple_of(x, function.at(x))


def _extreme_point(context: Context, function: Function, extreme: int = 0) -> Term:
    """The highest or lowest point of all, which only a parabola is sure to have."""

    def check() -> None:
        if (function.known_degree or (function.graph and function.graph.degree)) != 2:
            raise context.error("only a parabola's highest or lowest point can be found, not")
        if extreme:
            context.state(build.lt(extreme * parabola(context, function).of("leading"), 0))

    _once_settled(context, check)
    return function.of("vertex")


def _extreme_value(context: Context, function: Function, extreme: int) -> Query | Term:
    if function.written and function.known_degree != 2:
        return (Greatest if extreme > 0 else Least)(function.at(_running(context, function)))
    return y_of(_extreme_point(context, function, extreme))


def _all_turns(context: Context, function: Function, extreme: int = 0, axis: int | None = None) -> Solutions:
    x = _running(context, function)
    axis = 1 if axis is None and "values" in context.words else axis
    point = build.tuple_of(x, function.at(x))
    return Solutions(point if axis is None else point.args[axis], where=turns(function, x, extreme), over=x.names)


@interruptible
def _has_complex_roots(function: Function) -> bool:
    parts = coefficients(function.formula or build.ZERO, function.variable)
    if len(parts) < 3 or any(part.op != "number" for part in parts):
        return False
    distinct = sympy.Poly([sympy.Rational(part.atom) for part in reversed(parts)], sympy.Dummy()).sqf_part()
    return bool(distinct.count_roots() < distinct.degree())


def _zeros(context: Context, function: Function, sign: Callable[[Term], Term] | None = None) -> Solutions:
    is_real = sign or context.mentions("real", "intercepts") or context.picture is not None
    if not is_real and function.written and _has_complex_roots(function):
        raise context.error("some zeros are complex, and only real ones can be found: say real in", "unsupported")
    x = _running(context, function)
    return Solutions(x, where=build.all_of(build.eq(function.at(x), 0), *([sign(x)] if sign else [])))


def _zero_count(context: Context, function: Function, **slots: Any) -> Count:
    zeros = _zeros(context, function, **slots)
    return Count(zeros.quantity, where=zeros.where)


def _turn_count(context: Context, function: Function, extreme: int = 0) -> Count:
    x = _running(context, function)
    return Count(x, where=turns(function, x, extreme))


def _a_zero(context: Context, function: Function, sign: Callable[[Term], Term] | None = None) -> Term:
    if "asked zero" in context.notes and sign is None:
        return _other_zero(context, function)
    x = build.name(context.fresh("zero"))
    context.state(build.all_of(build.eq(function.at(x), 0), *([sign(x)] if sign else [])))
    return x


def _ranked_zero(context: Context, function: Function, rank: int) -> Term:
    """The least (0), middle (1) or greatest (2) root, where all are real."""
    x = build.name(context.fresh("zero"))

    def state() -> None:
        roots, degree = function.roots, function.known_degree or (function.graph and function.graph.degree) or 0
        if (function.written and _has_complex_roots(function)) or not (degree or roots) or (rank == 1 and degree != 3):
            raise context.error("cannot put the roots in order for", "unsupported")
        if len(roots) < degree:
            roots = [build.name(context.fresh("r")) for _ in range(degree)]
            context.state(Roots(function.name, roots))
            context.state(build.all_of(*map(build.le, roots, roots[1:])))
            context.doubts.append(context.error("cannot put the roots in order for", "unsupported"))
        ends = build.least(*roots), build.greatest(*roots)
        context.state(build.eq(x, (ends[0], build.add(*roots) - ends[0] - ends[1], ends[1])[rank]))

    _once_settled(context, state)
    return x


def _other_zero(context: Context, function: Function) -> Term:
    """The root that is left over beside those that the words and the labels give."""
    if "other zero" in context.notes:
        return build.name(context.notes["other zero"])
    x = build.name(context.notes.setdefault("other zero", context.fresh("zero")))
    context.family = families.HIDDEN_ROOT if context.picture else None

    def state() -> None:
        drawn = context.notes.get("drawn roots", {}).get(function, [])
        known = list((Counter(function.roots) | Counter(drawn)).elements())
        context.state(Roots(function.name, [*known, x]))
        if function.graph is not None and len(known) + 1 != function.known_degree:
            _place_unknown_zero(context, x)
        elif not known:
            raise context.error("no root is given beside")

    _once_settled(context, state)
    return x


def _place_unknown_zero(context: Context, x: Term) -> None:
    from reasoner.adapters.plane.graph_facts import measure, unknown_dots

    dots = [dot for dot in unknown_dots(context) if abs(dot.y) <= dot.y_tolerance]
    if len(dots) == 1:
        measure(context, x, dots[0], 0, rounded=False)
    else:
        context.doubts.append(ImageError("cannot tell which zero is meant", "ambiguous", box=context.plot.box))


def _other_zeros(context: Context, function: Function) -> Solutions:
    zeros = _zeros(context, function)
    if not function.roots:
        raise context.error("no root is given beside")
    return Solutions(
        zeros.quantity,
        where=build.all_of(zeros.where or build.TRUE, *(build.ne(zeros.quantity, root) for root in function.roots)),
    )


def _marked_point(context: Context) -> Term:
    if context.picture is None:
        raise context.error("a picture is needed for", "no_picture")
    function, x = as_function(context), build.name(context.fresh("marked"))

    def state() -> None:
        from reasoner.adapters.plane.graph_facts import measure, unknown_dots

        dots = unknown_dots(context)
        if len(dots) != 1 or function.graph is None or not function.graph.has(dots[0]):
            raise ImageError("cannot tell which point is marked as unknown", "ambiguous", box=context.plot.box)
        measure(context, x, dots[0], 0)

    _once_settled(context, state)
    return build.tuple_of(x, function.at(x))


def _other_crossing(context: Context, curves: list[Curve] | None = None) -> Term:
    if curves is None:
        alone = len(context.curves) == 1 and "x axis" in context.question.text.replace("$", "").replace("-", " ")
        curves = [context.curves[0], _X_AXIS] if alone else referents(context, None)
    first, second = (
        sorted(curves[:2], key=lambda curve: not isinstance(curve, Function)) if len(curves) == 2 else (None, None)
    )
    if not isinstance(first, Function) or second is None or first is second:
        raise context.error("a function and another curve are needed for", "missing_object")
    x = build.name(context.fresh("crossing"))
    point, context.family = build.tuple_of(x, first.at(x)), families.OTHER_INTERSECTION
    context.state(second.contains(point))

    def state() -> None:
        if "crossing" in context.notes:
            context.state(build.ne(x, context.notes["crossing"]))
        elif context.picture is None:
            raise context.error("no crossing is given beside")
        else:
            from reasoner.adapters.plane.graph_facts import state_other_crossing

            state_other_crossing(context, first, second, x)

    _once_settled(context, state)
    return point


def _one_crossing(context: Context, at: Term, curves: list[Curve] | None = None) -> None:
    curves = curves or referents(context, None)
    function = next((curve for curve in curves if isinstance(curve, Function)), None)
    if function is None:
        raise context.error("a function is needed for", "missing_object")
    point = at if at.op == "tuple" else build.tuple_of(at, function.at(at))
    context.notes["crossing"] = x_of(point)
    context.state(build.all_of(*(curve.contains(point) for curve in curves)))


def _inputs(context: Context, equation: Term, letter: str | None = None) -> None:
    names = [letter] if letter else sorted(equation.names)
    if len(names) != 1 or names[0] not in equation.names:
        raise context.error("cannot tell what to solve for in")
    context.ask(Solutions(build.name(names[0]), where=equation))


def _inputs_giving(context: Context, function: Function, value: Term) -> Solutions:
    x = _running(context, function)
    return Solutions(x, where=build.eq(function.at(x), value))


def _axis_of_symmetry(context: Context, function: Function) -> Term:
    return build.call("equation", build.symbol(function.variable), x_of(_vertex(context, function)))


def _direction(context: Context, function: Function, up: str = "up", down: str = "down") -> Term:
    return build.ite(build.lt(0, function.of("leading")), build.word(up), build.word(down))


def _is_about_function(token: Any) -> Term | None:
    term = token.term
    calls = term is not None and term.sort == "truth" and [node for node in walk(term) if node.op == "call"]
    return term if calls and any(len(call.atom) == 1 and call.args[0].op == "name" for call in calls) else None


def _note_asked_zero(context: Context, **_: Any) -> None:
    context.notes["asked zero"] = True
    if not functions_in(context):
        as_function(context)


terminal("function_condition", _is_about_function)
meanings(
    "root_rank", {"smallest|least|smaller|lowest|leftmost": 0, "middle": 1, "largest|greatest|larger|rightmost": 2}
)
define("other", "other|remaining|missing|unknown|hidden|unlabeled|second|third|fourth|fifth|last")
define("query_mark", "[with|by|as] ('?'|question mark|red [dot|point]|in red)")
define("x_intercept", "zero|root|x intercept")
define("crossing", "intersection [point]|point of intersection|crossing [point]|meeting point")
define("turns", "turning points|<local> (extrema|{extreme:extremes})|<local> maxima and minima")
meanings("extremes", {"maxima|maximums|maximum (values|points)": 1, "minima|minimums|minimum (values|points)": -1})

rules(
    "quantity",
    ("<lead> <of_function>|{function} s <lead>", _of(lambda _, function: function.of("leading"))),
    ("(coefficient (of|on) {power} [term]|{power} [term] coefficient) <of_function>",
     _of(lambda _, function, power: function.of("coefficient", power))),
    ("(coefficient of {power:degree} term|{power:degree} coefficient) <of_function>",
     _of(lambda _, function, power: function.of("coefficient", power))),
    ("constant (term|coefficient) <of_function>", _of(lambda _, function: function.at(0))),
    ("sum of [all] coefficients <of_function>", _of(lambda _, function: function.at(1))),
    ("degree <of_function>", _of(lambda _, function: function.of("degree"))),
    ("<least> degree [possible] [(of|for) {function}] [(could|can) have]", _of(_least_possible_degree)),
    ("[<least>] multiplicity (of|at|for) [<x_intercept>] [at] {at:x_place} <of_function>", _of(_multiplicity)),
    ("sum of [all] <zeros> <of_function>", _of(lambda _, function: function.of("root_sum"))),
    ("product of [all] <zeros> <of_function>", _of(lambda _, function: function.of("root_product"))),
    ("discriminant <of_function>", _of(_discriminant)),
    ("remainder [(when|if|of) {function}|when|on] (<divided>|division by|'÷') {divisor:expression}"
     "|remainder (when dividing|on dividing|of dividing|on division of) {function} by {divisor:expression}",
     _of(lambda _, function, divisor: function.of("remainder", divisor))),
    ("remainder", _of(lambda context, function: function.of("remainder", _divisor(context))), 2),
    ("quotient", _of(lambda context, function: function.of("quotient", _divisor(context))), 2),
    ("leading term <of_function>", _of(_leading_term)),
    ("quotient [(when|if|of) {function}|when] <divided> {divisor:expression}",
     _of(lambda _, function, divisor: function.of("quotient", divisor))),
    ("([value of] {function}|value|(y|output) [value]) (at|when|for|if) {at:setting}|value of {function} at {at:number}"
     "|{function} at {at:number}",
     _of(lambda _, function, at: function.at(at if isinstance(at, Term) else at[1])), -0.5),
    ("<local> {extreme:extremum} [value] <of_function>", _of(lambda *both, extreme: y_of(_turning_point(*both, extreme)))),
    ("(minimum or maximum|maximum or minimum|extreme) [value] <of_function>", _of(lambda *both: y_of(_extreme_point(*both)))),
    ("[{sign}] (zero|root) <of_function>|that (zero|root)", _of(_a_zero), 1),
    ("{rank:root_rank} [real] <x_intercept> <of_function>", _of(_ranked_zero)),
    ("(<other> <x_intercept>|<x_intercept> [that is] (marked|labeled) <query_mark>) <of_function> [marked <query_mark>]",
     _of(_other_zero)),
)  # fmt: skip
rules(
    "point",
    ("vertex <of_function>|{function} s vertex", _of(_vertex), -0.5),
    ("(turning point|<local> {extreme:extremum} point) <of_function>", _of(_turning_point)),
    ("<local> {extreme:extremum} <of_function>", _of(_turning_point), 1),
    ("{extreme:extremum} point <of_function>", _of(_extreme_point)),
    ("<other> <crossing> [{curves:between}]|<other> point (where|at which) {curves:meeting}", _other_crossing),
    ("(point|dot) (marked|labeled) <query_mark>|(unknown|red) point", _marked_point),
)
rules(
    "asked",
    ("[all [of]] [{sign}] [real|distinct] (zeros|roots) <of_function>", _asking(_zeros)),
    ("[all] (other|remaining) [real] (zeros|roots) <of_function>", _asking(_other_zeros)),
    ("[all] ([{skip:axis} coordinates of] (x|t|horizontal|x or t) intercepts) <of_function>",
     _asking(lambda context, function, skip=0: _zeros(context, function)), 1.5),
    ("vertical intercept <of_function>", _asking(lambda _, function: build.tuple_of(0, function.at(0)))),
    ("number of [{sign}] [distinct] [real] (zeros|roots|x intercepts) <of_function>", _asking(_zero_count)),
    ("[absolute|global] {extreme:extremum} [value] <of_function>", _asking(_extreme_value), 1),
    ("[all] [{axis} (coordinates|values) of|coordinates of] [all] <turns> <of_function>", _asking(_all_turns)),
    ("[equation (of|for)] (axis|line) of symmetry <of_function>", _asking(_axis_of_symmetry)),
    ("[all] (values?|solutions|inputs) [(of|for) {letter}] (for which|such that|where|when|if|so that|satisfying"
     "|that (satisfy|satisfies|makes?|gives?)) {equation:function_condition}", _inputs, -2),
    ("[all] {letter} [values] (for which|such that|where|when|if|so that) {equation:function_condition}", _inputs, -2),
    ("[all] (x values|values of x|inputs) (for which|where|at which) {function} (<is>|has value) {value}",
     _asking(_inputs_giving)),
    ("(x [value|coordinate]|value of x) (at which|where) {function} (has|reaches|attains) <local> {extreme:extremum}", _asking(_turning_x)),
)  # fmt: skip
rules(
    "request",
    ("what (does|do|will) {function} (equal|evaluate to|give) (at|when|for) {at:x_value}"
     "|what value does {function} (take|have) (at|when) {at:x_value}",
     _asking(lambda _, function, at: function.at(at))),
    ("how many [{sign}] [distinct] [real] (zeros|roots|x intercepts) (does {function} have|are there)"
     "|how many times does {function} (meet|intersect|touch or cross) x axis", _asking(_zero_count)),
    ("how many <turns> does {function} have", _asking(_turn_count), 3),
    ("(for|at) (what|which) (values? of {letter}|{letter} [values?]) (is|does) {equation:function_condition}", _inputs, -2),
    ("(where|at (what|which) (x [value]|value of x)) does {function} (have|reach|attain) <local> {extreme:extremum}", _asking(_turning_x)),
    ("(where|at (what|which) (x [value]|value of x)) does {function} (have|reach|attain) {extreme:extremum} [value]",
     _asking(lambda *both, extreme: x_of(_extreme_point(*both, extreme)))),
    ("(does|<whether>) {function} opens? (up|upwards?) or (down|downwards?)", _asking(_direction)),
    ("(is|<whether>) <lead> <of_function> [is] positive or negative", _asking(lambda *both: _direction(*both, "positive", "negative"))),
    ("(factor|factorize|factorise) {function} [completely]", _asking(lambda _, function: function.equation())),
    ("where else (do|does) {curves:meeting}", lambda context, curves: context.ask(_other_crossing(context, curves))),
    ("(is|<whether>) {divisor:expression} [is] factor of {function}",
     _asking(_is_factor)),
    ("(is|<whether>) {at:x_value} [is] (zero|root) of {function}", _asking(lambda _, function, at: build.eq(function.at(at), 0))),
)  # fmt: skip
rules(
    "statement",
    ("(<other>|one) <x_intercept> [<is>] (marked|labeled|shown|indicated) <query_mark>", _note_asked_zero),
    ("(one <crossing> [{curves:between}] <is> [at]|{curves:meeting} at) {at:x_place}", _one_crossing, 1),
)
rules("aside", ("[<other>] [<crossing>|point] <is> (marked|labeled) <query_mark>", None))
