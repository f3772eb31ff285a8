"""Random small problems, answered both by `solve` and by trying every assignment."""

import collections
import itertools
import math
import random
from fractions import Fraction

import pytest
import sympy

import reasoner
from reasoner import Source, Status, solve
from reasoner.facts import Count, Greatest, Integer, Least, Relation, Solutions

NAMES, LOW, HIGH = "abc", -2, 2
DECLARATION = Integer(list(NAMES), LOW, HIGH)
WORLDS = [dict(zip(NAMES, values, strict=True)) for values in itertools.product(range(LOW, HIGH + 1), repeat=3)]
ARITHMETIC = {
    "({} + {})": lambda p, q: p + q,
    "({} - {})": lambda p, q: p - q,
    "({} * {})": lambda p, q: p * q,
    "({} / {})": lambda p, q: p / q if q else None,
    "abs({} - {})": lambda p, q: abs(p - q),
    "max({}, {})": max,
    "count({} > 0, {} = 1)": lambda p, q: Fraction((p > 0) + (q == 1)),
}
COMPARISONS = {
    "{} = {}": lambda p, q: p == q,
    "{} != {}": lambda p, q: p != q,
    "{} < {}": lambda p, q: p < q,
    "{} >= {}": lambda p, q: p >= q,
    "distinct({}, {}, 0)": lambda p, q: len({p, q, 0}) == 3,
}


def combined(rng, table, left, right):
    """Text, and a function from a world to the value, or to None where it is undefined."""
    form, operation = rng.choice(list(table.items()))

    def value(world):
        parts = left[1](world), right[1](world)
        return None if None in parts else operation(*parts)

    return form.format(left[0], right[0]), value


def quantity(rng, depth):
    if depth and rng.random() < 0.7:
        return combined(rng, ARITHMETIC, quantity(rng, depth - 1), quantity(rng, depth - 1))
    if rng.random() < 0.7:
        name = rng.choice(NAMES)
        return name, lambda world: Fraction(world[name])
    number = rng.randint(1, 3)
    return str(number), lambda world: Fraction(number)


def condition(rng):
    text, holds = combined(rng, COMPARISONS, quantity(rng, 1), (name := rng.choice(NAMES), lambda world: world[name]))
    if rng.random() < 0.7:
        return text, holds
    other_text, other_holds = condition(rng)
    return f"({text}) implies ({other_text})", lambda world: or_else(negation(holds(world)), other_holds(world))


def negation(truth):
    return None if truth is None else not truth


def or_else(first, second):
    return True if first or second else None if None in (first, second) else False


def fitting(tests):
    return [world for world in WORLDS if all(test(world) for test in tests)]


@pytest.mark.parametrize("seed", range(40))
def test_verdicts_and_evidence_on_finite_problems(seed):
    rng = random.Random(seed)
    tests = {
        Relation(text, source=Source(text=f"{at}", confidence=rng.choice([0.5, 0.9, 0.99]))): test
        for at, (text, test) in enumerate(condition(rng) for _ in range(rng.randint(2, 6)))
    }
    facts, name = [DECLARATION, *tests], rng.choice(NAMES)
    asked, value = f"{name} + a*b", lambda world: world[name] + world["a"] * world["b"]

    def values_given(some):
        return sorted({value(world) for world in fitting([tests[fact] for fact in some if fact in tests])})

    result, expected = solve(facts, asked), values_given(facts)
    assert result.status == {0: Status.CONFLICT, 1: Status.UNIQUE}.get(len(expected), Status.INCOMPLETE)
    if result.status is Status.CONFLICT:
        assert not values_given(result.conflict)
        for dropped in result.conflict:
            assert solve([fact for fact in result.conflict if fact != dropped], 1).status is Status.UNIQUE

        def cost(some):
            return sum(-math.log(1 - fact.source.confidence) for fact in some)

        subsets = (some for size in range(len(tests) + 1) for some in itertools.combinations(tests, size))
        assert values_given(set(tests) - set(result.repair))
        assert cost(result.repair) == pytest.approx(min(cost(s) for s in subsets if values_given(set(tests) - set(s))))
        return
    assert solve(facts, Solutions(asked)).value == sympy.FiniteSet(*expected)
    assert solve(facts, [Least(asked), Greatest(asked), Count(asked)]).value == (
        expected[0],
        expected[-1],
        len(expected),
    )
    if result.status is Status.UNIQUE:
        assert [result.value] == expected == values_given(result.support)
    else:
        assert result.candidates == (tuple(expected) if len(expected) <= 12 else None)
        assert len({value(world) for world in result.worlds}) == 2


@pytest.mark.parametrize("seed", range(40))
def test_linear_systems_against_sympy(seed):
    rng, unknowns = random.Random(seed), sympy.symbols("a:d")
    rows = [sum(rng.choice([0, 0, 1, -1, 2]) * name for name in unknowns) - rng.randint(0, 2) for _ in range(4)]
    solutions = list(sympy.linsolve(rows, unknowns))
    result = solve([f"{row} = 0" for row in rows], "a")
    if not solutions:
        assert result.status is Status.CONFLICT
    elif solutions[0][0].free_symbols:
        assert result.status is Status.INCOMPLETE
    else:
        assert result.value == solutions[0][0]


@pytest.mark.parametrize("seed", range(20))
def test_real_roots_against_sympy(seed):
    rng, x = random.Random(seed), sympy.Symbol("x")
    polynomial = sympy.Poly([1, *(rng.randint(-4, 4) for _ in range(rng.randint(2, 5)))], x)
    found = solve([], Solutions("x", where=sympy.Eq(polynomial.as_expr(), 0))).value
    expected = sorted({float(root) for root in polynomial.real_roots()})
    assert sorted(map(float, found)) == pytest.approx(expected, abs=1e-12)


def cvc5_says(script):
    cvc5 = pytest.importorskip("cvc5")
    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("rlimit-per", "5000")
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "exported")
    verdict = None
    while not (command := parser.nextCommand()).isNull():
        said = command.invoke(solver, symbols).strip()
        if command.getCommandName() == "check-sat":
            verdict = said
        assert "error" not in said or verdict.startswith("unknown"), script
    return verdict


def test_a_second_solver_agrees_on_exported_problems():
    rng, agreed = random.Random(1000), collections.Counter()
    for round_ in range(60):
        facts = [*([DECLARATION] if round_ % 2 else []), *(condition(rng)[0] for _ in range(rng.randint(3, 7)))]
        said = cvc5_says(reasoner.to_smtlib(facts, "a"))
        if not said.startswith("unknown"):
            assert said == ("unsat" if solve(facts, "a").status is Status.CONFLICT else "sat"), facts
            agreed[said] += 1
    assert min(agreed["sat"], agreed["unsat"]) >= 10
