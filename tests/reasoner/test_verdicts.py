import json
import pickle
from fractions import Fraction

import attrs
import numpy as np
import pytest
import sympy

import reasoner
from reasoner import Source, Status, solve
from reasoner.facts import (
    AllDifferent,
    Boolean,
    Choose,
    Count,
    Greatest,
    Integer,
    Least,
    Measured,
    OneOf,
    Option,
    Real,
    Relation,
    Solutions,
    Value,
)

x, y = sympy.symbols("x y")


@pytest.mark.parametrize(
    ("facts", "query", "answer"),
    [
        (["x + y = 10", "x - y = 2"], None, "x = 6; y = 4"),
        (["x + y = 10"], "2x + 2y", "20"),
        (["x + y = 10"], "x", "INCOMPLETE"),
        (["x = 1", "y > 2", "y < 2"], "x", "CONFLICT"),
        (["x^2 = 2", "x > 0"], "x", "sqrt(2)"),
        (["x^2 = 2"], "x^4", "4"),
        (["x^3 = -2"], "x", "-2**(1/3)"),
        (["x^2 = -1"], "x", "CONFLICT"),
        (["x = sqrt(2) + sqrt(3)"], "x^2", "2*sqrt(6) + 5"),
        (["sqrt(x + 2) = x"], "x", "2"),
        (["x/x = 1", "x*(x - 1) = 0"], "x", "1"),
        (["not 1/x > 0", "x >= 0"], "x", "CONFLICT"),
        (["x = 0 or 1/x > 1", "x <= 0"], "x", "0"),
        (["0*(1/x) = 0", "x^2 = x"], "x", "1"),
        (["x = 0"], "1/x", "undefined"),
        (["|x - 1| = 3", "x < 0"], "x", "-2"),
        (["E + I = S", "E = 1", "I = 2"], "S", "3"),
        (["0.1 + 0.2 = x"], "x", "3/10"),
        (["p -> q", "not q"], "p", "no"),
        (["p iff q", "p or q"], "p and q", "yes"),
        (["x > 3"], "x > 2", "yes"),
        (["x > 3"], "x > 4", "INCOMPLETE"),
        (["x = 4"], "compare(x^2, 16)", "equal to"),
        (["x = 1", "y = 2"], "(x, y) + 2*(1, 1)", "(3, 4)"),
        (["r = 2"], "pi r^2", "4*pi"),
        (["pi*r^2 = 9 pi", "r > 0"], "r", "3"),
        (["2 pi r = 10"], "r", "5/pi"),
        ([Integer("n", 1, 3000), "n % 7 = 0"], Count("n"), "428"),
        (["x in {1, 2, 5}", "x > 2"], "x", "5"),
        ([Integer("n"), "2 < 2n < 6"], "n", "2"),
        ([Integer("n"), "2n = 7"], "n", "CONFLICT"),
        ([Integer("n", 0, 20), "n % 3 = 2", "n % 5 = 4"], "n", "14"),
        ([Integer("n", 5, 4)], None, "CONFLICT"),
        ([Real("x", 0, 1), "x^2 = 1"], "x", "1"),
        ([Boolean("a b c"), "count(a, b, c) = 2", "not a"], "b and c", "yes"),
        ([OneOf("a b", ["red", "blue"]), AllDifferent("a, b"), "a = red"], "b", "blue"),
        ([OneOf("x", [0.5, 2]), "x < 1"], "x", "1/2"),
        ([sympy.Eq(x**2, 4), x < 0], x + 1, "-1"),
        ([sympy.Eq(sympy.Symbol("t", positive=True) ** 2, 4)], "t", "2"),
        ([sympy.Eq(2 * sympy.Symbol("n", integer=True), 3)], "n", "CONFLICT"),
        (["x = 2.5"], Value("-x", decimals=0), "-3"),
        (["x^2 = 50", "x > 0"], Value("x", decimals=2), "7.07"),
        (["x^2 = 4"], Solutions("x"), "{-2, 2}"),
        (["x^2 + y^2 = 25", "y = x + 1"], Solutions("(x, y)"), "{(-4, -3), (3, 4)}"),
        (["x^2 < 4 or x = 5"], Solutions("x"), "(-2, 2) U {5}"),
        (["|x| = x"], Solutions("x"), "[0, oo)"),
        (["(x - 1)/(x + 1) >= 0"], Solutions("x"), "(-oo, -1) U [1, oo)"),
        (["x + y = 3"], Solutions("x"), "(-oo, oo)"),
        (["u^2 + 4v^2 = 4", "u^2 >= 2"], Solutions("u"), "[-2, -sqrt(2)] U [sqrt(2), 2]"),
        (["y = x + 1/x"], Solutions("y"), "(-oo, -2] U [2, oo)"),
        (["y = x^2 or y = -1"], Solutions("y"), "{-1} U [0, oo)"),
        (["|u| + |v| < 2"], Solutions("u*v"), "(-1, 1)"),
        (["x^2 >= 9"], Solutions("1 - 2x"), "(-oo, -5] U [7, oo)"),
        ([Integer("n", 0, 1), "n <= x < n + 1/2"], Solutions("x"), "[0, 1/2) U [1, 3/2)"),
        (["x^2 + y^2 = 1"], Solutions("(x, y)"), "UNKNOWN"),
        (["x^2 + y^2 = 1"], Count("x"), "oo"),
        (["x^2 = 3*10^(-120)", "x < 0"], "10^60*x", "-sqrt(3)"),
        (["x^3 = 2(10^20*x - 1)^2"], Count("x"), "3"),
        (["x + y = 1"], "pi*x + pi*y", "pi"),
        (["pi*r^2 = 4", "r < 0"], "r", "-2/sqrt(pi)"),
        ([Integer("n"), "n < 100 pi < n + 1"], "n", "314"),
        (["0 <= r <= 3", "A = pi r^2"], Greatest("A"), "9*pi"),
        (["A = pi r^2", "A > 13", "|r| < 2"], "A", "CONFLICT"),
        (["x = pi", "10^55*x = floor(10^55*x)"], "x", "UNKNOWN"),
        (["q[0] + q[1] = 5", "q[0] = 1"], "q[1]", "4"),
        ([Integer("g[0,1] g[1, 0]", 0, 1), "g[0, 1] + g[1,0] = 2"], None, "g[0, 1] = 1; g[1, 0] = 1"),
        (["a = -1"], Solutions("x", where="x^2 = a"), "{}"),
        (["a != 0"], Solutions("x", where="a*(x - 1) = 0"), "{1}"),
        (["a >= 0"], Solutions("x", where="a*(x - 1) = 0"), "INCOMPLETE"),
        (["a = 1"], Solutions("x^2", where="x^3 = a*x", over="x"), "{0, 1}"),
        ([Integer("a b", 1, 6), "a + b = 7"], Count("(a, b)"), "6"),
        (["x > 0"], Least("x + 1/x"), "2"),
        (["x^2 + y^2 = 1"], Greatest("x + y"), "sqrt(2)"),
        (["x + 2y <= 14", "3x - y >= 0", "x - y <= 2"], Greatest("3x + 4y"), "34"),
        ([Integer("n"), "3n > 10"], Least("n"), "4"),
        (["x < 1"], Least("x"), "-oo"),
        (["x > 0"], Least("x"), "UNKNOWN"),
        (["x = 3"], ["x", Value("x/2", decimals=1), "x > 5"], "3; 1.5; no"),
    ],
)
def test_answers(facts, query, answer):
    result = solve(facts, query)
    assert result.answer == answer
    assert result.explain().startswith(result.status.name)
    assert json.loads(result.to_json())["answer"] == answer


