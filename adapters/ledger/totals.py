"""The sum and the product of a row of digits, as problems for the core."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

import numpy as np

from reasoner._runtime.errors import ReasonerError
from reasoner._solve import solve
from reasoner.adapters.ledger.labels import TOTALS
from reasoner.adapters.ledger.reading import chances_of
from reasoner.chances import CompiledProblem
from reasoner.facts import Chance
from reasoner.perception.digits.reader import Digit

# Longer rows have so many products that only their plausible readings are weighed.
MAX_DIGITS_COMPILED = 8


def _formula(total: str, count: int) -> str:
    return f"{total}({', '.join(f'd{number}' for number in range(1, count + 1))})"


def _any_digits(count: int) -> list[Chance]:
    return [Chance(f"d{number}", [0.1] * 10) for number in range(1, count + 1)]


def with_totals_given(totals: Sequence[str], count: int) -> CompiledProblem:
    """Its given variables are the totals' names with `the_` before them."""
    stated = [f"the_{total} = {_formula(total, count)}" for total in totals]
    return CompiledProblem([*_any_digits(count), *stated], given=[f"the_{total}" for total in totals])


@cache
def _asking(total: str, count: int) -> CompiledProblem:
    return CompiledProblem(_any_digits(count), _formula(total, count))


def most_probable_totals(digits: Sequence[Digit]) -> list[int]:
    """Each total's own most probable value, which need not be that of the most probable digits."""
    found = []
    for total in TOTALS:
        if len(digits) <= MAX_DIGITS_COMPILED:
            problem = _asking(total, len(digits))
            found.append(problem.values[np.argmax(problem.distribution([[digit.chances for digit in digits]]))])
        elif (result := solve(chances_of(digits), _formula(total, len(digits)))).value is None:
            raise ReasonerError(f"the {total} cannot be worked out: {result.reason}", "too_large")
        else:
            found.append(result.value)
    return list(map(int, found))
