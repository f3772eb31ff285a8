"""The picture and the points of one question about the plane."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from reasoner._runtime.deadline import clock_stopped
from reasoner._runtime.errors import ImageError, ReasonerError, Span
from reasoner._terms import Term, build
from reasoner.adapters.english.lexicon import Slot
from reasoner.adapters.english.requests import Reader
from reasoner.adapters.english.things import Meaning, Several, Thing
from reasoner.adapters.english.trees import name_of
from reasoner.adapters.plane.curves import (
    ANY_CURVE,
    Curve,
    Function,
)
from reasoner.facts import Point

if TYPE_CHECKING:
    from reasoner.adapters.plane.diagram import Diagram
    from reasoner.adapters.plane.drawn_graphs import Graph
    from reasoner.perception.plot import Marker, Plot


# So many smudges, in a plot with no scale, may be what is left of its numbers.
_LEGIBLE, _FEWEST_TICK_NUMBERS = 0.5, 3
# It stands for "the labelled point" of a graph, which the picture itself states.
SHOWN_POINT = Thing("mark", build.TRUE)


class PointContext(Reader):
    numeric = Reader.numeric | {"power", "root", "units"}

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.family: str | None = None
        self.curves: list[Curve] = []
        # Every lettered point that has been used, and those that the words give coordinates.
        self.labels: dict[str, Span] = {}
        self.placed: set[str] = set()
        # A reason to decline a count or a yes or no that would only be an estimate.
        self.rough: ReasonerError | None = None
        self.graphs: list[Graph] | None = None
        self.dots: list[Marker] | None = None

    @cached_property
    def plot(self) -> Plot:
        if self.picture is None:
            raise self.error("a picture is needed for", "no_picture")
        with clock_stopped():
            from reasoner.perception.plot import read_plot
        plot = read_plot(self.picture)
        if (plot.x_axis.name == "y" or plot.y_axis.name in ("x", "X")) and plot.x_axis.name != plot.y_axis.name:
            raise ImageError(
                "the level axis is y and the upright one is x, which cannot be read", "swapped_axes", plot.box
            )
        if not (plot.x_axis.has_scale and plot.y_axis.has_scale):
            illegible = [text for text in plot.texts if not text.is_sentence and text.confidence < _LEGIBLE]
            if len(illegible) >= _FEWEST_TICK_NUMBERS:
                self.doubts.append(ImageError("an axis may have numbers that cannot be read", "doubtful", plot.box))
        return plot

    @cached_property
    def diagram(self) -> Diagram:
        raise NotImplementedError

    @property
    def functions(self) -> list[Function]:
        return [curve for curve in self.curves if isinstance(curve, Function)]

    def speaks_of(self, sort: str) -> bool:
        """Return whether any noun or name of the question is of this sort and no other."""
        return any(min(node.sorts & (ANY_CURVE | {"point", "number"}) or {""}) == sort for node in self.nodes)

    def point(self, label: str) -> Term:
        self.labels.setdefault(label, self.span)
        return build.name(label)

    def unknown(self, sort: str, name: str) -> Thing:
        thing = super().unknown(sort, name)
        if sort == "point":
            self.state(Point(thing.term.atom))
        return thing

    def unplaced(self, points: Iterable[Term]) -> list[Term]:
        """Return the points that have a name but no position, from either the text or the picture."""
        named = [point for point in points if point.op == "name" and point.atom not in self.placed]
        return [point for point in named if self.picture is None or point.atom not in self.diagram.letters]

    def listed_points(self, *, take: bool = True) -> list[Thing]:
        """Return the points that the words list or give coordinates, in their order."""
        found: dict[Term, Thing] = {}
        own = set(self.node.walk())
        for node in self.nodes:
            if not node.concept.test or "point" not in node.sorts or node.written != "value" or node in own:
                continue
            top = node.top
            is_introduced = (
                top.many and top.concept.role == "noun" and top.dependents == [name_of(top)]
            )  # "the points are"
            is_listed = self.is_loose(top) and (is_introduced or top.written == "value")
            is_listed = is_listed and (top.many or top.lead.preposition not in ("from", "to", "than"))
            is_listed = is_listed and all(one.written for one in node.ancestors if one is not top)
            is_lettered = node.token.labels or "placing" in node.sorts
            if is_lettered or (is_listed and not (node.parent and node.parent.token.labels)):
                thing = self.single(self.value(node))
                found[thing.term] = thing
                self.taken.update({node.top: self.node} if take and is_listed else {})
        placed = (Thing("point", build.name(one), label=one) for one in sorted(self.placed))
        return [*found.values(), *(one for one in placed if one.term not in found)]

    def all_points(self) -> list[Thing]:
        """Return the points that the words list, or else those in the picture."""
        listed = self.listed_points()
        if self.picture is None or any(one.label is None for one in listed):
            return listed
        shown = [self.pictured(point) for point in self.diagram.all_points()]
        return shown + [one for one in listed if one.label not in self.diagram.letters]

    def marked_point(self) -> Thing:
        if len(points := self.diagram.labelled() or self.diagram.all_points()) != 1:
            raise self.miscount(f"one point is meant, and {len(points)} were found, for")
        return self.pictured(points[0])

    def pictured(self, point: Term) -> Thing:
        return Thing("point", point, label=point.atom if point.atom in self.labels else None)

    def default(self, slot: Slot) -> Meaning | None:
        if slot.sorts == {"point"} and (slot.many or not self.antecedents(slot.sorts)):
            points = self.all_points()
            if len(points) > 1 and (self.node.lead.has("sole") or not (slot.many or self.node.many)):
                return None
            return Several(points) if len(points) > 1 else points[0] if points else None
        return None
