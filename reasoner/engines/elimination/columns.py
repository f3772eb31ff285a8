"""Exact arithmetic on many values at once: machine integers where they are sure to fit, Python's numbers where not."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]
Indices = NDArray[np.intp]
# The least and greatest value of a whole number; None for what may be a fraction.
Span = tuple[int, int] | None

_ROOM = 2**61
# Keys are numbered through a table, not by sorting, if they spread over at most this many times their count.
_DENSE = 8


def span_of(values: Iterable[Any]) -> Span:
    listed = list(values) or [0]
    return (int(min(listed)), int(max(listed))) if all(value.denominator == 1 for value in listed) else None


def size_of(span: Span) -> float:
    return math.inf if span is None else max(-span[0], span[1])


def type_for(size: float) -> type:
    return np.int64 if size < _ROOM else object


def simplest(value: Fraction | int) -> Fraction | int:
    return value.numerator if value.denominator == 1 else value


def numbered(columns: Sequence[Column], rows: int) -> tuple[Indices, Indices]:
    """A number for each row, shared by equal rows alone, and one row of each number."""
    keys, spread = np.zeros(rows, np.intp), 1
    for column in columns if rows else ():
        codes, count = _codes(column)
        if spread * count >= _ROOM:
            keys, spread = _compacted(keys, spread)
        keys, spread = keys * count + codes, spread * count
    keys, spread = _compacted(keys, spread)
    examples = np.empty(spread, np.intp)
    examples[keys] = np.arange(rows)
    return keys, examples


def _codes(column: Column) -> tuple[Indices, int]:
    if column.dtype == object:
        seen: dict[Any, int] = {}
        return np.array([seen.setdefault(value, len(seen)) for value in column.tolist()], np.intp), len(seen)
    low, high = int(column.min()), int(column.max())
    return (column - low, high - low + 1) if high - low <= _DENSE * len(column) else _compacted(column, _ROOM)


def _compacted(keys: Indices, spread: int) -> tuple[Indices, int]:
    if spread > _DENSE * len(keys):
        different, codes = np.unique(keys, return_inverse=True)
        return codes, len(different)
    present = np.zeros(spread, np.bool_)
    present[keys] = True
    counts = np.cumsum(present)
    return counts[keys] - 1, int(counts[-1])


def mapped(function: Callable[..., Any], columns: Sequence[Column], rows: int, kind: type) -> Column:
    """`function` of each row, called once for each different one."""
    keys, examples = numbered(columns, rows)
    arguments = (
        zip(*(column[examples].tolist() for column in columns), strict=True) if columns else [()] * len(examples)
    )
    return np.array([function(*row) for row in arguments], kind)[keys]
