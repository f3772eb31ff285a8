"""What can be said of numbers."""

from __future__ import annotations

from functools import partial

import attrs

from reasoner._terms import Term, build
from reasoner.adapters.english.concepts.shared import BESIDES, BOUNDED, LEFT_NUMBER, LESS, MORE, NUMBER, either, pair
from reasoner.adapters.english.discourse import Context
from reasoner.adapters.english.lexicon import ANY, Lexicon, Slot
from reasoner.adapters.english.states import COUNTS
from reasoner.adapters.english.things import Kind, Meaning, Several, Thing, Values

LEXICON = _L = Lexicon()


def _between(context: Context, it: Term, other: list[Term]) -> Term:
    ends = pair(context, other)
    return build.all_of(build.lt(build.least(*ends), it), build.lt(it, build.greatest(*ends)))


def _such(context: Context) -> Kind:
    """Return the values of an unknown that only a noun names, as in "how many integers"."""
    names = sorted(context.text.unknowns)
    if len(names) != 1:
        raise context.error("cannot tell what is meant by", "missing_object")
    kind = Kind(Values(context, "value", [Thing("number", build.name(names[0]))]), context.node.many)
    return kind.where(lambda one: context.claim(build.is_integer(one.term)))


def _besides(context: Context, it: Term, other: Meaning) -> Term:
    """What is left out by its name or place is that one alone, and not all that are equal to it."""
    parts = [one for node in context.node.filling("other") for one in node.walk()]
    is_picked = any(one.concept.role == "selector" for one in parts)
    is_any = not is_picked and any(one.lead.has("a") or one.role == COUNTS for one in parts)
    # "The largest" may be of those that another step has left.
    is_next = is_picked and any(one.has("narrows") and one.span < context.node.span for one in context.nodes)
    if is_any or is_next or any(one.gap.has("or") for one in parts if not context.mentions("not", "without")):
        raise context.error("cannot tell which one is meant by", "ambiguous")
    is_listed = isinstance(other, Kind) and other.domain.listed and other.plural
    left_out = context.kind(other).candidates() if is_listed else [(one, build.TRUE) for one in context.things(other)]
    terms = ((context.passed(one, context.node.concept.sorts), met) for one, met in left_out)
    same = ((build.truth(it == one) if one.op == it.op == "name" else build.eq(it, one), met) for one, met in terms)
    return build.all_of(*(build.negate(build.all_of(*both)) for both in same))


def _distinct(context: Context, it: list[Term]) -> Term:
    return build.distinct(*it)


def all_equal(context: Context, it: Meaning) -> Term:
    if len(things := context.things(it)) < 2:
        raise context.error("several things are needed for")
    return build.all_of(*(context.equality(things[0], one) for one in things[1:]))


def _features(context: Context, **owners: Meaning) -> list[Thing]:
    """Return what each owner has of the feature that they are compared by."""
    feature = context.node.filling("feature")[0]
    each = (part for owner in owners.values() for part in context.parts(owner))
    return [context.single(context.feature_of(feature, one)) for one in each]


def _alike(context: Context, **owners: Meaning) -> Term:
    return all_equal(context, Several(_features(context, **owners)))


def _exceeds(context: Context, way: int, **owners: Meaning) -> Term:
    own, *others = map(context.number, _features(context, **owners))
    return build.all_of(*(build.lt(0, way * (own - one)) for one in others))


for _words, _means in {
    f"[strictly] {MORE} than | exceed~ | '>'": "it > other",
    f"[strictly] {LESS} than | '<'": "it < other",
    f"at least | {MORE} than or equal to | no {LESS} than": "it >= other",
    f"at most | {LESS} than or equal to | no {MORE} than": "it <= other",
    "same as": "it = other",
    "different from | unequal to": "it != other",
    "divisible by | multiple of | [be] (divided (exactly|evenly)|(exactly|evenly) divided) by": "mod(it, other) = 0",
}.items():
    _L.relation(_words, "number", "number", _means, cost=-0.3 * ("equal to" in _words and "un" not in _words))
for _words, _test in {
    f"{MORE} than | over": lambda a, b: build.lt(b, a), f"{LESS} than | under": build.lt,
    f"at least | no {LESS} than": lambda a, b: build.le(b, a), f"at most | within | no {MORE} than": build.le,
}.items():  # fmt: skip
    _L.detail(_words, "bound", lambda _, a, test=_test: Thing("bound", test(BOUNDED, a)), a=NUMBER)
