"""Variables, worlds, models and tolerances, as users meet them."""

import itertools
import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
import sympy

from reasoner import Model, ReasonerError, Status, array, booleans, integers, reals, solve, to_smtlib
from reasoner.adapters import maze
from reasoner.engines import warm
from reasoner.engines.finite import choice
from reasoner.facts import (
    AllDifferent,
    Chance,
    Circuit,
    Count,
    Cumulative,
    Greatest,
    Least,
    Measured,
    NoOverlap,
    OneOf,
    Point,
    Soft,
    Table,
    Tolerance,
    dumps,
    loads,
)

GRID, X = np.arange(12).reshape(3, 4) * 5 % 7, integers("x", 0, 9, shape=(3, 4))


@pytest.mark.parametrize(
    "form",
    [
        lambda x: x[1:, ::-2] * [2, 3] - x[0, 0],
        lambda x: GRID - x.T.T // 2 % 3,
        lambda x: (x > 2).sum(axis=0) + x.max(axis=0),
        lambda x: ((x < 5) & ~(x == 3) | (x == 6)) ^ (x[0] > 1),
        lambda x: x @ GRID.T + [1, 2, 3] @ x[:, :3],
        lambda x: abs(3 - x[GRID > 2]) ** 2,
        lambda x: np.concatenate([np.diag(x), np.cumsum(x[0]), np.diff(x[1])]),
        lambda x: np.where(x > 3, x, -1).reshape(2, 6).min(axis=1),
        lambda x: np.maximum(np.abs(GRID[::-1] - x), 2) + np.minimum(3, x) * x.size + (GRID + 1) ** 2 // (x + 1),
        lambda x: np.logical_or(GRID[::-1] < x, (GRID > 4) & (GRID[0] >= x)) ^ np.logical_not(GRID[1] == x),
        lambda x: GRID @ x.T + GRID[:, 1:] % (x[:, :3] + 1),
        lambda x: x[x[0, 3], :] + x[x[0, 0], x[0, 2]],
        lambda x: x[:, x[:2, 3] % 4],
        lambda x: x[[2, -2, 0], x[:, 1] % 4] + x[x[0, 3], np.array([True, False, True, True])],
        lambda x: sum(x.flatten()) + (x > 0).all(axis=1).any(),
        lambda x: x.diagonal(1) + x.transpose().trace(-1) + x.ravel()[x.ndim] + np.mean(x, axis=1) + 12 * x.mean(),
        lambda x: (
            np.append(np.count_nonzero(x > 2, axis=0), np.clip(x, 2, 4)) + np.square(x[0, 1]) + np.ceil(x[0, 1] / 2)
        ),
        lambda x: np.outer([1, 2, 3], x[:2, :2]) + np.triu(x) + np.isin(x, [1, 5]) + np.diff(x[0], append=x[1, 1]),
        lambda x: np.pad(np.append(x, GRID, axis=1), 1) + np.floor(np.sqrt(x[0, 1])) + np.dot(x[0], x[1]),
    ],
)
def test_arrays_behave_as_numpys(form):
    expected, formula = form(GRID), form(X)
    assert formula.shape == np.shape(expected)
    assert np.array_equal(solve([X == GRID], True)[formula], expected)
    assert solve([X == GRID, (formula != expected).any()]).status is Status.CONFLICT


def test_variables_mix_with_text_sympy_and_typed_facts_and_save():
    n, k = integers("n", 0, 9, shape=(1, 2)), sympy.Symbol("k", positive=True)
    facts = [[n[0, 0] ** 2 == k**2 + 5, "n[0,1] = n[0, 0] + 1"], OneOf("k", [-2, 2]), Point("A", n[0, 0], "n[0, 1]")]
    for given in (facts, loads(dumps(facts))):
        result = solve(given, "distance(A, (0, 0))")
        assert (result.value, result.world) == (5, {"A": (3, 4), "k": 2, "n[0, 0]": 3, "n[0, 1]": 4})


def test_a_world_has_native_types():
    n, r, p = integers("n", 1, 1), reals("r", 0), booleans("p")
    result = solve([p, 2 * r == n, OneOf("hat", ["red"]), "s^2 = 2", "s > 0"])
    assert [(type(one), one) for one in map(result.world.get, ["hat", "n", "p", "r"])] == [
        *((str, "red"), (int, 1), (bool, True), (Fraction, Fraction(1, 2)))
    ]
    assert (result["s"], result["n + r"], result[p + 1]) == (sympy.sqrt(2), Fraction(3, 2), 2)
    assert json.dumps(solve([p, n > 0]).world) == '{"n": 1, "p": true}'
    assert pickle.loads(pickle.dumps(result.world))[array([n, r])].tolist() == [1, Fraction(1, 2)]


