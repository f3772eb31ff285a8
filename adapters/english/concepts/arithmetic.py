"""Calculations in words."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial

import attrs

from reasoner._terms import Term, build
from reasoner._terms.grammar import parse
from reasoner._terms.number_words import ORDINALS
from reasoner.adapters.english.concepts.picking import COUNTED
from reasoner.adapters.english.concepts.shared import FIGURE, LEFT_NUMBER, LESS, MORE, NUMBER, pair
from reasoner.adapters.english.discourse import Context
from reasoner.adapters.english.lexicon import ANY, Lexicon, Slot
from reasoner.adapters.english.things import Kind, Meaning, Several, Thing
from reasoner.facts import Solutions, Total

LEXICON = _L = Lexicon()


def totalled(
    context: Context, it: Meaning, combine: Callable[..., Term], nothing: int, other: Meaning | None = None, **_: Term
) -> Meaning:
    if (
        isinstance(it, Thing)
        and other is None
        and any(one.written for one in context.node.filling("it"))
        and not context.node.has("verb")
        and it.term.op == combine(*map(build.name, "ab")).op
    ):
        return it  # "the product abc"
    if other and any(one.words[0] in ("each", "every") for one in context.node.walk()):
        raise context.error("cannot do one calculation for each, as in", "unsupported")
    kind = context.kind(Several([it]) if other and isinstance(it, Thing) else it)
    if other is None and (total := kind.domain.total(kind, combine)):
        return Thing("number", total)
    if other is None and not kind.domain.is_countable and kind.plural:
        each = kind.as_query(Solutions)
        assert isinstance(each, Solutions)
        if not each.over:
            query = Total(
                each.quantity,
                each.where or build.TRUE,
                "sum" if combine is build.add else "product",
                real=context.mentions("real"),
            )
            return Thing("number", build.ZERO, query=query)
    parts = [build.ite(met, context.number(thing), nothing) for thing, met in kind.candidates()]
    parts += [context.number(thing) for thing in context.things(other)] if other else []
    if len(parts) < 2 and not isinstance(it, Kind):
        raise context.error("several numbers are needed for")
    return Thing("number", combine(*parts))


def _difference(context: Context, it: list[Term]) -> Term:
    first, second = pair(context, it)
    is_named = (
        context.node.filling("it") and context.node.filling("it")[0].lead.preposition == "of"
    ) or context.node.lead.has("its")
    return (
        first - second
        if is_named and first.op == second.op == "name" and len(first.atom) == 1
        else build.absolute(first - second)
    )


def outcome(context: Context) -> Meaning:
    """Return the result of a calculation that was called for, as in "Add 5 to it. What is the total?"."""
    for node in context.antecedents(frozenset({"number"})):
        is_asked = context.node.lead.has("then") and node.parent and node.parent.concept.role == "request"
        if is_asked or (node.parent is None and node.has("does")):
            return context.single(context.referent(node))
    raise context.error("cannot tell what is meant by", "missing_object")


def _next_step(context: Context, means: str, b: Term = build.ZERO) -> Term:
    """Return the result of going on from the number last spoken of, `a`, as in "then divide by 5"."""
    before = [one for one in context.antecedents(frozenset({"number"})) if one.at < context.node.at]
    if (last := context.referent(before[0]) if before else context.default(Slot("number"))) is None:
        raise context.error("cannot tell what is meant by", "missing_object")
    return build.substitute(parse(means), {"a": context.number(context.single(last)), "b": b})


def _excess(context: Context, it: Meaning, other: Meaning, way: int) -> Term:
    """Return by how much one number exceeds another, or after "how many", one count."""
    is_count = "much" not in context.node.words and all(isinstance(one, Kind) and one.plural for one in (it, other))
    sizes = [
        thing for one in (it, other) for thing in ([context.kind(one).size()] if is_count else context.things(one))
    ]
    first, second = pair(context, list(map(context.number, sizes)))
    if first == second and not all(one.written for one in context.node.dependents):
        raise context.error("cannot tell what is compared in")
    return way * (first - second)


def _fraction(context: Context, it: Meaning) -> Term:
    whole = context.head(context.node.filling("it")[0])
    said = [one for one in context.node.filling("it")[0].descriptions if not one.has("outer")]
    if not isinstance(it, Kind) or len(said) != 1 or context.has_phrase("narrows"):
        raise context.error("cannot tell what the whole is in")
    return (
        context.number(it.size())
        / context.number(context.kind(whole).size())
        * (1 if "fraction" in context.node.words else 100)
    )


_L.feature(
    "what (fraction|percentage|percent) of",
    attrs.evolve(COUNTED, implied=False, needed=True),
    "number",
    _fraction,
    traits="asks wh",
    cost=-2,
)
_NUMBERS = Slot("number", "of _ between", whole=True, many=True, implied=True)
for _noun, _verb, _combine, _nothing in (
    (
        "sum [total] | [grand] total [sum]",
        "add~ [up] | sum~ up | summed | summing | (total~|tot~) up | totalled | tally~ | [by] addition"
        " | (sum|total) (them|these)",
        build.add,
        0,
    ),
    ("product", "multiply~ | [by] multiplication", build.mul, 1),
):
    _total = partial(totalled, combine=_combine, nothing=_nothing)
    _L.feature(_noun, _NUMBERS, "number", _total)
    _up = {} if _nothing else {"up": Slot("particle")}
    _L.feature(_verb, _NUMBERS, "number", _total, **_up, traits="verb does", cost=0.3)
    _other = Slot("number", "by with" if _nothing else "to by with", whole=True, needed=True)
    _one = attrs.evolve(_NUMBERS, many=False, implied=False, needed=True)
    _L.feature(_verb, _one, "number", _total, other=_other, **_up, traits="verb does", cost=0.3)
_L.detail("up", "particle", lambda _: Thing("particle", build.TRUE), cost=0.5)
_L.feature("times", Slot("number", "_", whole=True, needed=True), "number", _total, traits="does", cost=3)
_L.feature(
    "add~ up to | (add|adds) to | (sum|sums) to | totals | together (make|come to)"
    " | (make|makes|come to|comes to) (altogether|together|in (all|total))",
    _NUMBERS,
    "number",
    partial(totalled, combine=build.add, nothing=0),
    traits="verb does",
    cost=-1,
)
_L.feature(
    "(multiply|multiplies) to",
    _NUMBERS,
    "number",
    partial(totalled, combine=build.mul, nothing=1),
    traits="verb does",
    cost=-1,
)
LISTED = attrs.evolve(_NUMBERS, whole=False)
_L.feature("mean | average | arithmetic mean", LISTED, "number", lambda _, it: build.add(*it) / len(it))
_L.thing("total | sum | product | difference", "number", outcome, cost=1.2)
_L.feature("range", LISTED, "number", lambda _, it: build.greatest(*it) - build.least(*it), topic="digit")
_L.feature("[positive|absolute] difference", LISTED, "number", _difference)
_L.feature("differ~", Slot("number", "<", many=True, needed=True), "number", _difference, traits="verb", cost=0.5)
_L.feature("ratio", Slot("number", "of", needed=True), "number", "it/other", other=Slot("number", "to", needed=True))
for _words, _means in {
    "plus | '+'": "a + b", "minus | less | '−'": "a - b", "times | '×'": "a*b", f"{MORE} than": "a + b",
    f"{LESS} than": "b - a",
}.items():  # fmt: skip
    _L.thing(
        _words,
        "number",
        _means,
        a=LEFT_NUMBER,
        b=NUMBER,
        traits="does" + " adds" * ("*" not in _means),
        cost=0.6 * ("than" in _words) - 0.2,
    )
for _words, _means in ((MORE, "b + a"), (LESS, "b - a")):  # after a numeral, these seldom compare
    _L.thing(
        f"{_words} than", "number", _means, a=Slot("figure", "<", needed=True), b=NUMBER, traits="does adds", cost=-0.4
    )
for _words, _means in {
    "twice | double of": "2*a", "thrice | triple of": "3*a", "half [of] | halve": "a/2", "square of": "a^2",
    "cube of": "a^3", "[positive|principal] square root of": "sqrt(a)", "cube root of": "cbrt(a)",
    "(absolute value|modulus|magnitude) of": "abs(a)",
    "(reciprocal|multiplicative inverse) of": "1/a", "(additive inverse|negative) of": "-a",
    "(negative|opposite) reciprocal of": "-1/a",
}.items():  # fmt: skip
    _L.thing(
        _words, "number", _means, a=NUMBER, traits="does", cost=1.0 * ("of" not in _words and "twice" not in _words)
    )
_L.thing("minus", "number", "-a", a=FIGURE, traits="does", cost=0.5)
_L.thing("negative", "number", "-a", a=Slot("figure", needed=True, tight=True), traits="written", cost=-0.6)
for _verb, _means in {"halve": "a/2", "double~": "2*a", "triple~": "3*a", "square~": "a^2", "cube~": "a^3"}.items():
    _L.thing(_verb, "number", _means, a=NUMBER, traits="does", cost=3)
    _L.thing(
        f"({_verb}) (the|your|this|that) (result|answer|total) | ({_verb}) it",
        "number",
        partial(_next_step, means=_means),
        traits="does step",
    )
_PASSIVE = Slot("number", "< be", needed=True)
_L.thing("doubled", "number", "2*a", a=_PASSIVE, traits="does")
_L.thing("tripled", "number", "3*a", a=_PASSIVE, traits="does")
_L.thing("subtract~ | take away", "number", "b - a", a=NUMBER, b=Slot("number", "from", needed=True), traits="does")
_L.thing("take~ | deduct~", "number", "b - a", a=NUMBER, b=Slot("number", "from", needed=True), traits="does", cost=0.8)
for _words, _means in {
    "(subtracted|taken [away]) from": "b - a",
    "added to | increased by": "a + b",
    "(decreased|reduced|diminished) by": "a - b",
}.items():
    _L.thing(_words, "number", _means, a=_PASSIVE, b=NUMBER, traits="does adds")
_L.thing("divided by | '÷'", "number quotient", "a/b", a=_PASSIVE, b=NUMBER, traits="does", cost=-0.2)
_L.thing("(multiplied|times) by", "number", "a*b", a=_PASSIVE, b=NUMBER, traits="does")
_L.thing("divide~", "number quotient", "a/b", a=NUMBER, b=Slot("number", "by", needed=True), traits="does", cost=0.5)
_THAN = {"it": Slot(ANY, "_ be do", needed=True, whole=True), "other": Slot(ANY, "than", needed=True, whole=True)}
_L.thing(f"[by] how (much|many [units]) {MORE}", "number", partial(_excess, way=1), **_THAN, traits="asks", cost=-1.5)
_L.thing(f"[by] how (much|many [units]) {LESS}", "number", partial(_excess, way=-1), **_THAN, traits="asks", cost=-1.5)
for _words, _way in (("more", 1), ("fewer | less", -1)):
    _L.thing(
        _words,
        "truth",
        lambda context, it, other, way=_way: build.lt(0, _excess(context, it, other, way)),
        **_THAN,
        cost=1,
    )
_L.thing("of", "number", "a*b", a=Slot("share", "<", needed=True), b=NUMBER, traits="does", cost=0.8)
_L.link("", "what (remains|results) | (what|that) (you|i|we) (read|got|get|found)")
_L.link("?", "(what is left|do they (make|form)) '?'")
_BY = {"it": Slot("number", "_ be do", needed=True)}
_L.thing(
    "by how (much|many units)",
    "number",
    "it - other",
    **_BY,
    other=Slot("excess", needed=True),
    traits="asks",
    cost=-2.5,
)
_L.detail(f"exceed~ | {MORE} than", "excess", lambda _, a: Thing("excess", a), a=NUMBER)
for _verb, _means in (("added to", "b - a"), ("(subtracted|taken [away]) from", "a - b")):
    _L.thing(
        f"what [number|polynomial|expression] (should|must) be {_verb}",
        "number",
        _means,
        a=NUMBER,
        b=Slot("number", "to", needed=True),
        traits="asks",
        cost=-1,
    )
_L.thing("squared", "number", "a^2", a=LEFT_NUMBER, traits="does power")
_L.thing("cubed", "number", "a^3", a=LEFT_NUMBER, traits="does power")
_L.thing("'%' | percent | per cent", "number share", "a/100", a=LEFT_NUMBER)
for _parts, _word in enumerate(("half", "third", "quarter | fourth", *ORDINALS[4:]), 2):
    _L.thing(_word, "number share", f"a/{_parts}", a=Slot("count", "<", needed=True), cost=-0.3)
    _L.thing(f"an ({_word}) of", "number", f"a/{_parts}", a=NUMBER, traits="does")
    _L.thing(_word, "share", lambda _, parts=_parts: build.number(Fraction(1, parts)), cost=1.5)
for _words, _means in (("successor", "it + 1"), ("predecessor", "it - 1")):
    _L.feature(_words, "number", "number", _means)
_L.link("be finite", "[','] [the] (result|answer) is")
for _words, _means in {
    "add [on]": "a + b", "subtract | (take|took) away": "a - b", "multiply [it|that|result] by": "a*b",
    "divide [it|that|result] by": "a/b",
}.items():  # fmt: skip
    _L.thing(_words, "number", partial(_next_step, means=_means), b=NUMBER, traits="does step", cost=1.5)
    _L.thing(_words, "number", partial(_next_step, means=_means), b=FIGURE, traits="does step", cost=0.2)
_L.link("verb", "(he|she|it|you) make (altogether|in (all|total))")
_L.link("", "one by one | one [digit|number] at [an] time | [do] you end up with")
