"""The immutable expression tree.

sympy is not used for this because it simplifies conditions away (`x/x` becomes 1), has no counts or
words, and cannot be held to a time limit.

A leaf is a constant (`number`, `truth`, `word`, `pi`, `infinity`), a variable (`name`, `flag` and `pick` stand for a
number, a truth and a word), or a `symbol`: a function's own `x`. Every other `op` is a row in `operators`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Literal

Sort = Literal["number", "truth", "word", "shape"]
_LEAF_SORTS: dict[str, Sort] = {
    **dict.fromkeys(("number", "pi", "infinity", "name", "symbol"), "number"),
    **dict.fromkeys(("truth", "flag"), "truth"),
    **dict.fromkeys(("word", "pick"), "word"),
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
        self.partial: bool = partial or (bool(args) and any([arg.partial for arg in args]))  # noqa: C419 (quicker)
        self.sort: Sort = _LEAF_SORTS.get(op) or operators.OPERATORS[op].gives
        if op == "ite":
            self.sort = args[1].sort if args[1].sort == args[2].sort else "shape"
        self._hash: int | None = None
        self._names: frozenset[str] | None = None

    @property
    def operator(self) -> operators.Operator:
        return operators.OPERATORS.get(self.op, operators.LEAF)

    @property
    def atoms(self) -> tuple[Any, ...]:
        """What the functions in its operator's row take after the operands."""
        return () if self.atom is None else (self.atom,)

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
        if not isinstance(other, Term):
            return False
        return self is other or (self.op == other.op and self.atom == other.atom and self.args == other.args)

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        # The cached hash of a string differs from process to process, and there is only one TRUE.
        arguments = self.op, self.args, self.atom, self.partial
        return (build.truth, (self.atom,)) if self.op == "truth" else (Term, arguments)

    def __str__(self) -> str:
        return self.operator.text(self)[0]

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


class Declared(Term):
    """A name that carries the facts, or the conditions, that declare it. It equals the plain name."""

    __slots__ = ("declarations",)

    def __init__(self, name: str, declarations: tuple[Any, ...]) -> None:
        super().__init__("name", (), name)
        self.declarations = declarations

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        return Declared, (self.atom, self.declarations)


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


def connected(terms: Sequence[Term]) -> list[tuple[Term, ...]]:
    """Return the terms in groups that share no variable."""
    leaders: dict[str, str] = {}

    def leader(name: str) -> str:
        while (above := leaders.setdefault(name, name)) != name:
            leaders[name] = name = leaders[above]
        return name

    for term in terms:
        found = {leader(name) for name in term.names}
        leaders.update(dict.fromkeys(found, min(found, default="")))
    groups: dict[str, list[Term]] = {}
    for term in terms:
        groups.setdefault(leader(min(term.names, default="")), []).append(term)
    return [tuple(group) for group in groups.values()]


from reasoner._terms import build, operators  # noqa: E402 (Term's own methods need them, and they need Term)
