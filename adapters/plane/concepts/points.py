"""The points of a picture or a list: picking and counting them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import combinations

import attrs

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner._terms.number_words import ORDINALS
from reasoner.adapters.english.concepts.asking import sought
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.states import COUNTS, IS
from reasoner.adapters.english.things import Domain, Kind, Meaning, Thing
from reasoner.adapters.english.trees import is_class, is_request
from reasoner.adapters.plane.context import Context, PlaneDomain
from reasoner.adapters.plane.curves import POINT, Curve, Outline, joining, x_of, y_of
from reasoner.adapters.plane.moving import last_image
from reasoner.adapters.plane.point_context import SHOWN_POINT
from reasoner.facts import Query

LEXICON = _L = Lexicon()
Measure = Callable[[Thing], Term]
MAX_COMPARED_POINTS = 30
PLACE = "point line segment"
_FURTHER = ("other", "another", "more", "farther", *ORDINALS)
PLACE_SORTS = frozenset(PLACE.split())


@attrs.define(eq=False)
class Points(PlaneDomain):
    """Marked or listed points if `listed`, and otherwise all of the plane's. `which` narrows the marked ones."""

    listed: bool = True
    which: str = ""
    is_choice: bool = False
    own: frozenset[str] = frozenset()
    count: int | None = None

    def members(self) -> list[Thing]:
        context = self.context
        if self.is_choice:
            return candidates(context, self.own)
        if context.picture and (
            self.which == "unlettered" or (self.which == "dots" and context.diagram.has_unlettered)
        ):
            return list(map(context.pictured, context.diagram.unlettered(self.count)))
        if not (found := [one for one in context.all_points() if one.label or self.which != "lettered"]):
            raise context.error("there are no points for", "missing_object")
        return found

    def variable(self, name: str | None) -> Thing:
        if name is None and self.context.picture:
            raise self.context.error("cannot tell whether only marked points are meant by", "ambiguous")
        return (
            self.context.unknown("point", name)
            if name
            else Thing("point", build.tuple_of(build.name("x"), build.name("y")))
        )

    def holds(self, thing: Thing) -> Term:
        return build.TRUE

    def size(self, conditions: list[Term]) -> Term:
        is_open = self.which == "" and not self.context.has_phrase("shown")
        if is_open and self.context.picture and self.context.cues("any points"):
            raise self.context.error("cannot tell whether only marked points are meant by", "ambiguous")
        if self.context.asking and all(one == build.TRUE for one in conditions) and self.count is None:
            # Even a plain count rests on the facts that place the points.
            conditions = [call("on", one.term, call("segment", one.term, one.term)) for one in self.members()]
        return build.count(*conditions)

    def other(self) -> Thing | None:
        """ "The other point" is the other of those that were spoken of."""
        context = self.context
        for sort in ("crossing", "end", "corner", "root"):
            for node in context.nodes:
                if sort in node.sorts and node.concept.role == "thing" and isinstance(kind := context.head(node), Kind):
                    return kind.domain.other()
        return super().other()


def candidates(context: Context, own: frozenset[str]) -> list[Thing]:
    """Return the lettered points that the question does not otherwise use."""
    if context.picture is not None and not context.diagram.letters.keys() <= context.text.labels:
        return [Thing("point", context.point(label), label=label) for label in context.diagram.candidates()]
    found = [one for one in context.all_points() if one.label not in own]
    if not found:
        raise context.error("there are no points to choose from, for", "missing_object")
    return [attrs.evolve(one, label=one.label or str(one.term)) for one in found]


def _wants_letter(context: Context) -> bool:
    asked = (node for phrase in context.phrases if phrase.concept.role == "request" for node in phrase.filling("it"))
    if any(node.has("coordinates") for node in asked) or context.mentions("ordered"):
        return False
    is_picked = any(node.has("picks") for node in (context.node, *context.node.ancestors))
    is_picked &= not any("," in context.question.original[slice(*span)].strip(" ,") for _, span in context.printed)
    is_picked &= context.node.words != ["point"] or not any(
        "crossing" in one.sorts and context.node.top.words[0] == "at" for one in context.node.filling(IS)
    )
    is_among = context.mentions("lettered", "name") and any(node.has("moves") for node in context.nodes)
    is_told = bool(context.cues("by letter")) and not context.printed
    return is_picked or is_among or is_told or context.mentions("candidate", "candidates")


