"""Counting the points, segments and turns that have some property."""

from __future__ import annotations

from collections.abc import Sequence

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.phrases.base import define, itself, meanings, rule, rules
from reasoner.adapters.plane.phrases.curves import Trait
from reasoner.adapters.plane.phrases.referents import referent, the_points
from reasoner.adapters.plane.phrases.roles import Predicate, Roles
from reasoner.facts import Count

_POINT_WORDS = ("points", "dots", "markers")

define("how_many", "[at] how many|count [how many|up]|(<ask>|count) [total] (number|count) of|<ask> how many")
define(
    "besides",
    "excluding|except [for]|besides|other than|apart from|(not|without) (counting|including)|aside from|ignoring",
)
define("others", "[all] [of] [other|remaining|additional|non reference|unlabeled|unlabeled other|other unlabeled]")
rules(
    "points",
    ("[{count}] [other|remaining] (unlabeled|unlettered|unmarked) (<points>|markers)",
     lambda context, count=None: context.diagram.unlettered(count)),
)  # fmt: skip
rules("left_out", ("<besides> ({points}|{points:either}) [themselves]", itself))


@rule(
    "statement",
    "{left_out}|(do not (count|include)|don t (count|include)|exclude|ignore) ({left_out:points}|{left_out:either})"
    " [themselves]",
)
def _leave_out(context: Context, left_out: list[Term]) -> None:
    context.kept(Roles).left_out += left_out
    context.unused["left out"] = context.span


def _counted(context: Context) -> list[Term]:
    """All the points, or those that words such as "other" and "unlabeled" narrow them to."""
    kinds = {*context.words[: next(at for at, word in enumerate(context.words) if word in _POINT_WORDS) + 1]}
    if context.picture is None:
        return the_points(context)
    # Beside lettered points, "the dots" are those without a letter.
    if "unlabeled" in kinds or (kinds & {"dot", "dots"} and context.diagram.has_unlettered):
        return context.diagram.unlettered()
    mentioned = list(map(build.name, context.labels)) if kinds & {"other", "remaining", "additional"} else []
    return [point for point in context.diagram.all_points() if point not in mentioned]


@rule(
    "request",
    "(<how_many> <others> ([dot] points|dots|markers)|(among|of) <others> ([dot] points|dots) <how_many>) [{left_out}]"
    " [are [there]|appear] [in total] [[<that>] {predicate}] [{left_out}]",
)
def _count_points(context: Context, predicate: Predicate | None = None, left_out: Sequence[Term] = ()) -> None:
    context.unused.pop("left out", None)
    points = [point for point in _counted(context) if point not in (*left_out, *context.kept(Roles).left_out)]
    # Even a plain count rests on the facts that place the points.
    test = predicate or (lambda point: call("on", point, call("segment", point, point)))
    context.ask(build.count(*map(test, points)))


define("segments", "<others> [{count}] <others> [line] (segments|lines|ones)")
define("but", "[<besides> {curve} [itself]]")
rules("statement", ("(<besides>|do not (count|include)|exclude|ignore) {curve} [itself]", None, 0.5))


@rule(
    "request",
    "(<how_many> <segments> <but>|(among|of|out of) <segments> <how_many> [of them]|<how_many> [of] [others|them])"
    " [<that>|whose] [<is>|have|has|with|lie|run|share] {trait} <but> [in direction]",
)
def _count_segments(context: Context, trait: Trait, count: int | None = None, **_: object) -> None:
    references = {frozenset(one.corners) for one in context.curves}
    others = [one for one in context.diagram.segments() if frozenset(one.corners) not in references]
    if count not in (None, len(others)):
        raise context.error(f"{len(others)} segments were found, which does not fit", "doubtful")
    context.ask(build.count(*map(trait, others)))


@rule("request", "<how_many> <segments> [<that>] are (parallel|perpendicular)", cost=2)
def _count_against_reference(context: Context, count: int | None = None) -> None:
    test, reference = context.words[-1], referent(context, "segment")
    _count_segments(context, lambda one: call(test, one.term, reference.term), count)


define("spots", "points?|values|coordinates|locations|positions|point coordinates")
define("rising", "increasing|rising|going up")
define("falling", "decreasing|falling|going down")
define("switches", "changes?|switch|switches|turns?|go|goes|reverses?")
define("graph", "graph|curve|function|it|line|polyline|graph of function|function graph")
_BOTH = ("peaks", "valleys")
meanings("turn", {
    "[local|relative] (maxima|maximums|maximum <spots>|peaks|peak <spots>|crests|high points)|(local"
    "|relative) maximum": ("peaks",),
    "[local|relative] (minima|minimums|minimum <spots>|valleys|valley <spots>|troughs|low points|dips)|(local"
    "|relative) minimum": ("valleys",),
    "turning <spots>|[local|relative] (extrema|extremums|extremum <spots>|extreme points)|turns"
    "|direction (changes|reversals|change <spots>)|changes (of|in) direction": _BOTH,
})  # fmt: skip
meanings("turning", {
    "<switches> from <rising> to <falling>": ("peaks",),
    "<switches> from <falling> to <rising>": ("valleys",),
    "<switches> (direction|between <rising> and <falling>|between <falling> and <rising>)|turns? [around]"
    "|<switches> from (<rising> to <falling>|<falling> to <rising>) or (vice versa|[from] (<rising> to <falling>"
    "|<falling> to <rising>))": _BOTH,
})  # fmt: skip
rules(
    "turns",
    ("{turn} [(or|and|plus|including|counting|that is|meaning|'(') {turns}]",
     lambda _, turn, turns=(): (*turn, *turns)),
    ("(points|places|times) [are there] (where|at which|that) <graph> {turning}|(points|places|times) (does"
     "|do) <graph> {turning}", itself),
    ("(points|places) (mark|show) {turning}|(points|places) does <graph> {turning} at", itself),
    ("{turn} (of|on) <graph> [including|counting] {turns}", lambda _, turn, turns: (*turn, *turns), 2),
    ("points [(on|of) <graph>] [that] are {turns}", itself),
    ("(points|places) does <graph> have where it {turning}", itself),
)  # fmt: skip
define("in_view", "[in total|altogether|combined|together|inside <picture>|(of|on|in|for|along) <graph>]")


@rule(
    "request",
    "<how_many> [total|all|distinct] [of] [<graph> s] {turns} <in_view>"
    " [[that] (are|appear|occur|lie|can be seen|can you see|do you see) [there|present]]"
    " <in_view> [(does|do) <graph> (have|show|contain|make)] <in_view>",
)
def _count_turns(context: Context, turns: tuple[str, ...]) -> None:
    if context.picture is not None and not any(curve.written for curve in context.curves):
        corners = context.diagram.turns()
        context.ask(build.add(*(call(turn, *corners) for turn in dict.fromkeys(turns))))
        return
    curve, x = context.subject(), build.name(context.fresh("x0"))
    if curve.kind != "function":
        raise context.error(f"a function is needed, not a {curve.kind}, in")
    tests = (call({"peaks": "peak", "valleys": "trough"}[turn], curve.term, x) for turn in dict.fromkeys(turns))
    context.ask(Count(x, where=build.any_of(*tests)))
