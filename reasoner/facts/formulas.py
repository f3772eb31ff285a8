"""Queries whose answer is a formula, or is about all the values of a letter."""

from typing import Literal, get_args

import attrs
from attrs.converters import optional

from reasoner._runtime import FactError, quoted
from reasoner._terms import Term, as_term, build
from reasoner.facts import fields
from reasoner.facts.base import Scope
from reasoner.facts.polynomials import Polynomial
from reasoner.facts.queries import Choose, Goal, Query, options_in

Form = Literal[
    "simplified", "expanded", "factored", "common factor", "fraction", "divided", "rationalized", "exponents",
    "vertex", "standard", "general", "slope-intercept",
]  # fmt: skip
CommonKind = Literal["factor", "multiple", "denominator"]
FeatureKind = Literal[
    "domain", "range", "excluded values", "inverse", "increasing", "decreasing", "parity",
    "asymptotes", "vertical asymptotes", "horizontal asymptotes", "slant asymptotes", "holes",
]  # fmt: skip


def _formula_goal(term: Term, where: Term = build.TRUE, over: tuple[str, ...] = ()) -> Goal:
    """With a `where`, asking does not suppose that the term has a value."""
    return Goal("formula", term, where, over)


@attrs.frozen
class Rewrite(Query):
    """An `expression`, a function or an equation in another `form`. Letters that the facts settle are put in.

    `imaginary` names a letter that stands for the square root of -1. The conditions under which the answer holds, such
    as excluded values, are in `result.assumptions`.

    >>> import reasoner
    >>> result = reasoner.solve([], Rewrite("(x^2 - 9)/(x^2 + 3x)"))
    >>> result.answer, [fact.describe() for fact in result.assumptions]
    ('(x - 3)/x', ['x != -3', 'x != 0'])
    >>> reasoner.solve([], [Rewrite("2x^2 - 8", "factored"), Rewrite("5/(2 + i)", imaginary="i")]).answer
    '2*(x - 2)*(x + 2); 2 - I'
    """

    expression: Term = attrs.field(converter=as_term)
    form: Form = attrs.field(default="simplified", validator=fields.one_of(*get_args(Form)))
    imaginary: str | None = attrs.field(default=None, kw_only=True, validator=fields.name)

    def describe(self) -> str:
        return f"({self.expression})" if self.expression.sort == "truth" else str(self.expression)

    def _goal(self, scope: Scope) -> Goal:
        term = scope.resolve(self.expression)
        # A curve with unknown coefficients is first found, as any value is, and then put in its form.
        written = {
            one.name for one in scope.facts_of(Polynomial) if one.formula and "." not in "".join(one.formula.names)
        }
        if (
            self.expression.atom == "equation_of"
            or {name.split(".")[0] for name in term.names if "." in name} - written
        ):
            letters = dict.fromkeys(name for name in term.names if "." not in name and name in "xt")
            return Goal("value", build.substitute(term, {name: build.symbol(name) for name in letters}))
        if term.op in ("eq", "equation"):
            return _formula_goal(Term("equation", term.args))
        if term.sort != "number":
            raise FactError(f"only an expression or an equation can be rewritten, not {quoted(term)}", "bad_query")
        return _formula_goal(term)


@attrs.frozen
class Common(Query):
    """The greatest common "factor", the least common "multiple" or the least common "denominator" of `expressions`.

    >>> import reasoner
    >>> asked = [Common(["12x^2*y", "18x*y^3"]), Common(["1/(x^2 - 4)", "3/(2x + 4)"], "denominator")]
    >>> reasoner.solve([], asked).answer
    '6*x*y; 2*(x - 2)*(x + 2)'
    """

    expressions: tuple[Term, ...] = attrs.field(converter=fields.terms)
    kind: CommonKind = attrs.field(default="factor", validator=fields.one_of(*get_args(CommonKind)))

    def describe(self) -> str:
        size = "greatest" if self.kind == "factor" else "least"
        return f"the {size} common {self.kind} of {', '.join(map(str, self.expressions))}"

    def _goal(self, scope: Scope) -> Goal:
        if not self.expressions or any(one.sort != "number" for one in self.expressions):
            raise fields.bad("Common.expressions", "one or more expressions", self.expressions)
        return _formula_goal(build.tuple_of(*self.expressions))


@attrs.frozen
class SolveFor(Query):
    """The set of values of the `unknowns` that satisfy the `equations`, in terms of any other letters.

    The conditions under which it holds are in `result.assumptions`, and the explanation says what happens otherwise.
    With `complex`, solutions need not be real, and `i` is the square root of -1.

    >>> import reasoner
    >>> result = reasoner.solve([], SolveFor("x", "a*x = b"))
    >>> result.answer, [fact.describe() for fact in result.assumptions]
    ('{b/a}', ['a != 0'])
    >>> reasoner.solve([], SolveFor("x", "x^2 + 4 = 0", complex=True)).answer
    '{-2*I, 2*I}'
    """

    unknowns: tuple[str, ...] = attrs.field(converter=fields.names, validator=fields.some_names)
    equations: tuple[Term, ...] = attrs.field(converter=fields.terms)
    complex: bool = attrs.field(default=False, kw_only=True, validator=fields.flag)

    def describe(self) -> str:
        return f"the set of all {', '.join(self.unknowns)} where {build.all_of(*self.equations)}"

    def _goal(self, scope: Scope) -> Goal:
        where = build.as_products(build.all_of(*self.equations), self.unknowns)
        return _formula_goal(build.tuple_of(*map(build.name, self.unknowns)), where, self.unknowns)


