"""What "it", "the line" and "the two points" mean: something in the text if there is one, else in the picture."""

from __future__ import annotations

from reasoner._terms import Term, build
from reasoner._terms.term import walk
from reasoner.adapters.english.tokens import labels_in
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, polygon, segment
from reasoner.adapters.plane.phrases import functions
from reasoner.adapters.plane.phrases.roles import Roles
from reasoner.facts import Circle, Ellipse, Line
from reasoner.facts.curves import curve_kind

_FACTS: dict[str, type[Line | Circle | Ellipse]] = {"line": Line, "circle": Circle, "ellipse": Ellipse}
_OF_SHAPES = frozenset({"area", "perimeter", "circumference", "radius", "diameter", "center"})
_ALSO = {"line": ("function", "segment"), "ellipse": ("circle",)}


def new_curve(context: Context, kind: str, name: str | None = None, equation: Term | None = None) -> Curve:
    name = name or context.fresh("l" if kind == "line" else kind)
    context.state(_FACTS[kind](name, equation))
    return context.add(Curve(kind, build.name(name), written=equation is not None))


def plane_kind(equation: Term) -> str | None:
    """Line, circle or ellipse, unless it is about a function: `g(x)` is not g times x."""
    calls = (node for node in walk(equation) if node.op.startswith("call"))
    return None if any(node.args[0].op != "add" for node in calls) else curve_kind(equation)


def written_curve(context: Context, equation: Term) -> Curve:
    """The curve that an equation defines."""
    known: dict[Term, Curve] = context.notes.setdefault("written", {})
    if equation not in known:
        kind = plane_kind(equation)
        curve = new_curve(context, kind, equation=equation) if kind else functions.function_from(context, equation)
        if curve is None:
            raise context.error("cannot tell what curve has the equation")
        curve.written, known[equation] = True, curve
    return known[equation]


def give_equation(context: Context, curve: Curve, equation: Term) -> None:
    if curve.kind in _FACTS and curve.term.op == "name" and plane_kind(equation):
        context.state(_FACTS[curve.kind](curve.name, equation))
        curve.written = True
    elif (other := written_curve(context, equation)) is not curve:
        if curve.kind != "function" or other.kind not in ("function", "line"):
            raise context.error(f"cannot give this {curve.kind} the equation in")
        for x in range(2 if other.kind == "line" else 0):
            context.state(other.contains(build.tuple_of(x, build.call(curve.name, x))))
        if other.kind == "line":
            curve.straight(context)
        else:
            context.state(build.eq(build.call("degree", curve.term - other.term), 0))
            context.state(build.eq(build.call(curve.name, 0), build.call(other.name, 0)))


def named_curve(context: Context, name: str) -> Curve | None:
    return next((curve for curve in context.curves if curve.name == name), None)


def _taken_up(context: Context, curves: list[Curve]) -> list[Curve]:
    for curve in curves:
        context.unused.pop(curve.term, None)
    return curves


def _the_one(context: Context, curves: list[Curve], what: str) -> Curve:
    """Among several: the topic of a statement or a pronoun, else the only one that is still to be found."""
    if len(curves) > 1:
        unwritten = [curve for curve in curves if not curve.written]
        if context.topic in curves and (not context.asking or context.mentions("it", "its", "this")):
            curves = [context.topic]
        elif len(unwritten) == 1:
            curves = unwritten
        else:
            raise context.error(f"there is more than one {what} that could be meant by", "ambiguous")
    return _taken_up(context, curves)[0]


def _drawn(context: Context, kind: str | None) -> list[Curve]:
    if kind in (None, "line"):
        return functions.drawn_curves(context, kind)
    return [context.add(curve) for curve in context.diagram.shapes(kind)]


def _in_text(context: Context, kind: str) -> list[Curve]:
    exact = [curve for curve in context.curves if curve.kind == kind]
    return exact or [curve for curve in context.curves if curve.kind in _ALSO.get(kind, ()) and not curve.is_curved]


