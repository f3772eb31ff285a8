"""English about a maze: what it states and asks, and which cells it takes for start and goal."""

from __future__ import annotations

import re
from fractions import Fraction

import attrs

from reasoner._runtime.errors import QuestionError, Span
from reasoner.adapters.english.numbers import WHOLE_NUMBER, whole_number
from reasoner.adapters.english.phrases import Phrases
from reasoner.adapters.english.question import Question, blanked
from reasoner.facts import Cell, Connected, Estimate, Fact, Relation, Value
from reasoner.facts.cells import CONNECTED, Loss

# A grid in the question: rows with gaps between their cells, or runs of cells one after another.
_GRID = re.compile(
    r"(?:^ *[ST.#?](?: [ST.#?])+ *(?:\n|$))+|(?<![\w.#?])[ST.#?]{2,}(?:(?: *\n *| ?/ ?)[ST.#?]{2,})*(?![\w.#?])",
    re.MULTILINE,
)

_CELLS = r"(?:cells?|squares?|tiles?|pixels?)"
_GREY = r"gr[ae]y"
_PAIR = r"(?:[(\[]\s*\d{1,7}\s*,\s*\d{1,7}\s*[)\]]|row \d{1,7}(?:,| and)? col(?:umn)? \d{1,7})"
_CORNER = r"(?:top|upper|bottom|lower)[\s-](?:left|right)"
_COLOUR = r"(?:red|green|blue|yellow|orange|purple)"
_START, _GOAL = r"(?:start(?:ing)?|entrance|source|robot)", r"(?:goal|target|exit|end|finish|destination)"
_SPOT = rf"(?:the )?(?:(?:{_CELLS} (?:at |in )?)?{_PAIR}|{_CORNER}(?: corner| {_CELLS})?|{_COLOUR} (?:{_CELLS}|one))"
_ROLE = rf"(?: point| position| {_CELLS})?"
_PLACE = rf"(?:{_SPOT}|(?:the )?{_START}{_ROLE}(?: S\b)?|(?:the )?{_GOAL}{_ROLE}(?: T\b)?|[ST]\b)"