@attrs.frozen
class Total(Query):
    """The "sum" or the "product" of the different real values that `quantity` takes `where` a condition holds.

    Unless `real` is set, it is UNKNOWN if the condition is an equation that has complex solutions too.

    >>> import reasoner
    >>> reasoner.solve([], [Total("x", "|2x - 1| = 5"), Total("n", "integer(n) and 0 < n < 5", "product")]).answer
    '1; 24'
    """

    quantity: Term = attrs.field(converter=as_term)
    where: Term = attrs.field(converter=as_term)
    kind: Literal["sum", "product"] = attrs.field(default="sum", validator=fields.one_of("sum", "product"))
    real: bool = attrs.field(default=False, kw_only=True, validator=fields.flag)

    def describe(self) -> str:
        return f"the {self.kind} of all {self.quantity}" + ("" if self.where == build.TRUE else f" where {self.where}")

    def _goal(self, scope: Scope) -> Goal:
        if scope.resolve(self.quantity).sort != "number":
            raise FactError(f"only numbers have a {self.kind}, unlike {quoted(self.quantity)}", "bad_query")
        return _formula_goal(self.quantity, self.where)


@attrs.frozen
class Feature(Query):
    """A feature of a `function` as a whole, which is a function's name or a formula in `variable`.

    Asymptotes are a set of equations, and holes a set of points. "increasing" and "decreasing" give open intervals, and
    "parity" gives "even", "odd", "both" or "neither". `where` restricts the domain.

    >>> import reasoner
    >>> asked = [Feature("(2x + 1)/(x - 3)", kind) for kind in ("range", "inverse", "asymptotes")]
    >>> reasoner.solve([], asked).answer
    '(-oo, 2) U (2, oo); (3*x + 1)/(x - 2); {x = 3, y = 2}'
    """

    function: Term = attrs.field(converter=as_term)
    kind: FeatureKind = attrs.field(validator=fields.one_of(*get_args(FeatureKind)))
    variable: str = attrs.field(default="x", kw_only=True, validator=fields.name)
    where: Term | None = attrs.field(default=None, kw_only=True, converter=optional(as_term))

    def describe(self) -> str:
        if self.kind in ("increasing", "decreasing"):
            return f"where {self.function} is {self.kind}"
        return f"the {self.kind} of {self.function}"

    def _goal(self, scope: Scope) -> Goal:
        term = build.as_products(self.function, [self.variable])
        if term.op == "name" and term.atom in scope.functions:
            term = build.call(term.atom, build.name(self.variable))
        if scope.resolve(term).sort != "number":
            raise FactError(f"{quoted(self.function)} is not a function of {self.variable}", "bad_query")
        term = term if self.where is None else build.ite(self.where, term, build.undefined())
        return _formula_goal(term, over=(self.variable,))


@attrs.frozen
class Always(Query):
    """Whether a `condition` holds in every world in which it has a meaning: "yes" or "no".

    >>> import reasoner
    >>> reasoner.solve([], [Always("(x^2 - 1)/(x - 1) = x + 1"), Always("sqrt(x^2) = x")]).answer
    'yes; no'
    """

    condition: Term = attrs.field(converter=as_term)

    def describe(self) -> str:
        return f"whether {self.condition} always holds"

    def _goal(self, scope: Scope) -> Goal:
        if scope.resolve(self.condition).sort != "truth":
            raise FactError(f"{quoted(self.condition)} is not a condition", "bad_query")
        return _formula_goal(self.condition)


@attrs.frozen
class Entailed(Choose):
    """The option of the `group` that holds in every world in which it has a meaning, such as an equivalent formula.

    With `fails`, it is the option that does not. `imaginary` is as for `Rewrite`; each option is then an equation.

    >>> import reasoner
    >>> from reasoner.facts import Option
    >>> options = [Option("A", "(x + 1)^2 = x^2 + 1"), Option("B", "(x + 1)^2 = x^2 + 2x + 1")]
    >>> reasoner.solve(options, Entailed()).answer
    'B'
    """

    fails: bool = attrs.field(default=False, kw_only=True, validator=fields.flag)
    imaginary: str | None = attrs.field(default=None, kw_only=True, validator=fields.name)

    def describe(self) -> str:
        return f"the {self.group} that {'can fail' if self.fails else 'always holds'}"

    def _goal(self, scope: Scope) -> Goal:
        super()._goal(scope)
        return _formula_goal(build.tuple_of(*(option.condition for option in options_in(scope, self.group))))
