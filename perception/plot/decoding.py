"""The one linear scale that best explains a whole row of tick numbers."""

from __future__ import annotations

import itertools
import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

import attrs
import numpy as np

from reasoner.perception.arrays import Array
from reasoner.perception.plot.numerals import amount_of, spellings, spellings_like, unsigned
from reasoner.perception.text import Reading, log_probabilities

# Log-probabilities: a word that is no tick or is spoilt; a minus that is lost; a dash that is taken for one.
UNEXPLAINED = -6.0
LOST_MINUS = -2.5
FALSE_MINUS = -3.5
BACKWARDS = -3.0
OFF_STEP = -1.0
ZERO_ON_AXIS = 4.2
RULED_OUT = -11.0
LEAST_MARGIN = 4.5
# A rival that reads this share of the words otherwise must lose by this much for each of them.
RECURRING, LEAST_MARGIN_EACH = 0.6, 1.0
CLEAR, LIKELY, LEGIBLE, FAINT = 0.9, 0.7, 0.5, 0.35
ANCHORS = 6
MAX_FILLED = 60
# Among this few words, a decimal point in one counts however unsure its reading is.
FEW_WORDS = 5


# Too little speaks for a scale; or the ink hints at another; or the numbers are not linear, or not rising.
Fault = Literal["weak", "doubtful", "uneven", "backwards"]


@attrs.frozen(eq=False)
class Decoding:
    """Word i shows `values[i]`, or NaN if it is not a number on this scale.

    `chances` are those of the words' digits, whatever their signs. `step` is the usual gap between values.
    """

    values: Array
    chances: Array
    step: float
    confidence: float
    in_pi: bool
    fault: Fault | None


