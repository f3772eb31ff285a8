"""Exact interval arithmetic: enclosures of values, and the conditions that enclosures alone decide."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce

from reasoner._terms import build
from reasoner._terms.numbers import PRECISION_BITS, integer_root
from reasoner._terms.term import Term

Range = tuple[Fraction, Fraction]
_PI_DIGITS = Fraction("3.14159265358979323846264338327950288419716939937510")
PI: Range = (_PI_DIGITS, _PI_DIGITS + Fraction(1, 10**50))
_EITHER: Range = (Fraction(0), Fraction(1))
_NO_RANGES: Mapping[str, Range] = {}


def enclosure(term: Term, ranges: Mapping[str, Range] = _NO_RANGES) -> Range | None:
    """An interval that holds every value of the number `term` while its variables keep to `ranges`, if one is found."""
    if term.op == "number":
        return term.atom, term.atom
    if term.op == "name":
        return ranges.get(term.atom)
    if term.op == "pi":
        return PI
    return _combined(term, ranges) if term.sort == "number" else None


def _combined(term: Term, ranges: Mapping[str, Range]) -> Range | None:
    row, parts = term.operator, []
    if row.interval is None:
        return enclosure(row.means(*term.args, *term.atoms), ranges) if row.means else None
    for arg in term.args:
        if (part := _EITHER if arg.sort == "truth" else enclosure(arg, ranges)) is None:
            return None
        parts.append(part)
    return row.interval(*parts, *term.atoms)


def settled(term: Term, ranges: Mapping[str, Range] = _NO_RANGES) -> Term:
    """`term` with every comparison, extreme and floor that enclosures decide folded away."""
    if not term.args:
        return term
    term = build.rebuild(term, [settled(arg, ranges) for arg in term.args])
    if term.op in ("min", "max"):
        parts = [enclosure(arg if term.op == "max" else -arg, ranges) for arg in term.args]
        best = max((part[0] for part in parts if part), default=0)
        contenders = (arg for arg, part in zip(term.args, parts, strict=True) if not part or part[1] >= best)
        return (build.least if term.op == "min" else build.greatest)(*dict.fromkeys(contenders))
    is_discrete = term.sort == "truth" or term.operator.whole == "always"
    if not (is_discrete and term.operator.interval and (ends := _combined(term, ranges))):
        return term
    if ends[0] == ends[1]:
        return build.truth(bool(ends[0])) if term.sort == "truth" else build.number(ends[0])
    return build.truth(term.op != "lt") if term.op in ("eq", "le", "lt") and term.args[0] == term.args[1] else term


def approximate(term: Term) -> Fraction | None:
    """A constant's value: exact if it is rational, and otherwise to some forty digits. A truth counts as 0 or 1."""
    found = enclosure(build.count(term) if term.op == "truth" else term)
    return None if found is None else (found[0] + found[1]) / 2


def total(first: Range, *others: Range) -> Range:
    return sum((low for low, _ in others), first[0]), sum((high for _, high in others), first[1])


def hull(*parts: Range) -> Range:
    return min(map(min, parts)), max(map(max, parts))


def product(*parts: Range) -> Range:
    return reduce(lambda left, right: hull(*((end * right[0], end * right[1]) for end in left)), parts)


def quotient(top: Range, bottom: Range) -> Range | None:
    return None if bottom[0] <= 0 <= bottom[1] else product(top, (1 / bottom[1], 1 / bottom[0]))


def absolute(value: Range) -> Range:
    return max(value[0], -value[1], Fraction(0)), max(-value[0], value[1])


def power(base: Range, times: int) -> Range:
    low, high = base if times % 2 else absolute(base)
    return low**times, high**times


def root(base: Range, degree: int) -> Range | None:
    def below(value: Fraction) -> Fraction:
        # A small number gets as many significant digits as a large one.
        scale = 1 << PRECISION_BITS + max(value.denominator.bit_length() - value.numerator.bit_length(), 0) // degree
        units = integer_root(math.floor(abs(value) * scale**degree), degree)
        return Fraction(units if value >= 0 else -units - 1, scale)

    return None if degree % 2 == 0 and base[0] < 0 else (below(base[0]), -below(-base[1]))


def floor(value: Range) -> Range:
    return Fraction(math.floor(value[0])), Fraction(math.floor(value[1]))


def each_end(pick: Callable[..., Fraction]) -> Callable[..., Range]:
    return lambda *parts: (pick(low for low, _ in parts), pick(high for _, high in parts))


def equal(left: Range, right: Range) -> Range:
    return _EITHER[0], _EITHER[left[0] <= right[1] and right[0] <= left[1]]


def ordered(test: Callable[[Fraction, Fraction], bool]) -> Callable[[Range, Range], Range]:
    return lambda left, right: (_EITHER[test(left[1], right[0])], _EITHER[test(left[0], right[1])])
