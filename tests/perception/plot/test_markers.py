import io

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageOps

from reasoner import ReasonerError
from reasoner.perception import load_image, read_plot

POINTS = {"A": (-5, 3), "B": (3, 0), "C": (2, -4), "D": (4, 5)}


def named(plot):
    for marker in plot.markers:
        assert abs(marker.x - round(marker.x)) <= marker.x_tolerance < 0.25
        assert abs(marker.y - round(marker.y)) <= marker.y_tolerance < 0.25
    return {marker.name: (round(marker.x), round(marker.y)) for marker in plot.markers}


def as_jpeg(image, quality):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file)


def scaled(image, factor):
    return image.resize((round(image.width * factor), round(image.height * factor)), Image.Resampling.LANCZOS)


@pytest.mark.parametrize(
    ("shape", "look"),
    [
        ("dot", {}),
        ("dot", {"theme": "dark_background", "centred": False}),
        ("ring", {"mfc": "white", "mew": 1.4}),
        ("square", {"marker": "s"}),
        ("diamond", {"marker": "D", "ms": 7}),
        ("cross", {"marker": "x", "mew": 1.5}),
    ],
)
def test_markers_of_every_shape_get_their_letters(lettered, shape, look):
    plot = read_plot(lettered(POINTS, **look))
    assert named(plot) == POINTS
    assert {marker.shape for marker in plot.markers} == {shape}
    assert not plot.doubts


@pytest.mark.parametrize(("shape", "marker"), [("plus", "+"), ("triangle", "^")])
def test_lone_plus_signs_and_triangles_are_markers(lettered, shape, marker):
    points = {"A": (-5, 3), "B": (3, 1)}
    plot = read_plot(lettered(points, marker=marker, ms=9))
    assert named(plot) == points
    assert {marker.shape for marker in plot.markers} == {shape}


@pytest.mark.parametrize(
    "change",
    [
        lambda image: scaled(image, 0.75),
        lambda image: scaled(image, 3.2),
        lambda image: ImageOps.expand(image, (400, 150, 90, 300), "grey"),
        lambda image: image.convert("L"),
        lambda image: as_jpeg(image, 60),
    ],
)
def test_size_margin_and_format_change_nothing(lettered, change):
    assert named(read_plot(change(lettered(POINTS)))) == POINTS


