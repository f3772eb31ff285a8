"""What a maze's cells and regions stand for, and how many there are."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from reasoner._terms import Term, build
from reasoner.adapters.english.concepts.shared import BOUNDED, within
from reasoner.adapters.english.things import Domain, Kind, Meaning, Thing
from reasoner.adapters.english.trees import is_request
from reasoner.adapters.maze.meanings import (
    CELLS,
    COLUMNS,
    COMPONENTS,
    IS_CONNECTED,
    OBSTACLES,
    REACHABLE,
    ROWS,
    UNSEEN,
    Place,
    reaches,
    refuse,
    route_of,
)
from reasoner.facts import Cell
from reasoner.facts.cells import CELL_NAMES

if TYPE_CHECKING:
    from reasoner.adapters.maze.reading import MazeReader

# Every cell is of one of these classes. What is said of cells is true or false of a whole class, so that it can be
# counted where some are unseen; or else it is a condition on a cell's own numbers.
WALLS, FIRST, REACHED, CUT_OFF = (Thing("cell", build.word(name)) for name in ("wall", "start", "reached", "cut off"))
OPEN_CELLS = (FIRST, REACHED, CUT_OFF)
ROW, COLUMN, WALL, STEPS = map(build.name, CELL_NAMES)
_CLASSES = {
    WALLS: build.eq(WALL, 1),
    FIRST: build.eq(STEPS, 0),
    REACHED: build.lt(0, STEPS),
    CUT_OFF: build.all_of(build.eq(WALL, 0), build.lt(STEPS, 0)),
}


class Cells(Domain):
    context: MazeReader

    def holds(self, thing: Thing) -> Term:
        return build.TRUE

    def is_other(self, thing: Thing) -> Term:
        if self.context.mentions("ignoring", "not") or not self.context.has_phrase("reach"):
            return super().is_other(thing)
        return build.truth(thing is not FIRST)

    def is_there(self, member: Thing) -> Term:
        sizes = {WALLS: OBSTACLES, REACHED: REACHABLE - 1, CUT_OFF: CELLS - OBSTACLES - REACHABLE}
        return build.lt(0, sizes[member]) if member in sizes else build.TRUE

    def size(self, conditions: list[Term]) -> Term:
        walls, first, reached, cut_off = conditions
        if walls != build.FALSE and reached != cut_off:
            raise self.context.error("cannot tell whether walls are to be counted in", "ambiguous")
        if set(conditions) == {build.FALSE}:
            raise self.context.error("no cell can be such as in")
        if any(one.op != "truth" for one in conditions):
            is_alike = first == reached == cut_off
            classes = [_CLASSES[WALLS], build.eq(WALL, 0)] if is_alike else _CLASSES.values()
            cases = zip(classes, conditions, strict=False)
            return self.context.measure("cells", build.any_of(*(build.all_of(*case) for case in cases)))
        has_walls, has_first, has_reached, has_cut_off = (one == build.TRUE for one in conditions)
        cells = {
            (True, True): CELLS if has_walls else CELLS - OBSTACLES,
            (True, False): REACHABLE,
            (False, True): CELLS - OBSTACLES - REACHABLE,
            (False, False): OBSTACLES if has_walls else build.ZERO,
        }
        return cells[has_reached, has_cut_off] + (has_first - has_reached)


@attrs.define(eq=False)
class Counted(Domain):
    """Things of which the maze gives only the `number`. Its members stand for those that words might set apart."""

    number: Term = build.ZERO

    def holds(self, thing: Thing) -> Term:
        if self.noun != "region":
            raise self.refusal("cannot go through every {} for")
        return super().holds(thing)

    def is_there(self, member: Thing) -> Term:
        return build.lt(0, self.number)

    def size(self, conditions: list[Term]) -> Term:
        if self.noun == "region" and conditions == [build.FALSE, build.TRUE]:
            return self.number - 1  # all but the start's
        if set(conditions) != {build.TRUE}:
            raise self.refusal("cannot count such {}s as in")
        return self.number


def counted(context: MazeReader, noun: str, number: Term) -> Kind:
    return Kind(Counted(context, noun, list(OPEN_CELLS), number), True)


def shortest_routes(context: MazeReader, **ends: Meaning) -> Kind:
    route_of(context, **ends)
    return counted(context, "route", context.measure("routes"))


def is_unique(context: MazeReader, it: Meaning) -> Term:
    if not context.mentions("shortest", "quickest"):
        refuse(context, "any routes but the shortest")
    return build.eq(context.measure("routes"), 1)


def rebuilt(context: MazeReader, it: Meaning, *, is_wall: bool) -> None:
    """Note that a cell is changed before the question is asked."""
    if not (isinstance(place := context.single(it), Place) and place.position and context.stating):
        raise context.error("only a numbered cell can be changed, not as in")
    if sum(map(is_request, context.phrases)) > 1:
        raise context.error("cannot tell which request comes after", "ambiguous")
    context.changes[place.position] = is_wall, context.span


def cells_of(context: MazeReader, only: tuple[Thing, ...] = (), region: Meaning | None = None) -> Kind:
    if "filled" in context.node.words and context.mentions("flood", "water"):
        raise context.error("cannot tell whether walls are meant by", "ambiguous")
    kind = Kind(Cells(context, "cell", list(_CLASSES)), context.node.many or not context.node.descriptions)
    kind = _cells_in(context, region) if region else kind
    return kind.where(lambda one: context.claim(is_among(context, one, only))) if only else kind


def is_among(context: MazeReader, it: Meaning, classes: tuple[Thing, ...]) -> Term | None:
    thing = context.single(it)
    if not isinstance(thing, Place):
        return build.truth(thing in classes)
    if not context.stating and UNSEEN not in classes:
        is_it = build.eq(build.tuple_of(ROW, COLUMN), context.position_of(thing))
        return build.eq(context.measure("cells", build.all_of(is_it, _CLASSES[WALLS])), int(WALLS in classes))
    if thing.position is None or UNSEEN in classes:
        raise context.error("only what a numbered cell is can be stated, not", "unsupported")
    context.state(Cell(*thing.position, "wall" if WALLS in classes else "open"))
    return None


def reachable(
    context: MazeReader, it: Meaning, start: Meaning | None = None, way: bool = True, limit: Term | None = None
) -> Term:
    if isinstance(thing := context.single(it), Place):
        if thing.name == "start" and start is None:
            raise context.error("cannot understand")
        context.note_ends(start, thing)
        holds = IS_CONNECTED if limit is None else reaches(context, it, start, limit).term
        return holds if way else build.negate(holds)
    context.note_ends(start, None)
    if limit is None:
        return build.truth(thing in ((FIRST, REACHED) if way else (CUT_OFF,)))
    is_said = context.has_phrase("narrows") or context.counts_start
    if thing is FIRST and within(build.ZERO, limit) == build.TRUE and not is_said:
        raise context.error("say whether the start is counted in", "ambiguous")
    return build.all_of(build.truth(thing in (FIRST, REACHED)), within(STEPS, limit))


def steps_from(context: MazeReader, it: Meaning, start: Meaning, a: Meaning, how: Meaning | None = None) -> Term:
    """Return the condition that the shortest way to a cell has so many steps, as `how` may also say."""
    return reachable(context, it, start, limit=build.eq(BOUNDED, context.single(a).term))


def besides(context: MazeReader, it: Meaning, other: Meaning) -> Term:
    """Return the condition that a cell is none of these."""
    if context.node.has("narrows") and context.node.parent and "region" in context.node.parent.sorts:
        raise context.error("cannot tell whether a cell or its region is left out by", "ambiguous")
    things = context.things(other)
    places = [one for one in things if isinstance(one, Place)]
    if len(places) != len(things):
        raise context.error("only single cells can be left out, not as in", "unsupported")
    if len(places) == 1 and (places[0].name == "start" or (places[0].name == "green" and not context.mentions("red"))):
        context.skips_start = True
        return build.truth(it is not FIRST)
    spots = (build.eq(build.tuple_of(ROW, COLUMN), context.position_of(one)) for one in places)
    return build.all_of(*map(build.negate, spots))


def in_line(context: MazeReader, it: Meaning, axis: int, place: int) -> Term:
    """Return the condition that a cell is in a row (0) or a column (1). A negative place is from the end."""
    context.lines.append((axis, place, context.span))
    return build.eq((ROW, COLUMN)[axis], (ROWS, COLUMNS)[axis] + place if place < 0 else place)


def connected(context: MazeReader, it: Meaning, way: bool = True) -> Term:
    if way and [one for one in context.things(it) if not isinstance(one, Place)] == list(OPEN_CELLS):
        return build.eq(COMPONENTS, 1)
    context.note_ends(None, None, context.things(it))
    return IS_CONNECTED if way else build.negate(IS_CONNECTED)


def regions(context: MazeReader, it: Meaning | None = None, around: Meaning | None = None) -> Meaning:
    if it is not None and (
        not isinstance(it, Kind) or [met for _, met in attrs.evolve(it, view=None).candidates()] != [build.TRUE] * 3
    ):
        raise context.error("only regions of open cells can be counted, not", "unsupported")
    if around is not None:
        context.note_ends(around, None)
        return cells_of(context, (FIRST, REACHED))
    return Kind(Counted(context, "region", [FIRST, CUT_OFF], COMPONENTS), True)


def extreme_region(context: MazeReader, it: Meaning, way: int) -> Kind:
    """Return the cells of the largest (1) or smallest (-1) region."""
    if not (isinstance(it, Kind) and it.domain.noun == "region") or it.tests or not context.picks_from_all:
        raise context.error("cannot tell what is compared in")
    it.candidates()  # "of the two regions" says how many there are
    return counted(context, "cell", context.measure("largest region" if way > 0 else "smallest region"))


def has_start(context: MazeReader, it: Meaning, other: Meaning) -> Term:
    return build.negate(besides(context, it, other))


def _cells_in(context: MazeReader, region: Meaning) -> Kind:
    if not (isinstance(region, Kind) and region.domain.noun == "cell"):
        raise context.error("cannot tell which region is meant by", "missing_object")
    return region


def size_of(context: MazeReader, it: Meaning) -> Thing:
    return _cells_in(context, it).size()
