"""What can be asked about a polynomial, its roots aside."""

from __future__ import annotations

from reasoner._terms import Term, build
from reasoner._terms.expansion import coefficients
from reasoner._terms.functions import equation
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import x_of, y_of
from reasoner.adapters.plane.phrases.base import define, meanings, rules
from reasoner.adapters.plane.phrases.functions import (
    Function,
    Remarks,
)
from reasoner.adapters.plane.phrases.polynomial_names import (
    asking,
    least_degree,
    measuring,
    once_settled,
    parabola,
    running,
    turns,
)
from reasoner.facts import Count, Greatest, Least, Query, Solutions


def _least_possible_degree(context: Context, function: Function) -> Term:
    least_degree(context, function)
    return function.of("degree")


def _divisor(context: Context) -> Term:
    if (divisor := context.kept(Remarks).divisor) is None:
        raise context.error("no divisor is given for", "missing_object")
    context.unused.pop(divisor, None)
    return divisor


def _is_factor(context: Context, function: Function, divisor: Term) -> Term:
    left, powers = function.of("remainder", divisor), range(len(coefficients(divisor, function.variable)))
    return build.all_of(*(build.eq(build.call("coefficient", left, power), 0) for power in powers))


def _leading_term(context: Context, function: Function) -> Term:
    if not function.is_explicit or function.known_degree is None:
        raise context.error("the function must be written out for", "unsupported")
    return function.of("leading") * function.symbol**function.known_degree


def _vertex(context: Context, function: Function) -> Term:
    return parabola(context, function).of("vertex")


def _discriminant(context: Context, function: Function) -> Term:
    c, b, a = (parabola(context, function).of("coefficient", power) for power in range(3))
    return b**2 - 4 * a * c


def _turning_x(context: Context, function: Function, extreme: int = 0) -> Term:
    x = running(context, function)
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

    once_settled(context, check)
    return function.of("vertex")


def _extreme_value(context: Context, function: Function, extreme: int) -> Query | Term:
    if function.is_explicit and function.known_degree != 2:
        return (Greatest if extreme > 0 else Least)(function.at(running(context, function)))
    return y_of(_extreme_point(context, function, extreme))


def _all_turns(context: Context, function: Function, extreme: int = 0, axis: int | None = None) -> Solutions:
    x = running(context, function)
    axis = 1 if axis is None and "values" in context.words else axis
    point = build.tuple_of(x, function.at(x))
    return Solutions(point if axis is None else point.args[axis], where=turns(function, x, extreme), over=x.names)


def _turn_count(context: Context, function: Function, extreme: int = 0) -> Count:
    x = running(context, function)
    return Count(x, where=turns(function, x, extreme))


def _inputs(context: Context, equation: Term, letter: str | None = None) -> None:
    names = [letter] if letter else sorted(equation.names)
    if len(names) != 1 or names[0] not in equation.names:
        raise context.error("cannot tell what to solve for in")
    if {"all", "values", "solutions", "inputs"} & {*context.words}:
        context.ask(Solutions(build.name(names[0]), where=equation))
    else:
        wanted = build.name(context.fresh(names[0]))
        context.state(build.substitute(equation, {names[0]: wanted}))
        context.ask(wanted)


def _inputs_giving(context: Context, function: Function, value: Term) -> Solutions:
    x = running(context, function)
    return Solutions(x, where=build.eq(function.at(x), value))


def _axis_of_symmetry(context: Context, function: Function) -> Term:
    return equation(function.symbol, x_of(_vertex(context, function)))


def _direction(context: Context, function: Function, up: str = "up", down: str = "down") -> Term:
    return build.ite(build.lt(0, function.of("leading")), build.word(up), build.word(down))


def _value_at(_: Context, function: Function, at: Term) -> Term:
    return function.at(at)


def _coefficient(_: Context, function: Function, power: int) -> Term:
    return function.of("coefficient", power)


def _parity(context: Context, function: Function) -> Term:
    return build.ite(build.eq(build.mod(function.of("degree"), 2), 0), build.word("even"), build.word("odd"))


