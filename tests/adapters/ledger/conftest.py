import math

import numpy as np
import pytest
from PIL import Image

from reasoner.perception.digits.centring import framed
from reasoner.perception.digits.handwriting import written


@pytest.fixture(scope="session")
def strip():
    """Draws digits as the contest does: light on black, a square each."""

    def draw(digits, seed=0):
        random = np.random.default_rng(seed)
        return (255 * np.hstack([framed(written(digit, random)) for digit in digits])).astype(np.uint8)

    return draw


@pytest.fixture(scope="session")
def contest(strip):
    """Fills a folder with strips, and returns their labels as the lines of a CSV file."""

    def fill(folder, count, seed=0):
        folder.mkdir(parents=True)
        lines = ["id,sum,product"]
        for number, digits in enumerate(np.random.default_rng(seed).integers(10, size=(count, 4)).tolist(), 1):
            Image.fromarray(strip(digits, seed * count + number)).save(folder / f"{number:06}.png")
            lines.append(f"{number:06},{sum(digits)},{math.prod(digits)}")
        return lines

    return fill
