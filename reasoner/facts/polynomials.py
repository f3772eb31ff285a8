"""Polynomials in one variable. Each is a row of unknown coefficients, so roots and points are linear equations."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Literal

import attrs
from attrs.converters import optional

from reasoner._runtime import FactError, quoted
from reasoner._terms import Term, as_term, build, walk
from reasoner._terms.expansion import MAX_DEGREE, coefficients, divided, too_high, value_at
from reasoner._terms.functions.polynomials import LEAD
from reasoner.facts import fields
from reasoner.facts.base import Fact, Scope
from reasoner.facts.queries import Least

# Coefficients beyond those that the facts can pin, so that a polynomial of open degree can always do otherwise.
_SPARE_COEFFICIENTS = 2
# The most conditions that one use of a function such as `vertex` or `peak` puts on a polynomial.
_CONDITIONS_PER_USE = 3
_FEW_ROOTS = 3


@attrs.frozen
class AboutPolynomial(Fact):
    """Base of the facts that name a polynomial. Any of them declares it."""

    name: str = attrs.field(validator=fields.name)

    def _declare(self, scope: Scope) -> None:
        if self.name in scope.functions and self.name in scope.objects:
            scope.define(self.name, scope.objects[self.name])
            return
        row = _row(scope, self.name, ())
        scope.define(self.name, value_at(row, build.symbol(variable_of(scope, self.name))), _Values(self.name, row))

    def _row(self, scope: Scope) -> list[Term]:
        scope.note(self.name)
        return row_of(scope, self.name)

    def _conditions(self, scope: Scope) -> int:
        """How many linear conditions the fact can put on its polynomial."""
        return 0


@attrs.frozen
class _Values:
    name: str
    row: list[Term]

    def __call__(self, *arguments: Term) -> Term:
        if len(arguments) != 1 or arguments[0].sort != "number":
            raise FactError(f"the polynomial {self.name} takes one number", "bad_formula")
        return value_at(self.row, arguments[0])


def row_of(scope: Scope, name: str) -> list[Term]:
    """A declared polynomial's unknown coefficients, lowest first."""
    values = scope.functions[name]
    if not isinstance(values, _Values):
        raise FactError(f"the name {name} is given two meanings", "bad_fact")
    return values.row


_DEGREES = f'a whole number from 0 to {MAX_DEGREE}, "least" or None'
_degree = fields.checked(
    _DEGREES, lambda one: one == "least" or (type(one) is int and 0 <= one <= MAX_DEGREE), minimum=0, maximum=MAX_DEGREE
)


@attrs.frozen
class Polynomial(AboutPolynomial):
    """The polynomial `name`, with its `degree` or its `formula` in `variable` if known. Facts can use `p(2)` and `p`.

    The degree `"least"` is the lowest at which the other facts hold. With neither, every degree is possible.

    >>> import reasoner
    >>> reasoner.solve([Polynomial("p", 2), Roots("p", [1, 3]), "p(0) = 6"], "p").answer
    '2*(x - 3)*(x - 1)'
    >>> reasoner.solve([Polynomial("p", formula="2(x - a)(x - 2a)"), "p(0) = 16", "a > 0"], "a").answer
    '2'
    """

    degree: int | Literal["least"] | None = attrs.field(default=None, validator=_degree)
    formula: Term | None = attrs.field(default=None, kw_only=True, converter=optional(as_term))
    variable: str = attrs.field(default="x", kw_only=True, validator=fields.name)

    def describe(self) -> str:
        degree = "the least possible degree" if self.degree == "least" else f"degree {self.degree}"
        if self.formula is None:
            return f"{self.name} is a polynomial" if self.degree is None else f"{self.name} has {degree}"
        return f"{self.name}({self.variable}) = {self.formula}" + ("" if self.degree is None else f", of {degree}")

    def _lower(self, scope: Scope) -> Iterator[Term]:
        row = self._row(scope)
        if isinstance(self.degree, int):
            yield build.ne(row[self.degree], 0)
            yield from (build.eq(higher, 0) for higher in row[self.degree + 1 :])
        if self.formula is not None:
            given = _expanded(scope, self, ())
            yield from map(build.eq, row, [*given, *[build.ZERO] * len(row)])


