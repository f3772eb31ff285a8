"""Random finite models, on each solver, against trying every world: verdicts, worlds, optima, counts and conflicts."""

import itertools
import math
import os
import pickle
import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import reasoner
from reasoner import Model, Status, solve
from reasoner._problem import Problem
from reasoner._runtime import OutOfTime
from reasoner.engines import clashes, exact
from reasoner.engines.finite import choice, propagation, ranges, rounding
from reasoner.facts import (
    AllDifferent,
    Circuit,
    Count,
    Cumulative,
    Greatest,
    Least,
    NoOverlap,
    OneOf,
    Relation,
    Soft,
    Solutions,
    Table,
    dumps,
    loads,
)
from reasoner.facts.given import as_facts

HATS = ["red", "green", "blue"]
X, P = reasoner.integers("x", [0, -1, 0], [2, 2, 3], shape=3), reasoner.booleans("p", shape=2)
NAMES = ["x[0]", "x[1]", "x[2]", "p[0]", "p[1]", "hat"]
WORLDS = list(itertools.product(range(3), range(-1, 3), range(4), [False, True], [False, True], HATS))
DECLARED = [*Model([X.sum() + P.sum() < 99]).facts[:-1], OneOf("hat", HATS)]
HALF = Fraction(1, 2)
# For a longer hunt than the suite has time for.
ROUNDS = int(os.environ.get("REASONER_TEST_ROUNDS", 1))


@pytest.fixture(params=["z3", "cpsat", "elimination"])
def solver(request, monkeypatch):
    """Small problems go to z3. With nothing small, they go to CP-SAT, or without that to elimination where it can."""
    if request.param != "z3":
        monkeypatch.setattr(choice, "SMALL", 1)
    monkeypatch.setattr(exact, "_WORTH_LISTING", 1)
    if request.param == "cpsat":
        pytest.importorskip("ortools")
        monkeypatch.setattr(choice, "_is_clausal", lambda domains, term: False)
    else:
        monkeypatch.setattr(choice, "cpsat", lambda: None)
    if request.param == "cpsat":
        monkeypatch.setattr(choice, "count", lambda *arguments: None)
    return request.param


