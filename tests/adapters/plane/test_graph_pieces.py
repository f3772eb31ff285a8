import io
from functools import cache

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont

import reasoner
from reasoner import ReasonerError
from reasoner.perception import load_image


def curve(axes, function, low, high, colour="C0", **look):
    x = np.linspace(low, high, 300)
    axes.plot(x, function(x) + 0 * x, color=colour, lw=2, **look)


def marks(axes, filled=(), hollow=()):
    for points, face in ((filled, "C0"), (hollow, "white")):
        for point in points:
            axes.plot(*point, "o", color="C0", mfc=face, ms=8, mew=1.5, zorder=5)


def jump(axes):
    curve(axes, lambda x: 2 * x + 5, -4, -1)
    curve(axes, lambda x: 2 - (x - 1) ** 2, -1, 3)
    marks(axes, [(-4, -3), (-1, -2), (3, -2)], [(-1, 3)])


def hole(axes):
    curve(axes, lambda x: 1 - x / 2, -7, 7)
    marks(axes, [(4, 3)], [(4, -1)])


def dots(axes):
    marks(axes, [(-4, 2), (-1, -3), (2, 0), (3, 2), (5, 4)])


def in_pi(function):
    def fill(axes):
        curve(axes, function, -7, 7)
        axes.set_xticks(np.pi * np.arange(-2, 3), ["-2π", "-π", "0", "π", "2π"])

    return fill


def tent(axes):
    axes.plot([-5, -2, 1, 3], [-4, 1, 4, -3], lw=1.5)
    for end in ((-5, -4), (3, -3)):
        axes.plot(*end, "o", color="C0", mfc="white", ms=9, mew=1.5)


def green_level(axes):
    curve(axes, lambda x: 3, -7, 7, "tab:green")


def vee(axes):
    curve(axes, lambda x: abs(x - 1) - 3, -7, 7)


def arc(axes):
    curve(axes, lambda x: (x - 1) ** 2 - 4, 0, 4)
    marks(axes, [(0, -3)], [(4, 5)])


def steps(axes):
    for x in (-3, -1, 1):
        curve(axes, lambda _, x=x: x + 4, x, x + 2)
        marks(axes, [(x, x + 4)], [(x + 2, x + 4)])


def wave(axes):
    curve(axes, lambda x: 3 * np.cos(np.pi * x / 2), -7, 7)


def decay(axes):
    curve(axes, lambda x: 2.0**-x + 1, -3, 7)


def stub(axes):
    curve(axes, lambda x: x**2 / 2 - 2, -3, 3)


def slope(axes):
    curve(axes, lambda x: x**2 - 1, -3, 3)
    axes.text(3, 3, "y = f'(x)", fontsize=12)


def pair(axes):
    curve(axes, lambda x: 2 * x - 3, -7, 7)
    curve(axes, lambda x: 3 - x, -7, 7, "tab:red")


def guide(axes):
    curve(axes, lambda x: x**2 - 4, -4, 4)
    curve(axes, lambda x: 1 - x**2, -4, 4, "tab:green", ls="--")


def see_through(axes):
    curve(axes, lambda x: x + 1, -7, 7)
    axes.plot(-3, -2, "o", color="C0", mfc="none", ms=9)


def thin_see_through(axes):
    axes.plot([-7, 7], [8, -6], color="C0", lw=1.2)
    axes.plot(3, -2, "o", color="C0", mfc="none", ms=9)


def constant(axes):
    curve(axes, lambda _: 2, -7, 7, "tab:red")


def parallels(axes):
    curve(axes, lambda x: x + 2, -7, 7)
    curve(axes, lambda x: x - 1, -7, 7, "tab:red")


def level_legend(axes):
    curve(axes, lambda x: x / 2 + 1, -7, 7, label="f")
    curve(axes, lambda x: -x / 2 - 3, -7, 7, "tab:red", label="g")
    axes.legend(ncols=2, loc="upper center")


