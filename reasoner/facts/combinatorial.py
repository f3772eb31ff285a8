"""Global constraints: one fact for a whole table, machine, resource or tour.

Within a formula, as in a wish, one is written out in plain operators (`_as_term`), so that it can be saved as text.
"""

from collections.abc import Iterable, Sequence

import attrs

from reasoner._runtime import FactError
from reasoner._terms import Formula, Term, as_term, build
from reasoner._terms.expressions import Expression, Operand
from reasoner._terms.global_constraints import Rows, cumulative, folded_table, no_overlap, table
from reasoner.facts import fields
from reasoner.facts.base import Fact, Scope
from reasoner.facts.relations import abridged


def _rows(rows: "Iterable[Iterable[Operand]]") -> Rows:
    found = (fields.listed(row, "a row of a Table") for row in fields.listed(rows, "Table.rows"))
    return tuple(tuple(map(fields.constant, row)) for row in found)


class _ForAll(tuple[Term, ...]):
    """One term that was given for every task, until it is known how many there are."""


def _of_tasks(given: "Iterable[Formula] | Operand") -> tuple[Term, ...]:
    is_one = not given.shape if isinstance(given, Expression) else not isinstance(given, Iterable)
    return _ForAll([fields.constant(given)]) if is_one else fields.terms(given)  # type: ignore[arg-type]


def _match_lengths(fact: Fact, starts: Sequence[Term], **lists: Sequence[Term]) -> None:
    """Repeat what is for every task, and refuse lists of other lengths than `starts`."""
    for name, some in lists.items():
        if isinstance(some, _ForAll):
            object.__setattr__(fact, name, (*some,) * len(starts))
        elif len(some) != len(starts):
            given = f"{len(starts)} starts and {len(some)} {name}"
            raise FactError(f"{type(fact).__name__} needs one of each for every task, not {given}", "bad_fact")


@attrs.frozen
class Table(Fact):
    """The `quantities` take the values of one of the `rows`: numbers, words or truths.

    >>> import reasoner
    >>> parts = [reasoner.facts.OneOf("engine", ["v6", "v8"]), Table("engine, seats", [("v6", 4), ("v8", 2)])]
    >>> reasoner.solve([*parts, "seats > 2"], "engine").answer
    'v6'
    """

    quantities: tuple[Term, ...] = attrs.field(converter=fields.terms, validator=fields.some_terms)
    rows: tuple[tuple[Term, ...], ...] = attrs.field(converter=_rows)

    def __attrs_post_init__(self) -> None:
        for row in self.rows:
            if len(row) != len(self.quantities) or any(cell.op not in ("number", "word", "truth") for cell in row):
                expected = f"{len(self.quantities)} numbers, words or truths, one for each quantity"
                raise fields.bad("a row of a Table", expected, tuple(map(str, row)))

    def describe(self) -> str:
        rows = abridged([f"({', '.join(map(str, row))})" for row in self.rows]) or "no rows"
        return f"({abridged(self.quantities)}) is one of {rows}"

    def _declare(self, scope: Scope) -> None:
        for quantity, cell in zip(self.quantities, self.rows[0] if self.rows else (), strict=False):
            if cell.op == "truth":
                scope.note_conditions(quantity)

    def _lower(self, scope: Scope) -> Iterable[Term]:
        quantities = [scope.resolve(one) for one in self.quantities]
        columns = []
        for at, quantity in enumerate(quantities):
            column = [row[at] for row in self.rows]
            if {one.sort for one in (quantity, *column)} == {"number", "truth"}:
                quantities[at], column = build.counted(quantity), [*map(build.counted, column)]
            if wrong := next((cell for cell in column if cell.sort != quantities[at].sort), None):
                raise FactError(f"in a Table, {self.quantities[at]} cannot be compared with {wrong}", "bad_fact")
            columns.append(column)
        return [folded_table(*quantities, tuple(zip(*columns, strict=True)))]

    def _as_term(self) -> Term:
        return table(*self.quantities, self.rows)


@attrs.frozen
class NoOverlap(Fact):
    """Tasks with these `starts` and `durations` run one at a time. One may start at the moment that another ends.

    A task with no duration takes up nothing, so `chosen.then(hours, 0)` makes one optional.

    >>> import reasoner
    >>> start = reasoner.integers("start", 0, 3, shape=2)
    >>> reasoner.solve([NoOverlap(start, [3, 4])])[start]
    array([0, 3])
    """

    starts: tuple[Term, ...] = attrs.field(converter=fields.terms)
    durations: tuple[Term, ...] = attrs.field(converter=_of_tasks)

    def __attrs_post_init__(self) -> None:
        _match_lengths(self, self.starts, durations=self.durations)

    def describe(self) -> str:
        return f"the tasks that start at {abridged(self.starts)} and last {abridged(self.durations)} do not overlap"

    def _lower(self, scope: Scope) -> Iterable[Term]:
        return [build.applied("no_overlap", *self.starts, *self.durations)]

    def _as_term(self) -> Term:
        return no_overlap(*self.starts, *self.durations)


@attrs.frozen
class Cumulative(Fact):
    """At no time do the `demands` of the running tasks add up to more than `capacity`.

    A task runs from its start up to, but not at, its start plus its duration.

    >>> import reasoner
    >>> start = reasoner.integers("start", 0, 9, shape=3)
    >>> reasoner.solve([Cumulative(start, [2, 2, 3], [1, 1, 2], 2)], reasoner.facts.Least((start + [2, 2, 3]).max()))
    <Result UNIQUE: 5>
    """

    starts: tuple[Term, ...] = attrs.field(converter=fields.terms)
    durations: tuple[Term, ...] = attrs.field(converter=_of_tasks)
    demands: tuple[Term, ...] = attrs.field(converter=_of_tasks)
    capacity: Term = attrs.field(converter=as_term)

    def __attrs_post_init__(self) -> None:
        _match_lengths(self, self.starts, durations=self.durations, demands=self.demands)

    def describe(self) -> str:
        return f"the tasks that start at {abridged(self.starts)} never need more than {self.capacity} at once"

    def _lower(self, scope: Scope) -> Iterable[Term]:
        return [build.applied("cumulative", self.capacity, *self.starts, *self.durations, *self.demands)]

    def _as_term(self) -> Term:
        return cumulative(self.capacity, *self.starts, *self.durations, *self.demands)


@attrs.frozen
class Circuit(Fact):
    """Going from each node `i` to `successors[i]` makes one tour through all the nodes, which count from 0.

    >>> import reasoner
    >>> after = reasoner.integers("after", 0, 2, shape=3)
    >>> reasoner.solve([Circuit(after), after[0] == 2])[after]
    array([2, 0, 1])
    """

    successors: tuple[Term, ...] = attrs.field(converter=fields.terms, validator=fields.some_terms)

    def describe(self) -> str:
        return f"{abridged(self.successors)} make one tour"

    def _lower(self, scope: Scope) -> Iterable[Term]:
        return [build.applied("circuit", *self.successors)]
