"""Makes the bundled digit model: python scripts/train_digits.py DATA

DATA holds MNIST's files (LeCun, Cortes and Burges) and usps.npz (AT&T; `x_train`, `y_train`, 16x16 bytes). Only the
training halves are read. Printed digits come from matplotlib's fonts. An eleventh class is all that is not one digit.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFont

from reasoner.perception.digits.centring import Ink, framed
from reasoner.perception.digits.handwriting import inked, written
from reasoner.perception.digits.mnist import load_mnist
from reasoner.perception.digits.reader import BUNDLED_MODEL, NOT_A_DIGIT
from reasoner.perception.digits.training import train

FONTS = ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSans-Oblique", "DejaVuSansMono", "DejaVuSerif", "DejaVuSerif-Bold",
         "STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic", "cmr10", "cmss10", "cmtt10")  # fmt: skip
# Letters such as O, l, S, Z, b and g are left out: handwritten digits look just like them.
NOT_DIGITS = "ACEFHKLMNPRUVWXYacdefhkmnprtuvwx+=#%&?*@$"
DRAWN, PRINTED, OF_EACH_OTHER_KIND = 4000, 3000, 1800


@cache
def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf"), size)


def printed(text: str, random: np.random.Generator) -> Ink:
    page = Image.new("L", (100, 100))
    ImageDraw.Draw(page).text((50, 50), text, 255, font(random.choice(FONTS), int(random.integers(14, 60))), "mm")
    return np.asarray(page, np.float32)


def touching(left: Ink, right: Ink) -> Ink:
    """Two digits, slid together until their ink meets."""
    width = left.shape[1]
    for shift in range(width, 0, -1):
        first, second = np.pad(left, ((0, 0), (0, shift))), np.pad(right, ((0, 0), (shift, 0)))
        if np.minimum(first, second).max() > 0.3:
            break
    return np.maximum(first, second)


def others(digits: Ink, random: np.random.Generator) -> Iterator[Ink]:
    for _ in range(OF_EACH_OTHER_KIND):
        yield touching(*digits[random.integers(len(digits), size=2)])
        yield touching(*(framed(written(digit, random)) for digit in random.integers(10, size=2)))
        yield printed(random.choice(list(NOT_DIGITS)), random)
        scribbles = [random.random((random.integers(3, 7), 2)) for _ in range(random.integers(2, 4))]
        page = Image.new("L", (60, 60))
        shape = ImageDraw.Draw(page).ellipse if random.random() < 0.5 else ImageDraw.Draw(page).rectangle
        shape((0, 0, int(random.integers(24, 50)), int(random.integers(5, 45))), 255)
        steep = all(np.ptp(stroke[:, 1]) > 0.2 for stroke in scribbles)
        yield inked(scribbles, 30, random.uniform(0.05, 0.12)) if steep else np.asarray(page, np.float32)


def examples(data: Path, random: np.random.Generator) -> Iterator[tuple[Ink, int]]:
    images, labels = load_mnist(data, "train")
    mnist = images / np.float32(255)
    yield from zip(mnist, labels, strict=True)
    with np.load(data / "usps.npz") as usps:
        yield from zip(usps["x_train"].astype(np.float32), usps["y_train"], strict=True)
    for digit in random.integers(10, size=DRAWN):
        yield written(digit, random, int(random.integers(14, 50)), random.uniform(0.05, 0.16)), digit
    for digit in random.integers(10, size=PRINTED):
        yield printed(str(digit), random), digit
    for ink in others(mnist, random):
        yield ink, NOT_A_DIGIT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-o", "--output", type=Path, default=BUNDLED_MODEL)
    options = parser.parse_args()
    inks, classes = zip(*examples(options.data, np.random.default_rng(options.seed)), strict=True)
    frames, labels = np.stack([framed(ink) for ink in inks])[:, None], torch.tensor(list(map(int, classes)))

    def loss(logits: torch.Tensor, rows: np.typing.NDArray[np.intp]) -> torch.Tensor:
        return torch.nn.functional.cross_entropy(logits[:, 0], labels[rows].to(logits.device))

    network = train(frames, loss, steps=options.steps, seed=options.seed, classes=NOT_A_DIGIT + 1)
    network.save(options.output)
    print(f"{options.output}: {dict(network.notes)}, {time.process_time():.0f} s of processor time")


if __name__ == "__main__":
    main()
