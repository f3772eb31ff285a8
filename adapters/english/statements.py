"""What one reading of a question has stated so far, and the words behind each fact."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs

from reasoner._runtime.errors import FactError, QuestionError, ReasonerError, Span
from reasoner._terms import Term, build
from reasoner._terms.functions import FUNCTIONS
from reasoner._terms.number_words import ORDINALS
from reasoner._terms.term import walk
from reasoner.adapters.english.lexicon import ANY, Sorts
from reasoner.adapters.english.question import Question
from reasoner.adapters.english.states import COUNTS, IS, fits
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing
from reasoner.adapters.english.tokens import Text
from reasoner.adapters.english.trees import Node, is_request
from reasoner.facts import Fact, Relation, Source
from reasoner.facts.base import NO_SOURCE

if TYPE_CHECKING:
    from reasoner.perception.images import Picture


ANYTHING: Sorts = frozenset({ANY})


def _is_placed(name: Node) -> bool:
    """Return whether a letter is only being given its value, as in "A(1, 2)"."""
    return any(one.written == "value" and not one.finite for one in name.filling(IS))


class Statements:
    """What one reading of a question has said so far. A scene overrides the methods that need its own knowledge."""

    # Sorts that only tell the parser what sort of number a phrase is.
    numeric = frozenset({"figure", "count", "share"})

    def __init__(self, question: Question, text: Text, phrases: list[Node], picture: Picture | None) -> None:
        self.question, self.text, self.phrases, self.picture = question, text, phrases, picture
        self.nodes = [node for phrase in phrases for node in phrase.walk()]
        self.facts: list[Fact] = []
        # Reasons to decline if the facts do not give one answer.
        self.doubts: list[ReasonerError] = []
        # The node that is being read, the characters to quote, and the sorts that its place calls for.
        self.node: Node = phrases[0]
        self.span: Span = (0, len(question.text))
        self.wanted = ANYTHING
        # Phrases that something else has referred to, each with the node that did; and descriptions already used up.
        self.taken: dict[Node, Node] = {}
        self.used: set[Node] = set()
        self.notes: dict[Any, Any] = {}
        self._heads: dict[Node, Meaning] = {}
        self._values: dict[Node, Meaning] = {}
        self._open: list[Node] = []
        # The thing that each feature is being tested of, and the phrases whose meaning hangs on such a thing.
        self._subjects: dict[Node, Meaning] = {}
        self._dependent: set[Node] = set()
        self._claims: list[Term] | None = None
        self._waiting: list[Callable[[], object]] = []
        self._names = {
            *FUNCTIONS,
            *text.unknowns,
            *text.called,
            *(one.text for one in text.tokens if one.term and not one.term.args),
        }

    def kept(self, key: Any, make: Callable[[], Any]) -> Any:
        """Return what was made for this key, making it the first time."""
        if key not in self.notes:
            self.notes[key] = make()
        return self.notes[key]

    def mentions(self, *words: str) -> bool:
        return not self.text.words.isdisjoint(words)

    def has_phrase(self, trait: str) -> bool:
        """Return whether any phrase of the question has this trait."""
        return any(one.has(trait) for one in self.nodes)

    def word_at(self, place: int) -> str:
        return self.text.tokens[place].word if 0 <= place < len(self.text.tokens) else ""

    def source(self) -> Source:
        return self.question.source(self.span)

    def error(self, problem: str, code: str = "unread_words") -> QuestionError:
        """Return an error that ends by quoting the phrase that is being read."""
        return self.question.error(problem, self.span, code)

    def miscount(self, problem: str) -> ReasonerError:
        """Return the error for words that speak of more or fewer things than there are."""
        return self.error(problem, "not_in_picture" if self.picture else "missing_object")

    def is_in_use(self, name: str) -> bool:
        return name in self._names

    def fresh(self, name: str) -> str:
        """Return this name, or if it is in use, "the second ..." and so on."""
        stem = name.removeprefix("the ")
        later = (f"the {ordinal} {stem}" for ordinal in (*ORDINALS[1:], *(f"{at}th" for at in range(11, 999))))
        name = name if name not in self._names else next(one for one in later if one not in self._names)
        self._names.add(name)
        return name

    def state(self, fact: Fact | Term) -> None:
        if (
            isinstance(fact, Term)
            and fact != build.TRUE
            and not fact.names
            and all(one.op != "call" for one in walk(fact))
        ):
            self.doubts.append(self.error("cannot tell how to take"))
        if fact != build.TRUE:
            fact = Relation(fact) if isinstance(fact, Term) else fact
            self.facts.append(attrs.evolve(fact, source=self.source()) if fact.source == NO_SOURCE else fact)

    @property
    def stating(self) -> bool:
        """Whether claims become facts, as they do outside questions, negations and alternatives."""
        return self._claims is None

    @property
    def asking(self) -> bool:
        """Whether the present phrase is part of a request."""
        return is_request([self.node, *self.node.ancestors][-1])

    @property
    def picks_from_all(self) -> bool:
        """Whether a count is of what is picked from, as in "the least of the three", and not "the three least"."""
        counts = self.node.parent.filling(COUNTS) if self.node.parent else []
        return all(one.at + 1 != self.node.at for one in counts)

    def claim(self, condition: Term | None) -> None:
        if condition is not None and self._claims is not None:
            self._claims.append(condition)
        elif condition is not None and condition.sort != "truth" and not condition.op.startswith(("call", "name")):
            raise self.error("cannot understand")
        elif condition is not None:
            self.state(condition)

    def define(self, unknown: Thing, cases: list[tuple[Term, Thing]]) -> None:
        """State that some case holds, and that all which do give the unknown the same value."""
        self.doubts.append(self.error("cannot tell which one is meant by", "ambiguous"))
        each = (build.implies(met, self.equality(unknown, one)) for met, one in cases)
        self.state(build.all_of(build.any_of(*(met for met, _ in cases)), *each))

    def weighed(self, test: Callable[..., object], *arguments: Any) -> Term:
        """Return all that a test claims as one condition, without stating it."""
        outer, self._claims = self._claims, []
        try:
            test(*arguments)
            return self._claims[0] if len(self._claims) == 1 else build.all_of(*self._claims)
        finally:
            self._claims = outer

    def later(self, callback: Callable[[], object]) -> None:
        """Run this once the whole question has been read."""
        node, span = self.node, self.span

        def run() -> None:
            with self.at(node, span):
                callback()

        self._waiting.append(run)

    def catch_up(self) -> None:
        while self._waiting:
            self._waiting.pop(0)()

    @contextlib.contextmanager
    def at(self, node: Node, span: Span | None = None) -> Iterator[None]:
        """Quote this phrase in the sources and errors that arise meanwhile."""
        outer, (self.node, self.span) = (self.node, self.span), (node, span or node.span)
        try:
            yield
        except FactError as error:
            raise self.error(f"{error}, in", error.code) from None
        finally:
            self.node, self.span = outer

    def unknown(self, sort: str, name: str) -> Thing:
        return Thing(sort, build.name(self.fresh(name)))

    @cached_property
    def trace(self) -> Thing:
        """The unknown that stands where a statement has its question word."""
        return self.unknown("point" if "point" in self.node.sorts else "number", "the one sought")

    def places_of(self, number: Thing | None, digit: Term | None = None) -> dict[Fraction, Thing]:
        """Return a numeral's digits by their place values, from the left. With none, it is that which has `digit`."""
        raise self.error("cannot take the digits in", "unsupported")

    def digits_of(self, number: Thing) -> Several:
        return Several(list(self.places_of(number).values()))

    def passed(self, thing: Thing, sorts: Sorts) -> Any:
        """Return a thing as a concept takes it in a slot of these sorts."""
        if sorts <= {"count", "figure"} and (
            thing.term.op != "number" or ("figure" not in sorts and thing.term.atom.denominator != 1)
        ):
            raise self.error("a plain number is needed in")
        for sort in (thing.sort, *thing.views):
            if (fits(sorts, frozenset({sort})) or (sort == "number" and sorts & self.numeric)) and (
                term := thing.seen_as(sort)
            ) is not None:
                return term
        raise self.error(f"a {' or '.join(sorted(sorts)).replace('truth', 'condition')} is needed in")

    def equality(self, one: Thing, other: Thing) -> Term:
        for sort in (other.sort, one.sort, *other.views):
            if (left := one.seen_as(sort)) is not None and (right := other.seen_as(sort)) is not None:
                return build.eq(left, right)
        raise self.error(f"a {one.sort} cannot be a {other.sort}, in")

    def leaves_out(self) -> bool:
        """Return whether something is set apart already, by its letter or by "not counting"."""
        return bool(self.text.labels) or self.has_phrase("narrows")

    def singled_out(self, members: list[Thing]) -> list[Term]:
        """Return, for each member, the condition under which a phrase that has been read stands for it."""
        terms = [one.term for one in members]
        named = {label for one in self.nodes if not _is_placed(one) for label in one.token.labels}
        found = [[build.truth(one.label in named)] for one in members]
        for node, value in list(self._values.items()):
            head = self._heads.get(node)
            if not (isinstance(head, Kind) and head.domain.listed) or node in self._dependent:
                continue
            has_other = any("other" in getattr(self._values.get(one), "marks", one.words) for one in node.walk())
            if isinstance(value, Kind) and (not (value.tests or value.joint) or has_other):
                continue
            parts = [[one.term for one in self.parts(member)] for member in head.domain.members()]
            if isinstance(value, Kind):
                for own, met in zip(parts, value.conditions(head.domain.members()), strict=True):
                    for term in set(own) & set(terms):
                        found[terms.index(term)].append(met)
                continue
            for thing in self.parts(value) if {term for own in parts for term in own} == set(terms) else ():
                # What is known only by its value is the first member that has it.
                same = [build.truth(one == thing.term) for one in terms] if thing.term in terms else []
                same = same or [self.equality(head.seen(one), thing) for one in members]
                for at, each in enumerate(found):
                    each.append(build.all_of(same[at], *map(build.negate, same[:at])))
        return [build.any_of(*each) for each in found]

    def parts(self, value: Meaning) -> list[Thing]:
        """Return the things that a phrase stands for, with each of a pair by itself."""
        return self.things(value)

    def need_another(self) -> None:
        """Check that "the other roots" were not all that the question spoke of."""
        kinds = (node for node, value in self._heads.items() if isinstance(value, Kind) and node is not self.node)
        if not any(fits(node.sorts, self.node.sorts) for node in kinds):
            raise self.error('cannot tell what "other" sets apart in')

    def number(self, thing: Thing) -> Term:
        term: Term = self.passed(thing, frozenset({"number"}))
        return term

    def things(self, value: Meaning) -> list[Thing]:
        if isinstance(value, Kind):
            return value.all() if value.plural else [value.one()]
        return value.members if isinstance(value, Several) else [value]

    def single(self, value: Meaning) -> Thing:
        """Return the one thing that a phrase stands for, where there is no use for a second."""
        if len(things := self.things(value)) != 1:
            raise self.error("one thing is needed in")
        return things[0]

    def kind(self, value: Meaning) -> Kind:
        return value if isinstance(value, Kind) else Kind(Domain(self, "one", self.things(value)), True)
