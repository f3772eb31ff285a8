"""What a maze's places and routes stand for."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import attrs

from reasoner._runtime.errors import Span
from reasoner._terms import Term, build
from reasoner.adapters.english.concepts.shared import BOUNDED, within
from reasoner.adapters.english.lexicon import Slot
from reasoner.adapters.english.things import Meaning, Thing
from reasoner.adapters.english.tokens import Token
from reasoner.facts import Estimate
from reasoner.facts.cells import CONNECTED
from reasoner.facts.queries import Loss

if TYPE_CHECKING:
    from reasoner.adapters.maze.reading import MazeReader


OBSTACLES, REACHABLE, COMPONENTS, PATH, IS_CONNECTED = map(
    build.name, ("obstacles", "reachable", "components", "path", CONNECTED)
)
# The maze's size, which is put in once the maze has been read.
SIZES = ("cells", "rows", "columns", "taxicab")
CELLS, ROWS, COLUMNS, TAXICAB = map(build.name, SIZES)
UNSEEN = Thing("cell", build.word("unseen"))


@attrs.define(eq=False)
class Place(Thing):
    """One cell: the "start", the "goal", a colour or a corner by `name`, or else at a position."""

    span: Span
    name: str = ""
    position: tuple[int, int] | None = None


def place_of(context: MazeReader, name: str = "", position: tuple[int, int] | None = None) -> Place:
    place = Place("cell", build.word(name or str(position)), context.span, name, position)
    place.assign = partial(context.name_end, place)
    return place


def numbered(context: MazeReader, row: Term, column: Term) -> Place:
    first = context.first
    if not all(one.op == "number" and one.atom.denominator == 1 and one.atom >= first for one in (row, column)):
        raise context.error(f"a cell has a whole row and column, counted from {first}, unlike")
    return place_of(context, position=(int(row.atom) - first, int(column.atom) - first))


def position(context: MazeReader, it: Meaning) -> Thing:
    if not isinstance(place := context.single(it), Place):
        raise context.error("one cell is needed in")
    return Thing("point", build.tuple_of(*(one + context.first for one in context.position_of(place).args)))


def or_else(context: MazeReader, a: Term) -> Term:
    """Suppose that a path which does not exist has this length, as programming exercises do."""
    return context.suppose(PATH, build.ite(IS_CONNECTED, PATH, a))


def is_position(token: Token) -> bool:
    return token.term is not None and token.term.op == "tuple" and len(token.term.args) == 2 and not token.term.names


def route_of(
    context: MazeReader, it: Meaning | None = None, start: Meaning | None = None, goal: Meaning | None = None
) -> Thing:
    """Return the shortest path as its length, and as the condition that there is one."""
    things = context.things(it) if it else []
    things = [one for one in things if "path" not in one.term.names]
    is_goal = len(things) == 1 and goal is None and isinstance(things[0], Place) and things[0].name in ("goal", "red")
    if len(things) == 1 and goal and not start:  # "green to red"
        start, things = things[0], []
    context.note_ends(start, things[0] if is_goal else goal, [] if is_goal else things)

    return _least(context, Thing("number", PATH, views={"truth": IS_CONNECTED, "amount": PATH}))


def _least(context: MazeReader, thing: Thing) -> Thing:
    """Return a measure of the shortest path, which may then be called the least."""

    def extreme(way: int) -> Thing:
        if way > 0:
            raise context.error("only the shortest path can be found, not", "unsupported")
        return thing

    thing.extreme = extreme
    return thing


def refuse(context: MazeReader, what: str) -> Thing:
    raise context.error(f"cannot count {what}, as in", "unsupported")


def one_route(context: MazeReader, **ends: Meaning) -> Thing:
    is_counted = context.node.many and any(one.concept.role == "thing" for one in context.node.ancestors[:1])
    return refuse(context, "any routes but the shortest") if is_counted else route_of(context, **ends)


def taxicab(context: MazeReader, **ends: Meaning) -> Term:
    route_of(context, **ends)
    return TAXICAB


def solvable(context: MazeReader, steps: Term | None = None) -> Term:
    """A walk can be made longer by two steps at a time, and never by one."""
    if steps is None:
        return IS_CONNECTED
    is_even = build.is_integer((steps - PATH) / 2) if context.mentions("exactly") else build.TRUE
    return build.all_of(IS_CONNECTED, build.le(PATH, steps), is_even)


def is_enough(context: MazeReader, **ends: Meaning) -> Term:
    """Return the condition that the steps last spoken of will do."""
    steps = context.number(context.single(context.meant(Slot("number", whole=True), is_pronoun=True)))
    if steps.op != "number":
        raise context.error("cannot tell what is meant by", "missing_object")
    return build.all_of(IS_CONNECTED, build.le(route_of(context, **ends).term, steps))


def amount(_: MazeReader, a: Term, unit: str) -> Thing:
    return Thing("amount", a, label=unit)


def each_step(context: MazeReader, a: Thing) -> Term:
    if context.step is not None or not context.stating:
        raise context.error("cannot understand")
    context.step = a

    def check() -> None:
        if not any("cost" in one.sorts for one in context.nodes):
            raise context.error("cannot tell what to do with")

    context.later(check)
    return build.TRUE


def total_cost(context: MazeReader, unit: str | None = None, **ends: Meaning) -> Thing:
    """Return the time or the price of the shortest path."""
    if context.step is None or unit not in (None, context.step.label):
        raise context.error("say what one step takes, in the same unit, for", "missing_object")
    return _least(context, Thing("number", context.step.term * route_of(context, **ends).term))


def reaches(context: MazeReader, goal: Meaning, start: Meaning | None = None, limit: Term | None = None) -> Thing:
    context.note_ends(start, goal)
    if limit is not None and limit.args[0] != BOUNDED and "from" not in context.node.words:
        raise context.error("a longer way may always be found, so there is no answer to", "unsupported")
    if context.node.parent is None and not context.mentions("how", "steps", "moves"):
        raise context.error("cannot tell what to do with")
    return route_of(context) if limit is None else Thing("truth", build.all_of(IS_CONNECTED, within(PATH, limit)))


def cells_on_path(context: MazeReader, ends: Term | None = None, **places: Meaning) -> Term:
    """Return their number. `ends` is -1 where the start and the goal are left out."""
    if not {"shortest", "quickest"} & {*context.node.words}:
        context.meant(Slot("route"), is_pronoun=True)
    if context.counts_ends == (ends is not None):
        raise context.error("say whether the start and the goal are included in", "ambiguous")
    return route_of(context, **places).term + (ends or 1)


def and_back(context: MazeReader) -> Term:
    return context.suppose(PATH, 2 * PATH)


def without_a_wall(context: MazeReader) -> Term:
    """Suppose that one wall, of one's own choice, is taken out."""
    return context.suppose(IS_CONNECTED, build.le(context.measure("breach"), 1))


def breach(context: MazeReader, aim: Thing) -> Thing:
    """Return the fewest walls to take out, if the `aim` is that there be a way."""
    if aim.term != IS_CONNECTED:
        raise context.error("walls can only be removed to join the start and the goal, unlike in", "unsupported")
    walls = context.measure("breach")
    return _least(context, Thing("number", walls, views={"amount": walls}))


def farthest(context: MazeReader, start: Meaning | None = None) -> Thing:
    context.note_ends(start, None)
    steps = context.measure("farthest")
    return Thing("number", steps, views={"amount": steps})


def has_chance(context: MazeReader, it: Meaning, a: Term) -> None:
    if it is not UNSEEN or a.op != "number" or not 0 <= a.atom <= 1 or context.chance is not None:
        raise context.error("one chance from 0 to 1 can be given, for the unseen cells, unlike")
    context.chance = float(a.atom)


def estimated(context: MazeReader, it: Meaning, loss: Loss) -> Thing:
    term = context.single(it).term
    return Thing("number", term, query=Estimate(term, loss))