def _counts(values: Iterable[int] | None) -> tuple[int, ...] | None:
    return None if values is None else fields.listed(values, "multiplicities")


@attrs.frozen
class Roots(AboutPolynomial):
    """The `values` are roots of the polynomial `name`, and may hold unknowns. One listed twice is at least double.

    `multiplicities`, one for each root, are exact.

    >>> import reasoner
    >>> cubic = [Polynomial("p", 3), "leading(p) = 1", Roots("p", ["a", "a + 2", "a + 4"])]
    >>> reasoner.solve([*cubic, "p(0) = 15"], "a").answer
    '-5'
    """

    values: tuple[Term, ...] = attrs.field(converter=fields.terms)
    multiplicities: tuple[int, ...] | None = attrs.field(default=None, kw_only=True, converter=_counts)

    def __attrs_post_init__(self) -> None:
        counts = (1,) * len(self.values) if self.multiplicities is None else self.multiplicities
        if len(counts) != len(self.values) or not all(type(count) is int and count > 0 for count in counts):
            raise fields.bad("Roots.multiplicities", "a positive whole number for each root", counts)
        if not self.values or any(value.sort != "number" for value in self.values):
            raise fields.bad("Roots.values", "one or more numbers", self.values)
        if sum(counts) > MAX_DEGREE:
            raise too_high()

    @property
    def _repeated(self) -> list[Term]:
        counts = self.multiplicities or (1,) * len(self.values)
        return [value for value, count in zip(self.values, counts, strict=True) for _ in range(count)]

    def describe(self) -> str:
        pairs = zip(self.values, self.multiplicities or (1,) * len(self.values), strict=True)
        each = (str(value) if count == 1 else f"{value} (multiplicity {count})" for value, count in pairs)
        return f"{self.name} has the root{'s' * (len(self.values) > 1)} {', '.join(each)}"

    def _conditions(self, scope: Scope) -> int:
        return len(self._repeated) + len(self.multiplicities or ())

    def _lower(self, scope: Scope) -> Iterator[Term]:
        row, roots = self._row(scope), self._repeated
        if all(root.op == "number" for root in roots):
            orders = ((root, order) for root, count in Counter(roots).items() for order in range(count))
            yield from (build.eq(value_at(row, root, order), 0) for root, order in orders)
        elif len(roots) == len(row) - 1 <= _FEW_ROOTS and all(root.names for root in roots):
            # Vieta's formulas, which for so few roots are quicker left as products.
            for count in range(1, len(row)):
                products = build.add(*(build.mul(*some) for some in combinations(roots, count)))
                yield build.eq(row[-1 - count], build.mul((-1) ** count, row[-1], products))
        else:
            product = build.mul(*(build.symbol("x") - root for root in roots))
            yield from _divides(coefficients(product), row)
        for root, count in zip(self.values, self.multiplicities or (), strict=False):
            yield build.ne(value_at(row, root, count), 0)

    def _claim(self, scope: Scope) -> tuple[Term, Term] | None:
        return (build.call(self.name, self.values[0]), build.ZERO) if len(self._repeated) == 1 else None


@attrs.frozen
class Factor(AboutPolynomial):
    """A `formula` in the variable of the polynomial `name` that divides it.

    >>> import reasoner
    >>> reasoner.solve([Polynomial("p", formula="x^3 + k*x + 6"), Factor("p", "x - 2")], "k").answer
    '-7'
    """

    formula: Term = attrs.field(converter=as_term)

    def describe(self) -> str:
        return f"{self.formula} is a factor of {self.name}"

    def _conditions(self, scope: Scope) -> int:
        return len(coefficients(self.formula, variable_of(scope, self.name))) - 1

    def _lower(self, scope: Scope) -> Iterator[Term]:
        divisor = coefficients(self.formula, variable_of(scope, self.name))
        if len(divisor) == 1 or divisor[-1].names:
            message = f"the factor {quoted(self.formula)} needs a term in {variable_of(scope, self.name)}"
            raise FactError(f"{message}, and a leading coefficient that is a number", "unsupported")
        return _divides(divisor, self._row(scope))


