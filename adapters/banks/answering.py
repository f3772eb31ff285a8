"""What a worker does: the cases that share a picture, each to one record."""

from __future__ import annotations

import base64
import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

from reasoner._grading.choices import Keys, choice_meant, doubt_position
from reasoner._result import Result, Status
from reasoner._runtime.deadline import GaveUp, clock_stopped, time_limit
from reasoner._runtime.errors import Box, QuestionError, ReasonerError, quoted
from reasoner.adapters.asking import ask
from reasoner.adapters.banks.cases import Case
from reasoner.adapters.banks.pictures import ImageCell
from reasoner.adapters.english.own_words import OwnWords
from reasoner.adapters.scenes import Scene, failure_text
from reasoner.facts import Option
from reasoner.facts.base import cite

if TYPE_CHECKING:
    from reasoner.perception.images import Picture

FINDINGS = ("key_differs", "conflict", "incomplete", "not_read", "agrees")
ANSWER_FIELDS = ("id", "status", "answer", "number", "family", "box", "confidence", "error", "explanation")
AUDIT_FIELDS = ("id", "finding", "key", *ANSWER_FIELDS[1:])
NO_VERDICT = "ERROR"

MAX_FACTS_REPORTED = 40
# The longer side of an overlay in a report, in pixels.
PROBLEM_OVERLAY_SIZE, AGREEING_OVERLAY_SIZE = 900, 480

Record = dict[str, Any]


@attrs.frozen(kw_only=True)
class Settings:
    scene: str | Scene | None = None
    words: OwnWords = attrs.field(factory=OwnWords)
    timeout: float | None = 10.0
    assume: bool = True
    tolerance: float | None = None
    keys: Keys | None = None
    audits: bool = False
    illustrates: bool = False

    @property
    def fields(self) -> tuple[str, ...]:
        return AUDIT_FIELDS if self.audits else ANSWER_FIELDS


class Outcome(NamedTuple):
    """`exhibit` is what a report shows beside the record."""

    record: Record
    exhibit: Record


def check_tolerance(tolerance: float | None) -> None:
    if tolerance is not None and not 0 <= tolerance < math.inf:
        raise ReasonerError(f"tolerance must be zero or more, not {tolerance}", "bad_option")


def answered(cases: Sequence[Case], settings: Settings) -> list[Outcome]:
    return list(answering(cases, settings))


def answering(cases: Sequence[Case], settings: Settings) -> Iterator[Outcome]:
    picture: Picture | None = None
    for case in cases:
        try:
            if case.image and picture is None:
                picture = _loaded(case.image)
            outcome = _outcome(case, picture, settings)
        except ReasonerError as error:
            outcome = failed(case, error, settings)
        except Exception as error:  # noqa: BLE001 (a fault in a scene is recorded as one, and costs one row)
            outcome = failed(case, ReasonerError(f"the program failed: {failure_text(error)}", "crash"), settings)
        yield outcome


def _loaded(image: ImageCell) -> Picture:
    with clock_stopped():
        from reasoner.perception.images import load_image
    try:
        picture = load_image(image.content)
    except ReasonerError as error:
        raise ReasonerError(str(error).replace("the image", image.name, 1), error.code) from None
    picture.name = image.name
    return picture


def failed(case: Case, error: ReasonerError, settings: Settings) -> Outcome:
    found = {"status": NO_VERDICT, "box": _box(error.box), "error": error.code, "explanation": str(error)}
    known = {"id": case.id, "key": case.key, "finding": "not_read", **found}
    exhibit = {"question": case.question, "span": error.span} if settings.illustrates else {}
    return Outcome({name: known.get(name) for name in settings.fields}, exhibit)


def _asked(case: Case, picture: Picture | None, settings: Settings) -> Result:
    """A scene that cannot read the choices is asked without them, and answers with a value."""
    asking = partial(
        ask,
        image=picture,
        scene=settings.scene,
        ignore=settings.words.ignore,
        synonyms=dict(settings.words.synonyms),
        timeout=settings.timeout,
        assume=settings.assume,
    )
    try:
        return asking(case.question)
    except QuestionError as error:
        if case.question == case.stem or not error.span or error.span[0] < len(case.stem.rstrip()):
            raise
    return asking(case.stem)


