"""The phrases of a reading as trees, and what can be told from their shape alone."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from reasoner._runtime.errors import Span
from reasoner.adapters.english.lexicon import ANY, Concept, Sorts
from reasoner.adapters.english.states import COUNTS, HAS, IS, LIST, MEMBER, SAYS, fits
from reasoner.adapters.english.tokens import Token
from reasoner.adapters.english.words import Gap

# A join that costs more may be a misreading, and so no verdict of INCOMPLETE or CONFLICT may rest on it.
_STRAINED = 1.9


@attrs.define(eq=False)
class Node:
    """A concept as it is used in a sentence, with the phrases that depend on it."""

    concept: Concept
    token: Token
    sorts: Sorts
    many: bool
    sentence: int
    # Where its own words are among the tokens, and the characters of the whole phrase.
    at: int
    span: Span
    words: list[str]
    # The slot or the construction by which it depends on `parent`, with the words between them.
    role: str = ""
    parent: Node | None = None
    gap: Gap = attrs.Factory(Gap)
    finite: bool = False
    cost: float = 0
    # The words that were passed over just before it.
    lead: Gap = attrs.Factory(Gap)
    written: str = ""
    dependents: list[Node] = attrs.Factory(list)

    def filling(self, role: str) -> list[Node]:
        return [node for node in self.dependents if node.role == role]

    @property
    def descriptions(self) -> list[Node]:
        return [node for node in self.dependents if node.role not in self.concept.slots and node.role != MEMBER]

    @property
    def ancestors(self) -> list[Node]:
        return [self.parent, *self.parent.ancestors] if self.parent else []

    @property
    def top(self) -> Node:
        """The unjoined phrase that it is part of."""
        return self.parent.top if self.parent else self

    def has(self, *traits: str) -> bool:
        return not self.concept.traits.isdisjoint(traits)

    def walk(self) -> Iterator[Node]:
        yield self
        for node in self.dependents:
            yield from node.walk()

    def __str__(self) -> str:
        inner = "".join(f" {node.role}={node}" for node in self.dependents)
        return f"[{' '.join(self.words)}{inner}]" if inner else " ".join(self.words)


def is_request(node: Node) -> bool:
    return node.concept.role == "request" or node.has("asks")


def names_nothing(request: Node) -> bool:
    """Return whether a request has no object of its own: "Solve.", "Find it.", "Give the value."."""
    parts = [one for one in request.walk() if one is not request and not only_shows(one) and one.words != ["final"]]
    nouns = [one for one in parts if not (one.has("vague") and ANY in one.concept.sorts)]
    is_vague = all(
        one.words in (["number"], ["value"], ["digit"], ["solve"]) and not one.lead.has("its") for one in nouns
    )
    is_verb = request.concept.role == "request" or request.has("prepares", "vague")
    return is_verb and is_vague and not request.has("picks", "rewrites")


def is_next_step(node: Node) -> bool:
    """Return whether a phrase is an operation that goes on from what was asked for: "..., then add 5"."""
    is_joined = node.lead.has("then") or (node.lead.keys == {"and"} and node.has("verb") and node.parent is None)
    return node.has("step") or (node.has("does") and is_joined)


def is_class(node: Node) -> bool:
    """Return whether a phrase is headed by a noun, or by a "one" that stands for a noun."""
    return node.concept.role == "noun" or (
        node.has("elided") and node.words[0] in ("one", "ones") and not node.filling("it")
    )


def is_picked(node: Node) -> bool:
    return any(one.concept.role == "selector" and not one.has("shown") for one in node.descriptions)


def is_of_all(link: Node) -> bool:
    """Return whether a feature is that of several things together, as a sum is."""
    return link.role == HAS and link.concept.slots["it"].many


def gives_value(node: Node) -> bool:
    is_pick = node.concept.role == "selector" and not node.has("most", "least")
    is_bare_class = node.role == IS and node.has("vague") and is_class(node) and not (node.dependents or node.gap.keys)
    return node.role != COUNTS and not node.has("shown") and not (is_pick or is_bare_class)


def only_shows(node: Node) -> bool:
    return node.has("shown") and node.concept.means is None


def is_hedged(link: Node) -> bool:
    return not link.gap.keys.isdisjoint(("not", "or"))


def alternatives(descriptions: list[Node]) -> list[list[Node]]:
    """Return the descriptions in their order, with those that "or" joins in one group."""
    groups: list[list[Node]] = []
    for link in sorted(descriptions, key=lambda node: node.at):
        groups[-1].append(link) if groups and link.gap.has("or") else groups.append([link])
    return groups


def name_of(node: Node) -> Node | None:
    """Return the phrase that says which one a noun is, as in "the line AB"."""
    if {"vague", "view"} <= node.concept.traits and not node.filling("it") and node.role != HAS:
        return next(
            (
                one
                for one in node.filling(IS)
                if (one.written and not one.gap.has("be", "not")) or (one.has("does") and not one.gap.has("not"))
            ),
            None,
        )
    if not is_class(node):
        return None
    asked = [one for group in asked_of(node) for one in group]
    names = (one for one in node.filling(IS) if not is_class(one) or one.written)
    names = (
        one
        for one in names
        if fits(one.sorts, node.concept.sorts - {"number"} or node.concept.sorts)
        or "truth" in one.sorts
        or node.has("vague")
    )
    names = (one for one in names if not (node.has("elided") and one.gap.has("be")))  # "the one that is 7"
    is_stated = not restricts(node)
    return next(
        (
            one
            for one in names
            if (is_stated or not one.finite or one.has("does")) and not is_hedged(one) and one not in asked
        ),
        None,
    )


def restricts(node: Node) -> bool:
    """Return whether a phrase's own verb narrows it down, as in "which point lies on the line"."""
    return node.has("picks") or (node.parent is not None and node.parent.has("wh") and node.role == "it")


