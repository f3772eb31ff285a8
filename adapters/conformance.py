"""The test that every scene must pass, for a plug-in's author to run."""

from __future__ import annotations

import pickle
import re
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PIL import Image

from reasoner._result import Result, Status
from reasoner._runtime.errors import ReasonerError, quoted
from reasoner.adapters.asking import ask
from reasoner.adapters.english.question import prepared
from reasoner.adapters.scenes import Example, Scene, all_scenes, claim_of, failure_text, scene_named
from reasoner.facts import dumps, loads
from reasoner.perception.images import Picture, load_image

# Declining is allowed, but a scene that reads less than this share of its own problems has not been tested.
MIN_READ_SHARE = 0.8
MAX_FAULTS_SHOWN = 10
_FOREIGN_QUESTIONS = ("What is the capital of Peru?", "Who wrote this poem, and when?")
_UNKNOWN_CONDITION = " Assume that the flurbs are not 17."
_TIME_LIMIT = 60.0


def check_scene(scene: str | Scene, *, examples: int = 10) -> None:
    """Try a scene on `examples` of its own problems for each verdict. A `ReasonerError` lists any faults."""
    scene = scene_named(scene)
    name = getattr(scene, "name", None)
    if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9_-]*", name)):
        raise ReasonerError(f"a scene's name must be one word in lower case, not {name!r}", "nonconforming")
    if examples < 1:
        raise ReasonerError(f"examples must be one or more, not {examples}", "bad_option")
    trial = _Trial(scene)
    faults = list(_guarded("on foreign questions", trial.foreign_questions))
    for verdict in (Status.UNIQUE, Status.INCOMPLETE, Status.CONFLICT):
        for seed in range(examples):
            faults += _guarded(f"{verdict} seed {seed}", partial(trial.own_problem, seed, verdict))
    if len(trial.declined) > (1 - MIN_READ_SHARE) * trial.asked:
        faults.append(f"it declines {len(trial.declined)} of its own {trial.asked} problems: {trial.declined[0]}")
    if faults:
        listed = "".join(f"\n- {fault}" for fault in faults[:MAX_FAULTS_SHOWN])
        raise ReasonerError(f"the scene {name} does not conform ({len(faults)} faults):{listed}", "nonconforming")


def _guarded(where: str, check: Callable[[], Iterator[str]]) -> Iterator[str]:
    try:
        yield from (f"{where}: {fault}" for fault in check())
    except Exception as error:  # noqa: BLE001 (finding these is the purpose)
        yield f"{where}: it raised {failure_text(error)}"


class _Trial:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.asked = 0
        self.declined: list[str] = []

    def _result(self, question: str, image: Image.Image | None) -> Result | ReasonerError:
        try:
            result = ask(question, image, scene=self.scene, timeout=_TIME_LIMIT)
        except ReasonerError as error:
            return error
        return ReasonerError(str(result.reason)) if result.status is Status.UNKNOWN else result

    def foreign_questions(self) -> Iterator[str]:
        for question in _FOREIGN_QUESTIONS:
            if not 0 <= (claim := self.scene.claim(prepared(question), None)) < 0.5:
                yield f"it claims {quoted(question)} with {claim}"
            if isinstance(self._result(question, None), Result):
                yield f"it answers {quoted(question)}"

    def own_problem(self, seed: int, verdict: Status) -> Iterator[str]:
        try:
            example = self.scene.generate(seed, verdict)
        except ReasonerError as error:
            if error.code == "no_generator" and verdict is not Status.UNIQUE:
                return
            raise
        if _content(example) != _content(self.scene.generate(seed, verdict)):
            yield "the same seed gives another problem"
        if (example.answer if example.answer in ("INCOMPLETE", "CONFLICT") else "UNIQUE") != verdict:
            yield f"the generator's answer is {quoted(example.answer)}"
        yield from self._recognition(example)
        self.asked += 1
        if isinstance(result := self._result(example.question, example.image), ReasonerError):
            self.declined.append(str(result))
            return
        judgement = result.check(example.answer)
        is_near_miss = judgement is None and result.status is Status.ESTIMATE and verdict is Status.UNIQUE
        if not (judgement or is_near_miss):
            yield f"it answers {quoted(result.answer)}, and the generator {quoted(example.answer)}"
        yield from self._evidence(example, result)
        yield from self._refusals(example, result)

    def _recognition(self, example: Example) -> Iterator[str]:
        question, picture = prepared(example.question), _picture(example)
        if not 0 < (claim := self.scene.claim(question, picture)) <= 1:
            yield f"its claim to its own problem is {claim}, and must be above 0 and at most 1"
        for name, other in all_scenes().items():
            if name != self.scene.name and claim_of(other, question, picture) >= claim > 0:
                yield f"the scene {name} claims {quoted(example.question)} as strongly"

    def _evidence(self, example: Example, result: Result) -> Iterator[str]:
        if loads(dumps(result.facts)) != list(result.facts):
            yield "its facts change when they are saved and loaded"
        if pickle.loads(pickle.dumps(result)) != result:
            yield "its result changes on the way to another process"
        result.to_json()
        width, height = example.image.size if example.image else (0, 0)
        for box in filter(None, (result.bbox, *(fact.source.box for fact in result.facts))):
            if not (0 <= (box[0] + box[2]) / 2 <= width and 0 <= (box[1] + box[3]) / 2 <= height):
                yield f"the box {box} is outside the picture"
        drawn = self.scene.draw(result, _picture(example))
        if not isinstance(drawn, Image.Image | None):
            yield f"draw gives a {type(drawn).__name__}, not a Pillow image or None"

    def _refusals(self, example: Example, result: Result) -> Iterator[str]:
        if isinstance(self._result(example.question + _UNKNOWN_CONDITION, example.image), Result):
            yield f"it ignores words that it cannot know: {quoted(_UNKNOWN_CONDITION)}"
        if example.image is None:
            return
        self._result(example.question, None)
        blank = self._result(example.question, Image.new("RGB", example.image.size, "white"))
        # A blank picture may be an empty maze or a count of zero, but it is no reason to blame the problem.
        if result.value is not None and isinstance(blank, Result) and blank.value is None:
            yield f"it gives {blank.answer} for a blank picture, which it should refuse"


def _picture(example: Example) -> Picture | None:
    return None if example.image is None else load_image(example.image)


def _content(example: Example) -> tuple[object, ...]:
    return example.question, example.answer, example.image and np.asarray(example.image).tobytes()
