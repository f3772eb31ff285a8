"""The built-in text reader beside Tesseract, on tick labels."""

import shutil

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from reasoner.perception.text import crop_around, read_text

from .timing import ratio

TICKS = [str(number) for number in (*range(-15, 15), *range(-500, 500, 100))] + [
    f"{half + 0.5}" for half in range(-5, 5)
]


def tick_crops(height):
    """In Pillow's own font, which the reader was not trained on. `height` is the digits', in pixels."""
    font, crops = ImageFont.load_default(height / 0.7), []
    for text in TICKS:
        image = Image.new("L", (8 * height, 4 * height), 255)
        draw = ImageDraw.Draw(image)
        draw.text((height, height), text, 0, font)
        crops.append(crop_around(np.asarray(image), draw.textbbox((height, height), text, font)))
    return crops


class Ticks:
    params = (1, 10)
    param_names = ("times fifty crops",)

    def setup(self, times):
        self.crops = tick_crops(10) * times
        read_text(self.crops[:1])

    def time_read(self, times):
        read_text(self.crops)


class Exactness:
    params = (("builtin", "tesseract"), (7, 10, 14))
    param_names = ("engine", "height")
    unit = "share"

    def track_read_exactly(self, engine, height):
        if engine == "tesseract" and not shutil.which("tesseract"):
            return float("nan")
        readings = read_text(tick_crops(height), engine=engine)
        return float(np.mean([reading.text == text for reading, text in zip(readings, TICKS, strict=True)]))


def track_text_over_tesseract():
    if not shutil.which("tesseract"):
        return float("nan")
    crops = tick_crops(10)
    return ratio(lambda: read_text(crops), lambda: read_text(crops, engine="tesseract"), repeat=3)


track_text_over_tesseract.unit = "ratio"
