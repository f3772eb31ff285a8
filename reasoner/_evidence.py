"""What stands behind a verdict. An engine subclasses `Evidence` and overrides what it can give."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from reasoner._problem import Problem
from reasoner._runtime.deadline import GaveUp, time_limit
from reasoner.facts.base import Fact

_T = TypeVar("_T")


class _Lazy:
    def __init__(self, work: Callable[[Any], Any], fallback: Callable[[], Any]) -> None:
        self._work, self._fallback = work, fallback

    def __get__(self, evidence: Evidence, owner: type) -> Any:
        try:
            with time_limit(evidence.problem.timeout):
                value = self._work(evidence)
        except GaveUp:
            return self._fallback()
        evidence.__dict__[self._work.__name__] = value
        return value


def lazy(fallback: Callable[[], Any]) -> Callable[[Callable[[Any], _T]], _T]:
    """A cached property with the problem's time limit; if that runs out, it gives `fallback()` and caches nothing."""
    return lambda work: _Lazy(work, fallback)  # type: ignore[return-value]


class Evidence:
    """`Result` documents each attribute. Instances must pickle."""

    assumptions: tuple[Fact, ...] = ()
    support: tuple[Fact, ...] = ()
    conflict: tuple[Fact, ...] = ()
    repair: tuple[Fact, ...] = ()
    worlds: tuple[dict[str, Any], ...] = ()
    candidates: tuple[Any, ...] | None = None
    bounds: Any = None
    suggestion: Fact | None = None
    distribution: Mapping[Any, float] | None = None
    sampling_error: float | None = None
    posteriors: Mapping[str, Mapping[Any, float]] | None = None
    likeliest: tuple[tuple[Mapping[str, Any], float], ...] = ()
    log_evidence: float | None = None
    # Further lines for the explanation.
    notes: Sequence[str] = ()

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def behind(self) -> Sequence[Fact]:
        """The facts whose readings the verdict rests on."""
        return self.problem.facts

    def confidence(self) -> float:
        # Facts that come from one reading, such as a dot's x and y, share its source and its risk.
        sources = {
            fact.source if fact.source.box or fact.source.span else id(fact): fact.source for fact in self.behind()
        }
        return math.prod(source.confidence for source in sources.values())
