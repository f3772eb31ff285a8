"""Questions that count a maze's routes, cells or walls to remove."""

import pytest

import reasoner

OPEN = "S...\n.#..\n...T\n#.##\n"
PARTED = "S.##.\n..##.\n.###T\n###..\n.##..\n"


@pytest.mark.parametrize(
    ("maze", "question", "answer"),
    [
        (OPEN, "Count the shortest routes from S to T.", "4"),
        (OPEN, "In how many ways can one walk from S to T with the fewest moves?", "4"),
        (OPEN, "Is there more than one shortest path?", "yes"),
        (PARTED, "How many shortest paths are there?", "0"),
        (PARTED, "What is the size of the largest region?", "7"),
        (PARTED, "How many cells are in the smallest open region?", "1"),
        (PARTED, "How many walls must be removed to get from S to T?", "2"),
        (PARTED, "If you remove one wall, can you reach T?", "no"),
        ("S#T\n.#.\n", "If you remove one wall, can you reach T?", "yes"),
        (OPEN, "How many cells are 3 moves from S?", "3"),
        (OPEN, "Not counting S, how many cells can be reached within 2 steps?", "4"),
        (OPEN, "How far is the farthest cell from S?", "5"),
        (OPEN, "How many open cells are in the bottom row?", "1"),
        (PARTED, "How many open cells are there, not counting T?", "12"),
        (PARTED, "Some cells are cut off from S. How many?", "8"),
        (PARTED, "Are S and T in different regions?", "yes"),
        (OPEN, "Find the shortest path. How many cells does it pass through, both ends included?", "6"),
        (OPEN, "A mouse starts at S and moves up, down, left or right. How many cells can it reach?", "12"),
        (PARTED, "Give the length of the shortest path, or -1 if there is none.", "-1"),
        (OPEN, "Give the length of the shortest path, or -1 if there is none.", "5"),
        (OPEN, "Is the cell (1, 1) a wall?", "yes"),
        (OPEN, "Is the cell (1, 1) a wall? Rows and columns are numbered from 1.", "no"),
        (OPEN, "Give the position of T (1-indexed).", "(3, 4)"),
        (OPEN, "Give the position of T, where the top-left cell is (1, 1).", "(3, 4)"),
        (OPEN, "Is the shortest path unique?", "no"),
        (OPEN, "The wall in row 1, column 1 is removed. How many shortest paths are there?", "10"),
        (OPEN, "If the cell (0, 1) is turned into a wall, how many shortest paths are there?", "1"),
        (PARTED, "Ignoring the walls, what is the Manhattan distance from S to T?", "6"),
        (PARTED, "How long is the shortest path? (A) 6 moves (B) 8 moves (C) There is no path", "C"),
        (OPEN, "How long is the shortest path? (A) 5 moves (B) 7 moves (C) There is no path", "A"),
        (OPEN, "Give the position of T, counting from 1.", "(3, 4)"),
        (OPEN, "Is there an open cell that you cannot get to from S?", "no"),
        ('["S.#", "..T"] ', "How long is the shortest path?", "3"),
        ("Row 1: S.#\nRow 2: ..T\n", "How long is the shortest path?", "3"),
        ("S.X\nX.E\n", "X is a wall. How many steps is it from S to E?", "3"),
        ("0 0 1\n1 0 0\n", "1 is a wall. How many steps from the top left to the bottom right?", "3"),
    ],
)
def test_a_count(maze, question, answer):
    assert reasoner.ask(maze + question).answer == answer


@pytest.mark.parametrize(
    ("maze", "question"),
    [
        (OPEN, "Give the position of T as (x, y)."),
        (OPEN, "How many cells are between 2 and 4 steps from S?"),
        (PARTED, "How many cells are not in the largest region?"),
        (PARTED, "Some cells cannot reach T. How many?"),
        (OPEN, "Is the path unique?"),
        (OPEN, "How many walls are there? Then the wall at (1, 1) is removed. How many shortest paths are there?"),
        (OPEN, "Is the cell below the start open?"),
        (OPEN, "The wall in row 2, column 2 is removed. How many shortest paths are there?"),
        (OPEN, "If the cell (0, 0) is turned into a wall, can T be reached?"),
        (PARTED, "Ignoring the walls, how long is the shortest path?"),
        (OPEN, "How many routes lead from S to T?"),
        (OPEN, "How many cells can be reached within 2 steps?"),
        (OPEN, "How many cells are used by the shortest path?"),
        (PARTED, "How many walls are in the largest region?"),
        (PARTED, "How many cells are in the largest region, not counting S?"),
        (PARTED, "If you remove one wall, how long is the shortest path?"),
        (PARTED, "How many walls must be removed to get from S to T in at most 6 steps?"),
        ("0 0 1\n1 0 0\n", "How many steps from the top left to the bottom right of this maze?"),
        ("0 0 1\n1 0 0\n", "0 is a wall. How many walls does the maze have?"),
    ],
)
def test_a_count_that_is_open_to_doubt_or_out_of_reach(maze, question):
    with pytest.raises(reasoner.QuestionError):
        reasoner.ask(maze + question)
