import io
import math
import threading

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from skimage.transform import ProjectiveTransform, warp
from threadpoolctl import threadpool_info, threadpool_limits

import reasoner
from reasoner.adapters.abacus.drawing import Design, read_out_picture
from reasoner.adapters.plane.drawing import Dot, Figure, Style, render
from reasoner.perception import load_image, read_plot
from reasoner.perception.digits.reader import read_digits

POINTS = {"A": (-4.3, 2.6), "B": (3.5, 4.2), "C": (1.7, -3.4)}
ON_A_DESK = [(130, 90), (900, 140), (950, 900), (70, 860)]
FILLING_THE_VIEW = [(-70, -90), (1060, -30), (1090, 1080), (-100, 1030)]


def photographed(image, corners, curl=0):
    """Return a JPEG of the page with these corners, under uneven light, and the map from the page to it."""
    page = np.asarray(image.convert("RGB"), np.float32)
    height, width = page.shape[:2]
    own = np.array([(0, 0), (width, 0), (width, height), (0, height)])
    terms = [
        row
        for (x, y), (u, v) in zip(own, corners, strict=True)
        for row in ([x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y])
    ]
    camera = ProjectiveTransform(np.append(np.linalg.solve(terms, np.ravel(corners)), 1).reshape(3, 3))

    def on_page(pixels):
        x, y = camera.inverse(pixels).T
        return np.column_stack([x, y + curl * np.sin(np.pi * x / width)])

    seen = warp(page, on_page, output_shape=(1000, 1000), cval=110, order=1, clip=False)
    light = np.linspace(0.95, 0.6, 1000)[:, None] * np.linspace(1, 0.85, 1000)
    noisy = seen * light[..., None] + np.random.default_rng(0).normal(0, 2, seen.shape)
    file = io.BytesIO()
    Image.fromarray(noisy.clip(0, 255).astype(np.uint8)).filter(ImageFilter.GaussianBlur(0.5)).save(
        file, "JPEG", quality=85
    )
    return file.getvalue(), camera


@pytest.mark.parametrize("corners", [ON_A_DESK, FILLING_THE_VIEW])
def test_points_keep_their_intervals_and_the_photographs_own_pixels(corners):
    drawn = render(Figure((-6, 6, -6, 6), tuple(Dot(*at, name) for name, at in POINTS.items()), equal=True), Style())
    page = ImageOps.expand(drawn, 70, "white")
    photograph, camera = photographed(page, corners)
    flat, plot = read_plot(page), read_plot(photograph)
    assert sorted(marker.name for marker in plot.markers) == list(POINTS)
    for marker in plot.markers:
        x, y = POINTS[marker.name]
        assert abs(marker.x - x) <= marker.x_tolerance < 0.15
        assert abs(marker.y - y) <= marker.y_tolerance < 0.15
        assert math.dist(marker.pixel, camera([flat.to_pixel(x, y)])[0]) < 2


def test_a_curled_page_is_straightened():
    drawn = render(Figure((-6, 6, -6, 6), tuple(Dot(*at, name) for name, at in POINTS.items()), equal=True), Style())
    plot = read_plot(photographed(ImageOps.expand(drawn, 70, "white"), ON_A_DESK, curl=7)[0])
    assert sorted(marker.name for marker in plot.markers) == list(POINTS)
    for marker in plot.markers:
        assert (marker.x, marker.y) == pytest.approx(POINTS[marker.name], abs=0.02)
        assert plot.to_pixel(marker.x, marker.y) == pytest.approx(marker.pixel, abs=0.01)


def test_an_abacus():
    board = read_out_picture(Design(pitch=32, travel=36, spacing=90), (6, 0, 4), [], 30)[0]
    page = ImageOps.pad(ImageOps.expand(board, 60, "white"), (800, 800), color="white")
    assert reasoner.ask("What number does the abacus show?", photographed(page, ON_A_DESK)[0]).answer == "604"


def test_a_row_of_digits_with_its_boxes():
    page = Image.new("RGB", (700, 600), "white")
    ImageDraw.Draw(page).text((180, 240), "7 3 0 5", "black", font_size=110)
    photograph, camera = photographed(page, ON_A_DESK)
    assert reasoner.ask("What number is written?", photograph).answer == "7305"
    flat, seen = (read_digits(load_image(one)).digits[0].box for one in (page, photograph))
    assert math.dist(camera([np.add(flat[:2], flat[2:]) / 2])[0], np.add(seen[:2], seen[2:]) / 2) < 6


def test_blas_has_one_thread_while_any_picture_is_read_and_its_own_number_afterwards():
    def counts(_=None):
        return {pool["num_threads"] for pool in threadpool_info() if "numpy" in pool["filepath"]}

    def reading_meanwhile(picture):
        other = threading.Thread(target=picture.remembered, args=(counts,))
        other.start()
        other.join()
        return counts()

    with threadpool_limits(2):
        before = counts()
        assert load_image(np.zeros((2, 2))).remembered(reading_meanwhile) == ({1} if before else set())
        assert counts() == before
