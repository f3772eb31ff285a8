"""The verdict as callers get it: a value, words that say why, and plain data."""

import base64
import heapq
import html
import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any

import attrs
import sympy

from reasoner._problem import LIKELIEST_LISTED, Problem
from reasoner._runtime import Box, FactError
from reasoner._runtime.errors import ReasonerError
from reasoner._terms import approximate_text, readable, shown
from reasoner._terms.answer_text import with_exponents
from reasoner._terms.expressions import Operand
from reasoner._terms.notation import readings_taken
from reasoner._verdict import Status, Verdict, independent
from reasoner._world import World, world_of
from reasoner.facts import Choose, Option, Query, Rewrite
from reasoner.facts.base import Fact, cite
from reasoner.facts.storage import as_plain

__all__ = ["Result", "Status", "make_result", "unknown"]

RESULT_FORMAT, RESULT_VERSION = "reasoner.result", 1
MAX_FACTS_SHOWN = 12
MAX_CHANCES_SHOWN = 4
_LONGEST_SUBJECT = 100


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
    # Set by `ask`: gives the overlay as a PNG, for a notebook.
    _illustrator: Callable[["Result"], bytes | None] | None = attrs.field(default=None, eq=False)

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
        """CONFLICT: the least trusted facts whose removal ends every clash; if those are hard to find, others."""
        return self._verdict.gathered("repair")

    @cached_property
    def world(self) -> World | None:
        """A world that fits, from names to values; None in a CONFLICT, and where none was found.

        It attains the first `Least` or `Greatest`, or is the best so far if the time ran out. Chances have their
        likeliest values in it, and measured quantities are as near to their readings as can be.
        """
        witness = self._verdict.witness
        return None if witness is None or (values := witness.named) is None else world_of(witness, values)

    def __getitem__(self, formula: Operand) -> Any:
        """Return the value in `world` of a variable, an expression or text; a numpy array for an array."""
        if isinstance(formula, int):
            raise FactError("a result is indexed by a variable; the parts of its answer are in `value`", "bad_query")
        if (world := self.world) is None:
            raise ReasonerError(f"this {self.status} result has no world; `explain()` says more", "no_world")
        return world[formula] if isinstance(formula, str) and formula in world else world._evaluated(formula)

    # Without this, Python would iterate by indexing.
    __iter__ = None

    @property
    def given_up(self) -> tuple[Fact, ...]:
        """The `Soft` wishes that do not hold in `world`."""
        return self._verdict.witness.given_up if self._verdict.witness else ()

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
        """INCOMPLETE or ESTIMATE: a sympy `Interval` proven to hold a number; a tuple of them for a point.

        UNKNOWN: the interval in which an extreme was proven to lie when the time ran out.
        """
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
        tables = [found for found in self._verdict.known("likeliest") if found]
        return tuple(sorted(independent(tables), key=lambda pair: -pair[1])[:LIKELIEST_LISTED]) if tables else ()

    @property
    def log_evidence(self) -> float | None:
        """With chances: the natural logarithm of the probability that the stated facts hold."""
        if self.status is Status.CONFLICT:
            return -math.inf if self._verdict.problem.chances or self._verdict.problem.maze else None
        logs = [piece.evidence.log_evidence for piece in self._verdict.pieces if piece.is_weighed]
        return None if not logs or None in logs else sum(filter(None, logs), 0.0)

    def explain(self) -> str:
        """A few lines that say why, quoting where each fact came from."""
        if self.status is Status.UNKNOWN:
            return "\n".join([f"UNKNOWN: {self.reason}.", *self._verdict.gathered("notes")])
        lines = [*{Status.CONFLICT: _conflict, Status.INCOMPLETE: _incomplete}.get(self.status, _answered)(self)]
        lines += _listed(
            "The wishes given up are:" if self.value is not None else "One best world gives up:", self.given_up
        )
        quoted = (fact.source.text or "" for fact in self.facts if fact.source.span)
        lines += dict.fromkeys(f"Note: {reading}." for text in quoted for reading in readings_taken(text))
        if (confidence := self.confidence) < 1:
            lines.append(f"Confidence: {math.floor(confidence * 100) / 100:.2f}")
        return "\n".join(lines)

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
        return _as_plain_data(self)

    def to_json(self) -> str:
        """Return `to_dict` as JSON text."""
        return json.dumps(self.to_dict(), ensure_ascii=False, allow_nan=False)

    def __repr__(self) -> str:
        return f"<Result {self.status}>" if self.value is None else f"<Result {self.status}: {self.answer}>"

    def __str__(self) -> str:
        return self.explain()

    def _repr_html_(self) -> str:
        headline, _, rest = html.escape(self.explain()).partition("\n")
        png = base64.b64encode((self._illustrator and self._illustrator(self)) or b"").decode()
        image = png and f'<img alt="What was read" style="max-width: 100%" src="data:image/png;base64,{png}">'
        return f'<div><strong>{headline}</strong><pre style="white-space: pre-wrap">{rest}</pre>{image}</div>'


