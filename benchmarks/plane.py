"""Coordinate questions, from words and from pictures."""

import reasoner
from reasoner.adapters.plane.drawing import Dot, Figure, Style, render
from reasoner.adapters.plane.scene import SCENE

from .timing import tesseract_ratio


class Words:
    params = (4, 40)
    param_names = ("points",)

    def setup(self, points):
        listed = ", ".join(f"({number}, {number * number})" for number in range(points))
        self.question = f"The points are {listed}. How many points lie on the line y = 3x - 2?"
        assert reasoner.ask(self.question).answer == "2"

    def time_read(self, points):
        reasoner.read(self.question)

    def time_answer(self, points):
        reasoner.ask(self.question)


class Grid:
    params = (640, 2024)
    param_names = ("side",)

    def setup(self, side):
        dots = [Dot(-4, 2, "A"), Dot(2, -6, "B"), Dot(5, 3, "C")]
        self.image = render(Figure((-10, 10, -10, 10), dots, equal=True), Style(size=(640, 640))).resize((side, side))
        assert self.answer().answer == "10"

    def answer(self):
        return reasoner.ask("What is the distance between A and B?", self.image)

    def time_answer(self, side):
        self.answer()

    def peakmem_answer(self, side):
        self.answer()


def _readable(seeds):
    for example in map(SCENE.generate, seeds):
        try:
            reasoner.read(example.question, example.image)
        except reasoner.ReasonerError:
            continue
        yield example


def track_coordinates_over_tesseract():
    return tesseract_ratio(_readable(range(0, 24, 3)))


def track_geometry_over_tesseract():
    return tesseract_ratio(_readable(range(1, 33, 3)))


track_coordinates_over_tesseract.unit = track_geometry_over_tesseract.unit = "ratio"
