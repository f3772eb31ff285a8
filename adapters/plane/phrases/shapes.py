"""Polygons: naming, completing and classifying them."""

from __future__ import annotations

from reasoner._terms import Term, build
from reasoner._terms.build import call, tuple_of
from reasoner._terms.functions.polygons import KINDS
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, line_of, polygon, segment
from reasoner.adapters.plane.phrases.base import define, itself, meanings, rule, rules
from reasoner.adapters.plane.phrases.referents import referent
from reasoner.adapters.plane.phrases.roles import Predicate, Roles

# A polygon's number of corners, if its name says, and the kinds that it must be of.
Form = tuple[int | None, tuple[str, ...]]

_SIZES = {
    "triangle": 3,
    "quadrilateral": 4,
    "pentagon": 5,
    "hexagon": 6,
    "octagon": 8,
    "polygon|shape|region|figure": None,
}
meanings("form", {name: (size, ()) for name, size in _SIZES.items()})
meanings("form", {kind: (4, (kind,)) for kind, (size, _) in KINDS.items() if size == 4})
meanings("triangle_kind", {f"{kind} [angled]": kind for kind, (size, _) in KINDS.items() if size == 3})
rules("form", ("{triangle_kind} {form}", lambda _, triangle_kind, form: (3, (triangle_kind, *form[1]))))
rules("any_form", ("[shaded] {form}", itself), ("{triangle_kind}", lambda _, triangle_kind: (3, (triangle_kind,))))

define("corners", "vertices|corners|corner points")
define("make", "forms?|makes?|creates?|gives?|completes?|forming|are [consecutive] <corners> of|<corners> of")


def _outline(context: Context, corners: list[Term], *, in_order: bool = False) -> Curve:
    if len(corners) < 3:
        raise context.error("a polygon needs three corners or more, in", "missing_object")
    shape = polygon(*corners)
    if len(corners) == 4 and not in_order:
        shape.term = call("untangled", *corners)
    return shape


def _is_of(context: Context, shape: Curve, form: Form) -> Term:
    if shape.kind != "polygon":
        raise context.error(f"a polygon is needed, not a {shape.kind}, in")
    if form[0] not in (None, len(shape.corners)):
        return build.FALSE
    proper = [build.ne(call("area", shape.term), 0)] if not form[1] else []
    return build.all_of(*proper, *(call(f"is_{kind}", shape.term) for kind in form[1]))


def _said_to_be(context: Context, curve: Curve, any_form: Form) -> Term:
    if any_form[1] and not context.asking:
        context.kept(Roles).describe(*curve.corners)
    return _is_of(context, curve, any_form)


def _claimed(context: Context, shape: Curve, form: Form) -> Curve:
    """Calling a shape a square states that it is one."""
    if form[0] not in (None, len(shape.corners)):
        raise context.error(f"the shape has {len(shape.corners)} corners, which does not fit", "missing_object")
    if form[1]:
        context.state(_is_of(context, shape, form))
    same = (curve for curve in context.curves if curve.kind == "polygon" and curve.corners == shape.corners)
    return context.add(next(same, shape))


def _lettered(context: Context, many_labels: list[str], form: Form = (None, ()), **_: object) -> Curve:
    if form[1]:
        context.kept(Roles).described.update(many_labels)
    return _claimed(context, polygon(*map(context.point, many_labels)), form)


def _cornered(context: Context, points: list[Term], form: Form) -> Curve:
    return _claimed(context, _outline(context, points, in_order="order" in context.words), form)


def _lettered_at(context: Context, many_labels: list[str], points: list[Term], form: Form = (None, ())) -> Curve:
    shape = _lettered(context, many_labels, form)
    if not set(points) <= set(shape.corners):
        if len(points) != len(shape.corners):
            raise context.error("cannot tell which corner is which in", "ambiguous")
        for corner, point in zip(shape.corners, points, strict=True):
            context.state(build.eq(corner, point))
        context.kept(Roles).described.update(many_labels)
    return shape


def _the_polygon(context: Context, form: Form) -> Curve:
    return _claimed(context, referent(context, "polygon"), form)


def _bounded_by(context: Context, form: Form, curves: list[Curve]) -> Curve:
    if len(curves) != 3:
        raise context.error("three lines are needed for", "missing_object")
    a, b, c = (line_of(context, curve) for curve in curves)
    return _claimed(context, polygon(*(call("intersection", *pair) for pair in ((a, b), (b, c), (c, a)))), form)


