"""Orders in which to eliminate a circuit's variables, each good for some kind of problem."""

import heapq
import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, get_args

from reasoner._runtime import check_time
from reasoner.engines.elimination.gates import Gate, Lookup, Role, Sum, Variable

Order = tuple[Variable, ...]
_RANKS = {role: rank for rank, role in enumerate(get_args(Role))}
_BEAM = 12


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
    if any(isinstance(root, Lookup) for root in roots):
        candidates.insert(0, _narrowest(groups, late))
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


class _Begun(NamedTuple):
    """The start of an order. `waiting` is its variables that share a gate with one that is still to come."""

    edges: float
    states: float
    order: tuple[int, ...]
    done: int
    waiting: frozenset[int]


def _narrowest(groups: list[Order], held: set[Gate]) -> Order:
    """For tables, which merge no states: a beam search for the order that keeps the fewest combinations waiting."""
    variables = list(dict.fromkeys(variable for group in groups for variable in group))
    numbers = {variable: at for at, variable in enumerate(variables)}
    # One that has a constraint to itself is most often observed.
    observed = {group[0] for group in groups if len(group) == 1} - held
    sizes = [1.1 if variable in observed else len(variable.column) for variable in variables]
    neighbours: list[set[int]] = [set() for _ in variables]
    for group in groups:
        for variable in group:
            neighbours[numbers[variable]].update(map(numbers.__getitem__, group))
    # The bit past the last variable's is never done, so that a held one waits to the end.
    masks = [
        sum(1 << at for at in some) | (one in held) << len(variables)
        for one, some in zip(variables, neighbours, strict=True)
    ]
    beam = [_Begun(0, 1, (), 0, frozenset())]
    for _ in variables:
        check_time()
        longer: dict[int, _Begun] = {}
        for edges, states, order, done, waiting in beam:
            near = [at for at in set().union(*map(neighbours.__getitem__, waiting)) if not done >> at & 1]
            for at in near or (at for at in range(len(variables)) if not done >> at & 1):
                after, cost = done | 1 << at, edges + states * len(variables[at].column)
                if after not in longer or cost < longer[after].edges:
                    left = frozenset(one for one in (*waiting, at) if masks[one] & ~after)
                    longer[after] = _Begun(cost, math.prod(map(sizes.__getitem__, left)), (*order, at), after, left)
        beam = heapq.nsmallest(_BEAM, longer.values(), key=lambda one: (one.states + one.edges / 8, one.order))
    return tuple(variables[at] for at in min(beam, key=lambda one: one.edges).order)
