"""The parts that points play in a question, where one clause gives a part and another relies on it."""

from __future__ import annotations

from collections.abc import Callable

import attrs

from reasoner._runtime.errors import Span
from reasoner._terms import Term

# A predicate gives the condition under which it is true of a point.
Predicate = Callable[[Term], Term]


@attrs.frozen
class Pick:
    """A request for the point that passes a test, or that is `target`, among these or among the lettered ones."""

    span: Span
    test: Predicate | None = None
    target: Term | None = None
    among: list[Term] | None = None


@attrs.define
class Roles:
    # From "Between A and B, ...", "Starting at P, ..." and "Excluding A and B, ...".
    ends: list[Term] | None = None
    start: Term | None = None
    left_out: list[Term] = attrs.Factory(list)
    # Points that were called "endpoint" or "midpoint", and whether a midpoint has been tied to its ends.
    endpoints: list[Term] = attrs.Factory(list)
    middle: tuple[Term, Span] | None = None
    halved: bool = False
    # The other end, or the fourth corner.
    missing: Term | None = None
    # Letters that the words say enough about, so that they need not be in the picture.
    described: set[str] = attrs.Factory(set)
    # Letters in words that no other rule took up.
    mentions: dict[str, Span] = attrs.Factory(dict)
    pick: Pick | None = None

    def describe(self, *points: Term) -> None:
        self.described.update(point.atom for point in points if point.op == "name")
