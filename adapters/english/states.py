"""What the parser knows of a phrase."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

from reasoner.adapters.english.lexicon import ANY, Concept, Sorts
from reasoner.adapters.english.words import Gap, Sense

SAYS, HAS, IS, COUNTS, MEMBER = "says", "has", "is", "counts", "member"
LIST = Concept("list", "", "", None)
THINGS = ("thing", "noun", "literal", "list")
NEVER = math.inf
# What it costs to join two phrases across a link that the construction has no use for.
_NOISE = {
    "not": NEVER, "not not": NEVER, "or": NEVER, "and": 4, "if": 4, "then": 4, "subject": 3, "'s": 3, "?": 3, "but": 2,
    "request": 2, "be": 1.5, "have": 1.5, ",": 1, ")": 1, "as": 1, "do": 0.7, ":": 0.7, "(": 0.5, "that": 0.3,
}  # fmt: skip


class State(NamedTuple):
    """All that matters about a phrase when it is joined to another."""

    concept: Concept
    sorts: Sorts
    many: bool = False
    # Whether it has a verb of its own, as a sentence has, or is a predicate that begins with one.
    finite: bool = False
    # "name" or "value" if it is written out, as "point A" and "(1, 2)" are.
    written: str = ""
    filled: frozenset[str] = frozenset()
    described: bool = False
    # Phrases grow to the right first, so that each is built in only one way.
    closed: bool = False

    @property
    def role(self) -> str:
        return self.concept.role

    @property
    def is_clause(self) -> bool:
        return self.finite and self.role in THINGS and not self.has("verb")

    def has(self, *traits: str) -> bool:
        return not self.concept.traits.isdisjoint(traits)


class Join(NamedTuple):
    """`role` is the slot that the dependent fills, or one of the other constructions."""

    state: State
    head_is_left: bool
    role: str
    cost: float


def state_of(sense: Sense) -> State:
    concept = sense.concept
    written = (
        ""
        if concept.role != "literal" and "written" not in concept.traits
        else "name"
        if "name" in concept.traits
        else "value"
    )
    is_verb = "finite" in sense.forms and (concept.role == "predicate" or "verb" in concept.traits)
    return State(concept, concept.sorts, "plural" in sense.forms or "many" in concept.traits, is_verb, written)


def fits(one: Sorts, other: Sorts) -> bool:
    return ANY in one or ANY in other or not one.isdisjoint(other)


def shared(one: Sorts, other: Sorts) -> Sorts:
    return other if ANY in one else one if ANY in other else one & other


def total(*rules: tuple[float, object]) -> float:
    """Return the sum of the costs whose conditions hold."""
    return sum(cost for cost, holds in rules if holds)


def noise(gap: Gap, *useful: str) -> float:
    """Return the cost of passing over a gap's links, but for the `useful` ones."""
    return sum(_NOISE.get(key, 0) for key in gap.keys.difference(useful))


@lru_cache(maxsize=4096)
def unfilled(state: State) -> float:
    """Return what it costs to leave a phrase's empty slots empty, or a list without its "and"."""
    if state.concept is LIST:
        return total((0.4 if state.written else 1.8, not state.described and "and" not in state.filled))
    empty = (slot for name, slot in state.concept.slots.items() if name not in state.filled)
    return sum(NEVER if slot.needed else 0.6 * slot.implied for slot in empty)


def lacks_an_operand(state: State) -> bool:
    return state.has("does") and state.has("verb") and not state.filled
