"""Every scene reads each construction, and each way in which people write."""

import operator
import random
import re
from fractions import Fraction

import pytest

import reasoner

# A word with a number on its end, or with an underscore in it, that reads as a program's variable.
INVENTED = re.compile(r"\b(?:[a-z]+_?\d+|[a-z]+_[a-z]|corner)\b(?=\(| =| is| and|,|\))")


def test_the_answer(wording):
    assert wording.ask(wording.question).answer == wording.answer


def invented_names(result, question):
    unquoted = re.sub(r'"[^"]*"', "", result.explain())
    return [name for name in INVENTED.findall(unquoted) if name not in question]


@pytest.mark.parametrize("setting", ["words", "grid", "cubic"])
def test_explanations_are_in_the_problems_terms(settings, setting):
    found = {one.question: invented_names(one.ask(one.question), one.question) for one in settings[setting]}
    assert {question: names for question, names in found.items() if names} == {}


@pytest.mark.parametrize(
    "question",
    [
        "A monic cubic has three consecutive integer roots and p(0) = -24. Find the smallest root.",
        "A monic cubic has three consecutive integer roots. Find p(0).",
        "One root of x^2 + kx + 12 is 3. Find the other root.",
        "One root of a monic quadratic is 3. Find the other root.",
        "One root of x^2 + kx + 18 is twice the other. Find k.",
        "The roots of x^3 - 12x^2 + 39x - 28 are in arithmetic progression. Find the middle root.",
        "A circle passes through (0, 0) and (4, 0). Find its centre.",
        "A circle has centre (1, 2) and radius 3, and passes through (9, 9). Find its area.",
        "Three corners of a parallelogram are (0, 0), (4, 0) and (5, 3). Find the fourth.",
        "The parabola f(x) = x^2 + 1 and the line g(x) = x + 3 meet at (2, 5). Find the other intersection.",
    ],
)
def test_what_has_no_name_is_not_given_one(question):
    assert invented_names(reasoner.ask(question), question) == []


@pytest.mark.parametrize("name", ["zero1", "r1", "corner"])
def test_an_invented_name_would_be_noticed(name):
    assert set(invented_names(reasoner.solve([f"{name} = 2"], name), "")) == {name}


@pytest.mark.parametrize("count", [3, 5, 12])
@pytest.mark.parametrize(("opening", "joint"), [("Find the sum of", " and "), ("Find", " plus ")])
def test_a_long_list_is_added_whole(opening, joint, count):
    numbers = range(1, count + 1)
    assert reasoner.ask(f"{opening} {joint.join(map(str, numbers))}.").value == sum(numbers)


STEPS = {
    "add {}": operator.add,
    "subtract {}": operator.sub,
    "take away {}": operator.sub,
    "multiply by {}": operator.mul,
    "multiply the result by {}": operator.mul,
    "divide by {}": operator.truediv,
}
OPENINGS = {"Read the abacus": 372, "Multiply the tens digit by 3": 21, "Add 8 to the number": 380, "Double it": 744}


def test_steps_are_taken_from_left_to_right(in_setting):
    chance, answered = random.Random(0), 0
    for _ in range(60):
        question, value = chance.choice(list(OPENINGS.items()))
        for words, step in chance.sample(list(STEPS.items()), chance.randint(1, 3)):
            number = chance.randint(2, 9)
            question += chance.choice([" and ", ", then ", " and then ", ". Then "]) + words.format(number)
            value = step(Fraction(value), number)
        answer = in_setting("abacus").answer_or_none(question + chance.choice([".", ". What do you get?"]))
        assert answer in (str(value), None), question
        answered += answer is not None
    assert answered > 30
