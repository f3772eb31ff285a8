import base64
import io
import pickle
import re
from pathlib import Path

import numpy as np
from PIL import Image

import reasoner
from reasoner.adapters import notebooks, overlay
from reasoner.adapters.plane.drawing import Curve, Figure, render
from reasoner.perception import load_image, read_plot

GRID = Path(__file__).parents[2] / "examples" / "grid.png"
DISTANCE = "What is the distance between A and B?"


def displayed(result):
    found = re.search('base64,(.*?)"', result._repr_html_())
    return found and np.asarray(Image.open(io.BytesIO(base64.b64decode(found[1]))))


def test_no_bridge_is_drawn_where_a_curve_leaves_the_window():
    picture = load_image(render(Figure((-5, 5, -6, 6), [Curve(lambda x: x**3 - 9 * x)])))
    facts = reasoner.read("The graph shows a monic cubic. Find p(1).", picture)
    drawn = overlay(reasoner.solve(reasoner.facts.loads(reasoner.facts.dumps(facts))), picture)
    zoom = drawn.width / picture.rgb.shape[1]

    def is_tinted(x, y):
        column, row = (round(zoom * place) for place in read_plot(picture).to_pixel(x, y))
        around = np.asarray(drawn, int)[row - 8 : row + 8, column - 8 : column + 8]
        return (around[..., 2] - around[..., 0] > 40).mean() > 0.3

    assert [is_tinted(x, x**3 - 9 * x) for x in (-3.1, 0.2, 3.1)] == [True] * 3
    assert [is_tinted(-1.6, 6), is_tinted(1.6, -6)] == [False] * 2


def test_a_traced_curve_gets_no_box():
    picture = load_image(render(Figure((-5, 5, -6, 6), [Curve(lambda x: x * x - 4.0)])))
    drawn = np.asarray(overlay(reasoner.ask("Find p(1) from the graph.", picture), picture), int)
    is_blue = drawn[..., 2] - drawn[..., 0] > 40
    assert 0 < is_blue.mean(axis=0).max() < 0.4


def test_a_notebook_shows_the_overlay_while_the_picture_is_kept(monkeypatch):
    picture = load_image(GRID)
    result = reasoner.ask(DISTANCE, picture)
    shown = displayed(result)
    assert np.array_equal(shown, np.asarray(overlay(result, GRID))[: len(shown)])
    assert displayed(reasoner.ask("Solve 2x = 4.")) is None
    assert len(pickle.dumps(result)) < picture.rgb.nbytes / 10

    monkeypatch.setattr(notebooks, "MAX_KEPT_PICTURES", 1)
    later = reasoner.ask(DISTANCE, picture)
    assert displayed(result) is None
    assert "UNIQUE: 5" in result._repr_html_()
    assert displayed(later) is not None
