"""An objective whose numbers have too many digits for CP-SAT, as computed floats do, is searched in rounded form."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

from reasoner._runtime import OutOfTime, TooHard
from reasoner._terms import Domains, Term, build, enclosure, settled
from reasoner._terms.sums import linear_form
from reasoner.engines.finite.outcomes import Stopped, Unencodable
from reasoner.engines.finite.ranges import ranges_of
from reasoner.engines.smt import Assignment

Lowest = Callable[[Domains, Sequence[Term], Term], Assignment | None]
DIGITS = 9
_MOST_NEAR_TIES = 50


def lowest(search: Lowest, domains: Domains, constraints: Sequence[Term], term: Term) -> Assignment | None:
    """Return values that make the term exactly least, by a search that may refuse it as it stands.

    The rounded term is never above the exact one. So the best world is proven once no other is below it when rounded.
    """
    try:
        return search(domains, constraints, term)
    except Unencodable:
        rounded, keys = _rounded_down(domains, term)

    def value(of: Term, found: Assignment) -> Term:
        return settled(build.substitute(of, {name: found.get(name) or domains[name].any_value() for name in of.names}))

    def size(found: Assignment) -> Fraction:
        return Fraction(value(term, found).atom)

    tried: list[Assignment] = []
    others: list[Term] = []
    while len(tried) < _MOST_NEAR_TIES:
        try:
            found = search(domains, [*constraints, *others], rounded)
        except OutOfTime as stop:
            best = [*tried, stop.values] if isinstance(stop, Stopped) else tried
            if not best:
                raise
            bound = value(rounded, tried[0]).atom if tried else getattr(stop, "bound", None)
            raise Stopped(min(best, key=size), bound) from None
        if found is None or (tried and value(rounded, found).atom >= min(map(size, tried))):
            return min(tried, key=size, default=None)
        tried.append(found)
        others.append(build.any_of(*(build.ne(key, value(key, found)) for key in keys)))
    raise TooHard("too many worlds are all but the best")


def _rounded_down(domains: Domains, term: Term) -> tuple[Term, list[Term]]:
    """Return a term with few digits that is never above this one, and short terms whose values settle this one's."""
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
    return build.add(*parts, down(constant)), [*indices, *sums.values()]


def _with_entries(table: Term, change: Callable[[Fraction], Fraction]) -> Term:
    """Return a lookup among numbers, or among such lookups, with each number changed."""
    if table.op == "number":
        return build.number(change(table.atom))
    if table.op not in ("element", "ite"):
        raise Unencodable
    return build.rebuild(table, [table.args[0], *(_with_entries(entry, change) for entry in table.args[1:])])
