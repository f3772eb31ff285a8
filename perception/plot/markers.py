"""All the markers of a plot, without the letters, digits and arrowheads that look like them."""

from __future__ import annotations

import math

import attrs
import numpy as np

from reasoner._runtime.deadline import check_time
from reasoner.perception.arrays import Bytes, Mask, hue_gap
from reasoner.perception.blobs import linked
from reasoner.perception.boxes import holds, window
from reasoner.perception.plot.crosses import find_crosses, find_lone_shapes
from reasoner.perception.plot.layers import Sheet, tints
from reasoner.perception.plot.marker_candidates import MAX_CANDIDATES
from reasoner.perception.plot.marker_outlines import Spot, distinct, find_bodies
from reasoner.perception.plot.words import SAME_HUE, Blobs, Word, find_blobs

# Of the text's height: anything smaller is a speck or a full stop.
SMALLEST_DIAMETER = 0.3
SMALLEST_OPEN = 0.55
RUNT = 0.62
LEAST_DASHES = 6
# Pixels: the largest dot that erasing an axis can put out of shape.
CUT_RADIUS = 3.5
# In radii.
ARROW_REACH = 4
DASH_PERIOD = 4.6


def find_markers(
    sheet: Sheet, levels: Bytes, blobs: Blobs, mask: Mask, lines: list[Word], text_height: float
) -> list[Spot]:
    """`lines` are the lines of text, in which markers may have been taken for letters."""
    bodies = find_bodies(sheet, levels, blobs, mask)
    spots = [
        spot
        for spot in _without_dashes(
            distinct(bodies + find_crosses(sheet, mask) + find_lone_shapes(sheet, blobs)), blobs
        )
        if 2 * spot.radius >= (SMALLEST_OPEN if spot.open else SMALLEST_DIAMETER) * text_height
        and holds(sheet.area, spot.x, spot.y, 3)
        and not _ends_an_axis(sheet, spot)
        and not _is_blot(spot, blobs, text_height)
    ]
    free = [spot for spot in spots if not _is_in_text(spot, blobs, lines, spots)]
    spots = [spot for spot in spots if spot in free or any(other.sure and are_twins(spot, other) for other in free)]
    spots = [_reconsidered(sheet, spot, spots) for spot in spots]
    # A blot in a bold letter, or a corner of a stroke, is smaller than the picture's plain markers.
    usual = min((spot.radius for spot in spots if spot.plain), default=0.0)
    spots = [spot for spot in spots if spot.plain or spot.radius > RUNT * usual]
    return distinct(spots + _cut_by_axes(sheet, spots))


def _cut_by_axes(sheet: Sheet, spots: list[Spot]) -> list[Spot]:
    """A very small dot loses its outline with the axis that it lies on, but keeps the size and colour of its twins."""
    model = max((spot for spot in spots if spot.sure and not spot.open), key=_colourfulness, default=None)
    if model is None or model.radius > CUT_RADIUS:
        return []
    # Such a dot may have been taken for a tick mark.
    blobs = find_blobs(sheet, sheet.mask)
    centres = (blobs.boxes[:, :2] + blobs.boxes[:, 2:] - 1) / 2
    is_like = (abs(blobs.sizes - 2 * model.radius) <= 2).all(axis=1) & (blobs.areas > 0.55 * np.pi * model.radius**2)
    firm = [rule for rule in sheet.rules if rule.role != "grid"]
    found = []
    for blob in is_like.nonzero()[0]:
        x, y = (float(places[blobs.owners == blob].mean()) for places in (blobs.columns, blobs.rows))
        tint = tints(sheet, (round(y), round(x)))
        if (
            any(abs(rule.position - centres[blob, int(rule.horizontal)]) <= 1.5 for rule in firm)
            and np.linalg.norm(tint - model.tint) < 0.2 * np.linalg.norm(model.tint)
            and not any(spot.sure and holds(spot.box, x, y) for spot in spots)
            and holds(sheet.area, x, y, 3)
        ):
            found.append(attrs.evolve(model, x=x, y=y, sure=_colourfulness(model) > SAME_HUE / 2, plain=False))
    return [spot for spot in found if not _ends_an_axis(sheet, spot)]


def _colourfulness(spot: Spot) -> float:
    return float(hue_gap(abs(spot.tint), np.ones(3)))


def are_twins(first: Spot, second: Spot) -> bool:
    is_alike = first.shape == second.shape and abs(first.radius - second.radius) <= (
        1 if first.shape == "cross" else 0.5
    )
    return is_alike and first.open == second.open


def _ends_an_axis(sheet: Sheet, spot: Spot) -> bool:
    """An arrowhead, or the axis' name."""
    is_grey = hue_gap(abs(spot.tint), np.ones(3)) < SAME_HUE
    for rule in sheet.rules:
        along, across = (spot.x, spot.y) if rule.horizontal else (spot.y, spot.x)
        if rule.role == "grid" or min(along - rule.start, rule.end - along) > ARROW_REACH * spot.radius:
            continue
        off = abs(across - rule.position)
        if (
            spot.shape == "cross"
            and is_grey
            and rule.horizontal
            and rule.role == "axis"
            and off < ARROW_REACH * spot.radius
        ):
            return True
        if off < 0.6 * spot.radius and (not spot.sure or spot.shape == "triangle" or (spot.shape != "dot" and is_grey)):
            return True
    return False


