from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import reasoner
from reasoner.adapters import check_scene, overlay
from reasoner.adapters.plane.drawing import Curve, Dot, Figure, render

GRID = Path(__file__).parents[2] / "examples" / "grid.png"
DISTANCE = "What is the distance between A and B?"
IN_WORDS = "Find the distance between (0, 0) and (1, 1)"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (f"<image>\n{IN_WORDS}. Think step by step, and put your final answer in \\boxed{{}}.", "sqrt(2)"),
        (f'{IN_WORDS}.\nAnswer field: set "answer" to a number.\nExample JSON:\n{{"answer": 3}}', "sqrt(2)"),
        (f"Question: {IN_WORDS}. Answer with a single number.\nAnswer:", "sqrt(2)"),
        (f"{IN_WORDS}, rounded to three decimal places.", "1.414"),
        (f"{IN_WORDS}. Round your answer to the nearest tenth.", "1.4"),
        (f'{IN_WORDS}.\nAnswer field: set "answer" to the distance rounded to 2 decimals.', "1.41"),
    ],
)
def test_instructions_are_set_aside_and_rounding_is_obeyed(question, answer):
    assert reasoner.ask(question).answer == answer


@pytest.mark.parametrize("question", ["", "<image>", None, "x" * 20_000, f"{IN_WORDS}. Answer with its square root."])
def test_a_question_that_cannot_be_read_is_an_error(question):
    with pytest.raises(reasoner.QuestionError):
        reasoner.ask(question)


def test_boxes_from_a_region_are_in_the_whole_pictures_pixels():
    with Image.open(GRID) as grid:
        page = Image.new("RGB", (grid.width + 300, grid.height + 100), "white")
        page.paste(grid, (300, 100))
    alone, within = reasoner.read(DISTANCE, GRID), reasoner.read(DISTANCE, page, region=(300, 100, *page.size))
    shifts = [np.subtract(b.source.box, a.source.box) for a, b in zip(alone, within, strict=True) if a.source.box]
    assert shifts
    assert np.allclose(shifts, (300, 100, 300, 100))


def test_the_time_limit_covers_reading_in_a_worker_thread():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(reasoner.ask, DISTANCE, GRID, timeout=1e-4).result().status is reasoner.Status.UNKNOWN


def test_the_overlay_marks_a_conflict_in_red():
    def red_pixels(question):
        with Image.open(GRID) as grid:
            drawn = overlay(reasoner.ask(question, grid), grid).crop((0, 0, *grid.size))
        return (np.asarray(drawn) == (213, 0, 0)).all(axis=2).sum()

    assert red_pixels(f"The distance between A and B is 9. {DISTANCE}") > 0 == red_pixels(DISTANCE)


@pytest.mark.parametrize("scene", ["plane", "abacus", "ledger"])
def test_the_built_in_scenes_pass_the_check_that_plug_ins_must(scene):
    assert check_scene(scene, examples=2) is None


@pytest.mark.parametrize("shape", [(1, 1), (3, 20_000), (20_000, 3), (17, 900), (300, 300)], ids=str)
@pytest.mark.parametrize(
    "question",
    [DISTANCE, "What number does the abacus show?", "What is the sum of the digits?", "Is there a path in the maze?"],
)
def test_every_scene_refuses_noise_of_any_shape(question, shape):
    with pytest.raises(reasoner.ReasonerError):
        reasoner.ask(question, np.random.default_rng(0).integers(0, 255, shape, dtype=np.uint8))


def test_a_named_dot_off_the_curve_is_not_passed_over():
    picture = render(Figure((-5, 5, -8, 8), [Curve(lambda x: x * x - 4), Dot(3.5, -5, "T(3.5, -5)")]))
    with pytest.raises(reasoner.ImageError):
        reasoner.ask("The graph shows a monic parabola with roots -2 and 2. Find p(1).", picture)
