"""Training crops: rendered text among grid lines, curves, dots and neighbours, then blurred, noised and compressed."""

from __future__ import annotations

import io
import math
from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from reasoner.perception.text._reading import OTHER
from reasoner.perception.text._training.fonts import COMMON, Face
from reasoner.perception.text._training.strings import random_markup, truth_of
from reasoner.perception.text._training.typesetting import Typesetter

Crop = NDArray[np.uint8]
_CROPS_A_RENDERING = 3
_SHARE_WITHOUT_TEXT = 0.07
_SHARE_SIDEWAYS = 0.04  # of the numbers
_SMOOTHING = 3  # clutter is drawn this much larger and shrunk, because Pillow draws no soft edges


def crops(families: Mapping[str, Sequence[Face]], spares: Sequence[Face], seed: int) -> Iterator[tuple[Crop, str]]:
    """An endless run of crops, each with what it says."""
    random, noise = Random(seed), np.random.default_rng(seed)
    weights = [5 if name in COMMON else min(len(faces), 4) ** 0.5 for name, faces in families.items()]
    groups = list(families.values())
    neighbour = Image.new("L", (1, 1))
    while True:
        face, markup = random.choice(random.choices(groups, weights)[0]), random_markup(random)
        if (face.is_slanted and random.random() < 0.6) or (markup != markup.upper() and not face.has_lower_case):
            continue
        size = math.exp(random.uniform(math.log(7.5), math.log(28)))
        zoom = random.choice((1, 2, 3)) if size < 18 else 1  # at 1 the font's hinting shows
        mask = Typesetter(face, random.choice(spares), size * zoom, random).mask(markup)
        truth = truth_of(markup)
        if truth.lstrip("-").replace(".", "").isdigit() and truth != "1" and random.random() < _SHARE_SIDEWAYS:
            mask, truth = mask.rotate(90, expand=True), OTHER
        for _ in range(_CROPS_A_RENDERING):
            text = _distorted(mask, zoom, size, random)
            if random.random() < _SHARE_WITHOUT_TEXT:
                blank = Image.new("L", (min(text.width, 3 * text.height), text.height))
                shape = _solid_shape(size, random) if random.random() < 0.45 else blank
                yield _spoiled(_page(shape, blank, size, random), size, random, noise), ""
            else:
                yield _spoiled(_page(text, neighbour, size, random), size, random, noise), truth
        neighbour = text


def _solid_shape(size: float, random: Random) -> Image.Image:
    """A marker or an arrowhead, as large as a letter."""
    radius = size * _SMOOTHING * random.uniform(0.3, 0.6)
    layer = Image.new("L", (round(4 * radius),) * 2)
    draw, corners = ImageDraw.Draw(layer), random.choice((3, 3, 3, 4, 4, 20))
    turn = random.choice((0, 0, 270, 270, 90, 180, 45, random.randrange(360)))
    draw.regular_polygon((2 * radius, 2 * radius, radius), corners, 0, 255)
    if random.random() < 0.6:
        draw.line((2 * radius, 2 * radius, 2 * radius, radius * random.uniform(2.8, 3.5)), 255, round(radius / 4))
    slim = layer.resize((round(layer.width * random.uniform(0.65, 1)), layer.height))
    shape = slim.rotate(turn, Image.Resampling.BILINEAR, expand=True).reduce(_SMOOTHING)
    return shape.crop(shape.getbbox())