def sparse_dashes(axes):
    curve(axes, lambda x: -2 * x, -7, 7, "black")
    curve(axes, lambda x: 3 * x - 5, -7, 7, "black", dashes=(4, 8))


def sparse_dots(axes):
    curve(axes, lambda x: 1 - x, -7, 7)
    curve(axes, lambda x: 2 * x + 4, -7, 7, "tab:red", dashes=(1, 4))


def short_keys(axes):
    curve(axes, lambda x: x / 2, -6, 2, label="f")
    curve(axes, lambda x: -x - 3, -6, 2, "tab:red", label="g")
    axes.legend(markerfirst=False, frameon=False, loc="upper right", handlelength=3)


def dark_grid(axes):
    axes.grid(True, color="0.35", lw=1.2)
    axes.plot([-4, 0, 3], [4, -3, 1], color="indigo", lw=2)
    axes.plot([-4, 3], [4, 1], "o", color="indigo", ms=8)


def wide_circle(axes):
    curve(axes, lambda x: 2 - x, -7, 7)
    axes.plot(3, -1, "o", color="C0", mfc="none", ms=18, mew=1.5)


def labelled_hole(axes):
    curve(axes, lambda x: 2 * x, -7, 7)
    marks(axes, hollow=[(1, 2)])
    axes.text(1.4, 1.4, "(1, 2)")


def marked_line(axes):
    curve(axes, lambda x: x / 2, -7, 7)
    marks(axes, hollow=[(-4, -2), (2, 1), (4, 2)])


def ray(axes):
    curve(axes, lambda x: x + 3, -1, 7)
    marks(axes, [(-1, 2)])


def ramp(axes):
    axes.spines[["left", "bottom"]].set_position("zero")
    axes.spines[["right", "top"]].set_visible(False)
    curve(axes, lambda x: np.maximum(2 * x + 4, 0), -7, 7, "black")


def stray_piece(axes):
    curve(axes, lambda x: -x, -7, 2)
    marks(axes, [(2, -2)])
    axes.plot([3, 4], [3, 4], "o-", color="C1", ms=8)


def bell(axes):
    curve(axes, lambda x: 5 / (1 + x**2 / 4), -7, 7)


def plateau(axes):
    curve(axes, lambda x: 5 * np.tanh(x / 4), -7, 7)


def keys_after(axes):
    curve(axes, lambda x: x + 1, -7, 7, label="f(x)")
    curve(axes, lambda x: -x - 3, -7, 7, "tab:red", label="g(x)")
    axes.legend(markerfirst=False, frameon=False, loc="upper right", bbox_to_anchor=(0.97, 1))


def black_names(axes):
    curve(axes, lambda x: x / 2 - 3, -7, 7, "black")
    curve(axes, lambda x: x / 3 + 3, -7, 7, "tab:red")
    axes.text(2.2, 4.3, "g(x)", fontsize=12)


def named(place, words):
    def fill(axes):
        curve(axes, lambda x: x - 2, -7, 7, label=words)
        {
            "title": axes.set_title,
            "side": axes.set_ylabel,
            "legend": lambda _: axes.legend(loc="lower right"),
            "label": lambda _: axes.text(1.2, 2.3, words, fontsize=12),
        }[place](words)

    return fill


@cache
def drawn(fill):
    figure = Figure(figsize=(5.5, 5))
    axes = figure.subplots()
    axes.set(xlim=(-6, 6), ylim=(-6, 6), xticks=range(-6, 7), yticks=range(-6, 7))
    axes.grid(True)
    fill(axes)
    figure.savefig(file := io.BytesIO())
    return load_image(file.getvalue())


