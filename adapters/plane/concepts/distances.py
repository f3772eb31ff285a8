"""Distances, midpoints and sections."""

from __future__ import annotations

from functools import partial
from typing import Any

import attrs

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.english.concepts.shared import LEFT_NUMBER, NUMBER, TIMES
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Domain, Kind, Meaning, Thing
from reasoner.adapters.plane.concepts.algebra import size
from reasoner.adapters.plane.concepts.points import PLACE, PLACE_SORTS
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import ORIGIN, Curve, x_of, y_of

LEXICON = _L = Lexicon()


def _places(context: Context, *given: Meaning | None) -> list[Any]:
    things = [thing for one in given if one is not None for thing in context.things(one)]
    if any("root" in node.sorts for node in context.node.walk()):
        things = [Thing("point", build.tuple_of(one.term, 0)) if one.sort == "number" else one for one in things]
    return [context.passed(thing, PLACE_SORTS) for thing in things]


def ends_of(context: Context, *given: Meaning | None) -> list[Term]:
    """Return the two points of a stretch, however they are given."""
    places = _places(context, *given) or context.ends()
    ends = list(places[0].corners) if len(places) == 1 and isinstance(places[0], Curve) else places
    if len(ends) != 2 or any(isinstance(one, Curve) for one in ends):
        raise context.error("two points are needed for", "missing_object")
    return ends


def _distance(
    context: Context, it: Meaning | None = None, start: Meaning | None = None, goal: Meaning | None = None
) -> Meaning:
    node = context.node
    if (walks := [one for one in context.phrases if one.filling("goal")[1:]]) and not (it or start or goal):
        if not context.cues("whole way"):
            raise context.error("cannot tell whether the whole way is meant by", "ambiguous")
        return context.referent(walks[0])
    if it is None and not (start and goal):
        earlier = [
            one
            for one in context.antecedents(frozenset({"pair", "point"}))
            if isinstance(kind := context._values.get(one), Kind) and kind.best
        ]
        same = [one for one in context.antecedents(frozenset({"length"})) if one.at < node.at and one.dependents]
        if not (start or goal) and (earlier or same):
            it = context.value(earlier[0]) if earlier else None
            if it is None:
                return context.referent(same[0])
        elif start or goal:
            it = context.meant(Slot("point"), is_pronoun=True)
    if isinstance(it, Kind) and it.best and not (start or goal):
        return Thing("number", it.best)
    if isinstance(it, Kind) and it.domain.noun == "pair":
        return attrs.evolve(it, plural=True).mapped(lambda pair: Thing("number", context.number(pair)))
    if isinstance(it, Kind) and it.plural and (start or goal):
        return it.mapped(lambda one: context.single(_distance(context, one, start, goal)))
    places = _places(context, it, start, goal)
    if len(places) != 2:
        places = ends_of(context, it, start, goal)
    term = call("distance", *(getattr(one, "term", one) for one in places))
    thing = size(context, term)
    thing.extreme = lambda way: thing if way < 0 else context.single(Kind(Domain(context, "distance"), False))
    return thing


def _times_as_far(context: Context, it: Term, far: Term, near: Term, count: int) -> Term:
    context.doubts.append(context.error("cannot tell which point is"))
    if it in (far, near):
        raise context.doubts[-1]
    return build.eq(call("distance", it, far), count * call("distance", it, near))


def _magnitude(_: Context, it: Term) -> Term:
    return call("distance", ORIGIN, it)


def _scale(context: Context, unit: str) -> Term:
    context.notes["unit"] = unit
    return build.TRUE


def _in_units(context: Context, unit: str, **ends: Meaning) -> Meaning:
    def check() -> None:
        if context.notes.get("unit") != unit:
            raise context.error("say what one unit of the grid is, for", "unsupported")

    context.later(check)
    return _distance(context, **ends)


def _gap(context: Context, axis: int, **ends: Meaning) -> Term:
    return build.absolute((x_of, y_of)[axis](call("vector", *ends_of(context, *ends.values()))))


