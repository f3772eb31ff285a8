"""The compiled loops. Every step works on the 64 lanes of a word at once; `layout` prepares their arrays.

Indices are unsigned where it matters, which spares numba's test for negative ones.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from reasoner._runtime.jit import kernel
from reasoner.facts.grid import Array

_word: Any = np.uint64
_lowest_bit: Any = trailing_zeros

LANES = 64
NO_PATH = -1

_NONE, _ONE, _ALL = _word(0), _word(1), _word(2**64 - 1)
_SIX, _TOP = _word(6), _word(63)
_GOLDEN, _MIX_1, _MIX_2 = _word(0x9E3779B97F4A7C15), _word(0xBF58476D1CE4E5B9), _word(0x94D049BB133111EB)
# Nearly every lane is decided within this many random words, so these are drawn without asking.
_SURE_DIGITS = 9
_MOST_IN_A_BYTE = 240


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
def _tally(words: Array, count: int, totals: Array) -> None:
    """For each lane, how many of the first `count` words have it set. Eight lanes are counted at once, in bytes."""
    for lane in range(LANES):
        totals[lane] = 0
    for first in range(0, count, _MOST_IN_A_BYTE):
        for bit in range(8):
            eight = _NONE
            for at in range(_word(first), _word(min(first + _MOST_IN_A_BYTE, count))):
                eight += (words[at] >> _word(bit)) & _word(0x0101010101010101)
            for byte in range(8):
                totals[8 * byte + bit] += np.int32((eight >> _word(8 * byte)) & _word(255))


@kernel
def count_regions(
    walls: Array,
    roots: Array,
    first_link: Array,
    links: Array,
    sizes: Array,
    goal: int,
    scratch: Array,
    queue: Array,
    measures: Array,
    joined: Array,
) -> None:
    """Write hidden walls, reach and components into `measures[:, block, lane]`, and the connected lanes into `joined`.

    Nodes are the unseen cells, then the regions. Each root in turn, the start's region first, floods the lanes in
    which nothing has reached it yet.
    """
    unseen, nodes, wrap = walls.shape[1], len(roots), _word(len(queue) - 1)
    dry, pending, found = scratch[0], scratch[1], scratch[2]
    for block in range(walls.shape[0]):
        reach = measures[1, block]
        for node in range(unseen):
            found[node] = walls[block, node]
            dry[node] = ~walls[block, node]
        for node in range(unseen, nodes):
            dry[node] = _ALL
        _tally(found, unseen, measures[0, block])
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
                for node in range(unseen):
                    found[node] = ~(dry[node] | found[node])
                _tally(found, unseen, reach)
                for node in range(unseen, nodes):
                    reached, size = ~dry[node], sizes[node]
                    for lane in range(LANES if reached else 0):
                        reach[lane] += size & -np.int32((reached >> _word(lane)) & _ONE)
            found[floods] = fresh
            floods += 1
        _tally(found, floods, measures[2, block])


@kernel
def shortest_paths(
    walls: Array, joined: Array, ranks: Array, steps: Array, start: int, least: int, scratch: Array, measures: Array
) -> None:
    """Write the steps from start to goal into `measures[:, block, lane]`, by A* on all lanes at once.

    Cells are ranked by their distance from the goal with every unseen cell open, furthest first. A step to a later
    rank keeps to that distance and a step back costs two more, so each sweep through the ranks adds two steps.
    """
    goal = len(steps) - 1
    free, pending, active = scratch[0], scratch[1], scratch[2]
    words = goal // LANES + 1
    for block in range(walls.shape[0]):
        for lane in range(LANES):
            measures[3, block, lane] = NO_PATH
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
                    bit = _lowest_bit(ahead)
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
                measures[3, block, _lowest_bit(arrived)] = length
                arrived &= arrived - _ONE
            length += 2