def _outcome(case: Case, picture: Picture | None, settings: Settings) -> Outcome:
    try:
        result = _asked(case, picture, settings)
    except ReasonerError as error:
        outcome = failed(case, error, settings)
        if settings.illustrates and picture:
            outcome.exhibit["overlay"] = _overlay(error, picture, PROBLEM_OVERLAY_SIZE)
        return outcome
    with time_limit(settings.timeout):
        known = {
            "id": case.id,
            "key": case.key,
            "status": result.status.name,
            "answer": result.answer,
            "number": _number(result),
            "family": result.family,
            "box": _box(result.bbox),
            "confidence": round(result.confidence, 6),
            "error": "gave_up" if result.status is Status.UNKNOWN else None,
            "explanation": result.explain(),
        }
    if settings.audits:
        try:
            known["finding"] = _finding(result, case, settings)
        except ReasonerError as error:
            known |= {"finding": "not_read", "error": error.code, "explanation": f"{error}\n{known['explanation']}"}
    exhibit = _exhibit(case, result, picture, known["finding"] == "agrees") if settings.illustrates else {}
    return Outcome({name: known[name] for name in settings.fields}, exhibit)


def _box(box: Box | None) -> list[float] | None:
    return None if box is None else [int(edge) if edge == int(edge) else round(float(edge), 2) for edge in box]


def _number(result: Result) -> float | None:
    """The answer as a decimal, if it is one number."""
    if not getattr(result.value, "is_number", False):
        return None
    try:
        number = float(result.answer)
    except ValueError:
        number = float(result.value)
    return number if math.isfinite(number) else None


def _finding(result: Result, case: Case, settings: Settings) -> str:
    if result.status is Status.UNKNOWN:
        return "not_read"
    tolerance = settings.tolerance if case.tolerance is None else case.tolerance
    if result.value is None:
        return "agrees" if result.check(case.key) else result.status.lower()
    if case.key is None:
        raise ReasonerError("the row has no key", "no_key")
    # An option in the picture is the choice with its letter, unless the choices are themselves such letters.
    are_letters = all(len(text) == 1 and text.isupper() for text in case.choices)
    is_lettered = any(isinstance(fact, Option) and not (fact.box and are_letters) for fact in result.facts)
    letter = choice_meant(case.key, case.choices, settings.keys) if case.choices else None
    meant = case.key if letter is None else letter if is_lettered else case.choices[ascii_uppercase.index(letter)]
    agrees = result.check(meant, tolerance=tolerance)
    if agrees is False:
        doubt_position(case.key, case.choices, settings.keys)
        if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", meant) and result.check(meant.replace(".", "")):
            agrees = None  # its point may mark thousands
    if agrees is None:
        message = f"cannot tell whether the key {quoted(case.key)} is the same as {quoted(result.answer)}"
        raise ReasonerError(message, "unclear_key")
    return "agrees" if agrees else "key_differs"


def _exhibit(case: Case, result: Result, picture: Picture | None, agrees: bool) -> Record:
    facts = [cite(fact) for fact in result.facts[:MAX_FACTS_REPORTED]]
    if len(result.facts) > len(facts):
        facts.append(f"and {len(result.facts) - len(facts)} more")
    size = AGREEING_OVERLAY_SIZE if agrees else PROBLEM_OVERLAY_SIZE
    return {"question": case.question, "facts": facts, "overlay": _overlay(result, picture, size)}


def _overlay(subject: Result | ReasonerError, picture: Picture | None, size: int) -> Record | None:
    with clock_stopped():
        from PIL import Image

        from reasoner.adapters.overlays import annotated
    image = None
    with suppress(GaveUp, ReasonerError):  # a problem in words alone has no overlay
        image = annotated(subject, picture).convert("RGB")
    if image is None and picture:
        image = Image.fromarray(picture.rgb)
    if image is None:
        return None
    image.thumbnail((size, size))
    file = io.BytesIO()
    image.save(file, "WEBP", quality=70, method=1)
    return {"webp": base64.b64encode(file.getvalue()).decode(), "width": image.width, "height": image.height}
