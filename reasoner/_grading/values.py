"""A written answer against one exact value. The value's kind says how the text is read."""

import re
from collections.abc import Iterable
from typing import Any

import sympy

from reasoner._grading.formulas import (
    Precision,
    Unreadable,
    same_complex,
    same_equation,
    same_function,
    same_number,
    written_number,
)
from reasoner._grading.responses import inside, pieces
from reasoner._runtime import FactError
from reasoner._solve import solve
from reasoner._terms import parse
from reasoner.facts import Solutions

MAX_MEMBERS = 200
# `x =`, `p(2) =`, `x_1 =`, `the slope:`, `|AB| ≈`
_NAMING = re.compile(r"(?:\|?(?:[^\W\d][\w'{}]* ){0,4}[^\W\d][\w'{}]*\|?(?:\([^()]*\))?|\([a-z], ?[a-z]\))? ?[=≈:∈] ?")
_ALTERNATIVES = r"[;\n]|, |\b(?:and|or)\b"
EMPTY_SET = re.compile(
    r"\{ ?\}|none|(?:the )?empty set|(?:there (?:is|are) )?no (?:real )?[a-z-]+s?|inconsistent(?: system)?",
    re.IGNORECASE,
)
UNDEFINED = re.compile(r"(?:it is )?(?:undefined|not defined|does not exist|dne|not a real number)", re.IGNORECASE)
ALL_REALS = re.compile(r"(?i:(?:all )?real numbers|all reals)|ℝ|R|\\mathbb\{R\}")
INEQUALITY = re.compile(r"[<>≤≥≠]|!=|\\[lgn]eq?(?![a-z])|\\[lg]eqslant")
_IMAGINARY = re.compile(r"[\d)}*+-] ?[iI](?![A-Za-z])|^[iI](?: ?[^A-Za-z ]|$)")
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
_THOUSANDS = re.compile(r"(?<![\d.(])[1-9]\d{0,2}(?:,\d{3})+(?!\d)")
_LABEL = r"[A-Z]\d?'*"


def every(judgements: Iterable[bool | None]) -> bool | None:
    found = list(judgements)
    return False if False in found else None if None in found else True


def same(text: str, want: Any, precision: Precision) -> bool | None:
    """Raises `Unreadable` if the text is no answer of the value's kind."""
    if isinstance(want, bool | sympy.logic.boolalg.BooleanAtom):
        return same_word(unnamed(text), "yes" if want else "no")
    if want == "undefined" and UNDEFINED.fullmatch(unnamed(text)):
        return True
    if want == "undefined" and re.search(r"\d", text):
        written_number(unnamed(text))
        return False
    if isinstance(want, str):
        return same_word(unnamed(text) if "=" in text[1:] else text, want)
    if isinstance(want, tuple | sympy.Tuple):
        return _same_tuple(text, tuple(want), precision)
    if isinstance(want, sympy.FiniteSet) or want is sympy.EmptySet:
        return _same_set(text, list(want), precision)
    if isinstance(want, sympy.Interval | sympy.Union):
        return _same_range(text, want, precision)
    if isinstance(want, sympy.Eq):
        if "=" not in text and want.lhs.is_Symbol:
            return None if same(text, want.rhs, precision) else False
        return same_equation(text, want)
    if not isinstance(want, sympy.Expr):
        raise Unreadable
    if want.has(sympy.I) or (not want.free_symbols and _IMAGINARY.search(unnamed(text))):
        return same_complex(unnamed(text), want)
    return same_function(text, want, precision) if want.free_symbols else _same_scalar(text, want, precision)


def unnamed(text: str) -> str:
    naming = _NAMING.match(text)
    return text[naming.end() :] if naming else text


