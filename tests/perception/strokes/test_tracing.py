"""Strokes are drawn at known places, and must be traced there."""

import io
import random

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.spatial import cKDTree

from reasoner.adapters.plane.drawing import Curve, Dot, Ellipse, Figure, Line, Polygon, Style, random_style, rendered
from reasoner.perception.plot import read_plot

SQUARE = (-10, 10, -10, 10)


def traced(*items, window=SQUARE, style=None, spoil=lambda image: image):
    drawing = rendered(Figure(window, items, equal=window == SQUARE), style)
    return read_plot(spoil(drawing.image)).strokes, drawing


def corners(trace, drawing):
    """In axis units, to a fifth of one."""
    (x0, y0), (x1, y1) = drawing.to_pixel(0, 0), drawing.to_pixel(1, 1)
    found = (np.array(trace.shape.corners) - (x0, y0)) / (x1 - x0, y1 - y0)
    assert abs(found - found.round()).max() < 0.2
    return [tuple(corner) for corner in found.round().astype(int).tolist()]


def misses(trace, function, drawing):
    x = np.linspace(*drawing.frame.window[:2], 20_000)
    return cKDTree(np.column_stack(drawing.to_pixel(x, function(x)))).query(trace.points)[0]


def as_jpeg(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=60)
    return file.getvalue()


def cubic(x):
    return (x + 3) * (x - 1) ** 2


@pytest.mark.parametrize("seed", range(8))
def test_a_curve_is_one_trace_past_its_dots_labels_and_legend(seed):
    style = random_style(random.Random(seed))
    dots = Dot(-3, 0, "(-3, 0)"), Dot(1, 0, "(1, 0)"), Dot(0, 3, "(0, 3)")
    tracing, drawing = traced(Curve(cubic, name="p(x)"), *dots, window=(-5, 4, -8, 14), style=style)
    (trace,) = tracing.traces
    assert (trace.shape.kind, trace.dashed, trace.closed, tracing.unexplained) == ("curve", False, False, ())
    assert trace.arrows == (style.curve_arrows, style.curve_arrows)
    assert trace.width == pytest.approx(style.line_width, abs=0.8)
    assert np.quantile(misses(trace, cubic, drawing), 0.98) < trace.tolerance < 1.5
    assert trace.points[0, 0] < drawing.to_pixel(-3.2, 0)[0] and trace.points[-1, 0] > drawing.to_pixel(2.4, 0)[0]


@pytest.mark.parametrize("spoil", [as_jpeg, lambda image: image.convert("L")], ids=["jpeg", "grey"])
def test_a_curve_and_a_dashed_line_stay_apart(spoil):
    items = Curve(cubic), Curve(lambda x: x + 3, pen=1, dashed=True)
    tracing, drawing = traced(*items, window=(-5, 4, -8, 14), spoil=spoil)
    curve, line = sorted(tracing.traces, key=lambda trace: trace.dashed)
    assert (curve.shape.kind, line.shape.kind, line.dashed) == ("curve", "segment", True)
    assert curve.pen != line.pen
    assert misses(curve, cubic, drawing).max() < 1.5
    assert misses(line, lambda x: x + 3, drawing).max() < 1.5


def test_a_black_curve_is_followed_where_it_lies_on_the_black_axis():
    tracing, drawing = traced(Curve(lambda x: (x - 1) ** 4), window=(-2, 4, -3, 12), style=Style(theme="print"))
    (trace,) = tracing.traces
    assert misses(trace, lambda x: (x - 1) ** 4, drawing).max() < 1.5
    assert np.ptp(trace.points[:, 0]) > drawing.to_pixel(3.6, 0)[0] - drawing.to_pixel(0, 0)[0]


def test_a_curve_that_leaves_the_window_comes_back_with_the_same_pen():
    tracing, _ = traced(Curve(lambda x: x * x - 25))
    assert [trace.pen for trace in tracing.traces] == [0, 0]


def test_segments_of_one_colour_cross_and_lie_along_the_grid_and_an_axis():
    segments = [[(-8, -3), (6, 7)], [(-6, 8), (5, -4)], [(2, -7), (8, -7)], [(4, 0), (9, 0)], [(-4, -4), (-4, -9)]]
    tracing, drawing = traced(*map(Line, segments))
    assert sorted(sorted(corners(trace, drawing)) for trace in tracing.traces) == sorted(map(sorted, segments))


def test_a_segment_ends_at_its_dots_and_an_arrow_at_its_tip():
    items = Line([(2, 2), (7, 5)]), Dot(2, 2, "A"), Dot(7, 5, "B"), Line([(-2, -7), (-8, 4)], 1, arrows=(False, True))
    tracing, drawing = traced(*items)
    arrow, segment = tracing.traces
    assert (corners(arrow, drawing), arrow.arrows) == ([(-8, 4), (-2, -7)], (True, False))
    assert (corners(segment, drawing), segment.arrows) == ([(2, 2), (7, 5)], (False, False))


def test_a_broken_line_keeps_its_sharp_and_its_slight_bends():
    points = [(-8, 4), (-7, -6), (-6, 6), (-1, 3), (3, 2), (8, -5)]
    tracing, drawing = traced(Line(points), style=Style(theme="dark"))
    (trace,) = tracing.traces
    assert (trace.shape.kind, corners(trace, drawing)) == ("polyline", points)


