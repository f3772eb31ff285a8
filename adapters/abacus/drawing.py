"""Draws abacuses on cards, and printed options."""

from __future__ import annotations

import colorsys
import math
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Literal

import attrs
from PIL import Image, ImageDraw, ImageFont

from reasoner._runtime.errors import Box
from reasoner.adapters.overlays import font

Colour = tuple[int, int, int]
LOOKS = ("clean card", "wood frame", "worksheet")
_FONTS = ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "DejaVuSansMono", "STIXGeneral", "STIXGeneralBol")
_SMOOTHING = 2  # drawn this much larger and shrunk, because Pillow draws no soft edges


@attrs.frozen(kw_only=True)
class Design:
    """In pixels: `pitch` is from one bead to the next in a stack, and `travel` is how far a lower bead slides."""

    page: Colour = (240, 243, 248)
    paper: Colour = (255, 255, 255)
    ink: Colour = (40, 48, 60)
    frame: Colour = (50, 62, 80)
    bead: Colour = (70, 125, 190)
    shadow: Colour | None = None
    shape: Literal["oval", "round", "diamond"] = "oval"
    upper: int = 1
    lower: int = 4
    pitch: float = 24
    travel: float = 20
    spacing: float = 66
    bar: float = 5
    is_ruled: bool = False
    has_cards: bool = True
    places: tuple[str, ...] = ("100", "10", "1")
    has_labels: bool = True
    font: str = "DejaVuSans"

    @property
    def upper_travel(self) -> float:
        return max(self.travel, 0.9 * self.pitch)

    @property
    def frame_size(self) -> tuple[float, float]:
        decks = (self.upper + self.lower) * self.pitch + self.travel + self.upper_travel
        return (len(self.places) + 0.3) * self.spacing + 2 * self.bar, decks + 2 * self.bar + 0.45 * self.pitch

    @property
    def card_size(self) -> tuple[float, float]:
        width, height = self.frame_size
        return width + 3 * self.pitch, height + 3.8 * self.pitch


def random_design(random: Random, rods: int, pitch: float) -> Design:
    def tint(light: float, strength: float, hue: float) -> Colour:
        red, green, blue = (round(255 * part) for part in colorsys.hls_to_rgb(hue % 1, light, strength))
        return red, green, blue

    look, hue = random.choice(LOOKS), random.random()
    is_dark = look == "clean card" and random.random() < 0.3
    upper, lower = (2, 5) if random.random() < 0.2 else (1, 4)
    shape: Literal["oval", "round", "diamond"] = random.choice(("oval", "oval", "round", "diamond"))
    design = Design(
        page=tint(0.05 if is_dark else random.uniform(0.85, 0.96), 0.4, hue),
        paper=tint(0.1 if is_dark else 0.985, 0.4, hue),
        ink=tint(0.8 if is_dark else 0.15, 0.4, hue),
        frame=tint(0.65 if is_dark else 0.25, 0.5, hue),
        bead=tint(0.3 if is_dark else random.uniform(0.35, 0.9), 0.55, hue + random.choice((0, 0.5))),
        shadow=random.choice((None, (215, 218, 224))),
        shape=shape,
        upper=upper,
        lower=lower,
        pitch=pitch,
        travel=pitch * random.uniform(0.7, 1.6),
        spacing=pitch * (random.uniform(1.6, 2.6) if shape == "round" else random.uniform(2.3, 3.4)),
        bar=pitch * random.uniform(0.15, 0.3),
        is_ruled=look == "worksheet",
        places=tuple(str(10**power) for power in reversed(range(rods))),
        has_labels=rods <= 4 and random.random() < 0.8,
        font=random.choice(_FONTS),
    )
    if look == "wood frame":
        woods = {
            "paper": (247, 236, 214),
            "frame": tint(random.uniform(0.25, 0.4), 0.55, 0.08),
            "bead": tint(0.45, 0.6, 0.07),
        }
        return attrs.evolve(design, **woods, bar=pitch * random.uniform(0.25, 0.6))  # type: ignore[arg-type]
    return design


