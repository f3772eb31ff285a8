"""Points: how they are named and placed, their coordinates, and the distances between them."""

from __future__ import annotations

from fractions import Fraction

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.english.tokens import Token, labels_in
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import ORIGIN, Curve, line_of, x_of, y_of
from reasoner.adapters.plane.phrases.base import define, itself, meanings, rule, rules, terminal
from reasoner.adapters.plane.phrases.images import now
from reasoner.adapters.plane.phrases.referents import ends_of, implied_ends, referent, that_point, the_points
from reasoner.adapters.plane.phrases.roles import Roles
from reasoner.facts import Point, Solutions, Value

define("point", "[center|grid] (point|dot)|vertex|corner|ordered pair")
define("points", "[end|dot|grid] (points|dots)|vertices|corners|endpoints|ordered pairs")
define("where", "[x and y] coordinates?|ordered pairs?|positions?|locations?|coordinate pair")
define("lies", "<is>|lies?|lying|sits?|falls?|[<is>] (located|situated|placed|positioned|found|<seen>)")


def _placing(token: Token) -> tuple[str, Term] | None:
    """A formula such as `A = (1, 2)`."""
    if token.term is None or token.term.op != "eq":
        return None
    name, pair = token.term.args
    is_pair = pair.op == "tuple" and len(pair.args) == 2
    return (name.atom, pair) if is_pair and name.op == "name" and labels_in(name.atom) else None


terminal("placing", _placing)
terminal("any_point", lambda token: (token.term == build.tuple_of(build.name("x"), build.name("y"))) or None)


@rule("placed", "[<point>] {label} [at|'='|(with|having) <where>|located at] {pair}", cost=-1)
def _place(context: Context, label: str, pair: Term) -> Term:
    context.state(Point(label, *pair.args))
    context.introduced.add(label)
    point = context.last_point = context.point(label)
    if point not in context.listed_points:
        context.listed_points.append(point)
    return point


@rule("statement", "[[{count}] (<points>|<point>) [<is>]] {pairs:pair+}", cost=1)
def _list_points(context: Context, pairs: list[Term], count: int = 0) -> None:
    context.listed_points += pairs
    context.unused.update(dict.fromkeys(pairs, context.span))
    context.last_point = pairs[-1]


def _use(context: Context, points: list[Term], **_: object) -> None:
    """Points that are singled out are the ones that "the distance" or "the slope" is then about."""
    if len(points) == 2:
        context.kept(Roles).ends = points
    if len(points) == 1 and points[0].op == "name":
        context.last_point = points[0]
    for point in points:
        if point.op == "tuple":
            _list_points(context, [point])


rules("placed", ("[<point>] {placing}", lambda context, placing: _place(context, *placing), -1))
rules(
    "statement",
    ("[[{count}] <points> [are]] {placed+} [are [{count}] <points>|<is> <seen>|is <point>]", None),
    ("[<point>] {label} (<lies> [at]|(has|have) <where>|is <point> [with <where>]) {pair}", _place, -2),
    ("<where> of [<point>] {label} <is> {pair}", _place, -2),
    ("(plot|mark|draw|graph|look at|consider|observe) {points}", _use),
    ("{points} <is> (<seen>|given|known) [(for|on) {curve}]", _use),
    (
        "([together] with|using|use|given|from|for|based on|read) [<where> of] {points} [<seen>|as reference"
        " [points]] [to]",
        _use,
        1,
    ),
)
rules(
    "point",
    ("[<point>|center] {label}", lambda context, label: now(context, context.point(label))),
    ("{placed}", itself),
    ("[<point>] [at|with <where>] {pair}", itself),
    ("(position|location|place) of {point}", itself, 2),
    ("origin [{pair}]", lambda _, pair=ORIGIN: pair),
    ("it|(this|that) <point>|<point>", that_point, 2),
)


def _them(context: Context) -> list[Term]:
    return list(map(build.name, context.labels)) if len(context.labels) > 1 else the_points(context)


def _endpoints(context: Context, curve: Curve | None = None) -> list[Term]:
    return ends_of(context, curve or referent(context, "segment"))


