"""What a question can say and ask about single beads."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from reasoner._terms import Term, build
from reasoner.adapters.english.concepts.digits import PLACES
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.states import COUNTS
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing
from reasoner.adapters.english.trees import is_hedged
from reasoner.facts.beads import DECKS

if TYPE_CHECKING:
    from reasoner.adapters.abacus.reading import AbacusReader

BEADS = _L = Lexicon()
ROD = "((column|rod|wire|spike) [of beads]|place|position)"
BEAM = "([center|central|middle|horizontal|reckoning|dividing] (bar|beam|crossbar|divider))"
_PUSH = "(move~|push~|pull~|slide~|slid|brought|bring~)"
MOVED = f"[{_PUSH}] [up|down] ((toward|to|at|against|touch~|next to) {BEAM}|touching it)"
# Each deck's adjectives, the side of the beam that it is on, and the way that its beads move to count.
_DECKS = {
    "upper": ("(upper|top|heaven|(five|5) [value|point|unit])", "above", f"({_PUSH} down|lowered)"),
    "lower": ("(lower|bottom|earth|(one|1) (value|point|unit))", "below", f"({_PUSH} up|raise~)"),
}


class Decks(Domain):
    """Beads, as the number that count in each deck of each rod."""

    def size(self, conditions: list[Term]) -> Term:
        if not any(one.has("counted") and not is_hedged(one) for one in self.context.nodes):
            raise self.context.error("say whether only the beads at the bar are meant by", "ambiguous")
        return build.add(*(build.ite(met, one.term, 0) for one, met in zip(self.given, conditions, strict=True)))


def _beads(context: AbacusReader, decks: tuple[str, ...] = DECKS, rod: Meaning | None = None) -> Kind:
    is_counted = any(one.words[-1] in ("many", "count", "of") for one in context.node.ancestors[:1])
    is_counted |= context.node.lead.preposition == "among"
    if any(taker is context.node and one.sentence != taker.sentence for one, taker in context.taken.items()):
        raise context.error("cannot tell which rod is meant for", "ambiguous")
    if not is_counted or context.node.filling(COUNTS):
        raise context.error("beads can only be counted, unlike", "unsupported")
    owners = [one for said in context.node.descriptions for one in said.filling("other") if "card" in one.sorts]
    board = context.single(context.value(owners[0]) if owners else context.only_board())
    each = [
        Thing("bead", rod.views[deck], views={"rod": rod.term, "card": board.term}, label=deck)
        for rod in context.rods_of(board).values()
        for deck in decks
    ]
    kind = Kind(Decks(context, "bead", each), True)
    return kind.where(lambda one: context.claim(_is_on(context, one, rod))) if rod else kind


def _is_on(context: AbacusReader, it: Thing, other: Meaning) -> Term:
    return build.truth(any(one.term in it.views.values() for one in context.things(other)))


def _is_moved(context: AbacusReader, it: Thing, deck: str) -> Term:
    """An upper bead that is up does not count, so "pushed up" is clear only of lower ones."""
    noun = context.node.parent
    if not any(one.has(deck) for one in (noun.walk() if noun else ())):
        raise context.error("say whether upper or lower beads are meant by", "ambiguous")
    return build.truth(it.label == deck)


def _is_worth(context: AbacusReader, a: Term, deck: str) -> Several:
    if a.op != "number" or a.atom.denominator != 1 or (deck == "lower" and a != build.ONE):
        raise context.error("a lower bead must be worth 1, and an upper one a whole number, not as in", "unsupported")
    context.upper_worth = int(a.atom) if deck == "upper" else context.upper_worth
    return Several([])


def _handful(context: AbacusReader, deck: str = "", a: Term = build.ONE, rest: Meaning | None = None) -> Thing:
    """Return the beads that count on some rod, with the number in each deck as a view."""
    if not deck and a != build.ZERO and context.has_decks:
        raise context.error("say whether upper or lower beads are meant by", "ambiguous")
    others = context.single(rest).views if rest else {}
    if deck in others:
        raise context.error("cannot understand")
    return Thing("handful", a, views=others | {deck or "lower": a})


def holds(context: AbacusReader, it: Meaning, a: Meaning) -> Term:
    """Return the condition that these beads of a rod count, and no others."""
    rod, beads = context.single(it), context.single(a)
    if not rod.views.keys() >= {*DECKS}:
        raise context.error("one rod is needed in")
    context.doubts.append(context.error("cannot tell whether beads are moved or described in", "ambiguous"))
    counts = (beads if beads.sort == "handful" else _handful(context, a=context.number(beads))).views
    return build.all_of(*(build.eq(rod.views[deck], counts.get(deck, build.ZERO)) for deck in DECKS))


def _placed(context: AbacusReader, a: Meaning, power: int) -> Term:
    return holds(context, context.rods_of(context.only_board()).get(Fraction(10) ** power, Several([])), a)


def _one_more(context: AbacusReader, rod: Meaning, deck: str, a: Term = build.ONE) -> Term:
    """Return the number once more beads of a rod count. There must be so many left to move."""
    board, own = context.only_board(), context.single(rod)
    place = next((place for place, one in context.rods_of(board).items() if one.term == own.term), None)
    if place is None:
        raise context.error("one rod is needed in")
    context.doubts.append(context.error("there are not so many beads left to move as in", "unsupported"))
    context.state(build.le(own.views[deck] + a, context.beads_in(deck)))
    return board.term + a * place * (context.upper_worth if deck == "upper" else 1)


def _cleared(context: AbacusReader, it: Meaning) -> Term:
    board, terms = context.only_board(), [one.term for one in context.things(it)]
    parts = [place * rod.term for place, rod in context.rods_of(board).items() if rod.term in terms]
    if len(parts) != len(terms):
        raise context.error("a rod is needed in")
    return board.term - build.add(*parts)


_WORTH = "(count~ [as|for]|worth|represent~|equal~|add~|stand~ for|value)"
_HOW_MANY, _ON_A_ROD = Slot("count", "<", needed=True), Slot("rod", "on in at", needed=True, whole=True)
_ELSEWHERE = Slot("rod", "*", whole=True)
_REST = Slot("handful", "and", needed=True, whole=True)
for _deck, (_words, _side, _way) in _DECKS.items():
    _bead = f"({_words} bead|bead {_side} ({BEAM}|it))"
    _rule = f"[each|every|one|two|four|five] [active] {_bead} [{MOVED}] [each] [is|are|has] [{_WORTH}]"
    _L.thing(_rule, "rod", partial(_is_worth, deck=_deck), a=Slot("number", "_ of", needed=True))
    _L.noun(
        f"{_words} ['(' {_words} ')'] 'beads'",
        "bead",
        partial(_beads, decks=(_deck,)),
        rod=_ELSEWHERE,
        traits=f"many {_deck}",
    )
    _L.modifier(f"[do] {_way}", "bead", partial(_is_moved, deck=_deck), traits="counted whole after")
    _some, _counting = partial(_handful, deck=_deck), f"[[are|is] ({MOVED}|{_way})]"
    for _more in ({}, {"rest": _REST}):
        _L.detail(f"{_words} [bead] {_counting}", "handful", _some, a=_HOW_MANY, **_more, cost=-1.6 * len(_more))
        _L.detail(f"(the|its) {_words} 'bead' {_counting}", "handful", _some, **_more, cost=-1.6 * len(_more))
    _L.thing(
        f"more {_words} bead [is|are] ({_way}|{MOVED})",
        "number",
        partial(_one_more, deck=_deck),
        a=_HOW_MANY,
        rod=_ON_A_ROD,
        traits="does changes",
    )
_L.noun("'beads'", "bead", _beads, rod=_ELSEWHERE, traits="many")
_L.modifier(
    f"[must|have to be] {MOVED} | active | counted | 'count'", "bead", lambda _, it: build.TRUE, traits="counted"
)
_L.modifier(
    "on | in | of", "bead", _is_on, other=Slot("rod card", needed=True, whole=True), traits="whole", topic="bead"
)
_L.detail(f"bead [{MOVED}]", "handful", _handful, a=_HOW_MANY, cost=1)
_L.detail("none | no beads", "handful", partial(_handful, a=build.ZERO), cost=1)
_L.selector("only", "handful", lambda _, it: it, traits="outer", cost=-0.1)
_L.modifier("has | have | with", "rod", holds, a=Slot("handful", needed=True, whole=True), traits="whole")
for _words, _power in PLACES.items():
    _L.thing(
        f"(on|in) ({_words}) [s] [{ROD}]",
        "truth",
        partial(_placed, power=_power),
        a=Slot("handful count", "<", needed=True, whole=True),
        topic="handful",
        cost=0.5,
    )
_L.thing(
    "clear~ [only]",
    "number",
    _cleared,
    it=Slot("rod", "_ < be", needed=True, whole=True),
    traits="does changes",
    cost=1,
)
_L.convention(
    f"[[each|every] {ROD}] [only] bead {MOVED} (active|counted|count~)",
    f"bead (active|counted|count~) [only] {MOVED}",
    f"(when|if) [it is|they are|they|it] {MOVED}",
)
