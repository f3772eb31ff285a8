"""Eliminates a circuit's variables one at a time, merging the assignments that the rest cannot tell apart.

No order suits every problem, so a few are tried on a small budget.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from reasoner._runtime import GaveUp, check_time
from reasoner.engines.elimination.gates import Column, Fold, Gate, Pointwise, Role, Sum, Variable, numbered

MEMORY_LIMIT = 2**30
# Bytes for an edge that is kept, and while a layer is worked out for an entry of a column, by its type.
EDGE_BYTES, _ENTRY_BYTES, _OBJECT_BYTES = 32, 32, 256
_WORKING_COLUMNS = 6
# Each order is first tried with these shares of the memory.
_TRIAL_SHARES = (2**-9, 2**-5)
Ints = NDArray[np.int32]
Gates = Sequence[Gate]
Order = tuple[Variable, ...]
_RANKS = {role: rank for rank, role in enumerate(get_args(Role))}


class TooWide(GaveUp):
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


def orders(roots: Sequence[Gate], declared: Sequence[Variable], held: Sequence[Gate]) -> list[Order]:
    """The `held` gates' values must be carried to the end, so their variables are put off where that is free."""
    late = {variable for gate in held for variable in _variables_of(gate)}

    @cache
    def within(gate: Gate) -> Order:
        """A gate's variables, each operand's together, and a sum's from the lowest place up."""
        if isinstance(gate, Variable):
            return (gate,)
        places = map(abs, gate.weights) if isinstance(gate, Sum) else [0] * len(gate.operands)
        parts = [(place, part) for place, part in zip(places, map(within, gate.operands), strict=True) if part]
        parts.sort(key=lambda pair: (pair[0], min((_RANKS[one.role], one in late) for one in pair[1])))
        return tuple(dict.fromkeys(variable for _, part in parts for variable in part))

    @cache
    def highest_place(gate: Gate) -> int:
        own = [abs(int(weight)) for weight in gate.weights] if isinstance(gate, Sum) else []
        return max([0, *own, *map(highest_place, gate.operands)])

    groups = [within(root) for root in roots]
    widest = sorted(roots, key=lambda root: (-highest_place(root), -len(within(root))))
    by_width = tuple(dict.fromkeys(variable for root in widest for variable in within(root)))
    used = set(by_width)
    idle = tuple(variable for variable in declared if variable not in used)
    as_declared = tuple(dict.fromkeys([*(variable for variable in declared if variable in used), *by_width]))
    candidates = [_closing(groups), by_width, _woven(by_width, groups), as_declared]
    return [idle + order for order in dict.fromkeys(candidates)]


def _woven(spine: Order, groups: list[Order]) -> Order:
    """Each variable together with the smallest constraint on it, unless that is a large share of them all."""
    small = sorted((group for group in groups if 4 * len(group) < len(spine)), key=len, reverse=True)
    smallest = {variable: group for group in small for variable in group}
    return tuple(dict.fromkeys(one for variable in spine for one in smallest.get(variable, (variable,))))


def _variables_of(gate: Gate) -> set[Gate]:
    seen, waiting = set(), [gate]
    while waiting:
        if (one := waiting.pop()) not in seen:
            seen.add(one)
            waiting += one.operands
    return {one for one in seen if isinstance(one, Variable)}


def _closing(groups: list[Order]) -> Order:
    """Always go on with the begun constraint that is nearest to being finished."""
    users: dict[Variable, list[int]] = {}
    for at, group in enumerate(groups):
        for variable in group:
            users.setdefault(variable, []).append(at)
    left = [len(group) for group in groups]
    upcoming = [iter(group) for group in groups]
    queue = [(True, 0, at) for at in range(len(groups))]
    order: dict[Variable, None] = {}
    while queue:
        at = heapq.heappop(queue)[-1]
        if (chosen := next((variable for variable in upcoming[at] if variable not in order), None)) is not None:
            order[chosen] = None
            for user in users[chosen]:
                left[user] -= 1
                heapq.heappush(queue, (False, left[user], user))
    return tuple(order)
