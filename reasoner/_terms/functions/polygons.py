"""What formulas can say of polygons and broken lines. Each function takes a `polygon(...)`, or its corners in order."""

from collections.abc import Callable, Sequence
from itertools import combinations, pairwise

from reasoner._runtime import FactError
from reasoner._terms import build
from reasoner._terms.build import all_of, any_of, eq, ite, lt, ne, negate, tuple_of
from reasoner._terms.functions import plane
from reasoner._terms.functions.plane import UNDEFINED, cross, first_that_holds, kind_of, vector, x_of, y_of
from reasoner._terms.term import Term

MAX_CORNERS = 40
Corners = Sequence[Term]


def polygon(*given: Term) -> Term:
    if len(given) == 1 and kind_of(given[0]) == "polygon":
        return given[0]
    if not 3 <= len(given) <= MAX_CORNERS:
        raise FactError(f"a polygon needs from 3 to {MAX_CORNERS} corners", "bad_formula")
    return plane.record("polygon", *(tuple_of(*plane.xy(corner)) for corner in given))


def _sides(corners: Corners) -> list[tuple[Term, Term]]:
    return list(pairwise((*corners, corners[0])))


def _straddles(side: tuple[Term, Term], other: tuple[Term, Term]) -> Term:
    return lt(build.mul(*(cross(vector(*side), vector(side[0], end)) for end in other)), 0)


def _is_simple(corners: Corners) -> Term:
    """No two sides cross."""
    apart = ((one, other) for one, other in combinations(_sides(corners), 2) if not {*one} & {*other})
    return all_of(*(negate(all_of(_straddles(one, other), _straddles(other, one))) for one, other in apart))


def untangled(a: Term, b: Term, c: Term, d: Term) -> Term:
    """The quadrilateral with these corners, in another order if its sides would cross."""
    first, second = _is_simple((a, b, c, d)), _is_simple((a, b, d, c))
    orders = (b, b, c), (c, d, b), (d, c, d)
    return polygon(a, *(ite(first, one, ite(second, two, three)) for one, two, three in orders))


def area(*given: Term) -> Term:
    """Of a circle, an ellipse, or a polygon whose sides do not cross."""
    if given and kind_of(given[0]) in ("circle", "ellipse"):
        wide, high = given[0].args[2:]
        return build.PI * (wide if wide == high else build.mul(*plane.radii(given[0]).args))
    corners = polygon(*given).args
    doubled = build.add(*(cross(*side) for side in _sides(corners)))
    return ite(_is_simple(corners), build.absolute(doubled) / 2, UNDEFINED)


def perimeter(*given: Term) -> Term:
    if given and kind_of(given[0]) in ("circle", "ellipse"):
        return 2 * build.PI * plane.radius(given[0])
    corners = polygon(*given).args
    return ite(_is_simple(corners), build.add(*(plane.distance(*side) for side in _sides(corners))), UNDEFINED)


def centroid(*given: Term) -> Term:
    """The center of a polygon's area."""
    shape = polygon(*given)
    if len(shape.args) == 3:
        return plane.center(shape)
    sides = _sides(shape.args)
    moment = build.add(*(cross(start, end) * (start + end) for start, end in sides))
    return moment / (3 * build.add(*(cross(*side) for side in sides)))


def _squares(corners: Corners) -> list[Term]:
    return [plane.squared_distance(*side) for side in _sides(corners)]


def _bends(corners: Corners) -> list[Term]:
    """At each corner: positive if its angle is acute, zero if right."""
    return [plane.dot(*(vector(corners[at - 1], corners[end]) for end in (at - 2, at))) for at in range(len(corners))]


def _parallel_pairs(corners: Corners) -> list[Term]:
    sides = [vector(*side) for side in _sides(corners)]
    return [eq(cross(sides[at], sides[at + 2]), 0) for at in (0, 1)]


def _parallelogram(corners: Corners) -> Term:
    return eq(vector(corners[0], corners[1]), vector(corners[3], corners[2]))


def _kite(corners: Corners) -> Term:
    a, b, c, d = _squares(corners)
    return all_of(any_of(all_of(eq(a, b), eq(c, d)), all_of(eq(b, c), eq(d, a))), negate(plane.collinear(*corners[1:])))