def test_a_world_attains_an_extreme_over_the_reals_and_beside_chances():
    assert solve(["x + y = 10"], Greatest("x*y")).world == {"x": 5, "y": 5}
    assert solve(["x > 0"], Greatest("x")).world is None
    result = solve([Chance("d", [0.9, 0.1]), Chance("e", [0.2, 0.8]), "3z = 1"], [Greatest("d"), "e"])
    assert result.world == {"d": 1, "e": 1, "z": Fraction(1, 3)}
    assert solve([*maze.facts(["S#T", "..."]), "cost = 2*path"], "cost")["cost"] == 8


@pytest.mark.parametrize("has_cpsat", [True, False])
def test_an_optimum_out_of_time_keeps_its_best_world_and_bounds(has_cpsat, monkeypatch):
    if not has_cpsat:
        monkeypatch.setattr(choice, "cpsat", lambda: None)
    # Split as evenly as can be in four respects: any split fits, and the best is far too hard to prove.
    sizes = np.random.default_rng(0).integers(10**6, 10**7, (4, 40))
    side = integers("side", 0, 1, shape=40)
    gap = abs(sizes @ (2 * side - 1)).sum()
    result = solve([], Greatest(-gap), timeout=1.5)
    assert (result.status, result.value) == (Status.UNKNOWN, None)
    assert result.bounds.start == result[-gap] == -abs(sizes @ (2 * result[side] - 1)).sum() < result.bounds.end
    assert "best world so far" in pickle.loads(pickle.dumps(result)).explain()


def test_a_global_constraint_is_one_fact_in_a_conflict():
    start = integers("start", 0, 3, shape=3)
    for fact in (NoOverlap(start, [2, 2, 2]), Cumulative(start, [4, 4, 4], [1, 1, 1], 2), Table(start, [(4, 4, 4)])):
        assert solve([start[0] != 1, fact]).conflict[1:] == (fact,)
    assert solve([tour := Circuit(start), start[0] == 1, start[1] == 0]).conflict[0] == tour


def test_a_global_constraint_can_be_a_condition():
    start, on = integers("start", 0, 3, shape=3), booleans("on")
    rows = [(0, 1, 2), (3, 3, 0), (4, 0, 0)]
    for fact, count in [
        (AllDifferent(start), 24),
        (Table(start, rows), 2),
        (NoOverlap(start, [2, 1, 1]), 12),
        (Cumulative(start, [1, 1, 1], [1, 1, 2], 2), 36),
    ]:
        assert solve(fact, Count(start)).value == solve(loads(dumps([Soft(fact)])), Count(start)).value == count
        assert solve([on == fact, ~on], Count(start)).value == 64 - count


def test_a_task_with_no_duration_is_in_no_others_way():
    start, on = integers("start", 0, 4, shape=2), booleans("on")
    facts = [NoOverlap(start, [4, on.then(1, 0)]), start[0] == 0, start[1] == 2]
    assert solve(facts, on).value is False


def test_one_duration_or_demand_is_for_every_task():
    assert NoOverlap(X[0], 2) == NoOverlap(X[0], [2] * 4)
    assert Cumulative(X[0], X[1, 0], np.int64(1), 2) == Cumulative(X[0], [X[1, 0]] * 4, [1] * 4, 2)


def test_an_infinite_end_is_no_end():
    left = Model(reals("r", [0, -np.inf], [np.inf, 2], shape=2) != 9).possible(over="r[1]")
    assert left == {"r[1]": sympy.Interval(-sympy.oo, 2)}
    assert solve([], Greatest(integers("n", 0, np.inf))).value == sympy.oo


def test_a_model_is_given_values_and_its_answers_are_looked_up_by_variable():
    n, on = integers("n", 0, 2, shape=2), booleans("on")
    model = Model([OneOf("hat", ["red", "on"]), on.implies(n[0] < n[1]), "hat = red -> n[0] = 1"])
    left = model.possible(given={"hat": "red", on: True})
    assert (left[n], left[on], left["hat"]) == ([[1], [2]], [True], ["red"])
    assert model.solve("hat", given={n: [0, 2]}).value == model.solve("hat", given={"hat": "on"}).value == "on"
    assert model.solve(given=next(model.worlds())).status is Status.UNIQUE


