"""A row of digits to each digit's probabilities and box."""

from __future__ import annotations

import os
from functools import cache
from itertools import pairwise
from pathlib import Path

import attrs
import numpy as np
from numpy.typing import NDArray

from reasoner._deadline import clock_stopped
from reasoner._errors import Box, ReasonerError
from reasoner.perception.digits.frames import FRAME, Ink, framed
from reasoner.perception.digits.rows import Piece, Row
from reasoner.perception.images import Picture
from reasoner.perception.network import Network, log_softmax

BUNDLED_MODEL = Path(__file__).parent / "weights" / "digits.npz"
# The class, after the ten digits, of letters, blots and digits that touch. A fitted model has none.
NOT_A_DIGIT = 10
MAX_DOUBT = 0.5
# Neighbours this close, and together no wider than this, may be one digit whose strokes do not meet.
_CLOSE, _ONE_WIDTH = 0.15, 1.1
# The odds beforehand that such neighbours are one digit, and how far the likelier reading must lead.
_BROKEN_ODDS, _CLEAR_LEAD = 0.2, 3.0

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
    row = Row(picture.grey, picture.name)
    pairs = {
        at: whole
        for at, (left, right) in enumerate(pairwise(row.pieces))
        if left.gaps(right)[0] < _CLOSE * row.height and (whole := left.joined(right)).width < _ONE_WIDTH * row.height
    }
    candidates = [*row.pieces, *pairs.values()]
    chances, is_digit = classified([row.ink_of(piece) for piece in candidates], network or bundled_model())
    place = {piece: at for at, piece in enumerate(candidates)}
    # How much each candidate looks like some one digit; a fragment seldom looks clearly like any.
    clarity = is_digit * chances.max(axis=1)
    chosen: list[tuple[Piece, float]] = []
    at = 0
    while at < len(row.pieces):
        piece, sureness = row.pieces[at], 1.0
        if at in pairs:
            as_one, as_two = _BROKEN_ODDS * clarity[place[pairs[at]]], clarity[at] * clarity[at + 1]
            if max(as_one, as_two) <= _CLEAR_LEAD * min(as_one, as_two):
                raise row.error("could be one digit or two", pairs[at])
            piece, sureness = pairs[at] if as_one > as_two else piece, max(as_one, as_two) / (as_one + as_two)
        if is_digit[place[piece]] < 1 - MAX_DOUBT:
            raise row.error("is not one digit (do two touch?)", piece)
        chosen.append((piece, float(sureness * is_digit[place[piece]])))
        at += 1 if piece is row.pieces[at] else 2
    digits = (Digit(chances[place[piece]], row.box_of(piece), confidence) for piece, confidence in chosen)
    return Reading(tuple(digits), tuple(map(row.box_of, row.dots)))
