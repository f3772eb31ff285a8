"""A row of digits that is typed in the question, in place of a picture."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any

from reasoner._runtime.errors import ReasonerError
from reasoner._terms import build
from reasoner.adapters.english.things import Thing
from reasoner.adapters.ledger.reading import LedgerReader
from reasoner.facts import Relation, Source

_ROW = re.compile(
    r"(?:(?<![\w.,/^(-])\d(?:(?:, ?| )\d\b){1,40}(?:,? and |, ?| )\d"
    r"|(?<=digit)(?:s\b)?(?P<numeral> (?:of|in) (?:the number )?\d{2,40}))"
    r"\b(?![.,/]\d| ?[-+*×/^=!]| (?:and|or|plus|minus|times) \d)"
)


def row_in(text: str) -> tuple[int, int] | None:
    """Return the span of the one list of digits, or of the one numeral whose digits are spoken of."""
    found = list(_ROW.finditer(text))
    return found[0].span("numeral" if found[0]["numeral"] else 0) if len(found) == 1 else None


class TypedRowReader(LedgerReader):
    def __init__(self, row: tuple[int, int], *arguments: Any) -> None:
        super().__init__(*arguments)
        self._places = [at for at in range(*row) if self.question.original[at].isdigit()]

    @cached_property
    def digits(self) -> list[Thing]:
        return [Thing("number", build.name(f"d{number}")) for number in range(1, len(self._places) + 1)]

    def miscount(self, problem: str) -> ReasonerError:
        return self.error(problem, "no_such_digit")

    def weigh_statements(self) -> None:
        """Typed digits leave nothing in doubt."""

    def salvage(self) -> None:
        self.facts[:0] = [
            Relation(build.eq(digit.term, int(self.question.original[at])), source=Source(span=(at, at + 1)))
            for digit, at in zip(self.digits, self._places, strict=True)
        ]