def _step(_: Context, start: Term, goal: Term, axis: int, way: int) -> Term:
    return way * (x_of, y_of)[axis](call("vector", start, goal))


def _midpoint(context: Context, **ends: Meaning) -> Term:
    return call("midpoint", *ends_of(context, *ends.values()))


def _section(
    context: Context, share: Term, it: Meaning | None = None, start: Meaning | None = None, goal: Meaning | None = None
) -> Term:
    starts, goals = _places(context, start), _places(context, goal)
    ends = ends_of(context, *([it] if it or not (starts and goals) else [start, goal]))
    for first, second in (ends, ends[::-1]):
        if starts in ([], [first]) and goals in ([], [second]):
            return call("along", first, second, share)
    raise context.error("cannot tell where the way begins and ends in", "ambiguous")


def _thirds(context: Context, **ends: Meaning) -> Kind:
    points = [Thing("point", _section(context, share * build.ONE / 3, **ends)) for share in (1, 2)]
    return Kind(Domain(context, "point", points), context.node.many)


def _divides(context: Context, it: Term, other: Meaning, share: Term = build.ONE / 2, **ends: Meaning) -> Term:
    return build.eq(it, _section(context, share, other, **ends))


def _ratio(context: Context, a: Term, b: Term) -> Thing:
    if not all(one.concept.test for one in context.node.dependents):
        raise context.error("cannot understand")
    return Thing("ratio", a / (a + b))


def _in_ratio(context: Context, first: Curve, middle: Term, last: Term) -> Term:
    """As in AP : PB = 1 : 2."""
    if middle.op != "eq":
        raise context.error("cannot understand")
    return build.eq(context.number(first) * last, middle.args[0] * middle.args[1])


STRETCH = {
    "it": Slot("point segment line pair", "of between _ for through along on be", whole=True),
    "start": Slot(PLACE, "from", whole=True),
    "goal": Slot(PLACE, "to", whole=True),
}
_BETWEEN_THEM = "[apart] [between (them|these|the two)]"
_L.thing(
    f"[straight line|perpendicular|new] (distance|separation|gap) {_BETWEEN_THEM} [d]"
    " | total distance [walked|sailed|traveled|travelled|covered]",
    "number length",
    _distance,
    **STRETCH,
)
_L.feature("length", Slot("number", "of", whole=True, needed=True), "number", lambda _, it: it, cost=0.6, traits="view")
_L.feature(
    "how long", Slot("number", "be", whole=True, needed=True), "number", lambda _, it: it, cost=-0.9, traits="asks"
)
_L.thing("length | measure", "number length", _distance, **STRETCH, cost=0.1)
_L.thing(
    "how (far [apart|away]|long|many units [long|apart|away]) [is it] [in straight line]",
    "number length",
    _distance,
    **STRETCH,
    traits="asks",
    cost=-1.5,
)
for _unit in ("km | kilometer | kilometre", "meter | metre", "cm | centimeter | centimetre", "mile", "block"):
    _L.thing(
        f"(each|every|one|1) [grid] (unit|square) [(on|of) (grid|map|graph)]"
        f" (is|represents|equals|stands for) (1|one) ({_unit}) [across|wide]",
        "truth",
        partial(_scale, unit=_unit),
    )
    _L.thing(
        f"how many ({_unit}) [long|apart|away] | (how far [apart]|distance) [','] in ({_unit})",
        "number length",
        partial(_in_units, unit=_unit),
        **STRETCH,
        traits="asks",
        cost=-1.5,
    )
for _count, _words in TIMES.items():
    _L.modifier(
        f"({_words}) as far [away]",
        "point",
        partial(_times_as_far, count=_count),
        far=Slot("point", "from", needed=True),
        near=Slot("compared", needed=True),
    )