def _same_scalar(text: str, want: Any, precision: Precision) -> bool | None:
    text = inside(text, "{[") or text
    if len(offered := expanded(pieces(text, _ALTERNATIVES))) > 1:
        # Steps of working, or other quantities' values, are not rival answers.
        names = {one.removesuffix(unnamed(one)).strip(" =≈:") for one in offered}
        if len(names - {""}) > 1 or any("=" in unnamed(one) for one in offered):
            raise Unreadable
        return every(_same_scalar(one, want, precision) for one in offered)
    if len(point := pieces(inside(unnamed(text), "(") or "", ",")) == 2:
        # An intercept may be given as a point or as a number.
        if _same_set(unnamed(text), [want], precision):
            return None
        return None if written_number(point[0]) == 0 and same_number(point[1], want, precision) else False
    text = re.sub(r" \(((?:≈|about|approx\S*) ?[\d. -]+)\)$", r" ≈ \1", unnamed(text))
    links = pieces(text, "[=≈]")
    if not links:
        raise Unreadable
    try:
        judged = [same_number(link, want, precision) for link in links]
    except Unreadable:
        if "x" not in text or "=" in text:
            raise
        return same_function(text, want, precision)
    return judged[0] if len(set(judged)) == 1 or (judged[0] and "≈" in text) else None


def expanded(members: list[str]) -> list[str]:
    if len(members) > MAX_MEMBERS:
        raise Unreadable
    return [one.replace("±", sign) for one in members for sign in ("+-" if "±" in one else "+")]


def _same_tuple(text: str, want: tuple[Any, ...], precision: Precision) -> bool | None:
    bracketed = re.sub(r"^(?:[pP]oint )?[A-Z]\d?'* ?(?=\()", "", unnamed(text))
    content = inside(bracketed, "([")
    if content is not None and ";" in content:
        parts = pieces(content, ";")
    else:
        parts = pieces(text if content is None else content, r"[,;\n]|\band\b")
    is_flat = not any(isinstance(part, tuple | sympy.Tuple) for part in want)
    if is_flat and content is None and len(parts) > 1 and all(inside(unnamed(part), "(") for part in parts):
        return every(_same_tuple(part, want, precision) for part in parts)
    if len(parts) != len(want):
        numbers = [unnamed(part) for part in parts]
        if len(parts) == 1 and content is not None:
            raise Unreadable
        if len(parts) == 1 and 0 in want and any(_same_scalar(numbers[0], one, precision) for one in want):
            return None
        for number in numbers:
            written_number(number)
        return False
    by_letter = {part.partition("=")[0].strip().rpartition(" ")[2]: part for part in parts}
    if sorted(by_letter) == list("xyz")[: len(parts)]:
        parts = [by_letter[letter] for letter in sorted(by_letter)]
    return every(same(part, one, precision) for part, one in zip(parts, want, strict=True))


def _same_set(text: str, want: list[Any], precision: Precision) -> bool | None:
    if EMPTY_SET.fullmatch(unnamed(text)):
        return not want
    if (ungrouped := _THOUSANDS.sub(lambda number: number[0].replace(",", ""), text)) != text:
        return _same_set(ungrouped, want, precision) or _same_set(text.replace(",", ", "), want, precision)
    if len(want) == 1 and re.fullmatch(r"-?\d+,\d+", unnamed(text)) and same(text, want[0], precision):
        return True  # a decimal comma
    content = inside(unnamed(text), "{[")
    members = expanded(pieces(text if content is None else content))
    if not members:
        raise Unreadable
    want = [str(one) if getattr(one, "is_Symbol", False) else one for one in want]
    if all(getattr(one, "is_number", False) for one in want):
        points = [pieces(inside(member, "(") or "", ",") for member in members]
        if all(len(point) == 2 and point[1] == "0" for point in points):
            members = [point[0] for point in points]
        elif len(points) == 1 and len(points[0]) > 1:
            # Round brackets may be a point or an interval, so this cannot be called right.
            return None if _same_set(", ".join(points[0]), want, precision) else False
    table = [[same(member, one, precision) for one in want or [sympy.Integer(0)]] for member in members]
    lines = [*table, *zip(*table, strict=True)]
    return bool(want) and every(True if True in line else None if None in line else False for line in lines)


