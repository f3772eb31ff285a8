"""An abacus that is described in the question, in place of a picture."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property, lru_cache

import attrs

from reasoner._runtime.errors import ImageError
from reasoner._terms import Term, build
from reasoner.adapters.abacus.beads import ROD, holds
from reasoner.adapters.abacus.reading import AbacusReader
from reasoner.adapters.english.concepts.digits import PLACES
from reasoner.adapters.english.concepts.shared import FIGURE, MOST
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Meaning, Several, Thing
from reasoner.adapters.english.trees import Node
from reasoner.facts import Abacus, Greatest, Value
from reasoner.facts.beads import DECKS

_MOST_RODS = 30


class DescribedReader(AbacusReader):
    """It is a soroban if the words speak of one, or of upper or lower beads. Otherwise a spike holds up to nine."""

    def begin(self) -> None:
        self.has_decks = bool(self.cues("soroban"))

    @cached_property
    def places(self) -> list[list[Fraction]]:
        """The rods reach from the ones to the highest place that is named, or that a numeral needs."""
        if self.mentions("suanpan", "suan", "chinese"):
            raise self.error("only a soroban or a spike abacus can do without its picture, in", "unsupported")
        said = (part.token.term for one in self.nodes if one.has("rods") for part in one.filling("a"))
        counts = [int(term.atom) for term in said if term]
        numerals = [
            len(str(abs(int(one.term.atom)))) for one in self.text.tokens if one.term and one.term.op == "number"
        ]
        named = [power + 1 for power in PLACES.values() if self.cues(f"place {power}")]
        if not 0 < (size := counts[0] if counts else max([1, *named, *numerals])) <= _MOST_RODS:
            raise self.error(f"an abacus has from 1 to {_MOST_RODS} rods, unlike that in", "unsupported")
        return [[Fraction(10**power) for power in reversed(range(size))]]

    @cached_property
    def boards(self) -> list[Thing]:
        return [Thing("number", build.name("abacus"))]

    @property
    def has_options(self) -> bool:
        return False

    def beads_in(self, deck: str) -> int:
        return {"upper": 1, "lower": 4}[deck] if self.has_decks else {"upper": 0, "lower": 9}[deck]

    def stands_alone(self, phrase: Node, value: Meaning) -> bool:
        """Beads whose rod is not named are on the only one."""
        rods = list(self.rods_of(self.boards[0]).values())
        if "handful" in phrase.sorts:
            self.state(holds(self, Several(rods), value))
        is_only_rod = "rod" in phrase.sorts and len(rods) == 1
        return "handful" in phrase.sorts or is_only_rod or (not phrase.written and super().stands_alone(phrase, value))

    def finish(self) -> None:
        self.doubts.append(
            ImageError("a question about an abacus needs its picture, or all its beads", "missing_image")
        )
        if not self.facts and not self.has_phrase("rods"):
            raise self.doubts[-1]
        if self.facts and not all(isinstance(one, Value) for one in self.queries):
            raise self.question.error("only what an abacus shows can be asked for, not", self.wants[0][0].span)
        self.salvage()
        self.queries = [attrs.evolve(one, family="abacus in words") for one in self.queries]

    def salvage(self) -> None:
        upper, lower = map(self.beads_in, DECKS)
        self.facts.insert(0, Abacus("abacus", self.places[0], upper=upper, lower=lower, upper_worth=self.upper_worth))


def _shows(context: DescribedReader, a: Term) -> Term:
    return build.eq(context.only_board().term, a)


def _capacity(context: DescribedReader, it: Meaning) -> Thing:
    if context.facts or not context.has_phrase("rods"):
        raise context.error("say how many rods there are, and no more, for", "missing_object")
    return Thing("number", build.ZERO, query=Greatest(context.single(it).term))


_L = Lexicon()
_L.thing(
    "(to (show|set|make|represent|display|put)|set~|put~) [[the] (digit|number)]", "truth", _shows, a=FIGURE, cost=-1
)
_L.thing(
    f"{MOST} [possible] [whole] number [that] [can] [be] [shown|set|made]",
    "number",
    _capacity,
    it=Slot("card", "_ on that", needed=True, whole=True),
)
_L.link("", "(cleared|empty) | can (show|display|hold) | (on|of) (one|single) rod [of]")
_L.link("noun", "spike")
_L.convention(f"[all] other {ROD} (clear|empty)")
_L.cue("soroban", "soroban | japanese | upper | lower | heaven | earth | beam | bar")
for _words, _power in PLACES.items():
    _L.cue(f"place {_power}", _words)


@lru_cache(maxsize=4)
def with_descriptions(lexicon: Lexicon) -> Lexicon:
    """Return a lexicon with the words that only make sense where no picture says what the abacus shows."""
    return Lexicon(lexicon, _L)
