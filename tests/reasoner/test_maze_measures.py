"""`MazeMeasure` against a search of every path."""

import itertools
import random

import pytest

import reasoner
from reasoner import Status, solve
from reasoner.facts import Cell, Greatest, Maze, MazeMeasure, dumps, loads

RING = [Maze(3, 3, (0, 0), (2, 2)), Cell(1, 1, "wall")]


def paths(cells, path):
    """Every path that begins so and visits no cell twice."""
    yield path
    row, column = path[-1]
    for cell in ((row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)):
        if cell in cells and cell not in path:
            yield from paths(cells, [*path, cell])


@pytest.mark.parametrize("seed", range(25))
def test_measures_agree_with_every_path(seed):
    rng = random.Random(seed)
    cells = list(itertools.product(range(rng.randint(1, 3)), range(rng.randint(2, 4))))
    start, goal = rng.sample(cells, 2)
    walls = {cell for cell in cells if rng.random() < 0.4} - {start, goal}
    free = set(cells) - walls
    every = list(paths(free, [start]))
    steps = {path[-1]: len(path) - 1 for path in sorted(every, key=len, reverse=True)}
    sizes = [len({path[-1] for path in paths(free, [cell])}) for cell in free]
    expected = {
        ("routes",): sum(path[-1] == goal and len(path) - 1 == steps[goal] for path in every),
        ("breach",): min(len(walls & {*path}) for path in paths(cells, [start]) if path[-1] == goal),
        ("farthest",): max(steps.values()),
        ("largest region",): max(sizes),
        ("smallest region",): min(sizes),
        ("cells",): len(cells),
        ("cells", "1 <= steps <= 2"): sum(one in (1, 2) for one in steps.values()),
        ("cells", "steps < 0 and wall = 0"): len(free) - len(steps),
        ("cells", "wall = 1 and (row = 0 or column = 1)"): sum(row == 0 or column == 1 for row, column in walls),
    }
    maze = [Maze(cells[-1][0] + 1, cells[-1][1] + 1, start, goal), *(Cell(*cell, "wall") for cell in walls)]
    assert {one: solve([*maze, MazeMeasure("n", *one)], "n").value for one in expected} == expected


def test_routes_are_counted_exactly_past_a_machine_integer():
    assert solve([Maze(41, 41, (0, 0), (40, 40)), MazeMeasure("n", "routes")], "n").value == 107507208733336176461620


def test_a_measure_mixes_with_other_facts():
    facts = loads(dumps([*RING, MazeMeasure("n", "routes")]))
    assert solve([*facts, "k = n*path"], "k").value == 8
    assert solve([*facts, "k <= n"], Greatest("k")).value == 2
    assert [fact.describe() for fact in solve([*facts, "n = 3"], "n").repair] == ["n = 3"]


def test_an_unseen_cell_is_named():
    facts = [*RING, Cell(0, 1, "unseen"), MazeMeasure("n", "routes")]
    assert (solve(facts, "n").status, "(0, 1)" in solve(facts, "n").reason) == (Status.UNKNOWN, True)
    assert solve([*facts, Cell(0, 1, "wall")], "n").value == 1
    in_row = [solve([*facts[:-1], MazeMeasure("n", "cells", f"wall = 1 and row = {row}")], "n") for row in (0, 1)]
    assert [one.answer for one in in_row] == ["UNKNOWN", "1"]


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        (lambda: [MazeMeasure("n", "routes")], "one Maze"),
        (lambda: [*RING, MazeMeasure("path", "routes")], "name"),
        (lambda: [*RING, MazeMeasure("n", "routes", "row = 1")], "cells"),
        (lambda: [*RING, MazeMeasure("n", "cells", "height = 1")], "row, column"),
    ],
)
def test_a_bad_measure(facts, words):
    with pytest.raises(reasoner.FactError, match=words):
        solve(facts(), "n")
