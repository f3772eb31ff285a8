"""Looks up a question's words: which can be passed over, and which concepts each stretch of them may stand for."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, takewhile
from operator import attrgetter
from typing import NamedTuple

import attrs

from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import Span
from reasoner.adapters.english.lexicon import ANY, PREPOSITIONS, Books, Concept, Keys, Lexicon, Proviso, listed_words
from reasoner.adapters.english.question import Question
from reasoner.adapters.english.tokens import Text, Token, text_of

_NO_KEYS: Keys = frozenset()
_ARTICLES = frozenset({"an", "the", "its", "their", "this", "these"})
_ENDS = frozenset({".", "?", "\n"})
_TELLING = frozenset("find determine identify state say tell decide see know out show indicate check".split())  # noqa: SIM905
_TELLING_NOUNS = frozenset({"value", "values", "number", "numbers"})
_BEFORE_A_NUMERAL = frozenset({"at", "than", "is", "are", "to", "equal", "equals", "all", "both"})
_WH = frozenset({"what", "how", "which", "where"})
_IN_A_SUBJECT = frozenset({"the", "noun", "verb", "in", "on", "of"})
_OPENERS = frozenset({",", ":", "and", "if", "then", "yes/no", "("})
# A longer phrase is likelier than its words one by one, and a concept likelier than the same word as glue.
_PHRASE_BONUS, _CONCEPT_BONUS = 0.7, 1.0


class Gap(NamedTuple):
    """Words that were passed over: their links, and the preposition that governs what comes next."""

    keys: Keys = _NO_KEYS
    preposition: str = ""

    def has(self, *keys: str) -> bool:
        return not self.keys.isdisjoint(keys)

    def then(self, keys: Keys) -> Gap:
        if keys <= {"it"}:
            return Gap(self.keys | keys, self.preposition) if self.has("do") else self
        # Only the determiner next to a phrase is its own, and a noun or a verb uses up the preposition before it.
        before = (
            self.keys - {"a", "the", "its", "sole"} if keys.isdisjoint(("a", "the")) and keys != {"verb"} else self.keys
        )
        kept = self.preposition if keys <= {"a", "the", "its", "sole", "there", "(", "?"} else ""
        # A denial of a denial, or of glue as in "not the letters", has no construction.
        is_noun = "noun" in keys or ("verb" in keys and self.has("the"))
        keys = keys | {"not not"} if self.has("not") and (is_noun or "not" in keys) else keys
        is_subject = "noun" in keys and not self.preposition and "verb" not in self.keys and self.keys & {"and", ","}
        keys = keys | {"subject"} if is_subject else keys
        return Gap(before | keys, min(keys & PREPOSITIONS, default=kept))


class Sense(NamedTuple):
    """The tokens from `start` up to `end`, taken for a concept."""

    concept: Concept
    start: int
    end: int
    cost: float
    forms: frozenset[str] = _NO_KEYS
    # A word such as "other" that stands with no noun. The concept is then that of "one".
    selector: Concept | None = None


@attrs.frozen
class Words:
    """`keys` has each token's links, or None if it cannot be passed over. `senses` are listed by where they end."""

    text: Text
    keys: list[Keys | None]
    senses: list[list[Sense]]
    sentences: list[range]
    unknown: list[int]


