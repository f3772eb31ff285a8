"""The construction that fills a concept's slot with a neighbouring phrase, and what it costs."""

from __future__ import annotations

from collections.abc import Iterator

from reasoner.adapters.english.lexicon import AFTER, ANY, BEFORE, STRONG, Slot
from reasoner.adapters.english.states import (
    IS,
    NEVER,
    THINGS,
    Join,
    State,
    fits,
    lacks_an_operand,
    noise,
    shared,
    total,
    unfilled,
)
from reasoner.adapters.english.words import Gap


def _filling(head: State, name: str, slot: Slot, filler: State) -> tuple[State, float]:
    """Return the head with its slot filled, and the cost of that whatever the words between."""
    if (name in head.filled and not slot.repeats) or filler.role not in THINGS or not fits(slot.sorts, filler.sorts):
        return head, NEVER
    if slot.feature:
        is_bare = "it" in filler.concept.slots and not (filler.filled or filler.described or filler.closed)
        is_usable = is_bare and unfilled(filler._replace(filled=frozenset({"it"}))) == 0
        return head._replace(filled=head.filled | {name}), total((NEVER, not is_usable or filler.has("asks", "verb")))
    is_told_move = filler.has("moves") and (filler.finite or (filler.closed and head.has("moves")))
    cost = unfilled(filler) + total(
        (NEVER, head.has("does") and slot.many and "figure" in filler.sorts and not filler.many),  # "add 6"
        (NEVER, head.has("does") and lacks_an_operand(filler)),
        (NEVER, filler.has("step") and head.role != "request"),
        (NEVER, is_told_move and (name != "it" or "vector" in head.sorts)),
        (0.7, filler.many and not (slot.many or slot.whole or slot.claim)),
        (1.3, filler.many and not slot.many and head.role == "predicate" and BEFORE in slot.markers),
        (0.8, slot.many and not (slot.repeats or filler.many or "count" in slot.sorts)),
        (2, ANY in filler.sorts and BEFORE in slot.markers and name != "it"),
        (3, filler.concept.words == "2" and BEFORE in slot.markers),  # in "2 at x = 1", it is no pair of things
        (3, "or" in filler.filled and not slot.claim and head.role != "request" and "truth" not in filler.sorts),
        (0.7, _breaks_precedence(head, slot, filler)),
        (0.8, head.role == "noun" and head.written == "value"),
        (1.5, head.has("does") and BEFORE in slot.markers and filler.role == "noun" and filler.described),
        (0.3, head.described and not head.closed),
    )
    if slot.claim:
        cost += total((1.5, not (filler.described or "truth" in filler.sorts or filler.has("claims"))))
    else:
        is_sentence = "choice" in filler.filled or filler.has("asks") or (filler.is_clause and not head.has("wh"))
        cost += total((NEVER, is_sentence or (ANY in slot.sorts and filler.has("detail"))))
    if name == "it" and head.has("view", "same"):
        sorts = shared(slot.sorts, filler.sorts) if head.has("same") else head.sorts
        head = head._replace(sorts=sorts, many=head.many or filler.many)
    return head._replace(filled=head.filled | {name}), cost


def _breaks_precedence(head: State, slot: Slot, operand: State) -> bool:
    """Calculations in words go from left to right, and adding comes last."""
    if not (head.has("does") and operand.has("does") and operand.closed) or "figure" in slot.sorts:
        return False
    if head.has("adds") != operand.has("adds"):
        return operand.has("adds")
    return BEFORE not in slot.markers and not head.has("moves")


def slots_after(head: State, gap: Gap, filler: State) -> Iterator[Join]:
    for name, slot in () if head.is_clause else head.concept.slots.items():
        state, cost = _filling(head, name, slot, filler)
        if cost < NEVER:
            is_existence = slot.claim and gap.has("there") and not filler.described and "truth" not in filler.sorts
            cost += _marking(head, name, slot, gap) + total(
                (NEVER, slot.tight and gap.keys),
                (NEVER, name == "it" and gap.preposition == "at" and "truth" in filler.sorts),  # "a root at x = 2"
                (NEVER, name in head.filled and filler.is_clause and not gap.has("and")),
                (-1.5, is_existence),
                (2, head.has("wh") and head.has("does") and gap.preposition == "on"),  # "how many lie on it"
                (1.5, head.has("picks") and gap.has("noun")),  # "which picture" asks for a picture
            )
            yield Join(state, True, name, cost)


def _marking(head: State, name: str, slot: Slot, gap: Gap) -> float:
    """Return the cost of taking the words before a phrase to show that it fills this slot."""
    if name in head.filled:
        return (
            0.8
            + noise(gap, *slot.markers, "and", ",", "then" if gap.has("and", ",") else "")
            + total(
                (0.7, gap.has(",") and not gap.has("and", "then")),
                (1.5, gap.keys == {",", "and"} and head.role != "request"),  # it oftener begins a clause
                (NEVER if head.role == "request" else 1, not gap.has("and", "then", ",")),
                (NEVER, slot.markers <= STRONG and not gap.has(*slot.markers)),
                (NEVER, gap.has("use") or gap.keys & (STRONG - slot.markers)),
            )
        )
    if gap.preposition in slot.markers:
        return noise(gap, *slot.markers) / (1 if gap.has("and", "if") else 2)
    if gap.preposition in STRONG:
        return NEVER
    if gap.has(*slot.markers):
        return 0.2 + noise(gap, *slot.markers)
    if AFTER in slot.markers:
        return 0.1 + noise(gap) + total((0.9, gap.preposition), (1.2, name == "it" and head.filled))
    if head.has("view") and IS in head.filled:
        return NEVER  # in "what value of m is this divisible by", the value is not of this
    if name == "it" and BEFORE not in slot.markers and head.role != "noun" and ANY not in head.concept.sorts:
        return noise(gap, "be", "do") + (0.9 if gap.preposition else 1.5)
    return NEVER


def slots_before(filler: State, gap: Gap, head: State) -> Iterator[Join]:
    for name, slot in head.concept.slots.items():
        state, cost = _filling(head._replace(closed=True), name, slot, filler)
        is_subject, is_marked = name == "it" and head.has("verb"), gap.preposition in {"", *slot.markers}
        if is_subject and (gap.has("it") or (filler.has("same") and ANY in filler.sorts)):
            cost += 3  # in "which point does it reach", and "the two crosses", what comes first is no subject
        if name == "it" and gap.has("'s"):
            cost += noise(gap, "'s")
        elif is_subject and head.has("moves"):
            # A move can follow a whole clause, as in "P is on the line and is then reflected".
            state = state._replace(finite=state.finite or gap.has("then", "and", "finite", ","))
            cost += 0.3 + noise(gap, *slot.markers, "be", "have", "do", "that", "and", "then", ",")
            cost += total((0.5, gap.has(",")), (2, not is_marked))
        elif is_subject and not gap.preposition:
            cost += 0.8 + noise(gap, "be", "do", "have") + total((2, gap.has("that")))
        elif BEFORE in slot.markers and is_marked:
            is_open_list = filler.role == "list" and "and" not in filler.filled
            is_whole = is_open_list or filler.finite  # a blank stands for a thing, and not for a whole sentence
            cost += 0.1 + noise(gap, *slot.markers) + total((NEVER, head.role == "request" and is_whole))
        elif name == "it" and not gap.keys and head.role == "thing" and ANY not in head.concept.sorts:
            cost += 1.8  # "the triangle area"
        else:
            continue
        yield Join(state, False, name, cost)
