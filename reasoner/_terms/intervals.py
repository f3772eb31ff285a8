"""Exact interval arithmetic: enclosures of values, and the conditions that enclosures alone decide."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

from reasoner._terms import Term, algebraic, build
from reasoner._terms.numbers import integer_root

Range = tuple[Fraction, Fraction]

PRECISION_BITS = 160
_SCALE = 1 << PRECISION_BITS
_PI_DIGITS = Fraction("3.14159265358979323846264338327950288419716939937510")
_PI: Range = (_PI_DIGITS, _PI_DIGITS + Fraction(1, 10**50))
_NO_RANGES: Mapping[str, Range] = {}


def enclosure(term: Term, ranges: Mapping[str, Range] = _NO_RANGES) -> Range | None:
    """An interval that holds every value of `term` while its variables keep to `ranges`, if one is found."""
    op = term.op
    if op == "number":
        return term.atom, term.atom
    if op == "name":
        return ranges.get(term.atom)
    if op == "pi":
        return _PI
    if op == "algebraic":
        return algebraic.narrowed(term, Fraction(1, _SCALE))
    if op == "count":
        return Fraction(0), Fraction(len(term.args))
    if term.sort != "number" or not term.args:
        return None
    parts = []
    for arg in term.args[op == "ite" :]:
        if (part := enclosure(arg, ranges)) is None:
            return None
        parts.append(part)
    return _combined(term, parts)


def _combined(term: Term, parts: list[Range]) -> Range | None:
    op, (low, high) = term.op, parts[0]
    lows, highs = zip(*parts, strict=True)
    if op == "add":
        return sum(lows[1:], low), sum(highs[1:], high)
    if op == "mul":
        return reduce(_product, parts)
    if op == "div":
        return None if lows[1] <= 0 <= highs[1] else _product(parts[0], (1 / highs[1], 1 / lows[1]))
    if op == "abs" or (op == "pow" and term.atom % 2 == 0):
        low, high = max(low, -high, Fraction(0)), max(-low, high)
    if op in ("abs", "pow"):
        return (low, high) if op == "abs" else (low**term.atom, high**term.atom)
    if op == "root":
        if term.atom % 2 == 0 and low < 0:
            return None
        return _root_below(low, term.atom), -_root_below(-high, term.atom)
    if op == "floor":
        return Fraction(math.floor(low)), Fraction(math.floor(high))
    if op == "mod":
        return Fraction(0), highs[1]
    return {"min": (min(lows), min(highs)), "max": (max(lows), max(highs)), "ite": (min(lows), max(highs))}.get(op)


def _product(left: Range, right: Range) -> Range:
    corners = [a * b for a in left for b in right]
    return min(corners), max(corners)


def _root_below(value: Fraction, degree: int) -> Fraction:
    units = integer_root(math.floor(abs(value) * _SCALE**degree), degree)
    return Fraction(units if value >= 0 else -units - 1, _SCALE)


def settled(term: Term, ranges: Mapping[str, Range] = _NO_RANGES) -> Term:
    """`term` with every comparison, extreme and floor that enclosures decide folded away."""
    if not term.args:
        return term
    term = build.rebuild(term, [settled(arg, ranges) for arg in term.args])
    if term.op not in ("eq", "le", "lt", "min", "max", "floor") or term.args[0].sort != "number":
        return term
    parts = [part for arg in term.args if (part := enclosure(arg, ranges)) is not None]
    if len(parts) < len(term.args):
        return term
    if term.op == "floor":
        low, high = map(math.floor, parts[0])
        return build.number(low) if low == high else term
    if term.op in ("min", "max"):
        if term.op == "min":
            parts = [(-high, -low) for low, high in parts]
        best = max(low for low, _ in parts)
        contenders = dict.fromkeys(arg for arg, (_, high) in zip(term.args, parts, strict=True) if high >= best)
        return (build.least if term.op == "min" else build.greatest)(*contenders)
    (left_low, left_high), (right_low, right_high) = parts
    if left_high < right_low or left_low > right_high:
        return build.truth(term.op != "eq" and left_high < right_low)
    return build.truth(term.op != "lt") if term.args[0] == term.args[1] else term


def approximate(term: Term) -> Fraction | None:
    """A constant's value: exact if it is rational, and otherwise to some forty digits."""
    found = enclosure(term)
    return None if found is None else (found[0] + found[1]) / 2
