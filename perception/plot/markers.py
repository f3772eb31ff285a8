"""A plot's markers. Each candidate's looks and its setting are weighed, in nats, into the odds that it is one."""

from __future__ import annotations

import math

import attrs
import numpy as np

from reasoner._runtime.errors import ImageError
from reasoner.perception.arrays import Array, Floats, Mask, hue_gap
from reasoner.perception.boxes import PixelBox, holds, window
from reasoner.perception.network import log_softmax
from reasoner.perception.plot.layers import Rule, Sheet, tints
from reasoner.perception.plot.marker_candidates import candidates
from reasoner.perception.plot.marker_network import SHAPES, look_at
from reasoner.perception.plot.model import MarkerShape
from reasoner.perception.plot.words import SAME_HUE

MAX_MARKS, MAX_CANDIDATES = 600, 3000
# The odds from which a candidate gets a second look, is a doubt, is a marker, and can speak for others like it.
POSSIBLE, DOUBTFUL, SURE, CLEAR = -4.0, -1.0, 1.5, 4.5
# No look is more certain than this, so that the setting can outweigh it.
CLEAREST = 8.0
# What a setting adds to the odds.
TWIN = 3.0  # a clear marker has the same shape and size
LABELLED = 3.0  # a label that no marker has stands beside it
IN_NUMBER = -4.5  # it lies within a tick's number
OF_AXIS = -4.5  # it lies on an axis, and could be its arrowhead, a tick or a break in it
IN_ROW = -6.0  # it is one of a close, even row, as dashes are
AS_LABEL = -3.5  # it is no larger than a letter, and stands where a marker's label would; twice for a blot
TOO_SMALL = -12.0  # for each halving below the least usual size
# Of the text's height: a smaller mark is likely to be a full stop, and a smaller ring a letter's bowl.
LEAST_SIZE, LEAST_RING = 0.4, 0.6
# In radii: how far an arrowhead's middle may be from its axis' end, and a letter's from its marker's.
ARROW_REACH, LABEL_REACH = 5, 5
# A row has this many further marks, at most this many radii apart.
ROW_LENGTH, ROW_PITCH = 4, 5.5
LARGEST_LETTER = 1.6  # text heights
BLUR_RADIUS = 3.0  # pixels; a letter this small is only a blot
# A marker may be open or solid if the less likely of the two has this chance.
UNCLEAR = 0.05
_OPEN = ("ring", "cross", "plus")


@attrs.frozen(eq=False)
class Spot:
    """A possible marker in working pixels, with the log-odds that it is one, and its centre's usual `error`.

    `hollow` is the chance that it is a ring, if it is a marker.
    """

    x: float
    y: float
    radius: float
    shape: MarkerShape
    tint: Floats
    odds: float
    error: float
    hollow: float

    @property
    def sure(self) -> bool:
        return self.odds >= SURE

    @property
    def has_clear_shape(self) -> bool:
        return min(self.hollow, 1 - self.hollow) < UNCLEAR

    @property
    def box(self) -> PixelBox:
        reach = self.radius * (1.2 if self.shape == "diamond" else 1)
        x0, y0, x1, y1 = (round(middle + 0.5 + way * reach) for way in (-1, 1) for middle in (self.x, self.y))
        return x0, y0, x1, y1


def find_markers(sheet: Sheet, mask: Mask, text_height: float, numbers: list[PixelBox]) -> list[Spot]:
    """Return the markers among the ink of `mask`, and the marks that are in doubt. `numbers` are the ticks'."""
    centres, radii = candidates(sheet, mask, text_height)
    spots = _distinct(_seen(sheet, centres, radii))
    if len(spots) > MAX_MARKS:
        raise _too_busy(sheet)
    odds = {
        spot: spot.odds + _setting(sheet, spot, spots, text_height, numbers) + IN_ROW * _is_in_row(spot, centres)
        for spot in spots
    }
    clear = [spot for spot in spots if odds[spot] >= CLEAR]
    odds = {spot: odds[spot] + TWIN * any(_are_twins(spot, one) for one in clear) for spot in spots}
    # What clearly looks like a marker is at least a doubt, wherever it stands.
    return [attrs.evolve(spot, odds=odds[spot]) for spot in spots if odds[spot] >= DOUBTFUL or spot.odds >= CLEAR]


def _too_busy(sheet: Sheet) -> ImageError:
    box = sheet.picture_box(sheet.area)
    return ImageError(f"the plot at {box} is too busy: the limit is {MAX_MARKS} marks", "too_large", box)


