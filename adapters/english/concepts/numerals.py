"""New numbers that are made of a row's digits."""

from __future__ import annotations

from functools import partial

import attrs

from reasoner._terms import Term, build
from reasoner._terms.number_words import SMALL_NUMBERS, whole_number
from reasoner.adapters.english.concepts.shared import FIGURE, LEAST, MOST, pair
from reasoner.adapters.english.discourse import Context
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several

NUMERALS = _L = Lexicon()
SIZED = f"[possible] [({'|'.join(f'{at}|{SMALL_NUMBERS[at]}' for at in range(2, 10))}) digit] number"
NUMERAL = Slot("card whole", "of on in _ do", whole=True, implied=True)


def digit_terms(context: Context, it: Meaning) -> list[Term]:
    return [one.term for one in context.things(context.digits_of(context.single(it)))]


def numeral(digits: list[Term]) -> Term:
    """Return the number that these digits write, the highest first."""
    return build.add(*(10**place * one for place, one in enumerate(reversed(digits))))


def _reversed(context: Context, it: Meaning) -> Term:
    if any(one.at < context.node.at and not one.has("shown") for one in context.node.descriptions):
        raise context.error("only all the digits can be reversed, unlike in", "unsupported")
    return numeral(digit_terms(context, it)[::-1])


def _swapped(context: Context, it: Meaning, digits: list[Term], other: Term | None = None) -> Term:
    row, (first, second) = digit_terms(context, it), pair(context, [*digits, *filter(None, [other])])
    if first not in row or second not in row:
        raise context.error("say by their places which digits are meant in")
    return numeral([{first: second, second: first}.get(digit, digit) for digit in row])


def _replaced(context: Context, it: Meaning, old: Term, new: Term) -> Term:
    if not {old, new} <= set(map(build.number, range(10))):
        raise context.error("one digit can be put in place of another, unlike in")
    return numeral([build.ite(build.eq(digit, old), new, digit) for digit in digit_terms(context, it)])


def formed(context: Context, it: Meaning) -> Term:
    """Return the number that some of the digits make, in the order in which they stand."""
    kind = attrs.evolve(context.kind(it), plural=True)
    if len(kind.domain.members()) < 2:
        raise context.error("several digits are needed for")
    number = build.ZERO
    for digit, met in attrs.evolve(kind, count=size_said(context) or kind.count).candidates():
        number = build.ite(met, 10 * number + context.number(digit), number)
    return number


def size_said(context: Context) -> int | None:
    """Return the 3 of a phrase that has `SIZED`'s "three-digit" in it."""
    words = context.node.words
    said = words[words.index("digit") - 1] if "digit" in words else ""
    return whole_number(said) if said.isdigit() or said in SMALL_NUMBERS else None


def _has_no_leading_zero(context: Context) -> Term:
    if not any(getattr(one.concept.means, "func", None) is _arranged for one in context.nodes):
        raise context.error("cannot tell which number is meant by", "missing_object")
    return build.TRUE


def _arranged(context: Context, way: int) -> Term:
    """Return the greatest (1) or least (-1) number that the digits make. It cannot begin with a zero."""
    row = context.digits_of(context.single(context.default(NUMERAL) or Several([]))).members
    digits, size = [one.term for one in row], len(row)
    if count := size_said(context):
        Kind(Domain(context, "digit", row), True, count=count).exists()
    counts = [build.count(*(build.le(least, one) for one in digits)) for least in range(1, 10)]
    worths = [10**at for at in range(size)][::-way]
    total = build.add(
        *(build.ite(build.lt(at, count), worth, 0) for count in counts for at, worth in enumerate(worths))
    )
    first = build.least(*(build.ite(build.eq(one, 0), 9, one) for one in digits))
    swaps = (build.ite(build.eq(counts[0], at + 1), first * (worths[-1] - worth), 0) for at, worth in enumerate(worths))
    return total if way > 0 else build.add(total, *swaps)


_DIGITS = Slot("digit", "_", many=True, whole=True, needed=True)
_L.feature(
    "reverse~ [order of] (digits|number) | reverse of [digits]"
    " | digits [[on|of] (abacus|number)] [are|were] (reversed|in reverse [order]|backward|backwards)"
    " | number with digits (reversed|in reverse [order])"
    " | (number|digits) [in picture] (in reverse [order]|backwards|reversed|from right to left)",
    NUMERAL,
    "number",
    _reversed,
    traits="verb does",
)
_L.thing(
    "reversed",
    "number",
    lambda _, it: numeral(it[::-1]),
    it=Slot("digit", "< be", many=True, needed=True),
    traits="does",
    cost=0.5,
)
_L.feature(f"{SIZED} [that] [is] (formed|made) (by|from|of)", _DIGITS, "number", formed, cost=-0.5)
_L.thing(
    "as (one|an single|an) [whole] 'number'",
    "number",
    lambda _, it: numeral(it),
    it=Slot("digit", "<", many=True, needed=True),
    cost=-1,
)
_WITHIN = attrs.evolve(NUMERAL, markers="of in")
_L.thing(
    "swap~ | interchange~ | exchange~ | switch~",
    "number",
    _swapped,
    digits=Slot("digit", "_ < be", many=True, needed=True),
    other=Slot("digit", "with"),
    it=_WITHIN,
    traits="does",
)
_L.thing(
    "(two|2) digits [are|were] (swapped|interchanged|exchanged|switched|reversed)",
    "number",
    lambda context: numeral(pair(context, digit_terms(context, context.meant(NUMERAL)))[::-1]),
    traits="does",
)
_L.thing(
    "(replace~|change~) (every|each) [digit]",
    "number",
    _replaced,
    old=FIGURE,
    new=Slot("figure", "with by to into", needed=True),
    it=_WITHIN,
    traits="does",
)
_USING = (
    "[possible] [that] [can] [be] [formed|made] (using|from|with|by (rearranging|arranging|using)) [each of"
    "|all [of]] (digits|them) [each] [only] [once]"
)
for _best, _way in ((MOST, 1), (LEAST, -1)):
    _L.thing(
        f"{_best} {SIZED} {_USING} | (rearrange~|arrange~"
        f"|use~) [all] digits [each] [once] to {_best} {SIZED} [possible]",
        "number",
        partial(_arranged, way=_way),
        traits="does",
        cost=-1,
    )
_L.thing(
    "(rearrange~|arrange~|put~|write~|sort~|order~) digits (in (descending|decreasing) order|from (largest"
    "|greatest) to (smallest|least)) [and (write|read) them [as] [one|single] number]",
    "number",
    partial(_arranged, way=1),
    traits="does sorts falls",
    cost=-1,
)
for _best, _way in ((MOST, 1), (LEAST, -1)):
    _L.thing(
        f"(form|make|build|create) {_best} {SIZED} [possible|you can]"
        f" | using all digits [once each|without repetition] [','] (write|find) {_best} {SIZED}",
        "number",
        partial(_arranged, way=_way),
        traits="asks",
        cost=-1.5,
    )
_L.convention("using (each|every|all) [of] digit [[only] once] | using each [value] [only] once")
_L.thing("(it|number) (can|may|must) not (begin|start) with (0|zero)", "truth", _has_no_leading_zero, cost=-2)
_L.link("", "without (repetition|repeating [any] [digit])")
