"""Modelling beside CPMpy on OR-Tools, z3 by hand, and ProbLog. Each side builds its model, and has one worker.

`python -m benchmarks.modelling` prints the processor seconds behind each ratio.
"""

from __future__ import annotations

import itertools
import os
import random
import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import numpy as np

import reasoner
from reasoner.facts import AllDifferent, Chance, Circuit, Count, Greatest, Least, NoOverlap

from .timing import QUICK

Pair = tuple[Callable[[], Any], Callable[[], Any]]


def _by_cpmpy(constraints: list[Any], least: Any = None) -> Any:
    import cpmpy

    model = cpmpy.Model(constraints) if least is None else cpmpy.Model(constraints, minimize=least)
    return model.solve("ortools", num_workers=1) and (least is None or model.objective_value())


def knapsack(seed: int) -> Pair:
    import cpmpy

    weights, worths = np.random.default_rng(seed).integers(1, 100, (2, 100))
    room = int(weights.sum()) // 3

    def ours() -> Any:
        take = reasoner.booleans("take", shape=100)
        return reasoner.solve([take @ weights <= room], Greatest(take @ worths))[take] @ worths

    def peer() -> Any:
        take = cpmpy.boolvar(shape=100)
        _by_cpmpy([cpmpy.sum(take * weights) <= room], -cpmpy.sum(take * worths))
        return take.value() @ worths

    return ours, peer


def golomb(seed: int, size: int = 6 if QUICK else 8) -> Pair:
    import cpmpy

    def rules(marks: Any, different: Any) -> list[Any]:
        gaps = [marks[j] - marks[i] for i, j in itertools.combinations(range(size), 2)]
        return [marks[0] == 0, marks[:-1] < marks[1:], different(gaps), gaps[0] < gaps[-1]]

    def ours() -> Any:
        marks = reasoner.integers("marks", 0, size * size, shape=size)
        return reasoner.solve(rules(marks, AllDifferent), Least(marks[-1]), timeout=None)[marks][-1]

    def peer() -> Any:
        marks = cpmpy.intvar(0, size * size, shape=size)
        return _by_cpmpy(rules(marks, cpmpy.AllDifferent), marks[-1])

    return ours, peer


def job_shop(seed: int, jobs: int = 10, machines: int = 5) -> Pair:
    import cpmpy

    rng = np.random.default_rng(seed)
    spans, where = rng.integers(1, 100, (jobs, machines)), np.array([rng.permutation(machines) for _ in range(jobs)])

    def rules(start: Any, apart: Any) -> list[Any]:
        in_order = start[:, :-1] + spans[:, :-1] <= start[:, 1:]
        return [in_order, *(apart(start[where == one], spans[where == one]) for one in range(machines))]

    def ours() -> Any:
        start = reasoner.integers("start", 0, int(spans.sum()), shape=spans.shape)
        result = reasoner.solve(rules(start, NoOverlap), Least((start + spans)[:, -1].max()), timeout=None)
        return (result[start] + spans).max()

    def peer() -> Any:
        start = cpmpy.intvar(0, int(spans.sum()), shape=spans.shape)
        return _by_cpmpy(rules(start, cpmpy.NoOverlap), cpmpy.max((start + spans)[:, -1]))

    return ours, peer


def colouring(seed: int, nodes: int = 50) -> Pair:
    import cpmpy

    rng = random.Random(seed)
    edges = [pair for pair in itertools.combinations(range(nodes), 2) if rng.random() < 0.2]

    def ours() -> Any:
        colour = reasoner.integers("colour", 1, 10, shape=nodes)
        result = reasoner.solve([colour[a] != colour[b] for a, b in edges], Least(colour.max()), timeout=None)
        return result[colour].max()

    def peer() -> Any:
        colour = cpmpy.intvar(1, 10, shape=nodes)
        return _by_cpmpy([colour[a] != colour[b] for a, b in edges], cpmpy.max(colour))

    return ours, peer


def _peaceful(rows: Any, different: Any) -> list[Any]:
    return [different(rows + slope * np.arange(len(rows))) for slope in (0, 1, -1)]


def queens(seed: int, size: int = 20 if QUICK else 80) -> Pair:
    """With no query we also find a second placing, to say that there are several."""
    import cpmpy

    def ours() -> Any:
        rows = reasoner.integers("rows", 1, size, shape=size)
        return len(set(reasoner.solve(_peaceful(rows, AllDifferent), timeout=None)[rows]))

    def peer() -> Any:
        _by_cpmpy(_peaceful(rows := cpmpy.intvar(1, size, shape=size), cpmpy.AllDifferent))
        return len(set(rows.value()))

    return ours, peer


def counting_queens(seed: int, size: int = 9) -> Pair:
    import cpmpy

    def ours() -> Any:
        rows = reasoner.integers("rows", 1, size, shape=size)
        return reasoner.solve(_peaceful(rows, AllDifferent), Count(rows)).value

    def peer() -> Any:
        return cpmpy.Model(_peaceful(cpmpy.intvar(1, size, shape=size), cpmpy.AllDifferent)).solveAll(
            "ortools", num_workers=1
        )

    return ours, peer