def looked_up(question: Question, lexicon: Lexicon) -> Words:
    books, text = lexicon.books, text_of(question, lexicon.books)
    spelt = [token.word for token in text.tokens]
    keys = [None if token.term else books.glue.get(token.word) for token in text.tokens]
    names = {one.text for one, after in pairwise(text.tokens) if _is_a_name(one, after.word, books)}
    for at, token in reversed(list(enumerate(text.tokens))):
        has_noun = at + 1 < len(keys) and "noun" in (keys[at + 1] or ())
        if token.text in names or (has_noun and token.word in listed_words("adjectives")):
            keys[at] = keys[at] or frozenset({"noun"})
    passable = [
        (one is not None and not ("verb" in one and word.endswith("s")) and word not in _TELLING_NOUNS)
        or word in _ARTICLES
        for one, word in zip(keys, spelt, strict=True)
    ]
    is_glue, phrases = [one is not None for one in keys], list(_linking_phrases(spelt, passable, keys, lexicon))
    inside: dict[int, tuple[int, int]] = {}
    for start, end, found in phrases:
        if end - start > 1 or text.tokens[start].term is None:
            keys[start:end] = [*[_NO_KEYS] * (end - start - 1), found]
            is_glue[start:end] = [
                end - start == 1 and found <= {"request", "noun"} and spelt[start] not in ("what", "how")
            ] * (end - start)
            inside |= dict.fromkeys(range(start, end), (start, end))
    for at, word in enumerate(spelt[1:], 1):
        if word == "equal" and spelt[at - 1] in ("is", "are", "be") and inside.get(at) == (at, at + 1):
            keys[at] = None  # with nothing after it, it is no mere link
        if (
            word == "it"
            and inside.get(at) == (at, at + 1)
            and (keys[at - 1] or _NO_KEYS) & PREPOSITIONS - {"after", "before"}
        ):
            keys[at] = None  # only as a subject can it go without saying
    passable = [
        one or (at in inside and inside[at][1] - inside[at][0] > 1 and not keys[inside[at][1] - 1])
        for at, one in enumerate(passable)
    ]
    senses: list[list[Sense]] = [[] for _ in range(len(spelt) + 1)]
    for at, token in enumerate(text.tokens):
        check_time()
        own = [
            Sense(one.meaning, at, one.end, one.meaning.cost - _PHRASE_BONUS * (one.length - 1), one.forms)
            for one in books.concepts.matches(spelt, at, passable)
        ]
        for concept in books.literals if token.term is not None or token.labels else ():
            if concept.test and (verdict := concept.test(token, text)) is not False:
                own.append(Sense(concept, at, at + 1, concept.cost + (0 if verdict is True else verdict)))
        own += [
            one._replace(
                concept=books.elided,
                cost=one.cost + 1.1 + _has_noun(one.end, keys, text),
                selector=one.concept,
                forms=frozenset({"plural"} if "many" in one.concept.traits else one.forms),
            )
            for one in own
            if "alone" in one.concept.traits
        ]
        own = [
            one._replace(cost=one.cost + _has_noun(one.end, keys, text))
            if {"vague", "same"} <= one.concept.traits and ANY in one.concept.sorts and not one.selector
            else one
            for one in own
        ]
        for sense in {
            (one.concept, one.selector, one.end): one for one in sorted(own, key=lambda one: -one.cost)
        }.values():
            start, end = inside.get(at, (at, at))
            is_part = sense.end <= end and sense.end - at < end - start
            overlaps = start < at < end < sense.end  # "in the units place" is not "in units"
            is_part &= not (sense.concept.role == "request" and spelt[start:at] == ["to"])  # "use it to obtain"
            if not is_part and _is_in_place(sense, keys, spelt):
                is_told = sense.concept.role == "request" and _has_subject(keys, spelt, at)
                bonus = _CONCEPT_BONUS * (
                    (is_glue[at] or overlaps) + (sense.end > at + 1 and is_glue[sense.end - 1]) / 2
                )
                # "The zero" is no numeral, and "at zero" is nothing else.
                is_spelt = token.term is not None and token.word.isalpha() and len(token.word) > 2
                before = _ARTICLES | {"that"} if sense.concept.test else _BEFORE_A_NUMERAL
                unlikely = (is_spelt and spelt[at - 1] in before) * (4 if token.word == "zero" else 1)
                is_phrasal = sense.end > max(at + 1, end) and spelt[sense.end - 1] in ("out", "away")
                if is_phrasal and not sense.concept.traits.isdisjoint(("narrows", "step")):
                    keys[sense.end - 1] = None  # "take" and "away" are glue, but "take away" is not
                senses[sense.end].append(
                    sense._replace(
                        cost=sense.cost - bonus + unlikely + 4 * (is_told and "wh" not in sense.concept.traits)
                    )
                )
    for at, word in enumerate(spelt):
        if word in ("above", "below") and keys[at] is None:
            keys[at] = _NO_KEYS if _points_at_the_page(at, text, senses, books.glue) else None
            if keys[at] is not None and at + 1 < len(keys) and "finite" in (keys[at + 1] or ()):
                senses[at + 1] = [one for one in senses[at + 1] if one.start < at]
    _favour_the_topic(senses)
    covered = {at for some in senses for one in some for at in range(one.start, one.end)}
    unknown = [at for at, one in enumerate(keys) if one is None and at not in covered and spelt[at] != "\n"]
    stops = [at + 1 for at, word in enumerate(spelt) if word in _ENDS and inside.get(at, (0, at + 1))[1] == at + 1]
    keys = [_NO_KEYS if word == "\n" else one for one, word in zip(keys, spelt, strict=True)]
    bounds = dict.fromkeys([0, *stops, len(spelt)])
    return Words(text, keys, senses, [range(*ends) for ends in pairwise(bounds)], unknown)


