"""A student's or a model's answer against a result: True, False, or None where it cannot be judged."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import sympy

from reasoner._grading.choices import same_choice
from reasoner._grading.formulas import Precision, Unreadable, written_number
from reasoner._grading.prose import conclusions
from reasoner._grading.responses import as_text, final_answer, in_order, inside, pieces, trimmed
from reasoner._grading.symbolic import among_complex, same_formula
from reasoner._grading.values import EMPTY_SET, claimed_verdict, every, labels_in, same
from reasoner._result import Result, Status
from reasoner._runtime import FactError, GaveUp, time_limit
from reasoner._terms import exact
from reasoner.facts.queries import Choose, Option, Query, options_in

TIME_LIMIT = 5.0
# Against an estimate, a value less probable than this is wrong; a likelier one cannot be judged.
NEGLIGIBLE_CHANCE = 1e-4


def check(result: Result, response: Any, tolerance: float | None) -> bool | None:
    return judged(response, tolerance, partial(_judged, result))


def judged(response: Any, tolerance: float | None, judge: Callable[[str, Precision], bool | None]) -> bool | None:
    """Return what `judge` makes of the response's final answer or, if it cannot read that, of its conclusion."""
    margin = None if tolerance is None else exact(tolerance)
    if margin is not None and margin < 0:
        raise FactError(f"tolerance must be zero or more, not {tolerance}", "bad_option")
    try:
        with time_limit(TIME_LIMIT):
            text = final_answer(as_text(response))
            for reading in filter(None, dict.fromkeys([text, *conclusions(text)])):
                try:
                    return judge(reading, Precision(margin))
                except Unreadable:
                    continue
    except (GaveUp, RecursionError):
        return None
    return None


def _judged(result: Result, text: str, precision: Precision) -> bool | None:
    if result.status is Status.UNKNOWN:
        return None
    if text == result.answer or (result.value is not None and among_complex(result._verdict.problem, text, precision)):
        return True
    if (verdict := claimed_verdict(text)) and not (result.value is sympy.EmptySet and EMPTY_SET.fullmatch(text)):
        # An estimate is not settled either, and a doubtful reading may hide a clash.
        return None if result.status is Status.ESTIMATE else verdict == result.status
    if result.value is None:
        _require_a_value(text)
        return False
    queries = result._verdict.problem.queries
    if len(queries) == 1:
        judgement = _same_part(result, queries[0], text, result.value, precision)
    else:
        parts = zip(queries, _parts(text, queries), result.value, strict=True)
        judgement = every(_same_part(result, *part, precision) for part in parts)
    if judgement is False and result.status is Status.ESTIMATE:
        return False if _is_ruled_out(result, text, precision) else None
    return judgement


def _require_a_value(text: str) -> None:
    """Where there is no value, giving one is wrong; other words may be a way of saying so."""
    if labels_in(text) or re.fullmatch(r"yes|no|parallel|perpendicular|(greater|less) than|equal to", text, re.I):
        return
    if re.search(r"(?<![\\A-Za-z])(?!sqrt|units?\b|and\b|or\b)[A-Za-z]{3}", text) or not re.search(r"\d", text):
        raise Unreadable


def _parts(text: str, queries: tuple[Query, ...]) -> list[str]:
    """A piece of the text for each query: by their labels if it uses them, else in order."""
    text = inside(text, "([{") or text
    splits = (pieces(text, separator) for separator in (r"[;\n]", r"[,;\n]", r"[,;\n]|\band\b"))
    if (parts := next((split for split in splits if len(split) == len(queries)), None)) is None:
        raise Unreadable
    parts = list(map(trimmed, parts))
    matches = (re.fullmatch(r"(\w+'*) ?(?:[=:≈] ?|(?=\())(.+)", part) for part in parts)
    labelled = {match[1]: match[2] for match in matches if match}
    if labelled.keys() == {query.label for query in queries}:
        return [labelled[str(query.label)] for query in queries]
    return parts


def _same_part(result: Result, query: Query, text: str, value: Any, precision: Precision) -> bool | None:
    if isinstance(query, Choose):
        options = options_in(result._verdict.problem.scope, query.group)
        return same_choice(text, {one.label: _text_of(one) for one in options}, value)
    quantity = getattr(query, "quantity", None)
    names = [str(one) for one in quantity.args] if quantity and quantity.op == "tuple" else ()
    text = in_order(text, getattr(query, "unknowns", names))
    asked = query.label or query.describe()
    named = re.fullmatch(r"([a-z]) ?=[^=]*", text)
    constraints = result._verdict.problem.constraints
    if named and len(asked) == 1 and named[1] != asked and any(named[1] in one.names for one in constraints):
        return False
    return same_formula(query, text, value, Precision(precision.tolerance, query.decimals))


def _text_of(option: Option) -> str:
    return re.sub(rf"^\(?{re.escape(option.label)}[.):]\s*", "", option.source.text or str(option.condition))


def _is_ruled_out(result: Result, text: str, precision: Precision) -> bool:
    """Whether an answer that differs from an estimate is outside all that the estimate allows."""
    possible = result.candidates
    # Weights that were worked out at the readings leave out the other values within tolerance.
    if result.distribution and result.sampling_error is None and not any(one.loose for one in result._verdict.pieces):
        possible = tuple(value for value, chance in result.distribution.items() if chance >= NEGLIGIBLE_CHANCE)
    queries = result._verdict.problem.queries
    if len(queries) > 1:
        return False
    if possible:
        values = (sympy.Integer(value) if type(value) is int else value for value in possible)
        return all(_same_part(result, queries[0], text, value, precision) is False for value in values)
    ranges = result.bounds if isinstance(result.bounds, tuple) else (result.bounds,)
    bare = text.rpartition("=")[2].strip()
    numbers = pieces(inside(bare, "([") or bare, ",")
    if None in ranges or len(numbers) != len(ranges):
        return False
    rounded = Precision(precision.tolerance, queries[0].decimals)
    return any(
        sympy.Rational(written_number(number)) not in bounds
        and not any(same(number, end, rounded) for end in (bounds.inf, bounds.sup))
        for number, bounds in zip(numbers, ranges, strict=True)
    )
