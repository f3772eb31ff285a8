"""Crowded little plots in random styles, with their true markers, for the marker network to learn from."""

from __future__ import annotations

import cmath
import io
import math
import string
from functools import cache
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from reasoner.perception.plot.model import MarkerShape

Colour = tuple[int, ...]
# A place on a stroke, with the stroke's width, its colour and its course round there.
OnStroke = tuple[complex, float, Colour, list[complex]]
SIDE, RIM = 420, 22
STYLES, MARKERS_A_STYLE, STROKES, WORDS = 9, 5, 12, 30
# Corners, at a radius of 1.
OUTLINES: dict[str, list[complex]] = {
    "circle": [cmath.rect(1, math.tau * at / 20) for at in range(20)],
    "hexagon": [cmath.rect(1.08, math.tau * (at + 0.5) / 6) for at in range(6)],
    "square": [0.92 * corner for corner in (1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j)],
    "diamond": [1.28, 1.28j, -1.28, -1.28j],
    "triangle": [-1j, 1 + 1j, -1 + 1j],
}
KINDS = {"dot": 46, "ring": 28, "square": 6, "diamond": 6, "cross": 8, "plus": 3, "triangle": 3}
PHRASES = ("f(x)", "g(x)", "y = x + {n}", "y = {n}x - {n}", "p(x) + {n}", "{A}({n}, {n})", "({n}, 0)", "(0, {n})",
           "({n}, {n})", "(?, 0)", "(a, 0)", "{n}.{d}", "{d}0", "{d}00", "{n}", "{A}'", "{A}{d}", "{word}",
           "{word} {word}", "{A}{word}: {word}.", "{d}0°", "{d}%", "x", "y", "O", "o", "0", "{a}",
           "+", "-")  # fmt: skip


class Marker(NamedTuple):
    """`centre` is x + iy, in pixels whose centres are at whole numbers."""

    centre: complex
    radius: float
    shape: MarkerShape


