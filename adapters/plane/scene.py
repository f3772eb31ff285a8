"""The coordinate plane: points, lines, shapes and graphs, in a picture, in words, or in both."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from reasoner._result import Status
from reasoner._runtime.deadline import clock_stopped
from reasoner.adapters.english.question import Question
from reasoner.adapters.scenes import Example, LexicalScene
from reasoner.facts import Fact

if TYPE_CHECKING:
    from reasoner.adapters.english.lexicon import Lexicon
    from reasoner.perception.images import Picture

_SURE_SIGNS = re.compile(
    r"\b(?:co-?ord\w*|midpoint|collinear|slope|gradient|intercepts?|polynomial|parabola|quadratic|cubic|quartic|vertex"
    r"|vertices|axis|quadrant|segments?|parallel\w*|perpendicular|reflect\w*|rotat\w+|translat\w+|dilat\w+|polygon"
    r"|triangle|quadrilateral|rhombus|rectangle|circle|ellipse|graph\w*|zeros|zeroes|roots?|function|origin|points?"
    r"|maxima|minima|extrema)\b",
    re.IGNORECASE,
)
_FAINT_SIGNS = re.compile(
    r"[=<>≤≥]|\(.*,.*\)|\b[a-z]\(|\b(?:distance|lines?|curve|area|perimeter|solve|far|closest|dots|[xy].values?|[A-Z]{1,4})\b"
)
_SURE, _FAINT, _LAST_RESORT = 0.7, 0.2, 0.01


class Plane(LexicalScene):
    name = "plane"

    def claim(self, question: Question, picture: Picture | None) -> float:
        if _SURE_SIGNS.search(question.text):
            return _SURE
        if _FAINT_SIGNS.search(question.text):
            return _FAINT
        return _LAST_RESORT if picture is not None or re.search(r"\d", question.text) else 0.0

    def lexicon(self) -> Lexicon:
        with clock_stopped():
            from reasoner.adapters.plane.concepts import PLANE
        return PLANE

    def read_with(self, lexicon: Lexicon, question: Question, picture: Picture | None) -> list[Fact]:
        with clock_stopped():
            from reasoner.adapters.english.reading import facts_of
            from reasoner.adapters.plane.reading import PlaneReader
        return facts_of(question, picture, lexicon, PlaneReader)

    def generate(self, seed: int, verdict: Status = Status.UNIQUE) -> Example:
        from reasoner.adapters.plane import generator

        return generator.generate(seed, verdict)


SCENE = Plane()
