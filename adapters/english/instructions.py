"""Finds what only says how to answer: a benchmark's headings, and sentences on format, working or tolerance."""

from __future__ import annotations

import re
from collections.abc import Iterator

from reasoner._runtime.errors import Span
from reasoner.adapters.english.lexicon import general_glue, listed_words

_MARKUP = re.compile(
    r"</?(?:image|img)[ _]?\d*>"
    r"|\bExample(?: JSON| output| response| answer)?:\s{0,9}(?:```(?:json)?\s{0,9})?\"?\{[^\n]{0,400}\}\"?(?:\s{0,"
    r"9}```)?"
    r"|(?:\b(?:Required|Final) )?\b(?:(?:Answer|Output|Response) (?:field|format)"
    r"|Format for the \"answer\" field):[^\n]*"
    r"|(?:^|(?<=\n)|(?<=[.?>] ))(?:#{1,4} |\*\*)?"
    r"(?:hint|question|problem|task|exercise|ex|q|input|directions|instructions)"
    r"(?:\.? ?\d{1,3}[:.)]"
    r"|:)(?:\*\*)?(?!\d)"
    r"|(?:\b(?:answer|ans|solution)|(?:(?<=\n)|(?<=\? ))a) ?:(?=[\s_]*\Z)[\s_]*"
    r"|(?:^|(?<=\n))(?:\d{1,3}(?:\. (?!\d[ .,])|\) |[.)](?=\n))|\([a-h]\)(?=\n))"
    r"|(?:^|(?<=[\n.] )|(?<=\n))(?:please )?(?:solve|answer) (?:the following|this) (?:maths? )?(?:problem|question)"
    r"(?: step by step)?[.:](?=\s[^?]*(?:\?|__|\b(?:find|determine|compute|calculate|evaluate|simplify|solve)\b))"
    r"|\bsolve the problem using the (?:image|picture|figure)\."
    r"|\b(?:in|for) (?:exercises?|problems?|questions?) \d{1,3}"
    r"(?: ?(?:[-–—,]|to|and|through) ?\d{1,3})*(?:[,:]|(?=\.\s))"
    r"|(?<=[a-z]{2}\. )\d{1,3}[.)](?= [$\\(]| \w+\(| [a-z] ?=)|(?<=:\n)\([ivx]{1,4}\)|(?<=\n)\([a-h]\)(?= _{2,20}\s*\Z)"
    r"|(?<!\w)\(i\)(?= [a-z])|[(\[]\d{1,2} (?:marks?|points?|pts?)[)\]]"
    r"|(?<=\n)A: Let['’]s think step by step\.|\AThe following (?:is a|are) multiple.choice questions?[^.\n\d]{0,80}\."
    r"|(?<=[.?] )\[\d\]\s*\Z|\(✓\)",
    re.IGNORECASE,
)
# A sentence, or the part of one that follows a comma and "and".
_PIECE = re.compile(
    r"(?:e\.g\.|i\.e\.|\.(?=\w)|\.\.\.|[^.?!\n,:]|,(?! and (?:put|place|give|write|provide|end))"
    r"|(?<!letter)(?<!integer)(?<!number):)+[.?!:]?|,"
)
_EXAMPLES = re.compile(r"\b(?:e\.g\.|for example|such as|like\b).{0,60}?(?=,? at the end|\)|$)", re.IGNORECASE)
_TAGS = re.compile(r"\\+boxed\s?\{[^{}]{0,20}\}|</?answer>|\(x, ?y\)|option's", re.IGNORECASE)
_TOPICS = re.compile(
    r"\b(?:answers?|respond|reply|response|json|boxed|confidence|tolerance|reasoning|step by step|your (?:work"
    r"|working|steps"
    r"|conclusion)|no working|^(?:write|give|leave) it as|^(?:fractions|decimals) are"
    r"|(?:return|output) (?:only|just)|^(?:letter|number|integer) only|^do not round"
    r"|^(?:please )?(?:give|provide|enter|write) "
    r"(?:(?:it|the final value) as )?an? (?:single |whole )?(?:fraction|decimal|integer|letter|number|floating))\b"
)
# A sentence that has one of these may hold numbers, and none of them is part of the problem.
_WITH_NUMBERS = re.compile(r"\b(?:tolerance|error|confidence|within|accepted|marks?)\b")
_JUSTIFYING = re.compile(r"\b(?:justify|explain|support) (?:it|your \w+) by \w+ing\b[^,\d]*")


def instructions_in(text: str) -> Iterator[Span]:
    """Yield the characters of each instruction.

    >>> text = "Hint: give the answer as an integer, e.g., 1, 2. Question: What is 2 + 2?"
    >>> [text[start:end] for start, end in instructions_in(text)]
    ['Hint:', 'Question:', ' give the answer as an integer, e.g., 1, 2.']
    """
    yield from (match.span() for match in _MARKUP.finditer(text))
    for piece in _PIECE.finditer(_MARKUP.sub(lambda match: "\n" * len(match[0]), text)):
        said = " ".join(piece[0].lower().replace("-", " ").split())
        if _TOPICS.search(said) and not said.endswith("?"):
            said = re.sub(r"\bsolve (?:the|this) (?:problem|question)\b", " ", said)
            rest = _JUSTIFYING.sub(" ", _TAGS.sub(" ", _EXAMPLES.sub(" ", said)))
            rest = re.sub(r"[\d.%±]+(?:e \d+)?", " ", rest) if _WITH_NUMBERS.search(said) else rest
            words = re.findall(r"[^\W_]+|[=<>+^]", rest)
            if all(word in listed_words("formats") or word in general_glue() for word in words):
                yield piece.span()
