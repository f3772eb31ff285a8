"""The overlay: what was read, drawn over the picture."""

from __future__ import annotations

import importlib.util
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from reasoner._result import Result
from reasoner._runtime.errors import Box, ReasonerError
from reasoner.adapters.files import PathLike, written_atomically
from reasoner.adapters.scenes import own_overlay
from reasoner.facts import Fact, Query
from reasoner.perception.images import ImageLike, Picture, load_image

READ, CLASH, CHOSEN = (0, 114, 178), (213, 0, 0), (0, 135, 60)
_NO_VERDICT = (90, 90, 90)
_BANNERS = {"UNIQUE": CHOSEN, "CONFLICT": CLASH, "ESTIMATE": READ, "INCOMPLETE": (176, 96, 0), "UNKNOWN": _NO_VERDICT}
# Small pictures are enlarged to about this many pixels, so that captions can be read.
_LEAST_SIDE = 640
_TEXT_SHARE = 1 / 56
_LONGEST_CAPTION = 44
_MOST_CAPTIONS = 40

Point = tuple[float, float]


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    """matplotlib's DejaVu Sans, which has the mathematical signs, without the cost of importing matplotlib."""
    package = importlib.util.find_spec("matplotlib")
    assert package is not None and package.origin is not None
    return ImageFont.truetype(Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size)


def overlay(result: Result, image: ImageLike | None = None) -> Image.Image:
    """The picture with each fact drawn where it was read: blue, or red if it is in conflict; a chosen option is green.

    Give the whole image, even if the question was about a region of it. A maze needs no image.
    """
    canvas, is_ours = _drawn(result, image)
    verdict = result.answer if result.value is None else f"{result.status}: {result.answer}"
    return _with_line_below(canvas, verdict, _BANNERS[result.status.name]) if is_ours else canvas


def annotated(outcome: Result | ReasonerError, image: ImageLike | None) -> Image.Image:
    """Return the overlay without its bar, for a page that gives the verdict itself. A region at fault is red."""
    if isinstance(outcome, Result):
        return _drawn(outcome, image)[0]
    facts = [fact for fact in outcome.facts if isinstance(fact, Fact)]
    return _with_boxes(None if image is None else load_image(image), facts, (), (), outcome.box, CLASH)


def save_overlay(outcome: Result | ReasonerError, image: ImageLike | None, path: PathLike) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp"):
        raise ReasonerError(f"cannot write {path}: an overlay's name must end in .png, .jpg, .webp or .tiff", "file")
    if isinstance(outcome, Result):
        drawn = overlay(outcome, image)
    else:
        drawn = _with_line_below(annotated(outcome, image), f"declined: {outcome}", _NO_VERDICT)
    with written_atomically(path) as scratch:
        drawn.convert("RGB").save(scratch)


def _drawn(result: Result, image: ImageLike | None) -> tuple[Image.Image, bool]:
    """Return the marked picture, and whether it is ours: a plug-in's own is complete as it is."""
    picture = None if image is None else load_image(image)
    if own := own_overlay(result, picture):
        return own
    return _with_boxes(picture, result.facts, result.conflict, result.assumptions, result.bbox, CHOSEN), True


