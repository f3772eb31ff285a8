"""Answers that are words: verdicts, letters, yes and no, comparisons."""

from __future__ import annotations

import re

from reasoner._grading.formulas import Unreadable
from reasoner._grading.responses import inside, pieces

EMPTY_SET = re.compile(r"\{ ?\}|none|(?:the )?empty set|(?:there (?:is|are) )?no (?:real )?[a-z-]+s?", re.IGNORECASE)

_VERDICTS = {
    "INCOMPLETE": re.compile(
        r"\bincomplete\b|\b(?:cannot|can not|can['’]t) be (?:uniquely )?(?:determined|found|answered)|"
        r"\b(?:not enough|insufficient) (?:information|data)|\b(?:un|under-?)determined\b|\bunanswerable\b"
    ),
    "CONFLICT": re.compile(r"\bconflict(?:ing)?\b|\bcontradict(?:ory|ion|s)?\b|\binconsistent\b|^no solution$"),
}
# Each row is a set of answers that exclude each other, with the ways of saying each.
_RIVALS: tuple[dict[str, str], ...] = (
    {"yes": r"yes|true", "no": r"no|false"},
    {
        "greater than": r"(?:greater|more|larger|bigger|longer)(?: than)?|>",
        "less than": r"(?:less|smaller|shorter)(?: than)?|<",
        "equal to": r"equals?(?: to)?|the same|=",
    },
    {"parallel": "parallel", "perpendicular": "perpendicular|orthogonal", "neither": r"neither(?: \w+ nor \w+)?"},
    {"I": "i|1|1st|first", "II": "ii|2|2nd|second", "III": "iii|3|3rd|third", "IV": "iv|4|4th|fourth"},
)  # fmt: skip
_NOUNS = re.compile(r"\b(?:the|an|option|choice|letter|points?|candidate|pair|lines?|segments?|quadrant)\b", re.I)
_LABEL = r"[A-Z]\d?'*"


def claimed_verdict(text: str) -> str | None:
    """INCOMPLETE or CONFLICT, if the text says that and gives no value."""
    text = text.lower()
    said = [verdict for verdict, pattern in _VERDICTS.items() if pattern.search(text)]
    if len(said) != 1 or re.search(
        r"[=≈]|\bis -?\d|^-?\d|\b(?:not|no|or)\b|n['’]t\b", _VERDICTS[said[0]].sub("", text)
    ):
        return None
    return said[0]


def _bare(text: str) -> str:
    return " ".join(_NOUNS.sub(" ", text).replace("′", "'").split()).strip(" .:")


def labels_in(text: str) -> list[str] | None:
    """The letters of `(B)`, `option b`, `B. 17`, `points A and C` or `AC`."""
    text = _bare(text)
    if chosen := re.fullmatch(r"\(?([A-Z])(?:\)|[.:]) (?!and\b|or\b)(?!.*\b[A-Z][.):] )(?!\(?[A-Z]\)?$).+", text):
        return [chosen[1]]
    if re.fullmatch(rf"(?:{_LABEL}){{2}}", text):
        return re.findall(_LABEL, text)
    parts = [part.strip("()[].") for part in pieces(inside(text, "([{") or text, r"[,;&-]|\b(?:and|or)\b")]
    parts = [re.sub(r" ?\([^A-Za-z]+$", "", part).upper() for part in parts]
    if not parts or not all(re.fullmatch(_LABEL, part) for part in parts):
        return None
    return [*parts, "?"] if re.search(r"\bor\b", text) else parts


def same_word(text: str, want: str, is_option: bool = False) -> bool:
    if _bare(text).casefold() == _bare(want).casefold():
        return True
    rivals = None if is_option else next((row for row in _RIVALS if want in row), None)
    if rivals and (said := _rival_said(_bare(text).lower(), rivals)):
        return said == want
    if re.fullmatch(rf"{_LABEL}(?:(?:,| and|, and) {_LABEL})*", want):
        if (labels := labels_in(text)) is None:
            raise Unreadable
        return sorted(labels) == sorted(re.findall(_LABEL, want))
    # One other word is another answer; a phrase may be the same one in other words.
    if re.fullmatch(r"[^\W\d]+", _bare(text)) and not rivals and _bare(text).casefold() not in want.casefold().split():
        return False
    raise Unreadable


def _rival_said(text: str, rivals: dict[str, str]) -> str | None:
    """The one that the text is, or starts with before a comma, a dash or the number compared with."""
    for rival, ways in rivals.items():
        if said := re.fullmatch(rf"(?:{ways})(?:(?<!\d) ?-?\d[\d.]*(?: units?)?|(?:[,.!:]| -) (.*))?", text, re.S):
            others = "|".join(other for other in rivals.values() if other != ways)
            return None if re.search(rf"\b(?:{others})\b", said[1] or "") else rival
    return None
