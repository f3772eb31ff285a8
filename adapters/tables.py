"""CSV and TSV files as people save them: any usual encoding and delimiter, with title rows and blank rows."""

from __future__ import annotations

import gzip
import importlib.util
import io
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice, takewhile, tee
from typing import IO, Any, NamedTuple

import attrs

from reasoner._runtime.errors import ReasonerError, quoted
from reasoner.adapters.files import PathLike, encoding_of, file_error

MAX_ROW_CHARACTERS = 30_000_000
# A quoted cell that runs on for longer than this is taken to lack its closing quote.
MAX_ROW_LINES = 5_000
# The header is looked for among this many lines that are not blank.
MAX_TITLE_LINES = 50
DELIMITERS = ",;\t|"

_LINES_SAMPLED = 200
_GZIP = b"\x1f\x8b"
_NOT_TEXT = {b"PK\x03\x04": "a workbook or a zip archive", b"\xd0\xcf\x11\xe0": "a workbook", b"%PDF": "a PDF file"}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")

# What a column is for, and the headers that it may have, the preferred first.
Wanted = Mapping[str, Sequence[str]]

# A cell may hold a picture, and the limit on its size belongs to the module, so this is an instance of our own.
_csv: Any = importlib.util.module_from_spec(importlib.util.find_spec("_csv"))  # type: ignore[arg-type]
_csv.__spec__.loader.exec_module(_csv)
_csv.field_size_limit(MAX_ROW_CHARACTERS)


def bad_table(path: PathLike, problem: str, line: int | None = None) -> ReasonerError:
    return ReasonerError(f"{path}{f', line {line}' if line else ''}: {problem}", "bad_table")


def _telling_lines(file: IO[bytes]) -> bytes:
    """Return the first lines that are not plain ASCII, which may be a million rows down, and rewind the file."""
    lines = iter(partial(file.readline, MAX_ROW_CHARACTERS + 1), b"")
    whole = takewhile(lambda line: len(line) <= MAX_ROW_CHARACTERS, lines)
    sample = b"".join(islice((line for line in whole if not line.isascii() or b"\0" in line), _LINES_SAMPLED))
    file.seek(0)
    return sample + b"\0" * (len(sample) % 2)  # a line of UTF-16 ends in half a character


def text_lines(path: PathLike) -> Iterator[str]:
    """The lines of a text file, which may be gzipped, one at a time and each ending in a plain newline."""
    try:
        with ExitStack() as stack:
            file: Any = stack.enter_context(open(path, "rb"))
            file = file if file.seekable() else io.BufferedReader(io.BytesIO(file.read()))
            if file.peek(2).startswith(_GZIP):
                file = stack.enter_context(gzip.GzipFile(fileobj=file))
            if (start := file.peek(4)[:4]) in _NOT_TEXT:
                raise bad_table(path, f"this is {_NOT_TEXT[start]}: save the table as CSV")
            text = io.TextIOWrapper(file, encoding_of(_telling_lines(file), path))
            for number, line in enumerate(iter(lambda: text.readline(MAX_ROW_CHARACTERS + 1), ""), 1):
                if len(line) > MAX_ROW_CHARACTERS:
                    message = f"{path}, line {number} is too long: the limit is {MAX_ROW_CHARACTERS:,} characters"
                    raise ReasonerError(message, "too_large")
                if number == 1 and "\0" in line:
                    raise bad_table(path, "this is not a text file")
                # Files that were joined keep their byte order marks, and DOS ends a file with Ctrl-Z.
                yield line.lstrip("\ufeff").rstrip("\x1a\0")
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise bad_table(path, "the compressed file is truncated or damaged") from None
    except UnicodeError:
        raise bad_table(path, "the text is damaged, or is in more than one encoding: save it as UTF-8") from None
    except OSError as error:
        raise file_error("read", path, error) from None


def header_key(name: object) -> str:
    """What is left of a header once letter case, spaces and punctuation are ignored.

    >>> header_key(" Problem ID ") == header_key("problem_id")
    True
    """
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def find_columns(header: Sequence[object], wanted: Wanted) -> dict[str, list[int]]:
    """For each wanted column that is there, the places of the most preferred header that it has."""
    keys = [header_key(name) for name in header]
    found = {}
    for purpose, names in wanted.items():
        if best := next((key for key in map(header_key, names) if key in keys), None):
            found[purpose] = [at for at, key in enumerate(keys) if key == best]
    return found


class Row(NamedTuple):
    """`line` is where the row starts. `fault` says why its cells cannot be trusted, if they cannot."""

    line: int
    cells: list[str]
    fault: str | None = None


