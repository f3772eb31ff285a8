"""Facts that state a formula, or hold a quantity within a tolerance."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

import attrs

from reasoner._runtime.errors import FactError
from reasoner._terms import Term, build
from reasoner._terms.domains import Domain
from reasoner._terms.numbers import exact, short_decimal, standing_out
from reasoner._terms.symbolic import Formula, as_term
from reasoner.facts import fields
from reasoner.facts.base import Fact, Measurement
from reasoner.facts.scope import Scope


@attrs.frozen
class Relation(Fact):
    """A `formula` that holds: comparisons in any logical mix. Text and sympy relations given to `solve` become this.

    >>> import reasoner
    >>> reasoner.solve([Relation("2x = 6", source="twice it is six")]).answer
    '3'
    """

    formula: Term = attrs.field(converter=fields.condition)

    def describe(self) -> str:
        # Reading folds constants and reorders terms, so the user's own spelling is better where there is one.
        if self.source.text and self.source.span is None and self.source.kind == "stated":
            with contextlib.suppress(FactError):
                if as_term(self.source.text) == self.formula:
                    return self.source.text.strip()
        return str(self.formula)

    def _declare(self, scope: Scope) -> None:
        for part in build.conjuncts([self.formula]):
            if part.op == "integer" and part.args[0].op == "name":
                scope.declare(part.args[0].atom, Domain("integer"))
        scope.note_conditions(self.formula)

    def constraints(self) -> Iterable[Formula | Fact]:
        return [self.formula]

    def _lower(self, scope: Scope) -> Iterable[Term]:
        return [self.formula]

    def _claim(self, scope: Scope) -> tuple[Term, Term] | None:
        if self.formula.op == "eq" and self.formula.args[1].op == "number":
            return self.formula.args[0], self.formula.args[1]
        return None


@attrs.frozen
class AllDifferent(Fact):
    """No two of the `quantities` are equal.

    >>> import reasoner
    >>> reasoner.solve([AllDifferent(["x", "2"]), "x^2 = 4"]).answer
    '-2'
    """

    quantities: tuple[Term, ...] = attrs.field(converter=fields.terms)

    def describe(self) -> str:
        return f"{', '.join(map(str, self.quantities))} are all different"

    def constraints(self) -> Iterable[Formula | Fact]:
        return [build.distinct(*self.quantities)]

    def _lower(self, scope: Scope) -> Iterable[Term]:
        return [build.distinct(*self.quantities)]


def reading_text(value: Fraction, tolerance: Fraction) -> str:
    """A measurement, with no more digits than its tolerance can bear."""
    spread = short_decimal(tolerance, 2)
    decimals = len(spread.partition(".")[2])
    return f"{short_decimal(round(value, decimals) if tolerance else value, 12)} ± {spread}"


@attrs.frozen
class Measured(Fact):
    """`quantity` is within `tolerance` of `value`.

    Where an answer needs more than that, `solve` assumes the multiple of `step`, or the small fraction of it,
    that stands out in the interval. With `step=None` nothing is ever assumed.

    >>> import reasoner
    >>> side = Measured("side", 2.98, 0.05)
    >>> reasoner.solve([side], "side^2").answer, reasoner.solve([side], "side^2", assume=False).answer
    ('9', '8.8804')
    """

    quantity: Term = attrs.field(converter=as_term)
    value: Fraction = attrs.field(converter=exact)
    tolerance: Fraction = attrs.field(converter=exact, validator=fields.not_negative)
    step: Fraction | None = attrs.field(
        default=Fraction(1),
        kw_only=True,
        converter=fields.optional_exact,
        validator=fields.checked("positive or None", lambda step: step is None or step > 0, exclusiveMinimum=0),
    )

    def describe(self) -> str:
        return f"{self.quantity} = {reading_text(self.value, self.tolerance)}"

    def _lower(self, scope: Scope) -> Iterable[Term]:
        return [build.between(self.value - self.tolerance, self.quantity, self.value + self.tolerance)]

    def _measurements(self, scope: Scope) -> Iterable[Measurement]:
        return [Measurement(self.quantity, self.value, self.tolerance)]

    @property
    def _simplest(self) -> Fraction | None:
        return None if self.step is None else standing_out(self.value, self.tolerance, self.step)

    def _proposals(self, scope: Scope, reduce: Callable[[Term], Term]) -> Iterator[Fact]:
        if (simplest := self._simplest) is not None:
            source = attrs.evolve(
                self.source, kind="assumed", text=f"the simplest value in {reading_text(self.value, self.tolerance)}"
            )
            yield Relation(build.eq(self.quantity, simplest), source=source)

    def _claim(self, scope: Scope) -> tuple[Term, Term]:
        return self.quantity, build.number(self.value)
