"""Points: how they are named and placed, what is measured between them, and what can be said of one."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.english.tokens import Token, labels_in
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import ORIGIN, Curve, line_of, x_of, y_of
from reasoner.adapters.plane.phrases.base import define, itself, meanings, rule, rules, terminal
from reasoner.adapters.plane.phrases.referents import referent, the_points
from reasoner.facts import Point, Solutions

define("point", "[end|mid|center|grid] (point|dot)|vertex|corner|endpoint|ordered pair")
define("points", "[end|dot|grid] (points|dots)|vertices|corners|endpoints|ordered pairs")
define("where", "coordinates?|ordered pairs?|positions?|locations?|coordinate pair")
define("lies", "<is>|(lies?|lying|sits?|falls?)|[<is>] (located|situated|placed|positioned|found|<seen>)")
define("to", "and|to|toward")


def _placing(token: Token) -> tuple[str, Term] | None:
    """A formula such as `A = (1, 2)`."""
    if token.term is None or token.term.op != "eq":
        return None
    name, pair = token.term.args
    is_pair = pair.op == "tuple" and len(pair.args) == 2
    return (name.atom, pair) if is_pair and name.op == "name" and labels_in(name.atom) else None


terminal("placing", _placing)


@rule("placed", "[<point>] {label} [at|'='|(with|having) <where>|located at] {pair}", cost=-1)
def _place(context: Context, label: str, pair: Term) -> Term:
    context.state(Point(label, *pair.args))
    context.introduced.add(label)
    point = context.last_point = context.point(label)
    if point not in context.listed_points:
        context.listed_points.append(point)
    return point


rules("placed", ("[<point>] {placing}", lambda context, placing: _place(context, *placing), -1))
rules(
    "statement",
    ("[[{count}] <points> [are]] {placed+} [are [{count}] <points>|<is> <seen>|is <point>]", None),
    ("[<point>] {label} (<lies> [at]|(has|have) <where>|is <point> [with <where>]) {pair}", _place, -2),
    ("<where> of [<point>] {label} <is> {pair}", _place, -2),
    ("(plot|mark|draw|graph) {points}", None),
    ("{points} <is> (<seen>|given) [for {curve}]", None),
    ("(with|using|use) {points} [<seen>] [to]", None, 1),
)


@rule("statement", "[[{count}] (<points>|<point>) [<is>]] {pairs:pair+}", cost=1)
def _list_points(context: Context, pairs: list[Term], count: int = 0) -> None:
    context.listed_points += pairs
    context.unused.update(dict.fromkeys(pairs, context.span))
    context.last_point = pairs[-1]


def _named(context: Context, label: str) -> Term:
    from reasoner.adapters.plane.phrases.moves import now

    return now(context, context.point(label))


def that_point(context: Context) -> Term:
    if context.last_point is None:
        return the_points(context, 1)[0]
    context.unused.pop(context.last_point, None)
    return context.last_point


def _section(_: Context, a: Term, b: Term, fraction: Term) -> Term:
    return call("along", a, b, fraction)


def _ends(context: Context, curve: Curve) -> list[Term]:
    if curve.kind != "segment":
        raise context.error(f"a segment is needed, not a {curve.kind}, in")
    return list(curve.corners)


def _from_one_end(context: Context, ends: list[Term], fraction: Term, start: Term | None = None) -> Term:
    if start is not None and start not in ends:
        raise context.error("the starting point is no end of the segment in")
    return call("along", *(ends if start in (None, ends[0]) else ends[::-1]), fraction)


def _midpoint(context: Context, ends: list[Term] | None = None) -> Term:
    ends = ends or _implied_ends(context)
    context.notes.setdefault("endpoints", set()).update(end.atom for end in ends if end.op == "name")
    return call("midpoint", *ends)


def _implied_ends(context: Context) -> list[Term]:
    segments = [curve for curve in context.curves if curve.kind == "segment"]
    return list(segments[0].corners) if len(segments) == 1 else the_points(context, 2)


rules(
    "points",
    ("[[{count}] <points>] {all:point+}", lambda _, all, count=0: all),
    ("[all [of]|each of] [{count}] <points>", lambda context, count=None: the_points(context, count), 1),
    ("(each|every) <point>|them|they|pair of points", lambda context: the_points(context), 1),
    (
        "[{count}] (endpoints|end points|ends) [of {curve}]",
        lambda context, count=2, curve=None: _endpoints(context, curve),
    ),
)


def _endpoints(context: Context, curve: Curve | None = None) -> list[Term]:
    return _ends(context, curve or referent(context, "segment"))


rules(
    "two_points",
    ("[[two] <points>] {a:point} (and|',') {b:point}", lambda _, a, b: [a, b]),
    ("[two] <points>|them|they|pair of points", lambda context: the_points(context, 2), 1),
    ("[two] (endpoints|end points|ends) [of {curve}]", _endpoints),
)
# The two ends of a stretch, however they are given.
rules(
    "ends",
    ("(between|of|for|joining|connecting|through) {ends:two_points}", itself),
    ("[between] {a:point} to {b:point}|from {a:point} <to> {b:point}", lambda _, a, b: [a, b]),
    ("(of|for|along|on) {curve}", _ends, 0.5),
)
define("way", "[of] [way|distance]")
rules(
    "point",
    ("[<point>|center|midpoint] {label}", _named),
    ("{placed}", itself),
    ("[<point>] [at|with <where>] {pair}", itself),
    ("origin [{pair}]", lambda context, pair=ORIGIN: pair),
    ("it|(this|that) <point>|<point>", that_point, 2),
    ("(midpoint|mid point|middle [point]|halfway point) [{ends}]", _midpoint),
    ("[<point> [<that>] [<lies>]] (halfway|midway|half way) {ends}", _midpoint),
    ("[<point> [<that>] [<lies>]] [at] {fraction} <way> from {a:point} <to> {b:point}", _section),
    ("[<point> [<that>] [<lies>]] [at] {fraction} <way> {ends} [[starting|measured|beginning] (at|from) {start:point}]",
     _from_one_end, 0.5),
)  # fmt: skip
rules("ratio", ("{a:expression} (':'|to) {b:expression}", "a/(a + b)"))
define("dividing", "(divides|dividing|partitions|partitioning|splits|splitting|cuts) [directed]")
rules(
    "point",
    (
        "<point> [<that>] <dividing> {curve} [internally] (in|into) [ratio [of]] {ratio} [ratio]",
        lambda context, curve, ratio: call("along", *_ends(context, curve), ratio),
    ),
)

meanings("axis", {"x|first|horizontal": 0, "y|second|vertical": 1})


def _coordinate(_: Context, axis: int, point: Term) -> Term:
    return (x_of, y_of)[axis](point)


rules(
    "coordinates",
    ("{axis} (coordinates?|values?) [(of|for) {points}]",
     lambda context, axis, points=None: [_coordinate(context, axis, one) for one in points or the_points(context)]),
    ("coordinates of {points}", lambda _, points: [part(one) for one in points for part in (x_of, y_of)]),
)  # fmt: skip


def _distance(context: Context, a: Term | Curve | None = None, b: Term | Curve | None = None) -> Term:
    ends = [that_point(context) if a is None else a, b]
    terms = [end if isinstance(end, Term) else line_of(context, end) for end in ends if end is not None]
    return call("distance", *terms)


define("distance", "[new|resulting|euclidean|shortest|perpendicular] [line] (distance|separation)")
rules("place", ("{point}", itself), ("{curve}", itself, 1))
rules(
    "quantity",
    ("<distance> [{ends}]", lambda context, ends=None: call("distance", *(ends or _implied_ends(context)))),
    ("<distance> (between|from|of) {a:place} (and|to|from) {b:place}", _distance, 0.5),
    ("<distance> (from|to) {b:place}", _distance, 1),
    ("{a:point} s <distance> (from|to) {b:place}", _distance),
    ("[length|distance] [of] {two_labels}", lambda context, two_labels: call("distance", *map(context.point, two_labels))),
    ("horizontal (distance|separation) {ends}", lambda _, ends: build.absolute(x_of(ends[1]) - x_of(ends[0]))),
    ("vertical (distance|separation) {ends}", lambda _, ends: build.absolute(y_of(ends[1]) - y_of(ends[0]))),
    ("{axis} (coordinate|value) (of|for|at) {point}|{point} s {axis} (coordinate|value)", _coordinate),
    ("{axis} coordinate", lambda context, axis: _coordinate(context, axis, that_point(context)), 2),
    ("abscissa of {point}", "x_of(point)"),
    ("ordinate of {point}", "y_of(point)"),
    ("(sum|total) of [all] {coordinates}", lambda _, coordinates: build.add(*coordinates)),
    ("product of [all] {coordinates}", lambda _, coordinates: build.mul(*coordinates)),
    ("(mean|average) of [all] {coordinates}", lambda _, coordinates: build.add(*coordinates) * Fraction(1, len(coordinates))),
    ("(largest|greatest|maximum|highest) [of] {coordinates}", lambda _, coordinates: build.greatest(*coordinates)),
    ("(smallest|least|minimum|lowest) [of] {coordinates}", lambda _, coordinates: build.least(*coordinates)),
)  # fmt: skip


def _ask_points(context: Context, points: list[Term]) -> None:
    for point in points:
        context.ask(point, label=point.atom if len(points) > 1 and point.op == "name" else None)


def _ask_distance(context: Context, ends: list[Term]) -> None:
    context.last_quantity = call("distance", *ends)
    context.ask(context.last_quantity)


rules(
    "asked",
    ("[[new|final|resulting] <where> [{pair}] (of|for)] {point}", lambda context, point, pair=0: context.ask(point)),
    ("[[new|final|resulting] <where> (of|for)] {points}", _ask_points, 1),
    ("{point} s [new] <where>", lambda context, point: context.ask(point)),
    ("[new|final|resulting] <where>", lambda context: context.ask(that_point(context)), 2),
    ("[all] possible (<where>|points) (of|for) {point}", lambda context, point: context.ask(Solutions(point))),
    ("quadrant (of|for|containing|that contains) {point}", lambda context, point: context.ask(call("quadrant", point))),
    ("quadrant (in which|where) {point} <lies>", lambda context, point: context.ask(call("quadrant", point))),
    ("vector {vector}", lambda context, vector: context.ask(vector)),
)  # fmt: skip
rules(
    "vector",
    ("{two_labels}", lambda context, two_labels: call("vector", *map(context.point, two_labels))),
    ("from {a:point} to {b:point}", "vector(a, b)"),
    ("{pair}", itself),
)
rules(
    "request",
    ("where (is|are|does|do|will|would) {points} [<lies>|land|end up]", _ask_points),
    ("[at] (what|which) <where> (is|does) {point} [<lies>|have] [at]", lambda context, point: context.ask(point)),
    ("how far [apart] (are|is it) [between] {ends:two_points} [apart|from (each other|one another)]", _ask_distance),
    ("how far is it {ends}", _ask_distance),
    ("how many <units> (apart are|separate) {ends:two_points}", _ask_distance),
    ("how (far|many <units>) [away|apart] (is|would|will) {a:place} [be|lie] [away] from {b:place} [be]",
     lambda context, a, b: context.ask(_distance(context, a, b))),
    ("[in] (which|what) quadrant (is|does|contains|would|will) {point} [<lies>] [in]",
     lambda context, point: context.ask(call("quadrant", point))),
    ("(add|add up|sum) [all] {coordinates}", lambda context, coordinates: context.ask(build.add(*coordinates))),
)  # fmt: skip

# A predicate gives the condition under which it is true of a point.
Predicate = Callable[[Term], Term]
meanings("quadrant", {
    f"quadrant ({numeral}|{number})|({ordinal}) quadrant": build.word(numeral.upper())
    for number, (numeral, ordinal) in enumerate(
        (("i", "first|1st"), ("ii", "second|2nd"), ("iii", "third|3rd"), ("iv", "fourth|4th")), 1
    )
})  # fmt: skip
meanings("direction", {
    "[to] right|rightwards?|east": (1, 0), "[to] left|leftwards?|west": (-1, 0),
    "up|upwards?|north|above": (0, 1), "down|downwards?|south|below": (0, -1),
})  # fmt: skip
rules(
    "step",
    (
        "{size:expression} [<units>] {direction}|{direction} [by] {size:expression} [<units>]",
        lambda _, size, direction: size * build.tuple_of(*direction),
    ),
)
rules("steps", ("{step} [[and] {steps}]", lambda _, step, steps=ORIGIN: step + steps))
rules("point", ("[<point> [<that> <lies>]] {steps} [of|from] {point}", "point + steps", 1))


def _on(_: Context, curve: Curve) -> Predicate:
    return lambda point: curve.contains(point)


def _at_distance(context: Context, size: Term, place: Term | Curve) -> Predicate:
    return lambda point: build.eq(_distance(context, point, place), size)


def _equidistant(context: Context, points: list[Term]) -> Predicate:
    def test(point: Term) -> Term:
        first, *others = (call("squared_distance", point, one) for one in points)
        if not others:
            raise context.error("two points are needed in")
        return build.all_of(*(build.eq(first, other) for other in others))

    return test


def _divides(context: Context, curve: Curve, ratio: Term) -> Predicate:
    return lambda point: build.eq(point, call("along", *_ends(context, curve), ratio))


rules(
    "predicate",
    ("(<lies> [at]|(has|have|with) <where>|represents|marks|shows|gives|matches|corresponds to) {point}",
     lambda _, point: lambda one: build.eq(one, point)),
    ("([<lies>] (on|along)|belongs? to) {curve}", _on),
    ("[<lies>] (inside|within) [of] {curve}", lambda _, curve: lambda one: call("inside", one, curve.term)),
    ("[<lies>] outside [of] {curve}",
     lambda _, curve: lambda one: build.negate(build.any_of(call("inside", one, curve.term), curve.contains(one)))),
    ("[<lies>] in {quadrant}", lambda _, quadrant: lambda one: build.eq(call("quadrant", one), quadrant)),
    ("[<lies>] [at] [distance [of]] {size:quantity} [away] from {place}", _at_distance),
    ("[<lies>] (equidistant|equally far|same distance) from {points}", _equidistant),
    ("[<lies>] (on same line (as|with)|collinear with|in line with|aligned with) {points}",
     lambda _, points: lambda one: call("collinear", *points, one)),
    ("<dividing> {curve} [internally] (in|into) [ratio [of]] {ratio} [ratio]", _divides),
    ("bisects {curve}", lambda context, curve: lambda one: build.eq(one, _midpoint(context, _ends(context, curve)))),
    ("(has|have|with|whose) {axis} (coordinate|value) [of|<is>] {quantity}",
     lambda context, axis, quantity: lambda one: build.eq(_coordinate(context, axis, one), quantity)),
    ("(has|have|with) {sign} {axis} (coordinates?|values?)",
     lambda context, sign, axis: lambda one: sign(_coordinate(context, axis, one))),
    ("[<is>|do|does] not {predicate}", lambda _, predicate: lambda one: build.negate(predicate(one))),
    ("{a:predicate} (and|[and] <that>) {b:predicate}", lambda _, a, b: lambda one: build.all_of(a(one), b(one))),
    ("{a:predicate} {b:predicate}", lambda _, a, b: lambda one: build.all_of(a(one), b(one)), 3),
)  # fmt: skip


@rule("condition", "{points} [all] {predicate}")
def _holds_of(context: Context, points: list[Term], predicate: Predicate) -> Term:
    if not context.asking:
        context.notes.setdefault("subjects", set()).update(point.atom for point in points if point.op == "name")
        context.last_point = points[-1]
    return build.all_of(*map(predicate, points))


def _collinear(context: Context, points: list[Term], **_: object) -> Term:
    if len(points) < 3:
        raise context.error("three points are needed for", "missing_object")
    return call("collinear", *points)


define("in_line", "collinear|[<lies>] (on|in|along) [one|same|single|common] line|form line|aligned|line up")
rules(
    "condition",
    ("{points} [all] [<is>] <in_line> ['(' [<yes_no> they|that is|meaning] [all] <in_line> ')']", _collinear),
    ("{a:point} and {b:point} [<is>] {d:quantity} apart", "distance(a, b) = d"),
    ("{a:point} [<is>] (closer|nearer) to {b:point} than [it is] to {c:point}", "distance(a, b) < distance(a, c)"),
    ("{a:point} {b:point}", "a = b", 8),
)
rules(
    "statement",
    ("(using|with|taking|take|use|treat) {a:point} as {b:point}", lambda context, a, b: context.state(build.eq(a, b))),
)


@rule("point", "<point> [<that>] {predicate}", cost=1.5)
def such_a_point(context: Context, predicate: Predicate) -> Term:
    point = context.unknown_point()
    context.state(predicate(point))
    return point


@rule("asked", "[<where> of] [all] points [<that>] {predicate}", cost=1)
def _all_such_points(context: Context, predicate: Predicate) -> None:
    if context.picture is not None:
        raise context.error("cannot tell whether only marked points are meant by", "ambiguous")
    point = build.tuple_of(build.name(context.fresh("x")), build.name(context.fresh("y")))
    context.ask(Solutions(point, where=predicate(point)))


@rule("asked", "[<where> of] (other|missing|second) (endpoint|end point|end) [{label}]")
def _other_end(context: Context, label: str | None = None) -> None:
    ends = context.notes.get("endpoints", set()) - context.introduced
    if label is None and len(ends) != 1 and "other end" not in context.notes:
        raise context.error("cannot tell which point is meant by", "missing_object")
    context.ask(context.notes.get("other end") or context.point(label or next(iter(ends))))


define("one_end", "(one|first) (endpoint|end point|end) [of [line] segment]|endpoint")
define("its_middle", "(midpoint|mid point) [of [line] segment]")


@rule(
    "statement",
    "[[line] segment has] <one_end> [<is>] [at] {end:point} ['.'|and] <its_middle> [<is>] [at] {middle:point}",
    "[[line] segment has] <its_middle> [<is>] [at] {middle:point} ['.'|and] <one_end> [<is>] [at] {end:point}",
    "{middle:point} is <its_middle> ['.'|and|with] <one_end> [<is>] [at] {end:point}",
    cost=-2,
)
def _half_a_segment(context: Context, end: Term, middle: Term) -> None:
    other = context.notes["other end"] = context.unknown_point()
    context.state(build.eq(call("midpoint", end, other), middle))
