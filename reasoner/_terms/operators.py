"""The operators, one to a row. A row holds all that any part of the core needs to know of its operator."""

import math
import operator
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import combinations
from typing import Any, Literal

import attrs
import sympy

from reasoner._terms import algebraic, build, floats, global_constraints, intervals, notation
from reasoner._terms.build import all_of, eq, implies, ite, le, ne
from reasoner._terms.term import Sort, Term


@attrs.frozen(kw_only=True)
class Operator:
    """Each function takes the operands, and then the term's atom if it has one. Every column is optional."""

    # Its name as a function in formulas.
    called: str | None = None
    # The sort of its operands ("alike": any one sort) and of its value, and when that value is a whole number.
    takes: Sort | Literal["alike", "any"] = "number"
    gives: Sort = "number"
    whole: Literal["always", "as its operands", "never"] = "as its operands"
    # Its value on Python's exact numbers, which folds constants; or a constructor that simplifies more than that.
    exact: Callable[..., Any] | None = None
    fold: Callable[..., Term] | None = None
    # The condition under which it has a value.
    defined: Callable[..., Term] | None = None
    # The same thing in other operators, or the condition that its value, given first, satisfies. These stand in
    # for a missing `smt`, and `means` also for a missing `interval` or `floats`.
    means: Callable[..., Term] | None = None
    satisfies: Callable[..., Term] | None = None
    text: Callable[[Term], notation.Printed] = notation.as_call
    # SMT-LIB: a function's name, or a form for each sort of operand.
    smt: str | Mapping[str, str] | None = None
    # A sympy class, which is then also read as this operator, or a function.
    sympy: Callable[..., Any] | None = None
    # Its range from its operands' ranges; a truth counts as 0 or 1.
    interval: Callable[..., intervals.Range | None] | None = None
    # Its value on numpy arrays of floats, where `exact` does not give that.
    floats: Callable[..., Any] | None = None


