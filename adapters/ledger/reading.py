"""A row's digits as chances, with what the question states and asks of them."""

from __future__ import annotations

import math
from collections.abc import Sequence

import attrs

from reasoner._runtime.deadline import GaveUp
from reasoner._runtime.errors import ImageError
from reasoner._solve import solve
from reasoner._terms import build
from reasoner.adapters.english.question import Question
from reasoner.adapters.ledger.english import Wording
from reasoner.facts import Chance, Fact, Relation, Source, Value
from reasoner.perception.digits.reader import Digit, Reading, read_digits
from reasoner.perception.images import Picture

# Readings below the first are dropped. Down to the second, they are still too likely to blame a statement for a clash.
PLAUSIBLE, CONCEIVABLE = 1e-3, 1e-4
# The share of the statements' probability that the kept readings must carry.
_LEAST_SHARE_KEPT = 0.9
# The odds that a statement is a slip that happens to give just this value.
_SLIP = 1e-3


def chances_of(digits: Sequence[Digit], floor: float = PLAUSIBLE) -> list[Chance]:
    facts = []
    for number, digit in enumerate(digits, 1):
        kept = {value: float(chance) for value, chance in enumerate(digit.chances) if chance >= floor}
        total = math.fsum(kept.values())
        source = Source(box=digit.box, confidence=min(digit.confidence * total, 1.0), kind="measured")
        facts.append(Chance(f"d{number}", {value: chance / total for value, chance in kept.items()}, source=source))
    return facts


def facts_from(question: Question, wording: Wording, picture: Picture) -> list[Fact]:
    reading: Reading = picture.remembered(read_digits)
    for count, span in wording.counts:
        if count != len(reading.digits):
            said = question.source(span).text
            message = f'the question speaks of "{said}", but {len(reading.digits)} were found in {picture.name}'
            raise ImageError(message, "unreadable_digit", box=picture.box, span=span)
    if reading.dots and any(clause.family == "number" for clause in wording.clauses):
        message = f"{picture.name}: the mark at {reading.dots[0]} may be a decimal point"
        raise ImageError(message, "unreadable_digit", box=reading.dots[0])
    chances = chances_of(reading.digits)
    digits = [build.name(chance.name) for chance in chances]
    stated: list[Fact] = []
    asked: list[Fact] = []
    for clause in wording.clauses:
        term, source = clause.term(digits), question.source(clause.span)
        if clause.is_asked:
            asked.append(Value(term, family=f"digits: {clause.family}", decimals=question.decimals, source=source))
        else:
            stated.append(Relation(term, source=source))
    if stated:
        trusted = attrs.evolve(stated[0].source, confidence=_trust_in(stated, reading.digits, picture.name))
        stated[0] = attrs.evolve(stated[0], source=trusted)
    return [*chances, *stated, *asked]


def _trust_in(stated: list[Fact], digits: Sequence[Digit], name: str) -> float:
    """Less than 1 as far as the statements need an unlikely reading; an error if they need one that was dropped."""
    kept, wider = (
        solve([*chances_of(digits, floor), *stated], True, timeout=None) for floor in (PLAUSIBLE, CONCEIVABLE)
    )
    if kept.log_evidence is None or wider.log_evidence is None:
        raise GaveUp(kept.reason or wider.reason)
    if wider.log_evidence < math.log(CONCEIVABLE) and kept.log_evidence == -math.inf:
        return 1.0
    if kept.log_evidence < wider.log_evidence + math.log(_LEAST_SHARE_KEPT):
        needed = zip(digits, map(int, wider.likeliest[0][0].values()), strict=True)
        digit, value = min(needed, key=lambda pair: pair[0].chances[pair[1]])
        message = (
            f"{name}: the digit at {digit.box} looks like {digit.chances.argmax()}, "
            f"but what is stated would hold if it were {value}, which cannot be ruled out"
        )
        raise ImageError(message, "unreadable_digit", box=digit.box)
    likelihood = math.exp(kept.log_evidence)
    return min(likelihood * (1 + _SLIP) / (likelihood + _SLIP), 1.0)
