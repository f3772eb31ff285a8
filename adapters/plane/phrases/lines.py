"""Curves in general, and lines and segments: how they are named, described, measured and compared."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

from reasoner._terms import Term, build
from reasoner._terms.build import call, tuple_of
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import ORIGIN, Curve, line_of, segment, x_of, y_of
from reasoner.adapters.plane.phrases import functions
from reasoner.adapters.plane.phrases.algebra import the_solution
from reasoner.adapters.plane.phrases.base import define, itself, rule, rules, terminal, words
from reasoner.adapters.plane.phrases.clauses import ask_for
from reasoner.adapters.plane.phrases.referents import (
    described,
    give_equation,
    named_curve,
    new_curve,
    referent,
    referents,
    written_curve,
)
from reasoner.facts import Solutions

Noun = Callable[[bool], Curve]
Property = Callable[[Curve], object]
# A trait gives the condition under which it is true of a curve.
Trait = Callable[[Curve], Term]

_FINITE_VERBS = words("is are has have passes goes contains crosses meets intersects cuts runs touches opens")

define("link", "and|with|has|have|having|that|which|whose|is|it|being")
define("segment", "[directed] [line] segment|side|edge|diagonal|chord")
define("slope", "slopes?|gradients?|steepness")
define(
    "passes",
    "[pass|passes|passing|go|goes|going|runs?|running] through|contains?|containing|joins?|joining|connects?|connecting",
)
define("meet", "intersects?|meets?|cross|crosses|cuts?")
define("formula", "equations?|formula|rule|expression")


def _chain(context: Context, property: Property, properties: tuple[bool, list[Property]] = (False, [])) -> object:
    """The properties, and whether they begin with a verb, as what is said of a subject does."""
    return context.words[0] in _FINITE_VERBS, [property, *properties[1]]


def _describe(
    context: Context, curve: Curve | None = None, properties: tuple[bool, list[Property]] = (False, [])
) -> Curve:
    curve = context.subject(curve)
    for state in properties[1]:
        state(curve)
    context.topic = curve
    return curve


def _introduce(context: Context, noun: Noun, properties: tuple[bool, list[Property]]) -> Curve:
    return _describe(context, noun(not properties[0] or context.words[0] in ("a", "an", "another")), properties)


def _shown(context: Context, noun: Noun, properties: tuple[bool, list[Property]] = (False, [])) -> Curve:
    return _describe(context, noun(False), properties)


def _by_name(context: Context, name: str) -> Curve:
    if curve := named_curve(context, name):
        return curve
    if name in context.called or name in "fghp":
        return functions.new_function(context, name)
    return new_curve(context, "line", name)


def _written(context: Context, equation: Term) -> Curve:
    return context.add(written_curve(context, equation))


terminal(
    "curve_equation",
    lambda token: token.term if token.term and token.term.op == "eq" and _is_curve(token.term) else None,
)


def _is_curve(equation: Term) -> bool:
    left = equation.args[0]
    if left.op == "call" and len(left.args) == 1 and len(left.atom) == 1:
        return (left.args[0].op == "name" and equation.args[1].op != "number") or left.args[0].op == "add"
    return bool(equation.names & {"x", "y"}) and all(side.sort == "number" for side in equation.args)


rules("properties", ("[(<link>)+] {property} [{properties}]", _chain, -0.5))
rules(
    "curve",
    ("{noun}", lambda _, noun: noun(False), 1.5),
    ("{noun} {properties}", lambda context, noun, properties: _describe(context, noun(True), properties)),
    ("(given|this|that|<seen>) {noun}|{noun} (<seen>|given|above|below)", _shown),
    ("{noun} (<seen>|whose graph is <seen>) [{properties}]", _shown),
    ("it|graph|curve|function", lambda context: context.subject(), 2),
    ("graph of {curve}", itself),
    ("[line|curve|circle|ellipse|function|graph] [(with|whose|having) <formula> [is]|(given|defined|described|represented) by"
     " [<formula>]|<formula>] {equation:curve_equation}", _written, -0.5),
    ("{name:letter}|{name:call}", _by_name, 3),
    ("x axis", lambda _: Curve("line", call("line", ORIGIN, tuple_of(1, 0)))),
    ("y axis", lambda _: Curve("line", call("line", ORIGIN, tuple_of(0, 1)))),
)  # fmt: skip
rules(
    "statement",
    ("[a|an|another] {noun} {properties}", _introduce, -0.5),
    ("{curve} {properties}", _describe, 1),
    (
        "[<point>] {pair} {properties}",
        lambda context, pair, properties: _describe(
            context, None, (False, [_through(context, [pair]), *properties[1]])
        ),
        1,
    ),
    ("{properties}", _describe, 2),
    ("<picture> <shows> [graph of] {noun} [{properties}]", _shown, -1),
    ("(<picture> <shows>|consider|given|draw|graph|sketch) {curve+}", None, 1),
    ("{curve+} <is> (<seen>|given)", None),
    ("(use|using|take) {curve} as reference", lambda context, curve: context.add(curve)),
    ("(use|using|given|from|for|on) {curve} [to]", None, 2),
    ("(line|curve|circle|ellipse) {equation:curve_equation}", _written),
)
rules(
    "curves",
    ("[lines|segments|line segments|sides|curves|graphs [of]] {all:curve+}", itself),
    ("[two|pair of] lines [(given|defined|described|represented) by <formula>|with <formula>] [{all:curve+}]",
     lambda context, all=None: all or referents(context, "line"), 0.5),
    ("[two] [line] segments", lambda context: referents(context, "segment"), 1),
    ("[two] (graphs|curves|functions|equations)|they", lambda context: referents(context, None), 1),
)  # fmt: skip


def _line_named(context: Context, name: str | int) -> Noun:
    name = f"line{name}" if isinstance(name, int) else name
    return lambda fresh: named_curve(context, name) or new_curve(context, "line", name)


def noun_for(kind: str) -> Callable[[Context], Noun]:
    return lambda context: lambda fresh: described(context, kind) if fresh else referent(context, kind)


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


def _bisector(context: Context, ends: list[Term]) -> Curve:
    middle = call("midpoint", *ends)
    return context.add(Curve("line", call("line", middle, call("rotate", ends[0], 90, middle))))


define("has_ends", "(with|whose|having|has) (endpoints|end points|ends) [are] [at]")
rules(
    "curve",
    ("[secant] line [<that>] (<passes>|between|determined by|defined by) {ends:two_points}", _line_through, -0.5),
    ("line from {a:point} (to|through) {b:point}", lambda context, a, b: _line_through(context, [a, b])),
    ("(line|ray) {two_labels}", lambda context, two_labels: _line_through(context, _lettered(context, two_labels))),
    ("[reference] [<segment>] {two_labels}", lambda context, two_labels: _segment(context, _lettered(context, two_labels))),
    ("<segment> [<that>] ((<has_ends>|joins|connects) {ends:two_points}|{ends})", _segment),
    ("[reference] <segment>", lambda context: referent(context, "segment"), 1.5),
    ("perpendicular bisector {ends}", _bisector),
)  # fmt: skip
rules(
    "statement",
    ("<segment> <has_ends> {ends:two_points}|(endpoints|ends) of <segment> are {ends:two_points}", _segment),
    ("{ends:two_points} are (endpoints|ends) of <segment>", _segment),
    ("[<segment>] {two_labels} <has_ends> {ends:placed+}",
     lambda context, two_labels, ends: _segment(context, _lettered(context, two_labels))),
)  # fmt: skip


def _through(context: Context, points: list[Term]) -> Property:
    return lambda curve: [curve.passes_through(context, point) for point in points]


def _intercepts(context: Context, axis: int, values: list[Term]) -> Property:
    def state(curve: Curve) -> None:
        for value in values:
            if value.op == "tuple" and value.args[1 - axis] != build.ZERO:
                context.state(build.eq(value.args[1 - axis], 0))
            curve.passes_through(context, value if value.op == "tuple" else _on_axis(axis, value))

    return state


def _on_axis(axis: int, value: Term) -> Term:
    return tuple_of(0, value) if axis else tuple_of(value, 0)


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


def _given_slope(context: Context) -> Trait:
    if not any(token.term and "m" in token.term.names for token in context.parse.tokens):
        raise context.error("no value is given for")
    return _slope_is(context, build.name("m"))


def _set_value(context: Context, setting: tuple[str, Term]) -> Term:
    """In "slope m = 2" the letter is the slope's own, and may be used again."""
    if setting[0] not in ("x", "y"):
        context.state(build.eq(build.name(setting[0]), setting[1]))
    return setting[1]


