"""What a question can say and ask about a maze's cells and regions."""

from __future__ import annotations

from functools import partial

from reasoner._terms.number_words import ORDINAL_PATTERNS
from reasoner.adapters.english.concepts.shared import BESIDES, LEAST, LEFT_NUMBER, MOST
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Several, Thing
from reasoner.adapters.maze.concepts.words import (
    BUT_THE_ENDS,
    CELL,
    FROM,
    GOAL,
    LIMIT,
    OPEN,
    REACH,
    REMOVE,
    SOME_WALLS,
    START,
    WALL,
)
from reasoner.adapters.maze.counting import (
    OPEN_CELLS,
    WALLS,
    besides,
    cells_of,
    connected,
    counted,
    extreme_region,
    has_start,
    in_line,
    is_among,
    reachable,
    rebuilt,
    regions,
    size_of,
)
from reasoner.adapters.maze.meanings import (
    CELLS,
    COLUMNS,
    OBSTACLES,
    ROWS,
    UNSEEN,
    has_chance,
    is_position,
    numbered,
    place_of,
    position,
)

LEXICON = _L = Lexicon()

_L.thing(f"({START}) [s]", "cell end", partial(place_of, name="start"), traits="written name")
_L.thing(f"({GOAL}) [t] | t", "cell end", partial(place_of, name="goal"), traits="written name")
_L.literal(
    "cell end",
    lambda token, _: token.text in ("S", "s") and bool(token.term),
    lambda context, token: place_of(context, "start"),
    traits="name",
)
for _colour in ("red", "green", "blue", "yellow", "orange", "purple"):
    _L.thing(f"{_colour} [{CELL}|one|dot|block]", "cell", partial(place_of, name=_colour), traits="written")
for _high in ("top | upper", "bottom | lower"):
    for _side in ("left", "right"):
        _L.thing(
            f"({_high}) {_side} [hand] [corner] [{CELL}]",
            "cell",
            partial(place_of, name=f"{_high.split()[0]} {_side}"),
            traits="written",
        )
_L.literal("cell spot", lambda token, _: is_position(token), lambda context, token: numbered(context, *token.term.args))
_L.detail("column", "column", lambda _, a: Thing("column", a), a=Slot("count", needed=True))
_L.thing(
    "[('cell'|'square'|'wall') (in|at)] row",
    "cell spot",
    numbered,
    row=Slot("count", needed=True),
    column=Slot("column", "_ , and", needed=True),
    traits="written",
)
_HIDDEN = "(unknown|unseen|hidden|unexplored|unobserved|gray|'<?>')"
_L.noun(CELL, "cell", cells_of, region=Slot("region", "in of do up", whole=True))
_L.noun(
    f"({WALL})+ [{CELL}|symbol|character]",
    "cell wall",
    partial(cells_of, only=(WALLS,)),
    partial(is_among, classes=(WALLS,)),
    traits="whole plain",
)
_L.modifier(f"{WALL} [by {WALL}]", "cell", partial(is_among, classes=(WALLS,)), traits="whole")
_L.modifier(OPEN, "cell", partial(is_among, classes=OPEN_CELLS), traits="whole")
_L.thing(f"{OPEN} [space|area] | dots", "cell", partial(cells_of, only=OPEN_CELLS), cost=0.5, traits="many")
_L.thing(f"[each|every] {_HIDDEN} [{CELL}]", "cell unseen", lambda _: UNSEEN)
_A_WALL = f"[independently] {WALL} [independently]"
_L.modifier(
    f"{_A_WALL} with (probability|chance) [of]", "unseen", has_chance, a=Slot("number", needed=True), traits="whole"
)
_L.modifier(f"(probability|chance) of being {_A_WALL}", "unseen", has_chance, a=LEFT_NUMBER, traits="whole")
_L.modifier(f"{REMOVE} | opened [up]", "spot wall", partial(rebuilt, is_wall=False), traits="whole after", cost=-1)
_L.modifier(f"(turned into|made|becomes) {SOME_WALLS}", "cell", partial(rebuilt, is_wall=True), traits="whole after")
_L.modifier(
    f"reachable | accessible | {REACH} | [get~|are] (wet|painted|filled) | flooded | could [ever] (occupy|stand on)"
    " | to which there is (path|route|way) | (does|will) it (cover|fill|flood)",
    "cell",
    reachable,
    start=Slot("cell", "from by", whole=True),
    limit=LIMIT,
    traits="reach whole",
)
_L.modifier(
    f"{BESIDES} | besides", "cell", besides, other=Slot("cell", needed=True, whole=True), traits="whole narrows"
)
_L.modifier(
    BUT_THE_ENDS,
    "cell",
    lambda context, it: besides(context, it, Several([place_of(context, "start"), place_of(context, "goal")])),
    traits="whole narrows",
)
_L.thing(f"height | how many ({CELL}|row) (tall|high)", "number", lambda _: ROWS)
_L.thing(f"width | how many ({CELL}|column) (wide|across)", "number", lambda _: COLUMNS)
_L.feature("position | location | coordinates", Slot("cell", "of", whole=True, needed=True), "point", position)
_L.feature("where is", Slot("cell", whole=True, needed=True), "point", position, traits="asks")
_L.thing(f"what fraction of (grid|maze) (is|are) {WALL} [{CELL}]", "number", lambda _: OBSTACLES / CELLS, traits="asks")
_L.thing(f"how many {CELL} [are] [there] in (each|every|one) row", "number", lambda _: COLUMNS, traits="asks")
_L.thing(f"how many {CELL} [are] [there] in (each|every|one) column", "number", lambda _: ROWS, traits="asks")
_L.thing("dimensions", "number", lambda _: Several([Thing("number", ROWS), Thing("number", COLUMNS)]), traits="many")
for _words, _size in (("[horizontal] row [of cells]", ROWS), ("[vertical] column [of cells]", COLUMNS)):
    _L.thing(_words, "lines", partial(counted, noun="row", number=_size), cost=0.5)
