import random
import re

import pytest

import reasoner
from reasoner.adapters import Scene
from reasoner.facts import Relation, Value

WORDS = {"ignore": ["shipmate", "by my beard"], "synonyms": {"crow-flight": "distance", "halfway house": "midpoint"}}


class Echo(Scene):
    """States a fact for each word that it is given, and declines at the first that starts with "bad"."""

    name = "echo"

    def read(self, question, picture):
        self.heard, facts = question.original, []
        for word in re.finditer(r"\S+", question.original):
            if word[0].startswith("bad"):
                error = question.error(f'after "{facts[-1].source.text}", cannot understand', word.span())
                error.facts = tuple(facts)
                raise error
            facts.append(Relation("x = 1", source=question.source(word.span())))
        return facts


def heard(question, **words):
    reasoner.read(question, scene=(scene := Echo()), **words)
    return scene.heard


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Shipmate, find the CROW-FLIGHT between (0, 0) and (3, 4).", "5"),
        ("Find, by my\nbeard, the halfway  house of (0, 0) and (2, 4) (shipmate).", "(1, 2)"),
        ("Find the crow-flight between (0, 0) and (1, 1), to 2 shipmate decimal places.", "1.41"),
    ],
)
def test_own_words_get_a_declined_question_answered(question, answer):
    with pytest.raises(reasoner.QuestionError):
        reasoner.ask(question)
    assert reasoner.ask(question, **WORDS).answer == answer


@pytest.mark.parametrize(
    "text",
    [
        "slab abs ab2 2ab ab_1 ab-initio ab'll ab\u0301",
        "ab = 6; y = ab; 3 - ab; 2 ab + 1; |ab|; ab(2); f(ab); (ab)^2",
        r"$ab$ and $$ 2 ab $$ and \( ab \) and \[ ab \] and \ab and \frac{ab}{2} and 2 \cdot ab",
        "2*rate, rate + 1, rate(3), sqrt(rate), <rate>, 1.2 marks",
    ],
)
def test_formulas_and_other_words_are_left_alone(text):
    assert heard(text, ignore=["ab", "rate", "2 marks"]) == text
    assert heard(text, synonyms={"ab": "x", "rate": "x", "2 marks": "x"}) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rise = 3, rise -2, the rise's sign, $x$ rise $y$", "slope = 3, slope -2, the slope's sign, $x$ slope $y$"),
        ("rise slope rise over run", "slope rise gradient"),
        ("Find Zoë’s line, ZOE\u0308, now (zoë) x = 2[2 marks]", "Find line, now x = 2"),
        ("one[2 marks]two(sic)three", "one two so three"),
    ],
)
def test_the_longest_phrase_is_rewritten_once(text, expected):
    synonyms = {"rise": "slope", "slope": "rise", "rise over run": "gradient", "(sic)": "so"}
    assert heard(text, ignore=iter(["zoë", "[2 marks]"]), synonyms=synonyms) == expected


def test_one_string_is_one_phrase():
    assert heard("say by my beard so", ignore="by my beard") == "say so"


@pytest.mark.parametrize("seed", range(30))
def test_every_source_is_in_the_users_own_characters(seed):
    chance, question, expected = random.Random(seed), "go", [(0, 2)]
    words_read = {"plain": 1, "um": 0, "You  know": 0, "LONGWINDED": 1, "tri": 3, "two\nwords": 1}
    for word in chance.choices(list(words_read), k=12):
        question += chance.choice([" ", "  ", "\n"]) + word
        expected += [(len(question) - len(word), len(question))] * words_read[word]
    synonyms = {"longwinded": "brief", "tri": "um three tri", "two words": "one"}
    facts = reasoner.read(question, scene=Echo(), ignore=["um", "you know"], synonyms=synonyms)
    assert [(fact.source.span, fact.source.text) for fact in facts] == [(at, question[slice(*at)]) for at in expected]


@pytest.mark.parametrize(("word", "note"), [("badger", ""), ("Brock", ' (read as "badger")')])
def test_an_error_is_in_the_users_own_characters(word, note):
    question = f"Shipmate the Halfway House {word} here"
    with pytest.raises(reasoner.QuestionError) as caught:
        reasoner.read(question, scene=Echo(), ignore=["shipmate"], synonyms=WORDS["synonyms"] | {"brock": "badger"})
    error = caught.value
    assert str(error) == f'after "Halfway House", cannot understand "{word}"{note}'
    assert question[slice(*error.span)] == word
    assert [question[slice(*fact.source.span)] for fact in error.facts] == ["the", "Halfway House"]


def test_a_scene_may_state_bare_formulas():
    class Bare(Scene):
        name = "bare"

        def read(self, question, picture):
            return ["x = 2", Value("x")]

    assert reasoner.ask("Well, shipmate?", scene=Bare(), **WORDS).answer == "2"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ({"ignore": 3}, "list of words"),
        ({"ignore": [None]}, "must be text"),
        ({"ignore": [" "]}, "empty"),
        ({"ignore": ["x"]}, "lone letters"),
        ({"ignore": ["12"]}, "numbers"),
        ({"ignore": ["word " * 200]}, "too long"),
        ({"synonyms": ["rise=slope"]}, "must map"),
        ({"synonyms": {"rise": ""}}, 'meaning of "rise" is empty'),
        ({"synonyms": {"rise": "slope", "Rise": "height"}}, 'both read as "slope" and read as "height"'),
        ({"ignore": ["RISE"], "synonyms": {"rise": "slope"}}, "both ignored and"),
    ],
)
def test_bad_words_are_one_clear_error(words, message):
    with pytest.raises(reasoner.ReasonerError, match=message) as caught:
        reasoner.ask("Solve x + 1 = 3.", **words)
    assert caught.value.code == "bad_option"
