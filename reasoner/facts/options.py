"""Multiple choice, for any subject."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from reasoner._runtime.errors import Box, FactError
from reasoner._terms import Term, build
from reasoner._terms.domains import Domain
from reasoner._terms.guards import holds
from reasoner.facts import fields
from reasoner.facts.base import Fact
from reasoner.facts.queries import Goal, Query
from reasoner.facts.scope import Scope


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
    box: Box | None = attrs.field(default=None, kw_only=True, converter=fields.optional_box)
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
