"""A caption inside the picture, read by Tesseract and then by the rules for questions."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import attrs

from reasoner._runtime.errors import ImageError, QuestionError, quoted
from reasoner.adapters.english.lexicon import Sorts
from reasoner.adapters.english.question import prepared
from reasoner.adapters.english.things import Thing
from reasoner.adapters.plane.context import Context
from reasoner.facts import Source

if TYPE_CHECKING:
    from reasoner.perception.plot import Text

# Text this many times as wide as it is high may be a caption, even if its words could not be told apart.
_LEAST_ASPECT = 3.5
_LEAST_LIKENESS = 0.8
_LONG_WORD = 5
_MAX_CAPTIONS = 3
# How much of a box's height its frame may take up on each side; the last is a margin for a box that is too tight.
_FRAME_SHARES = (0.12, 0.18, -0.15)


def _mended(said: str, vocabulary: set[str]) -> str:
    """Undo the usual slips in words and brackets. Numbers are left as they were read."""
    said = re.sub(r"(?<=[a-z]{2})(?=[A-Z\d])|(?<=\b[A-Z])(?=[a-z]{2,4}\b|\d\d)|(?<=\d)(?=[a-z]{3})", " ", said)
    said = re.sub(r"[\[{(]\s*([-−–]?\s*\d+)\s*,\s*([-−–]?\s*\d+)\s*[\]})]", r"(\1, \2)", said)
    said = re.sub(r"\b(about|around) [0o]\b", r"\1 O", said)

    def nearest(word: re.Match[str]) -> str:
        known = word[0].lower() in vocabulary
        near = [] if known else difflib.get_close_matches(word[0].lower(), vocabulary, 1, _LEAST_LIKENESS)
        return near[0] if near else word[0]

    return re.sub(rf"[A-Za-z]{{{_LONG_WORD},}}", nearest, said).strip(" |[]_'‘’\".")


def _understood(context: Context, said: str, sorts: Sorts) -> Thing | None:
    try:
        return context.apart(prepared(said), sorts)
    except QuestionError:
        return None


def _readings(context: Context, text: Text) -> Iterator[str]:
    """As it was found, and then without the frame that may be round it."""
    from reasoner.perception.text import read_caption

    yield text.sentence()
    assert context.picture is not None
    for share in _FRAME_SHARES:
        inset = share * (text.box[3] - text.box[1])
        x0, y0, x1, y1 = (max(round(edge + way * inset), 0) for edge, way in zip(text.box, (1, 1, -1, -1), strict=True))
        if (inner := context.picture.rgb[y0:y1, x0:x1]).size:
            yield read_caption(inner)


def caption(context: Context, sorts: Sorts, is_wanted: Callable[[Thing], bool]) -> Thing | None:
    """Return what the picture's caption stands for, or None if it has no caption."""
    sizes = {text: (text.box[2] - text.box[0], text.box[3] - text.box[1]) for text in context.plot.texts}
    texts = [text for text, (wide, high) in sizes.items() if text.is_sentence or wide >= _LEAST_ASPECT * high]
    unread, first = None, len(context.facts)
    for text in sorted(texts, key=lambda text: -sizes[text][0] * sizes[text][1])[:_MAX_CAPTIONS]:
        for said in _readings(context, text):
            for spelt in (said, _mended(said, context.lexicon.books.concepts.vocabulary)):
                if (found := _understood(context, spelt, sorts)) is not None and is_wanted(found):
                    context.doubts.append(
                        ImageError(f"the caption {quoted(said)} may be misread", "doubtful", text.box)
                    )
                    source = Source(text=spelt, box=text.box)
                    context.facts[first:] = [
                        attrs.evolve(one, source=source) if one.source.span else one for one in context.facts[first:]
                    ]
                    return found
        if text.is_sentence and text.in_plot and said:
            message = f"cannot understand the caption {quoted(said)}"
            unread = unread or ImageError(message, "unreadable_caption", text.box)
    if unread:
        raise unread
    return None
