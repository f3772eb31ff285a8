"""The lines, shapes and graphs that a question speaks of."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from reasoner._terms import Term, build
from reasoner._terms.build import call

if TYPE_CHECKING:
    from reasoner.adapters.plane.context import Context

ORIGIN = build.tuple_of(0, 0)


def _coordinate(point: Term, axis: str) -> Term:
    if point.op == "tuple":
        return point.args["xy".index(axis)]
    return call(f"{axis}_of", point)


def x_of(point: Term) -> Term:
    return _coordinate(point, "x")


def y_of(point: Term) -> Term:
    return _coordinate(point, "y")


@attrs.define(eq=False)
class Curve:
    """`kind` is line, segment, polygon, circle, ellipse or function. `written` curves came with their equation."""

    kind: str
    term: Term
    corners: tuple[Term, ...] = attrs.field(default=(), kw_only=True)
    written: bool = attrs.field(default=False, kw_only=True)

    @property
    def name(self) -> str:
        return str(self.term.atom) if self.term.op == "name" else str(self.term)

    @property
    def is_curved(self) -> bool:
        """Whether it is a function that "the line" cannot mean."""
        return False

    def contains(self, point: Term) -> Term:
        if self.kind == "function":
            return build.eq(call(self.name, x_of(point)), y_of(point))
        return call("on", point, self.term)

    def passes_through(self, context: Context, point: Term) -> None:
        context.state(self.contains(point))

    def straight(self, context: Context) -> None:
        """Called before the curve is used as a line."""
        if self.kind not in ("line", "segment", "function"):
            raise context.error(f"a line is needed, not a {self.kind}, in")

    def as_line(self) -> Term:
        if self.kind == "function":
            return call("line", *(build.tuple_of(x, call(self.name, x)) for x in (0, 1)))
        return self.term

    def equation(self) -> Term:
        return call(self.name, build.symbol("x")) if self.kind == "function" else call("equation_of", self.term)


def segment(start: Term, end: Term) -> Curve:
    return Curve("segment", call("segment", start, end), corners=(start, end))


def polygon(*corners: Term) -> Curve:
    return Curve("polygon", call("polygon", *corners), corners=corners)


def line_of(context: Context, curve: Curve) -> Term:
    curve.straight(context)
    return curve.as_line()