def _points(context: Context, which: str = "", it: Meaning | None = None) -> Meaning:
    node = context.node
    if any(is_class(one) and not one.dependents for one in node.filling("it")):
        it = None  # "the letter of the point" says no more than "the letter"
    own = frozenset(label for one in node.walk() for label in one.token.labels)
    is_shown = which == "lettered" or any(one.has("shown") for one in node.descriptions)
    wants_letter = which == "candidate" or _wants_letter(context)
    count = next((int(one.token.term.atom) for one in node.filling(COUNTS) if one.token.term), None)
    is_on_graph = is_shown and context.picture and not wants_letter and context.speaks_of("function")
    if (
        is_on_graph
        and not (node.parent and is_request(node.parent))
        and (node.role in ("is", "other") or not node.many)
    ):
        # The picture states every labelled point, so it only matters that there are as many as the words need.
        picks = [one for one in node.descriptions if one.role == COUNTS or one.words[-1] in _FURTHER]
        needed = [count or 1, *(ORDINALS.index(one.words[0]) + 1 for one in picks if one.words[0] in ORDINALS)]
        shown = [one for one in context.plot.markers if one.label or not context.mentions("labeled")]
        if picks and len(shown) < max(needed):
            raise context.miscount("too few points are labelled for")
        context.used.update(picks)
        return SHOWN_POINT
    if is_on_graph and not node.many:
        return SHOWN_POINT
    is_ranked = any(one.has("most", "least", "ranks") for one in node.walk())
    has_some = context.picture is not None or any(one.label not in own for one in context.listed_points(take=False))
    if wants_letter and which == "" and not (is_shown or is_ranked or node.many) and node.filling(IS):
        # With no other letters to choose from, "which point" asks for coordinates.
        letters = {*context.diagram.letters} if context.picture else context.placed
        wants_letter = bool(letters - own or (has_some and not letters) or context.printed)
    if (
        not (node.descriptions or node.many or it)
        and node.parent
        and node.parent.concept.role == "request"
        and not wants_letter
    ):
        return last_image(context) if context.has_phrase("moves") else sought(context, POINT)
    introduced = [one for one in context.antecedents(POINT) if one.concept is node.concept and one.at < node.at]
    if (
        node.lead.has("the")
        and not (it or node.many or context.picture)
        and all(one.finite for one in node.descriptions)
        and [(one.lead.has("a"), one.dependents) for one in introduced] == [(True, [])]
    ):
        return context.referent(introduced[0])  # "The x of a point is 2, and the point lies on l."
    if not (node.descriptions or wants_letter or is_shown or it) and node.lead.has("the", "that"):
        known = [
            one
            for one in context.antecedents(POINT)
            if one.many == node.many and (one.written or one.dependents) and not one.has("coordinates")
        ]
        is_place = node.words[-1] in _PLACES.split("|")
        same = [one for one in known if one.concept is node.concept]
        if same := [one for one in same if node.lead.has("that") or (is_place and one.words == node.words)]:
            return context.referent(same[0])
        if known and (not node.many or known[0].parent is None):
            return context.meant(Slot("point", many=node.many), is_pronoun=True)
        if (
            not node.many
            and all(one.at > node.at and not one.written for one in context.antecedents(POINT))
            and context.speaks_of("function")
        ):
            raise context.error("cannot tell what is meant by", "missing_object")
        if not node.many:
            return context.meant(Slot("point"))
    is_pictured = (
        context.picture is not None
        and context.asking
        and not (context.text.labels or context.curves or context.plot.strokes.traces)
    )
    wants_letter = wants_letter or (is_pictured and bool(node.descriptions) and not context.mentions("coordinates"))
    is_listed = has_some and (
        node.many
        or (count == 1 and context.picture is not None and node.words[-1] == "points")
        or is_pictured
        or wants_letter
        or is_ranked
        or is_shown
    )
    if has_some and not is_listed and context.asking:
        context.doubts.append(context.error("cannot tell whether one of the given points is meant by", "ambiguous"))
    kind = Kind(
        Points(context, "point", [], is_listed, which, wants_letter and not is_ranked and not node.many, own, count),
        node.many,
    )
    if is_ranked and own:
        kind = kind.where(lambda one: context.claim(build.truth(one.label not in own)))
    return kind.where(lambda one: context.equated(one, it)) if it else kind


