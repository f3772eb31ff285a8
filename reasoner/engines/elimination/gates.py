"""The steps of a formula, on columns of exact values: machine integers where they are sure to fit, else Python's.

A fold takes its operands one by one, so that a long sum needs only its running total.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from reasoner._terms.numbers import MAX_BITS, too_large
from reasoner._terms.sums import Exact

Column = NDArray[Any]
Indices = NDArray[np.intp]
# The least and greatest value of a whole number; None for what may be a fraction.
Span = tuple[int, int] | None
_ROOM = 2**61
# Keys are numbered through a table, not by sorting, if they spread over at most this many times their count.
_DENSE = 8
TRUTH = (0, 1)
# What a variable is to the problem, in the order in which those of one decimal place are best eliminated.
Role = Literal["digit", "chance", "given", "hidden"]


def span_of(values: Iterable[Any]) -> Span:
    listed = list(values) or [0]
    return (int(min(listed)), int(max(listed))) if all(value.denominator == 1 for value in listed) else None


def size_of(span: Span) -> float:
    return math.inf if span is None else max(-span[0], span[1])


def type_for(size: float) -> type:
    return np.int64 if size < _ROOM else object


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
    listed = [column[examples].tolist() for column in columns]
    arguments = zip(*listed, strict=True) if columns else [()] * len(examples)
    return np.array([function(*row) for row in arguments], kind)[keys]


class Gate:
    def __init__(self, operands: "Sequence[Gate]", span: Span) -> None:
        if span is not None and int(size_of(span)).bit_length() > MAX_BITS:
            raise too_large()
        self.operands, self.span = tuple(operands), span
        self.kind = type_for(size_of(span))


class Variable(Gate):
    """`column` holds its values; a word is a code, and a truth 0 or 1."""

    def __init__(self, name: str, role: Role, values: Sequence[Any]) -> None:
        super().__init__((), span_of(values))
        self.name, self.role = name, role
        self.column: Column = np.array(values, self.kind)


class Pointwise(Gate):
    """Waits for all its operands."""

    def __init__(self, operands: Sequence[Gate], span: Span, function: Callable[..., Any]) -> None:
        super().__init__(operands, span)
        self._function = function

    def result(self, columns: Sequence[Column], rows: int) -> Column:
        return mapped(self._function, columns, rows, self.kind)


class Lookup(Pointwise):
    """The entry of a table that has an axis for each variable, with a place for each of its values."""

    def __init__(self, variables: Sequence[Variable], table: Column) -> None:
        Gate.__init__(self, variables, (int(table.min()), int(table.max())))
        orders = [np.argsort(variable.column) for variable in variables]
        self._values = [variable.column[order] for variable, order in zip(variables, orders, strict=True)]
        self._table = table[np.ix_(*orders)].astype(np.int64)

    def result(self, columns: Sequence[Column], rows: int) -> Column:
        return np.asarray(self._table[tuple(map(np.searchsorted, self._values, columns))])


class Fold(Gate):
    """Joins its operands with a numpy function: a product, a least or a greatest value."""

    def __init__(self, operands: Sequence[Gate], span: Span, join: np.ufunc, largest: float) -> None:
        super().__init__(operands, span)
        self._join, self._working = join, type_for(largest)

    def absorb(self, total: Column | None, position: int, column: Column, left: set[int]) -> Column:
        """The running total with one more operand in it; `left` is the positions that are still to come."""
        column = column.astype(self._working, copy=False)
        return column if total is None else np.asarray(self._join(total, column))

    def result(self, total: Column) -> Column:
        return total.astype(self.kind, copy=False)

    def hopeless(self, total: Column, left: set[int]) -> Column | None:
        """The rows where a condition can no longer come true, if that is known early."""
        return None


class Sum(Fold):
    """`offset` plus each operand times its weight, modulo `modulus` if there is one."""

    def __init__(self, operands: Sequence[Gate], weights: Sequence[Exact], offset: Exact, modulus: int = 0) -> None:
        self.weights, self.offset, self._modulus = weights, offset, modulus
        self._spans = [
            operand.span and span_of(weight * end for end in operand.span) if weight.denominator == 1 else None
            for operand, weight in zip(operands, weights, strict=True)
        ]
        span, largest = None, math.inf
        if offset.denominator == 1 and None not in self._spans:
            low, high = self._range_of(set(range(len(operands))))
            span = (0, modulus - 1) if modulus else (low + int(offset), high + int(offset))
            largest = sum(map(size_of, self._spans)) + sum(abs(int(one)) for one in (*weights, offset, modulus))
        super().__init__(operands, span, np.add, largest)

    def _range_of(self, positions: set[int]) -> tuple[int, int]:
        spans = [span for at in positions if (span := self._spans[at])]
        return sum(low for low, _ in spans), sum(high for _, high in spans)

    def absorb(self, total: Column | None, position: int, column: Column, left: set[int]) -> Column:
        weight: Any = self.weights[position]
        so_far: Any = self.offset if total is None else total
        result: Column = column.astype(self._working, copy=False) * weight + so_far
        return result % self._modulus if self._modulus else result


class Comparison(Sum):
    """Whether a sum of whole numbers is zero, or at most zero.

    Running totals that the operands still to come cannot tell apart are made equal. That is what shrinks the
    addition of long numbers to a carry.
    """

    def __init__(self, operands: Sequence[Gate], weights: Sequence[int], offset: int, *, equal: bool) -> None:
        super().__init__(operands, weights, offset)
        self.span, self.kind, self._equal = TRUTH, np.int64, equal

    def absorb(self, total: Column | None, position: int, column: Column, left: set[int]) -> Column:
        total = super().absorb(total, position, column, left)
        low, high = self._range_of(left)
        step = math.gcd(*(int(self.weights[at]) for at in left)) or 1
        if self._equal:
            total[(total < -high) | (total > -low) | (total % step != 0)] = 1 - low
            return total
        total = -(-total // step) * step
        total[total > -low], total[total < -high] = 1 - low, -high
        return np.asarray(total)

    def result(self, total: Column) -> Column:
        return np.asarray(total == 0, np.int64)

    def hopeless(self, total: Column, left: set[int]) -> Column:
        return np.asarray(total > -self._range_of(left)[0], np.bool_)


class ProductIs(Fold):
    """Whether whole numbers multiply to `target`. A running product that cannot divide it is held at 0."""

    def __init__(self, operands: Sequence[Gate], target: int) -> None:
        largest = (abs(target) + 1) * max(size_of(operand.span) + 1 for operand in operands)
        super().__init__(operands, TRUTH, np.multiply, largest)
        self._target = target

    def absorb(self, total: Column | None, position: int, column: Column, left: set[int]) -> Column:
        total = super().absorb(total, position, column, left)
        if not self._target:
            return np.asarray(total != 0, np.int64)
        return np.asarray(total * (self._target % np.where(total == 0, 1, total) == 0))

    def result(self, total: Column) -> Column:
        return np.asarray(total == self._target, np.int64)

    def hopeless(self, total: Column, left: set[int]) -> Column | None:
        return np.asarray(total == 0, np.bool_) if self._target else None


class Different(Fold):
    """Whether whole numbers from `low` to `high` all differ. It keeps a bit for each one seen, or -1 after a repeat."""

    def __init__(self, operands: Sequence[Gate], low: int, high: int) -> None:
        super().__init__(operands, TRUTH, np.bitwise_or, 2 ** (high - low + 1))
        self._low = low

    def absorb(self, total: Column | None, position: int, column: Column, left: set[int]) -> Column:
        bits: Column = 1 << (column - self._low).astype(self._working)
        return np.asarray(bits if total is None else np.where(total & bits, -1, total | bits))

    def result(self, total: Column) -> Column:
        return np.asarray(total >= 0, np.int64)

    def hopeless(self, total: Column, left: set[int]) -> Column:
        return np.asarray(total < 0, np.bool_)
