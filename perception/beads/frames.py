"""The inside of one frame: its two decks, its rods, and where each bead sits, to a fraction of a pixel.

A gutter is the bare paper between two rods. Only the frame and the beam cross it.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import attrs
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from reasoner.perception.arrays import runs
from reasoner.perception.beads.outlines import SMALLEST_FRAME, Levels, Page
from reasoner.perception.boxes import PixelBox, size

# Beads above and below the beam: the soroban, its older form, and two kinds of suanpan.
KINDS = ((1, 4), (1, 5), (2, 5), (3, 5))
_LEAST_CONTRAST = 6.0  # grey levels
_BAR_SHARES = (0.3, 0.12)  # of the strongest edge across a gutter; ruled lines are fainter
_ROD_SHARE, _FAINT_ROD_SHARE = 0.12, 0.04  # of the most variation down any column
_INK_SHARES = (0.1, 0.22, 0.04)  # of the strongest ink: dark beads can have shadows far brighter than they are
_SHOULDERS = (0.8, 0.6, 0.9)  # of a bead's width: neighbours part above this
_GUTTER_SPREAD = 1.3  # a column with more unrest than this times the least has beads in it
_LEAST_LIKENESS = 0.6

Positions = NDArray[np.float64]


@attrs.frozen(eq=False)
class Frame:
    """`upper` and `lower` are the beads' middles, a row a rod; `walls` bound the upper deck and then the lower."""

    box: PixelBox
    rods: list[tuple[int, int]]
    walls: tuple[float, float, float, float]
    upper: Positions
    lower: Positions

    @cached_property
    def pitch(self) -> float:
        return float(np.median(np.diff(self.lower)))


def frame_in(page: Page, box: PixelBox) -> Frame | None:
    """The abacus whose frame fills this box, if there is one."""
    if min(size(box)) < SMALLEST_FRAME:
        return None
    levels = page.smooth(box)
    for paper, share in ((paper, share) for paper in _gutter_profiles(levels) for share in _BAR_SHARES):
        decks = _decks(paper, share)
        if decks is None:
            continue
        (top, beam_top), (beam_bottom, bottom) = decks
        offsets = levels - paper[:, None]
        inset = (bottom - top) // 16  # clear of the frame's round corners
        rods = _rods(np.vstack([offsets[top + inset : beam_top], offsets[beam_bottom : bottom - inset]]))
        if not rods or not _is_centred(rods, levels.shape[1]) or _beam_goes_on(page, box, paper, decks):
            continue
        beads = _beads(offsets, rods, decks, page.noise)
        if beads is not None:
            ends = zip((top, beam_top, beam_bottom, bottom), (-1, 1, -1, 1), strict=True)
            first, second, third, fourth = (box[1] + _wall(paper, end, outward) for end, outward in ends)
            spans = [(box[0] + left, box[0] + right) for left, right in rods]
            return Frame(box, spans, (first, second, third, fourth), box[1] + beads[0], box[1] + beads[1])
    return None


