"""A question, with its answer-format instructions set aside."""

from __future__ import annotations

import re

import attrs

from reasoner._runtime.errors import QuestionError, Span, quoted
from reasoner.adapters.english.numbers import NUMBER_WORDS, whole_number
from reasoner.facts import Source

MAX_QUESTION_LENGTH = 10_000

_START = r"(?:^|(?<=[.?!\n:])|(?<=  ))[ \t]*"
_END = r"[ \t]*(?:[.!]|$|(?=\n))"
_ANSWER = r"(?:(?:your|the|each) )?(?:final )?(?:answers?|results?|response)"
# What may follow "answer with": forms of an answer, never its content.
_FORM_WORD = (
    r"(?:a|an|the|only|just|one|single|both|plain|exact|final|requested|correct|matching|capital|uppercase|upper|case"
    r"|option(?:'s)?|choice|choices|from|given|directly|letters?|labels?|words?|phrase|numbers?|numeric|numerical"
    r"|integer|values?|count|yes|no|or|as|of|to|in|format|json|object|and|nothing|else|candidate|point|selected|chosen"
    r"|ordered|pair|fraction|simplest|form|simplified|digits?|answer|\(x, ?y\))"
)
_FORM = rf"{_FORM_WORD}(?:[ ,/-]+{_FORM_WORD})*"
_BOXED = r"\$?\\+boxed\s*\{[^{}]{0,20}\}\$?"
_INSTRUCTIONS = re.compile(
    "|".join(
        (
            r"</?(?:image|img)[ _]?\d*>",
            r"Example(?: JSON| output| response| answer)?:\s*(?:```(?:json)?\s*)?\"?\{.*\}\"?(?:\s*```)?",
            rf"{_START}(?:(?:Required|Final) )?(?:Answer|Output|Response) (?:field|format):[^\n]*",
            rf"{_START}Format for the \"answer\" field:[^\n]*",
            rf"{_START}(?:use|return|output) (?:only )?(?:a |valid )*JSON\b[^\n\d]*?{_END}",
            rf"(?:{_START}|,? and )(?:please )?(?:put|place|write|give|enclose|wrap|provide|return) (?:{_ANSWER}|it)"
            rf" (?:in|within|inside|as|using) (?:a )?(?:{_BOXED}|<answer>[ .]*</answer>(?: tags)?){_END}",
            rf"{_START}(?:please |let'?s )?(?:think|reason|solve (?:it|this))(?: about it)?"
            rf" step[ -]by[ -]step(?:{_END}|(?=,? and))",
            rf"{_START}(?:please )?(?:answer|respond|reply)(?: the question)?(?: with| using| in| as)? {_FORM}{_END}",
            rf"{_START}(?:please )?(?:give|write|express|state|provide|report|return|leave) {_ANSWER}"
            rf" (?:as|in) {_FORM}{_END}",
            rf"{_START}(?:please )?(?:return|output) (?:only|just) {_FORM}{_END}",
            rf"{_START}(?:please )?(?:show|explain|justify) (?:all )?your"
            rf" (?:work|working|reasoning|steps|answer){_END}",
            r"^\s*(?:question|problem|q)\s*\d*\s*:",
            r"\banswer\s*:\s*\Z",
        )
    ),
    re.IGNORECASE,
)
_PLACES = {
    "thousandth": 3, "hundredth": 2, "tenth": 1, "integer": 0, "whole number": 0, "whole unit": 0, "unit": 0,
    "square unit": 0, "ten": -1, "hundred": -2, "thousand": -3,
}  # fmt: skip
_ROUNDING = re.compile(
    rf"(?:\b(?:(?:round(?:ed|ing)?|give|express|write|state|approximate)"
    rf"(?: (?:off|it|this|{_ANSWER}))*|correct|accurate) )?"
    rf"\b(?:(?:to|with) (?:exactly )?(?P<count>\d{{1,2}}|{NUMBER_WORDS})[ -]?"
    r"(?:decimal (?:places?|digits?)|decimals?\b|d\.p\.|dp\b|(?:places?|digits?) after the decimal(?: point)?)"
    rf"|to (?:the )?nearest (?P<place>{'|'.join(_PLACES)})s?\b(?: place)?)"
    r"(?:,? (?:if|when|where) (?:necessary|needed))?",
    re.IGNORECASE,
)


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


def blanked(text: str, span: Span) -> str:
    return text[: span[0]] + " " * (span[1] - span[0]) + text[span[1] :]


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
    text = _INSTRUCTIONS.sub(lambda match: " " * len(match[0]), text)
    if not re.search(r"\w", text):
        raise QuestionError("the question is empty", "empty_question")
    return Question(question, text, tuple(roundings))
