"""What a question says and asks about a row of digits."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from itertools import pairwise

import attrs

from reasoner._runtime.errors import QuestionError, Span
from reasoner._terms import Term, build
from reasoner.adapters.english.numbers import ORDINALS, WHOLE_NUMBER, whole_number
from reasoner.adapters.english.phrases import Phrases
from reasoner.adapters.english.question import Question

Digits = Sequence[Term]
Quantity = Callable[[Digits], Term]

_PLACES = {word: at for at, word in enumerate(ORDINALS)} | {"last": -1, "final": -1, "leftmost": 0, "rightmost": -1}
_WRITTEN = r"(?:(?:hand-?)?written |printed )?"
# Fewer number words than elsewhere: all of them would make every pattern slow to compile.
_COUNT = r"(?:\d{1,3}|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_PLURAL = rf"{_WRITTEN}(?:digits|numerals|numbers)"
_THE_DIGITS = rf"(?:them(?: all)?|(?:all )?(?:of )?(?:the |these |those |its |their )?(?:{_COUNT} )?{_PLURAL})"
_WHERE = r"(?: (?:shown|written|above|below|here|(?:in|on) (?:the|this) (?:image|picture|strip|row|scan|number)))*"
_OF_THEM = rf"(?: of {_THE_DIGITS})?{_WHERE}"


def _as_number(digits: Digits) -> Term:
    return build.add(*(10**place * digit for place, digit in enumerate(reversed(digits))))


def _total(digits: Digits) -> Term:
    return build.add(*digits)


def _product(digits: Digits) -> Term:
    return build.mul(*digits)


def _only(digits: Digits) -> Term:
    if len(digits) > 1:
        raise QuestionError(f"the question asks for one digit, but {len(digits)} were read", "no_such_digit")
    return digits[0]


def _how_many(test: Callable[[Term], Term]) -> Quantity:
    return lambda digits: build.count(*map(test, digits))


def _counted(kind: str) -> str:
    return rf"(?:how many|number of) (?:{kind} digits|(?:of the )?digits{_WHERE} are {kind}){_WHERE}"


def _parity(remainder: int) -> Callable[[Term], Term]:
    return lambda value: build.eq(build.mod(value, 2), remainder)


def _extreme(words: str) -> str:
    return rf"(?:{words})(?: digit| of {_THE_DIGITS}){_WHERE}"


_LISTING = rf"(?:(?:what|which) (?:are the )?|read (?:out )?the |list the ){_WRITTEN}digits{_WHERE}"
# Longer phrases come before those that they contain.
_QUANTITIES: list[tuple[str, str, Quantity]] = [
    ("count", _counted("even"), _how_many(_parity(0))),
    ("count", _counted("odd"), _how_many(_parity(1))),
    *(("count", rf"(?:how many|number of) {one}'?s{_WHERE}", _how_many(partial(build.eq, one))) for one in range(10)),
    ("count", rf"(?:how many|number of) {_WRITTEN}digits{_WHERE}", lambda digits: build.number(len(digits))),
    ("sum", rf"(?:add|sum|total)(?: up)? {_THE_DIGITS}{_WHERE}(?: up| together)?", _total),
    ("sum", rf"(?:{_THE_DIGITS}{_WHERE}|they) (?:adds? up|add|sum(?: up)?|total)", _total),
    ("sum", rf"(?:digit )?(?:sum(?: total)?|total(?: sum)?){_OF_THEM}", _total),
    ("product", rf"multiply {_THE_DIGITS}{_WHERE}(?: together)?", _product),
    ("product", rf"(?:{_THE_DIGITS}{_WHERE}|they) multiply", _product),
    ("product", rf"(?:digit )?product{_OF_THEM}", _product),
    ("extreme", _extreme("largest|greatest|biggest|highest|maximum"), lambda digits: build.greatest(*digits)),
    ("extreme", _extreme("smallest|least|lowest|minimum"), lambda digits: build.least(*digits)),
    ("reading", _LISTING, lambda digits: build.tuple_of(*digits)),
    ("reading", rf"(?:what|which) {_WRITTEN}digit{_WHERE}", _only),
    ("number", rf"{_WRITTEN}number{_WHERE}", _as_number),
]
_NTH = rf"(?P<place>{'|'.join(_PLACES)}|[1-9]\d?(?:st|nd|rd|th)) digit(?: from the (?P<side>left|right))?{_WHERE}"
_TESTS: dict[str, Callable[[Term, int], Term]] = {
    "(?:greater|more|larger|bigger) than|above|over": lambda value, bound: build.lt(bound, value),
    "(?:less|smaller) than|below|under": build.lt,
    "at least": lambda value, bound: build.le(bound, value),
    "at most": build.le,
    "divisible by|a multiple of": lambda value, divisor: build.eq(build.mod(value, divisor), 0),
    "equal to|exactly|": build.eq,
}
_HOW = "|".join(_TESTS).rstrip("|")
_TEST = rf"(?P<no>not )?(?:(?P<parity>even|odd)|(?:(?P<how>{_HOW}) )?(?P<bound>{WHOLE_NUMBER})(?![.,]?\d))"
_VERB = r"(?: (?:is|was|equals|must be|comes to|is known to be|to) |\s*[=:]\s*)"
_BETWEEN_CLAUSES = re.compile(r"[,.;:?!\n]|\b(?:and|if|given|when|knowing)\b", re.IGNORECASE)
_ALSO_HARMLESS = frozenset(
    {
        "if",
        "when",
        "then",
        "their",
        "written",
        "handwritten",
        "row",
        "strip",
        "scan",
        "know",
        "knowing",
        "suppose",
        "value",
    }
)


@attrs.frozen
class Clause:
    family: str
    term: Quantity
    span: Span
    is_asked: bool


@attrs.frozen
class Wording:
    """`counts` is each number of digits that the words mention, with where they do."""

    clauses: tuple[Clause, ...]
    counts: tuple[tuple[int, Span], ...]


def _tested(quantity: Quantity, match: re.Match[str]) -> Quantity:
    def condition(digits: Digits) -> Term:
        if match["parity"]:
            holds = _parity(int(match["parity"].lower() == "odd"))(quantity(digits))
        else:
            how = " ".join((match["how"] or "").lower().split())
            test = next(test for words, test in _TESTS.items() if re.fullmatch(words, how))
            holds = test(quantity(digits), whole_number(match["bound"]))
        return build.negate(holds) if match["no"] else holds

    return condition


def _nth(question: Question, match: re.Match[str]) -> Quantity:
    word = match["place"].lower()
    at = _PLACES[word] if word in _PLACES else int(word[:-2]) - 1

    def digit(digits: Digits) -> Term:
        if at >= len(digits):
            raise question.error(f"{len(digits)} digits were read, so there is no", match.span(), "no_such_digit")
        return digits[~at if (match["side"] or "").lower() == "right" else at]

    return digit


def understood(question: Question) -> Wording:
    phrases, clauses = Phrases(question), []
    for family, words, known in [("digit", _NTH, None), *_QUANTITIES]:
        if not copy(phrases).take(words):
            continue
        forms = {
            rf"(?:is|do|does) (?:the |their )?{words}(?: to| equal)? {_TEST}": True,
            rf"{words}{_VERB}{_TEST}": False,
        }
        for pattern, is_asked in ({} if family == "reading" else forms).items():
            for match in phrases.take(pattern):
                clauses.append(Clause(family, _tested(known or _nth(question, match), match), match.span(), is_asked))
        clauses += [Clause(family, known or _nth(question, match), match.span(), True) for match in phrases.take(words)]
    clauses.sort(key=lambda clause: clause.span)
    phrases.take(_THE_DIGITS)
    phrases.finish(_ALSO_HARMLESS)
    for before, after in pairwise(clauses):
        # "The first digit of the sum" is neither of its parts.
        if not _BETWEEN_CLAUSES.search(question.text[before.span[1] : after.span[0]]):
            raise question.error("cannot understand", (before.span[0], after.span[1]))
    for clause in clauses:
        # Nor is a total of something else the total of the digits.
        if re.match(r"\s+of\b", phrases.left[clause.span[1] :], re.IGNORECASE):
            raise question.error("cannot understand what follows", clause.span)
    if not any(clause.is_asked for clause in clauses):
        raise question.error("nothing is asked about the digits in", (0, len(question.text)), "no_query")
    counted = Phrases(question).take(rf"({_COUNT}) {_PLURAL}")
    return Wording(tuple(clauses), tuple((whole_number(match[1]), match.span()) for match in counted))