@pytest.mark.parametrize(("filled", "dashed"), [(False, False), (True, False), (False, True)])
def test_a_polygon_has_its_vertices(filled, dashed):
    points = [(-6, -4), (5, -4), (8, 3), (-2, 7)]
    tracing, drawing = traced(Polygon(points, filled=filled, dashed=dashed))
    (trace,) = tracing.traces
    assert (trace.shape.kind, trace.closed, trace.filled, trace.dashed) == ("polygon", True, filled, dashed)
    assert sorted(corners(trace, drawing)) == sorted(points)


def test_a_filled_polygon_needs_no_outline():
    points = [(2, 2), (9, 3), (4, 8)]
    drawing = rendered(Figure(SQUARE, equal=True))
    ImageDraw.Draw(drawing.image, "RGBA").polygon([drawing.to_pixel(*point) for point in points], (220, 60, 40, 120))
    (trace,) = read_plot(drawing.image).strokes.traces
    assert trace.filled
    assert sorted(corners(trace, drawing)) == sorted(points)


@pytest.mark.parametrize(("radii", "kind"), [((3, 3), "circle"), ((6, 2), "ellipse"), ((9, 9), "arc")])
def test_round_figures_have_a_centre_and_radii(radii, kind):
    tracing, drawing = traced(Ellipse((3, -1), radii))
    (trace,) = tracing.traces
    unit = drawing.to_pixel(1, 0)[0] - drawing.to_pixel(0, 0)[0]
    assert trace.shape.kind == kind
    assert trace.shape.centre == pytest.approx(drawing.to_pixel(3, -1), abs=trace.shape.tolerance)
    assert trace.shape.radii == pytest.approx(unit * np.array(radii), abs=trace.shape.tolerance)


@pytest.mark.parametrize("seed", range(6))
def test_no_stroke_is_invented_from_dots_ticks_or_text(seed):
    dots = [Dot(x, 5, letter) for x, letter in zip(range(-8, 9, 2), "ABCDEFGHI", strict=True)]
    drawing = rendered(Figure(SQUARE, dots, caption="Nine points in a row"), random_style(random.Random(seed)))
    tracing = read_plot(drawing.image).strokes
    assert (tracing.traces, tracing.unexplained) == ((), ())


def test_traces_are_in_the_pixels_of_a_picture_that_was_reduced_to_be_read():
    tracing, drawing = traced(Line([(-8, -3), (6, 7)]), spoil=lambda image: image.resize((1920, 1800), Image.BICUBIC))
    (trace,) = tracing.traces
    expected = 3 * np.array([drawing.to_pixel(-8, -3), drawing.to_pixel(6, 7)]) + 1
    assert np.array(trace.shape.corners) == pytest.approx(expected, abs=trace.shape.tolerance)


def test_a_finely_dotted_line_is_traced():
    drawing = rendered(Figure(SQUARE, equal=True))
    pen = ImageDraw.Draw(drawing.image)
    for share in np.linspace(0, 1, 110):
        x, y = drawing.to_pixel(-8 + 14 * share, -3 + 10 * share)
        pen.rectangle((round(x), round(y), round(x) + 1, round(y) + 1), (200, 30, 30))
    (trace,) = read_plot(drawing.image).strokes.traces
    assert trace.dashed
    assert corners(trace, drawing) == [(-8, -3), (6, 7)]


def test_a_tangle_that_cannot_be_traced_is_reported():
    drawing = rendered(Figure(SQUARE, equal=True), Style(grid="none"))
    rng, pen = random.Random(0), ImageDraw.Draw(drawing.image)
    for _ in range(60):
        x, y = drawing.to_pixel(rng.uniform(2, 8), rng.uniform(2, 8))
        pen.line((x, y, *drawing.to_pixel(rng.uniform(2, 8), rng.uniform(2, 8))), (200, 30, 30), 3)
    tracing = read_plot(drawing.image).strokes
    middle = drawing.to_pixel(5, 5)
    assert any(x0 < middle[0] < x1 and y0 < middle[1] < y1 for x0, y0, x1, y1 in tracing.unexplained)


@pytest.mark.parametrize("seed", range(6))
def test_scribbles_give_well_formed_traces(seed):
    rng = random.Random(seed)
    image = rendered(Figure(SQUARE), random_style(rng)).image
    pen = ImageDraw.Draw(image)
    for _ in range(12):
        x, y = rng.uniform(0.55, 0.9) * image.width, rng.uniform(0.1, 0.4) * image.height
        box = (x, y, x + rng.uniform(1, 90), y + rng.uniform(1, 90))
        colour, width = tuple(rng.choices((0, 128, 255), k=3)), rng.randint(1, 5)
        rng.choice((pen.line, lambda *how: pen.ellipse(how[0], None, *how[1:])))(box, colour, width)
    traces = read_plot(image).strokes.traces
    assert traces
    for trace in traces:
        assert np.isfinite(np.vstack([trace.points, *trace.shape.corners])).all()
        assert len(trace.points) > 1 and trace.length > 0 and trace.shape.tolerance > 0
