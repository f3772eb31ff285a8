"""Where a curve meets or touches an axis or another curve."""

from __future__ import annotations

from functools import partial

import attrs

from reasoner._terms import Term, build
from reasoner.adapters.english.concepts.shared import TIMES
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing
from reasoner.adapters.plane import families
from reasoner.adapters.plane.concepts.conics import touching
from reasoner.adapters.plane.concepts.roots import double_roots, repeated
from reasoner.adapters.plane.context import Context, PlaneDomain
from reasoner.adapters.plane.curves import (
    ANY_CURVE,
    CURVES,
    FUNCTION,
    LINE,
    POINT,
    X_AXIS,
    Y_AXIS,
    Curve,
    Function,
    on_axis,
    x_of,
)
from reasoner.adapters.plane.function_facts import once_settled
from reasoner.adapters.plane.root_sets import RootsOf
from reasoner.facts import Solutions

LEXICON = _L = Lexicon()


@attrs.define(eq=False)
class Intercepts(PlaneDomain):
    """Where the curve `given[0]` meets the x-axis (0) or the y-axis (1). One is a point; several are numbers."""

    axis: int = 0
    listed = False

    def variable(self, name: str | None) -> Thing:
        value = build.name(self.context.fresh(name) if name else "xy"[self.axis])
        point = on_axis(self.axis, value)
        return Thing("point" if name else "number", point if name else value, views={"number": value, "point": point})

    def holds(self, thing: Thing) -> Term:
        curve, given = self.given[0], thing.seen_as("point")
        assert isinstance(curve, Curve)
        if given is None and "xy"[1 - self.axis] in thing.views:
            raise self.context.error("that is not on the axis, in")
        point = given or on_axis(self.axis, self.context.number(thing))
        return build.all_of(
            curve.contains(point),
            build.eq(point.args[1 - self.axis], 0)
            if point.op == "tuple"
            else build.eq(build.call(f"{'yx'[self.axis]}_of", point), 0),
        )


def intercept(context: Context, it: Curve, axis: int) -> Meaning:
    is_plural = context.node.many or (context.node.has("verb") and it.is_curved)
    if not isinstance(it, Function):
        return Kind(Intercepts(context, f"{'xy'[axis]}-intercept", [it], axis), is_plural)
    if axis == 0:
        return Kind(
            RootsOf(context, "x-intercept", [it]),
            is_plural or (context.node.has("verb") and it.known_degree != 1),
        )
    return Thing("point", build.tuple_of(0, it.at(0)), views={"number": it.at(0)})


def _intercepts(context: Context, it: Curve) -> Meaning:
    if isinstance(it, Function) and it.is_curved:
        x = build.name(it.variable)
        point, on_an_axis = build.tuple_of(x, it.at(x)), build.any_of(build.eq(x, 0), build.eq(it.at(x), 0))
        return Thing("point", point, query=Solutions(point, where=on_an_axis, over=[it.variable]))
    line = context.passed(it, LINE)
    return Several([Kind(Intercepts(context, f"{'xy'[axis]}-intercept", [line], axis), False).one() for axis in (0, 1)])


