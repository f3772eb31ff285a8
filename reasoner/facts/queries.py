"""What is asked, and the options to choose from. A query is a fact in the list, or `solve`'s second argument."""

from collections.abc import Iterator
from typing import ClassVar, Literal, get_args

import attrs
from attrs.converters import optional

from reasoner._runtime import Box, FactError
from reasoner._terms import Domain, Term, as_term, build, holds
from reasoner.facts import fields
from reasoner.facts.base import Fact, Scope

MAX_DECIMALS = 30
GoalKind = Literal["value", "solutions", "count", "least", "greatest", "formula"]
Loss = Literal["percentage", "absolute", "squared"]
LOSSES = get_args(Loss)


@attrs.frozen
class Goal:
    """A query as the engines see it."""

    kind: GoalKind
    term: Term
    where: Term | None = None
    over: tuple[str, ...] = ()
    loss: Loss | None = None

    @property
    def names(self) -> frozenset[str]:
        """The problem's variables that its answer can depend on."""
        return self.term.names.union(self.where.names if self.where else ()).difference(self.over)


@attrs.frozen(kw_only=True)
class Query(Fact):
    """Base of the queries.

    `decimals` rounds the answer (not the value). `label` names this part of a several-part answer. `family`
    names the kind of problem, for sorting a bank. `working` is quantities that the explanation also shows.

    >>> isinstance(Value("x", decimals=2), Query)
    True
    """

    decimals: int | None = attrs.field(default=None, validator=fields.whole(-MAX_DECIMALS, MAX_DECIMALS))
    label: str | None = attrs.field(default=None, validator=fields.text)
    family: str | None = attrs.field(default=None, validator=fields.text)
    working: tuple[Term, ...] = attrs.field(default=(), converter=fields.terms)

    def _goal(self, scope: Scope) -> Goal:
        raise fields.bad("a query", "a Value, Solutions, Count, Least, Greatest or Choose", self)


@attrs.frozen
class _Quantity(Query):
    quantity: Term = attrs.field(converter=as_term)

    _kind: ClassVar[GoalKind]
    _wording: ClassVar[str]

    def describe(self) -> str:
        return self._wording.format(build.with_names(self.quantity))

    def _declare(self, scope: Scope) -> None:
        if self.quantity.op != "name":
            scope.note_conditions(self.quantity)

    def _goal(self, scope: Scope) -> Goal:
        return Goal(self._kind, self.quantity)


@attrs.frozen
class Value(_Quantity):
    """The value of `quantity`: a number, a tuple, a word or a condition (answered yes or no).

    >>> import reasoner
    >>> reasoner.solve(["3x = 2"], Value("x", decimals=2, label="x")).answer
    'x = 0.67'
    """

    _kind, _wording = "value", "{}"


@attrs.frozen
class Estimate(Value):
    """The number for `quantity` with the least expected `loss`: "percentage", "absolute" or "squared" error.

    A condition counts as 1 or 0, so under the squared loss its estimate is its probability.

    >>> import reasoner
    >>> skewed = reasoner.facts.Chance("a", {1: 0.3, 2: 0.3, 10: 0.4})
    >>> reasoner.solve([skewed], [Estimate("a"), Estimate("a", "absolute"), Estimate("a > 1")])
    <Result ESTIMATE: 4.9; 2; 0.7>
    """

    loss: Loss = attrs.field(default="squared", validator=fields.one_of(*LOSSES))

    def _goal(self, scope: Scope) -> Goal:
        return Goal("value", self.quantity, loss=self.loss)


@attrs.frozen
class Least(_Quantity):
    """The least value of `quantity` that the facts allow.

    >>> import reasoner
    >>> reasoner.solve(["x > 0"], Least("x + 1/x")).answer
    '2'
    """

    _kind, _wording = "least", "the least value of {}"


@attrs.frozen
class Greatest(_Quantity):
    """The greatest value of `quantity` that the facts allow.

    >>> import reasoner
    >>> reasoner.solve(["x + y = 10"], Greatest("x*y")).answer
    '25'
    """

    _kind, _wording = "greatest", "the greatest value of {}"


