"""The scene of a row of handwritten digits."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

import attrs

from reasoner._result import Status
from reasoner._runtime.deadline import clock_stopped
from reasoner.adapters.english.question import Question, blanked
from reasoner.adapters.scenes import Example, LexicalScene, can_read
from reasoner.facts import Fact

if TYPE_CHECKING:
    from reasoner.adapters.english.lexicon import Lexicon
    from reasoner.perception.images import Picture

_NAMES_DIGITS = re.compile(r"\b(?:digits?|hand-?written|numerals?)\b", re.IGNORECASE)
_NAMES_TOTAL = re.compile(r"\b(?:sum|product|total|add(?:ed|ing)?|multipl\w+)\b", re.IGNORECASE)
_NAMES_NUMBER = re.compile(r"\b(?:numbers?|even|odd|figures|\d'?s|row|strip)\b", re.IGNORECASE)


class LedgerScene(LexicalScene):
    name = "ledger"

    def claim(self, question: Question, picture: Picture | None) -> float:
        of_digits, of_total = _NAMES_DIGITS.search(question.text), _NAMES_TOTAL.search(question.text)
        if picture is None:
            return 0.1 if of_digits else 0.0
        if not self.knows(question):
            return 0.35 if of_digits else 0.05 if of_total or _NAMES_NUMBER.search(question.text) else 0.0
        with clock_stopped():
            from reasoner.perception.digits.reader import read_digits
        # With these words, a picture too poor to show its digits should still be refused as digits.
        named = 0.9 if of_digits else 0.7 if of_total else 0.3 if _NAMES_NUMBER.search(question.text) else 0.0
        return max(named, 0.75 * (not of_digits and can_read(picture, read_digits)))

    def lexicon(self) -> Lexicon:
        with clock_stopped():
            from reasoner.adapters.ledger.concepts import LEDGER
        return LEDGER

    def read_with(self, lexicon: Lexicon, question: Question, picture: Picture | None) -> list[Fact]:
        with clock_stopped():
            from reasoner.adapters.english.reading import facts_of
            from reasoner.adapters.ledger.reading import LedgerReader
            from reasoner.adapters.ledger.typed import TypedRowReader, row_in
        if picture is None and (row := row_in(question.text)):
            rest = attrs.evolve(question, text=blanked(question.text, row))
            return facts_of(rest, None, lexicon, partial(TypedRowReader, row))
        return facts_of(question, picture, lexicon, LedgerReader)

    def generate(self, seed: int, verdict: Status = Status.UNIQUE) -> Example:
        if verdict not in (Status.UNIQUE, Status.CONFLICT):
            return super().generate(seed, verdict)
        from reasoner.adapters.ledger.generator import example

        return example(seed, verdict)


SCENE = LedgerScene()
