"""Users' words to ignore and synonyms: the question is rewritten, and what is read is traced back to their text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs

from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import ReasonerError, Span, quoted
from reasoner.facts import Source

# This also bounds the work at each word of a question.
MAX_PHRASE_LENGTH = 500

_LETTERS = r"[\w\u0300-\u036f]+"
# Marked-up mathematics, a tag and a compound are one token each, so that nothing matches inside them.
_TOKEN = re.compile(
    rf"""\$++(?:[^$]++\$+)? | \\\(.*?(?:\\\)|\Z) | \\\[.*?(?:\\\]|\Z) | \\\w+ | </?\w+>
    | {_LETTERS}(?:(?:[-‐‑]|['’](?![sS]\b)){_LETTERS})* | ['’][sS]\b | \*\* | [^\s\u200b\ufeff]""",
    re.VERBOSE | re.DOTALL,
)
_PLAIN_MARKS = str.maketrans("’‐‑", "'--")
_ARITHMETIC = frozenset({*"+*/^×·⋅÷√", "\\cdot", "\\times", "\\div"})
# A word may stand beside these ("slope = 3", "slope -3"), but a few letters there are unknowns ("ab = 6").
_SIGNS = frozenset({*"-−–=<>≤≥≠|{}", "**", "\\le", "\\leq", "\\ge", "\\geq", "\\ne", "\\neq"})
_MOST_UNKNOWNS = 3

# Each level is keyed by a token; the empty key holds the meaning of the phrase that ends there.
_Trie = dict[str, Any]


@attrs.frozen
class OwnWords:
    """Phrases to ignore and synonyms, in one spelling and order: the same words compare equal however given."""

    ignore: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, str], ...] = ()

    def rewrite(self, question: str) -> Rewriting | None:
        """Return the question with these words applied, or None if it has none of them.

        >>> words = own_words(["kindly"], {"steepness": "slope", "slope": "incline"})
        >>> words.rewrite("Find kindly the Steepness of y = 2*steepness.").text
        'Find the slope of y = 2*steepness.'
        """
        trie: _Trie = {}
        for phrase, meaning in (*((phrase, "") for phrase in self.ignore), *self.synonyms):
            node = trie
            for key in _keys(phrase):
                node = node.setdefault(key, {})
            node[""] = meaning
        edits = list(_edits(question, trie)) if trie else []
        return _edited(question, edits) if edits else None


@attrs.frozen
class Rewriting:
    """A rewritten question. `origins` has, for each character of `text`, the span of `original` that it stands for."""

    original: str
    text: str
    origins: tuple[Span, ...]

    def span(self, span: Span) -> Span:
        """Return the span of `original` that a span of `text` stands for."""
        if covered := self.origins[span[0] : span[1]]:
            return covered[0][0], covered[-1][1]
        place = self.origins[span[0]][0] if span[0] < len(self.origins) else len(self.original)
        return place, place

    def source(self, source: Source) -> Source:
        """Return the source with its span, and any text that it quotes from there, in the user's characters."""
        if source.span is None:
            return source
        span = self.span(source.span)
        quotes = source.text is not None and source.text.split() == self.text[slice(*source.span)].split()
        return attrs.evolve(source, span=span, text=self.original[slice(*span)].strip() if quotes else source.text)

    def message(self, message: str, blamed: Span) -> str:
        """Return an error's message with its quotations of the question in the user's characters."""
        exact = quoted(self.text[slice(*blamed)])

        def restored(quote: re.Match[str]) -> str:
            if quote[0] == exact:
                own = quoted(self.original[slice(*self.span(blamed))])
                # The fault may be in the meaning that the user gave.
                return own if own == exact else f"{own} (read as {exact})"
            words = r"\s+".join(map(re.escape, quote[0][1:-1].split()))
            places = [found.span() for found in re.finditer(rf"(?<!\w){words}(?!\w)", self.text)]
            return quoted(self.original[slice(*self.span(places[0]))]) if len(places) == 1 else quote[0]

        return re.sub(rf'{re.escape(exact)}|"[^"\s][^"]*"', restored, message)


def own_words(ignore: Iterable[str] | None, synonyms: Mapping[str, str] | None) -> OwnWords:
    """Return the checked form of the `ignore` and `synonyms` options. One string to ignore is one phrase."""
    if isinstance(ignore, bytes | Mapping) or not isinstance(ignore, Iterable | None):
        raise _bad(f"ignore must be a list of words or phrases, not {type(ignore).__name__}")
    if not isinstance(synonyms, Mapping | None):
        raise _bad(f"synonyms must map each word or phrase to its meaning, not be a {type(synonyms).__name__}")
    ignored = [] if ignore is None else [ignore] if isinstance(ignore, str) else ignore
    return checked_words(ignored, (synonyms or {}).items())


def checked_words(ignore: Iterable[str], synonyms: Iterable[tuple[str, str]]) -> OwnWords:
    """As `own_words`, from pairs in which a phrase may come twice."""
    entries = [(_text(phrase, "a word to ignore"), "") for phrase in ignore]
    for phrase, meaning in synonyms:
        entries.append((_text(phrase, "a synonym"), _text(meaning, f"the meaning of {quoted(phrase)}")))
    known: dict[tuple[str, ...], tuple[str, str]] = {}
    for phrase, meaning in entries:
        if len(phrase) == 1 or not any(map(str.isalpha, phrase)):
            raise _bad(f"{quoted(phrase)} is not a word or phrase: lone letters, numbers and signs belong to formulas")
        earlier = known.setdefault(_keys(phrase), (_folded(phrase), meaning))[1]
        if earlier != meaning:
            uses = (f"read as {quoted(use)}" if use else "ignored" for use in (earlier, meaning))
            raise _bad(f"{quoted(phrase)} cannot be both {' and '.join(uses)}")
    pairs = sorted(known.values())
    return OwnWords(tuple(phrase for phrase, meaning in pairs if not meaning), tuple(pair for pair in pairs if pair[1]))


def _bad(message: str) -> ReasonerError:
    return ReasonerError(message, "bad_option")


def _text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise _bad(f"{what} must be text, not {type(value).__name__}")
    if not (text := " ".join(value.split())):
        raise _bad(f"{what} is empty")
    if len(text) > MAX_PHRASE_LENGTH:
        raise _bad(f"{what} is too long: the limit is {MAX_PHRASE_LENGTH} characters, and it starts {quoted(text, 40)}")
    return text


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold()).translate(_PLAIN_MARKS)


def _keys(phrase: str) -> tuple[str, ...]:
    return tuple(_folded(token) for token in _TOKEN.findall(phrase))


def _edits(question: str, trie: _Trie) -> Iterator[tuple[Span, str]]:
    """Yield each span to replace with its meaning, from the left; the longest phrase wins."""
    tokens = list(_TOKEN.finditer(question))
    # Empty keys stand for the two ends of the question.
    keys = ["", *(_folded(token[0]) for token in tokens), ""]
    spans = [(0, 0), *(token.span() for token in tokens), (len(question), len(question))]
    first = 1
    while keys[first]:
        check_time()
        node, last, meaning = trie, first, None
        for at in range(first, len(keys) - 1):
            if keys[at] not in node:
                break
            node = node[keys[at]]
            if "" in node and not _in_formula(keys, spans, at, +1):
                last, meaning = at, node[""]
        if meaning is None or _in_formula(keys, spans, first, -1):
            first += 1
            continue
        if not meaning:
            first, last = _with_own_marks(keys, first, last)
        yield (spans[first][0], spans[last][1]), meaning
        first = last + 1


def _in_formula(keys: list[str], spans: list[Span], at: int, side: int) -> bool:
    """Return whether a formula goes on from the token at a phrase's edge, to its left (-1) or right (+1)."""
    word, beside = keys[at], keys[at + side]
    if beside in _ARITHMETIC:
        return True
    if not (beside and word[0].isalnum()):
        return False
    beyond = keys[at + 2 * side]

    def touches(near: int) -> bool:
        return spans[min(near, near + side)][1] == spans[max(near, near + side)][0]

    if beside == ("(" if side < 0 else ")"):  # f(ab), (ab)^2
        return beyond in _ARITHMETIC or (beyond.isalnum() and touches(at + side))
    if beside == "(":  # sqrt(2)
        return touches(at)
    if beside in (".", ","):  # 1.2 marks
        return word.isdigit() and beyond[:1].isdigit() and touches(at) and touches(at + side)
    return len(word) <= _MOST_UNKNOWNS and beside in _SIGNS


def _with_own_marks(keys: list[str], first: int, last: int) -> tuple[int, int]:
    """Return the first and last token of an ignored phrase, with the marks that would be left stranded."""
    last += keys[last + 1] == "'s"
    if keys[first - 1] + keys[last + 1] in ("()", "[]"):
        first, last = first - 1, last + 1
    return first, last + (keys[last + 1] == "," and keys[first - 1] in ("", ",", ".", "?", "!", ":"))


def _edited(question: str, edits: list[tuple[Span, str]]) -> Rewriting:
    pieces: list[str] = []
    origins: list[Span] = []
    done = 0
    for (start, end), meaning in [*edits, ((len(question), len(question)), "")]:
        kept, following = question[done:start], question[end : end + 1]
        if meaning:
            # A phrase that starts or ends with a mark may touch a word, which its meaning must not.
            meaning = " " * question[start - 1 : start].isalnum() + meaning + " " * following.isalnum()
        elif following.isspace() or following in ".,;:?!)":
            kept = kept.rstrip(" ")
        else:
            meaning = " "
        pieces += kept, meaning
        origins += [(at, at + 1) for at in range(done, done + len(kept))] + [(start, end)] * len(meaning)
        done = end
    return Rewriting(question, "".join(pieces), tuple(origins))
