import itertools
import math
import pickle
import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
import sympy

import reasoner
from reasoner import FactError, Status, solve
from reasoner.facts import Boolean, Chance, Choose, Greatest, Integer, OneOf, Option, Solutions, Value


def uniform(count, prefix="d"):
    return [Chance(f"{prefix}{at}", [0.1] * 10) for at in range(count)]


def joined(count, sign="+"):
    return sign.join(f"d{at}" for at in range(count))


def number(prefix, count):
    return " + ".join(f"{10**at}*{prefix}{at}" for at in range(count))


def expression(rng, names, depth):
    """A formula as our text and as Python."""
    if not depth or rng.random() < 0.15:
        leaf = rng.choice(names) if rng.random() < 0.8 else f"({rng.randint(-3, 4)})"
        return leaf, leaf
    (a, x), (b, y) = expression(rng, names, depth - 1), expression(rng, names, depth - 1)
    k, (test, same_test) = rng.choice([2, 3, 10, 10**19]), condition(rng, names, depth - 1)
    return rng.choice(
        [
            (f"({a} + {b})", f"({x} + {y})"),
            (f"({a} - {k}*{b})", f"({x} - {k}*{y})"),
            (f"({a} * {b})", f"({x} * {y})"),
            (f"({a} / 2 + {b})", f"({x} / Fraction(2) + {y})"),
            (f"({a} / (abs({b}) + 1))", f"({x} / Fraction(abs({y}) + 1))"),
            (f"mod({a}, {k})", f"({x} % {k})"),
            (f"floor({a} / 3)", f"({x} // 3)"),
            (f"max({a}, {b})", f"max({x}, {y})"),
            (f"min({a}, {b})", f"min({x}, {y})"),
            (f"({a})^2", f"({x})**2"),
            (f"if({test}, {a}, {b})", f"({x} if {same_test} else {y})"),
            (f"count({test})", f"int({same_test})"),
        ]
    )


def condition(rng, names, depth):
    if depth and rng.random() < 0.3:
        (a, x), (b, y) = condition(rng, names, depth - 1), condition(rng, names, depth - 1)
        word = rng.choice(["and", "or", "or not"])
        return f"({a} {word} {b})", f"({x} {word} {y})"
    (a, x), (b, y) = expression(rng, names, depth), expression(rng, names, depth)
    if rng.random() < 0.25:
        name, value = rng.choice(names), rng.choice([0, 2, -4, 6])
        product = f"({a}*{b}*{name} = {value})", f"({x}*{y}*{name} == {value})"
        return rng.choice([product, (f"distinct({a}, {b}, {name})", f"(len({{{x}, {y}, {name}}}) == 3)")])
    sign = rng.choice(["==", "!=", "<", "<=", ">="])
    return f"({a} {sign.replace('==', '=')} {b})", f"({x} {sign} {y})"


@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_enumeration(seed):
    rng = random.Random(seed)
    statuses = Counter()
    for _ in range(40):
        priors = {}
        for name in "abc":
            values = rng.sample([-2, -1, 0, 1, 2, 3, *([Fraction(1, 2)] * (name == "c"))], rng.randint(1, 4))
            weights = [rng.choice([0, 1, 2, 5]) + (at == 0) for at in range(len(values))]
            priors[name] = {value: weight / sum(weights) for value, weight in zip(values, weights, strict=True)}
        names = list(rng.choice(["abc", "abch", "abchk"]))
        stated = [condition(rng, names, rng.randint(0, 2)) for _ in range(rng.randint(0, 2))]
        if "h" in names and rng.random() < 0.5:
            ours, python = expression(rng, list("abc"), 1)
            stated.append((f"h = {ours}", f"h == {python}"))
        query, asked = expression(rng, names, 2)
        fits, asked = (compile(text, "", "eval") for text in (" and ".join(["1", *(p for _, p in stated)]), asked))
        weights, first, is_open, best = Counter(), Counter(), False, []
        for a, b, c in itertools.product(*priors.values()):
            worlds = (
                {"a": a, "b": b, "c": c, "h": h, "k": k, "Fraction": Fraction} for h in range(3) for k in range(2)
            )
            answers = {eval(asked, world) for world in worlds if eval(fits, world)}  # noqa: S307 (our own formulas)
            if (weight := priors["a"][a] * priors["b"][b] * priors["c"][c]) and answers:
                is_open |= len(answers) > 1
                weights[answers.pop()] += weight
                first[a] += weight
                best.append(weight)
        facts = [*itertools.starmap(Chance, priors.items()), Integer("h", 0, 2), Integer("k", 0, 1)]
        result = solve([*facts, *(text for text, _ in stated)], query)
        expected = "INCOMPLETE" if is_open else ["CONFLICT", "UNIQUE", "ESTIMATE"][min(len(weights), 2)]
        assert result.status == expected, (priors, stated, query)
        statuses[expected] += 1
        if weights and not is_open:
            total = sum(best)
            shares = {sympy.Rational(value): weight / total for value, weight in weights.items()}
            assert dict(result.distribution) == pytest.approx(shares)
            assert shares[result.value] == pytest.approx(max(shares.values()))
            assert result.log_evidence == pytest.approx(math.log(total), abs=1e-12)
            assert dict(result.posteriors["a"]) == pytest.approx({value: first[value] / total for value in priors["a"]})
            assert [p * total for _, p in result.likeliest] == pytest.approx(sorted(best, reverse=True)[:10])
    assert len(statuses) > 2


