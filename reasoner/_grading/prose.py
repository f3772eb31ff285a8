"""What a response concludes when it marks no answer. This never looks at the key, so it cannot go hunting for it."""

import re
from collections.abc import Iterator

from reasoner._grading.responses import pieces, trimmed
from reasoner._terms.number_words import NUMBER_WORDS, ORDINALS, whole_number

_SENTENCE = re.compile(r"\n|(?<=[.!?])(?<!\bRs\.) (?=\(?[A-Z])|\.{3,} ")
_ASIDE = re.compile(
    r"(?:\(?(?:if|had|check|note|verify|verification|this follows)\b.*|\([A-Za-z]{2,} [^()]*\)\.?)", re.I | re.S
)
_THEREFORE = re.compile(
    r"\b(?i:so|thus|therefore|hence)\b,?|\bi\.e\.,?|⇒|∴|=>|\\(?:implies|Rightarrow)|(?<=[a-z]{2}): |; (?=[a-z]{2,} )"
    r"|, but(?= the (?:correct|right|actual) )"
)
_GROUND = re.compile(r"(?:since|because|as|after|by|from) .+, (?=(?:the|we|it|there|[a-z] ?=) )", re.I)
_REMARK = re.compile(
    r",? (?:because|bc|since|as required|as desired)\b.*|, as [a-z]{2}.*"
    r"|, (?:and )?not [^ ]+(?: [a-z]+)?$|, which matches\b.*"
    r"|(?<=[a-z]) \([\d.]+ [a-z]+\)$| \((?!unless|maybe|perhaps|possibly)(?:[A-Za-z]{4}|to )[^()]*\)"
    r"| is (?:the )?(?:correct|right)(?: answer| option| choice)?$"
)
_DOUBT = re.compile(
    r"\b(?:not|no|never|cannot|maybe|perhaps|might|could|either|if|unless|but|wrong|incorrect)\b"
    r"|\b(?:suppose|assume|try|doubt|unlikely|false|wrongly|mistaken(?:ly)?)\b|n['’]t\b|\(or\b|\?$",
    re.IGNORECASE,
)
_VERB = re.compile(
    r"\b(?:is|are|was|were|it['’]?s|that['’]s|equals|(?:would|will|must|should) be|we (?:get|have|find|obtain)|gives"
    r"|yields|leaves|measures|lies|(?:comes|simplifies|reduces|evaluates) to|factors as|I (?:choose|pick)"
    r"|(?:go|stay) with)\b:?",
    re.IGNORECASE,
)
_WORDS = re.compile(
    r"((?:(?<![\\\w'’])(?!(?:sqrt|cbrt|abs|pi|sin|cos|tan|log|ln|exp|xyz?|abc?)\b)"
    r"(?:[A-Za-z]{2,}|[AaI](?= [a-z]{3})|I(?=['’]))(?:['’/][a-z]+)?\b(?![\^(])[,.]? ?)+)"
)
# A value beside one of these is a bound, a part or a step, and so is not itself the result.
_QUALIFIES_NEXT = re.compile(
    r"\b(?:than|least|most|under|over|above|below|between|beyond|within|almost|nearly|up to|half|twice|double|triple"
    r"|times|minus|negative|plus|squared?|cubed?|root|step|by|from|of|add|subtract|multiply|divide|except|without)\W*$",
    re.IGNORECASE,
)
_QUALIFIES_LAST = re.compile(
    r"(?:\w+ )?(?:more|less|fewer|times|plus|minus|squared|cubed|factorial|dozens?|hundreds?|thousands?|[mb]illions?"
    rf"|lakhs?|crores?|half|halves|quarters?|(?:{'|'.join(ORDINALS[2:])})s?|or|and|to|out|over|under|above|below|short"
    r"|at least|at most|too)\b",
    re.IGNORECASE,
)
_CIRCUMSTANCE = re.compile(r"\b(?:in|at|for|on|per|after|when|every|each) $")
_PARTS = {"half": 2, "halve": 2, "quarter": 4} | {word: at for at, word in enumerate(ORDINALS[2:], 3)}
_SPELT = re.compile(rf"^(negative |minus )?({NUMBER_WORDS}|[\d.]+)(?:[ -]({'|'.join(_PARTS)})s?\b(?! [a-z]))?", re.I)


def conclusions(text: str) -> Iterator[str]:
    """Yield what the last clause says, ever more narrowly: all of it, what follows its verb, and its one value.

    >>> list(conclusions("We add them. So there are twelve apples left, because two were eaten."))
    ['there are twelve apples left', '12 apples left', '12']
    >>> list(conclusions("It is not 5")), list(conclusions("It is half of 5"))
    (['It is not 5'], ['It is half of 5', 'half of 5'])
    """
    if not (clause := _last_clause(text)):
        return
    yield clause
    if _DOUBT.search(clause) or len(parts := _VERB.split(clause)) > 2:
        return
    said = re.sub(r"^(?:an?|in the|in|exactly) (?=[A-Za-z]{3})", "", trimmed(parts[-1]))
    yield (said := in_digits(said))
    if value := _only_value(said):
        yield value
        # The end of a calculation is its result, but the right side of "2x = 14" is not.
        *steps, result = pieces(value, "=")
        if steps and not (len(steps) == 1 and re.search(r"(?<![A-Za-z\\])[a-z](?![A-Za-z])", steps[0])):
            yield result


def in_digits(text: str) -> str:
    """Return the text with a number that it starts with, and any "percent", in figures.

    >>> in_digits("negative four"), in_digits("three eighths"), in_digits("25 per cent")
    ('-4', '3/8', '25%')
    """

    def figures(spelt: re.Match[str]) -> str:
        number = spelt[2] if not spelt[2][0].isalpha() else whole_number(spelt[2])
        return f"{'-' if spelt[1] else ''}{number}{f'/{_PARTS[spelt[3].lower()]}' if spelt[3] else ''}"

    return re.sub(r" per ?cent\b", "%", _SPELT.sub(figures, text))


def _last_clause(text: str) -> str | None:
    """Return the last clause that is no aside, without the reasons given for it."""
    sentences = [one.strip() for one in _SENTENCE.split(text) if one.strip()]
    while len(sentences) > 1 and _ASIDE.fullmatch(sentences[-1]):
        sentences.pop()
    *_, before, last = ["", "", *(one for sentence in sentences for one in _THEREFORE.split(sentence) if one.strip())]
    # A line under one that is only a value is a second answer, not a conclusion.
    if re.fullmatch(r"(?:[a-z] ?= ?)?[-\d./ ]+", before) and before in sentences:
        return None
    if before.strip() and before not in sentences and re.match(r"\W*(?:if|suppose|assume)\b", before, re.I):
        return None
    ground = _GROUND.match(last := trimmed(last))
    return trimmed(_REMARK.sub("", last[ground.end() if ground else 0 :]))


def _only_value(clause: str) -> str | None:
    """Return the clause's one number or formula, others that only say when or where aside."""
    parts = _WORDS.split(re.sub(r"[₹€£]|/-$", "", clause))
    values: list[tuple[str, str, str]] = []
    for before, formula, after in zip(["", *parts[1::2]], parts[::2], [*parts[1::2], ""], strict=True):
        if re.search(r"[\dπ]|\\pi", formula) and not (values and _CIRCUMSTANCE.search(before)):
            values.append((before, formula.strip(" ,.!:"), after))
    if len(values) != 1:
        return None
    before, formula, after = values[0]
    return None if _QUALIFIES_NEXT.search(before) or _QUALIFIES_LAST.match(after) else formula
