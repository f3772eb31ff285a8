"""What a question can say and ask about a maze."""

from __future__ import annotations

from functools import partial

from reasoner._terms import build
from reasoner._terms.number_words import ORDINAL_PATTERNS
from reasoner.adapters.english.concepts import COMMON
from reasoner.adapters.english.concepts.picking import extreme
from reasoner.adapters.english.concepts.shared import BESIDES, BOUNDED, FIGURE, LEAST, LEFT_NUMBER, MOST
from reasoner.adapters.english.lexicon import ANY, Lexicon, Slot
from reasoner.adapters.english.things import Several, Thing
from reasoner.adapters.maze.counting import (
    OPEN_CELLS,
    UNSEEN,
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
    regions,
    shortest_routes,
    size_of,
    steps_from,
)
from reasoner.adapters.maze.meanings import (
    CELLS,
    COLUMNS,
    IS_CONNECTED,
    OBSTACLES,
    PATH,
    ROWS,
    amount,
    and_back,
    breach,
    cells_on_path,
    each_step,
    estimated,
    farthest,
    has_chance,
    is_enough,
    is_position,
    numbered,
    one_route,
    or_else,
    place_of,
    position,
    reaches,
    refuse,
    route_of,
    solvable,
    taxicab,
    total_cost,
    without_walls,
)
from reasoner.facts.queries import Loss

MAZE = _L = Lexicon(COMMON)
_CELL = "(cell|square|tile|pixel|space|position|spot|box|location)"
_START = f"[green] (start|starting|entrance|entry|source|beginning) [point|{_CELL}]"
_GOAL = (
    f"[red] (goal|target|exit|end|finish|finishing|ending|destination|cheese|food|treasure|home|carrot) [point|{_CELL}]"
)
_L.thing(f"({_START}) [s]", "cell end", partial(place_of, name="start"), traits="written name")
_L.thing(f"({_GOAL}) [t] | t", "cell end", partial(place_of, name="goal"), traits="written name")
_L.literal(
    "cell end",
    lambda token, _: token.text in ("S", "s") and bool(token.term),
    lambda context, token: place_of(context, "start"),
    traits="name",
)
for _colour in ("red", "green", "blue", "yellow", "orange", "purple"):
    _L.thing(f"{_colour} [{_CELL}|one|dot|block]", "cell", partial(place_of, name=_colour), traits="written")
for _high in ("top | upper", "bottom | lower"):
    for _side in ("left", "right"):
        _L.thing(
            f"({_high}) {_side} [hand] [corner] [{_CELL}]",
            "cell",
            partial(place_of, name=f"{_high.split()[0]} {_side}"),
            traits="written",
        )
_L.literal("cell", lambda token, _: is_position(token), lambda context, token: numbered(context, *token.term.args))
_L.detail("column", "column", lambda _, a: Thing("column", a), a=Slot("count", needed=True))
_L.thing(
    "row",
    "cell",
    numbered,
    row=Slot("count", needed=True),
    column=Slot("column", "_ , and", needed=True),
    traits="written",
)

_OPEN = (
    "(open [floor]|floor|free|empty|passable|walkable|clear|unblocked|white|traversable"
    "|(walked|stepped|stood) on|non (wall|black)|free (of"
    "|from) (wall|obstacle)|'<.>')"
)
_WALL = "(wall|obstacle|shaded [black]|blacked out|blocked|occupied|black|barrier|filled|impassable|block|'<#>')"
_HIDDEN = "(unknown|unseen|hidden|unexplored|unobserved|gray|'<?>')"
_L.noun(_CELL, "cell", cells_of, region=Slot("region", "in of do up", whole=True))
_L.noun(
    f"({_WALL})+ [{_CELL}|symbol|character]",
    "cell wall",
    partial(cells_of, only=(WALLS,)),
    partial(is_among, classes=(WALLS,)),
    traits="whole plain",
)
_L.modifier(f"{_WALL} [by {_WALL}]", "cell", partial(is_among, classes=(WALLS,)), traits="whole")
_L.modifier(_OPEN, "cell", partial(is_among, classes=OPEN_CELLS), traits="whole")
_L.thing(f"{_OPEN} [space|area] | dots", "cell", partial(cells_of, only=OPEN_CELLS), cost=0.5, traits="many")
_L.thing(f"[each|every] {_HIDDEN} [{_CELL}]", "cell unseen", lambda _: UNSEEN)
_A_WALL = f"[independently] {_WALL} [independently]"
_L.modifier(
    f"{_A_WALL} with (probability|chance) [of]", "unseen", has_chance, a=Slot("number", needed=True), traits="whole"
)
_L.modifier(f"(probability|chance) of being {_A_WALL}", "unseen", has_chance, a=LEFT_NUMBER, traits="whole")

