"""The verdict on a whole problem, with the evidence of its independent parts joined."""

import enum
import heapq
import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import attrs

from reasoner._problem import Problem
from reasoner.engines.backend import Evidence

_MOST_JOINED = 100_000
_LIKELIEST_LISTED = 10


class Status(enum.StrEnum):
    """Always about the asked quantity. Of several, a result has the status of the one that is least settled."""

    UNIQUE = "UNIQUE"
    INCOMPLETE = "INCOMPLETE"
    CONFLICT = "CONFLICT"
    ESTIMATE = "ESTIMATE"
    UNKNOWN = "UNKNOWN"


class Piece(NamedTuple):
    """One part's evidence and the positions of its goals. If it was weighed at the readings, `loose` has the bounds."""

    evidence: Evidence
    positions: Sequence[int] = ()
    is_weighed: bool = False
    loose: Evidence | None = None


@attrs.frozen(eq=False)
class Verdict:
    """`statuses` and `values` are by the position of the query. `Result` documents the evidence."""

    problem: Problem
    status: Status
    pieces: Sequence[Piece] = ()
    statuses: Mapping[int, Status] = attrs.Factory(dict)
    values: Mapping[int, Any] = attrs.Factory(dict)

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
    def _asked(self) -> Piece | None:
        """The part that has every goal, if one does and they are not settled."""
        whole = (piece for piece in self.pieces if len(piece.positions) == len(self.problem.goals))
        return next(whole, None) if self.status in (Status.INCOMPLETE, Status.ESTIMATE) else None

    @property
    def bounds(self) -> Any:
        return self._asked and (self._asked.loose or self._asked.evidence).bounds

    @property
    def candidates(self) -> tuple[Any, ...] | None:
        return None if not self._asked or self._asked.loose else self._asked.evidence.candidates

    @property
    def distribution(self) -> Mapping[Any, float] | None:
        if not any(piece.is_weighed for piece in self.pieces):
            return None
        tables = []
        for evidence, positions, *_ in (piece for piece in self.pieces if piece.positions):
            if (found := evidence.distribution) and len(positions) == len(self.values):
                return found
            if found and (len(positions) == 1 or all(isinstance(row, tuple) for row in found)):
                rows = ((row if len(positions) > 1 else [row], chance) for row, chance in found.items())
                tables.append([(dict(zip(positions, row, strict=True)), chance) for row, chance in rows])
            elif any(self.statuses[at] is not Status.UNIQUE for at in positions):
                return None
        if math.prod(map(len, tables)) > _MOST_JOINED:
            return None
        joint = (({**self.values, **row}, chance) for row, chance in _independent(tables))
        return {tuple(map(row.get, sorted(row))) if len(row) > 1 else row[0]: chance for row, chance in joint}

    @property
    def likeliest(self) -> tuple[tuple[Mapping[str, Any], float], ...]:
        tables = [found for found in self.known("likeliest") if found]
        return tuple(
            heapq.nlargest(_LIKELIEST_LISTED, _independent(tables), key=lambda pair: pair[1]) if tables else ()
        )

    @property
    def log_evidence(self) -> float | None:
        if self.status is Status.CONFLICT:
            return -math.inf if self.problem.chances or self.problem.maze else None
        logs = [piece.evidence.log_evidence for piece in self.pieces if piece.is_weighed]
        return None if not logs or None in logs else sum(filter(None, logs), 0.0)


def _independent(tables: Sequence[Sequence[tuple[Mapping[Any, Any], float]]]) -> list[tuple[dict[Any, Any], float]]:
    """Return each way to take a row from every table, merged, with the product of their probabilities."""
    return [
        ({key: value for row, _ in rows for key, value in row.items()}, math.prod(chance for _, chance in rows))
        for rows in product(*tables)
    ]
