"""The verdict on a whole problem, with the evidence of its independent parts joined."""

import enum
import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs
import sympy

from reasoner._problem import MAX_CANDIDATES, Problem

if TYPE_CHECKING:
    from reasoner.engines.backend import Evidence
    from reasoner.engines.witness import Witness

_MOST_JOINED = 100_000


class Status(enum.StrEnum):
    """Always about the asked quantity. Of several, a result has the status of the one that is least settled."""

    UNIQUE = "UNIQUE"
    INCOMPLETE = "INCOMPLETE"
    CONFLICT = "CONFLICT"
    ESTIMATE = "ESTIMATE"
    UNKNOWN = "UNKNOWN"


class Piece(NamedTuple):
    """One part's evidence and the positions of its goals. If it was weighed at the readings, `loose` has the bounds."""

    evidence: "Evidence"
    positions: Sequence[int] = ()
    is_weighed: bool = False
    loose: "Evidence | None" = None


@attrs.frozen(eq=False)
class Verdict:
    """`statuses` and `values` are by the position of the query. `Result` documents the evidence."""

    problem: Problem
    status: Status
    pieces: Sequence[Piece] = ()
    statuses: Mapping[int, Status] = attrs.Factory(dict)
    values: Mapping[int, Any] = attrs.Factory(dict)
    witness: "Witness | None" = None
    reason: str | None = None

    def gathered(self, name: str) -> tuple[Any, ...]:
        """Return a kind of evidence that is a list, from all the parts."""
        pieces = self.pieces[:1] if self.status is Status.CONFLICT and name != "repair" else self.pieces
        return tuple({id(one): one for piece in pieces for one in getattr(piece.evidence, name)}.values())

    def known(self, name: str) -> list[Any]:
        """Return a kind of evidence from each part that has it."""
        return [found for piece in self.pieces if (found := getattr(piece.evidence, name)) is not None]

    @property
    def confidence(self) -> float:
        facts: Sequence[Any] = [fact for fact in self.problem.facts if fact.source.confidence < 1]
        if facts and self.status is Status.CONFLICT:
            facts = self.gathered("conflict") or facts
        elif facts:
            behind = {id(fact) for fact in (*self.gathered("bearing"), *self.problem.queries)}
            facts = [fact for fact in facts if id(fact) in behind]
        # Facts that come from one reading, such as a dot's x and y, share its place and its risk.
        readings = {(one.source.box or one.source.span or id(one), one.source.confidence) for one in facts}
        return math.prod(sorted(chance for _, chance in readings)) * math.prod(self.known("chance"))

    @property
    def _asked(self) -> list[Piece]:
        """The parts with goals, if the answer is not settled and they have every goal."""
        asked = [piece for piece in self.pieces if piece.positions and self.status is not Status.UNIQUE]
        return asked if sum(len(piece.positions) for piece in asked) == len(self.statuses) else []

    @property
    def bounds(self) -> Any:
        if self.status is Status.UNKNOWN:
            return self.witness and self.witness.bounds
        found = [(one.positions, (one.loose or one.evidence).bounds) for one in self._asked]
        if len(found) < 2:
            return found[0][1] if found else None
        each = {at: sympy.Interval(one, one) for at, one in self.values.items() if getattr(one, "is_number", False)}
        each = {at: one for at, one in each.items() if self.statuses[at] is Status.UNIQUE}
        for positions, ends in (pair for pair in found if pair[1] is not None):
            each |= dict(zip(positions, ends if positions[1:] else [ends], strict=False))
        return tuple(each[at] for at in sorted(each)) if len(each) == len(self.values) else None

    @property
    def candidates(self) -> tuple[Any, ...] | None:
        unsettled = [one for one in self._asked if any(self.statuses[at] is not Status.UNIQUE for at in one.positions)]
        if not unsettled or any(one.loose or one.evidence.candidates is None for one in unsettled):
            return None
        found = tuple(self.distribution or ()) if self._asked[1:] else unsettled[0].evidence.candidates
        return found if found and len(found) <= MAX_CANDIDATES else None

    @property
    def distribution(self) -> Mapping[Any, float] | None:
        if not any(piece.is_weighed for piece in self.pieces):
            return None
        tables = []
        for evidence, positions, *_ in (piece for piece in self.pieces if piece.positions):
            if (found := evidence.distribution) and len(positions) == len(self.values):
                return found
            if found:
                rows = ((row if len(positions) > 1 else [row], chance) for row, chance in found.items())
                tables.append([(dict(zip(positions, row, strict=True)), chance) for row, chance in rows])
            elif any(self.statuses[at] is not Status.UNIQUE for at in positions):
                return None
        if math.prod(map(len, tables)) > _MOST_JOINED:
            return None
        joint = (({**self.values, **row}, chance) for row, chance in independent(tables))
        return {tuple(map(row.get, sorted(row))) if len(row) > 1 else row[0]: chance for row, chance in joint}


def independent(tables: Sequence[Sequence[tuple[Mapping[Any, Any], float]]]) -> list[tuple[dict[Any, Any], float]]:
    """Return each way to take a row from every table, merged, with the product of their probabilities."""
    merged = (({k: v for row, _ in rows for k, v in row.items()}, rows) for rows in product(*tables))
    return [(row, math.prod(chance for _, chance in rows)) for row, rows in merged]