def _part_text(query: Query, value: Any, status: Status) -> str:
    rough = status is Status.ESTIMATE and query.decimals is None
    text = approximate_text(value) if rough else shown(value, query.decimals)
    text = with_exponents(value) if isinstance(query, Rewrite) and query.form == "exponents" else text
    if query.label is None:
        return text
    return f"{query.label} {text}" if isinstance(value, tuple | sympy.Eq) else f"{query.label} = {text}"


def make_result(verdict: Verdict) -> Result:
    problem, status = verdict.problem, verdict.status
    family = next((fact.family for fact in problem.facts if isinstance(fact, Query) and fact.family), None)
    if not verdict.values:
        return Result(
            status=status, value=None, answer=status.name, family=family, reason=verdict.reason, verdict=verdict
        )
    values = [verdict.values[at] for at in range(len(problem.queries))]
    parts = list(zip(problem.queries, values, strict=True))
    picked = {(query.group, value) for query, value in parts if isinstance(query, Choose)}
    box = next((one.box for one in problem.scope.facts_of(Option) if (one.group, one.label) in picked), None)
    answer = "; ".join(_part_text(*part, verdict.statuses[at]) for at, part in enumerate(parts))
    value = values[0] if len(values) == 1 else tuple(values)
    return Result(status=status, value=value, answer=answer, bbox=box, family=family, verdict=verdict)


def unknown(reason: str, facts: Sequence[Fact] = ()) -> Result:
    return make_result(Verdict(Problem(tuple(facts)), Status.UNKNOWN, reason=reason))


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
    yield from map("  {}".format, result._verdict.gathered("notes"))
    if result.status is Status.ESTIMATE:
        yield from _possibilities(result)
    yield from _listed("Because:", result.support)
    if result.status is Status.ESTIMATE:
        yield from _listed("Assuming:", [fact for fact in result.assumptions if fact not in result.support])


def _incomplete(result: Result) -> Iterator[str]:
    yield f"INCOMPLETE: the facts do not settle {_subject(result)}."
    yield from _possibilities(result)
    yield from map("  {}".format, result._verdict.gathered("notes"))
    yield from _listed("Assuming:", result.assumptions)
    if result.suggestion is not None:
        yield f"A further fact would settle it, such as: {result.suggestion.describe()}"


def _conflict(result: Result) -> Iterator[str]:
    yield from _listed("CONFLICT: these cannot all hold:", result.conflict) if result.conflict else ["CONFLICT"]
    yield from map("  {}".format, result._verdict.gathered("notes"))
    repair, is_cheapest = result.repair, all(result._verdict.known("is_cheapest"))
    yield from _listed(f"{'The cheapest' if is_cheapest else 'One'} repair is to withdraw:", repair)


def _as_plain_data(result: Result) -> dict[str, Any]:
    def by_text(chances: Any) -> dict[str, float]:
        return {shown(value): float(chance) for value, chance in chances.items()}

    def named(values: Any) -> dict[str, str]:
        return {name: shown(value) for name, value in values.items()}

    evidence = {
        **{key: list(map(as_plain, getattr(result, key))) for key in ("support", "assumptions", "conflict", "repair")},
        "given_up": list(map(as_plain, result.given_up)),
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
    value, bbox = None if result.value is None else shown(result.value), result.bbox and list(result.bbox)
    return {
        "format": RESULT_FORMAT, "version": RESULT_VERSION, "status": result.status.name, "answer": result.answer,
        "value": value, "bbox": bbox, "family": result.family, "confidence": result.confidence, "reason": result.reason,
        "explanation": result.explain(),
        "evidence": {key: part for key, part in evidence.items() if part is not None and part != []},
    }  # fmt: skip
