"""A row of digits to each digit's probabilities and box."""

from __future__ import annotations

import os
import re
from functools import cache, reduce
from itertools import pairwise, product
from pathlib import Path

import attrs
import numpy as np
from numpy.typing import NDArray

from reasoner._runtime.deadline import clock_stopped
from reasoner._runtime.errors import Box, ReasonerError
from reasoner.perception.digits.centring import FRAME, Ink, framed
from reasoner.perception.digits.rows import Piece, Row
from reasoner.perception.flattening import page_in
from reasoner.perception.images import Picture
from reasoner.perception.network import Network, log_softmax
from reasoner.perception.text import read_text

BUNDLED_MODEL = Path(__file__).parent / "weights" / "digits.npz"
# The class, after the ten digits, of letters, blots and digits that touch. A fitted model has none.
NOT_A_DIGIT = 10
MAX_DOUBT = 0.5
# Neighbours this close, and together no wider than this, may be one digit whose strokes do not meet.
_CLOSE, _ONE_WIDTH = 0.2, 1.3
# The odds beforehand that such neighbours are one digit, and how far the likelier reading must lead.
_BROKEN_ODDS, _CLEAR_LEAD = 0.2, 3.0
# Ink this wide may be two digits that touch. They are parted only where one thin cut leaves two clear digits.
_TWO_WIDE, _THIN_CUT, _CLEAR_HALVES = 1.05, 0.25, 0.9
_CUT_PLACES, _CUT_SLANTS = np.linspace(0.2, 0.8, 13), (-0.2, 0.0, 0.2, 0.4)
_LEAST_INK = 0.06
_CUTS_TRIED, _CUT_CONFIDENCE = 8, 0.9
# Signs are sought among this many pieces at a time, and believed from these confidences: handwriting mimics the last.
_SIGN_REACH = 5
_SIGNS = {re.compile("[-+%$€£¥°=:]"): 0.7, re.compile("[/()]|^□"): 0.93}

Chances = NDArray[np.float64]


@attrs.frozen(eq=False)
class Digit:
    """`chances` are those of 0 to 9 if it is one digit, and `confidence` the probability that it is."""

    chances: Chances
    box: Box
    confidence: float


@attrs.frozen
class Reading:
    """`dots` are small marks among the digits, such as a decimal point."""

    digits: tuple[Digit, ...]
    dots: tuple[Box, ...]


@cache
def bundled_model() -> Network:
    with clock_stopped():
        return Network.load(BUNDLED_MODEL)


def load_model(path: str | os.PathLike[str]) -> Network:
    network = Network.load(path)
    try:
        shape = network(np.zeros((1, FRAME, FRAME))).shape
    except (ValueError, IndexError, MemoryError):
        shape = ()
    if shape not in ((1, NOT_A_DIGIT), (1, NOT_A_DIGIT + 1)):
        raise ReasonerError(f"{os.fsdecode(path)} is not a digit model", "bad_model")
    return network


def classified(inks: list[Ink], network: Network) -> tuple[Chances, Chances]:
    """For each ink, the chances of 0 to 9 if it is a digit, and the probability that it is one."""
    logits = network(np.stack([framed(ink) for ink in inks]))
    chances = np.exp(log_softmax(logits[:, :NOT_A_DIGIT]).astype(np.float64))
    doubt = np.exp(log_softmax(logits)[:, NOT_A_DIGIT:].astype(np.float64)).sum(axis=1)
    return chances / chances.sum(axis=1, keepdims=True), np.maximum(1 - doubt, 0)