class _Canvas:
    def __init__(self, design: Design, width: float, height: float) -> None:
        self.design = design
        self._image = Image.new("RGB", (round(width) * _SMOOTHING, round(height) * _SMOOTHING), design.page)
        self._pen = ImageDraw.Draw(self._image)

    def finished(self) -> Image.Image:
        return self._image.reduce(_SMOOTHING)

    def block(self, box: Box, fill: Colour, radius: float = 0) -> None:
        x0, y0, x1, y1 = (round(edge * _SMOOTHING) for edge in box)
        self._pen.rounded_rectangle((x0, y0, x1 - 1, y1 - 1), round(radius * _SMOOTHING), fill)

    def bordered(self, box: Box, border: float, colour: Colour, radius: float) -> None:
        self.block(box, colour, radius)
        inside = box[0] + border, box[1] + border, box[2] - border, box[3] - border
        self.block(inside, self.design.paper, max(radius - border, 0))

    def write(self, x: float, y: float, text: str, size: float, colour: Colour) -> None:
        path = Path(str(font(1).path)).with_name(f"{self.design.font}.ttf")
        self._pen.text(
            (x * _SMOOTHING, y * _SMOOTHING), text, colour, ImageFont.truetype(path, size * _SMOOTHING), "mm"
        )

    def bead(self, x: float, y: float) -> None:
        design = self.design
        tall = 0.46 * design.pitch
        wide = tall if design.shape == "round" else 1.7 * tall
        corners = 4 if design.shape == "diamond" else 40
        turns = [2 * math.pi * corner / corners for corner in range(corners)]
        for offset, fill, outline in ((design.pitch / 10, design.shadow, None), (0, design.bead, design.ink)):
            points = [(x + offset + wide * math.cos(turn), y + offset + tall * math.sin(turn)) for turn in turns]
            scaled = [(round(px * _SMOOTHING), round(py * _SMOOTHING)) for px, py in points]
            if fill:
                self._pen.polygon(scaled, fill)
            if outline:
                self._pen.line([*scaled, scaled[0]], outline, _SMOOTHING + 1)

    def card(self, left: float, top: float, digits: Sequence[float], letter: str | None) -> Box:
        """Gives the card's box, or the frame's if the design has no cards."""
        design, pitch = self.design, self.design.pitch
        (width, height), (card_width, card_height) = design.frame_size, design.card_size
        card = left, top, left + card_width, top + card_height
        frame = left + 2 * pitch, top + 2.1 * pitch, left + 2 * pitch + width, top + 2.1 * pitch + height
        if design.has_cards:
            self.bordered(card, 2, design.frame, pitch / 2)
        if letter and design.is_ruled:
            self.write(left + pitch, top + 1.1 * pitch, f"{letter}.", 0.9 * pitch, design.ink)
        elif letter:
            self.block(
                (left + 0.4 * pitch, top + 0.4 * pitch, left + 1.7 * pitch, top + 1.7 * pitch), design.frame, pitch / 4
            )
            self.write(left + 1.05 * pitch, top + 1.05 * pitch, letter, 0.9 * pitch, design.paper)
        self.bordered(frame, design.bar, design.frame, pitch / 3)
        if design.is_ruled:
            red, green, blue = (level - 16 for level in design.paper)
            for y in range(round(frame[1] + pitch), round(frame[3] - pitch), round(1.3 * pitch)):
                self.block((frame[0] + design.bar, y, frame[2] - design.bar, y + 1), (red, green, blue))
        self._rods(frame, digits)
        return card if design.has_cards else frame

    def _rods(self, frame: Box, digits: Sequence[float]) -> None:
        """A digit with a fractional part leaves one lower bead that far on its way."""
        design, pitch = self.design, self.design.pitch
        beam_top = frame[1] + design.bar + design.upper * pitch + design.upper_travel
        beam_bottom = beam_top + 0.45 * pitch
        self.block((frame[0], beam_top, frame[2], beam_bottom), design.frame)
        for index, (place, digit) in enumerate(zip(design.places, digits, strict=True)):
            x = frame[0] + design.bar + (index + 0.65) * design.spacing
            self.block((x - pitch / 16, frame[1], x + pitch / 16, frame[3]), design.frame)
            fives, ones = divmod(digit, 5)
            for bead in range(design.upper):
                self.bead(x, beam_top - (bead + 0.5) * pitch - design.upper_travel * (bead >= fives))
            for bead in range(design.lower):
                self.bead(x, beam_bottom + (bead + 0.5) * pitch + design.travel * min(max(bead + 1 - ones, 0), 1))
            if design.has_labels:
                size = min(0.65 * pitch, design.spacing / max(map(len, design.places)))
                self.write(x, frame[3] + 0.8 * pitch, place, size, design.ink)


def cards_picture(
    design: Design, cards: Sequence[Sequence[float]], columns: int, margin: float, letters: str = "ABCDEFGHIJKL"
) -> tuple[Image.Image, list[Box]]:
    """Lettered cards in rows, each with its rods' digits; and their boxes."""
    across, down = (side + design.pitch for side in design.card_size)
    canvas = _Canvas(design, 2 * margin + columns * across, 2 * margin + math.ceil(len(cards) / columns) * down)
    boxes = [
        canvas.card(
            margin + index % columns * across, margin + index // columns * down, digits, letters[index : index + 1]
        )
        for index, digits in enumerate(cards)
    ]
    return canvas.finished(), boxes


def read_out_picture(
    design: Design, digits: Sequence[float], options: Sequence[str], margin: float
) -> tuple[Image.Image, list[Box]]:
    """One abacus with printed options under it; and the options' boxes."""
    size = max(0.6 * design.pitch, 15)
    (width, height), wide, tall = design.card_size, size * (4.6 + 0.7 * max(map(len, options), default=0)), 2.6 * size
    columns = max(2, int(width // (wide + size)))
    rows = math.ceil(len(options) / columns)
    canvas = _Canvas(
        design, 2 * margin + max(width, columns * (wide + size)), 2 * margin + height + rows * (tall + size)
    )
    canvas.card(margin, margin, digits, None)
    boxes = []
    for index, text in enumerate(options):
        x, y = margin + index % columns * (wide + size), margin + height + size + index // columns * (tall + size)
        boxes.append((x, y, x + wide, y + tall))
        if design.has_cards:
            canvas.bordered(boxes[-1], 2, design.frame, size / 3)
        canvas.write(x + 1.3 * size, y + tall / 2, f"{chr(ord('A') + index)}.", size, design.ink)
        canvas.write(x + wide / 2 + size, y + tall / 2, text, size, design.ink)
    return canvas.finished(), boxes
