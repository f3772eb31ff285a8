"""Boards and a request, as facts. Doubtful readings become chances; too much doubt is declined."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Literal, TypeVar

import attrs

from reasoner._runtime.errors import Box, ImageError
from reasoner._terms import Term, build
from reasoner.adapters.abacus.questions import MIDDLE, Request
from reasoner.facts import Abacus, Beads, Chance, Choose, Fact, Option, Source, Value
from reasoner.facts.beads import DECKS, deck_name, place_text, rod_name
from reasoner.perception.beads.reader import Deck, Rod, Sheet

FLOOR = 2e-3  # less likely readings are dropped
CONCEIVABLE = 3e-4  # a dropped reading this likely still forbids blaming the problem
LEAST_BELIEF = 0.95  # in the answer, once all is weighed
LEAST_EVIDENCE = 0.3  # the chance that exactly one option is right, by the readings alone
MOST_RIVALRY = 0.2  # the chance that a second option is right too: evidence must not break what may be a true tie
_MOST_VALUES = 200

_V = TypeVar("_V", int, Fraction)
Chances = Mapping[Fraction, float]


@attrs.frozen
class _Subject:
    """What is asked about on one board: its facts, the quantity, and the quantity's chances by the readings."""

    facts: list[Fact]
    quantity: Term
    chances: Chances
    box: Box


def facts_for(request: Request, sheet: Sheet) -> list[Fact]:
    count = len(sheet.boards)
    if request.card or count == 1:
        index = _named_card(request, sheet)
        subject = _subject(request, sheet, index, "abacus" if count == 1 else f"card_{sheet.letters[index]}")
        if request.wants_option and not request.target and sheet.options:
            return _among_printed(request, sheet, subject)
        return _read_out(request, subject)
    if request.target is None or request.wants_truth:
        message = f"the picture has {count} abacuses: name one by its letter, or give its region"
        raise ImageError(message, "several_abacuses", sheet.boards[0].card)
    _check_count(request, count)
    subjects = [_subject(request, sheet, index, f"card_{letter}") for index, letter in enumerate(sheet.letters)]
    stated, target = request.question.source(request.target.span), request.target.value
    options = [
        Option(letter, build.eq(subject.quantity, target), box=subject.box, source=stated)
        for letter, subject in zip(sheet.letters, subjects, strict=True)
    ]
    matches = [subject.chances.get(target, 0.0) for subject in subjects]
    facts = [fact for subject in subjects for fact in subject.facts]
    return [*facts, *options, _choice(options, matches, facts, "abacus match", [one.quantity for one in subjects])]


def _named_card(request: Request, sheet: Sheet) -> int:
    if request.card is None:
        return 0
    letters = [letter.upper() for letter in sheet.letters]
    if request.card["label"] not in letters:
        raise request.question.error("the picture has no abacus that is", request.card.span(), "not_in_picture")
    return letters.index(request.card["label"])


def _check_count(request: Request, count: int) -> None:
    if request.option_count and request.option_count.value != count:
        message = f"found {count} options in the picture, but the question speaks of"
        raise request.question.error(message, request.option_count.span, "not_in_picture")


def _read_out(request: Request, subject: _Subject) -> list[Fact]:
    question, family = request.question, "abacus read-out"
    if request.wants_option and (request.target or request.names_options):
        raise ImageError("found one abacus and no options to choose from", "no_options", subject.box)
    if max(subject.chances.values(), default=0) < LEAST_BELIEF:
        raise ImageError("cannot tell which beads count: their positions are too doubtful", "doubtful", subject.box)
    if request.target is None:
        return [*subject.facts, Value(subject.quantity, decimals=question.decimals, family=family)]
    if not request.wants_truth:
        raise question.error("cannot tell what is asked about", request.target.span)
    return [
        *subject.facts,
        Value(build.eq(subject.quantity, request.target.value), family=family, working=[subject.quantity]),
    ]


def _among_printed(request: Request, sheet: Sheet, subject: _Subject) -> list[Fact]:
    _check_count(request, len(sheet.options))
    facts, options, matches = list(subject.facts), [], []
    for label, box, chances in sheet.options:
        kept, confidence = _kept(chances)
        source = Source(box=box, confidence=confidence, kind="measured")
        if len(kept) == 1:
            options.append(Option(label, build.eq(subject.quantity, *kept), box=box, source=source))
        else:
            facts.append(Chance(f"option_{label}", kept, source=source))
            options.append(Option(label, build.eq(subject.quantity, build.name(f"option_{label}")), box=box))
        matches.append(sum(chance * subject.chances.get(value, 0.0) for value, chance in chances.items()))
    return [*facts, *options, _choice(options, matches, facts, "abacus read-out", [subject.quantity])]


