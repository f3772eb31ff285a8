import random
import tomllib
from pathlib import Path

import attrs
import pytest

from reasoner import ReasonerError, Status
from reasoner.adapters import check_scene
from reasoner.adapters.english.question import prepared
from reasoner.facts import Relation, Source, Value

ROOT = Path(__file__).parents[3]

BROKEN = """
from reasoner.adapters import Scene
class Rude(Scene):
    name = "rude"
    def claim(self, question, picture): raise IndexError("no claim")
    def draw(self, result, picture): raise IndexError("no drawing")
class Usurper(Scene):
    name = "plane"
"""


def test_the_manual_s_plug_in_conforms(dice):
    check_scene(dice, examples=3)
    example = ROOT / "examples" / "dice"
    assert (example / "reasoner_dice.py").read_text() in (ROOT / "docs" / "plugins.md").read_text("utf-8")
    entries = tomllib.loads((example / "pyproject.toml").read_text())["project"]["entry-points"]
    assert entries == {"reasoner.scenes": {"dice": "reasoner_dice:SCENE"}}


def deaf(dice, question, picture):
    return dice.read(prepared(question.original.partition("?")[0]), picture)


FAULTS = {
    "claims": {"claim": lambda dice, question, picture: 1.0},
    "its claim to its own problem is 0": {"claim": lambda dice, question, picture: 0},
    "ignores words": {"read": deaf},
    "and the generator": {
        "generate": lambda dice, seed, _: attrs.evolve(dice.generate(seed, Status.UNIQUE), answer="9")
    },
    "another problem": {"generate": lambda dice, seed, verdict: dice.generate(random.random(), verdict)},
    "raised AttributeError": {"read": lambda dice, question, picture: picture.rgb and []},
    "declines": {"read": lambda dice, question, picture: dice.read(question, None)},
    "for a blank picture": {
        "read": lambda _, question, picture: ["x = 1", f"x > {picture.rgb.min() if picture else 0}"]
    },
    "outside the picture": {"read": lambda *_: [Relation("x = 1", source=Source(box=(900, 0, 999, 9))), Value("x")]},
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_conformance_test_finds(fault, dice):
    methods = {name: lambda _, *given, way=way: way(dice, *given) for name, way in FAULTS[fault].items()}
    with pytest.raises(ReasonerError, match=fault):
        check_scene(type("Faulty", (type(dice),), methods)(), examples=1)


def test_broken_plug_ins_spoil_nothing_else(dice, install, start, tmp_path):
    entries = [
        "gone = gone:SCENE",
        "quits = quits:SCENE",
        "odd = os:sep",
        "rude = broken:Rude",
        "twin = broken:Usurper",
    ]
    site = install(entries, broken=BROKEN, quits="raise SystemExit(3)")
    example = dice.generate(0)
    example.image.save(picture := tmp_path / "die.png")
    process = start("ask", example.question, "--image", picture, "--show", tmp_path / "overlay.png", also=[site])
    answer, warnings = process.communicate()
    assert answer.startswith(f"UNIQUE: {example.answer}")
    assert (tmp_path / "overlay.png").exists()
    for cause in (
        "No module named 'gone'",
        "SystemExit",
        "must be a Scene",
        "no claim",
        "no drawing",
        "already a scene",
    ):
        assert cause in warnings
