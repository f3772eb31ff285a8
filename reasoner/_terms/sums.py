"""A term as a weighted sum of its parts."""

import math
from fractions import Fraction

from reasoner._terms import build
from reasoner._terms.term import Term

# Whole numbers are kept as `int`, which is many times quicker.
Exact = Fraction | int


def simplest(value: Exact) -> Exact:
    return value.numerator if value.denominator == 1 else value


def linear_form(term: Term, minus: Term | None = None) -> tuple[dict[Term, Exact], Exact]:
    """Return weights for the parts of a sum, or of a difference, and its constant. A true condition counts as 1."""
    weights: dict[Term, Exact] = {}
    constant: Exact = 0
    waiting: list[tuple[Term, Exact]] = [(term, 1)] if minus is None else [(minus, -1), (term, 1)]
    while waiting:
        part, weight = waiting.pop()
        if part.op in ("add", "count"):
            waiting += [(arg, weight) for arg in reversed(part.args)]
        elif part.op == "mul" and part.args[0].op == "number":
            factor, *others = part.args
            waiting.append((build.mul(*others) if others[1:] else others[0], weight * simplest(factor.atom)))
        elif part.op == "number":
            constant += weight * simplest(part.atom)
        else:
            weights[part] = weights.get(part, 0) + weight
    return {part: weight for part, weight in weights.items() if weight}, constant


def common_denominator(*values: Exact) -> int:
    return math.lcm(*[value.denominator for value in values])