def _with_boxes(
    picture: Picture | None,
    facts: Sequence[Fact],
    clashing: Sequence[Fact],
    assumptions: Sequence[Fact],
    frame: Box | None,
    frame_colour: tuple[int, int, int],
) -> Image.Image:
    """Return the picture with a box and a caption for each fact, and a heavier box at `frame`."""
    if picture is None:
        raise ReasonerError("an overlay needs the picture that the question was about", "missing_image")
    canvas = Image.fromarray(picture.rgb)
    zoom = max(1.0, _LEAST_SIDE / max(canvas.size))
    canvas = canvas.resize((round(canvas.width * zoom), round(canvas.height * zoom)), Image.Resampling.LANCZOS)
    pen, size = ImageDraw.Draw(canvas, "RGBA"), round(max(canvas.size) * _TEXT_SHARE)
    width = max(size // 6, 2)
    # What was assumed from a measurement says the same thing more plainly.
    plainer = {fact.source.box: fact for fact in assumptions if not fact.source.path}
    captions: dict[Box, tuple[Fact, tuple[int, int, int]]] = {}
    seen = [fact for fact in facts if (fact.source.box or fact.source.path) and not isinstance(fact, Query)]
    # A box round a whole curve shows nothing that its trace does not.
    traced = {fact.source.box for fact in seen if fact.source.path[1:]}
    seen = [fact for fact in seen if fact.source.path or fact.source.box not in traced or fact in clashing]
    for fact in sorted(seen, key=clashing.__contains__):
        colour = CLASH if fact in clashing else READ
        path = [(x * zoom, y * zoom) for x, y in fact.source.path]
        if len(path) > 1:
            for piece in _pieces(path):
                pen.line(piece, fill=(*colour, 110), width=4 * width, joint="curve")
            x, y = path[len(path) // 4]
            place = x, y, x, y
        else:
            place = _scaled(fact.source.box or (*fact.source.path[0], *fact.source.path[0]), zoom, width)
            pen.rectangle(place, outline=colour, width=width)
        if place not in captions or fact in clashing:
            captions[place] = plainer.get(fact.source.box, fact) if not path else fact, colour
    if frame:
        x0, y0, x1, y1 = _scaled(frame, zoom, 2 * width)
        # A box round the whole picture would otherwise be drawn outside it.
        left, right = (min(max(x, 0), canvas.width - 1) for x in (x0, x1))
        top, bottom = (min(max(y, 0), canvas.height - 1) for y in (y0, y1))
        pen.rectangle((left, top, right, bottom), outline=frame_colour, width=2 * width)
    taken = list(captions)
    for place, (fact, colour) in captions.items():
        if colour == CLASH or len(captions) <= _MOST_CAPTIONS:
            taken.append(_caption(pen, canvas.size, fact.describe(), place, colour, size, taken))
    return canvas


def _pieces(path: Sequence[Point]) -> Iterator[Sequence[Point]]:
    """Split a path after each point that is given twice."""
    breaks = [at for at in range(1, len(path)) if path[at] == path[at - 1]]
    return (path[start + 1 : end] for start, end in pairwise([-1, *breaks, len(path)]))


def _with_line_below(canvas: Image.Image, line: str, colour: tuple[int, int, int]) -> Image.Image:
    """The bar goes under the picture, so that pixel positions keep their meaning."""
    size = round(1.3 * max(*canvas.size, _LEAST_SIDE) * _TEXT_SHARE)
    page = Image.new("RGB", (canvas.width, canvas.height + 2 * size), colour)
    page.paste(canvas)
    ImageDraw.Draw(page).text((size // 2, canvas.height + size), _short(line, 80), "white", font(size), "lm")
    return page


def _scaled(box: Sequence[float], zoom: float, margin: float) -> Box:
    (x0, x1), (y0, y1) = sorted(box[::2]), sorted(box[1::2])
    return x0 * zoom - margin, y0 * zoom - margin, x1 * zoom + margin, y1 * zoom + margin


def _short(text: str, limit: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def _overlap(box: Box, others: Iterable[Box]) -> float:
    return sum(
        max(min(box[2], x1) - max(box[0], x0), 0) * max(min(box[3], y1) - max(box[1], y0), 0)
        for x0, y0, x1, y1 in others
    )


def _caption(
    pen: ImageDraw.ImageDraw,
    page: tuple[int, int],
    text: str,
    beside: Box,
    colour: tuple[int, int, int],
    size: int,
    taken: list[Box],
) -> Box:
    """Write a caption on whichever side of a box covers least, and give the room that it took."""
    text, pad = _short(text, _LONGEST_CAPTION), size / 4
    wide, high = font(size).getlength(text) + 2 * pad, size + 2 * pad
    x0, y0, x1, y1 = beside
    corners = [(x, y) for step in (0, high) for y in (y1 + pad + step, y0 - pad - high - step) for x in (x0, x1 - wide)]
    inside = [(max(min(x, page[0] - wide), 0), max(min(y, page[1] - high), 0)) for x, y in corners]
    box = min(((x, y, x + wide, y + high) for x, y in inside), key=lambda room: _overlap(room, taken))
    pen.rounded_rectangle(box, pad, fill=(*colour, 225))
    pen.text((box[0] + pad, box[1] + high / 2), text, "white", font(size), "lm")
    return box
