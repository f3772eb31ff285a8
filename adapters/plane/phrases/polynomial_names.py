"""How a polynomial is named, and the helpers that the other tables about polynomials share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from reasoner._terms import Term, build
from reasoner._terms.term import walk
from reasoner.adapters.english.tokens import Token
from reasoner.adapters.plane import function_facts
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve
from reasoner.adapters.plane.phrases.base import define, itself, meanings, rule, rules, terminal
from reasoner.adapters.plane.phrases.functions import (
    Function,
    as_function,
    definition,
    function_from,
    function_meant,
    named_function,
    variable_in,
    written_out,
)
from reasoner.facts import Polynomial, Query

Property = Callable[[Curve], object]
_VARIABLES = frozenset("xtqsunz")

define("zeros", "zeros?|roots?")
define("polynomial", "polynomials? [functions?|graph|curve|expression]|functions?|trinomial|curve|graph")
define("least", "(least|lowest|smallest|minimum|minimal) [possible]")
define("lead", "(leading|lead|highest (degree|order)) coefficient|coefficient of (leading term|highest power)")
define("local", "local|relative")
define("divided", "[is] divided by")
define("of_function", "[(of|for|on|in|to) {function}]")


def about(state: Callable[..., object]) -> Callable[..., Property]:
    """The action of a property, from `state(context, function, **slots)`; a condition that it returns is stated."""

    def action(context: Context, **slots: Any) -> Property:
        def apply(curve: Curve) -> None:
            if isinstance(condition := state(context, as_function(context, curve), **slots), Term):
                context.state(condition)

        return apply

    return action


def stated_of(state: Callable[..., object]) -> Callable[..., None]:
    def action(context: Context, function: Function | None = None, **slots: Any) -> None:
        about(state)(context, **slots)(as_function(context, function))

    return action


def measuring(measure: Callable[..., Any]) -> Callable[..., Any]:
    """An action from `measure(context, function, **slots)`, for the function that is named or is being talked of."""
    return lambda context, function=None, **slots: measure(context, as_function(context, function), **slots)


def asking(query: Callable[..., Query | Term]) -> Callable[..., None]:
    return measuring(lambda context, function, **slots: context.ask(query(context, function, **slots)))


def once_settled(context: Context, state: Callable[[], object]) -> None:
    context.later(lambda: function_facts.settle_functions(context))
    context.later(state)


def running(context: Context, function: Function) -> Term:
    return build.name(context.fresh(function.variable))


def lead_is(_: Context, function: Function, value: Term = build.ONE) -> Term:
    function.has_lead = True
    return build.eq(function.of("leading"), value)


def parabola(context: Context, function: Function) -> Function:
    """To speak of a vertex is to say that it is a parabola."""
    if function.known_degree is None:
        function.state_degree(context, 2)
    elif function.known_degree != 2:
        raise context.error(f"a parabola is needed, and {function.name} has degree {function.known_degree}, in")
    return function


def opens(context: Context, function: Function, opening: int) -> Term:
    return build.lt(0, opening * function.of("leading"))


def least_degree(context: Context, function: Function) -> None:
    if not function.is_least and function.known_degree is None:
        function.is_least = True
        context.state(Polynomial(function.name, "least"))


def turns(function: Function, x: Term, extreme: int = 0) -> Term:
    """That there is a local maximum (1), minimum (-1) or either at `x`."""
    return build.any_of(*(function.of(test, x) for test, sign in (("peak", 1), ("trough", -1)) if extreme != -sign))


def _power(token: Token) -> int | None:
    term = token.term
    base, power = (term.args[0], term.atom) if term is not None and term.op == "pow" else (term, 1)
    return power if base is not None and base.op == "name" and base.atom in _VARIABLES else None


def _where(test: Callable[[Term], object]) -> Callable[[Token], Term | None]:
    return lambda token: token.term if token.term is not None and test(token.term) else None


def _calls_with_unknown(term: Term) -> bool:
    return any(node.op == "call" and len(node.atom) == 1 and node.args[0].op == "name" for node in walk(term))


def _defines(term: Term) -> bool:
    """Whether it has unknown coefficients, and so is no equation to solve."""
    return definition(term) is not None and len(term.names) > 1


terminal("power", _power)
terminal("bare_polynomial", _where(variable_in))
terminal("bare_expression", _where(lambda term: term.op != "eq" and variable_in(term)))
terminal("division", _where(lambda term: term.op == "div" and variable_in(term.args[0])))
terminal("definition", _where(definition))
terminal("function_call", _where(lambda term: term.op == "call" and term.args[0].op == "name" and len(term.atom) == 1))
terminal(
    "function_condition", _where(lambda term: term.sort == "truth" and _calls_with_unknown(term) and not _defines(term))
)

meanings("kind", {"quadratic|parabola|parabolic": 2, "cubic": 3, "quartic": 4, "quintic": 5, "sextic": 6})
meanings("opening", {"up|upwards?": 1, "down|downwards?": -1})
meanings("extremum", {"maximum|max|greatest|highest|largest": 1, "minimum|min|lowest": -1})
rules("degree", ("{kind}|degree {count}|{ordinal} (degree|order)", itself), ("linear", lambda _: 1))
rules("x_place", ("{x_value}|[point] {pair}", itself))
rules("x_given", ("{setting}", lambda _, setting: setting[1]), ("(x|t) (is|equals|is equal to) {expression}", itself))
rules(
    "adjective",
    ("monic|unit [leading coefficient]", about(lead_is)),
    ("{opening} (opening|facing)", about(opens)),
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


rules("curve", ("{name:definition}", _called, 1))
# Where a polynomial is expected, a bare formula will do.
rules("function", ("{curve}", as_function), ("[equation] {formula:bare_polynomial}", written_out, -1))
