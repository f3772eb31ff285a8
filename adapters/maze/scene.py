"""The maze scene: a grid of cells, in the question's text or in its picture."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from reasoner._result import Result, Status
from reasoner._runtime.deadline import clock_stopped
from reasoner.adapters.english.question import Question
from reasoner.adapters.maze.typed import grid_in, in_usual_marks
from reasoner.adapters.scenes import Example, LexicalScene, can_read
from reasoner.facts import Fact, Maze

if TYPE_CHECKING:
    from PIL import Image

    from reasoner.adapters.english.lexicon import Lexicon
    from reasoner.perception.images import Picture

_NAMED = re.compile(r"\b(?:mazes?|labyrinth|occupancy)\b", re.IGNORECASE)
_ITS_WORDS = re.compile(
    r"\b(?:obstacles?|walls?|shortest (?:path|route|way)|reachable|be reached|(?:connected|open) (?:components|regions)"
    r"|(?:open|free|unknown|unseen|gr[ae]y|green|red) cells?|a (?:path|route|way)|how many steps"
    r"|start\b.{0,200}\bgoal|(?:black|white|blocked) (?:cells?|squares?))\b",
    re.IGNORECASE,
)
_LONGEST_ABBREVIATION = len("S.T.?")


class MazeScene(LexicalScene):
    name = "maze"

    def claim(self, question: Question, picture: Picture | None) -> float:
        written = grid_in(in_usual_marks(question.text))
        if _NAMED.search(question.text) or (written and len(written[0]) > _LONGEST_ABBREVIATION):
            return 0.95
        if (picture is not None or written) and _ITS_WORDS.search(question.text):
            return 0.7
        if picture is None:
            return 0.0
        with clock_stopped():
            from reasoner.adapters.maze.rules import without_rules
            from reasoner.perception.cells import read_cells
        return 0.8 if self.knows(without_rules(question, self.lexicon())[0]) and can_read(picture, read_cells) else 0.0

    def lexicon(self) -> Lexicon:
        with clock_stopped():
            from reasoner.adapters.maze.concepts import MAZE
        return MAZE

    def read_with(self, lexicon: Lexicon, question: Question, picture: Picture | None) -> list[Fact]:
        with clock_stopped():
            from reasoner.adapters.maze.reading import read_maze
        return read_maze(lexicon, question, picture)

    def generate(self, seed: int, verdict: Status = Status.UNIQUE) -> Example:
        from reasoner.adapters.maze.generator import PROBLEMS, example

        return example(seed, verdict) if verdict in PROBLEMS else super().generate(seed, verdict)

    def draw(self, result: Result, picture: Picture | None) -> Image.Image | None:
        if not any(isinstance(fact, Maze) for fact in result.facts):
            return None
        from reasoner.adapters.maze.overlay import heat_map

        return heat_map(result)


SCENE = MazeScene()
