"""Least and greatest values, exactly: a candidate is guessed, and then proved by the solver."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple, cast

import attrs
import mpmath
import sympy

from reasoner._runtime import FactError, GaveUp, OutOfTime, time_limit
from reasoner._runtime.deadline import share_of_time
from reasoner._terms import Term, approximate, build, enclosure, settled, value_of, walk
from reasoner._terms.algebraic import algebraic
from reasoner._terms.numbers import bit_size, simplest_between
from reasoner.engines.finite.ranges import ranges_of
from reasoner.engines.smt import Session
from reasoner.engines.system import System, Unfinished, World, is_opaque

MAX_CORNER_VARIABLES = 6
SECONDS_TO_TIGHTEN = 2.0
BISECTIONS = 200
_BISECTIONS_PER_GUESS = 25
_MAX_GUESSED_DEGREE = 4
_mp = mpmath.mp.clone()
_mp.dps = 60


class Extreme(NamedTuple):
    value: Term
    attained: bool


def value_range(system: System, term: Term, *, roughly: bool = False) -> Any:
    """A sympy interval proven to hold a number: the tightest, unless `roughly` or that takes too long. Else None."""
    if term.sort != "number" or is_opaque(term):
        return None
    ends = enclosure(system.reduce(term), system.ranges)
    rough = ends and sympy.Interval(*(value_of(build.number(end)) for end in ends))
    if roughly:
        return rough
    try:
        with time_limit(None if rough is None else SECONDS_TO_TIGHTEN):
            low, high = infimum(system, term), supremum(system, term)
    except GaveUp:
        return rough
    return sympy.Interval(value_of(low.value), value_of(high.value), not low.attained, not high.attained)


def supremum(system: System, term: Term) -> Extreme:
    value, attained = infimum(system, -term)
    return Extreme(build.INFINITY if value == -build.INFINITY else -value, attained)


def infimum(system: System, term: Term) -> Extreme:
    """The greatest lower bound of `term` over a system that has a world. Out of time, it raises `Unfinished`."""
    if world := system.lowest(term):
        return Extreme(world.value(term), True)
    if not (reduced := system.reduce(term)).names:
        return Extreme(_value(system, reduced), True)
    linked, world = System(system.domains, system.linked(reduced.names)), cast(World, system.find())
    ends = enclosure(reduced, ranges_of(system.domains, reduced.names) | linked.ranges)
    progress = _Progress(None, ends and ends[0])
    try:
        return _guessed_and_proved(linked, reduced, progress)
    except OutOfTime:
        raise Unfinished(world.changed_as_in(progress.best) if progress.best else world, term, progress.bound) from None


@attrs.define
class _Progress:
    best: World | None
    bound: Fraction | None


def _guessed_and_proved(system: System, term: Term, progress: _Progress) -> Extreme:
    huge = _beyond_reach(system, term)
    for candidate in _quick_candidates(system, term):
        if found := _proved(system, term, candidate, huge):
            return found
    if enclosure(term, system.ranges) is None and system.find(build.lt(term, -huge)):
        return Extreme(-build.INFINITY, False)
    for candidate in _bisection_candidates(system, term, progress):
        if found := _proved(system, term, candidate, huge):
            return found
    raise GaveUp("the extreme value could not be identified exactly")


def _value(system: System, term: Term) -> Term:
    return cast(World, system.find()).value(term)


def _beyond_reach(system: System, term: Term) -> int:
    """A size past which a value counts as unbounded, and below whose inverse a gap counts as closed."""
    nodes = list(walk(term, *system.rest))
    bits = max((bit_size(node.atom) for node in nodes if node.op == "number"), default=1)
    degree = sum(node.atom if node.op == "pow" else node.op in ("mul", "div") for node in nodes)
    return 1 << min(128 + 2 * bits * (degree + 1), 4000)


def _proved(system: System, term: Term, candidate: Term, huge: int) -> Extreme | None:
    if system.find(build.lt(term, candidate)):
        return None
    if system.find(build.eq(term, candidate)):
        return Extreme(candidate, True)
    return Extreme(candidate, False) if system.find(build.lt(term, candidate + Fraction(1, huge))) else None


def _quick_candidates(system: System, term: Term) -> Iterator[Term]:
    names = sorted(term.names)
    if len(names) <= MAX_CORNER_VARIABLES and all(name in system.ranges for name in names):
        ends = product(*(map(build.number, system.ranges[name]) for name in names))
        corners = (dict(zip(names, corner, strict=True)) for corner in ends)
        values = (settled(build.substitute(term, corner)) for corner in corners)
        sized = [(size, value) for value in values if (size := approximate(value)) is not None]
        if sized:
            yield min(sized, key=lambda pair: pair[0])[1]
    with share_of_time(3 / 4):
        candidate = Session(system.domains, system.rest).linear_infimum(term)
    if candidate is not None:
        yield candidate


def _bisection_candidates(system: System, term: Term, progress: _Progress) -> Iterator[Term]:
    def goes_below(limit: Fraction) -> bool:
        if world := system.find(build.lt(term, limit)):
            progress.best = world
        elif progress.bound is None or progress.bound < limit:
            progress.bound = limit
        return world is not None

    high = Fraction(int(approximate(_value(system, term)) or 0) + 1)
    step = 2
    while goes_below(high - step):
        high, step = high - step, step * step
    low, tried = high - step, None
    for round_ in range(1, BISECTIONS + step.bit_length()):
        simplest = simplest_between(low, high)
        # Worth a proof only once it is much simpler than the interval's width explains.
        if simplest != tried and (high - low) * simplest.denominator**2 < Fraction(1, 16):
            yield build.number(tried := simplest)
        if round_ % _BISECTIONS_PER_GUESS == 0:
            yield from _algebraic_between(low, high)
        middle = simplest_between((2 * low + high) / 3, (low + 2 * high) / 3)
        low, high = (low, middle) if goes_below(middle) else (middle, high)


def _algebraic_between(low: Fraction, high: Fraction) -> Iterator[Term]:
    value, width = (_mp.mpf(part.numerator) / part.denominator for part in (low, high - low))
    if not value or width > 1:
        return
    for degree in range(2, _MAX_GUESSED_DEGREE + 1):
        largest = int(width ** (-1 / (degree + 1)))
        powers = [value**power for power in range(degree + 1)]
        tolerance = width * largest * max(1, abs(value)) ** degree
        if min(map(abs, powers)) > tolerance and (found := _mp.pslq(powers, tolerance, largest, 10_000)):
            try:
                yield algebraic(found, low, high)
            except FactError:
                continue  # the guessed polynomial has no root here
