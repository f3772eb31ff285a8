"""What a label may say, and how the place of its marker weighs the readings."""

from __future__ import annotations

import math
import re
import string
from collections import defaultdict
from fractions import Fraction

import numpy as np

from reasoner.perception.plot.model import Alternatives
from reasoner.perception.plot.numerals import value_of, with_digits
from reasoner.perception.text import Reading, log_probabilities

# A coordinate as measured, with its tolerance; None where the axis has no scale.
Measured = tuple[float, float] | None
Place = tuple[Measured, Measured]

# Prior weights, against 1 for a capital letter or for coordinates that agree with the marker's place.
SYMBOLIC = 0.3
UNCHECKED = 0.1
RARE = 0.02
DISAGREEING = 0.002
MALFORMED = 0.002
LEAST_ALTERNATIVE = 0.005
PLAIN = 0.98

USUAL_NAMES = "ABCDEFMOPQR?"

_NAME = r"[A-Z](?:\d|'{1,2})?"
_SYMBOL = re.compile(r"\?|-?\d?[a-z](?:[-+]\d|/\d)?|-?\d?√\d\d?")
_PAIR = re.compile(rf"((?:{_NAME}=?)?)\(([^,()]+),([^()]+)\)")
_CAPITAL_TWINS = {**{letter: letter.upper() for letter in "cjkmopsuvwxz"}, "0": "O", "l": "I"}
# The capitals that a reading may stand for when the glyph is a few pixels high, in proportion.
_BLURRED_TWINS = {**dict.fromkeys("0oO", "OOODDDB"), "D": "DDDDDDB", "8": "B", "6": "BG", "a": "BD"}


def weighed(
    readings: list[Reading], place: Place | None, is_crossed: bool, is_tiny: bool
) -> tuple[Alternatives, float]:
    """The labels that several views of one text may show, and the probability that it is a label at all."""
    first = readings[0]
    if len(readings) == 1 and first.confidence > PLAIN and (_prior(_tidied(first.text), place) or 0) >= SYMBOLIC:
        return ((_tidied(first.text), 1 - (1 - first.confidence) ** 2),), 1.0
    found: set[str] = set()
    for reading in readings:
        found.update(
            [reading.text] if reading.confidence > PLAIN else (text for text, _ in reading.alternatives(0.03)[:5])
        )
    if any(len(text) > 2 for text in found):
        prefixes = {match[0] for text in found if (match := re.match(rf"{_NAME}=?(?=\()", text))} or {""}
        found.update(prefix + pair for prefix in prefixes for pair in _expected_pairs(place))
    if any(len(text) <= 2 for text in found) and min(reading.confidence for reading in readings) <= PLAIN:
        found.update(string.ascii_uppercase, _CAPITAL_TWINS, "?", _BLURRED_TWINS if is_tiny else ())
    texts = sorted(found)
    chances = np.exp(log_probabilities(readings, texts)).mean(axis=0)
    weights: dict[str, float] = defaultdict(float)
    as_label = suspect = 0.0
    options = list(zip(texts, chances.tolist(), strict=True))
    if is_tiny:
        twins = [(_BLURRED_TWINS.get(text) or [text], chance) for text, chance in options]
        options = [(text, chance / len(group)) for group, chance in twins for text in group]
    for text, chance in options:
        label = _tidied(text)
        if (prior := _prior(label, place)) is not None:
            # Under a stroke the reader can be sure and wrong, so it alone cannot set a label against its place.
            is_suspect = is_crossed and place is not None and agreement(label, place) < 0
            weights[label] += chance * prior * (DISAGREEING if is_suspect else 1)
            suspect += chance * is_suspect
            as_label += chance
    total = sum(weights.values()) + MALFORMED * max(1 - as_label, 1e-9) + DISAGREEING**2 * suspect
    ranked = sorted(((label, weight / total) for label, weight in weights.items()), key=lambda item: -item[1])
    return tuple(item for item in ranked if item[1] >= LEAST_ALTERNATIVE), sum(weights.values()) / total


def stated_values(label: str) -> tuple[float | None, float | None]:
    pair = _PAIR.fullmatch(label)
    return (value_of(pair[2]), value_of(pair[3])) if pair else (None, None)


def agreement(label: str, place: Place) -> int:
    """How many of the label's numbers the place bears out; -1 if it contradicts one."""
    checks = [
        _agrees(value, at) for value, at in zip(stated_values(label), place, strict=True) if at and value is not None
    ]
    return len(checks) if all(checks) else -1


def _agrees(value: float, measured: tuple[float, float]) -> bool:
    return abs(value - measured[0]) <= 1.5 * measured[1]


def _tidied(text: str) -> str:
    if pair := _PAIR.fullmatch(text):
        return f"{pair[1]}({with_digits(pair[2])},{with_digits(pair[3])})"
    return _CAPITAL_TWINS.get(text[:1], text[:1]) + text[1:] if re.fullmatch(r".'*", text) else text


def _prior(label: str, place: Place | None) -> float | None:
    if re.fullmatch(r"[A-Z]|\?", label):
        return 1.0 if label in USUAL_NAMES else RARE if label == "I" else SYMBOLIC
    if re.fullmatch(_NAME, label):
        return SYMBOLIC if label.endswith("'") else RARE
    pair = _PAIR.fullmatch(label)
    if not pair:
        return RARE if _SYMBOL.fullmatch(label) else None
    weight = RARE if pair[1][:1] in ("I", "J", "L") else 1.0
    for part, measured in zip((pair[2], pair[3]), place or (None, None), strict=True):
        value = value_of(part)
        if value is None and not _SYMBOL.fullmatch(part):
            return None
        if value is None:
            weight *= SYMBOLIC if re.fullmatch(r"\?|-?\d?[a-ckxy]", part) else RARE
        elif measured is None:
            weight *= UNCHECKED
        elif not _agrees(value, measured):
            weight *= DISAGREEING
    return weight


def _expected_pairs(place: Place | None) -> list[str]:
    xs, ys = (["?", *_round_values(measured)] for measured in place or (None, None))
    return [f"({x},{y})" for x in [*xs, "a", "2a"] for y in ys]


def _round_values(measured: Measured) -> list[str]:
    if measured is None:
        return []
    value, tolerance = measured
    unit = 10 ** max(0, math.floor(math.log10(tolerance)))
    wholes = [unit * (round(value / unit) + step) for step in (0, -1, 1)]
    if close := [str(whole) for whole in wholes if _agrees(whole, measured)]:
        return close
    return [f"{value:.1f}", str(Fraction(value).limit_denominator(4))]
