import itertools
import math
import pickle

import numpy as np
import pytest

from reasoner import FactError
from reasoner.chances import CompiledProblem
from reasoner.facts import Chance, Integer

DIGITS = [Chance(name, [0.1] * 10) for name in "abc"]
TOTALS = [*DIGITS, "s = a + b + c", "p = a*b*c"]
EVERY = np.array(list(itertools.product(range(10), repeat=3)))


def tables(rows, variables=3):
    return np.random.default_rng(rows).dirichlet([0.5] * 10, (rows, variables))


def joint(batch):
    return batch[:, np.arange(3), EVERY].prod(axis=2)


@pytest.mark.parametrize("rows", [0, 1, 70])
def test_distribution_agrees_with_enumeration(rows):
    problem, batch = pickle.loads(pickle.dumps(CompiledProblem([*DIGITS, "a < b"], "a*b*c"))), tables(rows)
    weights = joint(batch) * (EVERY[:, 0] < EVERY[:, 1])
    expected = weights @ (EVERY.prod(axis=1)[:, None] == np.array(problem.values, int))
    np.testing.assert_allclose(problem.distribution(batch), expected / weights.sum(axis=1, keepdims=True))
    np.testing.assert_allclose(problem.log_evidence(batch), np.log(weights.sum(axis=1)))


def test_each_row_has_its_own_evidence():
    problem, batch = CompiledProblem(TOTALS, given="s p"), tables(5)
    given = {"s": [6, 27, None, 14, 27], "p": [6, 729, 0, None, 0]}
    fits = [
        [s in (None, sum(digits)) and p in (None, math.prod(digits)) for digits in EVERY.tolist()]
        for s, p in zip(given["s"], given["p"], strict=True)
    ]
    weights = joint(batch) * fits
    np.testing.assert_allclose(np.exp(problem.log_evidence(batch, given)), weights.sum(axis=1))
    first = weights.reshape(5, 10, 100).sum(axis=2)[:4]
    posteriors = problem.posteriors(batch, given)
    np.testing.assert_allclose(posteriors[:4, 0], first / first.sum(axis=1, keepdims=True))
    assert not posteriors[4].any()


def test_gradient_agrees_with_differences_even_at_zero():
    problem, given = CompiledProblem(TOTALS, given="s"), {"s": [11]}
    batch = tables(1)
    batch[0, 0] = [0, 0.5, 0.5, 0, 0, 0, 0, 0, 0, 0]
    nudged = batch + 1e-7 * np.eye(30).reshape(30, 3, 10)
    slopes = (problem.log_evidence(nudged, {"s": [11] * 30}) - problem.log_evidence(batch, given)) / 1e-7
    np.testing.assert_allclose(problem.gradient(batch, given).ravel(), slopes, atol=1e-5)


def test_a_long_total_is_matched_digit_by_digit():
    chances = [Chance(f"{number}{at}", [0.1] * 10) for number in "ab" for at in range(20)]
    places = " + ".join(f"{10**at}*(a{at} + b{at})" for at in range(20))
    problem = CompiledProblem([*chances, f"total = {places}"], given="total")
    totals = [0, 98765432109876543210, 2 * 10**20 - 2, 2 * 10**20 - 1, 10**30, -1, 0.5, None]
    ways = np.exp(problem.log_evidence(np.full((8, 40, 10), 0.1), {"total": totals})) * 1e40
    np.testing.assert_allclose(ways, [1, 98765432109876543211.0, 1, 0, 0, 0, 0, 1e40])


def test_given_digits_with_hidden_carries_and_tables_by_name():
    facts = [*DIGITS, Integer("s", 0, 9), Integer("carry", 0, 1), "a + b = s + 10*carry"]
    problem = CompiledProblem(facts, "carry", given="s")
    assert problem.distribution({"a": np.eye(10)[[7, 2]]}, {"s": np.array([3, 3])}).tolist() == [[0, 1], [1, 0]]


def test_rare_rows_do_not_underflow():
    count = 120
    chances = [Chance(f"d{at}", [0.5, 0.5]) for at in range(count)]
    problem = CompiledProblem([*chances, f"s = {'+'.join(fact.name for fact in chances)}"], "d0", given="s")
    batch = np.tile([1e-4, 1 - 1e-4], (1, count, 1))
    assert problem.log_evidence(batch, {"s": [0]})[0] == pytest.approx(count * math.log(1e-4))
    assert problem.distribution(batch, {"s": [1]})[0] == pytest.approx([1 - 1 / count, 1 / count])


@pytest.mark.parametrize("bad", [-0.3, math.nan, math.inf, 4.0])
def test_a_bad_table_names_its_row(bad):
    batch = tables(4)
    batch[2, 1, 5] = bad
    with pytest.raises(FactError, match=r"row 2: the probabilities of b"):
        CompiledProblem(DIGITS, "a + b").distribution(batch)


@pytest.mark.parametrize(
    ("batch", "given"),
    [
        (tables(2, 2), {"s": [1, 2]}),
        (tables(2), {"s": [1]}),
        (tables(2), None),
        (tables(2), {"s": 3}),
        (tables(2), {"s": [1, math.nan]}),
        ({"z": np.ones((1, 1))}, {"s": [1]}),
        ("tables", {"s": [1]}),
    ],
)
def test_misshapen_input_is_refused(batch, given):
    with pytest.raises(FactError):
        CompiledProblem(TOTALS, given="s").log_evidence(batch, given)


def test_what_cannot_be_compiled_is_refused():
    for facts, query, given in [(["x = 1"], "x", ()), ([*DIGITS, "x > a"], "x", ()), (DIGITS, None, "x")]:
        with pytest.raises(FactError):
            CompiledProblem(facts, query, given=given)


def test_the_loss_passes_gradcheck_and_names_impossible_rows():
    torch = pytest.importorskip("torch")
    from reasoner.learning import ConstraintLoss

    problem, given = CompiledProblem(TOTALS, given="s p"), {"s": torch.tensor([6, 14]), "p": [6, 0]}
    logits = torch.tensor(np.log(tables(2)) + 3, requires_grad=True)
    losses = ConstraintLoss(problem, reduction="none")
    np.testing.assert_allclose(losses(logits, given).detach(), -problem.log_evidence(tables(2), given))
    assert torch.autograd.gradcheck(lambda values: losses(values, given), [logits])
    assert ConstraintLoss(problem)(1000 * logits.float(), given).isfinite()
    with pytest.raises(FactError, match="row 1"):
        ConstraintLoss(problem)(logits, {"s": [6, 27], "p": [6, 0]})
    with pytest.raises(FactError, match="NaN"):
        losses(logits * math.nan, given)
