"""Curves of any kind: how one is brought in, referred to and described."""

from __future__ import annotations

from collections.abc import Callable

from reasoner._terms import Term, build
from reasoner._terms.build import call, tuple_of
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import ORIGIN, Curve
from reasoner.adapters.plane.phrases import functions
from reasoner.adapters.plane.phrases.base import define, itself, rules, terminal, words
from reasoner.adapters.plane.phrases.referents import (
    described,
    give_equation,
    named_curve,
    new_curve,
    referent,
    referents,
    the_points,
    written_curve,
)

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
    "[pass|passes|passing|go|goes|going|runs?|running] through|contains?|containing|joins?|joining|connects?"
    "|connecting",
)
define("given", "slope|y intercept|point|radius|center|properties|characteristics|conditions|information")
define("givens", "<given> [and [<passes>] <given>]")
define("meet", "intersects?|meets?|cross|crosses|cuts?")
define("formula", "equations?|formula|rule|expression")


def _chain(context: Context, property: Property, properties: tuple[bool, list[Property]] = (False, [])) -> object:
    """The properties, and whether they begin with a verb, as what is said of a subject does."""
    return context.words[0] in _FINITE_VERBS, [property, *properties[1]]


def describe(
    context: Context, curve: Curve | None = None, properties: tuple[bool, list[Property]] = (False, [])
) -> Curve:
    curve = context.subject(curve)
    for state in properties[1]:
        state(curve)
    context.topic = curve
    return curve


def _of_the_subject(context: Context, properties: tuple[bool, list[Property]]) -> None:
    """Properties with no subject of their own are not about a curve that they themselves bring in."""
    earlier = context.earlier_curves
    brought_in, context.curves[:] = [curve for curve in context.curves if curve not in earlier], earlier
    subject = context.subject()
    context.curves += brought_in
    describe(context, subject, properties)
    if not context.question.text[: context.span[0]].rstrip(" ").endswith((".", "?", ":", "\n")) and context.span[0]:
        context.doubts.append(context.error("cannot tell what is described by", "ambiguous"))


def _introduce(context: Context, noun: Noun, properties: tuple[bool, list[Property]]) -> Curve:
    return describe(context, noun(not properties[0] or context.words[0] in ("a", "an", "another")), properties)


def _as_given_later(context: Context, noun: Noun) -> Curve:
    """As in "the line with the given slope and point. m = 2, (1, 3)"."""
    curve = noun(False)
    if "point" in context.words and context.listed_points:
        _through(context, the_points(context, 1))(curve)
    return curve


def _shown(context: Context, noun: Noun, properties: tuple[bool, list[Property]] = (False, [])) -> Curve:
    return describe(context, noun(False), properties)


