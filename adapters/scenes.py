"""Scenes: the kinds of picture and question that can be read. Other packages add theirs through an entry point."""

from __future__ import annotations

import importlib
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

import attrs

from reasoner._result import Result, Status
from reasoner._runtime.deadline import GaveUp, clock_stopped
from reasoner._runtime.errors import Box, ImageError, QuestionError, ReasonerError, quoted
from reasoner.adapters.english.question import Question
from reasoner.facts import Fact

if TYPE_CHECKING:
    from PIL import Image

    from reasoner.adapters.english.lexicon import Lexicon
    from reasoner.perception.images import Picture

ENTRY_POINT_GROUP = "reasoner.scenes"
_BUILT_IN = ("plane", "abacus", "ledger", "maze")
# Whether the caller lets simple values be assumed. A doubt is weighed under the options that will give the verdict.
ASSUMING = ContextVar("assuming", default=True)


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


class LexicalScene(Scene):
    """A scene whose questions the one parser reads. Its lexicon loads on first use."""

    def lexicon(self) -> Lexicon:
        raise NotImplementedError

    def read_with(self, lexicon: Lexicon, question: Question, picture: Picture | None) -> list[Fact]:
        raise NotImplementedError

    def read(self, question: Question, picture: Picture | None) -> list[Fact]:
        return self.read_with(self.lexicon(), question, picture)

    def knows(self, question: Question) -> bool:
        """Return whether every word of a question is in the lexicon."""
        with clock_stopped():
            from reasoner.adapters.english.reading import knows
        return knows(self.lexicon(), question)


def can_read(picture: Picture, reader: Callable[[Picture], object]) -> bool:
    try:
        picture.remembered(reader)
    except ImageError:
        return False
    return True


@cache
def _installed() -> tuple[dict[str, Scene], dict[str, str]]:
    """The scenes by name, and why each broken plug-in was left out."""
    broken = {}
    with clock_stopped():
        scenes = {name: importlib.import_module(f"reasoner.adapters.{name}.scene").SCENE for name in _BUILT_IN}
        for entry in entry_points(group=ENTRY_POINT_GROUP):
            try:
                scene = _plugged_in(entry)
                if scene.name in scenes:
                    raise ValueError(f"there is already a scene called {scene.name!r}")
                scenes[scene.name] = scene
            except (Exception, SystemExit) as error:  # noqa: BLE001 (another package's code; it is reported)
                broken[entry.name] = f"the plug-in {entry.name} ({entry.value}) cannot be used: {failure_text(error)}"
                warnings.warn(broken[entry.name], RuntimeWarning, stacklevel=2)
    return scenes, broken


def _plugged_in(entry: EntryPoint) -> Scene:
    loaded = entry.load()
    scene = loaded() if isinstance(loaded, type) and issubclass(loaded, Scene) else loaded
    if not isinstance(scene, Scene) or not isinstance(getattr(scene, "name", None), str):
        raise TypeError("it must be a Scene that has a name")
    return scene


def failure_text(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def all_scenes() -> dict[str, Scene]:
    return _installed()[0]


def scene_named(name: str | Scene) -> Scene:
    if isinstance(name, Scene):
        return name
    scenes, broken = _installed()
    if name in scenes:
        return scenes[name]
    if name in broken:
        raise ReasonerError(broken[name], "broken_plugin")
    raise ReasonerError(f"there is no scene {name!r}: choose from {', '.join(all_scenes())}", "bad_option")


@contextmanager
def _sparing_others(scene: Scene) -> Iterator[None]:
    """Where every scene is asked in turn, a plug-in that fails is passed over with a warning."""
    try:
        yield
    except Exception as error:
        if scene.name in _BUILT_IN or isinstance(error, GaveUp):
            raise
        warnings.warn(f"the scene {scene.name} was passed over: {failure_text(error)}", RuntimeWarning, stacklevel=3)


def claim_of(scene: Scene, question: Question, picture: Picture | None) -> float:
    with _sparing_others(scene):
        if not 0 <= (claim := scene.claim(question, picture)) <= 1:
            raise ValueError(f"a claim must be from 0 to 1, not {claim}")
        return claim
    return 0.0


def recognised(question: Question, picture: Picture | None) -> Scene:
    """The scene with the strongest claim; the built-in ones win a tie."""
    claims = {name: claim_of(scene, question, picture) for name, scene in all_scenes().items()}
    if not any(claim > 0 for claim in claims.values()):
        message = f"cannot tell what kind of problem {quoted(question.original)} is: the scenes are {', '.join(claims)}"
        raise QuestionError(message, "unknown_scene", span=(0, len(question.original)))
    return all_scenes()[max(claims, key=claims.__getitem__)]


def own_overlay(result: Result, picture: Picture | None) -> tuple[Image.Image, bool] | None:
    """Return the overlay of the first scene that draws this result itself, and whether that scene is built in."""
    for scene in all_scenes().values():
        with _sparing_others(scene):
            if (drawn := scene.draw(result, picture)) is not None:
                return drawn, scene.name in _BUILT_IN
    return None
