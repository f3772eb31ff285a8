"""The ways in which two neighbouring phrases make one, and what each costs. None knows any particular concept.

| Construction | Examples |
|---|---|
| a slot is filled | the slope *of the line*; *the line's* slope; the distance *from A*; *the line* meets |
| something is said of a thing | a *positive* root; the line *is vertical*; the line *through A* |
| a thing has a feature | the line *has slope 2*; a line *whose slope is 2*; a *degree-3* polynomial |
| a thing is another | the slope *is 2*; *2 as* its slope; slope: *2*; the point *A* |
| things are counted | *three* roots; *more than two* walls |
| things are listed | A, B *and C* |

Costs are in units of doubt: about 0.3 for a usual wording, 1 or 2 for an unusual one, and 3 to leave a phrase unjoined.
Each rule is a cost, and the condition under which it is paid.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from reasoner.adapters.english.lexicon import AFTER, ANY, LOCATED, STRONG
from reasoner.adapters.english.slots import slots_after, slots_before
from reasoner.adapters.english.states import (
    COUNTS,
    HAS,
    IS,
    LIST,
    MEMBER,
    NEVER,
    SAYS,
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

_DEAREST = 6


@lru_cache(maxsize=1 << 14)
def alone(state: State, lead: Gap, *, opens: bool) -> float:
    """Return what it costs to leave a phrase unjoined. `opens` says that it is the first in its sentence."""
    is_apart = opens or lead.has(",", ":", "and", "if", "then", "(", ")", "?")
    is_led = state.role == "request" or state.has("asks") or lead.has("verb", "finite")
    return (
        3
        + unfilled(state)
        + total(
            (NEVER, lead.has("not", "or") or (lead.has("without") and not lead.has(","))),
            (NEVER, opens and lead.keys == {"have", "that"}),  # "whose" asks for the owner
            (0.5 if is_led else 1.5, not is_apart),
            (1.5, state.role == "request" and not (opens or lead.keys or state.concept.traits)),  # "which inputs give"
            (2 if opens else NEVER, lead.preposition == "through"),  # it has lost its verb
            (NEVER, lead.preposition == "per"),
            (2, state.role == "request" and state.closed and lead.preposition in ("in", "for")),  # it is no subject
            (3, lead.has("besides") or lead.preposition == "than"),
            (1.5, state.has("picks") and not (is_apart or state.described) and lead.preposition),  # "takes P to which"
            (-1.2, is_apart and not opens and state.is_clause),  # ", and B is (1, 2)"
            (1.5, state.role in ("predicate", "selector")),
            (-2, "or" in state.filled and lead.has(",", ":")),  # "which is nearer, A or B?"
        )
    )


def is_finite(gap: Gap, dependent: State) -> bool:
    """Return whether a dependent is joined by the main verb of a sentence."""
    has_verb = dependent.finite and (dependent.role == "predicate" or "it" not in dependent.filled)
    return (gap.has("finite") or has_verb) and not gap.has("that", "where")


@lru_cache(maxsize=1 << 16)
def joins(left: State, gap: Gap, right: State) -> tuple[Join, ...]:
    found = [*slots_before(left, gap, right), *_descriptions_before(left, gap, right)]
    if not left.closed:
        found += [*slots_after(left, gap, right), *_descriptions_after(left, gap, right)]
    return tuple(join for join in (*found, *_lists(left, gap, right)) if join.cost < _DEAREST)


def _descriptions_after(head: State, gap: Gap, dependent: State) -> Iterator[Join]:
    """Yield the ways in which what follows a thing says something of it."""
    is_condition = head.sorts == {"truth"} and head.written and not dependent.has("whole_formula")
    if head.role not in THINGS or is_condition or (head.has("asks") and not head.has("picks")):
        return
    # In "the line that has slope 2 and goes through A", the second verb is no more the main one than the first.
    finite = is_finite(gap, dependent) and not (gap.has("and") and head.described and not head.finite)
    state = head._replace(described=True, finite=head.finite or finite)
    cost = noise(gap, "not", "or", "and", ",", "be", "have", "do", ":", "(", ")", "that", "as", "if", "but")
    cost += total(
        (0.5, gap.has(",")),
        (0.2, gap.has("not")),
        (1 if gap.has("where") else 4, gap.has("if")),
        # A sentence has one main verb, or several with "and" between them.
        (0.6, head.is_clause and not gap.has("and")),
        (2.5, finite and head.finite and not gap.has("and", "or", "then")),
        (0.3 if head.described or head.filled or gap.has("its") else 2.5, gap.has("and", "or")),
        (0.4, gap.has("and") and not head.described),
        # A word in brackets is about what is just before them.
        (1, gap.has("(") and (head.described or head.concept is LIST) and dependent.role == "predicate"),
        # What is written out in full is seldom narrowed down further.
        (0.3 if gap.has("(") else 0.9, head.written == "value" and not finite and not dependent.has("joint")),
        (0.7, head.written and gap.has("that") and not gap.has("have") and head.role != "noun"),
        (0.3, head.has("view") and "it" in head.filled and not finite),  # of "the equation of a line", the line
        (1.2, gap.has("plural") and gap.has("that") and not head.many and ANY not in head.sorts),
        (unfilled(head), head.concept is LIST),
        (1.5, head.concept is LIST and "or" not in head.filled and gap.has("singular") and not gap.has("that", "and")),
        (2, head.concept is LIST and not head.written and gap.preposition == "of" and dependent.written),
        (NEVER, _awaits_an_object(head) and not dependent.has("shown")),  # in "twice the larger root", the root is
    )
    if dependent.role in ("predicate", "selector"):
        if fits(head.sorts, dependent.sorts) and not dependent.has("before"):
            # "The line shown and goes through A": what is only shown has no clause for an "and" to go on from.
            described = head.described or not dependent.has("shown") or finite
            yield _saying(state._replace(described=described), gap, dependent, cost, finite=finite)
    elif dependent.role in THINGS and not dependent.has("asks", "step") and gap.preposition not in STRONG:
        yield Join(state, True, HAS, cost + _having(head, gap, dependent))
        if fits(head.sorts, dependent.sorts) and not dependent.is_clause:
            yield _being(state, gap, dependent, cost + unfilled(dependent))


def _awaits_an_object(head: State) -> bool:
    slots = head.concept.slots
    return any(one.needed and one.markers == {AFTER} and name not in head.filled for name, one in slots.items())


def _saying(head: State, gap: Gap, said: State, cost: float, *, finite: bool) -> Join:
    is_predicate, is_after_a_value = said.role == "predicate", IS in head.filled and not (gap.keys or head.finite)
    cost += (
        0.2
        + unfilled(said)
        + total(
            (3 if gap.preposition in STRONG else 0.2, gap.preposition),
            (NEVER, gap.preposition == "among" and not said.filled),  # "out of reach"
            (1.5, said.has("joint") and not head.many),
            (2, said.has("after") and gap.preposition == "of" and head.has("view")),  # "the equation of the red line"
            (2, is_after_a_value and said.sorts == {"number"}),  # "a number 2 more than B"
            (3.5, head.has("moves") and gap.preposition),  # "reflected in the dashed line" names the mirror
            (1.5, is_predicate and gap.has("a") and not said.filled),  # it belongs to the next noun
            (NEVER if gap.has("if") else 0.5, not is_predicate),
            (NEVER, said.has("restricts") and head.role != "noun" and not finite),
            (NEVER, said.has("narrows") and (head.written or not (head.many or head.role == "noun"))),
            (NEVER if gap.keys or head.filled else 1, said.has("distinct") and not gap.has("be", "and", ",")),
        )
    )
    # As in "for which x is the function negative", a bare adjective after its noun makes a clause.
    is_bare = is_predicate and not (gap.keys or said.filled or said.has("shown", "after"))
    filled = head.filled | {"choice"} if said.has("choice") else head.filled
    return Join(head._replace(finite=head.finite or is_bare, filled=filled), True, SAYS, cost)


def _having(owner: State, gap: Gap, feature: State) -> float:
    slot, is_verb = feature.concept.slots.get("it"), feature.has("verb")
    if slot is None or "it" in feature.filled or not fits(slot.sorts, owner.sorts):
        return NEVER
    cost = unfilled(feature._replace(filled=feature.filled | {"it"})) + total(
        (NEVER, feature.concept is owner.concept),
        (NEVER, feature.has("moves", "does") or (feature.has("vague") and not feature.has("view"))),
        (1.2 if gap.has("be") else 0.6, not (feature.described or feature.closed)),  # it has no value
        (1.5, slot.many and not owner.many),
        (2.5, "segment" in slot.sorts and "end" in owner.sorts and not owner.many),  # one end has no midpoint
        (2, gap.has(",") and gap.has("the") and not gap.has("have", "and", "if")),  # a new clause has begun
        (2, gap.has("its") and owner.many == gap.has("sole") and not gap.has("be")),  # "its" of several, "their" of one
        (1.5, gap.preposition in ("in", "on", "at") and not is_verb),
        (1.5, gap.has("be") and not gap.has("have") and not is_verb),
    )
    if is_verb:
        return cost + (0.3 if feature.described else 1.8)
    if gap.has("'s"):  # "which card's number is even"
        return cost - 2.5 if feature.is_clause and not owner.written else NEVER
    if gap.has("have"):
        return cost + 0.2
    if feature.is_clause:
        return cost + (0.6 if gap.has("its", "be") else 2)
    return cost + (0.4 if (owner.described and gap.has("and", ",")) or gap.has("of", ":", "(") else 1.4)


def _being(head: State, gap: Gap, other: State, cost: float) -> Join:
    is_said, is_verb, is_either = gap.has("be"), head.has("verb") or other.has("verb"), "or" in other.filled
    cost += total(
        (1, head.many != other.many and ANY not in head.sorts | other.sorts and not (is_either or is_verb)),
        (1.2, not head.many and other.concept is LIST and not (is_either or is_verb)),
        (NEVER, (not gap.keys and ANY in other.concept.sorts) or (head.has("elided") and gap.keys == {"the"})),
        (NEVER, head.has("elided") and not gap.keys and "figure" in other.sorts),  # "all six" counts them
        (NEVER, is_said and lacks_an_operand(other) and not gap.has("a", "the")),  # "are added" is a passive too
        (NEVER, other.has("does") and other.has("verb") and gap.has(",") and not is_said),  # ", add them"
        (NEVER, lacks_an_operand(head) and not (is_said or (other.written and gap.keys))),
        (NEVER, gap.preposition == "at" and "x" in other.sorts and head.sorts <= {"number", "power"}),
        (NEVER, gap.preposition == "of" and "share" in head.sorts),  # "a third of AB" is not AB
        (3, gap.has("where") and other.written == "value" and "truth" not in other.sorts),
        (3, gap.has("where") and head.role == "noun" and head.sorts == {"number"} and not other.concept.slots),
        (3, IS in other.filled and other.written == "value"),  # in "they make 2x equal to 6", they are not 2x
        # "Is reflected" is a passive.
        (NEVER, is_said and other.has("moves") and not other.has("adjective") and not gap.has("a", "the", "by")),
    )
    if not is_said:
        cost += total(
            (2, gap.has("have")),
            (3, IS in head.filled),
            (3, is_either and (head.written or gap.has(",", ":"))),
            (NEVER, head.has("asks") or (gap.has("use") and other.written)),
            (NEVER, head.has("moves") or (gap.has("do") and not is_verb)),
            (NEVER, gap.preposition == "at" and head.sorts.isdisjoint(LOCATED)),
        )
    if (
        head.role == "noun"
        and not head.written
        and other.written
        and gap.keys <= {",", "(", ":", "the", "verb", "noun"}
    ):
        is_list = other.concept is LIST and not head.many  # in "point B or point C", each has its own noun
        cost += 0.1 + total((0.5, other.finite), (0.5, other.described and other.many), (1, is_list))  # "the point A"
        return Join(head._replace(written=other.written, sorts=shared(head.sorts, other.sorts)), True, IS, cost)
    if head.written == "name" and other.written == "value" and gap.keys <= {"at", ":", "(", ",", "verb"}:
        return Join(head._replace(written="value"), True, IS, cost + (1.6 if gap.has(",") else 0.1))  # "A(1, 2)"
    is_value = other.written and not head.written and gap.preposition in ("", "of", "at")
    if other.has("verb") and gap.has("where", "do", "that") and not (is_said or gap.has("as") or is_value):
        # "The point where they meet."
        cost += 0.3 + total(
            (-1, gap.has("where")), (2, head.has("view") and "it" not in head.filled and unfilled(head))
        )
        return Join(head._replace(finite=False), True, IS, cost)
    cost += _linking(head, gap, other, is_value=bool(is_value))
    is_narrowed = ANY in head.sorts or (head.written == "value" and "truth" in head.sorts and "point" in other.sorts)
    sorts = shared(head.sorts, other.sorts) if is_narrowed else head.sorts
    return Join(head._replace(filled=head.filled | {IS}, sorts=sorts), True, IS, cost)


def _linking(head: State, gap: Gap, other: State, *, is_value: bool) -> float:
    """Return the cost of taking these words between two things to say that they are the same."""
    if gap.has("be", "as"):
        return 0.3 + total((2 if gap.has("verb") else 0.7, gap.preposition not in ("", "at")))
    if is_value:  # "a slope of 2"
        return 0.4 + total((2, gap.has("and")), (0.5, head.has("view") and gap.preposition == "of"))
    is_apposed = gap.keys in ({",", "a"}, {",", "the"}, {"(", "a"}, {"(", "the"})
    if is_apposed and not other.written and (other.role == "noun" or other.has("elided")):  # "p, a cubic"
        return -0.2
    if (
        is_apposed and head.role == "literal" and "figure" not in head.sorts and "it" in other.filled
    ):  # "m, the slope of AB"
        return 0.6
    if gap.preposition not in ("", "at") or gap.has("and") or (head.written and other.written):
        return NEVER
    if head.role == "noun" and not head.written and other.role != "noun":
        return 0.7
    return 1.1 if gap.has("at", ":", "a") else 3.7 if is_apposed and head.has("does") else 1.7


def _descriptions_before(said: State, gap: Gap, head: State) -> Iterator[Join]:
    """Yield the ways in which what comes before a thing says something of it."""
    state = head._replace(closed=True)
    if gap.has("as") and said.written and "it" in head.concept.slots and fits(head.sorts, said.sorts):
        cost = 0.4 + noise(gap, "as") + unfilled(said)
        yield Join(state._replace(described=True), False, IS, cost)  # "2 as its slope"
    if gap.has("as") and said.role == "predicate" and said.closed and head.many and fits(head.sorts, said.sorts):
        yield Join(
            state._replace(described=True), False, SAYS, noise(gap, "as")
        )  # "3 consecutive integers as its roots"
    is_paired = gap.has("and") and said.has("most", "least", "ranks") and head.closed  # "the least and the most"
    is_outside = gap.has("the") and not gap.has("of") and not said.has("outer") and not is_paired
    is_near = gap.keys <= {",", "of", "the", "its", "sole", "verb", "noun", "and"} and not is_outside
    is_near &= not (head.has("counts") and gap.has(","))
    has_subject = head.has("verb") and head.closed and "it" in head.filled
    if head.role not in THINGS or not is_near or has_subject or unfilled(said) > 1:
        return
    apart = total((0.6, gap.has(",")), (1.2, gap.has("and")))
    is_count = "count" in said.sorts and not (said.described or said.closed or said.many or head.has("detail"))
    if said.role in ("predicate", "selector") and not said.finite and not said.has("after"):
        is_adjective = (not said.filled or said.has("adjective")) and not (said.role == "predicate" and gap.has("of"))
        if is_adjective and fits(said.sorts, head.sorts):
            cost = (
                0.1
                + apart
                + total(
                    (0.8, head.role == "literal" and not gap.has("of")),
                    (
                        0.5,
                        said.has("many") and head.closed and "it" in head.filled,
                    ),  # "every point's x" is of every point
                )
            )
            yield Join(state._replace(many=head.many or said.has("many")), False, SAYS, cost)
        is_amount = said.filled and "number" in said.sorts and not said.has("narrows")
        if is_amount and not head.written and (head.many or not gap.keys):
            yield Join(state, False, COUNTS, (0.5 if head.many else 1.2) + apart)  # "more than two walls"
    elif is_count and head.role not in ("list", "literal"):
        is_one = "one" in said.sorts
        cost = 0.2 + 3 * apart + total((2, not (head.many or is_one)))
        yield Join(state._replace(many=head.many and not is_one), False, COUNTS, cost)
    elif (said.closed or said.described) and gap.keys <= {",", "verb"} and head.role == "noun" and not said.is_clause:
        yield Join(state, False, HAS, 0.3 + apart + _having(head, Gap(frozenset({"have"})), said))  # "a degree-3 curve"


def _is_member(state: State) -> bool:
    is_stated = (
        state.is_clause
        or (state.has("moves") and state.finite and state.closed)
        or (IS in state.filled and "it" in state.concept.slots)
    )
    return state.role in THINGS and not is_stated and not state.has("asks", "step")


def _lists(left: State, gap: Gap, right: State) -> Iterator[Join]:
    sorts = shared(left.sorts, right.sorts) - {"one"}
    # "The line and the parabola."
    is_mixed = (
        not sorts and gap.has("and") and left.role == right.role == "noun" and "point" not in left.sorts | right.sorts
    )
    sorts = left.sorts | right.sorts if is_mixed else sorts
    if not (sorts and _is_member(left) and _is_member(right)) or right.concept is LIST:
        return
    is_last, is_uneven = gap.has("and", "or"), bool(left.written) != bool(right.written)
    is_run = left.written and right.written and not gap.keys
    cost = (
        0.1
        + unfilled(right)
        + noise(gap, "and", "or", ",", ")")
        + total(
            # The members of a list are alike.
            (0.6, is_mixed),
            (0.4, left.written != right.written),
            (3, "placing" in right.sorts - left.sorts and left.role != "list" and not left.has("name")),
            (2, "truth" in left.sorts and right.has("name")),
            (2, gap.has(")") and left.written == "value" and "point" not in sorts),
            (0.7 if is_last else 1.5, is_uneven),
            (1.5, is_uneven and "and" in left.filled),
            (2, "and" in left.filled and not is_last),
            (0.7, left.described and not left.written and right.role == "literal"),
            (0.9, gap.has("a") and left.role == "literal"),
            (1.5, any(ANY in one.sorts and not one.described for one in (left, right))),
            # A verb shows that a new clause has begun.
            (1.5, gap.has("verb") and not gap.has("noun")),
            (NEVER if gap.has("verb") else 1.5, left.has("verb") and not left.has("moves")),
            (1.5, gap.has("that", "be")),
            (NEVER, right.has("verb") and right.has("does")),  # "read them and add them"
            (3, gap.has(":") or (left.has("elided") and not is_last)),
            (NEVER, not (is_last or gap.has(",") or is_run)),
            (0.4 if sorts == {"point"} and left.written == right.written == "value" else 1.5, is_run),
            (NEVER if gap.preposition in STRONG else 0.4, gap.preposition),
        )
    )
    written = left.written if left.written == right.written else left.written and right.written and "value"
    state = State(LIST, sorts, True, False, written, frozenset({"and", *gap.keys & {"or"}} if is_last else ()))
    if left.concept is not LIST:
        yield Join(state, True, MEMBER, cost + unfilled(left))
    elif not (left.described or left.closed):
        yield Join(state, True, MEMBER, cost + total((0.3 if is_last and written else 1, "and" in left.filled)))
