"""An abacus, and the beads that count on its rods."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Literal

import attrs

from reasoner._terms import Domain, NumberLike, Term, build, exact
from reasoner.facts import fields
from reasoner.facts.base import Fact, Scope

MOST_BEADS = 100
DECKS: tuple[Literal["upper", "lower"], ...] = ("upper", "lower")


def place_text(place: Fraction) -> str:
    return f"{Decimal(place.numerator) / place.denominator:f}"


def rod_name(abacus: str, place: Fraction) -> str:
    return f"{abacus}_{place_text(place).replace('.', '_')}"


def deck_name(abacus: str, place: Fraction, deck: str) -> str:
    return f"{rod_name(abacus, place)}_{deck}"


def _places(values: Iterable[NumberLike]) -> tuple[Fraction, ...]:
    return tuple(map(exact, fields.listed(values, "Abacus.places")))


_distinct = fields.checked("different positive numbers", lambda some: 0 < len(some) == len({p for p in some if p > 0}))


@attrs.frozen
class Abacus(Fact):
    """`name` is the number shown on rods with these place values.

    For the name `soroban`, `soroban_10` is the digit on the tens rod, and `soroban_10_upper` and `soroban_10_lower`
    are how many of its beads count. A rod has `upper` beads worth `upper_worth` each and `lower` beads worth 1.

    >>> import reasoner
    >>> tens = [Beads("soroban", 10, "upper", 1), Beads("soroban", 10, "lower", 2)]
    >>> reasoner.solve([Abacus("soroban", [10, 1]), *tens], "soroban_10").answer
    '7'
    """

    name: str = attrs.field(validator=fields.name)
    places: tuple[Fraction, ...] = attrs.field(converter=_places, validator=_distinct)
    upper: int = attrs.field(default=1, kw_only=True, validator=fields.whole(0, MOST_BEADS))
    lower: int = attrs.field(default=4, kw_only=True, validator=fields.whole(0, MOST_BEADS))
    upper_worth: int = attrs.field(default=5, kw_only=True, validator=fields.whole(1, MOST_BEADS))

    def describe(self) -> str:
        places = ", ".join(map(place_text, self.places))
        return f"{self.name} has rods for {places}, with upper beads worth {self.upper_worth} and lower beads worth 1"

    def _declare(self, scope: Scope) -> None:
        total = []
        for place in self.places:
            upper, lower = (deck_name(self.name, place, deck) for deck in DECKS)
            scope.declare(upper, Domain("integer", 0, self.upper))
            scope.declare(lower, Domain("integer", 0, self.lower))
            digit = self.upper_worth * build.name(upper) + build.name(lower)
            scope.define(rod_name(self.name, place), digit)
            total.append(build.number(place) * digit)
        scope.define(self.name, build.add(*total))


@attrs.frozen
class Beads(Fact):
    """`counted` beads of one `deck`, on the rod of `abacus` with this `place` value, have been moved to the beam.

    When read from a picture, `source.path` holds the middle of each of those beads.

    >>> Beads("soroban", 10, "lower", 2).describe()
    '2 lower beads count on the 10 rod of soroban'
    """

    abacus: str = attrs.field(validator=fields.name)
    place: Fraction = attrs.field(converter=exact)
    deck: Literal["upper", "lower"] = attrs.field(validator=fields.one_of(*DECKS))
    counted: int = attrs.field(validator=fields.whole(0, MOST_BEADS))

    def describe(self) -> str:
        beads = f"{self.counted or 'no'} {self.deck} {'bead counts' if self.counted < 2 else 'beads count'}"
        return f"{beads} on the {place_text(self.place)} rod of {self.abacus}"

    def _lower(self, scope: Scope) -> Iterator[Term]:
        name = deck_name(self.abacus, self.place, self.deck)
        if name not in scope.domains:
            raise fields.bad("Beads.abacus", f"an Abacus with a {place_text(self.place)} rod", self.abacus)
        yield build.eq(build.name(name), self.counted)
