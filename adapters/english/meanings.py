"""Runs the concept of each phrase on what fills its slots."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from reasoner._runtime.deadline import check_time
from reasoner._terms import Term, build
from reasoner._terms.grammar import parse
from reasoner.adapters.english.lexicon import Means, Slot, Sorts
from reasoner.adapters.english.references import References
from reasoner.adapters.english.statements import ANYTHING
from reasoner.adapters.english.states import HAS, IS, LIST, MEMBER
from reasoner.adapters.english.things import Kind, Meaning, Several, Thing
from reasoner.adapters.english.trees import Node, asked_of, is_equating, is_picked, name_of


class Meanings(References):
    def _described(self, node: Node, value: Meaning, descriptions: list[Node]) -> Meaning:
        raise NotImplementedError

    def condition(self, node: Node) -> Term:
        raise NotImplementedError

    def _named(self, node: Node, name: Node) -> Meaning:
        raise NotImplementedError

    def head(self, node: Node) -> Meaning:
        """Return what a phrase stands for before anything is said of it."""
        if node not in self._heads:
            is_alias = node.role == IS and not is_equating(node) and not is_picked(node) and node.parent
            owner = self.head(node.parent) if node.parent and (node.role == HAS or is_alias) else None
            self._heads[node] = owner if owner and is_alias else self._run(node, owner)
        return self._heads[node]

    def value(self, node: Node, wanted: Sorts = ANYTHING) -> Meaning:
        """Return what a phrase stands for, and state what it says on the way."""
        if node not in self._values:
            outer, (self._claims, self.wanted) = (self._claims, self.wanted), (None, wanted)
            try:
                head = self.head(node)
                self._open.append(node)
                asked = {one for group in asked_of(node) for one in group}
                self._values[node] = self._described(node, head, [one for one in node.descriptions if one not in asked])
                self._open.pop()
            finally:
                self._claims, self.wanted = outer
        return self._values[node]

    def _run(self, node: Node, owner: Meaning | None = None) -> Meaning:
        check_time()
        if node in self._open:
            raise self.question.error("cannot tell what is meant by", node.span, "missing_object")
        self._open.append(node)
        outer, self._claims, concept = self._claims, None, node.concept
        with self.at(node):
            if concept is LIST:
                parts = (self.value(member, self.wanted) for member in node.filling(MEMBER))
                found: Meaning = Several([thing for part in parts for thing in self.things(part)])
            elif (offered := self.offered(node)) is not None:
                found = offered
            elif name := name_of(node):
                found = self._named(node, name)
            else:
                more = {"token": node.token} if concept.test else {}
                found = self._applied(node, concept.means, self._arguments(node, owner), **more)
        self._claims = outer
        self._open.pop()
        return found

    def _arguments(self, node: Node, owner: Meaning | None = None) -> dict[str, Meaning]:
        found = {"it": owner} if owner else {}
        for name, slot in (one for one in node.concept.slots.items() if not one[1].feature):
            nodes = node.filling(name) or (name not in found and self._waiting_for(node, name, slot)) or []
            values = [
                Thing("truth", self.condition(one)) if slot.claim else self.value(one, slot.sorts) for one in nodes
            ]
            if len(values) > 1:
                found[name] = Several([thing for value in values for thing in self.things(value)])
            elif values or (slot.implied and name not in found):
                found[name] = values[0] if values else self._subject(node, slot) or self.meant(slot)
        return found

    def feature_of(self, feature: Node, owner: Meaning) -> Meaning:
        """Return the value of a feature for an owner other than its own."""
        with self.at(feature, self.span):
            found: Meaning = self._applied(feature, feature.concept.means, {"it": owner})
        return found

    def _subject(self, node: Node, slot: Slot) -> Meaning | None:
        """Return the owner that a feature shares with another, as in "whose x is twice the y"."""
        for depth, link in enumerate(node.ancestors):
            if link in self._subjects and link.concept.slots["it"].sorts == slot.sorts:
                self._dependent.update([node, *node.ancestors[:depth]])
                return self._subjects[link]
        return None

    def _applied(self, node: Node, means: Means | None, arguments: dict[str, Meaning], **more: Any) -> Any:
        """Return a concept's value. Where a slot for one thing has several, it is the value for each."""
        slots, passed = node.concept.slots, dict(more)
        for name, value in arguments.items():
            slot = slots.get(name) or Slot(node.concept.sorts, many=node.has("joint"), whole=node.has("whole"))
            if (slot.whole and (name in slots or slot.many or not isinstance(value, Several))) or (
                name not in slots and node.concept.role == "selector"
            ):
                passed[name] = value
            elif slot.many:
                passed[name] = [self.passed(thing, slot.sorts) for thing in self.things(value)]
                if name not in slots and len(passed[name]) < 2:
                    raise self.error("several things are needed for")
            elif (
                isinstance(value, Kind)
                and (value.plural or (value.domain.listed and value.tests))
                and node.concept.role == "thing"
            ):
                return value.mapped(self._in_place(node, partial(self._for_one, node, means, arguments, name)))
            elif len(things := self.things(value)) != 1 or isinstance(value, Several):
                if not things:
                    raise self.error("cannot tell what is meant by", "missing_object")
                each = [self._applied(node, means, arguments | {name: one}, **more) for one in things]
                is_claim = node.concept.role == "predicate" or means is node.concept.holds
                if any(isinstance(one, Kind) and one.plural and not one.domain.listed for one in each) and each[1:]:
                    raise self.error("ask about one thing at a time, unlike", "unsupported")
                return None if is_claim else Several([thing for one in each for thing in self.things(one)])
            else:
                passed[name] = self.passed(things[0], slot.sorts)
        found: Any
        if isinstance(means, str):
            found = build.substitute(parse(means), {name: getattr(one, "term", one) for name, one in passed.items()})
        else:
            found = means(self, **passed) if means else None
        if node.concept.role == "predicate" or means is node.concept.holds:
            return self.claim(found)
        sort = next((one for one in ("truth", "word", "point", "vector", "number") if one in node.sorts), "number")
        return Thing(sort, found) if isinstance(found, Term) else found

    def _for_one(self, node: Node, means: Means | None, arguments: dict[str, Meaning], name: str, one: Thing) -> Thing:
        found = self._applied(node, means, arguments | {name: one})
        if not isinstance(found, Thing):
            raise self.error("one thing is needed in")
        return found

    def _in_place(self, node: Node, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            with self.at(node):
                return function(*arguments)

        return run

    def offered(self, node: Node) -> Meaning | None:
        """Return the printed options, if this is a phrase that chooses among them."""
        return None
