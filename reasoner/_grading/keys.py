"""A response against a written key, with no problem solved: the key is read as a value, and graded as a result's is."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from string import ascii_uppercase
from typing import Any

import sympy

from reasoner._grading import judged
from reasoner._grading.choices import Keys, check_keys, choice_meant, doubt_position, same_choice, says_the_same
from reasoner._grading.formulas import FLOAT32_DIGITS, Precision, Unreadable, written_term
from reasoner._grading.responses import as_text, final_answer, in_order, inside, named_values, pieces
from reasoner._grading.values import (
    ALL_REALS,
    EMPTY_SET,
    INEQUALITY,
    UNDEFINED,
    claimed_verdict,
    expanded,
    labels_in,
    rival_named,
    same,
    solved,
    unnamed,
)
from reasoner._runtime.errors import FactError, ReasonerError
from reasoner._terms import value_of

_MAX_READINGS = 4


def grade(
    key: object,
    response: object,
    *,
    choices: Sequence[object] | None = None,
    keys: Keys | None = None,
    tolerance: float | None = None,
) -> bool | None:
    r"""Return whether a student's or a model's response gives the answer `key`; None if that cannot be judged.

    `choices` are the texts of options A, B and so on. With them, `keys` says what a key that is a whole number is:
    "text", or a position "from-0" or "from-1". `tolerance` is absolute.

    >>> grade(r"\frac{1}{2}", r"So $\boxed{0.5}$."), grade("x = 1, y = 2", "y = 1, x = 2"), grade(7, "no idea")
    (True, False, None)
    >>> grade(1, "The answer is (B).", choices=["odd", "even"], keys="from-0")
    True
    """
    check_keys(keys)
    try:
        return graded(as_text(key), response, [as_text(one) for one in choices or ()], keys, tolerance)
    except ReasonerError as error:
        if error.code != "unclear_key":
            raise
        return None


def graded(
    key: str, response: object, choices: Sequence[str], keys: Keys | None, tolerance: float | None
) -> bool | None:
    """As `grade`, but a key that could be read two ways raises `unclear_key`."""
    lettered = dict(zip(ascii_uppercase, choices, strict=False))
    letter = choice_meant(key.strip(), choices, keys) if choices else None

    def judge(text: str, precision: Precision) -> bool | None:
        if letter is not None:
            with suppress(Unreadable):
                return same_choice(text, lettered, letter)
        elif len(labels := labels_in(text) or []) == 1:
            text = final_answer(lettered.get(labels[0], text))
        return _same_as_key(text, final_answer(lettered[letter] if letter else key), precision)

    judgement = judged(response, tolerance, judge)
    if judgement is False:
        doubt_position(key.strip(), choices, keys)
    return judgement


def _same_as_key(text: str, key: str, precision: Precision) -> bool | None:
    if not key:
        raise Unreadable
    if text == key:
        return True
    if not EMPTY_SET.fullmatch(key) and (verdict := claimed_verdict(key) or claimed_verdict(text)):
        if claimed_verdict(key) and not claimed_verdict(text) and not re.search(r"\d", text):
            raise Unreadable
        return claimed_verdict(key) == claimed_verdict(text) == verdict
    settings = (re.fullmatch(r"(?:[^=]* )?([xy]) ?=[^=xy]+", one) for one in (text, key))
    if {one[1] for one in settings if one} == {"x", "y"}:
        return False
    names = sorted(named_values(key))
    key, text = in_order(key, names), in_order(text, names)
    if not (found := list(_judgements(text, key, precision))):
        if says_the_same(text, key):
            return True
        raise Unreadable
    if True in found or None in found:
        return True if True in found else None
    # The key may be the rounded one of the two, or lack the response's per cent sign.
    is_loose = precision.tolerance is None and ("." in key or "%" in text)
    if is_loose and True in _judgements(key, text, precision):
        return _is_rounded_key(key, text) or None
    return False


def _judgements(text: str, key: str, precision: Precision) -> Iterator[bool | None]:
    """Yield the judgement under each reading of the key that fits the text."""
    for value in _values(key):
        with suppress(Unreadable):
            yield same(text, value, precision)


def _is_rounded_key(key: str, text: str) -> bool:
    """Return whether the key must be a rounding: it is a float in full, or no decimal could give the response."""
    if not (decimal := re.fullmatch(r"-?(\d*)\.(\d{2,})(?:e[-+]?\d+)?", unnamed(key))):
        return False
    values = _numbers(unnamed(text))
    is_endless = any(not one.is_Rational or pow(10, one.q.bit_length(), one.q) for one in values)
    return is_endless or len((decimal[1] + decimal[2]).lstrip("0")) >= FLOAT32_DIGITS


def _values(key: str) -> list[Any]:
    """Return every value that a key can stand for: "(1, 2)" is a point or an interval."""
    bare = unnamed(key)
    if EMPTY_SET.fullmatch(bare):
        return [sympy.EmptySet]
    if UNDEFINED.fullmatch(bare):
        return ["undefined"]
    if ALL_REALS.fullmatch(bare):
        return [sympy.Interval(-sympy.oo, sympy.oo)]
    if word := rival_named(bare):
        return [word]
    if INEQUALITY.search(key):
        with suppress(Unreadable):
            return _values(solved(key))
        return []
    if len(parts := pieces(key, ";")) > 1 and not all("=" in part for part in parts):
        return _combined(parts)
    if labels := labels_in(key):
        return [" and ".join(labels), *(_numbers(key) if key.islower() else ())]
    return _ranges(bare) + _collections(key) + _formulas(key) or [key]


def _combined(parts: Sequence[str]) -> list[tuple[Any, ...]]:
    """Return the parts' values as tuples. A part that can be read in several ways is read in the first."""
    each = [_values(part)[: 1 if parts[_MAX_READINGS:] else None] for part in parts]
    return list(product(*each))[:_MAX_READINGS]