def _gutter_profiles(levels: Levels) -> Iterator[Levels]:
    """The grey levels down the calmest columns; then down those of another colour, as a rod can be calm too."""
    side = levels.shape[1] // 7
    middle = levels[:, side:-side]
    steps = np.abs(middle[2::2] - middle[:-2:2])
    unrest = np.sqrt(steps).sum(axis=0)
    # A frame's side is calmer still, but no beam crosses it.
    crossings = steps[len(steps) // 8 : len(steps) * 2 // 3].max(axis=0)
    unrest[crossings < _ROD_SHARE * crossings.max()] = np.inf
    colours = middle[len(middle) // 6 : -len(middle) // 6].mean(axis=0)
    for _ in range(2):
        is_alike = np.abs(colours - colours[unrest.argmin()]) < np.ptp(colours) / 6 + 1
        calmest = np.argsort(np.where(is_alike, unrest, np.inf), kind="stable")[: max(2, len(unrest) // 16)]
        yield middle[:, calmest[unrest[calmest] <= _GUTTER_SPREAD * unrest.min()]].mean(axis=1)
        unrest[np.abs(colours - colours[unrest.argmin()]) < np.ptp(colours) / 2] = np.inf
        if np.isinf(unrest.min()):
            return


def _decks(paper: Levels, share: float) -> list[tuple[int, int]] | None:
    """The two longest stretches of a gutter that nothing crosses, if they lie as decks do."""
    slope = np.abs(np.gradient(paper))
    clear = runs(slope < max(share * slope.max(), _LEAST_CONTRAST / 3))
    longest = sorted(clear, key=lambda run: run[0] - run[1])
    if len(longest) < 2:
        return None
    # A thick bar is a clear stretch too, but has not the paper's colour.
    lower = longest[0]
    above = [run for run in longest if run[1] < lower[0]]
    if not above:
        return None
    upper = min(above[:2], key=lambda run: (_stands_out(paper, run, lower), run[0] - run[1]))
    short, beam, long = upper[1] - upper[0], lower[0] - upper[1], lower[1] - lower[0]
    return [upper, lower] if short > max(long / 8, 4) and beam < long / 2 and short + long > len(paper) / 2 else None


def _stands_out(paper: Levels, run: tuple[int, int], deck: tuple[int, int]) -> bool:
    return bool(abs(paper[(run[0] + run[1]) // 2] - paper[(deck[0] + deck[1]) // 2]) > np.ptp(paper) / 2)


def _wall(paper: Levels, end: int, outward: int) -> float:
    """The middle of the first edge beyond a deck's end."""
    slope = np.abs(np.gradient(paper))
    at = min(end, len(slope) - 1)
    while 0 < at < len(slope) - 1 and slope[at + outward] > slope[at]:
        at += outward
    return at + 0.5 + (float(_vertex(*slope[at - 1 : at + 2])) if 0 < at < len(slope) - 1 else 0)


def _vertex(before: NDArray[np.floating], peak: NDArray[np.floating], after: NDArray[np.floating]) -> Positions:
    """Where the parabola through three even samples peaks, from the middle one."""
    return np.asarray(np.clip((after - before) / np.maximum(2 * (2 * peak - before - after), 1e-9), -1, 1), float)


def _rods(deck: Levels) -> list[tuple[int, int]]:
    """The columns that each rod's beads cover."""
    variation = deck.std(axis=0)
    calm, wild = np.sort(variation)[[len(variation) // 30, -1]]
    if wild < _LEAST_CONTRAST:
        return []
    is_faint = variation > calm + max(_FAINT_ROD_SHARE * (wild - calm), _LEAST_CONTRAST)
    for share in (_ROD_SHARE, 3 * _ROD_SHARE, _FAINT_ROD_SHARE):
        spans = _mended(runs(variation > calm + share * (wild - calm)), deck)
        widths = np.array([right - left for left, right in spans])
        spans = [span for span, width in zip(spans, widths, strict=True) if width > widths.max() / 3]
        widths, steps = np.diff(spans).ravel(), np.diff(np.mean(spans, axis=1))
        is_even = not len(steps) or np.ptp(steps) < steps.min() / 3
        # Pale beads must not be left out. Unlike shading, they have a gutter between them and the last dark ones.
        ends = is_faint[: spans[0][0]][::-1], is_faint[spans[-1][1] :]
        is_whole = all(np.count_nonzero(end & ~np.minimum.accumulate(end)) < widths.max() * 0.6 for end in ends)
        if np.ptp(widths) < widths.max() / 3 and is_even and is_whole and widths.max() < len(deck):
            return spans
    return []


def _is_centred(rods: list[tuple[int, int]], width: int) -> bool:
    """If not, a rod at one end was missed, which would shift every place value."""
    spacing = rods[1][0] - rods[0][0] if len(rods) > 1 else rods[0][1] - rods[0][0]
    return abs(rods[0][0] - (width - rods[-1][1])) < 0.7 * spacing


def _beam_goes_on(page: Page, box: PixelBox, paper: Levels, decks: list[tuple[int, int]]) -> bool:
    """If so, the box holds only a part of an abacus."""
    rows = slice((decks[0][0] + decks[0][1]) // 2, (decks[1][0] + decks[1][1]) // 2)
    inside = paper[rows] - paper[rows].mean()
    for x in (box[0] - 2, box[2] + 1):
        if 0 <= x < page.box[2]:
            outside = page.smooth((x, box[1], x + 1, box[3]))[rows, 0]
            if outside @ inside > inside @ inside / 2:
                return True
    return False


def _mended(spans: list[tuple[int, int]], deck: Levels) -> list[tuple[int, int]]:
    """Join the two halves of beads that have their rod's colour: a rod is as calm as a gutter, but is not paper."""
    ink = np.abs(deck.mean(axis=0))
    mended = spans[:1]
    for left, right in spans[1:]:
        start, end = mended[-1]
        if left - end < (right - start) / 2 and ink[end:left].min() > max(ink[start:right].mean(), _LEAST_CONTRAST):
            mended[-1] = start, right
        else:
            mended.append((left, right))
    return mended


def _beads(
    offsets: Levels, rods: list[tuple[int, int]], decks: list[tuple[int, int]], noise: float
) -> tuple[Positions, Positions] | None:
    width = max(right - left for left, right in rods) + 2
    middles = np.array([(left + right) // 2 for left, right in rods])
    columns = np.clip(middles[:, None] + np.arange(width) - width // 2, 0, offsets.shape[1] - 1)
    strips = offsets[:, columns].transpose(1, 0, 2)
    # The light may differ from the gutter's: a strip's outermost columns are nearly all paper.
    rim = strips[:, decks[1][0] : decks[1][1], [0, -1]]
    ink = np.abs(strips - np.median(rim, axis=(1, 2))[:, None, None])
    inside = np.zeros(len(offsets), bool)
    for start, end in decks:
        inside[start:end] = True
    strongest = ink[:, inside].max()
    for share in _INK_SHARES:
        widths = _silhouette(ink > max(share * strongest, 4 * noise, _LEAST_CONTRAST)) * inside
        rough = _rough_middles(widths, decks[1][0])
        # Bare rod must show in each upper deck; two rods taken for one would be wide all the way.
        is_single = (widths[:, decks[0][0] + 1 : decks[0][1] - 1].min(axis=1) < widths.max(axis=1) / 3).all()
        if rough is not None and is_single:
            above, middles_found = rough
            exact = _matched(np.sqrt(ink + _LEAST_CONTRAST), middles_found, above)
            if exact is not None:
                return exact[:, :above], exact[:, above:]
    return None


def _silhouette(mask: NDArray[np.bool_]) -> Levels:
    """The width from the first ink to the last in each row, so that hollow beads count as solid."""
    widths = (mask.shape[2] - mask.argmax(axis=2) - mask[..., ::-1].argmax(axis=2)) * mask.any(axis=2)
    padded = np.pad(widths, ((0, 0), (1, 1)), mode="edge").astype(np.float32)
    return np.asarray((padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]) / 3, np.float32)


def _rough_middles(widths: Levels, beam: int) -> tuple[int, NDArray[np.int64]] | None:
    """How many beads are above the beam, and the row of each bead's middle, if every rod has the same beads."""
    for shoulder in _SHOULDERS:
        found = [runs(rod > shoulder * rod.max()) for rod in widths]
        longest = float(np.median([max((end - start for start, end in rod), default=0) for rod in found]))
        middles = [[(start + end) // 2 for start, end in rod if end - start > longest / 3] for rod in found]
        counts = {(sum(row < beam for row in rod), sum(row >= beam for row in rod)) for rod in middles}
        if len(counts) == 1 and (kind := counts.pop()) in KINDS:
            return kind[0], np.array(middles)
    return None


def _matched(strips: Levels, middles: NDArray[np.int64], above: int) -> Positions | None:
    """Slide the average bead along the rod near each middle. None if some bead is not like the rest."""
    pitch = float(np.median(np.diff(middles[:, above:])))
    half, reach = max(2, round(0.4 * pitch)), max(2, round(0.2 * pitch))
    rods = np.arange(len(strips))[:, None, None]
    rows = np.clip(middles[..., None] + np.arange(-half - reach, half + reach + 1), 0, strips.shape[1] - 1)
    around = strips[rods, rows].reshape(middles.size, rows.shape[2], -1)
    # Taking out each column's mean leaves the rod, which never moves, out of the match.
    shifted = sliding_window_view(around, 2 * half + 1, axis=1)
    windows = (shifted - shifted.mean(axis=3, keepdims=True)).reshape(middles.size, 2 * reach + 1, -1)
    windows /= np.sqrt(np.einsum("bsp,bsp->bs", windows, windows))[..., None] + 1e-6
    beads, best = np.arange(middles.size), np.full(middles.size, reach)
    for _ in range(2):
        template = windows[beads, best].mean(axis=0)
        likeness = windows @ (template / (np.linalg.norm(template) + 1e-6))
        best = likeness[:, 1:-1].argmax(axis=1) + 1
    if likeness[beads, best].min() < _LEAST_LIKENESS:
        return None
    shifts = best - reach + _vertex(*(likeness[beads, best + step] for step in (-1, 0, 1)))
    exact: Positions = middles + (shifts - shifts.mean()).reshape(middles.shape)
    return exact
