"""A bank's rows as cases: which column holds what, and what is wrong with a row that cannot be asked."""

from __future__ import annotations

import hashlib
import math
import numbers
import os
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

import attrs

from reasoner._grading.responses import as_text
from reasoner._runtime.errors import ReasonerError, quoted
from reasoner._terms.numbers import exact
from reasoner.adapters.banks.choices import choices_in, with_choices
from reasoner.adapters.banks.pictures import NOTHING, ImageCell, PictureFinder
from reasoner.adapters.banks.rows import Cases, SourceRow, rows_of
from reasoner.adapters.files import PathLike
from reasoner.adapters.tables import Wanted, find_columns, unguarded

USUAL_COLUMNS: Wanted = {
    "id": ("id", "problem_id", "question_id", "pid"),
    "image": ("image", "image_path", "decoded_image", "images", "image_file", "file_name"),
    "question": ("question", "prompt", "problem"),
    "answer": ("answer", "groundtruth"),
    "choices": ("choices", "options"),
    "tolerance": ("tolerance",),
}
# Rows may differ in their keys; a column that none of this many has is taken to be missing.
ROWS_SEARCHED_FOR_COLUMNS = 50


@attrs.frozen(kw_only=True, eq=False)
class Case:
    """`number` counts the rows from 1. A case with a `fault` is recorded and not asked."""

    number: int
    id: str | int
    stem: str = ""
    image: ImageCell | None = None
    choices: tuple[str, ...] = ()
    key: str | None = None
    tolerance: float | None = None
    fault: ReasonerError | None = None

    @property
    def question(self) -> str:
        return with_choices(self.stem, self.choices)

    def fingerprint(self) -> str:
        """Changes when the row or its picture does."""
        content = self.id, self.stem, self.choices, self.key, self.tolerance, str(self.fault)
        return hashlib.sha256(ascii((content, self.image and self.image.stamp())).encode()).hexdigest()[:32]


class AmbiguousBank(ReasonerError):
    """Stops the run, where a fault of one row would not."""


def is_blank(cell: Any) -> bool:
    """Data frames write NaN for a missing cell."""
    if isinstance(cell, str):
        return not cell.strip()
    return cell is None or (isinstance(cell, float) and math.isnan(cell)) or type(cell).__name__ == "NAType"


