"""How a figure looks."""

from __future__ import annotations

import random
from typing import Any, Literal

import attrs

Colour = tuple[int, int, int]
MarkerShape = Literal["dot", "ring", "square", "diamond", "cross", "triangle"]


@attrs.frozen
class Theme:
    page: Colour
    paper: Colour
    grid: Colour
    ink: Colour
    palette: tuple[Colour, ...]
    highlight: Colour = (208, 32, 36)


_BLUE, _GREEN, _ORANGE, _PURPLE, _TEAL = (24, 80, 200), (20, 130, 50), (226, 112, 10), (128, 40, 150), (0, 124, 146)
_BRIGHT = ((90, 190, 255), (255, 196, 70), (120, 226, 130), (232, 140, 240))
_WHITE, _CORAL = (255, 255, 255), (255, 104, 96)
THEMES = {
    "light": Theme(_WHITE, _WHITE, (218, 218, 218), (16, 16, 16), (_BLUE, _GREEN, _ORANGE, _PURPLE)),
    "textbook": Theme(_WHITE, _WHITE, (196, 196, 200), (30, 28, 30), ((22, 60, 124), _ORANGE, _TEAL, _PURPLE)),
    "print": Theme(_WHITE, _WHITE, (206, 206, 206), (0, 0, 0), ((0, 0, 0), _BLUE, _GREEN, _ORANGE)),
    "cream": Theme((253, 248, 234), (250, 243, 222), (222, 210, 180), (62, 50, 38), (_TEAL, _PURPLE, _GREEN, _ORANGE)),
    "panel": Theme(_WHITE, (232, 233, 241), _WHITE, (40, 40, 48), (_PURPLE, _GREEN, _BLUE, _ORANGE)),
    "mint": Theme((240, 249, 244), (251, 255, 252), (194, 224, 208), (24, 66, 60), (_ORANGE, _BLUE, _PURPLE, _GREEN)),
    "dark": Theme((24, 26, 32), (24, 26, 32), (60, 64, 74), (228, 230, 236), _BRIGHT, _CORAL),
    "blueprint": Theme((16, 44, 84), (22, 56, 102), (58, 96, 144), (232, 240, 252), _BRIGHT[1:] + _BRIGHT[:1], _CORAL),
    "chalk": Theme((32, 54, 46), (32, 54, 46), (68, 92, 82), (240, 240, 230), ((240, 240, 230), *_BRIGHT[:3]), _CORAL),
}
# All come with matplotlib, so a seed draws the same picture on any machine.
FONTS = ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "DejaVuSansMono", "STIXGeneral", "STIXGeneralBol")


@attrs.frozen(kw_only=True)
class Style:
    """Sizes are in pixels. `tick_gap` is the least distance between numbered ticks."""

    theme: str = attrs.field(default="light", validator=attrs.validators.in_(THEMES))
    size: tuple[int, int] = (640, 600)
    font: str = "DejaVuSans"
    font_size: int = 14
    grid: Literal["none", "solid", "dotted"] = "solid"
    axes: Literal["origin", "frame"] = "origin"
    axis_arrows: bool = False
    curve_arrows: bool = False
    line_width: float = 2.3
    marker: MarkerShape = "dot"
    marker_radius: float = 5.0
    tick_gap: float = 40.0


def random_style(rng: random.Random, **overrides: Any) -> Style:
    width = rng.randrange(520, 820)
    font = rng.choice(FONTS)
    is_bookish = rng.random() < 0.3
    style = Style(
        theme=rng.choice(list(THEMES)),
        size=(width, round(width * rng.uniform(0.85, 1.05))),
        font=font,
        font_size=rng.randint(13, 16) + (2 if font.startswith("STIX") else 0),  # STIX runs small
        grid=rng.choice(("solid", "solid", "solid", "dotted", "none")),
        axes="origin" if is_bookish or rng.random() < 0.6 else "frame",
        axis_arrows=is_bookish or rng.random() < 0.2,
        curve_arrows=is_bookish,
        line_width=rng.uniform(1.7, 3.0),
        marker=rng.choice(("dot", "dot", "dot", "dot", "ring", "square", "diamond", "cross")),
        marker_radius=rng.uniform(4.6, 6.2),
        tick_gap=rng.uniform(26, 56),
    )
    return attrs.evolve(style, **overrides)