def _divides(divisor: list[Term], row: list[Term]) -> Iterator[Term]:
    return (build.eq(left, 0) for left in divided(row, divisor)[1])


def statements(scope: Scope, name: str) -> list[Polynomial]:
    return [fact for fact in scope.facts_of(Polynomial) if fact.name == name]


def variable_of(scope: Scope, name: str) -> str:
    return next((fact.variable for fact in statements(scope, name) if fact.variable != "x"), "x")


def has_open_degree(scope: Scope, name: str) -> bool:
    return not any(isinstance(fact.degree, int) or fact.formula for fact in statements(scope, name))


def _expanded(scope: Scope, fact: Polynomial, within: tuple[str, ...]) -> list[Term]:
    def lookup(name: str) -> list[Term] | None:
        if not any(other.name == name for other in scope.facts_of(AboutPolynomial)):
            return None
        if name in (*within, fact.name) or has_open_degree(scope, name):
            raise FactError(f"the formula of {fact.name} uses {name}, whose degree is not known", "unsupported")
        return _row(scope, name, (*within, fact.name))

    return coefficients(fact.formula or build.ZERO, fact.variable, lookup)


def _row(scope: Scope, name: str, within: tuple[str, ...]) -> list[Term]:
    # For each statement of the degree: the highest power, and whether its coefficient is surely not zero.
    tops = [(fact.degree, True) for fact in statements(scope, name) if isinstance(fact.degree, int)]
    formulas = (_expanded(scope, fact, within) for fact in statements(scope, name) if fact.formula)
    tops += [(len(given) - 1, given[-1].op == "number" and bool(given[-1].atom)) for given in formulas]
    degree, exact = max(tops) if tops else (_free_degree(scope, name), False)
    row = [build.name(f"{name}.c{power}") for power in range(degree + 1)]
    return [*row[:-1], build.name(name + LEAD)] if exact else row


def formulas_in(fact: Fact) -> Iterator[Term]:
    for value in attrs.astuple(fact, recurse=False):
        yield from (part for part in (value if isinstance(value, tuple) else [value]) if isinstance(part, Term))


def _free_degree(scope: Scope, name: str) -> int:
    """A degree that stands for all degrees: Hermite interpolation can meet the facts and still vary the answer."""
    conditions = sum(fact._conditions(scope) for fact in scope.facts_of(AboutPolynomial) if fact.name == name)
    least_asked = {fact.quantity for fact in scope.facts_of(Least)}
    for node in walk(*(term for fact in scope.facts_of(Fact) for term in formulas_in(fact))):
        if node.op.startswith("call") and node.atom == name:
            conditions += 1
        elif node.op.startswith("call") and name in node.names:
            conditions += _CONDITIONS_PER_USE + _order_in(node)
            # These two would show where the row of coefficients ends.
            if node.atom in ("degree", "multiplicity") and node not in least_asked:
                message = f"{quoted(node)} needs the degree of {name} to be stated; only its Least value can be asked"
                raise FactError(message, "unsupported")
    if conditions + _SPARE_COEFFICIENTS > MAX_DEGREE:
        raise too_high()
    return conditions + _SPARE_COEFFICIENTS


def _order_in(call: Term) -> int:
    """The highest derivative, or the divisor's degree, that a call can be about."""
    last = call.args[-1]
    if call.atom in ("remainder", "quotient"):
        return _total_degree(last)
    is_order = last.op == "number" and (call.atom, len(call.args)) in (("coefficient", 2), ("derivative", 3))
    return max(int(last.atom), 0) if is_order else 0


def _total_degree(term: Term) -> int:
    parts = list(map(_total_degree, term.args))
    if term.op == "add":
        return max(parts)
    return parts[0] * int(term.atom) if term.op == "pow" else sum(parts) + (term.op in ("name", "call"))