_FROM = Slot("cell", "from", whole=True)
_ENDS = {
    "it": Slot("cell route", "between of through in on along do be by for", whole=True),
    "start": _FROM,
    "goal": Slot("cell", "to", whole=True),
}
_L.thing(
    "path | route | way [through] | walk | trip | journey | solution | escape",
    "number route",
    one_route,
    **_ENDS,
    traits="leads",
)
_FEWEST = f"{LEAST} [possible] (length|[number of] (steps|moves))"
_ROUTES = "('paths'|'routes'|'ways'|'solutions')"
_L.thing(
    f"[different|distinct] ((shortest|quickest|optimal|minimum length) {_ROUTES}|{_ROUTES} (of|with) {_FEWEST})",
    "routes",
    shortest_routes,
    **_ENDS,
    traits="many",
)
_L.thing(
    "more than one (shortest|quickest) (path|route|way)",
    "truth",
    lambda context, **ends: build.lt(1, shortest_routes(context, **ends).size().term),
    **_ENDS,
    cost=-1,
)
_L.detail(
    f"(using|in|with|taking) {_FEWEST} | [going] by (shortest|quickest) (path|route|way)",
    "shortest",
    lambda _: Thing("shortest", PATH),
    cost=3.5,
)
_L.thing(
    "[in] how many [different|distinct] ways",
    "number",
    lambda context, how, **ends: shortest_routes(context, **ends).size(),
    **_ENDS,
    how=Slot("shortest", "_ ,", needed=True, whole=True),
    traits="asks",
    cost=-5,
)
_REMOVE = "(remove~|demolish~|(knock~|tear~|torn|take~|taken) (down|out|away)|(break~|broken) [down|through])"
_WALLS = f"({_WALL})+ [{_CELL}]"
_L.thing(
    f"{_WALLS} [that|which] [must|do|would|will|should] [have|need~] [to] [be] {_REMOVE}",
    "number",
    breach,
    aim=Slot("route truth cell", "to where", needed=True, claim=True, whole=True),
    traits="many",
)
_L.thing(
    f"{_REMOVE} [just|only] (one|single|one single) {_WALLS}",
    "truth",
    without_walls,
)
_L.thing(
    "connect~ | join~ | link~",
    "number route",
    route_of,
    **_ENDS | {"it": Slot("cell", whole=True, needed=True)},
    traits="claims",
    cost=1,
)
_L.thing(
    f"how (far|many (steps|moves)) [away] is (farthest|most distant) [reachable|open] {_CELL} [that can be reached]",
    "number",
    farthest,
    start=_FROM,
    traits="asks",
)
_L.thing("sequence of (step|move)", "number route", route_of, **_ENDS)
_L.thing("(manhattan|taxicab) distance", "number", taxicab, **_ENDS)
_L.thing("length | distance | [path] (step|move) count", "number", route_of, **_ENDS)
_L.thing("(step|move|hop) [only]", "number", route_of, **_ENDS, traits="many")
_L.thing("how few (steps|moves)", "number", route_of, **_ENDS, traits="asks", cost=-1.5)
_L.thing("(steps|moves) [are] possible", "number", lambda context, **_: refuse(context, "first moves"), **_ENDS)
for _unit in ("second", "minute", "hour", "point", "coin", "dollar", "cent", "rupee", "meter", "foot", "unit"):
    _L.detail(_unit, "amount", partial(amount, unit=_unit), a=LEFT_NUMBER)
    _L.thing(f"how many {_unit}", "number cost", partial(total_cost, unit=_unit), **_ENDS, traits="asks", cost=-1.5)
    _L.thing(f"(time|cost|length) [','] in {_unit} [',']", "number cost", partial(total_cost, unit=_unit), **_ENDS)
