"""What formulas can say of points, lines, segments, circles and ellipses, and how they can be moved.

A point is a pair. The records are `line(a, b, c)` for ax + by = c, `segment(P, Q)`, `polygon(P, Q, R, ...)`, and
`ellipse(h, k, a², b²)`, of which a circle is one.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations, pairwise

from reasoner._runtime import FactError, quoted
from reasoner._terms import build
from reasoner._terms.build import Operand, all_of, any_of, eq, ite, le, lt, ne, tuple_of, word
from reasoner._terms.term import Term

UNDEFINED = build.div(1, 0)
X, Y = build.symbol("x"), build.symbol("y")
_HALF = Fraction(1, 2)
_COSINES = {0: 4, 30: 3, 45: 2, 60: 1, 90: 0}  # each is the root of this, halved


def record(kind: str, *parts: Operand) -> Term:
    return Term("record", tuple(map(build.number, parts)), kind)


def kind_of(shape: Term) -> str:
    return str(shape.atom) if shape.op == "record" else "point" if shape.op == "tuple" else ""


def not_a(kind: str, term: Term) -> FactError:
    hint = f': declare it with {kind.split()[-1].title()}("{term}")' if term.op == "name" else ""
    return FactError(f"{quoted(term)} is not {kind}{hint}", "bad_formula")


def xy(point: Term) -> tuple[Term, Term]:
    if point.op != "tuple" or len(point.args) != 2 or any(part.sort != "number" for part in point.args):
        raise not_a("a point", point)
    return point.args[0], point.args[1]


def dot(first: Term, second: Term) -> Term:
    (a, b), (c, d) = xy(first), xy(second)
    return a * c + b * d


def cross(first: Term, second: Term) -> Term:
    (a, b), (c, d) = xy(first), xy(second)
    return a * d - b * c


def first_that_holds(*cases: tuple[Term, str], otherwise: str) -> Term:
    term = word(otherwise)
    for condition, answer in reversed(cases):
        term = ite(condition, word(answer), term)
    return term


def x_of(point: Term) -> Term:
    return xy(point)[0]


def y_of(point: Term) -> Term:
    return xy(point)[1]


def vector(start: Term, end: Term) -> Term:
    (x0, y0), (x1, y1) = xy(start), xy(end)
    return tuple_of(x1 - x0, y1 - y0)


def segment(start: Term, end: Term) -> Term:
    return record("segment", tuple_of(*xy(start)), tuple_of(*xy(end)))


def ends_of(*given: Term) -> tuple[Term, Term]:
    """Of a segment, or two points."""
    ends = given[0].args if len(given) == 1 and kind_of(given[0]) == "segment" else given
    if len(ends) != 2:
        raise not_a("a segment or two points", tuple_of(*given))
    return ends[0], ends[1]


def line(*given: Term) -> Term:
    """Through two different points, or along a segment."""
    if len(given) == 1 and kind_of(given[0]) == "line":
        return given[0]
    if len(given) == 1 and not kind_of(given[0]):
        raise not_a("a line", given[0])
    start, end = ends_of(*given)
    run, rise = xy(vector(start, end))
    return record("line", -rise, run, ite(ne(start, end), cross(tuple_of(run, rise), start), UNDEFINED))


def _normal(straight: Term) -> Term:
    a, b, c = line(straight).args
    return tuple_of(a + 0 * c, b)  # c brings the condition that there is such a line


def _offset(point: Term, straight: Term) -> Term:
    a, b, c = line(straight).args
    return dot(tuple_of(a, b), point) - c


def squared_distance(first: Term, second: Term) -> Term:
    """Between two points, a point and a line, or two lines."""
    if kind_of(first) == "line" and kind_of(second) == "line":
        gap = squared_distance(foot(tuple_of(0, 0), first), second)
        return ite(eq(cross(_normal(first), _normal(second)), 0), gap, 0)
    if kind_of(first) in ("line", "segment"):
        first, second = second, first
    if kind_of(second) == "segment":
        start, end = second.args
        share = dot(vector(start, first), vector(start, end)) / squared_distance(start, end)
        return squared_distance(first, along(start, end, build.least(1, build.greatest(0, share))))
    if kind_of(second) == "line":
        a, b, _ = second.args
        return _offset(first, second) ** 2 / (a**2 + b**2)
    run, rise = xy(vector(first, second))
    return run**2 + rise**2


def distance(first: Term, second: Term) -> Term:
    return build.root(squared_distance(first, second))


def length(of: Term) -> Term:
    return distance(*ends_of(of))


def along(start: Term, end: Term, share: Term) -> Term:
    """The point that share of the way from `start` to `end`."""
    return start + share * vector(start, end)


def midpoint(*given: Term) -> Term:
    return along(*ends_of(*given), build.number(_HALF))


def slope(*given: Term) -> Term:
    """Of a line, a segment or two points; a vertical one has none."""
    a, b, _ = line(*given).args
    return -a / b


def slope_of(*given: Term) -> Term:
    """As an answer: that of a vertical line is the word "undefined"."""
    return ite(vertical(line(*given)), word("undefined"), slope(*given))


def vertical(straight: Term) -> Term:
    return eq(y_of(_normal(straight)), 0)


def horizontal(straight: Term) -> Term:
    return eq(x_of(_normal(straight)), 0)


def collinear(first: Term, second: Term, *others: Term) -> Term:
    return all_of(*(eq(cross(vector(first, a), vector(first, b)), 0) for a, b in combinations((second, *others), 2)))


def parallel(first: Term, second: Term) -> Term:
    """Whether two lines or segments have one direction."""
    return eq(cross(_normal(first), _normal(second)), 0)


def perpendicular(first: Term, second: Term) -> Term:
    return eq(dot(_normal(first), _normal(second)), 0)


def same_line(first: Term, second: Term) -> Term:
    rows = zip(line(first).args, line(second).args, strict=True)
    return all_of(*(eq(a * d, b * c) for (a, b), (c, d) in combinations(rows, 2)))


def line_relation(first: Term, second: Term) -> Term:
    whole = kind_of(first) == kind_of(second) == "line"
    return first_that_holds(
        (same_line(first, second) if whole else build.FALSE, "same line"),
        (parallel(first, second), "parallel"),
        (perpendicular(first, second), "perpendicular"),
        otherwise="neither",
    )


def intersection(first: Term, second: Term) -> Term:
    """Where two lines cross."""
    (a, b, c), (d, e, f) = line(first).args, line(second).args
    return tuple_of(c * e - b * f, a * f - c * d) / (a * e - b * d)


def foot(point: Term, straight: Term) -> Term:
    """The point of a line that is nearest."""
    a, b, _ = line(straight).args
    return point - _offset(point, straight) / (a**2 + b**2) * tuple_of(a, b)


def ellipse_parts(shape: Term) -> tuple[Term, ...]:
    if kind_of(shape) not in ("circle", "ellipse"):
        raise not_a("a circle", shape)
    return shape.args


def _outwardness(point: Term, shape: Term) -> Term:
    """Negative inside a circle or an ellipse, and zero on it."""
    h, k, wide, high = ellipse_parts(shape)
    run, rise = xy(vector(tuple_of(h, k), point))
    return run**2 + rise**2 - wide if wide == high else high * run**2 + wide * rise**2 - wide * high


def on(point: Term, shape: Term) -> Term:
    """Whether a point is on a line, a segment, or the outline of a polygon, a circle or an ellipse."""
    if kind_of(shape) == "polygon":
        return any_of(*(on(point, segment(*side)) for side in pairwise((*shape.args, shape.args[0]))))
    if kind_of(shape) == "segment":
        to_start, to_end = (vector(point, end) for end in shape.args)
        return all_of(eq(cross(to_start, to_end), 0), le(dot(to_start, to_end), 0))
    return eq((_outwardness if kind_of(shape) in ("circle", "ellipse") else _offset)(point, shape), 0)


def inside(point: Term, shape: Term) -> Term:
    """Strictly inside a polygon, a circle or an ellipse."""
    if kind_of(shape) != "polygon":
        return lt(_outwardness(point, shape), 0)
    crossings = []
    for side in pairwise((*shape.args, shape.args[0])):
        for low, high in (side, side[::-1]):
            spans = all_of(le(y_of(low), y_of(point)), lt(y_of(point), y_of(high)))
            crossings.append(all_of(spans, lt(0, cross(vector(low, high), vector(low, point)))))
    return all_of(eq(build.mod(build.count(*crossings), 2), 1), build.negate(on(point, shape)))


def tangent(first: Term, second: Term) -> Term:
    """Whether a line touches a circle or an ellipse, or two circles touch."""
    if kind_of(first) == kind_of(second) == "circle":
        apart, one, other = squared_distance(center(first), center(second)), first.args[2], second.args[2]
        return all_of(lt(0, apart), eq((apart - one - other) ** 2, 4 * one * other))
    straight, shape = (second, first) if kind_of(first) in ("circle", "ellipse") else (first, second)
    (a, b, _), (_, _, wide, high) = line(straight).args, ellipse_parts(shape)
    return eq(_offset(center(shape), straight) ** 2, wide * a**2 + high * b**2)


def center(shape: Term) -> Term:
    """Of a circle or an ellipse, or the mean of a polygon's corners."""
    if kind_of(shape) in ("polygon", "segment"):
        return build.add(*shape.args) / len(shape.args)
    return tuple_of(*ellipse_parts(shape)[:2])


