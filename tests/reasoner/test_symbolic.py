"""Formulas as answers, held to arithmetic at sample points."""

import random
from itertools import product

import pytest
import sympy

from reasoner import FactError, Status, solve
from reasoner.engines.symbolic import forms
from reasoner.facts import (
    Always,
    Chance,
    Common,
    Entailed,
    Feature,
    Function,
    Identity,
    Option,
    Rewrite,
    SolutionCount,
    Solutions,
    SolveFor,
    Total,
)

x, y, a = sympy.symbols("x y a")
GRID = [sympy.Rational(top, 2) for top in range(-7, 8)]


def expression(rng, depth=3, roots=False):
    """Return a formula's text, and the function that works it out. That gives None where it has no value."""
    if not depth or rng.random() < 0.15:
        leaf = rng.choice(["x", "x", "y", 1, 2, 3])
        return str(leaf), lambda at: at.get(leaf, sympy.sympify(leaf))
    (left, first), (right, second) = (expression(rng, depth - 1, roots) for _ in "12")
    text, work = rng.choice(
        [
            ("({} + {})", lambda p, q: p + q),
            ("({} - {})", lambda p, q: p - q),
            ("({}*{})", lambda p, q: p * q),
            ("({}/{})", lambda p, q: None if q.equals(0) else p / q),
            ("({}^2 + {})", lambda p, q: p**2 + q),
            *[("sqrt({}*{})", lambda p, q: None if p * q < 0 else sympy.sqrt(p * q))] * roots,
        ]
    )
    return text.format(left, right), lambda at: None if None in (pair := (first(at), second(at))) else work(*pair)


def holds(conditions, at):
    given = [f"{name} = {value}" for name, value in at.items()]
    return not conditions or solve([*given, *conditions]).status is not Status.CONFLICT


@pytest.mark.parametrize("roots", [False, True])
def test_a_rewritten_formula_has_the_same_values_under_its_conditions(roots):
    rng, compared = random.Random(roots), 0
    for _ in range(40):
        text, value = expression(rng, 3 - roots, roots)
        result = solve([], Rewrite(text, rng.choice(["simplified", "factored", "expanded", "fraction"])))
        assert result.status in (Status.UNIQUE, Status.UNKNOWN)
        for _ in range(4) if result.status is Status.UNIQUE else ():
            at = {"x": rng.choice(GRID), "y": rng.choice(GRID)}
            if result.value == "undefined":
                assert value(at) is None
            elif holds(result.assumptions, at):
                assert abs(sympy.N(result.value.subs(at) - value(at), 30)) < 1e-20, (text, at)
                compared += 1
    assert compared > 80


def test_always_agrees_with_sample_points():
    rng, seen = random.Random(3), set()
    points = [{"x": sympy.Rational(p, 7), "y": sympy.Rational(q, 11)} for p, q in ((3, 5), (-9, 2), (20, -31))]
    for _ in range(40):
        text, value = expression(rng, 2)
        other, others = rng.choice([(f"({text})*(x + 9)/(x + 9)", value), expression(rng, 2)])
        if None not in [one(at) for one in (value, others) for at in points]:
            seen.add(expected := all(value(at) == others(at) for at in points))
            assert solve([], Always(f"{text} = {other}")).value is expected, (text, other)
    assert seen == {True, False}


def test_a_wrong_proposal_is_never_an_answer(monkeypatch):
    monkeypatch.setitem(forms.FORMS, "factored", lambda value: sympy.factor(value + 1))
    assert solve([], Rewrite("x^2 + 2x", "factored")).status is Status.UNKNOWN
    monkeypatch.setattr(sympy, "solve", lambda *_, **__: [{x: a}])
    assert solve([], SolveFor("x", "x^2 - a*x = 0")).status is Status.UNKNOWN


def test_a_system_with_a_parameter_agrees_with_each_of_its_cases():
    rng, compared = random.Random(5), 0
    for _ in range(15):
        p, q, r, s, t = (rng.randint(-2, 2) for _ in range(5))
        equations = [f"a*x + {p}*y = {q}", f"{r}*x + {s}*y = {t} + a"]
        result = solve([], SolveFor("x y", equations))
        for value in range(-2, 3):
            if holds(result.assumptions, {"a": value}):
                rows = [value * x + p * y - q, r * x + s * y - t - value]
                (found,) = sympy.linsolve(rows, x, y) or [None]
                if isinstance(result.value, sympy.ImageSet):
                    assert found.free_symbols
                else:
                    assert [one.subs(a, value) for one in result.value] == ([found] if found else [])
                compared += 1
    assert compared > 40


