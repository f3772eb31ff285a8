"""The abacus scene. Its heavy parts load on first use."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from reasoner._result import Result, Status
from reasoner._runtime.deadline import clock_stopped
from reasoner._runtime.errors import ImageError
from reasoner.adapters.english.question import Question
from reasoner.adapters.scenes import Example, LexicalScene
from reasoner.facts import Abacus, Fact

if TYPE_CHECKING:
    from PIL import Image

    from reasoner.adapters.english.lexicon import Lexicon
    from reasoner.perception.images import Picture

_NAMED = re.compile(r"\b(?:abac(?:us|uses|i)|sorobans?|suan ?pans?|beads?|counting frames?)\b", re.IGNORECASE)
_HINTED = re.compile(r"\b(?:option|choice|card|board|rod|column)s?\b", re.IGNORECASE)


class AbacusScene(LexicalScene):
    name = "abacus"

    def claim(self, question: Question, picture: Picture | None) -> float:
        if _NAMED.search(question.text):
            return 0.95 if picture else 0.3
        if picture is None:
            return 0.0
        if not self.knows(question):
            # It will be declined, but for the word that this scene lacks.
            return 0.4 if _HINTED.search(question.text) and _holds_abacus(picture) else 0.0
        # With these words, a picture too poor to show its abacus should still be refused as one.
        return 0.92 if _holds_abacus(picture) else 0.32 if _HINTED.search(question.text) else 0.0

    def lexicon(self) -> Lexicon:
        with clock_stopped():
            from reasoner.adapters.abacus.concepts import ABACUS
        return ABACUS

    def read_with(self, lexicon: Lexicon, question: Question, picture: Picture | None) -> list[Fact]:
        with clock_stopped():
            from reasoner.adapters.abacus.described import DescribedReader, with_descriptions
            from reasoner.adapters.abacus.reading import AbacusReader
            from reasoner.adapters.english.reading import facts_of
        if picture is None:
            return facts_of(question, None, with_descriptions(lexicon), DescribedReader)
        return facts_of(question, picture, lexicon, AbacusReader)

    def generate(self, seed: int, verdict: Status = Status.UNIQUE) -> Example:
        if verdict not in (Status.UNIQUE, Status.INCOMPLETE, Status.CONFLICT):
            return super().generate(seed, verdict)
        from reasoner.adapters.abacus.generator import example

        return example(seed, verdict)

    def draw(self, result: Result, picture: Picture | None) -> Image.Image | None:
        if picture is None or not any(isinstance(fact, Abacus) and fact.source.box for fact in result.facts):
            return None
        from reasoner.adapters.abacus.overlay import marked

        return marked(result, picture)


def _holds_abacus(picture: Picture) -> bool:
    with clock_stopped():
        from reasoner.perception.beads.reader import read_sheet
    try:
        picture.remembered(read_sheet)
    except ImageError as error:
        return error.code != "no_abacus"
    return True


SCENE = AbacusScene()
