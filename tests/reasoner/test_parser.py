"""The order of operations, against Python's own."""

import ast
import operator
import random
from fractions import Fraction

import pytest

import reasoner

OPERATORS = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: operator.pow, ast.USub: operator.neg,
}  # fmt: skip


def value(node):
    if isinstance(node, ast.Constant):
        return Fraction(node.value)
    operands = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand]
    return OPERATORS[type(node.op)](*map(value, operands))


def test_arithmetic_groups_as_in_python():
    rng = random.Random(0)
    for _ in range(100):
        factors = [rng.choice(["{}", "-{}", "{}**2", "-{}**-1", "{}**2**2", "({} - 11)"]) for _ in range(5)]
        text = "".join(one.format(rng.randint(1, 9)) + rng.choice("+-*/") for one in factors) + "2"
        assert reasoner.solve([], text).value == value(ast.parse(text, mode="eval").body), text


@pytest.mark.parametrize(
    ("condition", "answer"),
    [
        ("true or true and false", "yes"),
        ("not true or true", "yes"),
        ("not 1 + 1 in {1, 3}", "yes"),
        ("false -> false -> false", "yes"),
        ("true or false -> false", "no"),
        ("false <-> false -> true", "no"),
        ("1 < 3 < 2", "no"),
    ],
)
def test_conditions_group_from_not_to_iff(condition, answer):
    assert reasoner.solve([], condition).answer == answer


def test_a_programs_sum_may_have_a_bracket_for_each_step():
    left, right = "(" * 600 + "x" + " + 1)" * 600, "(1 + " * 600 + "x" + ")" * 600
    assert reasoner.solve(["x = 1"], [left, right]).answer == "601; 601"


@pytest.mark.parametrize(
    ("text", "words"),
    [("(x + 1", "ends too early"), ("x 2", 'unexpected "2"'), ("(x]", 'unexpected "]"'), ("p <-> q <-> r", "<-> r")],
)
def test_what_does_not_fit_is_named(text, words):
    with pytest.raises(reasoner.FactError) as error:
        reasoner.solve([text])
    assert words in str(error.value).partition('": ')[2]
