import itertools
import math
import pickle
import random

import pytest
import sympy

import reasoner
from reasoner import ReasonerError, solve
from reasoner.facts import Count, Factor, Least, Polynomial, Roots, Solutions, dumps, loads

X = sympy.Symbol("x")
PROGRESSION = [Polynomial("p", 3), "leading(p) = 1", Roots("p", ["a", "a + 2", "a + 4"])]


def test_a_point_that_is_already_a_root_settles_nothing():
    facts = [Polynomial("p", 3), Roots("p", [-2, -1, 3]), "p(3) = 0"]
    assert solve(facts, "p(0)").answer == "INCOMPLETE"
    assert solve(facts, "p(-1)").answer == "0"


def test_only_real_solutions_count():
    assert solve([*PROGRESSION, "p(0) = 15"], "a").answer == "-5"


def test_several_solutions_are_all_candidates():
    result = solve([*PROGRESSION, "p(0) = 2"], "a")
    assert result.answer == "INCOMPLETE"
    assert len(result.candidates) == 3


@pytest.mark.parametrize(("height", "answer"), [(-1.6666666666666667, "5/3"), (-1.8, "CONFLICT")])
def test_float_noise_is_no_conflict(height, answer):
    point = sympy.Eq(sympy.Function("p")(1), sympy.Float(height))
    assert solve([Polynomial("p", formula="c*x*(x - 2)"), "p(3) = 5", point], "c").answer == answer


def test_a_conflict_is_found_in_any_order():
    for facts in itertools.permutations([*PROGRESSION, "p(0) = 15", "p(1) = 47"]):
        assert solve(facts, "a").answer == "CONFLICT"


def test_a_conflict_is_minimal_and_says_by_how_much():
    facts = [Polynomial("p", 2), "leading(p) = -2", Roots("p", [-3, -2]), "p(0) = -14", "z = 1"]
    result = solve(facts, "p(1)")
    assert len(result.conflict) == 4
    assert "off by" in result.explain()
    for left_out in result.conflict:
        assert solve([fact for fact in result.conflict if fact != left_out], "p(1)").answer != "CONFLICT"


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("p", "2*(x - 1)**2*(x + 3)"),
        ("degree(p)", "3"),
        ("leading(p - p^2)", "-4"),
        ("coefficient(p, 1)", "-10"),
        ("coefficient(p, 7)", "0"),
        ("multiplicity(p, 1)", "2"),
        ("multiplicity(p, 2)", "0"),
        ("derivative(p, 0, 2)", "4"),
        ("root_sum(p)", "-1"),
        ("root_product(p)", "-3"),
        ("remainder(p, x - 2)", "10"),
        ("remainder(p, x^2)", "-10*x + 6"),
        ("quotient(p, 2x + 6)", "(x - 1)**2"),
        ("trough(p, 1)", "yes"),
        (Solutions("x", where="peak(p, x)"), "{-5/3}"),
        (Solutions("x", where="p(x) = 0"), "{-3, 1}"),
    ],
)
def test_formula_functions(query, answer):
    assert solve([Polynomial("p", formula="2(x - 1)^2(x + 3)")], query).answer == answer


def test_vertex_and_given_form():
    assert solve([Polynomial("p", formula="a(x - h)^2 + k"), "vertex(p) = (1, 2)", "p(3) = 10"], "a").answer == "2"
    assert solve([Polynomial("p", formula="x^3")], "vertex(p)").answer == "CONFLICT"


def test_one_polynomial_in_terms_of_another():
    facts = [Polynomial("g", formula="f(t - 2) + 3", variable="t"), Polynomial("f", formula="x^2")]
    assert solve(facts, "vertex(g)").answer == "(2, 3)"


def test_multiplicities_are_exact_and_repeats_are_least():
    cube = Polynomial("p", formula="(x - 1)^3")
    assert solve([cube, Roots("p", [1, 1])], "p(0)").answer == "-1"
    assert solve([cube, Roots("p", [1], multiplicities=[2])], "p(0)").answer == "CONFLICT"


