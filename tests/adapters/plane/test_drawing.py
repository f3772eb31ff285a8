import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from reasoner.adapters.plane.drawing import Curve, Dot, Figure, Line, Style, random_style, render, rendered
from reasoner.perception.plot import read_plot

RED = (255, 0, 0)


def test_a_seed_draws_the_same_picture_in_any_thread():
    figure = Figure((-4, 4, -6, 9), (Curve(lambda x: x * x - 4, name="f(x)"), Dot(2, 0, "(2, 0)")), caption="A graph")

    def draw(seed):
        return render(figure, random_style(random.Random(seed))).tobytes()

    with ThreadPoolExecutor(4) as pool:
        pictures = list(pool.map(draw, [1, 2, 3] * 2))
    assert pictures[:3] == pictures[3:] == [draw(1), draw(2), draw(3)]
    assert len(set(pictures)) == 3


@pytest.mark.parametrize("item", [Dot(1.3, -2.6, pen=RED), Line([(0.3, -3.6), (2.3, -1.6)], RED)])
def test_ink_is_centred_where_the_mapping_says(item):
    drawing = rendered(Figure((-5, 5, -5, 5), (item,)), Style(grid="none"))
    pixels = np.asarray(drawing.image, dtype=float)
    redness = pixels[..., 0] - pixels[..., 1]
    rows, columns = np.indices(redness.shape)
    centre = np.average(columns, weights=redness), np.average(rows, weights=redness)
    assert centre == pytest.approx(drawing.to_pixel(1.3, -2.6), abs=0.3)


def test_a_pole_leaves_a_gap():
    drawing = rendered(Figure((-5, 5, -5, 5), (Curve(lambda x: 1 / (x - 2), pen=RED),)), Style(grid="none"))
    assert drawing.image.getpixel(tuple(map(round, drawing.to_pixel(2, 3)))) == (255, 255, 255)
    assert drawing.image.getpixel(tuple(map(round, drawing.to_pixel(3, 1)))) == RED


def test_crowded_labels_can_be_told_apart():
    places = {"A": (3, 3), "B": (4, 3), "C": (3, 4), "D": (4, 4), "E": (-2, -1)}
    image = render(Figure((-10, 10, -10, 10), [Dot(*place, name) for name, place in places.items()], equal=True))
    assert {marker.name: (round(marker.x), round(marker.y)) for marker in read_plot(image).markers} == places
