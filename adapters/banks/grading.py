"""A column of responses against a bank's keys."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from reasoner._grading.choices import Keys, check_keys
from reasoner._grading.keys import graded
from reasoner._grading.responses import as_text, final_answer
from reasoner._runtime.errors import ReasonerError, quoted
from reasoner.adapters.banks.answering import Record, check_tolerance
from reasoner.adapters.banks.cases import Bank, Case
from reasoner.adapters.banks.rows import Cases

GRADES = {True: "right", False: "wrong", None: "not_judged"}
GRADE_FIELDS = ("id", "grade", "key", "answer", "error", "explanation")


def grade(
    cases: Cases,
    *,
    answers: Cases | None = None,
    columns: Mapping[str, str] | None = None,
    keys: Keys | None = None,
    tolerance: float | None = None,
) -> Iterator[Record]:
    r"""Return a record for each row of a bank, in order, with its response graded as by `reasoner.grade`.

    `grade` is right, wrong or not_judged, and `answer` is what was taken from the response. The options are `audit`'s.

    >>> rows = [{"answer": "1/2", "response": r"So \boxed{0.5}"}, {"answer": "1/2", "response": "2"}]
    >>> [(record["grade"], record["answer"]) for record in grade(rows)]
    [('right', '0.5'), ('wrong', '2')]
    """
    check_keys(keys)
    check_tolerance(tolerance)
    return (_record(case, keys, tolerance) for case in Bank(cases, "grade", columns=columns, answers=answers))


def _record(case: Case, keys: Keys | None, tolerance: float | None) -> Record:
    answer = final_answer(as_text(case.response))
    record = dict.fromkeys(GRADE_FIELDS) | {"id": case.id, "grade": GRADES[None], "key": case.key, "answer": answer}
    try:
        return record | {"grade": GRADES[_is_right(case, answer, keys, tolerance)]}
    except ReasonerError as error:
        return record | {"error": error.code, "explanation": str(error)}


def _is_right(case: Case, answer: str, keys: Keys | None, tolerance: float | None) -> bool:
    if case.fault:
        raise case.fault
    if case.key is None:
        raise ReasonerError("the row has no key", "no_key")
    if not answer:
        raise ReasonerError("the response gives no answer", "no_response")
    margin = tolerance if case.tolerance is None else case.tolerance
    if (is_right := graded(case.key, case.response, case.choices, keys, margin)) is None:
        message = f"cannot tell whether {quoted(answer)} is the same as the key {quoted(case.key)}"
        raise ReasonerError(message, "unclear_response")
    return is_right
