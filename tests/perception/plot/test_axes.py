import re

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

from reasoner import ReasonerError
from reasoner.perception import load_image, read_plot


def refusal(image, **options):
    with pytest.raises(ReasonerError) as caught:
        read_plot(image, **options)
    return caught.value


@pytest.mark.parametrize(
    ("theme", "xlim", "ylim"),
    [
        ("default", (-3, 3), (-40, 100)),
        ("ggplot", (0, 1), (200, 900)),
        ("dark_background", (5, 12), (-0.5, 0.25)),
        ("bmh", (-90, -10), (0, 7)),
    ],
)
def test_a_scatter_plot_is_digitised_within_its_stated_tolerance(chart, theme, xlim, ylim):
    shares = np.array([(0.13, 0.71), (0.42, 0.24), (0.83, 0.57)])
    xs, ys = (low + share * (high - low) for (low, high), share in zip((xlim, ylim), shares.T, strict=True))
    plot = read_plot(chart(lambda axes: (axes.plot(xs, ys, "o"), axes.set(xlim=xlim, ylim=ylim)), theme=theme))
    for marker, x, y in zip(plot.markers, xs, ys, strict=True):
        assert abs(marker.x - x) <= marker.x_tolerance < 0.01 * (xlim[1] - xlim[0])
        assert abs(marker.y - y) <= marker.y_tolerance < 0.01 * (ylim[1] - ylim[0])
        assert plot.to_pixel(marker.x, marker.y) == pytest.approx(marker.pixel)
    assert plot.x_axis.limits == pytest.approx(xlim, abs=0.04 * (xlim[1] - xlim[0]))


def test_signs_come_from_the_side_of_the_axis(chart):
    def fill(axes):
        axes.set(xlim=(-3.5, 3.5), ylim=(-3.5, 3.5))
        axes.set_xticks(range(-3, 4), ["73", "-2", "1", "0", "1", "2", "3"])

    axis = read_plot(chart(fill, centred=True)).x_axis
    assert axis.tick_step == 1
    assert axis.limits == pytest.approx((-3.5, 3.5), abs=0.05)


@pytest.mark.parametrize("labels", [("1", "10", "100"), ("0", "1", "2", "5", "10"), ("40", "30", "20", "10", "0")])
def test_ticks_that_are_not_linear_and_rising_are_declined(chart, labels):
    error = refusal(chart(lambda axes: axes.set_xticks(range(len(labels)), labels)))
    assert error.code in ("nonlinear_axis", "unreadable_scale")
    assert "x-axis" in str(error)


def test_a_logarithmic_axis_is_declined(chart):
    assert "y-axis" in str(refusal(chart(lambda axes: axes.semilogy([0, 1], [1, 1e4]))))


def test_a_factor_at_the_end_of_an_axis_is_not_overlooked(chart):
    assert refusal(chart(lambda axes: axes.plot([0, 1], [0, 5e7]))).code == "unreadable_scale"


def test_an_axis_without_numbers_has_no_scale_but_counts_squares(chart):
    def fill(axes):
        axes.set(xlim=(-4, 4), ylim=(-25, 25), yticks=range(-20, 21, 10), yticklabels=[])
        axes.grid(True)
        axes.plot(2, 20, "o")

    plot = read_plot(chart(fill, centred=True))
    assert plot.x_axis.has_scale
    assert not plot.y_axis.has_scale
    assert plot.y_axis.has_origin
    assert plot.markers[0].y == pytest.approx(2, abs=0.03)
    assert plot.y_axis.grid_step == pytest.approx(1)


def test_numbers_that_cannot_be_read_are_an_error_and_not_a_bare_axis(chart):
    image = chart(lambda axes: axes.set(xlim=(0, 5), ylim=(10, 60)))
    margin = (0, 0, 63, 440)
    image.paste(image.crop(margin).filter(ImageFilter.GaussianBlur(3)), margin)
    error = refusal(image)
    assert error.code == "unreadable_scale"
    assert error.box[2] <= 70


