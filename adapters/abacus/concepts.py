"""What a question can say and ask about an abacus. An abacus, a card or a rod stands for the number that it shows."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import partial
from string import ascii_lowercase
from typing import TYPE_CHECKING

import attrs

from reasoner._terms import Term, build
from reasoner.adapters.abacus.beads import BEADS, ROD
from reasoner.adapters.english.concepts import COMMON
from reasoner.adapters.english.concepts.arithmetic import outcome
from reasoner.adapters.english.concepts.comparing import all_equal
from reasoner.adapters.english.concepts.digits import IN_A_ROW, PLACES
from reasoner.adapters.english.concepts.shared import FIGURE
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.states import IS
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing
from reasoner.adapters.english.tokens import Text, Token
from reasoner.facts.beads import place_text

if TYPE_CHECKING:
    from reasoner.adapters.abacus.reading import AbacusReader

ABACUS = _L = Lexicon(COMMON, IN_A_ROW, BEADS)


def _abacus(context: AbacusReader) -> Meaning:
    node = context.node
    is_picked = any(one.has("picks") for one in node.ancestors[:1])
    if len(context.boards) == 1 and not (is_picked or node.many):
        return context.as_it_stands()
    is_sought = context.asking and any(one.written == "value" and context.is_loose(one) for one in context.phrases)
    if not (node.many or node.descriptions or is_picked or is_sought):
        return context.meant(
            Slot("card"),
            is_pronoun=any(one.written or one.filling(IS) for one in context.antecedents(frozenset({"card"}))),
        )
    return Kind(Domain(context, "option", context.options), node.many)


def _options(context: AbacusReader, it: Meaning | None = None) -> Meaning:
    return it or Kind(Domain(context, "option", context.options), context.node.many)


def _beads(context: AbacusReader, it: Meaning | None = None) -> Meaning:
    if context.node.parent and context.node.parent.concept.role == "thing" and not context.node.parent.has("view"):
        raise context.error("beads cannot be counted, as in", "unsupported")
    return it or context.meant(Slot("card"))


def _picture(context: AbacusReader) -> Meaning:
    return context.boards[0] if len(context.boards) == 1 and not context.node.many else _options(context)


def _lettered(context: AbacusReader, token: Token) -> Thing:
    for option in context.options:
        if str(option.label).upper() == token.labels[0]:
            return option
    raise context.error("the picture has no abacus that is", "not_in_picture")


def _has_only_letters(token: Token, _: Text) -> bool:
    """Return whether a formula is one in the cards' letters, as "A + B" is."""
    term = None if re.fullmatch(r"\(?[A-Z][-–][A-Z]\)?", token.text) else token.term  # "A–H" lists them
    return bool(term and term.args and term.names and term.sort == "number") and all(
        len(one) == 1 and one.isupper() for one in (term.names if term else ())
    )


def _in_letters(context: AbacusReader, token: Token) -> Term:
    cards = {str(one.label).upper(): one.term for one in context.options}
    if token.term is None or not token.term.names <= cards.keys():
        raise context.error("the picture has no abacus for a letter in", "not_in_picture")
    return build.substitute(token.term, cards)


def _has_letters(context: AbacusReader, it: Meaning, last: str) -> Meaning:
    if str(context.options[-1].label).lower() != last:
        raise context.miscount(f"found {len(context.options)} options in the picture, but the question speaks of")
    return it


def _shown(context: AbacusReader, it: Meaning) -> Meaning:
    if "value" in context.node.words and any("rod" in one.sorts for one in context.node.walk()):
        raise context.error("say whether the digit is meant, or the digit times its place, in", "ambiguous")
    node = context.node
    if node.words == ["number"] and any(one.many and one.gap.preposition == "of" for one in node.filling("it")):
        raise context.error("cannot understand")  # "the number of cards" counts them
    if node.lead.has("a") and not node.dependents and node.parent and node.parent.has("does"):
        raise context.error("cannot tell which number is meant by", "unsupported")
    is_lone = not (node.words[-1].endswith("s") or node.descriptions)
    if isinstance(it, Kind) and it.domain.noun in ("rod", "digit") and it.plural and is_lone and not it.tests:
        return context.only_board()  # "the number on the rods"
    if isinstance(it, Kind):
        return attrs.evolve(it, plural=it.plural or context.node.many).mapped(_unlabelled)
    return Several(list(map(_unlabelled, it.members))) if isinstance(it, Several) else _unlabelled(it)


