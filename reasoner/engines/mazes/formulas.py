"""Formulas over a maze's quantities, evaluated on many fillings at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from reasoner._terms import Term, build, floats
from reasoner.engines.mazes.kernels import NO_PATH
from reasoner.facts.cells import CONNECTED, QUANTITIES
from reasoner.facts.grid import Array

_WORST_MISS = 1e12

Columns = Mapping[str, Array]


def columns_of(measures: Array) -> Columns:
    return {**dict(zip(QUANTITIES, measures.T, strict=True)), CONNECTED: measures[:, -1] != NO_PATH}


def values_in(measures: Array) -> dict[str, Term]:
    """Return the constants that the maze's names have in one filling."""
    return {name: build.constant(column.item()) for name, column in columns_of(measures[None]).items()}


def evaluated(term: Term, columns: Columns) -> Array:
    """The term's value, a float or a truth, in each filling."""
    with np.errstate(all="ignore"):  # where a division fails, the condition that it brings rejects the filling
        return np.asarray(floats.evaluated(term, columns))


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
