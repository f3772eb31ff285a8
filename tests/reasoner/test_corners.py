"""Worst cases that are found at a corner, against a grid over the tolerances."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from reasoner import Status, reals, solve
from reasoner.engines import extremes
from reasoner.facts import Greatest, Least, Tolerance

SIZES = reals("size", shape=3)


def formula(rng, depth):
    """A function that takes numbers or variables."""
    if not depth:
        at = rng.randrange(3)
        return lambda x: x[at]
    f, g = formula(rng, depth - 1), formula(rng, rng.randrange(depth))
    forms = [
        lambda x: f(x) + g(x),
        lambda x: f(x) - 2 * g(x),
        lambda x: f(x) * g(x),
        lambda x: f(x) / (g(x) ** 2 + 1),
        lambda x: (f(x) - 1) ** 2,
        lambda x: (1 - f(x)) ** 3,
    ]
    return rng.choice([*forms, lambda x: (x[0] ** 2 + 1) ** 0.5 - f(x)])


class NotAtACorner(Exception):
    pass


def test_a_corner_is_taken_only_where_no_other_point_is_worse(monkeypatch):
    def refuse(*arguments):
        raise NotAtACorner

    monkeypatch.setattr(extremes, "_guessed_and_proved", refuse)
    rng, taken, middle = random.Random(0), [], reals("middle")
    for _ in range(100):
        inner, outer = formula(rng, 2), formula(rng, 2)
        sheet = [(rng.randint(-3, 3), Fraction(1, rng.choice([1, 4, 16]))) for _ in range(3)]
        axes = [np.linspace(float(size - spread), float(size + spread), 5) for size, spread in sheet]
        grid = np.array(list(itertools.product(*axes))).T
        facts = [[Tolerance(x, *row) for x, row in zip(SIZES, sheet, strict=True)], middle == inner(SIZES)]
        if rng.random() < 0.3:
            facts.append(SIZES[0] + SIZES[1] <= (limit := sheet[0][0] + sheet[1][0] + rng.randint(0, 1)))
            grid = grid[:, grid[0] + grid[1] <= limit]
        query, pick = rng.choice([(Least, min), (Greatest, max)])
        try:
            result = solve(facts, query(outer([SIZES[0], SIZES[1], middle])), timeout=2)
        except NotAtACorner:
            taken.append(False)
            continue
        taken.append(True)
        assert float(result.value) == pytest.approx(pick(outer([grid[0], grid[1], inner(grid)]))), facts
    assert 20 < sum(taken) < 90


def test_a_ladder_of_twenty_resistors():
    def ladder(r):
        return r[0] if len(r) == 1 else r[0] + 1 / (1 / r[1] + 1 / ladder(r[2:]))

    parts, stages = reals("r", shape=21), reals("z", shape=11)
    facts = [map(Tolerance, parts, [1000] * 21, [10] * 21), stages[10] == parts[20]]
    facts.append(stages[:-1] == parts[:-1:2] + 1 / (1 / parts[1::2] + 1 / stages[1:]))
    result = solve(facts, stages[0])
    assert result.status is Status.ESTIMATE
    assert result.bounds.args[:2] == tuple(ladder([Fraction(end)] * 21) for end in (990, 1010))


def test_a_worst_case_inside_the_tolerances_is_not_missed():
    result = solve([Tolerance("a", 3, 1), Tolerance("b", 4, 0.5), "c = sqrt(b)*a*(6 - a)"], "c")
    assert float(result.bounds.end) == pytest.approx(9 * math.sqrt(4.5))