# For each kind: its number of corners, and its test. Narrower kinds come first.
KINDS: dict[str, tuple[int, Callable[[Corners], Term]]] = {
    "square": (4, lambda corners: all_of(KINDS["rectangle"][1](corners), eq(*_squares(corners)[:2]))),
    "rectangle": (4, lambda corners: all_of(_parallelogram(corners), eq(_bends(corners)[1], 0))),
    "rhombus": (4, lambda corners: all_of(_parallelogram(corners), eq(*_squares(corners)[:2]))),
    "parallelogram": (4, _parallelogram),
    "trapezoid": (4, lambda corners: all_of(eq(build.count(*_parallel_pairs(corners)), 1), _is_simple(corners))),
    "kite": (4, _kite),
    "equilateral": (3, lambda corners: all_of(*(eq(*pair) for pair in pairwise(_squares(corners))))),
    "isosceles": (3, lambda corners: any_of(*(eq(*pair) for pair in combinations(_squares(corners), 2)))),
    "scalene": (3, lambda corners: all_of(*(ne(*pair) for pair in combinations(_squares(corners), 2)))),
    "right": (3, lambda corners: any_of(*(eq(bend, 0) for bend in _bends(corners)))),
    "obtuse": (3, lambda corners: any_of(*(lt(bend, 0) for bend in _bends(corners)))),
    "acute": (3, lambda corners: all_of(*(lt(0, bend) for bend in _bends(corners)))),
}


def _test_for(kind: str) -> Callable[..., Term]:
    def is_of_kind(*given: Term) -> Term:
        corners, (size, test) = polygon(*given).args, KINDS[kind]
        return all_of(test(corners), negate(plane.collinear(*corners[:3]))) if len(corners) == size else build.FALSE

    return is_of_kind


def _first_kind(given: Corners, *kinds: str) -> Term:
    return first_that_holds(*((_test_for(kind)(*given), kind) for kind in kinds), otherwise="not a triangle")


def classify_by_sides(*given: Term) -> Term:
    return _first_kind(given, "equilateral", "isosceles", "scalene")


def classify_by_angles(*given: Term) -> Term:
    return _first_kind(given, "right", "obtuse", "acute")


def classify(*given: Term) -> Term:
    """The narrowest name of a quadrilateral; for a triangle, its kind by sides, after "right" if it is."""
    corners = polygon(*given).args
    if len(corners) > 4:
        names = ("pentagon", "hexagon", "heptagon", "octagon", "nonagon", "decagon")
        return build.word(names[len(corners) - 5] if len(corners) - 5 < len(names) else "polygon")
    tests = {kind: _test_for(kind)(*corners) for kind in KINDS}
    if len(corners) == 3:
        right = ((all_of(tests["right"], tests[kind]), f"right {kind}") for kind in ("isosceles", "scalene"))
        by_sides = ((tests[kind], kind) for kind in ("equilateral", "isosceles", "scalene"))
        return first_that_holds(*right, *by_sides, otherwise="not a triangle")
    flat = any_of(*(plane.collinear(*three) for three in combinations(corners, 3)), negate(_is_simple(corners)))
    named = ((tests[kind], kind) for kind, (size, _) in KINDS.items() if size == 4)
    return first_that_holds((flat, "not a quadrilateral"), *named, otherwise="quadrilateral")


def _turns(corners: Corners, sign: int) -> Term:
    """A level stretch at a turn has no one turning point, so the count is then undefined."""
    rises = [sign * (y_of(end) - y_of(start)) for start, end in pairwise(corners)]
    rightward = all_of(*(lt(x_of(start), x_of(end)) for start, end in pairwise(corners)))
    threes = zip(rises, rises[1:], rises[2:], strict=False)
    plateau = any_of(*(all_of(lt(0, up), eq(level, 0), lt(down, 0)) for up, level, down in threes))
    turns = build.count(*(all_of(lt(0, up), lt(down, 0)) for up, down in pairwise(rises)))
    return ite(all_of(rightward, negate(plateau)), turns, UNDEFINED)


def peaks(*corners: Term) -> Term:
    """How many local maxima the broken line through these points has, left to right, its ends aside."""
    return _turns(corners, 1)


def valleys(*corners: Term) -> Term:
    return _turns(corners, -1)


OFFERED = (
    polygon, untangled, area, perimeter, centroid, classify_by_sides, classify_by_angles, classify, peaks, valleys,
)  # fmt: skip
TESTS = {f"is_{kind}": _test_for(kind) for kind in KINDS}
