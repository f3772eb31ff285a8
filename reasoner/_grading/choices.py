"""Printed choices: the one that a response picks, and the ones that a key can mean."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Literal, get_args

from reasoner._grading.formulas import Unreadable, written_number
from reasoner._grading.responses import final_answer
from reasoner._grading.values import labels_in, same_word
from reasoner._runtime.errors import FactError, ReasonerError, quoted

# What a key that is a whole number is: a choice's text, or its position.
Keys = Literal["text", "from-0", "from-1"]


def says_the_same(one: str, other: str) -> bool:
    """Return whether two short texts are the same but for spacing and notation, or are the same number."""
    one, other = (re.sub(r"^[a-z] ?= ?", "", final_answer(text)) for text in (one, other))
    try:
        is_alike = one.replace(" ", "").casefold() == other.replace(" ", "").casefold()
        return is_alike or written_number(one) == written_number(other)
    except Unreadable:
        return False


def same_choice(text: str, choices: Mapping[str, str], chosen: str) -> bool | None:
    """Return whether the text picks `chosen`, by letter or by what it says. Raises `Unreadable` if it picks none."""
    said = re.sub(r"^\(?(?:[A-Z][.):]|[a-e]\)) ", "", text)
    meant = [letter for letter, choice in choices.items() if says_the_same(said, choice)]
    try:
        is_right = same_word(text, chosen, is_option=True)
    except Unreadable:
        if len(meant) != 1:
            raise
        return meant[0] == chosen
    if said != text and meant and (labels_in(text) or meant)[0] not in meant:
        return None  # the letter of one choice, and the text of another
    return meant == [chosen] if meant and not labels_in(text) else is_right


def check_keys(keys: str | None) -> None:
    if keys is not None and keys not in get_args(Keys):
        raise FactError(f"keys must be {', '.join(get_args(Keys))} or left out, not {quoted(keys)}", "bad_option")


def choice_meant(key: str, choices: Sequence[str], keys: Keys | None) -> str | None:
    """Return the letter of the choice that a key gives, or None if it gives none. A key that fits two is an error."""
    letters, position = ascii_uppercase[: len(choices)], _position(key)
    if keys in ("from-0", "from-1") and position is not None:
        if not 0 <= (at := position - int(keys[-1])) < len(choices):
            raise _unclear(f"the key {key} is no position among {len(choices)} choices, counting from {keys[-1]}")
        return letters[at]
    meant = {letter for letter, text in zip(letters, choices, strict=True) if says_the_same(key, text)}
    if not (keys == "text" and meant):
        meant |= {key.strip("().").upper()} & set(letters)
    if len(meant) > 1:
        raise _unclear(f"the key {quoted(key)} could mean choice {' or '.join(sorted(meant))}")
    if not meant:
        doubt_position(key, choices, keys)
    return min(meant, default=None)


def doubt_position(key: str, choices: Sequence[str], keys: Keys | None) -> None:
    """Raise `unclear_key` if the key may be a position among the choices, and nothing says whether it is."""
    if choices and keys is None and (position := _position(key)) is not None and position <= len(choices):
        raise _unclear(
            f"the key {key} may be a position among the choices: say which with --keys text, from-0 or from-1"
            " (from Python, keys=)"
        )


def _position(key: str) -> int | None:
    whole = re.fullmatch(r"(\d{1,3})(?:\.0)?", key, re.ASCII)
    return int(whole[1]) if whole else None


def _unclear(message: str) -> ReasonerError:
    return ReasonerError(message, "unclear_key")
