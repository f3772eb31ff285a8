"""The scene of a row of handwritten digits."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from reasoner._result import Status
from reasoner._runtime.deadline import clock_stopped
from reasoner._runtime.errors import ImageError, QuestionError
from reasoner.adapters.english.question import Question
from reasoner.adapters.scenes import Example, Scene
from reasoner.facts import Fact

if TYPE_CHECKING:
    from reasoner.perception.images import Picture

_NAMES_DIGITS = re.compile(r"\b(?:digits?|hand-?written|numerals)\b", re.IGNORECASE)
_NAMES_TOTAL = re.compile(r"\b(?:sum|product|total|add|multiply)\b", re.IGNORECASE)
_NAMES_NUMBER = re.compile(r"\bnumber\b", re.IGNORECASE)


class LedgerScene(Scene):
    name = "ledger"

    def claim(self, question: Question, picture: Picture | None) -> float:
        of_digits, of_total = _NAMES_DIGITS.search(question.text), _NAMES_TOTAL.search(question.text)
        if picture is None or not (of_digits or of_total or _NAMES_NUMBER.search(question.text)):
            return 0.1 if of_digits else 0.0
        from reasoner.adapters.ledger.english import understood

        try:
            understood(question)
        except QuestionError:
            return 0.35 if of_digits else 0.05
        # "What number is shown?" is asked of an abacus too, which can tell its own pictures.
        return 0.9 if of_digits else 0.7 if of_total else 0.3

    def read(self, question: Question, picture: Picture | None) -> list[Fact]:
        with clock_stopped():
            from reasoner.adapters.ledger.english import understood
            from reasoner.adapters.ledger.reading import facts_from

        wording = understood(question)
        if picture is None:
            raise ImageError("a question about a row of digits needs its picture", "missing_image")
        return facts_from(question, wording, picture)

    def generate(self, seed: int, verdict: Status = Status.UNIQUE) -> Example:
        if verdict not in (Status.UNIQUE, Status.CONFLICT):
            return super().generate(seed, verdict)
        from reasoner.adapters.ledger.generator import example

        return example(seed, verdict)


SCENE = LedgerScene()
