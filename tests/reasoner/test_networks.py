"""Chances that depend on others, and the search for the likeliest world, against trying every assignment."""

import itertools
import math
import pickle
import random
from collections import defaultdict

import numpy as np
import pytest

import reasoner
from reasoner import FactError, Status, solve
from reasoner.chances import CompiledProblem
from reasoner.engines import planner
from reasoner.engines.finite import choice
from reasoner.facts import AllDifferent, Chance, Estimate, Integer, dumps, loads


def network(seed, size=5):
    """Return the facts, and each assignment that fits them with its probability."""
    rng, draw = random.Random(seed), np.random.default_rng(seed)
    states, facts, tables = [rng.randint(2, 3) for _ in range(size)], [], []
    for at in range(size):
        parents = rng.sample(range(at), min(at, rng.randint(0, 2)))
        table = draw.dirichlet([1] * states[at], [states[one] for one in parents])
        table = np.where(table < 0.1, 0, table)
        tables.append((parents, table := table / table.sum(-1, keepdims=True)))
        cases = rng.sample(cases := list(np.ndindex(table.shape[:-1])), len(cases))
        rows = {case: table[case] for case in cases} if parents and rng.random() < 0.5 else table
        facts.append(Chance(f"n{at}", rows, given=[f"n{one}" for one in parents]))
    (a, b, c), k = rng.sample(range(size), 3), rng.randint(0, 2)
    stated = [(f"n{a} = {k}", lambda w: w[a] == k), (f"n{b} + n{c} >= {k + 1}", lambda w: w[b] + w[c] > k)]
    stated = rng.sample(stated, rng.randint(0, 2))
    facts += [*(text for text, _ in stated), "total = n0 + n4"]
    rng.shuffle(facts)
    fitting = (world for world in itertools.product(*map(range, states)) if all(test(world) for _, test in stated))
    weights = {w: math.prod(t[(*(w[p] for p in own), w[at])] for at, (own, t) in enumerate(tables)) for w in fitting}
    return facts, {world: weight for world, weight in weights.items() if weight}


def marginal(weights, value):
    found = defaultdict(float)
    for world, weight in weights.items():
        found[value(world)] += weight / sum(weights.values())
    return dict(found)


def row(world):
    return tuple(world[f"n{at}"] for at in range(5))


def test_networks_against_enumeration():
    statuses = set()
    for seed in range(40):
        facts, weights = network(seed)
        result = pickle.loads(pickle.dumps(solve(loads(dumps(facts)), "n2")))
        statuses.add(result.status)
        if not weights:
            assert result.status is solve(result.conflict).status is Status.CONFLICT, seed
            continue
        assert result.distribution == pytest.approx(marginal(weights, lambda w: w[2])), seed
        assert math.exp(result.log_evidence) == pytest.approx(sum(weights.values())), seed
        for at in range(5):
            found = {value: chance for value, chance in result.posteriors[f"n{at}"].items() if chance}
            assert found == pytest.approx(marginal(weights, lambda w, at=at: w[at])), seed
        assert result.posteriors["total"] == pytest.approx(marginal(weights, lambda w: w[0] + w[4])), seed
        assert weights[row(result.world)] == pytest.approx(max(weights.values())), seed
        assert result.likeliest[0][1] == pytest.approx(max(weights.values()) / sum(weights.values())), seed
    assert statuses == {Status.ESTIMATE, Status.UNIQUE, Status.CONFLICT}


@pytest.mark.parametrize("has_cpsat", [True, False])
def test_the_search_finds_the_likeliest_assignments(has_cpsat, monkeypatch):
    monkeypatch.setattr(planner, "BACKENDS", ("exact", "likeliest"))
    monkeypatch.setattr(choice, *(("SMALL", 1) if has_cpsat else ("cpsat", lambda: None)))
    for seed in range(6):
        facts, weights = network(seed)
        result = solve(facts, "(n0, n1, n2, n3, n4)", timeout=None)
        if not weights:
            assert result.status is Status.CONFLICT
            continue
        found = [weights[row(values)] for values, _ in result.likeliest]
        assert found == pytest.approx(sorted(weights.values(), reverse=True)[: len(found)], rel=1e-4), seed
        assert weights[result.value] == weights[row(result.world)] == found[0], seed
        assert result.confidence <= found[0] / sum(weights.values()) + 1e-9, seed


def test_a_long_network_with_evidence_everywhere_is_the_forward_algorithm():
    rng = np.random.default_rng(0)
    moves, signs, seen = rng.dirichlet([1] * 6, 6), rng.dirichlet([1] * 4, 6), rng.integers(4, size=40)
    facts, belief = [Chance("s0", moves[0])], moves[0]
    for at, sign in enumerate(seen):
        facts += [
            Chance(f"o{at}", signs, given=f"s{at}"),
            f"o{at} = {sign}",
            Chance(f"s{at + 1}", moves, given=f"s{at}"),
        ]
        belief = belief * signs[:, sign] @ moves
    result = solve(facts, "s40")
    assert [result.distribution[state] for state in range(6)] == pytest.approx(belief / belief.sum())


