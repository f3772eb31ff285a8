"""Polygons: naming, measuring and classifying them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import attrs

from reasoner._runtime.errors import FactError
from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner._terms.functions.polygons import KINDS
from reasoner.adapters.english.concepts.shared import either
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.states import COUNTS, HAS, IS
from reasoner.adapters.english.things import Domain, Kind, Meaning, Several, Thing
from reasoner.adapters.english.tokens import Token
from reasoner.adapters.english.trees import restricts
from reasoner.adapters.plane.concepts.lines import AXES
from reasoner.adapters.plane.context import Context, PlaneDomain
from reasoner.adapters.plane.curves import LINE, POINT, POLYGON, Curve, Outline, joining
from reasoner.adapters.plane.moving import lettered
from reasoner.adapters.plane.outlines import Form, completes, is_of, outline

LEXICON = _L = Lexicon()
_TRIANGLES = {kind: f"{kind} [angled|angle]" for kind, (corners, _) in KINDS.items() if corners == 3}
_FORMS: dict[str, Form] = {
    "triangle | triangular": (3, ()), "quadrilateral | (four|4) sided (polygon|shape|figure)": (4, ()),
    "pentagon": (5, ()), "hexagon": (6, ()), "octagon": (8, ()), "polygon | shape | region | figure": (None, ()),
    **{kind: (4, (kind,)) for kind, (corners, _) in KINDS.items() if corners == 4},
    **{f"{words} triangle": (3, (kind,)) for kind, words in _TRIANGLES.items()},
    "(isosceles right [angled]|right [angled] isosceles) triangle": (3, ("right", "isosceles")),
}  # fmt: skip


def _polygon(context: Context, form: Form, by: Meaning | None = None, listed: Meaning | None = None) -> Meaning:
    if by and listed:
        raise context.error("cannot understand")
    by = by or listed
    has_corners = any(one.role == HAS and "corner" in one.sorts for one in context.node.descriptions)
    if by is None and not has_corners and (known := context.curves_meant(POLYGON)):
        shape = context.chosen(known)
        context.later(lambda: context.claim(is_of(context, context.whole(shape), form)))
        return shape
    outline: Outline = context.add(Outline("polygon", build.ZERO, size=form[0], kinds=form[1]))
    things = context.things(by) if by else []
    if things and things[0].sort != "point":
        lines = [context.passed(one, LINE).term for one in things]
        if len(lines) != 3:
            raise context.error("three lines are needed for", "missing_object")
        things = [Thing("point", call("intersection", one, lines[at - 1])) for at, one in enumerate(lines)]
    outline.corners = tuple(one.term for one in things)
    if form[1] or by:
        context.later(lambda: context.whole(outline))
    return outline


def _named_polygon(context: Context, token: Token) -> Curve:
    corners = tuple(lettered(context, label) for label in token.labels)
    shape: Curve = context.kept(corners, lambda: context.add(joining("polygon", *corners)))
    return shape


@attrs.define(eq=False)
class Corners(PlaneDomain):
    """Of the polygon or the segment `given[0]`."""

    listed: bool = False
    is_countable = True

    def members(self) -> list[Thing]:
        corners = self.context.whole(self.given[0]).corners
        return [Thing("point", one, label=one.atom if one.atom in self.context.labels else None) for one in corners]

    def assign(self, things: list[Thing], *, only: bool) -> None:
        context, shape = self.context, self.given[0]
        points = [context.passed(one, POINT) for one in things]
        is_drawn = context.picture and context.asking and len(points) == 1  # "the median from vertex C"
        if isinstance(shape, Outline) and not shape.is_complete and context.stating and not is_drawn:
            shape.corners = tuple(dict.fromkeys([*shape.corners, *points]))
            return None
        corners = context.whole(shape).corners
        free = shape.missing if isinstance(shape, Outline) else context.unplaced(corners)
        new = [point for point in points if point not in corners]
        if not context.stating or (
            not (len(new) == len(corners) or (isinstance(shape, Outline) and len(new) <= len(free))) and new
        ):
            if context.stating and len(free) > 1:
                raise context.error("cannot tell which corner is which in", "ambiguous")
            return super().assign(things, only=only)
        for corner, point in zip(corners if len(new) == len(corners) else list(free), new, strict=False):
            context.state(build.eq(corner, point))
            context.placed.add(corner.atom)
        return None

    def other(self) -> Thing | None:
        shape = self.context.whole(self.given[0])
        found = [one for one in getattr(shape, "missing", shape.corners) if self.context.unplaced([one])]
        found = found or self.context.unplaced(shape.corners)
        return Thing("point", found[0]) if len(found) == 1 else super().other()

    def has_count(self, kind: Kind) -> None:
        """Corners that are only said to be shown are the picture's."""


