"""Small phrase rules that compose, and the cheapest way to account for every token with them."""

from __future__ import annotations

import heapq
import itertools
import math
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

import attrs

from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import QuestionError, Span
from reasoner.adapters.english.patterns import Step, compiled
from reasoner.adapters.english.question import Question
from reasoner.adapters.english.tokens import Token, tokens_of

MAX_TOKENS = 500

# Fewer and longer phrases win. The small cost of each token under each rule attaches a phrase as high as it can go.
_RULE_COST, _CLAUSE_COST, _SKIP_COST, _DEPTH_COST, _UNREAD_COST = 1.0, 3.0, 0.1, 0.001, 1000.0

_FILLER_COST = 9.0
_LONGEST_GAP = 8
# Of one category from one place, only this many of the shortest and of the longest phrases are kept. A long list is
# not cut in its middle, and so it takes linear time.
_KEPT_ENDS = 7

Action = Callable[..., Any]
Skips = Callable[[list[Token], int], int]


@attrs.frozen(eq=False)
class Rule:
    category: str
    action: Action
    cost: float


class Phrase(NamedTuple):
    """Tokens `start` to `end`, read as a category: by a rule from its `parts`, or as one token with a `value`."""

    category: str
    start: int
    end: int
    cost: float
    rule: Rule | None = None
    parts: tuple[tuple[str, Phrase], ...] = ()
    value: Any = None


class Parse(NamedTuple):
    tokens: list[Token]
    clauses: list[Phrase]

    def span(self, phrase: Phrase) -> Span:
        return self.tokens[phrase.start].span[0], self.tokens[phrase.end - 1].span[1]


class Grammar:
    """`skips` says how many tokens from a position may be passed over anywhere. `fillers` are words that may be
    passed over only inside a phrase, and only where no reading uses them."""

    def __init__(self, skips: Skips, fillers: Collection[str] = ()) -> None:
        self.skips, self.fillers = skips, fillers
        self.vocabulary: set[str] = set()
        self.terminals: list[tuple[str, Callable[[Token], Any]]] = []
        self.by_word: dict[str, list[tuple[Rule, Step]]] = {}
        self.by_category: dict[str, list[tuple[Rule, Step]]] = {}
        self._macros: dict[str, str] = {}
        self._waiting: list[tuple[Rule, str]] = []
        self._lists: set[str] = set()

    def define(self, name: str, pattern: str) -> None:
        """Let `<name>` stand for a pattern."""
        if self._macros.setdefault(name, pattern) != pattern:
            raise ValueError(f"the macro {name} is defined twice")

    def terminal(self, category: str, read: Callable[[Token], Any]) -> None:
        """A category of single tokens: those for which `read` gives a value."""
        self.terminals.append((category, read))

    def add(self, category: str, pattern: str, action: Action, cost: float = 0) -> None:
        """`action` gets the context, and the value of each slot that was filled as a keyword argument."""
        self._waiting.append((Rule(category, action, _RULE_COST + cost), pattern))

    def compile(self) -> None:
        """Once all rules are in. They are sorted, so that the order of imports never breaks a tie."""
        while self._waiting:
            waiting, self._waiting = self._waiting, []
            for rule, pattern in sorted(waiting, key=lambda entry: (entry[0].category, entry[1])):
                self._index(rule, pattern)

    def _index(self, rule: Rule, pattern: str) -> None:
        start, steps = compiled(self._expanded(pattern))
        for word, firsts in start.by_word.items():
            self.by_word.setdefault(word, []).extend((rule, step) for step in firsts)
        for step in start.slots:
            self.by_category.setdefault(step.category, []).append((rule, step))
        for step in steps:
            self.vocabulary.update(step.words)
            if step.category.endswith("+") and step.category not in self._lists:
                self._lists.add(step.category)
                one = f"{{one:{step.category[:-1]}}}"
                listed = f"{one} [(','|and|as well as) {{rest:{step.category}}}]"
                self.add(step.category, listed, lambda _, one, rest=(): [one, *rest], -0.9 * _RULE_COST)

    def _expanded(self, pattern: str) -> str:
        return re.sub(r"<(\w+)>", lambda macro: f"({self._expanded(self._macros[macro[1]])})", pattern)

    def parse(self, question: Question, categories: Collection[str]) -> Parse:
        """The question as a run of clauses of these categories, or an error that quotes what is left over."""
        tokens = tokens_of(question)
        if len(tokens) > MAX_TOKENS:
            raise QuestionError(f"the question is too long: the limit is {MAX_TOKENS} words", "too_large")
        chart = _Chart(self, tokens, categories)
        # The cheapest reading of the tokens from each position on, and its first piece.
        best: list[tuple[float, Phrase]] = [(0.0, Phrase("", 0, 0, 0))] * (len(tokens) + 1)
        for at in reversed(range(len(tokens))):
            pieces = [Phrase("unread", at, at + 1, _UNREAD_COST)]
            if skipped := self.skips(tokens, at):
                pieces.append(Phrase("", at, at + skipped, _SKIP_COST))
            for category in categories:
                pieces += [one._replace(cost=one.cost + _CLAUSE_COST) for one in chart.found[at].get(category, ())]
            best[at] = min(((one.cost + best[one.end][0], one) for one in pieces), key=lambda pair: pair[0])
        chosen, at = [], 0
        while at < len(tokens):
            chosen.append(best[at][1])
            at = chosen[-1].end
        if unread := [piece.start for piece in chosen if piece.category == "unread"]:
            raise question.error("cannot understand", self._culprit(tokens, unread))
        return Parse(tokens, [piece for piece in chosen if piece.category])

    def _culprit(self, tokens: list[Token], unread: list[int]) -> Span:
        """Words that no rule knows, if there are any: the rest may be unread only because of them."""
        unknown = [at for at in unread if tokens[at].term is None and tokens[at].word not in self.vocabulary]
        first, last = (unknown or unread)[0], (unknown or unread)[0]
        while last + 1 in unknown or (not unknown and {last + 1, last + 2} & set(unread)):
            last += 1
        return tokens[first].span[0], tokens[last].span[1]


