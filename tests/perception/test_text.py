import itertools
import shutil
from collections import defaultdict

import numpy as np
import pytest
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont

from reasoner import ReasonerError
from reasoner.perception.text import Reading, crop_around, log_probabilities, read_caption, read_text
from reasoner.perception.text._reading import CLASSES

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


def printed(text, size=16, face="DejaVuSans", ink="black", paper="white", crossed=False):
    font = ImageFont.truetype(f"{get_data_path()}/fonts/ttf/{face}.ttf", size)
    image = Image.new("RGB", (size * (len(text) + 4), size * 4), paper)
    draw = ImageDraw.Draw(image)
    box = draw.textbbox((size, size), text, font)
    if crossed:
        draw.line([((box[0] + box[2]) // 2, 0), ((box[0] + box[2]) // 2, image.height)], "silver")
    draw.text((size, size), text, ink, font)
    return crop_around(np.asarray(image), box)


@pytest.mark.parametrize("face", ["DejaVuSans", "DejaVuSerif-Bold", "STIXGeneral"])
@pytest.mark.parametrize("size", [12, 18, 60])
def test_ticks_and_labels(face, size):
    texts = {"−3": "-3", "10": "10", "2.5": "2.5", "-400": "-400", "(0, −3)": "(0,-3)", "B": "B", "(?, ?)": "(?,?)"}
    readings = read_text([printed(text, size, face) for text in texts])
    assert [reading.text for reading in readings] == list(texts.values())


def test_one_strings_probability_is_the_same_alone_and_among_others():
    frames = np.random.default_rng(0).dirichlet(np.ones(CLASSES) / 5, 6)
    texts = ["", "1", "11", "121", "1111", "§"]
    alone = [Reading(frames).log_probability(text) for text in texts]
    assert alone == pytest.approx(log_probabilities([Reading(frames)], texts)[0])


def test_colours_polarity_and_grid_lines_do_not_matter():
    crops = [printed("-27", ink="gold", paper="navy"), printed("-27", crossed=True), printed("-27")[..., 0] / 255]
    assert [reading.text for reading in read_text(crops)] == ["-27"] * 3


def test_candidates_are_scored():
    [reading] = read_text([printed("−18")])
    assert reading.log_probability("− 18") == pytest.approx(np.log(reading.confidence))
    assert reading.among(["18", "-18", "-13"])["-18"] > 0.99
    assert reading.log_probability("§") == -60


def test_clutter_is_not_text():
    line = np.full((16, 24), 255, np.uint8)
    line[8] = 0
    readings = read_text([line, np.zeros((9, 9)), np.zeros((0, 4)), printed("7")])
    assert [reading.not_text > 0.5 for reading in readings] == [True, True, True, False]
    assert read_text([]) == []


def test_probabilities_agree_with_summing_every_path():
    symbols = len(read_text([printed("1")])[0]._frames[0])
    for seed in range(5):
        frames = np.zeros((5, symbols))
        frames[:, :3] = np.random.default_rng(seed).dirichlet([0.5] * 3, 5)
        sums = defaultdict(float)
        for path in itertools.product(range(3), repeat=5):
            text = "".join(str(code - 1) for code, _ in itertools.groupby(path) if code)
            sums[text] += frames[range(5), path].prod()
        reading = Reading(frames)
        assert np.exp(log_probabilities([reading], list(sums))[0]) == pytest.approx(list(sums.values()))
        assert reading.text == max(sums, key=sums.get)
        likely = {text: chance for text, chance in sums.items() if chance >= 0.01}
        assert {text: dict(reading.alternatives())[text] for text in likely} == pytest.approx(likely, abs=1e-3)


@pytest.mark.parametrize("crop", [np.zeros(5), np.full((9, 9), np.nan), np.array([["a"]])])
def test_bad_crops_are_named(crop):
    with pytest.raises(ReasonerError, match="crop"):
        read_text([crop])


@needs_tesseract
def test_tesseract_behind_the_same_interface():
    readings = read_text([printed("245", 24), printed("(3, 4)", 24)], engine="tesseract")
    assert [reading.text for reading in readings] == ["245", "(3,4)"]
    assert readings[0].log_probability("245") > readings[0].log_probability("246") > -60
    assert read_caption(printed("reflect across the line", ink="white", paper="black")) == "reflect across the line"


def test_without_tesseract_the_error_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ReasonerError, match="apt install tesseract-ocr"):
        read_caption(printed("words"))
    assert read_text([printed("12")])[0].text == "12"
