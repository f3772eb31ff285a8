import random
from fractions import Fraction

import numpy as np
import pytest
import sympy

import reasoner
from reasoner import grade

# A key, and responses that are right, wrong, and beyond judging.
CASES = [
    (12, ["12", "x = 12", "12.0", r"\boxed{12}. The answer is unique.", "It is **12**.\n\nLet me know if so!",
          r"\boxed{12}. Wait, let me check: 3 * 4 = 12. Good.", r"It is \boxed{12}, not \boxed{13}.", "13, no wait, 12",
          r"\boxed{5}. Sorry, that is wrong. The answer is 12.", r"\boxed{12} or 12.0", "twelve", "12 cm"],
         ["13", r"\boxed{12} was a slip, so the answer is 14", r"Perhaps \boxed{11}, or it could be \boxed{12}",
          r"\boxed{12} (or maybe 13)", r"\boxed{12}. Final answer: 15", "The answer is 12. Actually, it is 13.",
          "It cannot be determined."],
         [r"<think>so \boxed{12}, but", r"\boxed{12}. Hmm, this is incorrect.", r"It is not \boxed{12}.", "", None]),
    (36, ["That leaves thirty-six sheep.", "Each row has 6, so the hall holds 36 people.", "It is 36, not 63.",
          "The sum comes to £36.00 in all. If tax were added, it would be 40.", "Mira will be 36 years old in 2 years.",
          "Since 6 rows hold 6 each, we have 36 seats.", "She earns 4 × 9 = 36 pounds."],
         ["It is 36 at first; halving gives 18.", "The hall holds 63 people.", "It is minus thirty-six."],
         ["It is less than 36.", "There are 36 more.", "It takes 36 minutes 20 seconds.", "It is half of 36.",
          "It might be 36.", "We get 36 thousand.", "Next, divide by 36", "Could it be 36?", "Ravi has 36, Mo has 4.",
          "It is 36 short of a hundred.", "Suppose that there are 36.", "It is at most 36 metres.", "36 is too large.",
          "It is 36 or so.", "I doubt that it is 36.", "Now we multiply 36 by the rate"]),
    ("x = 5", ["It is x = 5.", "n = 5"], ["The line is y = 5.", "Answer: 5. Wait, I missed one. So there are 6."], []),
    ("x^2 - 4", ["(x - 2)(x + 2) = x^2 - 4", "A = x^2 - 4"], ["(x - 2)^2 = x^2 - 4"], []),
    ("1/2", ["sin 30° = 0.5"], [], ["so 3x = 0.5"]),
    ("3/8", ["three eighths", "It comes to 37.5 per cent."], ["three quarters"], []),
    (r"\begin{pmatrix} 4 \\ -1 \end{pmatrix}", ["(4, -1)", "Adding gives y = -1 and x = 4."],
     ["Adding gives y = 4 and x = -1."], []),
    ("1,200", ["1200", "x = 1,200", "1.2e3", r"1.2\times10^3"], ["1201", "120"], []),
    (r"\frac{1}{6}", ["1/6", "0.167", r"0.1\overline{6}", "0.1(6)", "0.1666...", "16.7%"], ["0.2", "0.16"], []),
    (np.float32(0.3), ["0.3", "3/10"], ["0.31"], []),
    (float(np.float32(1 / 3)), ["1/3"], ["0.3"], []),
    ("7.07", ["7.07", "5√2"], ["7.1", "7"], ["7.071"]),
    ("2^{-30}", [r"9.31\times10^{-10}", "9.313e-10", "9.31 x 10^-10"], ["9.32e-10", "0"], []),
    ("25%", ["25%", "0.25", "25", "1/4"], ["2.5"], []),
    ("25", [], ["26%"], ["25%"]),
    ("a = 3, b = 2", ["b = 2 and a = 3", "(3, 2)", "(b, a) = (2, 3)"], ["b = 3, a = 2", "(2, 3)"], []),
    ("(1, 4)", ["x = 1, y = 4", "1 < x < 4", r"\left(1,4\right)"], ["(4, 1)", "1 <= x < 4"], []),
    ("x = 2 or x = -2", ["±2", "{-2, 2}", "-2, 2"], ["2", "2, -2, 0"], []),
    (r"1 \pm \sqrt{2}", ["1 - √2, 1 + √2"], ["1 + √2"], []),
    (r"x \le 3", ["(-oo, 3]", "3 >= x"], ["x < 3", "[3, oo)"], []),
    (r"(-\infty, 0) \cup [2, 5)", ["x < 0 or 2 <= x < 5"], ["(-oo, 0)"], []),
    ("y = 2x + 1", ["1 + 2x", "2x - y = -1", "f(x) = 2x + 1"], ["y = 2x - 1"], ["a line"]),
    ("x^2 + y^2 = 4", ["2x^2 + 2y^2 - 8 = 0"], ["x^2 + y^2 = 2"], []),
    ("(a + b)^2", ["a^2 + 2ab + b^2"], ["a^2 + b^2"], []),
    ("3 - 2i", ["-2i + 3"], ["3 + 2i", "3"], []),
    ("B", ["(B)", "b", "The answer is B. A is wrong, being odd.", "A) no wait, B"], ["A", "B or C", "B, I mean C"],
     ["17"]),
    (True, ["yes", "True"], ["No."], ["maybe"]),
    ("odd", ["Odd", "It is odd."], ["even"], []),
    ("right triangle", ["Right triangle."], ["square"], ["a triangle with a right angle"]),
    ("no solution", [r"\emptyset", "none"], ["3"], []),
    ("undefined", ["does not exist"], ["0"], []),
    ("cannot be determined", ["Not enough information."], ["4", "CONFLICT", "It is incomplete, but I guess 4"], []),
    ("3/4; 2", ["0.75, 2"], ["2; 3/4"], []),
    (None, [], [], ["3", ""]),
]  # fmt: skip


