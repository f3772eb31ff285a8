import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import reasoner
from reasoner.adapters import Scene, load_facts
from reasoner.adapters.scenes import all_scenes
from reasoner.facts import Relation, Value

QUESTION = "x is 4. Frobnicate it."
READ, AT_FAULT = (0, 114, 178), (213, 0, 0)


class Halfway(Scene):
    name = "halfway"

    def claim(self, question, picture):
        return 0.0

    def read(self, question, picture):
        error = question.error("cannot understand", (8, 18))
        error.box = (200, 200, 260, 260)
        seen = Relation("y = 3", source=reasoner.Source(box=(20, 20, 60, 60)))
        error.facts = Relation("x = 4", source=question.source((0, 6))), seen
        raise error


@pytest.fixture
def ask(run, monkeypatch):
    monkeypatch.setitem(all_scenes(), "halfway", Halfway())
    Image.new("RGB", (700, 700), "white").save("page.png")
    return lambda *options: run("ask", QUESTION, "--scene", "halfway", *options)


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy, lambda error: pickle.loads(pickle.dumps(error))])
def test_a_refusal_carries_facts_that_finish_the_job(copied):
    with pytest.raises(reasoner.QuestionError) as caught:
        reasoner.ask(QUESTION, Image.new("RGB", (700, 700)), scene=Halfway(), region=(100, 50, 700, 700))
    error = copied(caught.value)
    assert (error.box, error.facts[1].source.box) == ((300, 250, 360, 310), (120, 70, 160, 110))
    assert reasoner.solve(error.facts, "x*y").answer == "12"
    assert reasoner.ReasonerError("another").facts == ()


def test_facts_that_solve_refuses_are_carried_too():
    class Unsolvable(Halfway):
        def read(self, question, picture):
            return [Relation("x = 4"), Value("frobnicate(x)")]

    with pytest.raises(reasoner.FactError) as caught:
        reasoner.ask(QUESTION, scene=Unsolvable())
    assert caught.value.facts[0] == Relation("x = 4")


def test_the_command_still_writes_what_was_read(ask, run):
    outputs = "--json", "--show", "overlay.png", "--facts", "facts.json"
    status, out, error = ask("--image", "page.png", "--region", "100,50,700,700", *outputs)
    assert (status, error) == (1, 'error: cannot understand "Frobnicate"\n')
    assert json.loads(out) == {
        "format": "reasoner.error",
        "version": 1,
        "status": "ERROR",
        "message": 'cannot understand "Frobnicate"',
        "code": "unread_words",
        "span": [8, 18],
        "box": [300, 250, 360, 310],
        "facts": json.loads(Path("facts.json").read_text())["facts"],
    }
    assert run("solve", "facts.json", "--query", "x*y")[1].startswith("UNIQUE: 12")
    with Image.open("overlay.png") as overlay:
        pixels = np.asarray(overlay)
    assert (pixels[90, 110:125] == READ).all(axis=1).any()
    assert (pixels[280, 290:305] == AT_FAULT).all(axis=1).any()


@pytest.mark.parametrize(
    ("options", "trouble"),
    [(("--show", "overlay.png"), "needs the picture"), (("--image", "page.png", "--show", "no/a.png"), "cannot write")],
)
def test_an_output_that_fails_hides_neither_the_refusal_nor_the_others(ask, options, trouble):
    status, out, error = ask(*options, "--facts", "facts.json")
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert "Frobnicate" in error and trouble in error
    assert len(load_facts("facts.json")) == 2


def test_a_missing_picture_is_reported_once(ask):
    _, out, error = ask("--image", "none.png", "--show", "overlay.png", "--json")
    assert (json.loads(out)["code"], error.count("none.png")) == ("missing_image", 1)


def test_a_bad_option_writes_over_nothing(ask):
    before = Path("page.png").read_bytes()
    assert json.loads(ask("--image", "page.png", "--facts", "page.png", "--json")[1])["code"] == "file"
    assert json.loads(ask("--synonym", "rise", "--facts", "page.png", "--json")[1])["code"] == "bad_option"
    assert Path("page.png").read_bytes() == before
