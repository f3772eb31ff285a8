"""Circles and ellipses, and the sizes of shapes."""

from __future__ import annotations

from collections.abc import Callable

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, line_of, x_of, y_of
from reasoner.adapters.plane.phrases.base import define, itself, rule, rules
from reasoner.adapters.plane.phrases.curves import Noun, Trait, noun_for
from reasoner.adapters.plane.phrases.referents import named_curve, new_curve, referent, the_points


def _of_shape(function: str) -> Callable[[Context], Callable[[Curve], Term]]:
    return lambda _: lambda curve: call(function, curve.term)


def _half_axis(pick: Callable[[Term, Term], Term], times: int = 1) -> Callable[[Context], Callable[[Curve], Term]]:
    return lambda _: lambda curve: times * pick(x_of(call("radii", curve.term)), y_of(call("radii", curve.term)))


rules(
    "size",
    ("radius [r]", _of_shape("radius")),
    ("diameter", lambda _: lambda curve: 2 * call("radius", curve.term)),
    ("[total|enclosed] area [(enclosed|bounded|covered) by]", _of_shape("area")),
    ("perimeter|circumference", _of_shape("perimeter")),
    ("(horizontal|x) (radius|semi axis)", _half_axis(lambda wide, _: wide)),
    ("(vertical|y) (radius|semi axis)", _half_axis(lambda _, high: high)),
    ("[length of] (semi major|semimajor) axis|major radius", _half_axis(build.greatest)),
    ("[length of] (semi minor|semiminor) axis|minor radius", _half_axis(build.least)),
    ("[length of] major axis", _half_axis(build.greatest, 2)),
    ("[length of] minor axis", _half_axis(build.least, 2)),
)
rules("measure", ("{size}", itself, -1))
rules("quantity", ("area (enclosed by|inside|within) {curve}", "area(curve)"))


def _named_circle(context: Context, name: str) -> Noun:
    return lambda _: named_curve(context, f"circle_{name}") or new_curve(context, "circle", f"circle_{name}")


def _center(context: Context, curve: Curve | None = None) -> Term:
    return call("center", context.subject(curve).term)


def _diameter(context: Context, ends: list[Term]) -> Trait:
    return lambda curve: build.all_of(
        build.eq(call("center", curve.term), call("midpoint", *ends)), curve.contains(ends[0])
    )


def _tangent(context: Context, curve: Curve) -> Trait:
    return lambda one: call("tangent", *(line_of(context, c) if c.kind == "function" else c.term for c in (one, curve)))


def _tangent_at(context: Context, curve: Curve, point: Term) -> Trait:
    def touches(one: Curve) -> Term:
        if curve.kind != "circle":
            return build.all_of(_tangent(context, curve)(one), one.contains(point), curve.contains(point))
        square = call("perpendicular", line_of(context, one), call("line", call("center", curve.term), point))
        return build.all_of(square, one.contains(point), curve.contains(point))

    return touches


rules("noun", ("circle", noun_for("circle")), ("ellipse", noun_for("ellipse")))
rules("noun", ("circle ({name:label}|{name:letter})", _named_circle))
rules(
    "curve",
    ("tangent [line] to {curve} at {point}", lambda context, curve, point: _tangent_line(context, curve, point)),
)


def _tangent_line(context: Context, curve: Curve, point: Term) -> Curve:
    line = new_curve(context, "line")
    context.state(_tangent_at(context, curve, point)(line))
    return line


rules(
    "trait",
    ("(center|centered) [<is>|<lies>] [at|on] {point}",
     lambda _, point: lambda curve: build.eq(call("center", curve.term), point)),
    ("center {predicate}", lambda _, predicate: lambda curve: predicate(call("center", curve.term)), 1),
    ("{size} [of|<is>|[of] length] {value}", lambda _, size, value: lambda curve: build.eq(size(curve), value)),
    ("diameter (<has_ends> {ends:two_points}|{ends})|(endpoints|ends) of diameter [are] [at] {ends:two_points}",
     _diameter),
    ("diameter {two_labels}|{two_labels} as diameter",
     lambda context, two_labels: _diameter(context, list(map(context.point, two_labels)))),
    ("(tangent to|touches|touching|touch) {curve}", _tangent),
    ("(tangent to|touches|touching) {curve} at {point}", _tangent_at),
)  # fmt: skip
rules(
    "statement",
    (
        "diameter of {curve} <has_ends> {ends:two_points}|(endpoints|ends) of diameter of {curve} are [at]"
        " {ends:two_points}|{ends:two_points} are (endpoints|ends) of diameter of {curve}",
        lambda context, curve, ends: context.state(_diameter(context, ends)(curve)),
    ),
)
rules(
    "point",
    ("center [point] <of>|{curve} s center", _center),
    ("centroid <of>", lambda context, curve=None: call("centroid", (curve or referent(context, "polygon")).term)),
    ("centroid of {points}", lambda _, points: build.add(*points) / len(points), 1),
    ("(foot of perpendicular from|projection of) {point} (to|on|onto) {curve}",
     lambda context, point, curve: call("foot", point, line_of(context, curve))),
)  # fmt: skip
rules(
    "asked",
    ("(radii|semi axes) <of>", lambda context, curve=None: context.ask(call("radii", context.subject(curve).term))),
    (
        "<corners> of {curve}",
        lambda context, curve: [context.ask(corner) for corner in curve.corners or the_points(context)],
    ),
)


define("whereabouts", "inside [of]|outside [of]|on")


@rule("request", "(<whether>|<yes_no>) {point} [<lies>] <whereabouts> [or] <whereabouts> [[or] <whereabouts>] {curve}")
def _ask_whereabouts(context: Context, point: Term, curve: Curve) -> None:
    off = build.ite(call("inside", point, curve.term), build.word("inside"), build.word("outside"))
    context.ask(build.ite(curve.contains(point), build.word("on"), off))


@rule("point", "point on {curve} [<that> is] (closest|nearest) to {point}")
def _nearest(context: Context, curve: Curve, point: Term) -> Term:
    if curve.kind == "segment":
        raise context.error("a line is needed, not a segment, in")
    return call("foot", point, line_of(context, curve))