def by_letter(context: Context, value: Meaning) -> Query | None:
    """Return the query for the letter of a point, where that is asked for and not its coordinates."""
    is_bare = isinstance(value, Kind) and not (value.tests or value.marks)
    if is_bare and isinstance(value, Kind) and isinstance(value.domain, Points) and value.domain.is_choice:
        missing = [
            point for curve in context.curves if isinstance(curve, Outline) for point in context.whole(curve).missing
        ]
        found = missing or context.unplaced(map(build.name, sorted(context.text.labels))) or [last_image(context).term]
        if len(found) != 1:
            raise context.error("cannot tell which point is wanted by", "missing_object")
        value = Thing("point", found[0])
    elif (
        not (isinstance(value, Thing) and value.sort == "point" and context.picture and _wants_letter(context))
        or context.diagram.letters.keys() <= context.text.labels
        or value.label in context.diagram.letters
    ):
        return None
    return context.choice([(one, build.eq(one.term, value.term)) for one in candidates(context, frozenset())])


def _pairs(context: Context, it: Meaning | None = None) -> Kind:
    points = context.things(it) if it else context.all_points()
    if len(points) > MAX_COMPARED_POINTS:
        raise context.error(f"too many points (the limit is {MAX_COMPARED_POINTS}) for", "too_large")
    if len(points) < 2 or any(one.term.op == "name" and not one.label for one in points):
        raise context.error("two or more points, each with a letter, are needed for", "missing_object")
    ends = combinations(sorted((one.term for one in points), key=str), 2)
    return Kind(
        Domain(context, "pair", [attrs.evolve(joining("segment", a, b), label=f"{a} and {b}") for a, b in ends]),
        context.node.many and "every" in context.text.words,
    )


def ranked(context: Context, kind: Kind, measure: Measure, way: int) -> Kind:
    """Return those with the greatest or least measure. Distances are compared by their squares."""

    def squared(thing: Thing) -> Term:
        term = measure(thing)
        return call("squared_distance", *term.args) if term.op == "call" and term.atom == "distance" else term

    if kind.count == 2 and "length" in context.node.sorts and not context.node.dependents[1:]:
        kind = _pairs(context, attrs.evolve(kind, count=None, plural=True))  # "between which two is it least"
    kind = attrs.evolve(kind, plural=False)
    if not kind.domain.is_countable:
        raise context.error("there are no points to choose from, for", "missing_object")
    if all(one.label is None for one in kind.domain.members()):
        labelled = [
            attrs.evolve(one, label=str(one.term)) if one.term.op == "tuple" else one for one in kind.domain.members()
        ]
        kind = attrs.evolve(kind, domain=Domain(context, "point", labelled))
    picked = kind.ranked(squared, way)
    is_distance = measure(kind.domain.members()[0]).atom == "distance"
    return attrs.evolve(picked, best=build.root(picked.best) if is_distance and picked.best else None)


def _nearest(context: Context, way: int, it: Meaning, other: Meaning | None = None) -> Meaning:
    kind = context.kind(it)
    if other is None:
        pairs = kind if kind.domain.noun == "pair" else _pairs(context, attrs.evolve(kind, count=None, plural=True))
        return ranked(context, pairs, context.number, way)
    place = context.passed(context.single(other), PLACE_SORTS)
    to = place.term if isinstance(place, Curve) else place
    if not kind.domain.listed and way < 0:
        probe = build.name("?")
        on = kind.passes(Thing("point", probe))
        if (
            on.op == "call"
            and on.atom == "on"
            and any(one.term == on.args[1] and one.sort == "line" for one in context.curves)
        ):
            return Thing("point", call("foot", to, on.args[1]))
    if kind.domain.listed and to.op == "name" and any(one.term == to for one in kind.domain.members()):
        kind = kind.where(lambda one: context.claim(build.truth(one.term != to)))  # nothing is nearest to itself
    return ranked(context, kind, lambda one: call("distance", context.passed(one, POINT), to), way)


