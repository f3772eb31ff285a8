"""Formulas written with Python's operators, alone or in arrays. numpy is loaded only when there is an array."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import EllipsisType
from typing import Any, NoReturn, Protocol, TypeAlias

from reasoner._runtime import FactError, quoted
from reasoner._terms import build, numpy_functions
from reasoner._terms.symbolic import Formula, as_term, assumptions_of
from reasoner._terms.term import Declared, Term


class SupportsArray(Protocol):
    """A numpy array or scalar, or anything that numpy can read as one."""

    def __array__(self) -> Any: ...


Operand: TypeAlias = "Expression | Formula | SupportsArray | Sequence[Operand]"
Index: TypeAlias = "int | slice | EllipsisType | Expression | SupportsArray | Sequence[int] | None"
Axis: TypeAlias = int | tuple[int, ...] | None


def _binary(function: Callable[[Term, Term], Term]) -> Callable[[Expression, Operand], Expression]:
    def method(self: Expression, other: Operand) -> Expression:
        return _each(function, self._terms, terms_of(other))

    return method


def _reflected(function: Callable[[Term, Term], Term]) -> Callable[[Expression, Operand], Expression]:
    return _binary(lambda left, right: function(right, left))


def _floor_divided(top: Term, bottom: Term) -> Term:
    return build.floor(top / bottom)


def _either(left: Term, right: Term) -> Term:
    """Under "not", bare names are known for conditions."""
    return build.ne(build.negate(left), build.negate(right))


class Expression:
    """A variable, a formula over variables, or an array of these. `integers`, `booleans` and `reals` make them.

    Arithmetic and comparisons build formulas; `&`, `|`, `^` and `~` are logic. Arrays slice, broadcast and compare
    as numpy's do, and can be indexed by a variable. The other operand may be a number, an array, text or sympy.

    >>> import reasoner
    >>> x = reasoner.integers("x", 0, 9, shape=(2, 2))
    >>> x[0] @ [2, 3] <= 12, x.sum(axis=0) == "y"
    (2*x[0, 0] + 3*x[0, 1] <= 12, [x[0, 0] + x[1, 0] = y, x[0, 1] + x[1, 1] = y])
    """

    __slots__ = ("_terms",)

    def __init__(self, terms: Any) -> None:
        # A term, or a numpy array of them with at least one axis.
        self._terms = terms if isinstance(terms, Term) or terms.ndim else terms.item()

    __add__, __radd__ = _binary(build.add), _reflected(build.add)
    __sub__, __rsub__ = _binary(operator.sub), _reflected(operator.sub)
    __mul__, __rmul__ = _binary(build.mul), _reflected(build.mul)
    __truediv__, __rtruediv__ = _binary(build.div), _reflected(build.div)
    __floordiv__, __rfloordiv__ = _binary(_floor_divided), _reflected(_floor_divided)
    __mod__, __rmod__ = _binary(build.mod), _reflected(build.mod)
    __pow__, __rpow__ = _binary(build.power), _reflected(build.power)
    __and__, __rand__ = _binary(build.all_of), _reflected(build.all_of)
    __or__, __ror__ = _binary(build.any_of), _reflected(build.any_of)
    __xor__, __rxor__ = _binary(_either), _reflected(_either)
    __le__, __ge__ = _binary(build.le), _reflected(build.le)
    __lt__, __gt__ = _binary(build.lt), _reflected(build.lt)

    def __eq__(self, other: Operand) -> Expression:  # type: ignore[override]
        return _each(build.eq, self._terms, terms_of(other))

    def __ne__(self, other: Operand) -> Expression:  # type: ignore[override]
        return _each(build.ne, self._terms, terms_of(other))

    def __hash__(self) -> int:
        return id(self)

    def __neg__(self) -> Expression:
        return _each(operator.neg, self._terms)

    def __pos__(self) -> Expression:
        return self

    def __abs__(self) -> Expression:
        return _each(build.absolute, self._terms)

    def __invert__(self) -> Expression:
        return _each(build.negate, self._terms)

    def __matmul__(self, other: Operand) -> Expression:
        return _matrix_product(self, Expression(terms_of(other)))

    def __rmatmul__(self, other: Operand) -> Expression:
        return _matrix_product(Expression(terms_of(other)), self)

    def __bool__(self) -> NoReturn:
        raise FactError(
            f"{quoted(self)} is neither true nor false until it is solved. For and, or and not, write &, | and ~ with "
            "brackets round each comparison; for a < x < b, write (a < x) & (x < b); for max, min, all and any, use "
            "an array's methods",
            "bad_formula",
        )

    def __index__(self) -> NoReturn:
        message = f"{quoted(self)} has no value until it is solved. To index a list by it, write array(the_list)[...]"
        raise FactError(message, "bad_formula")

    def implies(self, other: Operand) -> Expression:
        """Return the condition that wherever this one holds, so does the other."""
        return _each(build.implies, self._terms, terms_of(other))

    def then(self, value: Operand, otherwise: Operand) -> Expression:
        """Return `value` where this condition holds, and `otherwise` where it does not."""
        return _each(build.ite, self._terms, terms_of(value), terms_of(otherwise))

    def sum(self, axis: Axis = None) -> Expression:
        """Return the sum, of everything or along an axis. A condition counts as 1 or 0."""
        return self._reduced(_total, axis)

    def prod(self, axis: Axis = None) -> Expression:
        """Return the product, of everything or along an axis."""
        return self._reduced(build.mul, axis)

    def mean(self, axis: Axis = None) -> Expression:
        """Return the mean, of everything or along an axis."""
        return self._reduced(lambda *parts: _total(*parts) / len(parts), axis)

    def min(self, axis: Axis = None) -> Expression:
        """Return the least entry, of everything or along an axis."""
        return self._reduced(partial(_extreme, build.least), axis)

    def max(self, axis: Axis = None) -> Expression:
        """Return the greatest entry, of everything or along an axis."""
        return self._reduced(partial(_extreme, build.greatest), axis)

    def all(self, axis: Axis = None) -> Expression:
        """Return the condition that every entry holds, of everything or along an axis."""
        return self._reduced(build.all_of, axis)

    def any(self, axis: Axis = None) -> Expression:
        """Return the condition that some entry holds, of everything or along an axis."""
        return self._reduced(build.any_of, axis)

    def _reduced(self, join: Callable[..., Term], axis: Axis) -> Expression:
        if axis is None:
            return Expression(join(*self._flat()))
        import numpy as np

        axes = axis if isinstance(axis, tuple) else (axis,)
        moved = np.moveaxis(self._array, axes, range(-len(axes), 0))
        joined = np.empty(moved.shape[: -len(axes)], object)
        for at in np.ndindex(joined.shape):
            joined[at] = join(*moved[at].flat)
        return Expression(joined)

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis; `()` for one formula."""
        return () if isinstance(self._terms, Term) else tuple(self._terms.shape)

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of entries."""
        return math.prod(self.shape)

    @property
    def T(self) -> Expression:
        """The array with its axes reversed."""
        return Expression(self._array.T)

    def reshape(self, *shape: int | Sequence[int]) -> Expression:
        """Return the same entries in another shape."""
        return Expression(self._array.reshape(*shape))

    def flatten(self) -> Expression:
        """Return the entries along one axis."""
        return self.reshape(-1)

    ravel = flatten

    def transpose(self, *axes: int | Sequence[int]) -> Expression:
        """Return the array with its axes in this order, or else reversed."""
        return Expression(self._array.transpose(*axes))

    def diagonal(self, offset: int = 0) -> Expression:
        """Return the main diagonal, or the one that is `offset` above it."""
        return Expression(self._array.diagonal(offset))

    def trace(self, offset: int = 0) -> Expression:
        """Return the sum of `diagonal`."""
        return self.diagonal(offset).sum(-1)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError(f"{quoted(self)} is one formula, not an array")
        return self.shape[0]

    def __iter__(self) -> Iterator[Expression]:
        return (Expression(self._terms[at]) for at in range(len(self)))

    def __getitem__(self, index: Index | tuple[Index, ...]) -> Expression:
        """Index as numpy does. A variable index counts from 0, and brings the condition that it is in range."""
        parts = index if isinstance(index, tuple) else (index,)
        if not [part for part in parts if isinstance(part, Expression)]:
            return Expression(self._array[index])
        return self._looked_up(parts)

    def _looked_up(self, parts: tuple[Any, ...]) -> Expression:
        import numpy as np

        if parts[len(self.shape) :] or [part for part in parts if part is None or part is Ellipsis]:
            raise FactError("beside a variable, each index must be for one of the array's axes", "bad_formula")
        parts = tuple(
            part
            if isinstance(part, Expression | slice | int | np.integer)
            else Expression(terms_of(np.arange(n)[part]))
            for part, n in zip(parts, self.shape, strict=False)
        )
        varying = [at for at, part in enumerate(parts) if isinstance(part, Expression)]
        cut = self._array[tuple(slice(None) if at in varying else part for at, part in enumerate(parts))]
        # Whole numbers take their axes away.
        axes = [at - len([one for one in parts[:at] if isinstance(one, int | np.integer)]) for at in varying]
        table = np.moveaxis(cut, axes, range(-len(axes), 0))
        indices = np.broadcast_arrays(*(parts[at]._array for at in varying))
        found = np.empty((*indices[0].shape, *table.shape[: -len(axes)]), object)
        for at in np.ndindex(found.shape):
            own, rest = at[: indices[0].ndim], at[indices[0].ndim :]
            found[at] = _entry(table[rest], [one.item(own) for one in indices])
        # As in numpy, neighbouring indices leave their axes in place, and others put them first.
        picked = [at for at, part in enumerate(parts) if not isinstance(part, slice)]
        first, count = picked[0] if picked[-1] - picked[0] < len(picked) else 0, indices[0].ndim
        return Expression(np.moveaxis(found, range(count), range(first, first + count)))

    def __array_ufunc__(self, function: Any, method: str, *operands: Any, **options: Any) -> Any:
        """Let numpy's own operators, and its functions such as `maximum` and `abs`, build formulas."""
        if method != "__call__" or options or (own := _ELEMENTWISE.get(function.__name__)) is None:
            return NotImplemented
        return own(*(Expression(terms_of(one)) for one in operands))

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        """Let numpy's functions that only move entries about, such as `diag` and `concatenate`, take these arrays."""
        import numpy as np

        name = function.__name__
        if name in ("sum", "prod", "mean", "min", "max", "all", "any"):
            return getattr(self, name)(*arguments[1:], **options)
        if own := numpy_functions.composed(np).get(name):
            return own(Expression(terms_of(arguments[0])), *arguments[1:], **options)
        if name not in numpy_functions.REARRANGING:
            return NotImplemented

        def plain(value: Any) -> Any:
            return value._array if isinstance(value, Expression) else value

        first, *others = arguments
        first = [Expression(terms_of(one))._array for one in first] if isinstance(first, Sequence) else plain(first)
        found = function(first, *map(plain, others), **{key: plain(value) for key, value in options.items()})
        return [*map(Expression, found)] if isinstance(found, list) else Expression(terms_of(found))

    def __repr__(self) -> str:
        return f"[{', '.join(map(repr, self))}]" if self.shape else str(self._terms)

    @property
    def _array(self) -> Any:
        import numpy as np

        return np.asarray(self._terms, object)

    def _flat(self) -> list[Term]:
        return [self._terms] if isinstance(self._terms, Term) else list(self._terms.flat)

    def _as_term(self) -> Term:
        """An array is a tuple, of tuples if it has more axes."""
        return self._terms if isinstance(self._terms, Term) else build.tuple_of(*(row._as_term() for row in self))


