"""Requests, numbers and pronouns."""

from __future__ import annotations

from functools import partial
from string import ascii_lowercase

import attrs

from reasoner._terms import Term, build
from reasoner.adapters.english.discourse import Context
from reasoner.adapters.english.lexicon import ANY, Lexicon, Slot, Sorts
from reasoner.adapters.english.queries import Queries
from reasoner.adapters.english.statements import ANYTHING
from reasoner.adapters.english.states import HAS, IS, fits
from reasoner.adapters.english.things import Kind, Meaning, Thing
from reasoner.adapters.english.tokens import Token
from reasoner.adapters.english.trees import Node, is_request, restricts

LEXICON = _L = Lexicon()
FIND = (
    "(find|finding|determine|compute|calculate|evaluate|give|state|name|identify|report|list|work~ out"
    "|figure out|obtain"
    "|tell|provide|derive|deduce|specify|return|enter|express|estimate|approximate|predict|pin down|suggest|supply"
    "|get|type|point (out|to)|say|output|measure|ascertain|establish|infer|recover|extract|transcribe)"
)
_STARTING = "(start|begin) [off] by"
_FINDING = "(finding|determining|computing|calculating|(working|figuring) out|reading [off]|locating|identifying)"


def _denial(_: Context, it: Term) -> Thing:
    return Thing("truth", build.negate(it))


_WANTED = Slot(ANY, "_ be do", needed=True, whole=True, repeats=True)
_CLAUSE = Slot(ANY, "_ that there : ,", needed=True, claim=True)
_L.request(FIND, _WANTED, -2.8)
_L.request("(write|note|put) down | copy [down] | build | construct", _WANTED, -2.8, "prepares")
_L.request(f"first [','] {FIND} | {_STARTING} {_FINDING}", _WANTED, -2.8, "leads")
_L.request("write [out] | rewrite | want | need", _WANTED, -2, "prepares")
_L.request("form", _WANTED, -0.5, "prepares opens")
_L.request("(give|report|return|output|state) only", _WANTED, -2.8)
_L.request("read [off|out] | describe | locate | indicate | record | note | show | complete", _WANTED, -1.8, "soft")
_L.request("[at|in|on] what | how (much|large|big)", _WANTED, -3.5, "wh")
_PICKED = attrs.evolve(_WANTED, repeats=False)
_L.request("[at|in|on|onto|between] which [[one] of]", _PICKED, -3.5, "wh picks opens")
_L.request("choose | select | pick [out] | circle | tick", _WANTED, -2.5, "picks opens")
_L.request("for (what|which)", attrs.evolve(_WANTED, sorts="number"), -3.5, "opens")
_L.request("for (what|which)", _WANTED, -0.5, "wh picks opens")
_L.request("where [exactly]", attrs.evolve(_WANTED, sorts="point"), -3.5, "wh opens")
_L.request("is | are | does | do | did | can | could | will | would | has", _CLAUSE, -3.5, "opens inverts")
_L.request(
    "whether [or not] | (find [out]|determine|state|tell|say|(work|figure) out|identify|establish|explain|decide"
    "|check|test|verify|see|know|wonder|confirm) (if|whether [or not])"
    " | (show|verify|prove|confirm) that | is it (true|correct|right|the case) [to say] that"
    " | is it possible [for (you|me|one)] [to]",
    _CLAUSE,
    -3.5,
)
_IS = "(is|are|'='|equals|equal|(will|would|must) be|(come|comes|work out|works out) to) [then] [equal to]"
_L.request(
    f"{_IS} [[at] [({'|'.join(ascii_lowercase)}) '=']|option|letter] ('___'|what '?')"
    " | is [located] at (what|which) (coordinates|ordered pair|position)",
    Slot(ANY, "<", needed=True, whole=True),
    -2,
)
_L.add("request", "which [one] [is (it|that|this)] '?'", "", None, cost=-4, traits="elliptic opens")
_L.add("request", f"without ({_FINDING}|(bothering|having|needing) to {FIND})", "", None, idle=_WANTED, cost=-3.5)
_L.add("request", "is it false that", "", _denial, it=_CLAUSE, cost=-3.5)
_L.link("", "what | how")
_L.link("request", "find~ | determine~ | compute~ | calculate~ | evaluate~ | identify~ | work~ out | estimate")
_L.link(
    "",
    "(can|do) you count | approximate | (write|note|put|pin|jot) down | select | pick | ascertain | extract"
    " | recover | predict | how much",
)


