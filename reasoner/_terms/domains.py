"""The values that variables can take."""

from collections.abc import Iterator, Mapping
from typing import Literal

import attrs

from reasoner._terms import build
from reasoner._terms.term import Term

# No user's name holds this. The core's own variables start with it, and "x`2" is a copy of x, with the same domain.
PRIVATE = "`"


@attrs.frozen
class Domain:
    kind: Literal["real", "integer", "boolean", "choice"]
    low: int | None = None
    high: int | None = None
    words: tuple[str, ...] = ()

    @property
    def size(self) -> int | None:
        """How many values there are, if finitely many."""
        if self.kind == "integer" and self.low is not None and self.high is not None:
            return max(self.high - self.low + 1, 0)
        return {"boolean": 2, "choice": len(self.words)}.get(self.kind)

    def variable(self, name: str) -> Term:
        return Term({"boolean": "flag", "choice": "pick"}.get(self.kind, "name"), (), name)

    def values(self) -> list[Term]:
        """The values of a finite domain."""
        if self.low is not None and self.high is not None:
            return [build.number(value) for value in range(self.low, self.high + 1)]
        return [build.FALSE, build.TRUE] if self.kind == "boolean" else [build.word(word) for word in self.words]

    def any_value(self) -> Term:
        if self.kind in ("boolean", "choice"):
            return self.values()[0]
        value = 0 if self.low is None else max(self.low, 0)
        return build.number(value if self.high is None else min(value, self.high))

    def admits(self, value: Term) -> bool:
        """Whether a constant of the right sort is in the domain."""
        if self.kind != "integer":
            return self.kind != "choice" or value.atom in self.words
        within = (self.low is None or self.low <= value.atom) and (self.high is None or value.atom <= self.high)
        return bool(within and value.atom.denominator == 1)


REAL = Domain("real")


class Domains(Mapping[str, Domain]):
    """The declared variables' domains, read-only. Any other name is a real number."""

    def __init__(self, declared: Mapping[str, Domain]) -> None:
        self._declared = dict(declared)
        self.any_empty = any(domain.size == 0 for domain in declared.values())

    def __getitem__(self, name: str) -> Domain:
        return self._declared.get(name) or self._declared.get(name.partition(PRIVATE)[0], REAL)

    def __contains__(self, name: object) -> bool:
        return name in self._declared

    def __iter__(self) -> Iterator[str]:
        return iter(self._declared)

    def __len__(self) -> int:
        return len(self._declared)

    def variable(self, name: str) -> Term:
        return self[name].variable(name)

    def pins(self, values: Mapping[str, Term]) -> list[Term]:
        """Return the conditions that the variables have these values."""
        return [build.eq(self.variable(name), value) for name, value in values.items()]
