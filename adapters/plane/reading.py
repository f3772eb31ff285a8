"""Reads a question about the plane through: what is asked of each thing, and what must be settled at the end."""

from __future__ import annotations

from collections import Counter

import attrs

from reasoner._result import Status
from reasoner._runtime.errors import Box, QuestionError
from reasoner._solve import solve
from reasoner._terms import Term, build
from reasoner._terms.number_words import ORDINALS
from reasoner._terms.term import walk
from reasoner.adapters.english.requests import solved_as_asked
from reasoner.adapters.english.states import LIST, MEMBER
from reasoner.adapters.english.things import Kind, Meaning, Thing
from reasoner.adapters.english.trees import Node
from reasoner.adapters.plane.complex_facts import hold_for_complex_numbers
from reasoner.adapters.plane.concepts import points
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import FUNCTION, LINE, Curve, Function, definition, plane_kind, x_of, y_of
from reasoner.adapters.plane.formula_queries import ask_for_formulas, asked_forms
from reasoner.adapters.plane.function_facts import settle_functions, terms_in
from reasoner.adapters.plane.moving import is_move, last_image
from reasoner.adapters.plane.point_context import SHOWN_POINT
from reasoner.adapters.plane.root_sets import through
from reasoner.adapters.plane.unknowns import ask_for_one_input, check_asked_names, narrow_queries
from reasoner.facts import Fact, Point, Polynomial, Query, Relation, Solutions, SolveFor, Value

# A problem is of the first family that has one of its formula functions.
_FAMILIES = {
    "turning points": "peaks valleys",
    "transformations": "reflect rotate translate dilate",
    "polygons": "polygon untangled",
    "circles and ellipses": "center radius radii tangent inside",
    "midpoints and sections": "midpoint along",
    "distances": "distance squared_distance length",
    "lines and slopes": "line slope slope_of collinear parallel perpendicular line_relation equation_of on",
}
_WORD_ANSWERS = {
    "compare": ("greater than", "less than", "equal to"),
    "line_relation": ("parallel", "perpendicular", "neither", "same line"),
    "quadrant": ("I", "II", "III", "IV", "origin", "x-axis", "y-axis"),
    "classify": ("square", "rectangle", "rhombus", "parallelogram", "trapezoid", "kite", "quadrilateral"),
    "classify_by_sides": ("equilateral", "isosceles", "scalene"),
    "classify_by_angles": ("right", "acute", "obtuse"),
}