def test_the_most_probable_value_is_not_that_of_the_most_probable_digits():
    result = solve([Chance(name, {0: 0.4, 3: 0.6}) for name in "ab"], "a*b")
    assert (result.value, result.likeliest[0][0]) == (0, {"a": 3, "b": 3})
    assert result.confidence == pytest.approx(0.64)
    assert (result.candidates, result.bounds) == ((0, 9), sympy.Interval(0, 9))


def test_one_variable_is_not_counted_as_two():
    assert dict(solve([Chance("d", [0.3, 0.7])], "d + d").distribution) == pytest.approx({0: 0.3, 2: 0.7})


def test_impossible_evidence_names_both_statements():
    stated = [f"{joined(4)} = 36", f"{joined(4, '*')} = 0"]
    result = solve([*uniform(4), "x = 1", *stated], "d0")
    assert (result.status, result.log_evidence) == (Status.CONFLICT, -math.inf)
    assert [fact.source.text for fact in result.conflict if not isinstance(fact, Chance)] == stated


def test_rare_evidence_does_not_underflow():
    result = solve([*uniform(400), f"{joined(400)} = 0"], "d7")
    assert (result.status, result.value) == (Status.UNIQUE, 0)
    assert result.log_evidence == pytest.approx(-921.034, abs=1e-3)


def test_a_sum_of_hundreds_of_digits():
    assert solve(uniform(200), joined(200), timeout=None).value == 900
    result = solve([*uniform(200), f"{joined(200)} = 1000"], "d0", timeout=None)
    assert sum(value * chance for value, chance in result.distribution.items()) == pytest.approx(5)


def test_the_addition_of_two_long_numbers():
    facts = [*uniform(15, "a"), *uniform(15, "b"), f"A = {number('a', 15)}", f"B = {number('b', 15)}"]
    result = solve([*facts, "A + B = 123456789012345"], "a0")
    assert result.log_evidence == pytest.approx(math.log(123456789012346e-30))
    assert max(solve(facts, "A + B").distribution.values()) == pytest.approx(1e-15, rel=1e-9, abs=0)


def test_an_addition_written_column_by_column():
    tables = np.random.default_rng(0).dirichlet([0.05] * 10, (2, 15))
    chances = [Chance(f"{prefix}{at}", tables[row, at]) for row, prefix in enumerate("ab") for at in range(15)]
    declared = [Integer([f"c{at}" for at in range(16)], 0, 1), Integer([f"s{at}" for at in range(15)], 0, 9)]
    columns = [f"a{at} + b{at} + c{at} = s{at} + 10*c{at + 1}" for at in range(15)]
    by_columns = solve([*chances, *declared, "c0 = 0", *columns], f"{number('s', 15)} + 10^15*c15")
    assert by_columns.value == solve(chances, f"{number('a', 15)} + {number('b', 15)}").value > 0


def test_many_digits_that_differ_or_have_a_small_product():
    different = solve([*uniform(10), f"distinct({joined(10, ',')})"], "d0")
    assert different.log_evidence == pytest.approx(math.log(math.factorial(10) * 1e-10))
    assert solve([*uniform(60), f"{joined(60, '*')} = 35"], joined(60)).answer == "70"


def test_a_search_among_too_many_values_agrees_with_convolution():
    tables = np.random.default_rng(0).dirichlet([0.3] * 10, (2, 6))
    facts = [Chance(f"{prefix}{at}", tables[row, at]) for row, prefix in enumerate("ab") for at in range(6)]
    exact = np.ones(1)
    for at in reversed(range(6)):
        spread = np.zeros(10 * len(exact) - 9)
        spread[::10] = exact
        exact = np.convolve(spread, np.convolve(*tables[:, at]))
    result = solve(facts, f"{number('a', 6)} + {number('b', 6)}")
    assert "too many values to list" in result.explain()
    assert result.value == exact.argmax()
    assert list(result.distribution.values()) == pytest.approx(np.sort(exact)[::-1][: len(result.distribution)])


