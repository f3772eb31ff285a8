"""The rows of a bank, one at a time: from Parquet, JSON Lines, a JSON list, CSV, TSV or an iterable."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from reasoner._runtime.errors import ReasonerError
from reasoner.adapters.files import MAX_TEXT_BYTES, PathLike, file_error
from reasoner.adapters.tables import MAX_TITLE_LINES, Wanted, bad_table, header_key, open_table, text_lines

PARQUET_ROWS_AT_ONCE = 32
_PARQUET_BUFFER_BYTES = 1 << 20

Cases = PathLike | Iterable[Mapping[str, Any]]


class SourceRow(NamedTuple):
    place: str
    cells: Mapping[str, Any]
    fault: str | None = None


def missing_extra(what: str, extra: str) -> ReasonerError:
    return ReasonerError(f"{what} needs an extra: pip install 'reasoner[{extra}]'", "missing_extra")


def rows_of(cases: Cases, required: Wanted, wanted: Wanted) -> Iterator[SourceRow]:
    """A file's kind is told from its content, as its name may say anything."""
    if not isinstance(cases, str | os.PathLike):
        return _from_iterable(cases)
    path = Path(cases)
    if path.exists() and not path.is_file():
        raise ReasonerError(f"cannot read {path}: it is not a regular file", "file")
    try:
        with open(path, "rb") as file:
            if file.read(4) == b"PAR1":
                return _from_parquet(path, wanted)
    except OSError as error:
        raise file_error("read", path, error) from None
    top = [line.lstrip()[:200] for line in islice(filter(str.strip, text_lines(path)), MAX_TITLE_LINES)]
    if re.match(r"\[\s*[{\]]", "".join(top)) or top[:1] == ["{\n"]:
        return _from_json(path)
    if top and (top[0].startswith("{") or {".jsonl", ".ndjson"} & {*path.suffixes}):
        return _from_json_lines(path)
    return _from_table(path, required, wanted)


def _as_row(place: str, item: Any) -> SourceRow:
    if isinstance(item, Mapping):
        return SourceRow(place, item)
    return SourceRow(place, {}, f"a row must map column names to values, and this is a {type(item).__name__}")


def _from_iterable(items: Any) -> Iterator[SourceRow]:
    if isinstance(items, Mapping | bytes) or not (isinstance(items, Iterable) or hasattr(items, "__getitem__")):
        hint = f": choose one of its parts ({', '.join(map(str, islice(items, 9)))})" if hasattr(items, "keys") else ""
        message = f"a bank must be a path or an iterable of mappings, not a {type(items).__name__}{hint}"
        raise ReasonerError(message, "bad_table")
    if hasattr(items, "iterrows"):  # iterating over a data frame gives its headers
        items = (dict(row) for _, row in items.iterrows())
    return (_as_row(f"row {number}", item) for number, item in enumerate(items, 1))


def _from_table(path: Path, required: Wanted, wanted: Wanted) -> Iterator[SourceRow]:
    table = open_table(path, required, wanted)
    for line, cells, fault in table.rows():
        yield SourceRow(f"line {line}", dict(zip(table.header.cells, cells, strict=True)), fault)


def _from_json_lines(path: Path) -> Iterator[SourceRow]:
    for number, line in enumerate(text_lines(path), 1):
        if not line.strip() or line.startswith(("#", "//")):
            continue
        try:
            yield _as_row(f"line {number}", json.loads(line.strip().removesuffix(","), strict=False))
        except (ValueError, RecursionError) as error:
            yield SourceRow(f"line {number}", {}, f"this is not JSON: {getattr(error, 'msg', 'it is too large')}")


def _from_json(path: Path) -> Iterator[SourceRow]:
    lines, size = [], 0
    for line in text_lines(path):
        if (size := size + len(line)) > MAX_TEXT_BYTES:
            raise ReasonerError(f"{path} is too large to be one JSON value: save it as JSON Lines", "too_large")
        lines.append(line)
    text, decoder, at = "".join(lines), json.JSONDecoder(strict=False), 0
    items: list[Any] = []
    while following := re.compile(r"\S").search(text, at):
        try:
            value, at = decoder.raw_decode(text, following.start())
        except (ValueError, RecursionError) as error:
            problem = f"this is not JSON: {getattr(error, 'msg', 'it is too large')}"
            raise bad_table(path, problem, getattr(error, "lineno", None)) from None
        items += value if isinstance(value, list) else [value]
    return _from_iterable(items)


def _from_parquet(path: Path, wanted: Wanted) -> Iterator[SourceRow]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise missing_extra(f"reading {path}", "parquet") from None
    keys = {header_key(name) for names in wanted.values() for name in names}
    try:
        with parquet.ParquetFile(path, buffer_size=_PARQUET_BUFFER_BYTES, pre_buffer=False) as file:
            blank = dict.fromkeys(file.schema_arrow.names)
            used = [name for name in blank if header_key(name) in keys]
            batches = file.iter_batches(PARQUET_ROWS_AT_ONCE, columns=used or None, use_threads=False)
            yield from _from_iterable(blank | row for batch in batches for row in batch.to_pylist())
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise bad_table(path, f"the Parquet file is truncated or damaged: {error}") from None
