"""An exact optimum where the numbers have too many digits for CP-SAT, as computed floats do."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from reasoner._runtime import OutOfTime, TooHard
from reasoner._terms import Domains, Term, build, enclosure, settled, walk
from reasoner._terms.sums import linear_form
from reasoner.engines.finite.outcomes import Stopped, Unencodable
from reasoner.engines.finite.ranges import ranges_of
from reasoner.engines.smt import Assignment

Lowest = Callable[[Domains, Sequence[Term], Term], Assignment | None]
# The digits that are kept; and the denominator up to which a constraint's numbers are left as they are.
DIGITS, _SHORT = 9, 10**6
_MOST_NEAR_TIES = 50


class _Rounded(NamedTuple):
    """A `term` in multiples of `unit` that is never above an exact one, whose value the `keys` settle."""

    term: Term
    unit: Fraction
    keys: list[Term]


def lowest(search: Lowest, domains: Domains, constraints: Sequence[Term], term: Term) -> Assignment | None:
    """Return values that fit and make the term exactly least, by a search that may refuse these as they stand.

    Rounding only lowers the objective and loosens the constraints. What is found is checked exactly, and is proven
    best once no other world is below it when rounded.
    """
    with suppress(Unencodable):
        return search(domains, constraints, term)
    aim = _rounded_down(domains, term)
    sides = {one: [_rounded_down(domains, gap) for gap in _gaps(one)] for one in constraints}
    searched = [one for one in constraints if not sides[one]]
    searched += [build.le(side.term, 0) for some in sides.values() for side in some]

    def value(of: Term, found: Assignment) -> Term:
        return settled(build.substitute(of, {name: found.get(name) or domains[name].any_value() for name in of.names}))

    def size(found: Assignment) -> Fraction:
        return Fraction(value(term, found).atom)

    def broken(found: Assignment) -> list[_Rounded]:
        return [some[0] for one, some in sides.items() if some and not value(one, found).atom]

    fitting, bound = list[Assignment](), None
    for _ in range(_MOST_NEAR_TIES):
        try:
            found = search(domains, searched, aim.term)
        except OutOfTime as stop:
            if isinstance(stop, Stopped):
                fitting += [] if broken(stop.values) else [stop.values]
                bound = stop.bound if bound is None else bound
            raise (Stopped(min(fitting, key=size), bound) if fitting else OutOfTime()) from None
        if found is None:
            return min(fitting, key=size, default=None)
        bound = value(aim.term, found).atom if bound is None else bound
        if not (failed := broken(found)):
            fitting.append(found)
            searched.append(build.lt(aim.term, -(-size(found) // aim.unit) * aim.unit))
        searched.append(build.any_of(*(build.ne(key, value(key, found)) for key in [*failed, aim][0].keys)))
    raise TooHard("too many worlds are all but the best")


def _gaps(constraint: Term) -> list[Term]:
    """Return terms that a comparison keeps at or below zero, if it has numbers with many digits."""
    if constraint.op not in ("le", "lt", "eq") or constraint.args[0].sort != "number":
        return []
    if all(node.op != "number" or node.atom.denominator <= _SHORT for node in walk(constraint)):
        return []
    left, right = constraint.args
    return [left - right, right - left] if constraint.op == "eq" else [left - right]


def _rounded_down(domains: Domains, term: Term) -> _Rounded:
    weights, constant = linear_form(term)
    ranges = ranges_of(domains, term.names)
    alike: dict[Fraction, list[Term]] = {}
    tables = []
    for part, weight in weights.items():
        if part.op in ("element", "ite"):
            tables.append(_with_entries(part, Fraction(weight).__mul__))
        else:
            alike.setdefault(Fraction(weight), []).append(build.counted(part))
    sums = {weight: build.add(*parts) for weight, parts in alike.items()}
    if (ends := enclosure(build.add(*tables, *(weight * one for weight, one in sums.items())), ranges)) is None:
        raise Unencodable
    unit = Fraction(10) ** (len(str(math.ceil(max(map(abs, ends)) * 10**30))) - 30 - DIGITS)

    def down(number: Fraction | int) -> Fraction:
        return number // unit * unit

    parts = [_with_entries(table, down) for table in tables]
    for weight, one in sums.items():
        # What is cut off the weight counts at the sum's least value, which may be negative.
        if (own := enclosure(one, ranges)) is None:
            raise Unencodable
        parts += [down(weight) * one, build.number(down((weight - down(weight)) * own[0]))]
    indices = map(domains.variable, sorted(build.tuple_of(*tables).names))
    return _Rounded(build.add(*parts, down(constant)), unit, [*indices, *sums.values()])


def _with_entries(table: Term, change: Callable[[Fraction], Fraction]) -> Term:
    """Return a lookup among numbers, or among such lookups, with each number changed."""
    if table.op == "number":
        return build.number(change(table.atom))
    if table.op not in ("element", "ite"):
        raise Unencodable
    return build.rebuild(table, [table.args[0], *(_with_entries(entry, change) for entry in table.args[1:])])
