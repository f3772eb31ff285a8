"""Proves two formulas equal, without sympy's algebra: by multiplying out, or else by z3.

A formula is brought to a ratio of sums of monomials. A monomial's bases are letters, primes and `I`, and its
exponents are fractions. Each letter under a root or an absolute value is taken as positive and then as negative.
"""

import math
from fractions import Fraction
from itertools import product

import sympy

from reasoner._runtime import GaveUp, check_time
from reasoner._terms import PRIVATE, Term, build, walk
from reasoner._terms.expansion import MAX_PRODUCTS
from reasoner.engines.system import System

# The names that the square root of -1, and pi, have in terms.
IMAGINARY, PI = f"{PRIVATE}i", f"{PRIVATE}pi"
_MOST_SIGNS = 8
_LARGEST_TRIAL_DIVISOR = 10_000
_Monomial = frozenset[tuple[str | int, Fraction | int]]
_Sum = dict[_Monomial, Fraction]
_Ratio = tuple[_Sum, _Sum]
_ONE: _Sum = {frozenset(): Fraction(1)}


class _Undefined(Exception):
    """The formula has no value with these signs."""


class _NoNormalForm(Exception):
    """The formula has a root of a sum, or some other part that monomials cannot hold."""


def _monomial(factor: Fraction, powers: dict[str | int, Fraction | int]) -> _Sum:
    """Whole powers of a prime, and even powers of `I`, go into the factor."""
    for base, exponent in list(powers.items()):
        if isinstance(base, int):
            whole, powers[base] = divmod(exponent, 1)
            factor *= Fraction(base) ** int(whole)
        elif base == IMAGINARY:
            squares, powers[base] = divmod(exponent, 2)
            factor = -factor if squares % 2 else factor
    return {frozenset(pair for pair in powers.items() if pair[1]): factor}


def _plus(total: _Sum, other: _Sum) -> _Sum:
    for monomial, factor in other.items():
        total[monomial] = total.get(monomial, 0) + factor
        if not total[monomial]:
            del total[monomial]
    return total


def _times(left: _Sum, right: _Sum) -> _Sum:
    if left is _ONE or right is _ONE:
        return dict(right if left is _ONE else left) if left is not right else _ONE
    check_time()
    if len(left) * len(right) > MAX_PRODUCTS:
        raise GaveUp("the answer is too long to be checked")
    total: _Sum = {}
    for (one, factor), (other, more) in product(left.items(), right.items()):
        powers = dict(one)
        powers.update((base, exponent + powers.get(base, 0)) for base, exponent in other)
        _plus(total, _monomial(factor * more, powers))
    return total


def _is_complex_number(total: _Sum) -> bool:
    return {base for monomial in total for base, _ in monomial if isinstance(base, str)} == {IMAGINARY}


def _conjugate(total: _Sum) -> _Sum:
    return {monomial: -factor if (IMAGINARY, 1) in monomial else factor for monomial, factor in total.items()}


