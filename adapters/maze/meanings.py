"""What the maze's concepts stand for."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import attrs

from reasoner._runtime.errors import Span
from reasoner._terms import Term, build
from reasoner.adapters.english.concepts.shared import BOUNDED, within
from reasoner.adapters.english.lexicon import Slot
from reasoner.adapters.english.things import Domain, Kind, Meaning, Thing
from reasoner.adapters.english.tokens import Token
from reasoner.facts import Cell, Estimate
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
# Every cell is of one of these classes, and what is said of cells is true or false of a whole class.
WALLS, FIRST, REACHED, CUT_OFF, UNSEEN = (
    Thing("cell", build.word(name)) for name in ("wall", "start", "reached", "cut off", "unseen")
)
OPEN_CELLS = (FIRST, REACHED, CUT_OFF)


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
    if not all(one.op == "number" and one.atom.denominator == 1 and one.atom >= 0 for one in (row, column)):
        raise context.error("a cell has a whole row and column, counted from 0, unlike")
    return place_of(context, position=(int(row.atom), int(column.atom)))


def is_position(token: Token) -> bool:
    return token.term is not None and token.term.op == "tuple" and len(token.term.args) == 2 and not token.term.names


class Cells(Domain):
    context: MazeReader

    def holds(self, thing: Thing) -> Term:
        return build.TRUE

    def is_other(self, thing: Thing) -> Term:
        if not any("reach" in word for word in self.context.text.words) or self.context.mentions("ignoring", "not"):
            return super().is_other(thing)
        return build.truth(thing is not FIRST)

    def is_there(self, member: Thing) -> Term:
        sizes = {WALLS: OBSTACLES, REACHED: REACHABLE - 1, CUT_OFF: CELLS - OBSTACLES - REACHABLE}
        return build.lt(0, sizes[member]) if member in sizes else build.TRUE

    def size(self, conditions: list[Term]) -> Term:
        has_walls, has_first, has_reached, has_cut_off = (one == build.TRUE for one in conditions)
        if any(one.op != "truth" for one in conditions) or (has_walls and has_reached != has_cut_off):
            raise self.context.error("cannot tell whether walls are to be counted in", "ambiguous")
        if not (has_walls or has_first or has_reached or has_cut_off):
            raise self.context.error("no cell can be such as in")
        is_open = has_reached and has_cut_off
        cells = (
            CELLS - OBSTACLES
            if is_open
            else REACHABLE
            if has_reached
            else CELLS - OBSTACLES - REACHABLE
            if has_cut_off
            else build.ZERO
        )
        cells = ((CELLS if is_open else OBSTACLES) if has_walls else cells) + (has_first - has_reached)
        if self.context.skips_goal:
            cells -= build.ONE if is_open else build.ite(IS_CONNECTED, int(has_reached), int(has_cut_off))
        return cells


@attrs.define(eq=False)
class Counted(Domain):
    """Things of which the maze gives only the `number`."""

    number: Term = build.ZERO

    def size(self, conditions: list[Term]) -> Term:
        """Return how many pass. The members stand for the one that has the start, and for the rest."""
        first, rest = conditions[0], conditions[-1]
        if first.op != "truth" or rest != build.TRUE:
            raise self.refusal("cannot count such {}s as in")
        return self.number if first == build.TRUE else self.number - 1


def cells_of(context: MazeReader, only: tuple[Thing, ...] = ()) -> Kind:
    if "filled" in context.node.words and context.mentions("flood", "water"):
        raise context.error("cannot tell whether walls are meant by", "ambiguous")
    kind = Kind(Cells(context, "cell", [WALLS, *OPEN_CELLS]), context.node.many or not context.node.descriptions)
    return kind.where(lambda one: context.claim(is_among(context, one, only))) if only else kind


def is_among(context: MazeReader, it: Meaning, classes: tuple[Thing, ...]) -> Term | None:
    thing = context.single(it)
    if not isinstance(thing, Place):
        return build.truth(thing in classes)
    if not context.stating or thing.position is None or UNSEEN in classes:
        raise context.error("only what a numbered cell is can be stated, not", "unsupported")
    context.state(Cell(*thing.position, "wall" if WALLS in classes else "open"))
    return None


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
    return refuse(context, "routes") if is_counted else route_of(context, **ends)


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


def reachable(
    context: MazeReader, it: Meaning, start: Meaning | None = None, way: bool = True, limit: Term | None = None
) -> Term:
    thing = context.single(it)
    if isinstance(thing, Place) and thing.name == "start" and start is None:
        raise context.error("cannot understand")
    if limit is not None:
        if not isinstance(thing, Place):
            raise context.error("cannot count the cells that are", "unsupported")
        return context.single(reaches(context, it, start, limit)).term
    context.note_ends(start, thing if isinstance(thing, Place) else None)
    holds = IS_CONNECTED if isinstance(thing, Place) else build.truth(thing in (FIRST, REACHED))
    return holds if way else build.truth(thing is CUT_OFF) if not isinstance(thing, Place) else build.negate(holds)


def reaches(context: MazeReader, goal: Meaning, start: Meaning | None = None, limit: Term | None = None) -> Thing:
    context.note_ends(start, goal)
    if limit is not None and limit.args[0] != BOUNDED and "from" not in context.node.words:
        raise context.error("a longer way may always be found, so there is no answer to", "unsupported")
    if context.node.parent is None and not context.mentions("how", "steps", "moves"):
        raise context.error("cannot tell what to do with")
    return route_of(context) if limit is None else Thing("truth", build.all_of(IS_CONNECTED, within(PATH, limit)))


def cells_on_path(context: MazeReader, ends: Term | None = None, **places: Meaning) -> Term:
    """Return their number. `ends` is -1 where the start and the goal are left out."""
    if "it" in context.node.words:
        context.meant(Slot("route"), is_pronoun=True)
    if context.counts_ends == (ends is not None):
        raise context.error("say whether the start and the goal are included in", "ambiguous")
    return route_of(context, **places).term + (ends or 1)


def besides(context: MazeReader, it: Meaning, other: Meaning) -> Term:
    places = context.things(other)
    if not all(isinstance(one, Place) and one.name in ("start", "green") for one in places):
        raise context.error("only the start can be left out, not as in", "unsupported")
    context.skips_start = True
    return build.truth(it is not FIRST)


def is_no_end(context: MazeReader, it: Meaning) -> Term:
    """Return that a cell is not the start. The goal has no class of its own, so `Cells.size` takes it off."""
    is_other = any("region" in one.sorts or one.words[-1] in ("row", "column") for one in context.nodes)
    if is_other or context.cells_counted() > 1 or context.mentions("fraction", "percentage", "percent"):
        raise context.error("only the cells of one kind, in the whole maze, can be counted", "unsupported")
    context.skips_start = context.skips_goal = True
    return build.truth(it is not FIRST)


def connected(context: MazeReader, it: Meaning) -> Term:
    if [one for one in context.things(it) if not isinstance(one, Place)] == list(OPEN_CELLS):
        return build.eq(COMPONENTS, 1)
    context.note_ends(None, None, context.things(it))
    return IS_CONNECTED


def regions(context: MazeReader, it: Meaning | None = None, around: Meaning | None = None) -> Meaning:
    if it is not None and (
        not isinstance(it, Kind) or [met for _, met in attrs.evolve(it, view=None).candidates()] != [build.TRUE] * 3
    ):
        raise context.error("only regions of open cells can be counted, not", "unsupported")
    if around is not None:
        context.note_ends(around, None)
        return cells_of(context, (FIRST, REACHED))
    return Kind(Counted(context, "region", [FIRST, CUT_OFF], COMPONENTS), True)


def has_start(context: MazeReader, it: Meaning, other: Meaning) -> Term:
    return build.negate(besides(context, it, other))


def in_line(context: MazeReader, it: Meaning, axis: int, place: int) -> Term:
    """Note the one row (0) or column (1) that cells are counted in. A negative place is from the end."""
    if context.line not in (None, (axis, place, context.node)) or not context.asking or context.node.gap.has("not"):
        raise context.error("cannot understand")
    context.line = axis, place, context.node
    return build.TRUE


def and_back(context: MazeReader) -> Term:
    if context.is_round_trip:
        raise context.error("cannot understand")
    context.is_round_trip = True
    return build.TRUE


def has_chance(context: MazeReader, it: Meaning, a: Term) -> None:
    if it is not UNSEEN or a.op != "number" or not 0 <= a.atom <= 1 or context.chance is not None:
        raise context.error("one chance from 0 to 1 can be given, for the unseen cells, unlike")
    context.chance = float(a.atom)


def estimated(context: MazeReader, it: Meaning, loss: Loss) -> Thing:
    term = context.single(it).term
    return Thing("number", term, query=Estimate(term, loss))


def size_of(context: MazeReader, it: Meaning) -> Thing:
    if not (isinstance(it, Kind) and isinstance(it.domain, Cells)):
        raise context.error("cannot tell which region is meant by", "missing_object")
    return it.size()