define("having", "(with|whose|having|has) [consecutive] <corners> [in order] [are|located] [at]")
rules(
    "outline",
    ("[{form}] {many_labels}", _lettered),
    ("[{form}] {many_labels} (<having>|with) {points}", _lettered_at),
    ("{form} (<having>|(formed|determined|defined|made) by) {points} [[taken] in [that] order]", _cornered),
    ("{form} (formed|bounded|enclosed) by {curves}", _bounded_by, 1),
)
rules(
    "curves",
    ("{curves} and [coordinate] axes", lambda _, curves: [*curves, *_axes()]),
)
rules("curve", ("{outline}", itself, -1), ("[shaded] {form}", _the_polygon, 1.5))
rules(
    "statement",
    ("[in|for] {outline}", None),
    ("<corners> of {form} (are|<lies>) [at] {points}|{points} are <corners> of {form}", _cornered, -1),
    ("<corners> of [{form}] {many_labels} (are|<lies>) [at] {points}", _lettered_at, -1),
)


def _axes() -> list[Curve]:
    return [Curve("line", call("line", tuple_of(0, 0), end)) for end in (tuple_of(1, 0), tuple_of(0, 1))]


@rule(
    "statement",
    "three [consecutive] [of] <corners> of {form} (are|<lies>) [at] {points}",
    "{points} (are|form|mark) [three] [consecutive] [of] [four] <corners> of {form}",
    "three [of] [four] <corners> of {form} are (<seen>|given) [(as|by) {points}]",
    "{form} (has|with) three [consecutive] [of] <corners> [at] {points}",
    "{form} <having> {points}",
    cost=-1.5,
)
def _some_corners(context: Context, form: Form, points: list[Term] | None = None) -> None:
    points = points or context.diagram.unlettered()
    if (form[0], len(points)) != (4, 3):
        _cornered(context, points, form)
        return
    fourth = context.kept(Roles).missing = context.unknown_point()
    in_order = "consecutive" in context.words
    context.state(
        _is_of(context, polygon(*points, fourth), form) if in_order else _completes(context, form, points)(fourth)
    )


def _completes(context: Context, form: Form, points: list[Term] | None = None) -> Predicate:
    """In any order of the corners."""
    points = points or context.diagram.unlettered()
    if form[0] not in (3, 4) or len(points) != form[0] - 1:
        raise context.error(f"{len(points)} other points were found, which does not fit", "missing_object")
    places = range(3) if len(points) == 3 else [0]
    return lambda one: build.any_of(*(_is_of(context, polygon(*points[:at], one, *points[at:]), form) for at in places))


def _completes_named(context: Context, outline: Curve) -> Predicate:
    def is_the_missing_corner(one: Term) -> Term:
        return build.eq(one, _fourth(context, outline))

    return is_the_missing_corner


def _fourth(context: Context, curve: Curve | None = None) -> Term:
    if curve is None and (fourth := context.kept(Roles).missing):
        return fourth
    missing = context.unplaced((curve or referent(context, "polygon")).corners)
    if len(missing) != 1:
        raise context.error("cannot tell which corner is meant by", "missing_object")
    return missing[0]


define("fourth", "(fourth|4th|missing|remaining|last|other) (vertex|corner|point)|fourth [one]")
rules(
    "predicate",
    (
        "[would|will|can] (<make>|complete|finishes) {form} [([together] with|using|from|(formed|started|defined"
        "|determined) by) {points}]",
        _completes,
    ),
    ("[can|could|should|must] be added to {points} to (make|form|complete|create) {form}", _completes),
    ("[when] [together|combined|joined|along] with {points} [would|will] (<make>|to (form|make)) {form}", _completes),
    ("<make> {form} when (joined|combined|added|taken|used) (with|to) {points}", _completes),
    ("when added to {points} <make> {form}|(turns|makes|completes|extends) {points} (into|to) {form}", _completes),
    ("(makes|lets) [all] four points [<make>|into] {form}", _completes),
    ("(is|are) needed to (make|form|complete|create) {form} [with {points}]", _completes),
    (
        "[is|can be|could be|would be|gives|provides|supplies|serves as] [missing] <fourth> (of|for) {form} [((with"
        "|whose) [other] [three] [<corners>] [are|at]|(formed|defined|determined) (by|with)) {points}]",
        _completes,
    ),
    ("completes {outline}", _completes_named),
)
rules(
    "point",
    ("<fourth> [of {curve:outline}]", _fourth),
    ("<fourth> {label}", lambda context, label: context.point(label)),
)


