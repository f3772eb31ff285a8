"""Seeded mazes with their true answers, for tests and benchmarks."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np
from scipy import ndimage

from reasoner._runtime.errors import ReasonerError
from reasoner.adapters.maze.batches import whole
from reasoner.adapters.maze.grids import as_text
from reasoner.facts.cells import check_size, position
from reasoner.facts.grid import OPEN, UNSEEN, WALL, Array, Grid

Random = np.random.Generator
Shape = tuple[int, int]

HIDDEN_SHARE = 0.2
MIXED = "mixed"


def _scattered(random: Random, shape: Shape) -> Array:
    return random.random(shape) < random.uniform(0.2, 0.4)


def _caves(random: Random, shape: Shape) -> Array:
    heights = ndimage.gaussian_filter(random.normal(size=shape), random.uniform(0.8, 1.6))
    return np.asarray(heights > np.quantile(heights, random.uniform(0.55, 0.7)))


def _corridors(random: Random, shape: Shape) -> Array:
    """A depth-first maze on every other cell, with some of its walls knocked through."""
    walls = np.ones(shape, bool)
    trail = [(int(random.integers(min(2, shape[0]))), int(random.integers(min(2, shape[1]))))]
    walls[trail[0]] = False
    while trail:
        row, column = trail[-1]
        onward = [
            (r, c)
            for r, c in ((row - 2, column), (row + 2, column), (row, column - 2), (row, column + 2))
            if 0 <= r < shape[0] and 0 <= c < shape[1] and walls[r, c]
        ]
        if onward:
            r, c = onward[int(random.random() * len(onward))]
            walls[r, c] = walls[(r + row) // 2, (c + column) // 2] = False
            trail.append((r, c))
        else:
            trail.pop()
    return np.asarray(walls & (random.random(shape) > random.uniform(0.05, 0.2)))


def _evenly(random: Random, walls: Array) -> Array:
    return random.random(walls.shape) < HIDDEN_SHARE


def _mostly_walls(random: Random, walls: Array) -> Array:
    return np.asarray(random.random(walls.shape) < HIDDEN_SHARE * np.where(walls, 1.6, 0.75))


def _in_blocks(random: Random, walls: Array) -> Array:
    hidden, left = np.zeros(walls.shape, bool), HIDDEN_SHARE * walls.size
    while left > 0:
        height, width = np.minimum(random.integers(2, 7, 2), np.maximum(np.array(walls.shape) // 2, 1))
        row, column = random.integers(walls.shape[0] - height + 1), random.integers(walls.shape[1] - width + 1)
        block = hidden[row : row + height, column : column + width]
        left -= np.count_nonzero(~block)
        block[:] = True
    return hidden


_FAMILIES = {"scattered": _scattered, "caves": _caves, "corridors": _corridors}
_HIDINGS = {"even": _evenly, "biased": _mostly_walls, "blocks": _in_blocks}


def _chosen(what: str, name: str, ways: Mapping[str, Callable[..., Array]], random: Random) -> Callable[..., Array]:
    if name not in (*ways, MIXED):
        raise ReasonerError(f"{what} must be one of {', '.join(ways)} or {MIXED}, not {name!r}", "bad_option")
    return ways[str(random.choice(list(ways))) if name == MIXED else name]


def true_numbers(grid: Grid) -> list[int]:
    """The four numbers of a maze with no unseen cell, by plain searches."""
    labels, components = grid.patches(grid.flat == OPEN)
    start = grid.ends[0]
    return [grid.known_walls, int((labels == labels[start]).sum()), components, int(grid.open_search[0][start])]


def true_maze(random: Random, family: str, shape: Shape) -> Grid:
    make = _chosen("family", family, _FAMILIES, random)
    while True:
        walls = make(random, shape)
        if len(spots := np.argwhere(~walls)) >= 2:
            start, goal = map(position, random.choice(spots, 2, replace=False).tolist())
            if (grid := Grid(np.where(walls, WALL, OPEN).astype(np.int8), start, goal)).can_connect:
                return grid


def partly_hidden(random: Random, grid: Grid, hiding: str) -> Grid:
    hidden = _chosen("hiding", hiding, _HIDINGS, random)(random, grid.cells == WALL)
    hidden[grid.start] = hidden[grid.goal] = False
    return Grid(np.where(hidden, np.int8(UNSEEN), grid.cells), grid.start, grid.goal)


def generate(
    count: int, *, family: str = "scattered", hiding: str = "even", shape: Shape = (30, 30), seed: int = 0
) -> tuple[list[str], Array]:
    """Mazes with about a fifth of their cells hidden, and the four true numbers of each.

    `family` is scattered, caves, corridors or mixed; `hiding` is even, biased (towards walls), blocks or mixed.
    A square maze is one line of text; any other has a line for each row.
    """
    height, width = position(shape)
    check_size(whole("a maze's height", height, 2), whole("a maze's width", width, 2))
    mazes, answers = [], []
    for number in range(whole("count", count, 0)):
        random = np.random.default_rng([whole("seed", seed, 0), number])
        grid = true_maze(random, family, (height, width))
        mazes.append(as_text(partly_hidden(random, grid, hiding), "" if height == width else "\n"))
        answers.append(true_numbers(grid))
    return mazes, np.array(answers, int).reshape(-1, 4)
