"""A row's digits as chances, with what the question states and asks of them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import attrs

from reasoner._runtime.deadline import GaveUp
from reasoner._runtime.errors import ImageError, ReasonerError, quoted
from reasoner._solve import solve
from reasoner._terms import Term, build
from reasoner._terms.term import walk
from reasoner.adapters.english.concepts.numerals import numeral
from reasoner.adapters.english.lexicon import Slot, Sorts
from reasoner.adapters.english.requests import Reader
from reasoner.adapters.english.states import COUNTS
from reasoner.adapters.english.things import Domain, Kind, Meaning, Thing
from reasoner.adapters.english.trees import only_shows
from reasoner.adapters.ledger.concepts import Summed
from reasoner.facts import Chance, Fact, Query, Relation, Source, Value
from reasoner.perception.digits.reader import Digit, Reading, read_digits

# Readings below the first are dropped. Down to the second, they are still too likely to blame a statement for a clash.
PLAUSIBLE, CONCEIVABLE = 1e-3, 1e-4
# A statement never overturns a digit that is read with this chance: the statement may as well be the slip.
CLEAR = 0.98
# The share of the statements' probability that the kept readings must carry.
_LEAST_SHARE_KEPT = 0.9
# The odds that a statement is a slip that happens to give just this value.
_SLIP = 1e-3
_FAMILIES = {
    "add": "sum", "mul": "product", "min": "extreme", "max": "extreme", "count": "count", "number": "count",
    "tuple": "reading", "name": "digit",
}  # fmt: skip


def chances_of(digits: Sequence[Digit], floor: float = PLAUSIBLE) -> list[Chance]:
    facts = []
    for number, digit in enumerate(digits, 1):
        kept = {value: float(chance) for value, chance in enumerate(digit.chances) if chance >= floor}
        total = math.fsum(kept.values())
        source = Source(box=digit.box, confidence=min(digit.confidence * total, 1.0), kind="measured")
        facts.append(Chance(f"d{number}", {value: chance / total for value, chance in kept.items()}, source=source))
    return facts


class LedgerReader(Reader):
    numeric = Reader.numeric | {"digit", "whole"}

    @cached_property
    def row(self) -> Reading:
        if self.picture is None:
            raise ImageError("a question about a row of digits needs its picture", "missing_image")
        return self.picture.remembered(read_digits)

    @cached_property
    def digits(self) -> list[Thing]:
        return [Thing("number", build.name(f"d{number}")) for number in range(1, len(self.row.digits) + 1)]

    @cached_property
    def whole_number(self) -> Thing:
        return Thing("number", numeral([one.term for one in self.digits]))

    def default(self, slot: Slot) -> Meaning:
        return (
            Kind(Domain(self, "digit", self.digits), True)
            if (slot.whole or slot.many) and "whole" not in slot.sorts
            else self.whole_number
        )

    def places_of(self, number: Thing | None, digit: Term | None = None) -> dict[Fraction, Thing]:
        if number and number.term != self.whole_number.term:
            return super().places_of(number)
        return {Fraction(10 ** (len(self.digits) - at)): one for at, one in enumerate(self.digits, 1)}

    def passed(self, thing: Thing, sorts: Sorts) -> Any:
        """To ask whether there is a 7 is to ask whether it is one of the digits."""
        if (
            sorts == {"truth"}
            and self.node.concept.test
            and (self.node.lead.has("there") or any(map(only_shows, self.node.dependents)))
        ):
            return build.any_of(*(build.eq(one.term, thing.term) for one in self.digits))
        return super().passed(thing, sorts)

    def kind(self, value: Meaning) -> Kind:
        return super().kind(self.default(Slot("number", whole=True)) if value is self.whole_number else value)

    def miscount(self, problem: str) -> ReasonerError:
        if (
            self.node.role != COUNTS
            and not any(one.role == COUNTS for one in self.node.walk())
            and "digit" not in self.node.words[-1:]
        ) or (self.node.concept.role == "noun" and not self.node.dependents):
            return self.error(problem, "no_such_digit")
        message = f"{problem} {quoted(self.source().text)}"
        return ImageError(message, "unreadable_digit", box=self.picture.box if self.picture else None, span=self.span)

    def queries_for(self, value: Meaning) -> list[Query]:
        if isinstance(value, Kind) and isinstance(value.domain, Summed):
            return [Value(value.domain.summary(value))]
        if isinstance(value, Kind) and value.plural and not (value.tests or value.joint or value.marks):
            return [Value(build.tuple_of(*(one.term for one in value.all())))]
        return super().queries_for(value)

    def finish(self) -> None:
        self.weigh_statements()
        self.salvage()
        self.queries = [attrs.evolve(one, family=f"digits: {self._family(one)}") for one in self.queries]

    def weigh_statements(self) -> None:
        """Decline, or lower the trust in what is stated, where it needs a doubtful reading of the picture."""
        assert self.row and self.picture is not None
        terms = [one.quantity for one in self.queries if isinstance(one, Value)]
        terms += [one.formula for one in self.facts if isinstance(one, Relation)]
        if self.row.dots and len(self.digits) > 1 and self.whole_number.term in walk(*terms):
            message = f"{self.picture.name}: the mark at {self.row.dots[0]} may be a decimal point"
            raise ImageError(message, "unreadable_digit", box=self.row.dots[0])
        if stated := [one for one in self.facts if isinstance(one, Relation)]:
            trusted = attrs.evolve(
                stated[0].source, confidence=_trust_in([*stated], self.row.digits, self.picture.name)
            )
            self.facts[self.facts.index(stated[0])] = attrs.evolve(stated[0], source=trusted)

    def salvage(self) -> None:
        self.facts[:0] = chances_of(self.row.digits)

    def _family(self, query: Query) -> str:
        for term in walk(query.quantity) if isinstance(query, Value) else ():
            if term == self.whole_number.term and term.args:
                return "number"
            if term.op in _FAMILIES:
                return _FAMILIES[term.op]
        return "choice"


def _trust_in(stated: list[Fact], digits: Sequence[Digit], name: str) -> float:
    """Less than 1 as far as the statements need an unlikely reading; an error if they need one that is ruled out."""
    kept, wider = (
        solve([*chances_of(digits, floor), *stated], True, timeout=None) for floor in (PLAUSIBLE, CONCEIVABLE)
    )
    if kept.log_evidence is None or wider.log_evidence is None:
        raise GaveUp(kept.reason or wider.reason)
    if wider.log_evidence < math.log(CONCEIVABLE) and kept.log_evidence == -math.inf:
        return 1.0
    needed = zip(digits, map(int, wider.likeliest[0][0].values()), strict=True)
    digit, value = min(needed, key=lambda pair: pair[0].chances[pair[1]])
    is_overturned = digit.chances.max() >= CLEAR and digit.chances.argmax() != value
    if is_overturned or kept.log_evidence < wider.log_evidence + math.log(_LEAST_SHARE_KEPT):
        message = (
            f"{name}: the digit at {digit.box} looks like {digit.chances.argmax()}, "
            f"but what is stated would hold if it were {value}, which cannot be ruled out"
        )
        raise ImageError(message, "unreadable_digit", box=digit.box)
    likelihood = math.exp(kept.log_evidence)
    return min(likelihood * (1 + _SLIP) / (likelihood + _SLIP), 1.0)
