"""Tells a request that only leads up to another, and so has no answer of its own."""

from __future__ import annotations

from reasoner.adapters.english.queries import Queries
from reasoner.adapters.english.states import IS
from reasoner.adapters.english.trees import Node, is_next_step, is_request


def is_a_step(context: Queries, node: Node) -> bool:
    """Return whether something that is asked for is only a step, as in "Find B and give its coordinates"."""
    return any(rule(context, node) for rule in (names_the_method, _is_marked, _prepares, _is_taken_up))


def names_the_method(context: Queries, node: Node) -> bool:
    """Return whether a request is the "factor" of "Factor to find the roots"."""
    later = next((one for one in context.phrases if is_request(one) and one.at > node.at), None)
    is_same = later is not None and later.words == ["solve"] and later.lead.has("and") and not node.dependents
    return node.has("prepares") and later is not None and (later.lead.preposition == "to" or is_same)


def _is_marked(context: Queries, node: Node) -> bool:
    """Return whether words say so: "First find the midpoint. How far is it from A?", "..., then just tell me"."""
    last = context.wants[-1][0]
    between = range(node.span[1], last.span[1])
    cues = {cue for cue in ("only this", "just this") if any(at in between for at, _ in context.cues(cue))}
    is_named = any(one.words == ["it"] or one.lead.has("sole") for one in last.walk())
    is_used = node in context.taken or "function" in node.sorts or is_named
    is_first = any(one.has("leads") for one in node.top.walk())
    return last.top is not node.top and ("only this" in cues or (is_used and bool(cues or is_first)))


def _prepares(context: Queries, node: Node) -> bool:
    """Return whether a verb such as "read", "write" or "factor" only gets ready for what follows."""
    later = [one for one, _ in context.wants if one.at > node.at]
    roots = [part for one in later for part in one.walk() if "root" in part.sorts]
    is_recast = any(one.has("whole_formula") or (one.role == IS and one.gap.has("as")) for one in node.walk())
    kinds = (
        # "Factor it and find the roots." "Solve it. Give the positive root."
        node.has("prepares") and any(one.descriptions or one.sentence == node.sentence for one in roots),
        # "Read the digits and add them."
        node.top.has("soft", "prepares") and not node.has("does") and any(one.has("does") for one in later),
        # "Write it as (x + p)^2. Find p."
        node.top.has("prepares") and is_recast and later,
        # "We want a cubic that ... What is its value at 0?"
        node.top.words in (["want"], ["need"])
        and not node.written
        and any(one.sentence > node.sentence for one in later),
    )
    return any(kinds)


def _is_taken_up(context: Queries, node: Node) -> bool:
    """Return whether another request goes on from this one, or asks for the same thing in another way."""
    if (taker := context.taken.get(node)) is None:
        return False
    if any(map(is_next_step, (taker, *taker.ancestors))):
        return True  # "Find it, and then add 5 to it."
    asked = [one for one, _ in context.wants if taker in one.walk()]
    is_viewed = taker.has("view") and taker in asked and taker.top is not node.top
    is_prepared = (node.has("prepares") and asked != [node]) or (node.parent and node.parent.has("prepares"))
    return bool(asked and (node.written or is_viewed or is_prepared))
