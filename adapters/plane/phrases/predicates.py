"""What can be said of a point. Each predicate serves to state, to ask, to pick and to count."""

from __future__ import annotations

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import ORIGIN, Curve
from reasoner.adapters.plane.phrases.base import define, meanings, rule, rules
from reasoner.adapters.plane.phrases.points import coordinate, distance
from reasoner.adapters.plane.phrases.roles import Predicate, Roles
from reasoner.facts import Solutions

meanings("quadrant", {
    f"quadrant ({numeral}|{number})|({ordinal}) quadrant": build.word(numeral.upper())
    for number, (numeral, ordinal) in enumerate(
        (("i", "first|1st"), ("ii", "second|2nd"), ("iii", "third|3rd"), ("iv", "fourth|4th")), 1
    )
})  # fmt: skip
meanings("direction", {
    "[to] right|rightwards?|east": (1, 0), "[to] left|leftwards?|west": (-1, 0),
    "up|upwards?|north|above": (0, 1), "down|downwards?|south|below": (0, -1),
})  # fmt: skip


@rule("step", "{size:expression} [<units>] {direction}|{direction} [by] {size:expression} [<units>]")
def _step(_: Context, size: Term, direction: tuple[int, int]) -> Term:
    return size * build.tuple_of(*direction)


rules("steps", ("{step} [[and] {steps}]", lambda _, step, steps=ORIGIN: step + steps))
rules("point", ("<point_that> {steps} [of|from] {point}", "point + steps", 1))


def _equidistant(context: Context, points: list[Term]) -> Predicate:
    def test(point: Term) -> Term:
        first, *others = (call("squared_distance", point, one) for one in points)
        if not others:
            raise context.error("two points are needed in")
        return build.all_of(*(build.eq(first, other) for other in others))

    return test


def _outside(_: Context, curve: Curve) -> Predicate:
    return lambda one: build.negate(build.any_of(call("inside", one, curve.term), curve.contains(one)))


def _beside_axis(context: Context, direction: tuple[int, int], axis: int) -> Predicate:
    if direction[axis]:
        raise context.error("cannot understand")
    return lambda one: build.lt(0, sum(direction) * coordinate(context, 1 - axis, one))


define(
    "represents",
    "represents|marks|shows|gives|matches|corresponds to|coincides with|indicates|identifies|completes|labels|names"
    "|denotes",
)
rules(
    "predicate",
    ("(<lies> [at]|(has|have|with) <where>|<represents>) {point}", lambda _, point: lambda one: build.eq(one, point)),
    ("(does|do|will|would) {curve} (pass through|go through|contain|hit|touch)", lambda _, curve: curve.contains),
    ("([<lies>] (on|along)|belongs? to) {curve}", lambda _, curve: curve.contains),
    ("[<lies>] (inside|within) [of] {curve}", lambda _, curve: lambda one: call("inside", one, curve.term)),
    ("[<lies>] outside [of] {curve}", _outside),
    ("[<lies>] in {quadrant}", lambda _, quadrant: lambda one: build.eq(call("quadrant", one), quadrant)),
    ("[<lies>] {direction} [of] {axis} axis", _beside_axis),
    ("[<lies>] [at] [distance [of]] {size:quantity} [away] from {place}",
     lambda context, size, place: lambda one: build.eq(distance(context, place, one), size)),
    ("[<lies>] (equidistant|equally far|same distance) from {points}", _equidistant),
    ("([<lies>] ((on|along) same line (as|with|through)|collinear (with|to)|in line with|aligned with)"
     "|(shares?|forms?) [same] line with|lines? up with|aligns? with) {points}",
     lambda _, points: lambda one: call("collinear", *points, one)),
    ("(has|have|with|whose) {axis} (coordinate|value) [of|<is>] {quantity}",
     lambda context, axis, quantity: lambda one: build.eq(coordinate(context, axis, one), quantity)),
    ("(has|have|with) {sign} {axis} (coordinates?|values?)",
     lambda context, sign, axis: lambda one: sign(coordinate(context, axis, one))),
    ("[<is>|do|does] not {predicate}", lambda _, predicate: lambda one: build.negate(predicate(one))),
    ("{a:predicate} (and|[and] <that>) {b:predicate}", lambda _, a, b: lambda one: build.all_of(a(one), b(one))),
    ("{a:predicate} {b:predicate}", lambda _, a, b: lambda one: build.all_of(a(one), b(one)), 3),
)  # fmt: skip


@rule("condition", "{points} [all] {predicate}")
def _holds_of(context: Context, points: list[Term], predicate: Predicate) -> Term:
    if not context.asking:
        context.kept(Roles).describe(*points)
        context.last_point = points[-1]
    return build.all_of(*map(predicate, points))


@rule("statement", "{points} are points on {curve}", cost=-2)
def _are_on(context: Context, points: list[Term], curve: Curve) -> None:
    for point in points:
        curve.passes_through(context, point)


def _collinear(context: Context, points: list[Term]) -> Term:
    if len(points) < 3:
        raise context.error("three points are needed for", "missing_object")
    return call("collinear", *points)


define("in_line", "collinear|[<lies>] (on|in|along) [one|same|single|common] line|form line|aligned|line up")
rules(
    "condition",
    ("{points} [all] [<is>] <in_line> [[<yes_no> they|that is|meaning|or] [all] <in_line>]", _collinear),
    ("{a:point} and {b:point} [<is>] {d:quantity} apart", "distance(a, b) = d"),
    ("{a:point} [<is>] (closer|nearer) to {b:point} than [it is] to {c:point}", "distance(a, b) < distance(a, c)"),
)
rules("request", ("is {a:point} {b:point}", lambda context, a, b: context.ask(build.eq(a, b)), 4))


@rule("point", "<point> [<that>] {predicate}", cost=1.5)
def such_a_point(context: Context, predicate: Predicate) -> Term:
    point = context.unknown_point()
    context.state(predicate(point))
    return point


@rule("asked", "[<where> of] [all] points [<that>] {predicate}", cost=1)
def _all_such_points(context: Context, predicate: Predicate) -> None:
    if context.picture is not None:
        raise context.error("cannot tell whether only marked points are meant by", "ambiguous")
    point = build.tuple_of(build.name(context.fresh("x")), build.name(context.fresh("y")))
    context.ask(Solutions(point, where=predicate(point)))