def _unlabelled(card: Thing) -> Thing:
    return attrs.evolve(card, label=None)


def _numbered(context: AbacusReader, places: list[Term]) -> Meaning:
    if not all(1 <= one.atom <= len(context.boards) for one in places) or len(context.boards) == 1:
        raise context.error("the picture has no abacus that is", "not_in_picture")
    cards = [context.boards[int(one.atom) - 1] for one in places]
    return Several(cards) if cards[1:] else cards[0]


def _digits(
    context: AbacusReader,
    it: Meaning,
    places: list[Term] | None = None,
    power: int | None = None,
    rod: Meaning | None = None,
) -> Meaning:
    if rod is not None:
        if isinstance(it, Kind) or {one.term for one in context.things(rod)} - {
            one.term for one in context.rods_of(context.single(it)).values()
        }:
            raise context.error("cannot understand")
        return rod
    if (
        not places
        and power is None
        and any(one.written == "value" and not one.gap.has("be", "have") for one in context.node.filling(IS))
    ):
        raise context.error("cannot understand")
    rod_names = [one.term for board in context.boards for one in context.rods_of(board).values()]
    is_rod = any("rod" in one.sorts for one in context.node.filling("it")) or getattr(it, "term", None) in rod_names
    if is_rod and not places and power is None:
        return it
    if isinstance(it, Kind) and it.plural and not places and power is None:
        is_narrowed = context.node.descriptions or any(one.descriptions[1:] for one in context.node.dependents)
        if it.tests or is_narrowed or not any(one.has("asks") for one in context.node.ancestors[:1]):
            raise context.error("ask about the digits of one abacus at a time, unlike", "unsupported")
        it = _has_rods(context, context.boards[0], build.number(len(context.places[0])))
    if isinstance(it, Kind) and it.plural:
        return it.mapped(lambda one: context.single(_digits(context, one, places, power)))
    rods = context.rods_of(context.single(it))
    wanted = [one.atom for one in places or ()] if power is None else [Fraction(10) ** power]
    if any(place not in rods for place in wanted):
        raise context.miscount(
            f"found rods for {', '.join(map(place_text, rods))} in the picture, but the question speaks of"
        )
    if not wanted:
        return Kind(Domain(context, "rod", list(rods.values())), context.node.many)
    return rods[wanted[0]] if len(wanted) == 1 else Several([rods[place] for place in wanted])


def _has_digit(context: AbacusReader, it: Meaning, a: Term, power: int) -> Term:
    return build.eq(context.single(_digits(context, it, power=power)).term, a)


def _has_same_digits(context: AbacusReader, it: Meaning, other: Meaning) -> Term:
    rows = [[one.term for one in context.rods_of(context.single(card)).values()] for card in (it, other)]
    counts = ([build.count(*(build.eq(one, digit) for one in row)) for row in rows] for digit in rows[0])
    return build.all_of(build.truth(rows[0] != rows[1]), *(build.eq(*both) for both in counts))


def _in_parts(_: AbacusReader, a: Term, power: int, rest: Term = build.ZERO) -> Term:
    return build.add(a * 10**power, rest)


def _has_rods(context: AbacusReader, it: Meaning, a: Term) -> Meaning:
    if any(len(places) != a.atom for places in context.places):
        raise context.miscount(f"found {len(context.places[0])} rods in the picture, but the question speaks of")
    return it


def _has_places(context: AbacusReader, it: Term, other: list[Term]) -> None:
    _digits(context, context.boards[0], other)


