"""Concepts of one's own, added to the words of a built-in scene."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reasoner._runtime.errors import ReasonerError
from reasoner._terms import build
from reasoner._terms.functions import FUNCTIONS
from reasoner._terms.grammar import parse
from reasoner._terms.term import walk
from reasoner.adapters.english.lexicon import Lexicon
from reasoner.adapters.english.patterns import PhraseBook
from reasoner.adapters.english.question import Question
from reasoner.adapters.english.reading import knows
from reasoner.adapters.scenes import LexicalScene, Scene, scene_named
from reasoner.facts import Fact

if TYPE_CHECKING:
    from reasoner.perception.images import Picture

_SURE = 0.96


class Concepts(Scene):
    """A scene that has all the words of the built-in scene `base`, and those that are declared on it.

    Each concept is declared once, and is then understood in every construction. In `words`, `a|b` is a choice, `[a]`
    an option, and `verb~` a verb in all its forms. `means` is a formula in `it` and, for a relation, `other`.

    >>> import reasoner
    >>> city = Concepts("city", base="plane")
    >>> city.feature("taxicab norm", of="point", gives="number", means="abs(x_of(it)) + abs(y_of(it))")
    >>> reasoner.ask("P is (3, -4). What is its taxicab norm?", scene=city).answer
    '7'
    """

    def __init__(self, name: str, base: str = "plane") -> None:
        scene = scene_named(base)
        if not isinstance(scene, LexicalScene):
            raise ReasonerError(f"concepts can only be added to a built-in scene, not to {base!r}", "bad_option")
        self.name, self._base, self._lexicon = name, scene, Lexicon(scene.lexicon())

    def feature(self, words: str, *, of: str, gives: str, means: str) -> None:
        """Declare something that a thing of the sort `of` has, whose value is of the sort `gives`."""
        self._check(words, means, {"it"}, of, gives)
        self._lexicon.feature(words.lower(), of, gives, means)

    def modifier(self, words: str, *, of: str, means: str) -> None:
        """Declare something that can be true of a thing of the sort `of`."""
        self._check(words, means, {"it"}, of)
        self._lexicon.modifier(words.lower(), of, means)

    def relation(self, words: str, *, of: str, other: str, means: str) -> None:
        """Declare something that can be true of two things: one of the sort `of`, and one of the sort `other`."""
        self._check(words, means, {"it", "other"}, of, other)
        self._lexicon.relation(words.lower(), of, other, means)
        if words.endswith("~"):
            term = parse(means)
            passive = build.substitute(term, {"it": build.name("other"), "other": build.name("it")})
            self._lexicon.relation(f"({words.lower()}) by", other, of, str(passive))

    def glue(self, words: str) -> None:
        """Declare words, separated by spaces, that may be passed over anywhere."""
        self._lexicon.glue(words.lower())

    def claim(self, question: Question, picture: Picture | None) -> float:
        return _SURE if knows(self._lexicon, question) and not knows(self._base.lexicon(), question) else 0.0

    def read(self, question: Question, picture: Picture | None) -> list[Fact]:
        return self._base.read_with(self._lexicon, question, picture)

    def _check(self, words: str, means: str, slots: set[str], *sorts: str) -> None:
        PhraseBook[None]().add(words, None)
        calls = (node.atom for node in walk(parse(means)) if node.op == "call")
        if missing := next((name for name in calls if name not in FUNCTIONS), None):
            raise ReasonerError(f"there is no function {missing!r}, in {means!r}", "bad_option")
        known = {sort for concept in self._lexicon.concepts for sort in concept.sorts}
        if unknown := sorted({sort for some in sorts for sort in some.split() or [""]} - known):
            raise ReasonerError(f"the scene {self._base.name} has no sort {unknown[0]!r}", "bad_option")
        if (names := parse(means).names) != slots:
            wanted, found = (" and ".join(sorted(some)) or "none" for some in (slots, names))
            raise ReasonerError(f"the names in {means!r} must be {wanted}, not {found}", "bad_option")
