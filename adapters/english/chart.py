"""A chart parser: the cheapest ways to account for every word, as trees of concepts."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterator
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple

import attrs

from reasoner._runtime.deadline import check_time
from reasoner.adapters.english.constructions import alone, is_finite, joins
from reasoner.adapters.english.states import LIST, MEMBER, SAYS, Join, State, state_of
from reasoner.adapters.english.trees import Node
from reasoner.adapters.english.words import Gap, Sense, Words

UNREAD = 100.0
# Links that cannot be passed over at the end of a sentence.
_NEVER_IDLE = frozenset({"not", "or", "before", "after", "than", "without", "per", "through"})
# Readings that cost this much more than the best are not kept, nor more than so many of them.
_MARGIN, _MOST_READINGS = 2.0, 12
# Of the phrases that end at one place, only the most promising go on. This is what makes the time linear.
_BEAM, _BEAM_WIDTH, _LONGEST_GAP = 9.0, 64, 24
# A phrase is likelier to belong to what is near it. This is the cost of each word of the head that it reaches over.
_REACH = 0.04
# The cost of a list or a calculation that goes on inside a bracket which it did not begin in.
_BRACKET = 4


class Reading(NamedTuple):
    """The question as a run of phrases, and the tokens that none of them accounts for."""

    cost: float
    phrases: list[Node]
    unread: list[int]


@attrs.define(eq=False)
class _Item:
    """All the ways to build one state over one stretch of tokens: each is a cost, how, and from which items."""

    state: Any
    start: int
    end: int
    size: int
    cost: float = math.inf
    ways: list[tuple[float, Any, tuple[_Item, ...]]] = attrs.Factory(list)
    trees: list[tuple[float, _Tree]] | None = None

    def offer(self, cost: float, how: Any, *parts: _Item) -> None:
        if cost <= self.cost + _MARGIN:
            self.cost = min(self.cost, cost)
            self.ways.append((cost, how, parts))


class _Tree(NamedTuple):
    item: _Item
    how: Any
    parts: tuple[_Tree, ...]


class Chart:
    def __init__(self, words: Words) -> None:
        self._words = words
        self._gaps: dict[tuple[int, int], Gap] = {}
        # For each place, where the bracket that it is in was opened.
        self._opened = [0]
        for at, token in enumerate(words.text.tokens, 1):
            self._opened.append(at if token.word == "(" else 0 if token.word == ")" else self._opened[-1])
        self._sentences = [self._parsed(sentence) for sentence in words.sentences]

    def readings(self, is_wanted: Callable[[float], bool] = lambda _: True) -> Iterator[Reading]:
        """Yield the readings, cheapest first, while their cost `is_wanted`."""
        found: list[tuple[float, tuple[_Tree, ...]]] = [(0.0, ())]
        for whole in self._sentences:
            longer = ((cost + more, (*trees, tree)) for cost, trees in found for more, tree in _trees(whole))
            found = heapq.nsmallest(_MOST_READINGS, longer, key=itemgetter(0))
        for cost, trees in found:
            if cost <= found[0][0] + _MARGIN and is_wanted(cost):
                yield self._reading(cost, trees)

    def _gap(self, start: int, end: int) -> Gap:
        if (start, end) not in self._gaps:
            before = self._gap(start, end - 1) if end > start else Gap()
            self._gaps[start, end] = before.then(self._words.keys[end - 1] or frozenset()) if end > start else before
        return self._gaps[start, end]

    def _parsed(self, sentence: range) -> _Item:
        """Return the item for a whole sentence. Its parts are the sentence so far, and one more phrase."""
        keys, first = self._words.keys, sentence.start
        ending: dict[int, list[_Item]] = {}
        so_far = {first: _Item(None, first, first, 0)}
        so_far[first].offer(0, None)
        # For each place: the earlier places from which it can be reached over glue, and a guess at the cost up to it.
        reach, guess = {first: [first]}, {first: 0.0}
        for end in range(first + 1, sentence.stop + 1):
            check_time()
            can_pass = keys[end - 1] is not None
            items = self._ending_at(end, first, ending, reach, guess)
            guess[end] = min(
                [guess[end - 1] + (0 if can_pass else 4), *(guess[one.start] + one.cost + 3 for one in items)]
            )
            items.sort(key=lambda item: guess[item.start] + item.cost)
            ending[end] = [item for item in items[:_BEAM_WIDTH] if guess[item.start] + item.cost < guess[end] + _BEAM]
            whole = _Item(None, first, end, 0)
            for item in items:
                for before in reach[item.start]:
                    if before in so_far:
                        price = alone(item.state, self._gap(before, item.start), opens=before == first)
                        whole.offer(so_far[before].cost + item.cost + price, item, so_far[before], item)
            if keys[end - 1] is None or not keys[end - 1].isdisjoint(_NEVER_IDLE):  # type: ignore[union-attr]
                for before in reach[end - 1]:
                    if before in so_far:
                        whole.offer(
                            so_far[before].cost + self._stranded(before, end - 1) + UNREAD, end - 1, so_far[before]
                        )
            if whole.cost < math.inf:
                so_far[end] = whole
            earlier = reach[end - 1][-_LONGEST_GAP:] if can_pass else []
            reach[end] = [*earlier, *([end] if ending[end] or end in so_far else [])]
        done = _Item(None, first, sentence.stop, 0)
        for before in reach[sentence.stop]:
            if before in so_far:
                done.offer(so_far[before].cost + self._stranded(before, sentence.stop), None, so_far[before])
        return done

    def _stranded(self, start: int, end: int) -> float:
        gap = self._gap(start, end)  # "through the maze" has its noun, and "does it pass through" has not
        return math.inf if gap.preposition == "through" or (gap.keys - {"through"}) & _NEVER_IDLE else 0

    def _ending_at(
        self, end: int, first: int, ending: dict[int, list[_Item]], reach: dict[int, list[int]], guess: dict[int, float]
    ) -> list[_Item]:
        """Return every phrase that ends here. Shorter ones come first, as the longer are made of them."""
        by_start: dict[int, dict[State, _Item]] = {}

        def item_for(state: State, start: int, size: int) -> _Item:
            found = by_start.setdefault(start, {})
            return found.get(state) or found.setdefault(state, _Item(state, start, end, size))

        for sense in self._words.senses[end]:
            if sense.start >= first:
                item_for(state_of(sense), sense.start, 1).offer(sense.cost, sense)
        done: list[_Item] = []
        best = math.inf
        while by_start:
            start = max(by_start)
            for right in by_start.pop(start).values():
                best = min(best, promise := guess[start] + right.cost)
                if promise > best + _BEAM:
                    continue
                done.append(right)
                for before in reach[start]:
                    gap = self._gap(before, start)
                    for left in ending.get(before, ()):
                        for join in joins(left.state, gap, right.state):
                            over = (left if join.head_is_left else right).size if join.role != MEMBER else 0
                            over = 3 * left.size if join.state.role == "request" and not join.head_is_left else over
                            cost = left.cost + right.cost + join.cost + _REACH * min(over, 12)
                            cost += _BRACKET * (
                                (join.role == MEMBER or not join.head_is_left) and left.start < self._opened[start]
                            )
                            item_for(join.state, left.start, left.size + right.size).offer(cost, join, left, right)
        return done

    def _reading(self, cost: float, trees: tuple[_Tree, ...]) -> Reading:
        phrases, unread = [], []
        for sentence, tree in enumerate(trees):
            while tree.parts:
                if isinstance(tree.how, _Item):
                    lead = self._gap(tree.parts[0].item.end, tree.how.start)
                    phrases.append(self._node(tree.parts[1], sentence, lead))
                elif tree.how is not None:
                    unread.append(tree.how)
                tree = tree.parts[0]
        return Reading(cost, sorted(phrases, key=lambda node: node.at), sorted(unread))

    def _node(self, tree: _Tree, sentence: int, lead: Gap) -> Node:
        item, tokens = tree.item, self._words.text.tokens
        span = tokens[item.start].span[0], tokens[item.end - 1].span[1]
        if isinstance(tree.how, Sense):
            words = [token.word or token.text for token in tokens[item.start : item.end]]
            node = Node(
                tree.how.concept, tokens[item.start], item.state.sorts, False, sentence, item.start, span, words
            )
            if tree.how.selector:
                picker = attrs.evolve(node, concept=tree.how.selector, role=SAYS, parent=node, dependents=[])
                node.dependents.append(picker)
        else:
            join: Join = tree.how
            gap = self._gap(tree.parts[0].item.end, tree.parts[1].item.start)
            left, right = self._node(tree.parts[0], sentence, lead), self._node(tree.parts[1], sentence, gap)
            node, dependent = (left, right) if join.head_is_left else (right, left)
            if join.role == MEMBER and left.concept is not LIST:
                node = Node(LIST, left.token, left.sorts, True, sentence, left.at, span, ["list"], dependents=[left])
                left.role, left.parent = MEMBER, node
            dependent.role, dependent.parent, dependent.gap, dependent.cost = join.role, node, gap, join.cost
            dependent.finite = join.head_is_left and item.state.finite and is_finite(gap, tree.parts[1].item.state)
            node.dependents.append(dependent)
        node.sorts, node.many, node.written = item.state.sorts, item.state.many, item.state.written
        node.span, node.lead = span, lead
        return node


def _trees(item: _Item) -> list[tuple[float, _Tree]]:
    """Return the cheapest ways to build an item, with their costs."""
    if item.trees is None:
        check_time()
        found = []
        for cost, how, parts in heapq.nsmallest(_MOST_READINGS, item.ways, key=itemgetter(0)):
            for choice in product(*map(_trees, parts)) if cost <= item.cost + _MARGIN else ():
                total = cost + sum(own - part.cost for (own, _), part in zip(choice, parts, strict=True))
                if total <= item.cost + _MARGIN:
                    found.append((total, _Tree(item, how, tuple(tree for _, tree in choice))))
        item.trees = sorted(found, key=itemgetter(0))[:_MOST_READINGS]
    return item.trees
