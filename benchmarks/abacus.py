"""An abacus picture to its answer."""

import reasoner
from reasoner.adapters.abacus.drawing import Design, cards_picture
from reasoner.adapters.abacus.scene import SCENE

from .timing import tesseract_ratio


def board(cards):
    digits = [(number // 9 % 10, number % 9, number * 7 % 10) for number in range(cards)]
    return cards_picture(Design(travel=3), digits, 3 if cards < 10 else 5, 40, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")[0]


class Board:
    params = ("six cards", "ten times the pixels", "four times the cards")
    param_names = ("size",)

    def setup(self, size):
        self.image = board(24 if "the cards" in size else 6)
        if "pixels" in size:
            self.image = self.image.resize([round(side * 10**0.5) for side in self.image.size])
        assert self.answer().answer == "E"

    def answer(self):
        return reasoner.ask("Which abacus shows 48?", self.image)

    def time_answer(self, size):
        self.answer()

    def peakmem_answer(self, size):
        self.answer()


def track_abacus_over_tesseract():
    return tesseract_ratio(SCENE.generate(seed) for seed in range(9))


track_abacus_over_tesseract.unit = "ratio"
