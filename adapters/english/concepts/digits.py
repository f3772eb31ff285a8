"""Digits in a row, for the scenes that have them."""

from __future__ import annotations

import math
from functools import partial

import attrs

from reasoner._terms import Term, build
from reasoner._terms.grammar import parse
from reasoner.adapters.english.concepts.arithmetic import LISTED
from reasoner.adapters.english.concepts.numerals import NUMERAL, NUMERALS, digit_terms
from reasoner.adapters.english.concepts.picking import counted_from, nth
from reasoner.adapters.english.concepts.shared import FIGURE, LEAST, LEFT_NUMBER, MOST
from reasoner.adapters.english.discourse import Context
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Meaning, Thing
from reasoner.adapters.english.tokens import Text, Token


def _remainder(context: Context, it: Meaning, part: str) -> Term:
    divisions = context.node.filling("it") or context.antecedents(frozenset({"quotient"}))
    if not (divisions and divisions[0].filling("b")):
        raise context.error("a division is needed in")
    a, b = (context.number(context.single(context.value(divisions[0].filling(name)[0]))) for name in "ab")
    return build.substitute(parse("mod(a, b)" if part == "remainder" else "(a - mod(a, b))/b"), {"a": a, "b": b})


def _end_digit(context: Context, it: Meaning, place: int) -> Term:
    return digit_terms(context, it)[place]


def _place_value(context: Context, it: Term, number: Meaning | None = None) -> Meaning | Term:
    """Return what a digit is worth. It is named by its place, or else by its value."""
    if any("rod" in one.sorts for one in context.node.filling("it")):
        raise context.error("say whether the place is meant, or the digit times its place, in", "ambiguous")
    if it.op == "number" and it.atom > 9 and "place" not in context.node.words:
        return it  # "the value of 9 × 9"
    places = context.places_of(context.single(number) if number else None, it)
    if own := [place for place, one in places.items() if one.term == it]:
        return own[0] * it
    worth = context.unknown("number", "the place value")
    context.define(worth, [(build.eq(one.term, it), Thing("number", place * it)) for place, one in places.items()])
    return worth


def _is_prime(context: Context, it: Term) -> Term:
    """Trial division is enough for a digit, a sum of digits, or a numeral of up to four."""
    is_small = all(one.op == "name" and one.atom[0] == "d" for one in (it.args if it.op == "add" else [it]))
    most = 100 if is_small else 10 ** len(digit_terms(context, Thing("number", it)))
    if most > 10_000:
        raise context.error("only a number of up to four digits can be tested with", "unsupported")
    primes = [at for at in range(2, math.isqrt(most) + 10) if all(at % one for one in range(2, at))]
    tests = (build.substitute(parse(f"it = {prime} or mod(it, {prime}) != 0"), {"it": it}) for prime in primes)
    return build.all_of(build.lt(1, it), *tests)


def _in_order(context: Context, it: list[Term]) -> Term | None:
    """Return whether they are in order. Told and not asked, it says what "first" and "last" are to mean."""
    node = context.node
    if not context.stating:
        return build.all_of(*map(build.le, *((it[1:], it) if node.has("falls") else (it, it[1:]))))

    def check() -> None:
        if node not in context.taken:
            raise context.error("cannot tell what to do with")

    context.later(check)
    return None