def number(rng, depth=1):
    """An expression, with the same in Python on a row of WORLDS."""
    at, k = rng.randrange(3), rng.choice([-2, 1, 2, 3, HALF])
    if not depth:
        return rng.choice([(X[at], lambda w: w[at])] * 3 + [(2 * P[at % 2], lambda w: 2 * w[3 + at % 2])])
    (a, f), (b, g) = number(rng, depth - 1), number(rng, depth - 1)
    table = [rng.choice([0, 1, 4, HALF]) for _ in range(3)]
    forms = [
        (a + k * b, lambda w: f(w) + k * g(w)),
        (a * b - k, lambda w: f(w) * g(w) - k),
        (abs(a - b), lambda w: abs(f(w) - g(w))),
        (reasoner.array([a, b, k]).max(), lambda w: max(f(w), g(w), k)),
        (reasoner.array([a, k * b]).min(), lambda w: min(f(w), k * g(w))),
        ((a - b) // 2 + a % 2, lambda w: (f(w) - g(w)) // 2 + f(w) % 2),
        ((3 * a) // (X[0] + 1) + b % (X[2] + 1), lambda w: 3 * f(w) // (w[0] + 1) + g(w) % (w[2] + 1)),
        (reasoner.array(table)[X[0]] + a, lambda w: table[w[0]] + f(w)),
        (X[X[0]], lambda w: w[w[0]]),
        (P[0].then(a, k), lambda w: f(w) if w[3] else k),
        ((a < b) + k * P[1], lambda w: (f(w) < g(w)) + k * w[4]),
        (a**2, lambda w: f(w) ** 2),
    ]
    return rng.choice(forms)


def condition(rng, depth=1):
    (a, f), (b, g), k, hat = number(rng), number(rng, 0), rng.randint(0, 2), rng.choice(HATS)
    if not depth:
        forms = [
            (a <= b + k, lambda w: f(w) <= g(w) + k),
            (a > k, lambda w: f(w) > k),
            (b == k, lambda w: g(w) == k),
            (b < k, lambda w: g(w) < k),
            (a != b, lambda w: f(w) != g(w)),
            (P[k % 2], lambda w: w[3 + k % 2]),
            (reasoner.array("hat") == hat, lambda w: w[5] == hat),
        ]
        return rng.choice(forms)
    (c, f), (d, g) = condition(rng, 0), condition(rng, 0)
    forms = [
        (c, f),
        (~c, lambda w: not f(w)),
        (c | d, lambda w: f(w) or g(w)),
        (c ^ d, lambda w: f(w) != g(w)),
        (c.implies(d & P[0]), lambda w: not f(w) or (g(w) and w[3])),
        (P[X[1]] | c, lambda w: (0 <= w[1] < 2 and w[3 + w[1]]) or f(w)),
    ]
    return rng.choice(forms)


def apart(starts, spans):
    pairs = itertools.combinations(zip(starts, spans, strict=True), 2)
    return min(spans) >= 0 and all(min(a + m, b + n) <= max(a, b) for (a, m), (b, n) in pairs)


def load(starts, spans, needs):
    tasks = list(zip(starts, spans, needs, strict=True))
    return max(
        sum(need for start, span, need in tasks if start <= time * HALF < start + span) for time in range(-2, 12)
    )


def statement(rng):
    spans, k = [rng.choice([0, 1, 1, 2, HALF]) for _ in range(3)], rng.randint(1, 3)
    rows = [(rng.choice(HATS), rng.randint(-1, 3), rng.random() < 0.5) for _ in range(12)]
    forms = [
        (AllDifferent([X[0], X[1] + X[0], X[2] * k]), lambda w: len({w[0], w[0] + w[1], w[2] * k}) == 3),
        (AllDifferent(X), lambda w: len(set(w[:3])) == 3),
        (Table(["hat", X[1], P[0]], rows), lambda w: (w[5], w[1], w[3]) in rows),
        (NoOverlap(X, spans), lambda w: apart(w[:3], spans)),
        (NoOverlap([X[0], X[2]], [X[1], k]), lambda w: apart([w[0], w[2]], [w[1], k])),
        (Cumulative(X, spans, [1, 2, P[0]], k), lambda w: load(w[:3], spans, [1, 2, w[3]]) <= k),
        (Circuit(X), lambda w: w[:3] in [(1, 2, 0), (2, 0, 1)]),
    ]
    if rng.random() < 0.35:
        return rng.choice(forms)
    formula, test = condition(rng)
    return Relation(formula), test


def fitting(tests):
    return [world for world in WORLDS if all(test(world) for test in tests)]


def row(world):
    return tuple(world[name] for name in NAMES)


def problems(seed, count, size):
    rng = random.Random(seed)
    for _ in range(count * ROUNDS):
        stated = dict(statement(rng) for _ in range(rng.randint(*size)))
        yield rng, stated, [*DECLARED, *stated], fitting(stated.values())


def test_values_optima_and_counts(solver):
    seen = Counter()
    for rng, _, facts, worlds in problems("values", 16, (1, 7)):
        asked, value = number(rng, rng.randint(0, 2))
        values, result, case = sorted({*map(value, worlds)}), solve(facts, asked), (facts, asked)
        assert result.status is [Status.CONFLICT, Status.UNIQUE, Status.INCOMPLETE][min(len(values), 2)], case
        seen[result.status] += 1
        if not worlds:
            assert result.world is None and solve(facts, Least(asked)).status is Status.CONFLICT, case
            continue
        assert row(result.world) in worlds and result[asked] == value(row(result.world)), case
        query, best = rng.choice([(Least, values[0]), (Greatest, values[-1])])
        result = pickle.loads(pickle.dumps(solve(loads(dumps([*facts, query(asked)])))))
        assert result.value == best == value(row(result.world)) and row(result.world) in worlds, case
        counts = solve(facts, [Count(X), Count((asked, "hat")), Solutions(asked)]).value
        assert counts[:2] == (len({w[:3] for w in worlds}), len({(value(w), w[5]) for w in worlds})), case
        assert sorted(counts[2]) == values, case
    assert len(seen) == 3


def test_wishes(solver):
    for rng, _, facts, worlds in problems("wishes", 5, (0, 2)):
        wishes = [(Soft(formula, rng.choice([1, 2, HALF])), test) for formula, test in map(condition, [rng] * 5)]
        weights = {world: sum(wish.weight for wish, test in wishes if not test(world)) for world in worlds}
        best = [world for world in worlds if weights[world] == min(weights.values())]
        facts += [wish for wish, _ in wishes]
        result = solve(facts, X[0])
        assert result.status is [Status.CONFLICT, Status.UNIQUE, Status.INCOMPLETE][min(len({w[0] for w in best}), 2)]
        if worlds:
            assert row(result.world) in best, facts
            assert list(result.given_up) == [wish for wish, test in wishes if not test(row(result.world))], facts
            assert solve(facts, Greatest(X.sum())).value == max(sum(world[:3]) for world in best), facts


def test_a_model_asked_again_and_again(solver):
    for rng, stated, facts, _ in problems("model", 3, (2, 3)):
        model = Model(facts)
        model._standing._warm.system.kept.outrun = solver == "cpsat"
        for more, test in map(statement, [rng] * 4):
            worlds, case = fitting([*stated.values(), test]), (facts, more)
            left = {name: {world[at] for world in worlds} for at, name in enumerate(NAMES)}
            assert {name: set(some) for name, some in model.possible(given=[more]).items()} == left, case
            result = model.solve(X[0], given=[more])
            assert result.status is [Status.CONFLICT, Status.UNIQUE, Status.INCOMPLETE][min(len(left["x[0]"]), 2)], case
            found = [row(world) for world in model.worlds(given=[more], over=[X[1:], "hat"])]
            assert {*found} <= {*worlds} and (not worlds or row(result.world) in worlds), case
            assert sorted((w[1], w[2], w[5]) for w in found) == sorted({(w[1], w[2], w[5]) for w in worlds}), case


def clue(rng):
    """A fact with no arithmetic."""
    (a, b), k, hat = rng.sample(range(3), 2), rng.randint(-1, 3), rng.choice(HATS)
    literals = [
        (X[a] == k, lambda w: w[a] == k),
        (X[b] != k, lambda w: w[b] != k),
        (X[a] < k, lambda w: w[a] < k),
        (~(X[b] >= k), lambda w: w[b] < k),
        (P[a % 2], lambda w: w[3 + a % 2]),
        (reasoner.array("hat") != hat, lambda w: w[5] != hat),
    ]
    (c, f), (d, g), (e, h) = rng.sample(literals, 3)
    forms = [
        (Relation(c), f),
        (Relation(~(c | d)), lambda w: not f(w) and not g(w)),
        (Relation(c | ~d), lambda w: f(w) or not g(w)),
        (Relation((c & d).implies(e)), lambda w: not (f(w) and g(w)) or h(w)),
        (Relation(X[a] != X[b]), lambda w: w[a] != w[b]),
        (AllDifferent([X[a], X[b], k]), lambda w: len({w[a], w[b], k}) == 3),
    ]
    return rng.choice(forms)


@pytest.mark.parametrize("dead_ends", [0, 100])
def test_all_different_puzzles_by_propagation(dead_ends, monkeypatch):
    monkeypatch.setattr(choice, "SMALL", 1)
    monkeypatch.setattr(propagation, "MOST_DEAD_ENDS", dead_ends)
    rng, seen = random.Random(dead_ends), Counter()
    for _ in range(40 * ROUNDS):
        rules = [(AllDifferent(X), lambda w: len(set(w[:3])) == 3), *map(clue, [rng] * 2)]
        clues = [*map(clue, [rng] * rng.randint(0, 6))]
        facts, given = [*DECLARED, *(fact for fact, _ in rules)], [fact for fact, _ in clues]
        worlds = fitting([test for _, test in rules + clues])
        status = [Status.CONFLICT, Status.UNIQUE, Status.INCOMPLETE][min(len({world[:3] for world in worlds}), 2)]
        seen[status] += 1
        for result in (solve([facts, given], X), Model(facts).solve(X, given=given)):
            assert result.status is status and (not worlds or row(result.world) in worlds), (facts, given)
    assert len(seen) == 3


def too_slow(*arguments):
    raise OutOfTime


def test_conflicts_and_repairs(solver, monkeypatch):
    several = 0
    for _, stated, facts, worlds in problems("clashes", 4, (7, 7)):
        holding = {frozenset(fact for fact, test in stated.items() if test(world)) for world in WORLDS}
        subsets = [frozenset(some) for size in range(8) for some in itertools.combinations(stated, size)]
        clashing = [some for some in subsets if not any(some <= held for held in holding)]
        conflicts = {some for some in clashing if not any(other < some for other in clashing)}
        repairs = {frozenset(stated) - held for held in holding if not any(held < other for other in holding)}
        model = Model(facts)
        found = [frozenset(one).difference(DECLARED) for one in model.conflicts(limit=None)]
        assert Counter(found) == Counter(conflicts), facts
        assert Counter(map(frozenset, model.repairs(limit=None))) == Counter(() if worlds else repairs), facts
        if not worlds:
            with monkeypatch.context() as patch:
                patch.setattr(clashes.conflicts, "cheapest_repairs", too_slow)
                assert Counter(map(frozenset, model.repairs(limit=None))) == Counter(repairs), facts
                result = solve(facts, True)
                assert frozenset(result.repair) in repairs and "One repair" in result.explain(), facts
            result = solve(facts, True)
            assert frozenset(result.conflict).difference(DECLARED) in conflicts, facts
            assert len(result.repair) == min(map(len, repairs)) and frozenset(result.repair) in repairs, facts
        several += len(conflicts) > 1
    assert several


def test_ends_that_follow_from_constraints(solver):
    rng = random.Random(solver)
    for _ in range(3):
        a, b, c = (reasoner.integers(name, low) for name, low in zip("abc", (0, 0, None), strict=True))
        k, m, n = (rng.randint(1, 4) for _ in range(3))
        facts = [k * a + m * b <= 14, c == a * b - n * a, 2 * b > -a + n]
        worlds = [(i, j) for i in range(15) for j in range(15) if k * i + m * j <= 14 and 2 * j > n - i]
        values = [i * j - n * i for i, j in worlds]
        assert solve(facts, [Least(c), Greatest(c), Count((a, b))]).value == (min(values), max(values), len(worlds))


def test_ends_that_follow_from_a_greatest_or_least_entry(solver):
    rng, x = random.Random(solver), reasoner.integers("x", [0, None, None], [None, 2, None], shape=3)
    for _ in range(2 * ROUNDS):
        k, m, n = (rng.randint(1, 3) for _ in range(3))
        facts = [reasoner.array([k * x[0] - 1, 1]).max() + m * abs(x[2] - n) <= 5, (x[:2] + n).min() >= k - 1]
        every = itertools.product(range(9), range(-9, 3), range(-9, 9))
        worlds = [w for w in every if max(k * w[0] - 1, 1) + m * abs(w[2] - n) <= 5 and min(w[:2]) + n >= k - 1]
        assert ranges.finite_domains((problem := Problem.of(as_facts(facts))).domains, problem.constraints)
        expected = min(map(sum, worlds)), max(map(sum, worlds)), len(worlds)
        assert solve(facts, [Least(x.sum()), Greatest(x.sum()), Count(x)]).value == expected


@pytest.mark.parametrize("trial", [1e-9, 1e-5, 1e-4])
def test_an_optimum_that_outlasts_its_trials(trial, monkeypatch):
    pytest.importorskip("ortools")
    monkeypatch.setattr(choice.cpsat(), "_TRIAL", trial)
    rng, taken = np.random.default_rng(0), reasoner.booleans("taken", shape=17)
    sets, costs = rng.random((25, 17)) < 0.3, rng.integers(1, 9, 17)
    every = np.arange(2**17)[:, None] >> np.arange(17) & 1
    result = solve(sets @ taken >= 1, Least(costs @ taken))
    assert result.value == costs @ result[taken] == (every @ costs)[(every @ sets.T >= 1).all(1)].min()


def test_integers_with_no_ends_are_tried_within_some(monkeypatch):
    pytest.importorskip("ortools")
    monkeypatch.setattr(choice, "PATIENCE", 1e-9)
    start = reasoner.integers("start", 0, shape=3)
    assert solve(NoOverlap(start, [2, 3, 4]), Least((start + np.array([2, 3, 4])).max())).value == 9
    assert solve([NoOverlap(start, 10**9), start[0] > 0], True).status is Status.UNIQUE
    assert solve([NoOverlap(start, 3), abs(start[0] - start[1]) < 3], True).status is Status.CONFLICT


def test_numbers_too_large_for_cpsat_stay_exact(solver):
    big, take = 10**20, reasoner.booleans("take", shape=3)
    worth, weight = [big + 1, big + 3, big + 2], [big, big + 1, big]
    result = solve([take @ weight <= 2 * big], Greatest(take @ worth))
    assert (result.value, result[take].tolist()) == (2 * big + 3, [True, False, True])


@pytest.mark.parametrize("digits", [2, 9])
def test_an_objective_in_floats_is_least_to_its_last_digit(digits, monkeypatch):
    pytest.importorskip("ortools")
    monkeypatch.setattr(choice, "SMALL", 1)
    monkeypatch.setattr(choice, "_FEW_CONSTRAINTS", -1)
    monkeypatch.setattr(choice, "_lowest_by_z3", too_slow)
    monkeypatch.setattr(rounding, "DIGITS", digits)
    monkeypatch.setattr(rounding, "_MOST_NEAR_TIES", len(WORLDS))
    for rng, _, facts, worlds in problems(digits, 6, (0, 2)):
        a, b, c, *table = (rng.randint(-3, 3) + Fraction(rng.randint(-(10**17), 10**17), 10**19) for _ in range(6))
        cost = a * X[1] + b * (X[2] + P[0]) + c * reasoner.array(table)[X[0]] + P[1].then(a, b) + c
        costs = {w: a * w[1] + b * (w[2] + w[3]) + c * table[w[0]] + (a if w[4] else b) + c for w in worlds}
        # One world is on the limit's very edge, or just beyond it.
        limit = rng.choice([a * w[0] + c * w[2] for w in WORLDS]) - rng.choice([0, Fraction(1, 10**18)])
        costs = {w: size for w, size in costs.items() if a * w[0] + c * w[2] <= limit}
        result = solve(facts := [*facts, a * X[0] + c * X[2] <= limit], Least(cost))
        assert result.value == min(costs.values(), default=None), (result.explain(), facts, cost)
        assert not costs or costs[row(result.world)] == result.value, (facts, cost)


def test_a_knapsack_against_dynamic_programming(solver):
    rng, size = random.Random(0), 12 if solver == "z3" else 60
    weights, worths = ([rng.randint(1, 40) for _ in range(size)] for _ in range(2))
    best = [0] * (sum(weights) // 3 + 1)
    for weight, worth in zip(weights, worths, strict=True):
        best = [max(old, best[room - weight] + worth) if room >= weight else old for room, old in enumerate(best)]
    take = reasoner.booleans("take", shape=size)
    result = solve([take @ weights < len(best)], Greatest(take @ worths))
    assert result.value == best[-1] == result[take] @ worths and result[take] @ weights < len(best)


def test_a_count_far_beyond_listing():
    on = reasoner.booleans("on", shape=80)
    assert solve([on[:40].sum() == 20], Count(on[:40])).value == 137_846_528_820
    assert solve([on.sum() == 40], Count(on)).value == math.comb(80, 40)