@cache
def _font(path: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


class Scene:
    """Drawn `fine` times as large as it ends up, for smooth edges. `unit` is the height of a capital."""

    def __init__(self, seed: int, fonts: list[list[str]]) -> None:
        self.random = random = Random(seed)
        self.fine, self.unit = random.choice((1, 2, 3, 3, 3, 3)), self.between(3.2, 16)
        self.fine = max(self.fine, 2) if self.unit < 7 else self.fine
        self.faces = [random.choice(random.choice(fonts)) for _ in range(2)]
        self.is_dark = random.random() < 0.25
        self.paper = tuple(
            base + random.randint(0, swing) * (1 if self.is_dark else -1)
            for base, swing in [(random.randint(0, 40), 16) if self.is_dark else random.choice(((255, 0), (250, 22)))]
            * 3
        )
        self.black = self.mixed((255,) * 3 if self.is_dark else (0,) * 3, random.choice((1, random.uniform(0.6, 1))))
        self.inks = [self.black, *(self.colour() for _ in range(random.choice((0, 1, 1, 2, 4, 4))))]
        self.halo = random.choice((None,) * 10 + (self.paper, (255,) * 3))
        self.image = Image.new("RGB", (SIDE * self.fine,) * 2, self.paper)
        self.pen = ImageDraw.Draw(self.image, "RGBA")
        self.markers: list[Marker] = []
        self.origin = complex(round(random.uniform(0.3, 0.7) * SIDE), round(random.uniform(0.3, 0.7) * SIDE))
        self.origin += complex(random.random(), random.random()) * random.randint(0, 1)
        self.pitch = self.between(1.3, 5) * self.unit + 4

    def between(self, low: float, high: float) -> float:
        return math.exp(self.random.uniform(math.log(low), math.log(high)))

    def mixed(self, colour: Colour, share: float) -> Colour:
        return tuple(round(base + share * (part - base)) for base, part in zip(self.paper, colour, strict=True))

    def colour(self) -> Colour:
        while True:
            colour = tuple(self.random.randint(0, 255) for _ in range(3))
            if max(abs(part - base) for part, base in zip(colour, self.paper, strict=True)) > 90:
                return colour

    def anywhere(self) -> complex:
        return complex(self.random.uniform(RIM, SIDE - RIM), self.random.uniform(RIM, SIDE - RIM))

    def lattice(self, at: complex) -> complex:
        steps = (at - self.origin) / self.pitch
        return self.origin + self.pitch * complex(round(steps.real), round(steps.imag))

    def on_axis(self, at: complex) -> complex:
        at = self.lattice(at)
        places = complex(at.real, self.origin.imag), complex(self.origin.real, at.imag), self.origin
        return self.random.choices(places, (20, 20, 1))[0]

    def pixels(self, points: list[complex]) -> list[tuple[int, int]]:
        return [(math.floor((at.real + 0.5) * self.fine), math.floor((at.imag + 0.5) * self.fine)) for at in points]

    def line(self, points: list[complex], colour: Colour, width: float) -> None:
        self.pen.line(self.pixels(points), colour, max(round(width * self.fine), 1), "curve")

    def fill(self, corners: list[complex], colour: Colour, hole: list[complex] | None = None) -> None:
        """Fill a polygon to a fraction of a pixel, which Pillow's own cannot."""
        xs, ys = [at.real for at in corners], [at.imag for at in corners]
        left, top = (math.floor(min(part) * self.fine) - 1 for part in (xs, ys))
        side, zoom = math.ceil(max(max(xs) - min(xs), max(ys) - min(ys)) + 2) * self.fine + 2, 6 // self.fine
        mask = Image.new("L", (side * zoom,) * 2)
        for points, level in ((corners, (*colour, 255)[3]), (hole, 0)):
            if points:
                places = [((at + 0.5 + 0.5j) * self.fine - complex(left, top)) * zoom for at in points]
                ImageDraw.Draw(mask).polygon([(at.real, at.imag) for at in places], level)
        self.image.paste(colour[:3], (left, top), mask.reduce(zoom))

    def write(self, text: str, at: complex, colour: Colour, anchor: str = "mm", size: float = 1) -> None:
        font = _font(self.random.choice(self.faces), round(1.4 * size * self.unit * self.fine))
        if len(text) == 1 and self.random.random() < (0.9 if text in "+-" else 0.03):  # a button
            corners = self.pixels([at + way * size * self.unit * (1.3 + 1.3j) for way in (-1, 1)])
            shades = (self.mixed(self.black, self.random.uniform(0, most)) for most in (0.12, 0.6))
            self.pen.rounded_rectangle(
                corners, int(self.random.random() * size * self.unit * self.fine), *shades, self.fine
            )
            anchor = "mm"
        halo = round(self.fine * self.unit / 10) * (self.halo is not None and size > 0.9)
        self.pen.text(self.pixels([at])[0], text, colour, font, anchor, stroke_width=halo, stroke_fill=self.halo)

    def phrase(self) -> str:
        random = self.random
        text = random.choice(PHRASES) if random.random() < (0.6 if self.unit > 5.5 else 0.35) else "{A}"
        parts = {
            "{n}": lambda: str(random.randint(-9, 10)),
            "{d}": lambda: random.choice(string.digits),
            "{A}": lambda: random.choice(string.ascii_uppercase + "ABCDEFGOPQ"),
            "{a}": lambda: random.choice(string.ascii_lowercase),
            "{word}": lambda: "".join(random.choices(string.ascii_lowercase + "aeooe", k=random.randint(2, 6))),
        }
        for key, make in parts.items():
            while key in text:
                text = text.replace(key, make(), 1)
        return text

    def arrowhead(self, tip: complex, heading: complex, colour: Colour, width: float) -> None:
        random = self.random
        length = min(max(self.unit * random.uniform(0.5, 1.6), random.uniform(2.5, 7) * width), 16 + 2 * width)
        tip += heading * length * random.choice((0.3, 0.7))
        barbs = [
            tip - heading * length * complex(1, side) for one in [random.uniform(0.2, 0.6)] for side in (one, -one)
        ]
        if random.random() < 0.3:
            self.line([barbs[0], tip, barbs[1]], colour, width)
            self.line([tip - heading * length, tip], colour, width)
        else:
            self.fill([barbs[0], tip, barbs[1], tip - heading * length * random.choice((1, 1, 0.7))], colour)

    def rule(self) -> None:
        """Draw the grid, the frame and the axes with their ticks, numbers and names."""
        random, unit, low, high = self.random, self.unit, RIM, SIDE - RIM
        grid, fine_width = self.mixed(self.black, self.between(0.08, 0.5)), self.between(0.5, 1.3)
        width, tick = self.between(0.6, 1.5 + unit / 3), random.choice((0, 1, 1)) * random.uniform(0.15, 0.5) * unit
        has_grid, has_arrows, colour = (
            random.random() < 0.75,
            random.random() < 0.6,
            random.choice([self.black] * 3 + self.inks),
        )
        ways = [(1, self.origin.real, self.origin.imag * 1j), (1j, self.origin.imag, self.origin.real)]
        steps = {
            way: [at for at in range(-60, 60) if low + unit < zero + at * self.pitch < high - unit]
            for way, zero, _ in ways
        }
        grid_lines = [
            [way * (zero + step * self.pitch) + 1j / way * end for end in (low, high)]
            for way, zero, _ in ways
            for step in steps[way] * has_grid
        ]
        for ends in grid_lines:
            self.line(ends, grid, fine_width)
        if random.random() < 0.4:
            corners = [complex(low, low), complex(low, high), complex(high, high), complex(high, low)]
            self.line([*corners, corners[0]], self.black, fine_width)
        for way, zero, base in ways:
            self.line([base + way * low, base + way * high], colour, width)
            away, every = (1j if way == 1 else -1), math.ceil(2.2 * unit / self.pitch)
            for step in steps[way]:
                at = base + way * (zero + step * self.pitch)
                if tick:
                    self.line([at - away * tick * (width > 1), at + away * tick], colour, width)
                if step % every == 0:
                    self.write(str(step), at + away * (tick + 0.3 * unit), self.black, "mt" if way == 1 else "rm", 0.9)
            for end, sign in ((low, -1), (high, 1)) if has_arrows else ():
                self.arrowhead(base + way * end, sign * way, colour, width)
        for ends in grid_lines if random.random() < 0.3 else ():  # again, over the axes
            self.line(ends, grid, fine_width)
        # An axis has only two ends, so short ones stand in for more.
        for _ in range(4):
            at, way = self.lattice(self.anywhere()), 1j ** random.randrange(4)
            tip = at + way * random.choice((0, 1, random.uniform(0, 2))) * unit
            self.line([at - 3 * unit * way, tip], colour, width)
            self.line([at + way * side * random.choice((tick, 3 * unit)) for side in (1j, -1j)], colour, width)
            if random.random() < 0.7:
                self.arrowhead(tip, way, colour, width)
            self.write(random.choice(("x", "y", "8", "-6", "10", "0")), at + 1.3j * unit * way, self.black, size=0.9)

    def stroke(self) -> list[OnStroke]:
        """Draw a line, a curve or a polygon. Return places on it for markers, with its width and colour."""
        random = self.random
        colour, width = random.choice(self.inks), max(self.unit * self.between(0.1, 0.55), 0.7)
        start, kind = random.choice((self.lattice, self.on_axis, complex))(self.anywhere()), random.random()
        turn = random.choice(
            (random.uniform(0, math.tau),) * 3
            + (math.tau * random.randrange(4) / 4, math.pi / 2 + random.gauss(0, 0.3))
        )
        reach = cmath.rect(random.uniform(40, 170), turn)
        start -= random.choice((0, reach / 3))
        corners = [start, start + reach]
        path = np.linspace(0, 1, int(abs(reach)))
        if kind < 0.35:
            path = start + reach * (path + 1j * random.uniform(-2.5, 2.5) * path * (1 - path))
        else:
            if kind < 0.6:
                corners += [start + reach / 2 * cmath.rect(1, self.between(0.15, 2.2)), start][: random.randint(1, 2)]
            if len(corners) == 4 and random.random() < 0.5:
                self.pen.polygon(self.pixels(corners), (*colour, random.randint(20, 110)))
            path = np.concatenate([np.linspace(a, b, int(abs(b - a))) for a, b in pairwise(corners)])
        points = path.tolist()
        self.write(
            str(random.randint(-19, 20)), random.choice(points) + random.gauss(0, self.unit / 3), self.black, size=0.9
        )
        if random.random() < 0.3:
            at, arm = random.choice(points), cmath.rect(3 * self.unit, random.uniform(0, math.pi))
            self.line([at - arm, at + arm], random.choice(self.inks), width)
        if random.random() < 0.78:
            self.line(corners if kind >= 0.35 else points[::4] + points[-1:], colour, width)
            for end in corners if random.random() < 0.5 else ():
                self.fill([end + width / 2 * at for at in OUTLINES["circle"]], colour)
        else:
            dash = width * random.choice((0, 1, 1, 1.3, 2, 3.7))
            period = dash + width * random.uniform(0.4, 1.9) + (0 if dash else 1.1 * width) + 0.5
            for at in np.arange(0, len(points) - dash - 2, period).tolist():
                first, heading = points[int(at)], points[int(at + dash) + 1] - points[int(at)]
                box = [0.5j * width, dash + 0.5j * width, dash - 0.5j * width, -0.5j * width]
                outline = box if dash else [width / 2 * one for one in OUTLINES["circle"]]
                self.fill([first + cmath.rect(1, cmath.phase(heading)) * one for one in outline], colour)
        places = [random.randrange(8, len(points) - 8) for _ in range(2)] + [int(abs(reach))] * (len(corners) > 2)
        for end, inner in ((0, 4), (len(points) - 1, -5)):
            if random.random() < 0.4:
                self.arrowhead(points[end], cmath.rect(1, cmath.phase(points[end] - points[inner])), colour, width)
            elif random.random() < 0.6:
                places.append(end)
        return [(points[at], width, colour, points[max(at - 12, 0) : at + 13]) for at in places]

    def mark(self, on_strokes: list[OnStroke]) -> None:
        """Draw some markers of one style, most of them with a label."""
        random = self.random
        shape = random.choices(list(KINDS), list(KINDS.values()))[0]
        least = {"dot": 1.6, "ring": 2.5, "square": 2.4, "diamond": 2.4}.get(shape, 3.2)
        usual = min(max(self.unit * self.between(0.25, 0.85), least * random.uniform(1, 1.3)), 10.5)
        for _ in range(MARKERS_A_STYLE):
            at, where, colour, radius = self.anywhere(), random.random(), random.choice(self.inks), usual
            course: list[complex] = []
            width = 0.0
            if shape in ("plus", "triangle"):  # on a line, these are ticks and arrowheads
                where = max(where, 0.7)
            if where < 0.45 and on_strokes:
                at, width, own, course = on_strokes.pop(random.randrange(len(on_strokes)))
                colour = random.choice((own, own, colour))
                radius = max(radius, width * (0.9 if shape == "ring" or colour == own else 0.6) + 0.4)
                radius = max(radius, (width / 2 + 1.9) * (shape == "ring"))
                radius = max(radius, 2 * width * (shape == "cross"))
            elif where < 0.85:
                at = self.on_axis(at) if where < 0.66 else self.lattice(at)
            if all(abs(at - other.centre) > 1.3 * (radius + other.radius) + 1 for other in self.markers):
                self.markers.append(Marker(at, radius, shape))
                if random.random() < 0.65:
                    self.label(at, radius, colour)
                self.marker(at, radius, shape, colour, width)
                if course and width < radius and random.random() < (0.2 if own == colour else 0.35):
                    self.line(course, own, width)

    def label(self, at: complex, radius: float, colour: Colour) -> None:
        random = self.random
        way = cmath.rect(1, random.choice((-math.pi / 4, random.uniform(0, math.tau))))
        anchor = "lmr"[(way.real < 0.3) + (way.real < -0.3)] + "tms"[(way.imag < 0.3) + (way.imag < -0.3)]
        at += way * (radius + random.uniform(-0.1, 0.7) * self.unit)
        self.write(self.phrase(), at, random.choice((colour, self.black)), anchor, random.choice((1, 1, 1.25)))

    def marker(self, at: complex, radius: float, shape: str, colour: Colour, crossed_by: float) -> None:
        random = self.random
        edge = min(radius * self.between(0.12, 0.55 if shape == "ring" else 0.42), radius - crossed_by / 2 - 1)
        edge = max(edge, min(0.75, 0.42 * radius))
        if shape in ("cross", "plus"):
            arm, half = (1.35, edge * 0.6) if shape == "cross" else (1, edge * 0.55)
            bar = [complex(way * arm * radius, side * half) for way, side in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
            for turn in (0, 2) if shape == "plus" else (1, 3):
                self.fill([at + cmath.rect(1, turn * math.pi / 4) * corner for corner in bar], colour)
            return
        outline = OUTLINES.get(shape) or OUTLINES["hexagon" if shape == "dot" and random.random() < 0.04 else "circle"]
        turn = random.choice((1, 1, -1)) if shape == "triangle" else 1
        squeeze = (
            random.choice((1, 1, 0.7)) if shape == "diamond" else random.choice((1, 1, random.uniform(0.93, 1.07)))
        )

        def sized(size: float) -> list[complex]:
            return [at + turn * size * complex(squeeze * corner.real, corner.imag) for corner in outline]

        look, inner = random.random(), sized(radius - edge * (1.5 if shape == "triangle" else 1))
        if shape == "ring" or (shape != "dot" and look < 0.2):
            if random.random() < 0.5:
                self.fill(
                    sized(radius - edge / 2), self.paper if self.is_dark else random.choice((self.paper, (255,) * 3))
                )
            self.fill(sized(radius), colour, inner)
        elif look < 0.56:
            self.fill(sized(radius), (*colour, random.choice((255, 255, 255, random.randint(150, 230)))))
        elif look < 0.64:
            self.fill(sized(radius + edge), self.paper)
            self.fill(sized(radius), colour)
        else:
            rim, body = random.choice((self.black, colour)), random.choice((colour, colour, self.colour()))
            self.fill(sized(radius - edge / 2), (*body, 255) if body != rim else (*body, random.randint(85, 170)))
            self.fill(sized(radius), rim, inner)

    def damaged(self) -> Image.Image:
        random = self.random
        image = self.image.reduce(self.fine)
        if random.random() < 0.3:
            image = image.filter(ImageFilter.UnsharpMask(1, random.randint(20, 60), 0))
        elif random.random() < 0.35:
            image = image.filter(ImageFilter.GaussianBlur(random.uniform(0.3, 0.4 + self.unit / 12)))
        if random.random() < 0.08:
            image = image.convert("L").convert("RGB")
        if random.random() < 0.2:
            shape = (SIDE, SIDE, random.choice((1, 3)))
            noise = np.random.default_rng(random.getrandbits(32)).normal(0, self.between(3, 5 * self.unit), shape)
            image = Image.fromarray((np.asarray(image) + noise).clip(0, 255).astype(np.uint8))
        if random.random() < 0.3:
            file = io.BytesIO()
            image.save(file, "JPEG", quality=random.randint(10 if self.unit > 8 else 50, 90))
            image = Image.open(file).convert("RGB")
        return image


def draw(seed: int, fonts: list[list[str]]) -> tuple[Image.Image, list[Marker], float]:
    """Return a scene, its markers and the height of its text. `fonts` are the files of each family."""
    scene = Scene(seed, fonts)
    scene.rule()
    on_strokes = [place for _ in range(STROKES) for place in scene.stroke()]
    for _ in range(round(WORDS * min(1, (8 / scene.unit) ** 2))):
        size = scene.random.choice((0.8, 1, 1, 1.25, 1.5))
        scene.write(scene.phrase(), scene.anywhere(), scene.random.choice(scene.inks), size=size)
    for _ in range(STYLES):
        scene.mark(on_strokes)
    return scene.damaged(), scene.markers, scene.unit