_L.thing(
    "(two|both) colored (cell|square) | colored (cells|squares)",
    "cell",
    lambda context: Several([place_of(context, "green"), place_of(context, "red")]),
    traits="many written",
)
_L.modifier(
    "(connected|joined|linked) (to|with) | in same (region|area|component|group) as",
    "cell",
    reachable,
    start=Slot("cell", needed=True, whole=True),
    traits="reach whole",
)
_L.modifier(
    "'visit' | 'reach' | get to",
    "cell",
    reachable,
    start=Slot("end", "<", needed=True, whole=True),
    traits="reach whole after",
    cost=0.5,
)
_L.modifier(
    "unreachable | inaccessible | (cut|walled|blocked|sealed|shut) off | (out of|beyond) reach",
    "cell",
    partial(reachable, way=False),
    start=FROM,
    traits="whole",
)
_SEPARATE = (
    "(connected|separate|distinct|disconnected|unconnected|disjoint|isolated|different|contiguous|open|white|free)"
)
_REGION = "(component|region|area|patch|cluster|piece|room|group|island|part|section|pocket|zone)"
_L.modifier(
    f"connected | joined | linked | (in|belong~ to) same [({_SEPARATE})+] {_REGION}",
    "cell",
    connected,
    traits="joint whole",
)
_L.modifier(
    f"(form~|make~ [up]|be|are|belong~ to|in) [just|only] (one|single|one single) [({_SEPARATE})+] {_REGION}",
    "cell",
    connected,
    traits="joint whole",
)
for _axis, (_line, _first, _last) in enumerate(
    (("row", "top|topmost|upper", "bottom|bottommost"), ("column", "left|leftmost", "right|rightmost"))
):
    _places = {f"{_first}|first": 0, f"{_last}|last": -1} | {word: at for at, word in enumerate(ORDINAL_PATTERNS) if at}
    for _words, _place in _places.items():
        _side = f"[from ({_first})]" if _place >= 0 else ""
        _L.modifier(
            f"(in|on|along) ({_words}) [hand] {_line} {_side} [only] | does ({_words}) {_line} (have|contain)",
            "cell",
            partial(in_line, axis=_axis, place=_place),
            traits="whole",
        )
        _L.modifier(
            f"look [only] at ({_words}) {_line} [only]",
            "cell",
            partial(in_line, axis=_axis, place=_place),
            traits="whole narrows",
        )
_L.thing(
    f"[({_SEPARATE} [','])+] {_REGION}",
    "region cell",
    regions,
    it=Slot("cell", "of by do in", whole=True),
    around=Slot("end", "through with around", whole=True),
)
_L.feature(
    "how (large|big)", Slot("region", "be", whole=True, needed=True), "number", size_of, traits="asks", cost=-2.5
)
_L.modifier(
    "contain~ | include~", "region", has_start, other=Slot("end", needed=True, whole=True), traits="whole", cost=1.5
)
_L.selector(MOST, "region", partial(extreme_region, way=1), traits="alone", cost=-0.1)
_L.selector(LEAST, "region", partial(extreme_region, way=-1), traits="alone", cost=-0.1)
_L.modifier(f"in different [({_SEPARATE})+] {_REGION}", "cell", partial(connected, way=False), traits="joint whole")
_L.feature(f"size | area | {CELL} count", Slot("cell", "of", whole=True, needed=True), "number", size_of)