@pytest.mark.parametrize("case", CASES, ids=lambda case: str(case[0]))
def test_responses(case):
    key, *groups = case
    expected = [(one, judgement) for group, judgement in zip(groups, (True, False, None), strict=True) for one in group]
    assert [(one, grade(key, one)) for one, judgement in expected if grade(key, one) is not judgement] == []


@pytest.mark.parametrize(("key", "keys"), [("B", None), ("1/2", None), (1, "from-0"), ("2", "from-1")])
def test_choices(key, keys):
    responses = ["B", "0.5", "(B) 1/2", "A", "7", "9", "(B) 7"]
    found = [grade(key, one, choices=[7, "1/2", "none"], keys=keys) for one in responses]
    assert found == [True, True, True, False, False, False, None]


def test_a_key_that_may_be_a_position_marks_nothing_wrong():
    choices = [4, 1, 9]
    assert [grade(1, one, choices=choices) for one in "ABC"] == [None, True, None]
    assert [grade(1, one, choices=choices, keys="text") for one in "ABC"] == [False, True, False]
    assert grade(2, "B", choices=choices) is None
    with pytest.raises(reasoner.ReasonerError, match="from-0"):
        grade(1, "A", choices=choices, keys="index")


def test_formulas_agree_with_sympy():
    chance, x = random.Random(0), sympy.Symbol("x")

    def formula():
        return (x + chance.randint(-1, 1)) * Fraction(1, chance.randint(1, 2)) * chance.choice([1, x])

    pairs = [(formula(), formula()) for _ in range(80)]
    found = [grade(sympy.latex(key), str(sympy.expand(response))) for key, response in pairs]
    assert found == [sympy.expand(key - response) == 0 for key, response in pairs]
    assert True in found


def test_no_key_crashes_the_grader():
    chance = random.Random(2)
    tokens = [
        *'0123456789xyiAB()[]{},;=<>+-*/^.|$%±∞≈∪√ \n"',
        r"\frac",
        " or ",
        " and ",
        "e99",
        "odd",
        "(1, 2)",
        "[0, 3)",
    ]
    for _ in range(1500):
        key, response = ("".join(chance.choices(tokens, k=chance.randint(1, 6))) for _ in range(2))
        assert grade(key, response) in (True, False, None), (key, response)