def _collections(key: str) -> list[Any]:
    bare = unnamed(key)
    content = inside(bare, "([{")
    members = expanded(pieces(key if content is None else content))
    if content is None and len(members) < 2:
        return []
    # Phrases such as "increasing and positive" are compared as they stand.
    found = [one for one in _combined(members) if content or not any(isinstance(part, str) for part in one)]
    sets = [sympy.FiniteSet(*map(_member, one)) for one in found]
    if bare[0] == "(" and content is not None:
        return found if members[1:] else []
    return sets + (found if bare[0] != "{" and "=" not in key and "±" not in key and members[1:] else [])


def _member(value: Any) -> Any:
    """sympy would run a string as a formula."""
    if isinstance(value, tuple):
        return sympy.Tuple(*map(_member, value))
    return sympy.Symbol(value) if isinstance(value, str) else value


def _ranges(bare: str) -> list[Any]:
    stretches = []
    for piece in pieces(bare, "∪"):
        ends = [_numbers(end)[:1] for end in pieces(piece[1:-1], ",")]
        if not all(end and end[0].is_number and end[0].is_extended_real for end in ends):
            return []
        if piece[0] + piece[-1] == "{}" and "∪" in bare:
            stretches.append(sympy.FiniteSet(*(end[0] for end in ends)))
        elif piece[0] in "([" and piece[-1] in ")]" and len(ends) == 2 and ends[0][0] < ends[1][0]:
            stretches.append(sympy.Interval(ends[0][0], ends[1][0], piece[0] == "(", piece[-1] == ")"))
        else:
            return []
    return [sympy.Union(*stretches)] if stretches else []


def _formulas(key: str) -> list[Any]:
    if len(sides := pieces(unnamed(key), "=")) == 2:
        return [sympy.Eq(*pair, evaluate=False) for pair in product(*map(_numbers, sides))]
    return _numbers(unnamed(key))


def _numbers(text: str) -> list[Any]:
    """Return the values of a number or a formula. A comma marks thousands if it can; a "%" may be left off."""
    if infinite := re.fullmatch(r"([-+]?) ?∞", text):
        return [-sympy.oo if infinite[1] == "-" else sympy.oo]
    if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?( \D+)?", text):
        text = text.replace(",", "")
    elif re.fullmatch(r"-?\d+,\d+", text):
        text = text.replace(",", ".")
    is_words = re.fullmatch(r"[^\W\d]{3,}|.*[A-Za-z]{2} [A-Za-z]{2}.*", text)
    try:
        term = written_term(text, "" if is_words else {*text})
        value = value_of(term).subs(dict.fromkeys(map(sympy.Symbol, "iI"), sympy.I))
    except (Unreadable, FactError):
        return []
    return [value, value * Fraction(100)] if text.endswith("%") else [value]
