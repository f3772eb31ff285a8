"""A question about a maze, and the maze in its text or its picture, to facts."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from typing import Any

import attrs
import numpy as np

from reasoner._runtime.errors import FactError, QuestionError
from reasoner._terms import Term, build
from reasoner._terms.number_words import WHOLE_NUMBER, whole_number
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.question import Question, blanked
from reasoner.adapters.english.reading import facts_of
from reasoner.adapters.english.requests import Reader
from reasoner.adapters.english.states import IS, MEMBER
from reasoner.adapters.english.things import Kind, Meaning, Thing
from reasoner.adapters.english.trees import Node
from reasoner.adapters.maze.grid_facts import cell_coloured, cell_facts, pictured_facts
from reasoner.adapters.maze.grids import Position, cells_in, grid_of, rows_of
from reasoner.adapters.maze.meanings import CELLS, IS_CONNECTED, PATH, SIZES, Place, place_of, regions
from reasoner.adapters.maze.rules import without_rules
from reasoner.adapters.maze.scene import grid_in
from reasoner.facts import Connected, Fact, Query, Relation, Source, Value
from reasoner.facts.cells import CONNECTED, QUANTITIES
from reasoner.facts.grid import OPEN, WALL, Array, Grid
from reasoner.perception.cells import Cells, read_cells
from reasoner.perception.images import Picture

Marks = dict[str, Position | None]
_SIZE = re.compile(
    rf"\b({WHOLE_NUMBER})(?: ?(?:[x×]|\\times) ?|[ -]by[ -])({WHOLE_NUMBER})(?: cells\b)?"
    rf"|\b({WHOLE_NUMBER}) rows (?:and|by|of) ({WHOLE_NUMBER}) columns\b".replace(r"\d{1,200}\b", r"\d{1,7}(?!\d)"),
    re.IGNORECASE,
)


def read_maze(lexicon: Lexicon, question: Question, picture: Picture | None) -> list[Fact]:
    written, size = grid_in(question.text), _SIZE.search(question.text)
    if (written is None) == (picture is None):
        problem = "there is no maze" if picture is None else "there is a maze in the question and a picture too"
        raise QuestionError(f"{problem}: give either rows of S T . # ? or a picture of cells", "missing_image")
    text = question.text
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
        # What one step takes, with its unit as its label.
        self.step: Thing | None = None
        self.chance: float | None = None
        self.named: dict[str, list[Place]] = {"start": [], "goal": []}
        self.routes: dict[str, list[Place]] = {"start": [], "goal": []}
        self.pairs: list[list[Place]] = []
        # The axis, the place and the words of the one row or column that is asked about.
        self.line: tuple[int, int, Node] | None = None
        self.is_round_trip = False
        # Whether a count of cells leaves out the start, and the goal.
        self.skips_start = self.skips_goal = False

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
        stated, self.facts = self.facts, []
        names = {
            name
            for one in (*stated, *self.queries)
            for term in attrs.astuple(one, recurse=False)
            if isinstance(term, Term)
            for name in term.names
        }
        faults: list[Fact] = [one for one in stated if isinstance(one, Relation) and one.formula == build.FALSE]
        if faults or not names <= {*QUANTITIES, CONNECTED, *SIZES, "option"}:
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
        grid = self._state_maze(names)
        apart = sum(abs(one - other) for one, other in zip(grid.start, grid.goal, strict=True))
        size = dict(zip(SIZES, map(build.number, (grid.cells.size, *grid.cells.shape, apart)), strict=True))
        # The start and the goal are open, but neither white nor dots.
        is_plain_count = "obstacles" in names and names <= {"obstacles", "cells"} and not self.counts_ends
        is_plain_count &= not self.skips_goal
        if is_plain_count and self.mentions("white" if self.picture else "dots") and not self.mentions("not", "black"):
            raise self.question.error("say whether the start and the goal are included in", self.span, "ambiguous")
        if self.skips_start and any(one.name not in ("start", "green") for one in self.routes["start"]):
            raise self.question.error("cannot tell which cell is the start in", self.span, "ambiguous")
        if self.is_round_trip:
            if stated or [getattr(one, "quantity", None) for one in self.queries] != [PATH]:
                raise self.question.error("only the steps there and back can be counted, in", self.span)
            size["path"] = 2 * PATH
        if self.line:
            if stated or self.queries[1:] or not names <= {"obstacles", "cells"} or self.cells_counted() > 1:
                raise self.question.error("only walls or open cells can be counted, alone,", self.line[2].span)
            size = self._state_line(grid, *self.line)
        for fact in stated:
            if isinstance(fact, Relation):
                formula = build.substitute(fact.formula, size)
                fact = Connected(source=fact.source) if formula == IS_CONNECTED else attrs.evolve(fact, formula=formula)
            self.facts.append(fact)
        for at, query in enumerate(self.queries):
            if isinstance(query, Value):
                if query.quantity.sort == "word":
                    raise self.question.error("cannot tell what is asked about", query.source.span or self.span)
                family = f"maze {min(query.quantity.names - set(SIZES), default='cells')}"
                self.queries[at] = attrs.evolve(query, quantity=build.substitute(query.quantity, size), family=family)

    def cells_counted(self) -> int:
        return sum(one.concept.role == "noun" and one.many and "cell" in one.sorts for one in self.nodes)

    def _state_line(self, grid: Grid, axis: int, place: int, node: Node) -> dict[str, Term]:
        """State one row's or column's cells in place of the maze, and return its numbers of cells and of walls."""
        if not -grid.cells.shape[axis] <= place < grid.cells.shape[axis]:
            raise self.question.error("the maze has no cells", node.span, "missing_cell")
        line = grid.cells.take(place, axis)
        if not np.isin(line, (OPEN, WALL)).all():
            raise self.question.error("cannot count where there are unseen cells", node.span, "unsupported")
        walls = [build.name(f"walls in its cell {at + 1}") for at in range(len(line))]
        source = self.facts[0].source
        self.facts = [
            Relation(build.eq(one, int(state == WALL)), source=source) for one, state in zip(walls, line, strict=True)
        ]
        return {"cells": build.number(len(line)), "obstacles": build.add(*walls)}

    def salvage(self) -> None:
        self.facts = [one for one in self.facts if not isinstance(one, Relation) or one.formula.names.isdisjoint(SIZES)]
        self._state_maze(set())

    def _state_maze(self, names: set[str]) -> Grid:
        """State the maze and its cells, and return them."""
        picture, written, shape = self.picture, self._written, self._shape
        if picture is not None:
            cells = picture.remembered(read_cells) if shape is None else read_cells(picture, shape)
            marks = {"start": cell_coloured(cells, "green"), "goal": cell_coloured(cells, "red")}
            ends = list(marks.values()) if all(marks.values()) else []
            grid = self._with_ends(cells.states, marks, cells, names)
            self.facts[:0] = pictured_facts(cells, grid, self.chance, ends)
            return grid
        assert written is not None
        try:
            states, start, goal = cells_in(rows_of(written[0].replace("/", "\n"), shape and shape[1]))
            if shape not in (None, states.shape):
                raise FactError(
                    f"the maze has {states.shape[0]} rows and {states.shape[1]} columns, not the size stated"
                )
        except FactError as error:
            raise QuestionError(str(error), "bad_maze", span=written.span()) from None
        grid = self._with_ends(states, {"start": start, "goal": goal}, None, names)
        self.facts[:0] = cell_facts(grid, self.chance, Source(span=written.span()))
        return grid

    def _with_ends(self, states: Array, marks: Marks, cells: Cells | None, names: set[str]) -> Grid:
        """`marks` has the start and the goal as the maze itself shows them."""
        height, width = states.shape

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
                problem = f"the maze has {height} rows and {width} columns, counted from 0, and so no cell"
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
        if start is None and names <= {"obstacles", "components", *SIZES} - {"taxicab"} and (states == OPEN).any():
            start = divmod(int(np.argmax(states == OPEN)), width)
        if goal is None and not names & {"path", "taxicab", CONNECTED}:
            goal = start
        return grid_of(states, start, goal)
