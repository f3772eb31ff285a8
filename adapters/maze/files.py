"""Files of many mazes, and of their four numbers each."""

from __future__ import annotations

import gzip
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from reasoner._runtime.errors import FactError, ReasonerError, quoted
from reasoner.adapters.files import PathLike, written_atomically
from reasoner.adapters.maze.grids import as_grid, bad_maze
from reasoner.adapters.tables import MAX_TITLE_LINES, Row, bad_table, header_key, split_rows, text_lines
from reasoner.facts.cells import MAX_CELLS, QUANTITIES
from reasoner.facts.grid import Array, Grid

MAX_BATCH_CELLS = 200_000_000
MAX_ROWS = 1_000_000
_CHARACTERS_A_CELL = 6
_LONGEST_TITLE = 200
_LARGEST_NUMBER = 1e15
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_NOT_A_NUMBER = re.compile(r"[-+]?(nan|inf(inity)?|n/?a|null|none)", re.IGNORECASE)
_INDEX_HEADERS = ("", "id", "index", "row", "maze", "mazeid", "unnamed0")


class Named(NamedTuple):
    """`name` says where the maze came from, for errors."""

    name: str
    grid: Grid


def _rows(path: PathLike) -> Iterator[Row]:
    lines = text_lines(path)
    top = list(islice(lines, MAX_TITLE_LINES))
    last = next((line for line in reversed(top) if line.strip()), "").strip()
    # A comma may be a decimal mark where any other delimiter is used.
    delimiter = next((mark for mark in ";\t|" if mark in last), None)
    if delimiter is None:
        delimiter = " " if re.fullmatch(r"[-+\d.,eE]*\d( +[-+\d.,eE]*\d){3}", last) else ","
    for count, row in enumerate(split_rows(chain(top, lines), delimiter)):
        if row.fault:
            raise bad_table(path, row.fault, row.line)
        if count > MAX_ROWS:
            raise ReasonerError(f"{path} is too large: the limit is {MAX_ROWS:,} rows", "too_large")
        yield row


def _maze_in(cells: list[str]) -> str:
    """A row's maze: a cell in each column, or else one column, beside which there may be others such as an id."""
    filled = list(filter(None, cells))
    return "".join(filled) if all(len(cell) == 1 for cell in filled) else max(filled, key=_marks)


def _marks(text: str) -> int:
    return sum(map(text.count, "ST.#?"))


def _texts(path: PathLike) -> Iterator[tuple[str, str]]:
    headings: list[list[str]] = []
    started = False
    for line, cells, _ in _rows(path):
        text = _maze_in(cells)
        # A title or a header is mostly other characters; a maze with a few slips in it is an error.
        is_words = 2 * _marks(text) <= len(text) and max(map(len, cells)) <= _LONGEST_TITLE
        if not started and is_words and len(headings) < MAX_TITLE_LINES:
            headings.append(cells)
        elif cells not in headings:
            started = True
            yield f"{path}, line {line}", text


def one_maze_text(path: PathLike) -> str:
    """A file with a single maze in it, which a spreadsheet may have quoted."""
    lines, size = [], 0
    for line in text_lines(path):
        if (size := size + len(line)) > _CHARACTERS_A_CELL * MAX_CELLS:
            raise FactError(f"the maze is too large: the limit is {MAX_CELLS:,} cells", "too_large")
        lines.append(line.replace('"', "").strip().strip(",;"))
    return "\n".join(lines)