def test_symbolic_roots_that_coincide_are_a_double_root():
    assert solve([Polynomial("p", 2), "leading(p) = 1", Roots("p", ["a", "2a"]), "a = 0"], "p").answer == "x**2"


def test_least_degree():
    facts = [Polynomial("p", "least"), Roots("p", [1, 2]), "p(0) = 2"]
    assert solve(facts, "degree(p)").answer == "2"
    assert solve([*facts, "p(3) = 8"], "degree(p)").answer == "3"
    assert solve([*facts, "p(1) = 1"], "degree(p)").answer == "CONFLICT"


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("p(3)", "INCOMPLETE"),
        ("p", "INCOMPLETE"),
        ("leading(p)", "INCOMPLETE"),
        ("coefficient(p, 20)", "INCOMPLETE"),
        (Count("x", where="p(x) = 0"), "INCOMPLETE"),
        ("coefficient(p, 0)", "2"),
        ("remainder(p, x^2 - 3x + 2)", "0"),
        (Least("degree(p)"), "2"),
    ],
)
def test_an_open_degree_settles_only_what_holds_at_every_degree(query, answer):
    assert solve([Roots("p", [1, 2]), "p(0) = 2"], query).answer == answer


@pytest.mark.parametrize("seed", range(10))
def test_an_open_degree_fits_any_values(seed):
    rng = random.Random(seed)
    places = rng.sample(range(-9, 10), rng.randint(1, 8))
    facts = [Polynomial("p"), *(f"p({x}) = {rng.randint(-9, 9)}" for x in places), f"derivative(p, 0, {seed}) = 1"]
    if seed or 0 not in places:
        assert solve(facts, "p(10)").answer == "INCOMPLETE"


@pytest.mark.parametrize("seed", range(25))
def test_against_sympy(seed):
    rng = random.Random(seed)
    roots, lead = [rng.randint(-4, 4) for _ in range(rng.randint(1, 5))], rng.choice([-3, -1, 2])
    true, at = sympy.Poly(lead * math.prod(X - root for root in roots), X), rng.randint(-5, 5)
    told = Factor("p", X - roots[0]) if len(roots) == 1 else Roots("p", roots)
    result = solve([Polynomial("p", len(roots)), told, f"p({at}) = {true(at)}"], "p")
    assert result.answer == "INCOMPLETE" if at in roots else sympy.expand(result.value) == true.as_expr()


def test_facts_are_stored_and_results_pickle():
    facts = [Polynomial("p", "least"), Roots("p", ["1/2"], multiplicities=[2]), Factor("p", "x^2 + 1")]
    assert loads(dumps(facts)) == facts
    result = solve([*facts, "p(0) = 1"], "p")
    assert pickle.loads(pickle.dumps(result)).explain() == result.explain()


@pytest.mark.parametrize(
    ("facts", "query", "code"),
    [
        (lambda: [Polynomial("p", 61)], "p", "bad_fact"),
        (lambda: [Polynomial("p", formula="(x + 1)^200")], "p", "too_large"),
        (lambda: [Polynomial("p", formula="1/x")], "p", "unsupported"),
        (lambda: [Polynomial("p", formula="p(x + 1)")], "p", "unsupported"),
        (lambda: [Roots("p", [1, 2], multiplicities=[1])], "p", "bad_fact"),
        (lambda: [Roots("p", [1])], "degree(p) < 20", "unsupported"),
        (lambda: [Polynomial("p", 2), Factor("p", "3")], "p", "unsupported"),
        (lambda: [Polynomial("p", 2)], "p(1, 2)", "bad_formula"),
    ],
)
def test_bad_input(facts, query, code):
    with pytest.raises(ReasonerError) as caught:
        reasoner.solve(facts(), query)
    assert caught.value.code == code
