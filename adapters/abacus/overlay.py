"""The abacus overlay: a dot on each counted bead, and each abacus's number."""

from __future__ import annotations

from PIL import Image, ImageDraw

from reasoner._result import Result, Status
from reasoner._runtime.errors import Box
from reasoner._solve import solve
from reasoner._terms import build
from reasoner.adapters.overlays import CHOSEN, CLASH, READ, font
from reasoner.facts import Abacus, Beads, Chance, Option, Value
from reasoner.facts.beads import DECKS, deck_name
from reasoner.perception.images import Picture

_DOUBTFUL = (230, 140, 0)


def marked(result: Result, picture: Picture) -> Image.Image:
    canvas = Image.fromarray(picture.rgb)
    pen, line = ImageDraw.Draw(canvas), max(2, max(canvas.size) // 400)
    for abacus in result.facts:
        if isinstance(abacus, Abacus) and abacus.source.box:
            _mark_abacus(pen, result, abacus, abacus.source.box, line)
    for option in result.facts:
        if isinstance(option, Option) and option.box:
            if option.box == result.bbox or (result.value is None and option.label in (result.candidates or ())):
                pen.rectangle(option.box, outline=CHOSEN, width=2 * line)
            elif option in result.conflict:
                pen.rectangle(option.box, outline=CLASH, width=line)
    return canvas


def _mark_abacus(pen: ImageDraw.ImageDraw, result: Result, abacus: Abacus, frame: Box, line: int) -> None:
    names = {deck_name(abacus.name, place, deck) for place in abacus.places for deck in DECKS}
    decks = [
        fact
        for fact in result.facts
        if (isinstance(fact, Beads) and fact.abacus == abacus.name) or (isinstance(fact, Chance) and fact.name in names)
    ]
    x0, y0, x1, y1 = frame
    radius = (y1 - y0) / (abacus.upper + abacus.lower) / 7
    for deck in decks:
        colour = CLASH if deck in result.conflict else _DOUBTFUL if isinstance(deck, Chance) else CHOSEN
        for middle in deck.source.path:
            pen.circle(middle, radius, colour, "white", max(1, line // 2))
        if colour != CHOSEN and deck.source.box:
            pen.rectangle(deck.source.box, outline=colour, width=max(1, line // 2))
    shown = solve([abacus, *decks], Value(build.name(abacus.name)))
    text = "?" if shown.value is None else f"{float(shown.value):.15g}" + "?" * (shown.status is Status.ESTIMATE)
    size = max(12, round((y1 - y0) ** 0.5 * 1.6))
    place = (x0 + x1) / 2, max(y0, size)
    left, top, right, bottom = pen.textbbox(place, text, font(size), "ms")
    pen.rounded_rectangle((left - 2 * line, top - 2 * line, right + 2 * line, bottom + 2 * line), line, READ)
    pen.text(place, text, "white", font(size), "ms")
