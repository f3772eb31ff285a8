"""Marked-up text as a mask of ink, with the habits of plotting programs and textbooks."""

from __future__ import annotations

import re
from random import Random

from PIL import Image, ImageDraw, ImageFont

from reasoner.perception.text._training.fonts import OPTIONAL, Face

_ALONE = re.escape("-*'¦" + OPTIONAL)
_PIECES = re.compile(rf"\{{[^}}]*\}}|\^-?\d|_\d|[{_ALONE}]|[^{_ALONE}{{^_]+")
_GLYPHS = {"-": "--−−–", "*": "··×", "'": "'′’", "¦": "|"}
_SMALL = 0.7


class Typesetter:
    """One face at one size. `spare` draws the symbols that the face lacks."""

    def __init__(self, face: Face, spare: Face, size: float, random: Random) -> None:
        self._face, self._spare, self._size, self._random = face, spare, size, random
        self._features = ["onum"] if face.has_old_style_digits and random.random() < 0.3 else None
        self._fonts: dict[tuple[str, float], ImageFont.FreeTypeFont] = {}
        self._glyphs = {symbol: random.choice(glyphs) for symbol, glyphs in _GLYPHS.items()}
        self._minus_rise = size * random.uniform(0.1, 0.3) if random.random() < 0.2 else 0
        self._minus_gap = size * random.uniform(0, 0.25) if random.random() < 0.15 else 0

    def mask(self, markup: str) -> Image.Image:
        size = self._size
        page = Image.new("L", (round(size * (len(markup) + 3)), round(size * 3.4)))
        draw = ImageDraw.Draw(page)
        x, baseline = size, round(size * 2)
        for piece in _PIECES.findall(markup):
            if piece[0] == "{":
                x = self._fraction(draw, x, baseline - 0.3 * size, *piece[1:-1].split("|"))
            elif piece[0] in "^_":
                x = self._write(draw, x, baseline + size * (0.2 if piece[0] == "_" else -0.38), piece[1:], _SMALL)
            elif piece == "-":
                rise = 0 if "{" in markup else self._minus_rise
                x = self._write(draw, x + self._minus_gap, baseline - rise, piece, 0.8 if rise else 1) + self._minus_gap
            else:
                x = self._write(draw, x, baseline, piece, 1)
        return page.crop(page.getbbox() or (0, 0, 1, 1))

    def _fraction(self, draw: ImageDraw.ImageDraw, x: float, y: float, top: str, bottom: str) -> float:
        scale, gap = self._random.uniform(_SMALL, 1), self._size * self._random.uniform(0.12, 0.28)
        widths = [self._font(text, scale).getlength(text) for text in (top, bottom)]
        x += self._size * 0.1
        for text, width, drop in zip((top, bottom), widths, (-gap, gap + 0.72 * scale * self._size), strict=True):
            self._write(draw, x + (max(widths) - width) / 2, y + drop, text, scale)
        draw.line((x, y, x + max(widths), y), 255, max(1, round(self._size / 16)))
        return x + max(widths) + self._size * 0.1

    def _write(self, draw: ImageDraw.ImageDraw, x: float, y: float, text: str, scale: float) -> float:
        text = "".join(self._glyphs.get(symbol, symbol) for symbol in text)
        font = self._font(text, scale)
        features = self._features if font.layout_engine == ImageFont.Layout.RAQM else None
        draw.text((x, y), text, 255, font, "ls", features=features)
        return x + font.getlength(text, features=features)

    def _font(self, text: str, scale: float) -> ImageFont.FreeTypeFont:
        face = self._face if self._face.symbols.issuperset(text.replace(" ", "")) else self._spare
        if (face.path, scale) not in self._fonts:
            engine = None if self._features else ImageFont.Layout.BASIC
            self._fonts[face.path, scale] = ImageFont.truetype(face.path, self._size * scale, layout_engine=engine)
        return self._fonts[face.path, scale]