def test_an_algebraic_number_is_exact_and_can_be_stated_again():
    root = solve(["x^5 - x - 1 = 0"], "x").value
    assert sympy.minimal_polynomial(root, x) == x**5 - x - 1
    assert solve([sympy.Eq(y, root)], "y^5 - y").answer == "1"


def test_support_is_the_facts_that_suffice():
    result = solve(["x + y = 10", "z = 4", "y = 3", "x > 0 or z > 0"], "x")
    assert [fact.describe() for fact in result.support] == ["x + y = 10", "y = 3"]


def test_incomplete_gives_two_worlds_a_range_and_a_fact_that_settles_it():
    facts = ["x + y = 10", "0 < y <= 4"]
    result = solve(facts, "x")
    first, second = result.worlds
    assert first["x"] != second["x"]
    assert all(world["x"] + world["y"] == 10 and 0 < world["y"] <= 4 for world in result.worlds)
    assert result.candidates is None
    assert result.bounds == sympy.Interval.Ropen(6, 10)
    assert solve([*facts, result.suggestion], "x").status is Status.UNIQUE


def test_the_repair_withdraws_the_least_trusted_fact_and_the_explanation_quotes_sources():
    doubtful = Relation("y = 7", source=Source(box=(10, 20, 30, 40), confidence=0.6))
    result = solve([doubtful, Relation("x = 1", source="Tom has one"), "x + y = 2", "z = 0"])
    assert len(result.conflict) == 3
    assert result.repair == (doubtful,)
    assert result.confidence == pytest.approx(0.6)
    for words in ("Tom has one", "(10, 20, 30, 40)", "off by 6"):
        assert words in result.explain()


def test_a_declaration_is_in_a_conflict_only_where_it_matters():
    whole = Integer("n")
    assert whole in solve([whole, "2n = 1"]).conflict
    assert whole not in solve([whole, "n = 1", "n = 2"]).conflict


