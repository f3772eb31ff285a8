"""Settles each degree that is "least" or left to a drawn curve, and then lets the algebraic engine decide."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import attrs

from reasoner._deadline import GaveUp, OutOfTime, check_time, clock_stopped
from reasoner._problem import Problem
from reasoner._result import Result, Status
from reasoner.engines.algebra import decide
from reasoner.engines.system import System
from reasoner.facts.base import Fact
from reasoner.facts.polynomials import Polynomial, row_of
from reasoner.facts.queries import Query
from reasoner.facts.strokes import Stroke

if TYPE_CHECKING:
    from reasoner.engines.curves import Samples

# Misfits are in units of a stroke's precision. Below this one, a fit is as good as the tracing.
PRECISE = 0.5
# A misfit that falls to this share is a better explanation of the stroke, not merely a more pliant one.
SHARP_DROP = 0.5
_AS_GOOD = 1.3
_PLOTTED, _NOISE, _ROUGH = 0.15, 0.3, 1.5
_GAIN_PER_COEFFICIENT = 2.6


def decide_degrees(problem: Problem) -> Result:
    facts = list(problem.facts)
    strokes = [fact for fact in facts if isinstance(fact, Stroke)]
    told = [fact for fact in facts if isinstance(fact, Polynomial)]
    bounded = {fact.name for fact in told if isinstance(fact.degree, int) or fact.formula}
    wanted = (fact for fact in told if problem.assume or fact.source.kind != "assumed")
    least = {fact.name: fact for fact in wanted if fact.degree == "least"}
    stated = _statements(facts)
    misdrawn, drawn = [], {}
    for stroke in strokes:
        if stroke.name in bounded:
            misdrawn += _check_stated_degree(stroke, len(row_of(stated.scope, stroke.name)) - 1)
        elif problem.assume or stroke.name in least:
            drawn[stroke.name] = stroke, drawn_degree(stroke)

    def decided(degrees: list[Fact]) -> Result:
        settled = facts + degrees
        for name in sorted(least.keys() - bounded - drawn.keys()):
            settled += _from_facts(settled, least[name])
        return decide(Problem(settled, timeout=problem.timeout, assume=problem.assume, seed=problem.seed))

    result = decided([_assumed(stroke, degree) for stroke, degree in drawn.values()])
    if result.status is Status.CONFLICT and drawn:
        degrees: list[Fact] = []
        for stroke, degree in drawn.values():
            degrees += _reconsidered(facts + degrees, stroke, degree, least.get(stroke.name))
        result = decided(degrees)
    if misdrawn and result.status is not Status.CONFLICT:
        raise GaveUp(misdrawn[0])
    return result


def _assumed(stroke: Stroke, degree: int) -> Polynomial:
    source = attrs.evolve(stroke.source, kind="assumed", text="the least that fits the curve", path=())
    return Polynomial(stroke.name, degree, source=source)


def _statements(facts: Sequence[Fact], *more: Fact) -> Problem:
    return Problem([*(fact for fact in facts if not isinstance(fact, Query)), *more])


def _is_possible(facts: Sequence[Fact], *more: Fact) -> bool:
    check_time()
    problem = _statements(facts, *more)
    return System(problem.scope, problem.constraints).find() is not None


def _first_possible(facts: Sequence[Fact], degrees: Iterable[Polynomial]) -> list[Fact]:
    return next(([degree] for degree in degrees if _is_possible(facts, degree)), [])


def _from_facts(facts: Sequence[Fact], least: Polynomial) -> list[Fact]:
    highest = len(row_of(_statements(facts).scope, least.name)) - 1
    degrees = [attrs.evolve(least, degree=degree) for degree in range(highest + 1)]
    # Where no degree will do, any one shows the clash.
    return _first_possible(facts, degrees) or degrees[-1:]  # type: ignore[return-value]


def _reconsidered(facts: Sequence[Fact], stroke: Stroke, drawn: int, least: Polynomial | None) -> list[Fact]:
    """An assumed degree must not be what makes a CONFLICT."""
    degrees = [_assumed(stroke, degree) for degree in stroke._samples.degrees[drawn:]]
    if not _is_possible(facts):
        return [attrs.evolve(least, degree=drawn)] if least else []
    # Stated roots may be too close together, or too far away, for the drawing to show them.
    found = _first_possible([fact for fact in facts if fact is not stroke], degrees)
    if found and _is_possible(facts, *found):
        return found
    if least:
        return [attrs.evolve(least, degree=drawn)]
    raise GaveUp(f"the curve looks to be of degree {drawn}, at which the other facts about {stroke.name} do not hold")


def drawn_degree(stroke: Stroke) -> int:
    """The least degree that follows the stroke, unless a higher one fits far better and is far simpler."""
    with clock_stopped():
        from reasoner.engines.rounding import Rounding

    samples = stroke._samples
    least = samples.least_degree()
    if least is None:
        raise GaveUp(f"the drawn curve is not a polynomial of degree {samples.degrees[-1]} or less")
    chosen, exact = least, False
    if higher := list(_sharp_drops(samples, least)):
        plain = Rounding(stroke, least).best()
        is_rough = samples.fit(least).misfit > _ROUGH
        for degree in higher:
            # A sketch of the least degree is better fitted by a higher one too, but never as well as a plot is.
            if is_rough or plain.freedom or samples.fit(degree).misfit < _PLOTTED:
                rounding = Rounding(stroke, degree)
                run = rounding.best()
                stands_out = run.gain >= max(
                    _GAIN_PER_COEFFICIENT * (degree + 1 - len(stroke.unscaled[:1])), plain.gain
                )
                if exact := not run.freedom and stands_out and rounding.is_of_full_degree(run):
                    chosen = degree
                    break
        if is_rough and not exact and not plain.moves:
            _refuse_lookalike(samples, least)
            chosen = higher[0]  # where nothing is simple, the closer fit is all that there is to go by
    _refuse_lookalike(samples, chosen, must_beat=chosen > (4 if exact else 2))
    return chosen


def is_polynomial(stroke: Stroke) -> bool:
    try:
        drawn_degree(stroke)
    except OutOfTime:
        raise
    except GaveUp:
        return False
    return True


def _sharp_drops(samples: Samples, least: int) -> Iterator[int]:
    for degree in samples.degrees[least + 1 :]:
        before = samples.fit(degree - 1).misfit
        if before < _NOISE:
            return
        if samples.fit(degree).misfit < min(SHARP_DROP * before, PRECISE):
            yield degree


def _refuse_lookalike(samples: Samples, degree: int, *, must_beat: bool = False) -> None:
    """With `must_beat`, the polynomial also loses to a curve that fits as well with fewer parameters."""
    from reasoner.engines.lookalikes import closest_lookalike

    misfit = samples.fit(degree).misfit
    is_sketch = misfit > (_PLOTTED if degree > 1 else PRECISE)
    if is_sketch or must_beat:
        rival = closest_lookalike(samples)
        better = is_sketch and rival.misfit < SHARP_DROP * misfit
        if better or (must_beat and rival.parameters <= degree and rival.misfit < _AS_GOOD * max(misfit, PRECISE)):
            raise GaveUp(f"the drawn curve looks like {rival.name}, not a polynomial")


def _check_stated_degree(stroke: Stroke, degree: int) -> list[str]:
    """Why the stroke allows no answer, if it is clearly of another degree. A stroke that is unclear stops the call."""
    samples = stroke._samples
    if degree not in samples.degrees:
        return []
    if samples.fit(degree).follows:
        # With coefficients to spare, a polynomial can follow anything smooth.
        _refuse_lookalike(samples, degree, must_beat=degree > 3 and samples.fit(degree - 1).follows)
        return []
    reason = f"the drawn curve is not a polynomial of degree {degree}"
    if samples.fit(drawn_degree(stroke)).misfit > PRECISE:
        raise GaveUp(reason)
    return [reason]
