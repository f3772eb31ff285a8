"""Exercises from their words to a checked formula, beside the sympy call that a user would write for each."""

import random
import statistics
import time

import sympy
from sympy.calculus.util import continuous_domain

import reasoner

from .timing import QUICK

x, y = sympy.symbols("x y")
X = sympy.Symbol("x", real=True)
# Each has the question, its formulas, and sympy's call on them. p, q, r and s are different small numbers.
EXERCISES = {
    "expand": ("Multiply: {}", "({p}*x + {q})*({r}*x^2 - {s}*x + 1)", sympy.expand),
    "combine": ("Simplify {}.", "({p}*x^2 + {q}*x) - ({r}*x^2 - {s})", sympy.simplify),
    "factor": ("Factor {}.", "x^2 + {p_plus_q}*x + {pq}", sympy.factor),
    "cancel": ("Simplify {}.", "(x^2 - {pp})/(x^2 + {p_plus_q}*x + {pq})", sympy.simplify),
    "add fractions": ("Add and simplify: {}", "{p}/(x + {q}) + {r}/(x - {s})", sympy.simplify),
    "powers": ("Simplify {}.", "({p}*x^{q}*y^-2)^2/({r}*x^{s}*y)", sympy.simplify),
    "radical": ("Simplify {}.", "sqrt({pp}*{q}*x^4)", lambda one: sympy.simplify(one.subs(x, X))),
    "divide": ("Divide: {}", "({p}*x^3 + {q}*x + {r})/(x + {s})", sympy.apart),
    "linear": ("Solve {} = 0.", "{p}*(x - {q}) + {r}*x - {s}", sympy.solve),
    "quadratic": ("Solve {} = 0.", "{p}*x^2 + {q}*x - {r}", sympy.solve),
    "inequality": ("Solve {} > 0.", "x^2 - {p_plus_q}*x + {pq}", lambda one: sympy.solveset(one > 0, x, sympy.Reals)),
    "for a letter": ("Solve {} = 0 for x.", "{p}*a*x + {q}*y - {r}", lambda one: sympy.solve(one, x)),
    "system": ("Solve {} = 0 and {} = 0.", "{p}*x + {q}*y - 1; {r}*x - {s}*y - 2", lambda *both: sympy.solve(both)),
    "domain": (
        "Find the domain of f(x) = {}.",
        "sqrt(x + {p})/(x - {q})",
        lambda one: continuous_domain(one, x, sympy.Reals),
    ),
    "inverse": ("Find the inverse of f(x) = {}.", "({p}*x + {q})/(x - {r})", lambda one: sympy.solve(one - y, x)),
}


def _ratio(kind, rng):
    """New numbers each time, so that neither side answers from a cache."""
    question, formulas, call = EXERCISES[kind]
    p, q, r, s = rng.sample(range(2, 20), 4)
    texts = formulas.format(p=p, q=q, r=r, s=s, pp=p * p, pq=p * q, p_plus_q=p + q).split("; ")
    sympy.core.cache.clear_cache()
    start = time.perf_counter()
    assert reasoner.ask(question.format(*texts)).status is reasoner.Status.UNIQUE
    ours = time.perf_counter() - start
    sympy.core.cache.clear_cache()
    start = time.perf_counter()
    str(call(*map(sympy.sympify, texts)))
    return ours / (time.perf_counter() - start)


def track_against_sympy(kind):
    rng = random.Random(0)
    _ratio(kind, rng)
    return statistics.median(_ratio(kind, rng) for _ in range(1 if QUICK else 15))


def track_median_exercise():
    return statistics.median(map(track_against_sympy, EXERCISES))


track_against_sympy.params, track_against_sympy.param_names = list(EXERCISES), ["kind"]
track_against_sympy.unit = track_median_exercise.unit = "ratio"
