"""From a picture to its abacuses, in the picture's own pixels."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property

import attrs
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import Box, ImageError
from reasoner.perception.beads.counting import counted
from reasoner.perception.beads.frames import Frame, Positions, frame_in
from reasoner.perception.beads.labels import card_letters, place_values, rod_labels
from reasoner.perception.beads.options import printed_options
from reasoner.perception.beads.outlines import Page, in_reading_order, same_size
from reasoner.perception.boxes import PixelBox, area, contains, overlap
from reasoner.perception.flattening import Flat, flattened
from reasoner.perception.images import Picture
from reasoner.perception.views import View

MAX_RODS = 30
MAX_OUTLINES_TRIED = 400
# Longest sides, in pixels. A picture is first read near the usual size, and at its own only if that fails.
_USUAL_SIDE, _SMALL_SIDE, _LARGE_SIDE, _LARGEST_SIDE = 1200, 700, 1600, 4000
_NARROWEST = 16  # pixels, as worked at: no frame with beads in it fits in fewer
_EDGES = (14, 32, 7)  # grey levels: the usual, one above strong ruling, and one for faint or blurred outlines
_SURE = 0.999
_GAIN = 4


@attrs.frozen
class Deck:
    """`beads` run outward from the beam; `chances[n]` is the probability that the first n count."""

    beads: tuple[Box, ...]
    chances: tuple[float, ...]


@attrs.frozen
class Rod:
    upper: Deck
    lower: Deck


@attrs.frozen
class Board:
    """`card` is the frame's own box where it has no card."""

    card: Box
    frame: Box
    rods: tuple[Rod, ...]


@attrs.frozen
class _View:
    """A flattened picture as it is worked on, at some scale."""

    page: Page
    place: View

    def original(self, box: Box) -> Box:
        return self.place.bounds(box)


class Sheet:
    """The boards of a picture, in reading order. Print is read only when it is asked for."""

    def __init__(self, view: _View, frames: list[Frame]) -> None:
        self._view, self._page = view, view.page
        self._frames = [frames[index] for index in in_reading_order([frame.box for frame in frames])]
        self._panels = [self._panel_round(frame) for frame in self._frames]
        if any(panel == frame.box for panel, frame in zip(self._panels, self._frames, strict=True)):
            # A card's thin border fades before the frame does.
            self._page = Page(view.page.grey, min(_EDGES))
            self._panels = [self._panel_round(frame) for frame in self._frames]
        self.boards = self._measured()

    def _panel_round(self, frame: Frame) -> PixelBox:
        panel = next((panel for panel in self._page.panels if contains(panel, frame.box)), frame.box)
        return panel if sum(contains(panel, other.box) for other in self._frames) == 1 else frame.box

    def _measured(self) -> list[Board]:
        boards: dict[Frame, Board] = {}
        for first in self._frames:
            design = [frame for frame in self._frames if frame not in boards and _same_design(first, frame)]
            chances = zip(*counted(design, 1 / self._view.place.zoom), strict=True) if design else zip()
            for frame in design:
                rods = [
                    Rod(self._deck(frame, span, upper[::-1], above), self._deck(frame, span, lower, below))
                    for span, upper, lower, (above, below) in zip(
                        frame.rods, frame.upper, frame.lower, chances, strict=False
                    )
                ]
                panel = self._panels[self._frames.index(frame)]
                card = panel if panel == frame.box else self._page.card_of(panel)
                boards[frame] = Board(self._view.original(card), self._view.original(frame.box), tuple(rods))
        return [boards[frame] for frame in self._frames]

    def _deck(self, frame: Frame, span: tuple[int, int], middles: Positions, chances: Positions) -> Deck:
        half = frame.pitch / 2
        beads = (self._view.original((span[0], y - half, span[1], y + half)) for y in middles.tolist())
        return Deck(tuple(beads), tuple(chances.tolist()))

    @property
    def surety(self) -> float:
        return min(max(deck.chances) for board in self.boards for rod in board.rods for deck in (rod.upper, rod.lower))

    @cached_property
    def _rod_labels(self) -> list[list[PixelBox]]:
        return [rod_labels(self._page, frame, panel) for frame, panel in zip(self._frames, self._panels, strict=True)]

    @cached_property
    def places(self) -> list[list[Fraction]]:
        """What a bead of 1 is worth on each rod of each board."""
        with self._errors_placed():
            return place_values(self._page, self._frames, self._rod_labels)

    @cached_property
    def letters(self) -> list[str]:
        with self._errors_placed():
            return card_letters(
                self._page, self._frames, self._panels, [box for row in self._rod_labels for box in row]
            )

    @cached_property
    def options(self) -> list[tuple[str, Box, dict[Fraction, float]]]:
        """Each printed option's label, box, and the numbers that it may show."""
        taken = [*(frame.box for frame in self._frames), *(box for row in self._rod_labels for box in row)]
        with self._errors_placed():
            return [
                (one.label, self._view.original(one.box), one.chances) for one in printed_options(self._page, taken)
            ]

    @contextmanager
    def _errors_placed(self) -> Iterator[None]:
        try:
            yield
        except ImageError as error:
            error.box = error.box and self._view.original(error.box)
            raise


