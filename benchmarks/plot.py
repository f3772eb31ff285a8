"""The plot reader alone, at its usual size and at ten times the pixels."""

from __future__ import annotations

import math
import random
import time

import numpy as np

from reasoner.adapters.plane.drawing import Dot, Figure, Style, random_style, render
from reasoner.perception import read_plot

from .timing import QUICK

POINTS = {"A": (-5, 3), "B": (3, 0), "C": (2, -4), "D": (4, 5)}
FIGURE = Figure(window=(-8, 8, -8, 8), items=tuple(Dot(*at, name) for name, at in POINTS.items()), equal=True)


class ReadPlot:
    params = (1, 10)
    param_names = ("times_the_pixels",)

    def setup(self, times: int) -> None:
        image = render(FIGURE, Style())
        self.pixels = np.asarray(image.resize([round(side * math.sqrt(times)) for side in image.size]))
        read_plot(self.pixels)

    def time_read_plot(self, times: int) -> None:
        read_plot(self.pixels)

    def peakmem_read_plot(self, times: int) -> None:
        read_plot(self.pixels)


def track_processor_over_wall_time() -> float:
    """Above 1, threads are at work beside the caller's."""
    image = render(FIGURE, Style())
    read_plot(image)
    processor, wall = time.process_time(), time.perf_counter()
    for _ in range(2 if QUICK else 30):
        read_plot(image)
    return (time.process_time() - processor) / (time.perf_counter() - wall)


def track_worst_marker_error() -> float:
    """Over markers in many styles."""
    errors = []
    for seed in range(2 if QUICK else 20):
        plot = read_plot(render(FIGURE, random_style(random.Random(seed))))
        for at in POINTS.values():
            errors.append(min(math.dist(marker.pixel, plot.to_pixel(*at)) for marker in plot.markers))
    return max(errors)


track_worst_marker_error.unit = "pixels"  # type: ignore[attr-defined]
