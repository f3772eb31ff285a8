"""A function that stands for a height or for money."""

import pytest

import reasoner

ROCKET = "A rocket's height is h(t) = -5t^2 + 20t + 25 meters after t seconds."
TOYS = "The cost of making x toys is C(x) = x^2 - 10x + 90 dollars."


@pytest.mark.parametrize(
    ("story", "question", "answer"),
    [
        (ROCKET, "When does it reach its maximum height?", "2"),
        (ROCKET, "What is its greatest height, in meters?", "45"),
        (ROCKET, "After how many seconds does it hit the ground?", "5"),
        (ROCKET, "What is its height after 3 seconds?", "40"),
        (TOYS, "How many toys minimize the cost?", "5"),
        (TOYS, "What is the least cost?", "65"),
    ],
)
def test_a_story(story, question, answer):
    assert reasoner.ask(f"{story} {question}").answer == answer


@pytest.mark.parametrize(
    ("story", "question"),
    [
        (ROCKET, "After how many minutes does it hit the ground?"),
        (ROCKET, "What is its height after 3 minutes?"),
        (ROCKET, "What is its maximum height in feet?"),
        (ROCKET, "How many meters does it travel to reach its maximum height?"),
        (ROCKET, "What is its height after 6 seconds?"),
        ("Its height after t seconds is h(t) = 40 - 10t - 5t^2.", "What is its maximum height?"),
        ("Its height above a roof after t seconds is h(t) = 20t - 5t^2.", "When does it hit the ground?"),
        (TOYS, "What is the cost per toy when 10 toys are made?"),
        (TOYS, "What is the maximum cost?"),
        (TOYS, "What is the maximum profit?"),
        ("The profit on x toys is P(x) = 9x - x^2.", "What is the maximum profit?"),
        ("The daily profit on x toys is P(x) = 8x - x^2.", "What is the maximum weekly profit?"),
        ("A is (0, 0) and B is (3, 4).", "How far apart are they, in feet?"),
    ],
)
def test_what_the_story_does_not_say(story, question):
    with pytest.raises(reasoner.QuestionError):
        reasoner.ask(f"{story} {question}")
