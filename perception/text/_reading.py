"""What a crop may say. A reading is a row of frames, each with a probability for every symbol and for "nothing new".

A string's probability is the sum over all ways to spell it along the frames (connectionist temporal classification).
"""

from __future__ import annotations

import math
import string
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

OTHER = "□"  # any symbol that is not in the alphabet, or a number that lies on its side
ALPHABET = string.digits + string.ascii_letters + "-+.,()?/='^*π√°%:$€£¥" + OTHER
BLANK = 0
CLASSES = len(ALPHABET) + 1
LEAST_LOG_PROBABILITY = -60.0
_BEAM_WIDTH = 24
_CERTAIN = 1 - 1e-6
_CODES = {symbol: code for code, symbol in enumerate(ALPHABET, 1)}
_SPELLINGS = str.maketrans({**dict.fromkeys("−–—‐¯", "-"), **dict.fromkeys("·×⋅", "*"), **dict.fromkeys("′’", "'")})


def spelled(text: str) -> str:
    """As the reader spells it: no spaces, and one kind of minus, times and prime."""
    return "".join(text.translate(_SPELLINGS).split())


@lru_cache(maxsize=8192)
def encoded(text: str) -> tuple[int, ...]:
    """Symbols outside the alphabet get the code CLASSES, which no frame gives any probability."""
    return tuple(_CODES.get(symbol, CLASSES) for symbol in spelled(text))


class Reading:
    """The strings that one crop may hold, with their probabilities. `read_text` makes these."""

    def __init__(self, frames: NDArray[np.floating]) -> None:
        # A run of surely blank frames says no more than its first one.
        is_blank = frames[:, BLANK] > _CERTAIN
        self._frames = frames[~(is_blank & np.concatenate([[True], is_blank[:-1]]))]

    def __repr__(self) -> str:
        return f"Reading({self.text!r}, confidence={self.confidence:.3f})"

    @cached_property
    def text(self) -> str:
        """The likeliest string, without spaces; empty if the crop holds no text."""
        # One likely path is enough to know the winner; otherwise the paths must be summed.
        if self._frames.max(axis=1).prod() < 0.5:
            return self._search(0.01)[0][0]
        path = self._frames.argmax(axis=1).tolist()
        return "".join(ALPHABET[code - 1] for code, _ in groupby(path) if code != BLANK)

    @cached_property
    def confidence(self) -> float:
        """The probability of `text`."""
        return math.exp(self.log_probability(self.text))

    @property
    def not_text(self) -> float:
        """The probability that the crop holds no text at all."""
        return float(self._frames[:, BLANK].prod())

    def log_probability(self, candidate: str) -> float:
        """Return what `log_probabilities` does for one string, for which plain floats are quicker than arrays."""
        codes = encoded(candidate)
        if CLASSES in codes:
            return LEAST_LOG_PROBABILITY
        closed, running = [1.0] + [0.0] * len(codes), [0.0] * (len(codes) + 1)
        for frame in self._frames[:, (BLANK, *codes)].tolist():
            for at in range(len(codes), 0, -1):
                entering = closed[at - 1] + (running[at - 1] if codes[at - 1] != codes[at - 2] else 0)
                closed[at], running[at] = (closed[at] + running[at]) * frame[0], (running[at] + entering) * frame[at]
            closed[0] *= frame[0]
        return math.log(min(max(closed[-1] + running[-1], math.exp(LEAST_LOG_PROBABILITY)), 1))

    def among(self, candidates: Sequence[str]) -> dict[str, float]:
        """The candidates' probabilities, given that the crop holds one of them."""
        weights = np.exp(log_probabilities([self], candidates)[0])
        return dict(zip(candidates, (weights / weights.sum()).tolist(), strict=True))

    def alternatives(self, floor: float = 1e-3) -> list[tuple[str, float]]:
        """The likeliest strings with a probability of `floor` or more, best first."""
        return [(text, probability) for text, probability in self._search(floor / 10) if probability >= floor]

    def _search(self, floor: float) -> list[tuple[str, float]]:
        # For each prefix: its probability when the last frame was blank, and when it was its last symbol.
        beam = {"": [1.0, 0.0]}
        for frame, most in zip(self._frames, self._frames.max(axis=1).tolist(), strict=True):
            # The best prefix always goes on, however unlikely it has become.
            least = floor * most * sum(next(iter(beam.values())))
            (codes,) = (frame >= floor * most).nonzero()
            grown: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
            for code, chance in zip(codes.tolist(), frame[codes].tolist(), strict=True):
                symbol = ALPHABET[code - 1]
                for prefix, (closed, running) in beam.items():
                    if (closed + running) * chance < least:
                        break
                    if code == BLANK:
                        grown[prefix][0] += (closed + running) * chance
                    elif prefix.endswith(symbol):
                        grown[prefix][1] += running * chance
                        grown[prefix + symbol][1] += closed * chance
                    else:
                        grown[prefix + symbol][1] += (closed + running) * chance
            beam = dict(sorted(grown.items(), key=lambda item: -sum(item[1]))[:_BEAM_WIDTH])
        return [(text, min(sum(parts), 1.0)) for text, parts in beam.items()]


def log_probabilities(readings: Sequence[Reading], candidates: Sequence[str]) -> NDArray[np.float64]:
    """Return the natural log-probability of each candidate (columns) for each reading (rows), never below -60.

    >>> from reasoner.perception.text import read_text
    >>> log_probabilities(read_text([np.zeros((20, 40))]), ["", "7"]).argmax(axis=1).tolist()
    [0]
    """
    # Candidates share their prefixes in a tree. Node 0 is the empty string.
    nodes: dict[tuple[int, int], int] = {(0, CLASSES + 1): 0}
    ends = []
    for candidate in candidates:
        node = 0
        for code in encoded(candidate):
            node = nodes.setdefault((node, code), len(nodes))
        ends.append(node)
    parents, codes = np.array(list(nodes)).T
    may_follow_at_once = (codes != codes[parents])[:, None]

    length = max((len(reading._frames) for reading in readings), default=0)
    frames = np.zeros((length, CLASSES + 2, len(readings)))
    frames[:, BLANK] = 1
    for column, reading in enumerate(readings):
        frames[: len(reading._frames), :CLASSES, column] = reading._frames
    closed, running = np.zeros((2, len(nodes), len(readings)))
    closed[0] = 1
    for frame in frames:
        entering = closed[parents] + running[parents] * may_follow_at_once
        closed, running = (closed + running) * frame[BLANK], (running + entering) * frame[codes]
    totals: NDArray[np.float64] = np.log(np.clip((closed + running)[ends].T, np.exp(LEAST_LOG_PROBABILITY), 1))
    return totals
