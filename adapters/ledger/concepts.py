"""What a question can say and ask about a row of digits."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import attrs

from reasoner._terms import Term, build
from reasoner._terms.number_words import SMALL_NUMBERS
from reasoner.adapters.english.concepts import COMMON
from reasoner.adapters.english.concepts.digits import IN_A_ROW, PLACES
from reasoner.adapters.english.concepts.numerals import SIZED, formed, size_said
from reasoner.adapters.english.concepts.picking import nth
from reasoner.adapters.english.concepts.shared import FIGURE, NUMBER, pair
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.states import IS, SAYS
from reasoner.adapters.english.things import Domain, Kind, Meaning, Thing

if TYPE_CHECKING:
    from reasoner.adapters.english.trees import Node
    from reasoner.adapters.ledger.reading import LedgerReader

LEDGER = _L = Lexicon(COMMON, IN_A_ROW)


def _digits(context: LedgerReader, it: Meaning | None = None) -> Kind:
    if it is not None and it is not context.whole_number:
        raise context.error("only the digits in the picture can be meant by", "unsupported")
    return Kind(Domain(context, "digit", context.digits), context.node.many)


@attrs.define(eq=False)
class Summed(Domain):
    """The digits, for a phrase that asks for one number about those which the rest of the question keeps."""

    summary: Callable[[Kind], Term] = attrs.field(kw_only=True)


def _asked_about(context: LedgerReader) -> list[Node]:
    """Return the descriptions of a phrase that must have some, and must be what is asked for."""
    if not (context.node.parent and context.node.parent.concept.role == "request" and context.node.descriptions):
        raise context.error("cannot understand")
    return context.node.descriptions


def _summed(context: LedgerReader, summary: Callable[[LedgerReader, Kind], Term], *, is_clear: bool) -> Kind:
    context.doubts.append(context.error("cannot tell which digits are meant by", "ambiguous"))
    if not is_clear:
        raise context.doubts[-1]
    digits = Summed(context, "digit", context.digits, summary=partial(summary, context))
    return Kind(digits, True, count=size_said(context))


def _remaining(context: LedgerReader) -> Kind:
    """Return the digits that are left once some are taken away, to be read as a number."""
    return _summed(context, formed, is_clear=all(one.has("narrows") for one in _asked_about(context)))


def _chance(context: LedgerReader) -> Kind:
    """Return the digits that meet one condition, to be taken as a share of them all."""
    said = _asked_about(context)
    if not context.mentions("random", "randomly"):
        raise context.error("say that a digit is picked at random, for", "missing_object")
    return _summed(context, _share, is_clear=len(said) == 1 and not said[0].has("narrows"))


def _lacking(*words: str) -> Callable[[LedgerReader], bool]:
    return lambda context: not context.mentions(*words)


def _share(context: LedgerReader, digits: Kind) -> Term:
    return digits.size().term / len(context.digits)


def _number(context: LedgerReader) -> Meaning:
    is_one_of_them = context.node.many or any(one.concept.role == "selector" for one in context.node.descriptions)
    if is_one_of_them and any(one.concept.sorts == {"whole"} for one in context.node.descriptions):
        raise context.error("cannot go through all the numbers in", "unsupported")
    return _digits(context) if is_one_of_them else context.whole_number


def _whole_number(context: LedgerReader) -> Thing:
    if context.node.role == IS and context.node.lead.has("a") and context.node.descriptions:
        raise context.error("cannot understand")  # "the sum is an odd number" speaks of no second number
    return context.whole_number


def _equal_to(context: LedgerReader, a: Term) -> Kind:
    if context.node.words == ["ones"] and any(one.at + 1 == context.node.at for one in context.node.filling(SAYS)):
        return _digits(context)  # "the remaining ones" are no 1s
    return Kind(Domain(context, "digit", context.digits), True).where(lambda one: context.claim(build.eq(one.term, a)))


def _at(context: LedgerReader, a: Term) -> Meaning:
    place = int(a.atom) - 1 if a.atom else len(context.digits)
    return nth(context, _digits(context), place)


def _where(context: LedgerReader, value: Term, values: Sequence[Term], name: str, way: int = 0) -> Thing:
    """Return the one of `values` that goes with the place of a digit, or with a place beside it."""
    found = context.unknown("number", name)
    places = [at for at in range(len(values)) if 0 <= at + way < len(values)]
    is_own = [at for at in places if context.digits[at].term == value]
    context.define(
        found,
        [(build.eq(context.digits[at].term, value), Thing("number", values[at + way])) for at in is_own or places],
    )
    return found


def _beside(context: LedgerReader, a: Term, way: int) -> Thing:
    if context.node.parent and context.node.parent.many:
        raise context.error("cannot understand")
    return _where(context, a, [one.term for one in context.digits], "the digit", way)


def _is_beside(context: LedgerReader, it: Term, other: Term, way: int) -> Term:
    """Return the condition that a digit is anywhere before (-1) or after (1) another."""
    digits = [one.term for one in context.digits]
    if it not in digits or not (context.node.filling("ends") or (context.node.parent and context.node.parent.many)):
        raise context.error("cannot understand")
    at = context.kept((context.node, other), lambda: _position(context, other).term)
    return build.lt(0, way * (digits.index(it) + 1 - at))


def _is_between(context: LedgerReader, it: Term, ends: list[Term]) -> Term:
    """Return the condition that a digit stands between two others. "Between 2 and 7", with no "the", is of values."""
    if any(one.has("most", "least", "ranks") for one in context.node.walk()):
        raise context.error("cannot tell whether places or values are meant in", "ambiguous")
    first, last = pair(context, ends)
    orders = ((_is_beside(context, it, first, way), _is_beside(context, it, last, -way)) for way in (1, -1))
    return build.any_of(*(build.all_of(*both) for both in orders))


def _position(context: LedgerReader, it: Term, way: int = 1) -> Thing:
    return _where(context, it, [build.number(at + 1) for at in range(len(context.digits))][::way], "the position")


def _frequency(context: LedgerReader, digit: Term) -> Term:
    return build.count(*(build.eq(one.term, digit) for one in context.digits))


def _occurs(context: LedgerReader, it: Term, a: Term) -> Term:
    if any(one.has("distinct") for one in context.node.top.walk()):
        raise context.error("cannot tell what is taken", "ambiguous")  # "list each different digit once"
    return build.eq(a, _frequency(context, it))


def _commonest(context: LedgerReader, it: Meaning) -> Kind:
    return attrs.evolve(context.kind(it), plural=False).ranked(lambda one: _frequency(context, one.term), 1)


_DIGIT = "(digit|numeral|figure|character|position|place)"
_L.noun(
    f"{_DIGIT} | score | (single|one|1) digit (number|value|integer)",
    "number digit",
    _digits,
    it=Slot("whole", "of in do", whole=True),
)
_L.noun(
    f"{SIZED} [that] (remain~|[is] left [over])",
    "number digit",
    _remaining,
    traits="many",
    cost=-1,
)
_L.noun("(probability|chance) [that|of] (it|digit|getting|picking)", "number digit", _chance)
_L.convention(
    "([one of] [two|three|four|five|six] digit) (pick~|chosen|select~) [at] (random|randomly)",
    "(one|single) digit each | each single digit | put (them|digits) in order [of size]",
)
_L.noun("number | integer | value", "number digit whole", _number, cost=0.1, traits="vague")
_L.proviso("random | randomly", "only a probability can be asked of what is", _lacking("probability", "chance"))
_L.proviso("put (them|digits) in order", "say in which order to", _lacking("median"))
_L.thing(
    "[as (one|single)] [whole] 'number' [formed|made] | pin | [postal|zip] code | handwriting",
    "number whole",
    _whole_number,
    cost=0.3,
)
_L.modifier(
    "digit",
    "whole",
    lambda context, it, a: Kind(Domain(context, "digit", context.digits), True, count=int(a.atom)).exists(),
    a=Slot("count", "<", needed=True),
    traits="adjective",
)
_L.thing(f"[{_DIGIT} (at|in)] (position|place) [number]", "number", _at, a=Slot("count", needed=True))
# Among cards or options, the "right" one would be the correct one.
_L.selector("right", "digit", partial(nth, place=-1), traits="before")
_L.link("", "counting from left | [and] (starting|start) (at|from|with) 1")
_L.feature("value", Slot("number", "of", needed=True), "number", "it", traits="view", topic="digit", cost=1)
_L.feature("mode", Slot("digit", "of", whole=True, implied=True), "number", _commonest)
for _value, _word in enumerate(SMALL_NUMBERS[:10]):
    _plural = f"{_word}{'e' * (_value == 6)}s"
    _L.thing(
        f"{_value}s | {_value} s | {_plural}", "number digit", partial(_equal_to, a=build.number(_value)), traits="many"
    )
_L.thing("occurrences of", "number digit", _equal_to, a=Slot("number", needed=True), traits="many")
_TIMES = Slot("number", "_ do be", needed=True)
_L.thing(
    "how (many times|often) [(does|is) (digit|number)]",
    "number",
    lambda context, a: _equal_to(context, a).size(),
    a=_TIMES,
    traits="asks",
)
_L.thing("number of times [digit]", "number", lambda context, a: _equal_to(context, a).size(), a=_TIMES)
_ONES = "'ones' | one s | unit"  # "one digit" is any
for _words, _power in PLACES.items():
    if _power >= 0:
        _L.thing(
            f"[digit (at|in)] ({_words if _power else _ONES}) [s] (digit|place|position)",
            "number",
            lambda context, it=None, power=_power: nth(context, _digits(context, it), ~power),
            it=Slot("whole", "of in", whole=True),
        )
_L.thing(
    "[come~] [just|right] before | precede~ | [to] left of",
    "number digit",
    partial(_beside, way=-1),
    a=NUMBER,
    traits="verb",
)
_L.thing(
    "[come~] [just|right] after | follow~ | [to] right of",
    "number digit",
    partial(_beside, way=1),
    a=NUMBER,
    traits="verb",
)
_L.relation("[come~] before | precede~ | [to] left of", "digit", "number", partial(_is_beside, way=-1), cost=0.6)
_L.relation("[come~] after | follow~ | [to] right of", "digit", "number", partial(_is_beside, way=1), cost=0.6)
_L.modifier("between the", "digit", _is_between, ends=Slot("number", many=True, needed=True))
_L.thing(
    "how long",
    "number",
    lambda context, it: build.number(len(context.digits)),
    it=Slot("whole", "be", needed=True),
    traits="asks",
)
_L.modifier(
    "missing | absent", "number", lambda context, it: build.eq(_frequency(context, it), 0), traits="after", cost=-0.5
)
_L.glue(verbs="meet")
_L.link("be finite", "stand | occupy")
_SOUGHT = Slot("number", "of be do", needed=True)
_FROM = "[','] [counting|counted|starting] from"
_L.feature(f"position [{_FROM} left [',']]", _SOUGHT, "number", _position, cost=0.3)
_L.feature(f"position {_FROM} right [',']", _SOUGHT, "number", partial(_position, way=-1))
for _side, _way in (("left", 1), ("right", -1)):
    _asked = f"(counting|starting) from {_side} [','] [in|at] (what|which) (position|place)"
    _L.feature(_asked, _SOUGHT, "number", partial(_position, way=_way), traits="asks", cost=-1)
_L.selector("most (often|frequent|frequently|common|times)", "digit", _commonest, traits="ranks")
_L.modifier("repeat~ | more than once | duplicated", "digit", lambda context, it: build.lt(1, _frequency(context, it)))
_L.modifier("times", "digit", _occurs, a=Slot("count", "<", needed=True), cost=0.5)
for _count, _word in enumerate(("once", "twice", "thrice"), 1):
    _L.modifier(f"[only] {_word}", "digit", partial(_occurs, a=build.number(_count)), traits="after", cost=0.5)
_L.modifier(
    "palindrome | palindromic | same (backwards [(as|and) forwards]|forwards (as|and) backwards|both ways)",
    "whole",
    lambda context, it: build.all_of(
        *(build.eq(a.term, b.term) for a, b in zip(context.digits, context.digits[::-1], strict=True))
    ),
)
_L.thing("what does (this|it|that) (say|read)", "number", lambda context: context.whole_number, traits="asks")
_L.thing(
    "does (this|it|that) (say|read)",
    "truth",
    lambda context, a: build.eq(context.whole_number.term, a),
    a=FIGURE,
    traits="asks opens",
    cost=-1,
)
_L.link("there", "(picture|image|photo|row|strip) (contain~|include~)")
_L.modifier("(among|one of) digits", "number", lambda context, it: build.lt(0, _frequency(context, it)), cost=1)
_L.modifier(
    "appear~ | occur~ | present",
    "number",
    lambda context, it: build.lt(0, _frequency(context, it)),
    cost=2.2,
    traits="after",
)
_L.relation(
    "contain~ | include~", "whole", "number", lambda context, it, other: build.lt(0, _frequency(context, other))
)
_L.modifier("perfect square | square number", "digit", "it = 0 or it = 1 or it = 4 or it = 9")
_L.glue(
    "handwritten individual individually separate separately single instead",
    nouns="row strip line sequence string card slip board series symbol",
)
_L.link("", "among (them|these) | (black|white|dark|gray) (strip|background|card|paper)")