_NAME = "(abacus|soroban|suanpan|suan pan|[counting|bead] frame)"
_OWNER = Slot("card whole", "of on in do by for", whole=True, implied=True)
_CARD = "([lettered] box|option|card|board|choice|alternative|panel|diagram|picture|image|figure)"
_L.noun(
    f"({_NAME} [style])+ | {_NAME} (setting|arrangement|configuration|number|reading|value|'display')",
    "card number",
    _abacus,
)
_BEADS = "[red|orange|yellow|green|blue|purple|pink|brown] beads"
_L.link("noun", f"(by|do|with|using) {_BEADS}")
_L.link("", "(set|made) on abacus in (panel|card|box) | count beads and")
_L.link("be", "(represented|shown|given) by beads")
_L.link("be have verb", "(has|have|are) beads (set|arranged) (to|for|at) | beads [are] (set|arranged) (to|for|at)")
_L.link("be have verb", "beads (show~|represent~|display~|make~|indicate~|form~|stand for)")
_L.thing(f"set~ {_NAME} (to|at|for)", "card number", "a", a=FIGURE, traits="written")
_L.thing("bead (position|setting)", "card number", _beads, cost=0.2)
_L.noun(
    f"({_NAME} [style])+ (option|card|board|choice|diagram)+ | [answer|right] (option|card|board|choice)+",
    "card number",
    lambda context: _abacus(context) if len(context.boards) == 1 and not context.has_options else _options(context),
)
_L.thing("which 'one'", "card number", _options, traits="asks picks opens", cost=-2.5)
_L.link("on be", "[has|have] been (made|set|formed) on")
_L.noun(_CARD, "card number", _picture, cost=1.2)
_L.noun("(set|arrangement|pattern) of 'beads' | bead (arrangement|pattern) | representation", "card number", _abacus)
_L.thing(f"the {_BEADS}", "card number", _beads, it=Slot("card rod", "on of in", whole=True), cost=0.5)
_L.link(
    "",
    "(right|matching) (answer|letter|box) | is right | not (an|the) letter | ignore options [and]"
    " | expanded form [of] | [from] (four|five|six) below [it]",
)
_L.link("be have verb", "[is] worth | (goes|go) with")
for _words, _power in PLACES.items():
    if _power >= 0:
        _L.modifier(
            f"(in|at|on) ({_words}) [s] {ROD}",
            "card whole",
            partial(_has_digit, power=_power),
            a=Slot("figure", "<", needed=True),
            traits="whole",
        )
        _L.thing(f"how many ({_words})", "number", partial(_digits, power=_power), it=_OWNER, traits="asks", cost=-1.5)
        _L.thing(f"no ({_words})", "number parts", lambda _: build.ZERO, cost=0.5)
        _L.modifier(
            f"no ({_words}) | no beads [counted] on ({_words}) {ROD}",
            "card whole",
            partial(_has_digit, a=build.ZERO, power=_power),
            traits="whole",
        )
        _parts, _so_many = partial(_in_parts, power=_power), Slot("count", "<", needed=True)
        _L.thing(_words, "number parts", _parts, a=_so_many)
        _L.thing(_words, "number parts", _parts, a=_so_many, rest=Slot("parts", "_ , and", needed=True), cost=-1.6)
_L.modifier(
    "digit",
    "whole",
    lambda _, it, a: build.all_of(build.le(10 ** (int(a.atom) - 1), it), build.lt(it, 10 ** int(a.atom))),
    a=Slot("count", "<", needed=True),
    traits="adjective",
    cost=0.3,
)
_L.thing(
    "(card|abacus|frame) [number|no]",
    "card number",
    _numbered,
    places=Slot("count", needed=True, many=True, tight=True),
    traits="written name",
    cost=-0.5,
)
_L.noun("letter | label", "card number", _options, it=Slot("card", "of for", whole=True), cost=0.3)
_L.literal("card number", lambda token, _: len(token.labels) == 1, _lettered, traits="name")
_L.literal("number", _has_only_letters, _in_letters, cost=0.5)
for _at, _last in enumerate(ascii_lowercase[3:12], 3):
    _listed = f"{' [,] '.join(ascii_lowercase[:_at])} [,] [and|or] {_last}".replace("[,]", "[',']")
    _L.selector(
        f"a (to|through) {_last} | a-{_last} | a–{_last} | '(a–{_last})' | '(a-{_last})' | {_listed}",
        "card",
        partial(_has_letters, last=_last),
        traits="shown",
    )