_L.thing("[total] cost | time", "number cost", total_cost, **_ENDS, cost=0.5)
_L.thing("(each|every|one) (step|move) (take~|cost~|is)", "truth", each_step, a=Slot("amount", needed=True, whole=True))
_L.thing("(for each|per) (step|move)", "truth", each_step, a=Slot("amount", "<", needed=True, whole=True))
_L.thing("how (long|far)", "number", route_of, **_ENDS, traits="asks", cost=-1.5)
_L.thing("(step|move) [long]", "number", "a", a=LEFT_NUMBER, cost=-0.2)
_L.link("", "long | [counted|measured] in (steps|moves|cells) | as (quickly|fast) as possible | independently")
_L.selector(
    "quickest | fastest | cheapest [possible] | optimal | best | most direct",
    "route cost number",
    partial(extreme, way=-1),
)
_LIMIT = Slot("bound", "_ in with")
_SHORTEST = "(shortest|quickest) (path|route)"
_L.detail("in (only|just)", "bound", lambda _, a: Thing("bound", build.le(BOUNDED, a)), a=Slot("number", needed=True))
_REACH = "(reach~|get~ to|got to|arrive~ at|visit~|access~|(travel~|walk~|go|'move'|make it) to)"
_L.modifier(
    f"reachable | accessible | {_REACH} | [get~|are] (wet|painted|filled) | flooded | could [ever] (occupy|stand on)"
    " | to which there is (path|route|way) | (does|will) it (cover|fill|flood)",
    "cell",
    reachable,
    start=Slot("cell", "from by", whole=True),
    limit=_LIMIT,
    traits="reach whole",
)
_L.modifier(
    f"{BESIDES} | besides", "cell", besides, other=Slot("cell", needed=True, whole=True), traits="whole narrows"
)
_L.modifier(
    "[away] from",
    "cell",
    reachable,
    start=Slot("cell", needed=True, whole=True),
    limit=Slot("bound", "<", needed=True),
    traits="reach whole",
)
_L.modifier(
    "(step|move) [away] from",
    "cell",
    steps_from,
    how=Slot("shortest", "_ ,", whole=True),
    start=Slot("cell", needed=True, whole=True),
    a=Slot("count", "<", needed=True, whole=True),
    traits="whole",
    cost=-1.5,
)
_L.thing(
    f"(how many|number of|count) {_CELL} ([are|do|lie|do visit] [there] (on|in|along) {_SHORTEST}"
    f" | make up {_SHORTEST} | [does|do] [{_SHORTEST}|it] (pass~ through|go through)"
    f" | [does] ({_SHORTEST}|it) (visit~|contain~|cover~|use~))",
    "number",
    cells_on_path,
    start=_FROM,
    goal=_ENDS["goal"],
    ends=Slot("ends", "*"),
    traits="asks",
)
_BUT_THE_ENDS = (
    f"({BESIDES}|not) (({_START}|s|green [{_CELL}|one]) (and|or) ({_GOAL}|t|red) [{_CELL}|one]"
    "|those two|two ends|endpoints|colored (cells|squares|ones))"
)
_L.detail(_BUT_THE_ENDS, "ends", lambda _: Thing("ends", -build.ONE))
_L.modifier(
    _BUT_THE_ENDS,
    "cell",
    lambda context, it: besides(context, it, Several([place_of(context, "start"), place_of(context, "goal")])),
    traits="whole narrows",
)
_L.thing(f"height | how many ({_CELL}|row) (tall|high)", "number", lambda _: ROWS)
_L.thing(f"width | how many ({_CELL}|column) (wide|across)", "number", lambda _: COLUMNS)
_L.link("?", "at least '___'")
_L.link("", "able to | itself")
_L.thing(
    f"and [then] ([come~|go~|walk~] back [again]|return~) [to ({_START}|s|green)]"
    " [[by] same (way|route|path)] | there and back",
    "truth",
    and_back,
    cost=-2,
)
_NO_WAY = "(there is (none|no (path|route|way))|no [such] (path|route) exists|[it|goal|t] is (unreachable|impossible))"
_L.detail(f"if {_NO_WAY}", "failure", lambda _: Thing("failure", build.TRUE))
_L.thing(
    "or [return|output|print]",
    "truth",
    lambda context, a, case: or_else(context, a),
    a=FIGURE,
    case=Slot("failure", needed=True),
)
_L.feature("position | location | coordinates", Slot("cell", "of", whole=True, needed=True), "point", position)
_L.feature("where is", Slot("cell", whole=True, needed=True), "point", position, traits="asks")
_CORNER = "[[','] [starting] (at|from|in) top left [corner]]"
_NUMBERED = "[rows [and] columns] [are] (counting|counted|numbered|indexed|start~) (from|at)"
for _first, _keys in (("0|zero", ""), ("1|one", "from_1")):
    _L.link(_keys, f"({_NUMBERED} ({_first})|[using] ({_first}) (based|indexed) [indices|indexing]) {_CORNER}")
