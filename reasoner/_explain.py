"""A result in words, and as plain data."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import Any

import sympy

from reasoner._result import Result, Status
from reasoner._terms.answer_text import approximate_text, readable, shown
from reasoner.facts.base import Fact, cite
from reasoner.facts.options import Choose
from reasoner.facts.queries import Query
from reasoner.facts.storage import as_plain

RESULT_FORMAT = "reasoner.result"
RESULT_VERSION = 1
MAX_FACTS_SHOWN = 12
MAX_CHANCES_SHOWN = 4
_LONGEST_SUBJECT = 100


def explanation(result: Result) -> str:
    if result.status is Status.UNKNOWN:
        return f"UNKNOWN: {result.reason}."
    writers = {Status.CONFLICT: _conflict, Status.INCOMPLETE: _incomplete}
    lines = list(writers.get(result.status, _answered)(result))
    if result.confidence < 1:
        lines.append(f"Confidence: {math.floor(result.confidence * 100) / 100:.2f}")
    return "\n".join(lines)


def _subject(result: Result) -> str:
    problem, statuses = result._verdict.problem, result._verdict.statuses
    if problem.asks_everything and len(problem.queries) > 1:
        return "every unknown"
    text = "; ".join(one.describe() for at, one in enumerate(problem.queries) if statuses[at] is Status.INCOMPLETE)
    return text if len(text) <= _LONGEST_SUBJECT else "what is asked"


def _listed(heading: str, facts: Sequence[Fact]) -> Iterator[str]:
    if facts:
        yield heading
    for fact in facts[:MAX_FACTS_SHOWN]:
        yield f"  - {cite(fact)}" + (" must have a value" if isinstance(fact, Query) else "")
    if len(facts) > MAX_FACTS_SHOWN:
        yield f"  - and {len(facts) - MAX_FACTS_SHOWN} more"


def _notes(result: Result) -> Iterator[str]:
    return (f"  {note}" for note in result._verdict.gathered("notes"))


def _possibilities(result: Result) -> Iterator[str]:
    text = approximate_text if result.status is Status.ESTIMATE else readable
    if result.distribution:
        likeliest = heapq.nlargest(MAX_CHANCES_SHOWN, result.distribution.items(), key=lambda pair: pair[1])
        yield "Most probable: " + ", ".join(f"{text(value)} ({chance:.1%})" for value, chance in likeliest)
    elif result.candidates:
        yield f"It can be {' or '.join(map(text, result.candidates))}."
        return
    if result.bounds == sympy.Reals:
        yield "It has no least or greatest value."
    elif result.bounds is not None:
        yield f"It lies in {text(result.bounds)}."
    if result.sampling_error is not None:
        yield f"Sampling error: {result.sampling_error:.2g}"


def _answered(result: Result) -> Iterator[str]:
    queries = result._verdict.problem.queries
    yield f"{result.status}: {result.answer}"
    if not any(query.label for query in queries):
        for at, query in enumerate(queries):
            if isinstance(query, Choose):
                continue
            value, exact = result._verdict.values[at], result._verdict.statuses[at] is Status.UNIQUE
            subject = query.describe() if len(query.describe()) <= _LONGEST_SUBJECT else "the answer"
            link = ":" if isinstance(value, bool | str) else " =" if exact else " ≈"
            yield f"  {subject}{link} {shown(value) if exact else approximate_text(value)}"
    yield from _notes(result)
    if result.status is Status.ESTIMATE:
        yield from _possibilities(result)
    yield from _listed("Because:", result.support)
    if result.status is Status.ESTIMATE:
        yield from _listed("Assuming:", [fact for fact in result.assumptions if fact not in result.support])


def _incomplete(result: Result) -> Iterator[str]:
    yield f"INCOMPLETE: the facts do not settle {_subject(result)}."
    yield from _possibilities(result)
    yield from _notes(result)
    yield from _listed("Assuming:", result.assumptions)
    if result.suggestion is not None:
        yield f"A further fact would settle it, such as: {result.suggestion.describe()}"


def _conflict(result: Result) -> Iterator[str]:
    yield from _listed("CONFLICT: these cannot all hold:", result.conflict) if result.conflict else ["CONFLICT"]
    yield from _notes(result)
    yield from _listed("The cheapest repair is to withdraw:", result.repair)


def as_plain_data(result: Result) -> dict[str, Any]:
    def by_text(chances: Any) -> dict[str, float]:
        return {shown(value): float(chance) for value, chance in chances.items()}

    def named(values: Any) -> dict[str, str]:
        return {name: shown(value) for name, value in values.items()}

    evidence = {
        **{key: list(map(as_plain, getattr(result, key))) for key in ("support", "assumptions", "conflict", "repair")},
        "worlds": list(map(named, result.worlds)),
        "candidates": result.candidates and list(map(shown, result.candidates)),
        "bounds": None if result.bounds is None else shown(result.bounds),
        "suggestion": result.suggestion and as_plain(result.suggestion),
        "distribution": result.distribution and by_text(result.distribution),
        "sampling_error": result.sampling_error,
        "posteriors": result.posteriors and {name: by_text(chances) for name, chances in result.posteriors.items()},
        "likeliest": [{"values": named(values), "probability": chance} for values, chance in result.likeliest],
        "log_evidence": None if result.log_evidence == -math.inf else result.log_evidence,
    }
    return {
        "format": RESULT_FORMAT,
        "version": RESULT_VERSION,
        "status": result.status.name,
        "answer": result.answer,
        "value": None if result.value is None else shown(result.value),
        "bbox": result.bbox and list(result.bbox),
        "family": result.family,
        "confidence": result.confidence,
        "reason": result.reason,
        "explanation": result.explain(),
        "evidence": {key: value for key, value in evidence.items() if value is not None and value != []},
    }
