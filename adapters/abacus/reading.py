"""The boards that a question is about, as facts. Doubtful readings become chances; too much doubt is declined."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Literal, TypeVar

import attrs

from reasoner._runtime.errors import Box, ImageError
from reasoner._terms import Term, build
from reasoner.adapters.english.lexicon import Slot
from reasoner.adapters.english.requests import Reader
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing
from reasoner.adapters.english.trees import Node
from reasoner.facts import Abacus, Beads, Chance, Choose, Fact, Option, Query, Solutions, Source, Value
from reasoner.facts.beads import DECKS, deck_name, rod_name
from reasoner.perception.beads.reader import Deck, Rod, Sheet, read_sheet

FLOOR = 2e-3  # less likely readings are dropped
CONCEIVABLE = 3e-4  # a dropped reading this likely still forbids blaming the problem
LEAST_BELIEF = 0.95  # in the answer, once all is weighed
LEAST_EVIDENCE = 0.3  # the chance that exactly one option is right, by the readings alone
MOST_RIVALRY = 0.2  # the chance that a second option is right too: evidence must not break what may be a true tie
_MOST_VALUES = 200

_V = TypeVar("_V", int, Fraction)
Chances = Mapping[Fraction, float]


class AbacusReader(Reader):
    numeric = Reader.numeric | {"card", "rod", "digit", "whole", "parts"}
    upper_worth = 5
    has_decks = True

    @cached_property
    def sought(self) -> list[Node]:
        """Numbers that are only mentioned, as in "I am looking for 20. Which card is it?"."""
        return []

    @cached_property
    def sheet(self) -> Sheet:
        if self.picture is None:
            raise ImageError("a question about an abacus needs its picture", "missing_image")
        return self.picture.remembered(read_sheet)

    @cached_property
    def places(self) -> Sequence[Sequence[Fraction]]:
        """The place values of each abacus, from the left."""
        return self.sheet.places

    @property
    def has_options(self) -> bool:
        return bool(self.sheet.options)

    def beads_in(self, deck: str) -> int:
        return len(getattr(self.sheet.boards[0].rods[0], deck).beads)

    @cached_property
    def boards(self) -> list[Thing]:
        """Each abacus, as the number that it shows."""
        if len(self.sheet.boards) == 1:
            return [Thing("number", build.name("abacus"))]
        return [Thing("number", build.name(f"card_{letter}"), label=letter) for letter in self.sheet.letters]

    @cached_property
    def options(self) -> list[Thing]:
        """The cards; or beside a lone abacus, the numbers that are printed to choose from."""
        if len(self.boards) > 1:
            return self.boards
        if not self.sheet.options:
            raise ImageError("found one abacus and no options to choose from", "no_options", self.sheet.boards[0].card)
        read = [(label, _kept(chances)[0]) for label, _, chances in self.sheet.options]
        return [
            Thing("number", build.number(*kept) if len(kept) == 1 else build.name(f"option_{label}"), label=label)
            for label, kept in read
        ]

    def only_board(self) -> Thing:
        if len(self.boards) > 1:
            message = f"the picture has {len(self.boards)} abacuses: name one by its letter, or give its region"
            raise ImageError(message, "several_abacuses", self.sheet.boards[0].card)
        return self.boards[0]

    def rods_of(self, board: Thing) -> dict[Fraction, Thing]:
        """Return the digit of each place value, from the left. Its views are the beads that count in each deck."""
        if board.term not in (names := [one.term for one in self.boards]):
            raise self.error("only an abacus has the digits in")
        name = board.term.atom
        return {
            place: Thing(
                "number",
                build.name(rod_name(name, place)),
                views={deck: build.name(deck_name(name, place, deck)) for deck in DECKS},
            )
            for place in self.places[names.index(board.term)]
        }

    def places_of(self, number: Thing | None, digit: Term | None = None) -> dict[Fraction, Thing]:
        owners = [one for one in self.boards if any(rod.term == digit for rod in self.rods_of(one).values())]
        owner = number or (owners[0] if owners else self.single(self.meant(Slot("card", whole=True))))
        return dict(sorted(self.rods_of(owner).items(), reverse=True))

    def as_it_stands(self) -> Meaning:
        """Return the lone abacus; or where it is read off after a change, the number that this leaves."""
        changes = [one for one in self.phrases if one.at < self.node.at and one.has("changes")]
        is_read = self.asking and all(one.has("view") or one.concept.role == "request" for one in self.node.ancestors)
        return self.referent(changes[0]) if is_read and len(changes) == 1 else self.boards[0]

    def meant(self, slot: Slot, *, is_pronoun: bool = False) -> Meaning:
        for node in self.antecedents(frozenset({"number"})) if self.node.has("view") and self.asking else ():
            if node.parent is None and node.has("does") and not node.has("asks"):
                return self.referent(node)  # "48 is added to it. What is the number now?"
        for node in self.antecedents(frozenset({"rod"})) if "rod" in slot.sorts else ():
            if node.parent is None and self.is_loose(node) and "number" in node.sorts and self.mentions("digit"):
                return self.referent(node)  # "Look at the tens rod. What digit does it show?"
        is_lone = len(self.boards) == 1 and "card" in slot.sorts and not slot.many
        return self.boards[0] if is_lone else super().meant(slot, is_pronoun=is_pronoun)

    def default(self, slot: Slot) -> Meaning | None:
        named = [one for one in self.antecedents(frozenset({"card"})) if one.written and not one.many]
        if named and not slot.many:
            return self.referent(named[0])
        if (
            not (slot.many or self.node.many)
            and any(
                not one.many and one.concept.role == "noun" and one.descriptions
                for one in self.antecedents(frozenset({"card"}))
            )
            and len(self.boards) > 1
        ):
            return None
        if slot.many or (slot.whole and "card" not in slot.sorts):
            return Kind(
                Domain(self, "abacus", self.boards)
                if len(self.boards) > 1
                else Domain(self, "digit", list(self.rods_of(self.boards[0]).values())),
                True,
            )
        is_ranked = (
            self.node.many
            or self.node.has("elided")
            or any(one.concept.role == "selector" for one in self.node.descriptions)
        )
        return Kind(Domain(self, "abacus", self.boards), True) if is_ranked else self.only_board()

    def stands_alone(self, phrase: Node, value: Meaning) -> bool:
        is_number = phrase.written == "value" or "parts" in phrase.sorts
        if is_number and phrase.lead.preposition in ("", "for", "to", "of", "with"):
            self.sought.append(phrase)
            self.later(lambda: None if phrase in self.taken else self.claim(self.single(value).term))
            return True
        return ("rod" in phrase.sorts and isinstance(value, Several)) or (
            phrase.concept.role == "noun" and not isinstance(value, Kind) and not phrase.written
        )

    def account_for(self, phrase: Node) -> None:
        is_sought = self.phrases == [phrase] and phrase.written == "value" and self.mentions("which", "where", "___")
        self.want(phrase) if is_sought else super().account_for(phrase)  # "792 is shown in figure ___"

    def want(self, node: Node, *, is_first: bool = True) -> None:
        """To find or select a number that is given is to find the card that shows it."""
        is_number = "card" not in node.sorts and (node.written == "value" or "parts" in node.sorts)
        if len(self.boards) > 1 and is_number and self.is_loose(node):
            number, cards = self.single(self.value(node)), Kind(Domain(self, "option", self.boards), False)
            if number.term.op == "number":
                return self.wants.append((node, cards.where(lambda one: self.claim(self.equality(one, number)))))
        return super().want(node, is_first=is_first)

    def box_of(self, thing: Thing) -> Box | None:
        boxes = (
            [board.card for board in self.sheet.boards]
            if len(self.boards) > 1
            else [box for _, box, _ in self.sheet.options]
        )
        return dict(zip((one.label for one in self.options), boxes, strict=True)).get(thing.label)

    def queries_for(self, value: Meaning) -> list[Query]:
        is_option = isinstance(value, Kind) and value.domain.noun in ("option", "abacus") and not value.tests
        is_option = is_option and (len(self.boards) == 1 or not self.kind(value).view)
        is_matched = any(isinstance(one, Kind) and one.tests for _, one in self.wants)
        if is_option and len(self.wants) == 2 and (len(self.boards) == 1 or (is_matched and not self.node.many)):
            return []  # "What does it show? Choose the option." asks one thing.
        if is_option and len(self.sought) == 1:
            self.taken[self.sought[0]] = self.node
            return [self._matching(self.value(self.sought[0]))]
        if is_option and len(self.boards) == 1 and not self.sought:
            return [self._matching(self.boards[0])]
        if len(self.boards) == 1 and not self.printed and self._asks_to_choose():
            if isinstance(value, Thing) and value.sort == "number":
                return [self._matching(value)]
            if isinstance(value, Kind) and value.plural and not value.tests:
                raise self.error("one number is needed to choose an option by, unlike")
        return super().queries_for(value)

    def _asks_to_choose(self) -> bool:
        return bool(self.cues("must choose") or (self.cues("choosing") and self.has_options))

    def _matching(self, number: Meaning) -> Query:
        thing = self.single(number)
        # "Read it, and pick the matching number" asks once.
        query: Query = self.kept(
            thing.term, lambda: self.choice([(one, self.equality(one, thing)) for one in self.options])
        )
        return query

    def finish(self) -> None:
        if not all(
            isinstance(one, Value | Choose)
            or (isinstance(one, Solutions) and one.where and one.quantity.names == {"letter"})
            for one in self.queries
        ):
            raise self.question.error(
                "only what an abacus shows can be asked for, not",
                self.queries[0].source.span or self.span,
                "unsupported",
            )
        labels = [one for one in self.phrases if one.words == ["letter"] and one not in self.taken]
        if labels and all(isinstance(one, Value) for one in self.queries):
            raise self.question.error("what is asked for has no", labels[0].span)
        chances = self._state_boards(self._names_used())
        options = [one for one in self.facts if isinstance(one, Option)]
        is_match = len(self.boards) > 1 and bool(options)
        family = "abacus match" if is_match else "abacus read-out"
        if options and all(len(one.condition.names) <= 2 and one.condition.names <= chances.keys() for one in options):
            working = sorted({name for one in options for name in one.condition.names if not name.startswith("option")})
            query = _choice(
                options,
                [_chance_of(one.condition, chances) for one in options],
                self.facts,
                family,
                list(map(build.name, working)),
            )
            self.queries = [
                attrs.evolve(query, group=one.group, source=one.source) if isinstance(one, Choose) else one
                for one in self.queries
            ]
        else:
            for name, board in zip((one.term.atom for one in self.boards), self.sheet.boards, strict=True):
                if any(
                    max(found.values(), default=0) < LEAST_BELIEF
                    for one, found in chances.items()
                    if one.startswith(name)
                ):
                    raise ImageError(
                        "cannot tell which beads count: their positions are too doubtful", "doubtful", board.card
                    )
        self.queries = [attrs.evolve(one, family=family) for one in self.queries]

    def _names_used(self) -> set[str]:
        values = (value for fact in (*self.facts, *self.queries) for value in attrs.astuple(fact, recurse=False))
        names = {name for value in values if isinstance(value, Term) for name in value.names}
        rods = (rod for board in self.boards for rod in self.rods_of(board).values())
        # A deck needs its whole rod.
        return names | {rod.term.atom for rod in rods if any(deck.atom in names for deck in rod.views.values())}

    def salvage(self) -> None:
        self._state_boards({one.term.atom for one in self.boards})

    def _state_boards(self, names: set[str]) -> dict[str, Chances]:
        """State the beads behind these names, and return the chances of each one's values by the readings alone."""
        chances: dict[str, Chances] = {}
        facts: list[Fact] = []
        for thing, board, places in zip(self.boards, self.sheet.boards, self.sheet.places, strict=True):
            name, worth = thing.term.atom, self.upper_worth
            own: dict[str, tuple[Sequence[Rod], Sequence[Fraction]]] = {
                rod_name(name, place): ([rod], [Fraction(1)]) for place, rod in zip(places, board.rods, strict=True)
            }
            used = {
                one: _spread(rods, worths, worth)
                for one, (rods, worths) in (own | {name: (board.rods, places)}).items()
                if one in names
            }
            if used:
                upper, lower, source = (
                    len(board.rods[0].upper.beads),
                    len(board.rods[0].lower.beads),
                    Source(box=board.frame, kind="measured"),
                )
                facts.append(Abacus(name, places, upper=upper, lower=lower, upper_worth=worth, source=source))
                for place, rod in zip(places, board.rods, strict=True):
                    facts += [
                        _deck_fact(name, place, kind, deck)
                        for kind, deck in zip(DECKS, (rod.upper, rod.lower), strict=True)
                    ]
            chances |= used
        for label, box, read in (
            self.sheet.options
            if len(self.boards) == 1 and any(isinstance(one, Option) and one.box for one in self.facts)
            else ()
        ):
            kept, confidence = _kept(read)
            source = Source(box=box, confidence=confidence, kind="measured")
            if len(kept) > 1:
                facts.append(Chance(f"option_{label}", kept, source=source))
                chances[f"option_{label}"] = read
            self.facts[:] = [
                attrs.evolve(one, source=source)
                if isinstance(one, Option) and one.label == label and len(kept) == 1
                else one
                for one in self.facts
            ]
        self.facts[:0] = facts
        return chances


def _chance_of(condition: Term, chances: Mapping[str, Chances]) -> float:
    names = sorted(condition.names)
    return math.fsum(
        math.prod(chance for _, chance in world)
        for world in product(*(chances[name].items() for name in names))
        if build.substitute(
            condition, {name: build.number(value) for name, (value, _) in zip(names, world, strict=True)}
        )
        == build.TRUE
    )


def _choice(
    options: Sequence[Option], matches: Sequence[float], facts: Sequence[Fact], family: str, working: Sequence[Term]
) -> Choose:
    """The query, unless the readings are too doubtful for any verdict. `matches` is each option's chance to hold."""
    *_, rival, best = sorted([0.0, *matches])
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