def is_equating(link: Node) -> bool:
    """Return whether a description names another thing, and does not merely put its subject in a class."""
    is_definite = (
        link.lead.has("the") and link.concept.holds is None and ("whole" in link.sorts or not link.has("vague"))
    )
    # "Which function matches the parabola" does not ask which of them is one.
    is_definite |= link.lead.has("the") and "function" in link.sorts and bool(link.parent and restricts(link.parent))
    is_definite |= any("one" in one.sorts and one.gap.has("of") for one in link.filling(COUNTS))  # "one of the points"
    return link.role == IS and (not is_class(link) or is_definite or bool(link.written or name_of(link)))


def asked_of(node: Node) -> list[list[Node]]:
    """Return the descriptions that a yes-or-no question is about: the last, and any that "and" joins to it."""
    slot = node.parent.concept.slots.get(node.role) if node.parent else None
    if not (slot and slot.claim):
        return []
    groups = alternatives([one for one in node.descriptions if one.at > node.at and not one.has("shown")])
    groups = [group for group in groups if not (group[0].role == IS and group[0].gap.has(":"))] or groups
    if not groups and node.lead.has("a") and not node.lead.has("there") and not node.many:
        said = (one for one in node.filling(SAYS) if one.concept.role == "predicate" and not only_shows(one))
        return [[one] for one in said]  # "is this an odd number?"
    start = len(groups) - 1
    while start > 0 and groups[start][0].gap.has("and"):
        start -= 1
    return groups[start:]


def has_two_scopes(node: Node) -> bool:
    """Return whether words leave open what an operation applies to, as in "half of 6 squared"."""

    def ends_in_operand(one: Node | None) -> bool:
        is_prefix = (
            one is not None
            and one.concept.role == "thing"
            and "number" in one.sorts
            and not (one.written or one.has("view", "adds"))
        )
        return (
            is_prefix
            and one is not None
            and all(part.at > one.at for part in one.dependents)
            and any("number" in part.sorts for part in one.dependents)
        )

    operand = next((one for one in node.filling("a") if one.at < node.at and not one.gap.has(",")), None)
    outer = node.parent.parent if node.parent and node.parent.concept is LIST else node.parent
    if node.has("power"):
        return ends_in_operand(operand) or ends_in_operand(outer)
    return (
        node.has("does")
        and bool(node.filling("b"))
        and any(
            one and ends_in_operand(one) and all(part.written for part in one.dependents) for one in (operand, outer)
        )
    )


def is_strained(node: Node) -> bool:
    """Return whether a phrase may well belong elsewhere, as one that narrows down a whole equation may."""
    is_needless = (
        node.role == SAYS
        and node.parent is not None
        and "truth" in node.parent.sorts
        and node.parent.written == "value"
    )
    is_listed = node.role == MEMBER and node.sorts == {"truth"}  # listed or not, it is stated
    return (node.cost > _STRAINED and not is_listed) or (
        is_needless and node.parent is not None and not node.finite and bool(node.dependents)
    )


def has_idle_value(node: Node) -> bool:
    """Return whether a phrase that is only a remark would leave a number or a point without a use."""
    if node.written == "value" and node.concept.test:
        return "truth" not in node.sorts and "function" not in node.sorts
    return any(has_idle_value(one) for one in node.dependents if one not in node.descriptions or one.role == IS)


def has_verb(phrase: Node) -> bool:
    said = [one for one in phrase.descriptions if one.at > phrase.at and not one.has("shown")]
    return any(one.finite or one.gap.has("be") or (one.role == SAYS and one.gap.has(":")) for one in said)


def is_bare(phrase: Node) -> bool:
    """Return whether a phrase says so little that it need only be read if something refers to it."""
    return all(
        node.role != COUNTS
        and (node.concept.role != "selector" or not node.concept.traits.isdisjoint(("shown", "many")))
        and node.written != "value"
        and not (
            node.role == IS
            and (not node.parent or node.parent.concept.role != "noun" or (node.finite and not node.written))
        )
        and (node.concept.role != "predicate" or node.has("shown"))
        and not (node.concept.holds and not node.has("plain"))
        and not (node.has("verb") and node.dependents)
        for node in phrase.walk()
    )


def is_given(phrase: Node) -> bool:
    """Return whether a phrase only places things, as "A(1, 2)" does."""
    parts = phrase.filling(MEMBER) or [phrase]
    return all(one.written and not has_verb(one) and "truth" not in one.sorts for one in parts) or is_bare(phrase)