def referent(context: Context, kind: str) -> Curve:
    """ "The line", "the circle", "the segment" or "the polygon"."""
    found = _in_text(context, kind)
    if not found and kind in ("segment", "polygon") and context.listed_points:
        points = the_points(context, 2 if kind == "segment" else None)
        found = [context.add(segment(*points) if kind == "segment" else polygon(*points))]
    if not found and context.picture is not None:
        found = _drawn(context, kind)
    if found:
        return _the_one(context, found, kind)
    if context.picture is not None or kind not in _FACTS:
        raise context.error(f"cannot find the {kind} that is meant by", "missing_object")
    if kind == "line" and context.called:
        function = functions.new_function(context)
        function.straight(context)
        return function
    if context.asking and kind == "line" and len(context.listed_points) == 2:
        return context.add(Curve("line", build.call("line", *the_points(context, 2))))
    if context.asking:
        raise context.error(f"nothing is given about the {kind} in", "missing_object")
    curve = context.notes["implied"] = new_curve(context, kind)
    return curve


def described(context: Context, kind: str) -> Curve:
    """A curve that is about to be described: a new one, unless statements elsewhere were already about it."""
    implied: Curve | None = context.notes.get("implied")
    if implied is not None and implied.kind == kind and len(context.curves) == 1 and context.asking:
        del context.notes["implied"]
        return implied
    return new_curve(context, kind)


def referents(context: Context, kind: str | None, count: int | None = 2) -> list[Curve]:
    """ "The lines", or with no kind "the graphs"."""
    found = [curve for curve in context.curves if kind is None or curve.kind in (kind, *_ALSO.get(kind, ()))]
    if not found and context.picture is not None:
        found = _drawn(context, kind)
    if not found or len(found) != (count or len(found)):
        raise context.error(
            f"{count or 'some'} {kind or 'curve'}s are needed, and {len(found)} were found, for", "missing_object"
        )
    return _taken_up(context, found)


def subject(context: Context) -> Curve:
    is_of_shape = not _OF_SHAPES.isdisjoint(context.words)
    shapes = [curve for curve in context.curves if curve.kind in ("polygon", "circle", "ellipse")]
    if context.curves and (shapes or not is_of_shape or context.picture is None):
        return _the_one(context, (is_of_shape and shapes) or context.curves, "curve")
    if called := context.called:
        return functions.new_function(context, next(iter(called)))
    is_curved = context.mentions("polynomial", "quadratic", "cubic", "parabola", "function", "degree")
    for kind, *signs in (("circle", "radius"), ("ellipse",), ("segment",), ("line", "slope", "gradient", "linear")):
        if context.mentions(kind, *signs) and not is_curved:
            return referent(context, kind)
    if context.mentions("area", "perimeter"):
        return referent(context, "polygon")
    if context.picture is not None and (found := _drawn(context, None)):
        return _the_one(context, found, "curve")
    return functions.new_function(context)


def that_point(context: Context) -> Term:
    if context.last_point is None:
        return the_points(context, 1)[0]
    context.unused.pop(context.last_point, None)
    return context.last_point


def ends_of(context: Context, curve: Curve) -> list[Term]:
    if curve.kind != "segment":
        raise context.error(f"a segment is needed, not a {curve.kind}, in")
    return list(curve.corners)


def implied_ends(context: Context) -> list[Term]:
    """The ends that a bare "the midpoint" or "the distance" is about."""
    segments = [curve for curve in context.curves if curve.kind == "segment"]
    if "ends" not in context.unused and len(segments) == 1:
        return list(segments[0].corners)
    # A description of the scene may be all that names the segment.
    named = {tuple(labels) for token in context.parse.tokens if len(labels := labels_in(token.text)) == 2}
    ends = context.kept(Roles).ends if "ends" in context.unused or len(named) != 1 else [*map(context.point, *named)]
    for key in ("ends", *(ends or ())):
        context.unused.pop(key, None)
    return ends or the_points(context, 2)


def the_points(context: Context, count: int | None = None) -> list[Term]:
    """ "The points": those that the text lists, or else those in the picture."""
    points = list(context.listed_points)
    if count == 2 and not points and (ends := context.kept(Roles).ends):
        context.unused.pop("ends", None)
        return ends
    if not points or (context.picture is not None and len(points) != count and not context.unused):
        points = list(dict.fromkeys([*context.diagram.all_points(), *points])) if context.picture else points
    if not points or len(points) != (count or len(points)):
        wanted = f"{count} points are needed, and {len(points)} were found," if count else "there are no points"
        raise context.error(f"{wanted} for", "missing_object")
    for point in points:
        context.unused.pop(point, None)
    return points
