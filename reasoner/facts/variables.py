"""Declarations. A name that none of these declares is a real number."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import attrs

from reasoner._terms import Term, build
from reasoner._terms.domains import Domain
from reasoner._terms.symbolic import as_term
from reasoner.facts import fields
from reasoner.facts.base import Fact
from reasoner.facts.scope import Scope

_NAMES_SHOWN = 6


@attrs.frozen
class _Declaration(Fact):
    names: tuple[str, ...] = attrs.field(converter=fields.names, validator=fields.some_names)

    def _subject(self, one: str, several: str) -> str:
        if len(self.names) == 1:
            return f"{self.names[0]} is {one}"
        shown = self.names if len(self.names) <= _NAMES_SHOWN else (*self.names[:2], "...", self.names[-1])
        return f"{', '.join(shown)} are {several}"


@attrs.frozen
class _Numbers(_Declaration):
    low: Fraction | None = attrs.field(default=None, converter=fields.optional_exact)
    high: Fraction | None = attrs.field(default=None, converter=fields.optional_exact)

    def _range(self) -> str:
        return ("" if self.low is None else f" from {self.low}") + ("" if self.high is None else f" up to {self.high}")


@attrs.frozen
class Real(_Numbers):
    """The `names` are real numbers, from `low` to `high` inclusive where these are given.

    >>> import reasoner
    >>> reasoner.solve([Real("x", low=0), "x^2 = 2"]).answer
    'sqrt(2)'
    """

    def describe(self) -> str:
        return self._subject("a real number", "real numbers") + self._range()

    def _declare(self, scope: Scope) -> None:
        for name in self.names:
            scope.declare(name, Domain("real"))

    def _lower(self, scope: Scope) -> Iterator[Term]:
        for name in map(build.name, self.names):
            if self.low is not None:
                yield build.le(self.low, name)
            if self.high is not None:
                yield build.le(name, self.high)


@attrs.frozen
class Integer(_Numbers):
    """The `names` are whole numbers, from `low` to `high` inclusive where these are given.

    >>> import reasoner
    >>> reasoner.solve([Integer("n", 1, 9), "n^2 < 4"]).answer
    '1'
    """

    def describe(self) -> str:
        return self._subject("an integer", "integers") + self._range()

    def _declare(self, scope: Scope) -> None:
        low = None if self.low is None else math.ceil(self.low)
        high = None if self.high is None else math.floor(self.high)
        for name in self.names:
            scope.declare(name, Domain("integer", low, high))


@attrs.frozen
class Boolean(_Declaration):
    """The `names` are truths. A name that stands as a condition by itself is taken for one without this.

    >>> import reasoner
    >>> reasoner.solve([Boolean("p q"), "p != q", "q"], "p").answer
    'no'
    """

    def describe(self) -> str:
        return self._subject("true or false", "each true or false")

    def _declare(self, scope: Scope) -> None:
        for name in self.names:
            scope.declare(name, Domain("boolean"))


def _choices(values: Iterable[Any]) -> tuple[Term, ...]:
    given = fields.listed(values, "OneOf.values")
    return tuple(dict.fromkeys(build.word(value) if isinstance(value, str) else as_term(value) for value in given))


def _all_words_or_all_numbers(values: tuple[Term, ...]) -> bool:
    return {value.op for value in values} in ({"word"}, {"number"})


@attrs.frozen
class OneOf(_Declaration):
    """Each of the `names` is one of the `values`: words or numbers. Formulas can use a word bare or in double quotes.

    >>> import reasoner
    >>> reasoner.solve([OneOf("hat", ["red", "blue"]), "hat != red"]).answer
    'blue'
    """

    values: tuple[Term, ...] = attrs.field(
        converter=_choices,
        validator=fields.checked("some words, or some numbers", _all_words_or_all_numbers, minItems=1),
    )

    def describe(self) -> str:
        return f"{self._subject('one', 'each one')} of {', '.join(str(value.atom) for value in self.values)}"

    def _declare(self, scope: Scope) -> None:
        atoms = tuple(value.atom for value in self.values)
        if self.values[0].op == "word":
            domain = Domain("choice", words=atoms)
        elif all(atom.denominator == 1 for atom in atoms):
            domain = Domain("integer", int(min(atoms)), int(max(atoms)))
        else:
            domain = Domain("real")
        for name in self.names:
            scope.declare(name, domain)

    def _lower(self, scope: Scope) -> Iterator[Term]:
        if self.values[0].op == "number":
            for name in map(build.name, self.names):
                yield build.any_of(*(build.eq(name, value) for value in self.values))
