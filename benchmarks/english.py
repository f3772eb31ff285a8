"""From a question's words to its facts."""

from itertools import cycle

import reasoner

from .timing import ratio

# The last few questions keep their tokens, so no two in a row are quite the same.
PADDING = cycle(" " * count for count in range(20))
FORTY_WORDS = {
    "points": "Point A is at (1, 2), point B is at (4, 6) and point C is at (7, 2). Point M is the midpoint of segment"
    " AB. What is the distance from point M to the line through A and C?",
    "polynomial": "A cubic polynomial p has a root at x = 1, a root at x = 2 and a root at x = -3, and its graph passes"
    " through the point (0, 12). What is the value of p(4)?",
    "maze": "S..#\n.#?T\n....\nEach ? is a wall with probability 1/2. The start is at the top-left corner and the"
    " goal is at row 1, column 3. What is the length of the shortest path from the start to the goal?",
}


class FortyWords:
    params = tuple(FORTY_WORDS)
    param_names = ("question",)

    def setup(self, question):
        assert reasoner.ask(FORTY_WORDS[question]).answer == {"points": "2", "polynomial": "84", "maze": "4"}[question]

    def time_read(self, question):
        reasoner.read(FORTY_WORDS[question] + next(PADDING))


def of_length(words):
    """Return a question of about so many words, each sentence of which states a fact."""
    stated = (f"The line y = {slope}x + k passes through (0, 3)." for slope in range(2, words // 10 + 2))
    return f"{' '.join(stated)} Find k.{next(PADDING)}"


class Length:
    params = (40, 400)
    param_names = ("words",)

    def setup(self, words):
        self.question = of_length(words)
        assert reasoner.ask(self.question).answer == "3"

    def time_read(self, words):
        reasoner.read(self.question + next(PADDING))


def track_ten_times_the_words():
    return ratio(lambda: reasoner.read(of_length(400)), lambda: reasoner.read(of_length(40)))


def track_ten_times_the_spaces():
    return ratio(*(lambda size=size: reasoner.read("Solve x = 2.".ljust(size)) for size in (10_000, 1_000)))


track_ten_times_the_words.unit = track_ten_times_the_spaces.unit = "ratio"