@attrs.frozen
class _Collection(_Quantity):
    where: Term | None = attrs.field(default=None, converter=optional(as_term))
    over: tuple[str, ...] = attrs.field(default=(), kw_only=True, converter=fields.names)

    def describe(self) -> str:
        return self._wording.format(self.quantity) + ("" if self.where is None else f" where {self.where}")

    def _goal(self, scope: Scope) -> Goal:
        over = () if self.where is None else self.over or tuple(sorted(self.quantity.names))
        return Goal(self._kind, self.quantity, self.where, over)


@attrs.frozen
class Solutions(_Collection):
    """Every value of `quantity` that the facts allow, whatever the other unknowns are, as one set.

    With `where`, it is the values that satisfy that condition as the names in `over` (by default, the
    quantity's) run freely. That set may be empty, and is INCOMPLETE if it depends on something left open.

    >>> import reasoner
    >>> reasoner.solve(["x^2 = 4"], Solutions("x")).answer
    '{-2, 2}'
    >>> reasoner.solve(["a > 0"], Solutions("x", where="x^2 = a")).answer
    'INCOMPLETE'
    """

    _kind, _wording = "solutions", "the set of all {}"


@attrs.frozen
class Count(_Collection):
    """How many values `Solutions` would give for the same `quantity`, `where` and `over`.

    >>> import reasoner
    >>> reasoner.solve(["x^3 = x"], Count("x")).answer
    '3'
    """

    _kind, _wording = "count", "the number of values of {}"


@attrs.frozen
class Option(Fact):
    """The option `label` of a multiple choice: it is right only if its `condition` holds, and one of its `group` is.

    `box` is where it is printed, and becomes `result.bbox` if it is chosen.

    >>> import reasoner
    >>> reasoner.solve(["2x = 6", Option("A", "x = 2"), Option("B", "x = 3")]).answer
    'B'
    """

    label: str = attrs.field(validator=fields.name)
    condition: Term = attrs.field(converter=fields.condition)
    box: Box | None = attrs.field(default=None, kw_only=True, converter=optional(fields.box))
    group: str = attrs.field(default="option", kw_only=True, validator=fields.name)

    def describe(self) -> str:
        return f"{self.label} is right only if {self.condition}"

    def _declare(self, scope: Scope) -> None:
        labels = tuple(option.label for option in options_in(scope, self.group))
        if labels.count(self.label) > 1:
            raise FactError(f"two options are labelled {self.label}", "bad_fact")
        scope.declare(self.group, Domain("choice", words=labels), bare_words=False)
        scope.note_conditions(self.condition)

    def _lower(self, scope: Scope) -> Iterator[Term]:
        yield build.implies(build.eq(build.name(self.group), build.word(self.label)), self.condition)


def options_in(scope: Scope, group: str) -> list[Option]:
    return [option for option in scope.facts_of(Option) if option.group == group]


@attrs.frozen
class Choose(Query):
    """Which option of the `group` is right: CONFLICT if none can be, INCOMPLETE if two can.

    With `exactly_one`, that no second option holds is evidence too.

    >>> import reasoner
    >>> reasoner.solve(["x in {1, 3}", Option("A", "x < 2"), Option("B", "x < 4")], Choose(exactly_one=True)).answer
    'B'
    """

    group: str = attrs.field(default="option", validator=fields.name)
    exactly_one: bool = attrs.field(default=False, kw_only=True, validator=fields.flag)

    def describe(self) -> str:
        return f"the {self.group}"

    def _lower(self, scope: Scope) -> Iterator[Term]:
        if self.exactly_one:
            conditions = (holds(scope.resolve(option.condition)) for option in options_in(scope, self.group))
            yield build.eq(build.count(*conditions), 1)

    def _goal(self, scope: Scope) -> Goal:
        if not options_in(scope, self.group):
            raise FactError(f'there is no Option of the group "{self.group}" to choose from', "bad_query")
        return Goal("value", build.name(self.group))