def _same_design(one: Frame, other: Frame) -> bool:
    same_beads = (one.upper.shape[1], one.lower.shape[1]) == (other.upper.shape[1], other.lower.shape[1])
    same_walls = np.abs(np.diff(one.walls) - np.diff(other.walls)).max() < 1 + one.pitch / 20
    return bool(same_beads and same_walls and abs(one.pitch - other.pitch) < one.pitch / 25)


def read_sheet(picture: Picture) -> Sheet:
    """The first sure reading among several ways of looking, else the surest of those that found the most frames."""
    sheets: list[Sheet] = []
    most, failure = (
        0,
        ImageError(f"found no abacus in {picture.name} whose beads can be told apart", "no_abacus", picture.box),
    )
    for view in _views(picture.remembered(flattened)):
        frames, unread = _frames(view.page)
        if unread and len(frames) + len(unread) > most:
            failure = ImageError(
                "cannot make out the beads of one abacus", "unreadable_beads", view.original(unread[0])
            )
        most = max(most, len(frames) + len(unread))
        if frames and len(frames) == most:
            sheets.append(Sheet(view, frames))
            if sheets[-1].surety >= _SURE:
                return sheets[-1]
    complete = [sheet for sheet in sheets if len(sheet.boards) == most]
    if not complete:
        raise failure
    return max(complete, key=lambda sheet: sheet.surety)


def _frames(page: Page) -> tuple[list[Frame], list[PixelBox]]:
    """The frames that were read, and the boxes that look like one of them, or like its card, but were not."""
    frames: list[Frame] = []
    # A frame that is cut out tightly has no outline but the picture's own edge.
    for box in (*page.outlines[-MAX_OUTLINES_TRIED:], page.box):
        check_time()
        if not any(overlap(box, frame.box) for frame in frames) and (frame := frame_in(page, box)):
            if len(frame.rods) > MAX_RODS:
                raise ImageError(f"an abacus has {len(frame.rods)} rods: the limit is {MAX_RODS}", "too_large")
            frames.append(frame)
    boxes = [*page.outlines, *page.panels, *page.lookalikes(frames[0].box)] if frames else []
    known = [
        min((box for box in page.panels if contains(box, frame.box)), key=area, default=frame.box) for frame in frames
    ]
    known += [frame.box for frame in frames]
    unread: list[PixelBox] = []
    for box in boxes:
        is_new = not any(overlap(box, other) for other in (*known, *unread))
        if is_new and any(same_size(box, other) for other in known):
            unread.append(box)
    return frames, unread


def _views(flat: Flat) -> Iterator[_View]:
    picture, place = flat.picture, flat.view
    side = max(picture.grey.shape)
    usual = 1 if _SMALL_SIDE <= side <= _LARGE_SIDE else min(_USUAL_SIDE / side, 2)
    if min(picture.grey.shape) * usual < _NARROWEST:
        return
    first = _view(picture.grey, usual, place)
    yield first
    if usual < 1:
        yield _view(picture.grey, min(1, _LARGEST_SIDE / side), place)
    for edge in _EDGES[1:]:
        yield _View(Page(first.page.grey, edge), first.place)
    yield _view(_unlike_paper(picture.rgb), usual, place)


def _unlike_paper(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Return how unlike the commonest colour each pixel is: beads of all colours look alike, and pale bars show."""
    sample = rgb[::7, ::7].reshape(-1, 3)
    bins = (sample // 8).astype(int) @ (1024, 32, 1)
    paper = np.median(sample[bins == np.bincount(bins).argmax()], axis=0).astype(np.int16)
    levels: NDArray[np.uint8] = (255 - np.minimum(_GAIN * abs(rgb - paper).max(axis=2), 200)).astype(np.uint8)
    return levels


def _view(grey: NDArray[np.uint8], scale: float, place: View) -> _View:
    if scale != 1:
        image = Image.fromarray(grey)
        size = math.ceil(image.width * scale), math.ceil(image.height * scale)
        grey = np.asarray(image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2))
    return _View(Page(grey, _EDGES[0]), place.part(zoom=1 / scale))