class PlaneReader(Context):
    def begin(self) -> None:
        # Points that the picture should have shown, and did not.
        self.unseen: list[QuestionError] = []
        settings = [
            one
            for one in self.phrases
            for one in (one, *one.filling(MEMBER))
            if {"truth", "number"} <= one.sorts and one.concept.test
        ]
        if len({one.token.term.args[0] for one in settings if one.token.term}) < len(settings):
            self.doubts.append(self.question.error("cannot tell what goes with", settings[-1].span, "ambiguous"))
        for one in self.phrases:
            if one.written and "truth" in one.sorts and self.word_at(one.at - 1) == "form":
                self.doubts.append(self.question.error("cannot tell how to take the form", one.span))
        pairs = (one for one in self.text.tokens if one.term and one.term.op == "tuple" and len(one.term.names) > 1)
        if self.picture is None and (pair := next(pairs, None)):
            self.doubts.append(
                self.question.error("cannot answer in terms of the letters of", pair.span, "unsupported")
            )
        for node in self.nodes:
            term = node.token.term if node.concept.test else None
            if term and (found := definition(term)) and found[0] and found[2] and not (node.parent or node).has("form"):
                with self.at(node):
                    self.as_curve(Thing("truth", term))
            for part in walk(term) if term else ():
                if part.op == "call" and part.atom in ("distance", "x_of", "y_of"):
                    self.labels.update(dict.fromkeys(sorted(part.names), node.span))

    def stands_alone(self, phrase: Node, value: Meaning) -> bool:
        if isinstance(value, Kind):
            return False
        things = self.things(value)
        if "truth" in phrase.sorts:
            return self._are_of_curves(things)
        if (
            phrase.lead.has("use")
            and phrase.written == "value"
            and phrase.sorts == {"point"}
            and self.speaks_of("function")
        ):
            self.state(through(self, self.curve_meant(FUNCTION), value) or build.TRUE)
            return True  # "Using the point (0, 6), find ..."
        if any(one.has("least") for one in phrase.descriptions) and any(one.is_least for one in self.functions):
            return phrase.words == ["degree"]  # "its degree is as small as possible" has been stated
        if self.picture and [one.sort for one in things] == ["truth"] and "line" in phrase.sorts:
            self._state_graph(things[0])  # "This is the line y = mx + c."
        things = [self.notes.get(thing.term, thing) for thing in things]
        is_early = not any(node.at < phrase.at for node, _ in self.wants)
        if (
            is_early
            and phrase.written
            and all(one.term.op == "name" and one.term.atom in self.text.unknowns for one in things)
        ):
            return True  # "let m and n satisfy"
        is_name = phrase.written == "name" and "point" in phrase.sorts
        if is_name or all(isinstance(thing, Curve) or is_move(self, thing) for thing in things):
            self.later(lambda: self._need_used(phrase, things))
            return True
        return False

    def _are_of_curves(self, equations: list[Thing]) -> bool:
        """Return whether equations that nothing has used are about curves, and so are not stated as they stand."""
        names = [one.term.args[0] for one in equations if one.term.op == "eq"]
        uses = sum("m" in token.term.names for token in self.text.tokens if token.term and token.text != "m")
        if names == [build.name("m")] and uses == 1 and self.speaks_of("line"):
            line = self.passed(self.curve_meant(LINE), LINE)
            self.state(build.eq(build.call("slope", line.term), equations[0].term.args[1]))
            return True
        is_level = names == [build.name("y")] and not equations[1:] and not equations[0].term.args[1].names
        is_level &= self.mentions("x") and self.word_at(self.node.at - 1) != "line" and self.text.unknowns == {"y"}
        if is_level and self.picture and not self.text.labels:
            graph = self.function_meant()
            self.state(build.eq(self.number(graph), equations[0].term.args[1]))  # "find x when y = 9"
            return True
        if all(isinstance(one, Curve) or one.term in self.notes for one in equations):
            return True
        in_pairs = any(
            token.term.names & {"x", "y"} for token in self.text.tokens if token.term and token.term.op == "tuple"
        )
        if self.curves and not in_pairs and any({"x", "y"} <= one.term.names for one in equations) and not self.picture:
            raise self.error("cannot tell what to do with")
        if self.picture and (graphs := [one for one in equations if definition(one.term)]):
            if any(one.gap.has("or") for one in self.node.filling(MEMBER)):
                return False
            for one in equations:  # "y = kx, k > 0"
                self._state_graph(one) if one in graphs else self.claim(one.term)
            return True
        return False

    def _state_graph(self, equation: Thing) -> None:
        """State an equation as a curve. A line whose equation has unknowns is the one that is drawn."""
        curve = self.as_curve(equation)
        if curve.sort == "line" and equation.term.names - {"x", "y"} and self.plot.strokes.traces:
            if len(drawn := self.drawn(LINE)) > 1:
                raise self.error("there is more than one line that could be meant by", "ambiguous")
            self.doubts.append(self.error("cannot tell whether the drawn line is", "ambiguous"))
            self.state(build.all_of(*(self.equality(one, curve) for one in drawn)))

    def _need_used(self, phrase: Node, things: list[Thing]) -> None:
        """Check that a move was carried out on something, or that a letter or a curve is used elsewhere."""
        if phrase in self.taken:
            return
        used = {node for fact in (*self.facts, *self.queries) for node in walk(*terms_in(fact))}
        used |= {build.name(node.atom) for node in used if node.op.startswith("call")}
        parts = [part for thing in things for part in getattr(thing, "corners", ()) or [thing.term]]
        is_moved = any(is_move(self, thing) and not self._is_named(thing) for thing in things)
        is_pictured = (
            self.picture is not None
            and phrase.lead.preposition in ("", "with", "in", "on", "of", "for")
            and not any(one.sentence == phrase.sentence and one.at < phrase.at for one, _ in self.wants)
        )
        is_drawn = self.picture is not None and all(isinstance(thing, Function) for thing in things)
        if is_moved or not (used.issuperset(parts) or is_drawn or (is_pictured and not phrase.filling("start"))):
            raise self.question.error("cannot tell what to do with", phrase.span)

    def _is_named(self, thing: Thing) -> bool:
        return isinstance(thing, Function) and any(thing.name == one.text for one in self.text.tokens)

    def want(self, node: Node, *, is_first: bool = True) -> None:
        is_offered = node.top.has("picks") and node.concept is LIST and not node.descriptions and self.picture
        if is_offered and node.written == "name" and self.has_phrase("moves"):
            image = last_image(self).term  # "It is turned. Which of A, B and C do you get?"
            letters = self.kind(self.value(node)).where(lambda one: self.claim(build.eq(one.term, image)))
            self.doubts.append(self.error("cannot tell which point is meant by", "ambiguous"))
            return self.wants.append((node, attrs.evolve(letters, plural=False)))
        return super().want(node, is_first=is_first)

    def queries_for(self, value: Meaning) -> list[Query]:
        value = self.marked_point() if value is SHOWN_POINT else value
        if "root" in self.node.sorts and self.cues("as points"):
            value = value.mapped(_on_x_axis) if isinstance(value, Kind) else value
            value = _on_x_axis(value) if isinstance(value, Thing) else value
        is_height = isinstance(value, Thing) and value.term == build.name("y") and "y" not in self.text.unknowns
        is_height &= self.mentions("x") or "x" in self.text.unknowns
        if is_height and self.picture and not (self.text.labels or self.node.dependents):
            value = Thing("number", self.number(self.function_meant()))  # "When x is 1, find y."
        if isinstance(value, Thing) and value.sort == "division" and self.picture is None:
            self.forms.append("divided")
            return [
                Value(
                    next(one for one in self.functions if one.term == value.term).written_out() / value.views["divisor"]
                )
            ]
        if isinstance(value, Thing) and value.sort in ("division", "move"):
            raise self.error("cannot give", "unsupported")
        if isinstance(value, Curve):
            return [Value(self._asked_of_curve(self.whole(value)))]
        if (
            self.picture
            and isinstance(value, Thing)
            and value.term.op == "tuple"
            and not value.term.names
            and self.node.concept.role == "noun"
        ):
            lettered = [one for one in self.all_points() if one.label]
            return [self.choice([(one, build.eq(one.term, value.term)) for one in lettered])]
        if (chosen := points.by_letter(self, value)) is not None:
            return [chosen]
        asker = self.node.parent
        is_equation = (
            isinstance(value, Thing)
            and value.sort == "truth"
            and (self.node.written or self.node.has("rewrites", "vague"))
        )
        if is_equation and not (asker and any(slot.claim for slot in asker.concept.slots.values())):
            assert isinstance(value, Thing)
            forms, term = asked_forms(self) - {"", "simplified"}, value.term
            if forms == {"interval"} and len(term.names) == 1:
                return [Solutions(min(term.names), where=term)]
            if forms and definition(term) and not plane_kind(term):
                return [Value(self.as_curve(value).equation())]
            if forms and term.op == "eq":
                return [Value(Term("equation", term.args))]
            raise self.error("cannot tell what is asked about")
        if isinstance(value, Thing) and value.term.op == "call" and value.term.atom == "slope":
            return [Value(build.call("slope_of", *value.term.args))]  # that of a vertical line is a word
        return super().queries_for(value)

    def _asked_of_curve(self, curve: Curve) -> Term:
        if curve.sort == "segment" and self.mentions("component", "column"):
            raise self.error("a vector is needed in")
        around = (one.words for one in self.nodes if one.sentence == self.node.sentence)
        if curve.sort == "segment" and not any("equation" in words for words in around):
            return self.number(curve)
        if isinstance(curve, Function) and any(
            one.token.term and one.token.term.op == "eq" and one.token.term.args[0] == build.name(curve.variable)
            for one in self.phrases
        ):
            return self.number(curve)
        noun = {self.node.words[-1], *(self.word_at(one.at + len(one.words)) for one in (self.node, self.node.top))}
        if noun & {"value", "number"} and not any(one.written for one in self.node.walk()):
            raise self.error("cannot tell which value is meant by", "missing_object")
        formulas = [one for one in self.facts if isinstance(one, Polynomial) and one.name == curve.name and one.formula]
        is_given = isinstance(curve, Function) and curve.is_explicit and not self.mentions("equation")
        if curve.sort == "polygon" or (formulas[1:] and self.mentions("form")):
            raise self.error("cannot give the form that is asked for, of", "unsupported")
        # Only to repeat a formula shows a misreading, unless it is asked for by name and nothing else is said.
        is_named = self.node.written == "name" and all(one.written for one in self.phrases if one is not self.node.top)
        if is_given and not is_named and not asked_forms(self) - {"", "interval"}:
            raise self.error("there is nothing to work out in")
        return curve.equation()

    def words_for(self, asked: Term) -> dict[str, Term]:
        function = asked.atom if asked.op == "call" else ""
        if function == "slope_of":
            return {"undefined": build.negate(build.call("defined", build.call("slope", *asked.args)))}
        words = {word: word for word in _WORD_ANSWERS.get(function, ())}
        words |= dict(zip(ORDINALS[:4], words, strict=False)) if function == "quadrant" else {}
        return {said: build.eq(asked, build.word(word)) for said, word in words.items()} or super().words_for(asked)

    def box_of(self, thing: Thing) -> Box | None:
        return self.diagram.box_of(thing.label) if self.picture and thing.label else None

    def _have(self, link: Node, owner: Meaning) -> None:
        """In "a point whose x is more than y", that is the point's own y."""
        is_bare = any(one.written and one.words[0] in {"x", "y"} - self.text.unknowns for one in link.walk())
        is_point = isinstance(owner, Thing) and owner.sort == "point" and owner.term.names.isdisjoint("xy")
        if isinstance(owner, Thing) and is_point and (is_bare or not self.stating):
            own = {"x": x_of(owner.term), "y": y_of(owner.term)}
            return self.claim(build.substitute(self.weighed(super()._have, link, owner), own))
        return super()._have(link, owner)

    def ranked(self, kind: Kind, measure: points.Measure, way: int) -> Kind:
        return points.ranked(self, kind, measure, way)

    def settle(self) -> None:
        narrow_queries(self)
        ask_for_formulas(self)

    def finish(self) -> None:
        self.catch_up()
        settle_functions(self)
        ask_for_one_input(self)
        self._declare_points()
        check_asked_names(self)
        family = self.family or _family([*self.queries, *self.facts])
        self.queries = [attrs.evolve(query, family=query.family or family) for query in self.queries]

    def salvage(self) -> None:
        self.unseen = []
        for token in self.text.tokens if self.picture else ():
            self.labels |= {label: token.span for label in token.labels if label in self.diagram.letters}
        self._declare_points()
        for name in self.text.called if self.functions else ():
            self.function(name)
        settle_functions(self)

    def _declare_points(self) -> None:
        """Each lettered point is in the picture, or the words must describe it."""
        # Words that give every point are still checked against a picture that is there.
        if self.labels and self.picture is not None:
            self.diagram.state_mentioned()
        declared = {fact.name for fact in self.facts if isinstance(fact, Point)}
        stated, asked = (
            Counter(name for one in some for name in {name for term in terms_in(one) for name in term.names})
            for some in (self.facts, self.queries)
        )
        for label, span in list(self.labels.items()):
            if label in declared:
                continue
            where = "is not in the picture" if self.picture else "is not given, and there is no picture"
            missing = QuestionError(f"point {label} {where}", "missing_point", span=span)
            if not stated[label] or (
                self.picture and stated[label] + asked[label] < 2 and not self.notes.get((label, "image"))
            ):
                raise missing
            if self.picture is not None and not self.notes.get((label, "image")):
                self.unseen.append(missing)
            self.facts.append(Point(label, source=self.question.source(span)))

    def check(self, facts: list[Fact]) -> None:
        if self.picture is not None and "plot" not in vars(self):
            self.unseen = [self.error("cannot tell what the picture has to do with", "unused_picture")]
            if any(isinstance(one, SolveFor) for one in facts):
                raise self.unseen[0]
        rough = self.rough if any(map(_is_discrete, facts)) else None
        formulas = (one.formula for one in facts if isinstance(one, Relation) and not self.picture)
        is_curved = not self.mentions("real") and any(_is_nonlinear(node) for node in walk(*formulas))
        if not (self.doubts or self.unseen or rough or is_curved):
            return
        status = solved_as_asked(facts).status
        if status is Status.CONFLICT and is_curved and hold_for_complex_numbers(solve(facts).conflict):
            raise self.error("only complex numbers satisfy the equations of", "unsupported")
        if status in (Status.INCOMPLETE, Status.UNKNOWN) and self.unseen:
            raise self.unseen[0]
        if status not in (Status.UNIQUE, Status.ESTIMATE) and self.doubts:
            raise self.doubts[0]
        if status in (Status.ESTIMATE, Status.UNKNOWN) and rough:
            raise rough


def _on_x_axis(root: Thing) -> Thing:
    return Thing("point", build.tuple_of(root.term, 0)) if root.sort == "number" and not root.query else root


def _is_nonlinear(term: Term) -> bool:
    return bool(term.names) and (
        term.op in ("pow", "div") or (term.op == "mul" and sum(bool(one.names) for one in term.args) > 1)
    )


def _family(facts: list[Fact]) -> str:
    used = {node.atom for fact in facts for node in walk(*terms_in(fact)) if node.op == "call"}
    found = (family for family, functions in _FAMILIES.items() if not used.isdisjoint(functions.split()))
    return next(found, "coordinates" if any(isinstance(fact, Point) for fact in facts) else "algebra")


def _is_discrete(fact: Fact) -> bool:
    """Return whether it asks for something that hangs on an exact equality, which no estimate can stand in for."""
    tests = ("on", "collinear", "parallel", "perpendicular", "line_relation", "tangent", "same_line")
    nodes = walk(fact.quantity) if isinstance(fact, Value) else ()
    return any(
        node.op in ("eq", "count") or node.atom in tests or str(node.atom).startswith(("is_", "classify"))
        for node in nodes
    )
