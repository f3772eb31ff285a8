"""Picking things out, and counting them."""

from __future__ import annotations

from functools import partial
from itertools import pairwise, takewhile

import attrs

from reasoner._terms import Term, build
from reasoner._terms.number_words import ORDINAL_PATTERNS, ORDINALS
from reasoner.adapters.english.concepts.shared import FIGURE, LEAST, MOST
from reasoner.adapters.english.discourse import Context
from reasoner.adapters.english.lexicon import ANY, Lexicon, Slot, general_glue
from reasoner.adapters.english.patterns import spellings
from reasoner.adapters.english.states import COUNTS, IS, LIST
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing, Values
from reasoner.adapters.english.trees import is_request, only_shows
from reasoner.facts import Greatest, Least

LEXICON = _L = Lexicon()
# The glue verbs that put no condition on what is counted.
_IDLE_VERBS = """show display depict plot mark label letter use need require present print list illustrate place form
    see appear exist make find get take give write draw tell say answer look spot notice read think know occur help put
    include contain consist comprise graph picture check explain justify report record state return go follow"""
_ONLY_SHOWING = frozenset(spelling for verb in _IDLE_VERBS.split() for spelling in spellings(f"{verb}~"))


def as_kind(context: Context, it: Meaning) -> Kind:
    if isinstance(it, Thing) and it.query is None and it.term.names:
        return Kind(Values(context, "value", [it]), True)
    if isinstance(it, Thing):
        raise context.error("cannot tell what things are meant by")
    return context.kind(it)


def _every(context: Context, it: Meaning) -> Meaning:
    is_in_a_row = context.node.parent and "digit" in context.node.parent.sorts
    if is_in_a_row and context.node.words == ["every"] and context.word_at(context.node.at + 1) in ("other", *ORDINALS):
        raise context.error("cannot tell where the counting starts for", "ambiguous")
    is_unknown = (
        isinstance(it, Thing) and it.sort == "number" and context.node.at < (context.node.parent or context.node).at
    )
    if isinstance(it, Kind) and it.domain.listed and "set" in context.node.words:
        it = it.marked("distinct")
    return attrs.evolve(as_kind(context, it), plural=True) if isinstance(it, Kind) or is_unknown else it


def _marked(context: Context, it: Meaning, mark: str) -> Meaning:
    noun = context.node.parent
    is_idle = (
        noun and noun.parent and (noun.parent.has("picks") or (noun.parent.has("wh") and context.node.at > noun.at + 1))
    )
    is_trailing = noun and noun.role == IS and context.asking and context.node.at > noun.at
    if mark == "only" and noun and (is_idle or is_trailing) and isinstance(it, Kind) and not noun.lead.has("the"):
        raise context.error('cannot tell what "only" rules out in')
    is_outside = (
        noun
        and noun.parent is noun.top
        and not noun.span[0] < context.node.span[0] < context.node.span[1] < noun.span[1]
    )
    is_part = noun and is_outside and (noun.has("part") or any(one.has("part") for one in noun.filling("it")))
    if mark == "only" and noun and noun.concept is LIST and any(map(only_shows, noun.descriptions)):
        return it  # "only A and B are drawn"
    if mark == "only" and noun and isinstance(it, Several) and noun.filling(COUNTS) and context.node.at > noun.at:
        return it  # "the first three only"
    if mark == "only" and noun and isinstance(it, Kind) and it.tests and context.node.lead.has("verb"):
        return it  # "keeping only the positive ones"
    if isinstance(it, Thing) and (mark == "any" or (mark == "only" and is_part)):
        return it  # "give the x-value only"
    if not isinstance(it, Kind):
        raise context.error(f'cannot tell what "{mark}" does in')
    return it.marked(mark)


def _top(context: Context, kind: Kind, count: int, way: int) -> Kind:
    """Return so many of the greatest (1) or least (-1). Of two that are equal, the earlier comes first."""
    things = attrs.evolve(kind, count=None).all()
    sizes = [way * context.number(one) for one in things]

    def test(one: Thing) -> None:
        if one not in things:
            raise context.error("cannot understand")
        own = things.index(one)
        ahead = ((build.le if at < own else build.lt)(sizes[own], size) for at, size in enumerate(sizes) if at != own)
        context.claim(build.lt(build.count(*ahead), count))

    return Kind(Domain(context, kind.domain.noun, things), True).where(test)