class TestMeasurements:
    legs = (Measured("a", 2.98, 0.05), Measured("b", 4.03, 0.05))

    def test_simple_values_are_assumed_and_listed(self):
        result = solve([*self.legs, Measured("other", 1, 0.1)], "sqrt(a^2 + b^2)")
        assert (result.status, result.answer) == (Status.UNIQUE, "5")
        assert [fact.describe() for fact in result.assumptions] == ["a = 3", "b = 4"]

    def test_without_assuming_it_is_an_estimate_with_exact_bounds(self):
        result = solve(self.legs, "a + b", assume=False)
        assert (result.status, result.answer) == (Status.ESTIMATE, "7.01")
        assert result.bounds == sympy.Interval(sympy.Rational("6.91"), sympy.Rational("7.11"))

    def test_nothing_is_assumed_where_no_value_stands_out(self):
        assert solve([Measured("a", 2.37, 0.02)], "a").status is Status.ESTIMATE
        assert solve([Measured("a", 10, 0.6)], "a").status is Status.ESTIMATE

    def test_nothing_is_assumed_where_the_interval_decides(self):
        result = solve(self.legs, "a < b")
        assert (result.answer, result.assumptions) == ("yes", ())

    def test_pi_beside_a_measurement(self):
        around = solve([Measured("C", 44, 0.5), "C = 2 pi r"], "r", assume=False)
        assert (around.status, around.value) == (Status.ESTIMATE, 22 / sympy.pi)
        assert around.bounds == sympy.Interval(87 / (4 * sympy.pi), 89 / (4 * sympy.pi))
        can = [Measured("V", 330.4, 0.3), Measured("h", 11.5, 0.1), "V = pi r^2 h"]
        assert float(solve([*can, "r > 0"], "r", assume=False).value) == pytest.approx(3.0241, abs=1e-4)
        assert solve(can, "r", assume=False).status is Status.INCOMPLETE

    def test_an_assumption_that_clashes_is_withdrawn(self):
        result = solve([*self.legs, "a + b = 7.02"], "a")
        assert (result.status, result.assumptions) == (Status.ESTIMATE, ())
        assert solve([*self.legs, "a + b = 8"], "a").status is Status.CONFLICT

    @pytest.mark.parametrize("assume", [True, False])
    def test_what_no_measurement_could_settle_is_incomplete(self, assume):
        assert solve(self.legs, "a + c", assume=assume).status is Status.INCOMPLETE


class TestOptions:
    options = (Option("A", "x = 2", box=(0, 0, 5, 5)), Option("B", "x = 3", box=(5, 0, 10, 5)), Option("C", "x > 2.5"))

    def test_the_chosen_option_gives_its_box(self):
        result = solve(["x = 2", *self.options])
        assert (result.answer, result.bbox) == ("A", (0, 0, 5, 5))

    def test_two_or_none(self):
        assert solve(["x = 3", *self.options]).candidates == ("B", "C")
        assert solve(["x = 0", *self.options]).status is Status.CONFLICT

    def test_exactly_one_is_evidence(self):
        assert solve(["x in {2, 3}", *self.options], Choose(exactly_one=True)).answer == "A"


class TestResults:
    def test_are_immutable(self):
        with pytest.raises(attrs.exceptions.FrozenInstanceError):
            solve(["x = 1"]).answer = "2"

    @pytest.mark.parametrize("facts", [["x = 1"], ["x^2 = 2"], ["x = 1", "x = 2"], [Measured("x", 0.37, 0.02)]])
    def test_pickle_before_and_after_their_evidence_is_used(self, facts):
        result = solve(facts)
        early = pickle.loads(pickle.dumps(result))
        explanation = result.explain()
        assert early == result
        assert early.explain() == pickle.loads(pickle.dumps(result)).explain() == explanation

    def test_users_text_stays_text_in_a_notebook(self):
        page = solve([Relation("x = 1", source="<script>alert(1)</script>")])._repr_html_()
        assert "<script>" not in page
        assert "&lt;script&gt;" in page


@pytest.mark.parametrize(
    ("given", "exact"),
    [(0.1, "1/10"), (1 / 3, "1/3"), (np.float32(0.1), "1/10"), (np.int64(3), "3"), (Fraction(2, 7), "2/7")],
)
def test_floats_are_the_simplest_fraction_nearby(given, exact):
    assert solve([Measured("x", given, 0)]).answer == exact


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: solve(["x + 1"]), "states nothing"),
        (lambda: solve([x == 1]), "Eq"),
        (lambda: solve(["x + y = 5", "xy = 6"]), r"x\*y"),
        (lambda: solve(["f(2) = 3"]), "not a known function"),
        (lambda: solve([sympy.Eq(sympy.sin(x), 0)]), "sin"),
        (lambda: solve([OneOf("hat", ["red"]), "hat = 2"]), "is a number where a word"),
        (lambda: solve([OneOf("hat", ["red"]), "hat = rde"]), "rde"),
        (lambda: solve([Boolean("p"), "p = q"]), "is a number where a condition"),
        (lambda: solve(["(1, 2) = (1, 2, 3)"]), "cannot be compared"),
        (lambda: solve([Integer("x"), Boolean("x")]), "declared both"),
        (lambda: solve(["x = 1"], timeout=0), "timeout"),
        (lambda: solve(["x = 1"], Choose()), "no Option"),
        (lambda: Measured("x", float("nan"), 1), "finite"),
        (lambda: Measured("x", 1, -1), "Measured.tolerance must be zero or more"),
        (lambda: Source(confidence=2), "from 0 to 1"),
    ],
)
def test_bad_input_is_named(make, words):
    with pytest.raises(reasoner.ReasonerError, match=words):
        make()
