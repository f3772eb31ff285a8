"""Midpoints, missing endpoints, and points part of the way along a segment."""

from __future__ import annotations

from fractions import Fraction

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.english.tokens import Token
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve
from reasoner.adapters.plane.phrases.base import define, itself, rule, rules, terminal
from reasoner.adapters.plane.phrases.referents import ends_of, implied_ends
from reasoner.adapters.plane.phrases.roles import Predicate, Roles

# What is said of a stretch: its "ends", and which is its "start" or its "goal".
Reach = dict[str, list[Term]]

define("midpoint", "midpoint|mid point|middle [point]|halfway point")
define("endpoint", "endpoint|end point|end")
define("point_that", "[[section|division] <point> [<that>] [<lies>]]")


def _midpoint(context: Context, ends: list[Term] | None = None) -> Term:
    roles = context.kept(Roles)
    ends = ends or implied_ends(context)
    roles.describe(*ends)
    roles.halved, roles.endpoints = True, ends
    return call("midpoint", *ends)


def _an_endpoint(context: Context, point: Term, curve: Curve | None = None) -> Term:
    roles = context.kept(Roles)
    if curve is not None and point not in ends_of(context, curve):
        raise context.error("cannot tell which end is meant in", "ambiguous")
    if point not in roles.endpoints and not roles.halved:
        roles.endpoints.append(point)
    return point


def _the_middle(context: Context, point: Term) -> Term:
    context.kept(Roles).middle = point, context.span
    return point


def _other_end(context: Context, label: str | None = None, curve: Curve | None = None) -> Term:
    roles = context.kept(Roles)
    ends = ends_of(context, curve) if curve else roles.endpoints
    if label is not None:
        return _an_endpoint(context, context.point(label))
    if len(ends) < 2 and len(segments := [one for one in context.curves if one.kind == "segment"]) == 1:
        ends = list(segments[0].corners)
    if len(ends) == 1:
        return _an_endpoint(context, context.unknown_point())
    if len(unplaced := context.unplaced(ends)) != 1:
        raise context.error("cannot tell which point is meant by", "missing_object")
    return unplaced[0]


def finish(context: Context) -> None:
    """A point that was only called "the midpoint" is that of the ends which were spoken of."""
    roles = context.kept(Roles)
    if roles.middle and not roles.halved:
        with context.at(roles.middle[1]):
            others = context.unplaced(map(build.name, context.labels))
            known = list(dict.fromkeys([*roles.endpoints, *others]))
            ends = known if len(known) == 2 and roles.endpoints else None
            context.state(build.eq(roles.middle[0], _midpoint(context, ends)))


def _halves(context: Context, middle: Term, ends: list[Term] | None = None, curve: Curve | None = None) -> None:
    if ends is None and curve is None:
        _the_middle(context, middle)
        return
    context.kept(Roles).describe(middle)
    context.state(build.eq(middle, _midpoint(context, ends_of(context, curve) if curve else ends)))


def _named_middle(context: Context, label: str, ends: list[Term]) -> Term:
    _halves(context, context.point(label), ends)
    return context.point(label)


rules("named_point", ("[point] {label}", lambda context, label: context.point(label)), ("{placed}|[at] {pair}", itself))
rules(
    "point",
    ("<midpoint> [{ends}]|<point_that> (halfway|midway|half way) {ends}", _midpoint),
    ("(unknown|missing|hidden) point {label}", lambda context, label: context.point(label)),
    ("[known|one|first] <endpoint> {point:named_point}", _an_endpoint),
    ("<midpoint> {point:named_point}", _the_middle),
    ("<midpoint> {label} {ends}", _named_middle),
    ("(other|missing|second|unknown|remaining|opposite) <endpoint> [{label}] [(of|for) {curve}]", _other_end, -0.5),
    ("<endpoint> {label} (of|for) {curve}", _other_end),
)
define("of_segment", "[of ([line] segment|{curve})]")
rules(
    "statement",
    (
        "[using|with|taking|take|use|treat|[would] makes?|to make] {middle:named_point} [is|as|be] <midpoint> [{ends}]",
        _halves,
        -1.5,
    ),
    ("{curve} (has|with|having) <midpoint> {middle:named_point}", _halves, -1),
    ("{curve} has {middle:named_point} as <midpoint>|{middle:named_point} bisects {curve}", _halves, -1),
    ("<midpoint> [{ends}|of [line] segment] <is> [at] {middle:named_point}", _halves, -1.5),
    (
        "[([line] segment|{curve}) (has|with)] [one|first] <endpoint> <of_segment> [<is>] {point:named_point}",
        _an_endpoint,
    ),
    ("[<endpoint>] {point:named_point} is (missing|unknown|hidden|not <seen>)", None),
    (
        "(extend|extending|continue) {two_labels} [(past|beyond|through) {named_point}] [[by] same (length|distance)]",
        None,
    ),
    ("{point:named_point} is [one] <endpoint> <of_segment>", _an_endpoint),
    ("[[line] segment (has|with)] <midpoint> {point:named_point}", _the_middle),
)


