"""The functions of numpy that take formulas, by their names there."""

import operator
from collections.abc import Callable
from typing import Any

# Each of these gets arrays of formulas for its operands.
ELEMENTWISE: dict[str, Callable[..., Any]] = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": operator.truediv,
    "floor_divide": operator.floordiv, "remainder": operator.mod, "power": operator.pow, "matmul": operator.matmul,
    "negative": operator.neg, "absolute": abs, "square": lambda x: x**2, "sqrt": lambda x: x**0.5,
    "floor": lambda x: x // 1, "ceil": lambda x: -(-x // 1),
    "equal": operator.eq, "not_equal": operator.ne, "less": operator.lt, "less_equal": operator.le,
    "greater": operator.gt, "greater_equal": operator.ge,
    "bitwise_and": operator.and_, "bitwise_or": operator.or_, "bitwise_xor": operator.xor, "invert": operator.invert,
    "logical_and": operator.and_, "logical_or": operator.or_, "logical_xor": operator.xor,
    "logical_not": operator.invert,
}  # fmt: skip
# numpy itself runs these, on an array of terms.
REARRANGING = frozenset({
    "array_split", "broadcast_to", "column_stack", "concatenate", "cumsum", "delete", "diag", "diagonal", "diff",
    "expand_dims", "flip", "fliplr", "flipud", "hsplit", "hstack", "moveaxis", "pad", "ravel", "repeat", "reshape",
    "roll", "rot90", "sliding_window_view", "split", "squeeze", "stack", "swapaxes", "take", "tile", "trace",
    "transpose", "tril", "triu", "vsplit", "vstack",
})  # fmt: skip


def composed(np: Any) -> dict[str, Callable[..., Any]]:
    """Return the functions that are written with an array's methods. Each gets such an array first."""

    def append(x: Any, values: Any, axis: int | None = None) -> Any:
        return np.concatenate([x.ravel(), np.ravel(values)] if axis is None else [x, values], axis or 0)

    def clip(x: Any, low: Any, high: Any) -> Any:
        x = x if low is None else np.maximum(x, low)
        return x if high is None else np.minimum(x, high)

    return {
        "append": append,
        "clip": clip,
        "count_nonzero": lambda x, axis=None: (x != 0).sum(axis),
        "dot": lambda x, y: x @ y if np.ndim(y) < 3 else NotImplemented,
        "isin": lambda x, values: (x[..., None] == np.ravel(values)).any(-1),
        "ndim": lambda x: x.ndim,
        "outer": lambda x, y: x.reshape(-1, 1) * np.ravel(y),
        "shape": lambda x: x.shape,
        "where": lambda x, value, otherwise: x.then(value, otherwise),
    }
