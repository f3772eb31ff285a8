"""Lines and segments: how they are named, described, measured and compared."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.english.tokens import Token
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, line_of, segment, x_of, y_of
from reasoner.adapters.plane.phrases.base import define, itself, rule, rules, terminal
from reasoner.adapters.plane.phrases.clauses import ask_for
from reasoner.adapters.plane.phrases.curves import Noun, Property, Trait, describe, noun_for
from reasoner.adapters.plane.phrases.referents import (
    described,
    implied_ends,
    named_curve,
    new_curve,
    referent,
    referents,
)


def _line_named(context: Context, name: str | int) -> Noun:
    name = f"line{name}" if isinstance(name, int) else name
    return lambda fresh: named_curve(context, name) or new_curve(context, "line", name)


def _line_beside(context: Context, test: str) -> Noun:
    """ "A parallel line", to the one that was spoken of."""

    def noun(fresh: bool) -> Curve:
        other = line_of(context, referent(context, "line"))
        curve = new_curve(context, "line")
        context.state(call(test, curve.term, other))
        return curve

    return noun


def _level_line(context: Context, test: str) -> Noun:
    def noun(fresh: bool) -> Curve:
        curve: Curve = noun_for("line")(context)(fresh)
        context.state(call(test, line_of(context, curve)))
        return curve

    return noun


rules(
    "noun",
    ("[secant] line", noun_for("line")),
    ("line ({name:letter}|{name:label}|{name:count})|line {name:count} ':'", _line_named),
    ("{name:ordinal} line", _line_named),
    ("parallel line", lambda context: _line_beside(context, "parallel")),
    ("perpendicular line", lambda context: _line_beside(context, "perpendicular")),
    ("vertical line", lambda context: _level_line(context, "vertical")),
    ("horizontal line", lambda context: _level_line(context, "horizontal")),
)


def _line_through(context: Context, ends: list[Term]) -> Curve:
    return context.add(Curve("line", call("line", *ends), corners=tuple(ends)))


def _lettered(context: Context, two_labels: list[str]) -> list[Term]:
    return list(map(context.point, two_labels))


def _segment(context: Context, ends: list[Term]) -> Curve:
    same = (curve for curve in context.curves if curve.kind == "segment" and list(curve.corners) == ends)
    return context.add(next(same, None) or segment(*ends))


def _reference_segment(context: Context) -> Curve:
    """Among several drawn segments, the one whose ends have letters."""
    if not context.curves and context.picture is not None and len(letters := context.diagram.letters) == 2:
        return _segment(context, _lettered(context, sorted(letters)))
    return referent(context, "segment")


def _bisector(context: Context, ends: list[Term]) -> Curve:
    middle = call("midpoint", *ends)
    return context.add(Curve("line", call("line", middle, call("rotate", ends[0], 90, middle))))


define("has_ends", "(with|whose|having|has) (endpoints|end points|ends) [are] [at]")
rules(
    "curve",
    ("[secant] line [<that>] (<passes>|between|determined by|defined by) {ends:two_points}", _line_through, -0.5),
    ("same line (as|through) {ends:two_points}", _line_through),
    ("line (from|joining|connecting) {a:point} (to|through|with) {b:point}",
     lambda context, a, b: _line_through(context, [a, b])),
    ("(line|ray) {two_labels}", lambda context, two_labels: _line_through(context, _lettered(context, two_labels))),
    ("[reference] [<segment>] {two_labels}",
     lambda context, two_labels: _segment(context, _lettered(context, two_labels))),
    ("(<segment>|[line] segments) [<that>] ((<has_ends>|joins|connects) {ends:two_points}|{ends})", _segment),
    ("reference <segment>", _reference_segment, 1.4),
    ("<segment>", lambda context: referent(context, "segment"), 1.5),
    ("perpendicular bisector {ends}", _bisector),
)  # fmt: skip
rules(
    "statement",
    ("<segment> <has_ends> {ends:two_points}|(endpoints|ends) of <segment> are {ends:two_points}", _segment),
    ("{ends:two_points} are (endpoints|ends) of <segment>", _segment),
    ("[use|using] {ends:two_points} ([to] (defines?|determines?|fix|form|set|draw)|as) line", _line_through),
    ("[<segment>] {two_labels} <has_ends> {ends:placed+}",
     lambda context, two_labels, ends: _segment(context, _lettered(context, two_labels))),
)  # fmt: skip


def _slope_is(context: Context, value: Term) -> Trait:
    return lambda curve: build.eq(call("slope", line_of(context, curve)), value)


def _related(test: str) -> Callable[[Context, Curve], Trait]:
    def trait(context: Context, curve: Curve) -> Trait:
        def condition(one: Curve) -> Term:
            if one is curve:
                raise context.error("cannot tell which other line is meant by", "ambiguous")
            return call(test, line_of(context, one), line_of(context, curve))

        return condition

    return trait


def _level(test: str) -> Callable[[Context], Trait]:
    return lambda context: lambda curve: call(test, line_of(context, curve))


def _m_is(token: Token) -> Term | None:
    term = token.term
    return term.args[1] if term is not None and term.op == "eq" and term.args[0] == build.name("m") else None


terminal("slope_setting", _m_is)


@rule("statement", "{value:slope_setting}", cost=-1)
def _state_m(context: Context, value: Term) -> None:
    """In a question on a line, an m that no other formula has is its slope."""
    uses = sum("m" in token.term.names for token in context.parse.tokens if token.term and token.text != "m")
    if uses > 1 or not context.mentions("line", "slope"):
        context.state(build.eq(build.name("m"), value))
    else:
        context.state(_slope_is(context, value)(referent(context, "line")))


define("its_direction", "[(<slope>|direction|that) of]")
define("square", "right angles?|90 degrees? [angles?]")
rules(
    "trait",
    ("[<slope>|direction] parallel [to|with] <its_direction> {curve}", _related("parallel")),
    ("([in] same (<slope>|direction) (as|with)|<slope> (equal to|equals|matching|matches|of)|match"
     "|share) <its_direction> {curve} [s <slope>]", _related("parallel")),
    ("[<slope>|direction] (perpendicular|orthogonal|normal) [to|with] <its_direction> {curve}",
     _related("perpendicular")),
    ("[would] (at|forms?|makes?) <square> (to|with) <its_direction> {curve}"
     "|(<meet>) <its_direction> {curve} at <square>", _related("perpendicular")),
    ("[<slope> [<is>|that is]] (negative|opposite) reciprocal [<slope>] (of|to) <its_direction> {curve} [s <slope>]",
     _related("perpendicular")),
    ("<slope> [of|<is>] {value}", _slope_is),
    ("{value:slope_setting}", _slope_is),
    ("{sign} <slope>", lambda context, sign: lambda curve: sign(call("slope", line_of(context, curve)))),
    ("vertical|undefined <slope>|<slope> [is] undefined|no <slope>", _level("vertical")),
    ("horizontal|zero <slope>", _level("horizontal")),
    ("length [of|<is>] {value}|{value:number} <units> long",
     lambda _, value: lambda curve: build.eq(call("length", curve.term), value)),
    ("(same length as|congruent to|as long as) {curve}",
     lambda _, curve: lambda one: build.eq(call("length", one.term), call("length", curve.term))),
    ("<passes> {points}", lambda _, points: lambda curve: build.all_of(*map(curve.contains, points)), 1),
)  # fmt: skip


def _each_pair(test: str) -> Callable[[Context, list[Curve]], Term]:
    def condition(context: Context, curves: list[Curve]) -> Term:
        if len(curves) < 2:
            raise context.error("two lines are needed for", "missing_object")
        return build.all_of(*(call(test, *pair) for pair in combinations([line_of(context, one) for one in curves], 2)))

    return condition


rules(
    "condition",
    ("{curve} [<is>|has|have] {trait}", lambda _, curve, trait: trait(curve), 2),
    ("{curves} [<is>] parallel [to each other]", _each_pair("parallel")),
    ("{curves} [<is>] (perpendicular|orthogonal) [to each other]", _each_pair("perpendicular")),
    ("{curves} [<is>] (same line|coincident|identical)", _each_pair("same_line")),
)
define("relation", "(parallel|perpendicular) [or] (parallel|perpendicular) [or neither [parallel nor perpendicular]]")


@rule(
    "request",
    "(<whether>|<yes_no>) {curves} [<is>] <relation>",
    "(classify|describe|identify) {curves} as <relation>",
    "<ask> relationship between {curves}|how are {curves} related",
)
def _ask_relation(context: Context, curves: list[Curve]) -> None:
    if len(curves) != 2:
        raise context.error("two lines are needed for", "missing_object")
    context.ask(call("line_relation", *(line_of(context, curve) for curve in curves)))


def _rate(context: Context, ends: list[Term] | None = None) -> Term:
    return call("slope", *(ends or implied_ends(context)))


def _rate_over(context: Context, low: Term, high: Term, curve: Curve | None = None) -> Term:
    curve = context.subject(curve)
    if curve.kind != "function":
        return call("slope", line_of(context, curve))
    return (call(curve.name, high) - call(curve.name, low)) / (high - low)


def _measured(context: Context, measure: Callable[[Curve], Term], curve: Curve | None = None) -> Term:
    return measure(context.subject(curve))


define(
    "rate",
    "[average|mean] (rate of change|change in y (per|for each|over|divided by|'/') [unit] [change in|of|in] x|rate"
    "|rise over run)|(secant|average) slope|slope of secant [line]",
)
rules("x_value", ("{expression}", itself), ("{setting}", lambda _, setting: setting[1]))
rules(
    "measure",
    ("<slope> [m]|rate of change|rise over run", lambda context: lambda curve: call("slope", line_of(context, curve))),
    ("length", lambda _: lambda curve: call("length", curve.term)),
)
rules(
    "quantity",
    ("[integer] {measure} [value] [in <units>] <of>|{curve} s {measure}", _measured),
    ("{curve} {measure}", _measured, 2),
    ("[(graph|function|curve) s] (<slope>|<rate>) [(of|for|in) (graph|function|curve|y|f|secant [line])]"
     " [with respect to x] {ends}", _rate, -0.5),
    ("[(graph|function|curve) s] <rate> [(of|for) (graph|function|curve)]", _rate, 3),
    ("<rate> <of> (from|between|on|over) [interval] [from] {low:x_value} (to|and) {high:x_value}", _rate_over),
    ("<rate> <of> (on|over|in) [interval] {pair}",
     lambda context, pair, curve=None: _rate_over(context, x_of(pair), y_of(pair), curve)),
)  # fmt: skip
rules(
    "request",
    (
        "what [integer|decimal] {measure} (does {curve} (have|enclose|cover)|is (enclosed|covered) by {curve})",
        lambda context, measure, curve: ask_for(context, measure(curve)),
    ),
    (
        "[on average] how (much|fast|quickly) does y change [on average] per [unit] [of|change in] x [on average]"
        " [{ends}]",
        lambda context, **where: context.ask(_rate(context, **where)),
    ),
    (
        "how many [grid] square [grid] units (does {curve} (cover|enclose|occupy|contain)|(are|lie) (in|inside"
        "|within|enclosed by) {curve})",
        lambda context, curve: context.ask(call("area", curve.term)),
    ),
    ("how (large|big|much) is {quantity}", ask_for),
    (
        "what <rate> does (graph|function|curve) have [{ends}]",
        lambda context, **where: context.ask(_rate(context, **where)),
    ),
    ("how long is {curve}", lambda context, curve: ask_for(context, call("length", curve.term))),
    ("how steep is {curve}", lambda context, curve: ask_for(context, call("slope", line_of(context, curve)))),
)


def _ask_linear_equation(context: Context, **said: tuple[bool, list[Property]]) -> None:
    line = described(context, "line") if said else referent(context, "line")
    _ask_equation(context, describe(context, line, **said))


def _ask_equation(context: Context, curve: Curve | None = None) -> None:
    curve = context.subject(curve)
    context.notes.setdefault("equations", {})[curve.equation()] = curve
    context.ask(curve.equation())


rules(
    "asked",
    ("[<form>] [of] <formula> [in <form>] [(of|for|that (represents|describes|models)) {curve}]", _ask_equation),
    ("<form> (of|for) {curve}", _ask_equation),
    ("{curve}", _ask_equation, 3),
    ("{measure} of {curves}", lambda context, measure, curves: [ask_for(context, measure(one)) for one in curves], 2),
    ("linear equation [{properties}]",
     _ask_linear_equation),
    ("{measure} of (each|both) lines?",
     lambda context, measure: [ask_for(context, measure(one)) for one in referents(context, "line", None)]),
)  # fmt: skip