meanings("extremes", {"maxima|maximums|maximum (values|points)": 1, "minima|minimums|minimum (values|points)": -1})
define("turns", "turning points|<local> (extrema|{extreme:extremes})|<local> maxima and minima")
define("extreme", "{extreme:extremum}")
define("such_that", "for which|such that|where|when|if|so that|satisfying|that (satisfy|satisfies|makes?|gives?)")
define("at_what_x", "(where|(at|for) (what|which) (x [value]|value of x)) does {function} (have|reach|attain)")
rules(
    "quantity",
    ("<lead> <of_function>|{function} s <lead>", measuring(lambda _, function: function.of("leading"))),
    ("(coefficient (of|on) {power} [term]|{power} [term] coefficient) <of_function>", measuring(_coefficient)),
    ("(coefficient of {power:degree} term|{power:degree} coefficient) <of_function>", measuring(_coefficient)),
    ("constant (term|coefficient) <of_function>", measuring(lambda _, function: function.at(0))),
    ("sum of [all] coefficients <of_function>", measuring(lambda _, function: function.at(1))),
    ("leading term <of_function>", measuring(_leading_term)),
    ("degree <of_function>", measuring(lambda _, function: function.of("degree"))),
    ("<least> degree [possible] [(of|for) {function}] [(could|can) have]", measuring(_least_possible_degree)),
    ("discriminant <of_function>", measuring(_discriminant)),
    ("remainder [(when|if|of) {function}|when|on] (<divided>|division by|'÷') {divisor:expression}"
     "|remainder (when dividing|on dividing|of dividing|on division of) {function} by {divisor:expression}",
     measuring(lambda _, function, divisor: function.of("remainder", divisor))),
    ("quotient [(when|if|of) {function}|when] <divided> {divisor:expression}",
     measuring(lambda _, function, divisor: function.of("quotient", divisor))),
    ("remainder", measuring(lambda context, function: function.of("remainder", _divisor(context))), 2),
    ("quotient", measuring(lambda context, function: function.of("quotient", _divisor(context))), 2),
    ("([value of] {function}|value [of y]|(y|output) [value]) (at|when|for|if) {at:x_given}"
     "|value of {function} at {at:number}", measuring(_value_at), -1.5),
    ("<local> <extreme> [value] <of_function>",
     measuring(lambda context, f, extreme: y_of(_turning_point(context, f, extreme)))),
    ("(minimum or maximum|maximum or minimum|extreme) [value] <of_function>",
     measuring(lambda context, f: y_of(_extreme_point(context, f)))),
)  # fmt: skip
rules(
    "point",
    ("vertex <of_function>|{function} s vertex", measuring(_vertex), -0.5),
    ("(turning point|<local> <extreme> point) <of_function>", measuring(_turning_point)),
    ("<local> <extreme> <of_function>", measuring(_turning_point), 1),
    ("<extreme> point <of_function>", measuring(_extreme_point)),
    ("vertical intercept <of_function>", measuring(lambda _, function: build.tuple_of(0, function.at(0)))),
)
rules(
    "asked",
    ("{function} at {at:number}", asking(_value_at)),
    ("possible <formula> (of|for) {function}", asking(lambda _, function: function.equation())),
    ("[absolute|global] <extreme> [value] <of_function>", asking(_extreme_value), 1),
    ("[all] [{axis} (coordinates|values) of|coordinates of] [all] <turns> <of_function>", asking(_all_turns)),
    ("number of <turns> (of|for) {function}", asking(_turn_count)),
    ("[equation (of|for)] (axis|line) of symmetry <of_function>", asking(_axis_of_symmetry)),
    ("[all] (values?|solutions|inputs) [(of|for) {letter}] <such_that> {equation:function_condition}", _inputs, -2),
    ("[all] {letter} [values] <such_that> {equation:function_condition}", _inputs, -2),
    ("[all] (x values|values of x|inputs) (for which|where|at which) {function} (<is>|has value) {value}",
     asking(_inputs_giving)),
    ("(x [value|coordinate]|value of x) (at which|where) {function} (has|reaches|attains) <local> <extreme>",
     asking(_turning_x)),
)  # fmt: skip
rules(
    "request",
    ("what (does|do|will) {function} (equal|evaluate to|give) (at|when|for) ({at:x_value}|{at:x_given})"
     "|what value does {function} (take|have) (at|when) ({at:x_value}|{at:x_given})", asking(_value_at)),
    ("how many <turns> does {function} have", asking(_turn_count), 3),
    ("(for|at) (what|which) (values? of {letter}|{letter} [values?]) (is|does) {equation:function_condition}",
     _inputs, -2),
    ("<at_what_x> <local> <extreme>", asking(_turning_x)),
    ("<at_what_x> <extreme> [value]", asking(lambda context, f, extreme: x_of(_extreme_point(context, f, extreme)))),
    ("(does|<whether>) {function} opens? (up|upwards?) or (down|downwards?)", asking(_direction)),
    ("(is|<whether>) <lead> <of_function> [is] positive or negative",
     asking(lambda context, f: _direction(context, f, "positive", "negative"))),
    ("(is|<whether>) degree <of_function> [is] (even or odd|odd or even)", asking(_parity)),
    ("(factor|factorize|factorise) {function} [completely]", asking(lambda _, function: function.equation())),
    ("(is|<whether>) {divisor:expression} [is] factor of {function}", asking(_is_factor)),
)  # fmt: skip
