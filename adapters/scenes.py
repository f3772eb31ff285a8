"""Scenes: the kinds of picture and question that can be read. Other packages add theirs through an entry point."""

from __future__ import annotations

import importlib
from functools import cache
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

import attrs

from reasoner._deadline import clock_stopped
from reasoner._errors import Box, ReasonerError
from reasoner._result import Result, Status
from reasoner.adapters.english.question import Question
from reasoner.facts import Fact

if TYPE_CHECKING:
    from PIL import Image

    from reasoner.perception.images import Picture

ENTRY_POINT_GROUP = "reasoner.scenes"
_BUILT_IN = ("plane", "abacus", "ledger", "maze")


@attrs.frozen(kw_only=True)
class Example:
    """A generated problem. `answer` comes from the generator's own state, in the form of `Result.answer`."""

    question: str
    image: Image.Image | None
    answer: str
    family: str | None = None
    bbox: Box | None = None


class Scene:
    """Turns one kind of question and picture into facts. It states facts and never computes an answer."""

    name: str

    def claim(self, question: Question, picture: Picture | None) -> float:
        """From 0 (not mine) to 1 (surely mine). Every scene is asked about every question, so keep it quick."""
        raise NotImplementedError

    def read(self, question: Question, picture: Picture | None) -> list[Fact]:
        """The facts and the query, with boxes in the picture's pixels; a `ReasonerError` if unsure."""
        raise NotImplementedError

    def generate(self, seed: int, verdict: Status = Status.UNIQUE) -> Example:
        """A problem with this verdict, the same for the same seed."""
        raise ReasonerError(f"the scene {self.name} cannot generate {verdict} problems", "no_generator")

    def draw(self, result: Result, picture: Picture | None) -> Image.Image | None:
        """An overlay of the scene's own for a result whose facts it knows, or None for the usual boxes."""
        return None


@cache
def all_scenes() -> dict[str, Scene]:
    with clock_stopped():
        names = [name for name in _BUILT_IN if importlib.util.find_spec(f"reasoner.adapters.{name}")]
        names = [name for name in names if importlib.util.find_spec(f"reasoner.adapters.{name}.scene")]
        scenes = [importlib.import_module(f"reasoner.adapters.{name}.scene").SCENE for name in names]
        scenes += [entry.load() for entry in entry_points(group=ENTRY_POINT_GROUP)]
    return {scene.name: scene for scene in scenes}


def scene_named(name: str | Scene) -> Scene:
    if isinstance(name, Scene):
        return name
    if name not in all_scenes():
        raise ReasonerError(f"there is no scene {name!r}: choose from {', '.join(all_scenes())}", "bad_option")
    return all_scenes()[name]