def load_mazes(mazes: PathLike | Iterable[Any], width: int | None = None) -> list[Named]:
    """From a file with a maze to a row, or from mazes in any form of `as_grid`. Each must be able to connect."""
    is_file = isinstance(mazes, str | os.PathLike)
    if isinstance(mazes, str | os.PathLike):
        given: Iterable[tuple[str, Any]] = _texts(mazes)
    elif isinstance(mazes, Iterable):
        given = ((f"mazes[{at}]", maze) for at, maze in enumerate(mazes))
    else:
        raise bad_maze(f"mazes must be a path or a list, not {quoted(repr(mazes))}")
    found, cells = [], 0
    for name, maze in given:
        try:
            grid = as_grid(maze, width=width)[0]
        except FactError as error:
            raise FactError(f"{name}: {error}", error.code) from None
        if not grid.fresh().can_connect:
            raise bad_maze(f"{name}: walls part S from T, whatever the unseen cells are")
        if (cells := cells + grid.cells.size) > MAX_BATCH_CELLS:
            raise FactError(f"{name}: too many mazes at once: the limit is {MAX_BATCH_CELLS:,} cells", "too_large")
        found.append(Named(name, grid))
    if is_file and not found:
        raise bad_maze(f"{mazes} holds no mazes")
    if is_file and width is not None:
        # Nothing else would notice a row that was cut short at a multiple of the width.
        usual = Counter(maze.grid.cells.size for maze in found).most_common(1)[0][0]
        for name, grid in found:
            if grid.cells.size != usual:
                raise bad_maze(f"{name}: the maze has {grid.cells.size} cells, and most others {usual}")
    return found


def _number(cell: str) -> float:
    text = cell.replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"the comma in {quoted(cell)} may mark thousands or decimals: leave it out")
    if not _NUMBER.fullmatch(text) or not abs(value := float(text.replace(",", "."))) < _LARGEST_NUMBER:
        raise ValueError(f"{quoted(cell)} is not a finite number of a usable size" if cell else "a number is missing")
    return value


def _columns(header: list[str]) -> list[int] | None:
    """Where the four numbers are, if the header says more than that they come in order."""
    keys = [header_key(name) for name in header]
    named = [[at for at, key in enumerate(keys) if quantity[:4] in key] for quantity in QUANTITIES]
    if all(len(places) == 1 for places in named):
        return [places[0] for places in named]
    return [1, 2, 3, 4] if len(keys) > 4 and keys[0] in _INDEX_HEADERS and keys[4] else None


def _read_numbers(path: PathLike) -> Array:
    header: list[str] = []
    columns: list[int] | None = None
    found: list[list[float]] = []
    for line, cells, _ in _rows(path):
        is_words = not any(_NUMBER.fullmatch(cell) or _NOT_A_NUMBER.fullmatch(cell) for cell in cells)
        if cells == header or (not found and (is_words or cells[-4:] == list("0123")) and line <= MAX_TITLE_LINES):
            header, columns = cells, _columns(cells)
            continue
        count = max(at for at, cell in enumerate(cells, 1) if cell)
        if count > len(header) or count <= max(columns) if columns else count != len(QUANTITIES):
            raise bad_table(path, f"the row has {count} values, not {len(header) if columns else 4}", line)
        try:
            found.append([_number(cells[at]) for at in columns or range(len(QUANTITIES))])
        except ValueError as error:
            raise bad_table(path, str(error), line) from None
    if not found:
        raise bad_table(path, "the file holds no rows of four numbers")
    return np.array(found)


def load_numbers(numbers: Any, what: str) -> Array:
    """Four finite numbers to a row, from a file or an array."""
    if isinstance(numbers, str | os.PathLike):
        return _read_numbers(numbers)
    try:
        array = np.asarray(numbers, float)
    except (TypeError, ValueError):
        array = np.empty(0)
    if array.ndim != 2 or array.shape[1] != len(QUANTITIES):
        raise bad_maze(f"{what} must be a path or rows of four numbers, not {quoted(repr(numbers))}")
    if (wrong := np.flatnonzero(~(abs(array) < _LARGEST_NUMBER).all(axis=1))).size:
        raise bad_maze(f"{what}[{wrong[0]}] is not four finite numbers: {array[wrong[0]].tolist()}")
    return array


def save_predictions(predictions: Any, path: PathLike) -> None:
    """Write four numbers to a row, with no header; gzipped if the name ends in .gz."""
    rows = load_numbers(predictions, "predictions").tolist()
    data = "".join(",".join(f"{value:.4f}" for value in row) + "\n" for row in rows).encode()
    with written_atomically(path) as scratch:
        scratch.write_bytes(gzip.compress(data, mtime=0) if scratch.suffix.lower() == ".gz" else data)
