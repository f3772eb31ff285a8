"""The words that only join a maze's concepts, or repeat its rules."""

from __future__ import annotations

from reasoner.adapters.english.lexicon import Lexicon
from reasoner.adapters.maze.concepts.words import (
    CELL,
    OPEN,
    WALL,
)

LEXICON = _L = Lexicon()

_L.link("", "long | [counted|measured] in (steps|moves|cells) | as (quickly|fast) as possible | independently")
_L.link("?", "at least '___'")
_L.link("", "able to | itself")
_CORNER = "[[','] [starting] (at|from|in) top left [corner]]"
_NUMBERED = "[rows [and] columns] [are] (count~|numbered|indexed|start~) (from|at)"
for _first, _keys in (("0|zero", ""), ("1|one", "from_1")):
    _L.link(
        _keys,
        f"({_NUMBERED} ({_first})|[using] ({_first}) (based|indexed) ['(' row ',' column ')'] [indices"
        f"|indexing]) {_CORNER}",
    )
for _corner, _keys in (("'(0,0)'", ""), ("'(1,1)'", "from_1")):
    _L.link(_keys, f"(where|with) top left [corner] [{CELL}] (is|as|being) {_corner}")
_L.proviso("(above|below) (start|goal|s|t|green|red)", "cannot find a cell by its neighbour, as in", lambda _: True)
_L.proviso("'(' (column|col|x) ','", "a cell is given by its row and then its column, unlike", lambda _: True)
_L.link("to", "back to")
_L.link("at", "(is|are|start~|begin~|stand~|placed|put) on")
_L.link("", "(each|both) (way|time) | flood fill")
_L.link("from", "(start~|begin~|beginning) (at|on|from|in)")
_L.link("", "between them | rows first [',' then columns]")
_L.link("", "solve maze and")
_L.link("to", "to (open [up]|create|clear)")
_L.link("between", "connecting | joining | connects | joins | join")
_L.link("through", "containing | (that|which) contains")
_L.link("of", "do wall (divide|split) | formed by | made up of | of (connected|adjacent|touching)")
_L.link(
    "",
    "(make~|take~|taken) up | grid world | at minimum | floor plan | (small|large|big|simple) (maze|grid)"
    " | (going|walking) backwards | [','] in cells [',']",
)
_L.link("there", "exist~ | possible")
# Whole clauses about the rules are set aside before these are looked for.
_WAYS = (
    "(up [','] down [','] left [','] [and|or] right|(horizontal|horizontally) [and|or] (vertical|vertically)"
    "|north [','] south [','] east [','] [and|or] west|orthogonally|orthogonal"
    "|(four|4) [cardinal|compass] (direction|directional))"
)
_L.link(
    "",
    f"[only] [move one {CELL}] {_WAYS} [only|moves|steps] [but not (into|onto) {WALL}]"
    f" | to (neighboring|adjacent) open {CELL}"
    f" | one ({CELL}|step) at [an] time | for each maze | at very least"
    f" | (along|by|through|using|on) [only] {OPEN} {CELL} [only]"
    f" | (avoid~|round|around) [all|every] {WALL} [{CELL}]"
    f" | by {_WAYS} (moves|steps) | by an (path|route) [of {OPEN} {CELL}]"
    f" | counting (it|that {CELL}) (as well|too) | {WALL} and all | including {WALL} | {WALL} included"
    f" | [{CELL}|coordinates] '(' row ',' column ')'"
    " | (breadth first|bfs) search | mutually"
    " | (four|4) (connected|connectivity|neighbor|neighbour) [moves]",
)
_L.link("be", "mean~ | mark~ | indicate~ | take~")
_L.glue(
    "true real whole different total bfs binary",
    nouns="maze labyrinth map matrix occupancy water token counter board plan legend",
    verbs="pour spread stand navigate lead drive enter split divide contain",
)
