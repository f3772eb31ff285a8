"""A question and a picture to facts, and on to a verdict."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import attrs

from reasoner._result import Result, unknown
from reasoner._runtime.deadline import GaveUp, clock_stopped, time_limit
from reasoner._runtime.errors import Box, ReasonerError
from reasoner._solve import solve
from reasoner.adapters.english.own_words import Rewriting, own_words
from reasoner.adapters.english.question import prepared
from reasoner.adapters.notebooks import Illustrator
from reasoner.adapters.scenes import ASSUMING, Scene, recognised, scene_named
from reasoner.facts import Fact

if TYPE_CHECKING:
    from reasoner.perception.images import ImageLike, Picture, Range


def read(
    question: str,
    image: ImageLike | None = None,
    *,
    scene: str | Scene | None = None,
    region: Box | None = None,
    ignore: Iterable[str] | None = None,
    synonyms: Mapping[str, str] | None = None,
    x_range: Range | None = None,
    y_range: Range | None = None,
) -> list[Fact]:
    """The facts and the query that a question and its picture give: look at them, correct one, and `solve`.

    `image` is a path, bytes, an open file, a Pillow image or an array, and `region` a box within it. Boxes in the
    facts are in the whole image's pixels. The scene is recognised unless `scene` names it. `x_range` and `y_range`
    are the values at a plot's edges, for an axis whose numbers are missing or illegible.

    `ignore` lists words or phrases to pass over, and `synonyms` maps words or phrases to what they mean. Spans and
    quoted words are always those of `question` as it was given.
    """
    words, asked = own_words(ignore, synonyms), prepared(question)
    if rewriting := words.rewrite(question):
        asked = prepared(rewriting.text)
    picture = _picture(image, region, x_range, y_range)
    origin = picture.origin if picture else (0, 0)
    try:
        facts = (recognised(asked, picture) if scene is None else scene_named(scene)).read(asked, picture)
    except ReasonerError as error:
        error.box = _shifted(error.box, origin)
        error.facts = tuple(_as_given(fact, origin, rewriting) for fact in error.facts)
        if rewriting and error.span:
            error.args, error.span = (rewriting.message(str(error), error.span),), rewriting.span(error.span)
        raise
    return [_as_given(fact, origin, rewriting) for fact in facts] if rewriting or origin != (0, 0) else facts


def ask(
    question: str,
    image: ImageLike | None = None,
    *,
    scene: str | Scene | None = None,
    region: Box | None = None,
    ignore: Iterable[str] | None = None,
    synonyms: Mapping[str, str] | None = None,
    x_range: Range | None = None,
    y_range: Range | None = None,
    timeout: float | None = 10.0,
    assume: bool = True,
    seed: int = 0,
) -> Result:
    """`solve(read(...))`, under one time limit. What cannot be read raises a `ReasonerError`."""
    with time_limit(timeout):
        token = ASSUMING.set(assume)
        try:
            picture = _picture(image, None, None, None)
            facts = read(
                question,
                picture,
                scene=scene,
                region=region,
                ignore=ignore,
                synonyms=synonyms,
                x_range=x_range,
                y_range=y_range,
            )
        except GaveUp as stop:
            return unknown(str(stop))
        finally:
            ASSUMING.reset(token)
        try:
            result = solve(facts, timeout=timeout, assume=assume, seed=seed)
        except ReasonerError as error:
            error.facts = tuple(facts)
            raise
    return attrs.evolve(result, illustrator=Illustrator(picture))


def _picture(
    image: ImageLike | None, region: Box | None, x_range: Range | None, y_range: Range | None
) -> Picture | None:
    if image is None:
        if region is not None:
            raise ReasonerError("a region was given without an image", "bad_option")
        if x_range is not None or y_range is not None:
            raise ReasonerError("an axis' range was given without an image", "bad_option")
        return None
    with clock_stopped():
        from reasoner.perception.images import load_image, with_ranges
    return with_ranges(load_image(image, region), x_range, y_range)


def _shifted(box: Box | None, by: tuple[int, int]) -> Box | None:
    return box and (box[0] + by[0], box[1] + by[1], box[2] + by[0], box[3] + by[1])


def _as_given(fact: Fact, by: tuple[int, int], rewriting: Rewriting | None) -> Fact:
    """Return the fact with its boxes in the whole image's pixels, and its span in the user's own text."""
    if not isinstance(fact, Fact):  # a plug-in may state a bare formula
        return fact
    source = rewriting.source(fact.source) if rewriting else fact.source
    path = tuple((x + by[0], y + by[1]) for x, y in source.path)
    changes: dict[str, Any] = {"source": attrs.evolve(source, box=_shifted(source.box, by), path=path)}
    if "box" in attrs.fields_dict(type(fact)):
        changes["box"] = _shifted(getattr(fact, "box"), by)  # noqa: B009 (not every fact has one)
    return attrs.evolve(fact, **changes)