def test_solution_counts_agree_with_solving():
    for p, q, r in product((0, 1), (0, 2), (-1, 0, 1)):
        found = sympy.solveset(p * x**2 + q * x + r, x, sympy.Reals)
        count = len(found) if found.is_finite_set else "infinite"
        for claimed in (0, 1, 2, "infinite"):
            facts = [SolutionCount("p*x^2 + q*x + r = 0", claimed), f"p = {p}", f"q = {q}", f"r = {r}"]
            assert (solve(facts).status is Status.UNIQUE) == (claimed == count)


def test_domain_range_and_inverse_agree_with_sample_points():
    rng = random.Random(7)
    for _ in range(12):
        p, q, r = rng.sample(range(1, 4), 3)
        text, value = rng.choice(
            [
                (f"({p}x + {q})/(x - {r})", lambda at, p=p, q=q, r=r: (p * at + q) / (at - r)),
                (f"{p} - sqrt({q}x + {r})", lambda at, p=p, q=q, r=r: p - sympy.sqrt(q * at + r)),
                (f"{p}/sqrt(x - {q})", lambda at, p=p, q=q: p / sympy.sqrt(at - q)),
            ]
        )
        domain, image, inverse = solve([], [Feature(text, kind) for kind in ("domain", "range", "inverse")]).value
        for at in GRID:
            assert (at in domain) == bool(value(at).is_real)
            if at in domain:
                assert value(at) in image and sympy.simplify(inverse.subs(x, value(at)) - at) == 0
            back = inverse.subs(x, at)
            assert (at in image) == bool(back.is_real and value(back) == at)


@pytest.mark.parametrize(
    ("facts", "query", "answer"),
    [
        ([], Rewrite("sqrt(x^2)"), "Abs(x)"),
        (["x < 0"], Rewrite("sqrt(x^2)"), "-x"),
        (["x + y = 3"], Rewrite("2x + 2y"), "6"),
        (["a = 2", "b = x + 1"], Rewrite("a*b - x"), "x + 2"),
        ([], Rewrite("x/(x - x)"), "undefined"),
        ([], Rewrite("sqrt(-4)"), "UNKNOWN"),
        ([], Rewrite("sqrt(-4)*sqrt(-9)", imaginary="i"), "-6"),
        ([], Rewrite("4x^2 - 16", "common factor"), "4*(x**2 - 4)"),
        ([], Rewrite("x^3", "vertex"), "UNKNOWN"),
        ([], Rewrite("x^2 + y^2 - 4x = 5", "standard"), "(x - 2)**2 + y**2 = 9"),
        ([], Rewrite("x^(1/2)/x^(3/4)", "exponents"), "1/x**(1/4)"),
        (["x = 1", "x = 2"], Rewrite("x + y"), "CONFLICT"),
        ([Chance("c", 0.5), "z = 4"], [Rewrite("y + y"), "z"], "2*y; 4"),
        ([], Common(["x^2 - 1", "x^2 + 2x + 1"], "multiple"), "(x - 1)*(x + 1)**2"),
        ([], SolveFor("x y", ["x + y = 3", "x + y = 4"]), "{}"),
        ([], SolveFor("x y", ["x + y = 3", "2x + 2y = 6"]), "infinitely many: (-y + 3, y)"),
        ([], SolveFor("r", ["A = r^2", "r > 0"]), "{sqrt(A)}"),
        ([], SolveFor("x", "x^5 + x + 3 = 0", complex=True), "UNKNOWN"),
        ([], Total("x", "x^3 = 8"), "UNKNOWN"),
        ([], Total("x", "x^3 = 8", real=True), "2"),
        ([], Feature("x^3", "increasing"), "(-oo, oo)"),
        ([], Feature("1/x", "decreasing"), "(-oo, 0) U (0, oo)"),
        ([], Feature("x^2", "inverse"), "undefined"),
        ([], Feature("x^2", "inverse", where="x <= 0"), "-sqrt(x)"),
        ([], Feature("(x^2 - 1)/(x^2 - x)", "asymptotes"), "{x = 0, y = 1}"),
        ([], Feature("sqrt(x)/(x + 1)", "asymptotes"), "UNKNOWN"),
        ([Function("f", "x^2", where="x > 0")], Feature("f", "parity"), "neither"),
        ([Function("f", "x/y", "x y")], ["f(1, 2)", "f(1, 0)"], "1/2; undefined"),
        ([Identity("a*x + b*y = 2(x - y)", "x y")], "(a, b)", "(2, -2)"),
        ([Identity("a*x = x + 1")], "a", "CONFLICT"),
        ([Option("A", "2x = x + x"), Option("B", "2x = x*x")], Entailed(fails=True), "B"),
        ([Option("A", "2x = x + x"), Option("B", "2x = 3x - x")], Entailed(), "UNKNOWN"),
    ],
    ids=str,
)
def test_answers(facts, query, answer):
    assert solve(facts, query).answer == answer


