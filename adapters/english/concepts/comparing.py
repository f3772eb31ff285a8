"""What can be said of numbers."""

from __future__ import annotations

from reasoner._terms import Term, build
from reasoner.adapters.english.concepts.shared import BESIDES, BOUNDED, LEFT_NUMBER, LESS, MORE, NUMBER, either, pair
from reasoner.adapters.english.discourse import Context
from reasoner.adapters.english.lexicon import ANY, Lexicon, Slot
from reasoner.adapters.english.things import Kind, Thing, Values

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


def _besides(_: Context, it: Term, other: list[Term]) -> Term:
    """What is left out by its name or place is that one alone, and not all that are equal to it."""
    return build.all_of(
        *(build.truth(it != one) if one.op == "name" and it.op == "name" else build.ne(it, one) for one in other)
    )


def _distinct(context: Context, it: list[Term]) -> Term:
    return build.distinct(*it)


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
_L.relation("above | over", "number", "number", "it > other")
_L.relation("below | under", "number", "number", "it < other")
_L.modifier(f"or {MORE} | or above", "number", "it >= a", a=LEFT_NUMBER)
_L.modifier(f"or {LESS} | or below", "number", "it <= a", a=LEFT_NUMBER)
_L.modifier("[strictly] between", "number", _between, other=Slot("number", many=True, needed=True), cost=0.4)
_SIDES = either(f"{MORE} [than]", f"{LESS} [than]", "equal [to]", "same as", "above", "below")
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
    lambda _, it: build.all_of(*(build.eq(it[0], one) for one in it[1:])) if it[1:] else build.FALSE,
    traits="joint after",
    cost=0.3,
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
_L.modifier(
    f"{BESIDES} | besides",
    "number point",
    _besides,
    other=Slot("number point", many=True, needed=True),
    traits="narrows",
)
SHOWN = (
    "(shown|drawn|plotted|graphed|marked|labeled|lettered|indicated|visible|pictured|displayed|depicted|sketched"
    "|annotated|highlighted|given|provided|illustrated|written|listed)"
)
_L.modifier(
    f"[one of (which|them) is] [not [yet] [been]] {SHOWN} [(in|on) (graph|sketch|plot)]",
    ANY,
    None,
    traits="shown",
    cost=0.2,
)
_L.glue("visible graphed labeled")
