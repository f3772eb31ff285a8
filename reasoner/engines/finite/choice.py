"""Gives constraints to the solver that suits them. Whichever it is, the answers mean the same."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import chain, islice
from types import ModuleType

from reasoner._runtime import OutOfTime, TooHard, check_time, clock_stopped, time_limit
from reasoner._runtime.deadline import seconds_left, share_of_time
from reasoner._terms import CONSTANT_OPS, VARIABLE_OPS, Domain, Domains, Term, build, enclosure, settled, walk
from reasoner._terms.smtlib import MAX_ONE_HOT
from reasoner._terms.sums import linear_form
from reasoner.engines.finite import rounding
from reasoner.engines.finite.outcomes import Stopped, Unencodable
from reasoner.engines.finite.propagation import Puzzle
from reasoner.engines.finite.ranges import finite_domains, names_in, ranges_of
from reasoner.engines.smt import Assignment, Session

# With no more combinations of values than this, z3 is done before another solver is loaded.
SMALL = 2**16
# Seconds that a solver gets before the next one is tried.
PATIENCE = 0.25
# Shares of the memory limit for elimination, where another solver can take over, and for a count.
_TRIAL_SHARE, _COUNTING_SHARE = 2**-4, 2**-2
# Under so few constraints, as in a knapsack, elimination can beat search.
_FEW_CONSTRAINTS, _NAMES_PER_PATIENCE = 3, 200
# How far an integer with no end is first looked for.
_REACH = 2**20
_LEAVES = CONSTANT_OPS | VARIABLE_OPS


@cache
def cpsat() -> ModuleType | None:
    """Return the module for CP-SAT, if OR-Tools is installed."""
    with clock_stopped(), suppress(ImportError):
        from reasoner.engines.finite import cpsat

        return cpsat
    return None


def is_large(domains: Domains, terms: Sequence[Term], small: int = 0) -> bool:
    return math.prod(domains[name].size or 1 for name in names_in(terms)) > (small or SMALL)


def _is_clausal(domains: Domains, term: Term) -> bool:
    """Whether z3 takes it with no arithmetic."""
    if term.op in ("and", "or", "not", "eq", "distinct", "table"):
        return all(_is_clausal(domains, arg) for arg in term.args)
    if term.op in ("le", "lt"):
        return len(term.names) == 1 and all(arg.op in _LEAVES and _is_clausal(domains, arg) for arg in term.args)
    return term.op in _LEAVES and (term.op != "name" or (domains[term.atom].size or 0) <= MAX_ONE_HOT)


def for_cpsat(domains: Domains, constraints: Sequence[Term], *asked: Term) -> Domains | None:
    """Return finite domains for these terms, if they are worth giving to CP-SAT should it be installed."""
    finite = finite_domains(domains, constraints, *asked)
    return finite if finite is not None and is_large(finite, [*constraints, *asked]) else None


def by_z3(domains: Domains, constraints: Sequence[Term]) -> Assignment | None:
    return session.values() if (session := Session(domains, constraints)).check() else None


def values(domains: Domains, constraints: Sequence[Term]) -> Assignment | None:
    """Return values that fit, if there are any. The constraints need not be finite."""
    if (finite := for_cpsat(domains, constraints)) is not None:
        if all(_is_clausal(finite, one) for one in constraints):
            with suppress(TooHard):
                return Puzzle(finite, constraints).values()
            with suppress(OutOfTime), time_limit(PATIENCE):
                return by_z3(domains, constraints)
        if solver := cpsat():
            with suppress(Unencodable):
                return solver.values(finite, constraints)  # type: ignore[no-any-return]
    elif (boxed := _boxed(domains, constraints)) is not None:
        with suppress(OutOfTime), time_limit(PATIENCE):
            return by_z3(domains, constraints)
        # What fits within made-up ends fits, but only z3 can show that nothing does.
        with suppress(Unencodable, OutOfTime), share_of_time(1 / 3):
            if (solver := cpsat()) and (found := solver.values(boxed, constraints)):
                return found  # type: ignore[no-any-return]
    return by_z3(domains, constraints)


def _boxed(domains: Domains, constraints: Sequence[Term]) -> Domains | None:
    """Return domains with made-up ends for integers that lack them, if these are under a global constraint."""
    if not any(one.op in ("distinct", "no_overlap", "cumulative") for one in constraints):
        return None
    endless = {name: domains[name] for name in names_in(constraints) if domains[name].size is None}
    if not endless or any(domain.kind == "real" for domain in endless.values()):
        return None
    lows = {name: (one.high or 0) - _REACH if one.low is None else one.low for name, one in endless.items()}
    highs = {name: lows[name] + 2 * _REACH if one.high is None else one.high for name, one in endless.items()}
    return Domains({**domains, **{name: Domain("integer", lows[name], highs[name]) for name in endless}})


def each(domains: Domains, constraints: Sequence[Term], parts: Sequence[Term]) -> Iterator[Assignment] | None:
    """Return values for each combination of the parts' values in turn, if CP-SAT is the one to list them."""
    finite = for_cpsat(domains, constraints, *parts)
    if finite is None or all(_is_clausal(finite, one) for one in constraints) or not (solver := cpsat()):
        return None
    return _begun(solver.each(finite, constraints, parts))


