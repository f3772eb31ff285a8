"""The maze engine against a plain search of every filling."""

import itertools
import math
import multiprocessing
import os
import pickle
import random
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sympy

import reasoner
from reasoner import Source, solve
from reasoner.adapters import maze
from reasoner.facts import Cell, Connected, Estimate, Maze, dumps, loads

NAMES = ("obstacles", "reachable", "components", "path")


def measured(rows):
    free = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row) if mark != "#"}

    def steps_from(start):
        steps, queue = {start: 0}, [start]
        for r, c in queue:
            for cell in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
                if cell in free and cell not in steps:
                    steps[cell] = steps[r, c] + 1
                    queue.append(cell)
        return steps

    start, goal = (next(cell for cell in free if free[cell] == mark) for mark in "ST")
    left, components, steps = set(free), 0, steps_from(start)
    while left:
        left -= steps_from(left.pop()).keys()
        components += 1
    return dict(zip(NAMES, ("".join(rows).count("#"), len(steps), components, steps.get(goal)), strict=True))


def every_filling(rows, chance):
    template = "\n".join(rows).replace("?", "{}")
    for marks in itertools.product(".#", repeat=template.count("{}")):
        weight = chance ** marks.count("#") * (1 - chance) ** marks.count(".")
        yield marks, measured(template.format(*marks).split()), weight


def random_rows(seed, unseen, height=None, width=None, walls=0.3):
    rng = random.Random(seed)
    height, width = height or rng.randint(1, 5), width or rng.randint(3, 7)
    marks = ["#" if rng.random() < walls else "." for _ in range(height * width)]
    for at, mark in zip(rng.sample(range(len(marks)), len(marks)), "ST" + "?" * unseen, strict=False):
        marks[at] = mark
    return ["".join(marks[at : at + width]) for at in range(0, len(marks), width)]


CONDITIONS = {
    "connected": lambda m: m["path"] is not None,
    "obstacles >= 0": lambda m: True,
    "not connected": lambda m: m["path"] is None,
    "path <= 4": lambda m: m["path"] is not None and m["path"] <= 4,
    "not connected or path > 3": lambda m: m["path"] is None or m["path"] > 3,
    "obstacles = 6": lambda m: m["obstacles"] == 6,
    "connected and obstacles/10 + components/10 > 0.6": lambda m: m["path"] and m["obstacles"] + m["components"] > 6,
}


@pytest.fixture(params=["enumerated", "sampled"])
def method(request, monkeypatch):
    if request.param == "sampled":
        monkeypatch.setattr("reasoner.engines.mazes.fillings.MOST_ENUMERATED", 1)
    return request.param


@pytest.mark.parametrize("condition", CONDITIONS)
def test_verdicts_bounds_and_distributions_match_enumeration(condition, method, monkeypatch):
    monkeypatch.setattr("reasoner.engines.mazes.sampling._MOST_STALLS", 0)
    monkeypatch.setattr("reasoner.engines.mazes.fillings._MOST_DRAWS", 2**16)
    monkeypatch.setattr("reasoner.engines.mazes.fillings._MOST_POPULATION", 128)
    for seed in range(12):
        rows = random_rows(seed, seed % 7)
        worlds = [(found, weight) for _, found, weight in every_filling(rows, 0.4) if CONDITIONS[condition](found)]
        for name in NAMES:
            weights = defaultdict(float)
            for found, weight in worlds:
                if found[name] is not None:
                    weights[found[name]] += weight
            result = solve([*maze.facts(rows, chance=0.4, connected=False), condition], name)
            if not weights:
                assert result.status == "CONFLICT" or (method == "sampled" and result.status == "UNKNOWN")
                continue
            total = sum(weights.values())
            if method == "enumerated" or len(weights) > 1:
                assert result.status == ("UNIQUE" if len(weights) == 1 else "ESTIMATE")
            if result.status == "ESTIMATE":
                assert result.bounds.start <= min(weights) and max(weights) <= result.bounds.end
            tolerance = 1e-9 if method == "enumerated" else 0.04 if total > 0.04 else 0.2
            assert set(result.distribution) <= set(map(sympy.Integer, weights))
            for value, weight in weights.items():
                assert result.distribution.get(value, 0) == pytest.approx(weight / total, abs=tolerance)
            assert math.exp(result.log_evidence) == pytest.approx(total, abs=tolerance)


