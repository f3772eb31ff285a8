"""Numbers as they are printed on plots."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import NamedTuple

_NUMBER = re.compile(
    r"(?P<sign>-?)(?:(?P<digits>[1-9]\d{0,2}(?:,\d{3})+|(?:0|[1-9]\d{0,11})(?:[.,]\d{1,6})?|\.\d{1,6})?"
    r"(?P<pi>π)?(?:/(?P<under>[1-9]\d?))?"
    r"|(?:(?P<factor>\d(?:\.\d{1,3})?)(?:\*10\^|[eE])|10\^)(?P<power>[-+]?\d\d?))[%°]?"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")
_DIGIT_TWINS = str.maketrans("OolI", "0011")
_FACTORS = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "bn": 1e9}
_UNITS = "% ° °C °F $ € £ ¥ s ms min h m cm mm km g kg mg V mV v W kW w A N J L Hz kHz x"
_AMOUNT = re.compile(
    rf"(?P<minus>-?)(?P<before>[$€£¥]?)(?P<number>.+?)(?P<factor>{'|'.join(_FACTORS)})?"
    rf"(?P<after>{'|'.join(map(re.escape, _UNITS.split()))})??"
)


class Amount(NamedTuple):
    """A tick's number, with the currency sign before it and the unit after it."""

    value: float
    before: str = ""
    after: str = ""


def with_digits(text: str) -> str:
    """Return the text with each letter that has a digit's shape as that digit."""
    return text.translate(_DIGIT_TWINS)


def value_of(text: str) -> float | None:
    """Return the value of a bare number, or None.

    >>> [value_of(text) for text in ("-3", "0,5", "50,000", "5*10^7", "2e+03", "-3/2", "07", "x")]
    [-3.0, 0.5, 50000.0, 50000000.0, 2000.0, -1.5, None, None]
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


@lru_cache(maxsize=4096)
def amount_of(text: str) -> Amount | None:
    """Return what a tick says, or None if it is no number. k, M and B multiply it, and units do not.

    >>> amount_of("-$2.5k"), amount_of("40km"), amount_of("4Q")
    (Amount(value=-2500.0, before='$', after=''), Amount(value=40.0, before='', after='km'), None)
    """
    parts = _AMOUNT.fullmatch(text)
    if not parts:
        return None
    factor, after = parts["factor"] or "", parts["after"] or ""
    if factor + after in _UNITS.split():
        factor, after = "", factor + after
    value = value_of(parts["minus"] + with_digits(parts["number"]).rstrip("%°"))
    return None if value is None else Amount(round(value * _FACTORS.get(factor, 1), 9), parts["before"], after)


def unsigned(text: str) -> str:
    """Return an amount without its minus sign, which may follow a currency sign."""
    return re.sub(r"^([$€£¥]?)-", r"\1", text)


def spellings(value: float) -> set[str]:
    """Return the usual ways to print a round value."""
    plain = f"{value:.6f}".rstrip("0").rstrip(".")
    if abs(value) >= 1e12:
        return set()
    return {plain, f"{value:,.0f}" if value == round(value) else plain} | {
        text for text in (f"{value:.1f}", f"{value:.2f}") if abs(value) < 100 and math.isclose(float(text), value)
    }


def spellings_like(value: float, model: str) -> set[str]:
    """Return the ways to print a value that is not negative in the format of another tick.

    >>> sorted(spellings_like(2500, "$1.5k")), sorted(spellings_like(0.25, "0,50cm")), spellings_like(math.pi, "2π")
    (['$2.5k'], ['0,25cm'], {'π'})
    """
    before, digits, after = re.split(r"([\d.,]+)", with_digits(model) + "0" * (not re.search(r"\d", model)), maxsplit=1)
    if "π" in model:
        halves = round(2 * value / math.pi, 6)
        count, under = (halves / 2, "") if halves % 2 == 0 else (halves, "/2")
        return {f"{count:g}π{under}".removeprefix("1" * (count == 1))} if halves == round(halves) else set()
    if re.search(r"\d", after) or not (amount := amount_of(f"1{after}")):
        return set()
    size = round(value / amount.value, 9)
    is_grouped = bool(_THOUSANDS.fullmatch(digits))
    places = 0 if is_grouped else len(re.split(r"[.,]", digits + ".")[1])
    texts = {f"{size:g}" if size < 1e6 else f"{size:.0f}", f"{size:{',' * is_grouped}.{places}f}"}
    texts = {text for text in texts if math.isclose(float(text.replace(",", "")), size)}
    return {before + (text if is_grouped or "," not in digits else text.replace(".", ",")) + after for text in texts}
