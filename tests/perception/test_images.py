import io
import random
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw

import reasoner
from reasoner.perception import load_image


@pytest.fixture(scope="module")
def drawn():
    image = Image.new("RGB", (64, 48), "white")
    ImageDraw.Draw(image).rectangle((8, 8, 23, 39), fill="black")
    return image


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def sideways(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(image.rotate(90, expand=True), "JPEG", exif=exif)


def on_nothing(image):
    ink = Image.new("RGBA", image.size, "black")
    ink.putalpha(image.convert("L").point(lambda level: 255 - level))
    return saved(ink, "PNG")


FORMS = {
    "png": lambda image: saved(image, "PNG"),
    "open file": lambda image: io.BytesIO(saved(image, "PNG")),
    "cmyk jpeg": lambda image: saved(image.convert("CMYK"), "JPEG"),
    "webp": lambda image: saved(image, "WEBP"),
    "tiff": lambda image: saved(image, "TIFF"),
    "palette": lambda image: saved(image.convert("P"), "PNG"),
    "one bit": lambda image: saved(image.convert("1"), "PNG"),
    "16 bit": lambda image: saved(Image.fromarray(np.asarray(image.convert("L"), np.uint16) * 257), "PNG"),
    "transparent": on_nothing,
    "exif": sideways,
    "pillow": lambda image: image.convert("L"),
    "floats": lambda image: np.asarray(image) / 255,
    "booleans": lambda image: np.asarray(image.convert("L")) > 0,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_upright_pixels(form, drawn):
    assert np.abs(load_image(FORMS[form](drawn)).rgb.astype(int) - np.asarray(drawn)).mean() < 3


def test_light_ink_on_nothing_is_put_on_a_dark_page():
    ink = Image.new("RGBA", (40, 40), (0, 0, 0, 0))
    ImageDraw.Draw(ink).line((0, 20, 40, 20), fill="white", width=2)
    assert set(np.unique(load_image(ink).grey)) == {0, 255}


def claiming_size(png, side):
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda png: b"", "is empty"),
        (lambda png: png[: len(png) // 2], "truncated or damaged"),
        (lambda png: claiming_size(png, 9_000), "too large"),
        (lambda png: claiming_size(png, 100_000), "too large"),
        (lambda png: b"\0\0\0\x18ftypheic" + png, "HEIC"),
        (lambda png: b"%PDF-1.7", "PDF"),
        (lambda png: b"just words", "not an image"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(damage, words, drawn, tmp_path):
    (tmp_path / "bad.png").write_bytes(damage(saved(drawn, "PNG")))
    with pytest.raises(reasoner.ImageError, match=f"bad.png .*{words}"):
        reasoner.ask("What are the coordinates of A?", tmp_path / "bad.png")


@pytest.mark.parametrize("image", ["no/such.png", 7, np.zeros((0, 4)), np.zeros(5), np.full((4, 4), np.nan)])
def test_what_is_no_image_is_refused(image):
    with pytest.raises(reasoner.ImageError):
        load_image(image)


@pytest.mark.parametrize("region", [(70, 0, 90, 10), (10, 10, 5, 20), (1, 2, 3), "left"])
def test_a_bad_region_is_refused(region, drawn):
    with pytest.raises(reasoner.ImageError, match="region"):
        load_image(drawn, region)


@pytest.mark.filterwarnings("ignore")
def test_damaged_bytes_give_pixels_or_an_error_of_ours(drawn):
    rng, refused = random.Random(0), 0
    originals = [saved(drawn, kind) for kind in ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP")] + [sideways(drawn)]
    for _ in range(500):
        data = bytearray(rng.choice(originals))
        for _ in range(3):
            data[rng.randrange(min(len(data), 200))] = rng.randrange(256)
        try:
            assert load_image(bytes(data)).rgb.shape[2] == 3
        except reasoner.ImageError:
            refused += 1
    assert 0 < refused < 500
