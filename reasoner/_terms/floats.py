"""Terms on numpy arrays of floats, which stand in for exact fractions. The arrays' own methods do the work."""

import math
from collections.abc import Mapping
from typing import Any

from reasoner._runtime import GaveUp
from reasoner._terms.intervals import approximate
from reasoner._terms.term import VARIABLE_OPS, Term

# Sides closer than this, relative to their size, are equal.
_ROUNDING = 1e-12
_LARGEST = 1e300


def evaluated(term: Term, columns: Mapping[str, Any]) -> Any:
    """The term's value, a float or a truth, in each row of the variables' columns."""
    row = term.operator
    if term.op in VARIABLE_OPS:
        return columns[term.atom].astype(float if term.sort == "number" else bool)
    if not term.names and (size := approximate(term)) is not None:
        column = next(iter(columns.values())).astype(float if term.sort == "number" else bool)
        column.fill(float(size) if abs(size) < _LARGEST else math.inf if size > 0 else -math.inf)
        return column
    if row.means and not row.floats:
        return evaluated(row.means(*term.args, *term.atoms), columns)
    if (function := row.floats or row.exact) is None:
        raise GaveUp(f"{term} cannot be worked out on samples")
    return function(*(evaluated(arg, columns) for arg in term.args), *term.atoms)


def equal(left: Any, right: Any) -> Any:
    if left.dtype == bool:
        return left == right
    return (left == right) | (abs(left - right) < _ROUNDING * abs(left).clip(max=abs(right)))


def at_most(left: Any, right: Any) -> Any:
    return (left < right) | equal(left, right)


def choice(test: Any, then: Any, otherwise: Any) -> Any:
    return test.choose([otherwise, then])


def total(*parts: Any) -> Any:
    """With what is only rounding taken as zero, so that `a - b = 0` agrees with `a = b`."""
    return sum(parts) * ~(abs(sum(parts)) < _ROUNDING * sum(map(abs, parts)))


def floor(value: Any) -> Any:
    return choice(equal(value, value.round()), value.round(), value // 1)


def root(base: Any, degree: int) -> Any:
    return (1 - 2 * (base < 0)) * abs(base) ** (1 / degree)
