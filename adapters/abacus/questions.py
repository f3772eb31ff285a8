"""What a question about an abacus asks, and what it says of the picture."""

from __future__ import annotations

import re
from fractions import Fraction

import attrs

from reasoner._runtime.errors import QuestionError, Span
from reasoner.adapters.english.numbers import NUMBER_WORDS, ORDINALS, WHOLE_NUMBER, whole_number
from reasoner.adapters.english.phrases import Phrases
from reasoner.adapters.english.question import Question

MIDDLE = Fraction(1, 2)  # as a position
_NUMBER = rf"(?:\d{{1,40}}\.\d{{1,40}}|{WHOLE_NUMBER})"
_COUNT = rf"(?P<count>\d{{1,3}}|{NUMBER_WORDS})"
_ROD = r"(?:column|rod|wire|place|position)"
_ABACUS = r"(?:abacus(?:es)?|abaci|sorobans?|suan\s?pans?|(?:counting )?frames?)"
_CARD = rf"(?:options?|cards?|boards?|choices?|panels?|{_ABACUS})"
_BEAM = r"(?:the )?(?:(?:cent(?:er|re|ral)|middle|horizontal|reckoning|dividing) )*(?:bar|beam|crossbar|divider)"
_LOOKS = (
    r"(?:label+ed|lettered|wood(?:en)?|framed|worksheet|clean|style|numeric(?:al)?|answer|candidate|possible|printed"
    r"|different|small|large|japanese|chinese|multiple|visual)"
)
_PLACE_WORDS: dict[str, Fraction | int] = {
    "thousandth": Fraction(1, 1000), "hundredth": Fraction(1, 100), "tenth": Fraction(1, 10), "one": 1, "unit": 1,
    "ten": 10, "hundred": 100, "thousand": 1000, "ten thousand": 10**4, "hundred thousand": 10**5, "million": 10**6,
}  # fmt: skip
_PLACE_WORD = rf"(?:{'|'.join(sorted(_PLACE_WORDS, key=len, reverse=True)).replace(' ', '[ -]')})s"
_OPTION_WORDS = r"\b(?:option|choice|card|letter|following|select|choose|pick)"
_ASKING_WORDS = r"\b(?:number|value|digit|read|show|display|represent|integer)"
_OTHER_SUBJECTS = re.compile(
    rf"\b(?:(?:number|total) of (?:the )?(?:beads|{_ROD}s|cards|options|boards|frames)"
    rf"|(?:which|what) (?:{_ROD}|bead|label|style)s?\b|place[ -]value(?= of)"
    rf"|(?:value|digit|number)s? (?:\w+ ){{0,2}}each \w+|total (?:value )?of the {_CARD}s\b)",
    re.IGNORECASE,
)
_HARMLESS = frozenset(
    """abacus abacuses abaci soroban sorobans suanpan suanpans counting frame frames display panel panels board boards
    card cards option options choice choices letter label labels labeled labelled lettered wood wooden framed worksheet
    clean style numeric numerical japanese chinese traditional rule rules bead beads column columns rod rods each
    number value total represent represents represented representing displaying match matches matching equal equals
    correct correctly gives select choose pick set setting reading reads indicated indicates encoded encodes whose as
    exactly target place values digit under beneath full whole integer currently among them corresponds
    corresponding printed listed being includes presents having return encode encoding express expresses expressed
    depict indicate illustrates denote denotes form forms formed arrangement configuration position positions
    positioned arranged locate pattern specified requested desired decimal overall entire current single""".split()  # noqa: SIM905
)


@attrs.frozen
class Stated:
    """A number in the question, with the characters that gave it."""

    value: Fraction
    span: Span


@attrs.frozen(kw_only=True)
class Request:
    """`place` names a rod by its value, and `position` by its index from the left (negative: from the right)."""

    question: Question
    target: Stated | None
    place: Stated | None
    position: Stated | None
    card: re.Match[str] | None
    wants_option: bool
    names_options: bool
    wants_truth: bool
    option_count: Stated | None
    rod_count: Stated | None
    places: tuple[Stated, ...]
    upper_worth: int


def is_understood(question: Question) -> bool:
    try:
        request_in(question)
    except QuestionError:
        return False
    return True


