"""Phrase patterns, and finding them among a question's words.

A pattern has words, `'marks'`, `a|b`, `(groups)`, `(repeats)+` and `[options]`. A word also matches its plural, and a
`verb~` all its regular forms.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Generic, NamedTuple, TypeVar

from reasoner._runtime.errors import ReasonerError

_T = TypeVar("_T")
_PIECE = re.compile(r"'[^' ]+'|\)\+|[()\[\]|]|[^\s()\[\]|]+")
_PLURALS = {
    "vertex": "vertices", "radius": "radii", "axis": "axes", "maximum": "maxima", "minimum": "minima",
    "abacus": "abaci", "extremum": "extrema", "abscissa": "abscissae", "half": "halves", "child": "children",
    "formula": "formulae",
}  # fmt: skip
# So many words of glue may stand between two words of a phrase.
_WIDEST_GAP = 6


@cache
def spellings(word: str) -> dict[str, str]:
    """Return each form of a pattern's word, and whether it is a "plural", a "finite" verb, or neither.

    >>> spellings("carry~")
    {'carry': 'finite', 'carries': 'finite', 'carried': '', 'carrying': ''}
    """
    stem = word.removesuffix("~")
    if len(stem) < 3 or not stem.isalpha():
        return {stem.strip("'"): ""}
    soft = stem[:-1] + "i" if stem[-1] == "y" and stem[-2] not in "aeiou" else stem
    with_s = soft + ("es" if soft != stem or stem.endswith(("s", "x", "ch", "sh")) else "s")
    if stem == word:
        return {with_s: "plural", _PLURALS.get(stem, with_s): "plural", stem: ""}
    doubled = [stem + stem[-1] + end for end in ("ed", "ing")] if re.search("[^aeiou][aeiou][^aeiouwxy]$", stem) else []
    participles = [soft.removesuffix("e") + "ed", re.sub("(?<!e)e$", "", stem) + "ing", *doubled]
    return {stem: "finite", with_s: "finite"} | dict.fromkeys(participles, "")


class _Step:
    """A place in a pattern: the word matched to get here, what may come next, and what ends here."""

    def __init__(self, word: str = "") -> None:
        self.word = word
        self.meanings: tuple[int, ...] = ()
        self._next: list[_Step] = []
        self._following: dict[str, list[tuple[_Step, str]]] | None = None

    def lead_to(self, steps: list[_Step]) -> None:
        self._next += steps
        self._following = None

    @property
    def following(self) -> dict[str, list[tuple[_Step, str]]]:
        """The next steps by their spellings. It is made on first use, as a question reaches few steps."""
        if self._following is None:
            found: dict[str, list[tuple[_Step, str]]] = {}
            for step in self._next:
                for spelling, form in spellings(step.word).items():
                    found.setdefault(spelling, []).append((step, form))
            self._following = found
        return self._following


# A part of a pattern: its first steps, its last steps, and whether it may be left out.
_Part = tuple[list[_Step], list[_Step], bool]


class Match(NamedTuple, Generic[_T]):
    """A phrase that ends before `end` and has `length` words of its own, in these grammatical `forms`."""

    meaning: _T
    end: int
    length: int
    forms: frozenset[str]


class PhraseBook(Generic[_T]):
    """Patterns, each with its meaning."""

    def __init__(self) -> None:
        self._start = _Step()
        self._meanings: list[_T] = []
        self._pieces: set[str] = set()

    @cached_property
    def vocabulary(self) -> set[str]:
        return {spelling for piece in self._pieces if piece[0] not in "()[]|" for spelling in spellings(piece)}

    def add(self, pattern: str, meaning: _T) -> None:
        pieces = _PIECE.findall(pattern)[::-1]
        self._pieces.update(pieces)
        vars(self).pop("vocabulary", None)
        first, last, optional = _alternatives(pieces)
        if pieces or optional or not first:
            raise ReasonerError(f"the pattern {pattern!r} is unbalanced or can be empty", "bad_option")
        self._start.lead_to(first)
        for step in last:
            step.meanings = (len(self._meanings),)
        self._meanings.append(meaning)

    def matches(self, words: Sequence[str], start: int, passable: Sequence[bool]) -> Iterator[Match[_T]]:
        """Yield the phrases that begin at `start`. Inside one, `passable` words may be left out."""
        if not (first := self._start.following.get(words[start])):
            return
        waiting = [(step, start + 1, 1, frozenset([form])) for step, form in first]
        seen = set()
        for step, end, length, forms in waiting:
            if (step, end) in seen:
                continue
            seen.add((step, end))
            yield from (Match(self._meanings[meaning], end, length, forms) for meaning in step.meanings)
            for at in range(end, min(end + _WIDEST_GAP, len(words)) if step.following else 0):
                onward = step.following.get(words[at], ())
                waiting += [(later, at + 1, length + 1, forms | {form}) for later, form in onward]
                if not passable[at]:
                    break


def _alternatives(pieces: list[str]) -> _Part:
    first, last, optional = _sequence(pieces)
    while pieces and pieces[-1] == "|":
        pieces.pop()
        starts, ends, may_be_empty = _sequence(pieces)
        first, last, optional = first + starts, last + ends, optional or may_be_empty
    return first, last, optional


def _sequence(pieces: list[str]) -> _Part:
    first: list[_Step] = []
    last: list[_Step] = []
    optional = True
    while pieces and pieces[-1] not in ("|", ")", ")+", "]"):
        starts, ends, may_be_empty = _element(pieces)
        for step in last:
            step.lead_to(starts)
        first = first + starts if optional else first
        last, optional = last + ends if may_be_empty else ends, optional and may_be_empty
    return first, last, optional


def _element(pieces: list[str]) -> _Part:
    piece = pieces.pop()
    if piece not in ("(", "["):
        steps = [_Step(piece)]
        return steps, steps, False
    first, last, optional = _alternatives(pieces)
    closing = pieces.pop() if pieces else ""
    if closing[:1] != {"(": ")", "[": "]"}[piece]:
        pieces.append("]")  # so that it is found to be unbalanced
    if closing == ")+":
        for step in last:
            step.lead_to(first)
    return first, last, optional or piece == "["
