"""The degree of the polynomial that a stroke shows, or the reason why it shows none."""

from collections.abc import Iterator

from reasoner._curves.lookalikes import closest_lookalike
from reasoner._curves.rounding import Rounding
from reasoner._curves.samples import PRECISE, Samples
from reasoner._runtime.deadline import GaveUp

# A misfit that falls to this share is a better explanation of the stroke, not merely a more pliant one.
SHARP_DROP = 0.5
_AS_GOOD = 1.3
_PLOTTED, _NOISE, _ROUGH = 0.15, 0.3, 1.5
_GAIN_PER_COEFFICIENT = 2.6


def drawn_degree(samples: Samples) -> int:
    """The least degree that follows the stroke, unless a higher one fits far better and is far simpler."""
    least = samples.least_degree()
    if least is None:
        raise GaveUp(f"the drawn curve is not a polynomial of degree {samples.degrees[-1]} or less")
    chosen, exact = least, False
    if higher := list(_sharp_drops(samples, least)):
        plain = Rounding(samples, least).best()
        is_rough = samples.fit(least).misfit > _ROUGH
        for degree in higher:
            # A sketch of the least degree is better fitted by a higher one too, but never as well as a plot is.
            if is_rough or plain.freedom or samples.fit(degree).misfit < _PLOTTED:
                rounding = Rounding(samples, degree)
                run = rounding.best()
                stands_out = run.gain >= max(
                    _GAIN_PER_COEFFICIENT * (degree + 1 - len(samples.unscaled[:1])), plain.gain
                )
                if exact := not run.freedom and stands_out and rounding.is_of_full_degree(run):
                    chosen = degree
                    break
        if is_rough and not exact and not plain.moves:
            _refuse_lookalike(samples, least)
            chosen = higher[0]  # where nothing is simple, the closer fit is all that there is to go by
    _refuse_lookalike(samples, chosen, must_beat=chosen > (4 if exact else 2))
    return chosen


def _sharp_drops(samples: Samples, least: int) -> Iterator[int]:
    for degree in samples.degrees[least + 1 :]:
        before = samples.fit(degree - 1).misfit
        if before < _NOISE:
            return
        if samples.fit(degree).misfit < min(SHARP_DROP * before, PRECISE):
            yield degree


def _refuse_lookalike(samples: Samples, degree: int, *, must_beat: bool = False) -> None:
    """With `must_beat`, the polynomial also loses to a curve that fits as well with fewer parameters."""
    misfit = samples.fit(degree).misfit
    is_sketch = misfit > (_PLOTTED if degree > 1 else PRECISE)
    if is_sketch or must_beat:
        rival = closest_lookalike(samples)
        better = is_sketch and rival.misfit < SHARP_DROP * misfit
        if better or (must_beat and rival.parameters <= degree and rival.misfit < _AS_GOOD * max(misfit, PRECISE)):
            raise GaveUp(f"the drawn curve looks like {rival.name}, not a polynomial")


def check_stated_degree(samples: Samples, degree: int) -> list[str]:
    """Why the stroke allows no answer, if it is clearly of another degree. A stroke that is unclear stops the call."""
    if degree not in samples.degrees:
        return []
    if samples.fit(degree).follows:
        # With coefficients to spare, a polynomial can follow anything smooth.
        _refuse_lookalike(samples, degree, must_beat=degree > 3 and samples.fit(degree - 1).follows)
        return []
    reason = f"the drawn curve is not a polynomial of degree {degree}"
    if samples.fit(drawn_degree(samples)).misfit > PRECISE:
        raise GaveUp(reason)
    return [reason]
