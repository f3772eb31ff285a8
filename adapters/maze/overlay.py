"""The maze overlay: heat maps of a result."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageDraw

from reasoner._result import Result
from reasoner._sampler import Board, sampled
from reasoner.adapters.overlays import CHOSEN, CLASH, font
from reasoner.facts import Cell, Maze
from reasoner.facts.grid import UNSEEN, WALL, Array, Grid

Colour = tuple[int, int, int]

_PANEL, _GAP, _TEXT = 420, 20, 15
_RING = 235, 0, 150
_PLAIN = np.array([(255, 255, 255), (40, 40, 40), (175, 175, 175)], np.uint8)
# From 0 to 1. Neither ramp has the white or the black of known cells.
_WALL_RAMP = ((120, 190, 235), (250, 235, 150), (205, 85, 10))
_WORTH_RAMP = ((228, 222, 240), (160, 120, 200), (90, 10, 130))


def _ramped(values: Array, ramp: tuple[Colour, ...]) -> Array:
    stops = np.linspace(0, 1, len(ramp))
    return np.stack([np.interp(values, stops, channel) for channel in zip(*ramp, strict=True)], axis=-1)


def _panel(grid: Grid, colours: Array, title: str, ramp: tuple[Colour, ...] | None, ring: Cell | None) -> Image.Image:
    height, width = grid.cells.shape
    pitch = max(_PANEL // max(height, width), 1)
    top, size = 2 * _TEXT + _GAP // 2, (width * pitch, height * pitch)
    page = Image.new("RGB", (max(size[0], _PANEL) + 2 * _GAP, top + size[1] + 2 * _GAP + _TEXT), "white")
    page.paste(Image.fromarray(colours).resize(size, Image.Resampling.NEAREST), (_GAP, top))
    pen = ImageDraw.Draw(page)
    pen.text((_GAP, _TEXT), title, "black", font(_TEXT))
    pen.rectangle((_GAP - 1, top - 1, _GAP + size[0], top + size[1]), outline="grey")

    def around(row: int, column: int, radius: float) -> tuple[float, float, float, float]:
        x, y = _GAP + (column + 0.5) * pitch, top + (row + 0.5) * pitch
        return x - radius, y - radius, x + radius, y + radius

    radius = min(max(pitch * 0.45, 8), 20)
    for letter, place in (("T", grid.goal), ("S", grid.start)):
        pen.ellipse(around(*place, radius), CHOSEN)
        pen.text(around(*place, 0)[:2], letter, "white", font(round(1.4 * radius)), "mm")
    if ring is not None:
        pen.ellipse(around(ring.row, ring.column, max(0.75 * pitch, 11)), outline=_RING, width=3)
    if ramp is not None:
        y, length = top + size[1] + _GAP // 2, _PANEL // 2
        bar = _ramped(np.linspace(0, 1, length)[None].repeat(_TEXT, axis=0), ramp)
        page.paste(Image.fromarray(bar.astype(np.uint8)), (_GAP + _TEXT, y))
        pen.text((_GAP, y), "0", "black", font(_TEXT - 2))
        pen.text((_GAP + _TEXT + length + 6, y), "1" if ramp is _WALL_RAMP else "most", "black", font(_TEXT - 2))
    return page


def heat_map(result: Result) -> Image.Image:
    """Each unseen cell's posterior, how much a look at it would tell, and one filling; or the walls in a conflict."""
    evidence, maze = sampled(result), next(fact for fact in result.facts if isinstance(fact, Maze))
    grid = (evidence.board if evidence else Board(maze, (one for one in result.facts if isinstance(one, Cell)))).grid
    plain, unseen = _PLAIN[grid.cells], grid.cells == UNSEEN
    panels = []
    if evidence is None or (maps := evidence.maps) is None:
        clashing = [(fact.row, fact.column) for fact in result.conflict if isinstance(fact, Cell)]
        for place in clashing:
            plain[place] = CLASH
        panels.append(_panel(grid, plain, "The cells in conflict are red" if clashing else "The maze", None, None))
    else:
        walls, worth = maps
        best = result.suggestion if isinstance(result.suggestion, Cell) else None
        layers = [("Chance that an unseen cell is a wall", walls, _WALL_RAMP)]
        if best is not None:
            layers.append((f"Worth of a look: most at ({best.row}, {best.column})", worth / worth.max(), _WORTH_RAMP))
        for title, values, ramp in layers:
            colours = np.where(unseen[..., None], _ramped(values, ramp), plain).astype(np.uint8)
            panels.append(_panel(grid, colours, title, ramp, best))
        filled = _PLAIN[WALL * evidence.fillings(1)[0]]
        panels.append(_panel(grid, filled, "One filling that fits", None, None))
    return Image.fromarray(np.hstack([np.asarray(panel) for panel in panels]))
