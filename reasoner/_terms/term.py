"""The immutable expression tree.

sympy is not used for this because it simplifies conditions away (`x/x` becomes 1), has no counts or
words, and cannot be held to a time limit.

| op | atom | args |
|---|---|---|
| number, truth, word | the constant | |
| name, flag, pick | a variable's name: a number, a truth, a word | |
| pi, infinity, symbol | a symbol is a function's own `x`, not an unknown | |
| algebraic | (integer coefficients, lowest first; an isolating interval) | |
| add, mul, div, abs, floor, mod, min, max, count | | operands |
| pow, root | the exponent or degree | the base |
| eq, le, lt, not, and, or, distinct, integer | | operands |
| ite | | condition, then, else |
| tuple, set, union, equation | | parts |
| interval | which ends are open | low, high |
| record | its kind, such as "line" | fields |
| call, call_power | a function's name, until a scope resolves it | arguments (and the exponent) |
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

Sort = Literal["number", "truth", "word", "shape"]

_SORTS: dict[str, Sort] = {
    **dict.fromkeys(("truth", "flag", "eq", "le", "lt", "not", "and", "or", "distinct", "integer"), "truth"),
    **dict.fromkeys(("word", "pick"), "word"),
    **dict.fromkeys(("tuple", "set", "union", "interval", "equation", "record"), "shape"),
}
VARIABLE_OPS = frozenset({"name", "flag", "pick"})
CONSTANT_OPS = frozenset({"number", "truth", "word"})
_NO_NAMES: frozenset[str] = frozenset()


class Term:
    """A formula inside a fact. `str(term)` is text that reads back as the same formula."""

    __slots__ = ("_hash", "_names", "args", "atom", "op", "partial", "sort")

    def __init__(self, op: str, args: tuple[Term, ...] = (), atom: Any = None, partial: bool = False) -> None:
        self.op = op
        self.args = args
        self.atom = atom
        # Whether some division or root inside can be undefined.
        self.partial: bool = partial or any([arg.partial for arg in args])  # noqa: C419 (a list is faster here)
        self.sort: Sort = _SORTS.get(op, "number")
        if op == "ite":
            self.sort = args[1].sort if args[1].sort == args[2].sort else "shape"
        self._hash: int | None = None
        self._names: frozenset[str] | None = None

    @property
    def names(self) -> frozenset[str]:
        """The variables that occur in it."""
        if self._names is None:
            own = frozenset((self.atom,)) if self.op in VARIABLE_OPS else _NO_NAMES
            self._names = own.union(*[arg.names for arg in self.args]) if self.args else own
        return self._names

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash((self.op, self.atom, self.args))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Term) and self.op == other.op and self.atom == other.atom and self.args == other.args
        )

    def __reduce__(self) -> tuple[type[Term], tuple[Any, ...]]:
        # The cached hash of a string differs from process to process.
        return Term, (self.op, self.args, self.atom, self.partial)

    def __str__(self) -> str:
        from reasoner._terms.printing import text_of

        return text_of(self)

    def __repr__(self) -> str:
        return repr(str(self))

    def __add__(self, other: build.Operand) -> Term:
        return build.add(self, other)

    def __radd__(self, other: build.Operand) -> Term:
        return build.add(other, self)

    def __sub__(self, other: build.Operand) -> Term:
        return build.add(self, build.mul(-1, other))

    def __rsub__(self, other: build.Operand) -> Term:
        return build.add(other, -self)

    def __mul__(self, other: build.Operand) -> Term:
        return build.mul(self, other)

    def __rmul__(self, other: build.Operand) -> Term:
        return build.mul(other, self)

    def __truediv__(self, other: build.Operand) -> Term:
        return build.div(self, other)

    def __rtruediv__(self, other: build.Operand) -> Term:
        return build.div(other, self)

    def __pow__(self, exponent: build.Operand) -> Term:
        return build.power(self, exponent)

    def __neg__(self) -> Term:
        return build.mul(-1, self)


def walk(*terms: Term) -> Iterator[Term]:
    """Every distinct node once, parents first, left to right."""
    seen: set[Term] = set()
    waiting = list(reversed(terms))
    while waiting:
        term = waiting.pop()
        if term not in seen:
            seen.add(term)
            yield term
            waiting.extend(reversed(term.args))


from reasoner._terms import build  # noqa: E402 (the operators above need it, and it needs Term)