class _Chart:
    """The cheapest phrase of each category over each stretch of tokens, found from the last token back."""

    def __init__(self, grammar: Grammar, tokens: list[Token], clauses: Collection[str]) -> None:
        self.grammar, self.tokens, self.clauses = grammar, tokens, set(clauses)
        self.found: list[dict[str, list[Phrase]]] = [{} for _ in range(len(tokens) + 1)]
        # From each position, where the next element of a phrase may begin, and at what cost.
        self.reach: list[list[tuple[int, float]]] = [[(at, 0.0)] for at in range(len(tokens) + 1)]
        self._visited: dict[tuple[Step, int], float] = {}
        for at in reversed(range(len(tokens))):
            skipped = grammar.skips(tokens, at)
            if skipped or tokens[at].word in grammar.fillers:
                price, onward = _SKIP_COST if skipped else _FILLER_COST, self.reach[at + (skipped or 1)]
                self.reach[at] += [(end, cost + price) for end, cost in onward[:_LONGEST_GAP]]
            self._fill(at)

    def _fill(self, start: int) -> None:
        token, order = self.tokens[start], itertools.count()
        self._visited.clear()
        waiting: list[tuple[int, float, int, Phrase]] = []
        cheapest: dict[tuple[str, int], float] = {}

        def offer(phrases: Iterator[Phrase]) -> None:
            for phrase in phrases:
                if phrase.cost < cheapest.get((phrase.category, phrase.end), math.inf):
                    cheapest[phrase.category, phrase.end] = phrase.cost
                    heapq.heappush(waiting, (phrase.end, phrase.cost, next(order), phrase))

        values = ((category, read(token)) for category, read in self.grammar.terminals)
        offer(Phrase(category, start, start + 1, 0, value=value) for category, value in values if value is not None)
        for rule, step in self.grammar.by_word.get(token.word, ()):
            offer(self._completions(rule, step, start, start + 1, rule.cost, ()))
        done: dict[tuple[str, int], Phrase] = {}
        while waiting:
            check_time()
            phrase = heapq.heappop(waiting)[-1]
            if phrase.cost > cheapest[phrase.category, phrase.end]:
                continue
            done[phrase.category, phrase.end] = phrase
            for rule, step in self.grammar.by_category.get(phrase.category, ()):
                offer(self._completions(rule, step, start, phrase.end, rule.cost + phrase.cost, ((step.name, phrase),)))
        for phrase in done.values():
            self.found[start].setdefault(phrase.category, []).append(phrase)
        for category in self.found[start].keys() - self.clauses:
            del self.found[start][category][_KEPT_ENDS:-_KEPT_ENDS]

    def _completions(
        self, rule: Rule, step: Step, start: int, at: int, cost: float, parts: tuple[tuple[str, Phrase], ...]
    ) -> Iterator[Phrase]:
        if cost >= self._visited.get((step, at), math.inf):
            return
        self._visited[step, at] = cost
        if step.final:
            yield Phrase(rule.category, start, at, cost + _DEPTH_COST * (at - start), rule, parts)
        for here, skipping in self.reach[at]:
            if here == len(self.tokens):
                break
            for following in step.by_word.get(self.tokens[here].word, ()):
                yield from self._completions(rule, following, start, here + 1, cost + skipping, parts)
            for slot in step.slots:
                for part in self.found[here].get(slot.category, ()):
                    filled = (*parts, (slot.name, part))
                    yield from self._completions(rule, slot, start, part.end, cost + skipping + part.cost, filled)