def extreme(context: Context, it: Meaning, way: int) -> Meaning:
    if isinstance(it, Thing) and it.extreme:
        return it.extreme(way)
    if isinstance(it, Thing) and (it.query or not it.term.names or it.term.op == "call" or context.picture):
        raise context.error("cannot tell what is compared in")
    if isinstance(it, Thing):
        return Thing("number", it.term, query=(Greatest if way > 0 else Least)(context.number(it)))
    kind = context.kind(it)
    if kind.plural and isinstance(kind.count, int) and not context.picks_from_all:
        return _top(context, kind, kind.count, way)
    if kind.domain.listed and not kind.view and all(one.label for one in kind.domain.members()):
        return attrs.evolve(kind, plural=False).ranked(context.number, way)
    return kind.extreme(way)


def _kth(context: Context, it: Meaning, place: int, way: int) -> Meaning:
    """Return the one that so many others are greater (1) or less (-1) than."""
    if isinstance(it, Thing):
        raise context.error("cannot tell what is compared in")
    kind = attrs.evolve(context.kind(it), plural=False, count=None)
    sizes = [(way * context.number(thing), met) for thing, met in kind.candidates()]
    context.doubts.append(context.error("cannot tell how to count equal ones in", "ambiguous"))

    def test(one: Thing) -> None:
        ahead = (build.all_of(met, build.lt(way * context.number(one), size)) for size, met in sizes)
        context.claim(build.eq(build.count(*ahead), place))

    return (
        Kind(Domain(context, kind.domain.noun, [thing for thing, _ in kind.candidates()]), False).where(test)
        if not kind.tests
        else kind.where(test)
    )


def _closest(context: Context, it: Meaning, to: Term) -> Kind:
    kind = attrs.evolve(context.kind(it), plural=False)
    return kind.ranked(lambda one: build.absolute(context.number(one) - to), -1)


