"""Seeded problems on lettered points. Answers are worked out here from the points, never by the solver."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from itertools import combinations

import attrs
import sympy

from reasoner._result import Status
from reasoner._terms.answer_text import shown
from reasoner.adapters.plane.drawing import Dot
from reasoner.adapters.plane.drawing.figure import Item

Spot = tuple[int, int]

# The usual grid runs from -10 to 10; points keep this far inside any grid.
MARGIN = 2
_COLLINEAR_SHARE = 0.3


@attrs.frozen
class Problem:
    question: str
    answer: str
    items: Sequence[Item]


Maker = Callable[[random.Random, int], Problem]


def spot(rng: random.Random, reach: int) -> Spot:
    return rng.randint(-reach, reach), rng.randint(-reach, reach)


def squared(a: Spot, b: Spot) -> int:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def turn(a: Spot, b: Spot, c: Spot) -> int:
    """Zero if the three are collinear."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def fits(spots: Sequence[Spot], reach: int) -> bool:
    """All are inside the grid, and none is so near another that their labels could be confused."""
    inside = all(max(map(abs, one)) <= reach for one in spots)
    return inside and all(squared(*pair) >= 4 for pair in combinations(spots, 2))


def dots(points: dict[str, Spot]) -> list[Item]:
    return [Dot(*where, label) for label, where in points.items()]


def _scattered(rng: random.Random, reach: int, least: int = 2) -> dict[str, Spot]:
    """Two to four points with all their distances different."""
    in_line = rng.random() < _COLLINEAR_SHARE
    count = rng.randint(max(least, 3 * in_line), 4)
    while True:
        spots = [spot(rng, reach) for _ in range(count)]
        if in_line:
            (x, y), (run, rise) = spots[0], spot(rng, 3)
            spots[1:3] = [(x + times * run, y + times * rise) for times in rng.sample((-2, -1, 1, 2, 3), 2)]
        sizes = [squared(*pair) for pair in combinations(spots, 2)]
        triples = sum(turn(*three) == 0 for three in combinations(spots, 3))
        if fits(spots, reach) and len(set(sizes)) == len(sizes) and triples == in_line:
            return dict(zip("ABCD", spots, strict=False))


def _on_points(ask: Callable[[random.Random, dict[str, Spot], str, str], tuple[str, str]], least: int = 2) -> Maker:
    def make(rng: random.Random, reach: int) -> Problem:
        points = _scattered(rng, reach, least)
        return Problem(*ask(rng, points, *sorted(rng.sample(list(points), 2))), dots(points))

    return make


def _coordinates(rng: random.Random, points: dict[str, Spot], a: str, _: str) -> tuple[str, str]:
    if rng.random() < 0.3:
        return "Give the coordinates of all the points.", "; ".join(f"{name} {where}" for name, where in points.items())
    wordings = ("What are the coordinates of point {}?", "Where is {}?", "Name the ordered pair of point {}.")
    return rng.choice(wordings).format(a), str(points[a])


def _distance(rng: random.Random, points: dict[str, Spot], a: str, b: str) -> tuple[str, str]:
    size = sympy.sqrt(squared(points[a], points[b]))
    if rng.random() < 0.5:
        return f"How far is {a} from {b}? Round to two decimal places.", shown(size, 2)
    return rng.choice((f"Find the distance between {a} and {b}.", f"Find the length of {a}{b}.")), shown(size)


def _midpoint(_: random.Random, points: dict[str, Spot], a: str, b: str) -> tuple[str, str]:
    middle = tuple(sympy.Rational(one + other, 2) for one, other in zip(points[a], points[b], strict=True))
    return f"Find the midpoint of segment {a}{b}.", shown(middle)


def _extreme_pair(rng: random.Random, points: dict[str, Spot], *_: str) -> tuple[str, str]:
    pairs = sorted(combinations(points, 2), key=lambda pair: squared(points[pair[0]], points[pair[1]]))
    words, pair = rng.choice((("closest together", pairs[0]), ("farthest apart", pairs[-1])))
    return f"Which two points are {words}?", " and ".join(pair)


def _collinear(_: random.Random, points: dict[str, Spot], *__: str) -> tuple[str, str]:
    return "Do A, B and C lie on one straight line?", "no" if turn(*(points[name] for name in "ABC")) else "yes"


def _against_bound(rng: random.Random, points: dict[str, Spot], a: str, b: str) -> tuple[str, str]:
    bound = rng.choice((5, 10, 12))
    gap = squared(points[a], points[b]) - bound**2
    question = f"Is the distance from {a} to {b} greater than, less than or equal to {bound} units?"
    return question, "equal to" if gap == 0 else "greater than" if gap > 0 else "less than"


def _sum(rng: random.Random, points: dict[str, Spot], *_: str) -> tuple[str, str]:
    axis = rng.randrange(2)
    return f"Add up the {'xy'[axis]}-coordinates of all the points.", str(sum(one[axis] for one in points.values()))


def _after_move(rng: random.Random, points: dict[str, Spot], a: str, b: str) -> tuple[str, str]:
    left, up = rng.randint(2, 5), rng.randint(2, 5)
    size = sympy.sqrt(squared((points[a][0] - left, points[a][1] + up), points[b]))
    return f"{a} moves {left} units left and {up} units up. How far is it from {b}, to 2 decimal places?", shown(
        size, 2
    )


def _wrong_distance(rng: random.Random, points: dict[str, Spot], a: str, b: str) -> tuple[str, str]:
    stated = math.dist(points[a], points[b]) + rng.uniform(1.5, 4)
    return f"The distance from {a} to {b} is {stated:.2f} units. Find the midpoint of {a}{b}.", "CONFLICT"


def _wrong_place(rng: random.Random, points: dict[str, Spot], a: str, b: str) -> tuple[str, str]:
    stated = points[a][0] + rng.choice((-2, -1, 1, 2)), points[a][1]
    return f"Point {a} is at {stated}. How far is it from {b}?", "CONFLICT"


def _on_a_circle(rng: random.Random, points: dict[str, Spot], a: str, _: str) -> tuple[str, str]:
    size = abs(points[a][1]) + rng.randint(1, 4)
    return f"The point (k, 0) is {size} units from {a}. Find k.", "INCOMPLETE"


def _tie(rng: random.Random, reach: int) -> Problem:
    while True:
        (x, y), (run, rise) = spot(rng, reach), spot(rng, 4)
        spots = [(x, y), (x + run, y + rise), (x - rise, y + run)]
        if fits(spots, reach):
            rng.shuffle(spots)
            return Problem(
                "Which two points are closest together?", "INCOMPLETE", dots(dict(zip("ABC", spots, strict=True)))
            )


MAKERS: dict[Status, list[Maker]] = {
    Status.UNIQUE: [
        *(_on_points(_coordinates), _on_points(_distance), _on_points(_midpoint)),
        *(_on_points(_against_bound), _on_points(_sum), _on_points(_after_move)),
        _on_points(_extreme_pair, 3),
        _on_points(_collinear, 3),
    ],
    Status.INCOMPLETE: [_tie, _on_points(_on_a_circle)],
    Status.CONFLICT: [_on_points(_wrong_distance), _on_points(_wrong_place)],
}