@pytest.mark.parametrize(
    ("fill", "question", "answer"),
    [
        (jump, "Find f(-1).", "-2"),
        (jump, "Find f(-2) + f(1).", "3"),
        (jump, "Find f(f(-2)).", "2"),
        (jump, "Find f(5).", "undefined"),
        (jump, "What is the domain of the function?", "[-4, 3]"),
        (jump, "State the range of f.", "[-3, 3)"),
        (jump, "Solve f(x) = 1.", "{-2, 0, 2}"),
        (jump, "How many zeros does f have?", "3"),
        (jump, "What is the minimum value of f?", "-3"),
        (jump, "Is f continuous at x = -1?", "no"),
        (jump, "Is f continuous at x = 2?", "yes"),
        (jump, "Is the function continuous?", "no"),
        (jump, "Where is f discontinuous?", "{-1}"),
        (jump, "Where is f not continuous?", "{-1}"),
        (jump, "Find the points of discontinuity.", "{-1}"),
        (jump, "Does the graph pass through (-1, 3)?", "no"),
        (jump, "Where is f decreasing?", "(1, 3)"),
        (jump, "If f(-1) = 3, find f(1).", "CONFLICT"),
        (hole, "Find f(4).", "3"),
        (hole, "Solve f(x) = -1.", "{}"),
        (hole, "Solve f(x) = 3.", "{-4, 4}"),
        (hole, "Find the domain and range of f.", "(-oo, oo); (-oo, -1) U (-1, oo)"),
        (vee, "Find the x-intercepts of the graph.", "{-2, 4}"),
        (vee, "For what values of x is f(x) <= 0?", "[-2, 4]"),
        (vee, "Find the range of the function.", "[-3, oo)"),
        (vee, "Find the local minimum of f.", "(1, -3)"),
        (vee, "On what interval is the function increasing?", "(1, oo)"),
        (arc, "Find the zeros of the graph.", "{3}"),
        (arc, "Find the zeros of the parabola.", "{-1, 3}"),
        (arc, "Find the domain of the parabola.", "[0, 4)"),
        (arc, "Is 4 in the domain of f?", "no"),
        (arc, "Find the equation of the graph.", "(x - 3)*(x + 1)"),
        (steps, "Find the range of f.", "{1, 3, 5}"),
        (steps, "Solve f(x) = 3.", "[-1, 1)"),
        (wave, "Find f(2).", "-3"),
        (decay, "Find the domain of f.", "(-oo, oo)"),
        (stub, "The graph shows a quadratic f. Find f(10).", "48"),
        (stub, "Find the range of the parabola.", "[-2, oo)"),
        (stub, "Find the domain of the parabola.", "(-oo, oo)"),
        (pair, "Find the range of the blue line.", "(-oo, oo)"),
        (guide, "Where is the solid curve increasing?", "(0, oo)"),
        (pair, "Find the slope of the blue line.", "2"),
        (pair, "What is the y-intercept of the line drawn in red?", "(0, 3)"),
        (pair, "The graph of f is red and the graph of g is blue. Find f(1) - g(1).", "3"),
        (pair, "f is the blue line. Find f(4).", "5"),
        (pair, "Where does the red line meet the blue line?", "{(2, 1)}"),
        (guide, "Find the zeros of the dashed curve.", "{-1, 1}"),
        (guide, "Find the vertex of the green parabola.", "(0, 1)"),
        (see_through, "Find f(-3).", "undefined"),
        (thin_see_through, "Find f(3).", "undefined"),
        (level_legend, "Find g(2) - f(2).", "-6"),
        (parallels, "Find the x-intercept of the red line.", "(1, 0)"),
        (constant, "Find the y-intercept of the line.", "(0, 2)"),
        (constant, "Find f(3).", "2"),
        (sparse_dashes, "Find the point where the two lines intersect.", "(1, -2)"),
        (sparse_dots, "Find the point where the two lines intersect.", "(-1, 2)"),
        (short_keys, "Find the point where the two lines intersect.", "(-2, -1)"),
        (dark_grid, "What is the maximum value of f?", "4"),
        (labelled_hole, "Find f(2).", "4"),
        (ray, "Find the slope of the graph.", "1"),
        (ray, "Find the x-intercept of the line.", "(-3, 0)"),
        (bell, "Find f(4).", "1"),
        (keys_after, "Find g(1) - f(1).", "-6"),
        (black_names, "Find g(3).", "4"),
        (tent, "Find f(1).", "4"),
        (green_level, "Find f(1).", "3"),
        (dots, "Find f(-1).", "-3"),
        (dots, "Find f(f(3)).", "0"),
        (dots, "Find the domain of f.", "{-4, -1, 2, 3, 5}"),
        (dots, "What is the range of the function?", "{-3, 0, 2, 4}"),
        (dots, "For what values of x is f(x) = 2?", "{-4, 3}"),
        (dots, "What is the maximum value of f?", "4"),
        (in_pi(lambda x: 2 * x / np.pi - 1), "What is the slope of the line?", "2/pi"),
        (in_pi(lambda x: 2 - x / np.pi), "Find f(pi).", "1"),
        (in_pi(lambda x: 3 * x / np.pi + 3), "Find the zeros of f.", "{-pi}"),
    ],
)
def test_what_is_read_off_a_graph(fill, question, answer):
    assert reasoner.ask(question, drawn(fill)).answer == answer


