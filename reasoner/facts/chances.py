"""Variables whose values have probabilities."""

import math
import numbers
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import attrs

from reasoner._runtime import FactError
from reasoner._terms import Domain, Term, build
from reasoner._terms.notation import with_plain_indices
from reasoner.facts import fields
from reasoner.facts.base import NO_SOURCE, Fact, Scope, Source

# How far from 1 probabilities may add up: enough for three thirds written as 0.33.
ROUNDING_SLACK = 0.02
_VALUES_SHOWN = 4
Probabilities = Iterable[float] | Mapping[Any, float] | float


def _plain(value: Any) -> Any:
    """Arrays, tensors and their scalars as Python's own lists and numbers."""
    return value.tolist() if hasattr(value, "tolist") else value


@attrs.frozen(init=False)
class Chance(Fact):
    """The probabilities of `name`, before any evidence and independent of other chances. Only zero is impossible.

    `probabilities` is a list (for `values`, by default 0, 1, 2, ...), a mapping from numbers or words, or one
    number, for a condition that holds with that probability. Every other fact is then evidence.

    >>> import reasoner
    >>> dice = [Chance(name, [1 / 6] * 6, range(1, 7)) for name in "ab"]
    >>> result = reasoner.solve([*dice, "a > b"], "a + b")
    >>> result, round(result.distribution[7], 3)
    (<Result ESTIMATE: 7>, 0.2)
    """

    name: str = attrs.field(validator=fields.name)
    probabilities: tuple[float, ...]
    values: tuple[Term, ...] = ()

    def __init__(
        self, name: str, probabilities: Probabilities, values: Iterable[Any] = (), *, source: Source | str = NO_SOURCE
    ) -> None:
        given, listed = _plain(probabilities), fields.listed(_plain(values), f"the values of {name}")
        if isinstance(given, numbers.Real | Mapping) and listed:
            raise FactError(f"values for {name} go with a list of probabilities only", "bad_fact")
        if isinstance(given, Mapping):
            listed, given = tuple(given), given.values()
        elif isinstance(given, numbers.Real):
            listed, given = (True, False), [given, 1 - given]
        chances = _checked(name, fields.listed(given, f"the probabilities of {name}"))
        terms = tuple(fields.constant(_plain(value)) for value in listed or range(len(chances)))
        if len(terms) != len(chances) or len(set(terms)) < len(terms):
            raise fields.bad(f"the values of {name}", f"{len(chances)} different ones, one a probability", listed)
        if {term.op for term in terms} not in ({"number"}, {"word"}, {"truth"}):
            raise fields.bad(f"the values of {name}", "all rational numbers, all words or all truths", listed)
        self.__attrs_init__(with_plain_indices(name) if isinstance(name, str) else name, chances, terms, source=source)

    def describe(self) -> str:
        ranked = sorted(self._possible(), key=lambda pair: -pair[1])
        said = [f"{value} ({chance:.3g})" for value, chance in ranked[:_VALUES_SHOWN]]
        if len(ranked) == 1:
            return f"{self.name} is {ranked[0][0]}"
        return f"{self.name} is {' or '.join(said)}" + (" or ..." if len(ranked) > _VALUES_SHOWN else "")

    def _possible(self) -> list[tuple[Term, float]]:
        total = math.fsum(self.probabilities)
        return [(value, share / total) for value, share in zip(self.values, self.probabilities, strict=True) if share]

    def _domain(self) -> Domain:
        atoms = tuple(value.atom for value in self.values)
        if self.values[0].op != "number":
            return Domain("choice", words=atoms) if self.values[0].op == "word" else Domain("boolean")
        whole = [atom.numerator for atom in atoms if atom.denominator == 1]
        return Domain("integer", min(whole), max(whole)) if len(whole) == len(atoms) else Domain("real")

    def _declare(self, scope: Scope) -> None:
        scope.declare(self.name, self._domain())

    def _lower(self, scope: Scope) -> Iterator[Term]:
        possible = self._possible()
        if len(possible) != self._domain().size:
            yield build.any_of(*(build.eq(build.name(self.name), value) for value, _ in possible))


def _checked(name: str, given: tuple[Any, ...]) -> tuple[float, ...]:
    for value in map(_plain, given):
        if not isinstance(value, numbers.Real) or value < 0 or not value <= 1 + ROUNDING_SLACK:
            hint = " (for logits or logarithms, take the softmax first)" if isinstance(value, float) else ""
            raise fields.bad(f"each probability of {name}", f"from 0 to 1{hint}", value)
    chances = tuple(map(float, given))
    if abs(math.fsum(chances) - 1) > ROUNDING_SLACK:
        raise FactError(f"the probabilities of {name} add up to {math.fsum(chances):.6g}, not 1", "bad_fact")
    return chances
