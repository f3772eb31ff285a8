"""An operator is one row: all the ways of working a term out agree on it, and a new row works everywhere."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
import sympy

from reasoner import Status, solve
from reasoner._terms import as_term, build, enclosure, floats, intervals, parse, value_of
from reasoner._terms.functions import PRIMITIVES, constructor
from reasoner._terms.operators import OPERATORS, Operator
from reasoner._terms.term import walk
from reasoner.adapters import maze
from reasoner.facts import Chance, Estimate, Integer, Measured, Relation, dumps, loads

FORMULAS = [
    *("a + b", "a*b", "a/b", "a^3", "cbrt(a)", "algebraic(1, 2, -1, -1, 0, 1)*a", "abs(a)", "floor(a/2)", "mod(a, 3)"),
    *("min(a, b, 1)", "max(a, b)", "count(a = b, a <= 0)", "if(a < b, a, 7)", "distinct(a, b, 1)", "integer(a/2)"),
    *("not (a = 1 or b > 0 and a > 0)", "element(mod(a, 3), b, 5, a*b)"),
]


def test_the_formulas_use_every_operator_on_numbers_and_truths():
    used = {node.op for node in walk(*map(parse, FORMULAS))}
    used |= {"table", "no_overlap", "cumulative", "circuit"}  # these have no text; test_finite.py holds them
    assert used >= {op for op, row in OPERATORS.items() if row.gives != "shape" and not op.startswith("call")}


@pytest.mark.parametrize("text", FORMULAS)
def test_folding_z3_text_intervals_floats_and_gates_agree(text):
    term = parse(text)
    assert parse(str(term)) == term
    for a, b in itertools.product([-3, 1, 4], [-2, 1]):
        folded = value_of(intervals.settled(build.substitute(term, {"a": build.number(a), "b": build.number(b)})))
        by_z3 = solve(
            [f"(a - ({a}))^2 + (b - ({b}))^2 <= 0", f"v = ({text})" if term.sort == "number" else "1 = 1"], text
        )
        by_gates = solve([Chance("a", {a: 1}), Chance("b", {b: 1})], text)
        by_floats = floats.evaluated(term, {"a": np.array([a]), "b": np.array([b])})[0]
        assert [float(by_z3.value), float(by_gates.value), by_floats] == pytest.approx([float(folded)] * 3)
        if ends := enclosure(term, {"a": (Fraction(a - 1), Fraction(a)), "b": (Fraction(b), Fraction(b))}):
            assert ends[0] - 1e-12 <= float(folded) <= ends[1] + 1e-12


def test_a_new_operator_is_one_row(monkeypatch):
    row = Operator(
        called="signum",
        exact=lambda value: (value > 0) - (value < 0),
        means=lambda value: build.ite(build.lt(0, value), 1, build.ite(build.lt(value, 0), -1, 0)),
        floats=np.sign,
        sympy=sympy.sign,
    )
    monkeypatch.setitem(OPERATORS, "signum", row)
    monkeypatch.setitem(PRIMITIVES, "signum", constructor("signum"))  # as importing does for each row
    assert as_term("signum(-5)") == build.number(-1)
    assert solve([Integer("n", -1, 5), "signum(n) < 0"]).answer == "-1"
    assert solve([Measured("x", 0.37, 0.02)], "signum(x)").status is Status.UNIQUE
    assert solve([Chance("d", [0.25, 0.5, 0.25])], "signum(d)").distribution[1] == pytest.approx(0.75)
    assert solve(maze.facts(["S?T", "..."], chance=0.25), Estimate("signum(path - 3)")).answer == "-0.5"
    assert loads(dumps([fact := Relation("signum(y) = 1")])) == [fact]
