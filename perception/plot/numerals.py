"""Numbers as they are printed on plots."""

from __future__ import annotations

import math
import re

_NUMBER = re.compile(
    r"(?P<sign>-?)(?:(?P<digits>[1-9]\d{0,2}(?:,\d{3})+|(?:0|[1-9]\d{0,11})(?:[.,]\d{1,6})?|\.\d{1,6})?"
    r"(?P<pi>π)?(?:/(?P<under>[1-9]\d?))?|(?:(?P<factor>[1-9](?:\.\d{1,3})?)\*)?10\^(?P<power>-?\d\d?))[%°]?"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")
_DIGIT_TWINS = str.maketrans("OolI", "0011")


def with_digits(text: str) -> str:
    """Letters that have a digit's shape, as that digit."""
    return text.translate(_DIGIT_TWINS)


def value_of(text: str) -> float | None:
    """
    >>> [value_of(text) for text in ("-3", "0,5", "50,000", "5*10^7", "-3/2", "07", "x")]
    [-3.0, 0.5, 50000.0, 50000000.0, -1.5, None, None]
    """
    parts = _NUMBER.fullmatch(text)
    if not parts or not (parts["digits"] or parts["pi"] or parts["power"]):
        return None
    if parts["power"]:
        value = float(f"{parts['factor'] or 1}e{parts['power']}")
    else:
        digits = parts["digits"] or "1"
        value = float(digits.replace(",", "" if _THOUSANDS.fullmatch(digits) else "."))
        value *= (math.pi if parts["pi"] else 1) / int(parts["under"] or 1)
    return -value if parts["sign"] else value


def spellings(value: float) -> set[str]:
    """The usual ways to print a round value."""
    plain = f"{value:.6f}".rstrip("0").rstrip(".")
    if abs(value) >= 1e12:
        return set()
    return {plain, f"{value:,.0f}" if value == round(value) else plain} | {
        text for text in (f"{value:.1f}", f"{value:.2f}") if abs(value) < 100 and math.isclose(float(text), value)
    }
