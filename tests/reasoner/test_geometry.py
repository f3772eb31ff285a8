"""Points, lines and shapes as facts, against sympy's geometry on random grid points."""

import random

import pytest
import sympy
from sympy import geometry

import reasoner
from reasoner.facts import Circle, Ellipse, Line, Point


def scattered(seed, count):
    rng = random.Random(seed)
    spots = rng.sample([(x, y) for x in range(-3, 4) for y in range(-3, 4)], count)
    return [Point(name, *spot) for name, spot in zip("ABCD", spots, strict=False)], list(map(geometry.Point, spots))


def value(facts, formula):
    return reasoner.solve(facts, formula).value


@pytest.mark.parametrize("seed", range(12))
def test_points_and_lines(seed):
    facts, (a, b, c, d) = scattered(seed, 4)
    line, other = geometry.Line(a, b), geometry.Line(c, d)
    facts.append(Line("l", through="A B"))
    assert value(facts, "distance(A, B)") == a.distance(b)
    assert value(facts, "distance(C, l)") == line.distance(c)
    assert value(facts, "distance(C, segment(A, B))") == geometry.Segment(a, b).distance(c)
    assert value(facts, "reflect(C, l)") == tuple(2 * line.projection(c) - c)
    assert value(facts, "rotate(C, 270, D)") == tuple(c.rotate(-sympy.pi / 2, d))
    assert value(facts, "collinear(A, B, C)") == a.is_collinear(b, c)
    assert value(facts, "parallel(l, line(C, D))") == line.is_parallel(other)
    assert value(facts, "perpendicular(l, segment(C, D))") == line.is_perpendicular(other)
    if not line.is_parallel(other):
        assert value(facts, "intersection(l, line(C, D))") == tuple(line.intersection(other)[0])


@pytest.mark.parametrize("seed", range(12))
def test_triangles(seed):
    facts, (a, b, c, d) = scattered(seed, 4)
    if a.is_collinear(b, c):
        assert value(facts, "classify(A, B, C)") == "not a triangle"
        return
    triangle = geometry.Triangle(a, b, c)
    assert value(facts, "area(A, B, C)") == abs(triangle.area)
    assert value(facts, "centroid(A, B, C)") == tuple(triangle.centroid)
    assert value(facts, "(is_right(A, B, C), is_isosceles(A, B, C))") == (triangle.is_right(), triangle.is_isosceles())
    assert value(facts, "inside(D, polygon(A, B, C))") == triangle.encloses_point(d)
    assert value([*facts, Circle("c", through="A B C")], "center(c)") == tuple(triangle.circumcenter)


@pytest.mark.parametrize(
    ("corners", "kind"),
    [
        ("(0, 0), (2, 1), (1, 3), (-1, 2)", "square"),
        ("(0, 0), (4, 2), (3, 4), (-1, 2)", "rectangle"),
        ("(0, 0), (4, 0), (3, 2), (0, 2)", "trapezoid"),
        ("(0, 0), (1, 1), (0, 4), (-1, 1)", "kite"),
        ("(0, 0), (5, 1), (4, 4), (1, 2)", "quadrilateral"),
        ("(0, 0), (2, 2), (2, 0), (0, 2)", "not a quadrilateral"),
    ],
)
def test_quadrilaterals(corners, kind):
    assert value([], f"classify({corners})") == kind


def test_a_line_through_one_point_twice_is_no_line():
    assert reasoner.solve([Point("A", 1, 1), Point("B", 1, 1)], "on((2, 5), line(A, B))").answer == "CONFLICT"


def test_a_line_may_turn_out_vertical():
    assert reasoner.solve([Line("l", through=[(2, 0), (2, "k")]), "k > 0"], "equation_of(l)").answer == "x = 2"


def test_an_equation_with_no_points_is_no_circle():
    assert reasoner.solve([Circle("c", "x^2 + y^2 = -1")], "radius(c)").answer == "CONFLICT"


@pytest.mark.parametrize(
    "make",
    [
        lambda: Line("l", "y = x^2"),
        lambda: Circle("c", "x^2 + 4y^2 = 4"),
        lambda: Ellipse("e", "x^2 - y^2 = 1"),
        lambda: Point("A", "k", 1, tolerance=0.1),
        lambda: Point("A", 1, 1, tolerance=-1),
        lambda: reasoner.solve([], "distance(A, B)"),
        lambda: reasoner.solve([], "rotate((1, 0), 20)"),
    ],
)
def test_bad_facts(make):
    with pytest.raises(reasoner.ReasonerError):
        make()
