"""To and from sympy, whose objects are users' input and every exact answer."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Protocol, TypeAlias

import sympy
from sympy.core.function import AppliedUndef

from reasoner._runtime import FactError, GaveUp, interruptible, quoted
from reasoner._terms import algebraic, build
from reasoner._terms.functions import PRIMITIVES, constructor
from reasoner._terms.grammar import parse
from reasoner._terms.numbers import NumberLike, exact
from reasoner._terms.operators import OPERATORS
from reasoner._terms.term import VARIABLE_OPS, Term, walk


class SympyObject(Protocol):
    """Any sympy expression or relation. sympy has no type annotations of its own."""

    @property
    def free_symbols(self) -> Any: ...


class HasTerm(Protocol):
    """An `Expression`."""

    def _as_term(self) -> Term: ...


# What stands for a formula: text, a number, a truth, an expression of ours or sympy's, another fact's formula, or a
# tuple of these.
Formula: TypeAlias = "NumberLike | SympyObject | HasTerm | Term | Sequence[Formula]"
_FROM_SYMPY: dict[Any, Callable[..., Term]] = {
    **{row.sympy: constructor(op) for op, row in OPERATORS.items() if isinstance(row.sympy, type)},
    sympy.Pow: build.power, sympy.ceiling: PRIMITIVES["ceil"], sympy.Ne: build.ne, sympy.Implies: build.implies,
    sympy.Ge: lambda left, right: build.le(right, left), sympy.Gt: lambda left, right: build.lt(right, left),
    sympy.Tuple: build.tuple_of, sympy.Point2D: build.tuple_of,
    sympy.Xor: lambda *parts: build.eq(build.mod(build.count(*parts), 2), 1),
    sympy.Equivalent: lambda *parts: build.any_of(build.all_of(*parts), build.negate(build.any_of(*parts))),
}  # fmt: skip
_ASSUMPTIONS: dict[str, Callable[[Term], Term]] = {
    "integer": build.is_integer, "nonzero": lambda value: build.ne(value, 0),
    "nonnegative": lambda value: build.le(0, value), "nonpositive": lambda value: build.le(value, 0),
    "even": lambda value: build.eq(build.mod(value, 2), 0), "odd": lambda value: build.eq(build.mod(value, 2), 1),
}  # fmt: skip


def as_term(value: Formula) -> Term:
    """A term from whatever a user may give for a formula."""
    if isinstance(value, Term):
        return value
    if isinstance(value, str):
        return parse(value)
    if hasattr(value, "_as_term"):
        return value._as_term()
    if isinstance(value, bool):
        return build.truth(value)
    if isinstance(value, sympy.Basic):
        try:
            return _from_sympy(value)
        except RecursionError:
            raise FactError("a sympy expression is nested too deeply", "too_large") from None
    if isinstance(value, tuple | list):
        return build.tuple_of(*map(as_term, value))
    return build.number(exact(value))  # type: ignore[arg-type]  # it names what is no number


def name_of(variable: Any) -> Any:
    """A sympy variable's name. Each `Dummy` is a variable of its own, whatever it is called."""
    if isinstance(variable, sympy.Dummy):
        return f"_{variable.name}_{variable.dummy_index}"
    return getattr(variable, "name", variable)


def _from_sympy(value: Any) -> Term:
    if value.is_Rational:
        return build.number(Fraction(value.p, value.q))
    if value.is_Symbol or (isinstance(value, sympy.Indexed) and all(index.is_Integer for index in value.indices)):
        return build.name(name_of(value))
    if builder := _FROM_SYMPY.get(type(value)):
        return builder(*map(_from_sympy, value.args))
    if value.is_Float:
        return build.number(float(value))
    if value is sympy.true or value is sympy.false:
        return build.truth(bool(value))
    if value is sympy.pi:
        return build.PI
    if isinstance(value, sympy.CRootOf):
        return algebraic.from_sympy_root(value)
    if isinstance(value, AppliedUndef):
        return build.call(value.name, *map(_from_sympy, value.args))
    if isinstance(value, sympy.Piecewise):
        term = build.div(0, 0)  # no value where no piece applies
        for piece, condition in reversed(value.args):
            term = build.ite(_from_sympy(condition), _from_sympy(piece), term)
        return term
    raise FactError(f"{quoted(value)} is not supported: only real, algebraic expressions are", "unsupported")


def assumptions_of(value: Any) -> list[Term]:
    """What a sympy expression's symbols were created with, such as `positive=True`."""
    found = []
    for variable in sorted(value.free_symbols - {one.base.label for one in value.atoms(sympy.Indexed)}, key=str):
        known = variable.assumptions0
        if known.get("real") is False or known.get("prime") or known.get("irrational") or known.get("noninteger"):
            raise FactError(f"the assumptions on the symbol {variable} are not supported", "unsupported")
        found += [state(build.name(name_of(variable))) for key, state in _ASSUMPTIONS.items() if known.get(key)]
    return found


def value_of(term: Term) -> Any:
    """An answer as users get it: sympy numbers, sets and expressions; tuples; `str` words; `bool` truths."""
    if term.op == "number":
        return sympy.Rational(term.atom.numerator, term.atom.denominator)
    if term.op in ("word", "truth"):
        return term.atom
    if term.op in ("tuple", "record"):
        return tuple(map(value_of, term.args))
    if term.op == "set":
        return sympy.FiniteSet(*(_member(value_of(member)) for member in term.args))
    if term.op in ("interval", "union"):
        return (sympy.Interval if term.atom else sympy.Union)(*map(value_of, term.args), *term.atom or ())
    return _expressed(term)


@interruptible
def _expressed(term: Term) -> Any:
    value = _to_sympy(term)
    if term.op == "equation":
        return value
    if any(node.op == "symbol" for node in walk(term)):
        return _tidy_function(value)
    return value if value.is_Atom else sympy.expand(sympy.radsimp(sympy.sqrtdenest(value)))


def _member(value: Any) -> Any:
    # sympy would parse, and so evaluate, a plain string.
    if isinstance(value, tuple):
        return sympy.Tuple(*map(_member, value))
    return sympy.Symbol(value) if isinstance(value, str) else value


def _tidy_function(value: Any) -> Any:
    """Lines and irreducible polynomials are written out; the others are factored."""
    expanded = sympy.expand(value)
    if not expanded.free_symbols or (expanded.is_polynomial() and sympy.total_degree(expanded) < 2):
        return expanded
    factored = sympy.factor(expanded)
    return expanded if factored.as_coeff_Mul()[1].is_Add else factored


def _to_sympy(term: Term) -> Any:
    if term.op == "number":
        return value_of(term)
    if term.op == "symbol" or term.op in VARIABLE_OPS:
        return sympy.Symbol(term.atom)
    if term.op in ("pi", "infinity"):
        return sympy.pi if term.op == "pi" else sympy.oo
    if term.operator.sympy is None:
        raise GaveUp(f"{term} cannot be written as an answer")
    return term.operator.sympy(*map(_to_sympy, term.args), *term.atoms)