@pytest.mark.parametrize("degrees", [-4, 1.5])
def test_a_tilted_scan_is_straightened_and_boxes_stay_in_its_own_pixels(lettered, degrees):
    scan = lettered(POINTS).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    plot = read_plot(scan)
    assert named(plot) == POINTS
    for marker in plot.markers:
        x0, y0, x1, y1 = marker.box
        assert scan.getpixel(((x0 + x1) // 2, (y0 + y1) // 2)) == pytest.approx(marker.colour, abs=12)


@pytest.mark.parametrize("harm", [1, 2, 3])
def test_damage_leads_to_refusal_or_doubt_and_never_to_a_wrong_reading(lettered, harm):
    image = lettered(POINTS)
    noisy = np.asarray(image) + np.random.default_rng(0).normal(0, 12 * harm, (image.height, image.width, 3))
    blurred = image.filter(ImageFilter.GaussianBlur(0.9 * harm))
    for damaged in (blurred, scaled(image, 0.7 - 0.14 * harm), noisy.clip(0, 255).astype(np.uint8)):
        try:
            plot = read_plot(damaged)
        except ReasonerError:
            continue
        assert plot.x_axis.has_scale
        assert plot.y_axis.has_scale
        for marker in plot.markers:
            if marker.name and marker.label.confidence > 0.9:
                assert (round(marker.x), round(marker.y)) == POINTS[marker.name]


def test_coordinates_are_read_past_a_curve_and_arrowheads_are_no_markers(chart):
    labels = {(-2, 0): "(a, 0)", (0, -6): "(0, -6)", (3, 0): "(?, ?)"}

    def fill(axes):
        xs = np.linspace(-3, 4, 200)
        axes.plot(xs, (xs + 2) * (xs - 3), label="p(x)")
        axes.annotate("", (2, 5), (-1.5, 2), arrowprops={"arrowstyle": "-|>", "color": "C2", "lw": 1.5})
        axes.legend(loc="lower right")
        for point, label in labels.items():
            axes.plot(*point, "ko", zorder=5)
            axes.annotate(label, point, (6, 7), textcoords="offset points")

    plot = read_plot(chart(fill, centred=True))
    assert [marker.coordinates for marker in plot.markers] == [("a", "0"), ("0", "-6"), ("?", "?")]
    assert any("p(x)" in text.text for text in plot.texts), [(text.box, text.text) for text in plot.texts]


def test_a_clear_label_that_contradicts_its_place_is_kept_as_printed(lettered):
    (marker,) = read_plot(lettered({"(3, 5)": (3, 3)})).markers
    assert marker.coordinates == ("3", "5")
    assert round(marker.y) == 3


def test_a_letter_without_a_marker_is_a_doubt(lettered):
    plot = read_plot(lettered({"A": (-3, 3)}, alpha=0))
    assert not plot.markers
    assert [doubt.kind for doubt in plot.doubts] == ["label"]


def test_axes_have_names_and_a_picture_is_read_once(chart):
    def fill(axes):
        axes.set(xlim=(-4.5, 4.5), ylim=(-4.5, 4.5))
        axes.text(4.7, 0, "t", va="center", fontsize=12)
        axes.text(0, 4.8, "h", ha="center", fontsize=12)

    picture = load_image(chart(fill, centred=True))
    plot = read_plot(picture)
    assert (plot.x_axis.name, plot.y_axis.name) == ("t", "h")
    assert read_plot(picture) is plot


def test_a_crowded_plot_is_read_whole_or_declined_but_never_cut_short(chart):
    def lattice(count):
        return chart(lambda axes: axes.plot(*np.indices((count, count)).reshape(2, -1), "o", ms=5), size=(7, 6))

    assert len(read_plot(lattice(12)).markers) == 144
    with pytest.raises(ReasonerError, match="limit is 600"):
        read_plot(lattice(26))


def test_a_legend_of_one_row_in_the_middle_is_a_doubt(chart):
    def fill(axes):
        axes.plot([1, 2, 9], [2, 9, 8], "o", label="wells")
        axes.legend(frameon=False, loc="center")

    plot = read_plot(chart(fill))
    assert [round(marker.x) for marker in plot.markers] == [1, 2, 9]
    assert [doubt.kind for doubt in plot.doubts] == ["marker"]


def test_a_dot_that_covers_a_tick_number_is_not_lost(chart):
    def fill(axes):
        axes.set(xlim=(-6, 6), ylim=(-6, 6), xticks=range(-6, 7), yticks=range(-6, 7))
        axes.plot([2, -4], [3, -0.5], "ko", ms=6, zorder=5)

    plot = read_plot(chart(fill, centred=True))
    assert len(plot.markers) + len(plot.doubts) == 2


def test_bold_dashes_and_strokes_through_numbers_are_no_markers(chart):
    def fill(axes):
        axes.set(xlim=(-6, 6), ylim=(-6, 6), xticks=range(-6, 7), yticks=range(-6, 7))
        axes.plot([-5, 5], [4.5, 3.5], ":", lw=4, color="C2")
        axes.plot([-3.4, -2.9, 1.7, 2.3], [-4, 2, -5, 3], lw=2, color="C0")
        axes.plot(4, -3, "o", color="C3")

    plot = read_plot(chart(fill, centred=True))
    assert [(round(marker.x), round(marker.y)) for marker in plot.markers] == [(4, -3)]


def test_markers_are_found_on_the_corners_of_a_fill_and_under_a_line(chart):
    def fill(axes):
        axes.set(xlim=(0, 10), ylim=(0, 10))
        axes.fill([1, 4, 1], [1, 1, 6], color="C0", alpha=0.5)
        axes.plot([1, 4, 1], [1, 1, 6], "o", color="C1", ms=7)
        axes.plot([6, 8, 9], [2, 8, 4], "o", mec="C3", mfc="pink", ms=10)
        axes.plot([6, 8, 9], [2, 8, 4], color="C9", lw=2)

    found = {(round(marker.x), round(marker.y)) for marker in read_plot(chart(fill)).markers}
    assert found == {(1, 1), (4, 1), (1, 6), (6, 2), (8, 8), (9, 4)}


@pytest.mark.parametrize("seed", range(8))
def test_a_ring_that_its_line_nearly_fills_is_never_surely_a_dot(chart, seed):
    size, width, rim, slope = np.random.default_rng(seed).uniform((6, 1.5, 1.2, -2), (8, 2.6, 2, 2))

    def fill(axes):
        axes.set(xlim=(-6, 6), ylim=(-6, 6))
        axes.axline((1, 1), slope=slope, lw=width)
        axes.plot(1, 1, "o", color="C0", mfc="none", ms=size, mew=rim)

    plot = read_plot(chart(fill))
    assert plot.doubts or [marker.shape for marker in plot.markers] == ["ring"]


def test_a_grainy_picture_is_read(lettered):
    image = np.asarray(lettered(POINTS))
    grainy = image + np.random.default_rng(1).normal(0, 35, (*image.shape[:2], 1))
    assert named(read_plot(grainy.clip(0, 255).astype(np.uint8))) == POINTS


def test_a_round_letter_above_its_dot_is_no_ring(chart):
    def fill(axes):
        axes.set(xlim=(0, 10), ylim=(0, 10))
        for name, point in {"Q": (3, 4), "O": (7, 6)}.items():
            axes.plot(*point, "o", color="C3", ms=8)
            axes.annotate(name, point, (0, 8), textcoords="offset points", ha="center")

    assert [marker.name for marker in read_plot(chart(fill)).markers] == ["Q", "O"]


@pytest.mark.parametrize("size", [1.6, 2.0, 2.4])
def test_specks_of_points_are_all_found_or_leave_a_doubt(chart, size):
    def fill(axes):
        axes.set(xlim=(0, 10), ylim=(0, 10))
        axes.tick_params(labelsize=5)
        axes.plot(np.linspace(1, 9, 12), 5 + 4 * np.sin(np.arange(12)), "ko", ms=size, mew=0)

    plot = read_plot(chart(fill))
    assert len(plot.markers) in (0, 12) or plot.doubts