def test_labelled_points_give_the_scale_where_there_are_no_ticks(chart):
    def fill(axes):
        axes.set(xlim=(-4, 5), ylim=(-8, 6), xticks=[], yticks=[])
        axes.plot([-2, 0, 3], [0, -6, 4], "ko")
        for point in ((-2, 0), (0, -6)):
            axes.annotate(str(point), point, (6, 6), textcoords="offset points")

    plot = read_plot(chart(fill, centred=True))
    third = plot.markers[2]
    assert plot.x_axis.scale_from == plot.y_axis.scale_from == "labels"
    assert abs(third.x - 3) <= third.x_tolerance < 0.15
    assert abs(third.y - 4) <= third.y_tolerance < 0.15


def test_several_plots_are_declined_with_regions_that_work(chart):
    page = load_image(
        chart(lambda axes: (axes.plot(1, 2, "o"), axes.set(xlim=(0, 4), ylim=(0, 5))), panels=2, size=(9, 4))
    )
    error = refusal(page)
    regions = [tuple(map(int, box)) for box in re.findall(r"\((\d+), (\d+), (\d+), (\d+)\)", str(error))]
    assert (error.code, len(regions)) == ("several_plots", 2)
    for region in regions:
        (marker,) = read_plot(page, region=region).markers
        assert (marker.x, marker.y) == pytest.approx((1, 2), abs=0.03)


def test_unrelated_pictures_are_declined():
    prose = Image.new("RGB", (500, 400), "white")
    ImageDraw.Draw(prose).multiline_text(
        (20, 20), "These words are not a plot of anything.\n" * 12, "black", font_size=20
    )
    noise = np.random.default_rng(0).integers(0, 256, (300, 300, 3), dtype=np.uint8)
    for image in (prose, noise, Image.new("RGB", (300, 300), "grey"), Image.new("RGB", (900, 4))):
        assert refusal(image).code == "no_plot"


@pytest.mark.parametrize("seed", range(10))
def test_scribbles_give_a_plot_or_one_of_our_errors(seed):
    rng = np.random.default_rng(seed)
    width, height = rng.integers(50, 360, 2).tolist()
    image = Image.new("RGB", (width, height), tuple(rng.integers(0, 256, 3).tolist()))
    pen = ImageDraw.Draw(image)
    for _ in range(rng.integers(3, 40)):
        x, y, size = rng.integers(0, width), rng.integers(0, height), rng.integers(1, 12)
        colour = tuple(rng.integers(0, 256, 3).tolist())
        kind = rng.integers(4)
        if kind < 2:
            pen.line((0, y, width, y) if kind else (x, 0, x, height), colour, size // 3 + 1)
        elif kind == 2:
            pen.circle((x, y), size, colour)
        else:
            pen.text((x, y), str(rng.integers(-20, 20)), colour, font_size=size + 6)
    try:
        plot = read_plot(image)
    except ReasonerError as error:
        assert error.code in ("no_plot", "several_plots", "unreadable_scale", "nonlinear_axis")
    else:
        assert not plot.x_axis.scale_from or plot.x_axis.tolerance > 0
        assert all(np.isfinite([marker.x, marker.y]).all() for marker in plot.markers)


def shrunk_grid(chart, step, *, numbered=True, dashes="-"):
    """Eleven grid lines each way, with digits under four pixels high."""

    def fill(axes):
        ticks = step * np.arange(-5, 6)
        texts = [f"{tick:g}" if tick and numbered else "" for tick in ticks]
        axes.set_xticks(ticks, texts, size=7)
        axes.set_yticks(ticks, texts, size=7)
        axes.grid(True, alpha=0.4, linestyle=dashes)

    return chart(fill, size=(5, 5), centred=True).resize((250, 250), Image.Resampling.LANCZOS)


@pytest.mark.parametrize("step", [1, 2, 5, 10, 0.5])
def test_numbers_too_small_to_read_singly_give_their_own_step(chart, step):
    plot = read_plot(shrunk_grid(chart, step))
    for axis in (plot.x_axis, plot.y_axis):
        assert axis.tick_step == step
        assert axis.limits == pytest.approx((-5 * step, 5 * step), rel=0.03)


@pytest.mark.parametrize("dashes", ["-", "--"])
def test_tick_marks_and_dashes_are_not_taken_for_small_numbers(chart, dashes):
    plot = read_plot(shrunk_grid(chart, 2, numbered=False, dashes=dashes))
    assert not plot.x_axis.has_scale
    assert not plot.y_axis.has_scale
