"""Records as JSON Lines, CSV, TSV or a Curve Quest submission."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from reasoner._runtime.errors import ReasonerError, quoted
from reasoner.adapters.banks.answering import Record
from reasoner.adapters.files import written_atomically
from reasoner.adapters.tables import guarded

FORMATS = ("jsonl", "csv", "tsv", "curve-quest")


def format_for(output: Path, named: str | None) -> str:
    if named is None:
        return suffix if (suffix := output.suffix.lower()[1:]) in FORMATS else "jsonl"
    if named not in FORMATS:
        raise ReasonerError(f"there is no format {quoted(named)}: choose from {', '.join(FORMATS)}", "bad_option")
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
