"""Cuts a picture of one row of digits into the ink of each. Sizes are in shares of the row's own digit height."""

from __future__ import annotations

import math
from itertools import pairwise

import attrs
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import Box, ImageError
from reasoner.perception.arrays import spread
from reasoner.perception.blobs import labelled
from reasoner.perception.boxes import PixelBox, gaps, union, window
from reasoner.perception.digits.centring import Ink
from reasoner.perception.text import crop_around
from reasoner.perception.views import View

MAX_DIGITS = 200
MAX_MARKS = 5000
MAX_ASPECT = 400
MIN_HEIGHT = 7
# Larger pictures are shrunk first, though never to fewer rows than a legible digit needs.
_WORKING_PIXELS, _WORKING_HEIGHT = 1_000_000, 64
_LEAST_CONTRAST, _SAMPLES_A_SIDE = 24, 150
# Shares of the darkest ink: a stroke, and the faintest trace that could be a digit in another pen.
_STROKE, _TRACE = 0.25, 0.08
_NOISE_SPREADS = 4
# Shares of the digit height.
_SPECK, _DOT, _FLATTEST, _WHOLE, _OVERSIZE = 0.08, 0.25, 0.33, 0.55, 2.0
_TOUCHING_DOT, _NEAR_FRAGMENT, _RULE_LENGTH = 0.12, 0.25, 2.5
# Marks belong together if one lies at least this much over the other.
_OVERLAP = 0.6
# A dash is this much wider than high, and the rings of a per cent sign are less than this share of its stroke.
_DASH, _RING = 1.8, 0.75
# An exponent is as small as such a ring, and stands this share of its base's height above the line.
_RAISED = 0.36


@attrs.frozen
class Piece:
    """Connected marks that belong together, by their labels."""

    box: PixelBox
    marks: tuple[int, ...]

    @property
    def width(self) -> int:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    def gaps(self, other: Piece) -> tuple[int, int]:
        return gaps(self.box, other.box)

    def joined(self, other: Piece) -> Piece:
        return Piece(union([self.box, other.box]), self.marks + other.marks)


def _is_halfway(mark: Piece, piece: Piece) -> bool:
    return piece.box[1] + piece.height / 4 < mark.box[1] and mark.box[3] < piece.box[3] - piece.height / 5