_L.proviso("'(' (column|col|x) ','", "a cell is given by its row and then its column, unlike", lambda _: True)
_L.link("to", "back to")
_L.link("at", "(is|are|start~|begin~|stand~|placed|put) on")
_L.link("", "(each|both) (way|time) | flood fill")
_L.thing(
    "(steps|moves) [be] (enough|sufficient) [to (reach|get to) (goal|t)]",
    "truth",
    lambda _, a: build.all_of(IS_CONNECTED, build.le(PATH, a)),
    a=LEFT_NUMBER,
)
_L.thing(
    f"(that|this|they) [be] enough [for (it|me|him|her)] to (get|go|{_REACH})",
    "truth",
    is_enough,
    start=_FROM,
    goal=Slot("cell", "_ to", whole=True),
)
_L.thing(
    f"what fraction of (grid|maze) (is|are) {_WALL} [{_CELL}]", "number", lambda _: OBSTACLES / CELLS, traits="asks"
)
_L.thing("at least how many (steps|moves)", "number", route_of, **_ENDS, traits="asks", cost=-1.5)
_L.thing(f"how many {_CELL} [are] [there] in (each|every|one) row", "number", lambda _: COLUMNS, traits="asks")
_L.thing(f"how many {_CELL} [are] [there] in (each|every|one) column", "number", lambda _: ROWS, traits="asks")
_L.thing("dimensions", "number", lambda _: Several([Thing("number", ROWS), Thing("number", COLUMNS)]), traits="many")
_L.link("from", "(start~|begin~|beginning) (at|on|from|in)")
_L.link("", "between them | rows first [',' then columns]")
_L.request("(can|could) (you|u)", Slot("route truth", claim=True, needed=True), -3.5)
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
    start=_FROM,
    traits="whole",
)
_L.thing(
    f"{_REACH} | get | go | travel | walk | move",
    "number route",
    reaches,
    goal=Slot("cell", "_ to", whole=True, needed=True),
    start=Slot("cell", "from <", whole=True),
    limit=_LIMIT,
    traits="claims",
    cost=0.5,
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
_L.thing(
    "solvable | [be] (solved|completed) | solve | have solution | (finish|complete) (maze|this|it)",
    "truth",
    solvable,
    steps=Slot("figure number", "in"),
    cost=-0.5,
)
_L.thing("unsolvable | maze [is] impossible | [has|have] no solution", "truth", lambda _: build.negate(IS_CONNECTED))
_L.link("", "solve maze and")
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
    "no (path|route|way)",
    "truth",
    lambda context, **ends: build.negate(route_of(context, **ends).views["truth"]),
    **_ENDS,
)
_L.thing(
    "impossible",
    "truth",
    lambda _, it: build.negate(it.views["truth"]),
    it=Slot("route", "to", needed=True, whole=True),
)
_L.thing(f"(distance|path|route) ({_START}|s) to ({_GOAL}|t)", "number route", route_of, cost=0.5)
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
_L.feature(f"size | area | {_CELL} count", Slot("cell", "of", whole=True, needed=True), "number", size_of)

_L.thing(
    "(probability|chance|likelihood) [that]",
    "number",
    partial(estimated, loss="squared"),
    it=Slot(ANY, "_ that of there", claim=True, needed=True, whole=True),
)
_L.thing(
    "how likely is it [that]",
    "number",
    partial(estimated, loss="squared"),
    it=Slot(ANY, "_ that there", claim=True, needed=True, whole=True),
    traits="asks",
    cost=-1.5,
)
_ERROR = "(minimise~|minimize~|under) [mean]"
_LOSSES: dict[Loss, str] = {
    "percentage": f"{_ERROR} [absolute] (percentage|relative) error",
    "absolute": f"median | {_ERROR} absolute error",
    "squared": f"{_ERROR} squared error | expected | [on] average | mean",
}
for _loss, _words in _LOSSES.items():
    _L.selector(_words, "number", partial(estimated, loss=_loss), traits="last")

# Whole clauses about the rules are set aside before these are looked for.
_WAYS = (
    "(up [','] down [','] left [','] [and|or] right|(horizontal|horizontally) [and|or] (vertical|vertically)"
    "|north [','] south [','] east [','] [and|or] west|orthogonally|orthogonal"
    "|(four|4) [cardinal|compass] (direction|directional))"
)
_L.link(
    "",
    f"[only] [move one {_CELL}] {_WAYS} [only|moves|steps] [but not (into|onto) {_WALL}]"
    f" | to (neighboring|adjacent) open {_CELL}"
    f" | one ({_CELL}|step) at [an] time | for each maze | at very least"
    f" | (along|by|through|using|on) [only] {_OPEN} {_CELL} [only]"
    f" | (avoid~|round|around) [all|every] {_WALL} [{_CELL}]"
    f" | by {_WAYS} (moves|steps) | by an (path|route) [of {_OPEN} {_CELL}]"
    f" | counting (it|that {_CELL}) (as well|too) | {_WALL} and all | including {_WALL} | {_WALL} included"
    f" | [{_CELL}|coordinates] '(' row ',' column ')'"
    " | (breadth first|bfs) search | mutually"
    " | (four|4) (connected|connectivity|neighbor|neighbour) [moves]",
)
_L.link("be", "mean~ | mark~ | indicate~ | take~")
_L.glue(
    "true real whole different total bfs binary",
    nouns="maze labyrinth map matrix occupancy water token counter board plan legend",
    verbs="pour spread stand navigate lead drive enter split divide contain",
)
