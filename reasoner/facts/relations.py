"""The facts of plain algebra: declarations, formulas and measurements. An undeclared name is a real number."""

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction

import attrs
from attrs.converters import optional

from reasoner._runtime import FactError
from reasoner._terms import Domain, Formula, Term, as_term, build, exact
from reasoner._terms.numbers import short_decimal, standing_out
from reasoner.facts import fields
from reasoner.facts.base import Fact, Measurement, Scope

_NAMES_SHOWN = 6
_step = fields.checked("positive or None", lambda step: step is None or step > 0, exclusiveMinimum=0)
_minus = fields.checked("zero or more: it is taken away", lambda size: size is None or size >= 0, minimum=0)


def abridged(things: Sequence[object]) -> str:
    """Return a list as text, without its middle if it is long."""
    return ", ".join(map(str, things if len(things) <= _NAMES_SHOWN else (*things[:2], "...", things[-1])))


@attrs.frozen
class _Declaration(Fact):
    names: tuple[str, ...] = attrs.field(converter=fields.names, validator=fields.some_names)

    def _subject(self, one: str, several: str) -> str:
        if len(self.names) == 1:
            return f"{self.names[0]} is {one}"
        return f"{abridged(self.names)} are {several}"


@attrs.frozen
class _Numbers(_Declaration):
    low: Fraction | None = attrs.field(default=None, converter=optional(exact))
    high: Fraction | None = attrs.field(default=None, converter=optional(exact))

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


def _choices(values: Iterable[Formula]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(map(fields.constant, fields.listed(values, "OneOf.values"))))


_alike = fields.checked("words, or numbers", lambda some: {v.op for v in some} in ({"word"}, {"number"}), minItems=1)


@attrs.frozen
class OneOf(_Declaration):
    """Each of the `names` is one of the `values`: words or numbers. Formulas can use a word bare or in double quotes.

    >>> import reasoner
    >>> reasoner.solve([OneOf("hat", ["red", "blue"]), "hat != red"]).answer
    'blue'
    """

    values: tuple[Term, ...] = attrs.field(converter=_choices, validator=_alike)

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
        for part in self.formula.args if self.formula.op == "and" else [self.formula]:
            if part.op == "integer" and part.args[0].op == "name":
                scope.declare(part.args[0].atom, Domain("integer"))
        scope.note_conditions(self.formula)

    def constraints(self) -> Iterable[Term]:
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

    def constraints(self) -> Iterable[Term]:
        return [self._as_term()]

    def _as_term(self) -> Term:
        return build.distinct(*self.quantities)


_weight = fields.checked("positive", lambda weight: weight > 0, exclusiveMinimum=0)


def _wished(condition: Formula) -> Term:
    each = "map(Soft, conditions.flatten()), and for them all together, Soft(conditions.all())"
    return fields.condition(fields.single(condition, "Soft", each))


@attrs.frozen
class Soft(Fact):
    """A wish that `condition` holds. The worlds that count are those in which the wishes given up weigh least.

    >>> import reasoner
    >>> result = reasoner.solve([Integer("n", 1, 3), Soft("n = 1"), Soft("n > 2", 2)])
    >>> result, [wish.describe() for wish in result.given_up]
    (<Result UNIQUE: 3>, ['preferably n = 1 (weight 1)'])
    """

    condition: Term = attrs.field(converter=_wished)
    weight: Fraction = attrs.field(default=Fraction(1), converter=exact, validator=_weight)

    def describe(self) -> str:
        return f"preferably {self.condition} (weight {short_decimal(self.weight, 6)})"

    def _declare(self, scope: Scope) -> None:
        scope.note_conditions(self.condition)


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
    step: Fraction | None = attrs.field(default=Fraction(1), kw_only=True, converter=optional(exact), validator=_step)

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
            why = f"the simplest value in {reading_text(self.value, self.tolerance)}"
            yield Relation(build.eq(self.quantity, simplest), source=self._assumed_from(why))

    def _chance_of_proposals(self) -> float:
        """From even odds that the value is simple, with small errors likelier than large ones."""
        if self.step is None or (simplest := self._simplest) is None or not self.tolerance:
            return 1.0
        if self.source.kind == "measured":
            return Fact._chance_of_proposals(self)
        nearness = max(1 - abs(simplest - self.value) / self.tolerance, Fraction(1, 10))
        odds = nearness * self.step / self.tolerance / (simplest / self.step).denominator ** 2
        return min(float(odds / (1 + odds)), Fact._chance_of_proposals(self))

    def _claim(self, scope: Scope) -> tuple[Term, Term]:
        return self.quantity, build.number(self.value)


def _toleranced(quantity: Formula) -> Term:
    return as_term(fields.single(quantity, "Tolerance", "map(Tolerance, quantities, nominals, tolerances)"))


@attrs.frozen
class Tolerance(Fact):
    """`quantity` is from `nominal - minus` to `nominal + plus`; without `minus`, that is `plus` too.

    Nothing is ever assumed inside it. An answer that depends on it is an ESTIMATE: its value is the one at the
    nominal sizes, and its `bounds` are the proven worst cases.

    >>> import reasoner
    >>> result = reasoner.solve([Tolerance("bore", 20, 0.03, 0), Tolerance("shaft", 19.98, 0.01)], "bore - shaft")
    >>> result, result.bounds
    (<Result ESTIMATE: 0.02>, Interval(1/100, 3/50))
    """

    quantity: Term = attrs.field(converter=_toleranced)
    nominal: Fraction = attrs.field(converter=exact)
    plus: Fraction = attrs.field(converter=exact, validator=fields.not_negative)
    minus: Fraction | None = attrs.field(default=None, converter=optional(exact), validator=_minus)

    @property
    def _below(self) -> Fraction:
        return self.plus if self.minus is None else self.minus

    def describe(self) -> str:
        nominal, plus, minus = (short_decimal(one, 12) for one in (self.nominal, self.plus, self._below))
        return f"{self.quantity} = {nominal} " + (f"± {plus}" if plus == minus else f"+{plus}/-{minus}")

    def _lower(self, scope: Scope) -> Iterable[Term]:
        return [build.between(self.nominal - self._below, self.quantity, self.nominal + self.plus)]

    def _measurements(self, scope: Scope) -> Iterable[Measurement]:
        return [Measurement(self.quantity, self.nominal, max(self.plus, self._below))]

    def _claim(self, scope: Scope) -> tuple[Term, Term]:
        return self.quantity, build.number(self.nominal)