@attrs.define(eq=False)
class Crossings(PlaneDomain):
    """The points that the two `curves` share. If one is a function, it is the first."""

    curves: list[Curve] = attrs.Factory(list)
    known: list[Term] = attrs.Factory(list)
    another: Thing | None = None
    listed = False

    def _point(self, x: Term, y: Term) -> Thing:
        first = self.curves[0]
        return Thing("point", build.tuple_of(x, first.at(x) if isinstance(first, Function) else y), views={"x": x})

    def variable(self, name: str | None) -> Thing:
        return self._point(
            *(build.name(self.context.fresh(f"the {axis} of {name}") if name else axis) for axis in "xy")
        )

    def _as_point(self, thing: Thing) -> Term:
        if (point := thing.seen_as("point")) is not None:
            return point
        if "y" in thing.views:
            raise self.context.error("a point or its x is needed in")
        return self._point(self.context.number(thing), build.name(self.context.fresh("the y of the crossing"))).term

    def holds(self, thing: Thing) -> Term:
        point = self._as_point(thing)
        return build.all_of(
            *(one for curve in self.curves if (one := curve.contains(point)).op != "eq" or one.args[0] != one.args[1])
        )

    def assign(self, things: list[Thing], *, only: bool) -> None:
        points = [self._as_point(one) for one in things if one is not self.another]
        self.known += points if self.context.stating else []
        super().assign([Thing("point", one) for one in points], only=only)
        if len(points) > 1 and any(one.names for one in points):
            self.context.claim(build.distinct(*points))

    def has_count(self, kind: Kind) -> None:
        """That there are two crossings is used where the other one is asked for."""
        if self.context.stating and kind.count == 2 and self.context.asking and self.is_countable:
            return
        if (
            not self.context.stating
            or kind.tests
            or not (kind.count == 2 or (kind.count == 1 and self.context.picture))
        ):
            super().has_count(kind)
        self.context.later(
            lambda: (
                None
                if self.another
                or self.context.picture
                or any(one is not self.context.node and "crossing" in one.sorts for one in self.context.nodes)
                else Domain.has_count(self, kind)
            )
        )

    @property
    def is_countable(self) -> bool:
        """Whether it is that of a parabola and a line, which have two crossings at most."""
        first, second = self.curves
        drawn = isinstance(first, Function) and self.context.with_graph(first)
        return bool(
            drawn
            and (drawn.known_degree or (drawn.graph and drawn.graph.degree)) == 2
            and not second.is_curved
            and second.sort != "segment"
            and (not isinstance(second, Function) or second.known_degree == 1)
        )

    def members(self) -> list[Thing]:
        def both() -> list[Thing]:
            left, right = (self.variable(f"the {side} crossing") for side in ("left", "right"))
            self.context.state(
                build.all_of(self.holds(left), self.holds(right), build.lt(left.views["x"], right.views["x"]))
            )
            self.context.doubts.append(self.context.error("there may not be two crossings, for", "unsupported"))
            return [left, right]

        return self.context.kept((self, "both"), both) if self.is_countable else super().members()

    def exists(self, kind: Kind) -> Term:
        if kind.tests:
            return super().exists(kind)
        if self.is_countable:
            parabola, line = (self.context.passed(one, FUNCTION) for one in self.curves)
            return build.le(0, parabola.discriminant(line))
        if any(curve.is_curved or curve.sort == "segment" for curve in self.curves):
            return super().exists(kind)
        lines = [self.context.passed(curve, LINE).term for curve in self.curves]
        return build.any_of(build.negate(build.call("parallel", *lines)), build.call("same_line", *lines))

    def other(self) -> Thing:
        context = self.context
        if self.another is not None:
            return self.another
        self.another, context.family = self.variable("the other crossing"), families.OTHER_INTERSECTION
        point = self.another.term
        context.state(self.holds(self.another))

        def state() -> None:
            for known in self.known:
                context.state(
                    build.ne(x_of(point), x_of(known))
                    if isinstance(self.curves[0], Function)
                    else build.ne(point, known)
                )
            if not self.known and not (context.picture and isinstance(self.curves[0], Function)):
                raise context.error("no crossing is given beside")
            if not self.known:
                from reasoner.adapters.plane.graph_facts import state_other_crossing

                state_other_crossing(context, self.curves[0], self.curves[1], x_of(point))

        once_settled(context, state)
        return self.another


def crossing(context: Context, it: Meaning | None = None, other: Meaning | None = None) -> Meaning:
    node = context.node
    axes = [one for one in context.nodes if "axis" in one.sorts and one.sentence == node.sentence and one.at < node.at]
    if axes and node.has("verb") and all(one.words == ["it"] for one in node.filling("other")):
        other = context.value(axes[-1])  # "touches the x-axis at 1 and crosses it at 3"
    curves = [context.passed(thing, ANY_CURVE) for one in (it, other) if one for thing in context.things(one)]
    if len(curves) == 1:
        curves.append(
            context.chosen(
                [one for one in context.curves_meant(ANY_CURVE) if one is not curves[0]]
                or [context.curve_meant(ANY_CURVE)],
                is_pronoun=True,
            )
        )
    if not curves and (met := [key for key in context.notes if isinstance(key, frozenset)]):
        curves = list(met[-1])
    curves = curves or context.all_curves(ANY_CURVE)
    if len(curves) == 1 and context.picture:
        curves += context.drawn(ANY_CURVE) if context.speaks_of("line") else [X_AXIS]
    if len(curves) != 2 or curves[0] is curves[1] or {*curves} == {X_AXIS, Y_AXIS}:
        raise context.error("two curves are needed for", "missing_object")
    for axis, line in enumerate((X_AXIS, Y_AXIS)):
        if line in curves:
            return intercept(context, curves[curves[0] is line], axis)
    curves.sort(key=lambda curve: (not isinstance(curve, Function), not curve.is_curved, curve.written))
    domain = context.kept(frozenset(curves), lambda: Crossings(context, "crossing", [], curves))
    is_open = [
        one.sort == "function" and not one.written and not (node.has("asks") and getattr(one, "graph", None))
        for one in curves
    ]
    is_straight = context.mentions("lines", "linear") or not any(is_open + [one.is_curved for one in curves])
    return Kind(domain, node.many or (node.has("verb", "asks") and not is_straight))