def request_in(question: Question) -> Request:
    phrases = Phrases(question)
    upper_worth = _rules(phrases)
    places = _listed_places(phrases)
    phrases.take(rf"{_ROD}s? from left to right|from left to right|in (?:row|reading) order")
    phrases.take(r"(?-i:[A-Z])\s*(?:to|through|-|–)\s*(?-i:[A-Z])")
    phrases.take(r"(?-i:[A-Z])(?:, (?-i:[A-Z]))+(?:,? (?:and|or) (?-i:[A-Z]))?")
    phrases.take(r"(?:exactly|only) one(?= of| option| card| board| abacus)|adds? up to|bounding box|how much(?= does)")
    phrases.take(r"(?<=value\sof\sthe\s)(?:active|counted)(?= beads)")
    place, position = _place(phrases), _position(phrases)
    rod_count = _single(phrases, rf"{_COUNT}[ -](?:{_ROD}s?|digit)", "count")
    plural = r"(?:options|cards|boards|choices|panels|abacuses|abaci|sorobans|suanpans|frames)"
    described = rf"{_COUNT}(?:[ ,-]+(?:{_LOOKS}|{_CARD}))*?[ ,-]+{plural}"
    option_count = _single(phrases, described, "count")
    cards = phrases.take(rf"{_CARD} (?:label+ed )?\(?(?P<label>(?-i:[A-Z]))\)?")
    wants_option = phrases.take(
        rf"(?:which|(?:what|whose)(?= (?:option|choice|card|letter))|select|choose|pick"
        rf"|(?:find|identify)(?= the (?:\w+ )?{_CARD}))"
        r"(?: one)?(?!\s+(?:number|value|digit))"
    )
    wants_truth = bool(re.search(r"(?:^|[.?!]\s)\s*(?:does|is|do)\b", question.text, re.IGNORECASE))
    target = _single(phrases, rf"(?P<number>{_NUMBER})", "number")
    phrases.finish(_HARMLESS)
    whole = 0, len(question.text)
    if len(cards) > 1 or (place and position):
        raise question.error("only one card and one rod can be asked about in", whole)
    _check_subject(question, is_about_a_rod=bool(place or position), is_open=not (target or wants_option))
    if wants_truth and not target:
        raise question.error("cannot tell which number to compare with in", whole)
    return Request(
        question=question,
        target=target,
        place=place,
        position=position,
        card=next(iter(cards), None),
        wants_option=bool(wants_option),
        names_options=bool(option_count or re.search(_OPTION_WORDS, question.text, re.IGNORECASE)),
        wants_truth=wants_truth,
        option_count=option_count,
        rod_count=rod_count,
        places=places,
        upper_worth=upper_worth,
    )


def _check_subject(question: Question, *, is_about_a_rod: bool, is_open: bool) -> None:
    """Harmless words can still add up to a question about something else than a number or a digit."""
    if other := _OTHER_SUBJECTS.search(question.text):
        raise question.error("only an abacus's number or one rod's digit can be asked for, not", other.span())
    digit = re.search(r"(?<![\w-])digit\b", question.text, re.IGNORECASE)
    if digit and not is_about_a_rod:
        raise question.error("cannot tell which rod is meant by", digit.span())
    worth = re.search(rf"(?<!place.)\bvalue\b[^.?]*?\b{_ROD}\b", question.text, re.IGNORECASE)
    if worth and is_about_a_rod and not digit:
        raise question.error("say whether the digit is meant, or the digit times its place, in", worth.span())
    if is_open and not re.search(_ASKING_WORDS, question.text, re.IGNORECASE):
        raise question.error("cannot tell what is asked in", (0, len(question.text)))


def _value(text: str) -> Fraction:
    return Fraction(text) if "." in text else Fraction(whole_number(text))


def _single(phrases: Phrases, pattern: str, group: str) -> Stated | None:
    return _only(phrases, [Stated(_value(match[group]), match.span()) for match in phrases.take(pattern)])


def _only(phrases: Phrases, found: list[Stated]) -> Stated | None:
    for other in found[1:]:
        if other.value != found[0].value:
            raise phrases.question.error("cannot understand the second number in", other.span)
    return next(iter(found), None)