def _corners(context: Context, it: Meaning) -> Kind:
    if not all(isinstance(one, Curve) for one in context.things(it)):
        raise context.error("a polygon or a segment is needed in")
    node = context.node
    is_listed = (node.many and not node.filling(COUNTS)) or (
        restricts(node) and not node.filling(IS) and node.descriptions
    )
    return Kind(Corners(context, "corner", context.things(it), bool(is_listed)), node.many)


def _make(context: Context, it: list[Term], form: Form, name: Curve | None = None) -> Term:
    """Return the condition that points make such a polygon. Where that is stated, "it" may mean the polygon."""
    if name and set(name.corners) != set(it):
        raise context.error("other corners are named in")
    shape = name or outline(context, it, in_order=context.mentions("order", "consecutive"))
    if context.stating:
        context.add(shape)
    return context.weighed(lambda: context.claim(is_of(context, shape, form)))


def _has_corners(context: Context, it: Curve, corners: list[Term]) -> None:
    """As in "triangle ABC with A(0, 0) and B(1, 0)", where the words only place the corners."""
    if not set(corners) <= set(it.corners):
        raise context.error("cannot understand")


def _in_order(context: Context, it: list[Term]) -> None:
    shapes = [one for one in context.curves if isinstance(one, Outline) and set(it) <= set(one.corners)]
    if not shapes and not context.mentions("vertices", "corners", "order"):
        raise context.error("cannot tell which shape is meant by", "missing_object")
    for shape in shapes:
        shape.in_order = True


def _are_opposite(context: Context, it: list[Term]) -> None:
    if len(it) != 2 or not any(isinstance(one, Outline) and one.kinds == ("square",) for one in context.curves):
        raise context.error("cannot understand")


def _opposite(context: Context, shape: Curve, corner: Term) -> list[Term]:
    if len(others := [one for one in shape.corners if one != corner]) != 2:
        raise context.error("a corner of a triangle is needed in")
    return others


def _shape_meant(context: Context) -> Curve:
    shape: Curve = context.passed(context.single(context.meant(_OF_SHAPE)), POLYGON)
    return shape


def _is_across(context: Context, it: Thing, other: Term) -> Term:
    ends = (one.corners for one in _diagonals(context, _shape_meant(context)).members if isinstance(one, Curve))
    across = [one for pair in ends if other in pair for one in pair if one != other]
    if not across:
        raise context.error("a corner of the shape is needed in")
    return build.eq(it.term, across[0])


def _center(context: Context, it: Curve) -> Term:
    """Return the center of a parallelogram: no other polygon has one point that all would call so."""
    context.doubts.append(context.error("only a parallelogram has a center, unlike in", "unsupported"))
    context.claim(is_of(context, it, (4, ("parallelogram",))))
    return build.add(*it.corners) / 4


def _right_angle(context: Context, it: Curve, other: Term | None = None) -> Term:
    corner = other or it.corners[1]
    return call("perpendicular", *(call("segment", corner, one) for one in _opposite(context, it, corner)))


def _is_right(context: Context, it: Meaning) -> Term:
    return _right_angle(context, context.passed(context.single(it), POLYGON))


def _from_corner(
    context: Context,
    corner: Term,
    foot: Callable[[Term, Term], Term],
    it: Curve | None = None,
    side: Curve | None = None,
) -> Curve:
    it = it or (joining("polygon", corner, *side.corners) if side else _shape_meant(context))
    if side and set(side.corners) != set(_opposite(context, it, corner)):
        raise context.error("that is not the opposite side, in")
    segment: Curve = context.add(
        joining("segment", corner, foot(corner, call("segment", *_opposite(context, it, corner))))
    )
    return segment


def _side_lengths(shape: Curve) -> list[Term]:
    if shape.term.atom != "polygon":
        raise FactError("the corners are needed in their order", "missing_object")
    return [call("distance", shape.corners[at - 1], one) for at, one in enumerate(shape.corners)]


def _sides(context: Context, it: Curve) -> Kind:
    return Kind(Domain(context, "side", [Thing("number", one) for one in _side_lengths(it)]), context.node.many)


def _extreme_side(context: Context, it: Curve, pick: Callable[..., Term]) -> Curve:
    """Return the longest or the shortest side as a segment. Two that tie leave it in doubt."""
    lengths, ends = _side_lengths(it), [context.unknown("point", "the end") for _ in range(2)]
    if "hypotenuse" in context.node.words:
        _hypotenuse(context, it)
    for shift, end in enumerate(ends):
        corners = (Thing("point", it.corners[at - shift]) for at in range(len(lengths)))
        context.define(end, [(build.eq(one, pick(*lengths)), at) for one, at in zip(lengths, corners, strict=True)])
    side: Curve = context.add(joining("segment", *(end.term for end in ends)))
    return side