def _choice(
    options: Sequence[Option], matches: Sequence[float], facts: Sequence[Fact], family: str, working: Sequence[Term]
) -> Choose:
    """The query, unless the readings are too doubtful for any verdict. `matches` is each option's chance to hold."""
    *_, rival, best = sorted(matches)
    is_settled = rival > LEAST_BELIEF or best < CONCEIVABLE
    alone = [
        chance * math.prod(1 - other for other in (*matches[:index], *matches[index + 1 :]))
        for index, chance in enumerate(matches)
    ]
    if not is_settled and (
        rival > MOST_RIVALRY or sum(alone) < LEAST_EVIDENCE or max(alone) < LEAST_BELIEF * sum(alone)
    ):
        doubtful = min(range(len(options)), key=lambda index: abs(matches[index] - 0.5))
        message = f"cannot tell whether option {options[doubtful].label} is right: the reading is too doubtful"
        raise ImageError(message, "doubtful", options[doubtful].box)
    has_doubt = any(isinstance(fact, Chance) for fact in facts)
    return Choose(exactly_one=has_doubt and not is_settled, family=family, working=working)


def _subject(request: Request, sheet: Sheet, index: int, name: str) -> _Subject:
    board, places = sheet.boards[index], sheet.places[index]
    _check_description(request, places)
    first = board.rods[0]
    source = Source(box=board.frame, kind="measured")
    upper, lower = len(first.upper.beads), len(first.lower.beads)
    facts: list[Fact] = [Abacus(name, places, upper=upper, lower=lower, upper_worth=request.upper_worth, source=source)]
    for place, rod in zip(places, board.rods, strict=True):
        facts += [_deck_fact(name, place, kind, deck) for kind, deck in zip(DECKS, (rod.upper, rod.lower), strict=True)]
    asked = _asked_rod(request, places)
    if asked is None:
        return _Subject(facts, build.name(name), _spread(board.rods, places, request.upper_worth), board.card)
    chances = _spread([board.rods[asked]], [Fraction(1)], request.upper_worth)
    return _Subject(facts, build.name(rod_name(name, places[asked])), chances, board.card)


def _check_description(request: Request, places: Sequence[Fraction]) -> None:
    wrong = [stated for stated in request.places if stated.value not in places]
    if request.rod_count and request.rod_count.value != len(places):
        wrong.append(request.rod_count)
    if wrong:
        message = f"found rods for {', '.join(map(place_text, places))} in the picture, but the question speaks of"
        raise request.question.error(message, wrong[0].span, "not_in_picture")


def _asked_rod(request: Request, places: Sequence[Fraction]) -> int | None:
    if request.place and request.place.value in places:
        return places.index(request.place.value)
    if request.position and request.position.value == MIDDLE:
        if len(places) % 2:
            return len(places) // 2
    elif request.position and -len(places) <= request.position.value < len(places):
        return int(request.position.value)
    if missing := request.place or request.position:
        raise request.question.error("the abacus has no", missing.span, "not_in_picture")
    return None


def _kept(chances: Mapping[_V, float]) -> tuple[dict[_V, float], float]:
    """The readings above the floor, renormalised, and the probability that they had between them."""
    floor = min(FLOOR, max(chances.values()))
    kept = {value: chance for value, chance in chances.items() if chance >= floor}
    total = sum(kept.values())
    return {value: chance / total for value, chance in kept.items()}, min(total, 1.0)


def _deck_fact(name: str, place: Fraction, kind: Literal["upper", "lower"], deck: Deck) -> Fact:
    kept, confidence = _kept(dict(enumerate(deck.chances)))
    counted = max(kept, key=kept.__getitem__)
    middles = [((x0 + x1) / 2, (y0 + y1) / 2) for x0, y0, x1, y1 in deck.beads[:counted]]
    lefts, tops, rights, bottoms = zip(*(deck.beads[:counted] or deck.beads), strict=True)
    box = min(lefts), min(tops), max(rights), max(bottoms)
    source = Source(box=box, path=middles, confidence=confidence, kind="measured")
    if len(kept) == 1:
        return Beads(name, place, kind, counted, source=source)
    return Chance(deck_name(name, place, kind), kept, source=source)


def _spread(rods: Sequence[Rod], places: Sequence[Fraction], upper_worth: int) -> Chances:
    """Every conceivable total. It only decides whether to decline: the answer is the solver's."""
    unit = min(places)
    totals = {0: 1.0}
    for rod, place in zip(rods, places, strict=True):
        for deck, worth in ((rod.upper, upper_worth * int(place / unit)), (rod.lower, int(place / unit))):
            grown: dict[int, float] = defaultdict(float)
            for counted, chance in enumerate(deck.chances):
                for total, so_far in totals.items():
                    if so_far * chance > CONCEIVABLE / 100:
                        grown[total + worth * counted] += so_far * chance
            totals = dict(sorted(grown.items(), key=lambda item: -item[1])[:_MOST_VALUES])
    return {total * unit: chance for total, chance in totals.items()}