def test_a_sudoku_with_blanks_is_solved_from_doubtful_clues():
    puzzle = "003020600900305001001806400008102900700000008006708200002609500800203009005010300"
    x = reasoner.integers("x", 1, 9, shape=(9, 9))
    rules = [*map(AllDifferent, [*x, *x.T, *(x[a : a + 3, b : b + 3] for a in (0, 3, 6) for b in (0, 3, 6))])]
    clues = {f"x[{at // 9}, {at % 9}]": int(digit) for at, digit in enumerate(puzzle) if digit != "0"}
    tables = {name: 1e-4 + 0.9991 * np.eye(9)[digit - 1] for name, digit in clues.items()}
    tables["x[0, 2]"] = [0.01, 0.01, 0.33, 0.01, 0.01, 0.01, 0.01, 0.6, 0.01]
    result = solve([rules, (Chance(name, table, range(1, 10)) for name, table in tables.items())], x, timeout=60)
    assert result.status is Status.ESTIMATE and result.confidence < 1
    assert np.array_equal(result[x], solve([rules, (f"{name} = {digit}" for name, digit in clues.items())])[x])
    assert [line for line in result.explain().splitlines() if "corrects" in line] == [
        "  the evidence corrects x[0, 2] from 8 (60.0% by itself) to 3 (33.0% by itself)"
    ]


RAIN, SEASON = Chance("rain", 0.2), Chance("season", {"dry": 0.5, "mild": 0.3, "wet": 0.2})


def test_rows_in_a_list_follow_the_parents_values():
    wet = Chance("wet", [0.9, 0.8, 0.7, 0.3, 0.2, 0.1], given="rain season")
    assert float(solve([RAIN, SEASON, wet, "not rain", "season = dry"], Estimate("wet")).value) == pytest.approx(0.3)


def test_a_network_compiles_for_batches_of_its_roots():
    problem = CompiledProblem([RAIN, Chance("wet", [0.9, 0.1], given="rain"), "wet"], "rain")
    assert problem.variables == ("rain",)
    assert problem.distribution([[[0.5, 0.5]]])[0, problem.values.index(True)] == pytest.approx(0.9)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: [Chance("wet", [0.9, 0.1], given="rian")], 'needs a Chance of its own; did you mean "rain"'),
        (lambda: [Integer("n", 0, 1), Chance("wet", [0.9, 0.1], given="n")], "needs a Chance of its own"),
        (lambda: [Chance("wet", [0.9, 0.1], given="season")], "needs 3 rows"),
        (lambda: [Chance("wet", np.full((3, 2, 2), 0.5), given="rain season")], "needs 2 by 3 rows.*not 3 by 2"),
        (lambda: [Chance("wet", {"dry": 0.1, "wet": 0.9}, given="season")], 'no row for season = "mild"'),
        (lambda: [Chance("wet", {True: 0.1, False: 0.2, "x": 1}, given="rain")], "which cannot be"),
        (lambda: [Chance("wet", {True: 0.1, False: 0.2}, given="rain season")], "the keys of wet"),
        (lambda: [Chance("wet", [{"a": 1}, {"b": 1}], given="rain")], "the same values"),
        (lambda: [Chance("wet", [[0.5, 0.5], [0.9, 0.3]], given="rain")], "add up to 1.2"),
        (lambda: [Chance("a", [0.5, 0.5], given="b"), Chance("b", [0.5, 0.5], given="a")], "in a ring"),
    ],
)
def test_a_bad_table_is_named(make, words):
    with pytest.raises(FactError, match=words):
        solve([RAIN, SEASON, make()], "rain")


def test_the_loss_stays_float32_under_autocast():
    torch = pytest.importorskip("torch")
    from reasoner.learning import ConstraintLoss

    loss = ConstraintLoss(CompiledProblem([Chance("a", [0.1] * 10), Chance("b", [0.1] * 10), "a + b = 7"]))
    layer = torch.nn.Linear(4, 10)
    with torch.autocast("cpu", torch.bfloat16):
        logits = layer(torch.arange(24.0).reshape(3, 2, 4) / 10)
        found = loss(logits)
    assert (logits.dtype, found.dtype) == (torch.bfloat16, torch.float32)
    assert found.item() == pytest.approx(loss(logits.double()).item(), rel=1e-6)
    found.backward()
    assert layer.weight.grad.abs().sum() > 0