def _is_count(token: Token) -> bool:
    term = token.term
    return (
        term is not None
        and term.op == "number"
        and term.atom.denominator == 1
        and token.text[0].isalnum()
        and "." not in token.text
    )


def _formula(_: Context, token: Token) -> Term:
    assert token.term is not None
    return token.term


def sought(context: Context, sorts: Sorts) -> Meaning:
    """Return what a bare request is about. After "they meet at (0, 1) and at one other point", it is that one."""

    def is_open(node: Node) -> bool:
        is_new = node.role == HAS and node.lead.has("a") and not node.filling(IS)  # "it has a double root"
        return is_new or any("other" in pick.words for pick in node.descriptions)

    other = next(filter(is_open, context.antecedents(sorts)), None)
    return context.referent(other) if other else context.meant(Slot(sorts, many=context.node.many), is_pronoun=True)


def _blank(context: Queries) -> Thing:
    """Return the unknown that a blank stands for inside a sentence, as in "A is ___ units from B", and ask for it."""
    if context.node.parent is None or context.node.role not in context.node.parent.concept.slots:
        raise context.error("cannot tell what to do with")
    unknown = context.unknown("number", "the blank")
    context.wants.append((context.node, unknown))
    context.doubts.append(context.error("cannot tell what goes in"))
    return unknown


def _pronoun(context: Context) -> Meaning:
    node = context.node
    sorts = [one.concept.slots["it"].sorts if one.role == HAS else one.sorts for one in node.descriptions]
    wanted = context.wanted if ANY not in context.wanted else next((one for one in sorts if ANY not in one), node.sorts)
    if node.many and restricts(node) and (offered := context.default(Slot(ANY, many=True, whole=True))):
        return offered  # "which of these" are the picture's
    if node.parent and node.parent.concept.role == "request" and node.role == "it" and not node.descriptions:
        if any(one.has("does") and one.filling(IS) for one in context.antecedents(wanted)[:1]):
            raise context.error("cannot tell what is meant by", "ambiguous")  # the side of an equation, or its unknown
        return sought(context, wanted)
    found = context.meant(Slot(wanted, many=node.many), is_pronoun=True)
    # "One of them" counts anew.
    is_counted = isinstance(found, Kind) and found.domain.listed and not (found.tests or found.joint)
    return attrs.evolve(context.kind(found), count=None, plural=node.many) if is_counted else found


def _one(context: Context, it: Meaning | None = None) -> Meaning:
    """Return the kind that a noun left out would have named, as in "the other one"."""
    if it is None and not context.node.descriptions and context.node.words == ["one"]:
        return _pronoun(context)
    if it is None:
        nodes = [
            node for node in context.antecedents(context.node.sorts | context.wanted) if not node.written or node.many
        ]
        nodes += [one for one in context.phrases if one.many and one.lead.preposition == "among" and one not in nodes]
        # In "one root is twice the other", the noun is that of the subject.
        above = [one for one in context.node.ancestors if context.is_known(one) and one.concept.role != "request"]
        nodes = [one for one in (*above, *nodes) if not isinstance(context.head(one), Thing)]
        node = min(nodes, key=lambda one: (one.written != "", one.at > context.node.at), default=None)
        it = context.head(node) if node else context.default(Slot(ANY, whole=True))
        if node and context.node.has("counts") and any(one.words == ["only"] for one in node.descriptions):
            raise context.error("cannot tell what is meant by", "ambiguous")  # all of them, or only those
        if node and node.parent is None and (context.is_loose(node) or not context.node.descriptions):
            it = context.referent(node)
    is_single = (isinstance(it, Thing) and context.kind(it).domain.given == [it]) or (
        isinstance(it, Kind) and context.node.filling("it") and not it.plural
    )
    if it is None or is_single:
        raise context.error("cannot tell what is meant by", "missing_object")
    kind = context.kind(it)
    return attrs.evolve(kind, plural=context.node.many, count=None)