def _touches(context: Context, it: Curve, other: Curve, at: Meaning | None = None) -> Term | None:
    things = context.things(at) if at else []
    if other is X_AXIS and isinstance(it, Function):
        if not things:
            return build.eq(build.call("y_of", it.as_parabola(context).of("vertex")), 0)
        RootsOf(context, "root", [it]).assign(things, only=False)
        xs = (x_of(one.term) if one.sort == "point" else context.number(one) for one in things)
        return build.all_of(*(repeated(context, x, 2, is_exact=False, function=it) or build.TRUE for x in xs))
    if not things and {it.sort, other.sort} <= {"line", "function"} and it.is_curved != other.is_curved:
        pair = sorted((it, other), key=lambda one: one.is_curved)
        line, curve = (context.passed(one, FUNCTION) for one in pair)
        return build.eq(curve.as_parabola(context).discriminant(line), 0)
    if not {it.sort, other.sort} & {"circle", "ellipse"} or len(things) > 1:
        raise context.error("cannot tell where these touch:", "unsupported")
    return touching(context, it, other, context.passed(things[0], POINT) if things else None)


def _meets_axis(context: Context, it: Curve, at: Meaning, axis: int) -> None:
    """As in "it cuts the x-axis at 2, and the y-axis at 6", where the second verb is left out."""
    if not any("crossing" in one.sorts for one in context.nodes):
        raise context.error("cannot understand")
    context.equated(intercept(context, it, axis), at)


def _touches_once(context: Context, it: Function) -> Term:
    if it.known_degree != 2 or "cross" in context.node.words[0]:
        raise context.error("only of a parabola can it be said that it", "unsupported")
    return build.eq(it.discriminant(), 0)


def _so_often(context: Context, it: Meaning, count: int) -> Meaning:
    attrs.evolve(context.kind(it), count=count, plural=True, tests=()).exists()
    return it


_SORTS = "point number x crossing"
_L.feature(
    "(x|horizontal) intercept | intercept on x axis",
    "line circle ellipse",
    "number point root",
    partial(intercept, axis=0),
    cost=0.1,
)
_L.feature(
    "(y|vertical) intercept | intercept on y axis",
    Slot(CURVES, "of for", implied=True),
    "number point x",
    partial(intercept, axis=1),
)
_L.feature(
    "[x and y] intercepts | intercepts with [coordinate] axes", "line function", "point", _intercepts, traits="many"
)
_MEETING = Slot(CURVES, "of between", whole=True)
_L.feature(
    "point of intersection | intersection [point] | (crossing|meeting|common) point | crossing | point in common",
    _MEETING,
    _SORTS,
    crossing,
    other=Slot(CURVES, "with and", whole=True),
)
_L.feature(
    "intersect~ | meet~ | met | cross~ | cut~ | hit~ | (have|has) in common | run~ into"
    " | touch~ or cross~ | cross~ or touch~",
    Slot(CURVES, "<", whole=True),
    _SORTS,
    crossing,
    other=Slot(CURVES, "_ by with", whole=True),
    traits="verb",
)
_L.feature(
    "(touch~|tangent to|bounce~ off [of]) [x] axis [(without|but [do] not|rather than) cross~ [it]]",
    Slot("function", "<", implied=True),
    "number point root",
    double_roots,
    traits="verb",
    cost=1.6,
)
_L.link("verb", "only (show~|label~|mark~) one")
_L.selector("again | for (second|third) time", "crossing", lambda context, it: context.kind(it).marked("other"))
_L.selector(
    "((apart|aside) from|besides|other than) (labeled|marked|given) (point|one|intersection|crossing)",
    "crossing",
    lambda context, it: context.kind(it).marked("other"),
    traits="early",
    cost=-0.5,
)
_L.thing("is at x '=' '___'", "number", "x_of(it)", it=Slot("point", "<", needed=True), traits="asks", cost=-0.5)
for _count, _words in TIMES.items():
    _L.selector(_words, "crossing", partial(_so_often, count=_count), traits="after", cost=-0.7)
_L.thing(
    "how many times | [at] how many (points|places)",
    "number",
    lambda context, it: context.kind(it).size(),
    it=Slot("crossing", "do be", whole=True, needed=True),
    traits="asks",
    cost=-2,
)
_L.relation(
    "touch~ | tangent to | bounce~ [off] [of]", CURVES, CURVES, _touches, at=Slot("point number", "at when", whole=True)
)
for _axis, _name in enumerate("xy"):
    _L.modifier(
        f"{_name} axis",
        CURVES,
        partial(_meets_axis, axis=_axis),
        at=Slot("point number", "at", whole=True, needed=True),
        traits="after",
        cost=1,
    )
_L.modifier("(touch~|meet~|cross~|intersect~) x axis (at [only] one point|only once|once)", "function", _touches_once)
_L.feature(
    "(pass~|go~|goes) through",
    Slot(CURVES, "<", whole=True),
    _SORTS,
    crossing,
    other=Slot("axis", whole=True, needed=True),
    traits="verb",
)