def _seen(sheet: Sheet, centres: Array, radii: Array) -> list[Spot]:
    """Look at each candidate, and again from where the first look puts it."""
    is_inside = np.array([holds(sheet.area, at.real, at.imag, 3) for at in centres.tolist()], bool)
    if is_inside.sum() > MAX_CANDIDATES:
        raise _too_busy(sheet)
    first = look_at(sheet, centres[is_inside], radii[is_inside])
    is_possible = _odds(first.chances) >= POSSIBLE
    chances, *places = look_at(sheet, first.centres[is_possible], first.radii[is_possible])
    odds = np.minimum((2 * _odds(chances) + _odds(first.chances[is_possible])) / 3, CLEAREST)
    shapes = [SHAPES[best] for best in chances[:, :-1].argmax(axis=1)]
    rings = np.exp(log_softmax(chances[:, :-1]))[:, SHAPES.index("ring")]
    rows = zip(shapes, *(part.tolist() for part in (odds, rings, *places)), strict=True)
    return [
        Spot(at.real, at.imag, radius, shape, _tint(sheet, at, radius, shape), own, error, hollow)
        for shape, own, hollow, at, radius, error in rows
    ]


def _odds(chances: Array) -> Array:
    return np.asarray(np.logaddexp.reduce(chances[:, :-1], axis=1) - chances[:, -1])


def _distinct(spots: list[Spot]) -> list[Spot]:
    """Return the likeliest spot in each place."""
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: (-spot.odds, spot.error)):
        if all(math.hypot(spot.x - one.x, spot.y - one.y) > 1.2 * max(spot.radius, one.radius) for one in kept):
            kept.append(spot)
    return kept


def _tint(sheet: Sheet, centre: complex, radius: float, shape: MarkerShape) -> Floats:
    """Return the colour of a marker's middle or, if that may be paper, of its strongest ink."""
    column, row = round(centre.real), round(centre.imag)
    where = window((column, row, column + 1, row + 1), round(radius if shape in _OPEN else radius / 3))
    weights = sheet.marks[where].ravel().astype(np.float32) ** 3 + 1
    tint: Floats = weights @ tints(sheet, where).reshape(-1, 3) / max(weights.sum(), 1)
    return tint


def _setting(sheet: Sheet, spot: Spot, spots: list[Spot], text_height: float, numbers: list[PixelBox]) -> float:
    """Return what a spot's size and place add to its odds, which the network cannot see."""
    least = (LEAST_RING if spot.shape == "ring" else LEAST_SIZE) * text_height
    may_be_label = 2 * spot.radius < LARGEST_LETTER * text_height and any(_may_label(spot, one) for one in spots)
    return (
        TOO_SMALL * max(math.log2(least / (2 * spot.radius)), 0)
        + IN_NUMBER * any(holds(box, spot.x, spot.y, -0.3 * spot.radius) for box in numbers)
        + OF_AXIS * any(_may_be_part(rule, spot) for rule in sheet.rules if rule.role == "axis")
        + AS_LABEL * may_be_label * (1 + (spot.radius < BLUR_RADIUS))
    )


def _may_be_part(rule: Rule, spot: Spot) -> bool:
    along, across = (spot.x, spot.y) if rule.horizontal else (spot.y, spot.x)
    to_end = min(along - rule.start, rule.end - along)
    is_like_a_part = to_end < ARROW_REACH * spot.radius or spot.shape == "plus" or spot.radius < rule.width
    return abs(across - rule.position) < spot.radius and is_like_a_part


def _is_in_row(spot: Spot, centres: Array) -> bool:
    offsets = centres - complex(spot.x, spot.y)
    for step in offsets[(abs(offsets) > 1.5 * spot.radius) & (abs(offsets) < ROW_PITCH * spot.radius)]:
        at = step
        for count in range(2, ROW_LENGTH + 1):
            misses = abs(offsets - at * count / (count - 1))
            if misses.min() > spot.radius / 2:
                break
            at = offsets[misses.argmin()]
        else:
            return True
    return False


def _may_label(spot: Spot, other: Spot) -> bool:
    """Return whether a spot stands beside a likelier one, and has another colour or is smaller."""
    if other.odds < max(spot.odds, SURE) or math.hypot(spot.x - other.x, spot.y - other.y) > LABEL_REACH * other.radius:
        return False
    # Where a graph jumps, a dot stands right above or below a slightly larger circle.
    is_smaller = spot.radius < other.radius and abs(spot.x - other.x) > 1 and not _are_twins(spot, other)
    return is_smaller or bool(hue_gap(spot.tint, other.tint) > SAME_HUE)


def _are_twins(first: Spot, second: Spot) -> bool:
    is_alike = first.shape == second.shape and abs(first.radius - second.radius) <= 0.15 + 0.08 * first.radius
    return is_alike and first is not second


def clear_spot(mask: Mask, spot: Spot) -> None:
    reach = math.ceil(1.3 * spot.radius) + 2
    where = window((round(spot.x), round(spot.y), round(spot.x) + 1, round(spot.y) + 1), reach)
    height, width = mask[where].shape
    dx, dy = abs(np.arange(width) + where[1].start - spot.x), abs(np.arange(height) + where[0].start - spot.y)[:, None]
    if spot.shape == "diamond":
        covered = dx + dy <= 1.25 * spot.radius + 1.8
    elif spot.shape in ("dot", "ring"):
        covered = np.hypot(dx, dy) <= spot.radius + 1.3
    else:
        covered = np.maximum(dx, dy) <= spot.radius + 1.2
    mask[where] &= ~covered