def _concurrence(context: Context, it: Curve, line: Callable[[Term, Term, Term], Term]) -> Term:
    """Return where a triangle's lines of one kind meet. `line` gives that of a corner and the two others."""
    if len(it.corners) != 3:
        raise context.error("a triangle is needed for", "missing_object")
    a, b, c = it.corners
    return call("intersection", line(a, b, c), line(b, c, a))


def _normal(point: Term, start: Term, end: Term) -> Term:
    return call("line", point, call("rotate", point + end - start, 90, point))


def _hypotenuse(context: Context, it: Curve) -> Term:
    context.state(is_of(context, it, (3, ("right",))) or build.TRUE)
    return build.greatest(*_side_lengths(it))


def _diagonal(context: Context, it: Curve) -> Thing:
    """Return the length of a diagonal, where both are equally long."""
    length = context.unknown("number", "the diagonal")
    context.define(
        length, [(build.TRUE, Thing("number", context.number(one))) for one in _diagonals(context, it).members]
    )
    return length


def _diagonals(context: Context, it: Curve) -> Several:
    if len(it.corners) != 4:
        raise context.error("four corners in their order are needed for", "missing_object")
    if it.term.atom != "polygon":
        # They were listed in no stated order, so the answer stands only if the list goes round the shape.
        context.state(build.eq(call("area", call("polygon", *it.corners)), call("area", it.term)))
        context.doubts.append(context.error("four corners in their order are needed for", "missing_object"))
    return Several([context.add(joining("segment", *it.corners[at::2])) for at in (0, 1)])


def _shape_of(context: Context, it: Meaning) -> Curve:
    things = context.things(it)
    if all(one.sort == "point" for one in things):
        return outline(context, [one.term for one in things])
    shape: Curve = context.passed(things[0], POLYGON)
    return shape


def _classify(context: Context, it: Meaning, by: Term | None = None) -> Term:
    shape = _shape_of(context, it)
    return call(f"classify_by_{by.atom}" if by is not None and len(shape.corners) == 3 else "classify", shape.term)


_L.modifier(
    "with | where | if",
    "polygon",
    _has_corners,
    corners=Slot("point", needed=True, many=True),
    cost=0.3,
    traits="shown",
)
_L.literal("polygon", lambda token, _: len(token.labels) > 2, _named_polygon, traits="name")
_MAKES = "(form~|make~|create~|give~|[consecutive] (vertices|corners) of)"
_OTHERS = Slot("point", "with to from by", many=True)
for _words, _form in _FORMS.items():
    _holds = partial(is_of, form=_form)
    _L.noun(
        f"[shaded] ({_words}) [shaped]",
        "polygon",
        partial(_polygon, form=_form),
        _holds,
        by=Slot("point line", "by through", whole=True),
        listed=Slot("point", whole=True, many=True, tight=True),
        traits="" if _form[1] else "plain",
        cost=0.8 * (_form[0] is None),
    )
    _L.modifier(
        f"{_MAKES} ({_words})",
        "point",
        partial(_make, form=_form),
        name=Slot("polygon", tight=True),
        traits="joint",
        cost=0.8,
    )
    if _form[1]:
        _L.modifier(
            f"({_MAKES}|complete~|finish~) ({_words})", "point", partial(completes, form=_form), other=_OTHERS, cost=1
        )
        _L.modifier(
            f"(form|make|complete|create) ({_words})",
            "point",
            partial(completes, form=_form),
            other=Slot("point", "< to", many=True, needed=True),
            cost=0.8,
        )
_L.link("with", "(added|joined) to")
_L.link("verb", "are joined")
for _kind, _words in _TRIANGLES.items():
    _L.modifier(_words, "polygon", f"is_{_kind}(it)", cost=0.5)
