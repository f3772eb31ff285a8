"""Exercises whose answer is a formula."""

import re
from pathlib import Path

import pytest

import reasoner

PAGE = (Path(__file__).parents[3] / "docs" / "algebra.md").read_text("utf-8")
EXAMPLES = re.findall(r"^\|[^|]*\| ([^|]+) \| `([^`]+)` \|$", PAGE, re.MULTILINE)
MORE = {
    # The instruction and the formula stand apart.
    r"In the following exercises, multiply the binomials. Use any method. $(k+2)(k-7)$": "k**2 - 5*k - 14",
    r"Add or subtract, and then simplify. $\frac{a}{a+1}+\frac{1}{a+1}$": "1",
    r"Find the quotient: $(9m^{3}+6m)\div 3m$": "3*m**2 + 2",
    r"Solve. Solve the formula $2x-y=8$ for y.": "{2*x - 8}",
    r"Evaluate the function. $g(t)=|t-1|$; $g(-4)$": "5",
    r"Find a line parallel to the given line through the given point. line $y=3x$, point $(1,5)$": "3*x + 2",
    "Find the greatest common factor. 8a^2 b, 12ab^3": "4*a*b",
    # Notation.
    r"\begin{align*} p + q &= 7, \\ p - q &= 1. \end{align*}What is $pq$?": "12",
    r"Let $f(n) = \left\{\begin{array}{ll} n/2 & \text{if } n \text{ is even} \\ 3n+1 & \text{if } n \text{ is odd}"
    r"\end{array}\right.$ Find $f(f(3))$.": "5",
    r"Find the inverse of $f(x)=x^2-1$, $[0,\infty)$": "sqrt(x + 1)",
    r"Factor $1,000y^3+1$.": "(10*y + 1)*(100*y**2 - 10*y + 1)",
    r"Simplify $y(3y) - 2\frac{1}{2}y^2$.": "y**2/2",
    r"Find a quadratic equation with the solutions $\pm 3$.": "x**2 - 9 = 0",
    "If f(x) = x + 1 and g(x) = 2x, find fg(3).": "7",
    "If f(x) = x + 1 and g(x) = 2x, find (fg)(3).": "24",
    "If p(x) = x + 1 and q(x) = 2x, find (p - q)(3).": "-2",
    # One small word.
    "Which is not equivalent to 4x + 8? (A) 4(x + 2) (B) 2(2x + 8) (C) 2(2x + 4)": "B",
    "Subtract x + 1 from 3x.": "2*x - 1",
    "Find the quotient when x^2 + 1 is divided by x - 1.": "x + 1",
    "For how many values of x is the expression 1/(x^2 - 4) not defined?": "2",
    "Find the domain of sqrt(x + 4), where x < 0.": "[-4, 0)",
    "Are f(x) = x^2 and g(x) = sqrt(x) inverses?": "no",
    "Are f(x) = x^3 and g(x) = cbrt(x) inverses?": "yes",
    # Letters that the words tie down are not free.
    "Let a and b be the roots of x^2 - 5x + 3. Find ab + a + b.": "8",
    "If A = x + 1 and B = x - 2, find A - B.": "3",
    "Simplify n^2 - 3n when n = 5.": "10",
    "Evaluate x^2 + t when t = 2.": "x**2 + 2",
    "For which m does the line y = mx - 4 touch the parabola y = x^2?": "{-4, 4}",
    "The product of t + a and t + 2 is t^2 + 7t + 10. What is a?": "5",
    "If x + y = 3, what is x - y?": "INCOMPLETE",
    # A verb that only supposes asks for nothing.
    "A(1, 2) and B(3, 4) are points. If you add the x-coordinates of the points, what do you get?": "4",
    "f is a linear function with f(0) = -4 and f(2) = 0. Write its equation in slope-intercept form.": "2*x - 4",
    # Options that are sets.
    r"What is the solution set of $\sqrt{x+2}=x$? (A) $\{-1\}$ (B) $\{2\}$ (C) $\{-1,2\}$": "B",
    "What are all values of x that satisfy x^2 = 3x? (A) 3 (B) 0 and 3 (C) 0": "B",
    "Solve 2 - x > 5. (A) x > -3 (B) x < -3 (C) x < 3": "B",
    "What is the inverse of f(x) = 2x - 6? (A) x/2 + 3 (B) x/2 + 6": "A",
    "Which of the following is a factor of x^2 - x - 6? (A) x - 2 (B) x + 2": "B",
}


def test_the_examples_are_found():
    assert len(EXAMPLES) > 40


@pytest.mark.parametrize(("question", "answer"), [*EXAMPLES, *MORE.items()])
def test_answer(question, answer):
    assert reasoner.ask(question).answer == answer


@pytest.mark.parametrize(
    "question",
    [
        "Find 2x + y.",
        "Factor 60.",
        "Let f(x) = x^2 + t. Find f when t = 2.",
        "Is the line y = 3x - 2 tangent to the curve y = x^3?",
        "Find the square: x + 3",
        "Write x^2 - 1 in factored form, in vertex form.",
        "Write y = 2x + 1 in point-slope form.",
        "Write x^3 + x in vertex form.",
        "Divide x^2 + 1 by x - 1, ignoring the remainder.",
        "Simplify sqrt(-9).",
        "Simplify sin(x)/cos(x).",
        "If x + 1/x = 1, find x^3.",
        "If (a + bi)(1 + i) = 2, find a.",
        "If f(x) = x + 1, find f^2(3).",
        "If f(x) = x^2, find f^-1(4).",
        "Find the equation of the line through (a, b) and (c, d).",
        "Find the minimum value of f(x) = x^2 for x > 1.",
        "Find the domain of f.",
    ],
)
def test_what_we_lack_is_no_verdict(question):
    try:
        assert reasoner.ask(question).status is reasoner.Status.UNKNOWN
    except reasoner.QuestionError:
        return


def test_the_explanation_shows_how_a_slash_was_read():
    assert "1/2x is read as (1/2)*x" in reasoner.ask("Solve. 1/2x = 3").explain()
    assert "x^1/4 is read as (x^1)/4" in reasoner.ask("Simplify x^1/4 + x.").explain()
    assert "is read as" not in reasoner.ask("Simplify x^(1/4) * (1/2)x.").explain()