def _extreme(pick: Callable[..., Term], first_wins: Callable[[Term, Term], Term]) -> Callable[..., Term]:
    """By halves, so that a long list nests only a little."""

    def means(*parts: Term) -> Term:
        first, second = pick(*parts[: len(parts) // 2]), pick(*parts[len(parts) // 2 :])
        return ite(first_wins(first, second), first, second)

    return means


def _is_root(value: Term, base: Term, degree: int) -> Term:
    equal = eq(value**degree, base)
    return equal if degree % 2 else implies(le(0, base), all_of(le(0, value), equal))


def _sympy_root(base: Any, degree: int) -> Any:
    return -sympy.root(-base, degree) if degree % 2 and base.is_negative else sympy.root(base, degree)


LEAF = Operator(text=notation.as_leaf)

# fmt: off
OPERATORS: dict[str, Operator] = {
    "add": Operator(called="sum", exact=lambda *parts: sum(parts), fold=build.add, text=notation.as_sum,
        smt="+", sympy=sympy.Add, interval=intervals.total, floats=floats.total),
    "mul": Operator(called="product", exact=lambda *parts: math.prod(parts), fold=build.mul, text=notation.as_product,
        smt="*", sympy=sympy.Mul, interval=intervals.product),
    "div": Operator(whole="never", exact=operator.truediv, fold=build.div, defined=lambda top, bottom: ne(bottom, 0),
        satisfies=lambda value, top, bottom: implies(ne(bottom, 0), eq(value * bottom, top)),
        text=notation.as_quotient, smt="/", sympy=operator.truediv, interval=intervals.quotient),
    # The atom is the exponent, and for a root its degree.
    "pow": Operator(exact=operator.pow, fold=build.power, means=lambda base, times: build.mul(*[base] * times),
        text=notation.as_power, sympy=operator.pow, interval=intervals.power, floats=operator.pow),
    "root": Operator(whole="never", fold=build.root, satisfies=_is_root,
        defined=lambda base, degree: build.TRUE if degree % 2 else le(0, base),
        text=notation.as_root, sympy=_sympy_root, interval=intervals.root, floats=floats.root),
    # The atom is integer coefficients, lowest first, and the ends of an interval that holds just one of their roots.
    "algebraic": Operator(whole="never", satisfies=algebraic.is_root,
        text=notation.as_algebraic, sympy=algebraic.as_sympy, interval=algebraic.narrowed),
    "abs": Operator(called="abs", exact=abs, means=lambda value: build.greatest(value, -value),
        sympy=sympy.Abs, interval=intervals.absolute, floats=abs),
    "floor": Operator(called="floor", whole="always", exact=math.floor, smt={"Int": "{}", "Real": "(to_int {})"},
        sympy=sympy.floor, interval=intervals.floor, floats=floats.floor),
    "mod": Operator(called="mod", exact=operator.mod, fold=build.mod, smt={"Int": "(mod {} {})"},
        means=lambda value, modulus: value - modulus * build.floor(value / modulus),
        sympy=sympy.Mod, interval=lambda value, modulus: (0 * modulus[1], modulus[1])),
    "min": Operator(called="min", exact=min, fold=build.least, means=_extreme(build.least, le),
        sympy=sympy.Min, interval=intervals.each_end(min)),
    "max": Operator(called="max", exact=max, fold=build.greatest, means=_extreme(build.greatest, lambda a, b: le(b, a)),
        sympy=sympy.Max, interval=intervals.each_end(max)),
    "count": Operator(called="count", takes="truth", exact=lambda *parts: sum(parts), fold=build.count,
        means=lambda *parts: build.add(*(ite(part, 1, 0) for part in parts)), interval=intervals.total),
    # Its first operand is a condition, and it has the sort of the other two.
    "ite": Operator(called="if", takes="any", exact=lambda test, then, other: then if test else other, fold=ite,
        satisfies=lambda value, test, then, other: ite(test, eq(value, then), eq(value, other)),
        smt="ite", sympy=sympy.ITE, interval=lambda test, *both: intervals.hull(*both), floats=floats.choice),
    # Its first operand is an index into the others.
    "element": Operator(called="element", fold=build.element, means=build.entry_at,
        exact=lambda index, *entries: entries[min(max(math.floor(index), 0), len(entries) - 1)],
        defined=lambda index, *entries: all_of(build.between(0, index, len(entries) - 1), build.is_integer(index)),
        interval=lambda index, *entries: intervals.hull(*entries)),

    "eq": Operator(takes="alike", gives="truth", exact=operator.eq, fold=eq, text=notation.as_comparison("=", "="),
        smt="=", sympy=sympy.Eq, interval=intervals.equal, floats=floats.equal),
    "le": Operator(gives="truth", exact=operator.le, fold=le, text=notation.as_comparison("<=", ">="),
        smt="<=", sympy=sympy.Le, interval=intervals.ordered(operator.le), floats=floats.at_most),
    "lt": Operator(gives="truth", exact=operator.lt, fold=build.lt, text=notation.as_comparison("<", ">"),
        smt="<", sympy=sympy.Lt, interval=intervals.ordered(operator.lt), floats=lambda a, b: ~floats.at_most(b, a)),
    "distinct": Operator(called="distinct", takes="alike", gives="truth", fold=build.distinct, smt="distinct",
        exact=lambda *parts: len(set(parts)) == len(parts),
        means=lambda *parts: all_of(*(ne(*pair) for pair in combinations(parts, 2)))),
    "integer": Operator(called="integer", gives="truth", exact=lambda value: value.denominator == 1,
        means=lambda value: eq(build.floor(value), value)),
    "not": Operator(takes="truth", gives="truth", exact=lambda part: part ^ True, fold=build.negate,
        text=notation.as_negation, smt="not", sympy=sympy.Not),
    "and": Operator(takes="truth", gives="truth", exact=lambda *parts: reduce(operator.and_, parts), fold=all_of,
        text=notation.as_junction, smt="and", sympy=sympy.And),
    "or": Operator(takes="truth", gives="truth", exact=lambda *parts: reduce(operator.or_, parts), fold=build.any_of,
        text=notation.as_junction, smt="or", sympy=sympy.Or),

    # Global constraints come only from lowering their facts, so they are never read as text.
    "table": Operator(takes="any", gives="truth", fold=global_constraints.folded_table, means=global_constraints.table),
    "no_overlap": Operator(gives="truth", means=global_constraints.no_overlap),
    "cumulative": Operator(gives="truth", means=global_constraints.cumulative),
    "circuit": Operator(gives="truth", means=global_constraints.circuit),

    # Objects and answers. A record's atom is its kind, such as "line"; an interval's says which ends are open.
    **dict.fromkeys(("tuple", "record", "set", "interval", "union"), Operator(takes="any", gives="shape")),
    "equation": Operator(gives="shape", sympy=lambda left, right: sympy.Eq(left, right, evaluate=False)),
    # The atom is a function's name, until a scope resolves it. The exponent of `f(x)^2` is its last operand.
    **dict.fromkeys(("call", "call_power"), Operator(takes="any", text=notation.as_unresolved)),
}
# fmt: on