class _Expander:
    def __init__(self, signs: dict[str, int], is_complex: bool) -> None:
        self._signs, self._is_complex = signs, is_complex

    def ratio(self, term: Term) -> _Ratio:
        if term.op == "number":
            return {frozenset(): term.atom} if term.atom else {}, _ONE
        if term.op in ("name", "pi"):
            name = term.atom or PI
            return {frozenset({(name, 1)}): Fraction(self._signs.get(name, 1))}, _ONE
        if term.op not in ("add", "mul", "div", "pow", "root", "abs"):
            raise _NoNormalForm
        parts = list(map(self.ratio, term.args))
        if term.op in ("root", "abs"):
            return self._root(parts[0], term.atom), _ONE
        if term.op == "div":
            parts[1] = self._reciprocal(*parts[1])
        if term.op == "pow":
            parts = parts * term.atom or [(_ONE, _ONE)]
        top, bottom = parts[0]
        for above, below in parts[1:]:
            if term.op != "add":
                top, bottom = _times(top, above), _times(bottom, below)
            elif below == bottom:
                top = _plus(dict(top), above)
            else:
                top, bottom = _plus(dict(_times(top, below)), _times(above, bottom)), _times(bottom, below)
        return top, bottom

    def _reciprocal(self, top: _Sum, bottom: _Sum) -> _Ratio:
        if not top:
            raise _Undefined
        if _is_complex_number(top):
            top, bottom = _times(top, _conjugate(top)), _times(bottom, _conjugate(top))
        if len(top) > 1:
            return bottom, top
        ((powers, factor),) = top.items()
        return _times(bottom, _monomial(1 / factor, {base: -exponent for base, exponent in powers})), _ONE

    def _root(self, ratio: _Ratio, degree: int | None) -> _Sum:
        """With no degree, it is the absolute value."""
        top, bottom = ratio
        if not top:
            return {}
        if degree is None and _is_complex_number(top):
            return self._root((_times(top, _conjugate(top)), bottom), 2)
        if len(top) > 1 or bottom != _ONE or IMAGINARY in dict(next(iter(top))):
            raise _NoNormalForm
        ((monomial, factor),) = top.items()
        if degree is None:
            return {monomial: abs(factor)}
        powers: dict[str | int, Fraction | int] = dict(monomial)
        for number, way in ((abs(factor.numerator), 1), (factor.denominator, -1)):
            for prime, times in sympy.factorint(number, limit=_LARGEST_TRIAL_DIVISOR).items():
                powers[int(prime)] = powers.get(int(prime), 0) + way * int(times)
        powers = {base: Fraction(exponent) / degree for base, exponent in powers.items()}
        if factor > 0 or degree % 2:
            return _monomial(Fraction(math.copysign(1, factor > 0 or -1)), powers)
        if degree == 2 and self._is_complex:
            return _monomial(Fraction(1), powers | {IMAGINARY: 1})
        raise _Undefined


def signed_letters(*terms: Term) -> list[str]:
    """Return the letters that stand under a root or an absolute value."""
    return sorted({name for node in walk(*terms) if node.op in ("root", "abs") for name in node.names} - {IMAGINARY})


def _multiplies_out(given: Term, answer: Term, system: System, is_complex: bool) -> bool:
    if len(letters := signed_letters(given, answer)) > _MOST_SIGNS:
        raise _NoNormalForm
    is_ever_defined = False
    for signs in product((1, -1), repeat=len(letters)):
        expander, is_defined = _Expander(dict(zip(letters, signs, strict=True)), is_complex), False
        try:
            (top, bottom), is_defined = expander.ratio(given), True
            above, below = expander.ratio(answer)
            is_same = _times(top, below) == _times(above, bottom)
        except _Undefined:
            is_same = not is_defined
        sides = (build.lt(0, sign * build.name(letter)) for letter, sign in zip(letters, signs, strict=True))
        if not is_same and system.find(*sides):
            return False
        is_ever_defined |= is_defined
    return is_ever_defined


def without_pi(term: Term) -> Term:
    """Return the term with a letter for pi, which z3 lacks."""
    return build.name(PI) if term.op == "pi" else build.rebuild(term, list(map(without_pi, term.args)))


def is_possible(system: System, *conditions: Term) -> bool:
    """Return whether some world meets the conditions. pi is any number near it, so only "no" is proven."""
    whole = without_pi(build.all_of(*conditions))
    near = [build.between(3, build.name(PI), 4)] if PI in whole.names else []
    return system.find(whole, *near) is not None


def is_identical(given: Term, answer: Term, system: System, *, is_complex: bool = False) -> bool:
    """Return whether it is proven that the answer equals what is given, wherever that has a value in the system.

    The answer may lack a value at the zeros of a denominator.

    >>> from reasoner._terms import Domains, parse
    >>> anywhere = System(Domains({}), [])
    >>> [is_identical(parse("sqrt(8x^2)"), parse(answer), anywhere) for answer in ("2x*sqrt(2)", "2|x|*sqrt(2)")]
    [False, True]
    """
    try:
        return _multiplies_out(given, answer, system, is_complex)
    except _NoNormalForm:
        if is_complex:
            return False
    zeros = (build.holds(build.eq(node.args[1], 0)) for node in walk(answer) if node.op == "div")
    differs = build.negate(build.any_of(build.holds(build.eq(given, answer)), *zeros))
    return not is_possible(system, build.defined(given), differs)