def _proper(token: Token) -> Term | None:
    return token.term if token.term is not None and token.term.op == "number" and 0 < token.term.atom < 1 else None


terminal("proper_fraction", _proper)
rules(
    "share",
    ("[{count}] {part}", lambda _, part, count=1: build.number(Fraction(count, part))),
    ("{number} ('%'|percent)", "number/100"),
    ("{proper_fraction}", itself),
)
rules(
    "reach_part",
    ("{ends}", lambda _, ends: {"ends": ends}),
    ("[starting|measured|beginning|measuring] from {point}|(starting|beginning) at {point}",
     lambda _, point: {"start": [point]}),
    ("(to|toward) {point}", lambda _, point: {"goal": [point]}),
)  # fmt: skip


@rule("reach", "{reach_part} [{reach}]")
def _reach(context: Context, reach_part: Reach, reach: Reach | None = None) -> Reach:
    reach = dict(reach or {})
    if "ends" in reach_part and "ends" in reach:
        # "Along PQ from Q to P": the second pair gives the direction.
        start, goal = reach.pop("ends")
        reach |= {"start": [start], "goal": [goal]}
    if reach.keys() & reach_part.keys():
        raise context.error("cannot tell where the way begins and ends in", "ambiguous")
    return reach_part | reach


def _section(context: Context, share: Term, reach: Reach | None = None, curve: Curve | None = None) -> Term:
    said = _reach(context, {"ends": ends_of(context, curve)}, reach) if curve else reach or {}
    roles = context.kept(Roles)
    context.unused.pop("start", None)
    starts, goals = {*said.get("start", ()), *filter(None, [roles.start])}, {*said.get("goal", ())}
    ends = said.get("ends") or ([*starts, *goals] if starts and goals else implied_ends(context))
    for start, goal in (ends[:2], ends[1::-1]):
        if starts <= {start} and goals <= {goal}:
            return call("along", start, goal, share)
    raise context.error("cannot tell where the way begins and ends in", "ambiguous")


def _dividing(context: Context, **slots: Term) -> Predicate:
    point = _section(context, **slots)  # type: ignore[arg-type]
    return lambda one: build.eq(one, point)


@rule(
    "statement",
    "(start|starting|beginning|measuring|measured) (from|at) {point} [[and] [move|moving|going|heading] (to|toward)"
    " {goal:point}]",
)
def _start(context: Context, point: Term, goal: Term | None = None) -> None:
    roles = context.kept(Roles)
    roles.start, roles.ends = point, [point, goal] if goal else roles.ends
    context.unused["start"] = context.span


rules("ratio", ("{a:expression} (':'|to) {b:expression}", "a/(a + b)"))
define("way", "[of] (way|distance|[segment] length|path|segment)")
define(
    "divides",
    "(divides|dividing|partitions|partitioning|splits|splitting|cuts) {curve} [internally]"
    " ((in|into) [ratio [of]] {share:ratio} [ratio]|[at|so that it is] {share} [<way>|mark|point]) [{reach}]",
)
rules(
    "point",
    ("<point_that> [at] {share} (<way>|[section|division] (point|mark|position)) [{reach}]", _section),
    ("<point_that> [at] {share:expression} of way {reach}", _section, 1),
    ("<point_that> [at] {share} {reach}", _section, 0.5),
    ("[section|division] <point> [<that>] <divides>", _section),
    ("(section|division) point [at] {share} [<way>] [{reach}]", _section),
)
rules(
    "predicate",
    ("<divides>", _dividing),
    ("[would] makes? {middle:named_point} <midpoint> (with|of segment from) {end:named_point} [(to|and) (that point"
     "|it)]",
     lambda _, middle, end: lambda one: build.eq(middle, call("midpoint", end, one))),
)  # fmt: skip


@rule("statement", "{first:two_labels} ':' {middle:equation} ':' {last:expression}")
def _lengths_in_ratio(context: Context, first: list[str], middle: Term, last: Term) -> None:
    """As in AP : PB = 1 : 2."""
    if middle.op != "eq":
        raise context.error("cannot understand")
    context.state(build.eq(call("distance", *map(context.point, first)) * last, middle.args[0] * middle.args[1]))
