"""From a question to facts: the cheapest reading that makes sense, unless a close one says something else."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

import attrs

from reasoner._result import Status
from reasoner._runtime.errors import FactError, QuestionError, ReasonerError, Span
from reasoner._solve import solve
from reasoner.adapters.english.chart import Chart, Reading
from reasoner.adapters.english.lexicon import Lexicon
from reasoner.adapters.english.printed import Printed, choose_among, printed_options
from reasoner.adapters.english.question import Question
from reasoner.adapters.english.requests import Reader
from reasoner.adapters.english.tokens import Text
from reasoner.adapters.english.trees import Node, is_request
from reasoner.adapters.english.words import Words, looked_up
from reasoner.facts import Fact

if TYPE_CHECKING:
    from reasoner.perception.images import Picture

NewReader = Callable[[Question, Text, list[Node], "Picture | None"], Reader]

# A reading that costs no more than this above the best is as likely to be the one meant.
CLOSE = 0.25
_FURTHEST = 1.5
# With these, the words were joined in a way that makes no sense, and the next reading is tried.
_MISJOINED = ("unread_words", "missing_object", "missing_point", "no_query", "bad_formula", "no_curve")
_WH_WORDS = frozenset({"what", "how", "find", "determine", "calculate", "compute", "___"})


def knows(lexicon: Lexicon, question: Question) -> bool:
    """Return whether a lexicon has every word of a question."""
    try:
        return not looked_up(printed_options(question)[0], lexicon).unknown
    except QuestionError:
        return False


def facts_of(
    question: Question, picture: Picture | None, lexicon: Lexicon, new_reader: NewReader = Reader
) -> list[Fact]:
    """Return the facts and the queries. A refusal has, as its `facts`, what was understood."""
    stem, options = printed_options(question)
    words = looked_up(stem, lexicon)
    if not words.text.tokens:
        raise question.error("nothing is asked in", (0, len(question.text)), "no_query")
    chart = Chart(words)
    attempt = _Attempt(stem, picture, words, options, lexicon, new_reader)
    best = next(chart.readings())
    try:
        if best.unread or not best.phrases:
            raise question.error("cannot understand", _culprit(words, best.unread))
        return attempt.agreed(chart)
    except ReasonerError as error:
        error.facts = error.facts or attempt.understood(best, error.span)
        raise


def _culprit(words: Words, unread: list[int]) -> Span:
    """Return the first run of unknown words, if there is one: the rest may be unread only because of it."""
    tokens, places = words.text.tokens, words.unknown or unread or list(range(len(words.text.tokens)))
    last = places[0]
    while last + 1 in places:
        last += 1
    return tokens[places[0]].span[0], tokens[last].span[1]


@attrs.frozen
class _Attempt:
    question: Question
    picture: Picture | None
    words: Words
    options: list[Printed]
    lexicon: Lexicon
    new_reader: NewReader

    def agreed(self, chart: Chart) -> list[Fact]:
        """Return the facts of the best reading that makes sense, if no close one gives another answer."""
        found: tuple[float, Reader, list[Fact]] | None = None
        refusal = None
        best = next(chart.readings())
        limit = [best.cost + _FURTHEST]
        for reading in chart.readings(lambda cost: cost <= limit[0]):
            if _mentions(reading) > _mentions(best) and found is None:
                continue  # to leave out the words that made no sense is not to have read them
            try:
                reader = self._read(reading)
            except ReasonerError as error:
                refusal = refusal or error
                if found is None and error.code not in _MISJOINED:
                    raise refusal from None
                continue
            facts = [*_without_repeats(reader.facts), *reader.queries]
            if found is None:
                found, limit[0] = (reading.cost, reader, facts), reading.cost + CLOSE
                reader.doubts[:0] = [refusal] if refusal else []
            elif _plain(facts) != _plain(found[2]) and _is_rival(facts, found[2]):
                raise self._ambiguity(found[2], facts)
        if found is None:
            raise refusal or self.question.error("cannot understand", (0, len(self.question.text)))
        try:
            found[1].check(found[2])
        except ReasonerError as error:
            error.facts = tuple(found[2])
            raise
        return found[2]

    @cached_property
    def _moods(self) -> list[frozenset[str]]:
        tokens, keys = self.words.text.tokens, self.words.keys
        return [
            frozenset().union(
                *(keys[at] or () for at in sentence),
                {"___"} & {tokens[at].word for at in sentence},
                *(
                    {"wh"}
                    for at in sentence
                    if tokens[at].word in _WH_WORDS
                    or (tokens[at].word in ("which", "where") and (at == sentence.start or sentence.stop - at < 4))
                ),
            )
            for sentence in self.words.sentences
        ]

    def _read(self, reading: Reading) -> Reader:
        if reading.unread or not reading.phrases:
            raise self.question.error("cannot understand", _culprit(self.words, reading.unread))
        reader = self.new_reader(self.question, self.words.text, reading.phrases, self.picture)
        reader.lexicon, reader.printed = self.lexicon, self.options
        reader.read(self._moods)
        if reader.printed:
            choose_among(reader, self.options)
        reader.finish()
        reader.mind_provisos()
        return reader

    def understood(self, reading: Reading, fault: Span | None) -> tuple[Fact, ...]:
        """Return the facts of the statements that stand clear of the words at fault."""
        tokens = self.words.text.tokens
        faults = [tokens[at].span for at in reading.unread] + ([fault] if fault else [])

        def is_clear(phrase: Node) -> bool:
            between = (
                self.question.text[min(phrase.span[1], end) : max(phrase.span[0], start)] for start, end in faults
            )
            return all(any(mark in gap for mark in (",", ".", "?", ";", "\n", " and ")) for gap in between)

        phrases = [phrase for phrase in reading.phrases if not is_request(phrase) and is_clear(phrase)]
        if not reading.phrases:
            return ()
        reader = self.new_reader(self.question, self.words.text, phrases or reading.phrases, self.picture)
        reader.lexicon, reader.moods, reader.queries, reader.wants = self.lexicon, self._moods, [], []
        steps: list[Callable[[], None]] = [partial(reader.recover, one) for one in phrases]
        for step in (*steps, reader.catch_up, reader.salvage):
            with contextlib.suppress(ReasonerError):  # the refusal stands, whatever is recovered
                step()
        return tuple(_without_repeats(reader.facts))

    def _ambiguity(self, first: list[Fact], second: list[Fact]) -> QuestionError:
        own = [
            [fact for fact in one if _unsourced(fact) not in _plain(other)]
            for one, other in ((first, second), (second, first))
        ]
        spans = [fact.source.span for facts in own for fact in facts if fact.source.span] or [
            (0, len(self.question.text))
        ]
        span = min(start for start, _ in spans), max(end for _, end in spans)
        shown = ["; ".join(fact.describe() for fact in facts) or "nothing more" for facts in own]
        error = self.question.error(f"there are two readings, ({shown[0]}) and ({shown[1]}), of", span, "ambiguous")
        error.facts = tuple(fact for fact in first if fact not in own[0])
        return error


def _mentions(reading: Reading) -> int:
    return sum(not (is_request(one) or one.descriptions or "truth" in one.sorts) for one in reading.phrases)


def _is_rival(facts: list[Fact], likelier: list[Fact]) -> bool:
    """Return whether a reading has an answer of its own. One that makes nonsense of the problem was not meant."""
    try:
        result = solve(facts)
    except FactError:
        return False
    # A pair, and its two parts one by one, are one answer.
    one, other = (re.sub(r"^\((.*)\)$", r"\1", str(it.answer)).replace(";", ",") for it in (result, solve(likelier)))
    return result.status in (Status.UNIQUE, Status.ESTIMATE) and one != other


def _unsourced(fact: Fact) -> Fact:
    return attrs.evolve(fact, source="") if fact.source.span else fact


def _plain(facts: list[Fact]) -> set[Fact]:
    return set(map(_unsourced, facts))


def _without_repeats(facts: list[Fact]) -> list[Fact]:
    first: dict[Fact, Fact] = {}
    for fact in facts:
        first.setdefault(_unsourced(fact), fact)
    return list(first.values())