def _distorted(mask: Image.Image, zoom: int, size: float, random: Random) -> Image.Image:
    padded = mask.crop((-random.randint(1, 3), -random.randint(1, 3), mask.width + 3, mask.height + 3))
    if size * zoom > 19 and random.random() < 0.12:
        bolder = padded.filter(ImageFilter.MaxFilter(3))
        padded = Image.blend(padded, bolder, random.uniform(0.4, 1))
    elif size * zoom > 24 and random.random() < 0.15:
        padded = Image.blend(padded, padded.filter(ImageFilter.MinFilter(3)), random.uniform(0.4, 0.8))
    if random.random() < 0.12:
        padded = padded.rotate(random.gauss(0, 2), Image.Resampling.BILINEAR, expand=True)
    stretch = random.uniform(0.6 if size > 15 else 0.8, 1.25) if random.random() < 0.4 else 1
    shape = max(1, round(padded.width * stretch / zoom)), max(1, round(padded.height / zoom))
    scaled = padded.resize(shape, random.choice((Image.Resampling.BOX, Image.Resampling.LANCZOS)))
    return scaled.crop(scaled.point([0] * 40 + [255] * 216).getbbox())


def _page(text: Image.Image, neighbour: Image.Image, size: float, random: Random) -> Image.Image:
    """Light ink on dark paper: the reader takes polarity out before the network sees a crop."""
    height = max(text.height, 5)
    is_loose = random.random() < 0.27
    top, bottom = (
        round(height * random.uniform(0, 0.6) if is_loose else height * random.uniform(0.1, 0.26)) for _ in "tb"
    )
    left, right = (
        round(height * random.uniform(0, 1.0) if is_loose else height * random.uniform(0.05, 0.35)) for _ in "lr"
    )
    paper = random.randint(0, 90)
    ink = random.randint(paper + (50 if random.random() < 0.2 else 130), 255)
    page = Image.new("L", (text.width + left + right, height + top + bottom), paper)
    has_text = text.getbbox() is not None
    amount = random.choices((0, 1, 2, 3), (42, 35, 16, 7))[0] if has_text else random.randint(0, 3)
    strokes = [
        _clutter(page.size, (left, top, left + text.width, top + height), size, has_text, random) for _ in range(amount)
    ]
    covering = strokes.pop() if strokes and random.random() < 0.3 else None
    for stroke in strokes:
        strength = random.uniform(0.1, 0.5) if random.random() < 0.55 else random.uniform(0.5, 1.15)
        page.paste(min(255, round(paper + (ink - paper) * strength)), mask=stroke)
    if random.random() < 0.2:
        page.paste(
            ink, _neighbour_place(page.size, neighbour.size, (left, top, right, bottom), size, random), neighbour
        )
    if random.random() < 0.12:
        halo = text.crop((-2, -2, text.width + 2, text.height + 2)).filter(ImageFilter.MaxFilter(3))
        is_outlined = size > 11 and random.random() < 0.4
        page.paste(ink if is_outlined else random.randint(0, paper), (left - 2, top - 2), halo)
        ink = random.randint(paper, ink) if is_outlined else ink
    page.paste(ink, (left, top), text)
    if covering:
        page.paste(min(255, round(paper + (ink - paper) * random.uniform(0.3, 1.2))), mask=covering)
    if has_text and random.random() < 0.09:  # where a caller has erased a line
        page.paste(paper, mask=_clutter(page.size, (0, 0, *page.size), size * 0.8, True, random))
    return page


