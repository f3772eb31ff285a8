"""How simple a number is, as the chance that whoever set a problem chose it.

Each value comes with a width: its chance, over the density of the numbers that are not simple around it. A measurement
whose own density at the value is well above one over that width has found it by more than luck.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

# The chances that a coordinate is a multiple of these shares of its axis's round unit.
_PARTS_OF_ONE = {(1, 1): 0.7, (1, 2): 0.12, (1, 3): 0.04, (1, 4): 0.04, (1, 5): 0.02}
_PARTS_OF_POWER = {(1, 1): 0.4, (1, 2): 0.2, (1, 5): 0.1, (1, 10): 0.3}
_UNITS_IN_VIEW = 30
# A fraction's chance falls with this power of its numerator times its denominator.
_FALL = 1.1
_WIDTH_OF_ONE = 0.8
_MAX_DENOMINATOR = 12
_DECIMAL_COST = 2.5
_LARGEST = 1e100

# Each spacing's numerator and denominator, and its width.
Lattices = tuple[tuple[int, int, float], ...]


def lattices_in(extent: float) -> Lattices:
    """The lattices on which simple coordinates lie, in a view of this extent, coarsest first."""
    return _lattices(math.ceil(math.log10(extent / _UNITS_IN_VIEW)))


@lru_cache(maxsize=64)
def _lattices(power: int) -> Lattices:
    chances = {Fraction(*share): chance / (1 + abs(power)) for share, chance in _PARTS_OF_ONE.items()}
    for share, chance in _PARTS_OF_POWER.items() if power else ():
        spacing = Fraction(*share) * Fraction(10) ** power
        chances[spacing] = chances.get(spacing, 0) + chance / (1 if power > 0 else 2)
    ordered = sorted(chances.items(), reverse=True)
    return tuple((*spacing.as_integer_ratio(), chance * float(spacing)) for spacing, chance in ordered)


def coordinates_near(value: float, lattices: Lattices, reach: float) -> Iterator[tuple[float, float]]:
    """The nearest point of each lattice that has one within reach, with the width of the coarsest that it is on."""
    found: set[float] = set()
    for top, bottom, width in lattices:
        place = round(value * bottom / top) * top / bottom
        if abs(place - value) <= reach and place not in found:
            found.add(place)
            yield place, width


def coefficients_near(value: float, reach: float) -> Iterator[tuple[float, float]]:
    """The small fractions, unit fractions and one-digit decimals within reach of a value, each with its width."""
    size = abs(value)
    if not 1 / _LARGEST < size < _LARGEST:
        return
    pairs = [(round(size * bottom), bottom) for bottom in range(_MAX_DENOMINATOR, 0, -1)]
    pairs += [(top, round(top / size)) for top in (1, 2, 3)]
    costs = {top / bottom: float(top * bottom) for top, bottom in pairs if top * bottom and math.gcd(top, bottom) == 1}
    power = math.floor(math.log10(size))
    digit = round(size / 10.0**power)
    decimal = float(f"{digit}e{power}")
    costs[decimal] = min(costs.get(decimal, math.inf), digit * (1 + _DECIMAL_COST * abs(power)) ** 2)
    for simple, cost in costs.items():
        if abs(simple - size) <= reach:
            yield math.copysign(simple, value), _WIDTH_OF_ONE * size / cost**_FALL
