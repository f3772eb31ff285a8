"""Lines and segments: how they are named, described and compared."""

from __future__ import annotations

from functools import partial
from itertools import combinations, pairwise

import attrs

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.english.concepts.shared import either
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.states import HAS
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing
from reasoner.adapters.english.tokens import Token
from reasoner.adapters.plane.concepts.curves import is_new
from reasoner.adapters.plane.concepts.distances import STRETCH, ends_of
from reasoner.adapters.plane.context import Context, PlaneDomain
from reasoner.adapters.plane.curves import (
    FUNCTION,
    LINE,
    POINT,
    SEGMENT,
    X_AXIS,
    Y_AXIS,
    Curve,
    Outline,
    joining,
    x_of,
    y_of,
)
from reasoner.adapters.plane.moving import lettered
from reasoner.adapters.plane.root_sets import through

LEXICON = _L = Lexicon()
STRAIGHT = "line segment"
AXES = "[two] [coordinate|x and y] axes"
TRAVELLING = "walk~ | travel~ | crawl~ | roll~ | sail~ | fly | flies | drive~ | swim~ | hop~ | jump~"
_STRAIGHT = frozenset(STRAIGHT.split())


def _segment_named(context: Context, token: Token) -> Curve:
    ends = tuple(lettered(context, label) for label in token.labels)
    segment: Curve = context.kept(ends, lambda: context.add(joining("segment", *ends)))
    return segment


_L.literal("segment number", lambda token, _: len(token.labels) == 2, _segment_named, traits="name")
_L.thing("(x|horizontal) axis | axis of x", "line axis", lambda _: X_AXIS)
_L.thing("(y|vertical) axis | axis of y", "line axis", lambda _: Y_AXIS)
_L.thing(AXES, "line axis", lambda _: Several([X_AXIS, Y_AXIS]), traits="many", cost=0.5)
_L.thing("the 'axis'", "line axis", lambda _: X_AXIS, topic="function", cost=1)
_L.link("noun", "axes")


def _line_of(context: Context, ends: tuple[Term, ...]) -> Curve:
    line: Curve = context.kept((ends, "line"), lambda: context.add(joining("line", *ends)))
    return line


def _line(context: Context, number: Term | None = None, **given: Meaning) -> Meaning:
    node = context.node
    if number is not None:
        return context.new_curve("line", f"line {number}")
    points = [one for part in given.values() for one in context.things(part)]
    if len(points) > 2 or (len(points) == 1 and not isinstance(points[0], Curve)):
        line = context.new_curve("line")
        context.state(context.weighed(lambda: context.claim(through(context, line, Several(points)))))
        context.notes[line, "points"] = [one.term for one in points]
        return line
    if given:
        return _line_of(context, tuple(ends_of(context, *given.values())))
    if node.many:
        lines = context.all_curves(LINE)
        return Several(list(lines)) if lines else Kind(Domain(context, "line"), True)
    return context.new_curve("line") if is_new(context) else context.curve_meant(LINE)


class Segments(PlaneDomain):
    """Those that are drawn, less any that the question names."""

    def members(self) -> list[Thing]:
        named = {frozenset(token.labels) for token in self.context.text.tokens}
        return [one for one in self.context.diagram.segments() if frozenset(map(str, one.corners)) not in named]

    def is_other(self, thing: Thing) -> Term:
        return build.TRUE


def _segment(context: Context, **given: Meaning) -> Meaning:
    node = context.node
    if given:
        ends = tuple(ends_of(context, *given.values()))
        segment: Curve = context.kept(ends, lambda: context.add(joining("segment", *ends)))
        return segment
    if node.many:
        named = [one for one in context.curves_meant(SEGMENT) if one.written]
        return Several(list(named)) if len(named) > 1 else Kind(Segments(context, "segment"), True)
    if any(one.role == HAS for one in node.descriptions) and not context.curves_meant(SEGMENT):
        return context.add(Outline("segment", build.ZERO, size=2))  # type: ignore[no-any-return]
    return context.curve_meant(SEGMENT)


def _walk(context: Context, start: Meaning, goal: Meaning) -> Meaning:
    """Return the segment from one point to another; or where it goes on to a third, the whole length."""
    if len(context.node.filling("goal")) == 1:
        return _segment(context, start=start, goal=goal)
    stops = [context.passed(one, POINT) for part in (start, goal) for one in context.things(part)]
    return Thing("number", build.add(*(call("distance", *leg) for leg in pairwise(stops))))