def test_with_no_query_it_gives_the_likeliest_assignment():
    facts = [Chance(f"d{at:02}", np.roll([0.55] + [0.05] * 9, at)) for at in range(30)]
    assert solve(facts).value == tuple(at % 10 for at in range(30))


def test_a_chain_of_constraints_in_any_order():
    links = [f"d{at} != d{at + 1}" for at in range(59)]
    random.Random(0).shuffle(links)
    facts = sorted(uniform(60), key=lambda fact: fact.name)
    assert solve([*facts, *links], "d0").log_evidence == pytest.approx(59 * math.log(0.9))


def test_too_wide_is_unknown():
    result = solve(uniform(30), "+".join(f"d{i}*d{j}" for i in range(30) for j in range(i)), timeout=None)
    assert result.status is Status.UNKNOWN
    assert "MiB" in result.reason


def test_a_query_that_no_chance_would_settle_is_incomplete():
    result = solve([Chance("d", [0.9, 0.1]), "0 <= x", "x <= d"], "x")
    assert result.status is Status.INCOMPLETE
    assert [world["d"] for world in result.worlds] == [1, 1]


def test_roots_and_free_variables():
    assert solve([Chance("d", {2: 0.8, 4: 0.1, -1: 0.1}), "x^2 = d", "x > 0"], "x").value == sympy.sqrt(2)
    result = solve([Chance("d", {1: 0.3, 2: 0.3, 8: 0.4}), Chance("e", {1: 0.5, 2: 0.5})], "e*sqrt(d)")
    assert result.distribution[2 * sympy.sqrt(2)] == pytest.approx(0.35)
    assert solve([Chance("d", [0.5, 0.25, 0.25])], "1/d").log_evidence == pytest.approx(math.log(0.5))


def test_words_truths_and_options():
    facts = [Chance("hat", {"red": 0.3, "blue": 0.7}), Chance("rain", 0.8), Boolean("wet"), OneOf("coat", ["red"])]
    result = solve([*facts, "wet = rain", "rain -> hat = coat"], ["hat", "wet"])
    assert (result.answer, result.distribution["red", True]) == ("red; yes", pytest.approx(0.24 / 0.44))
    options = [Option("A", "v = 35"), Option("B", "v = 45", box=(1, 2, 3, 4)), Choose(exactly_one=True)]
    result = solve([Chance("d", {2: 0.9, 4: 0.1}), "v = 10*d + 5", *options])
    assert (result.status, result.answer, result.bbox) == (Status.UNIQUE, "B", (1, 2, 3, 4))
    assert "corrects d from 2" in result.explain()


def test_sets_and_extremes_are_about_what_is_possible():
    facts = [Chance("d", [0.5, 0, 0.25, 0.25]), Integer("d", 0, 2)]
    assert solve(facts, [Solutions("d"), Greatest("d")]).answer == "{0, 2}; 2"
    assert solve(facts, "d").log_evidence == pytest.approx(math.log(0.75))


@pytest.mark.parametrize(
    "row", [[-0.3, 1.3], [math.nan, 1], [2.5, -1.0], [0.5, 0.4], [], "ab", [[0.5, 0.5]], 1.5, None]
)
def test_bad_probabilities_are_named(row):
    with pytest.raises(FactError, match="d7"):
        Chance("d7", row)


def test_rounded_probabilities_are_accepted():
    facts = [Chance("a", np.full(10, 0.1, np.float32)), Chance("b", [0.33] * 3)]
    assert solve(facts, "a + b").log_evidence == pytest.approx(0, abs=1e-12)


def test_two_sets_of_probabilities_are_refused():
    with pytest.raises(FactError, match="two sets"):
        solve([Chance("d", [0.5, 0.5]), Chance("d", [0.4, 0.6])])


def test_facts_and_results_are_stored():
    facts = [Chance("a", {Fraction(1, 2): 0.25, 2: 0.75}), Chance("b", 0.5), Chance("c", {"x": 1}), Value("a")]
    assert reasoner.facts.loads(reasoner.facts.dumps(facts)) == facts
    copy = pickle.loads(pickle.dumps(solve(facts)))
    assert copy.posteriors["a"][2] == pytest.approx(0.75)
    assert copy.to_dict()["evidence"]["distribution"] == pytest.approx({"1/2": 0.25, "2": 0.75})