@pytest.mark.parametrize(
    ("fill", "question", "reason"),
    [
        (jump, "What is the maximum value of f?", "open circle"),
        (jump, "Find the equation of the graph.", "only values"),
        (jump, "Find the sum of the zeros of f.", "only values"),
        (jump, "Is f continuous at x = 3?", "books differ"),
        (vee, "Find f(20).", "does not show"),
        (wave, "Find the zeros of the function.", "does not show"),
        (decay, "Find the range of f.", "does not show"),
        (stub, "Find f(10).", "not said to be a polynomial"),
        (stub, "Find the domain of f.", "does not show"),
        (slope, "Find f(2).", "labelled"),
        (slope, "How many local minima does f have?", "labelled"),
        (pair, "Find the slope of the green line.", "one green curve is needed"),
        (parallels, "Where do the two lines intersect?", "look parallel"),
        (constant, "Find the x-intercept of the line.", "looks level"),
        (see_through, "What is the solution of the system shown?", "only one was found"),
        (wide_circle, "Find f(3).", "may be a hole"),
        (labelled_hole, "Find f(1).", "may be a hole"),
        (labelled_hole, "Find the domain of f.", "may be a hole"),
        (hole, "Does the line pass through (4, -1)?", "may be a hole"),
        (marked_line, "Find f(2).", "may only mark points"),
        (ray, "Find the intercepts of the graph.", "not said to be a line"),
        (ramp, "Find the zeros of f.", "may lie on the x-axis"),
        (stray_piece, "Find the domain of f.", "another colour"),
        (plateau, "Find the range of f.", "does not show"),
        (dots, "Find f(1).", "no curve"),
        (dots, "Find the slope of the line.", "no curve"),
        (dots, "The graph shows a quadratic f. Find f(3).", "no curve"),
        (dots, "Is f continuous?", "no curve"),
        (in_pi(np.sin), "Find f(0).", "counts in π"),
        (arc, "Does the graph have a maximum value?", "cannot understand"),
        (pair, "y = 3x + k. Find k.", "more than one line"),
        (named("title", "Graph of f'(x)"), "Find f(3).", "labelled"),
        (named("side", "f'(x)"), "Find f(3).", "labelled"),
        (named("legend", "f'(x)"), "Find f(3).", "labelled"),
        (named("label", "y = g(x)"), "Find f(3).", "labelled"),
        (lambda axes: (marks(axes, [(1, 1)]), axes.plot(3, 2, "ro", ms=8)), "How many red points are there?", "colour"),
    ],
)
def test_what_a_graph_does_not_show_is_declined(fill, question, reason):
    with pytest.raises(ReasonerError, match=reason):
        reasoner.ask(question, drawn(fill))


def test_an_end_is_assumed_to_be_at_a_whole_number_only_if_that_is_allowed():
    assert reasoner.ask("Find f(-1).", drawn(jump)).assumptions
    with pytest.raises(ReasonerError, match="exactly enough"):
        reasoner.ask("Find f(-1).", drawn(jump), assume=False)


