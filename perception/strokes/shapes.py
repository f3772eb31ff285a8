"""The simplest figure that ordered points follow: a segment, a circle or ellipse, straight legs, or else a curve."""

from __future__ import annotations

import itertools
import math

import attrs
import numpy as np

from reasoner.perception.arrays import Array
from reasoner.perception.strokes.model import Pixel, Shape
from reasoner.perception.strokes.paths import cross, distances_to, dot, meeting, norms, units

# In pixels: how far points may stray from a leg before it is split, and how much a leg may bow and still be straight.
SPLIT, BOW = 1.3, 0.45
# How far, on average over a stretch, points may stray from an ellipse: pixels, plus a share of the line's width.
ELLIPSE_SLACK, ELLIPSE_SHARE = 0.5, 0.08
UNDISTURBED = 0.93
ROUND = 0.02
# In degrees. A shorter arc of a circle, or of an ellipse, could as well be the tip of a parabola.
LEAST_ARC, LEAST_ELLIPTIC_ARC = 100.0, 160.0
LEAST_BEND = 4.0
STRETCH = 8


@attrs.frozen(eq=False)
class _Leg:
    """The straight line through `points`, and how much they bow: positive if they turn clockwise."""

    points: Array
    centre: Array
    way: Array
    length: float
    bow: float
    stray: float

    def foot(self, point: Array) -> Array:
        foot: Array = self.centre + dot(point - self.centre, self.way) * self.way
        return foot


def as_pixel(point: Array) -> Pixel:
    return float(point[0]), float(point[1])


def describe(points: Array, tips: tuple[Array, Array] | None, width: float, gap: float = 0.0) -> Shape:
    """`tips` are the ends of an open stroke, which may lie beyond its points; `gap` is that between its dashes."""
    ends = tuple(map(as_pixel, tips or ()))
    if tips and _is_straight(leg := _leg(points)):
        return Shape("segment", tuple(as_pixel(leg.foot(tip)) for tip in tips))
    return _round_shape(points, ends, width) or _straight_shape(points, tips, width + gap / 2) or Shape("curve", ends)


def _leg(points: Array) -> _Leg:
    centre = points.mean(axis=0)
    offsets = points - centre
    (xx, xy), (_, yy) = (offsets.T @ offsets).tolist()
    angle = math.atan2(2 * xy, xx - yy) / 2
    way = np.array([math.cos(angle), math.sin(angle)])
    along, aside = offsets @ way, offsets @ (-way[1], way[0])
    length = float(np.ptp(along))
    squares = along * along
    squares -= squares.mean()
    bow = float(squares @ aside) / max(float(squares @ squares), 1e-9) * length**2 / 4
    stray = float(np.sort(abs(aside))[int(0.97 * (len(aside) - 1))])
    sense = 1 if along[-1] >= along[0] else -1
    return _Leg(points, centre, way * sense, length, bow * sense, stray)


def _is_straight(leg: _Leg) -> bool:
    # A long line drawn on whole pixels may bow a little by chance.
    return abs(leg.bow) <= BOW + leg.length / 1000 and leg.stray <= SPLIT * 0.7