def covering(domains: Domains, constraints: Sequence[Term], conditions: Sequence[Term]) -> Iterator[Assignment] | None:
    """Return values in turn until each condition that can hold has held, if CP-SAT can find them."""
    if (finite := for_cpsat(domains, constraints, *conditions)) is None or not (solver := cpsat()):
        return None
    return _begun(solver.covering(finite, constraints, conditions))


def _begun(found: Iterator[Assignment]) -> Iterator[Assignment] | None:
    """Return the same values, or None if CP-SAT refuses the terms when it is asked for the first."""
    with suppress(Unencodable):
        return chain(list(islice(found, 1)), found)
    return None


def count(domains: Domains, constraints: Sequence[Term], parts: Sequence[Term]) -> int | None:
    """Return how many combinations of values the parts take, if elimination can tell. The domains are finite."""
    with clock_stopped():
        from reasoner.engines.elimination import narrow
    with suppress(narrow.TooWide):
        return narrow.count(domains, constraints, parts, _COUNTING_SHARE)
    return None


def is_rational(term: Term) -> bool:
    """Whether its values lie on a grid when its variables are whole, so that bisection ends."""
    return _step(term) is not None and not any(node.op in ("root", "algebraic", "pi", "symbol") for node in walk(term))


def _step(term: Term) -> int | None:
    """Return a factor that makes all the term's values whole."""
    if term.op == "number":
        return int(term.atom.denominator)
    if term.sort != "number" or term.op in ("name", "floor"):
        return 1
    if term.operator.whole == "never" or not term.args or None in (steps := [_step(arg) for arg in term.args]):
        return None
    factors = [step for step in steps if step]
    return int(math.prod(factors) ** (term.atom or 1)) if term.op in ("mul", "pow") else math.lcm(*factors)


def lowest(domains: Domains, constraints: Sequence[Term], term: Term) -> Assignment | None:
    """Return values that fit and make a rational term least, or raise `Stopped`. The domains are finite."""
    stopped = None
    for attempt, seconds in _attempts(domains, constraints, term):
        try:
            with time_limit(seconds):
                return attempt(domains, constraints, term)
        except Stopped as stop:
            stopped = stop  # a later attempt has longer
            if seconds is None:
                break
        except (TooHard, OutOfTime):
            continue
    raise stopped or OutOfTime


def _attempts(
    domains: Domains, constraints: Sequence[Term], term: Term
) -> Iterator[tuple[rounding.Lowest, float | None]]:
    """Yield the solvers to try in turn, each with its seconds."""
    if is_large(domains, [*constraints, term]):
        solver, is_few = cpsat(), sum(len(one.names) > 1 for one in constraints) <= _FEW_CONSTRAINTS
        is_few &= not any(one.op in ("circuit", "no_overlap", "cumulative") for one in constraints)
        if solver and is_few:
            # Presolving one long sum takes many times as long as the search.
            seconds = PATIENCE * (1 + len(term.names) / _NAMES_PER_PATIENCE)
            yield partial(rounding.lowest, partial(solver.lowest, presolve=False)), seconds
        if is_few or not solver:
            with clock_stopped():
                from reasoner.engines.elimination import narrow
            yield (
                partial(narrow.lowest, share=_COUNTING_SHARE if is_few else _TRIAL_SHARE),
                max(seconds_left() / 3, 1e-9),
            )
        if solver:
            yield partial(rounding.lowest, solver.lowest), None
    if seconds_left() > 0:
        yield _lowest_by_z3, None


def _lowest_by_z3(domains: Domains, constraints: Sequence[Term], term: Term) -> Assignment | None:
    """By MaxSAT where the term is a sum of conditions, and otherwise by bisection."""
    session, step = Session(domains, constraints), _step(term) or 1
    session.script.text(term)
    weights = linear_form(term)[0]
    if not session.script.nonlinear and all(part.sort == "truth" for part in weights):
        costs = [
            (part if weight > 0 else build.negate(part), abs(int(weight * step))) for part, weight in weights.items()
        ]
        with suppress(OutOfTime), share_of_time(2 / 3):
            return session.cheapest(costs)

    def below(limit: Term) -> Assignment | None:
        if session.script.nonlinear:
            return by_z3(domains, [*constraints, limit])
        return session.values() if session.check([limit]) else None

    def size(found: Assignment) -> int:
        whole = {name: found.get(name) or domains[name].any_value() for name in term.names}
        return int(settled(build.substitute(term, whole)).atom * step)

    if (best := below(build.TRUE)) is None:
        return None
    ends = enclosure(term, ranges_of(domains, term.names))
    low, high, reach = None if ends is None else math.ceil(ends[0] * step), size(best), 1
    try:
        while low is None or low < high:
            check_time()
            # Near the best so far a better world is quick to find; the strides double while that lasts.
            middle = high - reach if low is None else max(high - reach, (low + high - 1) // 2)
            if (better := below(build.le(term, Fraction(middle, step)))) is None:
                low = middle + 1
            else:
                best, reach = better, 2 * max(reach, high - size(better))
                high = size(best)
    except OutOfTime:
        raise Stopped(best, None if low is None else Fraction(low, step)) from None
    return best
