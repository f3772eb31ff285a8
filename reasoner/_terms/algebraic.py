"""Real algebraic numbers: a polynomial with integer coefficients, and an interval that holds one root of it."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from reasoner._runtime import FactError, interruptible
from reasoner._terms import build
from reasoner._terms.numbers import PRECISION_BITS
from reasoner._terms.term import Term

Atom = tuple[tuple[int, ...], Fraction, Fraction]
_X = sympy.Symbol("x")


def polynomial(coefficients: Sequence[int]) -> Any:
    return sympy.Poly(list(reversed(coefficients)), _X)


@interruptible
def algebraic(coefficients: Sequence[int], low: Fraction, high: Fraction) -> Term:
    """The one root in [low, high], as a fraction or with radicals where it is that simple."""
    factors = [factor for factor, _ in polynomial(coefficients).factor_list()[1] if factor.count_roots(low, high)]
    if len(factors) != 1 or factors[0].count_roots(low, high) != 1:
        raise FactError(f"the interval from {low} to {high} must hold exactly one root", "bad_formula")
    minimal = [int(coefficient) for coefficient in reversed(factors[0].all_coeffs())]
    if len(minimal) == 2:
        return build.number(Fraction(-minimal[0], minimal[1]))
    if len(minimal) == 3:
        middle = Fraction(-minimal[1], 2 * minimal[2])
        offset = build.root(middle**2 - Fraction(minimal[0], minimal[2]))
        return middle + offset if factors[0].count_roots(None, low) else middle - offset
    if not any(minimal[1:-1]):
        radical = build.root(Fraction(-minimal[0], minimal[-1]), len(minimal) - 1)
        is_negative_twin = len(minimal) % 2 and not factors[0].count_roots(None, low)
        return -radical if is_negative_twin else radical
    # sympy's own isolating interval, so that one number always has one term.
    ends, _ = factors[0].intervals()[factors[0].count_roots(None, low)]
    return Term("algebraic", (), (tuple(minimal), *(Fraction(end.p, end.q) for end in ends)))


def written(low: Term, high: Term, *coefficients: Term) -> Term:
    numbers = all(part.op == "number" for part in (low, high, *coefficients))
    if not (numbers and 2 <= len(coefficients) <= build.MAX_EXPONENT and low.atom <= high.atom):
        raise FactError("algebraic takes an interval's ends, then integer coefficients", "bad_formula")
    if any(part.atom.denominator != 1 for part in coefficients):
        raise FactError("algebraic takes integer coefficients", "bad_formula")
    return algebraic([int(part.atom) for part in coefficients], low.atom, high.atom)


def is_root(value: Term, atom: Atom) -> Term:
    coefficients, low, high = atom
    total = build.add(*(coefficient * value**degree for degree, coefficient in enumerate(coefficients)))
    return build.all_of(build.eq(total, 0), build.between(low, value, high))


@lru_cache(maxsize=256)
def narrowed(atom: Atom) -> tuple[Fraction, Fraction]:
    """A very narrow interval around the number."""
    coefficients, low, high = atom

    def is_positive(at: Fraction) -> bool:
        return bool(sum(coefficient * at**degree for degree, coefficient in enumerate(coefficients)) > 0)

    rising = is_positive(high)
    while (high - low) * 2**PRECISION_BITS > min(max(-low, high), 1):
        middle = (low + high) / 2
        low, high = (low, middle) if is_positive(middle) == rising else (middle, high)
    return low, high


def as_sympy(atom: Atom) -> Any:
    coefficients, low, _ = atom
    minimal = polynomial(coefficients)
    index = minimal.count_roots(None, low)
    if len(coefficients) == 5 and not any(coefficients[1::2]):
        real = [root for root in sympy.roots(minimal) if root.is_real]
        if len(real) == minimal.count_roots():
            return sympy.sqrtdenest(sorted(real, key=float)[index])
    return sympy.CRootOf(minimal, index)


def from_sympy_root(root: Any) -> Term:
    if not root.is_real:
        raise FactError(f"{root} is not a real number", "unsupported")
    (low, high), _ = root.poly.intervals()[root.index]
    coefficients = [int(coefficient) for coefficient in reversed(root.poly.all_coeffs())]
    return algebraic(coefficients, Fraction(low.p, low.q), Fraction(high.p, high.q))