def test_two_lines_cross_as_exactly_as_they_are_drawn():
    def fill(axes):
        curve(axes, lambda x: 1.37 * x - 0.83, -7, 7)
        curve(axes, lambda x: 2.29 - 0.61 * x, -7, 7, "tab:red")

    result = reasoner.ask("Find the point where the two lines intersect.", drawn(fill))
    assert [float(part) for part in result.value] == pytest.approx([1.5758, 1.3288], abs=0.03)
    x = reasoner.ask("Find the x-coordinate of the point where the two lines intersect.", drawn(fill))
    low, high = x.bounds.inf, x.bounds.sup
    assert low < 1.5758 < high < low + 0.15


def test_the_minus_signs_along_an_axis_are_no_dashed_line():
    figure = Figure(figsize=(7, 7), dpi=100)
    axes = figure.subplots()
    axes.plot([-3, 4], [5, 2], lw=2)
    axes.set(xlim=(-8, 8), ylim=(-8, 8), xticks=range(-8, 9), yticks=range(-8, 9))
    axes.spines[["left", "bottom"]].set_position("zero")
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=12)
    axes.grid(color="0.9")
    figure.savefig(png := io.BytesIO(), format="png")
    assert reasoner.ask("Find the slope of the segment.", png.getvalue()).answer == "-3/7"


def test_the_look_that_tells_two_graphs_apart_is_never_passed_over():
    def fill(axes):
        curve(axes, lambda x: 3 - x**2, -7, 7)
        curve(axes, lambda x: 2 * x - 3, -7, 7, ls="--")

    assert reasoner.ask("What is the slope of the dashed line?", drawn(fill)).answer == "2"
    assert reasoner.ask("On the dashed graph, what is y when x = 2?", drawn(fill)).answer == "1"
    with pytest.raises(reasoner.QuestionError, match='which graph is meant by "thin"'):
        reasoner.ask("Find the zeros of the thin parabola.", drawn(fill))


@pytest.mark.parametrize(
    ("fill", "question", "answer"),
    [
        (see_through, "Which x-value is not in the domain of f?", "{-3}"),
        (tent, "Is f(3) defined?", "no"),
        (tent, "At what x does the function have a relative maximum?", "1"),
        (dots, "When is f(x) = 2?", "{-4, 3}"),
        (lambda axes: curve(axes, lambda x: 3 - 2 * x, -7, 7), "The graph shows y = mx + b. Find b.", "3"),
    ],
)
def test_more_ways_to_ask_about_a_graph(fill, question, answer):
    assert reasoner.ask(question, drawn(fill)).answer == answer


def test_a_toolbar_and_zoom_buttons_are_no_part_of_the_graph():
    picture = Image.new("RGB", (700, 720), "white")
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(13)

    def place(x, y):
        return 350 + 44 * x, 385 - 44 * y

    for at in range(-7, 8):
        (x, y), ink = place(at, at), "black" if at == 0 else "#c8c8c8"
        pen.line((x, 48, x, 720), ink), pen.line((0, y, 700, y), ink)
        if at:
            pen.text((x, 392), str(at), "black", font, "mt"), pen.text((343, y), str(at), "black", font, "rm")
    pen.rectangle((0, 0, 700, 47), "#ebebf5")
    pen.rounded_rectangle((610, 9, 684, 37), 4, "#6557d2"), pen.text((647, 23), "Share", "white", font, "mm")
    for top, sign in ((56, "+"), (86, "-")):
        pen.rounded_rectangle((662, top, 690, top + 27), 4, "#f0f0f0", "#909090")
        pen.text((676, top + 13), sign, "black", font, "mm")
    pen.line([place(-5, 3), place(-2, -2), place(3, 2)], "#2e7d32", 3)
    pen.circle(place(-5, 3), 6, "#2e7d32"), pen.circle(place(3, 2), 6, "white", "#2e7d32", 2)
    assert reasoner.ask("Find the domain of the function.", picture).answer == "[-5, 3)"
