"""A question about a maze, and the maze in its text or its picture, to facts."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from reasoner._runtime.errors import FactError, QuestionError
from reasoner.adapters.english.question import Question
from reasoner.adapters.maze.grids import Position, cells_in, grid_of, rows_of
from reasoner.adapters.maze.questions import Place, Reading, grid_in
from reasoner.adapters.maze.stating import cell_coloured, cell_facts, pictured_facts
from reasoner.facts import Fact, Source
from reasoner.facts.cells import CONNECTED
from reasoner.facts.grid import OPEN, Array, Grid
from reasoner.perception.cells import Cells, read_cells
from reasoner.perception.images import Picture

Marks = dict[str, Position | None]


def _with_ends(question: Question, reading: Reading, states: Array, marks: Marks, cells: Cells | None) -> Grid:
    """`marks` has the start and the goal as the maze itself shows them."""

    def located(place: Place) -> Position:
        found = place.cell(states.shape) or marks.get(place.name)
        if found is None and cells is not None:
            found = cell_coloured(cells, place.name)
        if found is None:
            raise question.error("nothing in the maze is marked as", place.span, "missing_cell")
        if found[0] >= states.shape[0] or found[1] >= states.shape[1]:
            size = f"{states.shape[0]} rows and {states.shape[1]} columns"
            raise question.error(f"the maze has {size}, counted from 0, and so no cell", place.span, "missing_cell")
        return found

    def agreed(role: str, places: Iterable[Place], found: Position | None = None) -> Position | None:
        for place in places:
            if found not in (None, found := located(place)):
                raise question.error(f"a maze has one {role}, but a second is given by", place.span)
        return found

    for role, places in reading.named.items():
        marks[role] = agreed(role, places, marks[role] if cells is None else None) or marks[role]
    start, goal = (agreed(role, reading.used[role]) for role in ("start", "goal"))
    for pair in reading.either:
        one, other = pair[::-1] if located(pair[1]) == (start or marks["start"]) or located(pair[0]) == goal else pair
        start, goal = agreed("start", [one], start), agreed("goal", [other], goal)
    start, goal = start or marks["start"], goal or marks["goal"]
    # Where the question has no use for an end, any open cell will do.
    if start is None and reading.quantities <= {"obstacles", "components"} and (states == OPEN).any():
        start = divmod(int(np.argmax(states == OPEN)), states.shape[1])
    if goal is None and not reading.quantities & {"path", CONNECTED}:
        goal = start
    return grid_of(states, start, goal)


def read_maze(question: Question, picture: Picture | None) -> list[Fact]:
    written = grid_in(question)
    if (written is None) == (picture is None):
        problem = "there is no maze" if picture is None else "there is a maze in the question and a picture too"
        raise QuestionError(f"{problem}: give either rows of S T . # ? or a picture of cells", "missing_image")
    reading = Reading(question, written and written.span())
    if picture is not None:
        cells = picture.remembered(read_cells) if reading.shape is None else read_cells(picture, reading.shape)
        marks = {"start": cell_coloured(cells, "green"), "goal": cell_coloured(cells, "red")}
        grid = _with_ends(question, reading, cells.states, marks, cells)
        return [*pictured_facts(cells, grid, reading.chance), *reading.stated, *reading.queries]
    assert written is not None
    try:
        states, start, goal = cells_in(rows_of(written[0].replace("/", "\n"), reading.shape and reading.shape[1]))
        if reading.shape not in (None, states.shape):
            raise FactError(f"the maze has {states.shape[0]} rows and {states.shape[1]} columns, not the size stated")
    except FactError as error:
        raise QuestionError(str(error), "bad_maze", span=written.span()) from None
    grid = _with_ends(question, reading, states, {"start": start, "goal": goal}, None)
    return [*cell_facts(grid, reading.chance, Source(span=written.span())), *reading.stated, *reading.queries]