_OF_SHAPE = Slot("polygon", "of", whole=True, implied=True)
_L.feature("vertex | corner [point]", _OF_SHAPE, "point corner", _corners)
_L.thing(
    "vertex | corner", "point", "a", a=Slot("point", needed=True, tight=True), topic="image", traits="written name"
)
_L.feature("endpoint | end point | end | extremity", attrs.evolve(_OF_SHAPE, sorts="segment"), "point end", _corners)
_L.modifier("[diagonally] opposite", "point", _are_opposite, traits="joint", topic="corner", cost=-0.5)
_L.relation("[diagonally|directly] opposite [to] | across from", "corner", "point", _is_across, traits="after whole")
_L.modifier(
    "right angle",
    "corner",
    lambda context, it: _right_angle(context, _shape_meant(context), it.term),
    traits="after whole",
)
_L.feature("center [point]", Slot("polygon", "of", implied=True), "point", _center, cost=0.8, topic="polygon")
_L.modifier("consecutive | adjacent | [taken] in order", "point", _in_order, traits="joint")
_L.relation("right (angle|angled) at", "polygon", "point", _right_angle)
_L.detail("angle", "bend", lambda _, a: a, a=Slot("polygon", needed=True))
_L.modifier("right [angle] | 90 degree", "bend", _is_right, traits="whole")
_CORNER = Slot("point", "from through at", needed=True)
_ACROSS = {"it": Slot("polygon", "of in"), "corner": _CORNER, "side": Slot("segment", "to on into")}
_L.thing("median", "segment", partial(_from_corner, foot=lambda _, side: call("midpoint", *side.args)), **_ACROSS)
_L.thing("altitude | height", "segment", partial(_from_corner, foot=partial(call, "foot")), **_ACROSS)
_L.feature("diagonals", "polygon", "segment", _diagonals, traits="many")
_L.feature("side | edge", Slot("polygon", "of in", needed=True), "segment number", _sides)
_L.feature("(longest|longer) side", "polygon", "number", lambda _, it: build.greatest(*_side_lengths(it)))
_L.feature("(shortest|shorter) side", "polygon", "number", lambda _, it: build.least(*_side_lengths(it)))
_L.feature("longest side | hypotenuse", "polygon", "segment", partial(_extreme_side, pick=build.greatest), cost=0.8)
_L.feature("shortest side", "polygon", "segment", partial(_extreme_side, pick=build.least), cost=0.8)
_L.feature("hypotenuse", "polygon", "number", _hypotenuse)
_L.feature("[length of] diagonal", Slot("polygon", "of", needed=True), "number", _diagonal, cost=0.3)
_L.cue("with the axes", f"(with|and|by|between) {AXES}")
_L.link("verb", "cut~ off")
_L.feature("medians", "polygon", "medians", lambda _, it: Thing("medians", it.term))
_L.feature(
    "meet~ | intersect~ | cross~ | [point of] intersection | concurrent",
    Slot("medians", "< of", needed=True),
    "point",
    "centroid(it)",
    traits="verb",
)
_L.feature("centroid", "polygon", "point", "centroid(it)")
_L.feature("orthocenter | orthocentre", "polygon", "point", partial(_concurrence, line=_normal))
_L.feature(
    "circumcenter",
    "polygon",
    "point",
    partial(_concurrence, line=lambda _, b, c: _normal(call("midpoint", b, c), b, c)),
)
_L.feature(
    "centroid",
    Slot("point", "of", many=True, needed=True),
    "point",
    lambda context, it: call("centroid", outline(context, it).term),
)
_L.feature(
    "foot of perpendicular | projection",
    Slot("point", "from of", needed=True),
    "point",
    "foot(it, other)",
    other=Slot("line segment", "to on into", needed=True),
)
_BASES = {"sides": either("scalene", "isosceles", "equilateral"), "angles": either("acute", "obtuse", "right [angled]")}
for _basis, _words in _BASES.items():
    _L.detail(
        f"{_words} | [its] {_basis} | side lengths" if _basis == "sides" else f"{_words} | angles",
        "basis",
        lambda _, basis=_basis: Thing("basis", build.word(basis)),
    )
    _L.modifier(f"({_words}) [triangle]", "polygon", f"classify_by_{_basis}(it)", traits="choice")
_L.modifier(
    either(*(kind for kind, (corners, _) in KINDS.items() if corners == 4), "none of these", "neither"),
    "polygon",
    "classify(it)",
    traits="choice",
)
_SHAPES = "(triangle|quadrilateral|polygon|shape|figure|parallelogram)"
_CLASSIFIED = {
    "it": Slot("polygon point", "of for _ be do by", whole=True, implied=True),
    "by": Slot("basis", "by as : about"),
}
_L.thing(
    f"[most] (kind|type|sort|classification) [of {_SHAPES}] | (most specific|best|special) name [of {_SHAPES}]",
    "word",
    _classify,
    **_CLASSIFIED,
)
_L.thing(
    f"classify | (what|which) [special] {_SHAPES} | name {_SHAPES}",
    "word",
    _classify,
    **_CLASSIFIED,
    traits="asks",
    cost=-2.9,
)
