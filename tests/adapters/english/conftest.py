"""The bank in wordings.txt, and its pictures. A test that takes `wording` runs on each line of the bank."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from PIL import Image, ImageDraw, ImageFont

import reasoner
from reasoner.adapters.abacus.drawing import Design, cards_picture, read_out_picture
from reasoner.perception import load_image

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[2] / "examples"
MAZE = "S..#.\n.#.#.\n.#..T\n...##\n\n"
CARDS = [(4, 3, 6), (4, 3, 1), (9, 0, 5), (0, 4, 9), (2, 7, 8), (4, 8, 6)]


def row_of_digits():
    row = Image.new("L", (140, 60), "white")
    ImageDraw.Draw(row).text((10, 5), "2 7 3 4", "black", ImageFont.load_default(36))
    return row


PICTURES = {
    "grid": lambda: EXAMPLES / "grid.png",
    "cubic": lambda: EXAMPLES / "cubic.png",
    "abacus": lambda: read_out_picture(Design(pitch=32, travel=36, spacing=90), (3, 7, 2), [], 30)[0],
    "cards": lambda: cards_picture(Design(), CARDS, 3, 30)[0],
    "digits": row_of_digits,
}


@cache
def picture_of(setting):
    """Loaded once, so that all its questions share one reading of it."""
    return load_image(PICTURES[setting]()) if setting in PICTURES else None


class Wording(NamedTuple):
    setting: str
    question: str
    answer: str

    def read(self, question):
        return reasoner.read(MAZE * (self.setting == "maze") + question, picture_of(self.setting))

    def ask(self, question, **options):
        return reasoner.ask(MAZE * (self.setting == "maze") + question, picture_of(self.setting), **options)

    def answer_or_none(self, question):
        try:
            return self.ask(question).answer
        except reasoner.QuestionError:
            return None


def wordings():
    setting = None
    for line in (HERE / "wordings.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            setting = line.strip("[]")
        elif line and not line.startswith("#"):
            yield Wording(setting, *line.replace("\\\\", "\n").split(" => "))


BANK = list(wordings())


def pytest_generate_tests(metafunc):
    if "wording" in metafunc.fixturenames:
        metafunc.parametrize("wording", BANK, ids=lambda one: f"{one.setting}: {one.question[-60:]}")


@pytest.fixture(scope="session")
def settings():
    """The bank's wordings, by the name of their picture."""
    return {name: [one for one in BANK if one.setting == name] for name in dict.fromkeys(one.setting for one in BANK)}


@pytest.fixture(scope="session")
def in_setting():
    return lambda setting: Wording(setting, "", "")
