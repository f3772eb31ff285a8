"""What every fact has: a source, a description, and the constraints that it lowers to."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import attrs

from reasoner._runtime.errors import Box, FactError, Span, quoted
from reasoner._terms import Term
from reasoner._terms.symbolic import Formula
from reasoner.facts import fields
from reasoner.facts.scope import Scope

FACT_TYPES: dict[str, type[Fact]] = {}


@attrs.frozen(kw_only=True)
class Source:
    """Where a fact came from.

    `text` is the words that gave it, at `span` in the question. `box` is `(x0, y0, x1, y1)` in the picture's
    pixels, and `path` the pixels of a traced line. `confidence` is the chance that it was read right. `kind` says
    whether it was stated, measured or assumed.

    >>> Source(text="Tom has one", confidence=0.9).kind
    'stated'
    """

    text: str | None = attrs.field(default=None, validator=fields.text)
    span: Span | None = attrs.field(default=None, converter=fields.optional_span)
    box: Box | None = attrs.field(default=None, converter=fields.optional_box)
    path: tuple[tuple[float, float], ...] = attrs.field(default=(), converter=fields.pixel_path, repr=False)
    confidence: float = attrs.field(default=1.0, converter=fields.chance, validator=fields.share)
    kind: Literal["stated", "measured", "assumed"] = attrs.field(
        default="stated", validator=fields.one_of("stated", "measured", "assumed")
    )


NO_SOURCE = Source()


def _as_source(value: Source | str) -> Source:
    return value if isinstance(value, Source) else Source(text=value)


class Measurement(NamedTuple):
    """A quantity that a fact holds within a tolerance."""

    quantity: Term
    value: Fraction
    tolerance: Fraction


@attrs.frozen(repr=False)
class Fact:
    """Base of all facts. For a type of your own, subclass it with `attrs.frozen` and give `constraints`.

    >>> import attrs, reasoner
    >>> @attrs.frozen
    ... class Twice(reasoner.Fact):
    ...     big: str
    ...     small: str
    ...     def constraints(self):
    ...         return [f"{self.big} = 2*{self.small}"]
    >>> reasoner.solve([Twice("mother", "son"), "mother + son = 63"], "son").answer
    '21'
    """

    source: Source = attrs.field(default=NO_SOURCE, kw_only=True, converter=_as_source, repr=False)

    def __init_subclass__(cls) -> None:
        FACT_TYPES[type_name(cls)] = cls

    def constraints(self) -> Iterable[Formula | Fact]:
        """Return what the fact states: text, sympy relations or other facts.

        A built-in fact that says more than a formula can, such as a declaration or a measurement, returns itself.
        """
        if not any(map(is_built_in, type(self).__mro__)):
            raise FactError(f"the fact type {type(self).__name__} must define constraints()", "bad_fact")
        return [self]

    def describe(self) -> str:
        """The fact in a few words, for explanations."""
        return repr(self)

    # The rest is how the built-in facts lower themselves; it may change.

    def _declare(self, scope: Scope) -> None:
        """Give names their meanings. This runs for every fact before any is lowered."""

    def _lower(self, scope: Scope) -> Iterable[Term]:
        """The constraints as terms; the problem resolves their names and adds the conditions of divisions."""
        return ()

    def _measurements(self, scope: Scope) -> Iterable[Measurement]:
        """The quantities that `_lower` holds within a tolerance."""
        return ()

    def _proposals(self, scope: Scope, reduce: Callable[[Term], Term]) -> Iterable[Fact]:
        """Exact facts to assume in place of measurements. `reduce` puts into a term what is stated exactly."""
        return ()

    def _claim(self, scope: Scope) -> tuple[Term, Term] | None:
        """A quantity and the value given for it, so that a conflict can say by how much it is off."""
        return None


def is_built_in(kind: type) -> bool:
    return kind.__module__.startswith("reasoner.facts.") and kind.__module__ != __name__


def type_name(kind: type) -> str:
    """The name that a fact type is saved under."""
    return kind.__name__ if is_built_in(kind) else f"{kind.__module__}.{kind.__name__}"


def cite(fact: Fact) -> str:
    """A fact with the words or the box that it came from."""
    said, source = fact.describe(), fact.source
    notes: list[Any] = ["assumed"] if source.kind == "assumed" else []
    if source.text and source.text.strip() != said:
        notes.append(source.text if source.kind == "assumed" else f"from {quoted(source.text, 120)}")
    if source.box:
        notes.append(f"picture at {tuple(round(edge) for edge in source.box)}")
    return f"{said}  [{'; '.join(notes)}]" if notes else said