def _round_shape(points: Array, ends: tuple[Pixel, ...], width: float) -> Shape | None:
    if len(points) < STRETCH:
        return None
    middle, size = points.mean(axis=0), float(np.ptp(points, axis=0).max())
    x, y = ((points - middle) / size).T
    for is_circle in (True, False):
        terms = np.column_stack([x, y, np.ones_like(x)] + ([] if is_circle else [x * x - y * y]))
        d, e, f, *rest = np.linalg.lstsq(terms, x * x + y * y)[0]
        squash = np.array([1 - sum(rest), 1 + sum(rest)])
        if squash.min() <= 0:
            continue
        centre = np.array([d, e]) / (2 * squash)
        radii = size * np.sqrt(max(f + squash @ centre**2, 1e-9) / squash)
        centre = middle + size * centre
        scaled = (points - centre) / radii
        misses = (norms(scaled) - 1) / norms(units(scaled) / radii).clip(1e-9)
        stretch = min(STRETCH, len(points) // 4)
        misses = np.sort(abs(np.convolve(misses, np.ones(stretch) / stretch, "valid")))
        # Where a rule or a letter hides half of the line, its middle seems to shift.
        miss = max(misses[int(UNDISTURBED * len(misses))], misses[-1] - width / 2)
        sweep = math.degrees(np.ptp(np.unwrap(np.arctan2(scaled[:, 1], scaled[:, 0]))))
        if miss <= ELLIPSE_SLACK + ELLIPSE_SHARE * width and sweep >= (LEAST_ARC if is_circle else LEAST_ELLIPTIC_ARC):
            is_round = np.ptp(radii) <= ROUND * radii.max()
            # The less of it is seen, the less its points pin it down.
            tolerance = 1.0 if not ends else max(1.0, (200 / sweep) ** (2 if is_circle else 4))
            kind = "arc" if ends else "circle" if is_round else "ellipse"
            return Shape(kind, ends, as_pixel(centre), as_pixel(radii), tolerance)  # type: ignore[arg-type]
    return None


def _splits(points: Array) -> list[int]:
    """Douglas and Peucker's simplification: the indexes of the points that are kept."""
    kept, spans = [0, len(points) - 1], [(0, len(points) - 1)]
    while spans:
        first, last = spans.pop()
        offsets, chord = points[first : last + 1] - points[first], points[last] - points[first]
        length = math.hypot(*chord)
        distances = abs(cross(offsets, chord)) / length if length > 4 * SPLIT else norms(offsets)
        farthest = first + int(distances.argmax())
        if distances[farthest - first] > SPLIT and first < farthest < last:
            kept.append(farthest)
            spans += [(first, farthest), (farthest, last)]
    return sorted(kept)


def _legs(points: Array, width: float) -> list[_Leg] | None:
    """Straight legs that cover the points, but for the blur at their corners."""
    legs: list[_Leg] = []
    for first, last in itertools.pairwise(_splits(points)):
        # The point at a split may belong to either leg.
        inner = points[first + 1 : last]
        if len(inner) < 3 or math.dist(inner[0], inner[-1]) < 2 * width + 2:
            continue
        # So may a few more, where two legs run together.
        is_clear = np.minimum(norms(inner - points[first]), norms(inner - points[last])) > 1.5 * width + 1
        if not _is_straight(leg := _leg(inner[is_clear] if is_clear.sum() > max(len(inner) / 2, 1) else inner)):
            return None
        if legs and (merged := _merged(legs[-1], leg)):
            legs[-1] = merged
        else:
            legs.append(leg)
    return legs


def _merged(first: _Leg, second: _Leg) -> _Leg | None:
    if dot(first.way, second.way) < 0.9:
        return None
    both = _leg(np.vstack([first.points, second.points]))
    return both if _is_straight(both) else None


def _straight_shape(points: Array, tips: tuple[Array, Array] | None, width: float) -> Shape | None:
    if not tips:
        # The point farthest from the middle is at a corner.
        points = np.roll(points, -int(norms(points - points.mean(axis=0)).argmax()), axis=0)
    legs = _legs(points, width)
    if legs and not tips and len(legs) > 1 and (merged := _merged(legs[-1], legs[0])):
        legs = [merged, *legs[1:-1]]
    if not legs or len(legs) < (1 if tips else 3):
        return None
    corners, tolerance, rounding = [], 1.0, []
    for before, after in itertools.pairwise(legs if tips else [legs[-1], *legs]):
        turn = float(cross(before.way, after.way))
        sine = abs(turn)
        rounding.append(math.copysign(1, turn) * (before.bow + after.bow) / 2)
        if sine < math.sin(math.radians(LEAST_BEND)):
            return None
        corners.append(before.centre + meeting(before.centre, before.way, after.centre, after.way)[0] * before.way)
        tolerance = max(tolerance, 0.4 / sine)
    # The chords of a curve all bow the way that it turns.
    if len(rounding) > 1 and np.mean(rounding) > BOW / 3:
        return None
    if tips:
        corners = [legs[0].foot(tips[0]), *corners, legs[-1].foot(tips[1])]
    if not _follows(points, np.array(corners if tips else [*corners, corners[0]]), width):
        return None
    kind = "polygon" if not tips else "polyline" if len(legs) > 1 else "segment"
    return Shape(kind, tuple(map(as_pixel, corners)), tolerance=tolerance)  # type: ignore[arg-type]


def _follows(points: Array, corners: Array, width: float) -> bool:
    """Whether a broken line passes through all the points: it does not where it cuts a rounded bend."""
    distances = distances_to(corners, points)
    strays = np.count_nonzero(distances > SPLIT + width / 4)
    return bool(strays <= 0.01 * len(points) + width and distances.max() <= 2 * SPLIT + width)
