"""The final answer within a response, and the pieces that it lists."""

import json
import re
from typing import Any

from reasoner._terms import shown

# Only the end of a longer response is looked at.
MAX_RESPONSE_LENGTH = 100_000
MAX_ANSWER_LENGTH = 2_000
_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{")
_JOINS_BOXES = re.compile(r"(?:[\s$,;]|\\[()\[\]]|\\q?quad|\band\b|\bor\b|\\text\{\s*(?:and|or)\s*\}|\b\w\s*=)*")
_TAGGED = re.compile(r"<answer>([^<]*(?:<(?!/?answer>)[^<]*)*)</answer>", re.IGNORECASE)
_JSON_FIELD = re.compile(r'"(?:final_)?answer"\s*:\s*', re.IGNORECASE)
_ANNOUNCED = re.compile(r"(?:\banswers?\**(?: (?:is|are)\b\**:?|\s?[:=])|^####(?= *[-\d]))[\s*]*", re.I | re.M)
_DOUBT = re.compile(r"\b(?:not|no|never|cannot|maybe|perhaps|either|if|unless|but|wrong|incorrect)\b|n['’]t\b", re.I)
_CONFIDENCE = re.compile(r"[(,;]?\**\bconfidence(?: score)?\**(?: is| of|:| =)?\** ?[\d.]{1,9} ?%?\)?", re.IGNORECASE)
_THEREFORE = re.compile(r"\n|(?<=[.!?]) (?=[A-Z])|\b(?i:so|thus|therefore|hence)\b,?|⇒|∴|=>|\\(?:implies|Rightarrow)")
_REMARK = re.compile(r" \((?:[A-Za-z]{4}|to )[^()]*\)| is (?:the )?(?:correct|right)(?: answer| option| choice)?$")
_VERB = re.compile(
    r"\b(?:is|are|equals|(?:would|will|must) be|we (?:get|have|find)|gives|I (?:choose|pick))\b:?", re.IGNORECASE
)
_RESPELLINGS = (
    (r"\\(?:text(?:bf|it|rm)?|math(?:rm|bf|it)|mbox)\s*\{([^{}]*)\}", r" \1 "),
    (r"\\(?:left|right|[bB]igg?|displaystyle)(?![a-zA-Z])|\\[()\[\]!]|\\?\$|`", ""),
    (r"(?<=\d)(?:\\,|[\u202f\u2009\xa0])(?=\d{3}(?!\d))", ""), (r"\\[,;: ]|\\q?quad|[^\S\n]+", " "),
    (r"\\([{}%])|\{(,)\}", r"\1\2"), (r"[−–]", "-"), (r"\\overline\{([A-Z']+)\}", r"\1"),
    (r"^<([^<>]*,[^<>]*)>$", r"(\1)"), (r"\\approx|~", "≈"), (r"\\pm|\+/-", "±"),
    (r"\\infty|\b(?:[iI]nfinity|inf|oo)\b", "∞"), (r"\\cup|(?<=[)\]}]) ?U ?(?=[(\[{])", "∪"),
    (r"\\(?:emptyset|varnothing)|∅", "{}"), (r"\\langle|⟨", "("), (r"\\rangle|⟩", ")"), (r"\\in\b", "∈"),
    (r"\^ ?\{?\\circ\}?", "°"), (r"(?<![\w)])\*\*(?=\S)([^*\n]+)\*\*(?![\w(])", r"\1"),
)  # fmt: skip
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def as_text(response: Any) -> str:
    """Numbers, sympy objects and collections of them, in the notation that a written answer has."""
    if isinstance(response, str):
        return response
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
    r"""What is boxed, tagged or announced last; failing that, the whole response.

    >>> final_answer(r"First $x = 2$, so we get $\boxed{\frac{1}{2}}$."), final_answer("**Answer:** (2, −3).")
    ('\\frac{1}{2}', '(2, -3)')
    """
    text = response[-MAX_RESPONSE_LENGTH:].rpartition("</think>")[2]
    if tagged := _TAGGED.findall(text):
        text = tagged[-1]
    text = _CONFIDENCE.sub("", text)
    text = _boxed(text) or _json_field(text) or _announced(text) or text
    text = _boxed(text) or text
    if len(text) > MAX_ANSWER_LENGTH:
        text = text.rstrip().rpartition("\n")[2]
    if len(text) > MAX_ANSWER_LENGTH:
        return ""
    for pattern, plain in _RESPELLINGS:
        text = re.sub(pattern, plain, text)
    return trimmed(text)


def trimmed(text: str) -> str:
    text = re.sub(r" +", " ", text).strip().removesuffix(".").rstrip(";,").strip().strip("*").strip()
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] and text[0] in "\"'" else text


def _boxed(text: str) -> str | None:
    """The last box, with any that stand in a row with it, so that offering two answers is not taken for one."""
    answer, end = None, 0
    while opening := _BOX.search(text, end):
        depth = 1
        for brace in re.finditer(r"(?<!\\)[{}]", text[opening.end() : opening.end() + MAX_ANSWER_LENGTH]):
            if not (depth := depth + (1 if brace[0] == "{" else -1)):
                break
        if depth:
            return None
        content, gap = text[opening.end() :][: brace.start()].strip(), text[end : opening.start()]
        in_a_row = answer is not None and answer != content and _JOINS_BOXES.fullmatch(gap)
        answer = f"{answer}{' or' if 'or' in gap else ','} {content}" if in_a_row else content
        end = opening.end() + brace.end()
    return answer


def _json_field(text: str) -> str | None:
    if not (fields := list(_JSON_FIELD.finditer(text))):
        return None
    try:
        return as_text(json.JSONDecoder(parse_float=str).raw_decode(text, fields[-1].end())[0])
    except (ValueError, RecursionError):
        return None


def _announced(text: str) -> str | None:
    if not (marks := list(_ANNOUNCED.finditer(text))):
        return None
    rest = re.sub(r"^(?:\$\$|\\\[)\s*", "", text[marks[-1].end() :]).partition("\n")[0]
    answer, *later = re.split(r"(?<=[^\s.])\. (?=[A-Z][a-z ])|,? (?:because|since)\b", rest, maxsplit=1)
    return None if later and re.match(r"(?:or|no|wait|actually)\b", later[0], re.IGNORECASE) else answer


def conclusion(text: str) -> str | None:
    """What the last sentence says that something is, unless it denies or doubts it.

    >>> conclusion("We add them. The distance is about 7.07 units"), conclusion("It is not 5")
    ('about 7.07 units', None)
    """
    *_, before, last = ["", "", *filter(str.strip, _THEREFORE.split(text))]
    # A line under one that is only a value is a second answer, not a conclusion.
    if _DOUBT.search(last) or re.search(r"\(or\b", last) or re.fullmatch(r"(?:[a-z] ?= ?)?[-\d./ ]+", before):
        return None
    clauses = _VERB.split(_REMARK.sub("", last))
    said = trimmed(clauses[-1])
    return said if len(clauses) <= 2 and said != text else None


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
