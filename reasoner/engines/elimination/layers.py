"""Eliminates a circuit's variables one at a time, merging the assignments that the rest cannot tell apart.

No order suits every problem, so a few are tried on a small budget.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reasoner._runtime import TooHard, check_time
from reasoner.engines.elimination.gates import Column, Fold, Gate, Pointwise, Variable, numbered
from reasoner.engines.elimination.orders import Order, orders

MEMORY_LIMIT = 2**30
# Bytes for an edge that is kept, and while a layer is worked out for an entry of a column, by its type.
EDGE_BYTES, _ENTRY_BYTES, _OBJECT_BYTES = 32, 32, 256
_WORKING_COLUMNS = 6
# Each order is first tried with these shares of the memory.
_TRIAL_SHARES = (2**-9, 2**-5)
Ints = NDArray[np.int32]
Gates = Sequence[Gate]


class TooWide(TooHard):
    def __init__(self, progress: int = 0) -> None:
        super().__init__(f"exact inference on these facts would need more than {MEMORY_LIMIT >> 20:,} MiB of memory")
        self.progress = progress


class Layer(NamedTuple):
    """Edges, sorted by source. `choices` index `entries`; `states` is how many targets there are.

    An output's layer has a tuple for each entry, with one part for each of its gates.
    """

    name: str
    role: str
    entries: Sequence[Any]
    sources: Ints
    choices: Ints
    targets: Ints
    states: int


class _Frontier:
    """The states between two layers: a row each, with a column for every gate that is begun or still needed."""

    def __init__(self, required: Sequence[Gate], kept: Sequence[Gate]) -> None:
        self.rows = 1
        self.totals: dict[Gate, Column] = {}
        self.results: dict[Gate, Column] = {}
        self._required = set(required)
        self._needed = Counter(kept)
        self._users: dict[Gate, list[tuple[Gate, int]]] = {}
        self._left: dict[Gate, set[int]] = {}
        waiting = [*required, *kept]
        while waiting:
            if (gate := waiting.pop()) not in self._left:
                self._left[gate] = set(range(len(gate.operands)))
                waiting += gate.operands
                self._needed.update(gate.operands if isinstance(gate, Pointwise) else ())
                for position, operand in enumerate(gate.operands):
                    self._users.setdefault(operand, []).append((gate, position))
        self.has_objects = any(gate.kind is object for gate in self._left)
        self.alive = np.ones(1, np.bool_)
        for gate in self._left:
            if isinstance(gate, Pointwise) and not gate.operands:
                self._publish(gate, gate.result([], 1))

    def _publish(self, gate: Gate, column: Column) -> None:
        check_time()
        if gate in self._required:
            self.alive &= column != 0
        if self._needed[gate]:
            self.results[gate] = column
        for user, position in self._users.get(gate, ()):
            left = self._left[user]
            left.remove(position)
            if isinstance(user, Fold):
                total = user.absorb(self.totals.pop(user, None), position, column, left)
                if not left:
                    self._publish(user, user.result(total))
                    continue
                self.totals[user] = total
                if user in self._required and (hopeless := user.hopeless(total, left)) is not None:
                    self.alive &= ~hopeless
            elif isinstance(user, Pointwise) and not left:
                self._publish(user, user.result(self._taken(user.operands), self.rows))

    def _taken(self, gates: Sequence[Gate]) -> list[Column]:
        columns = [self.results[gate] for gate in gates]
        self._needed.subtract(gates)
        for gate in {gate for gate in gates if not self._needed[gate]}:
            del self.results[gate]
        return columns

    def _change(self, how: Callable[[Column], Column]) -> None:
        self.alive = how(self.alive)
        self.rows = len(self.alive)
        for columns in (self.totals, self.results):
            columns.update({gate: how(column) for gate, column in columns.items()})

    def _merged(self, name: str, role: str, entries: Sequence[Any], sources: Column, choices: Column) -> Layer:
        if not (alive := self.alive).all():
            sources, choices = sources[alive], choices[alive]
            self._change(lambda column: column[alive])
        targets, examples = numbered([*self.totals.values(), *self.results.values()], self.rows)
        self._change(lambda column: column[examples])
        edges = (part.astype(np.int32, copy=False) for part in (sources, choices, targets))
        return Layer(name, role, entries, next(edges), next(edges), next(edges), self.rows)

    def bytes_to_branch(self, variable: Variable) -> int:
        columns = _WORKING_COLUMNS + len(self.totals) + len(self.results) + len(self._users.get(variable, ()))
        return self.rows * len(variable.column) * columns * (_OBJECT_BYTES if self.has_objects else _ENTRY_BYTES)

    def branch(self, variable: Variable) -> Layer:
        states, count = self.rows, len(variable.column)
        self._change(lambda column: np.repeat(column, count))
        self._publish(variable, np.tile(variable.column, states))
        sources, choices = np.indices((states, count), np.int32).reshape(2, -1)
        return self._merged(variable.name, variable.role, variable.column.tolist(), sources, choices)

    def emit(self, name: str, gates: Sequence[Gate]) -> Layer:
        columns = self._taken(gates)
        choices, examples = numbered(columns, self.rows)
        entries = list(zip(*(column[examples].tolist() for column in columns), strict=True)) if gates else [()]
        return self._merged(name, "output", entries, np.arange(self.rows), choices)


def _layers(required: Gates, early: Mapping[str, Gate], last: Gates, order: Order, budget: float) -> Iterator[Layer]:
    frontier, waiting = _Frontier(required, [*early.values(), *last]), dict(early)
    for done, variable in enumerate((*order, None)):
        for name in [name for name, gate in waiting.items() if gate in frontier.results]:
            yield frontier.emit(name, [waiting.pop(name)])
        if variable is not None:
            if frontier.bytes_to_branch(variable) > budget:
                raise TooWide(done)
            yield (layer := frontier.branch(variable))
            budget -= EDGE_BYTES * len(layer.sources)
    yield frontier.emit("", last)


def eliminated(
    required: Gates, declared: Sequence[Variable], early: Mapping[str, Gate], last: Gates, share: float = 1.0
) -> list[Layer]:
    """A layer for each variable, for each `early` output as soon as it is known, and for `last` together at the end.

    `share` is how much of the memory limit may be used.
    """
    candidates = orders([*required, *early.values(), *last], declared, last)
    progress = dict.fromkeys(candidates, 0)
    for trial in (trial for trial in _TRIAL_SHARES if trial < share and len(candidates) > 1):
        for order in candidates:
            try:
                return list(_layers(required, early, last, order, trial * MEMORY_LIMIT))
            except TooWide as stop:
                progress[order] = stop.progress
    return list(_layers(required, early, last, max(candidates, key=progress.__getitem__), share * MEMORY_LIMIT))
