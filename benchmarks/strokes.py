"""Drawing the plane's figures, and tracing their strokes."""

import random

import attrs
import numpy as np

from reasoner.adapters.plane.drawing import Curve, Dot, Figure, Line, Style, random_style, render, rendered
from reasoner.perception.plot import read_plot
from reasoner.perception.strokes import trace_strokes

from .timing import QUICK

WINDOW = (-5, 4, -8, 14)
FIGURE = Figure(WINDOW, (Curve(lambda x: (x + 3) * (x - 1) ** 2, name="p(x)"), Dot(-3, 0, "A"), Dot(1, 0, "B")))


class Tracing:
    params = (1, 10)
    param_names = ("times the usual pixels",)

    def setup(self, times):
        style, zoom = Style(), times**0.5
        sizes = {name: getattr(style, name) * zoom for name in ("line_width", "marker_radius", "tick_gap")}
        size = tuple(round(side * zoom) for side in style.size)
        self.style = attrs.evolve(style, size=size, font_size=round(style.font_size * zoom), **sizes)
        self.plot = read_plot(render(FIGURE, self.style))

    def time_draw(self, times):
        render(FIGURE, self.style)

    def time_trace(self, times):
        trace_strokes(self.plot)

    def peakmem_trace(self, times):
        trace_strokes(self.plot)


def track_broken_lines_traced():
    """The share of random broken lines, in random styles, that are found with every corner within three pixels."""

    def is_traced(seed):
        rng = random.Random(seed)
        points = [(x, (-1) ** index * rng.randint(1, 8)) for index, x in enumerate(range(-8, 9, 4))]
        drawing = rendered(Figure((-10, 10, -10, 10), (Line(points),), equal=True), random_style(rng))
        found = [trace.shape.corners for trace in read_plot(drawing.image).strokes.traces]
        expected = [drawing.to_pixel(*point) for point in points]
        return [len(corners) for corners in found] == [len(points)] and np.allclose(found[0], expected, atol=3)

    return float(np.mean([is_traced(seed) for seed in range(4 if QUICK else 100)]))


track_broken_lines_traced.unit = "share"
