"""One maze as facts, and filled-in mazes from a result."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from reasoner._result import Result
from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import FactError, ImageError, ReasonerError
from reasoner._sampler import sampled
from reasoner.adapters.files import PathLike
from reasoner.adapters.maze.batches import whole
from reasoner.adapters.maze.files import one_maze_text
from reasoner.adapters.maze.grids import Position, as_grid, as_text, grid_of
from reasoner.adapters.maze.prior.forecasts import Belief
from reasoner.adapters.maze.prior.storage import Prior, as_prior
from reasoner.facts import Cell, Connected, Fact, Maze, Source, fields
from reasoner.facts.base import NO_SOURCE
from reasoner.facts.grid import OPEN, UNSEEN, WALL, Array, Grid
from reasoner.perception.cells import Cells, read_cells
from reasoner.perception.images import Picture, load_image

MAX_FILLED_CELLS = 200_000_000
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".pgm", ".ppm", ".pbm")


def cell_facts(
    grid: Grid,
    chances: Array | float | None,
    source: Source = NO_SOURCE,
    source_of: Callable[[int, int], Source] = lambda row, column: NO_SOURCE,
) -> list[Fact]:
    """The maze, and each cell that is not open. A chance of NaN or None is left to the engine."""
    odds = np.broadcast_to(np.asarray(chances, float), grid.cells.shape)
    found: list[Fact] = [Maze(grid.cells.shape[0], grid.cells.shape[1], grid.start, grid.goal, source=source)]
    for row, (states, row_odds) in enumerate(zip(grid.cells.tolist(), odds.tolist(), strict=True)):
        check_time()
        for column, (state, chance) in enumerate(zip(states, row_odds, strict=True)):
            if state == WALL:
                found.append(Cell(row, column, "wall", source=source_of(row, column)))
            elif state == UNSEEN:
                found.append(
                    Cell(row, column, "unseen", chance if chance >= 0 else None, source=source_of(row, column))
                )
    return found


def cell_coloured(cells: Cells, colour: str) -> Position | None:
    found = [place for place, name in cells.marks.items() if name == colour]
    if len(found) > 1:
        raise ImageError(f"{len(found)} cells are {colour}", "unreadable_cells", box=cells.box_of(*found[1]))
    return found[0] if found else None


def pictured_facts(
    cells: Cells, grid: Grid, chances: Array | float | None, unused: Iterable[Position | None] = ()
) -> list[Fact]:
    """Return the maze and its cells. `unused` has the marked ends that no route runs to, and which are only open."""
    for place in (*cells.marks, *cells.blotted):
        if place not in (grid.start, grid.goal, *unused):
            message = (
                f"the cell at {place} is {cells.marks.get(place, 'marked')}, and is neither the start nor the goal"
            )
            raise ImageError(message, "unreadable_cells", box=cells.box_of(*place))
    source = Source(box=cells.box, confidence=cells.confidence)
    return cell_facts(grid, chances, source, lambda row, column: Source(box=cells.box_of(row, column)))


def is_picture(maze: Any) -> bool:
    if isinstance(maze, os.PathLike):
        return Path(maze).suffix.lower() in _PICTURE_SUFFIXES
    if isinstance(maze, np.ndarray):
        return maze.ndim == 3 or (maze.dtype == np.uint8 and maze.ndim == 2 and maze.max(initial=0) > 127)
    return isinstance(maze, bytes | Image.Image | Picture) or hasattr(maze, "read")


def facts(
    maze: Any,
    *,
    start: Position | None = None,
    goal: Position | None = None,
    shape: tuple[int, int] | None = None,
    chance: float | None = None,
    prior: Prior | PathLike | None = None,
    connected: bool = True,
) -> list[Fact]:
    r"""A maze as facts for `solve`: text, an array, a picture, or the path of a text or picture file.

    `start` and `goal` are (row, column); without them, they are S and T, or a picture's green and red cells.
    `shape` is needed only where it cannot be told. An unseen cell's chance of being a wall comes from the array,
    else from `chance`, else from `prior`, else from the known cells. `connected` states that a path exists.

    >>> import reasoner
    >>> reasoner.solve(facts("S?.\n#.T"), "path")
    <Result UNIQUE: 3>
    """
    if chance is not None and prior is not None:
        raise ReasonerError("give a chance or a prior, not both", "bad_option")
    size = None if shape is None else _shape(shape)
    if isinstance(maze, str) and Path(maze).suffix.lower() in (*_PICTURE_SUFFIXES, ".txt", ".csv", ".gz"):
        maze = Path(maze)
    cells, own = None, None
    if is_picture(maze):
        cells = read_cells(load_image(maze), size)
        start = cell_coloured(cells, "green") if start is None else start
        grid = grid_of(cells.states, start, cell_coloured(cells, "red") if goal is None else goal)
    elif isinstance(maze, os.PathLike):
        try:
            grid = as_grid(one_maze_text(maze), start, goal, size and size[1])[0]
        except FactError as error:
            raise FactError(f"{maze}: {error}", error.code) from None
    else:
        grid, own = as_grid(maze, start, goal, size and size[1])
    if size not in (None, grid.cells.shape):
        raise FactError(f"the maze's shape is {grid.cells.shape}, not {size}", "bad_maze")

    chances = np.full(grid.cells.shape, np.nan if chance is None else fields.chance(chance))
    if (learnt := as_prior(prior)) is not None:
        belief = Belief.about(grid, learnt, 0)
        chances[grid.cells == UNSEEN] = belief.chances(grid).marginals(belief.key)
    if own is not None:
        chances = np.where(np.isnan(own), chances, own)
    found = cell_facts(grid, chances) if cells is None else pictured_facts(cells, grid, chances)
    return [*found, Connected()] if connected else found


def _shape(shape: Any) -> tuple[int, int]:
    sides = fields.listed(shape, "shape")
    if len(sides) != 2:
        raise fields.bad("shape", "(rows, columns)", shape)
    return whole("a maze's height", sides[0], 1), whole("a maze's width", sides[1], 1)


def fillings(result: Result, count: int = 1) -> list[str]:
    r"""Mazes with every unseen cell filled in, drawn as the facts behind a UNIQUE or an ESTIMATE weigh them.

    >>> import reasoner
    >>> fillings(reasoner.solve(facts("S?.\n##T")))
    ['S..\n##T']
    """
    if not isinstance(result, Result) or (evidence := sampled(result)) is None:
        raise ReasonerError(f"fillings need a UNIQUE or an ESTIMATE about a maze, not {result!r}", "bad_option")
    grid = evidence.board.grid
    walls = evidence.fillings(whole("count", count, 0, MAX_FILLED_CELLS // grid.cells.size))
    return [as_text(Grid(np.where(one, WALL, OPEN), grid.start, grid.goal)) for one in walls]
