"""The curves of one question about the plane, and which of them later words mean."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from reasoner._runtime.deadline import clock_stopped
from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.english.lexicon import ANY, Slot, Sorts
from reasoner.adapters.english.states import IS, LIST, SAYS
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing
from reasoner.adapters.english.trees import Node, is_request
from reasoner.adapters.plane.curves import (
    ANY_CURVE,
    FUNCTION,
    LINE,
    POLYGON,
    SEGMENT,
    Curve,
    Function,
    Outline,
    definition,
    is_bare_call,
    is_built_of_functions,
    joining,
    plane_kind,
    polynomial_in,
    sort_named,
    x_of,
    y_of,
)
from reasoner.adapters.plane.point_context import SHOWN_POINT, PointContext
from reasoner.facts import Circle, Ellipse, Line, Measured

if TYPE_CHECKING:
    from reasoner.adapters.plane.diagram import Diagram


# What may turn out to be a line, or a function.
_ALSO = {"line": ("function", "segment"), "function": ("line",)}
_FACTS: dict[str, type[Line | Circle | Ellipse]] = {"line": Line, "circle": Circle, "ellipse": Ellipse}


class PlaneDomain(Domain):
    context: Context


class Context(PointContext):
    @cached_property
    def forms(self) -> list[str]:
        """The forms that verbs such as "factor" have asked for."""
        return []

    @cached_property
    def diagram(self) -> Diagram:
        with clock_stopped():
            from reasoner.adapters.plane.diagram import Diagram
        return Diagram(self)

    def add(self, curve: Any) -> Any:
        if curve not in self.curves:
            self.curves.append(curve)
            curve.assign = curve.assign or partial(self.identify, curve)
        return curve

    def new_curve(self, sort: str, name: str | None = None, equation: Term | None = None) -> Curve:
        """Return the line, circle or ellipse of this name, declaring it the first time."""
        name = name or self.fresh(f"the {sort}")
        if known := next((curve for curve in self.curves if curve.name == name), None):
            return known
        self.state(_FACTS[sort](name, equation))
        curve: Curve = self.add(Curve(sort, build.name(name), written=equation is not None))
        return curve

    def function(self, name: str | None = None, noun: str = "curve") -> Function:
        """Return the function of this name. With none, it is new, and has a name that is called but never defined."""
        if name is None:
            defined = {
                found[0] for one in self.text.tokens if one.term and (found := definition(one.term)) and found[2]
            }
            known = defined | {curve.name for curve in self.curves}
            named = [one.text for one in self.text.tokens if sort_named(one, self.text) == "function"]
            name = next((one for one in (*self.text.called, *named) if one not in known and one not in "xy"), None)
        return next((one for one in self.functions if one.name == name), None) or self.named_function(
            name or self.fresh(noun)
        )

    def named_function(self, name: str) -> Function:
        function: Function = self.add(Function("function", build.name(name.replace(" ", "_"))))
        return function

    def as_curve(self, thing: Thing, sorts: Sorts = ANY_CURVE) -> Curve:
        """Return the curve that a thing is, or that its formula defines."""
        if isinstance(thing, Curve):
            return thing
        formula = thing.term
        if formula.op == "eq" and is_bare_call(formula.args[0]) and formula.args[1] == build.ZERO:
            return self.function(formula.args[0].atom)
        if formula not in self.notes:
            defined, bare = definition(formula), polynomial_in(formula)
            if (sort := plane_kind(formula)) and not (bare and "function" in sorts and sorts != ANY_CURVE):
                self.notes[formula] = self.new_curve(sort, self.fresh(str(formula).replace("*", "")), formula)
            elif is_built_of_functions(formula, self.text):
                self.notes[formula] = built = self.named_function(self.fresh("polynomial"))
                built.state_formula(self, formula, "x")
            elif defined or bare:
                name, variable, written = defined or (None, bare[1], bare[0])  # type: ignore[index]
                is_own = name is None and not (self.text.called and not self.functions)
                function = (
                    self.named_function(self.fresh("curve" if defined else "polynomial"))
                    if is_own
                    else self.function(name)
                )
                function.variable, self.notes[formula] = variable, function
                if written is not None:
                    function.state_formula(self, written, variable)
            else:
                raise self.error("cannot tell what curve is meant by")
        curve: Curve = self.notes[formula]
        return curve

    def measured(self, quantity: Term, given: Thing) -> bool:
        """State a decimal that is given for a length or an area as holding to half its last digit, if it is one."""
        nodes = (self.node.parent or self.node).walk()
        _, point, digits = next((one.token.text for one in nodes if one.token.term is given.term), "").rpartition(".")
        is_decimal = bool(point) and digits.isdigit() and given.term.op == "number"
        if is_decimal:
            self.state(Measured(quantity, given.term.atom, Fraction(1, 2 * 10 ** len(digits)), step=None))
        return is_decimal

    def identify(self, curve: Curve, other: Thing) -> bool:
        """State that a curve is another, or has some equation."""
        if other is curve or self.notes.get(other.term) is curve:
            return True
        if curve.sort == "segment" and other.term.op == "number":
            return self.measured(self.number(curve), other)
        defined, bare = definition(other.term), polynomial_in(other.term)
        if not isinstance(other, Curve) and other.term not in self.notes:
            if curve.sort in _FACTS and curve.term.op == "name" and plane_kind(other.term):
                self.state(_FACTS[curve.sort](curve.name, other.term))
                self.notes[other.term], curve.written = curve, True
                return True
            if isinstance(curve, Function) and (bare or (defined and defined[0] in (None, curve.name) and defined[2])):
                curve.state_formula(self, *(bare or (defined[2], defined[1])))  # type: ignore[index, arg-type]
                self.notes[other.term] = curve
                return True
        return False

    def whole(self, curve: Any) -> Any:
        """Return a curve, having found any corners that it still lacks."""
        if isinstance(curve, Outline) and not curve.is_complete:
            from reasoner.adapters.plane.outlines import complete

            complete(self, curve)
        return curve

    def passed(self, thing: Thing, sorts: Sorts) -> Any:
        thing = self.marked_point() if thing is SHOWN_POINT else thing
        if thing.sort == "truth" and "number" in thing.views and "number" in sorts:
            is_input = thing.term.args[0].atom in {"x", "y", "t", *(one.variable for one in self.functions)}
            self.state(build.TRUE if is_input or "at" in self.node.concept.slots else thing.term)
            return thing.views["number"]
        if not isinstance(thing, Curve):
            is_formula = (
                thing.sort in ("truth", "number") and thing.query is None and not any(map(thing.seen_as, sorts))
            )
            if not is_formula or sorts.isdisjoint(ANY_CURVE):
                return super().passed(thing, sorts)
        curve: Curve = self.whole(self.as_curve(thing, sorts))
        if (
            curve.sort in sorts
            or ANY in sorts
            or (curve.sort, True) in (("segment", "line" in sorts), ("circle", "ellipse" in sorts))
        ):
            return curve
        if isinstance(curve, Function) and not sorts.isdisjoint(("line", "number")):
            return curve.as_line(self) if "line" in sorts else curve.at(build.name(curve.variable))
        if curve.sort == "line" and "function" in sorts:
            return self.kept((curve, "function"), partial(self._line_as_function, curve))
        if len(curve.corners) == 2 and not sorts.isdisjoint(("segment", "number")):
            return joining("segment", *curve.corners) if "segment" in sorts else call("distance", *curve.corners)
        raise self.error(f"a {min(sorts)} is needed, not a {curve.sort}, in")

    def _line_as_function(self, line: Curve) -> Function:
        function = Function("function", build.name(self.fresh("height")))
        function.as_line(self)
        self.state(build.all_of(*(line.contains(build.tuple_of(x, function.at(x))) for x in (0, 1))))
        return function

    def equality(self, one: Thing, other: Thing) -> Term:
        for a, b in ((one, other), (other, one)):
            if (point := a.seen_as("point")) is not None and b.sort != "point":
                is_at = "x" in a.views and self.node.gap.preposition == "at" and b.sort == "number" and not b.views
                if (b.term == build.name("x") and "x" in a.views) or is_at or (b.sort == "truth" and "x" in b.views):
                    return build.eq(x_of(point), b.views.get("x", b.term))
                if b.sort == "truth" and "y" in b.views:
                    return build.eq(y_of(point), b.views["y"])
        curves = [thing for thing in (one, other) if isinstance(thing, Curve)]
        plain = next((thing for thing in (one, other) if thing not in curves), None)
        if (
            plain
            and curves
            and plain.sort == "number"
            and not (isinstance(curves[0], Function) and curves[0].variable in plain.term.names)
            and curves[0].sort != "line"
        ) or (plain and not curves and "truth" in (one.sort, other.sort)):
            return build.eq(self.number(one), self.number(other))
        if not curves:
            return super().equality(one, other)
        if plain and plain.sort == "number":
            one, other = curves[0], Thing("truth", Term("eq", (build.name("y"), plain.term)))
        first, second = (self.whole(self.as_curve(thing)) for thing in (one, other))
        if first.is_curved or second.is_curved or first.sort == second.sort == "function":
            if first.sort == second.sort == "function":
                return build.eq(call("leading", first.term - second.term), 0)
            if {first.sort, second.sort} <= {"circle", "ellipse"}:
                return build.all_of(
                    *(build.eq(call(part, first.term), call(part, second.term)) for part in ("center", "radii"))
                )
        if first.sort == second.sort == "segment":
            return build.eq(self.number(first), self.number(second))
        return call("same_line", *(self.passed(curve, LINE).term for curve in (first, second)))

    def parts(self, value: Meaning) -> list[Thing]:
        pairs = [(one, one.corners if isinstance(one, Curve) and one.label else ()) for one in self.things(value)]
        return [part for one, ends in pairs for part in list(map(self.pictured, ends)) or [one]]

    def equated(self, one: Meaning, other: Meaning) -> Meaning:
        subject = self.node.parent or self.node
        if isinstance(other, Thing) and other.sort == "truth" and subject.sorts.isdisjoint({"point", *ANY_CURVE}):
            letters = {"x", "y"} & {word for node in (subject, *subject.filling("it")) for word in node.words}
            if letters and other.views.keys() & {"x", "y"} - letters:
                raise self.error("cannot understand")  # "x where y = 0" does not say that x is 0
        for kind, value in ((one, other), (other, one)):
            if value is SHOWN_POINT or (isinstance(value, Several) and SHOWN_POINT in value.members):
                return kind
        return super().equated(one, other)

    def curves_meant(self, sorts: Sorts) -> list[Curve]:
        """Return the curves of these sorts that the present phrase may refer to, likeliest first."""
        found = list[Curve]()
        for node in filter(self._may_be_a_curve, self.antecedents(sorts)):
            value = self.head(node)
            with self.at(node):
                for thing in () if isinstance(value, Kind) else self.things(value):
                    if isinstance(thing, Curve) or (thing.sort in ("truth", "number") and node.written):
                        found.append(self.as_curve(thing, sorts))
                        self.notes.setdefault((found[-1], "nodes"), []).append(node)
        fitting = sorts.union(*(_ALSO.get(sort, ()) for sort in sorts))
        curves, others = dict.fromkeys([*found, *self.curves[::-1]]), self._set_apart()
        return [curve for curve in curves if curve.sort in fitting and curve not in others]

    def _may_be_a_curve(self, node: Node) -> bool:
        here, parent = self.node, node.parent
        is_polynomial = (parent is None or parent.has("rewrites")) and polynomial_in(node.token.term or build.ONE)
        is_number = node.concept.test and "number" in node.sorts and not (node.token.labels or is_polynomial)
        is_place = "x" in node.sorts and IS in (node.role, parent and parent.role)
        is_free = all(
            one.concept.role in ("request", "list") or one.has("view") or one.written for one in node.ancestors
        )
        is_ahead = node.at > here.at and not is_free and (here.concept.role == "noun" or node.written)
        is_image = node.at > here.at and not node.written and any(one.has("moves") for one in here.ancestors)
        return not (is_number or is_image or is_place or is_ahead or node.many or "axis" in node.sorts)

    def _set_apart(self) -> list[Thing]:
        """Return what the present phrase cannot be, as "the line parallel to l" cannot be l."""
        here, parent = self.node, self.node.parent
        is_curve = not here.sorts.isdisjoint({*ANY_CURVE, "crossing"}) and ANY not in here.sorts
        nodes = [here] if is_curve or here.concept.role == "predicate" else []
        if nodes and parent and parent.concept.role not in ("request", "list"):
            nodes += [one for one in parent.dependents if one.role in parent.concept.slots]
        subject = [parent.parent] if nodes and parent and parent.role == SAYS and parent.parent else []
        heads = (self._heads.get(one) for one in (*subject, *(one for node in nodes for one in node.walk())))
        return [self.notes.get(one.term, one) for one in heads if isinstance(one, Thing)]

    def chosen(self, curves: list[Curve], *, is_pronoun: bool = False) -> Curve:
        """Return one of several: the likeliest for a pronoun, and otherwise the one that is still to be found."""
        images = [(curve, move) for curve in curves if (move := self.notes.get((curve, "moved by")))]
        if (
            len(images) == 1
            and sum(not getattr(one, "is_derived", False) for one in curves) == 1
            and self.asking
            and not self.mentions("original", "old", "was", "were")
        ):
            self.taken.setdefault(images[0][1], self.node)  # "It is shifted down. Where is its vertex?"
            return images[0][0]
        unwritten = [curve for curve in curves if not curve.written]
        if len(curves) > 1 and not is_pronoun:
            if self.asking and len(unwritten) != 1:
                raise self.error(f"there is more than one {curves[0].sort} that could be meant by", "ambiguous")
            curves = unwritten or curves
        self.taken.update(dict.fromkeys(self.notes.get((curves[0], "nodes"), ()), self.node))
        return curves[0]

    def curve_meant(self, sorts: Sorts, *, is_pronoun: bool = False) -> Curve:
        """Return the curve under discussion: from the words, else from the picture, else a new one."""
        subjects = self.antecedents(sorts | LINE)[:1] if is_pronoun and sorts == FUNCTION else []
        if subjects and subjects[0].sorts == LINE and self._may_be_a_curve(subjects[0]):
            return self.curve_meant(LINE, is_pronoun=True)  # "A line is parallel to y = 2x. Find its zero."
        found = self.curves_meant(sorts)
        exact = [
            one for one in found if one.sort in sorts or (isinstance(one, Function) and one.known_degree in (0, 1))
        ]
        if found := exact or [one for one in found if "line" not in sorts or not one.is_curved]:
            return self.chosen(found, is_pronoun=is_pronoun)
        if sorts <= {"segment", "polygon"}:
            outline: Curve = self.add(Outline(min(sorts), build.ZERO, size=2 if "segment" in sorts else None))
            return outline
        if self.picture is not None and sorts != {"function"} and (found := self.drawn(sorts)):
            return self.chosen(found)
        if "function" in sorts and (self.text.called or "line" not in sorts or not self.mentions("slope", "gradient")):
            if not self.picture and any("function" in one.sorts and one.written == "value" for one in self.nodes):
                self.doubts.append(self.error("cannot tell which function is meant by", "ambiguous"))
            return self.function()
        if "line" in sorts and self.text.called:
            return self.function()
        if "line" in sorts and self.asking and len(points := self.listed_points()) == 2:
            line: Curve = self.add(joining("line", *(point.term for point in points)))
            return line
        if "polygon" in sorts and (self.listed_points(take=False) or self.cues("with the axes")):
            return self.curve_meant(POLYGON)
        is_unnamed = sorts <= {"circle", "ellipse"} and self.speaks_of("polygon") and not self.speaks_of("circle")
        if self.picture is not None or is_unnamed or all(one.concept.role == "request" for one in self.phrases):
            raise self.error(f"cannot find the {min(sorts)} that is meant by", "missing_object")
        return self.new_curve("line" if "line" in sorts else min(sorts))

    def function_meant(self) -> Function:
        """Return the curve under discussion as a function."""
        function: Function = self.passed(self.curve_meant(FUNCTION), FUNCTION)
        return function

    def with_graph(self, function: Function) -> Function:
        """Return a function, having found its graph if only that can tell its degree."""
        if self.picture and function.known_degree is None:
            with clock_stopped():
                from reasoner.adapters.plane.graph_facts import assign_graphs
            assign_graphs(self)
        return function

    def drawn(self, sorts: Sorts) -> list[Curve]:
        if sorts.isdisjoint(("line", "function")):
            shapes = (self.diagram.shapes(sort) for sort in ("polygon", "circle", "ellipse") if sort in sorts)
            return list(map(self.add, next(filter(None, shapes), [])))
        with clock_stopped():
            from reasoner.adapters.plane.graph_facts import drawn
        return drawn(self, straight_only="function" not in sorts)

    def meant(self, slot: Slot, *, is_pronoun: bool = False) -> Meaning:
        if slot.sorts <= ANY_CURVE | {"axis"} and not slot.many:
            return self.curve_meant(slot.sorts & ANY_CURVE, is_pronoun=is_pronoun or self.node.lead.has("its"))
        is_of_curves = slot.many and not slot.sorts.isdisjoint(ANY_CURVE)
        is_open = is_of_curves and not any(one.many for one in self.antecedents(slot.sorts))
        if is_open and len(curves := self.all_curves(slot.sorts & ANY_CURVE)) > 1:
            return Several(list(curves))
        return super().meant(slot, is_pronoun=is_pronoun)

    def all_curves(self, sorts: Sorts) -> list[Curve]:
        """Return "the lines" or "the graphs": those in the words, in their order, or else in the picture."""
        found = self.curves_meant(sorts)
        for curve in found:
            self.taken.update(dict.fromkeys(self.notes.get((curve, "nodes"), ()), self.node))
        found.sort(key=[*self.curves, *found].index)
        return found or (self.drawn(sorts) if self.picture else [])

    def ends(self) -> list[Term]:
        """Return the two points that a bare "the distance" or "the midpoint" is about."""
        for node in self.antecedents(frozenset({"segment", "line", "point"})):
            is_pair = node.many and "point" in node.sorts and (node.written or node.concept is LIST)
            is_pair = is_pair and (node.written or self.asking or not is_request(node.top))  # not what is sought
            if is_pair or (
                not node.many and not node.sorts.isdisjoint(("segment", "line")) and not node.sorts & {"truth", "axis"}
            ):
                things = self.things(self.value(node) if is_pair else self.head(node))
                found = (
                    [one.term for one in things]
                    if is_pair
                    else self.whole(things[0]).corners
                    if isinstance(things[0], Curve)
                    else ()
                )
                if len(found) == 2:
                    self.referent(node)
                    return list(found)
        if any("end" in node.sorts for node in self.nodes):
            return list(self.whole(self.curve_meant(SEGMENT)).corners)
        loose = [
            one for one in self.phrases if one.written and "point" in one.sorts and not one.many and self.is_loose(one)
        ]
        points = [self.single(self.referent(one)) for one in loose] if len(loose) == 2 else self.all_points()
        if len(points) != 2 and self.picture is not None and not any(one.labels for one in self.text.tokens):
            return list(self.whole(self.curve_meant(SEGMENT)).corners)
        if len(points) != 2:
            raise self.error(f"two points are needed, and {len(points)} were found, for", "missing_object")
        return [point.term for point in points]