_OPEN = r"(?:open|free|empty|passable|walkable|clear)"
_WALL = rf"(?:(?:blocked|occupied|wall|obstacle) {_CELLS}|walls?|obstacles?|blocked|occupied)"
_UNSEEN = r"(?:unknown|unseen|hidden|unexplored|unobserved)"
_ROUTE = r"(?:path|route|way)"
_MAZE = r"(?:(?:the|this) )?(?:(?:true|whole|real) )?(?:maze|grid|map)"
_COUNT = r"(?:how many|(?:total )?(?:number|count) of|count(?: the number of| the)?)"
_MEANS = r"(?:\s*[=:]\s*| (?:is|are|means?|marks?|denotes?|represents?|stands? for|for) | )(?:an? |the )?"
_QUOTE = r"[\"'`‘’“”]?"
_LEGEND = {
    rf"white(?: {_CELLS})?|{_QUOTE}\.{_QUOTE}": rf"{_OPEN}(?: {_CELLS}| space)?",
    rf"black(?: {_CELLS})?|{_QUOTE}#{_QUOTE}": _WALL,
    rf"{_GREY}(?: {_CELLS})?|{_QUOTE}\?{_QUOTE}": rf"{_UNSEEN}(?: {_CELLS}| space)?",
    rf"{_QUOTE}S{_QUOTE}": _START + _ROLE,
    rf"{_QUOTE}T{_QUOTE}": _GOAL + _ROLE,
}
_CONVENTIONS = (
    r"(?:four|4)[\s-](?:connected|connectivity|neighbou?rs?)",
    r"(?:mov(?:es?|ing)|steps?)(?: are| go| is)?(?: only)? up,? down,? left,? (?:and|or) right",
    r"no diagonal (?:moves|steps)",
    r"(?:positions|cells|coordinates) are (?:given as )?\(row, col(?:umn)?\)",
    r"(?:count(?:ing|ed)|numbered|indexed) from (?:0|zero)|(?:0|zero)[\s-](?:based|indexed)",
)
_THINGS = {
    "obstacles": _WALL,
    "components": rf"(?:(?:connected|separate|distinct|{_OPEN}) )*(?:components?|regions?|areas)"
    rf"(?: of {_OPEN} (?:{_CELLS}|space))?",
    "reachable": rf"(?:reachable (?:{_OPEN} )?{_CELLS}|(?:{_OPEN} )?{_CELLS} (?:that )?"
    r"(?:(?:are )?(?:reachable|accessible)|can be reached|can (?:you|one|we|it) reach))",
}
_SHORTEST = rf"(?:the )?shortest (?:S[-–]T )?(?:{_ROUTE}|distance)"
_PATH = (
    rf"(?:(?:the )?(?:length of|number of (?:steps|moves) (?:of|in|on|along)) )?{_SHORTEST}(?:(?:'s)? length)?"
    r"|(?:the )?(?:fewest|(?:minimum|least|smallest|fewest) number of) (?:steps|moves)"
)
_NEEDED = r"(?: (?:are |is )?(?:needed|required)| does it take)?(?: to (?:get|go|walk|move))?"
_COMPARISONS = {
    "at most": "<=", "no more than": "<=", "no longer than": "<=", "at least": ">=", "no fewer than": ">=",
    "no less than": ">=", "fewer than": "<", "less than": "<", "shorter than": "<", "under": "<", "more than": ">",
    "longer than": ">", "greater than": ">", "over": ">", "exactly": "=",
}  # fmt: skip
_AMOUNT = rf"(?:(?P<sign>{'|'.join(_COMPARISONS)}) )?(?P<number>{WHOLE_NUMBER})"
_STEPS = r"(?: steps?| moves?)?(?: long)?"
_ENDS = rf"(?P<one>{_PLACE}) and (?P<other>{_PLACE})"
# Each claim about a maze: as a statement, and as a question.
_CLAIMS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "path": (
        (rf"(?:{_PATH}) (?:is|has|takes)(?: length)? {_AMOUNT}{_STEPS}",),
        (rf"(?:is|does) (?:{_PATH})(?: take| have)? {_AMOUNT}{_STEPS}",),
    ),
    **{
        name: (
            (
                rf"(?:there (?:are|is)|(?:{_MAZE}|it) (?:has|contains)) {_AMOUNT} {thing}",
                rf"the number of {thing} is {_AMOUNT}",
            ),
            (rf"(?:(?:are|is) there|does (?:{_MAZE}|it) (?:have|contain)) {_AMOUNT} {thing}",),
        )
        for name, thing in _THINGS.items()
    },
    CONNECTED: (
        (
            rf"(?:{_ENDS}|they) are (?:known to be )?(?:connected|joined)",
            rf"there (?:is|exists) (?:a|some) {_ROUTE}|an? {_ROUTE}(?: is known to)? exists?",
            rf"(?:{_MAZE}|it) is solvable",
            rf"(?P<goal>{_PLACE}) (?:is reachable|can be reached)",
        ),
        (
            rf"are (?:{_ENDS}|they) (?:connected|joined)",
            rf"is there (?:a|any) {_ROUTE}|does an? {_ROUTE} exist|is (?:{_MAZE}|it) solvable",
            rf"(?:is|can) (?P<goal>{_PLACE}) (?:reachable|be reached)",
            rf"can (?:you|one|we|(?P<start>{_PLACE})) reach (?P<goal>{_PLACE})",
        ),
    ),
}
_ASKED = {
    "path": rf"(?:how long is |how many (?:steps|moves)(?: long)? (?:is|are(?: there)? (?:in|on)|does) )?(?:{_PATH})"
    rf"(?: take| have)?{_NEEDED}(?:,? in steps)?|how many (?:steps|moves){_NEEDED}",
    **{name: rf"{_COUNT} {thing}" for name, thing in _THINGS.items()},
}
_PROBABILITY = r"(?:(?:probability|chances?|likelihood)(?: that)?|how likely is it that) "
_LOSSES: dict[Loss, str] = {
    "percentage": r"(?:minimi[sz](?:e|ing) |under )(?:the )?(?:mean )?(?:absolute )?(?:percentage|relative) error",
    "absolute": r"median|(?:minimi[sz](?:e|ing) |under )(?:the )?(?:mean )?absolute error",
    "squared": r"(?:minimi[sz](?:e|ing) |under )(?:the )?(?:mean )?squared error|expected|(?:on )?average|mean",
}
_FILLER = frozenset(
    """maze grid map occupancy robot true real estimate predict suppose assume assuming know known total altogether
    where also then consider""".split()  # noqa: SIM905
)


