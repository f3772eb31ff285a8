"""Finds the clauses of a question that only repeat the rules of a maze, such as "never moving diagonally".

People word these freely, from few ideas. So each word is replaced by the letter of its idea, and a clause is a rule if
its letters spell one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, reduce
from itertools import chain, dropwhile, pairwise

import attrs

from reasoner._runtime.errors import Span
from reasoner.adapters.english.lexicon import Lexicon, general_glue
from reasoner.adapters.english.patterns import spellings
from reasoner.adapters.english.question import Question, blanked
from reasoner.adapters.english.tokens import Token, text_of

_IDEAS = {
    "S": "s itself start~ source entrance beginning begin~ green first",
    "G": "t goal target exit end finish destination red last",
    "B": "two both ends endpoints colored",
    "W": "<#> # hash hashes wall obstacle barrier block black blocked shaded impassable rock sealed",
    "O": "<.> dot open white free empty floor passable walkable",
    "U": "<?> unknown unseen hidden unexplored gray",
    "M": "move~ movement step~ walk~ pass~ cross~ enter~ travel~ wander~ go goes going spread~ hop~ fly~ flow~ climb~"
    " allowed permitted onto",
    "N": "not no never without nor non forbidden",
    "A": "avoid~ round around",
    "D": "<sides> orthogonal orthogonally adjacent adjacency neighbor neighbour neighboring side edge",
    "X": "diagonal diagonally corner",
    "J": "join~ connect~ connection link~ touch~ share~ same region group~ room component area",
    "I": "count~ include~ inclusive among treat~",
    "": """cell square tile space position symbol character direction way one ones 1 only each every all any time
        sign letter single anything wherever
        mark~ mean~ denote~ represent~ legend maze grid piece counter token an a the this that those
        these it its they them their which who is are be being been can may must will do does has have and or but if
        when where while as at in into on to of for by with through between along from per = -""",
}
_RULES = re.compile(
    r"""
    (?=.*(D|M.*O))([IB](?=.*J))?[MDOJ]+(NW)?              # it moves from side to side, through open cells
    |[MDOJ]*((NM+[WX]|N?M*NX|A+W)[MWXJ]*|[MD]NW)+          # it does not cross walls, or move diagonally
    |J*[WX][WXMDJ]*N[MJI]+ | XM*N                          # walls cannot be crossed
    |(SB?S+|GB?G+|WB?W+|OB?O+|UB?U+)+                      # S is the start
    |I[SGB]+[OI]* | [SGB]+I+O? | (?=.*(B|SG))[SGB]+O       # the start is counted
    """,
    re.VERBOSE,
)
_FOUR_WAYS = ({"up", "down", "left", "right"}, {"north", "south", "east", "west"})
_TWO_AXES = ({"horizontal", "vertical"}, {"horizontally", "vertically"})
_COUNTED = ("direction", "connect", "neighbo", "way")
_QUOTED = re.compile(r"(?<!\w)['‘\"]([ST])['’\"]")
_COUNTS_THEM = re.compile(r"\bhow many (?:are|do|does|can|of)\b|\bhow many\?|\bthe(?:m|ir|y)\b", re.IGNORECASE)
_EMPTIED = re.compile(r"\([ ,;]*\)")
_MARKS = frozenset(".?,;:()\n")
_OPENERS = frozenset({"without", "while", "where", "if", "when", "avoiding", "including", "moving", "never"})
_DENIALS = ("not", "without", "never")
_BREAKS = _MARKS, _OPENERS, frozenset({"and"})


@cache
def _letters() -> dict[str, str]:
    own = {form: letter for letter, words in _IDEAS.items() for word in words.split() for form in spellings(word)}
    return dict.fromkeys(general_glue(), "") | own


def _with_sides(tokens: list[Token]) -> list[Token]:
    """Return the tokens with each full list of the four directions as one."""
    found, at = [], 0
    while at < len(tokens):
        end, seen = at, set[str]()
        for ways in (one for one in (*_FOUR_WAYS, *_TWO_AXES) if tokens[at].word in one):
            while end < len(tokens) and seen != ways and tokens[end].word in {*ways, ",", "/", "and", "or"}:
                seen, end = seen | ({tokens[end].word} & ways), end + 1
            end = end if seen == ways else at
        is_four = tokens[at].word in ("4", "four") and tokens[at + 1 :] and tokens[at + 1].word.startswith(_COUNTED)
        end = at + 2 if is_four else end
        span = tokens[at].span[0], tokens[max(end - 1, at)].span[1]
        found.append(Token("", span, "<sides>") if end > at else tokens[at])
        at = max(end, at + 1)
    return found


def _rules(tokens: list[Token], breaks: tuple[frozenset[str], ...] = _BREAKS) -> Iterator[tuple[Span, str]]:
    """Yield each stretch that is a rule, with its letters. One that is none is tried in smaller pieces."""
    ideas = "".join(_letters().get(token.word, "?") for token in tokens)
    if _RULES.fullmatch(ideas):
        yield (tokens[0].span[0], tokens[-1].span[1]), ideas
    elif (told := re.fullmatch("[SG]+(N?M[^SG]*)", ideas)) and _RULES.fullmatch(told[1]):
        # In "it starts on green and spreads through open cells", only the second half is a rule.
        rest = tokens[1 + max(at for at, one in enumerate(tokens) if _letters()[one.word] in ("S", "G")) :]
        rest = list(dropwhile(lambda one: one.word not in ("and", "can") and not _letters()[one.word], rest))
        yield (rest[0].span[0], rest[-1].span[1]), told[1]
    elif breaks:
        cuts = [at for at, one in enumerate(tokens) if one.word in breaks[0] and tokens[at - 1].word not in _DENIALS]
        pieces = [tokens[start:end] for start, end in pairwise([0, *cuts, len(tokens)])]
        found = [list(_rules([one for one in piece if one.word not in _MARKS], breaks[1:])) for piece in pieces]
        # "And" may as well join two nouns, so it parts only what are all rules.
        yield from chain(*found) if all(found) or breaks[1:] else ()


def without_rules(question: Question, lexicon: Lexicon) -> tuple[Question, list[str]]:
    """Return the question with such clauses blanked out, and the letters of each one's ideas.

    >>> from reasoner.adapters.english.question import prepared
    >>> from reasoner.adapters.maze.concepts import MAZE
    >>> rest, ideas = without_rules(prepared("Walls cannot be crossed. Diagonal moves are allowed."), MAZE)
    >>> rest.text.split(), ideas
    (['Diagonal', 'moves', 'are', 'allowed.'], ['WNM'])
    """
    text = _QUOTED.sub(r" \1 ", question.text)
    rules = dict(_rules(_with_sides(text_of(attrs.evolve(question, text=text), lexicon.books).tokens)))
    if list(rules.values()) == ["WW"] and _COUNTS_THEM.search(text):
        rules = {}  # "Black cells are walls. How many are there?"
    text = _EMPTIED.sub(lambda match: " " * len(match[0]), reduce(blanked, rules, text))
    text = re.sub(r"(?<=  )\.(?= [A-Z])", "\n", text)  # or it would be taken for an open cell
    return attrs.evolve(question, text=text), list(rules.values())
