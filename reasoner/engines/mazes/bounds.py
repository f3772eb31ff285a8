"""What can be proven without drawing a filling: cells that the conditions force, and each quantity's range."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import attrs
import numpy as np

from reasoner._runtime.deadline import check_time
from reasoner._terms import Term, build
from reasoner._terms.intervals import Range, settled
from reasoner.engines.mazes.formulas import evaluated
from reasoner.engines.mazes.routes import bottlenecks, cheapest_route
from reasoner.facts.cells import CONNECTED, JOINED
from reasoner.facts.grid import OPEN, UNSEEN, WALL, Array, Grid

Ranges = dict[str, tuple[int, int]]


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
    return {
        "obstacles": (grid.known_walls, most_walls),
        "reachable": (least_reach, int(np.count_nonzero(possible == possible[start]))),
        "components": (len(np.unique(possible[grid.flat == OPEN])), most_components),
        **ranges,
    }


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

    def forcing(self, which: Array, state: int) -> Narrowed:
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
