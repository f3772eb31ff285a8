"""Picking: which lettered point, and which pair of points."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

import attrs

from reasoner._runtime.errors import Span
from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, line_of, x_of, y_of
from reasoner.adapters.plane.phrases.base import define, itself, meanings, rule, rules
from reasoner.adapters.plane.phrases.images import Motion
from reasoner.adapters.plane.phrases.predicates import such_a_point
from reasoner.adapters.plane.phrases.printed import offer, read_option
from reasoner.adapters.plane.phrases.referents import the_points
from reasoner.adapters.plane.phrases.roles import Pick, Predicate, Roles
from reasoner.facts import Choose, Option, Value

MAX_COMPARED_POINTS = 30


def _candidates(context: Context, own_span: Span) -> list[Term]:
    """Lettered points that the question does not otherwise use."""
    if context.picture is not None and not context.diagram.letters.keys() <= context.labels.keys():
        return list(map(context.point, context.diagram.candidates()))
    own = (token for token in context.parse.tokens if own_span[0] <= token.span[0] < own_span[1])
    inside = {name for token in own for name in (token.term.names if token.term else token.text)}
    return [point for point in context.listed_points if point.op == "name" and point.atom not in inside]


def _is_point(term: Term) -> bool:
    moves = ("reflect", "rotate", "translate", "dilate", "midpoint", "along")
    return term.atom in moves or (term.op == "name" and (term.atom[0].isupper() or term.atom.startswith("point")))


def finish(context: Context) -> None:
    """Make options of the candidates. This comes last, as any point that the words or a caption use is none."""
    asked = [query for query in context.queries if isinstance(query, Value) and _is_point(query.quantity)]
    pick = context.kept(Roles).pick
    by_letter = context.picture and context.mentions("candidate", "candidates") and not context.mentions("coordinates")
    if pick is None and by_letter and len(asked) == 1:
        pick = Pick(asked[0].source.span or context.span)
    if pick is None:
        return
    with context.at(pick.span):
        # "Find Q. Which letter marks it?" asks one thing.
        if len(asked) == 1 and not context.mentions("coordinates"):
            context.queries.remove(asked[0])
            pick = attrs.evolve(pick, target=pick.target or asked[0].quantity)
        _pick(context, pick)


def _pick(context: Context, pick: Pick) -> None:
    target = None if pick.test else pick.target or _the_open_point(context)
    test = pick.test or (lambda one: build.eq(one, target or one))
    if context.printed and pick.among is None:
        offer(context, lambda option: test(read_option(context, option, "point")))
        context.ask(Choose())
    elif points := pick.among or _candidates(context, pick.span):
        if any(point.op != "name" for point in points):
            raise context.error("there are no lettered points to choose from, for", "missing_object")
        for point in points:
            box = context.diagram.box_of(point.atom) if context.picture else None
            context.state(Option(point.atom, test(point), group="choice", box=box))
        context.ask(Choose("choice"))
    elif context.picture is None or not context.mentions("candidate", "lettered", "letter", "which"):
        context.ask(target or such_a_point(context, test))
    else:
        raise context.error("there are no lettered points to choose from, for", "missing_object")


def _the_open_point(context: Context) -> Term:
    """For a bare "Which letter works?": the one point that has been described but not placed."""
    missing, image = context.kept(Roles).missing, context.kept(Motion).last_image
    unplaced = context.unplaced(list(map(build.name, context.labels)))
    found = [missing] if missing else unplaced or ([image] if isinstance(image, Term) else [])
    if len(found) != 1:
        raise context.error("cannot tell which point is wanted by", "missing_object")
    return found[0]


def _which(
    context: Context, predicate: Predicate | None = None, point: Term | None = None, points: list[Term] | None = None
) -> None:
    roles = context.kept(Roles)
    if roles.pick is not None and (predicate or point):
        if roles.pick.test or roles.pick.target not in (None, point):
            raise context.error("only one point can be picked in a question, and there is a second in", "unsupported")
        roles.pick = None
    roles.pick = roles.pick or Pick(context.span, predicate, point, points)


define(
    "candidate",
    "(lettered|candidate|labeled)+ [image|section|answer] [point|dot|marker|option|label|letter]|letter|label|option",
)
define(
    "one", "[one] [of] (<candidate>|point|dot|marker|[lettered|candidate|labeled] (points|candidates|options|letters))"
)
define("pick", "choose|select|pick")
define("stands_for", "(could|should|would|must|can|will) be|is|<lies> at|<represents>")
rules(
    "request",
    ("(which|what) (<one>|of following [points]|[one] of {points}) {predicate}", _which),
    ("(<pick> <one>|<ask> [which] <candidate>) [<that>] {predicate}", _which, -1),
    ("(which|what) (<one>|[one] of {points}) <stands_for> {point}", _which, -1),
    ("<pick> [<one> (for|as|at|of|[<that>] <stands_for>)] {point}", _which, -0.5),
    ("<ask> [which] <candidate> (for|as|at|of|[<that>] <stands_for>) {point}", _which, -1.5),
    ("<ask> (label|letter|name) (of|for) {point}", _which),
    ("(<pick> <one>|which <one>) [<that>] completes {curve}", lambda context, curve: _which(context), 3),
    ("(<pick>|<ask>) <candidate> {point}", _which, 1),
    ("(at|on|to) which <one> (does|is|will|would) {point} [<lies>|land|go|map]", _which),
    ("which <one> (does|will|would) {point} (land on|map to|go to|move to)", _which),
    (
        "(which|<pick>) <one> [works|fits|results|is (it|right)|(should|must|can) be (added|chosen|used|selected)"
        "|(do|should|would) you (get|choose|pick|add|reach|obtain|(arrive|land|end up) (at|on))"
        "|(does|will) it (land on|reach|become)|<represents> it]",
        _which,
        3,
    ),
    ("which <one> <stands_for> it", _which, -1),
    ("(answer|respond|reply) with <candidate>|<ask> <candidate>", _which, 3),
)

meanings("extreme", {
    "closest|nearest|closer|nearer|shortest|smallest|least|minimum|minimal": "min",
    "farthest|farther|longest|largest|greatest|maximum|maximal|most distant|most widely separated|biggest": "max",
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
    "(which|what|<ask>|<pick>) <pair> [(of|among) {points}] [<that>] [<lies>|have|has|with|are separated by]"
    " {extreme} [distance] <apart>",
    "(which|what|<ask>|<pick>) [is] {extreme} <pair> [(of|among) {points}]",
    "(of|among) {points} (which|what) <pair> [<lies>|have|has] {extreme} [distance] <apart>",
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


rules("either", ("{a:point} or {b:point}", lambda _, a, b: [a, b]))


@rule("request", "which [point] <lies> {rank} {points:either}")
@rule("request", "(which|what|<ask>|<pick>) ([other] <one>|[one] of {points}) [<that>] [<lies>|has|with] {rank}")
def _extreme_point(context: Context, rank: Rank, points: list[Term] | None = None) -> None:
    extreme, size, excluded = rank
    among = _lettered(context, [point for point in points or the_points(context) if point not in excluded])
    best = _extreme(context, extreme, {str(point): size(point) for point in among}, [])
    context.last_quantity = build.root(best) if excluded else best
