"""Functions given by a formula, and facts about all the values of a variable."""

from collections.abc import Iterator
from typing import Literal

import attrs
from attrs.converters import optional

from reasoner._runtime import FactError, quoted
from reasoner._terms import Term, as_term, build, coefficients
from reasoner._terms.expansion import as_fraction
from reasoner._terms.solution_counts import has_solutions
from reasoner.facts import fields
from reasoner.facts.base import Fact, Scope


@attrs.frozen
class Function(Fact):
    """The function `name`, with its `formula` in its `variables`. Facts can use `f(2)`, `f(g(x))` and `f`.

    It has a value wherever the formula has one and the condition `where` holds. A formula in pieces is written with
    `if`, or as LaTeX `cases`.

    >>> import reasoner
    >>> facts = [Function("f", "if(x < 0, -x, sqrt(x))"), Function("g", "1/(x - 3)")]
    >>> reasoner.solve(facts, ["f(f(-16))", "g(f(9))"]).answer
    '4; undefined'
    """

    name: str = attrs.field(validator=fields.name)
    formula: Term = attrs.field(converter=as_term)
    variables: tuple[str, ...] = attrs.field(default=("x",), converter=fields.names, validator=fields.some_names)
    where: Term | None = attrs.field(default=None, kw_only=True, converter=optional(as_term))

    def describe(self) -> str:
        domain = "" if self.where is None else f" for {self.where}"
        return f"{self.name}({', '.join(self.variables)}) = {self.formula}{domain}"

    def _declare(self, scope: Scope) -> None:
        scope.define(self.name, self._at(*map(build.symbol, self.variables)), self._at)

    def _at(self, *arguments: Term) -> Term:
        if len(arguments) != len(self.variables) or any(one.sort != "number" for one in arguments):
            raise FactError(f"the function {self.name} takes {len(self.variables)} number(s)", "bad_formula")
        body = self.formula if self.where is None else build.ite(self.where, self.formula, build.undefined())
        return build.substitute(
            build.as_products(body, self.variables), dict(zip(self.variables, arguments, strict=True))
        )


@attrs.frozen
class Identity(Fact):
    """An `equation` between polynomials or their ratios that holds for every value of the `variables`.

    >>> import reasoner
    >>> reasoner.solve([Identity("1/(x^2 - 1) = a/(x - 1) + b/(x + 1)")], "(a, b)").answer
    '(1/2, -1/2)'
    """

    equation: Term = attrs.field(converter=as_term)
    variables: tuple[str, ...] = attrs.field(default=("x",), converter=fields.names, validator=fields.some_names)

    def describe(self) -> str:
        return f"{self.equation} for all {', '.join(self.variables)}"

    def _lower(self, scope: Scope) -> Iterator[Term]:
        if self.equation.op not in ("eq", "truth"):
            raise FactError(f"an identity is one equation, unlike {quoted(self.equation)}", "unsupported")
        if self.equation.op == "truth":
            yield self.equation
            return
        left, right = (_in_symbols(side, self.variables, scope) for side in self.equation.args)
        parts = [as_fraction(left - right, self.variables)[0]]
        for variable in self.variables:
            parts = [one for part in parts for one in coefficients(part, variable)]
        yield from (build.eq(part, 0) for part in parts)


def _in_symbols(term: Term, variables: tuple[str, ...], scope: Scope) -> Term:
    """The variables are the fact's own, so they are kept out of the problem's scope."""
    bound = build.substitute(build.as_products(term, variables), {name: build.symbol(name) for name in variables})
    return build.with_names(scope.resolve(bound))


@attrs.frozen
class SolutionCount(Fact):
    """The `equations` have `count` real solutions in the `unknowns`: 0, 1, 2 or "infinite".

    They are one equation of degree two or less, or a linear one and one of degree two or less in two unknowns.

    >>> import reasoner
    >>> reasoner.solve([SolutionCount("x^2 + k*x + 9 = 0", 1), "k > 0"], "k").answer
    '6'
    >>> reasoner.solve([SolutionCount("2x + 3y = 4 and k*x + 6y = 5", 0, "x y")], "k").answer
    '4'
    """

    equations: Term = attrs.field(converter=as_term)
    count: int | Literal["infinite"] = attrs.field(
        validator=fields.checked(
            '0, 1, 2 or "infinite"',
            lambda one: one == "infinite" or (type(one) is int and 0 <= one <= 2),
            minimum=0,
            maximum=2,
        )
    )
    unknowns: tuple[str, ...] = attrs.field(default=("x",), converter=fields.names, validator=fields.some_names)

    def describe(self) -> str:
        count = "infinitely many" if self.count == "infinite" else self.count
        return f"{self.equations} has {count} solution{'s' * (count != 1)} in {', '.join(self.unknowns)}"

    def _lower(self, scope: Scope) -> Iterator[Term]:
        yield has_solutions(_in_symbols(self.equations, self.unknowns, scope), self.unknowns, self.count)
