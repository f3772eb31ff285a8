"""Blocks of fillings, drawn and measured by compiled loops that work on the 64 lanes of a word at once.

Indices are unsigned where it matters, which spares numba's test for negative ones.
"""

from typing import Any, Self

import attrs
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from reasoner._runtime.jit import kernel
from reasoner.facts.grid import OPEN, Array, Grid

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
_BELOW_ONE = 1 - 2.0**-53


@kernel
def _scrambled(state: Any) -> Any:
    """SplitMix64's output for a state."""
    state = (state ^ (state >> _word(30))) * _MIX_1
    state = (state ^ (state >> _word(27))) * _MIX_2
    return state ^ (state >> _word(31))


@kernel
def draw(key: Any, first_block: int, parents: Array, entries: Array, table: Array, lanes: Array, walls: Array) -> None:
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
                undecided, chance = lanes[case], table[entries[cell] + case]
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
def count_regions(walls: Array, graph: Any, scratch: Array, queue: Array, measures: Array, joined: Array) -> None:
    """Write hidden walls, reach and components into `measures[:, block, lane]`, and the connected lanes into `joined`.

    Nodes are the unseen cells, then the regions. Each root in turn, the start's region first, floods the lanes in
    which nothing has reached it yet.
    """
    roots, first_link, links, sizes, goal = graph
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


def key_for(*numbers: int) -> np.uint64:
    """A key for one stream of random numbers."""
    return np.uint64(np.random.SeedSequence(numbers).generate_state(1, np.uint64)[0])


@attrs.frozen(eq=False)
class Chances:
    """How unseen cells are drawn, in order: each by a table of chances over its parents, which are earlier cells.

    A cell's table is `table[entries[cell] : entries[cell + 1]]`; bit k of an index is set if parent k is a wall.
    """

    table: Array
    entries: Array
    parents: Array
    _digits: Array = attrs.field(init=False)

    @_digits.default
    def _in_fixed_point(self) -> Array:
        return (np.minimum(self.table.astype(np.float64), _BELOW_ONE) * 2.0**64).astype(np.uint64)

    @classmethod
    def independent(cls, chances: Array) -> Self:
        return cls(chances, np.arange(len(chances) + 1), np.empty((len(chances), 0), np.int32))

    def draw(self, key: np.uint64, first_block: int, blocks: int) -> Array:
        walls = np.empty((blocks, len(self.parents)), np.uint64)
        lanes = np.empty(1 << self.parents.shape[1], np.uint64)
        draw(key, first_block, self.parents, self.entries, self._digits, lanes, walls)
        return walls

    def marginals(self, key: np.uint64, blocks: int = 16) -> Array:
        """Return each cell's own chance of being a wall, as drawn."""
        return np.asarray((unpacked(self.draw(key, 0, blocks)).sum(axis=1) + 0.5) / (blocks * LANES + 1))


def unpacked(walls: Array) -> Array:
    """Blocks as a row of zeros and ones for each cell, with a column for each filling."""
    return np.unpackbits(np.ascontiguousarray(walls.T, "<u8").view(np.uint8), axis=1, bitorder="little")


def packed(bits: Array) -> Array:
    """The reverse of `unpacked`, for a whole number of blocks."""
    words = np.ascontiguousarray(np.packbits(bits, axis=1, bitorder="little")).view("<u8")
    return np.ascontiguousarray(words.reshape(len(bits), bits.shape[1] // LANES).T, np.uint64)


class Layout:
    """A maze prepared for measuring many fillings: its regions contracted, its cells ranked for the search."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._contract()
        self._rank()

    def _contract(self) -> None:
        grid, unseen = self.grid, len(self.grid.unseen)
        labels, regions = grid.patches(grid.flat == OPEN)
        nodes = unseen + regions
        node_at = np.where(labels > 0, labels + np.int64(unseen - 1), -1)
        node_at[grid.unseen] = np.arange(unseen)

        around = np.sort(node_at[grid.unseen[:, None] + grid.sides], axis=1)
        around[:, 1:][around[:, 1:] == around[:, :-1]] = -1
        cell, side = np.nonzero(around >= 0)
        other = around[cell, side]
        to_region = other >= unseen
        sources = np.concatenate([cell, other[to_region]])
        targets = np.concatenate([other, cell[to_region]])
        self._links = targets[np.argsort(sources, kind="stable")].astype(np.uint32)
        self._first_link = np.zeros(nodes + 1, np.uint32)
        self._first_link[1:] = np.bincount(sources, minlength=nodes).cumsum()

        sizes = np.bincount(node_at + 1, minlength=nodes + 1)[1:]
        self._sizes = sizes.astype(np.int32)
        start, self._goal = (int(node_at[end]) for end in grid.ends)
        # Large regions flood the most lanes together; unseen cells come last, as most are reached by then.
        priority = -sizes - (np.arange(nodes) >= unseen)
        priority[start] = -len(node_at)
        self._roots = np.argsort(priority, kind="stable").astype(np.uint32)

    def _rank(self) -> None:
        grid = self.grid
        distances, nearest_first = grid.open_search
        places = nearest_first[::-1]
        rank_at = np.full(len(distances), len(places), np.uint32)
        rank_at[places] = np.arange(len(places))
        self._steps = rank_at[places[:, None] + grid.sides]
        self._ranks = rank_at[grid.unseen]
        self._start, self._least = int(rank_at[grid.ends[0]]), int(distances[grid.ends[0]])

    def measure(self, walls: Array) -> Array:
        """Obstacles, reach, components and path (NO_PATH if there is none), a row for each filling in the blocks."""
        measures = np.empty((4, len(walls), LANES), np.int32)
        joined = np.empty(len(walls), np.uint64)
        scratch = np.zeros((3, max(len(self._roots), len(self._steps) + 1)), np.uint64)
        queue = np.empty(1 << len(self._roots).bit_length(), np.uint32)
        graph = self._roots, self._first_link, self._links, self._sizes, self._goal
        count_regions(walls, graph, scratch, queue, measures, joined)
        shortest_paths(walls, joined, self._ranks, self._steps, self._start, self._least, scratch, measures)
        measures[0] += self.grid.known_walls
        return measures.reshape(4, -1).T
