"""Points and shapes in pictures that the project draws."""

import io
import shutil

import numpy as np
import pytest
from matplotlib.figure import Figure as Chart
from PIL import ImageDraw, ImageFont

import reasoner
from reasoner import Status
from reasoner.adapters.plane.drawing import Curve, Dot, Ellipse, Figure, Line, Polygon, Style, render, rendered
from reasoner.adapters.plane.scene import SCENE

THREE = [Dot(-4, 2, "A"), Dot(2, -6, "B"), Dot(5, 3, "C")]
CANDIDATES = [Dot(-4, 5, "A"), Dot(4, -5, "B"), Dot(-3, -6, "C"), Dot(6, 2, "D")]


def grid(items, **options):
    return render(Figure((-10, 10, -10, 10), items, equal=True, **options), Style(size=(680, 680), tick_gap=26))


@pytest.fixture(scope="module")
def three():
    return grid(THREE)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("List the coordinates of every point.", "A (-4, 2); B (2, -6); C (5, 3)"),
        ("How many points are plotted?", "3"),
        ("What is the area of triangle ABC?", "39"),
        ("If A moves 6 units right, what is its new distance from B?", "8"),
        ("Name the pair of points that are farthest apart, and give that distance.", "A and B; 10"),
        ("D is the midpoint of AB. How far is D from (-1, 0)?", "2"),
        ("Point A is at (-4, 3). Find AB.", "CONFLICT"),
    ],
)
def test_lettered_points(three, question, answer):
    assert reasoner.ask(question, three).answer == answer


def test_a_point_is_measured_and_its_grid_point_assumed(three):
    result = reasoner.ask("Where is A?", three)
    assert [fact.describe() for fact in result.assumptions] == ["A = (-4, 2)"]
    assert reasoner.ask("Where is A?", three, assume=False).status is Status.ESTIMATE


@pytest.mark.parametrize("question", ["How far is A from E?", "The distance from A to E is 5. Where is B?"])
def test_a_point_that_is_not_there_is_named(three, question):
    with pytest.raises(reasoner.ReasonerError, match="point E is not in the picture"):
        reasoner.ask(question, three)


def test_axes_without_numbers_leave_lengths_open():
    picture = grid(THREE, x_numbers=False, y_numbers=False)
    assert reasoner.ask("Find AB.", picture).status is Status.INCOMPLETE
    assert reasoner.ask("In which quadrant is A?", picture).answer == "II"


@pytest.mark.parametrize(
    ("items", "question", "answer"),
    [
        ([Polygon([(-5, -3), (4, -3), (6, 4), (-3, 4)])], "What is the polygon's area?", "63"),
        ([Polygon([(-5, -3), (4, -3), (6, 4), (-3, 4)])], "What kind of quadrilateral is shown?", "parallelogram"),
        ([Ellipse((2, -1), (4, 4))], "Write the equation of the circle.", "(x - 2)**2 + (y + 1)**2 = 16"),
        ([Ellipse((1, 2), (6, 3))], "Find the centre and the radii of the ellipse.", "(1, 2); (6, 3)"),
        ([Curve(lambda x: 5 * np.sin(x * 0.9))], "How many local maxima does the graph have?", "3"),
        (
            [
                Dot(-7, 2, "A"),
                Dot(-4, 8, "B"),
                Line([(-7, 2), (-4, 8)]),
                Line([(2, 2), (4, 6)]),
                Line([(2, -7), (8, -3)]),
            ],
            "How many other segments are parallel to AB?",
            "1",
        ),
        (
            [*CANDIDATES, Dot(2, 3, "P"), Line([(-8, -3), (-4, -4)], arrows=(False, True))],
            "Which lettered point is the image of P under the translation shown?",
            "D",
        ),
    ],
)
def test_shapes(items, question, answer):
    assert reasoner.ask(question, grid(items)).answer == answer


def test_no_candidate_that_fits_is_not_laid_on_the_problem():
    with pytest.raises(reasoner.ImageError):
        reasoner.ask("Which lettered point is the reflection of P in the x-axis?", grid([*CANDIDATES, Dot(2, 3, "P")]))


@pytest.mark.skipif(not shutil.which("tesseract"), reason="captions need Tesseract")
def test_a_caption_gives_the_move():
    picture = grid([*CANDIDATES, Dot(2, 3, "P")], caption="translate P by (2, -8)")
    result = reasoner.ask("Use the translation shown. Which candidate is P'?", picture)
    assert result.answer == "B"
    assert result.bbox is not None


@pytest.mark.parametrize(("verdict", "count"), [(Status.UNIQUE, 33), (Status.INCOMPLETE, 6), (Status.CONFLICT, 6)])
def test_generated_problems_are_answered_or_declined_but_never_wrong(verdict, count):
    examples = [SCENE.generate(seed, verdict) for seed in range(count) if seed % 3 != 2]
    right = 0
    for example in examples:
        try:
            answer = reasoner.ask(example.question, example.image, timeout=60).answer
        except reasoner.ReasonerError:
            continue
        assert answer == example.answer, example.question
        right += 1
    assert right >= 0.75 * len(examples)


def test_the_generator_repeats_itself():
    first, second = SCENE.generate(7), SCENE.generate(7)
    assert (first.question, first.image.tobytes()) == (second.question, second.image.tobytes())


def test_letters_name_corners_that_have_no_marker():
    corners = {"A": (-6, 3), "B": (6, 3), "C": (3, 8)}
    drawn = rendered(Figure((-10, 10, -10, 10), [Polygon(list(corners.values()))], equal=True), Style(size=(680, 680)))
    pen = ImageDraw.Draw(drawn.image)
    for (letter, corner), (right, down) in zip(corners.items(), ((-14, 10), (14, 10), (10, -14)), strict=True):
        x, y = drawn.to_pixel(*corner)
        pen.text((x + right, y + down), letter, "black", ImageFont.load_default(18), anchor="mm")
    assert reasoner.ask("Find the length of AB.", drawn.image).answer == "12"


def test_letters_that_stand_well_off_their_corners_name_them():
    chart = Chart((6, 6), 110)
    axes = chart.add_subplot(xlim=(-8, 8), ylim=(-8, 8))
    axes.grid(alpha=0.4)
    corners = {"P": (-5, -3), "Q": (3, -3), "R": (3, 5), "S": (-5, 5)}
    axes.fill(*zip(*corners.values(), strict=True), fill=False, edgecolor="tab:red", linewidth=2)
    for letter, (x, y) in corners.items():
        axes.text(x + 0.75 * np.sign(x), y + 0.75 * np.sign(y), letter, ha="center", va="center", fontsize=11)
    chart.savefig(file := io.BytesIO(), format="png")
    assert reasoner.ask("Where is R?", file.getvalue()).answer == "(3, 5)"
    assert reasoner.ask("Which vertex is opposite P?", file.getvalue()).answer == "R"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Does the line go through (2, 3)?", "yes"),
        ("Does the line go through (2, 4)?", "no"),
        ("Is this line parallel to y = 2x + 5?", "yes"),
        ("Find the equation of the line parallel to the one shown that passes through (0, 4).", "2*x + 4"),
    ],
)
def test_what_is_asked_of_the_line_is_asked_of_the_drawn_one(question, answer):
    assert reasoner.ask(question, grid([Curve(lambda x: 2 * x - 1)])).answer == answer


def test_a_circle_through_the_corners_of_a_drawn_shape():
    picture = grid([Polygon([(-3, -2), (5, -2), (5, 4), (-3, 4)])])
    assert reasoner.ask("A circle passes through all four vertices. Find its radius.", picture).answer == "5"
