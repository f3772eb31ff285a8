"""The task's files: a folder of images named by id, and tables of `id,sum,product`."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal
from pathlib import Path

import attrs

from reasoner._runtime.errors import ReasonerError, quoted
from reasoner.adapters.files import PathLike, file_error
from reasoner.adapters.tables import bad_table, open_table, unguarded

TOTALS = ("sum", "product")
MAX_TOTAL_DIGITS = 200

_IMAGE_SUFFIX = re.compile(r"\.(?:png|jpe?g|webp|tiff?|bmp|gif|p[gp]m)$", re.IGNORECASE)
_ID = {"id": ["id", "image_id", "image", "filename", "file"]}
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[, ']\d{3})+(?:\.0+)?", re.ASCII)
_SCIENTIFIC = re.compile(r"\d(?:\.\d+)?[eE]\+\d{1,2}", re.ASCII)
_NOT_AN_ID = re.compile(r"(?:grand )?totals?:?|```", re.IGNORECASE)
_WHOLE = re.compile(r"\+?\d+(?:[.,]0{0,2}|\.0{4,})?", re.ASCII)


@attrs.frozen
class Label:
    """A total that is left blank is None."""

    line: int
    id: str
    totals: dict[str, int | None]


def id_key(text: str) -> str:
    """What is left of an id after a spreadsheet has taken it for a number.

    >>> id_key("000120"), id_key("120.0"), id_key("000120.png"), id_key("a01")
    ('120', '120', '120', 'a01')
    """
    stem = _IMAGE_SUFFIX.sub("", text)
    number = _whole(stem)
    return stem if number is None else str(number)


def _whole(cell: str) -> int | None:
    if len(cell) > 2 * MAX_TOTAL_DIGITS:
        return None
    cell = unicodedata.normalize("NFKC", cell)
    if _SCIENTIFIC.fullmatch(cell):
        # A spreadsheet shows three figures, so more than the cell holds would be made up.
        value = Decimal(cell)
        is_exact = value < 1000 or len(value.as_tuple().digits) > value.adjusted()
        return int(value) if is_exact and value == int(value) else None
    if _GROUPED.fullmatch(cell):
        return int(re.sub(r"\D", "", cell.partition(".")[0]))
    # "2.000" is left out: it may be two thousand.
    return int(Decimal(cell.replace(",", "."))) if _WHOLE.fullmatch(cell) else None


def images_in(folder: PathLike) -> list[Path]:
    """In the order of their ids, with numbers by size."""
    try:
        paths = [path for path in Path(folder).iterdir() if _IMAGE_SUFFIX.search(path.name) and path.name[0] != "."]
    except OSError as error:
        raise file_error("list the images in", folder, error) from None
    if not paths:
        raise ReasonerError(f"{folder} holds no images", "file")

    def order(path: Path) -> tuple[list[str | int], str]:
        parts = re.split(r"([0-9]+)", path.stem)
        return [int(part) if at % 2 else part for at, part in enumerate(parts)], path.name

    return sorted(paths, key=order)


def read_labels(path: PathLike) -> tuple[tuple[str, ...], dict[str, Label], list[str]]:
    """The totals that the table has, its good rows by `id_key`, and a line about each of the others."""
    table = open_table(path, _ID, {total: [total] for total in TOTALS})
    totals = tuple(total for total in TOTALS if total in table.columns)
    if not totals:
        raise bad_table(path, 'no column is called "sum" or "product"', table.header.line)
    labels: dict[str, Label] = {}
    disputed: set[str] = set()
    faults = []
    for line, cells, fault in table.rows():
        name = unguarded(cells[table.columns["id"]]).removeprefix("'")
        if _NOT_AN_ID.fullmatch(name):
            continue
        written = {total: cells[table.columns[total]] for total in totals}
        label, key = Label(line, name, {total: _whole(cell) for total, cell in written.items()}), id_key(name)
        for total, cell in written.items():
            if cell and label.totals[total] is None:
                fault = fault or f"the {total} {quoted(cell)} is not a plain whole number"
        if not name:
            fault = fault or "the id is missing"
        if not fault and labels.setdefault(key, label).totals != label.totals:
            fault = f"the id {quoted(name)} has other totals on line {labels[key].line}"
            disputed.add(key)
        if fault:
            faults.append(str(bad_table(path, fault, line)))
    return totals, {key: label for key, label in labels.items() if key not in disputed}, faults
