"""Finds what "it" and a missing owner refer to."""

from __future__ import annotations

from typing import Any

from reasoner.adapters.english.lexicon import AFTER, ANY, Slot, Sorts
from reasoner.adapters.english.statements import ANYTHING, Statements
from reasoner.adapters.english.states import COUNTS, HAS, IS, LIST, MEMBER, SAYS, THINGS, fits
from reasoner.adapters.english.things import Kind, Meaning, Several
from reasoner.adapters.english.trees import Node, is_class, is_equating, name_of


class References(Statements):
    def head(self, node: Node) -> Meaning:
        raise NotImplementedError

    def value(self, node: Node, wanted: Sorts = ANYTHING) -> Meaning:
        raise NotImplementedError

    def default(self, slot: Slot) -> Meaning | None:
        """Return what a missing owner is when no phrase is waiting to be one."""
        return None

    def _waiting_for(self, node: Node, name: str, slot: Slot) -> list[Node]:
        """Return a phrase elsewhere that fills a slot: one left unjoined behind its marker, or a shared owner."""
        beside = node.parent.filling(node.role) if node.parent and node.role not in (SAYS, IS, HAS) else []
        for later in beside[beside.index(node) + 1 :] if beside and not node.dependents else ():
            if (shared := later.filling(name)) and fits(shared[0].sorts, slot.sorts) and later.concept.role == "thing":
                return shared
        markers = slot.markers - {AFTER, "of"}
        for phrase in sorted(self.phrases, key=lambda phrase: abs(phrase.at - node.at)):
            is_free = phrase not in self.taken and phrase not in (node, *node.ancestors, *self._open)
            is_marked = ANY in markers or (
                phrase.written
                and phrase.lead.preposition in markers
                and not phrase.lead.has("then")
                and not any(one.finite for one in phrase.dependents)
            )
            if (
                is_free
                and is_marked
                and ANY not in phrase.sorts
                and fits(phrase.sorts, slot.sorts)
                and phrase.concept.role in THINGS
            ):
                self.taken[phrase] = node
                return [phrase]
        return []

    def antecedents(self, sorts: Sorts) -> list[Node]:
        """Return the phrases that the present one may refer to, likeliest first: subjects, and the latest."""
        here = self.node
        is_listed = here.parent is None or here.parent.concept.role in ("request", "list")
        apart = {
            *here.walk(),
            *here.ancestors,
            *self._open,
            *(() if is_listed or not here.parent else here.parent.dependents),
        }

        def is_candidate(node: Node) -> bool:
            is_known = node in self._heads or node.written or not node.has("vague")
            is_name = (
                node.role == IS
                and node.parent is not None
                and (node.written or (node.parent.written and is_class(node)))
            )
            is_thing = node.concept.role not in ("predicate", "selector", "request") and node.role != COUNTS
            slot = node.parent.concept.slots.get(node.role) if node.parent else None
            is_thing &= not (slot and slot.feature)
            return is_thing and is_known and not is_name and node not in apart and fits(node.sorts, sorts)

        def distance(node: Node) -> tuple[Any, ...]:
            depth = sum(one.concept.role not in ("request", "list") for one in node.ancestors)
            return node.at > here.at, abs(node.sentence - here.sentence), depth, abs(node.at - here.at)

        return sorted(filter(is_candidate, self.nodes), key=distance)

    def referent(self, node: Node) -> Meaning:
        """Return what an antecedent stands for, and note that it has been put to use."""
        self.taken.setdefault(node, self.node)
        return self._values.get(node) or (self.head(node) if node.role in (HAS, IS) else self.value(node))

    def meant(self, slot: Slot, *, is_pronoun: bool = False) -> Meaning:
        """Return the thing under discussion that fits a slot."""
        is_plural, is_pronoun = slot.many or slot.whole, is_pronoun or self.node.lead.has("its")
        nodes = [
            node
            for node in self.antecedents(slot.sorts)
            if "truth" not in node.sorts or node.sorts & slot.sorts - {"number"}
        ]
        keys = self.node.lead.keys
        if slot.many or ("its" in keys and "sole" not in keys):
            nodes = [node for node in nodes if node.many or self._is_plural(node)] or ([] if slot.many else nodes)
        is_plural = is_plural and "sole" not in keys
        nodes = nodes if is_plural or not is_pronoun else [node for node in nodes if not self._is_plural(node)] or nodes
        waiting = [node for node in nodes if node.parent is None and node not in self.taken and self.is_loose(node)]
        is_ahead = slot.many and all(node.at > self.node.at for node in nodes)  # "their" seldom points forward
        # "Work out A and B, and give the total" goes on from what was asked for.
        is_pronoun |= slot.many and any(one.parent and one.parent.concept.role == "request" for one in nodes[:1])
        if not ((is_pronoun and nodes and not is_ahead) or waiting) and (found := self.default(slot)) is not None:
            return found
        nodes = nodes if is_pronoun else waiting or nodes
        subjects = [one for one in self.antecedents(slot.sorts) if one.parent is None and one.at < self.node.at]
        if not nodes and slot.many and is_pronoun and subjects[1:]:  # "A is here and B is there. Are they ...?"
            return Several(
                [thing for one in sorted(subjects, key=lambda one: one.at) for thing in self.things(self.referent(one))]
            )
        if not nodes:
            raise self.error("cannot tell what is meant by", "missing_object")
        first = nodes[0]
        rivals = [
            one
            for one in nodes[1:]
            if (one.parent, one.role) == (first.parent, first.role) and one.written and one.sorts == first.sorts
        ]
        if first.written and any(
            one.sentence == first.sentence and one.token.text != first.token.text for one in rivals
        ):
            raise self.error("there is more than one thing that could be meant by", "ambiguous")
        return self.referent(first)

    def is_known(self, node: Node) -> bool:
        """Return whether a phrase's head has been read already."""
        return node in self._heads

    def _is_plural(self, node: Node) -> bool:
        value = self._values.get(node)
        # "Square each digit" gives as many numbers as it takes.
        is_mapped = node.has("does") and any(one.many for one in node.filling("a"))
        return value.plural if isinstance(value, Kind) else node.many or is_mapped

    def is_loose(self, phrase: Node) -> bool:
        """Return whether an unjoined phrase only mentions something, and says nothing of it."""
        if phrase.concept is LIST and not all(map(self.is_loose, phrase.filling(MEMBER))):
            return False
        told = [one for one in phrase.descriptions if one.concept.role != "selector" and one.role != COUNTS]
        told = [one for one in told if not one.has("shown") and one is not name_of(phrase)]
        if (name := name_of(phrase)) and not self.is_loose(name):
            return False
        is_kind = isinstance(self._values.get(phrase), Kind) or any(
            one.has("most", "least") for one in phrase.dependents
        )
        return not told or (is_kind and not any(one.finite or is_equating(one) for one in told))
