"""The verdict, as callers get it."""

from __future__ import annotations

import html
import json
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

import attrs
import sympy

from reasoner._problem import Problem
from reasoner._runtime.errors import Box
from reasoner._terms.answer_text import approximate_text, shown
from reasoner._verdict.joining import Status, Verdict
from reasoner.facts.base import Fact
from reasoner.facts.options import Choose, options_in
from reasoner.facts.queries import Query

__all__ = ["Result", "Status", "make_result", "unknown"]


@attrs.frozen(repr=False, kw_only=True)
class Result:
    """A verdict with its evidence. Evidence that costs further solving is worked out on first use.

    `value` is exact, or None; a question in several parts has a tuple. `answer` is one line of text. `bbox` is the
    box of a chosen option, `family` the kind of problem, and `reason` says why the status is UNKNOWN.

    >>> import reasoner
    >>> result = reasoner.solve(["x^2 = 4"])
    >>> result.status.name, result.candidates, result.to_dict()["evidence"]["candidates"], result.explain()[:10]
    ('INCOMPLETE', (-2, 2), ['-2', '2'], 'INCOMPLETE')
    """

    status: Status
    value: Any
    answer: str
    bbox: Box | None = None
    family: str | None = None
    reason: str | None = None
    _verdict: Verdict = attrs.field(eq=False)

    @property
    def facts(self) -> tuple[Fact, ...]:
        """All that was solved, the queries included."""
        return self._verdict.problem.facts

    @property
    def confidence(self) -> float:
        """The probability that the verdict is right: that its readings are, and any value named among weighed ones."""
        return 0.0 if self.status is Status.UNKNOWN else self._verdict.confidence

    @property
    def assumptions(self) -> tuple[Fact, ...]:
        """The exact values that were assumed in place of measurements."""
        return self._verdict.gathered("assumptions")

    @property
    def support(self) -> tuple[Fact, ...]:
        """UNIQUE: facts that suffice for the value. ESTIMATE: the facts that bear on it."""
        return self._verdict.gathered("support")

    @property
    def conflict(self) -> tuple[Fact, ...]:
        """CONFLICT: facts that clash, and no longer do if any one is removed."""
        return self._verdict.gathered("conflict")

    @property
    def repair(self) -> tuple[Fact, ...]:
        """CONFLICT: the least trusted facts whose removal ends every clash."""
        return self._verdict.gathered("repair")

    @property
    def worlds(self) -> tuple[Mapping[str, Any], ...]:
        """INCOMPLETE: two worlds that fit and disagree, each from names to values."""
        return tuple(map(MappingProxyType, self._verdict.gathered("worlds")))

    @property
    def candidates(self) -> tuple[Any, ...] | None:
        """INCOMPLETE or ESTIMATE: every possible value, if there are few."""
        return self._verdict.candidates

    @property
    def bounds(self) -> Any:
        """INCOMPLETE or ESTIMATE: a sympy `Interval` proven to hold a number; a tuple of them for a point."""
        return self._verdict.bounds

    @property
    def suggestion(self) -> Fact | None:
        """INCOMPLETE: a further fact that would settle it. For a maze's ESTIMATE: the cell most worth looking at."""
        return next(iter(self._verdict.known("suggestion")), None)

    @property
    def distribution(self) -> Mapping[Any, float] | None:
        """With chances: each value's probability."""
        return None if (found := self._verdict.distribution) is None else MappingProxyType(found)

    @property
    def sampling_error(self) -> float | None:
        """The standard error of a sampled estimate; None where nothing was sampled."""
        return max(self._verdict.known("sampling_error"), default=None)

    @property
    def posteriors(self) -> Mapping[str, Mapping[Any, float]] | None:
        """With chances: each variable's probabilities, given the evidence."""
        found = self._verdict.known("posteriors")
        return MappingProxyType({name: table for some in found for name, table in some.items()}) if found else None

    @property
    def likeliest(self) -> tuple[tuple[Mapping[str, Any], float], ...]:
        """With chances: the most probable assignments, each with its probability."""
        return self._verdict.likeliest

    @property
    def log_evidence(self) -> float | None:
        """With chances: the natural logarithm of the probability that the stated facts hold."""
        return self._verdict.log_evidence

    def explain(self) -> str:
        """A few lines that say why, quoting where each fact came from."""
        from reasoner._explain import explanation

        return explanation(self)

    def check(self, response: object, *, tolerance: float | None = None) -> bool | None:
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
        """Return `to_dict` as JSON text."""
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


def make_result(verdict: Verdict) -> Result:
    problem, status, family = verdict.problem, verdict.status, _family(verdict.problem.facts)
    if not verdict.values:
        return Result(status=status, value=None, answer=status.name, family=family, verdict=verdict)
    values = [verdict.values[at] for at in range(len(problem.queries))]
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
        answer="; ".join(_part_text(*part, verdict.statuses[at]) for at, part in enumerate(parts)),
        bbox=next(chosen, None),
        family=family,
        verdict=verdict,
    )


def unknown(reason: str, facts: Sequence[Fact] = ()) -> Result:
    return attrs.evolve(make_result(Verdict(Problem(tuple(facts)), Status.UNKNOWN)), reason=reason)
