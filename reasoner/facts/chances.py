"""Variables whose values have probabilities."""

import math
import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, TypeAlias

import attrs

from reasoner._runtime import FactError
from reasoner._terms import Domain, Term, build
from reasoner._terms.expressions import Expression
from reasoner._terms.notation import with_plain_indices
from reasoner.facts import fields
from reasoner.facts.base import NO_SOURCE, Fact, Scope, Source

# How far from 1 probabilities may add up: enough for three thirds written as 0.33.
ROUNDING_SLACK = 0.02
_VALUES_SHOWN = 4
Probabilities = Iterable[float] | Mapping[Any, float] | float
Rows: TypeAlias = "Mapping[Any, Probabilities] | Iterable[Probabilities | Rows]"


def _plain(value: Any) -> Any:
    """Arrays, tensors and their scalars as Python's own lists and numbers."""
    return value.tolist() if hasattr(value, "tolist") else value


@attrs.frozen(init=False, repr=False)
class Chance(Fact):
    """The probabilities of `name`, before any evidence. Only zero is impossible. Every other fact is then evidence.

    `probabilities` is a list (for `values`, by default 0, 1, 2, ...), a mapping from numbers or words, or one
    number, for a condition that holds with that probability.

    It is independent of other chances but those that it is `given`. Then there is such a row for each combination of
    their values: in a mapping from those, or in a list, in the order of their own values with the last one's running
    fastest. A saved mapping has its keys in `cases`.

    >>> import reasoner
    >>> dice = [Chance(name, [1 / 6] * 6, range(1, 7)) for name in "ab"]
    >>> result = reasoner.solve([*dice, "a > b"], "a + b")
    >>> result, round(result.distribution[7], 3)
    (<Result ESTIMATE: 7>, 0.2)
    >>> wet = Chance("wet", {True: 0.9, False: 0.1}, given="rain")
    >>> round(reasoner.solve([Chance("rain", 0.2), wet, "wet"], "rain").distribution[True], 3)
    0.692
    """

    name: str = attrs.field(validator=fields.name)
    probabilities: tuple[float, ...] | tuple[tuple[float, ...], ...]
    values: tuple[Term, ...] = ()
    given: tuple[str, ...] = ()
    cases: tuple[tuple[Term, ...], ...] = ()
    # How a list of rows was nested, to be held against its parents.
    _nesting: tuple[int, ...] = attrs.field(default=(), init=False, eq=False, repr=False)

    def __init__(
        self,
        name: str | Expression,
        probabilities: "Probabilities | Rows",
        values: Iterable[Any] = (),
        *,
        given: str | Iterable[Any] = (),
        cases: Iterable[Iterable[Any]] = (),
        source: Source | str = NO_SOURCE,
    ) -> None:
        if isinstance(name, Expression) and (term := name._as_term()).op == "name":
            name = str(term.atom)
        if not isinstance(name, str):
            raise fields.bad("Chance.name", "a name", name)
        table, listed = _plain(probabilities), fields.listed(_plain(values), f"the values of {name}")
        parents, keys, nesting = fields.names(given), fields.listed(cases, f"the cases of {name}"), tuple[int, ...]()
        if not parents:
            rows = [table]
        elif isinstance(table, Mapping):
            keys, rows = tuple(key if isinstance(key, tuple) else (key,) for key in table), list(table.values())
        else:
            rows, nesting = _unnested(name, table)
        if not rows or len(set(parents)) < len(parents):
            raise FactError(f"{name} needs rows of probabilities, and parents that are all different", "bad_fact")
        read = [_row(name, _plain(row), listed) for row in rows]
        if any(row.keys() != read[0].keys() for row in read):
            raise FactError(f"each row of probabilities of {name} must be for the same values", "bad_fact")
        chances = tuple(tuple(row[value] for value in read[0]) for row in read)
        known = tuple(tuple(fields.constant(_plain(part)) for part in key) for key in keys)
        if known and (len(set(known)) != len(rows) or any(len(key) != len(parents) for key in known)):
            raise fields.bad(f"the keys of {name}", f"different, each with a value for {len(parents)} parent(s)", keys)
        name = with_plain_indices(name)
        self.__attrs_init__(name, chances if parents else chances[0], tuple(read[0]), parents, known, source=source)
        object.__setattr__(self, "_nesting", nesting)

    def __repr__(self) -> str:
        shown = ("name", "probabilities", "values", *(("given", "cases") if self.given else ()))
        return f"Chance({', '.join(f'{field}={getattr(self, field)!r}' for field in shown)})"

    def describe(self) -> str:
        if self.given:
            return f"the chances of {self.name} depend on {', '.join(self.given)}"
        ranked = sorted(self._possible(), key=lambda pair: -pair[1])
        said = [f"{value} ({chance:.3g})" for value, chance in ranked[:_VALUES_SHOWN]]
        if len(ranked) == 1:
            return f"{self.name} is {ranked[0][0]}"
        return f"{self.name} is {' or '.join(said)}" + (" or ..." if len(ranked) > _VALUES_SHOWN else "")

    @property
    def _rows(self) -> Sequence[Sequence[float]]:
        return self.probabilities if self.given else [self.probabilities]  # type: ignore[return-value,list-item]

    def _possible(self) -> list[tuple[Term, float]]:
        """Return the values that can occur, each with its weight apart from its parents: with any, that is 1."""
        if self.given:
            return [(value, 1.0) for value, *shares in zip(self.values, *self._rows, strict=True) if any(shares)]
        return [(value, share) for value, share in zip(self.values, _rescaled(self._rows[0]), strict=True) if share]

    def _table(self, chances: Mapping[str, "Chance"]) -> dict[tuple[Term, ...], list[float]]:
        """Return the row for each combination of the parents' values, in their order."""
        for parent in (parent for parent in self.given if parent not in chances):
            message = f"{self.name} is given {parent}, which needs a Chance of its own"
            raise FactError(message + fields.offer(parent, chances), "bad_fact")
        sizes = tuple(len(chances[parent].values) for parent in self.given)
        if not self.cases and (len(self._rows) != math.prod(sizes) or (self._nesting[1:] and self._nesting != sizes)):
            needed, found = (" by ".join(map(str, some)) for some in (sizes, self._nesting or [len(self._rows)]))
            raise FactError(f"{self.name} needs {needed} rows, for {' by '.join(self.given)}, not {found}", "bad_fact")
        wanted = list(product(*(chances[parent].values for parent in self.given)))
        rows = dict(zip(self.cases or wanted, map(_rescaled, self._rows), strict=True))
        for fault, cases in (("a row for", rows.keys() - set(wanted)), ("no row for", set(wanted) - rows.keys())):
            for case in sorted(cases, key=str):
                said = ", ".join(f"{parent} = {value}" for parent, value in zip(self.given, case, strict=True))
                raise FactError(f"{self.name} has {fault} {said}" + ", which cannot be" * (case in rows), "bad_fact")
        return {case: rows[case] for case in wanted}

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
        if self.given and not all(map(all, self._rows)):
            for case, row in self._table({one.name: one for one in scope.facts_of(Chance)}).items():
                there = build.all_of(*map(build.eq, map(build.name, self.given), case))
                never = (value for value, share in zip(self.values, row, strict=True) if not share)
                yield build.implies(there, build.all_of(*(build.ne(build.name(self.name), value) for value in never)))


