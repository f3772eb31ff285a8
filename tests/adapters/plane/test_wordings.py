"""Questions in words alone."""

import contextlib
import random
import re
from pathlib import Path

import pytest
import sympy

import reasoner
from reasoner.facts import dumps, loads

HERE = Path(__file__).parent
MANUAL = (HERE.parents[2] / "docs" / "plane.md").read_text("utf-8")
PHRASES = re.findall(r"^\|[^|]*\| ([^|]+) \| `([^`]+)` \|$", MANUAL.split("## Pictures")[0], re.MULTILINE)
WORDINGS = [
    tuple(part.strip().replace("\\n", "\n") for part in line.rsplit("=>", 1))
    for line in (HERE / "wordings.txt").read_text("utf-8").splitlines()
]


def test_the_manual_has_its_phrase_table():
    assert len(PHRASES) > 30


@pytest.mark.parametrize(("question", "answer"), PHRASES)
def test_phrase_table(question, answer):
    assert reasoner.ask(question).answer == answer


@pytest.mark.parametrize(("question", "answer"), [pair for pair in WORDINGS if pair[1] != "ERR"])
def test_other_wordings(question, answer):
    facts = reasoner.read(question)
    result = reasoner.solve(loads(dumps(facts)))
    assert result.answer == answer or sympy.expand(result.value - sympy.sympify(answer)) == 0
    assert result.explain()


@pytest.mark.parametrize("question", [question for question, answer in WORDINGS if answer == "ERR"])
def test_what_is_not_understood_is_declined(question):
    with pytest.raises(reasoner.ReasonerError):
        reasoner.ask(question)


@pytest.mark.parametrize(
    ("question", "culprit"),
    [
        ("What is the taxicab distance between (0, 0) and (3, 4)?", "taxicab"),
        ("Find the slope of the line through (0, 0) and (3, 4). 7", "7"),
        ("Find the distance between (0, 0) and (3, 4). (5, 5)", "(5, 5)"),
        ("A(1, 2). How far is A from B?", "B"),
    ],
)
def test_an_error_points_at_the_words(question, culprit):
    with pytest.raises(reasoner.ReasonerError) as caught:
        reasoner.ask(question)
    assert question[slice(*caught.value.span)] == culprit
    assert culprit in str(caught.value)


def test_a_conflict_quotes_the_words():
    result = reasoner.ask("A(0, 0), B(3, 4) and C(9, 9). The distance from A to B is 6. Find the midpoint of AC.")
    assert {fact.source.text for fact in result.conflict} == {"A(0, 0)", "B(3, 4)", "distance from A to B is 6"}


def test_a_decimal_for_a_length_holds_to_half_its_last_digit():
    question = "A(0, 0), B(1, 1). AB is {}. Find the midpoint of AB."
    assert [reasoner.ask(question.format(size)).answer for size in ("1.41", "1.42")] == ["(1/2, 1/2)", "CONFLICT"]


def test_each_part_has_its_own_rounding():
    question = "A(0, 0), B(1, 1), C(0, 3). Find AB to 1 decimal place, and find BC to 3 decimal places."
    assert reasoner.ask(question).answer == "1.4; 2.236"


def test_a_question_that_is_too_long_is_refused():
    with pytest.raises(reasoner.ReasonerError) as caught:
        reasoner.ask("Find the slope " + "and the slope " * 600)
    assert caught.value.code == "too_large"


def test_mangled_questions_never_crash():
    rng = random.Random(0)
    pieces = [re.findall(r"\([^()]*\)|\w+|\S", question) for question, _ in WORDINGS]
    answered = 0
    for _ in range(400):
        words = list(rng.choice(pieces))
        for _ in range(rng.randint(1, 2)):
            at, other = rng.randrange(len(words)), rng.choice(pieces)
            words[at : at + rng.randint(0, 2)] = other[rng.randrange(len(other)) :][: rng.randint(1, 3)]
        with contextlib.suppress(reasoner.ReasonerError):
            answered += bool(reasoner.ask(" ".join(words), timeout=0.5).answer)
    assert answered > 10
