"""Records as JSON Lines, CSV, TSV or a Curve Quest submission."""

from __future__ import annotations

import csv
import json
import os
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from reasoner._runtime.errors import ReasonerError, quoted
from reasoner.adapters.banks.answering import Record
from reasoner.adapters.files import written_atomically
from reasoner.adapters.tables import guarded

TABLES = ("jsonl", "csv", "tsv")
FORMATS = (*TABLES, "curve-quest")
_SUFFIXES = {".csv": "csv", ".tsv": "tsv"} | dict.fromkeys((".jsonl", ".ndjson", ".json", ""), "jsonl")


def check_targets(targets: Sequence[Path], sources: Iterable[object]) -> None:
    """Refuse, before any work is done, outputs that cannot be written or that would replace an input or each other."""
    taken = [os.path.realpath(path) for path in sources if isinstance(path, str | os.PathLike)]
    for target in targets:
        if (target.exists() and not target.is_file()) or not target.parent.is_dir():
            problem = "it is not a regular file" if target.exists() else "its folder does not exist"
            raise ReasonerError(f"cannot write {target}: {problem}", "file")
        if os.path.realpath(target) in taken:
            raise ReasonerError(f"cannot write {target}: the bank, output and report must be different files", "file")
        taken.append(os.path.realpath(target))


def format_for(output: Path, named: str | None, formats: Sequence[str] = FORMATS) -> str:
    if named is None:
        if output.suffix.lower() not in _SUFFIXES:
            message = f"cannot write {output}: end its name in .jsonl, .csv or .tsv, or name one of these with --format"
            raise ReasonerError(message, "bad_option")
        return _SUFFIXES[output.suffix.lower()]
    if named not in formats:
        raise ReasonerError(f"there is no format {quoted(named)}: choose from {', '.join(formats)}", "bad_option")
    return named


def write_records(records: Iterable[Record], output: Path, form: str, fields: Sequence[str]) -> None:
    with (
        written_atomically(output) as scratch,
        open(scratch, "w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        if form == "jsonl":
            file.writelines(json.dumps(record) + "\n" for record in records)
            return
        if form == "curve-quest":
            fields, records = ("problem_id", "predicted_answer"), map(_prediction, records)
        table = csv.writer(file, delimiter="\t" if form == "tsv" else ",", lineterminator="\n")
        table.writerow(fields)
        table.writerows([_cell(record[name]) for name in fields] for record in records)


def _prediction(record: Record) -> Record:
    """A row that was not read stays empty: INCOMPLETE and CONFLICT are claims about the problem."""
    answer = None if record["error"] else record["answer"]
    return {"problem_id": record["id"], "predicted_answer": answer if record["number"] is None else record["number"]}


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{Decimal(repr(value)):f}".removesuffix(".0")
    return "" if value is None else guarded(str(value).replace("\r\n", "\n").replace("\r", "\n"))