def read_digits(picture: Picture, network: Network | None = None) -> Reading:
    """Return the digits of a picture that shows one row of them, or raise an ImageError."""
    page = page_in(picture)
    row = Row(page.picture.grey, picture.name, page.view)
    _refuse_signs(row)
    pairs = {
        at: whole
        for at, (left, right) in enumerate(pairwise(row.pieces))
        if left.gaps(right)[0] < _CLOSE * row.height and (whole := left.joined(right)).width < _ONE_WIDTH * row.height
    }
    candidates = [*row.pieces, *pairs.values()]
    network = network or bundled_model()
    chances, is_digit = classified([row.ink_of(piece) for piece in candidates], network)
    place = {piece: at for at, piece in enumerate(candidates)}
    # How much each candidate looks like some one digit; a fragment seldom looks clearly like any.
    clarity = is_digit * chances.max(axis=1)
    digits: list[Digit] = []
    at = 0
    while at < len(row.pieces):
        piece, sureness = row.pieces[at], 1.0
        if at in pairs:
            as_one, as_two = _BROKEN_ODDS * clarity[place[pairs[at]]], clarity[at] * clarity[at + 1]
            if max(as_one, as_two) <= _CLEAR_LEAD * min(as_one, as_two):
                raise row.error("could be one digit or two", pairs[at])
            piece, sureness = pairs[at] if as_one > as_two else piece, max(as_one, as_two) / (as_one + as_two)
        if is_digit[place[piece]] < 1 - MAX_DOUBT:
            digits += _parted(row, piece, network)
        else:
            digits.append(Digit(chances[place[piece]], row.box_of(piece), float(sureness * is_digit[place[piece]])))
        at += 1 if piece is row.pieces[at] else 2
    return Reading(tuple(digits), tuple(map(row.box_of, row.dots)))


def _refuse_signs(row: Row) -> None:
    """The digit model knows no signs, and takes $ for 5. The text reader knows them, if they are printed."""
    starts = range(0, max(len(row.pieces) - 2, 1), _SIGN_REACH - 2)
    pieces = [reduce(Piece.joined, row.pieces[at : at + _SIGN_REACH]) for at in starts]
    for piece, reading in zip(pieces, read_text(list(map(row.crop_of, pieces))), strict=True):
        if any(sign.search(reading.text) and reading.confidence > least for sign, least in _SIGNS.items()):
            raise row.error(f"reads {reading.text}, which has a sign", piece)


def _parted(row: Row, piece: Piece, network: Network) -> list[Digit]:
    """The two digits in a piece that is not one, with their chances averaged over the cuts by how clear each is."""
    ink = row.ink_of(piece)
    down, across = np.ogrid[: len(ink), : ink.shape[1]]
    cuts, strongest = [], ink.max()
    # A plot is one piece too, but has far less ink than digits have.
    is_pair = piece.width > _TWO_WIDE * row.height and np.mean(ink > strongest / 2) >= _LEAST_INK
    for place, slant in product(_CUT_PLACES, _CUT_SLANTS) if is_pair else ():
        offset = across - place * ink.shape[1] + slant * (down - len(ink) / 2)
        severed = ink[np.abs(offset) <= 0.5].sum() / strongest
        halves = [ink * (offset < 0), ink * (offset >= 0)]
        is_tall = all(np.count_nonzero(half.max(axis=1) > strongest / 2) > row.height * 2 / 3 for half in halves)
        if severed < _THIN_CUT * row.height and is_tall:
            cuts.append((severed, place, halves))
    if cuts := sorted(cuts, key=lambda cut: cut[0])[:_CUTS_TRIED]:
        chances, is_digit = classified([half for *_, halves in cuts for half in halves], network)
        clarity = (is_digit * chances.max(axis=1)).reshape(-1, 2).prod(axis=1)
        if clarity.max() > _CLEAR_HALVES:
            x0, y0, x1, y1 = row.box_of(piece)
            middle = round(x0 + cuts[clarity.argmax()][1] * (x1 - x0))
            boxes = (x0, y0, middle, y1), (middle, y0, x1, y1)
            both = np.average(chances.reshape(-1, 2, NOT_A_DIGIT), axis=0, weights=clarity)
            return [Digit(one, box, _CUT_CONFIDENCE) for one, box in zip(both, boxes, strict=True)]
    raise row.error("is not a digit, nor two that can be told apart", piece)