def tour(seed: int, size: int = 12) -> Pair:
    import cpmpy

    places = np.random.default_rng(seed).uniform(0, 100, (size, 2))
    distances = np.linalg.norm(places[:, None] - places, axis=2).round().astype(int)

    def ours() -> Any:
        after, table = reasoner.integers("after", 0, size - 1, shape=size), reasoner.array(distances)
        result = reasoner.solve([Circuit(after)], Least(sum(table[city][after[city]] for city in range(size))))
        return distances[range(size), result[after]].sum()

    def peer() -> Any:
        after, table = cpmpy.intvar(0, size - 1, shape=size), cpmpy.cpm_array(distances)
        return _by_cpmpy([cpmpy.Circuit(after)], sum(table[city][after[city]] for city in range(size)))

    return ours, peer


def sudoku_uniqueness(seed: int) -> Pair:
    """Ten puzzles of 30 to 39 clues from one grid: has each one solution?"""
    import cpmpy

    rng = np.random.default_rng(seed)
    grid = rng.permutation(9)[[[(3 * row + row // 3 + column) % 9 for column in range(9)] for row in range(9)]] + 1
    puzzles = [rng.permutation(81).reshape(9, 9) < clues for clues in range(30, 40)]

    def rules(x: Any, different: Any) -> list[Any]:
        boxes = [x[top : top + 3, left : left + 3] for top in (0, 3, 6) for left in (0, 3, 6)]
        return list(map(different, [*x, *x.T, *boxes]))

    def ours() -> Any:
        x = reasoner.integers("x", 1, 9, shape=(9, 9))
        model = reasoner.Model(rules(x, AllDifferent))
        return [model.solve(x, given=x[shown] == grid[shown]).status == "UNIQUE" for shown in puzzles]

    def peer() -> Any:
        fixed = rules(x := cpmpy.intvar(1, 9, shape=(9, 9)), cpmpy.AllDifferent)
        models = (cpmpy.Model(fixed, x[shown] == grid[shown]) for shown in puzzles)
        return [model.solveAll("ortools", solution_limit=2, num_workers=1) == 1 for model in models]

    return ours, peer


class _Configurator:
    """200 options in 40 groups of which one each is chosen, with 300 rules that one planted choice keeps."""

    def __init__(self, seed: int) -> None:
        rng = random.Random(seed)
        self.groups = [range(first, first + 5) for first in range(0, 200, 5)]
        planted = [rng.choice(group) for group in self.groups]
        self.clicks, self.asked = planted[:8], planted[20]
        self.excludes: list[list[int]] = []
        self.needs: list[list[int]] = []
        while len(self.excludes) + len(self.needs) < 300:
            a, b, c = options = rng.sample(range(200), 3)
            if rng.random() < 0.5 and not {a, b} <= {*planted}:
                self.excludes.append([a, b])
            elif a not in planted or {b, c} & {*planted}:
                self.needs.append(options)

    def our_model(self) -> tuple[Any, Any]:
        on = reasoner.booleans("on", shape=200)
        rules = [~(on[a] & on[b]) for a, b in self.excludes] + [on[a].implies(on[b] | on[c]) for a, b, c in self.needs]
        return reasoner.Model([on.reshape(40, 5).sum(axis=1) == 1, rules]), on

    def z3_model(self) -> tuple[Any, Any]:
        import z3

        on, solver = [z3.Bool(f"on{at}") for at in range(200)], z3.Solver()
        solver.add([z3.PbEq([(on[at], 1) for at in group], 1) for group in self.groups])
        solver.add([z3.Not(z3.And(on[a], on[b])) for a, b in self.excludes])
        solver.add([z3.Implies(on[a], z3.Or(on[b], on[c])) for a, b, c in self.needs])
        return solver, on

    def our_what_if(self, model: Any, on: Any) -> Any:
        return model.solve(on[self.asked], given=[on[at] for at in self.clicks]).status == "UNIQUE"

    def z3_what_if(self, solver: Any, on: Any) -> Any:
        import z3

        clicks = [on[at] for at in self.clicks]
        return solver.check(*clicks, on[self.asked]) != solver.check(*clicks, z3.Not(on[self.asked]))

    def our_forced(self, model: Any, on: Any) -> Any:
        return sum(len(left) == 1 for left in model.possible(given=[on[at] for at in self.clicks]).values())

    def z3_forced(self, solver: Any, on: Any) -> Any:
        return len(solver.consequences([on[at] for at in self.clicks], on)[1])


def _configured(question: str, is_warm: bool, seed: int) -> Pair:
    shop = _Configurator(seed)
    ours, peer = (cache(build) if is_warm else build for build in (shop.our_model, shop.z3_model))
    return lambda: getattr(shop, f"our_{question}")(*ours()), lambda: getattr(shop, f"z3_{question}")(*peer())


def _network(size: int, most_states: int, seed: int) -> Pair:
    """Each node has two earlier ones for parents. The last two are observed, and the first is asked for."""
    rng = np.random.default_rng(seed)
    states = rng.integers(2, most_states + 1, size).tolist()
    parents = [sorted(rng.choice(node, min(node, 2), replace=False).tolist()) for node in range(size)]
    # In thousandths, so that no row adds up to more than 1 for ProbLog.
    shapes = [[states[parent] for parent in own] for own in parents]
    tables = [
        (rng.multinomial(1000 - n, rng.dirichlet([1] * n, shape)) + 1) / 1000
        for n, shape in zip(states, shapes, strict=True)
    ]

    def ours() -> Any:
        nodes = [Chance(f"n{at}", tables[at], given=[f"n{one}" for one in parents[at]]) for at in range(size)]
        return round(reasoner.solve([*nodes, f"n{size - 1} = 0", f"n{size - 2} = 1"], "n0").distribution[0], 6)

    def peer() -> Any:
        from problog import get_evaluatable
        from problog.program import PrologString

        lines = [f"evidence(n{size - 1}(0)).", f"evidence(n{size - 2}(1)).", "query(n0(0))."]
        for at, table in enumerate(tables):
            for case in np.ndindex(table.shape[:-1]):
                body = ", ".join(f"n{parent}({value})" for parent, value in zip(parents[at], case, strict=True))
                head = "; ".join(f"{share}::n{at}({value})" for value, share in enumerate(table[case]))
                lines.append(f"{head} :- {body}." if body else f"{head}.")
        (chance,) = get_evaluatable().create_from(PrologString("\n".join(lines))).evaluate().values()
        return round(chance, 6)

    return ours, peer


CLASSIC = {one.__name__: one for one in (knapsack, golomb, job_shop, colouring, queens, counting_queens, tour)}
OTHERS: dict[str, Callable[[int], Pair]] = {
    "sudoku_uniqueness": sudoku_uniqueness,
    "what_if": partial(_configured, "what_if", False),
    "what_if_once_built": partial(_configured, "what_if", True),
    "forced_values": partial(_configured, "forced", False),
    "forced_values_once_built": partial(_configured, "forced", True),
    "network_20": partial(_network, 6 if QUICK else 20, 2),
    "network_40": partial(_network, 8 if QUICK else 40, 2),
}
SEEDS = range(1 if QUICK else 3)


def _seconds(work: Callable[[], Any]) -> float:
    """Processor time, so that other load counts for little; with that of the compiler that ProbLog starts."""

    def clock() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    start = clock()
    work()
    return clock() - start


def _medians(*sides: Callable[[], Any]) -> list[float]:
    """Each side's seconds. They take turns."""
    rounds = [[*map(_seconds, sides)] for _ in range(1 if QUICK else 3)]
    return [*map(statistics.median, zip(*rounds, strict=True))]


def _timed(name: str, seed: int) -> list[float]:
    """Our seconds and the peer's, once both are warm and have given the same answer."""
    ours, peer = (CLASSIC | OTHERS)[name](seed)
    assert ours() == peer(), name
    return _medians(ours, peer)


def over_peer(name: str) -> float:
    """Our time over the peer's: the geometric mean over the instances."""
    return statistics.geometric_mean(mine / theirs for mine, theirs in (_timed(name, seed) for seed in SEEDS))


class Modelling:
    timeout = 600

    def setup_cache(self) -> dict[str, float]:
        return {name: over_peer(name) for name in CLASSIC | OTHERS}

    def track_over_peer(self, ratios: dict[str, float], name: str) -> float:
        return ratios[name]

    track_over_peer.params = ([*CLASSIC, *OTHERS],)

    def track_classic_problems_over_cpmpy(self, ratios: dict[str, float]) -> float:
        return statistics.geometric_mean(ratios[name] for name in CLASSIC)


class WideNetworks:
    """Up to six states a node."""

    params = ([20, 40],)

    def setup(self, size: int) -> None:
        self.networks = [_network(size, 6, seed)[0] for seed in SEEDS]
        self.networks[0]()

    def track_seconds(self, size: int) -> float:
        return statistics.geometric_mean(_medians(*self.networks))

    def track_over_problog_at_most(self, size: int) -> float:
        """On one network. ProbLog is stopped after ten seconds, with the time that it has had."""
        from problog.util import start_timer, stop_timer

        ours, peer = _network(size, 6, 0)

        def stopped() -> None:
            with suppress(KeyboardInterrupt):  # as its timer raises
                start_timer(1 if QUICK else 10)
                peer()
            stop_timer()

        return _medians(ours)[0] / _seconds(stopped)

    def peakmem_solving(self, size: int) -> None:
        for ours in self.networks:
            ours()


if __name__ == "__main__":
    import sys

    for problem in sys.argv[1:] or CLASSIC | OTHERS:
        for instance in SEEDS:
            mine, theirs = _timed(problem, instance)
            print(f"{problem:26} {instance} {mine:9.4f} s {theirs:9.4f} s {mine / theirs:7.3f}", flush=True)