def _rescaled(row: Sequence[float]) -> list[float]:
    total = math.fsum(row)
    return [share / total for share in row]


def _unnested(name: str, table: Any) -> tuple[list[Any], tuple[int, ...]]:
    """Return the rows of a nested list, and the length of each level. Below the first, a list of numbers is a row."""
    rows = list(map(_plain, fields.listed(table, f"the rows of {name}")))
    nesting = [len(rows)]
    while rows and all(isinstance(row, list | tuple) and row and isinstance(_plain(row[0]), Iterable) for row in rows):
        if len(set(map(len, rows))) > 1 or any(isinstance(row[0], str) for row in rows):
            raise fields.bad(f"the rows of {name}", "lists of numbers, evenly nested", table)
        nesting.append(len(rows[0]))
        rows = [_plain(inner) for row in rows for inner in row]
    return rows, tuple(nesting)


def _row(name: str, given: Any, listed: Sequence[Any]) -> dict[Term, float]:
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
    return dict(zip(terms, chances, strict=True))


def _checked(name: str, given: tuple[Any, ...]) -> tuple[float, ...]:
    for value in map(_plain, given):
        if not isinstance(value, numbers.Real) or value < 0 or not value <= 1 + ROUNDING_SLACK:
            hint = " (for logits or logarithms, take the softmax first)" if isinstance(value, float) else ""
            raise fields.bad(f"each probability of {name}", f"from 0 to 1{hint}", value)
    chances = tuple(map(float, given))
    if abs(math.fsum(chances) - 1) > ROUNDING_SLACK:
        raise FactError(f"the probabilities of {name} add up to {math.fsum(chances):.6g}, not 1", "bad_fact")
    return chances
