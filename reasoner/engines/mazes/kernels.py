"""The compiled loops. Every step works on the 64 lanes of a word at once; `layout` prepares their arrays.

Indices are unsigned where it matters, which spares numba's test for negative ones.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from reasoner._jit import kernel

Array = NDArray[Any]
_word: Any = np.uint64

LANES = 64
NO_PATH = -1

_NONE, _ONE, _ALL = _word(0), _word(1), _word(2**64 - 1)
_SIX, _TOP = _word(6), _word(63)
_GOLDEN, _MIX_1, _MIX_2 = _word(0x9E3779B97F4A7C15), _word(0xBF58476D1CE4E5B9), _word(0x94D049BB133111EB)
# Nearly every lane is decided within this many random words, so these are drawn without asking.
_SURE_DIGITS = 9


@kernel
def _scrambled(state: Any) -> Any:
    """SplitMix64's output for a state."""
    state = (state ^ (state >> _word(30))) * _MIX_1
    state = (state ^ (state >> _word(27))) * _MIX_2
    return state ^ (state >> _word(31))


@kernel
def draw(
    key: Any, first_block: int, parents: Array, entries: Array, chances: Array, lanes: Array, walls: Array
) -> None:
    """Fill `walls[block, cell]`. A block's random numbers depend only on the key and the block's number.

    A cell's chances, in units of 2**-64, start at `entries[cell]`: one for each state of its `parents`. Each lane
    stops at a random binary digit of its chance, the k-th with probability 2**-k, and takes that digit.
    """
    for block in range(walls.shape[0]):
        state = _scrambled(key ^ _scrambled(_word(first_block + block) + _GOLDEN))
        for cell in range(walls.shape[1]):
            lanes[0] = _ALL
            cases, parent = 1, 0
            while cases < entries[cell + 1] - entries[cell]:
                above = walls[block, parents[cell, parent]]
                for case in range(cases):
                    lanes[cases + case] = lanes[case] & above
                    lanes[case] &= ~above
                cases, parent = 2 * cases, parent + 1
            drawn = _NONE
            for case in range(cases):
                undecided, chance = lanes[case], chances[entries[cell] + case]
                while undecided:
                    for _ in range(_SURE_DIGITS):
                        state += _GOLDEN
                        stopping = undecided & _scrambled(state)
                        drawn |= stopping & (_NONE - (chance >> _TOP))
                        undecided ^= stopping
                        chance <<= _ONE
            walls[block, cell] = drawn


@kernel
def spread(passable: Array, stride: int, source: int, distances: Array, order: Array) -> int:
    """Breadth-first search of one walled-in flat grid. `distances` starts at -1; the count reached is returned."""
    distances[source], order[0] = 0, source
    done, count = 0, 1
    while done < count:
        cell = order[done]
        done += 1
        for neighbour in (cell - stride, cell - 1, cell + 1, cell + stride):
            if passable[neighbour] and distances[neighbour] < 0:
                distances[neighbour], order[count] = distances[cell] + 1, neighbour
                count += 1
    return count


@kernel
def _tally(words: Array, count: int, weights: Array, totals: Array, column: int) -> None:
    """For each lane, the sum of the weights of the first `count` words that have it set."""
    for lane in range(LANES // 2):
        both = _NONE
        for at in range(count):
            pair = (words[at] >> _word(lane)) & _word(0x100000001)
            both += ((pair << _word(32)) - pair) & weights[at]
        totals[lane, column] = both & _word(0xFFFFFFFF)
        totals[lane + LANES // 2, column] = both >> _word(32)


@kernel
def count_regions(
    walls: Array,
    roots: Array,
    first_link: Array,
    links: Array,
    weights: Array,
    goal: int,
    scratch: Array,
    queue: Array,
    measures: Array,
    joined: Array,
) -> None:
    """Write hidden walls, reach and components into `measures[block, lane]`, and the connected lanes into `joined`.

    Nodes are the unseen cells, then the regions. Each root in turn, the start's region first, floods the lanes in
    which nothing has reached it yet. `weights` holds ones and the nodes' sizes, in both halves of a word.
    """
    unseen, nodes, wrap = walls.shape[1], len(roots), _word(len(queue) - 1)
    dry, pending, found = scratch[0], scratch[1], scratch[2]
    for block in range(walls.shape[0]):
        totals = measures[block]
        for node in range(unseen):
            found[node] = walls[block, node]
            dry[node] = ~walls[block, node]
        for node in range(unseen, nodes):
            found[node] = _NONE
            dry[node] = _ALL
        _tally(found, unseen, weights[0], totals, _word(0))
        floods = 0
        for at in range(nodes):
            root = roots[at]
            fresh = dry[root]
            if not fresh:
                continue
            dry[root], pending[root], queue[0] = _NONE, fresh, root
            head, tail = _NONE, _ONE
            while head != tail:
                current = queue[head & wrap]
                head += _ONE
                wave, pending[current] = pending[current], _NONE
                for link in range(_word(first_link[current]), _word(first_link[current + _ONE])):
                    other = links[link]
                    arriving, waiting = wave & dry[other], pending[other]
                    dry[other] ^= arriving
                    pending[other] = waiting | arriving
                    queue[tail & wrap] = other
                    tail += _word((waiting == _NONE) & (arriving != _NONE))
            if at == 0:
                joined[block] = ~dry[goal]
                for node in range(nodes):
                    found[node] = ~(dry[node] | found[node])
                _tally(found, nodes, weights[1], totals, _word(1))
            found[floods] = fresh
            floods += 1
        _tally(found, floods, weights[0], totals, _word(2))


@kernel
def shortest_paths(
    walls: Array, joined: Array, ranks: Array, steps: Array, start: int, least: int, scratch: Array, measures: Array
) -> None:
    """Write the steps from start to goal into `measures[block, lane]`, by A* on all lanes at once.

    Cells are ranked by their distance from the goal with every unseen cell open, furthest first. A step to a later
    rank keeps to that distance and a step back costs two more, so each sweep through the ranks adds two steps.
    """
    goal = len(steps) - 1
    free, pending, active = scratch[0], scratch[1], scratch[2]
    words = goal // LANES + 1
    for block in range(walls.shape[0]):
        for lane in range(LANES):
            measures[block, lane, 3] = NO_PATH
        searching, length = joined[block], least
        if not searching:
            continue
        for rank in range(goal + 1):
            free[rank], pending[rank] = _ALL, _NONE
        for cell in range(walls.shape[1]):
            free[ranks[cell]] = ~walls[block, cell]
        for word in range(words):
            active[word] = _NONE
        free[goal + 1], free[start], pending[start] = _NONE, _NONE, _ALL  # past the goal is what stands for walls
        active[start // LANES] = _ONE << _word(start % LANES)
        while searching:
            for word in range(words):
                ahead = active[word]
                while ahead:
                    bit = trailing_zeros(ahead)
                    here = (_word(word) << _SIX) + bit
                    active[word] ^= _ONE << bit
                    wave, pending[here] = pending[here] & searching, _NONE
                    for side in range(4):
                        other = _word(steps[here, side])
                        arriving = wave & free[other]
                        free[other] ^= arriving
                        pending[other] |= arriving
                        active[other >> _SIX] |= _word(arriving != _NONE) << (other & _TOP)
                    ahead = active[word] & (~_ONE << bit)
            arrived = searching & ~free[goal]
            searching ^= arrived
            while arrived:
                measures[block, trailing_zeros(arrived), 3] = length
                arrived &= arrived - _ONE
            length += 2
