"""A maze and its cells. Positions are (row, column), from 0 at the top left; a step joins two cells by a side."""

import numbers
import operator
from collections.abc import Iterable
from typing import Any, Literal, get_args

import attrs
from attrs.converters import optional

from reasoner._runtime import FactError
from reasoner._terms import Domain, Term, as_term, build
from reasoner.facts import fields
from reasoner.facts.base import Fact, Scope
from reasoner.facts.queries import Loss as Loss

MAX_CELLS = 2048 * 2048
QUANTITIES = ("obstacles", "reachable", "components", "path")
CONNECTED = "connected"
JOINED = Term("flag", (), CONNECTED)
MAZE_NAMES = frozenset({*QUANTITIES, CONNECTED})
CELL_NAMES = ("row", "column", "wall", "steps")
Measure = Literal["cells", "routes", "breach", "farthest", "largest region", "smallest region"]
_MEANINGS: dict[Measure, str] = {
    "cells": "the number of cells",
    "routes": "the number of shortest paths",
    "breach": "the fewest walls whose removal joins start and goal",
    "farthest": "the most steps that it takes to reach a cell",
    "largest region": "the number of cells in the largest open region",
    "smallest region": "the number of cells in the smallest open region",
}


def _count(value: Any) -> int:
    if type(value) is int and value >= 0:
        return value
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or value < 0:
        raise fields.bad("a maze's row, column or size", "a whole number, zero or more", value)
    return operator.index(value)


def position(value: Iterable[int]) -> tuple[int, int]:
    parts = fields.listed(value, "a position")
    if len(parts) != 2:
        raise fields.bad("a position", "(row, column)", value)
    return _count(parts[0]), _count(parts[1])


def check_size(height: int, width: int) -> None:
    if height * width > MAX_CELLS:
        raise FactError(f"a maze of {height}x{width} is too large: the limit is {MAX_CELLS:,} cells", "too_large")


@attrs.frozen
class Maze(Fact):
    """A grid of `height` by `width` cells, with a `start` and a `goal`. A cell is open unless a `Cell` says otherwise.

    It gives formulas the numbers `obstacles`, `reachable` (open cells joined to the start, itself included),
    `components` (of open cells) and `path` (the fewest steps from start to goal), and the condition `connected`.

    >>> import reasoner
    >>> facts = [Maze(2, 3, (0, 0), (0, 2)), Cell(0, 1, "unseen", 0.25), Cell(1, 1, "wall")]
    >>> reasoner.solve(facts, reasoner.facts.Estimate("connected"))
    <Result ESTIMATE: 0.75>
    >>> reasoner.solve([*facts, Connected()], "path")
    <Result UNIQUE: 2>
    """

    height: int = attrs.field(converter=_count, metadata=fields.COUNT)
    width: int = attrs.field(converter=_count, metadata=fields.COUNT)
    start: tuple[int, int] = attrs.field(converter=position)
    goal: tuple[int, int] = attrs.field(converter=position)

    def __attrs_post_init__(self) -> None:
        check_size(self.height, self.width)
        self._check_inside("the start", *self.start)
        self._check_inside("the goal", *self.goal)

    def _check_inside(self, what: str, row: int, column: int) -> None:
        if row >= self.height or column >= self.width:
            size = f"{self.height} rows and {self.width} columns"
            raise FactError(f"{what} ({row}, {column}) is outside the maze's {size}, which count from 0", "bad_fact")

    def describe(self) -> str:
        return f"a {self.height}x{self.width} maze from row, column {self.start} to {self.goal}"

    def _declare(self, scope: Scope) -> None:
        for name in QUANTITIES:
            scope.declare(name, Domain("integer"))
        scope.declare(CONNECTED, Domain("boolean"))