@rule("point", "<fourth> (of|for|[needed] to (complete|form|make)|that (completes|forms|makes)) {form}", cost=1)
def _fourth_of(context: Context, form: Form) -> Term:
    if context.picture and context.kept(Roles).missing is None and not context.curves:
        _some_corners(context, form)
    return _fourth(context)


@rule(
    "statement",
    "[use|using|combine] {points} (and|with|plus) [one] [candidate|lettered] (point|candidate) [to] <make> {form}",
    "[all] four points [would|will] <make> {form}",
    "add [one] [candidate|lettered] (point|candidate) to {points} to <make> {form}",
    "{points} (need|require) one more point to <make> {form}",
    "(complete|finish) {form} [(with|using|from|formed by) {points}]",
    cost=-1,
)
def _to_be_completed(context: Context, form: Form, points: list[Term] | None = None) -> None:
    if context.picture is None and points is None:
        raise context.error("cannot tell which points are meant by", "missing_object")
    _some_corners(context, form, points)


rules(
    "condition",
    ("{curve} [<is>] {any_form}", _said_to_be, 0.5),
    ("{points} [in [that] order] <make> {form}",
     lambda context, points, form: _is_of(context, _outline(context, points, in_order="order" in context.words), form)),
)  # fmt: skip


def _right_angle(context: Context, point: Term, curve: Curve | None = None) -> Term:
    return call("perpendicular", *(call("segment", point, other) for other in _opposite(context, point, curve)))


def _angle_is_right(context: Context, many_labels: list[str]) -> Term:
    return _right_angle(context, context.point(many_labels[1]), polygon(*map(context.point, many_labels)))


rules(
    "condition",
    ("[{curve}] (has|have|with|is) right (angle|angled) at {point}", _right_angle),
    ("angle {many_labels} [<is>] (right [angle]|90 degrees)", _angle_is_right),
)


def _classify(context: Context, curve: Curve | None = None, points: list[Term] | None = None, **_: object) -> None:
    shape = curve or (_outline(context, points) if points else referent(context, "polygon"))
    if shape.kind != "polygon":
        raise context.error(f"a polygon is needed, not a {shape.kind}, in")
    offered = {"acute", "obtuse", "angles"} & {*context.words} or {"scalene", "equilateral", "sides"} & {*context.words}
    if not offered or len(shape.corners) != 3:
        context.ask(call("classify", shape.term))
        return
    by_angles = bool(offered & {"acute", "obtuse", "angles"})
    if by_angles and {"scalene", "equilateral", "sides"} & {*context.words}:
        context.ask(call("classify_by_sides", shape.term))
    context.ask(call("classify_by_angles" if by_angles else "classify_by_sides", shape.term))


define("kind", "[most] [specific|precise|best] (kind|type|sort|name|classification)")
rules("kinds", ("{any_form} (or|',') ({any_form}|{kinds}|neither|none of these)", None))
rules(
    "request",
    ("classify {curve} [by (sides|angles|sides and angles)] [as {kinds}]", _classify),
    ("(<whether>|is) {curve} [is] {kinds}", _classify),
    ("(what|which) [<kind> of] {form} is ({curve}|formed by {points})", _classify),
    ("(what|which) [<kind> of] {form} (do|does) {points} (form|make)", _classify),
    ("<ask> <kind> (of|for) {curve}", _classify),
    ("(what|which) [<kind> of] {form} is <seen>", _classify),
)


def _opposite(context: Context, point: Term, curve: Curve | None) -> list[Term]:
    others = [corner for corner in (curve or referent(context, "polygon")).corners if corner != point]
    if len(others) != 2:
        raise context.error("a corner of a triangle is needed in")
    return others


@rule("curve", "(median|altitude) [of {curve}] (from|through|at) {point}")
def _from_corner(context: Context, point: Term, curve: Curve | None = None) -> Curve:
    side = call("segment", *_opposite(context, point, curve))
    return context.add(
        segment(point, call("midpoint", side) if "median" in context.words else call("foot", point, side))
    )