def test_a_roster_with_too_few_staff_is_refuted_by_z3_alone(monkeypatch):
    monkeypatch.setattr(choice, "cpsat", lambda: None)
    on = booleans("on", shape=(10, 14))
    assert solve([on.sum(axis=0) >= 6, on.sum(axis=1) <= 8], True).status is Status.CONFLICT
    assert solve([on.sum(axis=0) >= 5, on.sum(axis=1) <= 7], on.sum()).value == 70


def test_a_chance_takes_variables_for_names():
    rain, wet = booleans("weather", shape=2)
    result = solve([Chance(rain, 0.2), Chance(wet, [0.9, 0.1], given=rain), wet], rain)
    assert result.distribution[True] == pytest.approx(0.18 / 0.26)


def test_wishes_over_the_reals_and_in_explanations():
    result = solve(["x + y = 10", Soft("x >= 7", 3), wish := Soft("y >= 5", source="keep five"), Soft("y = 2")], "x")
    assert (result.value, result.given_up) == (8, (wish,))
    assert result.explain().endswith('given up are:\n  - preferably y >= 5 (weight 1)  [from "keep five"]')
    assert result.to_dict()["evidence"]["given_up"][0]["type"] == "Soft"
    assert solve([Chance("d", [0.5, 0.5]), Soft("d = 1")], "d").status is Status.UNKNOWN
    assert solve([Chance("d", [0.4, 0.6]), Soft("p")], ["d", "p"]).value == (1, True)


def test_a_model_takes_given_facts_of_any_kind_and_forgets_them(monkeypatch):
    monkeypatch.setattr(warm, "_MOST_CONDITIONS", 2)
    n = integers("n", 0, 9)
    model = Model([n > 2, Least(n)])
    for given, answer in [
        (["n^2 > 30"], "6"),
        ([n == 2 * integers("half")], "4"),
        (["n = m + 1", "m > 6"], "8"),
        ([Soft(n > 8)], "9"),
        (["n < 3"], "CONFLICT"),
        ([], "3"),
    ]:
        assert model.solve(given=given).answer == answer
    for given, answer in [("n^2 = 25", "5"), ("n = 4 or n < 0", "4"), ("n > pi^2 - 1", "9"), ("2n = 14", "7")] * 2:
        assert model.solve(n, given=given).answer == answer
    assert model.solve(n, given=[Chance("n", {1: 0.5, 3: 0.2, 4: 0.3})]).answer == "4"


def test_the_values_left_of_wide_variables():
    model = Model(
        [integers("n", 0) % 2 == 1, reals("r") ** 2 >= 1, "abs(r) <= 2", integers("big", 0, 10**6) < 4, "t = big/2"]
    )
    halves = [0, Fraction(1, 2), 1, Fraction(3, 2)]
    two_sided = sympy.Interval(-2, -1) | sympy.Interval(1, 2)
    assert model.possible() == {"big": [0, 1, 2, 3], "n": sympy.Interval(1, sympy.oo), "r": two_sided, "t": halves}


def test_the_values_left_under_clauses_and_counts_are_those_of_some_world():
    rng, on = random.Random(0), booleans("on", shape=10)
    worlds = np.array(list(itertools.product([False, True], repeat=10)))
    for _ in range(15):
        rows = np.array([[rng.choice([0, 0, 0, 0, 1, 1, -1, 2]) for _ in range(10)] for _ in range(5)])
        limits = rows @ rng.choice(worlds)
        model = Model([rows[:2] @ on == limits[:2], rows[2:] @ on <= limits[2:]])
        fitting = worlds[(worlds @ rows[:2].T == limits[:2]).all(1) & (worlds @ rows[2:].T <= limits[2:]).all(1)]
        for at in range(10):
            left = [sorted(set(column)) for column in fitting[fitting[:, at]].T.tolist()]
            assert list(model.possible(given=on[at]).values()) == left


def test_worlds_come_lazily_from_an_endless_supply():
    assert len({world["n"] for world in Model(integers("n") > 0).worlds(limit=8)}) == 8


def test_a_model_and_its_results_cross_threads_and_pickle():
    x = integers("x", 1, 6, shape=6)
    model = Model(AllDifferent(x))
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda at: model.solve(x[at % 6], given=x[at % 6] > 5), range(24)))
        worlds = model.worlds()
        assert len({tuple(pool.submit(next, worlds).result()[x]) for _ in range(12)}) == 12
    for at, result in enumerate([*results[:12], *pickle.loads(pickle.dumps(results[12:]))]):
        assert sorted(result[x]) == [1, 2, 3, 4, 5, 6] and result[x][at % 6] == 6
    assert pickle.loads(pickle.dumps(model)).solve(Count(x)).value == 720


