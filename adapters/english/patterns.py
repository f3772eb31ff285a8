"""Phrase patterns, compiled to small automata.

A pattern has words (`points?` is either number), `'marks'`, `a|b`, `(groups)`, `(repeats)+`, `[options]`, and slots:
`{category}`, `{name:category}`, or `{name:category+}` for a list.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import attrs

_PIECE = re.compile(r"\{[^}]*\}|'[^']+'|\)\+|[()\[\]|]|[^\s()\[\]|{-]+")


@attrs.define(eq=False)
class Step:
    """A place in a pattern: what was matched to get here, and what may come next."""

    words: tuple[str, ...] = ()
    category: str = ""
    name: str = ""
    final: bool = False
    by_word: dict[str, list[Step]] = attrs.Factory(dict)
    slots: list[Step] = attrs.Factory(list)

    def lead_to(self, steps: list[Step]) -> None:
        for step in steps:
            if step.category:
                self.slots.append(step)
            for word in step.words:
                self.by_word.setdefault(word, []).append(step)


class _Part(NamedTuple):
    first: list[Step]
    last: list[Step]
    optional: bool


def compiled(pattern: str) -> tuple[Step, list[Step]]:
    """The step before anything is matched, and all the others."""
    pieces, steps = _PIECE.findall(pattern)[::-1], list[Step]()
    whole, start = _alternatives(pieces, steps), Step()
    if pieces or whole.optional:
        raise ValueError(f"the pattern {pattern!r} is unbalanced or can be empty")
    start.lead_to(whole.first)
    for step in whole.last:
        step.final = True
    return start, steps


def _alternatives(pieces: list[str], steps: list[Step]) -> _Part:
    whole = _sequence(pieces, steps)
    while pieces and pieces[-1] == "|":
        pieces.pop()
        other = _sequence(pieces, steps)
        whole = _Part(whole.first + other.first, whole.last + other.last, whole.optional or other.optional)
    return whole


def _sequence(pieces: list[str], steps: list[Step]) -> _Part:
    whole = _Part([], [], True)
    while pieces and pieces[-1] not in ("|", ")", ")+", "]"):
        part = _element(pieces, steps)
        for step in whole.last:
            step.lead_to(part.first)
        first = whole.first + part.first if whole.optional else whole.first
        whole = _Part(first, whole.last + part.last if part.optional else part.last, whole.optional and part.optional)
    return whole


def _element(pieces: list[str], steps: list[Step]) -> _Part:
    piece = pieces.pop()
    if piece in ("(", "["):
        part = _alternatives(pieces, steps)
        if pieces.pop() == ")+":
            for last in part.last:
                last.lead_to(part.first)
        return part._replace(optional=part.optional or piece == "[")
    if piece[0] == "{":
        name, _, category = piece[1:-1].rpartition(":")
        step = Step(category=category, name=name or category.rstrip("+"))
    else:
        step = Step(words=(piece[:-1], piece[:-2]) if piece[-1] == "?" else (piece.strip("'"),))
    steps.append(step)
    return _Part([step], [step], False)