def radii(shape: Term) -> Term:
    """Along x and along y."""
    return tuple_of(*map(build.root, ellipse_parts(shape)[2:]))


def radius(shape: Term) -> Term:
    _, _, wide, high = ellipse_parts(shape)
    return build.root(wide) if wide == high else ite(eq(wide, high), build.root(wide), UNDEFINED)


def equation_of(shape: Term) -> Term:
    """For a line that is not vertical, the right-hand side of y = mx + b."""
    if kind_of(shape) in ("circle", "ellipse"):
        h, k, wide, high = shape.args
        across, up = (X + -h) ** 2, (Y + -k) ** 2
        round_one = Term("equation", (across + up, wide))
        stretched = Term("equation", (1 / wide * across + 1 / high * up, build.ONE))
        return round_one if wide == high else ite(eq(wide, high), round_one, stretched)
    a, b, c = line(shape).args
    return ite(eq(b, 0), Term("equation", (X, c / a)), -a / b * X + c / b)


def quadrant(point: Term) -> Term:
    """I to IV, or the axis that it lies on."""
    x, y = xy(point)
    on_axes = ((all_of(eq(x, 0), eq(y, 0)), "origin"), (eq(y, 0), "x-axis"), (eq(x, 0), "y-axis"))
    upper = ((all_of(lt(0, x), lt(0, y)), "I"), (lt(0, y), "II"))
    return first_that_holds(*on_axes, *upper, (lt(x, 0), "III"), otherwise="IV")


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


OFFERED = (
    x_of, y_of, vector, segment, line, squared_distance, distance, length, along, midpoint, slope, slope_of, vertical,
    horizontal, collinear, parallel, perpendicular, same_line, line_relation, intersection, foot, on, inside, tangent,
    center, radii, radius, equation_of, quadrant, translate, dilate, reflect, rotate,
)  # fmt: skip