_L.detail(f"or {LESS}", "bound", lambda _, a: Thing("bound", build.le(BOUNDED, a)), a=LEFT_NUMBER)
_L.detail(f"or {MORE}", "bound", lambda _, a: Thing("bound", build.le(a, BOUNDED)), a=LEFT_NUMBER)
_L.detail("(with no|without [leaving] [an|any]) remainder", "evenly", lambda _: Thing("evenly", build.TRUE))
_L.relation("[be] divided by", "number", "number", "mod(it, other) = 0", evenly=Slot("evenly", needed=True), cost=-1)
_L.relation("above | over", "number", "number", "it > other")
_L.relation("below | under", "number", "number", "it < other")
_L.modifier(f"or {MORE} | or above", "number", "it >= a", a=LEFT_NUMBER)
_L.modifier(f"or {LESS} | or below", "number", "it <= a", a=LEFT_NUMBER)
_L.modifier("[strictly] between", "number", _between, other=Slot("number", many=True, needed=True), cost=0.4)
_SIDES = either(f"{MORE} [than]", f"{LESS} [than]", "equal [to]", "exactly", "same as", "above", "below")
_L.relation(_SIDES, "number", "number", "compare(it, other)", "_ than to", traits="choice")
_L.feature(
    "compare~",
    Slot("number", "_", needed=True),
    "word",
    "compare(it, other)",
    other=Slot("number", "with to and", needed=True),
    traits="asks verb",
)
for _words, _means in {
    "[strictly] positive": "it > 0", "[strictly] negative": "it < 0", "non negative | nonnegative": "it >= 0",
    "non zero | nonzero": "it != 0", "non positive | nonpositive": "it <= 0", "integer | integral": "integer(it)",
    "whole [number]": "integer(it) and it >= 0", "natural [number]": "integer(it) and it > 0", "even": "mod(it, 2) = 0",
    "odd": "mod(it, 2) = 1", "non integer | fractional": "not integer(it)",
}.items():  # fmt: skip
    _L.modifier(_words, "number", _means, traits="before" if "integer |" in _words and "non" not in _words else "")
_L.modifier(either("even", "odd"), "number", 'if(mod(it, 2) = 0, "even", "odd")', traits="choice")
_L.modifier(
    either("positive", "negative", "zero"),
    "number",
    'if(it > 0, "positive", if(it < 0, "negative", "zero"))',
    traits="choice",
)
_L.noun("integer", "number", _such, "integer(it)", cost=0.1)
_L.modifier("distinct | different | unequal", "number", _distinct, traits="joint distinct")
_L.modifier("all (distinct|different)", "number", _distinct, traits="joint after")
_L.modifier(
    "'equal' | same | identical | all ('equal'|same|identical)",
    "number",
    all_equal,
    traits="joint after whole",
    cost=0.3,
)
_FEATURE, _SAME = (
    Slot("number word point", "_ a", needed=True, feature=True),
    "same | equal | identical | share~ [same]",
)
_OTHER = Slot(ANY, "as with", needed=True, whole=True)
_L.modifier(_SAME, ANY, _alike, feature=_FEATURE, other=_OTHER, traits="whole after")
_L.modifier(_SAME, ANY, _alike, feature=_FEATURE, traits="joint whole after", cost=0.1)
for _words, _way in ((MORE, 1), (LESS, -1)):
    _than = attrs.evolve(_OTHER, markers="than")
    _L.modifier(_words, ANY, partial(_exceeds, way=_way), feature=_FEATURE, other=_than, traits="whole after", cost=0.2)
for _words, _total in (
    ("add~ up to | (add|adds) to | (sum|sums) to | total", build.add),
    ("(multiply|multiplies) to", build.mul),
):
    _L.modifier(
        _words,
        "number",
        lambda _, it, a, total=_total: build.eq(total(*it), a),
        a=NUMBER,
        traits="joint after",
        cost=-1,
    )
_L.modifier(
    "differ~ by",
    "number",
    lambda context, it, a: build.eq(
        build.absolute(build.add(*(sign * one for sign, one in zip((1, -1), pair(context, it), strict=True)))), a
    ),
    a=NUMBER,
    traits="joint",
)
_LEFT_OUT = Slot("number point", many=True, whole=True, needed=True)
_L.modifier(f"{BESIDES} | besides", "number point", _besides, other=_LEFT_OUT, traits="narrows")
_L.modifier("but", "digit card root", _besides, other=_LEFT_OUT, traits="narrows", cost=1)
_L.modifier(
    "erased | deleted | removed | (rubbed|crossed|left|taken) out | covered up | ignored | excluded | omitted",
    "number point",
    _besides,
    other=attrs.evolve(_LEFT_OUT, markers="< be"),
    traits="narrows",
)
SHOWN = (
    "(shown|drawn|plotted|graphed|marked|labeled|lettered|indicated|visible|pictured|displayed|depicted|sketched"
    "|annotated|highlighted|given|provided|illustrated|written|listed|seen)"
)
_L.modifier(
    f"[one of (which|them) is] [not [yet] [been]] {SHOWN} [(in|on) (graph|sketch|plot)]",
    ANY,
    None,
    traits="shown",
    cost=0.2,
)
_L.glue("visible graphed labeled")