def _neighbour_place(
    page: tuple[int, int], shape: tuple[int, int], margins: tuple[int, int, int, int], size: float, random: Random
) -> tuple[int, int]:
    """Outside the text, and cut by the crop's edge so that no whole symbol shows."""
    left, top, right, bottom = (round(min(margin - 0.2 * size, random.uniform(0, 0.25) * size)) for margin in margins)
    x, y = random.randint(-shape[0] // 2, page[0] // 2), margins[1] + random.randint(-2, 2)
    return random.choice(((left - shape[0], y), (page[0] - right, y), (x, top - shape[1]), (x, page[1] - bottom)))


def _clutter(
    shape: tuple[int, int], text: tuple[int, int, int, int], size: float, has_text: bool, random: Random
) -> Image.Image:
    width, height = (side * _SMOOTHING for side in shape)
    left, top, right, bottom = (edge * _SMOOTHING for edge in text)
    layer = Image.new("L", (width, height))
    draw, em = ImageDraw.Draw(layer), size * _SMOOTHING
    thickness = max(2, round(em * random.uniform(0.04, 0.11)))
    x = random.choice((random.uniform(0, width), (left + right) / 2 + random.gauss(0, 0.1 * em)))
    y = random.choice((random.uniform(0, height), (top + bottom) / 2 + random.gauss(0, 0.1 * em)))
    kinds = {"upright": 19, "level": 18, "beside": 12, "under": 6, "curve": 21, "tick": 13, "marker": 8, "specks": 3}
    kind = random.choices(list(kinds), list(kinds.values()))[0]
    # A grid line or the frame that all but touches the text is the likeliest thing to pass for a digit.
    near = random.uniform(-0.03, 0.2) * em
    if kind == "beside":
        kind, x = "upright", random.choice((left - near, right + near))
    elif kind == "under":
        kind, y = "level", random.choice((top - near, bottom + near))
    if kind == "tick":
        gap = random.uniform(0, 0.3) * em
        ends = ((x, -em, x, top - gap), (x, bottom + gap, x, height + em), (right + gap, y, width + em, y))
        draw.line(random.choice(ends), 255, thickness)
    elif kind == "marker":
        radius = random.uniform(0.15, 0.5) * em
        if has_text:
            reach = radius * random.uniform(0.6, 1.4) + 0.1 * em
            x, y = random.choice(((left - reach, y), (right + reach, y), (x, top - reach), (x, bottom + reach)))
            radius = max(radius, 0.22 * em)
        corners = random.choice((3, 4, 20, 20, 20))
        draw.regular_polygon((x, y, radius), corners, random.choice((0, 45, 90, 180)), 255)
    elif kind == "specks":
        for _ in range(random.randint(1, 6)):
            x, y = (random.randrange(side) * _SMOOTHING for side in shape)
            draw.rectangle((x, y, x + _SMOOTHING - 1, y + _SMOOTHING - 1), 255)
    else:
        angle = {"upright": math.pi / 2, "level": 0.0}.get(kind, random.uniform(0.15, math.pi - 0.15))
        bend = random.gauss(0, 0.15) / em if kind == "curve" else 0
        if kind == "curve":
            thickness = max(2, round(em * random.uniform(0.06, 0.22)))
        _draw_path(draw, (x, y), angle, bend, width + height, thickness, em, random)
    return layer.reduce(_SMOOTHING)


def _draw_path(
    draw: ImageDraw.ImageDraw,
    through: tuple[float, float],
    angle: float,
    bend: float,
    reach: float,
    thickness: int,
    em: float,
    random: Random,
) -> None:
    is_dashed = random.random() < 0.22
    step = em * random.uniform(0.1, 0.3) if is_dashed else em / 3 if bend else reach
    along = np.arange(-reach, reach + step, step) + random.uniform(0, 0.1) * em
    points = complex(*through) + (along + 1j * bend * along**2) * np.exp(1j * angle)
    path = list(zip(points.real.tolist(), points.imag.tolist(), strict=True))
    dash = random.choice((1, 2))
    for part in (path[start : start + dash + 1] for start in range(0, len(path), dash + 1)) if is_dashed else [path]:
        draw.line(part, 255, thickness)


def _spoiled(page: Image.Image, size: float, random: Random, noise: np.random.Generator) -> Crop:
    if random.random() < 0.3:
        page = page.filter(ImageFilter.GaussianBlur(random.uniform(0.02, 0.065) * size))
    if random.random() < 0.2:
        grain = noise.normal(0, random.uniform(1, 10), (page.height, page.width))
        page = Image.fromarray(np.clip(np.asarray(page) + grain, 0, 255).astype(np.uint8))
    if random.random() < 0.35:
        file = io.BytesIO()
        page.save(file, "JPEG", quality=random.randint(25, 90))
        page = Image.open(file, formats=["JPEG"])
    return np.asarray(page)
