"""Whole numbers, in digits or in words."""

from __future__ import annotations

SMALL_NUMBERS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {word: value for value, word in enumerate(SMALL_NUMBERS)} | {
    word: 20 + 10 * at for at, word in enumerate(_TENS)
}
_BELOW_100 = (
    rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(SMALL_NUMBERS[1:10])}))?|{'|'.join(reversed(SMALL_NUMBERS))})\b"
)
_BELOW_1000 = rf"{_BELOW_100}(?: hundred\b(?:(?: and)? {_BELOW_100})?)?"

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ENDINGS = ("st", "nd", "rd", *["th"] * 7)
ORDINAL_PATTERNS = [f"{word}|{at + 1}{_ENDINGS[at]}" for at, word in enumerate(ORDINALS)]
NUMBER_WORDS = rf"{_BELOW_1000}(?: thousand\b(?:(?: and)? {_BELOW_1000})?)?"
WHOLE_NUMBER = rf"(?:\d{{1,3}}(?:,\d{{3}})+\b|\d{{1,200}}\b|{NUMBER_WORDS})"


def whole_number(text: str) -> int:
    """The value of text that matches `WHOLE_NUMBER`.

    >>> whole_number("1,204"), whole_number("four hundred and thirty-six")
    (1204, 436)
    """
    if text[0].isdigit():
        return int(text.replace(",", ""))
    total = 0
    for word in text.lower().replace("-", " ").split():
        if word == "hundred":
            total += 99 * (total % 100)
        else:
            total = total * 1000 if word == "thousand" else total + _VALUES.get(word, 0)
    return total