class Bank:
    """Cases from a file, which can be read many times, or from any iterable of mappings."""

    def __init__(
        self, cases: Cases, *, keyed: bool, images: PathLike | None = None, columns: Mapping[str, str] | None = None
    ) -> None:
        self._cases, self._keyed, self._named = cases, keyed, dict(columns or {})
        self.path = Path(cases) if isinstance(cases, str | os.PathLike) else None
        self.name = str(self.path or "the bank")
        if unknown := self._named.keys() - USUAL_COLUMNS.keys():
            message = f"{quoted(min(unknown))} is no kind of column: choose from {', '.join(USUAL_COLUMNS)}"
            raise ReasonerError(message, "bad_option")
        self._wanted = {**USUAL_COLUMNS, **{purpose: (name,) for purpose, name in self._named.items()}}
        if not keyed:
            del self._wanted["answer"], self._wanted["tolerance"]
        needed = {"question", "answer", *self._named}
        self._required = {purpose: names for purpose, names in self._wanted.items() if purpose in needed}
        self._finder = PictureFinder(self.path.parent if self.path else Path(), images)
        self._layout: tuple[tuple[Any, ...], dict[str, list[Any]]] = (), {}

    def __iter__(self) -> Iterator[Case]:
        rows = rows_of(self._cases, self._required, self._wanted)
        first = list(islice(rows, ROWS_SEARCHED_FOR_COLUMNS))
        self._check_columns(first)
        for number, row in enumerate(chain((first.pop(0) for _ in range(len(first))), rows), 1):
            yield self._case(number, row)

    def _check_columns(self, rows: list[SourceRow]) -> None:
        names = list(dict.fromkeys(name for row in rows for name in row.cells))
        if rows and not names:
            raise ReasonerError(f"{self.name}, {rows[0].place}: {rows[0].fault or 'the row is empty'}", "bad_table")
        for purpose in self._required.keys() - find_columns(names, self._required).keys() if rows else ():
            wanted, there = " or ".join(map(quoted, self._required[purpose])), quoted(", ".join(map(str, names)), 200)
            raise ReasonerError(f"{self.name}: no column is called {wanted}: the columns are {there}", "bad_table")

    def _cells(self, row: SourceRow) -> dict[str, dict[str, Any]]:
        """For each purpose, the row's cells that are not blank, the preferred first."""
        if (names := tuple(row.cells)) != self._layout[0]:
            spellings = {
                purpose: [names[at] for name in usual for at in find_columns(names, {"": [name]}).get("", ())]
                for purpose, usual in self._wanted.items()
            }
            self._layout = names, spellings
        cells, layout = row.cells, self._layout[1]
        return {
            purpose: {name: cells[name] for name in layout.get(purpose, ()) if not is_blank(cells[name])}
            for purpose in USUAL_COLUMNS
        }

    def _case(self, number: int, row: SourceRow) -> Case:
        cells = self._cells(row)
        first = {purpose: next(iter(found.values()), None) for purpose, found in cells.items()}
        case = Case(number=number, id=number if first["id"] is None else _as_id(first["id"]))
        try:
            if row.fault:
                raise ReasonerError(row.fault, "bad_row")
            keys = {name: unguarded(as_text(cell).strip()) for name, cell in cells["answer"].items()}
            case = attrs.evolve(case, key=self._only("answer", keys, row))
            if not isinstance(first["question"], str):
                raise ReasonerError(f"the question is {'missing' if not cells['question'] else 'not text'}", "bad_row")
            choices = () if first["choices"] is None else choices_in(first["choices"])
            case = attrs.evolve(case, stem=first["question"], choices=choices)
            return attrs.evolve(case, image=self._image(cells["image"], row), tolerance=_tolerance(first["tolerance"]))
        except AmbiguousBank:
            raise
        except ReasonerError as error:
            return attrs.evolve(case, fault=ReasonerError(f"{row.place}: {error}", error.code))

    def _image(self, cells: dict[str, Any], row: SourceRow) -> ImageCell | None:
        """Pixels in the row come before a path, and a path that leads to a file before one that does not."""
        found = {name: image for name, cell in cells.items() if (image := self._finder.image_in(cell))}
        if embedded := [image for image in found.values() if not isinstance(image.content, Path)]:
            return embedded[0]
        if len(found) > 1:
            found = {name: image for name, image in found.items() if os.path.isfile(image.identity)} or found
            self._only("image", {name: image.identity for name, image in found.items()}, row)
        return next(iter(found.values()), None)

    def _only(self, purpose: str, cells: dict[str, str], row: SourceRow) -> str | None:
        if len(set(cells.values())) > 1:
            message = (
                f"{self.name}, {row.place}: the columns {' and '.join(map(quoted, cells))} differ, and either could be "
                f"the {purpose}: name one with --{purpose}-column (from Python, columns=)"
            )
            raise AmbiguousBank(message, "ambiguous_column")
        return next(iter(cells.values()), None)


def _as_id(cell: Any) -> str | int:
    is_whole = isinstance(cell, numbers.Integral) or (isinstance(cell, float) and cell.is_integer())
    return int(cell) if is_whole else str(cell)


def _tolerance(cell: Any) -> float | None:
    if cell is None or str(cell).lower() in NOTHING:
        return None
    try:
        if (tolerance := float(exact(cell.replace(",", ".") if isinstance(cell, str) else cell))) >= 0:
            return tolerance
    except (ReasonerError, OverflowError):
        pass
    raise ReasonerError(f"the tolerance {quoted(cell)} is not a number, zero or more", "bad_row")
