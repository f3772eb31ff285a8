"""The final answer within a response, and the pieces that it lists."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from reasoner._terms import shown

# Only the end of a longer response is looked at.
MAX_RESPONSE_LENGTH = 100_000
MAX_ANSWER_LENGTH = 2_000
_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{")
_MARKUP = r"(?:[\s$*,;(]|\\[()\[\]]|\\q?quad)"
_RIVAL = (
    r"\b(?:or|maybe|perhaps|possibly|alternatively)\b"
    r"(?:,? (?:maybe|perhaps|possibly|else|it(?:['’]s| is)?|(?:could|might|may) (?:also )?be)\b)*"
)
_JOINS_BOXES = re.compile(rf"(?:{_MARKUP}|\.|\band\b|(?P<rival>{_RIVAL})|\\text\{{\s*(?:and|or)\s*\}}|\b\w\s*=)*", re.I)
_OFFERS_ANOTHER = re.compile(rf"(?:{_MARKUP}|\.)*{_RIVAL} \$?(?P<other>[-+\d\\][^\s$]*|(?-i:[A-Z])\b)", re.I)
_DENIES_NEXT = re.compile(rf"(?:\bnot|n['’]t|\bcannot|\bnever|\brather than|\binstead of)(?: be)?{_MARKUP}*$", re.I)
_WRONG = r"(?:is|was|would be|['’]s) ?(?:wrong|incorrect|not (?:right|correct|it)|an? (?:mistake|slip|error))\b"
# What takes back the answer before it. "A is wrong" and "wait, let me check" do not.
_RETRACTION = re.compile(
    rf"(?:(?<=\}}){_MARKUP}{{0,9}}|\b(?:that|this|which|my answer) ?){_WRONG}|\bno,? wait\b|\bwait[,.!]? no\b"
    r"|\b(?:scratch that|on second thoughts?|I mean|I was wrong|I made a mistake|correction:)"
    r"|\bactually(?=,| no\b| it| -?\d)"
    r"|\bwait\b(?=(?s:.{0,600})\b(?:so|therefore|hence|thus)\b[^.\n]{0,80}\d[^\n]{0,40}\s*$)",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"(?:^|(?<=[.!\n]))[^.!?\n\d]{0,80}\b(?:hope|let me know|feel free|anything else|(?:happy|glad) to|good luck"
    r"|thanks?|would you like)\b[^.!?\n\d]{0,200}[.!?]*\W*$",
    re.IGNORECASE,
)
_REPEATING = re.compile(
    r"(?<![\d.])(\d{0,20})\.(\d{0,20})"
    r"(?:\((\d{1,20})\)|\\(?:overline|bar|dot)\{(\d{1,20})\}|(\d)\5\5+ ?(?:\.{3}|…|\\l?dots))"
)
_TAGGED = re.compile(r"<answer>([^<]*(?:<(?!/?answer>)[^<]*)*)</answer>", re.IGNORECASE)
_JSON_FIELD = re.compile(r'"(?:final_)?answer"\s*:\s*', re.IGNORECASE)
_ANNOUNCED = re.compile(r"(?:\banswers?\**(?: (?:is|are)\b\**:?|\s?[:=])|^####(?= *[-\d]))[\s*]*", re.I | re.M)
_CONFIDENCE = re.compile(r"[(,;]?\**\bconfidence(?: score)?\**(?: is| of|:| =)?\** ?[\d.]{1,9} ?%?\)?", re.IGNORECASE)
_RESPELLINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\\begin\{[pb]matrix\}([^&]*?)\\end\{[pb]matrix\}", lambda column: "(" + column[1].replace(r"\\", ",") + ")"),
    (r"\\(?:text(?:bf|it|rm)?|math(?:rm|bf|it)|mbox)\s*\{([^{}]*)\}", r" \1 "),
    (r"\\(?:left|right|[bB]igg?|displaystyle)(?![a-zA-Z])|\\[()\[\]!]|\\?\$|`", ""),
    (r"(?<=\d)(?:\\,|[\u202f\u2009\xa0])(?=\d{3}(?!\d))", ""), (r"\\[,;: ]|\\q?quad|[^\S\n]+", " "),
    (r"\\([{}%])|\{(,)\}", r"\1\2"), (r"[−–]", "-"), (r"\\overline\{([A-Z']+)\}", r"\1"),
    (r"^<([^<>]*,[^<>]*)>$", r"(\1)"), (r"\\approx|~", "≈"), (r"\\pm|\+/-", "±"),
    (r"\\infty|\b(?:[iI]nfinity|inf|oo)\b", "∞"), (r"\\cup|(?<=[)\]}]) ?U ?(?=[(\[{])", "∪"),
    (r"[！-～]", lambda wide: unicodedata.normalize("NFKC", wide[0])),
    (r"\\(?:emptyset|varnothing)|∅", "{}"), (r"\\langle|⟨", "("), (r"\\rangle|⟩", ")"), (r"\\in\b", "∈"),
    (r"\^ ?\{?\\circ\}?", "°"), (r"(?<![\w)])\*\*(?=\S)([^*\n]+)\*\*(?![\w(])", r"\1"),
)  # fmt: skip
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def as_text(response: Any) -> str:
    """Numbers, sympy objects and collections of them, in the notation that a written answer has."""
    if isinstance(response, str):
        return response
    if getattr(response, "ndim", 0):
        return as_text(response.tolist())
    if isinstance(response, list | tuple):
        listed = ", ".join(map(as_text, response))
        return listed if len(response) == 1 else f"[{listed}]" if isinstance(response, list) else f"({listed})"
    if isinstance(response, set | frozenset):
        return f"{{{', '.join(map(as_text, response))}}}"
    try:
        return "" if response is None else shown(response)
    except ValueError:  # more digits than Python prints
        return ""


def final_answer(response: str) -> str:
    r"""Return what is boxed, tagged or announced last, and not taken back; failing that, the whole response.

    >>> final_answer(r"First $x = 2$, so we get $\boxed{\frac{1}{2}}$."), final_answer("**Answer:** (2, −3).")
    ('\\frac{1}{2}', '(2, -3)')
    """
    text = response.rpartition("</think>")[2].partition("<think>")[0][-MAX_RESPONSE_LENGTH:]
    if tagged := _TAGGED.findall(text):
        text = tagged[-1]
    text = _without_courtesy(_CONFIDENCE.sub("", text))
    text = _committed(text)
    text = _json_field(text) or text
    if len(text) > MAX_ANSWER_LENGTH:
        text = text.rstrip().rpartition("\n")[2]
    if len(text) > MAX_ANSWER_LENGTH:
        return ""
    text = _REPEATING.sub(_as_fraction, text)
    for pattern, plain in _RESPELLINGS:
        text = re.sub(pattern, plain, text)
    return trimmed(text)


def trimmed(text: str) -> str:
    text = re.sub(r" +", " ", text).strip().removesuffix(".").rstrip(";,").strip().strip("*").strip()
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] and text[0] in "\"'" else text


def _without_courtesy(text: str) -> str:
    """Return the text without closing lines such as "I hope that this helps!"."""
    head, tail = text[:-MAX_ANSWER_LENGTH], text[-MAX_ANSWER_LENGTH:]
    while (closing := _COURTESY.search(tail)) and closing.start():
        tail = tail[: closing.start()].rstrip()
    return head + tail


def _as_fraction(repeating: re.Match[str]) -> str:
    whole, fixed, period = repeating[1] or "0", repeating[2], repeating[3] or repeating[4] or repeating[5]
    return str(Fraction(f"{whole}.{fixed}0") + Fraction(int(period), (10 ** len(period) - 1) * 10 ** len(fixed)))


def _committed(text: str) -> str:
    """Return the last answer that the text commits to. Only what follows a retraction can hold one."""
    boxed, end = _boxed(text)
    announced, start = _announced(text)
    # After a box, "the answer is" may only be talk about it, and then names no value.
    if boxed and announced and start >= end and re.search(r"\d|^\W*[A-Z]\W*$", announced):
        boxed = None
    if not boxed and (field := _json_field(text)):
        return field
    rest = text[end - 1 :] if boxed else text[start:]
    if retractions := list(_RETRACTION.finditer(rest)):
        return _committed(rest[retractions[-1].end() :].lstrip(" ,.!:;-—"))
    if boxed and (rival := _OFFERS_ANOTHER.match(text, end)):
        return f"{boxed} or {rival['other'].rstrip('.,)')}"
    return (_boxed(boxed)[0] or boxed) if boxed else announced or text


def _boxed(text: str) -> tuple[str | None, int]:
    """Return the last box and where it ends. Boxes in a row are joined, so that two answers are not taken for one."""
    answer, end, last_end = None, 0, 0
    while opening := _BOX.search(text, end):
        depth = 1
        for brace in re.finditer(r"(?<!\\)[{}]", text[opening.end() : opening.end() + MAX_ANSWER_LENGTH]):
            if not (depth := depth + (1 if brace[0] == "{" else -1)):
                break
        if depth:
            return None, 0
        content, gap = text[opening.end() : opening.end() + brace.start()].strip(), text[end : opening.start()]
        end = opening.end() + brace.end()
        if _DENIES_NEXT.search(gap[-40:]):
            continue
        joint = _JOINS_BOXES.fullmatch(gap) if answer not in (None, content) and len(gap) < 80 else None
        if joint and (joint["rival"] or "." not in gap):
            content = f"{answer}{' or' if joint['rival'] or 'or' in gap else ','} {content}"
        answer, last_end = content, end
    return answer, last_end


def _json_field(text: str) -> str | None:
    if not (fields := list(_JSON_FIELD.finditer(text))):
        return None
    try:
        return as_text(json.JSONDecoder(parse_float=str).raw_decode(text, fields[-1].end())[0])
    except (ValueError, RecursionError):
        return None


def _announced(text: str) -> tuple[str | None, int]:
    """Return what the last "the answer is" says, and where that starts."""
    if not (marks := list(_ANNOUNCED.finditer(text))):
        return None, 0
    rest = re.sub(r"^(?:\$\$|\\\[)\s*", "", text[marks[-1].end() :]).partition("\n")[0]
    answer, *later = re.split(r"(?<=[^\s.])\. (?=[A-Z][a-z ])|,? (?:because|since)\b", rest, maxsplit=1)
    return None if later and re.match(r"(?:or|no)\b", later[0], re.IGNORECASE) else answer, marks[-1].end()


def pieces(text: str, separator: str = r"[,;\n]|\b(?:and|or)\b") -> list[str]:
    """The text split at the separators that stand outside all brackets.

    >>> pieces("(1, 2), (3, 4) and 5")
    ['(1, 2)', '(3, 4)', '5']
    """
    found, start, depth = [], 0, 0
    for mark in re.finditer(rf"(?P<open>[(\[{{])|(?P<close>[)\]}}])|{separator}", text):
        if mark["open"] or mark["close"]:
            depth = depth + 1 if mark["open"] else max(depth - 1, 0)
        elif depth == 0:
            found.append(text[start : mark.start()])
            start = mark.end()
    return [piece.strip() for piece in (*found, text[start:]) if piece.strip()]


def named_values(text: str) -> dict[str, str]:
    """Return each letter's value, if the text gives values to several different letters and says nothing else.

    >>> named_values("b = 2 and a = 3"), named_values("(b, a) = (2, 3)"), named_values("x = 2 or x = 3")
    ({'b': '2', 'a': '3'}, {'b': '2', 'a': '3'}, {})
    """
    sides = [pieces(inside(side, "(") or "", ",") for side in pieces(text, "=")]
    if len(sides) == 2 and len(sides[0]) == len(sides[1]) > 1:
        pairs = [list(pair) for pair in zip(*sides, strict=True)]
    else:
        pairs = [pieces(part, "[=:≈]") for part in pieces(inside(text, "([{") or text, r"[,;\n]|\band\b")]
    values = {pair[0]: pair[1] for pair in pairs if len(pair) == 2 and re.fullmatch(r"[^\W\d]\w*", pair[0])}
    return values if len(values) == len(pairs) > 1 else {}


def in_order(text: str, names: Sequence[str]) -> str:
    """Return the text as a tuple in the order of `names`, if it gives a value to each by name."""
    values = named_values(text)
    return f"({', '.join(values[name] for name in names)})" if values and values.keys() == {*names} else text


def inside(text: str, openers: str) -> str | None:
    """What is between the brackets, if one pair of these encloses the whole text."""
    if len(text) < 2 or text[0] not in openers or text[-1] != _CLOSERS[text[0]]:
        return None
    depth = 0
    for character in text[:-1]:
        depth += (character in "([{") - (character in ")]}")
        if depth == 0:
            return None
    return text[1:-1].strip()
