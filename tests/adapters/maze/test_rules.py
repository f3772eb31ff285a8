"""A clause that repeats a maze's rules changes nothing, and one that alters them is declined."""

import pytest

import reasoner

MAZE = "S.#.\n..#.\n#...\n#.#T\n\n"
HOW_FAR = "How many steps does the shortest path take?"


@pytest.mark.parametrize(
    "rule",
    [
        "You may move one square north, south, east or west.",
        "Moves are orthogonal.",
        "Diagonal moves are not allowed.",
        "Walls cannot be entered.",
        "Step only between cells that share a side, never onto a wall.",
        "Legend: S start, T target, # wall, . floor",
        "'S' is the start and 'T' is the goal.",
        "Go round the walls (no diagonals).",
    ],
)
def test_a_rule_that_is_repeated(rule):
    assert reasoner.ask(f"{MAZE}{rule}\n{HOW_FAR}").answer == "6"


@pytest.mark.parametrize(
    "rule",
    [
        "You may move one square north, south or east.",
        "You may only move right and down.",
        "Diagonal moves are allowed.",
        "Walls can be entered.",
        "Walls cannot not be entered.",
        "You may move two squares up, down, left or right.",
        "You may move two squares at a time, orthogonally.",
        "Step only between cells that share a corner.",
        "You cannot move through open cells.",
        "Legend: S target, T start",
    ],
)
def test_a_rule_that_is_altered(rule):
    with pytest.raises(reasoner.QuestionError):
        reasoner.ask(f"{MAZE}{rule}\n{HOW_FAR}")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many cells are on the shortest path, both ends included?", "7"),
        ("Not counting S and T, how many cells are on the shortest path?", "5"),
        ("Can the maze be solved in 7 moves?", "yes"),
        ("Can the maze be solved in exactly 7 moves?", "no"),
        ("Can the maze be solved in 5 moves?", "no"),
        ("Each move takes 3 seconds. How many seconds does the fastest trip take?", "18"),
        ("What is the Manhattan distance from S to T?", "6"),
        ("Walk from S to T and then return to S. What is the least number of moves?", "12"),
    ],
)
def test_measures_of_the_shortest_path(question, answer):
    assert reasoner.ask(MAZE + question).answer == answer


@pytest.mark.parametrize(
    "question",
    [
        "How many paths are there?",
        "How many moves are possible from S?",
        "How many cells are between S and T on the shortest path?",
        "How many dots are there?",
        "Each move takes 30 seconds. How many minutes does the fastest trip take?",
        "Each move takes 30 seconds. How many walls are there?",
    ],
)
def test_what_only_sounds_like_one(question):
    with pytest.raises(reasoner.QuestionError):
        reasoner.ask(MAZE + question)
