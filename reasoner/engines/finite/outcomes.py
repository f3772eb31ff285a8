"""How a search can end short of its answer."""

from collections.abc import Mapping
from fractions import Fraction

from reasoner._runtime import OutOfTime, TooHard
from reasoner._terms import Term


class Unencodable(TooHard):
    """CP-SAT cannot take these terms exactly, so another solver has to."""


class Stopped(OutOfTime):
    """The time ran out in the search for a least value. `values` are the best so far; no world is below `bound`."""

    def __init__(self, values: Mapping[str, Term], bound: Fraction | None) -> None:
        super().__init__()
        self.values, self.bound = values, bound
