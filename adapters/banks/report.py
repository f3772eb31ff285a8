"""An audit as one page that needs no other file: the problems first, each with its overlay, facts and explanation."""

from __future__ import annotations

import base64
import hashlib
import html
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from reasoner.adapters.banks.answering import FINDINGS, Outcome, Record
from reasoner.adapters.banks.causes import cause_of
from reasoner.adapters.banks.summary import NO_FAMILY, Summary, table_of
from reasoner.adapters.banks.typesetting import typeset, typeset_answer
from reasoner.adapters.files import written_atomically

# Past this, browsers stall; the rows that follow are listed without their overlays.
MAX_OVERLAY_BYTES = 150_000_000
MAX_QUESTION_SHOWN = 3_000

_TITLES = {
    "key_differs": "Key differs",
    "conflict": "Contradicts itself",
    "incomplete": "Cannot be answered",
    "not_read": "Not read",
    "agrees": "Agrees",
}


def write_report(path: Path, bank: str, summary: Summary, outcome_of: Callable[[int], Outcome]) -> None:
    with (
        written_atomically(path) as scratch,
        open(scratch, "w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        file.writelines(_page(bank, summary, outcome_of))


def _text(value: Any) -> str:
    return html.escape("" if value is None else str(value))


def _page(bank: str, summary: Summary, outcome_of: Callable[[int], Outcome]) -> Iterator[str]:
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("report.css", "report.js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    groups = _grouped(summary.rows, outcome_of)
    causes = {cause: len(rows) for (finding, cause), rows in groups.items() if finding == "not_read"}
    problems = sum(summary.counts[finding] for finding in FINDINGS[:3])
    yield (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Audit of {_text(bank)}</title><style>{style}</style></head>\n<body><header>"
        f"<h1>Audit of {_text(bank)}</h1><p>Problems in {problems:,} of {summary.rows:,} rows. "
        f"{summary.counts['not_read']:,} could not be read, which says nothing against them.</p>"
        f"<div>{_families(summary)}{_causes(causes)}</div></header>\n{_filters(summary, causes)}\n<main>\n"
    )
    room = MAX_OVERLAY_BYTES
    for (finding, cause), rows in groups.items():
        title = f"{_TITLES[finding]}: {_text(cause)}" if cause else _TITLES[finding]
        yield f'<div class="group"><h2>{title} <small>({len(rows):,})</small></h2>\n'
        for record, exhibit in map(outcome_of, rows):
            overlay = exhibit.get("overlay")
            room -= len(overlay["webp"]) if overlay else 0
            yield _article(record, exhibit, cause, _figure(overlay, room > 0))
        yield "</div>\n"
    yield f"</main><script>{script}</script></body></html>\n"


def _grouped(count: int, outcome_of: Callable[[int], Outcome]) -> Mapping[tuple[str, str], Sequence[int]]:
    """Return the rows by finding and, where they were not read, by cause, with the commonest cause first."""
    groups: dict[tuple[str, str], array[int]] = defaultdict(lambda: array("q"))
    for row in range(1, count + 1):
        finding = (outcome := outcome_of(row)).record["finding"]
        groups[finding, cause_of(outcome) if finding == "not_read" else ""].append(row)
    return dict(sorted(groups.items(), key=lambda group: (FINDINGS.index(group[0][0]), -len(group[1]))))


def _families(summary: Summary) -> str:
    heading, *lines = table_of(summary)
    head = "".join(f"<th>{_text(_TITLES.get(name, name.capitalize()))}</th>" for name in heading)
    body = "".join(f"<tr>{''.join(map(_count_cell, heading, line))}</tr>" for line in lines)
    return f"<details open><summary>By family</summary><table><tr>{head}</tr>{body}</table></details>"


def _count_cell(column: str, cell: str) -> str:
    return f'<td class="{"zero" if cell == "0" else column}">{_text(cell)}</td>'


def _causes(causes: Mapping[str, int]) -> str:
    if not causes:
        return ""
    body = "".join(
        f'<tr><td><button value="{_text(cause)}">{_text(cause)}</button></td><td>{count:,}</td></tr>'
        for cause, count in causes.items()
    )
    return (
        '<details open id="causes"><summary>Why rows were not read</summary>'
        f"<table><tr><th>Cause</th><th>Rows</th></tr>{body}</table>"
        "<small>Teach a word with <code>--synonym WORD=MEANING</code>, or pass over one that does not matter with "
        "<code>--ignore WORD</code>.</small></details>"
    )


def _filters(summary: Summary, causes: Collection[str]) -> str:
    findings = "".join(
        f'<label class="{finding}"><input type="checkbox" value="{finding}" checked> {title} '
        f"({summary.counts[finding]:,})</label>"
        for finding, title in _TITLES.items()
        if summary.counts[finding]
    )
    return (
        f"<nav>{findings}{_select('family', 'All families', sorted(summary.families))}"
        f"{_select('cause', 'All causes', causes)}"
        '<input id="search" type="search" placeholder="Search" aria-label="Search"><output id="shown"></output></nav>'
    )


def _select(name: str, everything: str, choices: Collection[str]) -> str:
    options = "".join(f'<option value="{_text(choice)}">{_text(choice)}</option>' for choice in choices)
    start = f'<select id="{name}" aria-label="{name.capitalize()}"{"" if choices else " hidden"}>'
    return f'{start}<option value="">{everything}</option>{options}</select>'


def _figure(overlay: Record | None, has_room: bool) -> str:
    if not overlay:
        return ""
    if not has_room:
        return "<figure>The page is full, so this overlay is left out.</figure>"
    return (
        f'<figure><img alt="The picture, with what was read from it" loading="lazy" width="{overlay["width"]}" '
        f'height="{overlay["height"]}" src="data:image/webp;base64,{overlay["webp"]}"></figure>'
    )


def _answer(name: str, value: Any) -> str:
    """A typeset answer has its text beneath it, to check it by and to copy."""
    formula = typeset_answer(str(value))
    shown = f"{formula}<small>{_text(value)}</small>" if formula else _text(value)
    return f"<div><dt>{name}</dt><dd>{shown}</dd></div>"


def _article(record: Record, exhibit: Record, cause: str, figure: str) -> str:
    finding, family = record["finding"], _text(record["family"] or NO_FAMILY)
    question = exhibit["question"][:MAX_QUESTION_SHOWN]
    named = (("Key", record["key"]), ("Found", record["answer"]))
    answers = "".join(_answer(name, value) for name, value in named if value is not None)
    shown = typeset(question, exhibit.get("span"))
    written = f"<details><summary>As written</summary><pre>{_text(question)}</pre></details>" * ("<math>" in shown)
    facts = "".join(f"<li>{_text(fact)}</li>" for fact in exhibit.get("facts", ()))
    return (
        f'<article class="{finding}" data-finding="{finding}" data-family="{family}" data-cause="{_text(cause)}">'
        f"<section><h3><b>{_TITLES[finding]}</b> <span>{_text(record['id'])}</span> "
        f"<small>{_text(record['family'])}</small></h3>"
        f"<blockquote>{shown}</blockquote><dl>{answers}</dl><pre>{_text(record['explanation'])}</pre>{written}"
        f"{facts and f'<details><summary>All facts</summary><ul>{facts}</ul></details>'}</section>{figure}</article>\n"
    )
