"""What one question has said so far: its facts, its queries, and the things that later words can refer to."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar

import attrs

from reasoner._runtime.deadline import clock_stopped
from reasoner._runtime.errors import FactError, ImageError, QuestionError, ReasonerError, Span
from reasoner._terms import Term, build
from reasoner._terms.functions import FUNCTIONS
from reasoner._terms.term import walk
from reasoner.adapters.english.grammar import Parse, Phrase
from reasoner.adapters.english.question import Question
from reasoner.adapters.plane.curves import Curve
from reasoner.facts import Fact, Point, Query, Relation, Source, Value
from reasoner.facts.base import NO_SOURCE

if TYPE_CHECKING:
    from reasoner.adapters.plane.diagram import Diagram
    from reasoner.adapters.plane.phrases.printed import Printed
    from reasoner.perception.images import Picture
    from reasoner.perception.plot import Plot

_C = TypeVar("_C", bound=Curve)
_T = TypeVar("_T")

# So many smudges, in a plot with no scale, may be what is left of its numbers.
_LEGIBLE, _FEWEST_TICK_NUMBERS = 0.5, 3


class Context:
    def __init__(self, question: Question, parse: Parse, picture: Picture | None) -> None:
        self.question, self.parse, self.picture = question, parse, picture
        self.span: Span = (0, len(question.text))
        self.facts: list[Fact] = []
        self.queries: list[Query] = []
        self.family: str | None = None
        self.printed: list[Printed] = []
        self.curves: list[Curve] = []
        self.earlier_curves: list[Curve] = []
        # What "it" and "that distance" would mean now.
        self.topic: Curve | None = None
        self._last_point: Term | None = None
        self.latest: Term | Curve | None = None
        self.last_quantity: Term | None = None
        # Every lettered point that is mentioned; those that the words themselves fix or bring in; those given outright.
        self.labels: dict[str, Span] = {}
        self.introduced: set[str] = set()
        self.listed_points: list[Term] = []
        # Things that were merely listed or set up, until some phrase takes them up.
        self.unused: dict[Term | str, Span] = {}
        # Reasons to decline if the facts do not give one answer.
        self.doubts: list[ReasonerError] = []
        # A reason to decline a count or a yes or no that would only be an estimate.
        self.rough: ReasonerError | None = None
        self.asking = False
        self.notes: dict[Any, Any] = {}
        self._values: dict[int, tuple[Phrase, Any]] = {}
        self._waiting: list[Callable[[], object]] = []
        self._words = {token.word for token in parse.tokens}
        self._taken = (
            FUNCTIONS.keys() | {name for token in parse.tokens if token.term for name in token.term.names} | self._words
        )

    @cached_property
    def plot(self) -> Plot:
        if self.picture is None:
            raise self.error("a picture is needed for", "no_picture")
        with clock_stopped():
            from reasoner.perception.plot import read_plot
        plot = read_plot(self.picture)
        if not (plot.x_axis.has_scale and plot.y_axis.has_scale):
            illegible = [text for text in plot.texts if not text.is_sentence and text.confidence < _LEGIBLE]
            if len(illegible) >= _FEWEST_TICK_NUMBERS:
                self.doubts.append(ImageError("an axis may have numbers that cannot be read", "doubtful", plot.box))
        return plot

    @cached_property
    def diagram(self) -> Diagram:
        with clock_stopped():
            from reasoner.adapters.plane.diagram import Diagram
        return Diagram(self)

    @property
    def looked(self) -> bool:
        """Whether the picture has been read."""
        return "plot" in vars(self)

    @property
    def called(self) -> dict[str, Span]:
        """The names that formulas use as functions, and that no curve has yet."""
        known = {curve.name for curve in self.curves} | FUNCTIONS.keys()
        found: dict[str, Span] = {}
        for token in self.parse.tokens:
            for node in walk(token.term) if token.term else ():
                if node.op.startswith("call") and node.atom not in known and node.args[0].op != "add":
                    found.setdefault(node.atom, token.span)
        return found

    def kept(self, kind: type[_T]) -> _T:
        """This question's own instance of a class in which a table keeps its state."""
        if kind not in self.notes:
            self.notes[kind] = kind()
        state: _T = self.notes[kind]
        return state

    def unplaced(self, points: Iterable[Term]) -> list[Term]:
        """Those that are only a name so far: neither given with coordinates nor in the picture."""
        named = [point for point in points if point.op == "name" and point.atom not in self.introduced]
        return [point for point in named if self.picture is None or point.atom not in self.diagram.letters]

    def mentions(self, *words: str) -> bool:
        return not self._words.isdisjoint(words)

    @property
    def words(self) -> list[str]:
        """Those of the rule that is running."""
        return [token.word for token in self.parse.tokens if self.span[0] <= token.span[0] < self.span[1]]

    def source(self) -> Source:
        return self.question.source(self.span)

    def error(self, problem: str, code: str = "unread_words") -> QuestionError:
        """An error that ends by quoting the words of the rule that is running."""
        return self.question.error(problem, self.span, code)

    def fresh(self, stem: str) -> str:
        """A name that nothing else has."""
        numbered = (f"{stem}{number}" for number in itertools.count(1))
        name = next(name for name in itertools.chain([stem], numbered) if name not in self._taken)
        self._taken.add(name)
        return name

    def state(self, fact: Fact | Term) -> None:
        fact = Relation(fact) if isinstance(fact, Term) else fact
        self.facts.append(attrs.evolve(fact, source=self.source()) if fact.source == NO_SOURCE else fact)

    def ask(self, asked: Query | Term, **fields: Any) -> None:
        query = Value(asked) if isinstance(asked, Term) else asked
        self.queries.append(attrs.evolve(query, source=self.source(), **fields))

    def later(self, callback: Callable[[], object]) -> None:
        """Run this once every clause has been read."""
        self._waiting.append(self._with_its_words(callback))

    def catch_up(self) -> None:
        while self._waiting:
            self._waiting.pop(0)()

    def add(self, curve: _C) -> _C:
        if curve not in self.curves:
            self.curves.append(curve)
        self.topic = self.latest = curve
        return curve

    @property
    def last_point(self) -> Term | None:
        return self._last_point

    @last_point.setter
    def last_point(self, point: Term | None) -> None:
        self._last_point = self.latest = point

    def curve_ahead(self) -> Curve | None:
        """In "the slope and the intercept of this line", the line that the slope is of as well."""
        end, tokens = self.span[1], self.parse.tokens
        waiting = [
            clause for clause in self.parse.clauses if self.parse.span(clause)[0] < end < self.parse.span(clause)[1]
        ]
        if not self.asking or next((token.word for token in tokens if token.span[0] >= end), "") not in (",", "and"):
            return None
        while waiting:
            phrase = waiting.pop(0)
            if phrase.category == "curve" and self.parse.span(phrase)[0] > end:
                curve: Curve = self.value(phrase)
                return curve
            waiting += [part for _, part in phrase.parts]
        return None

    def subject(self, curve: Curve | None = None) -> Curve:
        """That curve, or else the one that is being talked about."""
        from reasoner.adapters.plane.phrases.referents import subject

        return curve or self.curve_ahead() or subject(self)

    def point(self, label: str) -> Term:
        self.labels.setdefault(label, self.span)
        return build.name(label)

    def unknown_point(self) -> Term:
        name = self.fresh("point")
        self.state(Point(name))
        return build.name(name)

    @contextlib.contextmanager
    def at(self, span: Span) -> Iterator[None]:
        """Quote these words in the sources and errors that arise meanwhile."""
        outer, self.span = self.span, span
        try:
            yield
        except FactError as error:
            raise self.error(f"{error}, in", error.code) from None
        finally:
            self.span = outer

    def value(self, phrase: Phrase) -> Any:
        """Run a phrase's rules, innermost first."""
        if phrase.rule is None:
            return phrase.value
        if id(phrase) not in self._values:
            with self.at(self.parse.span(phrase)):
                value = phrase.rule.action(self, **{name: self.value(part) for name, part in phrase.parts})
                self._values[id(phrase)] = (
                    phrase,
                    self._with_its_words(value) if isinstance(value, FunctionType) else value,
                )
        return self._values[id(phrase)][1]

    def _with_its_words(self, callback: Callable[..., Any]) -> Callable[..., Any]:
        span = self.span

        def run(*arguments: Any, **options: Any) -> Any:
            with self.at(span):
                return callback(*arguments, **options)

        return run
