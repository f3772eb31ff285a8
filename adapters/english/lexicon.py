"""A closed vocabulary: the concepts that words stand for, the links that join them, and glue.

| Term | Meaning |
|---|---|
| sort | what kind of thing a phrase stands for, such as "number" or "point" |
| concept | a meaning: its words, its slots, and the formula or function that gives its value |
| slot | a place that another phrase fills; the slot `it` is the concept's owner |
| marker | the link that shows which slot a phrase fills, such as "from" |
| link | a small word that means nothing alone: a preposition, "is", "and" |
| glue | a word that may be passed over anywhere; it is *idle* if it is no noun or verb, and in no pattern |
| cue | words that join nothing, yet say how to answer, even from inside an instruction: "as an ordered pair" |
| proviso | a condition under which words that were passed over do matter, and so are declined |
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Literal

import attrs

from reasoner.adapters.english.patterns import PhraseBook, spellings

if TYPE_CHECKING:
    from reasoner.adapters.english.tokens import Text, Token

Sorts = frozenset[str]
Keys = frozenset[str]
Means = Callable[..., Any] | str

ANY = "*"
# What is of these sorts can be "at" something.
LOCATED = frozenset({ANY, "point", "cell", "x"})
# As markers: straight after the concept's words, and straight before them.
AFTER, BEFORE = "_", "<"

# A phrase behind one of these fills only a slot that has it as a marker.
STRONG = frozenset({
    "from", "to", "by", "through", "between", "than", "about", "over", "under", "after", "before", "into", "along",
    "against", "around", "per", "without", "following",
})  # fmt: skip
PREPOSITIONS = STRONG | {"of", "for", "at", "in", "on", "with", "among"}
_LINKS = {
    **{word: word for word in (*PREPOSITIONS, "and", "or", "as", "then", "there")},
    "be finite": "is | are | was | were | am | '=' | (is|are) equal to | equals | lie | sit | fall | be | being"
    " | turn~ out to be | (here|herewith|attached|enclosed|overleaf|alongside) (is|are)",
    "be": "been | equal~ [to] | be equal to | lying | sitting | located | situated | denote~ | represent~"
    " | (stand~|stood) for | (given|defined|described|represented|denoted) (by|as) | (come~|came|work~ out) to"
    " | become~ | correspond~ to | match~ | coincide~ with | (written|expressed|known) as | called | named",
    "be the": "(obtained|got|produced) (by|on|when|if) | you get (by|when|if) | result~ (from|when) | result of",
    "have finite": "has | have | had",
    "have with": "with | having",
    "have that": "whose | [all|one] of whose",
    "do finite": "do | does | did | can | could | will | would | shall | should | must | may | might | ought to"
    " | (has|have|need~) to",
    "that": "that | which | who",
    "if": "if | given [that] | provided [that] | suppos~ | suppose~ | assume~ | let | since | because | while | whereas"
    " | so | plus | once (the|it|you|we|they) | ';' | whenever | knowing",
    "if when": "when",
    "if where": "where | wherein | (at|for|in|on) which | for what | (such|so) that | subject to",
    "and": "and | as well as | (along|together) with",
    "and besides": "besides",
    "and but": "but",
    "not": "not | never | fail~ to",
    "as the its": "for its",
    "not and": "rather than | instead of",
    "then": "then | next | afterwards | afterward | subsequently | after (that|this|which)",
    "then and": "followed by",
    "to": "to | toward | up to",
    "into": "into | onto",
    "over": "over | across",
    "about": "about | regarding | concerning | (with respect|relative|according) to",
    "through": "[pass~|go~|goes|went|run~] (through|thru|via)",
    "on": "on | upon",
    "in": "in | within",
    "among": "among | amongst | out of | (counting|considering) only",
    "'s": "s",
    "a": "an | some | several | few | various",
    "the": "the | this | these | those",
    "the its": "their",
    "the its sole": "its",
    "yes/no": "yes [or|'/'] no | true [or|'/'] false | y '/' n"
    " | (is|was) (he|she|that) (right|correct|true) | (is|was) this (right '?'|correct|true)"
    " | do you agree | (did|has) (he|she|they|you) (get|got|read|do|done) it (right|correctly)",
    "?": "'?' | '___'",
    **{mark: f"'{mark}'" for mark in ",:"},
    "(": "'(' | '['",
    ")": "')' | ']'",
    "it": "it",
    "use verb": "use | using | (with|by) (help|aid|means) of",
    "": "(can|could|would|will) you | '.' | '-' | '/' | '*' | '#' | '•'",
}


def _sorts(text: str | Sorts) -> Sorts:
    return frozenset(text.split()) if isinstance(text, str) else text


@attrs.frozen
class Slot:
    """What may fill a slot, and how it is passed on: by default as one formula, or one shape.

    `many` gives a list, `whole` the thing as it is, and `claim` the condition that a clause puts. A slot that is
    `needed` must be filled in the sentence; one that is `implied` is otherwise the thing under discussion. One
    that is `tight` is filled by the very next word, and one that `repeats` can be filled again. One for a `feature`
    takes it without an owner, and the concept gives it some.
    """

    sorts: Sorts = attrs.field(converter=_sorts)
    markers: Keys = attrs.field(default=AFTER, converter=_sorts)
    many: bool = attrs.field(default=False, kw_only=True)
    whole: bool = attrs.field(default=False, kw_only=True)
    claim: bool = attrs.field(default=False, kw_only=True)
    needed: bool = attrs.field(default=False, kw_only=True)
    implied: bool = attrs.field(default=False, kw_only=True)
    tight: bool = attrs.field(default=False, kw_only=True)
    repeats: bool = attrs.field(default=False, kw_only=True)
    feature: bool = attrs.field(default=False, kw_only=True)


@attrs.frozen(eq=False)
class Concept:
    """A meaning. A thing or literal is of the sorts `sorts`; a predicate or a selector applies to those sorts.

    | Trait | Meaning |
    |---|---|
    | verb | its owner may be its subject: "the line meets" |
    | asks | it is a request in itself: "how far" |
    | same | it is of its owner's sort: "the image of" |
    | name | it is a name, which may be given a value: "A" |
    | joint | it is said of several things together: "collinear" |
    | choice | its value is a word, not a truth: "up or down" |
    | shown | it only says that something is in the picture |
    | vague | it stands for something mentioned elsewhere: "it" |
    | most, least | it picks an extreme |
    | alone | it may stand without its noun: "the other" |
    | whole_formula | it is said of a formula or an equation itself: "equivalent", "no solution" |
    | rewrites | it asks for a formula in another form: "factor" |
    | restricts | it can only narrow down a noun |
    | soft | it asks only where nothing else does: "read off" |
    | does | it is an operation, which cannot be a mere remark: "add" |
    | step | it goes on from the number before it, and so is part of no other phrase: "then add 5" |
    | adds, power | it is an operation that binds loosely, or tightly: "plus", "squared" |
    | moves | it moves its owner: "reflect" |
    | view | it is its owner, seen in some way: "the coordinates of" |
    | detail | it only fills a slot of its own sort: "clockwise" |
    | ranks | it picks by some measure: "closest", "second largest" |
    | sorts, falls | it puts things in order, and from the greatest: "in descending order" |
    | counts | it asks for the number of what it picks: "how many are odd" |
    | narrows | it leaves things out, wherever it stands: "not counting" |
    | before, after | it stands only on that side of its noun |
    | outer, adjective | it may stand before "the", as "all" does; or before its noun with its slots filled |
    | early, last | it is applied before, or after, the other selectors |
    | many, written, whole | it is plural; it counts as written out; it gets its owner as a `Thing` |
    | wh, picks, inverts, opens | it asks as "what", "which" or "is" does, or only at the start of a clause |
    | part | it is one part of an answer, and "only" adds nothing to it: "the x-coordinate" |
    | claims | it can be asked about with nothing said of it: "can it reach the goal" |
    | elliptic | it is a request whose subject is in the sentence before: "Which?" |
    | leads | it only leads up to a later request that uses it: "first find", "the path" |
    | prepares | it is a request that may only lead up to another: "write" |
    """

    role: Literal["thing", "noun", "literal", "predicate", "selector", "request", "list"]
    words: str
    sorts: Sorts = attrs.field(converter=_sorts)
    means: Means | None
    slots: dict[str, Slot] = attrs.Factory(dict)
    traits: Keys = attrs.field(default="", converter=_sorts)
    cost: float = 0
    # A sort that some other word of the question must be of, for these words to have this meaning.
    topic: str = ""
    # Of a noun: what is true of anything that it names.
    holds: Means | None = None
    # Of a literal: whether a token is one, or what that reading costs.
    test: Callable[[Token, Text], bool | float] | None = None


@attrs.frozen
class Proviso:
    problem: str
    matters: Callable[[Any], object]


@cache
def _glue_file() -> dict[str, list[str]]:
    text = re.sub(r"(?m)^#.*", "", files(__package__).joinpath("glue.txt").read_text("utf-8"))
    _, *parts = re.split(r"(?m)^\[(\w+)\]$", text)
    return {name: body.strip().split("\n") for name, body in zip(parts[::2], parts[1::2], strict=True)}


@cache
def listed_words(part: str) -> frozenset[str]:
    return frozenset(" ".join(_glue_file()[part]).split())


@cache
def general_glue() -> dict[str, Keys]:
    """Return every spelling of the glue that all scenes share, and whether it is a "noun" or a "verb"."""
    found: dict[str, Keys] = {}
    for part, mark, key in (("names", "", "noun"), ("verbs", "~", "verb"), ("nouns", "", "noun"), ("words", "!", "")):
        for word in listed_words(part):
            for spelling in (word,) if mark == "!" else spellings(word + mark):
                found[spelling] = found.get(spelling, frozenset()) | _sorts(key)
    return found


class Lexicon:
    """The words of one scene. It has those of its `bases` too."""

    def __init__(self, *bases: Lexicon) -> None:
        self.concepts: list[Concept] = [concept for base in bases for concept in base.concepts]
        self._links: list[tuple[str, str]] = [link for base in bases for link in base._links]
        self._conventions: list[str] = [pattern for base in bases for pattern in base._conventions]
        self._cues: list[tuple[str, str | Proviso]] = [one for base in bases for one in base._cues]
        self._glue: dict[str, Keys] = {word: keys for base in bases for word, keys in base._glue.items()}

    def add(self, role: Any, words: str, sorts: str, means: Means | None, **more: Any) -> None:
        """Declare a concept. Keyword arguments are its slots, or else fields of `Concept`."""
        if "asks" in more.get("traits", "").split():
            more["cost"] = more.get("cost", 0) - 2  # a request is never likelier to be glue
        vars(self).pop("books", None)
        slots = {name: more.pop(name) for name in list(more) if isinstance(more[name], Slot)}
        self.concepts.append(Concept(role, words, sorts, means, slots, **more))

    def thing(self, words: str, gives: str, means: Means, **more: Any) -> None:
        """Declare something that stands for a value: "the origin", "twice x"."""
        self.add("thing", words, gives, means, **more)

    def detail(self, words: str, gives: str, means: Means, **more: Any) -> None:
        """Declare something that can only fill a slot of its own sort, and cannot be asked for: "clockwise"."""
        self.add("thing", words, gives, means, traits="detail", **more)

    def feature(self, words: str, of: str | Slot, gives: str, means: Means, **more: Any) -> None:
        """Declare something that an owner, `it`, has: "the slope of the line"."""
        self.add("thing", words, gives, means, it=Slot(of, "of", implied=True) if isinstance(of, str) else of, **more)

    def noun(self, words: str, gives: str, means: Means, holds: Means | None = None, **more: Any) -> None:
        """Declare a kind of thing. `means` finds the one meant where none is named; `holds` is true of it."""
        self.add("noun", words, gives, means, holds=holds, **more)

    def modifier(self, words: str, of: str, means: Means | None, **more: Any) -> None:
        """Declare something that can be true of `it`: "positive", "vertical"."""
        self.add("predicate", words, of, means, **more)

    def relation(self, words: str, of: str, other: str, means: Means, markers: str = AFTER, **more: Any) -> None:
        """Declare something that can be true of `it` and an `other`: "parallel to"."""
        self.add("predicate", words, of, means, other=Slot(other, markers, needed=True), **more)

    def selector(self, words: str, of: str, means: Means, **more: Any) -> None:
        """Declare a word that picks among things: "largest", "other"."""
        self.add("selector", words, of, means, **more)

    def request(self, words: str, it: Slot, cost: float, traits: str = "", **more: Any) -> None:
        """Declare words that ask for `it`: "find", "which"."""
        self.add("request", words, "", None, it=it, cost=cost, traits=traits, **more)

    def literal(self, gives: str, test: Callable[[Token, Text], bool | float], means: Means, **more: Any) -> None:
        """Declare a kind of formula or name. `means` gets the token."""
        self.add("literal", "", gives, means, test=test, **more)

    def link(self, keys: str, pattern: str) -> None:
        """Let a phrase join others as the links `keys` do; with no keys, it is glue."""
        self._links.append((keys, pattern))

    def glue(self, words: str = "", *, nouns: str = "", verbs: str = "") -> None:
        """Declare single words that never matter in this scene."""
        vars(self).pop("books", None)
        for listed, mark, key in ((words, "", ""), (nouns, "", "noun"), (verbs, "~", "verb")):
            self._glue |= {form: _sorts(key) for word in listed.split() for form in spellings(word + mark)}

    def convention(self, *patterns: str) -> None:
        """Declare remarks that only repeat the scene's own rules. Links inside them may be left out."""
        self._conventions += patterns

    def cue(self, name: str, pattern: str) -> None:
        """Declare words that a reader can look for by `name`."""
        self._cues.append((pattern, name))

    def proviso(self, pattern: str, problem: str, matters: Callable[[Any], object]) -> None:
        """Decline these words if no concept has used them, and `matters` is true of the reader."""
        self._cues.append((pattern, Proviso(problem, matters)))

    @cached_property
    def books(self) -> Books:
        books = Books(general_glue() | self._glue, next(one for one in self.concepts if "elided" in one.traits))
        shared = [*_LINKS.items(), *(("", pattern) for pattern in _glue_file()["phrases"])]
        for keys, pattern in (*shared, *self._links):
            books.links.add(pattern, _sorts(keys))
        for pattern in self._conventions:
            books.conventions.add(pattern, _sorts("noun"))
        for pattern in _glue_file()["asides"]:
            books.asides.add(pattern, None)
        for pattern, meaning in self._cues:
            books.cues.add(pattern, meaning)
        for concept in self.concepts:
            books.literals.append(concept) if concept.test else books.concepts.add(concept.words, concept)
        return books


@attrs.frozen(eq=False)
class Books:
    """A lexicon, arranged for looking words up."""

    glue: dict[str, Keys]
    elided: Concept
    links: PhraseBook[Keys] = attrs.Factory(PhraseBook)
    conventions: PhraseBook[Keys] = attrs.Factory(PhraseBook)
    concepts: PhraseBook[Concept] = attrs.Factory(PhraseBook)
    literals: list[Concept] = attrs.Factory(list)
    cues: PhraseBook[str | Proviso] = attrs.Factory(PhraseBook)
    asides: PhraseBook[None] = attrs.Factory(PhraseBook)

    def is_idle(self, word: str) -> bool:
        """Return whether a word is glue that nothing has a use for, as "please" is."""
        books = (self.concepts, self.links, self.conventions, self.cues, self.asides)
        return self.glue.get(word) == frozenset() and not any(word in book.vocabulary for book in books)
