"""Where a stroke really ends, past its last clean point, and whether it ends in an arrowhead."""

from __future__ import annotations

import attrs
import numpy as np

from reasoner.perception.arrays import Array
from reasoner.perception.strokes.paths import cross, dot, norms
from reasoner.perception.strokes.pens import BLANK, FULL, INKED, LEAST_COVERAGE, Layer, Page

STEP = 0.5
LONGEST_TIP, LABEL_COVER, OVERRUN, TICK = 4.0, 2.0, 0.6, 0.4  # text heights
# A head's barbs stand out this many pixels from the shaft, and it is this much longer than half its breadth.
LEAST_BARB, LEAST_SLENDERNESS, SURELY_SLENDER = 1.2, 1.25, 2.2
# Halfway to its tip, a head has about half its breadth; a disc has 0.87 of it.
HALFWAY_SHARE = (0.25, 0.8)
# A head falls away within this share of its length; a disc or a diamond is as long behind its widest place as before.
SHOULDER = 0.25
# The share of a head's length at which its edge may be off a straight line.
SOLID_STRAYS, OPEN_STRAYS = 0.3, 0.1


@attrs.frozen(eq=False)
class Tip:
    """`doubt` is how many more pixels the stroke might run, hidden. An arrow `head` is (length, half breadth)."""

    point: Array
    way: Array
    doubt: float = 0.0
    head: tuple[float, float] | None = None
    on_spot: bool = False


def find_tip(page: Page, layer: Layer, end: Array, way: Array, width: float, gap: float) -> Tip:
    """Follow a stroke on from `end`. `gap` is the space between its dashes, if it has any."""
    reach = LONGEST_TIP * page.unit + 2 * width
    ahead = np.arange(-round(reach / 2), reach, STEP)
    breadth = round((2 * width + page.unit / 2) / STEP)
    aside = STEP * np.arange(-breadth, breadth + 1)
    course = end + ahead[:, None] * way
    is_own = page.at(layer.weights, course[:, None] + aside[:, None] * (-way[1], way[0])) >= LEAST_COVERAGE * FULL
    start = int(np.searchsorted(ahead, 0))
    core = round((width / 2 + 0.5) / STEP)
    is_on: Array = is_own[:, breadth - core : breadth + core + 1].max(axis=1)
    is_bare = ~is_on & (page.at(layer.ground, course) == BLANK)
    last = _last_inked(is_on, is_bare, start, gap / STEP, (width + page.unit / 2) / STEP)
    head = _arrowhead(is_own[: last + 1][::-1], width)
    point = course[last] - (0 if head else min(width / 4, ahead[last])) * way
    # Past a marker, ink that belongs to text is the marker's label.
    in_text = page.at(page.text, course)
    last_clear = start + int(np.flatnonzero(np.append(True, (is_on & ~in_text)[start + 1 : last + 1]))[-1])
    spot = _spot_at(page, end, way, ahead[last], ahead[last_clear], width + gap)
    if spot is None and not head and in_text[min(last + round(2 / STEP), len(ahead) - 1)]:
        # The stroke may pass under a label, and show again before its marker.
        beyond = ahead[_last_inked(is_on & ~in_text, is_bare, start, gap / STEP, LABEL_COVER * page.unit / STEP)]
        spot = _spot_at(page, end, way, beyond, beyond, width + gap)
    if spot is not None:
        # A marker of the stroke's colour can look like a head, and a slender head can pass for a marker.
        is_within = head is not None and norms(point - head[0] * way - spot[:2]) <= spot[2] + 1
        if not (head and is_within and head[0] >= SURELY_SLENDER * head[1] and head[0] >= 1.5 * spot[2]):
            return Tip(spot[:2], way, head=None if is_within else head, on_spot=True)
    for rule in page.firm_rules:
        # An axis, or one of its ticks, can pass for the stroke's last few pixels.
        beyond, climb = point[int(rule.horizontal)] - rule.position, way[int(rule.horizontal)]
        if (
            not head
            and abs(climb) > 0.3
            and abs(beyond)
            <= rule.width / 2
            + width / 2
            + TICK * page.unit * (page.at(layer.ground, page.points_on(rule)) == INKED).mean().round()
        ):
            return Tip(point - beyond / climb * way, way, abs(beyond / climb) + gap)
    hidden = int(np.argmax(np.append(is_bare[last + 1 :], True))) * STEP
    # The stroke may end in the middle of a marker that was not recognised.
    swelling = 0 if head else STEP * is_own[max(last - round(page.unit / STEP), 0) : last + 1].sum(axis=1).max() - width
    doubt = max(min(hidden, page.unit) - 2, swelling / 2 + 1 if swelling > 2 * LEAST_BARB else 0)
    return Tip(point, way, doubt + gap, head)


