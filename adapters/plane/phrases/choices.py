"""Picking and counting: which point, which pair, how many, and options that are printed with the question."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

import attrs

from reasoner._errors import QuestionError, Span
from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.english.question import Question, blanked
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, line_of, x_of, y_of
from reasoner.adapters.plane.phrases.base import GRAMMAR, define, itself, meanings, rule, rules
from reasoner.adapters.plane.phrases.lines import Trait
from reasoner.adapters.plane.phrases.points import Predicate, such_a_point
from reasoner.adapters.plane.phrases.referents import the_points, written_curve
from reasoner.facts import Choose, Option, Query, Solutions, Value

MAX_COMPARED_POINTS = 30

_MARK = re.compile(
    r"(?<!\S)\(([A-Ha-h])\)|(?<![^\s])([A-Ha-h])\)|(?:^|(?<=\n))[ \t]*([A-Ha-h])[.:](?=\s)|(?<=\s)([A-H])\.(?=\s)"
)
_HEADING = re.compile(r"\b(?:options|choices|answer choices)\s*:\s*\Z", re.IGNORECASE)


class Printed(NamedTuple):
    label: str
    span: Span


def printed_options(question: Question) -> tuple[Question, list[Printed]]:
    """The question without a closing run such as "(A) 3 (B) 5", and those options."""
    marks = list(_MARK.finditer(question.text))
    run: list[re.Match[str]] = []
    for mark in marks:
        letter, style = mark[mark.lastindex or 0], mark.lastindex
        if letter in "Aa" and (len(run) < 2 or style != 4):
            run = [mark]
        elif (
            run
            and ord(letter) == ord(run[-1][run[-1].lastindex or 0]) + 1
            and (style == run[0].lastindex or {style, run[0].lastindex} == {3, 4})
        ):
            run.append(mark)
    # "... from A. Find B. ..." is no list of options.
    if len(run) < 2 or (run[0].lastindex == 4 and not re.search(r"[?.:]\s*\Z", question.text[: run[0].start()])):
        return question, []
    last_end = run[-1].end() + len(question.text[run[-1].end() :].split("\n")[0])
    ends = [*(mark.start() for mark in run[1:]), last_end]
    text = blanked(question.text, (run[0].start(), last_end))
    if heading := _HEADING.search(text, 0, run[0].start()):
        text = blanked(text, heading.span())
    found = [Printed(mark[mark.lastindex or 0].upper(), (mark.end(), end)) for mark, end in zip(run, ends, strict=True)]
    return attrs.evolve(question, text=text), found


def _read_option(context: Context, option: Printed, category: str) -> object:
    start, end = option.span
    text = " " * start + context.question.original[start:end].rstrip(" .,;\n")
    parse = GRAMMAR.parse(attrs.evolve(context.question, text=text), [category])
    if len(parse.clauses) != 1:
        raise context.question.error("cannot understand the option", option.span)
    whole, context.parse = context.parse, parse
    try:
        return context.value(parse.clauses[0])
    finally:
        context.parse = whole


_WORD_ANSWERS = {
    "slope_of": ("undefined",),
    "compare": ("greater than", "less than", "equal to"),
    "line_relation": ("parallel", "perpendicular", "neither", "same line"),
    "quadrant": ("I", "II", "III", "IV", "origin", "x-axis", "y-axis"),
    "classify": ("square", "rectangle", "rhombus", "parallelogram", "trapezoid", "kite", "quadrilateral"),
    "classify_by_sides": ("equilateral", "isosceles", "scalene"),
    "classify_by_angles": ("right", "acute", "obtuse"),
}
rules("printed_value", ("{quantity}", itself), ("{point}", itself), ("{setting}", lambda _, setting: setting[1]))


def _matches(context: Context, query: Value, option: Printed) -> Term:
    asked = query.quantity
    said = " ".join(context.question.original[slice(*option.span)].lower().strip(" .,;\n").split())
    said = re.sub(r"^(?:the|an?|quadrant) | (?:triangle|lines?)$", "", said) if said != "same line" else said
    for word in _WORD_ANSWERS.get(asked.atom if asked.op == "call" else "", ()):
        if said in (word.lower(), word.split()[0]):
            return build.eq(asked, build.word(word))
    if said in ("yes", "no", "true", "false"):
        return asked if said in ("yes", "true") else build.negate(asked)
    if curve := context.notes.get("equations", {}).get(asked):
        return _same_curve(context, curve, option)
    value = _read_option(context, option, "printed_value")
    assert isinstance(value, Term)
    decimals = re.fullmatch(r"-?\d*\.(\d+)(?: .*)?", said)
    places = len(decimals[1]) if decimals else query.decimals
    if places is not None and value.op == "number" and (query.decimals is not None or "distance" in str(asked)):
        half = Fraction(10) ** -places / 2
        return build.between(value - half, asked, value + half)
    return build.eq(asked, value)


def _same_curve(context: Context, curve: Curve, option: Printed) -> Term:
    other = _read_option(context, option, "printed_curve")
    assert isinstance(other, Term)
    if curve.kind == "function" and other.args[0] in (build.name("y"), call(curve.name, build.name("x"))):
        gap = curve.term - build.substitute(other.args[1], {"x": build.symbol("x")})
        return build.eq(call("leading", gap), 0)
    written = written_curve(context, other)
    if curve.kind in ("circle", "ellipse"):
        return build.all_of(
            *(build.eq(call(part, curve.term), call(part, written.term)) for part in ("center", "radii"))
        )
    return call("same_line", line_of(context, curve), line_of(context, written))


rules(
    "printed_curve",
    ("{curve_equation}", itself),
    ("{expression}", lambda _, expression: Term("eq", (build.name("y"), expression))),
)


def _offer(context: Context, condition: Callable[[Printed], Term]) -> None:
    """Each printed option, right only if its condition holds."""
    conditions: dict[Printed, Term] = {}
    for option in context.printed:
        with context.at(option.span):
            if re.fullmatch(r"\W*none(?: of (?:these|the above|them))?\W*", context.source().text or "", re.IGNORECASE):
                conditions[option] = build.negate(build.any_of(*conditions.values()))
            else:
                conditions[option] = condition(option)
            context.state(Option(option.label, conditions[option]))
    context.printed = []


def among_printed(context: Context, queries: list[Query]) -> list[Query]:
    query = queries[0]
    if len(queries) > 1 or not isinstance(query, Value | Solutions | Choose) or getattr(query, "where", None):
        raise QuestionError(
            "printed options need a question that asks for one value", "unsupported", span=context.printed[0].span
        )
    if isinstance(query, Choose):
        _offer(context, lambda option: _names_choice(context, query.group, option))
    else:
        _offer(context, lambda option: _matches(context, Value(query.quantity, decimals=query.decimals), option))
    return [Choose(source=query.source, family=query.family)]


def _names_choice(context: Context, group: str, option: Printed) -> Term:
    label = " and ".join(sorted(re.findall(r"\b[A-Z]\b'*", context.question.original[slice(*option.span)])))
    if not any(isinstance(fact, Option) and (fact.group, fact.label) == (group, label) for fact in context.facts):
        raise context.error("cannot understand the option")
    return build.eq(build.name(group), build.word(label))


def _candidates(context: Context, own_span: Span) -> list[Term]:
    """Lettered points that the question does not otherwise use."""
    if context.picture is not None:
        if unmentioned := [label for label in context.diagram.letters if label not in context.labels]:
            context.diagram.doubt_unlisted()
            return [context.point(label) for label in unmentioned]
    inside = {
        name
        for token in context.parse.tokens
        if own_span[0] <= token.span[0] < own_span[1]
        for name in (token.term.names if token.term else token.text)
    }
    return [point for point in context.listed_points if point.op == "name" and point.atom not in inside]


def _choose_among(context: Context, points: list[Term], predicate: Predicate) -> None:
    if len(points) < 2 or any(point.op != "name" for point in points):
        raise context.error("there are no lettered points to choose from, for", "missing_object")
    for point in points:
        box = context.diagram.box_of(point.atom) if context.picture else None
        context.state(Option(point.atom, predicate(point), group="choice", box=box))
    context.ask(Choose("choice"))


def _which_point(context: Context, predicate: Predicate, points: list[Term] | None = None) -> None:
    if context.printed and points is None:
        _offer(context, lambda option: predicate(_read_option(context, option, "point")))  # type: ignore[arg-type]
        context.ask(Choose())
    elif points := points or _candidates(context, context.span):
        _choose_among(context, points, predicate)
    elif context.picture is None:
        context.ask(such_a_point(context, predicate))
    else:
        raise context.error("there are no lettered points to choose from, for", "missing_object")


def _which_is(context: Context, point: Term, points: list[Term] | None = None) -> None:
    from reasoner.adapters.plane.phrases import moves

    # A caption may use further points, which are then no candidates.
    moves.finish(context)
    _which_point(context, lambda one: build.eq(one, point), points)


define(
    "candidate",
    "(lettered|candidate|labeled)+ [image|section|answer] [point|dot|marker|option|label|letter]|letter|label|option",
)
define("one", "[one] [of] (<candidate>|point|dot|marker|[lettered|candidate|labeled] (points|candidates))")
define("pick", "choose|select|pick")
rules(
    "request",
    ("(which|what) (<one>|of following [points]|[one] of {points}) {predicate}", _which_point),
    ("(<pick> <one>|<ask> <candidate>) [<that>] {predicate}", _which_point, -1),
    ("(which|what) (<one>|[one] of {points}) (is|are|would be|could be|gives|shows|represents|marks|completes|matches|corresponds to"
     "|<lies> at|coincides with) {point}", _which_is, -1),
    ("<pick> [<one> (for|as|at|of|[<that>] (is|gives|shows|represents|marks|completes))] {point}", _which_is, -0.5),
    ("<ask> <candidate> (for|as|at|of|[<that>] (is|gives|shows|represents|marks|completes)) {point}", _which_is, -1.5),
    ("(<pick>|<ask>) <candidate> {point}", _which_is, 1),
    ("(at|on|to) which <one> (does|is|will|would) {point} [<lies>|land|go|map]", _which_is),
)  # fmt: skip

meanings("extreme", {
    "closest|nearest|shortest|smallest|least|minimum|minimal": "min",
    "farthest|longest|largest|greatest|maximum|maximal|most distant|most widely separated|biggest": "max",
})  # fmt: skip


def _extreme(context: Context, extreme: str, sizes: dict[str, Term], working: list[Term]) -> Term:
    """Every label whose size is the least or greatest is a right answer, so a tie is left open."""
    best = build.name(context.fresh("least" if extreme == "min" else "greatest"))
    context.state(build.eq(best, (build.least if extreme == "min" else build.greatest)(*sizes.values())))
    for label, size in sizes.items():
        context.state(Option(label, build.eq(size, best), group="choice"))
    context.ask(Choose("choice", working=working))
    return best


def _lettered(context: Context, points: list[Term]) -> list[Term]:
    if len(points) > MAX_COMPARED_POINTS:
        raise context.error(f"too many points (the limit is {MAX_COMPARED_POINTS}) for", "too_large")
    if not points or any(point.op == "name" and point.atom not in context.labels for point in points):
        raise context.error("every point needs a letter, for", "missing_object")
    return sorted(points, key=str)


def _pairs(context: Context, points: list[Term] | None) -> list[tuple[Term, Term]]:
    if not (pairs := list(combinations(_lettered(context, points or the_points(context)), 2))):
        raise context.error("two points are needed for", "missing_object")
    return pairs


define("pair", "(two points|pair [of points]|points|two of points|two)")
define("apart", "[together|apart|(to|from) (each other|one another)|between them]")


@rule(
    "request",
    "(which|what|<ask>|<pick>) <pair> [(of|among) {points}] [<that>] [<lies>|have|has|are separated by] {extreme} [distance] <apart>",
    "(which|what|<ask>|<pick>) [is] {extreme} <pair> [(of|among) {points}]",
    "between which <pair> is distance {extreme}",
    "(which|what) (distance|segment) [between <pair>] is {extreme}",
)
def _extreme_pair(context: Context, extreme: str, points: list[Term] | None = None) -> None:
    pairs = _pairs(context, points)
    sizes = {f"{a} and {b}": call("squared_distance", a, b) for a, b in pairs}
    # The separations along x and y are the working, while they are few enough to read.
    best = _extreme(context, extreme, sizes, [call("vector", *pair) for pair in pairs] if len(pairs) <= 6 else [])
    context.last_quantity = build.root(best)


@rule("quantity", "{extreme} distance between (any two [of] [points]|any pair of points|two points|points)")
def _extreme_distance(context: Context, extreme: str) -> Term:
    sizes = (call("squared_distance", *pair) for pair in combinations(the_points(context), 2))
    return build.root((build.least if extreme == "min" else build.greatest)(*sizes))


@rule("quantity", "distance between {extreme} (pair [of points]|two points|points)", cost=-1)
def _distance_of_extreme(context: Context, extreme: str) -> Term:
    return _extreme_distance(context, extreme)


@rule("quantity", "(distance between them|their distance|their separation)", cost=-1)
def _their_distance(context: Context) -> Term:
    chose = any(isinstance(query, Choose) for query in context.queries)
    return context.last_quantity if chose and context.last_quantity else call("distance", *the_points(context, 2))


Rank = tuple[str, Callable[[Term], Term], list[Term]]
meanings("outermost", {
    "highest [up]|topmost|uppermost|farthest up": ("max", y_of, []),
    "lowest [down]|bottommost|farthest down": ("min", y_of, []),
    "rightmost|farthest [to] right": ("max", x_of, []),
    "leftmost|farthest [to] left": ("min", x_of, []),
})  # fmt: skip


def _nearness(context: Context, extreme: str, place: Term | Curve) -> Rank:
    to = place if isinstance(place, Term) else line_of(context, place)
    return extreme, lambda one: call("squared_distance", one, to), [to]


rules(
    "rank",
    ("{outermost}", itself),
    ("{extreme} [away|distance] (to|from) {place}", _nearness),
    ("{extreme} {axis} (coordinate|value)", lambda _, extreme, axis: (extreme, (x_of, y_of)[axis], [])),
)


@rule("request", "(which|what|<ask>|<pick>) ([other] <one>|[one] of {points}) [<that>] [<lies>|has|with] {rank}")
def _extreme_point(context: Context, rank: Rank, points: list[Term] | None = None) -> None:
    extreme, size, excluded = rank
    among = _lettered(context, [point for point in points or the_points(context) if point not in excluded])
    best = _extreme(context, extreme, {str(point): size(point) for point in among}, [])
    context.last_quantity = build.root(best) if excluded else best


define("how_many", "how many|count [how many]|(<ask>|count) [total] number of")
define("besides", "excluding|except [for]|besides|other than|apart from|not (counting|including)|aside from")
rules(
    "points",
    ("[{count}] [other|remaining] (unlabeled|unlettered|unmarked) (<points>|dot points)",
     lambda context, count=None: context.diagram.unlettered(count)),
)  # fmt: skip


@rule(
    "request",
    "<how_many> [of] [other|remaining|unlabeled] (<points>|markers) [<besides> {left_out:points} [themselves]] [are there]"
    " [[<that>] {predicate}] [<besides> {left_out:points} [themselves]]",
)
def _count_points(context: Context, predicate: Predicate | None = None, left_out: list[Term] | None = None) -> None:
    kinds = {*context.words[: next(at for at, word in enumerate(context.words) if word in _POINT_WORDS) + 1]}
    mentioned = [build.name(label) for label in context.labels]
    points = context.diagram.all_points() if context.picture else the_points(context)
    if "unlabeled" in kinds or (kinds & {"dot", "dots"} and context.mentions("unlabeled")):
        points = context.diagram.unlettered()
    elif kinds & {"other", "remaining"} or (kinds & {"dot", "dots"} and context.diagram.has_unlettered):
        left_out = [*(left_out or ()), *mentioned]
    if kinds & {"vertices", "corners", "endpoints", "end", "grid"}:
        raise context.error("cannot tell which points are to be counted in", "ambiguous")
    # A point is counted for being where it is, so even a plain count rests on the facts that place it.
    tests = (
        predicate(one) if predicate else call("on", one, call("segment", one, one))
        for one in points
        if one not in (left_out or ())
    )
    context.ask(build.count(*tests))


_POINT_WORDS = ("points", "dots", "markers", "vertices", "corners", "endpoints", "pairs")


@rule(
    "request",
    "<how_many> [of] [{count}] [other|remaining|unlabeled]  [other|unlabeled] [line] (segments|lines) [<besides> {curve}] [<that>] [<is>|have|has|with|lie|run] {trait}",
)
def _count_segments(context: Context, trait: Trait, curve: Curve | None = None, count: int | None = None) -> None:
    references = {frozenset(one.corners) for one in context.curves}
    others = [one for one in context.diagram.segments() if frozenset(one.corners) not in references]
    context.ask(build.count(*map(trait, others)))


meanings("turn", {
    "(local|relative) (maxima|maximums|maximum [points|values])|peaks|maxima|maximum points|crests|high points": ("peaks",),
    "(local|relative) (minima|minimums|minimum [points|values])|valleys|minima|minimum points|troughs|low points|dips": ("valleys",),
    "turning points? [coordinates|locations|positions]|[local|relative] (extrema|extremums|extremum points|extreme points)|turns"
    "|direction changes|changes (of|in) direction": ("peaks", "valleys"),
})  # fmt: skip
rules("turns", ("{turn} [(or|and) {turns}]", lambda _, turn, turns=(): (*turn, *turns)))
define("graph_s", "[(graph|curve|function) s]")


@rule(
    "request",
    "<how_many> [total] [of] <graph_s> {turns} [in total|altogether] [(are|appear|occur|can be seen|can you see) [there|present]]"
    " [(does|do) (graph|curve|function|it) (have|show|contain)|(of|on|in|for|along) [graph of] (graph|curve|function)] [in total]",
    "how many times does (graph|curve|function|it) (change direction|turn)",
)
def _count_turns(context: Context, turns: tuple[str, ...] = ("peaks", "valleys")) -> None:
    corners = context.diagram.broken_line() if context.picture else None
    if corners is not None:
        context.ask(build.add(*(call(turn, *corners) for turn in dict.fromkeys(turns))))
        return
    from reasoner.facts import Count

    curve, x = context.subject(), build.name(context.fresh("x0"))
    if curve.kind != "function":
        raise context.error(f"a function is needed, not a {curve.kind}, in")
    tests = (call({"peaks": "peak", "valleys": "trough"}[turn], curve.term, x) for turn in dict.fromkeys(turns))
    context.ask(Count(x, where=build.any_of(*tests)))