def nth(context: Context, it: Meaning, place: int | None) -> Meaning:
    """Return the member at a place counted from 0, from the end if negative, or in the middle if None."""
    if order := next((one for one in context.nodes if one.has("sorts") and not is_request(one.top)), None):
        if place is None or context.kind(it).count:
            raise context.error("cannot understand")
        context.taken[order] = context.node
        if isinstance(it, Kind) and any("card" in one.sorts for one in context.node.ancestors):
            it = attrs.evolve(it, view=None)  # "which card comes first" asks for the card, not its number
        way = (1 if order.has("falls") else -1) * (1 if place >= 0 else -1)
        return _kth(context, it, max(place, ~place), way) if place not in (0, -1) else extreme(context, it, way)
    if isinstance(it, Kind) and not it.domain.listed and place not in (0, None) and not it.plural:
        return it.marked("other")
    if isinstance(it, Thing) and context.kind(it).domain.given == [it]:
        raise context.error("cannot tell what is counted by")
    kind = context.kind(it)
    things, count = attrs.evolve(kind, count=None).all(), kind.count
    if place == len(things) - 1 and isinstance(it, Kind) and type(it.domain).other is not Domain.other:
        return it.marked("other")
    if isinstance(count, int) and count > 1 and place in (0, -1) and count <= len(things):
        return Several(things[:count] if place == 0 else things[-count:])
    if (
        count not in (None, 1)
        or (place is None and len(things) % 2 == 0)
        or not -len(things) <= (place or 0) < len(things)
    ):
        raise context.error(
            f"there are {len(things)}, and so there is no",
            "no_such_digit" if kind.domain.noun == "digit" else "not_in_picture",
        )
    return things[len(things) // 2 if place is None else place]


def counted_from(context: Context, it: Meaning, way: int) -> Kind:
    kind = context.kind(it)
    if not any(
        one.concept.role == "selector"
        for one in (context.node.parent or context.node).descriptions
        if one is not context.node
    ):
        raise context.error("cannot understand")
    members = attrs.evolve(kind, count=None).all()[::way]
    return Kind(Domain(context, kind.domain.noun, members), kind.plural, count=kind.count)


def _mind_the_verb(context: Context) -> None:
    """In "how many cells does it clean", the verb is the condition, and cannot be passed over."""
    after = context.text.tokens[context.node.at + len(context.node.words) :]
    used = {word for one in context.nodes if not one.has("shown") for word in one.words}
    clause = takewhile(lambda token: token.word not in ",.?;\n(" or not token.word, after)
    for before, token in pairwise([context.node.token, *clause]):
        is_verb = general_glue().get(token.word) == frozenset({"verb"}) or token.word == "pass"
        is_verb |= before.word == "be" and token.word not in ("seen", "found", "there")  # "can be stood on"
        if is_verb and token.word not in _ONLY_SHOWING | used:
            raise context.question.error("cannot understand", token.span)


def _size(context: Context, it: Meaning) -> Meaning:
    noun = context.text.tokens[min(context.node.at + len(context.node.words), len(context.text.tokens) - 1)]
    is_glue = "noun" in general_glue().get(noun.word, ()) and not any(noun.word in one.words for one in context.nodes)
    if is_glue and noun.word.endswith("s"):
        raise context.question.error("cannot count", noun.span)
    if isinstance(it, Thing) and "amount" in it.views:
        return it
    lone = [one for one in context.node.filling("it") if not one.many]
    if any(ANY in one.concept.sorts or (one.lead.has("that") and not one.dependents) for one in lone):
        raise context.error("cannot tell what is to be counted in")
    said = [one for noun in context.node.filling("it") for one in noun.descriptions if one.at > noun.at]
    if isinstance(it, Kind) and not (it.tests and any(not one.has("narrows") for one in said)):
        _mind_the_verb(context)
    return as_kind(context, it).size()


_L.selector(
    "all | every | each | every single | [complete|full] (list|set) of [all]", ANY, _every, traits="many alone outer"
)
_L.selector(
    "possible",
    "number point",
    lambda context, it: it if isinstance(it, Kind) else attrs.evolve(as_kind(context, it), plural=False),
    cost=0.3,
)
_L.selector("only | sole", ANY, partial(_marked, mark="only"), traits="outer")
_L.selector("any | at least one [of]", ANY, partial(_marked, mark="any"), traits="before")
_L.selector(
    "other | another | one more | remaining | rest of | missing | unknown | hidden | opposite | additional | else",
    ANY,
    partial(_marked, mark="other"),
    traits="alone",
)
_L.selector(f"{MOST} [possible]", "number", partial(extreme, way=1), traits="most alone")
_L.selector(
    f"{LEAST} [possible] | as (small|low|short|few) as (possible|it can be)",
    "number",
    partial(extreme, way=-1),
    traits="least alone",
)
for _place, _word in enumerate(ORDINAL_PATTERNS):
    _L.selector(f"{_word}", ANY, partial(nth, place=_place), traits="alone before")
    _L.selector(f"({_word}) [to|from] last", ANY, partial(nth, place=~_place), traits="alone before")
    if _place:
        _L.selector(f"({_word}) {MOST}", "number", partial(_kth, place=_place, way=1), traits="alone ranks")
        _L.selector(f"({_word}) {LEAST}", "number", partial(_kth, place=_place, way=-1), traits="alone ranks")
_L.selector("(closest|nearest|closer|nearer) to", "number", _closest, to=FIGURE, traits="ranks")
_L.selector("last | final", ANY, partial(nth, place=-1), traits="alone before", cost=0.9)
_L.selector("penultimate | last but one | next to last", ANY, partial(nth, place=-2), traits="alone before")
_L.selector("middle | central", "number", partial(nth, place=None), traits="alone", cost=0.3)
COUNTED = Slot(ANY, "_ of be there", whole=True, implied=True)
_L.feature("[at] how many [of] | count [up] [how many]", COUNTED, "number", _size, traits="asks wh does", cost=-1.5)
_L.feature("for how many", COUNTED, "number", _size, traits="asks does opens", cost=-1.5)
_L.feature(
    "[total] (number|count|amount) of | total count [of]",
    attrs.evolve(COUNTED, implied=False, needed=True),
    "number",
    _size,
    cost=0.5,
)
_L.feature("count [total] number of", COUNTED, "number", _size, traits="asks wh does", cost=-1.5)
