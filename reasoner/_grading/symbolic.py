"""What a query for a formula adds to grading: its form, its conditions, and the other ways of saying its answer."""

import re
from typing import Any

import sympy

from reasoner._grading.formulas import Precision, Unreadable, written_term
from reasoner._grading.values import EMPTY_SET, same
from reasoner._problem import Problem
from reasoner._solve import solve
from reasoner._terms import Term, as_term, value_of, walk
from reasoner.engines.complex_roots import complex_solutions
from reasoner.facts import Feature, Query, Rewrite, SolveFor

_CONDITIONS = re.compile(
    r"\s*(?:[,;(]|\b(?:for|where|if)\b)\s*(?:(?:for|where|if) )?[A-Za-z] ?(?:≠|!=|\\neq?\b|[>≥]|\\geq?\b).*"
)
_PRIME = re.compile(
    r"(?:it is )?(?:prime|irreducible|not factori[sz]able|not factorable|(?:cannot|can not|can['’]t) be factored)", re.I
)
_INFINITE = re.compile(
    r"(?:there are )?(?:infinitely many|infinite(?: number of)?)(?: solutions?)?|(?:consistent and"
    r" )?dependent(?: system)?",
    re.I,
)


def same_formula(query: Query, text: str, value: Any, precision: Precision) -> bool | None:
    """As `same`, but an equal formula is right only in the form that is asked for."""
    if isinstance(value, sympy.ImageSet) or (value == sympy.Reals and _INFINITE.fullmatch(text)):
        is_finite = EMPTY_SET.fullmatch(text) or not re.search(r"[A-Za-z](?! ?=)", text)
        return True if _INFINITE.fullmatch(text) else False if is_finite else None
    if isinstance(query, Feature) and query.kind == "excluded values":
        text = re.sub(r"≠|!=|\\neq?\b", "=", text)
    elif isinstance(query, Rewrite | SolveFor) or getattr(query, "kind", None) == "inverse":
        text = _CONDITIONS.sub("", text) if getattr(value, "free_symbols", None) or isinstance(query, Rewrite) else text
    if isinstance(query, SolveFor) and len(query.unknowns) == 1 and value.free_symbols:
        text = re.sub(rf"(?<!\w){re.escape(query.unknowns[0])} ?= ?", "", text)
    if getattr(query, "kind", None) == "inverse":
        text = re.sub(r"^[A-Za-z] ?(?:\^ ?[{(]?-1[})]?|⁻¹) ?\([a-z]\) ?= ?", "", text)
    if (
        not isinstance(query, Rewrite)
        or not isinstance(value, sympy.Expr)
        or not value.free_symbols
        or value.has(sympy.I)
    ):
        return same(text, value, precision)
    if query.form == "factored" and _PRIME.fullmatch(text):
        return bool(value.is_Add)
    judgement = same(text, value, precision)
    written = written_term(text.rpartition("=")[2], {one.name for one in value.free_symbols}) if judgement else None
    return judgement if written is None else _is_in_form(written, as_term(value), query)


def _letters(term: Term) -> int:
    return (term.op == "name") + sum(map(_letters, term.args))


def _factors(term: Term) -> int:
    """Return how many factors with letters a term is written as. A sum is one."""
    if term.op in ("mul", "pow"):
        return sum(map(_factors, term.args)) * (term.atom if term.op == "pow" else 1)
    return _factors(term.args[0]) if term.op == "div" else int(bool(term.names))


def _is_in_form(written: Term, exact: Term, query: Rewrite) -> bool | None:
    """Where books differ on what is simplest, an answer that is no shorter than the question cannot be judged."""
    if query.form in ("factored", "common factor"):
        sums = (one for one in walk(written) if one.op == "add" and one.names)
        is_primitive = all(abs(value_of(one).as_content_primitive()[0].p) == 1 for one in sums)
        return exact.op == "add" or (written.op != "add" and _factors(written) >= _factors(exact) and is_primitive)
    if query.form == "vertex":
        return _letters(written) == _letters(exact)
    is_nested = any(node.op == "add" for arg in written.args for node in walk(arg))
    if query.form in ("expanded", "standard", "general") and not exact.partial:
        return not is_nested and _letters(written) <= _letters(exact)
    if query.form == "rationalized" and any(
        one.op == "root" for node in walk(written) if node.op == "div" for one in walk(node.args[1])
    ):
        return False
    return None if _letters(written) > _letters(exact) and _letters(written) >= _letters(query.expression) else True


def among_complex(problem: Problem, text: str, precision: Precision) -> bool:
    """Return whether an answer lists all the complex solutions of an equation whose real ones were found."""
    if [goal.kind for goal in problem.goals] != ["solutions"] or (equation := complex_solutions(problem)) is None:
        return False
    every = solve([], SolveFor(sorted(equation.names), [equation], complex=True)).value
    try:
        return every is not None and bool(same(text, every, precision))
    except Unreadable:
        return False
