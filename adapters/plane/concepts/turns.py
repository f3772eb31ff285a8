"""A graph's vertex and other turning points."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import attrs

from reasoner._terms import Term, build
from reasoner._terms.functions import equation
from reasoner.adapters.english.concepts.picking import extreme
from reasoner.adapters.english.concepts.shared import BESIDES, LEAST, MOST
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Kind, Meaning, Thing
from reasoner.adapters.plane.context import Context, PlaneDomain
from reasoner.adapters.plane.curves import FUNCTION, Y_AXIS, Function, x_of, y_of
from reasoner.adapters.plane.function_facts import once_settled, readings_of
from reasoner.facts import Greatest, Least

LEXICON = _L = Lexicon()
_OF = Slot("function", "of for in", implied=True)


def _vertex(context: Context, it: Function) -> Thing:
    def assign(other: Thing) -> bool:
        if other.sort == "point":
            context.state(build.all_of(build.eq(it.of("derivative", x_of(other.term)), 0), it.contains(other.term)))
        return other.sort == "point"

    vertex = it.as_parabola(context).of("vertex")
    return Thing("point", vertex, views={"x": x_of(vertex)}, assign=assign)


def summit(context: Context, it: Meaning, way: int, sort: str = "number") -> Meaning:
    """Return the highest (1) or lowest (-1) point of all, which only a parabola is sure to have, or its height."""
    if (
        isinstance(it, Thing)
        and it.sort == "number"
        and sort == "number"
        and way
        and not (context.node.descriptions or context.printed)
    ):
        return extreme(context, it, way)
    function = context.passed(context.single(it), FUNCTION)
    if way and (drawn := readings_of(context, function)):
        x, y = drawn.extreme(way)
        if x is None and (sort != "number" or context.mentions("where", "coordinates", "point")):
            raise context.error("the graph has several such points, for", "ambiguous")
        views = {"number": y} if x is None else {"point": build.tuple_of(x, y), "x": x, "number": y}
        return Thing(sort, views[sort], views=views)
    if not (context.picture or function.formula or function.known_degree or context.speaks_of("function")):
        raise context.error("cannot tell what is meant by", "missing_object")
    if function.is_explicit and function.known_degree != 2 and sort == "number" and way:
        height = function.at(build.name(function.variable))
        return Thing("number", height, query=(Greatest if way > 0 else Least)(height))

    def check() -> None:
        if (function.known_degree or (function.graph.degree if function.graph else 2)) != 2:
            raise context.error("only a parabola's highest or lowest point can be found, not", "unsupported")
        context.state(build.lt(way * function.as_parabola(context).of("leading"), 0) if way else build.TRUE)

    once_settled(context, check) if context.picture and function.known_degree is None else check()
    vertex = function.of("vertex")
    return Thing(
        sort,
        vertex if sort == "point" else y_of(vertex),
        views={"point": vertex, "x": x_of(vertex), "number": y_of(vertex)},
    )


def _is_at_summit(context: Context, it: Meaning, way: int) -> Term:
    function = context.passed(context.single(it), FUNCTION)
    return build.eq(build.name(function.variable), context.single(summit(context, it, way, "point")).views["x"])


def _where_summit(context: Context, it: Meaning, way: int) -> Thing:
    """Return the x at which a function is greatest or least."""
    if "x" not in (top := context.single(summit(context, it, way, "point"))).views or (
        context.node.filling("is") and context.node.filling("is")[0].gap.preposition != "at"
    ):
        raise context.error("cannot understand")
    if context.wanted == {"point"} or ("point" in context.node.words and not context.mentions("x")):
        return top
    return Thing("number", top.views["x"], views={"point": top.term})


@attrs.define(eq=False)
class Turns(PlaneDomain):
    """The local maxima (1), minima (-1) or both of the function `given[0]`, as points or as heights."""

    way: int = 0
    sort: str = "point"
    listed = False

    @property
    def function(self) -> Function:
        assert isinstance(self.given[0], Function)
        return self.given[0]

    def variable(self, name: str | None) -> Thing:
        x = build.name(self.context.fresh(f"the x of {name}") if name else self.function.variable)
        point = build.tuple_of(x, self.function.at(x))
        return Thing(
            self.sort,
            point if self.sort == "point" else point.args[1],
            views={"point": point, "x": x, "number": point.args[1]},
        )

    def holds(self, thing: Thing) -> Term:
        if (
            (point := thing.seen_as("point")) is None
            and "x" not in thing.views
            and self.context.node.gap.preposition != "at"
        ):
            return self.context.equality(Kind(self, False).one(), thing)
        x = self.context.number(thing) if point is None else x_of(point)
        on = self.function.contains(point) if point is not None and "x" not in thing.views else build.TRUE
        return build.all_of(build.eq(self.function.of("derivative", x), 0), self.function.turns(x, self.way), on)

    def total(self, kind: Kind, combine: Callable[..., Term]) -> Term | None:
        if combine is not build.count or not self.context.picture or self.function.written or kind.tests:
            return None
        if any(marker.shape == "ring" and marker.label is None for marker in self.context.plot.markers):
            return None  # a turn may be a hole
        corners = self.context.diagram.turns(self.function.name if self.context.text.called else None)
        return build.add(
            *(build.call(name, *corners) for name, way in (("peaks", 1), ("valleys", -1)) if self.way != -way)
        )


def _turns(context: Context, it: Function, way: int, sort: str = "point") -> Meaning:
    if way == 0 and not context.node.many and it.known_degree == 2:
        return _vertex(context, it)
    return Kind(Turns(context, "turning point", [it], way, sort), context.node.many)


def _has_summit(context: Context, it: Function, way: int) -> Term:
    drawn = context.with_graph(it)
    if context.stating or readings_of(context, it) or (drawn.known_degree or (drawn.graph and drawn.graph.degree)) != 2:
        raise context.error("cannot understand")
    return build.lt(way * it.as_parabola(context).of("leading"), 0)


def _where_turn(context: Context, it: Function, way: int) -> Thing:
    if not context.asking or context.node.descriptions:
        raise context.error("cannot understand")
    context.doubts.append(context.error("there is not just one place for", "ambiguous"))
    return Thing("number", Kind(Turns(context, "turning point", [it], way), False).one().views["x"])


def _symmetry(context: Context, it: Function) -> Thing:
    x = x_of(it.as_parabola(context).of("vertex"))

    def assign(other: Thing) -> bool:
        context.state(_symmetric(context, it, other))
        return True

    return Thing("word", equation(build.symbol(it.variable), x), views={"number": x}, assign=assign)


def _symmetric(context: Context, it: Function, other: Meaning) -> Term:
    thing = context.single(other)
    if thing is not Y_AXIS and thing.sort != "number" and "x" not in thing.views:
        raise context.error("an axis of symmetry is a line such as x = 2, unlike")
    return build.eq(it.as_parabola(context).of("derivative", 0 if thing is Y_AXIS else context.number(thing)), 0)


_L.feature("vertex | apex", _OF, "point x", _vertex)
_WHOLE = attrs.evolve(_OF, markers="of for in that", whole=True)
_MAXIMUM, _MINIMUM = "(maximum|max)", "(minimum|min)"
_SPOT = "[point] [coordinates]"
for _way, _any, _noun, _turn in (
    (1, MOST, _MAXIMUM, "peak|crest|summit|high point"),
    (-1, LEAST, _MINIMUM, "valley|trough|low point|dip"),
):
    _L.feature(
        f"[absolute|global] ({_noun}|{_any} [possible] (value [of y]|height|y value|output))",
        _WHOLE,
        "number point x",
        partial(summit, way=_way),
        cost=-0.4,
    )
    _L.feature(
        f"({_noun}|{'highest|top' if _way > 0 else 'lowest|bottom'}) [turning] 'point'",
        _WHOLE,
        "point x",
        partial(summit, way=_way, sort="point"),
        cost=1.4,
    )
    _L.feature(
        f"({'highest' if _way > 0 else 'lowest'}) 'point' (on|of)",
        Slot("function", whole=True, needed=True),
        "point x",
        partial(summit, way=_way, sort="point"),
    )
    _L.feature(
        f"(take~ [on]|attain~|reach~|achieve~|have|has|at) ({_noun} [value]|{_any} (value|point))",
        _WHOLE,
        "point number x",
        partial(_where_summit, way=_way),
        traits="verb",
        cost=1.2,
    )
    _L.modifier(f"have {_noun} [point|value] '?'", "function", partial(_has_summit, way=_way), traits="after")
    _one = f"((local|relative) {_noun} {_SPOT}|{_turn}|{'maxima' if _way > 0 else 'minima'}|{_noun} [turning] points)"
    _L.feature(
        f"{_one} [or {_one}|'(' {_one} ')']",
        attrs.evolve(_OF, markers="of for in on do"),
        "point number x turn",
        partial(_turns, way=_way),
        cost=0.2,
    )
    _L.feature(
        f"(attain~|reach~|have|has) (local|relative) {_noun}",
        _OF,
        "number x",
        partial(_where_turn, way=_way),
        traits="verb",
        cost=1.2,
    )
    _L.feature(f"(local|relative) {_noun} value", _OF, "number point x", partial(_turns, way=_way, sort="number"))
_L.feature(
    f"({_MINIMUM} or {_MAXIMUM}|{_MAXIMUM} or {_MINIMUM}|extreme) [value]",
    _WHOLE,
    "number point x",
    partial(summit, way=0),
)
_BOTH = (
    "[local|relative] (extremum [point]|extreme point|maxima and [local] minima|minima and [local] maxima)"
    " | peaks and valleys"
)
_L.feature(
    f"(turning|stationary) point [coordinates] | {_BOTH} | turns | direction changes | changes (of|in) direction",
    attrs.evolve(_OF, markers="of for in on do"),
    "point x turn",
    partial(_turns, way=0),
    cost=-0.3,
)
_L.modifier(
    f"({BESIDES}) (end|endpoint|end point) | (endpoints|end points) excluded", "turn", None, traits="shown narrows"
)
_SLOPING = {1: "(increasing|rising|going up)", -1: "(decreasing|falling|going down)"}
for _way, _end in ((1, "top"), (-1, "bottom")):
    _turning = f"(stop~|(change~|turn~|switch~) from) {_SLOPING[_way]} (to|and start~) {_SLOPING[-_way]}"
    _L.feature(_turning, _OF, "point x turn crossing", partial(_turns, way=_way), traits="verb many")
    _L.feature(_end, Slot("function", "of", whole=True, needed=True), "point", partial(summit, way=_way, sort="point"))
_L.feature("change~ direction", _OF, "point x turn crossing", partial(_turns, way=0), traits="verb many")
_L.feature("[equation of] (axis|line) of symmetry", _OF, "number line x", _symmetry)
_L.modifier(
    "symmetric | symmetrical",
    "function",
    _symmetric,
    other=Slot("line", "about over in around", needed=True, whole=True),
)
for _words, _of in (("discriminant", _OF), ("'b²−4ac' | 'b²-4ac' | 'b^2-4ac'", attrs.evolve(_OF, needed=True))):
    _L.feature(_words, _of, "number", lambda context, it: it.as_parabola(context).discriminant())
for _way, _words, _size in ((1, MOST, "large|big|great"), (-1, LEAST, "small|low")):
    _L.modifier(
        f"{_words} | at {_words} [value|point] | as ({_size}) as possible",
        "function",
        partial(_is_at_summit, way=_way),
        traits="after whole",
        cost=0.8,
    )
for _way, _word in ((1, "high"), (-1, "low")):
    _L.feature(
        f"how {_word}", attrs.evolve(_WHOLE, markers="do"), "number", partial(summit, way=_way), traits="asks prepares"
    )
