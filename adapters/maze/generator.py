"""Generated questions about pictured mazes. Their answers come from plain searches of each filling."""

from __future__ import annotations

import itertools
from collections.abc import Callable

import numpy as np

from reasoner._result import Status
from reasoner.adapters.maze.drawing import picture_of
from reasoner.adapters.maze.random_mazes import MIXED, Random, true_maze, true_numbers
from reasoner.adapters.scenes import Example
from reasoner.facts.cells import QUANTITIES
from reasoner.facts.grid import OPEN, UNSEEN, WALL, Grid

_WORDINGS = (
    ("How many obstacles are there?", "Count the walls."),
    ("How many open cells are reachable from the start?", "What is the number of cells that can be reached from S?"),
    ("How many connected components of open cells are there?", "Find the number of separate open regions."),
    ("How long is the shortest path from the start to the goal?", "What is the length of the shortest route?"),
)
_CONNECTED = ("The start and the goal are connected.", "There is a path from the start to the goal.")
_MOST_HIDDEN = 4
# A median is asked for only where no rounding can move it.
_CLEAR_MARGIN = 1e-6

# The maze as shown, what is stated, the number of the quantity asked for, and the answer.
_Problem = tuple[Grid, str, int, str]


def _hiding(random: Random, grid: Grid, count: int) -> Grid:
    cells = grid.cells.copy()
    cells.flat[random.choice(cells.size, count, replace=False)] = UNSEEN
    cells[grid.start] = cells[grid.goal] = OPEN
    return Grid(cells, grid.start, grid.goal)


def _outcomes(grid: Grid, asked: int, chance: float) -> dict[int, float]:
    """The weight of each value over the fillings that connect."""
    found: dict[int, float] = {}
    for states in itertools.product((OPEN, WALL), repeat=len(grid.unseen)):
        numbers = true_numbers(grid.filled(np.ones(len(states), bool), np.array(states)))
        if numbers[-1] >= 0:
            weight = chance ** sum(states) * (1 - chance) ** (len(states) - sum(states))
            found[numbers[asked]] = found.get(numbers[asked], 0) + weight
    return dict(sorted(found.items()))


def _unique(random: Random, grid: Grid) -> _Problem | None:
    asked = int(random.integers(len(QUANTITIES)))
    shown = _hiding(random, grid, _MOST_HIDDEN if asked >= 2 else 0)
    values = list(_outcomes(shown, asked, 0.5))
    return (shown, str(random.choice(_CONNECTED)), asked, str(values[0])) if len(values) == 1 else None


def _estimate(random: Random, grid: Grid) -> _Problem | None:
    asked, chance = int(random.integers(len(QUANTITIES))), int(random.integers(2, 8)) / 10
    shown = _hiding(random, grid, _MOST_HIDDEN)
    outcomes = _outcomes(shown, asked, chance)
    below = np.cumsum(list(outcomes.values())) / sum(outcomes.values())
    if len(outcomes) < 2 or abs(below - 0.5).min() < _CLEAR_MARGIN:
        return None
    stated = f"{random.choice(_CONNECTED)} Each grey cell is a wall with probability {chance}."
    return shown, stated, asked, str(list(outcomes)[np.searchsorted(below, 0.5)])


def _conflict(random: Random, grid: Grid) -> _Problem | None:
    shown = _hiding(random, grid, _MOST_HIDDEN)
    steps = shown.open_search[0].reshape(-1, shown.stride)[1:-1, 1:-1]
    if steps[grid.start] < 2:
        return None
    cells = np.where(steps == random.integers(1, steps[grid.start]), np.int8(WALL), shown.cells)
    asked = int(random.integers(len(QUANTITIES)))
    return Grid(cells, grid.start, grid.goal), str(random.choice(_CONNECTED)), asked, Status.CONFLICT.name


PROBLEMS: dict[Status, Callable[[Random, Grid], _Problem | None]] = {
    Status.UNIQUE: _unique,
    Status.ESTIMATE: _estimate,
    Status.CONFLICT: _conflict,
}


def example(seed: int, verdict: Status) -> Example:
    random, problem = np.random.default_rng([seed % 2**64, list(PROBLEMS).index(verdict)]), None
    while problem is None:
        height, width = random.integers(8, 25, 2).tolist()
        problem = PROBLEMS[verdict](random, true_maze(random, MIXED, (height, width)))
    grid, stated, asked, answer = problem
    marked = bool(random.random() < 0.5)
    places = (
        ["the green cell", "the red cell"] if marked else [f"row {r}, column {c}" for r, c in (grid.start, grid.goal)]
    )
    setting = (
        f"The picture shows a {height} by {width} maze: white is free, black is a wall and grey is unknown. "
        f"The start is at {places[0]} and the goal is at {places[1]}{'' if marked else ', counting from 0'}."
    )
    question = f"{setting} {stated} {random.choice(_WORDINGS[asked])}"
    image = picture_of(grid, random, marked)
    return Example(question=question, image=image, answer=answer, family=f"maze {QUANTITIES[asked]}")
