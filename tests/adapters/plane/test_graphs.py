import random
import re
from pathlib import Path

import numpy as np
import pytest

import reasoner
from reasoner import ReasonerError, Status
from reasoner.adapters.plane.drawing import Curve, Dot, Ellipse, Figure, Line, Style, render
from reasoner.adapters.plane.graph_problems import generate

PAGE = Path(__file__).parents[3] / "docs/graphs.md"
TABLE = re.findall(r"^\|[^|]*\| (.+[.?]) \| `(.+)` \|$", PAGE.read_text("utf-8"), re.MULTILINE)
WINDOW = (-6, 6, -8, 8)
CUBIC = Curve(lambda x: (x + 2) * (x - 1) * (x - 3) / 2)


def picture(*items, **options):
    return render(Figure(WINDOW, items, **options), Style())


def test_the_manual_has_its_table():
    assert len(TABLE) > 25


@pytest.mark.parametrize(("question", "answer"), TABLE)
def test_phrase_table(question, answer):
    assert reasoner.ask(question).answer == answer


@pytest.mark.parametrize(
    "question",
    [
        "Find the zeros of f(x) = sin(x).",
        "How many zeros does p(x) = x^3 + x have?",
        "Find the vertex of f(x) = x^3.",
        "A quadratic has no real roots and p(0) = 1. Find p(1).",
        "A monic quadratic has only one root, 3. Find p(0).",
        "Find the leading coefficient.",
        "Find the zeros of f(x) = x^2 - 4 and g(x) = x - 1.",
    ],
)
def test_what_cannot_be_honoured_is_declined(question):
    with pytest.raises(ReasonerError):
        reasoner.ask(question)


def test_a_denied_root_is_a_fact():
    denial = "A cubic does not have a root at 2"
    assert reasoner.ask(f"{denial}. Find p(2).").answer == "INCOMPLETE"
    assert reasoner.ask(f"{denial}, and p(2) = 0. Find p(1).").answer == "CONFLICT"


@pytest.mark.parametrize("seed", range(8))
def test_shuffled_words_give_a_verdict_or_an_error_of_ours(seed):
    rng = random.Random(seed)
    for _ in range(20):
        first, second = (rng.choice(TABLE)[0].split() for _ in range(2))
        question = " ".join(first[: rng.randint(1, len(first))] + second[rng.randrange(len(second)) :])
        try:
            assert reasoner.ask(question, timeout=2).answer
        except ReasonerError as error:
            assert error.code


@pytest.mark.parametrize(("verdict", "count"), [(Status.UNIQUE, 16), (Status.INCOMPLETE, 5), (Status.CONFLICT, 5)])
def test_generated_problems(verdict, count):
    declined = 0
    for seed in range(count):
        example = generate(seed, verdict)
        try:
            result = reasoner.ask(example.question, example.image)
        except ReasonerError:
            declined += 1
        else:
            assert (result.status, result.answer, result.family) == (verdict, example.answer, example.family), seed
    assert declined <= count // 5


def test_the_same_seed_gives_the_same_problem():
    assert generate(3) == generate(3)


@pytest.fixture(scope="module")
def cubic():
    return picture(CUBIC)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Write a formula for the polynomial function shown.", "(x - 3)*(x - 1)*(x + 2)/2"),
        ("What are the zeros of the function shown?", "{-2, 1, 3}"),
        ("Find the y-intercept of the graph.", "(0, 3)"),
        ("A cubic has roots -2, 1 and 3. Use the graph to find its y-intercept.", "3"),
        ("Determine the least possible degree of the polynomial shown.", "3"),
        ("Given the graph, evaluate f(2).", "-2"),
        ("The graph shows a cubic with a root at x = 2. Find p(0).", "CONFLICT"),
        ("The graph shows a cubic with leading coefficient 1. Find p(0).", "CONFLICT"),
    ],
)
def test_a_curve_with_no_dots(cubic, question, answer):
    assert reasoner.ask(question, cubic).answer == answer


def test_a_labelled_dot_off_the_curve_is_a_conflict():
    result = reasoner.ask("The graph shows a cubic. Find p(4).", picture(CUBIC, Dot(-1, -4, "(-1, -4)")))
    assert result.status is Status.CONFLICT
    assert "off by" in result.explain()


def test_a_dot_may_be_asked_about():
    question = "Does the point (-1, -4) lie on the graph of the cubic?"
    assert reasoner.ask(question, picture(CUBIC, Dot(-1, -4, "(-1, -4)"))).answer == "no"


def test_two_graphs():
    both = picture(Curve(lambda x: x**2 - 3, name="f(x)"), Curve(lambda x: x - 1, pen=1, dashed=True, name="g(x)"))
    assert (
        reasoner.ask("Find the points where the line and the parabola intersect.", both).answer == "{(-1, -2), (2, 1)}"
    )
    assert reasoner.ask("Find the vertex of the parabola.", both).answer == "(0, -3)"
    assert reasoner.ask("Use the graph to find g(3).", both).answer == "2"


def test_an_upright_line():
    assert reasoner.ask("Write the equation of the line shown.", picture(Line([(2, -7), (2, 7)]))).answer == "x = 2"


@pytest.mark.parametrize("item", [Curve(lambda x: 4 * np.sin(x)), Curve(np.exp), Ellipse((0, 0), (4, 5))])
def test_other_curves_get_no_value(item):
    try:
        assert reasoner.ask("Write a polynomial of least degree for the graph.", picture(item)).value is None
    except ReasonerError as error:
        assert error.code == "not_a_function"


def test_a_value_is_read_off_a_curve_that_is_no_polynomial():
    wave = picture(Curve(lambda x: 4 * np.sin(np.pi * x / 4)))
    assert reasoner.ask("Use the graph to evaluate f(2).", wave).answer == "4"
    with pytest.raises(ReasonerError, match="does not show how the graph goes on"):
        reasoner.ask("Use the graph to evaluate f(9).", wave)
    assert reasoner.ask("The graph shows a polynomial. Evaluate f(2).", wave).value is None


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("The graph of f is a line. For what x is f(x) = 5?", "2"),
        ("The graph of f is a line. For what values of x is f(x) = 5?", "{2}"),
        ("This is the line y = mx + c. Find m.", "3"),
    ],
)
def test_a_drawn_line_gives_its_inputs_and_its_constants(question, answer):
    assert reasoner.ask(question, picture(Curve(lambda x: 3 * x - 1))).answer == answer
