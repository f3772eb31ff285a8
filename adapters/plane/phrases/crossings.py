"""Where a curve meets an axis or another curve."""

from __future__ import annotations

from reasoner._terms import Term, build
from reasoner._terms.build import call, tuple_of
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, x_of, y_of
from reasoner.adapters.plane.phrases.algebra import the_solution
from reasoner.adapters.plane.phrases.base import itself, rule, rules
from reasoner.adapters.plane.phrases.curves import on_axis
from reasoner.adapters.plane.phrases.referents import (
    referents,
)
from reasoner.facts import Count, Solutions


def _intercept(context: Context, axis: int, curve: Curve | None = None) -> Term:
    curve = context.subject(curve)
    if axis and curve.kind == "function":
        return tuple_of(0, call(curve.name, 0))
    point = on_axis(axis, build.name(context.fresh(f"{'xy'[axis]}_intercept")))
    context.state(curve.contains(point))
    return point


def _all_intercepts(context: Context, axis: int, curve: Curve | None = None) -> None:
    value = build.name(context.fresh("xy"[axis] + "0"))
    context.ask(Solutions(value, where=context.subject(curve).contains(on_axis(axis, value))))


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


def _running_names(point: Term) -> list[str]:
    return sorted(name for name in point.names if name.startswith(("x0", "y0")))


def _intersection(context: Context, curves: list[Curve] | None = None) -> Term:
    point, condition = _common_point(context, curves)
    context.state(condition)
    return point


def _all_intersections(context: Context, curves: list[Curve] | None = None, axis: int | None = None) -> None:
    point, condition = _common_point(context, curves)
    context.ask(
        Solutions(point if axis is None else (x_of, y_of)[axis](point), where=condition, over=_running_names(point))
    )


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
    ("[all] [{skip:axis} coordinates of] {axis} intercepts <of>",
     lambda context, axis, curve=None, skip=None: _all_intercepts(context, axis, curve)),
    ("[all] [({axis} (coordinates|values)|<where>) of] [all] ((points of intersection|intersection points"
     "|intersections|common points)"
     " [{curves:between}]|points (where|at which) {curves:meeting})", _all_intersections),
)  # fmt: skip
rules(
    "request",
    ("(where|at (what|which) points?) (do|does) {curves:meeting}|<ask> where {curves:meeting}", _where_they_meet, -1),
    ("(solve|<ask> solution (of|to|for)) system [of [two] [linear] equations]", _solve_system, -2),
)
rules("aside", ("<picture> <shows> system of [two] [linear] equations", None), ("<picture> <shows> two lines", None))


@rule("asked", "[x and y] intercepts <of>", cost=2)
def _both_intercepts(context: Context, curve: Curve | None = None) -> None:
    curve = context.subject(curve)
    curve.straight(context)
    for axis in (0, 1):
        context.ask(_intercept(context, axis, curve))


@rule(
    "request",
    "how many (points of intersection|intersection points|intersections|common points) (do|does) {curves} have",
    "(at how many points|how many times) (do|does) {curves:meeting}",
)
def _count_intersections(context: Context, curves: list[Curve]) -> None:
    point, condition = _common_point(context, curves)
    context.ask(Count(point, where=condition, over=_running_names(point)))