def _rest(context: Context) -> Meaning:
    if not any(one.has("narrows") for one in context.node.descriptions):
        raise context.error("cannot tell what is left out of", "missing_object")
    return _one(context)


def _likewise(context: Context, it: Meaning) -> Meaning:
    """Return the feature last spoken of, of another owner, as in "the slope of l exceeds that of m"."""
    here = context.node
    features = [one for one in here.top.walk() if one.at < here.at and one.filling("it") and one not in here.ancestors]
    features = [one for one in features if one.concept is not here.concept]
    features = [one for one in features if fits(one.concept.slots["it"].sorts, here.filling("it")[0].sorts)]
    if len(features) != 1 or len(features[0].dependents) - len(features[0].descriptions) != 1:
        raise context.error("cannot tell what is meant by", "missing_object")
    return context.feature_of(features[0], it)


def _is_first_step(context: Context, it: Meaning) -> None:
    """Let the "first" of "find the slope first" pass, if another request follows."""
    if not (context.asking and any(is_request(one) and one.at > context.node.at for one in context.phrases)):
        raise context.error("cannot understand")


def _some(context: Context, count: int, it: Meaning | None = None) -> Meaning:
    return attrs.evolve(context.kind(_one(context, it)), count=count, plural=count > 1)


_PARTS = Slot(ANY, "of among", whole=True)
_L.literal("number figure count one", lambda token, _: token.word in ("1", "one"), _formula)
_L.literal("number figure count", lambda token, _: _is_count(token) and token.word not in ("1", "one"), _formula)
_L.literal(
    "number figure", lambda token, _: bool(token.term and token.term.op == "number") and not _is_count(token), _formula
)
_L.thing("it", ANY, _pronoun, cost=0.2, traits="vague")
_L.thing("this | that", ANY, _pronoun, cost=1.3, traits="vague")
_L.thing("the ('answer'|'result')", ANY, _pronoun, cost=4, traits="vague")
_L.thing("(write|note|put|type) it (down|out)", ANY, partial(sought, sorts=ANYTHING), traits="asks vague", cost=-1)
_L.modifier("first", ANY, _is_first_step, traits="shown after whole leads", cost=1.5)
_L.thing("the rest", ANY, _rest, traits="vague many", cost=0.5)
_L.thing("that of", "number", _likewise, it=Slot(ANY, needed=True, whole=True))
_L.thing("them | they", ANY, _pronoun, traits="vague many")
_L.thing("these | those | the following", ANY, _pronoun, cost=0.9, traits="vague many")
_L.thing("one", ANY, _one, it=_PARTS, cost=0.3, traits="vague same elided")
_L.thing("which [one]", ANY, _one, traits="asks picks vague opens", cost=0.2)
_L.thing("how many", ANY, _one, traits="asks picks vague many counts", cost=1)
for _count, _word in enumerate(("two", "three", "four", "five", "six"), 2):
    _L.thing(_word, ANY, partial(_some, count=_count), it=_PARTS, cost=0.9, traits="vague same many")
_L.thing("2", ANY, partial(_some, count=2), cost=1.5, traits="vague many")
_L.thing("'___'", "number", _blank, cost=3)
_L.link("", f"{_STARTING} | first [','] (read|look)")
_L.cue("only this", "only (tell|give|say|report|state) | (give|tell|report|state) [me] (just|only)")
_L.cue("just this", "(just|simply) (tell|give|say|report|state)")
_L.proviso("(when|why) (is|are|do|does|did|will)", "cannot tell what is asked by", lambda _: True)
_L.proviso(
    "altogether | together | combined",
    "cannot tell how the answers are to be taken",
    lambda context: context.queries[1:],
)