def _bisector(context: Context, **given: Meaning) -> Curve:
    ends = ends_of(context, *given.values())
    middle = call("midpoint", *ends)
    line: Curve = context.add(Curve("line", call("line", middle, call("rotate", ends[0], 90, middle))))
    return line


def _perpendicular(context: Context, point: Term, to: Curve) -> Curve:
    line = context.new_curve("line")
    context.state(build.all_of(line.contains(point), call("perpendicular", line.term, to.term)))
    return line


_JOINING = {
    "through": Slot("point", "through between by", whole=True),
    "start": Slot("point", "from", whole=True),
    "goal": Slot("point", "to with", whole=True),
}
_L.noun(
    "[pair of] [secant] line | linear (graph|equation|relation)",
    "line",
    _line,
    lambda _, it: None,
    **_JOINING,
    traits="plain",
)
_L.thing(
    "line",
    "line",
    lambda context, ends: _line_of(context, ends.corners),
    ends=Slot("segment", needed=True),
    traits="written name",
)
_L.thing("line", "line", _line, number=Slot("count", needed=True, tight=True))
_L.noun(
    "[directed] [line] segment | straight (path|road|track) | side | edge | diagonal | chord",
    "segment",
    _segment,
    None,
    **_JOINING,
)
_L.thing(
    "(joined|connected) (by|with) [straight] (line|segment|line segment)",
    "segment",
    _segment,
    through=Slot("point", "< be", whole=True, needed=True),
)
_L.thing(
    f"{TRAVELLING} | stretched [tight] | run~",
    "segment",
    _walk,
    start=attrs.evolve(_JOINING["start"], needed=True),
    goal=Slot("point", "to", whole=True, needed=True, repeats=True),
    cost=0.5,
)
_L.thing("(unlabeled|unlettered) [line] segment", "segment", _segment)
_L.link("by", "(determined|formed|made|bounded|enclosed) by")
_L.thing("perpendicular bisector", "line", _bisector, **STRETCH)
_L.thing(
    "perpendicular | normal",
    "line",
    _perpendicular,
    point=Slot("point", "from through", needed=True),
    to=Slot("line", "to on", needed=True),
    cost=0.5,
)
_L.link("through", "contain~ | join~ | connect~")
_L.link("verb", "(does|did) (it|he|she) (sail|fly|drive|swim|roll|cover) | from there")
_L.cue("whole way", f"total | in all | altogether | (does|did|do) (it|he|she|you) ({TRAVELLING})")


def _to_another(context: Context, test: str, it: Curve, other: Curve | None = None) -> Term:
    other = other or context.passed(
        context.chosen([one for one in context.curves_meant(LINE) if one is not it] or [it], is_pronoun=True),
        _STRAIGHT,
    )
    if other is None or it.term == other.term:
        raise context.error("cannot tell which other line is meant by", "missing_object")
    return call(test, it.term, other.term)


def _each_pair(context: Context, test: str, it: list[Curve]) -> Term:
    if len(it) < 2 or (test == "line_relation" and len(it) > 2):
        raise context.error("two lines are needed for", "missing_object")
    pairs = [call(test, one.term, other.term) for one, other in combinations(it, 2)]
    return build.all_of(*pairs) if pairs[1:] else pairs[0]


def _slope(
    context: Context,
    it: Meaning | None = None,
    start: Meaning | None = None,
    goal: Meaning | None = None,
    over: Term | None = None,
    at: Term | None = None,
) -> Meaning | Term:
    if at is not None:
        function = context.passed(context.single(it or context.meant(Slot("function"))), FUNCTION)
        return function.of("derivative", at)  # type: ignore[no-any-return]
    if any(one.filling("at") for one in context.node.descriptions):
        raise context.error("cannot understand")
    given = [thing for one in (start, goal) if one for thing in context.things(one)]
    if over is not None or (given and given[0].sort != "point"):
        low, high = (x_of(over), y_of(over)) if over is not None else map(context.number, _two(context, given))
        function = context.passed(context.single(it or context.meant(Slot("function line"))), FUNCTION)
        return (function.at(high) - function.at(low)) / (high - low)  # type: ignore[no-any-return]
    things = context.things(it) if it else []
    if [one.sort for one in things] == ["point"] and context.node.parent is None and not (given or context.asking):
        line = context.curve_meant(LINE)  # "Slope 2, through (1, 3)."
        context.claim(through(context, line, things[0]))
        things = [line]
    if given or (things and things[0].sort == "point"):
        return call("slope", *ends_of(context, *([start, goal] if given else [it])))
    if (
        not things
        and not context.curves_meant(_STRAIGHT)
        and any(token.labels or (token.term and token.term.op == "tuple") for token in context.text.tokens)
        and context.asking
    ):
        return call("slope", *context.ends())
    slopes = [
        call("slope", context.passed(one, _STRAIGHT).term)
        for one in things or context.things(context.meant(Slot(STRAIGHT)))
    ]
    return slopes[0] if len(slopes) == 1 else Several([Thing("number", one) for one in slopes])


