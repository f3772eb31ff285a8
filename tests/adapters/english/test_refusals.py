"""A refusal blames the right words and carries what was understood. No input gets anything but a verdict or one."""

import contextlib
import random
import re

import pytest

import reasoner
from reasoner import QuestionError, ReasonerError

LONGEST = 10_000


def refusal(question, ask=reasoner.ask):
    with pytest.raises(QuestionError) as caught:
        ask(question)
    return caught.value


@pytest.mark.parametrize(
    ("setting", "question", "culprit"),
    [
        ("words", "Find the distance, in furlongs, between (0, 0) and (3, 4).", "furlongs"),
        ("words", "Find the irrational roots of x^3 - 2x.", "irrational"),
        ("words", "P(1, 2) is sheared by 3. Find its image.", "sheared"),
        ("grid", "What is the bearing of B from A?", "bearing"),
        ("cubic", "Find the curvature of the graph at x = 1.", "curvature"),
        ("abacus", "What number does the abacus show in hexadecimal?", "hexadecimal"),
        ("cards", "Which abacus shows the factorial of 5?", "factorial"),
        ("digits", "What is the geometric mean of the digits?", "geometric"),
        ("digits", "What is the sum of the purple digits?", "purple"),
        ("maze", "How long is the shortest path for a knight?", "knight"),
    ],
)
def test_the_word_at_fault_is_blamed(settings, setting, question, culprit):
    error = refusal(question, settings[setting][0].ask)
    assert f'"{culprit}"' in str(error)
    assert error.span[1] - error.span[0] == len(culprit)


def test_an_unknown_word_is_blamed_wherever_it_stands(wording):
    question = wording.question
    places = [match.end() for match in re.finditer(r"(?i)\b(?:the|is|of|which) (?![^\n]*\nQuestion)", question)]
    for at in places[:2]:
        with pytest.raises(ReasonerError, match='"blorpish"'):
            wording.ask(f"{question[:at]}blorpish {question[at:]}")


def test_a_harmless_aside_is_not_blamed():
    assert reasoner.ask("What is the distance, in units, between (0, 0) and (3, 4)?").answer == "5"


@pytest.mark.parametrize(
    ("setting", "question", "query", "answer"),
    [
        ("words", "A is (1, 2) and B is (4, 6). Find the bearing of B from A.", "distance(A, B)", "5"),
        ("words", "A monic quadratic p has zeros 2 and 5. Find its curvature.", "p(0)", "10"),
        ("words", "x + y = 10 and x - y = 2. Find the totient of x.", "x", "6"),
        ("grid", "What is the bearing of B from A?", "distance(A, B)", "5"),
        ("abacus", "What number does the abacus show in hexadecimal?", "abacus", "372"),
        ("digits", "What is the variance of the digits?", "d1 + d4", "6"),
        ("maze", "How many dead ends does the maze have?", "obstacles", "6"),
    ],
)
def test_what_was_understood_finishes_the_job(settings, setting, question, query, answer):
    error = refusal(question, settings[setting][0].ask)
    assert reasoner.solve(error.facts, query).answer == answer


def test_a_statement_that_was_only_partly_read_is_not_carried():
    error = refusal("A is (1, 2). B is allegedly (4, 6). Find AB.")
    assert [fact.source.text for fact in error.facts if "(4, 6)" in fact.describe()] == []
    assert reasoner.solve(error.facts, "A").answer == "(1, 2)"


@pytest.mark.parametrize(
    "question",
    [
        "What is the sum of 2 and 3 squared?",
        "What is the sum of 1 and 2 times 3?",
        "What is the square root of 9 plus 16?",
        "Find half of 6 squared.",
    ],
)
def test_an_operation_that_may_reach_further_is_refused(question):
    assert refusal(question).code == "ambiguous"


def test_a_close_second_reading_is_refused_and_both_are_shown():
    error = refusal(
        "Find the slope of the line through (0, 0) perpendicular to the line through (1, 1) parallel to y = 2x."
    )
    first, second = re.search(r"two readings, \((.*)\) and \((.*)\), of", str(error)).groups()
    assert (error.code, first != second) == ("ambiguous", True)


def test_spaces_cost_no_time():
    assert reasoner.ask("Solve x = 2." + " " * 9_987, timeout=1).answer == "{2}"
    assert reasoner.ask("Solve" + " " * 9_987 + "x = 2.", timeout=1).answer == "{2}"


@pytest.mark.parametrize(
    "piece", [*"\n.,($\\_-?1x#", "please ", "the ", "and 1 ", "(1, 2) ", "x + ", "Hint: ", "S.T\n"]
)
@pytest.mark.parametrize("opening", ["Solve x = 2. ", "How many walls has the maze "])
def test_the_longest_question_is_answered_or_refused_within_a_second(opening, piece):
    with contextlib.suppress(ReasonerError):
        assert reasoner.ask((opening + piece * LONGEST)[:LONGEST], timeout=1).status != reasoner.Status.UNKNOWN


@pytest.mark.parametrize("setting", ["words", "grid", "cubic", "abacus", "cards", "digits", "maze"])
def test_mangled_questions_never_crash(settings, setting):
    chance, own = random.Random(setting), settings[setting]
    everything = [one for some in settings.values() for one in some]
    answered = 0
    for _ in range(300 if setting == "words" else 100):
        words, other = (
            re.findall(r"\([^()]*\)|[\w']+|\S", chance.choice(some).question)
            for some in (own, chance.choice([own, everything]))
        )
        at = chance.randrange(len(words))
        words[at : at + chance.randint(0, 2)] = other[chance.randrange(len(other)) :][: chance.randint(0, 3)]
        with contextlib.suppress(ReasonerError):
            answered += bool(own[0].ask(" ".join(words), timeout=0.5).explain())
    assert answered > 5


@pytest.mark.parametrize(
    ("setting", "question"),
    [
        ("words", "Translate (2, 0)? right, rotate it 90° clockwise about the origin. Find the image."),
        ("words", "Three vertices of a x are (0, 0), (4, 0) and (5, 3). Find the fourth vertex."),
        ("cubic", "Graph to write a polynomial function of least does the curve have."),
        ("cubic", "Use the graph to write a polynomial function of least degree polynomial function of least"),
    ],
)
def test_nonsense_that_nearly_parses_is_refused(settings, setting, question):
    with pytest.raises(ReasonerError):
        settings[setting][0].ask(question)


def test_an_option_cannot_be_chosen_where_none_is_found(in_setting):
    with pytest.raises(reasoner.ImageError, match="no options to choose from"):
        in_setting("abacus").ask("What is the tens digit? Choose the correct option.")


@pytest.mark.parametrize(
    ("question", "culprit"),
    [
        ("y = x^3 + 4x. Find dx/dt.", "dx/dt"),
        (r"If $y = 5x^2$, find $\frac{dy}{dt}$.", r"\frac{dy}{dt}"),
        ("y = x^2 + 3. Find y'.", "y'"),
        ("Solve lnx = 0.", "lnx"),
        ("Solve ln x = 2.", "ln"),
        ("Solve 3x2 - 12 = 0.", "3x2 - 12 = 0"),
    ],
)
def test_other_notation_is_not_taken_for_a_product_or_a_name(question, culprit):
    assert question[slice(*refusal(question).span)] == culprit