def _is_in_text(spot: Spot, blobs: Blobs, lines: list[Word], spots: list[Spot]) -> bool:
    """Whether it is one glyph among others, close beside it and on its line."""
    line = next((line for line in lines if holds(line.box, spot.x, spot.y)), None)
    if line is None:
        return False
    check_time()
    left = right = 0
    for member in line.members:
        x0, y0, x1, y1 = blobs.boxes[member].tolist()
        if any(other.sure and not other.open and holds(other.box, (x0 + x1) / 2, (y0 + y1) / 2) for other in spots):
            continue
        if y0 <= spot.y + spot.radius and spot.y <= y1 and y1 - y0 >= 1.5 * spot.radius:
            gap = max(x0 - spot.x, spot.x - x1) - spot.radius
            left += x1 <= spot.x and gap < 2.5 * line.height
            right += x0 >= spot.x and gap < 2.5 * line.height
    is_flanked = left > 0 and right > 0 and left + right >= (2 if spot.open else 4)
    if spot.shape == "plus":
        return len(line.members) > 2
    if spot.open or not spot.sure:
        return (is_flanked and len(line.members) > 4) or (left + right >= 2 and len(line.members) > 6)
    return is_flanked and 2 * spot.radius < 0.7 * line.height and len(line.members) > 6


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


def _without_dashes(spots: list[Spot], blobs: Blobs) -> list[Spot]:
    """The dots of a bold dotted line follow one another more closely than points do."""
    if not spots:
        return spots
    sizes = blobs.sizes.max(axis=1)
    radii = np.array([spot.radius for spot in spots])
    small = (blobs.areas > 9) & (sizes <= 4 * radii.max()) & (blobs.areas > 0.6 * blobs.sizes.prod(axis=1))
    beads = small.nonzero()[0][:MAX_CANDIDATES]
    centres = (blobs.boxes[beads, :2] + blobs.boxes[beads, 2:] - 1) @ (0.5, 0.5j)
    areas, hues = blobs.areas[beads], blobs.tints[beads]
    follows = (abs(centres - centres[:, None]) <= DASH_PERIOD / 2 * sizes[beads]) & (areas < 1.7 * areas[:, None])
    follows &= hue_gap(hues, hues[:, None]) < SAME_HUE
    for chain in linked(len(beads), list(zip(*np.triu(follows & follows.T, 1).nonzero(), strict=True))):
        if len(chain) >= LEAST_DASHES:
            middle, size = centres[chain].mean(), np.median(sizes[beads[chain]])
            heading = np.exp(0.5j * np.angle(((centres[chain] - middle) ** 2).sum()))
            spots = [
                spot
                for spot in spots
                if 2 * spot.radius > 1.25 * size
                or hue_gap(spot.tint, hues[chain[0]]) > SAME_HUE
                or min(
                    abs(centres[chain] - complex(spot.x, spot.y)).min(),
                    abs(((complex(spot.x, spot.y) - middle) / heading).imag),
                )
                > size / 2
            ]
    return spots


def _is_blot(spot: Spot, blobs: Blobs, text_height: float) -> bool:
    """A thick place in a letter or a dash, or the bowl of a P."""
    row, column = np.minimum(
        [round(spot.y), round(spot.x + (spot.radius - 1) * spot.open)], np.array(blobs.labels.shape) - 1
    )
    blob = blobs.labels[row, column] - 1
    if blob < 0 or spot.plain or hue_gap(spot.tint, blobs.tints[blob]) > SAME_HUE / 2:
        return False
    width, height = blobs.sizes[blob] / (2 * spot.radius)
    if spot.open:
        return bool(spot.shape != "cross" and width < 1.45 and 1.3 < height < 2.1)
    return bool(1.75 < max(width, height) < text_height / spot.radius)


def _reconsidered(sheet: Sheet, spot: Spot, spots: list[Spot]) -> Spot:
    """A doubtful ring is borne out by a twin. A rough blob where the axes cross needs one."""
    has_twin = any(other.sure and other is not spot and are_twins(spot, other) for other in spots)
    if spot.shape == "ring" and has_twin:
        return attrs.evolve(spot, sure=True)
    on_axes = [
        rule
        for rule in sheet.rules
        if rule.role == "axis" and abs(rule.position - (spot.y if rule.horizontal else spot.x)) < 1
    ]
    is_crossing = len(on_axes) == 2 and spot.radius < 1.5 * max(rule.width for rule in on_axes)
    return attrs.evolve(spot, sure=False) if is_crossing and not spot.plain and not has_twin else spot