_L.feature(
    "[whole] number [is left|remains] | 'numeral' | value | integer | reading | total value | amount",
    Slot("card rod", _OWNER.markers | {"at", "be"}, whole=True, implied=True),
    "number whole",
    _shown,
    traits="view vague",
    cost=-0.2,
)
_L.feature("the 'one' [shown|set]", Slot("card", "on", whole=True, needed=True), "number", _shown, cost=-0.3)
_L.thing("the 'one' shown", "number", lambda context: context.only_board(), cost=0.5)
_L.thing("number [that] [come~] [just|right] before", "number", "a - 1", a=Slot("number", needed=True))
_L.thing(
    "number [that] [come~] [just|right] after | next number after", "number", "a + 1", a=Slot("number", needed=True)
)
_L.noun("number | value", "number", lambda context: _shown(context, context.meant(_OWNER)), cost=0.5)
_L.feature(
    "digit | numerals",
    Slot("card whole rod", _OWNER.markers | {"at"}, whole=True, implied=True),
    "number digit",
    _digits,
    rod=Slot("rod", "in on at for have", whole=True),
)
_L.feature(
    f"{ROD} [[are] (labeled|marked)]",
    _OWNER,
    "number digit rod",
    _digits,
    places=Slot("figure count", "_ for with", many=True),
)
for _words, _power in PLACES.items():
    _figure = f"{10**_power}s | {10**_power} s" if _power >= 0 else str(10.0**_power)
    _L.feature(
        f"({_words}|{_figure}) [s] {ROD} | {ROD} (for|of) ({_words})",
        _OWNER,
        "number rod",
        partial(_digits, power=_power),
        traits="part",
    )
    _L.feature(f"({_words}|{_figure}) [s] [place] digit", _OWNER, "number digit", partial(_digits, power=_power))
_L.modifier(
    "all [two|three|four|five] [of] [its] digits [are] (same|'equal'|identical)",
    "card",
    lambda context, it: all_equal(context, context.digits_of(it)),
    traits="whole after",
)
_L.modifier(
    "same [two|three|four|five] digits as",
    "card",
    _has_same_digits,
    other=Slot("card", needed=True, whole=True),
    traits="whole after",
)
_L.thing("(his|her|their|that) (answer|result|total)", "number", outcome)
_L.relation("with | for | to", "card", "figure parts", "it = other", cost=0.6, traits="after")
_L.request("match [number]", Slot("figure parts", needed=True), -2.5, idle=Slot("card", "to with"))
_L.modifier("empty | no beads", "rod", "it = 0")
_L.selector(
    f"{ROD} | digit",
    "card",
    _has_rods,
    a=Slot("count", "<", needed=True),
    traits="shown adjective rods",
)
_L.modifier(
    "place value [label] | labels", "card", _has_places, other=Slot("figure", "_ of be :", many=True, needed=True)
)
_L.convention(
    f"{_NAME} (rule|panel|'display' (shows|has|contains))",
    f"{ROD} [stand~ for|labeled|are] [thousands] [hundreds] tens [and] (ones|units)",
    f"where each letter (stand~ for|represent~|is) number [shown] on that {_NAME}",
    "below it | under it | on 'it' | bounding box | (exactly|only) one [of] (them|these) (match~|correct|right)",
)
_L.link(
    "be have verb",
    "show~ | shown | display~ | depict~ | represent~ | indicate~ | encode~ | give~ | hold~ | reads"
    " | (set~|sets) [to|at|for] | makes",
)
_L.link("?", "(shows|represents|displays) number '___'")
_L.link("that", "(in|on) which [the abacus|beads] | whose beads | where abacus")
_L.request("(convert|translate|turn)", Slot("card", whole=True, needed=True), -2.5)
_L.link("", "(into|to) an number '.'")
_L.glue("wood wooden framed japanese chinese standard different traditional", nouns="rule worksheet", verbs="occupy")
_CHOOSE = "(choose|select|pick|tick)"
_CHOOSING = f"(option|choice|alternative|'letter'|lettered|{_CHOOSE})"
# The answer is one of the options that the picture prints, if it has any.
_L.cue("choosing", _CHOOSING)
_L.cue("not choosing", f"(not|ignore) {_CHOOSING}")
# There must be such options: where none is found, they may be past reading.
_L.cue("must choose", f"{_CHOOSE} the [correct|right] ('option'|'choice')")
_L.proviso(
    "worth",
    "say whether the digit is meant, or the digit times its place, by",
    lambda context: any("rod" in part.sorts for node, _ in context.wants for part in node.walk()),
)
