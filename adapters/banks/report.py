"""An audit as one page that needs no other file: the problems first, each with its overlay, facts and explanation."""

from __future__ import annotations

import base64
import hashlib
import html
from array import array
from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from reasoner.adapters.banks.answering import FINDINGS, Outcome, Record
from reasoner.adapters.banks.summary import NO_FAMILY, Summary, table_of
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
    problems = sum(summary.counts[finding] for finding in FINDINGS[:3])
    yield (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Audit of {_text(bank)}</title><style>{style}</style></head>\n<body><header>"
        f"<h1>Audit of {_text(bank)}</h1><p>Problems in {problems:,} of {summary.rows:,} rows. "
        f"{summary.counts['not_read']:,} could not be read, which says nothing against them.</p>"
        f"{_families(summary)}</header>\n{_filters(summary)}\n<main>\n"
    )
    rows = {finding: array("q") for finding in FINDINGS}
    for row in range(1, summary.rows + 1):
        rows[outcome_of(row).record["finding"]].append(row)
    room = MAX_OVERLAY_BYTES
    for finding in FINDINGS:
        for record, exhibit in map(outcome_of, rows[finding]):
            overlay = exhibit.get("overlay")
            room -= len(overlay["webp"]) if overlay else 0
            yield _article(record, exhibit, _figure(overlay, room > 0))
    yield f"</main><script>{script}</script></body></html>\n"


def _families(summary: Summary) -> str:
    heading, *lines = table_of(summary)
    head = "".join(f"<th>{_text(_TITLES.get(name, name.capitalize()))}</th>" for name in heading)
    body = "".join(f"<tr>{''.join(map(_count_cell, heading, line))}</tr>" for line in lines)
    return f"<details open><summary>By family</summary><table><tr>{head}</tr>{body}</table></details>"


def _count_cell(column: str, cell: str) -> str:
    return f'<td class="{"zero" if cell == "0" else column}">{_text(cell)}</td>'


def _filters(summary: Summary) -> str:
    findings = "".join(
        f'<label class="{finding}"><input type="checkbox" value="{finding}" checked> {title} '
        f"({summary.counts[finding]:,})</label>"
        for finding, title in _TITLES.items()
        if summary.counts[finding]
    )
    families = "".join(f'<option value="{_text(name)}">{_text(name)}</option>' for name in sorted(summary.families))
    return (
        f'<nav>{findings}<select id="family" aria-label="Family"><option value="">All families</option>{families}'
        '</select><input id="search" type="search" placeholder="Search" aria-label="Search">'
        '<output id="shown"></output></nav>'
    )


def _figure(overlay: Record | None, has_room: bool) -> str:
    if not overlay:
        return ""
    if not has_room:
        return "<figure>The page is full, so this overlay is left out.</figure>"
    return (
        f'<figure><img alt="The picture, with what was read from it" loading="lazy" width="{overlay["width"]}" '
        f'height="{overlay["height"]}" src="data:image/webp;base64,{overlay["webp"]}"></figure>'
    )


def _article(record: Record, exhibit: Record, figure: str) -> str:
    finding, family = record["finding"], _text(record["family"] or NO_FAMILY)
    answers = "".join(
        f"<div><dt>{name}</dt><dd>{_text(value)}</dd></div>"
        for name, value in (("Key", record["key"]), ("Found", record["answer"]))
        if value is not None
    )
    facts = "".join(f"<li>{_text(fact)}</li>" for fact in exhibit.get("facts", ()))
    return (
        f'<article class="{finding}" data-finding="{finding}" data-family="{family}"><section>'
        f"<h2><mark>{_TITLES[finding]}</mark> <span>{_text(record['id'])}</span> "
        f"<small>{_text(record['family'])}</small></h2>"
        f"<blockquote>{_text(exhibit['question'][:MAX_QUESTION_SHOWN])}</blockquote><dl>{answers}</dl>"
        f"<pre>{_text(record['explanation'])}</pre>"
        f"{facts and f'<details><summary>All facts</summary><ul>{facts}</ul></details>'}</section>{figure}</article>\n"
    )
