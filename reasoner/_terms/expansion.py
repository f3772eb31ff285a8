"""Multiplying out: a term as its coefficients in one variable, lowest power first."""

import math
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction

from reasoner._runtime import FactError, check_time, quoted
from reasoner._terms import build
from reasoner._terms.numbers import bounded
from reasoner._terms.term import Term, walk

MAX_DEGREE = 60
MAX_PRODUCTS = 100_000
# The power of the variable, and the other factors with their powers.
_Monomial = tuple[int, frozenset[tuple[Term, int]]]
_Sum = dict[_Monomial, Fraction]
# The coefficients of a function that is called by name, or None if the name is no function's.
Lookup = Callable[[str], Sequence[Term] | None]
_PLAIN: frozenset[tuple[Term, int]] = frozenset()
_ONE = Fraction(1)


def too_high() -> FactError:
    return FactError(f"a polynomial's degree is too high: the limit is {MAX_DEGREE}", "too_large")


def _plus(total: _Sum, other: _Sum) -> _Sum:
    for monomial, factor in other.items():
        total[monomial] = total[monomial] + factor if monomial in total else factor
    return total


def _times(left: _Sum, right: _Sum) -> _Sum:
    check_time()
    if len(left) * len(right) > MAX_PRODUCTS:
        raise FactError(f"a product is too long to multiply out: the limit is {MAX_PRODUCTS} terms", "too_large")
    total: _Sum = {}
    for (power, others), factor in left.items():
        for (more_power, more), more_factor in right.items():
            if power + more_power > MAX_DEGREE:
                raise too_high()
            both = others | more
            if others and more:
                powers = dict(others)
                powers.update((atom, times + powers.get(atom, 0)) for atom, times in more)
                both = frozenset(powers.items())
            _plus(total, {(power + more_power, both): factor if more_factor is _ONE else bounded(factor * more_factor)})
    return total


def _product(factors: Sequence[_Sum]) -> _Sum:
    total = factors[0]
    for factor in factors[1:]:
        total = _times(total, factor)
    return total


class _Expander:
    def __init__(self, variable: str | None, lookup: Lookup) -> None:
        self._variable, self._lookup = variable, lookup

    def _is_variable(self, term: Term) -> bool:
        return term.op == "symbol" or (term.op == "name" and term.atom == self._variable)

    def _varies(self, term: Term) -> bool:
        return any(self._is_variable(node) or node.atom == self._variable is not None for node in walk(term))

    def sum_of(self, term: Term) -> _Sum:
        if term.op == "number":
            return {(0, _PLAIN): term.atom}
        if self._is_variable(term):
            return {(1, _PLAIN): _ONE}
        if term.op == "add":
            total: _Sum = {}
            for arg in term.args:
                _plus(total, self.sum_of(arg))
            return total
        if term.op == "mul":
            return _product([self.sum_of(arg) for arg in term.args])
        if term.op == "pow":
            return _product([self.sum_of(term.args[0])] * term.atom or [{(0, _PLAIN): _ONE}])
        if not term.args or not self._varies(term):
            return {(0, frozenset({(term, 1)})): _ONE}
        if term.op == "div" and not self._varies(term.args[1]):
            return _times(self.sum_of(term.args[0]), self.sum_of(build.div(1, term.args[1])))
        if term.op.startswith("call") and len(term.args) == 1 + (term.op == "call_power"):
            argument, exponent = (*term.args, build.ONE)[:2]
            if (called := self._lookup(term.atom)) is not None:
                return self.sum_of(build.power(value_at(called, argument), exponent))
            if len(term.atom) == 1:
                return self.sum_of(build.name(term.atom) * build.power(argument, exponent))
        raise FactError(f"{quoted(term)} is not a polynomial in {self._variable or 'its variable'}", "unsupported")


def coefficients(term: Term, variable: str | None = None, lookup: Lookup = lambda name: None) -> list[Term]:
    """The variable is any symbol in the term, or the unknown of this name.

    >>> from reasoner._terms.grammar import parse
    >>> coefficients(parse("2(x - a)(x - 2a)"), "x")
    ['4*a^2', '-6*a', '2']
    """
    if term.sort != "number":
        raise FactError(f"{quoted(term)} is not a polynomial", "bad_formula")
    parts: dict[int, list[Term]] = {}
    for (power, others), factor in _Expander(variable, lookup).sum_of(term).items():
        if factor:
            ordered = sorted(others, key=lambda pair: str(pair[0])) if len(others) > 1 else others
            parts.setdefault(power, []).append(build.mul(factor, *(build.power(*pair) for pair in ordered)))
    return [build.add(*parts.get(power, ())) for power in range(max(parts, default=0) + 1)]


def value_at(polynomial: Sequence[Term], x: build.Operand, order: int = 0) -> Term:
    """The value at `x` of the polynomial with these coefficients, or of its derivative of this order."""
    x, powers = build.number(x), range(order, len(polynomial))
    if x.op == "number":
        at = x.atom.numerator if x.atom.denominator == 1 else x.atom  # integers are far quicker than fractions
        return build.add(*(build.mul(math.perm(k, order) * at ** (k - order), polynomial[k]) for k in powers))
    return build.add(*(build.mul(math.perm(k, order), polynomial[k], x ** (k - order)) for k in reversed(powers)))


def divided(polynomial: Sequence[Term], divisor: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """The quotient and the remainder; the divisor's last coefficient is taken not to be zero."""
    left, quotient = list(polynomial), list[Term]()
    while len(left) >= len(divisor):
        quotient.insert(0, build.div(left.pop(), divisor[-1]))
        for at, part in enumerate(divisor[:-1], len(left) - len(divisor) + 1):
            left[at] += build.mul(-1, quotient[0], part)
        if len(left) >= len(divisor):
            # Multiplied out before it is used again, or the terms would double in size at each step.
            left[-1] = coefficients(left[-1])[0]
    return quotient, left


def as_fraction(term: Term, variables: Collection[str] = (), *, clear_numbers: bool = False) -> tuple[Term, Term]:
    """A numerator and a denominator with no division by the variables, or by a function's own. Nothing is cancelled.

    >>> from reasoner._terms.grammar import parse
    >>> as_fraction(parse("1/x + a/2"), ["x"])
    ('1/2*a*x + 1', 'x')
    """
    if term.op == "number" and clear_numbers:
        return build.number(term.atom.numerator), build.number(term.atom.denominator)
    varies = clear_numbers or any(
        node.op == "symbol" or (node.op == "name" and node.atom in variables) for node in walk(term)
    )
    if not varies or term.op not in ("add", "mul", "div", "pow"):
        return term, build.ONE
    parts = [as_fraction(arg, variables, clear_numbers=clear_numbers) for arg in term.args]
    top, bottom = parts[0]
    for above, below in parts[1:]:
        if term.op == "add":
            top, bottom = (top + above, bottom) if below == bottom else (above * bottom + top * below, bottom * below)
        else:
            top, bottom = (top * above, bottom * below) if term.op == "mul" else (top * below, bottom * above)
    return (top**term.atom, bottom**term.atom) if term.op == "pow" else (top, bottom)