def _rules(phrases: Phrases) -> int:
    """Take the usual statement of how an abacus is read, and give an upper bead's worth."""
    is_worth = r"(?:counts?(?: as| for)?|(?:is|are) worth|worth|represents?|equals?|adds?)"
    worth = rf"{is_worth} (?P<worth>{WHOLE_NUMBER})(?: each)?"
    worths = {}
    for deck, names in (("upper", "upper|top|heaven"), ("lower", "lower|bottom|earth")):
        beads = rf"(?:(?:one|two|four|five) )?(?:active )?(?:{names}) beads?"
        worths[deck] = _single(phrases, rf"{beads} (?:each )?{worth}", "worth")
    if worths["lower"] and worths["lower"].value != 1:
        raise phrases.question.error("a lower bead must be worth 1, not as in", worths["lower"].span)
    moved = rf"(?:(?:moved|pushed|slid) )?(?:towards?|to|against|touching|next to) {_BEAM}"
    counts = r"(?:(?:is|are) (?:active|counted)|counts?)"
    phrases.take(rf"(?:only )?beads? (?:(?:that|which) (?:is|are) )?{moved} {counts}")
    phrases.take(rf"beads? {counts} (?:only )?(?:when|if) (?:(?:it is|they are) )?{moved}")
    return int(worths["upper"].value) if worths["upper"] else 5


def _listed_places(phrases: Phrases) -> tuple[Stated, ...]:
    lead = rf"(?:place[ -]values?(?: labels)?|labels|{_ROD}s)(?: (?:are|of|for|label+ed|marked|worth))*:?\s*\(?"
    item = rf"(?:[01][\d.]*(?:,000)*(?<!\.)|{_PLACE_WORD})"
    lists = phrases.take(rf"{lead}(?P<list>{item}(?:(?:,? and |,\s*|\s*/\s*){item})+)")
    return tuple(
        Stated(_place_value(item_match[0]), match.span())
        for match in lists
        for item_match in re.finditer(item, match["list"], re.IGNORECASE)
    )


def _place_value(text: str) -> Fraction:
    words = " ".join(text.lower().replace("-", " ").split()).removesuffix("s")
    if words in _PLACE_WORDS:
        return Fraction(_PLACE_WORDS[words])
    return Fraction(words.replace(",", "")) if re.fullmatch(r"[\d,]+(?:\.\d+)?", words) else Fraction(0)


def _place(phrases: Phrases) -> Stated | None:
    power = r"(?:10{0,30}|10{0,2}(?:,000)+|0\.0{0,30}1)"
    matches = [
        *phrases.take(
            rf"{_ROD} (?:label+ed|marked|for|worth|with (?:the )?(?:label|place[ -]value))"
            rf" [\"“']?(?P<place>{_NUMBER}|{_PLACE_WORD})"
        ),
        *phrases.take(rf"(?P<place>{_PLACE_WORD}|{power}s|(?<=the\s){power})'?[ -](?:{_ROD}|digit)"),
    ]
    values = [
        _value(text) if re.fullmatch(_NUMBER, text := match["place"], re.IGNORECASE) else _place_value(text)
        for match in matches
    ]
    return _only(phrases, [Stated(value, match.span()) for value, match in zip(values, matches, strict=True)])


def _position(phrases: Phrases) -> Stated | None:
    found = [
        Stated(Fraction(0 if match["side"].lower() == "left" else -1), match.span())
        for match in phrases.take(rf"(?P<side>left|right)(?:[ -]?most|[ -]hand)? (?:{_ROD}|digit)")
    ]
    found += [Stated(Fraction(-1), match.span()) for match in phrases.take(rf"last (?:{_ROD}|digit)")]
    for match in phrases.take(rf"(?P<nth>{'|'.join(ORDINALS)}) (?:{_ROD}|digit) from (?:the )?(?P<side>left|right)"):
        index = ORDINALS.index(match["nth"].lower())
        found.append(Stated(Fraction(index if match["side"].lower() == "left" else -1 - index), match.span()))
    found += [Stated(MIDDLE, match.span()) for match in phrases.take(rf"(?:middle|cent(?:er|re|ral)) (?:{_ROD}|digit)")]
    return _only(phrases, found)
