"""What can be said of where a point is."""

from __future__ import annotations

from functools import partial
from typing import Any

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.english.concepts.shared import LEFT_NUMBER, either, pair, within
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Domain, Kind, Meaning, Thing
from reasoner.adapters.plane.concepts.points import PLACE
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import CURVES, FUNCTION, Curve, Function, x_of, y_of
from reasoner.adapters.plane.root_sets import through

LEXICON = _L = Lexicon()
# The signs of x and y in each quadrant.
_SIGNS = {"I": (1, 1), "II": (-1, 1), "III": (-1, -1), "IV": (1, -1)}


def _equidistant(context: Context, it: Term, other: list[Any]) -> Term:
    first, *others = (call("squared_distance", it, getattr(one, "term", one)) for one in other)
    if not others:
        raise context.error("two points are needed in")
    return build.all_of(*(build.eq(first, one) for one in others))


def _collinear(context: Context, it: list[Term], other: list[Term] | None = None) -> Term:
    if len(points := [*(other or ()), *it]) < 3:
        raise context.error("three points are needed for", "missing_object")
    return call("collinear", *points)


def _beside(context: Context, it: Any, other: Any, axis: int, way: int) -> Term:
    of = (x_of, y_of)[axis]
    if isinstance(it, Curve):
        x = build.name(it.variable if isinstance(it, Function) else "x")
        it = build.tuple_of(x, context.passed(it, FUNCTION).at(x))
    if not isinstance(other, Curve):
        return build.lt(0, way * (of(it) - of(other)))
    if other.sort == "function":
        return build.lt(0, way * (y_of(it) - call(other.name, x_of(it)))) if axis else build.FALSE
    foot = call("foot", it, other.term)
    return build.lt(0, way * (of(it) - of(foot)))


def _is_beyond(_: Context, it: Term, other: Term | Curve, a: Term, way: int) -> Term:
    """Return the condition that a point is so far straight above (1) or below (-1) a point or a line."""
    start = build.tuple_of(x_of(it), y_of(it) - way * a)
    return other.contains(start) if isinstance(other, Curve) else build.eq(it, other + build.tuple_of(0, way * a))


def _satisfies(context: Context, it: Term, other: Term) -> Term:
    if other.names.isdisjoint("xy") or (
        it.names & {"x", "y"} and it != build.tuple_of(build.name("x"), build.name("y"))
    ):
        raise context.error("cannot understand")
    return build.substitute(other, {"x": x_of(it), "y": y_of(it)})


def _is_within(_: Context, it: Term, other: Term | Curve, bound: Term) -> Term:
    return within(call("distance", it, other.term if isinstance(other, Curve) else other), bound)


def _is_nearer(context: Context, it: Term, other: Term | Curve, than: Term | Curve, way: int) -> Term:
    """In "A is nearer to B than to C", the places differ. In "A is nearer to B than C", it is A and C that do."""
    place, rival = (one.term if isinstance(one, Curve) else one for one in (other, than))
    is_place = isinstance(than, Curve) or context.node.filling("than")[0].gap.has("to", "from")
    theirs = call("distance", it, rival) if is_place else call("distance", rival, place)
    return build.lt(way * call("distance", it, place), way * theirs)


def _whereabouts(_: Context, it: Term, other: Curve) -> Term:
    return build.ite(
        other.contains(it),
        build.word("on"),
        build.ite(call("inside", it, other.term), build.word("inside"), build.word("outside")),
    )


def _quadrants(context: Context) -> Kind:
    return Kind(Domain(context, "quadrant", [Thing("word", build.word(one), label=one) for one in _SIGNS]), False)


def _empty_quadrant(context: Context) -> Kind:
    def is_empty(quadrant: Thing) -> None:
        each = (build.ne(call("quadrant", one.term), quadrant.term) for one in context.all_points())
        context.claim(build.all_of(*each))

    return _quadrants(context).where(is_empty)


def _missed_quadrant(context: Context, it: Curve, miss: Term) -> Kind:
    """A slanting line misses the quadrant that its slope leads away from, on the other side of the origin."""
    line = context.passed(it, FUNCTION)
    slope, height = line.at(1) - line.at(0), line.at(0)

    def is_missed(quadrant: Thing) -> None:
        across, up = _SIGNS[str(quadrant.label)]
        context.claim(build.all_of(build.le(across * up * slope, 0), build.le(up * height, 0)))

    context.doubts.append(context.error("more than one quadrant is missed by", "ambiguous"))
    return _quadrants(context).where(is_missed)


def _on(context: Context, it: Meaning, other: Curve) -> Term | None:
    return through(context, other, it)


_ROUND = "polygon circle ellipse"
_L.relation("on | along | belong~ to | satisfy~", "point", CURVES, _on, cost=0.1, traits="whole")
_L.thing(
    "(its|the) (circumference|boundary)", "circle", lambda context: context.curve_meant(frozenset({"circle"})), cost=1
)
_L.modifier(
    "(does|will|would) (it|line|curve|graph) ((pass|go) through|hit|contain)",
    "point",
    lambda context, it: _on(context, it, context.curve_meant(frozenset({"line", "function", "circle"}))),
    traits="whole after",
)
_L.relation("inside [of] | within | in interior of", "point", _ROUND, "inside(it, other)")
_L.relation("in", "point", _ROUND, "inside(it, other)", cost=1.3)
_L.relation("outside [of]", "point", _ROUND, "not inside(it, other) and not on(it, other)")
_L.relation(either("inside [of]", "outside [of]", "on"), "point", _ROUND, _whereabouts, traits="choice")
for _words, _axis, _way in (
    ("above", 1, 1),
    ("below | beneath | underneath", 1, -1),
    ("[to] right of", 0, 1),
    ("[to] left of", 0, -1),
):
    _L.relation(
        _words, "point function" if _axis else "point", "point line function", partial(_beside, axis=_axis, way=_way)
    )
