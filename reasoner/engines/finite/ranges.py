"""Finite domains for integers whose ends are stated as constraints, or follow from them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from reasoner._runtime import check_time
from reasoner._terms import Domain, Domains, Range, Term, build, enclosure
from reasoner._terms.sums import Exact, linear_form

_Ends = dict[str, list[Exact | None]]
_Sum = tuple[dict[Term, Exact], Exact]


def names_in(terms: Iterable[Term]) -> set[str]:
    return set().union(*[term.names for term in terms])


def ranges_of(domains: Domains, names: Iterable[str]) -> dict[str, Range]:
    pairs = ((name, domains[name].low, domains[name].high) for name in names)
    return {name: (Fraction(low), Fraction(high)) for name, low, high in pairs if low is not None and high is not None}


def finite_domains(domains: Domains, constraints: Sequence[Term], *asked: Term) -> Domains | None:
    """Return domains that lose no world, in which all these terms' variables are finite; None if none are found."""
    names = names_in([*constraints, *asked])
    unbounded = [name for name in names if domains[name].size is None]
    if not unbounded:
        return domains
    if any(domains[name].kind == "real" for name in unbounded):
        return None
    ends: _Ends = {name: [domains[name].low, domains[name].high] for name in names if domains[name].kind == "integer"}
    known = ranges_of(domains, ends)
    comparisons = [one for one in constraints if one.op in ("le", "lt", "eq") and one.args[0].sort == "number"]
    bearing = [one for one in comparisons if not one.names.isdisjoint(unbounded)]
    sums = [linear_form(*one.args) for one in bearing] + [
        linear_form(*one.args[::-1]) for one in bearing if one.op == "eq"
    ]
    sums += [smaller for one in sums for smaller in _through_extremes(*one)]
    while [name for one in sums for name in _bounded_by(*one, ends, known)]:
        check_time()
    if not known.keys() >= {*unbounded}:
        return None
    # Where the ends have crossed there is no world, which the constraints show for any domain.
    found = {name: Domain("integer", int(known[name][0]), int(max(known[name]))) for name in unbounded}
    return Domains({**domains, **found})


def _under(part: Term, weight: Exact) -> list[_Sum]:
    """Return sums that a weighted maximum, minimum or absolute value is never less than."""
    if part.op not in (("max", "abs") if weight > 0 else ("min",)):
        return []
    entries = (part.args[0], -part.args[0], build.ZERO) if part.op == "abs" else part.args
    return [linear_form(build.mul(Fraction(weight), entry)) for entry in entries]


def _through_extremes(weights: dict[Term, Exact], constant: Exact) -> Iterator[_Sum]:
    """Yield what follows from a sum being at most zero: it still is with any of a maximum's entries in its place."""
    for part, weight in weights.items():
        for more, offset in _under(part, weight):
            check_time()
            merged = {**weights, part: 0} | {one: weights.get(one, 0) + more[one] for one in more}
            yield {one: size for one, size in merged.items() if size}, constant + offset


def _bounded_by(weights: dict[Term, Exact], constant: Exact, ends: _Ends, known: dict[str, Range]) -> list[str]:
    """Give missing ends to the variables of a sum that is at most zero, and return their names."""

    def least(part: Term, weight: Exact) -> Exact | None:
        both = ends[part.atom] if part.op == "name" else (0, 1) if part.sort == "truth" else enclosure(part, known)
        if both is None:
            lows = ([offset, *(least(*one) for one in more.items())] for more, offset in _under(part, weight))
            return max((sum(filter(None, some)) for some in lows if None not in some), default=None)
        return None if (end := both[weight < 0]) is None else weight * end

    lows = {part: least(part, weight) for part, weight in weights.items()}
    missing, total = [part for part, low in lows.items() if low is None], sum(filter(None, lows.values()), constant)
    gained = []
    for part in () if missing[1:] else missing or weights:
        if part.op == "name" and (own := ends[part.atom])[is_high := weights[part] > 0] is None:
            own[is_high] = (math.floor if is_high else math.ceil)(Fraction((lows[part] or 0) - total) / weights[part])
            if own[0] is not None and own[1] is not None:
                known[part.atom] = Fraction(own[0]), Fraction(own[1])
            gained.append(part.atom)
    return gained
