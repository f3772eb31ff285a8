"""A bank's rows as cases: which column holds what, and what is wrong with a row that cannot be asked."""

from __future__ import annotations

import hashlib
import math
import numbers
import os
import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import attrs

from reasoner._grading.responses import as_text
from reasoner._runtime.errors import ReasonerError, quoted
from reasoner._terms.numbers import exact
from reasoner.adapters.banks.choices import choices_in, labelled_choices, with_choices
from reasoner.adapters.banks.pictures import NOTHING, ImageCell, PictureFinder
from reasoner.adapters.banks.rows import Cases, SourceRow, rows_of
from reasoner.adapters.files import PathLike
from reasoner.adapters.tables import Wanted, find_columns, header_key, unguarded

USUAL_COLUMNS: Wanted = {
    "id": ("id", "problem_id", "question_id", "pid"),
    "image": ("image", "image_path", "decoded_image", "images", "image_file", "file_name"),
    "numbered image": tuple(f"image_{number}" for number in range(1, 10)),
    "question": ("question", "prompt", "problem"),
    "answer": ("answer", "groundtruth", "answer_key", "final_answer", "target"),
    "response": ("response", "prediction", "model_output", "completion", "output"),
    "choices": ("choices", "options"),
    "tolerance": ("tolerance",),
}
# What each job reads of a row, and what of that a bank must have.
_READS = {
    "batch": ("question", "id image choices"),
    "audit": ("question answer", "id image choices tolerance"),
    "grade": ("response answer", "id choices tolerance"),
    "keys": ("id answer", "choices tolerance"),
}
# Either of these may be the key; the other usual headers stand in only when both are missing.
_RIVAL_ANSWERS = {"answer", "groundtruth"}
_IMAGE_MARK = re.compile(r"<image(?: ?1)?>\s?")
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
    response: Any = None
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
    """Cases from a file or folder, which can be read many times, or from any iterable of mappings.

    `job` is a key of `_READS`. `answers` is a second bank, whose keys are joined to this one's rows by id.
    """

    def __init__(
        self,
        cases: Cases,
        job: str,
        *,
        columns: Mapping[str, str] | None = None,
        answers: Cases | None = None,
        images: PathLike | None = None,
        outside_images: bool = True,
    ) -> None:
        self._cases, named = cases, dict(columns or {})
        self.path = Path(cases) if isinstance(cases, str | os.PathLike) else None
        self.name = str(self.path or ("the answers" if job == "keys" else "the bank"))
        kinds = [kind for kind in USUAL_COLUMNS if kind.isalpha()]
        if unknown := named.keys() - kinds:
            message = f"{quoted(min(unknown))} is no kind of column: choose from {', '.join(kinds)}"
            raise ReasonerError(message, "bad_option")
        needed, optional = ({*names.split()} for names in _READS[job])
        self._keys = None if answers is None else _keys_by_id(answers, named.get("answer"))
        if self._keys is not None:
            needed = needed - {"answer"} | {"id"}
        optional |= {"numbered image"} if "image" in optional and "image" not in named else set()
        headers = {**USUAL_COLUMNS, **{purpose: (name,) for purpose, name in named.items()}}
        self._wanted = {purpose: names for purpose, names in headers.items() if purpose in needed | optional}
        self._required = {purpose: names for purpose, names in self._wanted.items() if purpose in {*needed, *named}}
        folder = Path() if self.path is None else self.path if self.path.is_dir() else self.path.parent
        self.finder = PictureFinder(folder, images, allows_outside=outside_images)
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
            joined = (self._keys or {}).get(str(case.id), case) if cells["id"] else case
            key = joined.key or self._key(cells["answer"], row)
            case = attrs.evolve(case, key=_by_letter(key, first["choices"]), response=first["response"])
            if joined.fault:
                raise joined.fault
            if "question" in self._wanted and not isinstance(first["question"], str):
                raise ReasonerError(f"the question is {'missing' if not cells['question'] else 'not text'}", "bad_row")
            choices = joined.choices if first["choices"] is None else choices_in(first["choices"])
            case = attrs.evolve(case, stem=first["question"] or "", choices=choices)
            image = self._image(cells["image"] or {"": list(cells["numbered image"].values())}, row)
            tolerance = joined.tolerance if first["tolerance"] is None else _tolerance(first["tolerance"])
            stem = _IMAGE_MARK.sub("", case.stem) if image else case.stem
            return attrs.evolve(case, stem=stem, image=image, tolerance=tolerance)
        except AmbiguousBank:
            raise
        except ReasonerError as error:
            return attrs.evolve(case, fault=ReasonerError(f"{row.place}: {error}", error.code))

    def _key(self, cells: dict[str, Any], row: SourceRow) -> str | None:
        keys = {name: unguarded(as_text(cell).strip()) for name, cell in cells.items()}
        rivals = {name: key for name, key in keys.items() if header_key(name) in _RIVAL_ANSWERS}
        return self._only("answer", rivals or keys, row)

    def _image(self, cells: dict[str, Any], row: SourceRow) -> ImageCell | None:
        """Pixels in the row come before a path, and a path that leads to a file before one that does not."""
        found = {name: image for name, cell in cells.items() if (image := self.finder.image_in(cell))}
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


def _keys_by_id(answers: Cases, column: str | None) -> dict[str, Case]:
    bank, found = Bank(answers, "keys", columns={"answer": column} if column else None), dict[str, Case]()
    for case in bank:
        if found.setdefault(str(case.id), case).key != case.key:
            raise AmbiguousBank(f"{bank.name}: the id {quoted(case.id)} has two different answers", "bad_table")
    return found


def _by_letter(key: str | None, choices: Any) -> str | None:
    """Choices that are labelled 1, 2, 3 become A, B, C, and so does a key that is such a label."""
    labels = [] if choices is None else list(labelled_choices(choices))
    return dict(zip(labels, ascii_uppercase, strict=False)).get(key, key) if key and key.isdigit() else key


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