for _words, _way in (("over", 1), ("under", -1)):  # these oftener mark a move: "the image under it"
    _L.relation(_words, "point function", "line function", partial(_beside, axis=1, way=_way), cost=1.2)
_L.relation("[away] from", "point", PLACE, "distance(it, other) = a", a=LEFT_NUMBER)
_L.relation(
    "[away] from | of",
    "point",
    PLACE,
    _is_within,
    bound=Slot("bound", "<", needed=True),
)
_L.relation(
    "satisfy~ | with | where | for which | have | has", "point", "truth", _satisfies, cost=0.9, traits="restricts"
)
_L.link("and", "as [it is] from")
_L.modifier("in any [of] [four] quadrant", "point", "x_of(it) * y_of(it) != 0")
_L.modifier("in (no|none of) [four] quadrant", "point", "x_of(it) * y_of(it) = 0")
for _words, _way in (("above", 1), ("below | beneath", -1)):
    _in_line = f"x_of(it) = x_of(other) and {_way} * (y_of(it) - y_of(other)) > 0"
    _L.relation(f"(directly|vertically|straight) ({_words})", "point", "point", _in_line)
    _L.relation(
        f"[directly|vertically|straight] ({_words})",
        "point",
        "point line",
        partial(_is_beyond, way=_way),
        a=Slot("figure units", "<", needed=True),
    )
_L.thing("at distance of", "number units", "a", a=Slot("figure units", needed=True), cost=1)
_L.modifier("on (either|an|any|one of) [coordinate] axis", "point", "x_of(it) * y_of(it) = 0")
_L.modifier("on neither [of] axis", "point", "x_of(it) * y_of(it) != 0")
for _own, _other in (("x", "y"), ("y", "x")):
    for _sign, _test in (("positive", ">"), ("negative", "<")):
        _L.modifier(
            f"on {_sign} [(part|side|half|direction) of] {_own} axis",
            "point",
            f"{_other}_of(it) = 0 and {_own}_of(it) {_test} 0",
        )
_L.modifier(
    "apart",
    "point",
    lambda context, it, a: build.eq(call("distance", *pair(context, it)), a),
    a=LEFT_NUMBER,
    traits="joint",
)
_L.modifier(
    "apart",
    "point",
    lambda context, it, bound: within(call("distance", *pair(context, it)), bound),
    bound=Slot("bound", "<", needed=True),
    traits="joint",
    cost=-0.5,
)
_L.modifier(
    "equidistant | (equally|as) (far|distant) [away] | (same|equal) distance [away]",
    "point",
    _equidistant,
    other=Slot(PLACE, "from to between", many=True, needed=True),
)
_L.relation(
    "(same distance|as far) [away] from",
    "point",
    "point",
    "squared_distance(it, other) = squared_distance(rival, other)",
    rival=Slot("point", "as", needed=True),
)
for _words, _way in (("(closer|nearer) to", 1), ("farther [away] from", -1)):
    _L.relation(_words, "point", PLACE, partial(_is_nearer, way=_way), than=Slot(PLACE, "than to from", needed=True))
_IN_LINE = (
    "collinear | (on|in|along|belong~ to|(joined|connected) by) [one|same|single|common] (line|row)"
    " | (form~|make~) line | aligned | line~ up"
)
_L.modifier(f"({_IN_LINE}) ['(' [do] they [lie] ({_IN_LINE}) ')']", "point", _collinear, traits="joint")
_L.modifier(
    "non collinear | noncollinear", "point", lambda context, it: build.negate(_collinear(context, it)), traits="joint"
)
_L.modifier(
    _IN_LINE,
    "point",
    lambda context, it, other: _collinear(context, [it], other),
    other=Slot("point", "with as to", many=True, needed=True),
)
_L.thing(
    "[one|single|same] line [be] [pass~|go~|goes] through",
    "truth",
    _collinear,
    it=Slot("point", many=True, needed=True),
    cost=1.6,
)
_L.thing(
    "[through|in] (which|what) quadrant does",
    "word",
    _missed_quadrant,
    it=Slot("line", needed=True),
    miss=Slot("miss", needed=True),
    traits="asks",
)
_L.thing(
    "which quadrant (does not (contain|have) [any|an] [of]|(contains|has) (no|none of))"
    " [plotted|marked|labeled] points",
    "word",
    _empty_quadrant,
    traits="asks",
)
_L.detail("(not|never) (pass~|go|enter|cross|lie) [through|into|in]", "miss", lambda _: Thing("miss", build.TRUE))
_L.feature("lies in '___' [quadrant]", Slot("point", "<", needed=True), "word", "quadrant(it)", traits="asks")
_L.feature("quadrant", Slot("point", "of be do through where in", implied=True), "word", "quadrant(it)")
for _number, (_numeral, _ordinal) in enumerate(
    (("i", "first|1st"), ("ii", "second|2nd"), ("iii", "third|3rd"), ("iv", "fourth|4th")), 1
):
    _L.modifier(
        f"quadrant ({_numeral}|{_number}) | ({_ordinal}|{_numeral}) quadrant",
        "point",
        f'quadrant(it) = "{_numeral.upper()}"',
        traits="after",
        cost=-0.3,
    )
