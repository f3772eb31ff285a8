"""Polygons from their corners, some of which the words may leave out."""

from __future__ import annotations

import attrs

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner._terms.number_words import ORDINALS
from reasoner.adapters.english.states import IS
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import LINE, ORIGIN, X_AXIS, Y_AXIS, Curve, Outline, joining

# A polygon's number of corners, if its name says, and the kinds that it must be of.
Form = tuple[int | None, tuple[str, ...]]


def outline(context: Context, corners: list[Term], *, in_order: bool = False) -> Curve:
    if len(corners) < 3:
        raise context.error("a polygon needs three corners or more, in", "missing_object")
    shape = joining("polygon", *corners)
    return attrs.evolve(shape, term=call("untangled", *corners)) if len(corners) == 4 and not in_order else shape


def is_of(context: Context, it: Curve, form: Form) -> Term | None:
    if form[0] not in (None, len(it.corners)):
        if context.stating:
            raise context.error(f"the shape has {len(it.corners)} corners, which does not fit", "missing_object")
        return build.FALSE
    proper = [build.ne(call("area", it.term), 0)] if not form[1] and not context.stating else []
    return build.all_of(*proper, *(call(f"is_{kind}", it.term) for kind in form[1]))


def completes(context: Context, it: Term, form: Form, other: list[Term] | None = None) -> Term:
    """Return the condition that a point and some others make such a polygon, in any order."""
    points = other or (context.diagram.unlettered() if context.picture else [one.term for one in context.all_points()])
    if form[0] not in (3, 4) or len(points) != form[0] - 1:
        raise context.error(f"{len(points)} other points were found, which does not fit", "missing_object")
    shapes = (joining("polygon", *points[:at], it, *points[at:]) for at in (range(3) if len(points) == 3 else [0]))
    return build.any_of(
        *(context.weighed(lambda shape=shape: context.claim(is_of(context, shape, form))) for shape in shapes)
    )


def _square(context: Context, one: Term, other: Term) -> list[Term]:
    """Return the corners of a square that has these two as neighbours, or else across from each other."""
    third, fourth = (context.unknown("point", f"the {place} vertex").term for place in ("third", "fourth"))
    corners = [one, other, third, fourth] if context.mentions("adjacent") else [one, third, other, fourth]
    middle = call("midpoint", corners[0], corners[2])
    turns = (
        [build.eq(call("rotate", corners[at - 1], angle, middle), corners[at]) for at in range(4)]
        for angle in (90, -90)
    )
    context.state(build.any_of(*(build.all_of(*each) for each in turns)))
    return corners


def _pictured_corners(context: Context, shape: Outline) -> list[Term]:
    """Return the corners of the one such shape that is drawn, or else the picture's points that are meant."""
    drawn = context.diagram.shapes(shape.sort)
    if len(drawn) > 1:
        raise context.error(f"there is more than one {shape.sort} that could be meant by", "ambiguous")
    shape.in_order = bool(drawn)
    if drawn:
        return list(drawn[0].corners)
    if context.plot.strokes.traces:
        context.doubts.append(context.error("what is drawn cannot be made out as", "doubtful"))
    named = sorted(context.text.labels & context.diagram.letters.keys())
    if len(named) == shape.size == 2:
        return list(map(context.point, named))
    return context.diagram.unlettered() if context.diagram.has_unlettered else context.diagram.all_points()


def _corners_on_the_axes(context: Context) -> list[Term]:
    """Return the corners of the triangle that the line under discussion makes with the axes."""
    line = context.passed(context.curve_meant(LINE), LINE)
    for phrase in filter(context.is_loose, context.phrases):
        if any("axis" in one.sorts for one in phrase.walk()):
            context.taken.setdefault(phrase, context.node)
    return [ORIGIN, *(call("intersection", line.term, axis.term) for axis in (X_AXIS, Y_AXIS))]


def complete(context: Context, shape: Outline) -> None:
    """Find the corners that the words left out: listed elsewhere, drawn, or unknown."""
    shape.is_complete, corners = True, list(shape.corners)
    pairs = ((node, node.parent) for node in context.nodes if node.role == IS and node.parent)
    has_ends = any("end" in one.sorts and other.written for pair in pairs for one, other in (pair, pair[::-1]))
    if not corners and not has_ends:
        corners = [one.term for one in context.listed_points()]
        if not corners and shape.size in (3, None) and context.cues("with the axes"):
            corners = _corners_on_the_axes(context)
        if not corners and context.picture is not None:
            corners = _pictured_corners(context, shape)
    if (shape.size == 2 and (len(corners) == 1 or (not corners and has_ends))) or (shape.size, len(corners)) in (
        (4, 3),
        (3, 2),
    ):
        while len(corners) < (shape.size or 0):
            name = (
                f"the {ORDINALS[len(corners)]} vertex"
                if shape.size != 2
                else "the other endpoint"
                if corners
                else "one endpoint"
            )
            shape.missing.append(context.unknown("point", name).term)
            corners.append(shape.missing[-1])
    if (
        len(corners) == 2
        and shape.kinds == ("square",)
        and context.mentions("adjacent") != context.mentions("opposite")
    ):
        corners, shape.in_order = _square(context, *corners), True
    if len(corners) != (shape.size or max(len(corners), 3)):
        raise context.error(f"{len(corners)} corners were found, which does not fit", "missing_object")
    whole = joining("segment", *corners) if shape.size == 2 else outline(context, corners, in_order=shape.in_order)
    shape.term, shape.corners = whole.term, whole.corners
    if shape.missing and shape.size == 4 and not shape.in_order:
        context.state(completes(context, corners[3], (4, shape.kinds), corners[:3]))
    else:
        context.state(build.all_of(*(call(f"is_{kind}", shape.term) for kind in shape.kinds)))
