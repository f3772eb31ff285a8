import math

import matplotlib
import pytest
from matplotlib.patches import Circle
from PIL import ImageDraw, ImageFont, ImageOps

import reasoner
from reasoner import ImageError, ReasonerError
from reasoner.perception import read_plot

WHERE = "What are the coordinates of Q?"


@pytest.fixture
def ticked(chart):
    """Q stands at x = 3, level with the fourth of the y-axis' labels."""

    def draw(labels, more=lambda axes: None, theme="default", **look):
        def fill(axes):
            axes.set(xlim=(0, 8), ylim=(0, len(labels) - 1), position=(0.2, 0.12, 0.68, 0.8))
            axes.set_yticks(range(len(labels)), [label.replace("$", r"\$") for label in labels], **look)
            axes.plot(3, 3, "o", ms=8)
            axes.annotate("Q", (3, 3), (7, 7), textcoords="offset points", fontsize=12)
            more(axes)

        return chart(fill, theme=theme)

    return draw


@pytest.mark.parametrize(
    ("labels", "y"),
    [
        ("$0|$25|$50|$75|$100", "75"),
        ("-£4|-£2|£0|£2|£4", "2"),
        ("10%|20%|30%|40%|50%", "40"),
        ("0|500k|1M|1.5M|2M", "1500000"),
        ("0 cm|5 cm|10 cm|15 cm|20 cm", "15"),
        ("10 000|20 000|30 000|40 000|50 000", "40000"),
        ("-π|0|π|2π|3π", "2*pi"),
        ("0,0|0,5|1,0|1,5|2,0", "3/2"),
    ],
)
def test_ticks_with_signs_units_and_factors(ticked, labels, y):
    assert reasoner.ask(WHERE, ticked(labels.split("|"))).answer == f"(3, {y})"


@pytest.mark.parametrize("size", [6, 6.5, 7, 8])
def test_a_small_decimal_point_is_never_lost(ticked, size):
    try:
        plot = read_plot(ticked(["1.0", "1.5", "2.0", "2.5", "3.0"], fontsize=size, fontweight="light"))
    except ImageError:
        assert size < 8
    else:
        assert plot.y_axis.tick_step == 0.5


def test_three_needless_places_may_be_thousands(ticked):
    with pytest.raises(ImageError, match="y-axis"):
        read_plot(ticked(["1.000", "2.000", "3.000", "4.000", "5.000"]))


def test_numbers_on_their_side(ticked):
    image = ticked(["-20", "-10", "0", "10", "20", "30"], rotation=90, va="center")
    assert reasoner.ask(WHERE, image).answer == "(3, 10)"


@pytest.mark.parametrize("grid", [False, True])
def test_a_tinted_panel_with_no_frame(ticked, grid):
    plot = read_plot(ticked(list("02468"), lambda axes: axes.grid(grid), "seaborn-v0_8"))
    assert (plot.markers[0].x, plot.markers[0].y) == pytest.approx((3, 6), abs=0.06)
    assert not plot.strokes.traces


def test_a_second_axis_is_declined_until_a_range_chooses(ticked):
    image = ticked(list("01234"), lambda axes: axes.twinx().set(ylim=(0, 800), position=axes.get_position()))
    with pytest.raises(ImageError, match="two y-axes") as caught:
        reasoner.ask(WHERE, image)
    assert caught.value.code == "several_scales"
    assert [reasoner.ask(WHERE, image, y_range=(0, top)).answer for top in (4, 800)] == ["(3, 3)", "(3, 600)"]


def test_the_same_numbers_on_both_sides_are_one_axis(ticked):
    assert reasoner.ask(WHERE, ticked(list("01234"), lambda axes: axes.tick_params(labelright=True))).answer == "(3, 3)"


def test_a_range_stands_in_for_numbers_but_never_contradicts_them(ticked):
    bare = ticked([""] * 5)
    assert reasoner.ask(WHERE, bare, y_range=(-10, 10)).answer == "(3, 5)"
    for options in ({"x_range": (0, 80)}, {"y_range": (1, 1)}, {"y_range": (0, math.nan)}, {"x_range": "08"}):
        with pytest.raises(ReasonerError) as caught:
            read_plot(bare, **options)
        assert caught.value.code == "bad_option"


def test_swapped_axes_are_declined(ticked):
    with pytest.raises(ImageError, match="level axis is y"):
        reasoner.ask(WHERE, ticked(list("02468"), lambda axes: axes.set(xlabel="y", ylabel="x")))


def test_a_border_round_the_chart_is_not_its_frame(ticked):
    image = ImageOps.expand(ticked(list("02468"), lambda axes: axes.grid(True)), 30, "white")
    ImageDraw.Draw(image).rectangle((4, 4, image.width - 5, image.height - 5), outline="grey")
    assert read_plot(image).x_axis.limits == pytest.approx((0, 8), abs=0.05)


