"""One question never turns into two answers."""

import random

import pytest

import reasoner

OPENINGS = ["Here is the picture.", "Attached is my homework.", "Do this one carefully.", "What about this one?"]
ENDINGS = [
    "Find it.",
    "Write it down.",
    "What is it?",
    "Give the exact value.",
    "Enter the number.",
    "Please work it out.",
]


def answer_or_none(wording, question):
    """An ending can seem to ask about "the" abacus, which a picture of several declines."""
    try:
        return wording.answer_or_none(question)
    except reasoner.ImageError as error:
        if error.code != "several_abacuses":
            raise
        return None


def test_a_request_that_names_nothing_adds_no_answer(wording):
    question, chance = wording.question, random.Random(wording.question)
    changed = [f"{chance.choice(OPENINGS)} {question}"]
    changed += [f"{question} {ending}" for ending in chance.sample(ENDINGS, 2) if question.endswith((".", "?"))]
    answers = {one: answer_or_none(wording, one) for one in changed}
    assert {one: answer for one, answer in answers.items() if answer not in (wording.answer, None)} == {}


@pytest.mark.parametrize(
    ("setting", "question", "answer"),
    [
        ("words", "Can you solve this? Find the sum of the roots of x^2 - 3x + 2.", "3"),
        ("words", "Find the slope of y = 4x + 1. Write it down.", "4"),
        ("words", "First find the midpoint of (0, 2) and (6, 6). How far is it from the origin?", "5"),
        ("words", "Without having to find the roots of x^2 + 6x + 1, say what they sum to.", "-6"),
        (
            "words",
            "Find the area of triangle (0, 0), (6, 0), (3, 5). Then just tell me whether it is isosceles.",
            "yes",
        ),
        ("cubic", "Here is the graph of a cubic p. Is p(0) equal to 1000?", "no"),
        ("abacus", "Kofi says that it shows 370. Is he right? What does it show?", None),
        ("abacus", "Count only the lower beads. How many are at the bar?", None),
        (
            "grid",
            "Start by reading off A and B. Then tell me where you are if you stop halfway between them.",
            "(0, 5/2)",
        ),
        # Two requests that each name something are two questions.
        ("words", "Find the midpoint of (0, 2) and (6, 6). How far is it from the origin?", "(3, 4); 5"),
        ("words", "Find the slope of y = 4x + 1 and then just state the y-intercept.", "4; (0, 1)"),
        ("words", "First find the slope of y = 4x + 1, then find the y-intercept.", "4; (0, 1)"),
    ],
)
def test_only_what_is_asked_for_is_answered(in_setting, setting, question, answer):
    assert in_setting(setting).answer_or_none(question) == answer
