"""The one rule by which an axis' numbers are accepted, however their ink was cut into words and read."""

from __future__ import annotations

from collections.abc import Iterable

import attrs
import numpy as np

from reasoner._runtime.errors import ImageError
from reasoner.perception.arrays import Array
from reasoner.perception.boxes import union
from reasoner.perception.plot.decoding import Fault
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.number_rows import TINY
from reasoner.perception.plot.words import Word

FEW_NUMBERS = 3
# A proposal that explains this share of what another does is a rival to it: if its words are as wide, and if not.
RIVAL_SHARE, NARROW_RIVAL_SHARE = 0.6, 0.75
_NONLINEAR: dict[Fault | None, str] = {
    "uneven": "are not evenly spaced: only linear axes can be read",
    "backwards": "run backwards: values must grow to the right and upwards",
}


@attrs.frozen(eq=False)
class Numbers:
    """The words along one axis that were read as its numbers. `in_pi` says that they are multiples of π.

    Those that are `cut` lack a part, such as their sign, so that their middle is not where their tick is.
    """

    words: list[Word]
    values: Array
    step: float
    confidence: float
    in_pi: bool = False
    cut: tuple[int, ...] = ()
    height: float = attrs.field()

    @height.default
    def _usual_height(self) -> float:
        return sorted(word.height for word in self.words)[len(self.words) // 2]

    @property
    def are_large(self) -> bool:
        """Whether they are large enough to be read one by one."""
        is_whole = len(self.words) > FEW_NUMBERS + 1 and all(word.members for word in self.words)
        return self.height > TINY or (is_whole and self.height >= TINY - 1)

    def places(self, is_x: bool) -> Array:
        return np.array([word.centre[0 if is_x else 1] for word in self.words])


@attrs.frozen(eq=False)
class Proposal:
    """One reading of a row of ink, with the scale that suits it best, if any, and what is wrong with that.

    `weight` is how many characters it explains. A row `is_numbered` if it holds numbers, legible or not.
    """

    row: list[Word]
    numbers: Numbers | None = None
    fault: Fault | None = "weak"
    weight: float = 0.0
    is_numbered: bool = True


def accepted(sheet: Sheet, proposals: Iterable[Proposal], is_x: bool) -> Numbers | None:
    """Return the numbers of the faultless proposal that explains most, or None if the axis has no numbers.

    Raises ImageError if there is none, or if a rival, faultless or not, speaks against it. Proposals are drawn only
    until one with many large numbers stands unopposed.
    """
    seen: list[Proposal] = []
    winner = None
    for proposal in proposals:
        seen.append(proposal)
        best = max((one for one in seen if not one.fault), key=lambda one: one.weight, default=None)
        winner = best.numbers if best and not any(_opposes(one, best, is_x) for one in seen) else None
        if winner and len(winner.words) > FEW_NUMBERS and winner.are_large:
            break
    numbered = [one for one in seen if one.is_numbered or not one.fault]
    if winner or not numbered:
        return winner
    likeliest = max(numbered, key=lambda one: one.weight)
    raise scale_error(sheet, likeliest.row, is_x, likeliest.fault)


def _opposes(rival: Proposal, best: Proposal, is_x: bool) -> bool:
    """Return whether a proposal explains about as much, and either doubts the ink or makes other numbers of it."""
    if rival is best:
        return False
    own, others = (np.median([word.width for word in one.row]) for one in (rival, best))
    if rival.weight < (RIVAL_SHARE if own >= others else NARROW_RIVAL_SHARE) * best.weight:
        return False
    if rival.fault == "doubtful" or not (rival.numbers and best.numbers):
        return True
    line = np.polyfit(best.numbers.places(is_x), best.numbers.values, 1)
    # Signs are settled by the direction of the axis.
    misses = abs(np.polyval(line, rival.numbers.places(is_x))) - abs(rival.numbers.values)
    return bool(np.median(abs(misses)) > best.numbers.step / 2)


def scale_error(sheet: Sheet, row: list[Word], is_x: bool, fault: Fault | None = None) -> ImageError:
    box = sheet.picture_box(union(word.box for word in row))
    message = f"the numbers on the {'x' if is_x else 'y'}-axis, at {box}, {_NONLINEAR.get(fault, 'cannot be read')}"
    return ImageError(message, "nonlinear_axis" if fault in _NONLINEAR else "unreadable_scale", box)