@attrs.frozen
class Place:
    """Words that name a cell."""

    words: str
    span: Span

    def cell(self, shape: tuple[int, ...]) -> tuple[int, int] | None:
        """Where it is, if the words alone say."""
        if numbers := re.findall(r"\d+", self.words):
            return int(numbers[0]), int(numbers[1])
        if not re.search(_CORNER, self.words):
            return None
        return (shape[0] - 1) * bool(re.search("bottom|lower", self.words)), (shape[1] - 1) * ("right" in self.words)

    @property
    def name(self) -> str:
        """A colour, "start" or "goal"."""
        if colour := re.search(rf"\b{_COLOUR}", self.words):
            return colour[0]
        return "start" if re.search(rf"{_START}|^s$", self.words) else "goal"


def grid_in(question: Question) -> re.Match[str] | None:
    """The longest run of cells that can hardly be punctuation or a heading's marks."""

    def is_grid(run: str) -> bool:
        marks = set(run) & set("ST.#?")
        return len(marks) > 1 and (marks >= set("ST") or re.search("[\n/]", run.strip()) is not None)

    return max(
        (run for run in _GRID.finditer(question.text) if is_grid(run[0])), key=lambda run: len(run[0]), default=None
    )


class Reading:
    """`named` has the cells called start and goal; `used` those that routes run from and to; `either` both ends."""

    def __init__(self, question: Question, grid_span: Span | None) -> None:
        self._question, self._phrases = question, Phrases(question)
        if grid_span:
            self._phrases.left = blanked(self._phrases.left, grid_span)
        self.named: dict[str, list[Place]] = {"start": [], "goal": []}
        self.used: dict[str, list[Place]] = {"start": [], "goal": []}
        self.either: list[tuple[Place, Place]] = []
        self.stated: list[Fact] = []
        self.quantities: set[str] = set()
        self._asked: list[tuple[Span, str, bool]] = []

        self.chance = self._take_chance()
        self._take_places()
        for symbol, meaning in _LEGEND.items():
            self._phrases.take(rf"(?:{symbol}){_MEANS}{meaning}")
        for convention in _CONVENTIONS:
            self._phrases.take(convention)
        self.shape = self._take_shape()
        self._take_claims()
        for name, pattern in _ASKED.items():
            self._asked += [(match.span(), name, False) for match in self._taken(pattern, name)]
        self.queries = self._queries()
        self._phrases.finish(_FILLER)
        if not self.queries:
            what = "its obstacles, reachable cells, components or shortest path, or whether a path exists"
            raise QuestionError(
                f"nothing is asked of the maze: ask for {what}", "no_query", span=(0, len(question.text))
            )

    def _taken(self, pattern: str, quantity: str | None = None) -> list[re.Match[str]]:
        matches = self._phrases.take(pattern)
        for match in matches:
            found = {
                role: Place(words.lower(), match.span(role))
                for role, words in match.groupdict().items()
                if words and role in ("start", "goal", "one", "other")
            }
            if "one" in found:
                self.either.append((found["one"], found["other"]))
            for role in found.keys() & self.used.keys():
                self.used[role].append(found[role])
            self.quantities.update([quantity] if quantity else [])
        return matches

    def _single(self, matches: list[re.Match[str]], what: str) -> re.Match[str] | None:
        if len(matches) > 1:
            raise self._question.error(f"{what} is given twice, the second time in", matches[1].span())
        return matches[0] if matches else None

    def _take_chance(self) -> float | None:
        cell = rf"(?:(?:each|every|an?) )?(?:(?:{_UNSEEN}|{_GREY}) {_CELLS}|{_QUOTE}\?{_QUOTE}(?: {_CELLS})?)"
        number = r"(\d{1,9}\s*/\s*[1-9]\d{0,8}|(?:\d{0,3}\.)?\d{1,15}(?:\s*%)?)"
        pattern = (
            rf"{cell} (?:(?:is|are)(?: independently)?(?: an?)? {_WALL}(?: independently)? with (?:a )?"
            rf"(?:probability|chance)(?: of)? {number}|ha(?:s|ve) an? {number} (?:chance|probability) of being(?: an?)?"
            rf" {_WALL})(?:,? independently)?"
        )
        if (match := self._single(self._phrases.take(pattern), "the chance of a wall")) is None:
            return None
        text = "".join((match[1] or match[2]).split())
        if (chance := Fraction(text.rstrip("%")) / (100 if "%" in text else 1)) > 1:
            raise self._question.error("a probability cannot be above 1, as in", match.span())
        return float(chance)

    def _take_shape(self) -> tuple[int, int] | None:
        side = r"([1-9]\d{0,6})"
        pattern = rf"{side}(?:\s*[x×]\s*|[\s-]by[\s-]){side}(?: {_CELLS})?|{side} rows (?:and|by|of) {side} columns"
        match = self._single(self._phrases.take(pattern), "the maze's size")
        return match and (int(match[1] or match[3]), int(match[2] or match[4]))

    def _take_places(self) -> None:
        for role, word in (("start", rf"(?:{_START}{_ROLE}(?: S)?|S)"), ("goal", rf"(?:{_GOAL}{_ROLE}(?: T)?|T)")):
            link = r"(?:\s*[=:]\s*|(?: is| stands| starts)?(?: at| in| on)? )"
            patterns = (
                rf"(?:(?P<way>from|to) )?(?:the )?{word}{link}(?P<spot>{_SPOT})",
                rf"(?P<spot>{_SPOT}) (?:is|marks) (?:the )?{word}",
            )
            for match in (match for pattern in patterns for match in self._phrases.take(pattern)):
                self.named[role].append(place := Place(match["spot"].lower(), match.span("spot")))
                if way := match.groupdict().get("way"):
                    self.used["start" if way.lower() == "from" else "goal"].append(place)
        looks = rf"(?:the )?(?:{_CELLS} (?:at |in )?)?({_PAIR}) is (?:an? )?(?:({_WALL})|{_OPEN})"
        for match in self._phrases.take(looks):
            row, column = map(int, re.findall(r"\d+", match[1]))
            source = self._question.source(match.span())
            self.stated.append(Cell(row, column, "wall" if match[2] else "open", source=source))
        self._taken(rf"between {_ENDS}")
        self._taken(rf"from (?P<start>{_PLACE})(?: to (?P<goal>{_PLACE}))?")
        self._taken(rf"to(?: reach)? (?P<goal>{_PLACE})")
        self._phrases.take(rf"including (?:(?:the )?{_START}|S)(?: itself)?|S(?: and T)? included")

    def _take_claims(self) -> None:
        for name, (statements, questions) in _CLAIMS.items():
            for pattern in questions:
                self._asked += [(match.span(), _formula(name, match), False) for match in self._taken(pattern, name)]
            for pattern in statements:
                for match in self._taken(rf"(?P<chance>{_PROBABILITY})?(?P<whether>whether )?(?:{pattern})", name):
                    formula, source = _formula(name, match), self._question.source(match.span())
                    if match["chance"] or match["whether"]:
                        self._asked.append((match.span(), formula, bool(match["chance"])))
                    else:
                        self.stated.append(
                            Connected(source=source) if name == CONNECTED else Relation(formula, source=source)
                        )

    def _queries(self) -> list[Fact]:
        losses = [(loss, match) for loss, pattern in _LOSSES.items() for match in self._phrases.take(pattern)]
        numbers = [formula for _, formula, _ in self._asked if formula in _ASKED]
        if losses and (len({loss for loss, _ in losses}) > 1 or not numbers):
            raise self._question.error("cannot tell which quantity is meant by", losses[-1][1].span())
        queries: list[Fact] = []
        for span, formula, is_chance in sorted(self._asked):
            name = formula.split()[0]
            source, decimals, family = self._question.source(span), self._question.decimals, f"maze {name}"
            if is_chance or (losses and formula in _ASKED):
                loss = "squared" if is_chance else losses[0][0]
                queries.append(Estimate(formula, loss, source=source, decimals=decimals, family=family))
            else:
                queries.append(Value(formula, source=source, decimals=decimals, family=family))
        return queries


def _formula(name: str, match: re.Match[str]) -> str:
    if name == CONNECTED:
        return name
    sign = " ".join((match["sign"] or "exactly").lower().split())
    return f"{name} {_COMPARISONS[sign]} {whole_number(' '.join(match['number'].split()))}"