def test_tolerances_give_proven_worst_cases():
    parts = [Tolerance("a", 3, 0.1), Tolerance("b", 4, 0.2, 0)]
    result = solve(parts, ["a*b", "(a - 3)^2 + b"])
    assert (result.status, result.value, result.assumptions) == (Status.ESTIMATE, (12, 4), ())
    assert [(float(one.start), float(one.end)) for one in result.bounds] == [(11.6, 13.02), (4, 4.21)]
    assert result.world == {"a": 3, "b": 4}


def test_an_answer_that_a_tolerance_could_flip_is_not_certain():
    for kind, status in ((Measured, Status.UNIQUE), (Tolerance, Status.ESTIMATE)):
        parts = [kind("shaft", 20.04, 0.05), kind("bore", 19.96, 0.05)]
        for query in ("shaft <= bore", "compare(shaft, bore)", "floor(bore)", "if(shaft <= bore, 1, 0)"):
            result = solve(parts, query)
            assert result.status is status and result.confidence < 0.9 and "within the tolerances" in result.explain()
        assert solve(parts, "shaft < bore + 0.2").confidence == 1
    sure = solve([Measured("x", 3.01, 0.05)], ["x > 2", "x"])
    assert (sure.answer, sure.confidence) == ("yes; 3", 1)


HAT, N = OneOf("hat", ["red", "green"]), integers("speed", 0, 9)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: solve([N > 1, "sped < 3"], strict=True), '"sped" is not declared; did you mean "speed"'),
        (lambda: solve([N > 1], "Speed", strict=True), 'did you mean "speed"'),
        (lambda: solve([N > 1, "fast -> speed > 3"], strict=True), '"fast" is not declared'),
        (lambda: solve([X > 1, "x[3, 0] = 2"], strict=True), r'"x\[3, 0\]" is not declared'),
        (lambda: solve([HAT, 'hat != "gren"'], strict=True), 'hat cannot be "gren"; did you mean "green"'),
        (lambda: solve([HAT, OneOf("car", ["blue"]), "hat = blue"], strict=True), 'hat cannot be "blue"'),
        (lambda: solve([HAT, Table(["hat"], [["read"]])], strict=True), 'did you mean "red"'),
        (lambda: Model([HAT], strict=True).possible(given="hat = gren"), 'did you mean "green"'),
        (lambda: Model([HAT, "y > 0"]).solve("hat", strict=True), '"y" is not declared'),
        (lambda: Model([HAT]).worlds(over="hats"), 'did you mean "hat"'),
        (lambda: Model([HAT]).conflicts(limit=-1), "limit must be"),
        (lambda: Model(maze.facts(["S.T"])).possible(), "can only solve"),
        (lambda: 1 < N < 3, "neither true nor false"),
        (lambda: [5, 8][N], r"write array\(the_list\)"),
        (lambda: Chance(X[0], 0.5), "must be a name"),
        (lambda: to_smtlib([Soft(N > 1)]), "no SMT-LIB form"),
        (lambda: X + np.ones(3), "do not match"),
        (lambda: integers("a b"), "a variable's name"),
        (lambda: integers("a", [1, 2], 3, shape=3), "fit its shape"),
        (lambda: solve([N + 1]), "states nothing"),
        (lambda: solve([N > 9])[N], "CONFLICT result has no world"),
        (lambda: solve([N > 1])[integers("other")], '"other" is in none of the facts'),
        (lambda: solve([N == 0])[1 / N], "undefined in this world"),
        (lambda: NoOverlap(X[0], [1, 2]), "4 starts and 2 durations"),
        (lambda: Table(X[0], [(1, 2)]), "a row of a Table"),
        (lambda: Soft(X > 1), r"write map\(Soft"),
        (lambda: Tolerance(X[0], 5, 0.1), r"write map\(Tolerance"),
        (lambda: solve([X > 1, "x = 4"]), '"x" is an array'),
        (lambda: solve([X > 1], True)["x"], '"x" is an array'),
        (lambda: Model([X > 1]).possible(over="x"), '"x" is an array'),
        (lambda: Model([HAT], strict=True).solve(given={"hat": "gren"}), 'did you mean "green"'),
        (lambda: Soft(N > 1, 0), "positive"),
        (lambda: Tolerance("a", 1, 0.1, -0.1), "taken away"),
    ],
)
def test_mistakes_are_named(call, words):
    with pytest.raises(ReasonerError, match=words):
        call()