def _last_inked(is_on: Array, is_bare: Array, start: int, gap: float, longest_cover: float) -> int:
    last, bare = start, 0
    for index, (on, blank) in enumerate(zip(is_on[start:].tolist(), is_bare[start:].tolist(), strict=True), start):
        bare = 0 if on else bare + blank
        if bare > gap or index - last > longest_cover + gap:
            break
        last = index if on else last
    return last


def _arrowhead(is_own: Array, width: float) -> tuple[float, float] | None:
    """A solid or an open head. `is_own` is the pen's ink in rows back from the tip, the shaft in its middle column."""
    middle = is_own.shape[1] // 2
    back, aside = STEP * np.arange(len(is_own)), STEP * np.arange(middle + 1)
    sides = np.stack([is_own[:, middle::-1], is_own[:, middle:]]) & (aside <= back[:, None] + width / 2 + 1)
    outermost = (sides * aside).max(axis=2)
    if outermost.min(axis=0).max() < width / 2 + LEAST_BARB / 2:
        return None
    sides[..., : round(1 / STEP) + 1] = True
    solid = np.minimum(STEP * (np.logical_and.accumulate(sides, axis=2).sum(axis=2) - 1), outermost)
    return _wedge(solid, width, SOLID_STRAYS) or _wedge(outermost, width, OPEN_STRAYS)


def _wedge(reaches: Array, width: float, most_strays: float) -> tuple[float, float] | None:
    """Length and half breadth, if ink's `reaches` to left and right grow evenly from the tip and then fall away."""
    # The head may lean, on a curve, but both barbs must be there.
    halves = np.convolve(np.minimum(reaches.mean(axis=0), reaches.min(axis=0) + width / 2 + 0.5), [1 / 3] * 3, "same")
    widest = np.maximum.accumulate(halves)
    has_narrowed = (widest >= width / 2 + LEAST_BARB) & (halves <= widest - np.maximum(0.4 * (widest - width / 2), 1))
    if not has_narrowed.any():
        return None
    neck = int(has_narrowed.argmax())
    base = int(halves[:neck].argmax())
    if neck - base > SHOULDER * base + 2:
        return None
    length, half = STEP * (base + 1), float(halves[base])
    strays = abs(halves[: base + 1] - np.linspace(halves[0] / 2, half, base + 1)) > LEAST_BARB + 0.1 * half
    tapers = HALFWAY_SHARE[0] * half <= halves[base // 2] <= HALFWAY_SHARE[1] * half and strays.mean() < most_strays
    return (length, half) if tapers and LEAST_SLENDERNESS * half <= length <= 6 * half else None


def _spot_at(page: Page, end: Array, way: Array, inked: float, clear: float, slack: float) -> Array | None:
    """The marker on which a stroke ends, if its ink is `inked` that far and `clear` of text no farther."""
    offsets, radii = page.spots[:, :2] - end, page.spots[:, 2]
    ahead = dot(offsets, way)
    is_on_course = abs(cross(offsets, way)) <= 2 + 0.1 * abs(ahead)
    is_reached = (ahead - 1.5 * radii - slack - 1 <= inked) & (ahead >= -radii)
    is_last = clear <= ahead + 1.5 * radii + OVERRUN * page.unit
    spots = page.spots[is_on_course & is_reached & is_last]
    return spots[norms(spots[:, :2] - end - clear * way).argmin()] if len(spots) else None