def test_the_explanation_gives_the_other_cases():
    assert "where a = 0, every x is a solution if b = 0" in solve([], SolveFor("x", "a*x = b")).explain()
    assert "complex ones too" in solve([], Solutions("x", where="x^3 = 1")).explain()
    assert "complex" not in solve([], Solutions("x", where="x^2 = 1")).explain()


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (r"\begin{align*} x + y &= 3, \\ x - y &= 1. \end{align*}", "x + y = 3 and x - y = 1"),
        (r"\left\{\begin{array}{l} x = 1 \\ y = 2 \\ \end{array}\right.", "x = 1 and y = 2"),
        (r"y = \begin{cases} 1, & \text{if } x < 0 \\ x & x \ge 0 \end{cases}", "y = if(x < 0, 1, if(x >= 0, x, 1/0))"),
        (r"x = 1 \pm \sqrt[ 3]{2}", "x = 1 + cbrt(2) or x = 1 - cbrt(2)"),
        (r"y = 6x^2 \div 2x", "y = 6x^2/(2x)"),
        (r"y = 6 \div 2(1 + 2)", "y = 9"),
        (r"y = {2(x + 1)}^2 ~ + 1{,}000 + \max\{x, 2\}", "y = (2(x + 1))^2 + 1000 + max(x, 2)"),
        (r"x \in \{1, 2\}", "x = 1 or x = 2"),
        (r"y = (f \circ g)(2)", "y = f(g(2))"),
    ],
)
def test_notation(text, plain):
    assert Always(text).condition == Always(plain).condition


@pytest.mark.parametrize("text", [r"1 \pm 2", r"y = \begin{cases} 1 \\ 2 & x > 0 \end{cases}"])
def test_notation_that_has_no_one_meaning_is_refused(text):
    with pytest.raises(FactError, match=r"two values|no condition"):
        Always(text)


@pytest.mark.parametrize(
    ("query", "right", "wrong", "unclear"),
    [
        (Rewrite("2x^2 - 8", "factored"), ["2(x+2)(x-2)"], ["2x^2 - 8", "2(x^2 - 4)", "(2x-4)(x+2)", "prime"], []),
        (Rewrite("x^2 + 1", "factored"), ["Prime", "x^2 + 1"], ["(x + 1)^2"], []),
        (Rewrite("(a + b)^2", "expanded"), ["b^2 + 2ab + a^2"], ["(a + b)^2", "a^2 + b^2"], []),
        (Rewrite("x^2 - 4x", "vertex"), ["y = (x - 2)^2 - 4"], ["x^2 - 4x"], []),
        (Rewrite("(x^2 - 1)/(x - 1)"), [r"x + 1, x \neq 1"], ["x - 1"], ["(x^2 - 1)/(x - 1)"]),
        (Rewrite("sqrt(4x^2)"), ["2|x|"], ["4x"], ["2x"]),
        (Rewrite("1/(1 + i)", imaginary="i"), [r"\frac{1}{2} - \frac{1}{2}i", "(1 - i)/2"], ["1/2 + i/2", "1/2"], []),
        (SolveFor("h", "A = b*h/2"), ["h = 2A/b", r"\frac{2A}{b}"], ["h = A/(2b)"], []),
        (SolveFor("x y", ["x = y", "2x = 2y"]), ["infinitely many solutions"], ["(1, 1)", "no solution"], ["(t, t)"]),
        (SolveFor("x y", ["x = y", "x = y + 1"]), ["inconsistent", "no solution"], ["(1, 1)"], []),
        (SolveFor("x", "x^2 = -4", complex=True), [r"\pm 2i"], ["no solution", "2i"], []),
        (Solutions("x", where="x^2 + 2x + 5 = 0"), ["no real solution", r"x = -1 \pm 2i"], [r"1 \pm 2i"], []),
        (Feature("1/(x^2 - 4)", "excluded values"), [r"x \neq 2, -2"], ["2"], []),
        (Feature("2x + 1", "inverse"), [r"f^{-1}(x) = \frac{x - 1}{2}"], ["(x + 1)/2"], []),
        (Feature("1/(x - 3)", "asymptotes"), ["y = 0, x = 3"], ["x = 3"], []),
        (Rewrite("1/(x - x)"), ["undefined", "does not exist"], ["0"], []),
    ],
    ids=lambda value: value.describe() if hasattr(value, "describe") else "",
)
def test_grading(query, right, wrong, unclear):
    result = solve([], query)
    expected = dict.fromkeys(right, True) | dict.fromkeys(wrong, False) | dict.fromkeys(unclear)
    assert {text: result.check(text) for text in expected} == expected
