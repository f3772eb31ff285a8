"""The installed fonts that draw ordinary Latin letters and digits, grouped into families."""

from __future__ import annotations

import re
import string
from collections import defaultdict

import attrs
import numpy as np
from fontTools.ttLib import TTFont, TTLibError
from matplotlib import font_manager, get_data_path
from numpy.typing import NDArray
from PIL import Image, ImageFont

# Never trained on. None of them is a clone of another family.
HELD_OUT = ("b612", "caladea", "cantarell", "clear", "inconsolata", "karla", "oxygen", "quattrocento", "sora", "yrsa")
# What most plots and textbooks are set in.
COMMON = ("dejavu", "liberation", "stix", "cmu", "nimbus", "tex", "noto", "roboto", "open", "carlito", "eb", "p052")
# These put other symbols at the codes of letters or brackets.
_MISLABELLED = ("standard", "cmmi10")
_NEEDED = string.digits + string.ascii_letters + "-+.,()?/='%:"
# Drawn in training so that they are not taken for the nearest digit or letter.
FOREIGN = "#&@§<>≤≥≈±∞θαβλµσΔΩφω[]|!~₹₩¢‰½¼¾÷≠→"
OPTIONAL = "−–·×π√°′’$€£¥" + FOREIGN
_PROBE = "2357AEHKMRSX"
_LEAST_LIKENESS = 0.3
_MOST_FACES_A_FAMILY = 40


@attrs.frozen
class Face:
    path: str
    symbols: frozenset[str]
    has_lower_case: bool
    has_old_style_digits: bool
    is_slanted: bool


def installed_families() -> dict[str, list[Face]]:
    reference = _shapes(ImageFont.truetype(f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf", 32))
    paths = defaultdict(list)
    for path in sorted(
        {*font_manager.findSystemFonts(), *font_manager.findSystemFonts(f"{get_data_path()}/fonts/ttf")}
    ):
        try:
            paths[_family(ImageFont.truetype(path, 32).getname()[0] or "")].append(path)
        except OSError:  # a bitmap font, with no such size
            continue
    families = {}
    for family, members in paths.items():
        faces = [face for path in members if (face := _usable(path, reference))]
        if faces and family not in _MISLABELLED:
            families[family] = faces[:: 1 + len(faces) // _MOST_FACES_A_FAMILY]
    return families


def _family(name: str) -> str:
    """The first word, so that the condensed, mono and other cuts of a design stay together."""
    known = (family for family in (*HELD_OUT, *COMMON) if name.lower().startswith(family))
    return next(known, re.split(r"[ _-]", name.lower())[0]).replace("rasa", "yrsa")


def _usable(path: str, reference: NDArray[np.float64]) -> Face | None:
    try:
        with TTFont(path, fontNumber=0, lazy=True) as tables:
            symbols = frozenset(chr(code) for code in tables.getBestCmap() or ()) & {*_NEEDED, *OPTIONAL}
            has_old_style = "GSUB" in tables.reader and b"onum" in tables.reader["GSUB"]
    except TTLibError:
        return None
    font = ImageFont.truetype(path, 32)
    if not symbols.issuperset(_NEEDED) or not all(font.getmask(symbol).getbbox() for symbol in _PROBE + "a1("):
        return None
    if np.corrcoef(_shapes(font), reference)[0, 1] < _LEAST_LIKENESS:  # dingbats and initials
        return None
    has_lower_case = font.getbbox("h")[1] < font.getbbox("n")[1] - 2
    is_slanted = bool(re.search("italic|oblique", font.getname()[1] or "", re.IGNORECASE))
    return Face(path, symbols, has_lower_case, has_old_style, is_slanted)


def _shapes(font: ImageFont.FreeTypeFont) -> NDArray[np.float64]:
    masks = (font.getmask(symbol) for symbol in _PROBE)
    glyphs = (Image.frombytes("L", mask.size, bytes(mask)).crop(mask.getbbox()) for mask in masks)
    shapes = np.array([list(glyph.resize((5, 6), Image.Resampling.BOX).tobytes()) for glyph in glyphs], np.float64)
    return np.ravel(shapes / shapes.mean(axis=1, keepdims=True))