def _shrunk(grey: NDArray[np.uint8], factor: int) -> Ink:
    height, width = (side // factor for side in grey.shape)
    blocks = grey[: height * factor, : width * factor].reshape(height, factor, width, factor)
    return np.asarray(blocks.mean(axis=(1, 3), dtype=np.float32))


def ink_in(levels: Ink) -> tuple[Ink, float]:
    """How far each pixel stands out from the paper round it, less any ruled lines, and the paper's noise."""
    height, width = levels.shape
    rim = np.concatenate([levels[0], levels[-1], levels[:, 0], levels[:, -1]])
    some = (slice(None, None, min(height, width) // _SAMPLES_A_SIDE + 1),) * 2
    detail = levels - (np.median(levels[some]) + np.median(rim)) / 2
    # Ink is the rarer side, so it skews the levels its way; shading skews them far less than strokes do.
    sharp = levels - ndimage.uniform_filter(levels, max(height // 2, 3))
    raised = detail if np.vdot(detail, detail**2) + 4 * np.vdot(sharp, sharp**2) > 0 else -detail
    paper = spread(spread(raised, reach := max(height // 3, 1), np.minimum), reach)
    ink = raised - paper
    # Cropped close, a digit's own bar can span the picture as a ruled line does.
    if width > 2 * height or ink[[0, -1]].max() < _STROKE * ink.max():
        length = min(max(width // 2, 2 * height), max(width - 2, 1))
        ink -= ndimage.grey_opening(ink, size=(1, length), mode="constant")
    ink -= np.median(ink[some])
    return np.maximum(ink, 0), 1.48 * float(np.median(np.abs(ink[some])))


def squares(grey: NDArray[np.uint8], count: int | None = None) -> list[Ink] | None:
    """The cells of a strip that is tiled with one square a digit, as contests lay them out."""
    tiles, rest = divmod(grey.shape[1], grey.shape[0])
    if rest or tiles != (count or tiles) or not 0 < tiles <= MAX_DIGITS or len(grey) < MIN_HEIGHT:
        return None
    ink, noise = ink_in(grey.astype(np.float32))
    cells = np.hsplit(np.maximum(ink - 2 * noise, 0), tiles)
    if min(cell.max() for cell in cells) < max(_LEAST_CONTRAST, _STROKE * ink.max()):
        return None
    across = np.linspace(-0.5, 0.5, len(grey))
    is_centred = all(abs(cell.sum(axis=0) @ across) < cell.sum() / 4 for cell in cells)
    seams = [min(left[:, -1].sum(), right[:, 0].sum()) for left, right in pairwise(cells)]
    return cells if is_centred and sum(seams) <= ink.sum(axis=0).mean() * tiles / 2 else None


class Row:
    """`pieces` are the digits from left to right, and `dots` the small marks between them.

    `view` is how `grey` lies in the picture that was given, if it is a flattened copy.
    """

    def __init__(self, grey: NDArray[np.uint8], name: str, view: View | None = None) -> None:
        self._grey, self._name, self._view = grey, name, view or View()
        if max(grey.shape) > MAX_ASPECT * min(grey.shape):
            raise ImageError(f"{name} is too long for its height: the limit is {MAX_ASPECT} to 1", "too_large")
        self._factor = max(
            min(math.ceil(math.sqrt(grey.size / _WORKING_PIXELS)), min(grey.shape) // _WORKING_HEIGHT), 1
        )
        self._ink, noise = ink_in(_shrunk(grey, self._factor))
        darkest = float(self._ink.max())
        if darkest < max(_LEAST_CONTRAST, 2 * _NOISE_SPREADS * noise):
            raise ImageError(f"{name} shows no digits", "no_digits")
        self._labels, marks = self._marks(max(_STROKE * darkest, _NOISE_SPREADS * noise))
        upright = [mark for mark in marks if mark.width < _RULE_LENGTH * mark.height] or marks
        tallest = max(mark.height for mark in upright)
        self.height = float(np.median([mark.height for mark in upright if _OVERSIZE * mark.height > tallest]))
        if self.height < MIN_HEIGHT:
            raise ImageError(f"{name} shows no digits of at least {MIN_HEIGHT} pixels in height", "no_digits")
        self.dots: list[Piece] = []
        self.pieces = self._grouped([mark for mark in marks if not self._is_background(mark)])
        self._check_is_one_row()
        self._check_no_faint_digit(max(_TRACE * darkest, _NOISE_SPREADS * noise))

    def box_of(self, piece: Piece) -> Box:
        """In the picture that was given."""
        return self._view.part(zoom=self._factor).picture_box(piece.box)

    def crop_of(self, piece: Piece) -> NDArray[np.uint8]:
        """Its pixels, for the text reader."""
        return crop_around(self._grey, View().part(zoom=self._factor).picture_box(piece.box))

    def error(self, problem: str, piece: Piece) -> ImageError:
        box = self.box_of(piece)
        return ImageError(f"{self._name}: the mark at {box} {problem}", "unreadable_digit", box=box)

    def ink_of(self, piece: Piece) -> Ink:
        """With its strokes' soft edges, and without its neighbours."""
        where = window(piece.box, 1)
        ink: Ink = self._ink[where] * spread(np.isin(self._labels[where], piece.marks), 1)
        return ink

    def _marks(self, threshold: float) -> tuple[NDArray[np.int32], list[Piece]]:
        check_time()
        labels, boxes = labelled(self._ink > threshold, corners=True)
        if len(boxes) > MAX_MARKS:
            raise ImageError(f"{self._name} has too many marks for a row of digits", "no_digits")
        return labels, [Piece(box, (label,)) for label, box in enumerate(boxes, 1)]

    def _is_background(self, mark: Piece) -> bool:
        # At the top or bottom of the picture, a shorter line is the edge of the page.
        is_at_edge = mark.box[1] == 0 or mark.box[3] == len(self._ink)
        is_long = mark.width > _RULE_LENGTH * (mark.height if is_at_edge else self.height)
        is_rule = is_long and mark.height < _WHOLE * self.height
        return is_rule or max(mark.width, mark.height) < _SPECK * self.height

    def _grouped(self, marks: list[Piece]) -> list[Piece]:
        pieces: list[Piece] = []
        strays = []
        for mark in sorted(marks, key=lambda mark: -mark.height):
            check_time()
            hosts = [(self._distance(mark, piece), at) for at, piece in enumerate(pieces)]
            distance, at = min(hosts, default=(math.inf, 0))
            if distance < math.inf:
                pieces[at] = pieces[at].joined(mark)
            elif max(mark.width, mark.height) < _DOT * self.height:
                strays.append(mark)
            elif len(pieces) < MAX_DIGITS:
                pieces.append(mark)
            else:
                raise ImageError(f"{self._name} has too many digits: the limit is {MAX_DIGITS}", "too_large")
        if not pieces:
            raise ImageError(f"{self._name} shows no digits", "no_digits")
        self.dots = [dot for dot in strays if min(dot.gaps(piece)[1] for piece in pieces) < _DOT * self.height]
        return sorted(pieces, key=lambda piece: piece.box[0] + piece.box[2])

    def _is_whole(self, mark: Piece) -> bool:
        """Whether it is large enough for a digit, if only for a 2 or a 5 that is written flat."""
        return max(mark.height, mark.width) >= _WHOLE * self.height and mark.height >= _FLATTEST * self.height

    def _distance(self, mark: Piece, piece: Piece) -> float:
        """How far a mark is from a piece that it could be part of; infinite if it cannot be."""
        across, down = mark.gaps(piece)
        is_over = -across >= _OVERLAP * min(mark.width, piece.width)
        if mark.height >= _WHOLE * self.height or (self._is_whole(mark) and not is_over):
            fits = is_over and down < _TOUCHING_DOT * self.height
        elif not is_over and mark.width > _DASH * mark.height and _is_halfway(mark, piece):
            fits = False  # a minus sign
        elif max(mark.width, mark.height) < _DOT * self.height and not is_over:
            # Low down, a dot beside a digit may be a decimal point.
            fits = max(across, down) < _TOUCHING_DOT * self.height and mark.box[3] < piece.box[3] - _DOT * self.height
        else:
            fits = max(across, down) < _NEAR_FRAGMENT * self.height
        return max(across, down) if fits else math.inf

    def _check_is_one_row(self) -> None:
        for piece in self.pieces:
            if not self._is_whole(piece):
                raise self.error("is too small to be one of the digits", piece)
        for left, middle, right in zip(self.pieces, self.pieces[1:], self.pieces[2:], strict=False):
            is_flanked = max(left.height, right.height) < _RING * middle.height
            if (
                is_flanked
                and left.box[3] < right.box[3] - _DOT * middle.height
                and left.box[1] < right.box[1] - _DOT * middle.height
            ):
                raise self.error("may be a per cent sign", left.joined(right))
        for left, right in pairwise(self.pieces):
            if left.gaps(right)[1] > 0:
                raise self.error("is not in line with the one before: give one row of digits, or its region", right)
            if right.height < _RING * left.height and left.box[3] - right.box[3] > _RAISED * left.height:
                raise self.error("may be an exponent", right)

    def _check_no_faint_digit(self, threshold: float) -> None:
        labels, traces = self._marks(threshold)
        known = set(np.unique(labels[self._labels > 0]).tolist())
        for trace in traces:
            is_sized = _WHOLE * self.height < trace.height < _OVERSIZE * self.height
            spaces = [trace.gaps(piece) for piece in self.pieces] if is_sized and trace.marks[0] not in known else []
            if any(down < 0 for _, down in spaces) and all(across > 0 for across, _ in spaces):
                raise self.error("is too faint to read", trace)