def split_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """The rows that are not blank, with their cells stripped. A stray quote spoils one line, not all that follow."""
    source, number = iter(lines), 1
    while True:
        source, ahead = tee(source)
        reader = _csv.reader(islice(ahead, MAX_ROW_LINES), delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells, fault = next(reader, None), None
            taken = list(islice(source, reader.line_num))
        except _csv.Error:
            taken = [next(source)]
            cells = next(_csv.reader(taken, delimiter=delimiter, skipinitialspace=True))
            fault = "a quotation mark is not closed" if taken[0].count('"') % 2 else None
        if cells is None:
            return
        if any(cells := [cell.strip() for cell in cells]):
            yield Row(number, cells, fault)
        number += len(taken)


@attrs.frozen
class Table:
    """A table whose header has been found. `columns` gives the place of each wanted column that it has."""

    path: PathLike
    delimiter: str
    header: Row
    columns: Mapping[str, int]

    def rows(self) -> Iterator[Row]:
        """The rows below the header, streamed, each as wide as the header; faulty ones too."""
        width, keys = len(self.header.cells), list(map(header_key, self.header.cells))
        lines = (line if at >= self.header.line else "\n" for at, line in enumerate(text_lines(self.path), 1))
        for line, cells, fault in split_rows(lines, self.delimiter):
            if header_key(cells[0][:100]) == keys[0] and list(map(header_key, cells)) == keys:
                continue
            if any(cells[width:]):
                fault = (
                    fault or f"the row has {len(cells)} cells, and the header {width}: is a cell missing its quotes?"
                )
            yield Row(line, cells[:width] + [""] * (width - len(cells)), fault)

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's line and its wanted cells. A faulty row is an error."""
        for line, cells, fault in self.rows():
            if fault:
                raise bad_table(self.path, fault, line)
            yield line, {purpose: cells[at] for purpose, at in self.columns.items()}

    def decimal(self, cell: str, line: int) -> str:
        """A cell that must be a number, spelled for `float` or `Fraction`. A comma may be the decimal mark."""
        text = cell.replace("−", "-")
        if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
            raise bad_table(
                self.path, f"the comma in {quoted(cell)} may mark thousands or decimals: leave it out", line
            )
        grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
        if not _NUMBER.fullmatch(text := text.replace(",", "" if grouped else ".")):
            raise bad_table(self.path, f"{quoted(cell)} is not a number", line)
        return text


def open_table(path: PathLike, required: Wanted, optional: Wanted | None = None) -> Table:
    """Find the header: the first row that has every required column, under whichever delimiter gives it."""
    with closing(text_lines(path)) as lines:  # type: ignore[type-var]
        top = list(islice(((at, line) for at, line in enumerate(lines, 1) if line.strip()), MAX_TITLE_LINES))
    if not top:
        raise bad_table(path, "the file is empty")
    wanted = {**required, **(optional or {})}
    candidates = [
        (find_columns(row.cells, wanted), Row(at, row.cells), delimiter)
        for at, line in top
        for delimiter in DELIMITERS
        for row in split_rows([line[:100_000]], delimiter)
    ]
    if not candidates:
        raise bad_table(path, "the file is empty")
    # A title such as "Questions" can look like a header, so the row that names the most columns wins.
    found, header, delimiter = max(
        candidates, key=lambda one: (required.keys() <= one[0].keys(), len(one[0]), -one[1].line, len(one[1].cells))
    )
    if missing := [names for purpose, names in required.items() if purpose not in found]:
        names = " or ".join(map(quoted, missing[0]))
        raise bad_table(path, f"no column is called {names}: the header is {quoted(', '.join(header.cells), 200)}")
    if twice := [places for places in found.values() if len(places) > 1]:
        raise bad_table(path, f"two columns are called {quoted(header.cells[twice[0][0]])}", header.line)
    return Table(path, delimiter, header, {purpose: places[0] for purpose, places in found.items()})


def guarded(cell: str) -> str:
    """Text for a CSV file, marked so that no spreadsheet takes it for a formula.

    >>> guarded("=1+1"), guarded("-3/2"), unguarded(guarded("-x"))
    ("'=1+1", '-3/2', '-x')
    """
    is_risky = re.match(r"\s*[-=+@＝＋－＠]|[\t\r]", cell) and not re.fullmatch(r"-\d+(\.\d+|/\d+)?", cell)
    return f"'{cell}" if is_risky else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and not cell.endswith("'") and guarded(cell[1:]) == cell else cell
