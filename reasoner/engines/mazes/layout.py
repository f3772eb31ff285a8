"""A maze prepared once for measuring many fillings: its regions contracted, its cells ranked for the search."""

from __future__ import annotations

import numpy as np

from reasoner.engines.mazes import kernels
from reasoner.engines.mazes.kernels import LANES
from reasoner.facts.grid import OPEN, Array, Grid


class Layout:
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
        kernels.count_regions(walls, *graph, scratch, queue, measures, joined)
        kernels.shortest_paths(walls, joined, self._ranks, self._steps, self._start, self._least, scratch, measures)
        measures[0] += self.grid.known_walls
        return measures.reshape(4, -1).T
