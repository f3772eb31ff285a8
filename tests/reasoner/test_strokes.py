import pickle
import random

import numpy as np
import pytest
import sympy

from reasoner import ReasonerError, Status, solve
from reasoner.facts import Polynomial, Roots, Solutions, Stroke, dumps, loads

X = sympy.Symbol("x")
CUBIC = (X + 2) * (X - 1) * (X - 3) / 2


def drawn(formula, window=(-6, 6, -6, 6), *, wobble=0.0, strays=0, **options):
    """As if traced in a picture 400 pixels square."""
    x = np.linspace(*window[:2], 4000)
    y = sympy.lambdify(X, formula)(x) + 0 * x
    pixel = np.array([window[1] - window[0], window[3] - window[2]]) / 400
    points = np.column_stack([x, y])[(window[2] < y) & (y < window[3])]
    along = np.r_[0, np.cumsum(np.hypot(*(np.diff(points, axis=0) / pixel).T))]
    points = points[np.searchsorted(along, np.linspace(0, along[-1] * 0.999, 150))]
    rng, phase = np.random.default_rng(0), np.linspace(0, 9, 150)
    points += pixel * (rng.normal(0.1, 0.1, points.shape) + wobble * np.column_stack([np.sin(phase), np.cos(phase)]))
    points[40 : 40 + strays, 1] += 60 * pixel[1]
    return Stroke("p", points, 8 * pixel, precision=pixel, **options)


@pytest.mark.parametrize(
    ("formula", "window"),
    [
        ((X + 3) * (X - 2) ** 2 * (X - 5) / 30, (-6, 6, -6, 6)),
        (-2 * (X - 3) * (X + 1) * (X + 3) / 9, (-6, 6, -6, 6)),
        ((X - 500) ** 2 * (X + 200), (-700, 700, -7e7, 7e7)),
        ((X - 2) ** 2 * (X - 3) ** 3, (-5, 5, -120, 24)),
        (-3 * (X - 7) * (X - 8), (5, 10, -9, 3)),
        (X**4, (-3, 3, -1, 6)),
        (X**3 - 1, (-6, 6, -6, 6)),
        (2 * X / 5 + 3, (-6, 6, -6, 6)),
        (sympy.Integer(-2), (-6, 6, -6, 6)),
    ],
    ids=str,
)
def test_the_simplest_polynomial_is_assumed(formula, window):
    result = solve([drawn(formula, window)], "p")
    assert result.status is Status.UNIQUE
    assert sympy.expand(result.value - formula) == 0
    assert {fact.source.kind for fact in result.assumptions} == {"assumed"}


@pytest.mark.parametrize("seed", range(12))
def test_random_parabolas(seed):
    rng = random.Random(seed)
    lead = sympy.Rational(rng.choice([-3, -2, -1, 1, 2, 3]), rng.randint(1, 4))
    formula = lead * (X - rng.randint(-3, 3)) ** 2 + rng.randint(-4, 4)
    assert sympy.expand(solve([drawn(formula)], "p").value - formula) == 0


@pytest.mark.parametrize("damage", [{"wobble": 1.5}, {"strays": 4}])
def test_a_sketch_or_stray_samples_change_nothing(damage):
    assert sympy.expand(solve([drawn(CUBIC, **damage)], "p").value - CUBIC) == 0


def test_where_nothing_stands_out_it_is_an_estimate():
    result = solve([drawn(0.3719 * X**2 + 0.577 * X - 1.37)], "leading(p)")
    assert result.status is Status.ESTIMATE
    assert 0.3719 in result.bounds
    assert float(result.value) == pytest.approx(0.3719, abs=0.01)


def test_without_assumptions():
    assert solve([Polynomial("p", 3), drawn(CUBIC)], "p(2)", assume=False).status is Status.ESTIMATE
    assert solve([drawn(CUBIC)], "leading(p)", assume=False).status is Status.INCOMPLETE


def test_stated_facts_need_no_assumption():
    result = solve([Polynomial("p", 3), Roots("p", [-2, 1, 3]), "p(0) = 3", drawn(CUBIC)], "p(5)")
    assert (result.answer, result.assumptions) == ("28", ())


@pytest.mark.parametrize("degree", [3, None, "least"])
def test_a_root_that_the_curve_lacks_is_a_conflict(degree):
    stroke, root = drawn(CUBIC), Roots("p", [-1])
    result = solve([Polynomial("p", degree), root, stroke], "p(0)")
    assert {stroke, root} <= set(result.conflict)
    assert not any(fact.source.kind == "assumed" for fact in result.conflict)
    assert "off by" in result.explain()


def test_a_clear_curve_of_another_degree_is_a_conflict():
    assert solve([Polynomial("p", 2), drawn(CUBIC)], "p(0)").status is Status.CONFLICT


def test_an_assumed_degree_makes_no_conflict():
    assert solve([drawn(CUBIC), "leading(p) = 5"], "p(0)").status is Status.UNKNOWN


@pytest.mark.parametrize(
    ("unscaled", "query", "answer"),
    [
        ("y", "leading(p)", "INCOMPLETE"),
        ("y", "leading(p) > 0", "yes"),
        ("y", Solutions("x", where="p(x) = 0"), "{-2, 1, 3}"),
        ("xy", "degree(p)", "3"),
        ("xy", "p(0)", "INCOMPLETE"),
    ],
)
def test_an_axis_without_numbers(unscaled, query, answer):
    assert solve([drawn(CUBIC, unscaled=unscaled)], query).answer == answer


@pytest.mark.parametrize(
    ("formula", "window"),
    [
        (sympy.sin(sympy.pi * X), (-2, 2, -2, 2)),
        (3 * sympy.sin(sympy.pi * X / 4), (-4, 4, -4, 4)),
        (2**X, (-6, 6, -6, 6)),
        (sympy.sqrt(abs(9 - X**2)), (-3, 3, -3, 4)),
        (abs(X - 1), (-6, 6, -6, 6)),
        (sympy.log(X), (0.01, 8, -4, 4)),
    ],
    ids=str,
)
@pytest.mark.parametrize("degree", [None, 2, 5])
def test_other_curves_get_no_value(formula, window, degree):
    assert solve([Polynomial("p", degree), drawn(formula, window)], "leading(p)").value is None


def test_a_stroke_is_stored_and_its_result_pickles():
    stroke = drawn(CUBIC, dots=[(1, 0)])
    assert loads(dumps([stroke])) == [stroke]
    result = solve([stroke], "p(5)")
    assert pickle.loads(pickle.dumps(result)).explain() == result.explain()


@pytest.mark.parametrize("seed", range(30))
def test_any_points_give_a_verdict_or_an_error_of_ours(seed):
    rng = np.random.default_rng(seed)
    size = 10.0 ** rng.integers(-12, 12, 2)
    points = np.cumsum(rng.normal(seed % 3, 1, (rng.integers(3, 40), 2)), axis=0).round(seed % 2) * size
    try:
        stroke = Stroke("p", points, size * 10 ** rng.uniform(-3, 2))
        result = solve([Polynomial("p", [None, 1, 4][seed % 3]), stroke], "p(0)", timeout=2)
    except ReasonerError as error:
        assert error.code == "bad_fact"
    else:
        assert result.answer
