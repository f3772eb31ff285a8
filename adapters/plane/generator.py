"""The plane's generator: points, shapes and graphs by turns."""

from __future__ import annotations

import random

from reasoner._result import Status
from reasoner._runtime.errors import ReasonerError
from reasoner.adapters.plane import graph_problems, point_problems, shape_problems
from reasoner.adapters.plane.drawing import Figure, random_style, render
from reasoner.adapters.scenes import Example

_REACHES = (8, 8, 8, 6, 5)


def generate(seed: int, verdict: Status = Status.UNIQUE) -> Example:
    turn, subject = divmod(seed, 3)
    if subject == 2:
        return graph_problems.generate(turn, verdict)
    makers = (point_problems, shape_problems)[subject].MAKERS.get(verdict)
    if makers is None:
        raise ReasonerError(f"the scene plane cannot generate {verdict} problems", "no_generator")
    rng = random.Random(f"{seed} {verdict.name}")
    reach = rng.choice(_REACHES)
    problem, edge = makers[turn % len(makers)](rng, reach), reach + point_problems.MARGIN
    style = random_style(rng, grid=rng.choice(("solid", "solid", "dotted")))
    image = render(Figure((-edge, edge, -edge, edge), problem.items, equal=True), style)
    return Example(question=problem.question, image=image, answer=problem.answer)