@pytest.mark.parametrize("framed", [False, True])
def test_a_legend_holds_no_points(chart, framed):
    def fill(axes):
        axes.plot([1, 4, 6], [2, 1, 4], "o", label="cats")
        axes.plot([2, 7], [5, 2], "s", label="dogs")
        axes.set(xlim=(0, 8), ylim=(0, 8))
        axes.legend(frameon=framed, loc="upper right")

    assert reasoner.ask("How many points are shown?", chart(fill)).answer == "5"


def test_the_letters_i_and_j(lettered):
    assert (
        reasoner.ask("Find the midpoint of IJ.", lettered({"H": (-3, 3), "I": (1, 1), "J": (3, -5)})).answer
        == "(2, -2)"
    )


def test_the_only_two_points_are_the_closest(lettered):
    assert (
        reasoner.ask("Which two points are closest together?", lettered({"A": (1, 3), "B": (3, -5)})).answer
        == "A and B"
    )


def test_a_yes_or_no_is_not_estimated_when_nothing_may_be_assumed(lettered):
    image, question = lettered({"A": (-3, -3), "B": (1, 1), "C": (5, 5)}), "Are A, B and C collinear?"
    assert reasoner.ask(question, image).answer == "yes"
    with pytest.raises(ImageError):
        reasoner.ask(question, image, assume=False)


def test_the_last_digits_of_widely_set_numbers_are_no_scale(chart):
    def fill(axes):
        axes.set_xticks(range(5), [f"0 . {tenth}   V" for tenth in range(5)], family="monospace", size=8)
        axes.grid(True)

    try:
        assert read_plot(chart(fill)).x_axis.tick_step == pytest.approx(0.1)
    except ImageError as error:
        assert error.code == "unreadable_scale"


@pytest.mark.parametrize("labels", ["0|20x|40k|60x|80x|100x", "0M|10000M|20000M|30000M|40000M"])
def test_a_letter_that_may_be_a_factor_or_a_unit_is_declined(ticked, labels):
    with pytest.raises(ImageError, match="cannot be read"):
        read_plot(ticked(labels.split("|")))


def test_a_thumbnail_is_not_taken_for_a_plot_without_numbers(chart):
    def fill(axes):
        axes.plot([-4, 5], [-3, 6])
        axes.tick_params(length=0, labelsize=6)

    with pytest.raises(ImageError):
        read_plot(chart(fill, centred=True).resize((200, 172)))


def test_a_name_that_reads_upwards_is_the_y_axis_name(ticked):
    assert read_plot(ticked(list("01234"), lambda axes: axes.set_ylabel("depth"))).y_axis.name == "depth"


def test_a_reading_that_doubts_the_ink_is_not_overruled_by_another_way_to_cut_it(chart):
    def fill(axes):
        axes.set_xticks(range(6), ["-200", "-175", "-150", "-125", "-100", "-0 75"])

    with pytest.raises(ImageError, match="x-axis"):
        read_plot(chart(fill))


def test_a_point_too_faint_for_the_text_reader_is_a_refusal(chart):
    image = chart(lambda axes: axes.set_xticks(range(4), ["2 5", "3 0", "3 5", "4 0"], size=13))
    clean = read_plot(image)
    pen, row = ImageDraw.Draw(image), clean.box[3] + 21
    for value in (25, 30, 35, 40):
        column = round(clean.to_pixel(value, 0)[0])
        pen.line((column, row, column, row + 1), (205, 205, 205))
    assert clean.x_axis.tick_step == 5
    try:
        assert read_plot(image).x_axis.tick_step == 0.5
    except ImageError as error:
        assert error.code == "unreadable_scale"


@pytest.mark.parametrize("unit", [" cm", "  cm", "   cm"])
def test_a_unit_that_stands_apart_never_shifts_an_axis_without_ticks(chart, unit):
    def fill(axes):
        axes.set_xticks(range(0, 20, 5), [f"{value}{unit}" for value in range(0, 20, 5)], family="monospace", size=9)
        axes.set_xlim(-2, 17)
        axes.grid(False)

    try:
        axis = read_plot(chart(fill, theme="seaborn-v0_8", size=(8, 4))).x_axis
    except ImageError as error:
        assert (error.code, unit != " cm") == ("unreadable_scale", True)
    else:
        assert axis.limits == pytest.approx((-2, 17), abs=axis.tolerance)


def test_sideways_numbers_that_are_uneven_are_blamed_on_the_y_axis(ticked):
    with pytest.raises(ImageError, match=r"y-axis.*not evenly"):
        read_plot(ticked(["10", "20", "30", "50", "90", "200"], rotation=90, va="center"))


