import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
import sympy

import reasoner
from reasoner import solve
from reasoner.facts import Integer, Measured, Option, Solutions, Value

X, Y = 'symbol("x")', 'symbol("y")'

# Facts, the query, and responses that are right, wrong, and beyond judging.
CASES = {
    "fraction": (
        ["2x = -3", "y = 1"], "x",
        ["-3/2", "-1.5", "−1.50", "x = -3/2", r"-\frac{3}{2}", r"$-\dfrac32$", "-1 1/2", "-1,5", -1.5, Fraction(-3, 2),
         r"First 4, so $\boxed{x=-\frac{6}{4}}$.", "<answer>-1.5</answer>", '{"answer": -1.5}', "**Answer:** -1.5",
         "The answer is -1.5. I hope it is correct.", "The slope is -1.5.", "-150%", sympy.Rational(-3, 2), "{-3/2}",
         r"<think>\boxed{2}</think> -1.5", r"\boxed{2} was a slip; it is \boxed{-1.5}", "Therefore, x = -1.5",
         "2x = -3\nx = -1.5", "We have 2x = -3, so x = -1.5", "-1.5\n\nConfidence: 0.9", "-1.5 (rounded)"],
        ["3/2", "-1.49", "-2", "y = -1.5", "-1.5 or 2", r"\boxed{2} or \boxed{-1.5}", "±1.5", "INCOMPLETE", "(1, 2)",
         "It cannot be determined.", "2\n-1.5", "x = 2, x = -1.5"],
        ["", None, "no idea", "It is not -1.5", "print(1)", "9^9^9^9", "1/0", "sqrt(-1)", r"\boxed{-1.5", "B",
         float("nan"), "2 = -1.5", "-1.5 (or 2)", "-1.5 (unless I slipped)"],
    ),
    "surd": (
        ["x^2 = 50", "x > 0"], "x",
        ["sqrt(50)", "5√2", r"5\sqrt{2} \approx 7.1", "10/sqrt(2)", "7.07", "7.071 units", "AB ≈ 7.07", 50**0.5,
         r"7.07\text{ cm}", "The distance is about 7.07 units."],
        ["7", "7.1", "7.08", "7.070", "sqrt(51)"], [],
    ),
    "rounded": (["x^2 = 50", "x > 0"], Value("x", decimals=1), ["7.1", "7.07", "5*sqrt(2)"], ["7.0", "7", "7.2"], []),
    "half": (["4x = 1"], Value("x", decimals=1), ["0.3", "0.2", "1/4"], ["0.4"], []),
    "large": (["x = 10^12 + 1"], "x", ["1,000,000,000,001", "1{,}000{,}000{,}000{,}001"],
              ["1e12", "1000000000000"], []),
    "small": (["1000x = 4"], "x", ["0.004", "4e-3", r"4\times10^{-3}"], ["0", "0.00"], []),
    "point": (
        ["x = 2", "y = -3"], Value("(x, y)"),
        ["(2,-3)", r"\left(2, -3\right)", "2, -3", "y = -3, x = 2", "A(2, -3)", "M = (2.0; -3)", [2, -3], "[2, -3]"],
        ["(-3, 2)", "(2, 3)", "2", "(2, -3, 0)", "(2, -3), (1, 1)"], ["somewhere"],
    ),
    "intercept": (["x = 0", "y = 7"], Value("(x, y)"), ["(0, 7)"], ["(7, 0)", "8"], ["7"]),
    "set": (
        ["x^2 = 4"], Solutions("x"),
        ["{2, -2}", "x = ±2", r"x = \pm 2", "x = 2 or x = -2", "-2, 2", r"\{-2, 2\}", "(-2, 0) and (2, 0)", {2, -2},
         r"$\boxed{-2}$ and $\boxed{2}$", "The zeros are -2 and 2."],
        ["2", "{-2, 2, 3}", "none", "no real solutions"], ["(-2, 2)"],
    ),
    "empty": ([], Solutions("x", where="x^2 = -1"), ["no solution", r"\emptyset", "none"], ["0", "{1}"], []),
    "range": (
        ["x > 1 and x <= 3 or x >= 5"], Solutions("x"),
        [r"(1, 3] \cup [5, \infty)", "[5, oo) U (1, 3]", "1 < x <= 3 or x >= 5"],
        ["(1, 3]", "[1, 3] U [5, oo)", "x > 1"],
        [],
    ),
    "function": (
        [], f"-2*({X} + 2)*({X} - 1)/3",
        [r"f(x) = -\frac{2}{3}(x+2)(x-1)", "y = (4 - 2x - 2x²)/3", "-2(t+2)(t-1)/3", "3y + 2x(x + 1) = 4"],
        ["(x+2)(x-1)", "4/3", "y = -2(x-2)(x+1)/3", "0 = 0"], ["-0.667(x+2)(x-1)", "a parabola"],
    ),
    "level line": ([], "-2", ["y = -2", "f(x) = -2"], ["y = x - 2"], []),
    "circle": (
        [], f"equation(({X} - 1)^2 + {Y}^2, 4)",
        ["x^2 - 2x + y^2 = 3", "2y^2 + 2(1 - x)^2 = 8"], ["(x+1)^2 + y^2 = 4", "x = x"], ["sqrt((x-1)^2 + y^2) = 2"],
    ),
    "option": (
        ["2x = 6", Option("A", "x = 2"), Option("B", "x = 3"), Option("C", "x = 4")], None,
        ["B", "b", "(B)", "B.", "Option B", r"\boxed{\text{B}}", "B) 3", "The correct answer is (B).", "3", "x = 3"],
        ["A", "(C) 4", "A or B", "A, B", "2"], ["17", "A good question", "not B"],
    ),
    "taken back": (["2x = 6", Option("A", "x = 2"), Option("B", "x = 3")], None, ["A) no wait, B"], ["B) no wait, A"],
                   ["(B) 2"]),
    "named": (["m = 1", "c = 5"], "(m, c)", ["c = 5, m = 1"], ["c = 1, m = 5"], []),
    "named solutions": (["p + q = 3", "p = 2q"], Solutions("(p, q)"), ["q = 1 and p = 2"], ["p = 1, q = 2"], []),
    "thousands": (["x^2 = 4000000"], Solutions("x"), ["x = ±2,000", "-2,000, 2,000"], ["2,000"], []),
    "tiny": ([], "sqrt(3)/10^100", [r"1.73\times10^{-100}", "√3/10^100"], ["0", "√2/10^100"], []),
    "zero": ([], "0", ["sqrt(8) - 2sqrt(2)"], ["sqrt(2)/10^100"], []),
    "short decimal": ([], "sqrt(17) - 0.02", [4.1, "4.10"], [4.2, 4], []),
    "pair": ([], '"A and C"', ["C and A", "A, C", "AC", "points A and C", "(A, C)"], ["A and B", "A", "A or C"], ["5"]),
    "truth": (["x = 1"], "x > 2", ["no", "False", False, "No, it is not."], ["yes", "Yes."], ["yes and no", "maybe"]),
    "comparison": (
        ["x = 1"], "compare(x, 10)",
        ["less", "Less than 10 units", "<", "It is smaller."], ["greater than", "equal"],
        ["not less than", "less or equal"],
    ),
    "quadrant": ([], '"II"', ["Quadrant II", "2", "the second quadrant"], ["III", "1"], []),
    "parts": (
        ["x = 7"], ['"A and C"', "x", "compare(x, 12)"],
        ["C and A; 7; less", "A and C, 7, less than 12"], ["A and C; 8; less than"], ["7"],
    ),
    "labelled parts": (["x = 1", "y = 2"], None, ["y = 2, x = 1", "(1, 2)", "x=1 and y=2"], ["x = 2; y = 1"], []),
    "incomplete": (
        ["x + y = 1"], "x",
        ["INCOMPLETE", "Not enough information.", "x cannot be determined"], ["3", "x = 1/2", "B", "CONFLICT"],
        ["hmm", "It is not incomplete"],
    ),
    "conflict": (["x > 1", "x < 0"], "x", ["conflict", "The facts are inconsistent", "no solution"], ["1"], []),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_responses(name):
    facts, query, *groups = CASES[name]
    result = solve(facts, query)
    expected = [(one, judgement) for group, judgement in zip(groups, (True, False, None), strict=True) for one in group]
    assert [(one, result.check(one)) for one, judgement in expected if result.check(one) is not judgement] == []
    assert result.check(result.answer) is True


def test_a_tolerance_replaces_the_allowance_for_rounding():
    result = solve(["3x = 1"], "x")
    assert result.check("0.3", tolerance=0.05) is True
    assert result.check("0.333", tolerance=0) is False
    with pytest.raises(reasoner.ReasonerError, match="tolerance"):
        result.check("1", tolerance=-1)


def test_an_estimate_rules_out_only_what_is_beyond_its_bounds():
    result = solve([Measured("x", 2.37, 0.05)], "x", assume=False)
    assert [result.check(response) for response in ("2.37", "2.4", "3", "INCOMPLETE")] == [True, None, False, None]


def test_an_unknown_result_judges_nothing():
    assert solve([Integer("x y z"), "x^3 + y^3 + z^3 = 33"], timeout=0.05).check("UNKNOWN") is None


def test_polynomials_agree_with_sympy_in_worker_threads():
    chance, x = random.Random(0), sympy.Symbol("x")
    result, exact = solve([], f"({X} - 1)*({X} + 1)"), x**2 - 1
    written = [sympy.expand(chance.choice([1, -1]) * (x + chance.randint(-1, 1)) * (x + 1)) for _ in range(60)]
    with ThreadPoolExecutor(8) as threads:
        judged = list(threads.map(result.check, map(sympy.latex, written)))
    assert judged == [one == exact for one in written]
    assert True in judged


def test_no_text_crashes_the_grader():
    chance = random.Random(1)
    tokens = [*'0123456789xyAB()[]{},;=<>+-*/^.|$%±∞≈∪√ \n"', r"\frac", r"\boxed{", " or ", " and ", "answer: ", "e99"]
    results = [solve(facts, query) for facts, query, *_ in CASES.values()]
    for _ in range(2500):
        text = "".join(chance.choices(tokens, k=chance.randint(1, 9)))
        assert chance.choice(results).check(text) in (True, False, None), text
    for text in ("(" * 50_000, r"\boxed{" * 20_000, "<answer>" * 10_000, "((x+1)^200+1)^200", "1," * 900, 10**5000):
        assert all(result.check(text) is not True for result in results)