@attrs.frozen
class Cell(Fact):
    """The `state` of the cell at `row` and `column`.

    An unseen cell is a wall with probability `chance`; without one, the maze's known cells give it. A further `Cell`
    may say what an unseen cell turned out to be.

    >>> Cell(0, 1, "unseen", 0.25).describe()
    'cell (0, 1) is unseen, a wall with chance 0.25'
    """

    row: int = attrs.field(converter=_count, metadata=fields.COUNT)
    column: int = attrs.field(converter=_count, metadata=fields.COUNT)
    state: Literal["wall", "open", "unseen"] = attrs.field(validator=fields.one_of("wall", "open", "unseen"))
    chance: float | None = attrs.field(default=None, converter=optional(fields.chance), metadata=fields.SHARE)

    def __attrs_post_init__(self) -> None:
        if self.chance is not None and self.state != "unseen":
            raise fields.bad("the chance of a cell that was seen", "None", self.chance)

    def describe(self) -> str:
        odds = "" if self.chance is None else f", a wall with chance {self.chance:.3g}"
        return f"cell ({self.row}, {self.column}) is {'a wall' if self.state == 'wall' else self.state}{odds}"


@attrs.frozen
class Connected(Fact):
    """Some path of open cells joins the maze's start to its goal.

    >>> import reasoner
    >>> reasoner.solve([Maze(1, 3, (0, 0), (0, 2)), Cell(0, 1, "wall"), Connected()]).answer
    'CONFLICT'
    """

    def describe(self) -> str:
        return "the start and the goal are connected"

    def _lower(self, scope: Scope) -> Iterable[Term]:
        return [build.name(CONNECTED)]


@attrs.frozen
class MazeMeasure(Fact):
    """`name` is this `measure` of a maze. Where an unseen cell may matter, the result is UNKNOWN.

    "routes" counts the shortest paths. "breach" is the fewest walls to remove for there to be one, and "farthest" the
    most steps from the start to a cell that it can reach. "cells" counts those `where` a condition holds, which may use
    a cell's `row`, `column`, `wall` (1 or 0) and `steps` from the start (-1 if there is no way).

    >>> import reasoner
    >>> maze = [Maze(3, 3, (0, 0), (2, 2)), Cell(1, 1, "wall")]
    >>> reasoner.solve([*maze, MazeMeasure("n", "routes")], "n")
    <Result UNIQUE: 2>
    >>> reasoner.solve([*maze, MazeMeasure("n", "cells", "1 <= steps <= 2")], "n")
    <Result UNIQUE: 4>
    """

    name: str = attrs.field(validator=fields.name)
    measure: Measure = attrs.field(validator=fields.one_of(*get_args(Measure)))
    where: Term | None = attrs.field(default=None, converter=optional(as_term))

    def __attrs_post_init__(self) -> None:
        if self.where is not None and self.measure != "cells":
            raise fields.bad("MazeMeasure.where", 'None, unless the measure is "cells"', self.where)
        if self.name in MAZE_NAMES:
            raise fields.bad("MazeMeasure.name", "a name that the maze does not have already", self.name)
        if self.where is not None and (self.where.sort != "truth" or not self.where.names <= {*CELL_NAMES}):
            raise fields.bad("MazeMeasure.where", f"a condition on {', '.join(CELL_NAMES)}", str(self.where))

    def describe(self) -> str:
        return f"{self.name} is {_MEANINGS[self.measure]}" + ("" if self.where is None else f" where {self.where}")

    def _declare(self, scope: Scope) -> None:
        scope.declare(self.name, Domain("integer"))


def has_value(term: Term) -> Term:
    """The condition under which a number exists: `path` does only where start and goal are connected."""
    if term.sort == "truth" or "path" not in term.names:
        return build.TRUE
    if term.op == "name":
        return JOINED
    if term.op == "ite":
        condition, then, otherwise = term.args
        test = guarded(condition)
        return build.all_of(build.implies(test, has_value(then)), build.any_of(test, has_value(otherwise)))
    return build.all_of(*map(has_value, term.args))


def guarded(term: Term) -> Term:
    """With each comparison of `path` false where there is no path."""
    if "path" not in term.names:
        return term
    inner = build.rebuild(term, [guarded(part) for part in term.args])
    if term.sort == "truth" and term.args and term.args[0].sort == "number":
        return build.all_of(*map(has_value, term.args), inner)
    if term.op == "not" and term.args[0].op == "eq":  # how "!=" is held
        return build.all_of(*map(has_value, term.args[0].args), inner)
    return inner