def test_seconds_are_no_powers_of_ten(ticked):
    assert reasoner.ask(WHERE, ticked(["-20 s", "-10 s", "0 s", "10 s", "20 s"])).answer == "(3, 10)"


def test_a_bare_panel_with_unreadable_numbers_is_still_a_plot(ticked):
    image = ticked(["1.000", "2.000", "3.000", "4.000", "5.000"], lambda axes: axes.grid(False), "seaborn-v0_8")
    with pytest.raises(ImageError, match="cannot be read"):
        read_plot(image)


def test_graph_paper_is_too_fine_to_round_to(chart):
    def fill(axes):
        axes.set(xlim=(0, 12), ylim=(0, 10), xticks=range(0, 13, 2), yticks=range(0, 11, 2))
        axes.set_xticks([at / 5 for at in range(61)], minor=True)
        axes.set_yticks([at / 5 for at in range(51)], minor=True)
        axes.grid(which="both", alpha=0.3)
        axes.add_patch(Circle((5, 6), 3, fill=False, lw=2))

    assert reasoner.ask("What is the radius of the circle?", chart(fill)).answer == "3"


@pytest.mark.parametrize(
    ("theme", "corners", "area"),
    [("seaborn-v0_8", [(2, 2), (9, 2), (9, 8), (2, 8)], "42"), ("default", [(1, 1), (9, 2), (4, 9)], "61/2")],
)
def test_a_filled_figure_is_neither_the_panel_nor_ink(chart, theme, corners, area):
    def fill(axes):
        axes.set(xlim=(0, 10), ylim=(0, 10), xticks=range(11), yticks=range(11))
        axes.fill(*zip(*corners, strict=True), fc=(0.1, 0.4, 0.7, 0.25), ec="C0", lw=1.5, zorder=3)
        for name, (x, y) in zip("JKLM", corners, strict=False):
            axes.plot(x, y, "o", color="C0", ms=7, zorder=4)
            axes.annotate(name, (x, y), (8 if x > 3 else -15, 7 if y > 3 else -15), textcoords="offset points")

    image = chart(fill, theme=theme)
    assert reasoner.ask(f"What is the area of {'JKLM'[: len(corners)]}?", image).answer == area
    assert not read_plot(image).doubts


def test_a_long_upright_side_is_no_axis(chart):
    def fill(axes):
        axes.set(xlim=(0, 10), ylim=(0, 10), xticks=range(11), yticks=range(11))
        axes.plot([2, 2, 8, 2], [2, 9, 3, 2], "k", lw=2)

    assert reasoner.ask("What is the area of the triangle?", chart(fill)).answer == "21"


@pytest.mark.parametrize("mark", [",", "."])
def test_beside_a_bare_zero_three_digits_after_a_mark_are_thousands(chart, mark):
    def fill(axes):
        axes.set(xlim=(0, 8), ylim=(0, 24_000))
        ticks = range(0, 24_001, 4000)
        axes.set_yticks(ticks, [f"{tick:,}".replace(",", mark) for tick in ticks])

    assert read_plot(chart(fill)).y_axis.tick_step == 4000


def test_a_label_in_line_with_the_only_two_numbers_does_not_hide_them(chart):
    def fill(axes):
        axes.set(xlim=(-2, 5), ylim=(-3, 4), xticks=[-1, 4], yticks=[-2, -1, 1, 2, 3])
        for x, label in ((1, "(a,0)"), (2.5, "(2a,0)")):
            axes.annotate(label, (x, 0), (0, -6), textcoords="offset points", va="top", ha="center", size=9)

    try:
        assert read_plot(chart(fill, centred=True)).x_axis.tick_step == 5
    except ImageError as error:
        assert error.code == "unreadable_scale"


def test_a_faint_point_between_old_style_digits_is_not_lost(chart):
    image = chart(lambda axes: axes.set(xlim=(0, 5), xticks=range(1, 5), xticklabels=[""] * 4))
    left, _, right, bottom = read_plot(image, x_range=(0, 5)).box
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(f"{matplotlib.get_data_path()}/fonts/ttf/cmmi10.ttf", 20)
    for at, (first, second) in enumerate(("35", "45", "55", "65"), 1):
        column, line = round(left + (right - left) * at / 5), bottom + 24
        pen.text((column - 1, line), first, "black", font, "rs")
        pen.text((column + 2, line), second, "black", font, "ls")
        pen.point((column, line - 1), (200, 200, 200))
    try:
        assert read_plot(image).x_axis.tick_step == 1
    except ImageError as error:
        assert error.code == "unreadable_scale"