_ELEMENTWISE = numpy_functions.ELEMENTWISE | {"maximum": _binary(build.greatest), "minimum": _binary(build.least)}


def _total(*parts: Term) -> Term:
    """A sum of one condition is still a number."""
    return Term("add", parts) if len(parts) == 1 and parts[0].op != "number" else build.add(*parts)


def _extreme(pick: Callable[..., Term], *parts: Term) -> Term:
    if not parts:
        raise FactError("an empty array has no least or greatest entry", "bad_formula")
    return pick(*parts)


def _entry(table: Any, indices: Sequence[Term]) -> Term:
    if not len(table):
        raise FactError("an empty array cannot be indexed by a variable", "bad_formula")
    if indices[1:] and (row := build.element(indices[0], *map(build.number, range(len(table))))).op == "number":
        return _entry(table[int(row.atom)], indices[1:])
    return build.element(indices[0], *([_entry(row, indices[1:]) for row in table] if indices[1:] else table))


def terms_of(value: Any) -> Any:
    """Return an operand as a term, or as a numpy array of terms."""
    if isinstance(value, Expression):
        return value._terms
    if type(value) is int:
        return build.number(value)
    if hasattr(value, "free_symbols") and not hasattr(value, "tolist"):
        # A sympy symbol's assumptions travel with it, as a variable's declaration does.
        term, assumed = as_term(value), tuple(assumptions_of(value))
        return build.substitute(term, {name: Declared(name, assumed) for name in term.names}) if assumed else term
    if hasattr(value, "__array__"):
        import numpy as np

        array = np.asarray(value)
        # numpy's short floats print the decimal that they stand for.
        value = (array.astype(str) if array.dtype.kind == "f" and array.itemsize < 8 else array).tolist()
        if not array.size:
            return np.empty(array.shape, object)
    if isinstance(value, str) or not isinstance(value, Sequence):
        return value._terms if isinstance(value, Expression) else as_term(value)
    import numpy as np

    rows = [terms_of(one) for one in value]
    if len({getattr(row, "shape", ()) for row in rows}) > 1:
        raise FactError(f"the rows of {quoted(repr(value))} differ in length", "bad_formula")
    return np.array(rows, object)


def _each(function: Callable[..., Term], *operands: Any) -> Expression:
    if not [one for one in operands if not isinstance(one, Term)]:
        return Expression(function(*operands))
    import numpy as np

    shapes = [getattr(one, "shape", ()) for one in operands]
    try:
        np.broadcast_shapes(*shapes)
    except ValueError:
        raise FactError(f"arrays of the shapes {' and '.join(map(str, shapes))} do not match", "bad_formula") from None
    return Expression(np.frompyfunc(function, len(operands), 1)(*operands))


def _matrix_product(left: Expression, right: Expression) -> Expression:
    if not left.shape or not right.shape or left.shape[-1] != right.shape[-min(2, len(right.shape))]:
        raise FactError(f"arrays of the shapes {left.shape} and {right.shape} have no matrix product", "bad_formula")
    if len(right.shape) == 1:
        return (left * right).sum(-1)
    return (left[..., None] * (right[..., None, :, :] if left.shape[1:] else right)).sum(-2)
