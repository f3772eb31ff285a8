"""Words about what is marked on a graph: its labelled points, an unknown point, and the other crossing."""

from __future__ import annotations

from reasoner._runtime.errors import ImageError
from reasoner._terms import Term, build
from reasoner.adapters.plane import families
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import ORIGIN, Curve, x_of
from reasoner.adapters.plane.phrases.base import define, rules
from reasoner.adapters.plane.phrases.functions import (
    Function,
    Remarks,
    as_function,
)
from reasoner.adapters.plane.phrases.polynomial_names import (
    about,
    once_settled,
)
from reasoner.adapters.plane.phrases.referents import referents

_X_AXIS = Curve("line", build.call("line", ORIGIN, build.tuple_of(1, 0)))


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

    once_settled(context, state)
    return build.tuple_of(x, function.at(x))


def _other_crossing(context: Context, curves: list[Curve] | None = None) -> Term:
    if (curves := curves or context.kept(Remarks).meeting) is None:
        alone = len(context.curves) == 1 and context.mentions("axis") and not context.mentions("line")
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
        if (known := context.kept(Remarks).crossing) is not None:
            context.state(build.ne(x, known))
        elif context.picture is None:
            raise context.error("no crossing is given beside")
        else:
            from reasoner.adapters.plane.graph_facts import state_other_crossing

            state_other_crossing(context, first, second, x)

    once_settled(context, state)
    return point


def _one_crossing(context: Context, at: Term, curves: list[Curve] | None = None) -> None:
    curves = curves or referents(context, None)
    function = next((curve for curve in curves if isinstance(curve, Function)), None)
    if function is None:
        raise context.error("a function is needed for", "missing_object")
    point = at if at.op == "tuple" else build.tuple_of(at, function.at(at))
    context.kept(Remarks).crossing = x_of(point)
    context.state(build.all_of(*(curve.contains(point) for curve in curves)))


def _meet_somewhere(context: Context, curves: list[Curve]) -> None:
    context.kept(Remarks).meeting = curves


define("crossing", "intersection [point]|point of intersection|crossing [point]|meeting point")
define(
    "feature",
    "[one|two|three|four|some|all|other|extra|additional|red|black] (points?|dots?|[x|y] intercepts?|<zeros>|vertex"
    "|scale|curve|intersections?|intersection points?|points? of intersection|crossings?|coordinates|labels?)",
)
define("is_seen", "[<is>|can be|must be] [only] [not|clearly] (<seen>|visible|given|provided|read|seen) [only]")
rules(
    "point",
    ("<other> <crossing> [{curves:between}]|<other> point (where|at which) {curves:meeting}", _other_crossing),
    ("other [one|point]|second (one|point)", _other_crossing, 4),
    ("(point|dot) (marked|labeled) <query_mark>|(unknown|red) point", _marked_point),
)
rules(
    "request",
    ("where else (do|does) {curves:meeting}", lambda context, curves: context.ask(_other_crossing(context, curves))),
)
rules(
    "statement",
    ("(one <crossing> [{curves:between}] <is> [at]|{curves:meeting} at) {at:x_place}", _one_crossing, 1),
    (
        "{curves:meeting} (at two points|twice|at labeled point and [at] (one other|another) point)",
        _meet_somewhere,
    ),
)
rules("property", ("<feature> [and <feature>] <is_seen>", about(lambda *_: None)))
rules(
    "aside",
    ("(use|using|read|from|with) <feature> [and <feature>] [<is_seen>] [to (find|fix|determine|set) scale] [to]", None),
    ("<feature> [and <feature>] <is_seen>|<picture> <shows> <feature>|one [of (which|them)] is <seen>", None),
    ("[<other>] [<crossing>|point] <is> (marked|labeled) <query_mark>", None),
    ("[x|y] axis <is> (not (<seen>|visible)|out of view|unlabeled)", None),
)
