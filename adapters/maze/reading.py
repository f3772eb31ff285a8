"""A question about a maze, and the maze in its text or its picture, to facts."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from typing import Any

import attrs
import numpy as np

from reasoner._runtime.errors import FactError, QuestionError, Span
from reasoner._terms import Term, build
from reasoner._terms.number_words import WHOLE_NUMBER, whole_number
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.question import Question, blanked
from reasoner.adapters.english.reading import facts_of
from reasoner.adapters.english.requests import Reader
from reasoner.adapters.english.states import IS, MEMBER
from reasoner.adapters.english.things import Kind, Meaning, Thing
from reasoner.adapters.english.trees import Node
from reasoner.adapters.maze.counting import regions
from reasoner.adapters.maze.grid_facts import cell_coloured, cell_facts, pictured_facts
from reasoner.adapters.maze.grids import Position, cells_in, grid_of, rows_of
from reasoner.adapters.maze.meanings import CELLS, IS_CONNECTED, PATH, SIZES, Place, place_of
from reasoner.adapters.maze.rules import without_rules
from reasoner.adapters.maze.typed import grid_in, in_usual_marks
from reasoner.facts import Cell, Connected, Fact, MazeMeasure, Query, Relation, Source, Value
from reasoner.facts.cells import CONNECTED, MAZE_NAMES, Measure
from reasoner.facts.grid import OPEN, WALL, Array, Grid
from reasoner.perception.cells import Cells, read_cells
from reasoner.perception.images import Picture

Marks = dict[str, Position | None]
_END_TO_END = {"path", "taxicab", CONNECTED, "routes", "breach"}
_FROM_THE_START = {*_END_TO_END, "reachable", "steps", "farthest"}
_SIZE = re.compile(
    rf"\b({WHOLE_NUMBER})(?: ?(?:[x×]|\\times) ?|[ -]by[ -])({WHOLE_NUMBER})(?: cells\b)?"
    rf"|\b({WHOLE_NUMBER}) rows (?:and|by|of) ({WHOLE_NUMBER}) columns\b".replace(r"\d{1,200}\b", r"\d{1,7}(?!\d)"),
    re.IGNORECASE,
)


def read_maze(lexicon: Lexicon, question: Question, picture: Picture | None) -> list[Fact]:
    text = in_usual_marks(question.text)
    written, size = grid_in(text), _SIZE.search(text)
    if (written is None) == (picture is None):
        problem = "there is no maze" if picture is None else "there is a maze in the question and a picture too"
        raise QuestionError(f"{problem}: give either rows of S T . # ? or a picture of cells", "missing_image")
    if written:
        text = blanked(text, written.span())
        text = f"{text[: written.start()]}\n{text[written.start() + 1 :]}"
    text = blanked(text, size.span()) if size else text
    sides = [whole_number(side) for side in size.groups() if side] if size else []
    shape = (sides[0], sides[1]) if all(sides) and sides else None
    rest, rules = without_rules(attrs.evolve(question, text=text), lexicon)
    return facts_of(rest, picture, lexicon, partial(MazeReader, written, shape, rules))


class MazeReader(Reader):
    """`named` has the cells called start and goal; `routes` those that routes run from and to; `pairs` both ends."""

    def __init__(self, written: re.Match[str] | None, shape: Position | None, rules: list[str], *more: Any) -> None:
        super().__init__(*more)
        self._written, self._shape, self._rules = written, shape, rules
        self.counts_ends = any("I" in ideas and ("B" in ideas or {"S", "G"} <= {*ideas}) for ideas in rules)
        self.counts_start = self.counts_ends or any({"I", "S"} <= {*ideas} for ideas in rules)
        # What one step takes, with its unit as its label.
        self.step: Thing | None = None
        self.chance: float | None = None
        self.named: dict[str, list[Place]] = {"start": [], "goal": []}
        self.routes: dict[str, list[Place]] = {"start": [], "goal": []}
        self.pairs: list[list[Place]] = []
        self.skips_start = False
        # For each cell that the words change: whether it becomes a wall, and those words.
        self.changes: dict[Position, tuple[bool, Span]] = {}
        # The axis, the place and the words of each row or column that is spoken of.
        self.lines: list[tuple[int, int, Span]] = []
        # Measures by their names; cells by the names that stand for their positions; and what is supposed of a name.
        self._measures: dict[str, tuple[MazeMeasure, Term | None]] = {}
        self._spots: dict[str, Place] = {}
        self._supposed: dict[str, tuple[Term, Span]] = {}

    @property
    def first(self) -> int:
        """The number of the first row and column."""
        return int(any("from_1" in mood for mood in self.moods))

    def measure(self, measure: Measure, where: Term | None = None) -> Term:
        """Return the name for a measure of the maze. Its condition is completed once the maze has been read."""
        name: str = self.kept((measure, where), lambda: self.fresh(f"the {'count' if where else measure}"))
        self._measures[name] = MazeMeasure(name, measure, source=self.source()), where
        return build.name(name)

    def position_of(self, place: Place) -> Term:
        self._spots[place.term.atom] = place
        return build.tuple_of(*(build.name(f"{place.term.atom} {axis}") for axis in (0, 1)))

    def suppose(self, name: Term, meaning: Term) -> Term:
        """Let one of the maze's names mean something else in what is asked."""
        if self._supposed or not self.stating:
            raise self.error("cannot understand")
        self._supposed[name.atom] = meaning, self.span
        return build.TRUE

    def name_end(self, end: Place, other: Thing) -> bool:
        if end.name in self.named and isinstance(other, Place):
            self.named[end.name].append(other)
        return end.name in self.named and isinstance(other, Place)

    def note_ends(self, start: Meaning | None, goal: Meaning | None, pair: list[Thing] | None = None) -> None:
        ends = [self.things(one) if one else [] for one in (start, goal)]
        if not all(isinstance(one, Place) for some in (*ends, pair or []) for one in some) or len(pair or "..") != 2:
            raise self.error("a route runs from one cell to another, unlike")
        self.routes["start"] += ends[0]  # type: ignore[arg-type]
        self.routes["goal"] += ends[1]  # type: ignore[arg-type]
        self.pairs += [pair] if pair else []  # type: ignore[list-item]

    def meant(self, slot: Slot, *, is_pronoun: bool = False) -> Meaning:
        # In "Counting the start, how many cells can be reached from it", the first clause was set aside as a rule.
        is_start = self.node.lead.preposition == "from" and any(set(ideas) == {"I", "S"} for ideas in self._rules)
        return (
            place_of(self, "start")
            if is_start and not self.antecedents(frozenset({"end"}))
            else super().meant(slot, is_pronoun=is_pronoun)
        )

    def equality(self, one: Thing, other: Thing) -> Term:
        if isinstance(one, Place) or isinstance(other, Place) or (one.sort == "cell") != (other.sort == "cell"):
            raise self.error("cannot understand")
        if self.printed and one.term == PATH and other.sort == "truth":
            return other.term  # the option "there is no path"
        return super().equality(one, other)

    def stands_alone(self, phrase: Node, value: Meaning) -> bool:
        """To speak of a route is to say where it runs; "there is a path" also states that it does."""
        if "route" in phrase.sorts and "there" in self.moods[phrase.sentence] and not self.asking:
            self.state(IS_CONNECTED)
        if any(not one.gap.keys for one in phrase.filling(MEMBER)[1:]):
            return False  # "S goal, T start"
        if isinstance(value, Kind) and any(
            "region" in part.sorts for one in self.requests_in(phrase) for part in one.walk()
        ):
            return bool(regions(self, value))  # "The open cells form how many regions?"
        things = [] if isinstance(value, Kind) else self.things(value)
        for place in things:
            if (
                isinstance(place, Place)
                and place.name not in self.named
                and phrase.lead.preposition in ("from", "at", "on")
            ):
                self.note_ends(place, None)
            elif isinstance(place, Place) and place.name not in self.named and place.position is not None:
                return False
        # "How many walls are on the shortest path?" is no question about the path's length.
        is_sought = (
            any(isinstance(one, Thing) and one.term == PATH for _, one in self.wants)
            or "there" in self.moods[phrase.sentence]
            or all(one.sentence != phrase.sentence for one, _ in self.wants)
        )
        return bool(things) and all(isinstance(one, Place) or (one.term == PATH and is_sought) for one in things)

    def queries_for(self, value: Meaning) -> list[Query]:
        is_counted = isinstance(value, Kind) and (self.mentions("___") or (self.node.many and not self.node.parent))
        return super().queries_for(self.kind(value).size() if is_counted else value)

    def is_remark(self, phrase: Node) -> bool:
        is_claim = "route" in phrase.sorts and "there" in self.moods[phrase.sentence]
        is_rule = "wall" in phrase.sorts and "do" in self.moods[phrase.sentence] and not self.requests_in(phrase)
        if is_rule or any("figure" in one.sorts and one.role == IS for one in phrase.walk()):
            return False  # "walls can be entered", "it moves two squares"
        return ("cell" in phrase.sorts and not phrase.written and not self.requests_in(phrase)) or (
            not is_claim and super().is_remark(phrase)
        )

    def finish(self) -> None:
        # To name the wall that is removed is not to say that it stays.
        stated = [one for one in self.facts if not (isinstance(one, Cell) and (one.row, one.column) in self.changes)]
        self.facts = []
        names = {
            name
            for one in (*stated, *self.queries)
            for term in attrs.astuple(one, recurse=False)
            if isinstance(term, Term)
            for name in term.names
        }
        faults: list[Fact] = [one for one in stated if isinstance(one, Relation) and one.formula == build.FALSE]
        spots = (f"{name} {axis}" for name in self._spots for axis in (0, 1))
        if faults or not names <= {*MAZE_NAMES, *SIZES, *self._measures, *spots, "option"}:
            raise self.question.error("cannot understand", (faults or self.queries)[0].source.span or self.span)
        for node in self.nodes if names <= {"obstacles", "cells"} and not stated else ():
            if "route" in node.sorts or (
                "end" in node.sorts and node.lead.preposition in ("from", "to", "at", "between")
            ):
                raise self.question.error("cannot tell what to do with", node.span)
        for node in self.nodes if "reachable" in names and not self.routes["start"] else ():
            if node.words[0] in ("red", "t") and node.parent is None and node.lead.preposition in ("from", "at", "on"):
                raise self.question.error("cannot tell whether the cells are reached from", node.span)
        if self.queries[1:] and getattr(self.queries[-1], "quantity", None) == CELLS and not self.mentions("and"):
            raise self.question.error("cannot tell which cells are meant by", self.wants[-1][0].span)
        for name, (_, span) in self._supposed.items():
            if stated or [str(getattr(one, "quantity", "")) for one in self.queries] != [name]:
                raise self.question.error("cannot answer this question on the supposition", span, "unsupported")
        supposed = {name: meaning for name, (meaning, _) in self._supposed.items()}
        names = names.union(*(one.names for one in supposed.values()))
        # The start and the goal are open, but neither white nor dots.
        is_said = self.counts_ends or len(self._spots) > 1 or self.mentions("not", "black")
        is_plain = not is_said and "reachable" not in names and not names.isdisjoint(("obstacles", "the count"))
        if is_plain and self.mentions("white" if self.picture else "dots"):
            raise self.question.error("say whether the start and the goal are included in", self.span, "ambiguous")
        if self.skips_start and any(one.name not in ("start", "green") for one in self.routes["start"]):
            raise self.question.error("cannot tell which cell is the start in", self.span, "ambiguous")
        measures = [one for name, one in self._measures.items() if name in names]
        used = names.union(*(where.names if where else {fact.measure} for fact, where in measures))
        size = self._state_maze(used)
        self.facts += [attrs.evolve(fact, where=where and build.substitute(where, size)) for fact, where in measures]
        size |= supposed
        for fact in stated:
            if isinstance(fact, Relation):
                formula = build.substitute(fact.formula, size)
                fact = Connected(source=fact.source) if formula == IS_CONNECTED else attrs.evolve(fact, formula=formula)
            self.facts.append(fact)
        for at, query in enumerate(self.queries):
            if isinstance(query, Value):
                if query.quantity.sort == "word":
                    raise self.question.error("cannot tell what is asked about", query.source.span or self.span)
                family = f"maze {min(query.quantity.names & MAZE_NAMES, default='cells')}"
                self.queries[at] = attrs.evolve(query, quantity=build.substitute(query.quantity, size), family=family)

    def salvage(self) -> None:
        self.facts = [one for one in self.facts if not isinstance(one, Relation) or one.formula.names <= MAZE_NAMES]
        self._state_maze(set())

    def _state_maze(self, names: set[str]) -> dict[str, Term]:
        """State the maze and its cells, for a question that uses these names. Return its sizes and positions."""
        picture, written, shape = self.picture, self._written, self._shape
        if picture is not None:
            cells = picture.remembered(read_cells) if shape is None else read_cells(picture, shape)
            marks = {"start": cell_coloured(cells, "green"), "goal": cell_coloured(cells, "red")}
            ends = list(marks.values()) if all(marks.values()) else []
            grid, size = self._with_ends(cells.states, marks, cells, names)
            self.facts[:0] = pictured_facts(cells, grid, self.chance, ends)
            return size
        assert written is not None
        try:
            states, start, goal = cells_in(rows_of(written[0].replace("/", "\n"), shape and shape[1]))
            if shape not in (None, states.shape):
                raise FactError(
                    f"the maze has {states.shape[0]} rows and {states.shape[1]} columns, not the size stated"
                )
        except FactError as error:
            raise QuestionError(str(error), "bad_maze", span=written.span()) from None
        grid, size = self._with_ends(states, {"start": start, "goal": goal}, None, names)
        self.facts[:0] = cell_facts(grid, self.chance, Source(span=written.span()))
        return size

    def _with_ends(
        self,
        states: Array,
        marks: Marks,
        cells: Cells | None,
        names: set[str],
    ) -> tuple[Grid, dict[str, Term]]:
        """Return the grid, with its sizes and positions. `marks` has the ends as the maze itself shows them."""
        height, width = states.shape
        states = states.copy()
        for (row, column), (is_wall, span) in self.changes.items():
            is_changed = row < height and column < width and states[row, column] == (OPEN if is_wall else WALL)
            if not is_changed or (row, column) in marks.values():
                problem = f"with rows and columns counted from {self.first}, there is no such cell to change as in"
                raise self.question.error(problem, span, "missing_cell")
            states[row, column] = WALL if is_wall else OPEN
            self.facts.append(Cell(row, column, "wall" if is_wall else "open", source=self.question.source(span)))
        for axis, place, span in self.lines:
            if not -states.shape[axis] <= place < states.shape[axis]:
                raise self.question.error("the maze has no cells", span, "missing_cell")

        def located(place: Place) -> Position:
            high, _, side = place.name.partition(" ")
            found = place.position or (
                ((height - 1) * (high == "bottom"), (width - 1) * (side == "right")) if side else marks.get(high)
            )
            if found is None and cells is not None:
                found = cell_coloured(cells, place.name)
            if found is None:
                raise self.question.error("nothing in the maze is marked as", place.span, "missing_cell")
            if found[0] >= height or found[1] >= width:
                problem = f"the maze has {height} rows and {width} columns, counted from {self.first}, and so no cell"
                raise self.question.error(problem, place.span, "missing_cell")
            return found

        def agreed(role: str, places: Iterable[Place], found: Position | None = None) -> Position | None:
            for place in places:
                if found not in (None, found := located(place)):
                    raise self.question.error(
                        f"a maze has one {role}, but a second is given by", place.span, "ambiguous"
                    )
            return found

        for role, places in self.named.items():
            marks[role] = (
                agreed(role, [one for one in places if one.name != role], marks[role] if cells is None else None)
                or marks[role]
            )
        start, goal = (agreed(role, self.routes[role]) for role in ("start", "goal"))
        for pair in self.pairs:
            one, other = (
                pair[::-1] if located(pair[1]) == (start or marks["start"]) or located(pair[0]) == goal else pair
            )
            start, goal = agreed("start", [one], start), agreed("goal", [other], goal)
        start, goal = start or marks["start"], goal or marks["goal"]
        # Where the question has no use for an end, any open cell will do.
        if start is None and names.isdisjoint(_FROM_THE_START) and (states == OPEN).any():
            start = divmod(int(np.argmax(states == OPEN)), width)
        grid = grid_of(states, start, goal or (start if names.isdisjoint(_END_TO_END) else None))
        apart = sum(abs(one - other) for one, other in zip(grid.start, grid.goal, strict=True))
        size = dict(zip(SIZES, (states.size, height, width, apart), strict=True))
        size |= {f"{name} {axis}": at for name, one in self._spots.items() for axis, at in enumerate(located(one))}
        return grid, {name: build.number(value) for name, value in size.items()}
