"""Concepts of one's own, and the plainer tools that plug-ins have."""

import pytest

import reasoner
from reasoner import QuestionError, ReasonerError
from reasoner.adapters import Concepts, Phrases, Question, Scene
from reasoner.adapters.scenes import all_scenes
from reasoner.facts import Relation, Value


@pytest.fixture(scope="module")
def city():
    scene = Concepts("city")
    scene.feature("taxicab (norm|size)", of="point", gives="number", means="abs(x_of(it)) + abs(y_of(it))")
    scene.modifier("downtown", of="point", means="abs(x_of(it)) + abs(y_of(it)) <= 3")
    scene.relation("dominate~", of="point", other="point", means="x_of(it) > x_of(other) and y_of(it) > y_of(other)")
    scene.glue("Cabbie guv")
    return scene


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Find the taxicab norm of (3, -4).", "7"),
        ("P is (3, -4). What is P's taxicab size?", "7"),
        ("The taxicab norm of (3, -4) is ____.", "7"),
        ("P(k, 2) has taxicab norm 5, and k > 0. Find k.", "3"),
        ("A(1, 1), B(2, -3). Which point has taxicab norm 5?", "B"),
        ("A(1, 1), B(2, -3). Which point has the largest taxicab norm?", "B"),
        ("A(1, 1), B(2, -3). Find the taxicab norms of A and B.", "2; 5"),
        ("Is (1, 1) downtown?", "yes"),
        ("A(1, 1), B(2, -3), C(0, 2). How many downtown points are there?", "2"),
        ("A(1, 1), B(2, -3), C(0, 2). Which point is not downtown?", "B"),
        ("Does (3, 3) dominate (1, 4)?", "no"),
        ("A(1, 1), B(2, 3), C(0, 2). Which point dominates A?", "B"),
        ("A(1, 1), B(2, 3), C(5, 2). Which point is dominated by B?", "A"),
        ("Cabbie, how far is (3, 4) from the origin, guv?", "5"),
    ],
)
def test_one_declaration_works_in_every_construction(city, question, answer):
    assert reasoner.ask(question, scene=city).answer == answer


def test_the_base_scene_is_left_as_it_was(city):
    with pytest.raises(QuestionError, match="taxicab"):
        reasoner.ask("Find the taxicab norm of (3, -4).", scene="plane")


def test_a_concept_can_be_added_after_a_question_and_to_any_scene(settings):
    scene, question = Concepts("lucky", base="ledger"), "How many digits are lucky?"
    ask = settings["digits"][0].ask
    with pytest.raises(QuestionError, match="lucky"):
        ask(question, scene=scene)
    scene.modifier("lucky", of="number", means="it = 7 or it = 3")
    assert ask(question, scene=scene).answer == "2"


def test_as_a_plug_in_it_takes_only_the_questions_that_need_it(city, monkeypatch, run):
    monkeypatch.setitem(all_scenes(), "city", city)
    assert run("ask", "Find the taxicab norm of the point (3, -4).")[1].startswith("UNIQUE: 7")
    for text in ("Find the slope of y = 2x.", "What is the capital of Peru?"):
        assert city.claim(Question(text, text), None) == 0


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"of": "pointt"}, "no sort 'pointt'"),
        ({"gives": "colour"}, "no sort 'colour'"),
        ({"of": ""}, "sort"),
        ({"means": "x_of(that)"}, "must be it, not that"),
        ({"means": "3"}, "must be it, not none"),
        ({"means": "x_of(it) +"}, "x_of"),
        ({"means": "frobnicate(it)"}, "frobnicate"),
        ({"words": ""}, "empty"),
        ({"words": "[reach]"}, "empty"),
        ({"words": "reach)"}, "unbalanced"),
        ({"words": "(reach"}, "unbalanced"),
    ],
)
def test_a_bad_declaration_is_one_clear_error_and_spoils_nothing(changes, message):
    scene = Concepts("faulty")
    with pytest.raises(ReasonerError, match=message):
        scene.feature(**{"words": "reach", "of": "point", "gives": "number", "means": "x_of(it)"} | changes)
    assert reasoner.ask("Solve 2x = 6.", scene=scene).answer == "{3}"


def test_words_may_be_declared_in_any_letter_case():
    scene = Concepts("city")
    scene.feature("Manhattan norm", of="point", gives="number", means="abs(x_of(it)) + abs(y_of(it))")
    assert reasoner.ask("Find the Manhattan norm of (3, -4).", scene=scene).answer == "7"


def test_the_base_is_a_built_in_scene(monkeypatch):
    monkeypatch.setitem(all_scenes(), "halves", Halves())
    for base, message in (("atlas", "no scene 'atlas'"), ("halves", "built-in")):
        with pytest.raises(ReasonerError, match=message):
            Concepts("mine", base=base)


class Halves(Scene):
    name = "halves"

    def read(self, question, picture):
        words = Phrases(question)
        (half,) = words.take(r"half of (\d+)")
        words.finish(also_harmless=["matey"])
        stated = Relation(f"2*h = {half[1]}", source=question.source(half.span()))
        return [stated, Value("h", decimals=question.decimals)]


def test_phrases_and_question_serve_a_scene_with_no_lexicon():
    result = reasoner.ask(
        "Matey, what is HALF  of 7, to 2 decimal places? Put your answer in \\boxed{}.", scene=Halves()
    )
    assert (result.answer, result.facts[0].source.text) == ("3.50", "HALF  of 7")
    with pytest.raises(QuestionError, match='cannot understand "not"'):
        reasoner.ask("What is not half of 7?", scene=Halves())