rules("value", ("{quantity}", itself), ("{setting}", _set_value))
rules("crossing", ("{value}", itself), ("[<point>] {pair}", itself), ("origin", lambda _: ORIGIN))
rules(
    "trait",
    ("parallel [to|with] {curve}|same (<slope>|direction) as {curve}", _related("parallel")),
    ("(perpendicular|orthogonal|normal|at right angles?) [to|with] {curve}", _related("perpendicular")),
    ("<slope> [of|<is>] {value}", _slope_is),
    ("given <slope>", _given_slope),
    ("{sign} <slope>", lambda context, sign: lambda curve: sign(call("slope", line_of(context, curve)))),
    ("vertical|undefined <slope>|<slope> [is] undefined|no <slope>", _level("vertical")),
    ("horizontal|zero <slope>", _level("horizontal")),
    ("length [of|<is>] {value}|{value:number} <units> long",
     lambda _, value: lambda curve: build.eq(call("length", curve.term), value)),
    ("(same length as|congruent to|as long as) {curve}",
     lambda _, curve: lambda one: build.eq(call("length", one.term), call("length", curve.term))),
    ("<passes> {points}", lambda _, points: lambda curve: build.all_of(*map(curve.contains, points)), 1),
)  # fmt: skip
rules(
    "property",
    ("{trait}", lambda context, trait: lambda curve: context.state(trait(curve))),
    ("<passes> {points}|[one|another] point on (graph|it|curve|line) [is] {points}", _through),
    ("{axis} intercepts? [<is>|of] [at] {values:crossing+}", _intercepts),
    ("(<meet>|crossing|cutting|meeting|intersecting) {axis} axis at {values:crossing+}", _intercepts),
    ("(<formula> [is]|(given|defined|described|represented) by [<formula>]|':') {equation:curve_equation}",
     lambda context, equation: lambda curve: give_equation(context, curve, equation)),
    ("is {equation:curve_equation}", lambda context, equation: lambda curve: give_equation(context, curve, equation)),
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


def _rate(context: Context, curve: Curve | None = None, *, ends: list[Term]) -> Term:
    return call("slope", *ends)


def _rate_over(context: Context, low: Term, high: Term, curve: Curve | None = None) -> Term:
    curve = context.subject(curve)
    if curve.kind != "function":
        return call("slope", line_of(context, curve))
    return (call(curve.name, high) - call(curve.name, low)) / (high - low)


def _measured(context: Context, measure: Callable[[Curve], Term], curve: Curve | None = None) -> Term:
    return measure(context.subject(curve))


define(
    "rate", "[average|mean] (rate of change|change in y (per|for each) [unit] [change in|of] x)|(secant|average) slope"
)
rules("x_value", ("{expression}", itself), ("{setting}", lambda _, setting: setting[1]))
rules(
    "measure",
    ("<slope> [m]|rate of change|rise over run", lambda context: lambda curve: call("slope", line_of(context, curve))),
    ("length", lambda _: lambda curve: call("length", curve.term)),
)
rules(
    "quantity",
    ("{measure} <of>|{curve} s {measure}", _measured),
    ("(<slope>|<rate>) [of (graph|function|curve|y|f|secant [line])] {ends}", _rate, -0.5),
    ("<rate> <of> (from|between|on|over) [interval] [from] {low:x_value} (to|and) {high:x_value}", _rate_over),
    ("<rate> <of> (on|over|in) [interval] {pair}", lambda context, pair, curve=None: _rate_over(context, *pair.args, curve)),
)  # fmt: skip
rules(
    "request",
    ("what [integer] {measure} does {curve} have", lambda context, measure, curve: ask_for(context, measure(curve))),
    ("how long is {curve}", lambda context, curve: ask_for(context, call("length", curve.term))),
    ("how steep is {curve}", lambda context, curve: ask_for(context, call("slope", line_of(context, curve)))),
)


def _ask_equation(context: Context, curve: Curve | None = None) -> None:
    curve = context.subject(curve)
    context.notes.setdefault("equations", {})[curve.equation()] = curve
    context.ask(curve.equation())


def _intercept(context: Context, axis: int, curve: Curve | None = None) -> Term:
    curve = context.subject(curve)
    if axis and curve.kind == "function":
        return tuple_of(0, call(curve.name, 0))
    point = _on_axis(axis, build.name(context.fresh(f"{'xy'[axis]}_intercept")))
    context.state(curve.contains(point))
    return point


def _all_intercepts(context: Context, axis: int, curve: Curve | None = None) -> None:
    value = build.name(context.fresh("xy"[axis] + "0"))
    context.ask(Solutions(value, where=context.subject(curve).contains(_on_axis(axis, value))))


def _pair_of(context: Context, curves: list[Curve] | None) -> list[Curve]:
    curves = curves or referents(context, None)
    if len(curves) != 2 or curves[0] is curves[1]:
        raise context.error("two curves are needed for", "missing_object")
    return curves


def _common_point(context: Context, curves: list[Curve] | None) -> tuple[Term, Term]:
    """A running point, and the condition that it is on both curves."""
    first, second = sorted(_pair_of(context, curves), key=lambda curve: curve.kind != "function")
    x = build.name(context.fresh("x0"))
    point = tuple_of(x, call(first.name, x) if first.kind == "function" else build.name(context.fresh("y0")))
    return point, build.all_of(
        *(curve.contains(point) for curve in ([second] if first.kind == "function" else [first, second]))
    )


def _intersection(context: Context, curves: list[Curve] | None = None) -> Term:
    point, condition = _common_point(context, curves)
    context.state(condition)
    return point


def _all_intersections(context: Context, curves: list[Curve] | None = None, axis: int | None = None) -> None:
    point, condition = _common_point(context, curves)
    running = [name for name in point.names if name.startswith(("x0", "y0"))]
    context.ask(Solutions(point if axis is None else (x_of, y_of)[axis](point), where=condition, over=sorted(running)))


def _where_they_meet(context: Context, curves: list[Curve]) -> None:
    straight = all(curve.kind in ("line", "segment") for curve in curves) or context.mentions("lines")
    if straight:
        context.ask(_intersection(context, curves))
    else:
        _all_intersections(context, curves)


def _solve_system(context: Context) -> None:
    if context.picture is not None or context.curves:
        context.ask(_intersection(context, referents(context, "line" if context.mentions("linear", "lines") else None)))
    else:
        the_solution(context)


rules(
    "meeting",
    ("{curves} (<meet>|intersect each other)", itself),
    ("{a:curve} <meet> {b:curve}", lambda _, a, b: [a, b]),
)
rules("between", ("(of|between|for) {curves}", itself), ("of {a:curve} with {b:curve}", lambda _, a, b: [a, b]))
rules(
    "point",
    ("{axis} intercept <of>|{curve} s {axis} intercept", _intercept),
    ("(point of intersection|intersection [point]|crossing point|common point) [{curves:between}]", _intersection),
    ("[point] (where|at which) {curves:meeting}", _intersection, 0.5),
)
rules(
    "asked",
    ("[<form>] [of] <formula> [in <form>] [(of|for|that (represents|describes|models)) {curve}]", _ask_equation),
    ("<form> (of|for) {curve}", _ask_equation),
    ("{curve}", _ask_equation, 3),
    ("linear equation [{properties}]", lambda context, **said: _ask_equation(context, _describe(context, described(context, "line"), **said) if said else referent(context, "line"))),
    ("{measure} of (each|both) lines?", lambda context, measure: [ask_for(context, measure(one)) for one in referents(context, "line")]),
    ("[all] [{skip:axis} coordinates of] {axis} intercepts <of>",
     lambda context, axis, curve=None, skip=None: _all_intercepts(context, axis, curve)),
    ("[all] [({axis} (coordinates|values)|<where>) of] [all] ((points of intersection|intersection points|intersections|common points)"
     " [{curves:between}]|points (where|at which) {curves:meeting})", _all_intersections),
)  # fmt: skip
rules(
    "request",
    ("(where|at (what|which) points?) (do|does) {curves:meeting}|<ask> where {curves:meeting}", _where_they_meet, -1),
    ("(solve|<ask> solution (of|to|for)) system [of [two] [linear] equations]", _solve_system, -2),
)
rules("aside", ("<picture> <shows> system of [two] [linear] equations", None), ("<picture> <shows> two lines", None))
