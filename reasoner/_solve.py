"""Facts in, verdict out."""

from contextlib import suppress

from reasoner._problem import TOO_DEEP, Options, Problem
from reasoner._result import Result, make_result, unknown
from reasoner._runtime import FactError, GaveUp, clock_stopped, time_limit
from reasoner._terms import walk
from reasoner.facts import Fact, Polynomial, Stroke
from reasoner.facts.given import Facts, Queries, as_facts

_SECONDS_TO_FIND_A_WORLD = 2.0


def solve(
    facts: Facts,
    query: Queries = None,
    *,
    timeout: float | None = 10.0,
    assume: bool = True,
    seed: int = 0,
    strict: bool = False,
) -> Result:
    """Return what the facts say about the query.

    `facts` holds typed facts, conditions on variables, sympy relations or text, in lists that may nest. `query` is
    a formula, a `Query` or a list of them, and replaces any query among the facts; with neither, every unknown is
    asked for. `timeout` is in seconds. With `assume`, a measurement may be taken for the simple value that stands out
    in it. `seed` fixes any sampling. `strict` refuses an undeclared name, and a word that its variable cannot take.

    >>> solve(["x + y = 10", "x - y = 2"], "x*y")
    <Result UNIQUE: 24>
    >>> solve(["x^2 = 2"], "x").candidates
    (-sqrt(2), sqrt(2))
    >>> solve(["x > 2", "x < 1"]).answer
    'CONFLICT'
    """
    options, given = Options(timeout, assume, seed, strict), list[Fact]()
    try:
        with time_limit(timeout):
            with clock_stopped():
                from reasoner._verdict.rule import decide
            given = as_facts(facts, query)
            return make_result(decide(given, options))
    except (GaveUp, RecursionError) as stop:
        return unknown(str(stop) if isinstance(stop, GaveUp) else TOO_DEEP, given)


def to_smtlib(facts: Facts, query: Queries = None) -> str:
    """Return `solve`'s facts and query as a standard SMT-LIB script, satisfiable unless they are in CONFLICT.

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

    problem = Problem.of(as_facts(facts, query))
    is_least = any(fact.degree == "least" for fact in problem.scope.facts_of(Polynomial))
    if problem.chances or problem.wishes or problem.maze or problem.scope.facts_of(Stroke) or is_least:
        raise FactError("chances, wishes, mazes, strokes and a least degree have no SMT-LIB form", "unsupported")
    script = Script(problem.domains, one_hot=False)
    try:
        for name in problem.scope.domains:
            script.text(problem.domains.variable(name))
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
    head = ["(set-option :produce-models true)", "(set-logic ALL)"]
    return "\n".join([*head, *legend, *script.lines, "(check-sat)", *fetch])
