"""What can be proven without drawing a filling: what every route has in common, forced cells, and ranges."""

from collections.abc import Sequence
from fractions import Fraction

import attrs
import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from reasoner._runtime import check_time
from reasoner._terms import Range, Term, build, settled
from reasoner.engines.mazes.sampling import evaluated
from reasoner.facts.cells import CONNECTED, JOINED
from reasoner.facts.grid import OPEN, UNSEEN, WALL, Array, Grid, framed

Ranges = dict[str, tuple[int, int]]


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


def proven_ranges(grid: Grid, connected: bool) -> Ranges:
    """Over all fillings, or over those that connect. The range of `path` is for fillings that have one."""
    start, goal = grid.ends
    sure, regions = grid.patches(grid.flat == OPEN)
    possible = grid.patches(grid.flat != WALL)[0]
    apart_from_regions = np.count_nonzero(~sure[grid.unseen[:, None] + grid.sides].any(axis=1))
    most_walls, most_components = grid.known_walls + len(grid.unseen), regions + int(apart_from_regions)
    least_reach = int(np.count_nonzero(sure == sure[start]))
    ranges = {}
    if grid.can_connect:
        shortest = int(grid.open_search[0][start])
        is_sure = sure[start] == sure[goal]
        ranges["path"] = shortest, int(grid.search(grid.flat == OPEN)[0][start]) if is_sure else bottlenecks(grid)[1]
        if connected and not is_sure:
            route = cheapest_route(grid, np.array([0.0, np.inf, 1.0])[grid.flat])
            gap = int(np.count_nonzero(grid.flat[route] == UNSEEN))
            most_walls, most_components = most_walls - gap, most_components - 1
            least_reach = max(least_reach + gap + int(np.count_nonzero(sure == sure[goal])), shortest + 1)
    reach = least_reach, int(np.count_nonzero(possible == possible[start]))
    components = len(np.unique(possible[grid.flat == OPEN])), most_components
    return {"obstacles": (grid.known_walls, most_walls), "reachable": reach, "components": components, **ranges}


@attrs.frozen(eq=False)
class Narrowed:
    """A maze under conditions, with the cells that they force filled in.

    `chances` are those of the cells still unseen, and `log_forced` is the log of the prior chance of the forced ones.
    `connected` is None where that can go either way.
    """

    grid: Grid
    chances: Array
    log_forced: float = 0.0
    ranges: Ranges = attrs.Factory(dict)
    connected: bool | None = None

    def forcing(self, which: Array, state: int) -> "Narrowed":
        logs = np.log(self.chances[which]) if state == WALL else np.log1p(-self.chances[which])
        return Narrowed(self.grid.filled(which, state), self.chances[~which], self.log_forced + float(logs.sum()))

    @property
    def exact_ranges(self) -> dict[str, Range]:
        return {name: (Fraction(low), Fraction(high)) for name, (low, high) in self.ranges.items()}

    @property
    def implied(self) -> list[Term]:
        """What is proven, as conditions."""
        joined = [] if self.connected is None else [build.eq(JOINED, build.truth(self.connected))]
        return [*joined, *(build.between(low, build.name(name), high) for name, (low, high) in self.ranges.items())]

    def simplified(self, term: Term) -> Term:
        """With all that is proven put in."""
        known = {name: build.number(low) for name, (low, high) in self.ranges.items() if low == high}
        if self.connected is not None:
            known[CONNECTED] = build.truth(self.connected)
        return settled(build.substitute(term, known), self.exact_ranges)


def _within(ranges: Ranges, conditions: Sequence[Term]) -> Ranges | None:
    """The ranges cut down by conditions on one quantity each; None if one is left empty."""
    cut = {}
    for name, (low, high) in ranges.items():
        values = np.arange(low, high + 1, 2 if name == "path" else 1)
        for condition in conditions:
            if condition.names - {CONNECTED} == {name} and (CONNECTED not in condition.names or JOINED in conditions):
                values = values[evaluated(condition, {name: values, CONNECTED: np.ones(len(values), bool)})]
        if not len(values):
            return None
        cut[name] = int(values[0]), int(values[-1])
    return cut


def narrowed(grid: Grid, chances: Array, conditions: Sequence[Term]) -> Narrowed | None:
    """None if the conditions provably cannot hold."""
    maze, must_connect = Narrowed(grid, chances), JOINED in conditions
    if must_connect:
        if not grid.can_connect:
            return None
        maze = maze.forcing(bottlenecks(grid)[0], OPEN)
    check_time()
    grid, unseen = maze.grid, len(maze.chances)
    ranges = _within(proven_ranges(grid, must_connect), conditions)
    if ranges is None:
        return None
    fewest, most = (walls - grid.known_walls for walls in ranges["obstacles"])
    if unseen and (most == 0 or fewest == unseen):
        full = maze.forcing(np.ones(unseen, bool), WALL if most else OPEN)
        rest = narrowed(full.grid, full.chances, conditions)
        return rest and attrs.evolve(rest, log_forced=full.log_forced)
    connected = None if grid.can_connect else False
    if must_connect or grid.search(grid.flat == OPEN)[0][grid.ends[0]] >= 0:
        connected = True
    maze = attrs.evolve(maze, ranges=ranges, connected=connected)
    return None if any(maze.simplified(condition) == build.FALSE for condition in conditions) else maze
