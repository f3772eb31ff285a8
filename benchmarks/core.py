"""The core with no picture: conflicts, growth with size, mixed kinds of fact, and the cost of importing."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys

import reasoner
from reasoner.facts import AllDifferent, Chance, Estimate, Integer, Measured

from .timing import QUICK, median_seconds, ratio

# A puzzle with one solution, and three wrong clues of which none repeats a digit in its row, column or box.
PUZZLE = "003020600900305001001806400008102900700000008006708200002609500800203009005010300"
WRONG_CLUES = ((0, 5), (10, 2), (40, 4))
UNITS = (
    [[9 * row + column for column in range(9)] for row in range(9)]
    + [[9 * row + column for row in range(9)] for column in range(9)]
    + [[9 * (top + i) + left + j for i in range(3) for j in range(3)] for top in (0, 3, 6) for left in (0, 3, 6)]
)


def _clues(wrong: tuple[int, int]) -> list[tuple[int, int]]:
    return [(cell, int(digit)) for cell, digit in enumerate(PUZZLE) if digit != "0"] + [wrong]


def our_conflicts() -> None:
    cells = [f"c{cell}" for cell in range(81)]
    for wrong in WRONG_CLUES:
        rules = [AllDifferent([cells[cell] for cell in unit]) for unit in UNITS]
        clues = [f"{cells[cell]} = {digit}" for cell, digit in _clues(wrong)]
        assert reasoner.solve([Integer(cells, 1, 9), *rules, *clues]).conflict


def cpmpy_conflicts() -> None:
    import cpmpy
    from cpmpy.tools.explain import mus

    for wrong in WRONG_CLUES:
        cells = cpmpy.intvar(1, 9, shape=81)
        rules = [cpmpy.AllDifferent(cells[unit]) for unit in UNITS]
        assert mus(rules + [cells[cell] == digit for cell, digit in _clues(wrong)])


def chain(size: int) -> None:
    facts = [*(f"x{at} + 2*x{at + 1} - x{at + 2} * 3 = {at % 7}" for at in range(size)), "x0 = 1", "x1 = x0"]
    assert reasoner.solve(facts, f"x{size}", timeout=None).status is reasoner.Status.UNIQUE


class Conflicts:
    timeout = 300

    def time_three_sudoku_conflicts(self) -> None:
        our_conflicts()

    def track_sudoku_conflict_over_cpmpy(self) -> float:
        return ratio(our_conflicts, cpmpy_conflicts, repeat=3)


class Growth:
    def peakmem_thousand_equations(self) -> None:
        chain(1000)

    def track_ten_times_the_equations(self) -> float:
        return median_seconds(lambda: chain(1000), repeat=3) / median_seconds(lambda: chain(100))


class Mixes:
    def setup(self) -> None:
        from reasoner.adapters import maze

        self.maze = maze.facts(maze.generate(1, shape=(30, 30))[0][0])
        self.time_maze_chance_and_measurement()

    def time_maze_and_definition(self) -> None:
        assert reasoner.solve([*self.maze, "cost = 2*path"], "cost").value

    def time_maze_chance_and_measurement(self) -> None:
        linked = [Chance("toll", {0: 0.9, 5: 0.1}), Measured("rate", 1.37, 0.02), "cost = rate*path + toll"]
        assert reasoner.solve([*self.maze, *linked], Estimate("cost")).value


def _python(code: str) -> None:
    subprocess.run([sys.executable, "-c", code], check=True)


class Import:
    def timeraw_import(self) -> str:
        return "import reasoner"

    def track_import_over_sympy_and_z3(self) -> float:
        return ratio(lambda: _python("import reasoner"), lambda: _python("import sympy, z3"), repeat=11)


def _processor_seconds(*arguments: str) -> float:
    """Of a new Python process, which finds bytecode as it would after an install."""
    import resource  # not on Windows

    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL, env=environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


COLD_COMMANDS = {
    "distance": ["Find the distance between (0, 0) and (3, 4)."],
    "equation": ["Solve 2x + 3 = 11 for x."],
    "factoring": ["Factor completely: 2x^3 - 18x"],
    "distance, with an option": ["Find the distance between (0, 0) and (3, 4).", "--json"],
}


class ColdQuestion:
    params = tuple(COLD_COMMANDS)
    param_names = ("question",)
    timeout = 240

    def track_command_over_sympy_and_z3(self, question: str) -> float:
        """The median ratio of processor times, taking turns."""
        ours, peer = ("-m", "reasoner", "ask", *COLD_COMMANDS[question]), ("-c", "import sympy, z3")
        _processor_seconds(*ours), _processor_seconds(*peer)
        return statistics.median(
            _processor_seconds(*ours) / _processor_seconds(*peer) for _ in range(1 if QUICK else 15)
        )