@lru_cache(maxsize=8)
def cues_in(text: str, books: Books) -> list[tuple[str | Proviso, Span]]:
    """Return the cues and provisos in a text, from left to right. At each word, the longest counts."""
    words = list(re.finditer(r"\w+|\S", text))
    spelt, found, end = [word[0].lower() for word in words], [], 0
    passable = [word in ("a", "an", "the") or books.is_idle(word) for word in spelt]
    for at, word in enumerate(words):
        if at >= end and (match := max(books.cues.matches(spelt, at, passable), key=attrgetter("end"), default=None)):
            end = match.end
            found.append((match.meaning, (word.start(), words[end - 1].end())))
    return found


def _is_a_name(token: Token, after: str, books: Books) -> bool:
    """Return whether a word is a person's name. One that is not on the list is known by what its bearer does."""
    does = (books.glue.get(after) == frozenset({"verb"}) and after.endswith(("s", "ed"))) or after in ("drew", "wrote")
    return does and token.text.istitle() and len(token.text) > 2 and token.word not in books.concepts.vocabulary


def _points_at_the_page(at: int, text: Text, senses: list[list[Sense]], glue: dict[str, Keys]) -> bool:
    """Return whether "above" or "below" is beside something that can be on the page, as in "the maze above"."""
    before, after = (text.tokens[place] if 0 <= place < len(text.tokens) else None for place in (at - 1, at + 1))

    def is_displayed(place: int) -> bool:
        nouns = (one.concept for some in senses for one in some if one.start <= place < one.end)
        return "noun" in glue.get(text.tokens[place].word, ()) or any(
            one.role == "noun" or ("view" in one.traits and "vague" in one.traits) for one in nouns
        )

    if before is None or before.word in _ENDS:
        return after is not None and after.word in ("is", "are", ",", "you", "we")
    if before.word == "the":
        return after is None or (
            after.term is None and (is_displayed(at + 1) or after.word in glue or after.word in ",.")
        )
    is_shown = any("shown" in one.concept.traits and not one.concept.means for one in senses[at]) or before.word in (
        "as",
        "___",
        "see",
        "axes",
        "appears",
        "appear",
    )
    return is_shown or (
        is_displayed(at - 1)
        and before.word not in ("number", "value")
        and (after is None or after.term is None or text.tokens[at].span[1] + 1 < after.span[0])
    )


def _has_noun(end: int, keys: list[Keys | None], text: Text) -> bool:
    """Return whether a word such as "other" may have its noun straight after it."""
    return end < len(keys) and text.tokens[end].term is None and (keys[end] is None or "noun" in (keys[end] or ()))


def _favour_the_topic(senses: list[list[Sense]]) -> None:
    """A feature is less likely where nothing that could have it is mentioned, as a "corner" among parabolas."""
    present = _NO_KEYS.union(
        *(one.concept.sorts for some in senses for one in some if one.concept.role in ("noun", "literal"))
    )
    concepts = {one.concept for some in senses for one in some}
    topics = _NO_KEYS.union({""}, *(one.sorts for one in concepts if not one.topic))
    is_asked = any(
        (one.role == "request" and "opens" not in one.traits) or "asks" in one.traits
        for one in concepts
        if "soft" not in one.traits
    )
    for some in senses:
        some[:] = [
            one for one in some if one.concept.topic in topics and not (is_asked and "soft" in one.concept.traits)
        ]
        owners = [one.concept.slots.get("it") for one in some]
        is_idle = [bool(slot and slot.implied and slot.sorts.isdisjoint({ANY, *present})) for slot in owners]
        some[:] = [one._replace(cost=one.cost + 0.4 * idle) for one, idle in zip(some, is_idle, strict=True)]


def _linking_phrases(
    spelt: list[str], passable: list[bool], keys: list[Keys | None], lexicon: Lexicon
) -> Iterator[tuple[int, int, Keys]]:
    """Yield the longest link, glue phrase or convention at each place, from left to right."""
    books, at = lexicon.books, 0
    small = [one and "noun" not in (key or ()) for one, key in zip(passable, keys, strict=True)]  # not "in chalk total"
    links = [list(books.links.matches(spelt, start, small)) for start in range(len(spelt))]
    loose = [
        one
        or (any(match.length == 1 and match.meaning.isdisjoint(("not", "or")) for match in found) and word not in _ENDS)
        for one, found, word in zip(passable, links, spelt, strict=True)
    ]
    while at < len(spelt):
        is_denied = at > 0 and spelt[at - 1] in ("not", "without", "never")
        found = [*links[at], *(() if is_denied else books.conventions.matches(spelt, at, loose))]
        longest = max((match.length for match in found), default=0)
        end = min((match.end for match in found if match.length == longest), default=at + 1)
        if best := [match for match in found if (match.length, match.end) == (longest, end)]:
            finite = {"finite"} if spelt[at].endswith("s") and any("finite" in one.forms for one in best) else set()
            finite |= {"singular"} if spelt[at] in ("is", "has", "does", "lies") or finite else set()
            finite |= {"plural"} if spelt[at] in ("are", "were") else set()
            yield at, end, _NO_KEYS.union(finite, *(match.meaning for match in best))
        at = end


