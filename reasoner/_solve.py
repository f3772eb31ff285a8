"""Facts in, verdict out."""

from __future__ import annotations

import numbers
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from reasoner._problem import Problem, as_facts, as_queries
from reasoner._result import Result, unknown
from reasoner._runtime.deadline import GaveUp, clock_stopped, time_limit
from reasoner._runtime.errors import FactError
from reasoner._terms.term import walk
from reasoner.facts.base import Fact
from reasoner.facts.queries import Query

_SECONDS_TO_FIND_A_WORLD = 2.0


def _posed(facts: Any, query: Any) -> list[Fact]:
    given = as_facts(facts)
    if query is None:
        return given
    return [*(fact for fact in given if not isinstance(fact, Query)), *as_queries(query)]


def _engine_for(problem: Problem) -> Callable[[Problem], Result]:
    """Engines are imported on first use."""
    with clock_stopped():
        from reasoner.engines.algebra import decide

        return problem.engine() or decide


def solve(facts: Any, query: Any = None, *, timeout: float | None = 10.0, assume: bool = True, seed: int = 0) -> Result:
    """Find what the facts say about the query.

    `facts` holds typed facts, sympy relations or text. `query` is a formula, a `Query` or a list of them, and
    replaces any query among the facts; with neither, every unknown is asked for. `timeout` is in seconds. With
    `assume`, a measurement may be taken for the simple value that stands out in it. `seed` fixes any sampling.

    >>> solve(["x + y = 10", "x - y = 2"], "x*y")
    <Result UNIQUE: 24>
    >>> solve(["x^2 = 2"], "x").candidates
    (-sqrt(2), sqrt(2))
    >>> solve(["x > 2", "x < 1"]).answer
    'CONFLICT'
    """
    if not isinstance(seed, numbers.Integral) or seed < 0:
        raise FactError(f"seed must be a whole number, zero or more, not {seed!r}", "bad_option")
    posed: list[Fact] = []
    try:
        with time_limit(timeout):
            posed = _posed(facts, query)
            problem = Problem(posed, timeout=timeout, assume=assume, seed=int(seed))
            return _engine_for(problem)(problem)
    except GaveUp as stop:
        return unknown(str(stop), posed)


def to_smtlib(facts: Any, query: Any = None) -> str:
    """The facts as a standard SMT-LIB script, which is satisfiable unless they are in CONFLICT.

    A variable `x` is `v.x`, the n-th fact is the assertion `fact.n`, and asked numbers are fetched by `get-value`.
    That is an error after `unsat`, so it is left out unless a world is found here within two seconds.

    >>> print(to_smtlib(["2x > 1"], "x"))
    (set-option :produce-models true)
    (set-logic ALL)
    (declare-const v.x Real)
    ; 2x > 1
    (assert (! (< 1.0 (* 2.0 v.x)) :named fact.1))
    (check-sat)
    (get-value (v.x))
    """
    from reasoner._terms.smtlib import Script
    from reasoner.engines.system import System, is_opaque

    problem = Problem(_posed(facts, query))
    if problem.engine():
        raise FactError("chances, strokes and a least degree have no SMT-LIB form", "unsupported")
    script = Script(problem.domains, one_hot=False)
    try:
        for name in problem.scope.domains:
            script.text(problem.scope.variable(name))
        for number, (fact, constraint) in enumerate(zip(problem.facts, problem.constraints, strict=True), 1):
            if (text := script.text(constraint)) != "true":
                script.lines += [f"; {' '.join(fact.describe().split())}", f"(assert (! {text} :named fact.{number}))"]
        asked = [goal.term for goal in problem.goals if goal.kind == "value" and not is_opaque(goal.term)]
        parts = [part for term in asked for part in (term.args if term.op == "tuple" else [term])]
        wanted = [script.text(part) for part in parts if all(node.sort != "shape" for node in walk(part))]
    except GaveUp as stop:
        raise FactError(f"these facts have no SMT-LIB form: {stop}", "unsupported") from None
    legend = [f"; the word {' '.join(word.split())} is {index}" for word, index in script.words.items()]
    fetch = []
    with suppress(GaveUp), time_limit(_SECONDS_TO_FIND_A_WORLD):
        if wanted and System(problem.domains, problem.constraints).find():
            fetch = [f"(get-value ({' '.join(wanted)}))"]
    return "\n".join(
        ["(set-option :produce-models true)", "(set-logic ALL)", *legend, *script.lines, "(check-sat)", *fetch]
    )
