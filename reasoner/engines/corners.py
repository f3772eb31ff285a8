"""Worst cases of a tolerance sheet: a formula that only rises or only falls with each size is least at a corner."""

from collections.abc import Container, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from reasoner._runtime import FactError, TooHard, check_time
from reasoner._terms import Domains, Range, Term, build, enclosure, intervals
from reasoner._terms.numbers import bit_size
from reasoner._terms.sums import linear_form

_MOST_BITS = 10_000
_ZERO, _ONE = ((Fraction(value), Fraction(value)) for value in (0, 1))


class _Enclosed(NamedTuple):
    """Intervals that hold a term's value, and its slope in each variable, throughout the variables' ranges."""

    value: Range
    slopes: Mapping[str, Range]


def least_corner(domains: Domains, constraints: Sequence[Term], term: Term) -> list[Term] | None:
    """Return equations that put variables at the ends of their ranges, where that is proven to make the term least."""
    ranges, others = _box(domains, constraints)
    if not ranges:
        return None
    limited = {*ranges}.union(*(one.names for one in others if one.op in ("le", "lt") and len(one.names) == 1))
    definitions, known = dict[str, Term](), dict[Term, _Enclosed]()
    try:
        kept = [one for one in others if not _defines(one, domains, limited, definitions)]
        slopes = _enclosed(build.substitute(term, definitions), ranges, known).slopes
        # Any other constraint that holds a variable back could keep it from its end.
        conditions = (build.substitute(one, definitions) for one in kept)
        if not all(one.names.isdisjoint(slopes) or _always(one, ranges, known) for one in conditions):
            return None
    except (TooHard, FactError, RecursionError):  # the last two, if the formula is too large once written out
        return None
    if any(low < 0 < high for low, high in slopes.values()):
        return None
    return [build.eq(build.name(name), ranges[name][low < 0]) for name, (low, _) in slopes.items()]


def _box(domains: Domains, constraints: Sequence[Term]) -> tuple[dict[str, Range], list[Term]]:
    """Return the closed ranges that are stated for real variables, and the other constraints."""
    ends: dict[str, tuple[list[Fraction], list[Fraction]]] = {}
    bounded: dict[Term, str] = {}
    for one in constraints:
        if one.op == "le" and len(one.names) == 1 and domains[name := min(one.names)].kind == "real":
            weights, constant = linear_form(*one.args)
            if weights.keys() == {variable := build.name(name)}:
                ends.setdefault(name, ([], []))[weights[variable] > 0].append(Fraction(-constant) / weights[variable])
                bounded[one] = name
    ranges = {name: (max(lows), min(highs)) for name, (lows, highs) in ends.items() if lows and highs}
    return ranges, [one for one in constraints if bounded.get(one) not in ranges]


def _defines(condition: Term, domains: Domains, limited: Container[str], definitions: dict[str, Term]) -> bool:
    """Add the definition that an equation gives of a real variable that is not `limited`, if it gives one."""
    if condition.op != "eq" or condition.args[0].sort != "number":
        return False
    check_time()
    weights, constant = linear_form(*(build.substitute(side, definitions) for side in condition.args))
    for part in weights:
        is_free = part.op == "name" and part.atom not in limited and domains[part.atom].kind == "real"
        if is_free and sum(part.atom in other.names for other in weights) == 1:
            scale = Fraction(-1) / weights.pop(part)
            rest = (scale * weight * build.counted(other) for other, weight in weights.items())
            solved = {part.atom: build.add(*rest, scale * constant)}
            definitions |= {name: build.substitute(value, solved) for name, value in definitions.items()} | solved
            return True
    return False


def _always(condition: Term, ranges: Mapping[str, Range], known: dict[Term, _Enclosed]) -> bool:
    """Whether it is a comparison that holds throughout the ranges, as a divisor's not being zero usually does."""
    inner = condition.args[0] if condition.op == "not" else condition
    if inner.op not in ("eq", "le", "lt") or (decide := inner.operator.interval) is None:
        return False
    return decide(*(_enclosed(side, ranges, known).value for side in inner.args)) == (_ZERO, _ONE)[inner is condition]


def _enclosed(term: Term, ranges: Mapping[str, Range], known: dict[Term, _Enclosed]) -> _Enclosed:
    """By the chain rule, in intervals. Raises `TooHard` where the term may be undefined, or may not be smooth."""
    if term not in known:
        check_time()
        if not term.names or term.op == "name":
            known[term] = _Enclosed(_sure(enclosure(term, ranges)), dict.fromkeys(term.names, _ONE))
            return known[term]
        if term.op not in ("add", "mul", "div", "pow", "root") or term.operator.interval is None:
            raise TooHard
        parts = [_enclosed(arg, ranges, known) for arg in term.args]
        values = [part.value for part in parts]
        value = _sure(term.operator.interval(*values, *term.atoms))
        slopes: dict[str, Range] = {}
        for at, part in enumerate(parts):
            outer = _slope_in(at, term, values, value)
            for name, inner in part.slopes.items():
                slopes[name] = intervals.total(slopes.get(name, _ZERO), intervals.product(outer, inner))
        known[term] = _Enclosed(value, slopes)
    return known[term]


def _slope_in(at: int, term: Term, operands: Sequence[Range], value: Range) -> Range:
    """Return an interval that holds an operator's derivative in one of its operands."""
    if term.op == "add":
        return _ONE
    if term.op == "mul":
        return intervals.product(_ONE, *operands[:at], *operands[at + 1 :])
    if term.op == "div":
        return _sure(intervals.quotient((-value[1], -value[0]) if at else _ONE, operands[1]))
    degree = Fraction(term.atom), Fraction(term.atom)
    if term.op == "pow":
        return intervals.product(degree, intervals.power(operands[0], term.atom - 1))
    return _sure(intervals.quotient(value, intervals.product(degree, operands[0])))


def _sure(ends: Range | None) -> Range:
    if ends is None or max(map(bit_size, ends)) > _MOST_BITS:
        raise TooHard
    return ends
