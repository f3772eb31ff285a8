"""The rows of a bank, one at a time: from Parquet files, JSON, JSON Lines, CSV, TSV or an iterable."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from reasoner._runtime.errors import ReasonerError
from reasoner.adapters.files import MAX_TEXT_BYTES, PathLike, file_error
from reasoner.adapters.tables import MAX_TITLE_LINES, Wanted, bad_table, find_columns, open_table, text_lines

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
    if path.is_dir():
        return _from_shards(path, wanted)
    if path.exists() and not path.is_file():
        raise ReasonerError(f"cannot read {path}: it is not a regular file", "file")
    try:
        with open(path, "rb") as file:
            if file.read(4) == b"PAR1":
                return _from_parquet(path, wanted)
    except OSError as error:
        raise file_error("read", path, error) from None
    top = [line.lstrip()[:200] for line in islice(filter(str.strip, text_lines(path)), MAX_TITLE_LINES)]
    if re.match(r"\[\s*[{\]]|\{.*(?<=[{\[])\n|\{\n|\{.*\n?\Z", "".join(top[:2])):
        return _from_json(path, wanted)
    if top and (top[0].startswith("{") or {".jsonl", ".ndjson"} & {*path.suffixes}):
        return _from_json_lines(path)
    return _from_table(path, required, wanted)


def _as_row(place: str, item: Any) -> SourceRow:
    if isinstance(item, Mapping):
        return SourceRow(place, {name: _plain(cell) for name, cell in item.items()})
    return SourceRow(place, {}, f"a row must map column names to values, and this is a {type(item).__name__}")


def _plain(cell: Any) -> Any:
    """pandas gives a list cell as an array."""
    if isinstance(cell, dict):
        return {name: _plain(part) for name, part in cell.items()}
    return cell.tolist() if getattr(cell, "ndim", None) == 1 else cell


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


def _from_json(path: Path, wanted: Wanted) -> Iterator[SourceRow]:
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
        items.append(value)
    if len(items) == 1 and isinstance(items[0], dict):
        return _from_iterable(_rows_in(items[0], wanted))
    return _from_iterable(chain.from_iterable(one if isinstance(one, list) else [one] for one in items))


def _rows_in(whole: dict[str, Any], wanted: Wanted) -> list[Any]:
    """Return the rows of one JSON object: it is a row, holds a list of them, or is keyed by column or by id."""
    parts = list(whole.values())
    lists = [one for one in parts if isinstance(one, list) and one and all(isinstance(row, dict) for row in one)]
    if len(lists) == 1 and find_columns(list(lists[0][0]), wanted).keys() & {"question", "answer"}:
        return lists[0]
    if find_columns(list(whole), wanted):
        if not all(isinstance(one, dict) and one.keys() == parts[0].keys() for one in parts):
            return [whole]
        return [{name: column[at] for name, column in whole.items()} for at in parts[0]]
    if all(isinstance(one, dict) for one in parts):
        return [{wanted["id"][0]: name} | row for name, row in whole.items()]
    is_key_file = not wanted.keys() & {"question", "response"}
    return (
        [{wanted["id"][0]: name, wanted["answer"][0]: key} for name, key in whole.items()] if is_key_file else [whole]
    )


def _from_shards(folder: Path, wanted: Wanted) -> Iterator[SourceRow]:
    """The Parquet files under a folder, in the order of their names, with numbers in them counted as numbers."""
    shards = [one.relative_to(folder) for one in folder.rglob("*.parquet") if one.is_file()]
    shards = [one for one in shards if not any(part.startswith(".") for part in one.parts)]
    if not shards:
        raise ReasonerError(f"cannot read {folder}: it is a folder with no Parquet files", "file")
    for shard in sorted(shards, key=lambda one: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(one))):
        yield from (row._replace(place=f"{shard}, {row.place}") for row in _from_parquet(folder / shard, wanted))


def _from_parquet(path: Path, wanted: Wanted) -> Iterator[SourceRow]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise missing_extra(f"reading {path}", "parquet") from None
    try:
        with parquet.ParquetFile(path, buffer_size=_PARQUET_BUFFER_BYTES, pre_buffer=False) as file:
            blank = dict.fromkeys(file.schema_arrow.names)
            used = [name for name in blank if find_columns([name], wanted)]
            batches = file.iter_batches(PARQUET_ROWS_AT_ONCE, columns=used or None, use_threads=False)
            yield from _from_iterable(blank | row for batch in batches for row in batch.to_pylist())
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise bad_table(path, f"the Parquet file is truncated or damaged: {error}") from None