def _two(context: Context, things: list[Thing]) -> list[Thing]:
    if len(things) != 2:
        raise context.error("two ends are needed for", "missing_object")
    return things


_SLOPES = "(slope|gradient|direction|steepness)"
_RIGHT_ANGLES = "(right angle|90 degree [angle])"
for _test, _words in (
    ("parallel", f"parallel | [have|has|with|share~] (same|equal) {_SLOPES}"),
    (
        "perpendicular",
        f"perpendicular | orthogonal | normal | (at|form~|make~|meet~ at|intersect~ at|cross~ at) {_RIGHT_ANGLES}",
    ),
):
    _L.modifier(_words, STRAIGHT, partial(_to_another, test=_test), other=Slot(STRAIGHT, "to with as", needed=True))
    _L.modifier(_words, STRAIGHT, partial(_to_another, test=_test), cost=0.8)
    _L.modifier(
        f"({_words}) [(to|with) (each other|one another)]", STRAIGHT, partial(_each_pair, test=_test), traits="joint"
    )
_L.detail(_RIGHT_ANGLES, "squarely", lambda _: Thing("squarely", build.TRUE))
_L.relation(
    "meet~ | intersect~ | cross~ | cut~",
    STRAIGHT,
    STRAIGHT,
    "perpendicular(it, other)",
    at=Slot("squarely", "at", needed=True),
)
_L.modifier(
    "same line | coincident | coincide | identical", STRAIGHT, partial(_each_pair, test="same_line"), traits="joint"
)
_RELATION = either("parallel", "perpendicular", "neither [parallel nor perpendicular]", "same line", "coincident")
_L.modifier(_RELATION, STRAIGHT, partial(_each_pair, test="line_relation"), traits="joint choice")
_L.feature(
    "relationship | relation | how related",
    Slot(STRAIGHT, "between of", many=True, implied=True),
    "word",
    partial(_each_pair, test="line_relation"),
)
_L.modifier(f"vertical | (undefined|no|infinite) {_SLOPES} | {_SLOPES} [is] undefined", STRAIGHT, "vertical(it)")
_L.modifier("horizontal | zero slope", STRAIGHT, "horizontal(it)")
_L.modifier(
    either("horizontal", "vertical", "neither"),
    STRAIGHT,
    'if(vertical(it), "vertical", if(horizontal(it), "horizontal", "neither"))',
    traits="choice",
)
_L.relation("congruent to | as long as", "segment", "segment", "length(it) = length(other)")
_RATE = (
    "[average|mean] (rate of change [of y]|change in y (per|for each|over|divided by) [unit] [change in|of|in] x)"
    " [with respect to x]"
)
_SLOPE_SLOTS = {
    "it": Slot("line segment function point", "of between for through", whole=True),
    "start": Slot("point number", "from between", whole=True),
    "goal": Slot("point number", "to", whole=True),
    "over": Slot("point", "over on"),
    "at": Slot("number input", "at when"),
}
_L.thing(f"[secant|average] (slope|gradient|steepness) [m] | rise over run | {_RATE}", "number", _slope, **_SLOPE_SLOTS)
_L.thing(
    "(use|apply) (slope|gradient) formula [on]",
    "number",
    _slope,
    it=Slot("point", "_ for", whole=True),
    traits="asks soft",
)
_PER_UNIT = "[by] how much does y change (when|as|each time|if) x (increases|goes up) by (1|one) [unit] [along]"
_L.thing(f"how steep | {_PER_UNIT}", "number", _slope, **_SLOPE_SLOTS, traits="asks", cost=-1.5)
_L.link("over", "(on|over|in) interval")
_L.thing("one", "line", _line, through=Slot("point", "through", whole=True, needed=True))
_L.detail(
    "(point|spot|place) (where|at which|with)",
    "input",
    lambda _, a: Thing("input", a),
    a=Slot("x", needed=True),
    topic="function",
)