@pytest.mark.parametrize(("height", "width"), [(30, 30), (3, 70), (45, 9)])
def test_sampled_fillings_have_the_numbers_they_were_kept_for(height, width):
    facts = maze.facts(random_rows(1, height * width // 4, height, width, walls=0.15), chance=0.3)
    typical = measured(maze.fillings(solve(facts))[0].split())
    for name, value in typical.items():
        fillings = maze.fillings(solve([*facts, f"{name} >= {value}", f"{name} <= {value + 3}"]), 20)
        assert len(set(fillings)) == 20
        assert all(value <= measured(filling.split())[name] <= value + 3 for filling in fillings)


def test_posteriors_and_the_cell_worth_a_look(method):
    rows = ["S?.?", ".#?.", "?..T", "#?#."]
    worlds = [(marks, found, weight) for marks, found, weight in every_filling(rows, 0.3) if found["path"]]
    weights = np.array([weight for *_, weight in worlds]) / sum(weight for *_, weight in worlds)
    walls = np.array([[mark == "#" for mark in marks] for marks, *_ in worlds])
    reach = np.array([found["reachable"] for _, found, _ in worlds])
    shares = weights @ walls
    explained = ((weights * (reach - weights @ reach)) @ walls) ** 2 / (shares * (1 - shares))

    result = solve(maze.facts(rows, chance=0.3), "reachable")
    assert [chances["wall"] for chances in result.posteriors.values()] == pytest.approx(shares, abs=0.015)
    assert f"({result.suggestion.row}, {result.suggestion.column})" == list(result.posteriors)[explained.argmax()]


def test_each_loss_has_its_own_best_estimate():
    facts = maze.facts(["ST?" + "." * 40], chance=0.3)
    best = [solve(facts, Estimate("reachable", loss)).value for loss in ("percentage", "absolute", "squared")]
    assert best == [2, 43, pytest.approx(0.3 * 2 + 0.7 * 43)]


def test_the_sampling_error_is_the_spread_over_seeds():
    facts = maze.facts(random_rows(2, 40, 10, 10, walls=0.2), chance=0.3)
    results = [solve(facts, Estimate("reachable"), seed=seed) for seed in range(20)]
    spread = np.std([float(result.value) for result in results], ddof=1)
    assert 0.6 < spread / np.mean([result.sampling_error for result in results]) < 1.6


def test_a_corridor_of_forty_unseen_cells():
    corridor = ["S" + "?" * 40 + "T"]
    result = solve(maze.facts(corridor, chance=0.5))
    assert (result.status, result.value) == ("UNIQUE", (0, 42, 1, 41))
    chance = solve(maze.facts(corridor, chance=0.5, connected=False), Estimate("connected"))
    assert float(chance.value) == pytest.approx(0.5**40, rel=1e-9, abs=0)


def test_two_rare_corridors_keep_their_shares():
    rows = ["S" + "?" * 40 + "T", "." + "#" * 40 + ".", "." + "?" * 39 + ".."]
    result = solve(maze.facts(rows, chance=0.5), "path", timeout=None)
    assert result.distribution[41] == pytest.approx(1 / 3, abs=0.08)
    assert result.log_evidence == pytest.approx(math.log(3 * 0.5**40), abs=0.3)


def test_a_rare_count_of_obstacles():
    rows = ["ST" + "#" * 28, "#" * 30, "?" * 30]
    result = solve([*maze.facts(rows, chance=0.1), "obstacles = 58 + 20"], Estimate("components"), timeout=None)
    # Ten open cells among thirty make 10 * 21 / 30 runs on average.
    assert float(result.value) == pytest.approx(1 + 7, abs=0.15)
    assert result.log_evidence == pytest.approx(math.log(math.comb(30, 20) * 0.1**20 * 0.9**10), abs=0.8)


def test_the_separating_walls_are_a_minimal_conflict():
    parted = [facts for seed in range(60) if solve(facts := maze.facts(random_rows(seed, 2, walls=0.5))).value is None]
    assert len(parted) > 10
    for facts in parted:
        result = solve(facts, "obstacles")
        grid, *clash = result.conflict
        assert solve(result.conflict, "obstacles").status == "CONFLICT"
        for spared in clash:
            assert solve([grid, *(fact for fact in clash if fact is not spared)], "obstacles").status == "UNIQUE"
        assert solve([fact for fact in facts if fact not in result.repair], "obstacles").status != "CONFLICT"


def test_the_repair_takes_the_least_trusted_wall():
    doubtful = Cell(2, 1, "wall", source=Source(confidence=0.6))
    facts = [Maze(3, 3, (0, 0), (0, 2)), Cell(0, 1, "wall"), Cell(1, 1, "wall"), doubtful, Connected()]
    assert solve(facts).repair == (doubtful,)


def test_a_formula_that_the_cells_rule_out():
    result = solve([*maze.facts(["S??.T"]), "components < 9", "path <= 3"])
    assert [fact.describe() for fact in result.conflict[1:]] == ["path <= 3"]
    assert "the cells make path 4" in result.explain()


def test_a_look_at_an_unseen_cell():
    facts = maze.facts(["S?T", "..."])
    assert [solve([*facts, Cell(0, 1, state)], "path").value for state in ("open", "wall")] == [2, 4]
    assert solve([*facts, Cell(0, 1, "open"), Cell(0, 1, "wall")]).conflict == (Cell(0, 1, "open"), Cell(0, 1, "wall"))
    assert solve([*facts, Cell(0, 0, "wall")]).status == "CONFLICT"


def test_chances_come_from_the_known_cells():
    stripes = ["ST" + "." * 18] + ["#" * 20, "#" * 9 + "?" + "#" * 10, "#" * 20, "." * 20, "?" + "." * 19, "." * 20] * 2
    posteriors = solve(maze.facts(stripes)).posteriors
    assert posteriors["(2, 9)"]["wall"] > 0.9 > 0.2 > posteriors["(5, 0)"]["wall"]


def test_results_and_facts_can_be_stored():
    facts = [*maze.facts(random_rows(3, 30, 9, 9, walls=0.1)), Estimate("path", "percentage")]
    result = solve(facts)
    assert loads(dumps(facts)) == facts
    assert pickle.loads(pickle.dumps(result)).to_json() == result.to_json()


def summary(seed):
    result = solve(maze.facts(random_rows(4, 200, 30, 30, walls=0.2)), Estimate("reachable"), seed=seed, timeout=None)
    return float(result.value), maze.fillings(result)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_seed_gives_the_same_samples_on_any_threads_and_in_forks(monkeypatch):
    state, expected = np.random.get_state()[1].copy(), summary(7)
    for threads in (1, 2, 4):
        monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", threads)
        assert summary(7) == expected
    monkeypatch.undo()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(summary, [7] * 4)) == [expected] * 4
    if "fork" in multiprocessing.get_all_start_methods():
        context = multiprocessing.get_context("fork")
        answers = context.Queue()
        worker = context.Process(target=lambda: answers.put(summary(7)))
        worker.start()
        assert answers.get(timeout=120) == expected
        worker.join()
    assert summary(8) != expected
    assert (np.random.get_state()[1] == state).all()


def test_kernels_compile_off_the_clock_where_nothing_is_writable(tmp_path):
    (tmp_path / "__pycache__").touch()
    (tmp_path / "double.py").write_text(
        "from reasoner._runtime.deadline import seconds_left, time_limit\n"
        "from reasoner._runtime.jit import kernel\n"
        "import time\n"
        "@kernel\n"
        "def double(x): return 2 * x\n"
        "with time_limit(1000):\n"
        "    start = time.monotonic()\n"
        "    print(double(21), 1000 - seconds_left() < (time.monotonic() - start) / 2, double.stats.cache_path)\n"
    )
    nowhere = str(tmp_path / "__pycache__" / "nowhere")
    environment = {**os.environ, "HOME": nowhere, "XDG_CACHE_HOME": nowhere, "NUMBA_CACHE_DIR": nowhere}
    run = subprocess.run([sys.executable, tmp_path / "double.py"], env=environment, capture_output=True, text=True)
    assert run.stdout.split() == ["42", "True", "None"], run.stderr


def test_running_out_of_time_is_unknown():
    rows = ["S" + "?" * 400 + "T", "." + "#" * 400 + ".", "." + "?" * 400 + "."]
    assert solve(maze.facts(rows, chance=0.5), "path", timeout=0.05).status == "UNKNOWN"


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Maze(2, 2, (0, 0), (2, 0)), r"goal \(2, 0\) is outside"),
        (lambda: Maze(3000, 2000, (0, 0), (1, 1)), "too large"),
        (lambda: Cell(0, -1, "wall"), "whole number"),
        (lambda: Cell(0, 0, "unseen", 1.5), "from 0 to 1"),
        (lambda: Cell(0, 0, "wall", 0.5), "was seen"),
        (lambda: solve([Cell(0, 0, "wall")]), "one Maze"),
        (lambda: solve([*maze.facts(["S?T"]), Cell(5, 5, "wall")]), "outside"),
        (lambda: solve(maze.facts(["S?T"]), "walls"), 'not "walls"'),
    ],
)
def test_bad_facts(attempt, message):
    with pytest.raises(reasoner.FactError, match=message):
        attempt()