def decode(readings: Sequence[Reading], places: Array, slack: Array, zeros: Sequence[float]) -> Decoding | None:
    """Return the best scale through two or more words, if there is one.

    `places` grow with the values and may be off by `slack`; `zeros` are the places of lines that may be the axis.
    """
    is_grouped = _are_grouped(readings)
    guesses = _guesses(readings, is_grouped)
    values, scores = _pool(readings, guesses)
    scales = _scales(guesses, places, zeros)
    if not len(scales):
        return None
    misses = abs(scales[:, :1, None] + scales[:, 1:, None] * values - places[:, None]) / slack[:, None]
    fits = np.where(misses <= 1, scores - misses**2 / 2, -np.inf)
    chosen, explained = fits.argmax(axis=2), fits.max(axis=2)
    on_axis = (abs(scales[:, :1] - np.array([*zeros, np.inf])) <= slack.max()).any(axis=1)
    totals = np.maximum(explained, UNEXPLAINED).sum(axis=1) + ZERO_ON_AXIS * on_axis + BACKWARDS * (scales[:, 1] < 0)
    is_off_step = _are_off_step(np.where(explained > UNEXPLAINED, values[chosen], np.nan))
    totals += OFF_STEP * is_off_step
    best = int(totals.argmax())
    agrees = explained[best] > UNEXPLAINED
    shown = np.where(agrees, values[chosen[best]], np.nan)
    distinct = np.unique(shown[agrees])
    if len(distinct) < 2:
        return None

    expected = (places - scales[:, :1]) / scales[:, 1:]
    step = float(np.sort(np.diff(distinct))[(len(distinct) - 2) // 2])
    dissent = [
        i
        for i in (~agrees).nonzero()[0]
        if explained[best, i] < RULED_OUT and _contradicts(readings[i], expected[best, i], step)
    ]
    at_an_end = any(not places[agrees].min() < places[i] < places[agrees].max() for i in dissent)
    is_uneven = len(dissent) > agrees.sum() / 4 or (at_an_end and all(readings[i].confidence > 0.99 for i in dissent))
    is_rival = (abs(expected - expected[best])[:, agrees] > 0.45 * step).any(axis=1)
    nothing = UNEXPLAINED * len(places) + ZERO_ON_AXIS
    margin = totals[best] - max(totals[is_rival].max(initial=-np.inf), nothing)
    # The words share a font, so one slip can recur in them all: their number is no evidence against such a rival.
    is_recurring = is_rival & (
        ((explained > UNEXPLAINED) & (chosen != chosen[best]))[:, agrees].mean(axis=1) >= RECURRING
    )
    margin_each = (totals[best] - totals[is_recurring].max(initial=-np.inf)) / agrees.sum()
    is_checked = len(distinct) > 2 or (on_axis[best] and 0 not in distinct)
    is_checked = is_checked or (len(places) <= 3 and explained[best, agrees].min() >= -1 and not _are_decades(distinct))
    texts = [reading.text for reading, is_shown in zip(readings, agrees, strict=True) if is_shown]
    in_pi = sum("π" in text for text in texts) >= len(texts) / 3
    chances = np.exp(np.where(abs(values) == abs(shown)[:, None], scores, -np.inf).max(axis=1))
    least = _least_chance(texts, in_pi=in_pi, is_off_step=is_off_step[best], on_axis=on_axis[best])
    is_legible = np.median(chances if least == CLEAR else chances[agrees]) >= least
    is_clear = margin >= LEAST_MARGIN and margin_each >= LEAST_MARGIN_EACH and is_legible
    # Among many words, some two lie on a scale by chance.
    is_guessed = len(places) > FEW_WORDS and np.count_nonzero(chances > FAINT / 2) < 3
    faults: dict[Fault, object] = {
        "uneven": is_uneven,
        "backwards": scales[best, 1] < 0,
        "doubtful": _lost_a_point(readings, expected[best], step, is_grouped)
        or _is_factor_unclear(readings)
        or (step > 0.05 and abs(distinct).max() < 1000 and _may_be_thousands(texts)),
        "weak": not (is_checked and is_clear) or agrees.mean() < 0.45 or is_guessed,
    }
    fault = next((fault for fault, holds in faults.items() if holds), None)
    return Decoding(shown, chances, step, 1 / (1 + math.exp(-2 * max(margin, 0))), in_pi, fault)


def _least_chance(texts: list[str], *, in_pi: bool, is_off_step: bool, on_axis: bool) -> float:
    """Return how clearly numbers must be read: the more seldom their like is printed, the more so."""
    row = " ".join(texts)
    if (in_pi and "." in row) or (is_off_step and not on_axis) or re.search(r"\.\d{3}[kKMB]", row):
        return CLEAR
    if in_pi or is_off_step or re.search(r"[kKMB]\b", row):
        return LIKELY
    return FAINT / 2 if on_axis else FAINT


def _may_be_thousands(texts: list[str]) -> bool:
    """2.000 is two thousand in half of the world."""
    return sum(bool(re.search(r"[1-9]\d*[.,]\d00\b", text)) for text in texts) >= len(texts) / 2


def _are_grouped(readings: Sequence[Reading]) -> bool:
    """Return whether points, like commas, part thousands: were they decimal, the zero would have its decimals too."""
    texts = [unsigned(one.text).lstrip("$€£¥") for one in readings]
    return (
        "0" in texts and _may_be_thousands(texts) and not any(re.match(r"0[.,]|.*[.,]\d\d?\b", text) for text in texts)
    )


def _are_off_step(shown: Array) -> Array:
    """Return, for each row of values with NaN for none, whether they are no multiples of their least gap."""
    ordered = np.sort(shown, axis=1)
    gaps = np.diff(ordered, axis=1)
    counts = ordered[:, 0] / np.where(gaps > 0, gaps, np.inf).min(axis=1)
    is_off: Array = abs(counts - counts.round()) > 1e-6
    return is_off


def _is_factor_unclear(readings: Sequence[Reading]) -> bool:
    """Return whether the last letters read now as a factor and now as a unit, or make five digits millions."""
    texts = [one.text for one in readings if one.confidence > LEGIBLE and amount_of(one.text)]
    has_factor, has_unit = (any(re.search(end, text) for text in texts) for end in (r"\d[kKMB]$", r"\d([xmhN]|k\D)$"))
    return (has_factor and has_unit) or any(re.search(r"\d{5}M$", text) for text in texts)


def _lost_a_point(readings: Sequence[Reading], expected: Array, step: float, is_grouped: bool) -> bool:
    """Return whether words show a decimal point, or a zero that must stand before one, that the scale lacks."""
    evidence = 0.0
    # Among numbers with thousands commas, a point before three digits is such a comma.
    has_commas = is_grouped or any(re.search(r"\d,\d{3}", one.text) and one.confidence > CLEAR for one in readings)
    has_points = sum(bool(re.search("[.,]", one.text)) for one in readings) > 1
    for reading, value in zip(readings, expected.tolist(), strict=True):
        if has_commas and re.search(r"\d\.\d{3}", reading.text):
            continue
        if re.fullmatch(r"\D*(0\d+|\d*\.\d+|\d+,\d\d?)\D*", reading.text) and step >= 1:
            digits, written = int(re.sub(r"\D", "", reading.text)), amount_of(reading.text)
            is_smaller = written is None or abs(written.value) < digits or (not digits and not has_points)
            if abs(digits - abs(value)) < step / 4 and is_smaller:
                evidence += max(reading.confidence, FEW_WORDS / len(readings))
    return evidence > LIKELY


def _guesses(readings: Sequence[Reading], is_grouped: bool) -> list[list[tuple[str, float, float]]]:
    """The numbers that each word may show, as (text, value, probability), best first."""
    texts = [reading.text for reading in readings]
    chances = [reading.confidence for reading in readings]
    is_settled = (
        sum(chance > CLEAR and bool(amount_of(text)) for text, chance in zip(texts, chances, strict=True))
        >= ANCHORS - 1
    )
    guesses = []
    for reading, chance in zip(readings, chances, strict=True):
        options = [(reading.text, chance)] if chance > CLEAR or is_settled else reading.alternatives(0.04)[:3]
        amounts = (
            (text, amount_of(text.replace(".", ",") if is_grouped else text), chance) for text, chance in options
        )
        guesses.append([(text, amount.value, chance) for text, amount, chance in amounts if amount])
    return guesses


def _pool(readings: Sequence[Reading], guesses: list[list[tuple[str, float, float]]]) -> tuple[Array, Array]:
    """Values that the axis may show, and each word's log-probability of showing each."""
    texts: dict[float, set[str]] = {0.0: {"0", "O", "o", "0.0", "0.00"}}
    for text, value, _ in itertools.chain(*guesses):
        texts.setdefault(abs(value), set()).add(unsigned(text))
    formats = Counter(re.sub(r"\d", "1", unsigned(guess[0][0])) for guess in guesses if guess)
    usual = [model for model, _ in formats.most_common(2)]
    seen = sorted({abs(guess[0][1]) for guess in guesses if guess} | {0.0})
    if len(seen) > 1:
        step = float(np.sort(np.diff(seen))[(len(seen) - 2) // 2])
        for multiple in range(1, min(round(seen[-1] / step) + 2, MAX_FILLED)):
            size = next((size for size in texts if math.isclose(size, multiple * step, rel_tol=1e-6)), multiple * step)
            texts.setdefault(size, set()).update(spellings(size), *(spellings_like(size, one) for one in usual))
    sizes = [size for size in texts if texts[size]]
    spelt = [text for size in sizes for text in texts[size]]
    starts = np.cumsum([0] + [len(texts[size]) for size in sizes[:-1]])
    # The minus sign stands before a currency sign or after it.
    is_inside = any(re.match(r"\W-", text) for text, _, _ in itertools.chain(*guesses))
    negatives = [re.sub(r"^([$€£¥]?)" if is_inside else "^()", r"\1-", text) for text in spelt]
    table = log_probabilities(readings, spelt + negatives)
    bare, signed = (np.logaddexp.reduceat(half, starts, axis=1) for half in np.split(table, 2, axis=1))
    scores = [np.maximum(bare, signed + FALSE_MINUS), np.maximum(signed, bare + LOST_MINUS)[:, 1:]]
    return np.array(sizes + [-size for size in sizes[1:]]), np.concatenate(scores, axis=1)


def _scales(guesses: list[list[tuple[str, float, float]]], places: Array, zeros: Sequence[float]) -> Array:
    """Rows of (place of zero, pixels a unit), each through two readings or through one and a line."""
    surest = sorted((i for i in range(len(places)) if guesses[i]), key=lambda i: -guesses[i][0][2])
    # The ends give the truest slope, and the surest words the truest values.
    ends = sorted(surest, key=lambda i: places[i])
    anchors = {
        (float(places[i]), sign * value)
        for i in {*surest[:ANCHORS], *ends[:1], *ends[-1:]}
        for _, value, _ in guesses[i][:2]
        for sign in (1, -1)
    } | {(zero, 0.0) for zero in zeros}
    scales = [
        (first - low * (second - first) / (high - low), (second - first) / (high - low))
        for (first, low), (second, high) in itertools.combinations(sorted(anchors), 2)
        if low != high and second - first > 3
    ]
    return np.array(scales)


def _contradicts(reading: Reading, expected: float, step: float) -> bool:
    """Whether a word clearly shows another number than its place calls for, and not just a part of the right one."""
    amount = amount_of(reading.text)
    if amount is None or reading.confidence < CLEAR or (amount.value == 0 and abs(expected) < step):
        return False
    digits = unsigned(reading.text)
    sizes = [abs(round(expected / part) * part) for part in (step, step / 4)]
    right = [text for size in sizes for text in spellings(size) | spellings_like(size, digits)]
    # A stroke through a number adds a 1 to it, and a minus sign may pass for a 7.
    extras = ("1", "7") if expected < 0 else ("1",)
    return not any(digits in text or (digits[1:] == text and digits[0] in extras) for text in right)


def _are_decades(values: Array) -> bool:
    """Two powers of ten fit a logarithmic axis as well as a linear one."""
    return bool((values > 0).all() and np.allclose(np.log10(values), np.round(np.log10(values))))
