"""Polynomial verdicts against sympy and z3, and graph pictures against Tesseract."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable

import numpy as np
import sympy
import z3

import reasoner
from reasoner.adapters.plane.graph_problems import generate
from reasoner.facts import Polynomial, Roots, Stroke

from .timing import median_seconds, ratio, tesseract_ratio

REPEAT = 41


def _varied(work: Callable[[int], object]) -> Callable[[], object]:
    """Other numbers at each call, so that nobody answers from a cache."""
    numbers = itertools.count(1)
    return lambda: work(next(numbers))


def our_linear(k: int) -> None:
    facts = [Polynomial("p", 3), Roots("p", [-2, -1, k]), f"p(0) = {4 * k}"]
    assert reasoner.solve(facts, "p(1)").value == 12 * (k - 1)


def sympy_linear(k: int) -> None:
    x, *row = sympy.symbols("x c:4", real=True)
    p = sum(coefficient * x**power for power, coefficient in enumerate(row))
    solved = sympy.solve([*(p.subs(x, root) for root in (-2, -1, k)), p.subs(x, 0) - 4 * k], row)
    assert p.subs(solved).subs(x, 1) == 12 * (k - 1)


def z3_linear(k: int) -> None:
    """A verdict takes two checks: for a world, and for one with another value."""
    row = z3.Reals("c0 c1 c2 c3")

    def p(x: int) -> z3.ArithRef:
        return sum(coefficient * x**power for power, coefficient in enumerate(row))

    solver = z3.Solver()
    solver.add(row[3] != 0, p(-2) == 0, p(-1) == 0, p(k) == 0, p(0) == 4 * k)
    assert solver.check() == z3.sat
    solver.add(p(1) != solver.model().eval(p(1)))
    assert solver.check() == z3.unsat


def our_nonlinear(k: int) -> None:
    facts = [Polynomial("p", 3), "leading(p) = 1", Roots("p", ["a", "a + 2", "a + 4"])]
    assert reasoner.solve([*facts, f"p(0) = {k * (k + 2) * (k + 4)}"], "a").value == -k - 4


def sympy_nonlinear(k: int) -> None:
    """Given the product form, which leaves it one equation."""
    x, a = sympy.symbols("x a", real=True)
    p = (x - a) * (x - a - 2) * (x - a - 4)
    assert sympy.solve(p.subs(x, 0) - k * (k + 2) * (k + 4), a) == [-k - 4]


def fit(samples: int) -> None:
    x = np.linspace(-3, 4, samples)
    stroke = Stroke("p", np.column_stack([x, (x + 2) * (x - 1) * (x - 3) / 2]), (0.1, 0.2))
    assert reasoner.solve([stroke], "p(5)").value == 28


def interpolate(degree: int) -> None:
    facts = [Polynomial("p", degree), Roots("p", range(1, degree + 1)), "leading(p) = 1"]
    assert abs(reasoner.solve(facts, "p(0)").value) == math.factorial(degree)


class Polynomials:
    def time_linear(self) -> None:
        our_linear(3)

    def time_nonlinear(self) -> None:
        our_nonlinear(1)

    def track_linear_over_sympy(self) -> float:
        return ratio(_varied(our_linear), _varied(sympy_linear), REPEAT)

    def track_linear_over_z3(self) -> float:
        return ratio(_varied(our_linear), _varied(z3_linear), REPEAT)

    def track_nonlinear_over_sympy(self) -> float:
        return ratio(_varied(our_nonlinear), _varied(sympy_nonlinear), REPEAT)

    def track_growth_at_ten_times_the_degree(self) -> float:
        return median_seconds(lambda: interpolate(30)) / median_seconds(lambda: interpolate(3))


class Graphs:
    timeout = 300

    def time_fit(self) -> None:
        fit(160)

    def peakmem_fit(self) -> None:
        fit(160)

    def track_growth_at_ten_times_the_samples(self) -> float:
        return median_seconds(lambda: fit(1600)) / median_seconds(lambda: fit(160))

    def track_picture_over_tesseract(self) -> float:
        return tesseract_ratio(map(generate, range(15)))