def _outermost(context: Context, it: Meaning, of: Callable[[Term], Term], way: int) -> Meaning:
    return ranked(context, context.kind(it), lambda one: of(context.passed(one, POINT)), way)


_PLACES = "town|city|village|house|home|station|school|library|park|shop|store|hospital|museum|ship|boat|tower"
_A_POINT = f"[grid|image|section|division|answer] (point|marker|spot|place|{_PLACES})"
_L.noun(_A_POINT, "point", _points, traits="vague")
_L.noun("the cross", "point", partial(_points, which="dots"), traits="vague")
_L.noun("cross", "point", partial(_points, which="dots"), traits="vague", cost=1.2)
_L.link("", "(with|by|as) crosses | [pass~|go~] through (each|the) [given] pair of points '.'")
_L.link("have", "(identified|represented|described) by")
_L.link("noun", "(on|in) [town|city|street|treasure] map | (grid|paper) of unit squares")
_L.noun("dot [point]", "point", partial(_points, which="dots"), traits="vague")
_L.noun(
    f"(labeled|lettered|named) ({_A_POINT}|dot)",
    "point",
    partial(_points, which="lettered"),
    it=Slot("point", "for", whole=True),
)
_L.noun(
    f"(unlabeled|unlettered|unmarked|unnamed) ({_A_POINT}|dot [point])"
    " | (point|dot) (without|(with|that (have|has)) no) [an] (letter|label)",
    "point",
    partial(_points, which="unlettered"),
)
_L.noun(
    f"[labeled|lettered] candidate [{_A_POINT}|label|letter] | letter | [lettered] option",
    "point",
    partial(_points, which="candidate"),
    it=Slot("point", "for of", whole=True),
)
_L.thing(
    "pair [of points] | two [of] [labeled|lettered] points | 2 [of] [labeled|lettered] points",
    "pair",
    _pairs,
    it=Slot("point", "of among", whole=True),
    cost=1.3,
)
_L.thing("pair | two", "pair", _pairs, it=Slot("point", "of among", whole=True), cost=0.6)
_L.thing(
    "[any] (two points|pair [of points])", "pair", lambda context: attrs.evolve(_pairs(context), plural=True), cost=2
)
_APART = "[together|apart|away] [(to|from) (each other|one another)]"
_FROM = Slot(PLACE, "to from _", whole=True)
_L.selector(
    f"(closest|nearest|closer|nearer) {_APART} | (least|shortest|smallest) distance apart"
    " | separated by (least|shortest|smallest) distance"
    " | [at] (least|shortest|smallest) distance | least far [apart]",
    "point pair",
    partial(_nearest, way=-1),
    other=_FROM,
    traits="ranks alone",
)
_L.selector(
    f"(farthest|farther|most distant|most [widely] separated|most spread|most far) {_APART}"
    " | (greatest|longest|largest) distance apart | separated by (greatest|longest|largest) distance"
    " | [at] (greatest|longest|largest) distance",
    "point pair",
    partial(_nearest, way=1),
    other=_FROM,
    traits="ranks alone",
)
for _words, _of, _way in (
    ("(highest|higher) [up] | top most | topmost | uppermost | (farthest|farther) up", y_of, 1),
    ("(lowest|lower) [down] | bottom most | bottommost | lowermost | (farthest|farther) down", y_of, -1),
    ("rightmost | right most | (farthest|farther) [to] right", x_of, 1),
    ("leftmost | left most | (farthest|farther) [to] left", x_of, -1),
):
    _L.selector(_words, "point", partial(_outermost, of=_of, way=_way), traits="ranks alone")
for _words, _way in (("right", 1), ("left", -1)):
    _outer = partial(_outermost, of=x_of, way=_way)
    _L.selector(f"{_words} [hand] | on {_words}", "end crossing root", _outer, traits="ranks")
_L.cue("by letter", "'letter'")
_L.cue("any points", "(integer|integral|whole number) coordinates")