def _median(_: Context, it: list[Term]) -> Term:
    def kth(place: int) -> Term:
        """Return the greatest one that no more than `place` others are below."""
        return build.greatest(
            *(build.ite(build.le(build.count(*(build.lt(other, one) for other in it)), place), one, 0) for one in it)
        )

    return (kth(len(it) // 2) + kth((len(it) - 1) // 2)) / 2


def _beside_it(context: Context, it: Meaning) -> Meaning:
    """Return the neighbour of the one that was last spoken of."""
    row = attrs.evolve(context.kind(it), plural=True).all()
    known = [one for one in context.antecedents(context.node.sorts) if one.at < context.node.at and not one.many]
    terms, spoken = [one.term for one in row], [context.single(context.referent(one)).term for one in known[:1]]
    at = terms.index(spoken[0]) + (1 if "right" in context.node.words else -1) if set(spoken) & set(terms) else -1
    if not 0 <= at < len(row):
        raise context.error("cannot tell which one is meant by", "ambiguous")
    return row[at]


def _is_left(context: Context, it: Term) -> Term:
    if not context.has_phrase("narrows"):
        raise context.error("cannot tell what is taken away, for", "missing_object")
    return build.TRUE


def _is_in_unknowns(token: Token, _: Text) -> bool:
    """Return whether a formula is one in the letters that people call a number by. Those from A to H name options."""
    term = token.term
    return term is not None and term.sort == "number" and bool(term.names) and term.names <= set("NMSXnmkx")


def _unknown(context: Context, token: Token) -> Term | None:
    context.doubts.append(context.error("cannot tell what is meant by", "missing_object"))
    return token.term


PLACES = {
    "thousandth": -3, "hundredth": -2, "tenth": -1, "one | unit": 0, "ten": 1, "hundred": 2, "thousand": 3,
    "ten thousand": 4, "hundred thousand | lakh": 5, "million": 6,
}  # fmt: skip
IN_A_ROW = Lexicon(NUMERALS)
IN_A_ROW.selector(
    "leftmost | left most | left hand | far left | farthest [to] left | (at|on) [far|extreme] left [end]"
    " | (extreme left|left end)",
    "digit card",
    partial(nth, place=0),
    traits="alone",
)
IN_A_ROW.selector(
    "rightmost | right most | right hand | far right | farthest [to] right | (at|on) [far|extreme] right [end]"
    " | (extreme right|right end)",
    "digit card",
    partial(nth, place=-1),
    traits="alone",
)
IN_A_ROW.selector("left", "digit card", partial(nth, place=0), traits="before")
IN_A_ROW.modifier("left [over] | remain~", "digit", _is_left, traits="after", cost=0.3)
IN_A_ROW.proviso(
    "make | form | made | formed",
    "say of which digits a number is to be made, by",
    lambda context: (
        any(one.has("most", "least") and one.parent and one.parent.words == ["number"] for one in context.nodes)
        and not any("card" in one.sorts for one in context.nodes)
    ),
)
IN_A_ROW.literal("number", _is_in_unknowns, _unknown, traits="name", cost=-0.4)
IN_A_ROW.selector("(on|to|at) its (left|right)", "digit card", _beside_it, cost=-1)
IN_A_ROW.selector("center | [in|at] (middle|center)", "digit", partial(nth, place=None), traits="alone")
for _words, _way in (("left|start|beginning|front", 1), ("right|end|back", -1)):
    IN_A_ROW.selector(
        f"[counting|counted|starting|reading] from ({_words}) [hand] [side|end]",
        "digit card",
        partial(counted_from, way=_way),
        traits="early",
        cost=-0.5,
    )
IN_A_ROW.convention("[from] left to right", "in (row|reading) order", "side by side")
IN_A_ROW.link("be", "(found|formed|made) (by|on|when|if) | and (get|got)")
for _part in ("remainder", "quotient"):
    IN_A_ROW.feature(
        f"({_part}{' | left over' * (_part == 'remainder')}) [is left|only] [when]",
        Slot("quotient", "_ when if on of after", whole=True, implied=True),
        "number",
        partial(_remainder, part=_part),
    )
_IN = Slot("card whole", "in on of", whole=True)
IN_A_ROW.feature("place value", Slot("digit figure", "of be do", needed=True), "number", _place_value, number=_IN)
IN_A_ROW.feature(
    "value of [the] [digit]", Slot("figure", needed=True, tight=True), "number", _place_value, number=_IN, cost=-0.5
)
IN_A_ROW.feature("face value", Slot("digit figure", "of be do", needed=True), "number", "it")
IN_A_ROW.feature("median", LISTED, "number", _median)
IN_A_ROW.feature("(end~|finish~) (with|in)", NUMERAL, "number digit", partial(_end_digit, place=-1), traits="verb")
IN_A_ROW.feature("(begin~|start~) with", NUMERAL, "number digit", partial(_end_digit, place=0), traits="verb")
IN_A_ROW.feature(
    "digit sum | digital sum", NUMERAL, "number", lambda context, it: build.add(*digit_terms(context, it)), cost=-0.5
)
IN_A_ROW.feature(
    "digit product", NUMERAL, "number", lambda context, it: build.mul(*digit_terms(context, it)), cost=-0.5
)
IN_A_ROW.thing("mod | modulo | '\\bmod'", "number", "mod(a, b)", a=LEFT_NUMBER, b=FIGURE, traits="does")
IN_A_ROW.modifier("prime [number]", "number", _is_prime)
IN_A_ROW.link("", "original | (what|find|write) [is] (new|resulting) number | what number (do|will|would) you get")
for _words, _ends, _trait in (
    ("ascending|increasing", f"{LEAST} to {MOST}", ""),
    ("descending|decreasing", f"{MOST} to {LEAST}", "falls"),
):
    IN_A_ROW.modifier(
        f"[arrange~|rearrange~|put|sort~|order~] ((in|into) ({_words}) order|[in order] from {_ends})",
        "digit card whole",
        _in_order,
        traits=f"joint sorts {_trait}",
    )
IN_A_ROW.thing(
    "how (much|many) [more] [is|are|do] (needed|required|need) to (make|get|reach)"
    " | (what [number]|how much [more]) (must|should) be added to [number [shown] [on abacus]|it] to (make|get|reach)",
    "number",
    lambda context, a: a - context.number(context.single(context.meant(NUMERAL))),
    a=FIGURE,
    traits="asks",
)
IN_A_ROW.glue(verbs="sort")
IN_A_ROW.link("if when", "(leave|leaves) when")
IN_A_ROW.proviso(
    "'sort' | sorted | 'arrange'",
    "cannot tell in which order to",
    lambda context: not context.has_phrase("sorts"),
)
IN_A_ROW.feature(
    "how (far|much|many) short of",
    attrs.evolve(NUMERAL, markers="be do", whole=False),
    "number",
    "a - it",
    a=FIGURE,
    traits="asks",
)
