"""The verdict, as callers get it."""

from __future__ import annotations

import enum
import html
import json
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

import attrs
import sympy

from reasoner._evidence import Evidence
from reasoner._problem import Problem
from reasoner._runtime.errors import Box
from reasoner._terms.answer_text import approximate_text, shown
from reasoner.facts.base import Fact
from reasoner.facts.options import Choose, options_in
from reasoner.facts.queries import Query


class Status(enum.StrEnum):
    """Always about the asked quantity."""

    UNIQUE = "UNIQUE"
    INCOMPLETE = "INCOMPLETE"
    CONFLICT = "CONFLICT"
    ESTIMATE = "ESTIMATE"
    UNKNOWN = "UNKNOWN"


def _read_only(mapping: Mapping[Any, Any] | None) -> Mapping[Any, Any] | None:
    return None if mapping is None else MappingProxyType(mapping)


@attrs.frozen(repr=False, kw_only=True)
class Result:
    """A verdict with its evidence. Evidence that costs further solving is worked out on first use.

    `value` is exact, or None; a question in several parts has a tuple. `answer` is one line of text. `bbox` is the
    box of a chosen option, `family` the kind of problem, and `reason` says why the status is UNKNOWN.
    """

    status: Status
    value: Any
    answer: str
    bbox: Box | None = None
    family: str | None = None
    reason: str | None = None
    _evidence: Evidence = attrs.field(eq=False)

    @property
    def facts(self) -> tuple[Fact, ...]:
        """All that was solved, the queries included."""
        return self._evidence.problem.facts

    @property
    def confidence(self) -> float:
        """The probability that the readings behind the verdict are right."""
        return 0.0 if self.status is Status.UNKNOWN else self._evidence.confidence()

    @property
    def assumptions(self) -> tuple[Fact, ...]:
        """The exact values that were assumed in place of measurements."""
        return self._evidence.assumptions

    @property
    def support(self) -> tuple[Fact, ...]:
        """UNIQUE: facts that suffice for the value. ESTIMATE: the facts that bear on it."""
        return self._evidence.support

    @property
    def conflict(self) -> tuple[Fact, ...]:
        """CONFLICT: facts that clash, and no longer do if any one is removed."""
        return self._evidence.conflict

    @property
    def repair(self) -> tuple[Fact, ...]:
        """CONFLICT: the least trusted facts whose removal ends every clash."""
        return self._evidence.repair

    @property
    def worlds(self) -> tuple[Mapping[str, Any], ...]:
        """INCOMPLETE: two worlds that fit and disagree, each from names to values."""
        return tuple(map(MappingProxyType, self._evidence.worlds))

    @property
    def candidates(self) -> tuple[Any, ...] | None:
        """INCOMPLETE or ESTIMATE: every possible value, if there are few."""
        return self._evidence.candidates

    @property
    def bounds(self) -> Any:
        """INCOMPLETE or ESTIMATE: a sympy `Interval` proven to hold a number; a tuple of them for a point."""
        return self._evidence.bounds

    @property
    def suggestion(self) -> Fact | None:
        """INCOMPLETE: a further fact that would settle it. For a maze's ESTIMATE: the cell most worth looking at."""
        return self._evidence.suggestion

    @property
    def distribution(self) -> Mapping[Any, float] | None:
        """With chances: each value's probability."""
        return _read_only(self._evidence.distribution)

    @property
    def sampling_error(self) -> float | None:
        """The standard error of a sampled estimate; None where nothing was sampled."""
        return self._evidence.sampling_error

    @property
    def posteriors(self) -> Mapping[str, Mapping[Any, float]] | None:
        """With chances: each variable's probabilities, given the evidence."""
        return _read_only(self._evidence.posteriors)

    @property
    def likeliest(self) -> tuple[tuple[Mapping[str, Any], float], ...]:
        """With chances: the most probable assignments, each with its probability."""
        return self._evidence.likeliest

    @property
    def log_evidence(self) -> float | None:
        """With chances: the natural logarithm of the probability that the stated facts hold."""
        return self._evidence.log_evidence

    def explain(self) -> str:
        """A few lines that say why, quoting where each fact came from."""
        from reasoner._explain import explanation

        return explanation(self)

    def check(self, response: Any, *, tolerance: float | None = None) -> bool | None:
        r"""Whether a student's or a model's answer is right; None if that cannot be judged.

        `tolerance` is absolute. Without it, a decimal must be rounded rightly, as asked or to two decimals or more.

        >>> import reasoner
        >>> result = reasoner.solve(["x^2 = 50", "x > 0"], "x")
        >>> [result.check(response) for response in (r"So $\boxed{5\sqrt{2}}$.", "x = 7.07", "7", "ask me later")]
        [True, True, False, None]
        """
        from reasoner._grading import check

        return check(self, response, tolerance)

    def to_dict(self) -> dict[str, Any]:
        """The verdict and its evidence as plain data; values are text, in the form of `answer`."""
        from reasoner._explain import as_plain_data

        return as_plain_data(self)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, allow_nan=False)

    def __repr__(self) -> str:
        return f"<Result {self.status}>" if self.value is None else f"<Result {self.status}: {self.answer}>"

    def __str__(self) -> str:
        return self.explain()

    def _repr_html_(self) -> str:
        headline, _, rest = html.escape(self.explain()).partition("\n")
        return f'<div><strong>{headline}</strong><pre style="white-space: pre-wrap">{rest}</pre></div>'


def _part_text(query: Query, value: Any, status: Status) -> str:
    rough = status is Status.ESTIMATE and query.decimals is None
    text = approximate_text(value) if rough else shown(value, query.decimals)
    if query.label is None:
        return text
    return f"{query.label} {text}" if isinstance(value, tuple | sympy.Eq) else f"{query.label} = {text}"


def _family(facts: Sequence[Fact]) -> str | None:
    return next((fact.family for fact in facts if isinstance(fact, Query) and fact.family), None)


def make_result(problem: Problem, status: Status, values: Sequence[Any] | None, evidence: Evidence) -> Result:
    """`values` has one entry for each of the problem's queries, or is None where the verdict has no value."""
    family = _family(problem.facts)
    if values is None:
        return Result(status=status, value=None, answer=status.name, family=family, evidence=evidence)
    parts = list(zip(problem.queries, values, strict=True))
    chosen = (
        option.box
        for query, value in parts
        if isinstance(query, Choose)
        for option in options_in(problem.scope, query.group)
        if option.label == value
    )
    return Result(
        status=status,
        value=values[0] if len(values) == 1 else tuple(values),
        answer="; ".join(_part_text(query, value, status) for query, value in parts),
        bbox=next(chosen, None),
        family=family,
        evidence=evidence,
    )


def unknown(reason: str, facts: Sequence[Fact] = ()) -> Result:
    status, evidence = Status.UNKNOWN, Evidence(Problem(facts))
    return Result(
        status=status, value=None, answer=status.name, family=_family(facts), reason=reason, evidence=evidence
    )