_L.detail("as [it is] from", "compared", lambda _, a: Thing("compared", a), a=Slot("point", needed=True))
_L.link("between", "separating | separate~ | separated by")
_L.link("from", "(start~|begin~|beginning|measured|measuring) (at|from)")
_L.link("", "long | internally | with given (endpoint|end point) and midpoint")
_L.thing("magnitude | length", "number length", _magnitude, it=Slot("vector", "of", needed=True))
_L.thing("(horizontal|x) (distance|separation)", "number", partial(_gap, axis=0), **STRETCH)
_L.thing("(vertical|y) (distance|separation)", "number", partial(_gap, axis=1), **STRETCH)
for _words, _axis, _way in (
    ("[to] right", 0, 1),
    ("[to] left", 0, -1),
    ("up | upward | upwards", 1, 1),
    ("down | downward | downwards", 1, -1),
):
    _beyond = (" | above | higher [up]" if _way > 0 else " | below | lower [down]") if _axis else " of"
    _L.thing(
        f"how (far|many (units|squares|steps|spaces)) [do you (go|move)] ({_words}) [do you (go|move)]",
        "number",
        partial(_step, axis=_axis, way=_way),
        start=Slot("point", "from", needed=True),
        goal=Slot("point", "to", needed=True),
        traits="asks",
        cost=-1.5,
    )
    _L.thing(
        f"how (far|many (units|squares)) ({_words}{_beyond})",
        "number",
        partial(_step, axis=_axis, way=_way),
        start=Slot("point", "_ of from than", needed=True),
        goal=Slot("point", "be do", needed=True),
        traits="asks",
        cost=-1.5,
    )
_L.thing(
    "midpoint | mid point | middle [point] | (halfway|half way|midway) [point] | point of bisection",
    "point",
    _midpoint,
    **STRETCH,
)
_L.thing("center", "point", _midpoint, it=Slot("segment", "of", whole=True, needed=True), cost=0.3)
_L.thing("(use|apply) distance formula", "number length", _distance, **STRETCH, traits="asks soft")
_L.thing("(use|apply) midpoint formula", "point", _midpoint, **STRETCH, traits="asks soft")
_SHARE = Slot("share", "< of", needed=True)
_L.literal(
    "number share",
    lambda token, _: bool(token.term and token.term.op == "number" and 0 < token.term.atom < 1),
    lambda _, token: token.term,
    cost=0.05,
)
_L.thing("way | distance | length", "point section", _section, share=_SHARE, **STRETCH)
_L.thing(
    "go~ | goes | move~ | walk~ | travel~",
    "point image",
    lambda _, a: a,
    a=Slot("section", needed=True, whole=True),
    traits="verb does",
    cost=-0.5,
)
_L.thing("along", "point", _section, share=_SHARE, **STRETCH | {"it": attrs.evolve(STRETCH["it"], needed=True)})
_L.thing("from", "point", _section, share=_SHARE, **STRETCH | {"start": Slot("point", whole=True, needed=True)})
_L.detail("':' | to", "ratio", _ratio, a=LEFT_NUMBER, b=NUMBER)
_L.detail("(two|2) equal (part|half|piece|segment) | half", "ratio", lambda _: Thing("ratio", build.ONE / 2))
_L.thing(
    "':'",
    "truth",
    _in_ratio,
    first=Slot("segment", "<", needed=True),
    middle=Slot("truth", needed=True),
    last=Slot("number", ":", needed=True),
)
_L.link("", "ratio")
_DIVIDED = {"other": Slot("segment point", needed=True, whole=True), "start": STRETCH["start"], "goal": STRETCH["goal"]}
_L.modifier(
    "divide~ | partition~ | split~ | cut~",
    "point",
    _divides,
    share=Slot("ratio", "in into of", needed=True),
    **_DIVIDED,
)
_L.modifier("bisect~", "point", _divides, **_DIVIDED)
_L.relation("bisected (at|by)", "segment", "point", lambda _, it, other: build.eq(other, call("midpoint", *it.corners)))
_L.thing("point of trisection | trisection point", "point", _thirds, **STRETCH)
