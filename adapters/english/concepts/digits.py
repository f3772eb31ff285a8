"""Digits in a row, for the scenes that have them."""

from __future__ import annotations

from functools import partial

import attrs

from reasoner._terms import Term, build
from reasoner._terms.grammar import parse
from reasoner.adapters.english.concepts.arithmetic import LISTED
from reasoner.adapters.english.concepts.picking import counted_from, nth
from reasoner.adapters.english.concepts.shared import pair
from reasoner.adapters.english.discourse import Context
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Meaning


def _remainder(context: Context, it: Meaning, part: str) -> Term:
    division = context.node.filling("it")[0]
    if division.words[0][:5] != "divid":
        raise context.error("a division is needed in")
    a, b = (context.number(context.single(context.value(division.filling(name)[0]))) for name in "ab")
    return build.substitute(parse("mod(a, b)" if part == "remainder" else "(a - mod(a, b))/b"), {"a": a, "b": b})


def _digit_terms(context: Context, it: Meaning) -> list[Term]:
    return [one.term for one in context.things(context.digits_of(context.single(it)))]


def _numeral(digits: list[Term]) -> Term:
    return build.add(*(10**place * one for place, one in enumerate(reversed(digits))))


def _reversed(context: Context, it: Meaning) -> Term:
    return _numeral(_digit_terms(context, it)[::-1])


def _swapped(context: Context, it: Meaning, digits: list[Term]) -> Term:
    row, (one, other) = _digit_terms(context, it), pair(context, digits)
    if one not in row or other not in row:
        raise context.error("say by their places which digits are meant in")
    return _numeral([{one: other, other: one}.get(digit, digit) for digit in row])


def _end_digit(context: Context, it: Meaning, place: int) -> Term:
    return _digit_terms(context, it)[place]


def _median(_: Context, it: list[Term]) -> Term:
    def kth(place: int) -> Term:
        """Return the greatest one that no more than `place` others are below."""
        return build.greatest(
            *(build.ite(build.le(build.count(*(build.lt(other, one) for other in it)), place), one, 0) for one in it)
        )

    return (kth(len(it) // 2) + kth((len(it) - 1) // 2)) / 2


PLACES = {
    "thousandth": -3, "hundredth": -2, "tenth": -1, "one | unit": 0, "ten": 1, "hundred": 2, "thousand": 3,
    "ten thousand": 4, "hundred thousand | lakh": 5, "million": 6,
}  # fmt: skip
IN_A_ROW = Lexicon()
_NUMERAL = Slot("card whole", "of on in _ do", whole=True, implied=True)
IN_A_ROW.selector(
    "leftmost | left most | left [hand] | far left | farthest [to] left | [at|on] [far|extreme] left [end]",
    "digit card",
    partial(nth, place=0),
    traits="alone",
)
IN_A_ROW.selector(
    "rightmost | right most | right [hand] | far right | farthest [to] right | [at|on] [far|extreme] right [end]",
    "digit card",
    partial(nth, place=-1),
    traits="alone",
)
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
IN_A_ROW.thing(
    "number [that] [come~] [just|right] before", "number", "a - 1", a=Slot("number", needed=True), topic="card"
)
IN_A_ROW.thing(
    "number [that] [come~] [just|right] after | next number after",
    "number",
    "a + 1",
    a=Slot("number", needed=True),
    topic="card",
)
_REVERSED = (
    "reverse~ [order of] (digits|number) | reverse of [digits]"
    " | digits [are] (reversed|in reverse [order]|backward|backwards)"
    " | (number|digits) (in reverse [order]|backwards|reversed|from right to left)"
)
IN_A_ROW.feature(_REVERSED, _NUMERAL, "number", _reversed, traits="verb does")
IN_A_ROW.link("be", "(obtained|got|found|formed|made) (by|on|when|if) | you get (by|when|if)")
for _part in ("remainder", "quotient"):
    IN_A_ROW.feature(
        _part, Slot("number", "when if on of after", whole=True, needed=True), "number", partial(_remainder, part=_part)
    )
IN_A_ROW.feature("median", LISTED, "number", _median)
IN_A_ROW.feature("(end~|finish~) (with|in)", _NUMERAL, "number digit", partial(_end_digit, place=-1), traits="verb")
IN_A_ROW.feature("(begin~|start~) with", _NUMERAL, "number digit", partial(_end_digit, place=0), traits="verb")
IN_A_ROW.feature(
    "number [that] [is] (formed|made) (by|from|of)",
    Slot("digit", "_", many=True, needed=True),
    "number",
    lambda _, it: _numeral(it),
    cost=-0.5,
)
IN_A_ROW.feature(
    "digit sum | digital sum", _NUMERAL, "number", lambda context, it: build.add(*_digit_terms(context, it)), cost=-0.5
)
IN_A_ROW.feature(
    "digit product", _NUMERAL, "number", lambda context, it: build.mul(*_digit_terms(context, it)), cost=-0.5
)
IN_A_ROW.thing(
    "swap~ | interchange~ | exchange~ | switch~",
    "number",
    _swapped,
    digits=Slot("digit", many=True, needed=True),
    it=attrs.evolve(_NUMERAL, markers="of in"),
    traits="does",
)
IN_A_ROW.link("", "original | (what|find|write) [is] (new|resulting) number | what number (do|will|would) you get")
for _words, _test in (("ascending|increasing", build.le), ("descending|decreasing", lambda a, b: build.le(b, a))):
    IN_A_ROW.modifier(
        f"in ({_words}) order", "digit", lambda _, it, test=_test: build.all_of(*map(test, it, it[1:])), traits="joint"
    )
IN_A_ROW.thing(
    "reversed",
    "number",
    lambda _, it: _numeral(it[::-1]),
    it=Slot("digit", "< be", many=True, needed=True),
    traits="does",
    cost=0.5,
)
IN_A_ROW.thing(
    "how (much|many) [more] [is|are|do] (needed|required|need) to (make|get|reach)"
    " | what (must|should) be added to [number|it] to (make|get|reach)",
    "number",
    lambda context, a: a - context.number(context.single(context.meant(_NUMERAL))),
    a=Slot("figure", needed=True),
    traits="asks",
)
