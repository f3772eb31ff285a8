"""Seeded problems on slopes, transformations, polygons and circles, with answers worked out from what is drawn."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations, pairwise

from reasoner._result import Status
from reasoner.adapters.plane.drawing import Dot, Ellipse, Line, Polygon
from reasoner.adapters.plane.drawing.figure import Item
from reasoner.adapters.plane.point_problems import Maker, Problem, Spot, dots, fits, spot, squared, turn

_CANDIDATES = "ABCD"


def _spots(
    rng: random.Random, reach: int, count: int, more: Callable[..., Sequence[Spot]] = lambda *_: ()
) -> list[Spot]:
    """Random points, and those that follow from them, all well placed."""
    while True:
        spots = [spot(rng, reach) for _ in range(count)]
        spots += more(*spots)
        if fits(spots, reach):
            return spots


def _choice(
    rng: random.Random, reach: int, question: str, right: Spot, taken: Sequence[Spot], items: list[Item]
) -> Problem:
    """The right point among lettered decoys."""
    spots = [right]
    while len(spots) < len(_CANDIDATES):
        decoy = spot(rng, reach)
        if all(squared(decoy, other) >= 4 for other in (*spots, *taken)):
            spots.append(decoy)
    rng.shuffle(spots)
    lettered = dots(dict(zip(_CANDIDATES, spots, strict=True)))
    return Problem(question, _CANDIDATES[spots.index(right)], [*items, *lettered])


def _endpoint(rng: random.Random, reach: int) -> Problem:
    p, m, q = _spots(rng, reach, 2, lambda p, m: [(2 * m[0] - p[0], 2 * m[1] - p[1])])
    question = "M is the midpoint of segment PQ. Which lettered point is Q?"
    return _choice(rng, reach, question, q, (p, m), [Line((p, m)), *dots({"P": p, "M": m})])


def _section(rng: random.Random, reach: int) -> Problem:
    p, third, q = _spots(rng, reach, 2, lambda p, t: [(3 * t[0] - 2 * p[0], 3 * t[1] - 2 * p[1])])
    return Problem(
        "Find the point one third of the way from P to Q.", str(third), [Line((p, q)), *dots({"P": p, "Q": q})]
    )


def _reflection(rng: random.Random, reach: int) -> Problem:
    at = rng.choice((-3, -2, -1, 1, 2, 3))
    p, image = _spots(rng, reach, 1, lambda p: [(2 * at - p[0], p[1])])
    guide = Line(((at, -reach - 1), (at, reach + 1)), pen="red", dashed=True)
    question = "Which lettered point is the reflection of P in the dashed line?"
    return _choice(
        rng, reach, question, image, [p, *((at, y) for y in range(-reach, reach + 1))], [guide, Dot(*p, "P")]
    )


def _rotation(rng: random.Random, reach: int) -> Problem:
    sense = rng.choice((1, -1))
    p, r, image = _spots(rng, reach, 2, lambda p, r: [(r[0] - sense * (p[1] - r[1]), r[1] + sense * (p[0] - r[0]))])
    question = f"Rotate P 90 degrees {'counter' * (sense > 0)}clockwise about R. Which lettered point is its image?"
    return _choice(rng, reach, question, image, (p, r), dots({"P": p, "R": r}))


def _shifted(p: Spot, start: Spot, end: Spot) -> list[Spot]:
    return [(p[0] + end[0] - start[0], p[1] + end[1] - start[1])]


def _translation(rng: random.Random, reach: int) -> Problem:
    p, r, t, image = _spots(rng, reach, 3, _shifted)
    question = "P is translated by vector RT and then reflected in the x-axis. Where is its image?"
    return Problem(question, str((image[0], -image[1])), [Line((r, t)), *dots({"P": p, "R": r, "T": t})])


def _slope(rng: random.Random, reach: int) -> Problem:
    while True:
        a, b = _spots(rng, reach, 2)
        if a[0] != b[0] and a[1] != b[1] and squared(a, b) >= 16:
            return Problem(
                "Find the slope of the line segment.", str(Fraction(b[1] - a[1], b[0] - a[0])), [Line((a, b))]
            )


def _triangle(rng: random.Random, reach: int) -> list[Spot]:
    """One that is nowhere thin."""
    while True:
        corners = _spots(rng, reach, 3)
        if abs(turn(*corners)) >= max(12, *(squared(*side) / 2 for side in combinations(corners, 2))):
            return corners


def _parallelogram(rng: random.Random, reach: int) -> list[Spot]:
    while True:
        a, b, c = _triangle(rng, reach)
        if fits(corners := [a, b, c, *_shifted(a, b, c)], reach):
            return corners


def _area(rng: random.Random, reach: int) -> Problem:
    corners = rng.choice((_triangle, _parallelogram))(rng, reach)
    area = Fraction(abs(turn(*corners[:3])) * (len(corners) - 2), 2)
    return Problem("What is the area of the polygon?", str(area), [Polygon(corners, filled=rng.random() < 0.3)])


def _three_corners(question: str, answer: Callable[[Spot], str]) -> Maker:
    def make(rng: random.Random, reach: int) -> Problem:
        *given, last = _parallelogram(rng, reach)
        return Problem(question, answer(last), dots(dict(zip("ABC", given, strict=True))))

    return make


def _points_in_line(rng: random.Random, reach: int) -> Problem:
    a, b, *others = _spots(rng, reach, 5, lambda a, b, *_: _shifted(b, a, b))
    items = [*dots({"A": a, "B": b}), *(Dot(*one) for one in others)]
    count = sum(turn(a, b, one) == 0 for one in others)
    return Problem("How many of the unlabelled points lie on the line through A and B?", str(count), items)


def _peaks(rng: random.Random, reach: int) -> Problem:
    xs, heights = range(1 - reach, reach, rng.choice((2, 3))), [rng.randint(-reach, reach)]
    while len(heights) < len(xs):
        if 2 <= abs((height := rng.randint(-reach, reach)) - heights[-1]) <= reach:
            heights.append(height)
    count = sum(left > 0 > right for left, right in pairwise(b - a for a, b in pairwise(heights)))
    return Problem(
        "How many local maxima does the graph have?", str(count), [Line(list(zip(xs, heights, strict=True)))]
    )


def _circle(rng: random.Random, reach: int) -> Problem:
    radius = rng.randint(2, reach - 1)
    center = spot(rng, reach - radius)
    return Problem(
        "Find the center and radius of the circle.", f"{center}; {radius}", [Ellipse(center, (radius, radius))]
    )


def _no_right_angle(rng: random.Random, reach: int) -> Problem:
    while True:
        a, b, c = _triangle(rng, reach)
        if abs(squared(a, b) + squared(b, c) - squared(a, c)) > squared(a, c) / 2:
            items = [Polygon((a, b, c)), *dots({"A": a, "B": b, "C": c})]
            return Problem("In triangle ABC, AB is perpendicular to BC. Find its area.", "CONFLICT", items)


MAKERS: dict[Status, list[Maker]] = {
    Status.UNIQUE: [
        *(_endpoint, _section, _reflection, _rotation, _translation, _slope, _area, _points_in_line, _peaks, _circle),
        _three_corners("ABCD is a parallelogram. Find the coordinates of D.", str),
    ],
    Status.INCOMPLETE: [
        _three_corners("A, B and C are three corners of a parallelogram. Find the fourth.", lambda _: "INCOMPLETE")
    ],
    Status.CONFLICT: [_no_right_angle],
}