def _same_range(text: str, want: Any, precision: Precision) -> bool | None:
    if ALL_REALS.fullmatch(unnamed(text)):
        return bool(want == sympy.Interval(-sympy.oo, sympy.oo))
    if INEQUALITY.search(text):
        return _same_range(solved(text), want, precision)
    written = pieces(unnamed(text), r"∪|\bor\b")
    wanted = want.args if isinstance(want, sympy.Union) else [want]
    table = [[_same_stretch(piece, one, precision) for one in wanted] for piece in written]
    if written and all(True in line for line in (*table, *zip(*table, strict=True))):
        return True
    # More pieces than needed may still join up to the same set.
    return None if len(written) > len(wanted) or not written else False


def _same_stretch(text: str, want: Any, precision: Precision) -> bool | None:
    if not (text[0] in "([" and text[-1] in ")]" and len(ends := pieces(text[1:-1], "[,;]")) == 2):
        is_set = isinstance(want, sympy.FiniteSet)
        return _same_set(text, list(want) if is_set else [], precision) and is_set
    if not isinstance(want, sympy.Interval) or (text[0] == "(", text[-1] == ")") != (want.left_open, want.right_open):
        return False
    return same_number(ends[0], want.start, precision) and same_number(ends[1], want.end, precision)


def solved(inequality: str) -> str:
    """An inequality in one letter, in interval notation."""
    try:
        condition = parse(inequality)
        if len(condition.names) != 1:
            raise Unreadable
        result = solve([], Solutions(min(condition.names), where=condition))
    except FactError:
        raise Unreadable from None
    if result.value is None:
        raise Unreadable
    return result.answer.replace("oo", "∞").replace(" U ", "∪")


def claimed_verdict(text: str) -> str | None:
    """INCOMPLETE or CONFLICT, if the text says that and gives no value."""
    text = text.lower()
    said = [verdict for verdict, pattern in _VERDICTS.items() if pattern.search(text)]
    if len(said) != 1 or re.search(
        r"[=≈]|\bis -?\d|^-?\d|\b(?:not|no|or)\b|n['’]t\b|\b(?:but|however|guess|probably|likely|say)\b.*\d",
        _VERDICTS[said[0]].sub("", text),
    ):
        return None
    return said[0]


def _bare(text: str) -> str:
    return " ".join(_NOUNS.sub(" ", text).replace("′", "'").split()).strip(" .:")


def labels_in(text: str) -> list[str] | None:
    """The letters of `(B)`, `option b`, `B. 17`, `points A and C` or `AC`."""
    text = _bare(text)
    if chosen := re.fullmatch(
        r"\(?([A-Z]|[a-e](?=\)))[).:] (?!and\b|or\b)(?!.*\b[A-Za-e][.):] )(?!\(?[A-Z]\)?$).+", text
    ):
        return [chosen[1].upper()]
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


def rival_named(text: str) -> str | None:
    """Return the usual word for an answer such as "true" or "smaller", which has only a few rivals."""
    said = (_rival_said(_bare(text).lower(), row) for row in _RIVALS if "I" not in row or "quadrant" in text.lower())
    return next(filter(None, said), None)


def _rival_said(text: str, rivals: dict[str, str]) -> str | None:
    """The one that the text is, or starts with before a comma, a dash or the number compared with."""
    for rival, ways in rivals.items():
        if said := re.fullmatch(rf"(?:{ways})(?:(?<!\d) ?-?\d[\d.]*(?: units?)?|(?:[,.!:]| -) (.*))?", text, re.S):
            others = "|".join(other for other in rivals.values() if other != ways)
            return None if re.search(rf"\b(?:{others})\b", said[1] or "") else rival
    return None