def _has_subject(keys: list[Keys | None], spelt: list[str], at: int) -> bool:
    """Return whether a noun of the glue is the subject of the word at `at`, as in "the labels give"."""
    start = at
    while start and spelt[start - 1] not in _ENDS and (one := keys[start - 1]) is not None and one <= _IN_A_SUBJECT:
        start -= 1
    opening = [one for one in keys[start:at] if one and one != {"the"}]
    is_first = start == 0 or spelt[start - 1] in _ENDS or bool((keys[start - 1] or _NO_KEYS) & _OPENERS)
    return is_first and bool(opening) and "noun" in opening[0] and spelt[start] in _ARTICLES and "noun" in opening[-1]


def _is_in_place(sense: Sense, keys: list[Keys | None], spelt: list[str]) -> bool:
    """Return whether a word that asks only at the start of a clause is there, as "is" and "which" must be."""
    traits, start = sense.concept.traits, sense.start
    if (sense.concept.role == "request" or ("asks" in traits and sense.end == start + 1)) and "plural" in sense.forms:
        return False  # "the sketch gives" asks nothing
    if "opens" in traits and "picks" not in traits and "asks" in traits and spelt[sense.end : sense.end + 1] == ["is"]:
        return False
    if (
        "rewrites" in traits
        and start > 1
        and spelt[start - 2] in ("if", "when")
        and spelt[start - 1] in ("we", "you", "i")
    ):
        return False  # "if we multiply it out" supposes, and asks nothing
    if (
        "wh" in traits
        and spelt[max(start - 1, 0) : start + 2] == ["for", "how", "many"]
        and not (_TELLING_NOUNS | {"integers"}).isdisjoint(spelt[start + 2 : start + 5])
    ):
        return start > 1 and spelt[start - 2] not in _ENDS
    if "opens" not in traits or start == 0 or spelt[start - 1] in _ENDS:
        return True
    is_inverted = any({"finite", "do"} & (one or _NO_KEYS) for one in keys[sense.end : sense.end + 1])
    if spelt[start - 1 : start + 1] == [",", "where"] and "asks" not in traits and not is_inverted:
        return False  # ", where A is the point shown"
    clause = list(takewhile(lambda word: word not in _ENDS, reversed(spelt[max(start - 40, 0) : start])))
    if clause[0] == "," and spelt[start + 1 : start + 2] == ["which"] and not _WH.isdisjoint(clause):
        return False  # "what is the time, in seconds, in which"
    inverts = "inverts" in traits
    if inverts and (
        _has_subject(keys, spelt, start)
        or spelt[start - 1] in ("it", "this", "that")
        or (
            keys[start - 1] is not None
            and "noun" in (keys[start - 1] or ())
            and (start == 1 or spelt[start - 2] in ",.?:")
        )
        or spelt[start - 1 : start + 1] == ["and", "has"]
        or (not _WH.isdisjoint(spelt[max(start - 2, 0) : start]) and spelt[start - 1] != ",")
    ):
        return False
    end = next((word for word in spelt[sense.end : sense.end + 80] if word in _ENDS), "")
    can_ask = end != "." or not (inverts or "wh" in traits or {"asks", "picks"} <= traits or spelt[start] == "for")
    for before in range(start - 1, max(start - 8, -1), -1):
        found = keys[before]
        if spelt[before] in _ENDS or (found and not found.isdisjoint(_OPENERS)):
            return can_ask or (spelt[before] in _ENDS and not inverts)
        if spelt[before] in _TELLING:
            return not inverts and not any(one and "noun" in one for one in keys[before + 1 : start])
        if found is None or found - PREPOSITIONS - {"noun", "verb", "the"}:
            is_last = spelt[start : start + 2] == ["on", "which"] and "?" in spelt[start + 2 : start + 4]
            return is_last or (spelt[start] == "which" and end == "?" and (found is None or "be" in found))
    return can_ask
