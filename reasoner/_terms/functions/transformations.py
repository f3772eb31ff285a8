"""Transformations in formulas: of a point, a line, a segment, a polygon or a circle."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from reasoner._runtime.errors import FactError, quoted
from reasoner._terms import Term, build
from reasoner._terms.build import tuple_of
from reasoner._terms.functions.plane import along, center, foot, kind_of, line, record, squared_distance, vector, xy

_COSINES = {0: 4, 30: 3, 45: 2, 60: 1, 90: 0}  # each is the root of this, halved


def _mapped(shape: Term, move: Callable[[Term], Term]) -> Term:
    """The image of a shape under a map that keeps angles."""
    if kind_of(shape) in ("segment", "polygon"):
        return record(shape.atom, *map(move, shape.args))
    if kind_of(shape) == "line":
        start = foot(tuple_of(0, 0), shape)
        return line(move(start), move(start + tuple_of(shape.args[1], -shape.args[0])))
    if kind_of(shape) == "circle":
        stretch = squared_distance(move(tuple_of(0, 0)), move(tuple_of(1, 0)))
        return record("circle", *xy(move(center(shape))), *[stretch * shape.args[2]] * 2)
    if kind_of(shape) == "ellipse":
        raise FactError("an ellipse cannot be transformed", "unsupported")
    return move(tuple_of(*xy(shape)))


def translate(shape: Term, by: Term) -> Term:
    return _mapped(shape, lambda point: point + tuple_of(*xy(by)))


def dilate(shape: Term, factor: Term, about: Term | None = None) -> Term:
    return _mapped(shape, lambda point: along(about or tuple_of(0, 0), point, factor))


def reflect(shape: Term, mirror: Term) -> Term:
    """In a line or in a point."""
    return _mapped(shape, lambda point: 2 * (mirror if kind_of(mirror) == "point" else foot(point, mirror)) - point)


def _cosine(degrees: Fraction) -> Term:
    folded = abs((degrees + 180) % 360 - 180)
    return (-1 if folded > 90 else 1) * build.root(_COSINES[int(min(folded, 180 - folded))]) / 2


def rotate(shape: Term, degrees: Term, about: Term | None = None) -> Term:
    """Counterclockwise, by a multiple of 30 or 45 degrees."""
    if degrees.op != "number" or (degrees.atom % 30 and degrees.atom % 45):
        raise FactError(f"a rotation must be a multiple of 30 or 45 degrees, not {quoted(degrees)}", "unsupported")
    cosine, sine, pivot = _cosine(degrees.atom), _cosine(degrees.atom - 90), about or tuple_of(0, 0)

    def turned(point: Term) -> Term:
        x, y = xy(vector(pivot, point))
        return pivot + tuple_of(cosine * x - sine * y, sine * x + cosine * y)

    return _mapped(shape, turned)


OFFERED = (translate, dilate, reflect, rotate)
