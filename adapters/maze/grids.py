"""One maze from text or an array."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from reasoner._runtime.errors import FactError, quoted
from reasoner.facts.cells import Maze, check_size
from reasoner.facts.grid import OPEN, UNSEEN, WALL, Array, Grid

Position = tuple[int, int]

_STATES = np.zeros(128, np.int8)
_STATES[[ord("#"), ord("?")]] = WALL, UNSEEN
_STRANGER = re.compile(r"[^ST.#?]")
_OCCUPIED = 100  # a wall in ROS's occupancy grids
_LARGEST_LABEL = 9


def bad_maze(problem: str) -> FactError:
    return FactError(problem, "bad_maze")


def grid_of(cells: Array, start: Position | None, goal: Position | None) -> Grid:
    if start is None or goal is None:
        what, mark = ("start", "S") if start is None else ("goal", "T")
        raise bad_maze(f"the maze has no {what}: mark it with {mark}, or give its row and column")
    ends = Maze(cells.shape[0], cells.shape[1], start, goal)
    return Grid(cells, ends.start, ends.goal)


def _width_of_one_line(length: int, width: int | None) -> int:
    if width is None:
        if math.isqrt(length) ** 2 != length:
            raise bad_maze(f"{length} cells in one line do not make a square: is one missing? If not, give the width")
        return math.isqrt(length)
    if not isinstance(width, int | np.integer) or width < 1 or length % width:
        raise bad_maze(f"{length} cells do not make rows of width {width!r}")
    return int(width)


def cells_in(rows: Sequence[str]) -> tuple[Array, Position | None, Position | None]:
    """Rows of `S T . # ?` as cells, with where S and T are."""
    text, width = "".join(rows), len(rows[0]) if rows else 0
    if not text:
        raise bad_maze("the maze is empty")
    check_size(len(rows), width)
    for number, row in enumerate(rows):
        if len(row) != width:
            raise bad_maze(f"row {number} of the maze has {len(row)} cells, and row 0 has {width}")
    if stranger := _STRANGER.search(text):
        raise bad_maze(f"the cell at {divmod(stranger.start(), width)} is {stranger[0]!r}, not one of S T . # ?")

    def marked(mark: str) -> Position | None:
        if text.count(mark) > 1:
            raise bad_maze(f"the maze has {text.count(mark)} cells marked {mark}, where one is needed")
        return divmod(text.index(mark), width) if mark in text else None

    return _STATES[np.frombuffer(text.encode(), np.uint8)].reshape(-1, width), marked("S"), marked("T")


def from_rows(rows: Sequence[str], start: Position | None, goal: Position | None) -> Grid:
    """A position that is given comes before a mark."""
    cells, marked_start, marked_goal = cells_in(rows)
    return grid_of(cells, marked_start if start is None else start, marked_goal if goal is None else goal)


def rows_of(text: str, width: int | None = None) -> list[str]:
    """A row to a line, or the whole maze in one line: a square, unless `width` is given. Cells may be spaced."""
    rows = [row for line in text.lstrip("\ufeff").splitlines() if (row := _closed_up(line))]
    if len(rows) != 1:
        return rows
    width = _width_of_one_line(len(rows[0]), width)
    return [rows[0][at : at + width] for at in range(0, len(rows[0]), width)]


def _closed_up(line: str) -> str:
    # Gaps are dropped only if they part every two cells: otherwise a blank may have been meant as an open cell.
    cells = re.split(r"\s*[,;]\s*|\s+", line.strip())
    return "".join(cells) if all(len(cell) == 1 for cell in cells) else line.strip()


def _from_numbers(array: Array) -> tuple[Array, Array]:
    values = array.astype(float)
    values[values == -1] = np.nan
    # A few small numbers above 1 are more likely labels, such as 2 for the start, than percentages.
    if _LARGEST_LABEL < np.nanmax(values, initial=0) <= _OCCUPIED:
        values /= _OCCUPIED
    if (wrong := np.argwhere((values < 0) | (values > 1))).size:
        row, column = max(wrong.tolist(), key=lambda at: abs(array[tuple(at)]))
        expected = f"-1 or NaN (unseen), or a chance from 0 (open) to 1 or {_OCCUPIED} (wall)"
        raise bad_maze(f"the cell at ({row}, {column}) is {array[row, column]}, not {expected}")
    return np.select([values == 0, values == 1], [OPEN, WALL], UNSEEN).astype(np.int8), values


def as_grid(
    maze: Any, start: Position | None = None, goal: Position | None = None, width: int | None = None
) -> tuple[Grid, Array | None]:
    """A maze given as text, rows or an array, with the chances of its cells if the array has them (NaN if not)."""
    if isinstance(maze, str):
        return from_rows(rows_of(maze, width), start, goal), None
    if isinstance(maze, list | tuple) and all(isinstance(row, str) for row in maze):
        return from_rows(maze, start, goal), None
    try:
        array = np.asarray(maze)
    except ValueError:
        raise bad_maze("the maze's rows differ in length") from None
    if array.dtype.kind in "OS" and all(isinstance(cell, str | bytes) and cell.isascii() for cell in array.flat):
        array = array.astype(str)
    if array.dtype.kind == "U" and array.ndim in (1, 2):
        return from_rows(["".join(row) for row in array.tolist()], start, goal), None
    if array.ndim != 2 or array.dtype.kind not in "buif" or not array.size:
        raise bad_maze(f"a maze must be text, rows of text or a two-dimensional array, not {quoted(repr(maze))}")
    check_size(*array.shape)
    cells, chances = _from_numbers(array)
    return grid_of(cells, start, goal), chances


def as_text(grid: Grid, separator: str = "\n") -> str:
    marks = np.frombuffer(b".#?", np.uint8)[grid.cells]
    marks[grid.goal], marks[grid.start] = ord("T"), ord("S")
    return separator.join(row.tobytes().decode() for row in marks)
