"""Scales on matplotlib charts with random fonts, sizes, tick formats and ranges. None may be read wrongly."""

from __future__ import annotations

import io
import math
import warnings
from collections import Counter
from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any, NamedTuple

import numpy as np
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import FuncFormatter
from PIL import Image

from reasoner import ImageError
from reasoner.perception import read_plot
from reasoner.perception.text._training.fonts import Face, installed_families

from .timing import QUICK

CHARTS = 4 if QUICK else 2000
FIRST_SEED = 14_000_000
THEMES = ("default",) * 4 + ("ggplot", "bmh", "classic", "dark_background", "seaborn-v0_8", "seaborn-v0_8-whitegrid")
# A scale is wrong if it misplaces a corner of the plot by this share of the plot.
WRONG_SHARE = 0.02


class Chart(NamedTuple):
    """`corners` and `points` are rows of (x, y, column, row)."""

    image: Image.Image
    corners: Any
    points: Any


@cache
def _families() -> list[list[Face]]:
    upright = ([face for face in faces if not face.is_slanted] for faces in installed_families().values())
    return [faces for faces in upright if faces]


def _ticks(random: Random, most: int, face: Face) -> tuple[list[float], Callable[[float], str]]:
    """Return an axis' ticks, and how it prints them."""
    kind = random.choices(
        ("plain", "fixed", "money", "percent", "short", "unit", "comma", "pi"), (9, 4, 2, 2, 1, 1, 1, 1)
    )[0]
    powers = {"short": (3, 7), "money": (0, 3), "percent": (0, 1), "fixed": (-2, 0), "comma": (-1, 3)}
    step = random.choice((1, 1, 2, 2, 2.5, 5, 5)) * 10.0 ** random.randint(*powers.get(kind, (-2, 3)))
    count = random.randint(4, most)
    first = random.choice((0, -random.randrange(count), -random.randrange(count), random.randint(-12, 20)))
    minus, unit = random.choice(sorted({"-", "−"} & face.symbols)), random.choice(("s", " s", " cm", " kg", "m", " V"))
    # In a font of capitals, metres would be printed as millions.
    unit = unit if face.has_lower_case or unit != "m" else " V"
    sign = random.choice(sorted({"$", "€", "£"} & face.symbols) or [""])
    if kind == "pi" and "π" in face.symbols:
        step, first = math.pi, min(first, 0)
    places = len(f"{step:.6f}".rstrip("0").partition(".")[2]) + (
        kind == "fixed" and step >= 0.1 and random.random() < 0.4
    )

    def printed(value: float) -> str:
        size = abs(value)
        text = f"{size:.{places}f}"
        if step == math.pi:
            text = {0: "0", 1: "π"}.get(round(size / step), f"{size / step:.0f}π")
        elif kind == "short" and size:
            text = f"{size / 1e6:g}M" if size >= 1e6 else f"{size / 1e3:g}k"
        elif kind == "comma":
            text = text.replace(".", ",") if places else f"{size:,.0f}"
        text = {"money": sign + text, "percent": text + "%", "unit": text + unit}.get(kind, text)
        return (minus if value < 0 else "") + text

    return [step * (first + at) for at in range(count)], printed


def chart(seed: int) -> Chart:
    random = Random(seed)
    face, dpi, size = random.choice(random.choice(_families())), random.randint(72, 150), random.uniform(8, 14)
    inches = random.uniform(4.5, 8), random.uniform(3.5, 6)
    with style.context(random.choice(THEMES)), warnings.catch_warnings(action="ignore"):
        figure = Figure(inches, dpi)
        axes = figure.add_axes((0.2, 0.14, 0.72, 0.78))
        is_sideways = random.random() < 0.08
        limits = []
        for axis, length in zip((axes.xaxis, axes.yaxis), inches, strict=True):
            is_flat = axis is axes.xaxis or is_sideways
            ticks, printed = _ticks(random, 11, face)
            room = (
                0.72 * 72 * length / (size * (0.7 * max(len(printed(tick)) for tick in ticks) + 1 if is_flat else 1.5))
            )
            ticks = ticks[: max(int(room), 3)]
            axis.set_ticks(ticks)
            axis.set_major_formatter(
                FuncFormatter(lambda value, _, printed=printed: printed(value).replace("$", r"\$"))
            )
            spare = random.choice((0, 0.3, 0.5)) * (ticks[1] - ticks[0])
            limits.append((ticks[0] - spare, ticks[-1] + spare))
        axes.set(xlim=limits[0], ylim=limits[1])
        axes.grid(random.random() < 0.6)
        axes.tick_params(direction=random.choice(("in", "out", "out")), pad=random.uniform(1.5, 5))
        for label in (*axes.get_xticklabels(), *axes.get_yticklabels()):
            label.set_fontproperties(FontProperties(fname=face.path, size=size))
        for label in axes.get_yticklabels() if is_sideways else ():
            label.set(rotation=90, verticalalignment="center")
        shares = np.array([(0.12 + 0.19 * at + random.uniform(0, 0.05), random.uniform(0.08, 0.92)) for at in range(5)])
        lows, spans = np.array(limits)[:, 0], np.ptp(limits, axis=1)
        axes.plot(*(lows + shares * spans).T, "o", color=f"C{random.randrange(4)}", ms=random.uniform(6, 9))
        file = io.BytesIO()
        figure.savefig(file, format="png", dpi=dpi)
    image = Image.open(file).convert("RGB")

    def placed(values: Any) -> Any:
        columns, heights = axes.transData.transform(values).T
        return np.column_stack([values, columns - 0.5, image.height - heights - 0.5])

    return Chart(image, placed(np.array(limits).T), placed(lows + shares * spans))


def judged(drawn: Chart) -> Counter[str]:
    """Count the chart as read, wrong or declined, and its markers' coordinates as inside their intervals or not."""
    try:
        plot = read_plot(drawn.image)
    except ImageError:
        return Counter(declined=1)
    if not (plot.x_axis.has_scale and plot.y_axis.has_scale):
        return Counter(declined=1)
    found = np.column_stack(plot.to_data(*drawn.corners[:, 2:].T))
    if (abs(found - drawn.corners[:, :2]) > WRONG_SHARE * np.ptp(drawn.corners[:, :2], axis=0)).any():
        return Counter(wrong=1)
    tally = Counter(read=1)
    for marker in plot.markers:
        for x, y, *pixel in drawn.points:
            if math.dist(marker.pixel, pixel) < marker.box[2] - marker.box[0]:
                holds = abs(marker.x - x) <= marker.x_tolerance and abs(marker.y - y) <= marker.y_tolerance
                tally["inside" if holds else "outside"] += 1
    return tally


class Scales:
    timeout = 1800

    def setup_cache(self) -> Counter[str]:
        return sum((judged(chart(seed)) for seed in range(FIRST_SEED, FIRST_SEED + CHARTS)), Counter())

    def track_wrong_scales(self, tally: Counter[str]) -> int:
        return tally["wrong"]

    def track_share_read(self, tally: Counter[str]) -> float:
        return tally["read"] / CHARTS

    def track_share_of_intervals_that_hold(self, tally: Counter[str]) -> float:
        return tally["inside"] / (tally["inside"] + tally["outside"])