rules(
    "points",
    ("[[{count}] <points>] {all:point+}", lambda _, all, count=0: all),
    ("[all [of]|each of] [{count}] <points>", lambda context, count=None: the_points(context, count), 1),
    ("(each|every) <point>|pair of points", the_points, 1),
    ("them|they", _them, 1),
    ("[two] (endpoints|end points|ends) [of {curve}]", _endpoints),
)
rules(
    "two_points",
    ("[[two] <points>] {a:point} (and|',') {b:point}", lambda _, a, b: [a, b]),
    ("[two] <points>|them|they|[each] pair of points", lambda context: the_points(context, 2), 1),
    ("[two] (endpoints|end points|ends) [of {curve}]", _endpoints),
)
# The two ends of a stretch, however they are given.
rules(
    "ends",
    ("(between|of|for|joining|connecting|through|using) {ends:two_points}", itself),
    ("[between] {a:point} to {b:point}|from {a:point} (and|to|toward) {b:point}", lambda _, a, b: [a, b]),
    ("(of|for|along|on|over) {curve}", ends_of, 0.5),
    ("(over|on|across|for|in) interval {ends}|(moving|going|when moving|as you move|as we move) {ends}", itself),
)


@rule("statement", "(between {ends:two_points}|[moving|going] from {a:point} (to|toward) {b:point}) ','", cost=1)
def _stretch_comes_first(context: Context, ends: list[Term] | None = None, **both: Term) -> None:
    context.kept(Roles).ends = ends or [both["a"], both["b"]]
    context.unused["ends"] = context.span


meanings("axis", {"x|first|horizontal": 0, "y|second|vertical": 1})


def coordinate(_: Context, axis: int, point: Term) -> Term:
    return (x_of, y_of)[axis](point)


@rule("coordinates", "{axis} (coordinates?|values?) [(of|for|across) {points}]")
def _coordinates(context: Context, axis: int, points: list[Term] | None = None) -> list[Term]:
    return [coordinate(context, axis, one) for one in points or the_points(context)]


rules("coordinates", ("coordinates of {points}", lambda _, points: [of(one) for one in points for of in (x_of, y_of)]))


def distance(context: Context, b: Term | Curve, a: Term | Curve | None = None) -> Term:
    ends = (that_point(context) if a is None else a, b)
    return call("distance", *(end if isinstance(end, Term) else line_of(context, end) for end in ends))


def _length(context: Context, two_labels: list[str]) -> Term:
    return call("distance", *(now(context, context.point(label)) for label in two_labels))


def _separation(context: Context, axis: int, ends: list[Term] | None = None) -> Term:
    return build.absolute(coordinate(context, axis, call("vector", *(ends or implied_ends(context)))))


def _mean(_: Context, coordinates: list[Term]) -> Term:
    return build.add(*coordinates) * Fraction(1, len(coordinates))


define("distance", "[new|resulting|euclidean|shortest|perpendicular|direct] [line] (distance|separation) [d]")
rules("place", ("{point}", itself), ("{curve}", itself, 1))
rules(
    "quantity",
    ("<distance> [{ends}]", lambda context, ends=None: call("distance", *(ends or implied_ends(context)))),
    ("<distance> (between|from|of) {a:place} (and|to|from) {b:place}", distance, 0.5),
    ("<distance> (from|to) {b:place}", distance, 1),
    ("{a:point} s <distance> (from|to) {b:place}", distance),
    ("[length|distance|measure] [of] {two_labels}", _length),
    ("{axis} (distance|separation) [{ends}]", _separation),
    ("{axis} (coordinate|value) (of|for|at) {point}|{point} s {axis} (coordinate|value)", coordinate),
    ("{axis} coordinate", lambda context, axis: coordinate(context, axis, that_point(context)), 2),
    ("abscissa of {point}", "x_of(point)"),
    ("ordinate of {point}", "y_of(point)"),
    ("(sum|total|sum total) [of] [all [of]] {coordinates}", lambda _, coordinates: build.add(*coordinates)),
    ("product of [all] {coordinates}", lambda _, coordinates: build.mul(*coordinates)),
    ("(mean|average) [of] [all] {coordinates}", _mean),
    ("(largest|greatest|maximum|highest) [of] {coordinates}", lambda _, coordinates: build.greatest(*coordinates)),
    ("(smallest|least|minimum|lowest) [of] {coordinates}", lambda _, coordinates: build.least(*coordinates)),
)


