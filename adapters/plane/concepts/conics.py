"""Circles and ellipses, and the sizes of all shapes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.states import HAS
from reasoner.adapters.english.things import Thing
from reasoner.adapters.plane.concepts.algebra import size
from reasoner.adapters.plane.concepts.curves import is_new
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import LINE, Curve, Outline, x_of, y_of

LEXICON = _L = Lexicon()


def _round(context: Context, sort: str) -> Curve:
    is_known = not is_new(context) or (
        context.picture is not None and all(one.concept.means is None for one in context.node.descriptions)
    )
    if context.picture and "a" in context.node.lead.keys:
        is_known &= any(one.shape.kind not in ("segment", "polygon") for one in context.plot.strokes.traces)
    return context.curve_meant(frozenset({sort})) if is_known else context.new_curve(sort)


def _sized(context: Context, it: Curve, measure: Callable[[Term], Term]) -> Thing:
    return size(context, measure(it.term))


def _half_axis(pick: Callable[[Term, Term], Term], times: int = 1) -> Callable[[Term], Term]:
    return lambda shape: times * pick(x_of(call("radii", shape)), y_of(call("radii", shape)))


def _diameter(context: Context, it: Curve) -> Thing:
    """Return a diameter as a length, which may turn out to be a segment."""

    def across(ends: tuple[Term, ...]) -> bool:
        if len(ends) != 2:
            raise context.error("two ends are needed for", "missing_object")
        context.state(build.all_of(build.eq(call("center", it.term), call("midpoint", *ends)), it.contains(ends[0])))
        return True

    if "end" in (context.node.parent or context.node).sorts or any(
        one.role == HAS or one.role == "through" for one in context.node.dependents
    ):
        chord: Outline = context.add(Outline("segment", build.ZERO, size=2))
        context.later(lambda: across(context.whole(chord).corners))
        return chord
    length = size(context, 2 * call("radius", it.term))
    measured = length.assign
    length.assign = lambda other: (
        across(context.whole(other).corners) if isinstance(other, Curve) else bool(measured and measured(other))
    )
    return length


def touching(context: Context, it: Curve, other: Curve, at: Term | None = None) -> Term:
    """Return the condition that a line and a circle or an ellipse, or two circles, touch."""
    line, shape = (it, other) if other.sort in ("circle", "ellipse") else (other, it)
    line = line if line.sort == "circle" else context.passed(line, LINE)
    if at is None:
        return call("tangent", line.term, shape.term)
    is_square = shape.sort == "circle" and line.sort != "circle"
    touches = (
        call("perpendicular", line.term, call("line", call("center", shape.term), at))
        if is_square
        else call("tangent", line.term, shape.term)
    )
    return build.all_of(touches, line.contains(at), shape.contains(at))


def _tangent(context: Context, it: Curve, at: Term) -> Curve:
    line = context.new_curve("line", context.fresh("the tangent"))
    context.state(touching(context, line, it, at))
    return line


for _sort in ("circle", "ellipse"):
    _L.noun(_sort, _sort, partial(_round, sort=_sort), lambda _, it: None, traits="plain")
_ROUND = "circle ellipse"
_SIZES: dict[str, tuple[str, Callable[[Term], Term]]] = {
    "radius [r]": ("circle", partial(call, "radius")),
    "[total] area [inside|within]": (f"polygon {_ROUND}", partial(call, "area")),
    "perimeter | circumference | distance [all way] (around|round)": (f"polygon {_ROUND}", partial(call, "perimeter")),
    "(horizontal|x) (radius|semi axis)": ("ellipse", _half_axis(lambda wide, _: wide)),
    "(vertical|y) (radius|semi axis)": ("ellipse", _half_axis(lambda _, high: high)),
    "(semi major|semimajor) axis | major radius": ("ellipse", _half_axis(build.greatest)),
    "(semi minor|semiminor) axis | minor radius": ("ellipse", _half_axis(build.least)),
    "major axis": ("ellipse", _half_axis(build.greatest, 2)),
    "minor axis": ("ellipse", _half_axis(build.least, 2)),
}
for _words, (_of, _measure) in _SIZES.items():
    _L.feature(
        f"[length of] ({_words})",
        Slot(_of, "of by in _" if "around" in _words else "of by in", implied=True),
        "number",
        partial(_sized, measure=_measure),
    )
_L.feature("radii | semi axes", "ellipse", "point", "radii(it)", cost=-0.3)
_L.feature("[length of] diameter", "circle", "number segment", _diameter)
_L.feature("center [point]", _ROUND, "point", "center(it)")
_L.thing("circular (region|area|shape|disc|disk)", "circle", partial(_round, sort="circle"))
_L.relation("centered", _ROUND, "point", "center(it) = other", "at on")
_L.feature("tangent [line]", Slot(_ROUND, "to of", implied=True), "line", _tangent, at=Slot("point", "at", needed=True))
_L.thing(
    "how many (square units|unit squares)",
    "number",
    lambda _, it: call("area", it.term),
    it=Slot("polygon circle", "do be in", implied=True),
    traits="asks",
    cost=-1.5,
)
_L.glue(verbs="cover enclose occupy")
