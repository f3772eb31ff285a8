"""A question, with its answer-format instructions set aside."""

from __future__ import annotations

import re

import attrs

from reasoner._runtime.errors import QuestionError, Span, quoted
from reasoner._terms.number_words import NUMBER_WORDS, whole_number
from reasoner.adapters.english.instructions import instructions_in
from reasoner.facts import Source

MAX_QUESTION_LENGTH = 10_000

_ANSWER = r"(?:(?:your|the|each|all) )?(?:final )?(?:answers?|results?|response|values?)"
_PLACES = {
    "thousandth": 3, "hundredth": 2, "tenth": 1, "integer": 0, "whole number": 0, "whole unit": 0, "unit": 0,
    "square unit": 0, "ten": -1, "hundred": -2, "thousand": -3, "10": -1, "100": -2, "1000": -3,
    "0.1": 1, "0.01": 2, "0.001": 3, "whole percent": 0, "percent": 0,
}  # fmt: skip
_ROUNDING = re.compile(
    rf"(?:\b(?:(?:round(?:ed|ing)?|giv(?:e|ing)|express|write|state|approximate|keep|leave)"
    rf"(?: (?:off|it|this|{_ANSWER}))*(?: correct)?|correct|accurate) )?"
    rf"\b(?:(?:(?:to|with|up ?to|till) )?(?:exactly )?(?<![\d.])(?P<count>\d{{1,2}}|{NUMBER_WORDS})[ -]?"
    r"(?:decimal (?:places?|digits?|points?)|decimals?\b|d\.p\b\.?|dps?\b|places? of decimals?"
    r"|(?:places?|digits?) after the decimal(?: point)?)"
    rf"|(?:(?:to )?(?:the )?nearest|(?<=round )to(?: the)?|(?<=rounded )to(?: the)?) "
    rf"\$?(?P<place>{'|'.join(map(re.escape, _PLACES))})s?\b\$?(?! (?:to|from)\b)(?: place| of a unit)?)"
    r"(?:,? (?:if|when|where) (?:necessary|needed))?",
    re.IGNORECASE,
)


# Marks that would be taken for a formula or the end of a sentence, each with what it stands for.
_RESPELT = {
    r"(?<=[a-z]{3})\((e?s)\)": r"\1",
    r"\bA\.P\.(?= [a-z])|\bA\.P(?=\.)|(?<=\bin )AP\b": "ap",
    r"\bFig(?:ure|\.)? \d+(?:\.\d+)?(?= shows| below| above|[,)])": "fig",
    r"(?<!\w)\((?:iii?|iv)\)(?= [A-Za-z])": "and",
    # Several blanks for the parts of one answer: "( __ , __ )", "__ or x = __".
    r"\( ?_{2,20} ?, ?_{2,20} ?\)|_{2,20}(?:,? (?:and |or )?(?:x ?= ?)?_{2,20})+": "__",
    r"(?:(?<= is )|(?<= are ))\( *\)": "__",
    r"\( +\)": "",
    r"(?<==) \? (?=[A-Z][a-z])": "__\n",
    r"\( *, *\)": "__",
    r"(?<=\? )\(?[Yy]/[Nn]\b\)?": "",
    r"\b(Is|Was) (?:[A-Z][a-z]{2,12}(?= right\?| correct\?)|the [a-z]{3,12}(?= correct\?))": r"\1 he",
    r"\bunity\b": "1",
    r"(?:(?<=[Ww]hat )|(?<=[Ww]hich ))no\.(?= [a-z])": "num",
    r'["“](a)["”]': r"$\1$",
}


@attrs.frozen
class Rounding:
    decimals: int
    span: Span


@attrs.frozen
class Question:
    """`text` is `original` with instructions and requests to round blanked out, so positions agree in both."""

    original: str
    text: str
    roundings: tuple[Rounding, ...] = ()

    @property
    def decimals(self) -> int | None:
        """The rounding that was asked for, for a question with one part."""
        if len({rounding.decimals for rounding in self.roundings}) > 1:
            raise self.error("two different roundings are asked for, the second in", self.roundings[-1].span)
        return self.roundings[0].decimals if self.roundings else None

    def source(self, span: Span) -> Source:
        """The source of a fact that these characters state."""
        return Source(text=self.original[span[0] : span[1]].strip(), span=span)

    def error(self, problem: str, span: Span, code: str = "unread_words") -> QuestionError:
        """An error that ends by quoting these characters."""
        return QuestionError(f"{problem} {quoted(self.original[span[0] : span[1]])}", code, span=span)


def blanked(text: str, span: Span, keeping: str = "") -> str:
    """Return the text with these characters replaced by `keeping` and spaces, so that later positions stay."""
    return text[: span[0]] + keeping.ljust(span[1] - span[0]) + text[span[1] :]


def prepared(question: str) -> Question:
    r"""Set aside what only says how to answer.

    >>> asked = prepared("<image> Find AB, to 2 decimal places. Put your answer in \\boxed{}.")
    >>> asked.text.split(), asked.decimals
    (['Find', 'AB,', '.'], 2)
    """
    if not isinstance(question, str):
        raise QuestionError(f"a question must be text, not {type(question).__name__}", "empty_question")
    if len(question) > MAX_QUESTION_LENGTH:
        raise QuestionError(f"the question is too long: the limit is {MAX_QUESTION_LENGTH:,} characters", "too_large")
    text = re.sub(r"[^\S\n]|[\u200b\ufeff]", " ", question)
    roundings = []
    for match in _ROUNDING.finditer(text):
        decimals = whole_number(match["count"]) if match["count"] else _PLACES[match["place"].lower()]
        roundings.append(Rounding(decimals, match.span()))
        text = blanked(text, match.span())
    if roundings:
        text = re.sub(r"(?i)(?:^|(?<=[.?] ))round(?= the )", "give ", text)  # "Round the larger root to ..."
        text = re.sub(r"(?i)\bround(?:ed|ing)?(?: off)?\b", lambda match: " " * len(match[0]), text)
    for span in list(instructions_in(text)):
        text = blanked(text, span)
    for pattern, plain in _RESPELT.items():
        for match in re.finditer(pattern, text):
            text = blanked(text, match.span(), match.expand(plain))
    if not re.search(r"\w", text):
        raise QuestionError("the question is empty", "empty_question")
    return Question(question, text, tuple(roundings))