def _ask_point(context: Context, point: Term, **_: object) -> None:
    # In "the midpoint of A, B and C", C is no second thing to find.
    before = context.queries[-1] if context.queries else None
    if isinstance(before, Value) and before.source.span and before.quantity.op != "name" and len(context.words) == 1:
        gap = context.question.text[before.source.span[1] : context.span[0]]
        if point.op in ("tuple", "name") and not gap.replace("and", "").strip(" ,"):
            raise context.error("cannot tell what to do with")
    context.ask(point)


def _ask_points(context: Context, points: list[Term], **_: object) -> None:
    for point in points:
        context.ask(point, label=point.atom if len(points) > 1 and point.op == "name" else None)


def _ask_quadrant(context: Context, point: Term) -> None:
    context.ask(call("quadrant", point))


def _ask_distance(context: Context, ends: list[Term] | None = None, **places: Term | Curve) -> None:
    context.last_quantity = call("distance", *ends) if ends else distance(context, **places)
    context.ask(context.last_quantity)


define("its_place", "[new|final|resulting] <where>")
rules(
    "asked",
    ("[[{any_point}] <its_place> [{any_point}] (of|for)] {point}", _ask_point),
    ("[[{any_point}] <its_place> [{any_point}] (of|for)] {points}", _ask_points, 1),
    ("{point} s <its_place>", lambda context, point: context.ask(point)),
    ("<its_place>", lambda context: context.ask(that_point(context)), 2),
    ("[all] possible (<where>|points) (of|for) {point}", lambda context, point: context.ask(Solutions(point))),
    ("quadrant (of|for|containing|that contains) {point}|quadrant (in which|where) {point} <lies>", _ask_quadrant),
    ("vector {vector}", lambda context, vector: context.ask(vector)),
)
rules(
    "vector",
    ("{two_labels}", lambda context, two_labels: call("vector", *map(context.point, two_labels))),
    ("(from|[that|which] (takes|maps|sends|moves|carries|taking|mapping)) {a:point} to {b:point}", "vector(a, b)"),
    ("{pair}", itself),
)
rules(
    "request",
    ("where (is|are|does|do|will|would) {points} [<lies>|land|end up]", _ask_points),
    ("[at] (what|which) <where> (is|does) {point} [<lies>|have] [at]", lambda context, point: context.ask(point)),
    ("how far [apart] (are|is it) [between] {ends:two_points} [apart|from (each other|one another)]", _ask_distance),
    ("how far is it {ends}|how many <units> (apart are|separate) {ends:two_points}", _ask_distance),
    (
        "how (far|many <units>) [away|apart] (is|would|will) {a:place} [be|lie] [away] from {b:place} [be]",
        _ask_distance,
    ),
    ("[in] (which|what) quadrant (is|does|contains|would|will) {point} [<lies>] [in]", _ask_quadrant),
    (
        "(add|add up|add together|sum|sum up|total) [all [of]] {coordinates}|what do {coordinates} (add up|sum) to",
        lambda context, coordinates: context.ask(build.add(*coordinates)),
    ),
)


@rule("mention", "[<point>|endpoint|center] {label}")
def _mention_point(context: Context, label: str) -> None:
    context.point(label)
    context.kept(Roles).mentions.setdefault(label, context.span)


@rule("mention", "[line|<segment>|vector|arrow] {two_labels}")
def _mention_ends(context: Context, two_labels: list[str]) -> None:
    for label in two_labels:
        _mention_point(context, label)


# Words that only name again what the rest of the question is about. That they do is checked at the end.
rules("statement", ("[of|for|on|along|with|in|at|using|about|around] {mention}", None, 12))