def _by_name(context: Context, name: str) -> Curve:
    if curve := named_curve(context, name):
        return curve
    if name in context.called or name in "fghp":
        return functions.new_function(context, name)
    if sum(token.text == name for token in context.parse.tokens) < 2:
        raise context.error("cannot tell what curve is meant by", "missing_object")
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
    ("(any|every) {noun} {properties}", lambda context, noun, properties: describe(context, noun(True), properties)),
    ("{noun} with given <givens>", _as_given_later, -1),
    ("each {noun}", lambda _, noun: noun(False), 3),
    ("{noun} [in <form>] {properties}", lambda context, noun, properties: describe(context, noun(True), properties)),
    ("(given|this|that|<seen>) {noun}|{noun} (<seen>|given|above|below)", _shown),
    ("{noun} (<seen>|<graph_is_seen>) [{properties}]", _shown),
    ("it|graph|curve|function", lambda context: context.subject(), 2),
    ("graph of {curve}", itself),
    ("[line|curve|circle|ellipse|function|graph] [(with|whose|having) <formula> [is]|(given|defined|described"
     "|represented) by"
     " [<formula>]|<formula>] {equation:curve_equation}", _written, -0.5),
    ("{name:letter}|{name:call}", _by_name, 3),
    ("x axis", lambda _: Curve("line", call("line", ORIGIN, tuple_of(1, 0)))),
    ("y axis", lambda _: Curve("line", call("line", ORIGIN, tuple_of(0, 1)))),
)  # fmt: skip
rules(
    "statement",
    ("[a|an|another] {noun} {properties}", _introduce, -0.5),
    ("{curve} {properties}", describe, 1),
    (
        "[<point>] {pair} {properties}",
        lambda context, pair, properties: describe(context, None, (False, [_through(context, [pair]), *properties[1]])),
        1,
    ),
    ("{properties}", _of_the_subject, 2),
    (
        "{properties} and {pair}",
        lambda context, properties, pair: _of_the_subject(
            context, (False, [*properties[1], _through(context, [pair])])
        ),
        1,
    ),
    ("<picture> <shows> [graph of] {noun} [{properties}]", _shown, -1),
    ("(<picture> <shows>|consider|given|draw|graph|sketch) {curve+}", None, 1),
    ("{curve+} <is> (<seen>|given)", None),
    (
        "(use|using|take|taking|with|treat) {curve} as reference [segment|line]|{curve} is reference [segment|line]"
        "|(compare [each|every] [other|unlabeled] segments? (to|with)|relative to|compared (to|with)) {curve}",
        lambda context, curve: context.add(curve),
    ),
    ("(use|using|given|from|for|on|along|imagine|extend|picture) {curve} [in both directions] [to]", None, 2),
    ("(line|curve|circle|ellipse) {equation:curve_equation}", _written),
)
rules(
    "curves",
    ("[lines|segments|line segments|sides|curves|graphs [of]] {all:curve+}", itself),
    ("[two|[each] pair of] lines [(given|defined|described|represented) by <formula>|with <formula>] [{all:curve+}]",
     lambda context, all=None: all or referents(context, "line"), 0.5),
    ("[two] [line] segments", lambda context: referents(context, "segment"), 1),
    ("[two] (graphs|curves|functions|equations)|they", lambda context: referents(context, None), 1),
)  # fmt: skip


def noun_for(kind: str) -> Callable[[Context], Noun]:
    return lambda context: lambda fresh: described(context, kind) if fresh else referent(context, kind)


def _through(context: Context, points: list[Term]) -> Property:
    def state(curve: Curve) -> None:
        for point in points:
            curve.passes_through(context, point)

    return state


def _intercepts(context: Context, axis: int, values: list[Term]) -> Property:
    def state(curve: Curve) -> None:
        for value in values:
            if value.op == "tuple" and value.args[1 - axis] != build.ZERO:
                context.state(build.eq(value.args[1 - axis], 0))
            curve.passes_through(context, value if value.op == "tuple" else on_axis(axis, value))

    return state


def on_axis(axis: int, value: Term) -> Term:
    return tuple_of(0, value) if axis else tuple_of(value, 0)


def _set_value(context: Context, setting: tuple[str, Term]) -> Term:
    """In "slope m = 2" the letter is the slope's own, and may be used again."""
    if setting[0] not in ("x", "y"):
        context.state(build.eq(build.name(setting[0]), setting[1]))
    return setting[1]


rules("value", ("{quantity}", itself), ("{setting}", _set_value))
rules("crossing", ("{value}", itself), ("[<point>] {pair}", itself), ("origin", lambda _: ORIGIN))
rules(
    "property",
    ("{trait}", lambda context, trait: lambda curve: context.state(trait(curve))),
    ("<passes> {points}|[one|another] point on (graph|it|curve|line) [is] {points}", _through),
    ("{axis} intercepts [<is>|of] [at] {values:crossing+}", _intercepts),
    ("{axis} intercept [<is>|of] [at] {value:crossing}",
     lambda context, axis, value: _intercepts(context, axis, [value])),
    ("(<meet>|crossing|cutting|meeting|intersecting) {axis} axis at {values:crossing+}", _intercepts),
    ("(<formula> [is]|(given|defined|described|represented) by [<formula>]|':') {equation:curve_equation}",
     lambda context, equation: lambda curve: give_equation(context, curve, equation)),
    ("is {equation:curve_equation}", lambda context, equation: lambda curve: give_equation(context, curve, equation)),
)  # fmt: skip
