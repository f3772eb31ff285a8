"""What every route from start to goal has in common: cells that it must pass, and walls that stop it."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from reasoner.facts.grid import WALL, Array, Grid, framed


def _shortest_route(grid: Grid) -> Array:
    distances, sides = grid.open_search[0], grid.sides.tolist()
    route = [grid.ends[0]]
    for left in reversed(range(distances[route[0]])):
        route.append(next(route[-1] + side for side in sides if distances[route[-1] + side] == left))
    return np.array(route)


def bottlenecks(grid: Grid) -> tuple[Array, int]:
    """For a grid that can connect: a mask of the unseen cells on every route, and a limit on a route's steps.

    Any other route leaves one shortest route through patches of cells that touch it twice.
    """
    route = _shortest_route(grid)
    beside = grid.flat != WALL
    beside[route] = False
    labels, count = grid.patches(beside)
    touched, step = labels[route[:, None] + grid.sides].ravel(), np.arange(len(route)).repeat(4)
    first, last = np.full(count + 1, len(route)), np.full(count + 1, -1)
    np.minimum.at(first, touched, step)
    np.maximum.at(last, touched, step)
    detours = 1 + np.flatnonzero(first[1:] < last[1:])
    leaving, rejoining = (np.bincount(ends, minlength=len(route)) for ends in (first[detours] + 1, last[detours]))
    unavoidable = route[(leaving - rejoining).cumsum() == 0]
    spare = int(np.bincount(labels)[detours].sum())
    # All routes between two cells have the same parity.
    return np.isin(grid.unseen, unavoidable), len(route) - 1 + spare // 2 * 2


def cheapest_route(grid: Grid, costs: Array) -> list[int]:
    """The places on a route of least total cost; `costs` is infinite at places that no route may enter."""
    usable = np.flatnonzero(np.isfinite(costs))
    sources, targets = usable.repeat(4), (usable[:, None] + grid.sides).ravel()
    kept = np.isfinite(costs[targets])
    graph = csr_matrix((costs[targets[kept]], (sources[kept], targets[kept])), shape=(len(costs), len(costs)))
    start, goal = grid.ends
    before = dijkstra(graph, indices=goal, return_predecessors=True)[1]
    route = [start]
    while route[-1] != goal:
        route.append(int(before[route[-1]]))
    return route


def separating_walls(grid: Grid) -> Array:
    """For a grid that cannot connect: the places of walls that part start from goal, none of which can be spared."""

    def bordering(area: Array) -> Array:
        near = np.zeros(len(area), bool)
        near[np.flatnonzero(area)[:, None] + grid.sides] = True
        return near

    inside = framed(np.ones(grid.cells.shape, bool), False).ravel()
    labels = grid.patches(grid.flat != WALL)[0]
    # Of the two sides, the smaller is likelier to be what was shut in.
    near, far = sorted(grid.ends, key=lambda end: np.count_nonzero(labels == labels[end]))
    fence = bordering(labels == labels[near]) & (grid.flat == WALL) & inside
    beyond = grid.patches(inside & ~fence)[0]
    return np.flatnonzero(fence & bordering(beyond == beyond[far]))
