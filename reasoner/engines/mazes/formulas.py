"""Formulas over a maze's quantities, evaluated on many fillings at once."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from reasoner._runtime.errors import FactError, quoted
from reasoner._terms import Term, build
from reasoner._terms.intervals import approximate
from reasoner.engines.mazes.kernels import NO_PATH
from reasoner.facts.cells import CONNECTED, QUANTITIES
from reasoner.facts.grid import Array

JOINED = Term("flag", (), CONNECTED)

# Floats stand in for exact fractions here; sides closer than this, relative to their size, are equal.
_ROUNDING = 1e-12
_WORST_MISS = 1e12

Columns = Mapping[str, Array]


def _equal(left: Any, right: Any) -> Any:
    return (left == right) | (abs(left - right) < _ROUNDING * np.minimum(abs(left), abs(right)))


def _folding(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *parts: reduce(function, parts)


def _floor(value: Any) -> Any:
    return np.where(_equal(value, np.rint(value)), np.rint(value), np.floor(value))


def _sum(*parts: Any) -> Any:
    """With what is only rounding taken as zero, so that `a - b = 0` agrees with `a = b`."""
    total = sum(parts)
    return np.where(abs(total) < _ROUNDING * sum(map(abs, parts)), 0.0, total)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": _sum,
    "mul": _folding(np.multiply),
    "div": np.divide,
    "abs": np.abs,
    "floor": _floor,
    "mod": lambda value, modulus: _sum(value, -modulus * _floor(value / modulus)),
    "min": _folding(np.minimum),
    "max": _folding(np.maximum),
    "count": lambda *parts: sum(part.astype(float) for part in parts),
    "ite": np.where,
    "eq": lambda left, right: left == right if left.dtype == bool else _equal(left, right),
    "le": lambda left, right: (left < right) | _equal(left, right),
    "lt": lambda left, right: (left < right) & ~_equal(left, right),
    "not": np.logical_not,
    "and": _folding(np.logical_and),
    "or": _folding(np.logical_or),
    "integer": lambda value: _equal(value, np.rint(value)),
    "distinct": lambda *parts: ~np.any([_equal(*pair) for pair in itertools.combinations(parts, 2)], axis=0),
}


def columns_of(measures: Array) -> Columns:
    return {**dict(zip(QUANTITIES, measures.T, strict=True)), CONNECTED: measures[:, -1] != NO_PATH}


def evaluated(term: Term, columns: Columns) -> Array:
    """The term's value, a float or a truth, in each filling."""
    size = len(next(iter(columns.values())))

    def visit(node: Term) -> Any:
        if node.op in ("name", "flag"):
            return columns[node.atom].astype(float if node.op == "name" else bool)
        if node.op == "truth":
            return np.full(size, node.atom)
        if not node.names and (constant := approximate(node)) is not None:
            return np.full(size, float(constant) if abs(constant) < 1e300 else math.inf if constant > 0 else -math.inf)
        if node.op in ("pow", "root"):
            base = visit(node.args[0])
            return base**node.atom if node.op == "pow" else np.sign(base) * abs(base) ** (1 / node.atom)
        if node.op not in _OPERATIONS:
            raise FactError(f"a maze's formulas take numbers and conditions, not {quoted(node)}", "unsupported")
        return _OPERATIONS[node.op](*map(visit, node.args))

    with np.errstate(all="ignore"):  # where a division fails, the condition that it brings rejects the filling
        return np.asarray(visit(term))


def fitting(conditions: Sequence[Term], measures: Array) -> Array:
    """Which fillings meet every condition."""
    columns, fits = columns_of(measures), np.ones(len(measures), bool)
    for condition in conditions:
        fits &= evaluated(condition, columns)
    return fits


def miss(condition: Term, columns: Columns) -> Array:
    """How far each filling is from meeting a condition: zero if it does, else at least one."""
    if condition.op in ("and", "or"):
        combine = np.add if condition.op == "and" else np.minimum
        return np.asarray(reduce(combine, (miss(part, columns) for part in condition.args)))
    gap: Any = 0.0
    if condition.op in ("eq", "le", "lt") and condition.args[0].sort == "number":
        left, right = (np.nan_to_num(evaluated(side, columns)) for side in condition.args)
        gap = abs(left.clip(-_WORST_MISS, _WORST_MISS) - right.clip(-_WORST_MISS, _WORST_MISS))
    return np.where(evaluated(condition, columns), 0.0, 1 + gap)


def has_value(term: Term) -> Term:
    """The condition under which a number exists: `path` does only where start and goal are connected."""
    if term.sort == "truth" or "path" not in term.names:
        return build.TRUE
    if term.op == "name":
        return JOINED
    if term.op == "ite":
        condition, then, otherwise = term.args
        return build.all_of(
            build.implies(guarded(condition), has_value(then)), build.any_of(guarded(condition), has_value(otherwise))
        )
    return build.all_of(*map(has_value, term.args))


def guarded(term: Term) -> Term:
    """With each comparison of `path` false where there is no path."""
    if "path" not in term.names:
        return term
    inner = build.rebuild(term, [guarded(part) for part in term.args])
    if term.sort == "truth" and term.args and term.args[0].sort == "number":
        return build.all_of(*map(has_value, term.args), inner)
    if term.op == "not" and term.args[0].op == "eq":  # how "!=" is held
        return build.all_of(*map(has_value, term.args[0].args), inner)
    return inner
