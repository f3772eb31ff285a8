"""What a question can say and ask about the way through a maze."""

from __future__ import annotations

from functools import partial

from reasoner._terms import build
from reasoner.adapters.english.concepts.picking import extreme
from reasoner.adapters.english.concepts.shared import BOUNDED, FIGURE, LEAST, LEFT_NUMBER
from reasoner.adapters.english.lexicon import ANY, Lexicon, Slot
from reasoner.adapters.english.things import Thing
from reasoner.adapters.maze.concepts.words import (
    BUT_THE_ENDS,
    CELL,
    FROM,
    GOAL,
    LIMIT,
    REACH,
    REMOVE,
    SOME_WALLS,
    START,
    WALL,
)
from reasoner.adapters.maze.counting import (
    is_unique,
    reachable,
    shortest_routes,
    steps_from,
)
from reasoner.adapters.maze.meanings import (
    IS_CONNECTED,
    PATH,
    amount,
    and_back,
    breach,
    cells_on_path,
    each_step,
    estimated,
    farthest,
    is_enough,
    one_route,
    or_else,
    reaches,
    refuse,
    route_of,
    solvable,
    taxicab,
    total_cost,
    without_a_wall,
)
from reasoner.facts.queries import Loss

LEXICON = _L = Lexicon()

_ENDS = {
    "it": Slot("cell route", "between of through in on along do be by for", whole=True),
    "start": FROM,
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
_L.modifier(
    "unique",
    "route",
    is_unique,
    traits="whole after",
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
_L.thing(
    f"{SOME_WALLS} [that|which] [must|do|would|will|should] [have|need~] [to] [be] {REMOVE}",
    "number",
    breach,
    aim=Slot("route truth cell", "to where", needed=True, claim=True, whole=True),
    traits="many",
)
_L.thing(
    f"{REMOVE} [just|only] (one|single|one single) {SOME_WALLS}",
    "truth",
    without_a_wall,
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
    f"how (far|many (steps|moves)) [away] is (farthest|most distant) [reachable|open] {CELL} [that can be reached]",
    "number",
    farthest,
    start=FROM,
    traits="asks",
)
_L.thing("sequence of (step|move)", "number route", route_of, **_ENDS)
_L.detail(f"ignoring {WALL}", "freely", lambda _: Thing("freely", build.TRUE), cost=-2)
_L.thing(
    "(manhattan|taxicab) distance",
    "number",
    lambda context, freely=None, **ends: taxicab(context, **ends),
    freely=Slot("freely", "*"),
    **_ENDS,
)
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
_L.selector(
    "quickest | fastest | cheapest [possible] | optimal | best | most direct",
    "route cost number",
    partial(extreme, way=-1),
)
_SHORTEST = "(shortest|quickest) (path|route)"
_L.detail("in (only|just)", "bound", lambda _, a: Thing("bound", build.le(BOUNDED, a)), a=Slot("number", needed=True))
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
    f"(how many|number of|count) {CELL} ([are|do|lie|do visit] [there] (on|in|along) {_SHORTEST}"
    f" | make up {_SHORTEST} | [does|do] [{_SHORTEST}|it] (pass~ through|go through)"
    f" | [does] ({_SHORTEST}|it) (visit~|contain~|cover~|use~))",
    "number",
    cells_on_path,
    start=FROM,
    goal=_ENDS["goal"],
    ends=Slot("ends", "*"),
    traits="asks",
)
_L.detail(BUT_THE_ENDS, "ends", lambda _: Thing("ends", -build.ONE))
_L.thing(
    f"and [then] ([come~|go~|walk~] back [again]|return~) [to ({START}|s|green)]"
    " [[by] same (way|route|path)] | there and back",
    "truth",
    and_back,
    cost=-2,
)
_NO_WAY = (
    "(there is (none|no (path|route|way))|no [such] (path|route) exists"
    "|[it|goal|t] (is (unreachable|impossible)|can not be reached))"
)
_L.detail(f"if {_NO_WAY}", "failure", lambda _: Thing("failure", build.TRUE))
_L.thing(
    "or [return|output|print]",
    "truth",
    lambda context, a, case: or_else(context, a),
    a=FIGURE,
    case=Slot("failure", needed=True),
)
_L.thing(
    "(steps|moves) [be] (enough|sufficient) [to (reach|get to) (goal|t)]",
    "truth",
    lambda _, a: build.all_of(IS_CONNECTED, build.le(PATH, a)),
    a=LEFT_NUMBER,
)
_L.thing(
    f"(that|this|they) [be] enough [for (it|me|him|her)] to (get|go|{REACH})",
    "truth",
    is_enough,
    start=FROM,
    goal=Slot("cell", "_ to", whole=True),
)
_L.thing("at least how many (steps|moves)", "number", route_of, **_ENDS, traits="asks", cost=-1.5)
_L.request("(can|could) (you|u)", Slot("route truth", claim=True, needed=True), -3.5)
_L.thing(
    f"{REACH} | get | go | travel | walk | move",
    "number route",
    reaches,
    goal=Slot("cell", "_ to", whole=True, needed=True),
    start=Slot("cell", "from <", whole=True),
    limit=LIMIT,
    traits="claims",
    cost=0.5,
)
_L.thing(
    "solvable | [be] (solved|completed) | solve | have solution | (finish|complete) (maze|this|it)",
    "truth",
    solvable,
    steps=Slot("figure number", "in"),
    cost=-0.5,
)
_L.thing("unsolvable | maze [is] impossible | [has|have] no solution", "truth", lambda _: build.negate(IS_CONNECTED))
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
_L.thing(f"(distance|path|route) ({START}|s) to ({GOAL}|t)", "number route", route_of, cost=0.5)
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
