"""Points, lines, circles and ellipses. Each is a few unknowns, so what is left out can be found from other facts."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any

import attrs
from attrs.converters import optional

from reasoner._runtime import FactError, quoted
from reasoner._terms import Formula, Term, as_term, build, coefficients, exact
from reasoner._terms.build import ZERO, all_of, any_of, call, eq, lt, ne
from reasoner._terms.functions.plane import record
from reasoner.facts import fields
from reasoner.facts.base import Fact, Measurement, Scope
from reasoner.facts.relations import Measured, reading_text

_LINEAR = {(0, 0), (1, 0), (0, 1)}
_QUADRATIC = {*_LINEAR, (2, 0), (0, 2)}


def _for_each_axis(value: Any) -> tuple[Fraction, ...]:
    both = tuple(map(exact, value)) if isinstance(value, tuple | list) else (exact(value),) * 2
    if len(both) != 2 or min(both) < 0:
        raise fields.bad("a point's tolerance or step", "a number that is not negative, or one for each axis", value)
    return both


@attrs.frozen
class Point(Fact):
    """The point `name` at `x` and `y`. Formulas can use `A`, `A.x` and `A.y`; a coordinate left out is unknown.

    With a `tolerance` the point is measured, and `solve` may assume the multiple of `step` that stands out there.
    Each of these is one number, or one for each axis.

    >>> import reasoner
    >>> reasoner.solve([Point("A", 1, 2), Point("B", 4, "k"), "collinear(A, B, (7, 8))"], "k").answer
    '5'
    >>> reasoner.solve([Point("A", 2.98, 4.03, tolerance=0.05)], "distance(A, (0, 0))").answer
    '5'
    """

    name: str = attrs.field(validator=fields.name)
    x: Term | None = attrs.field(default=None, converter=optional(as_term))
    y: Term | None = attrs.field(default=None, converter=optional(as_term))
    tolerance: tuple[Fraction, ...] = attrs.field(default=(Fraction(0),) * 2, kw_only=True, converter=_for_each_axis)
    step: tuple[Fraction, ...] = attrs.field(default=(Fraction(1),) * 2, kw_only=True, converter=_for_each_axis)

    def __attrs_post_init__(self) -> None:
        for value, tolerance in zip((self.x, self.y), self.tolerance, strict=True):
            if value is not None and (value.sort != "number" or (tolerance and value.op != "number")):
                raise fields.bad(f"a coordinate of {self.name}", "a plain number" if tolerance else "a number", value)
        if not all(self.step):
            raise fields.bad("Point.step", "positive", self.step)

    def describe(self) -> str:
        if self.x is None and self.y is None:
            return f"{self.name} is a point"
        axes = zip((self.x, self.y), self.tolerance, strict=True)
        shown = ("?" if at is None else reading_text(at.atom, reach) if reach else str(at) for at, reach in axes)
        return f"{self.name} = ({', '.join(shown)})"

    @property
    def _unknowns(self) -> tuple[Term, Term]:
        return build.name(f"{self.name}.x"), build.name(f"{self.name}.y")

    def _readings(self) -> list[Measured | None]:
        axes = zip(self._unknowns, (self.x, self.y), self.tolerance, self.step, strict=True)
        return [Measured(one, at.atom, reach, step=step) if at and reach else None for one, at, reach, step in axes]

    def _declare(self, scope: Scope) -> None:
        scope.define(self.name, build.tuple_of(*self._unknowns))

    def _lower(self, scope: Scope) -> Iterator[Term]:
        for unknown, value, reading in zip(self._unknowns, (self.x, self.y), self._readings(), strict=True):
            if value is not None:
                yield from reading._lower(scope) if reading else [build.eq(unknown, value)]

    def _measurements(self, scope: Scope) -> Iterator[Measurement]:
        return (one for reading in self._readings() if reading for one in reading._measurements(scope))

    def _proposals(self, scope: Scope, reduce: Callable[[Term], Term]) -> Iterator[Fact]:
        x, y = (one._simplest if one else None for one in self._readings())
        if x is not None or y is not None:
            yield Point(self.name, x, y, source=self._assumed_from(f"the simplest place for {self.describe()}"))


def _monomials(equation: Term) -> dict[tuple[int, int], Term]:
    """With all on one side, the coefficient of each power of x and y; none if it is no such equation."""
    if equation.op != "eq" or any(side.sort != "number" for side in equation.args):
        return {}
    try:
        rows = [coefficients(row, "y") for row in coefficients(equation.args[0] - equation.args[1], "x")]
    except FactError:
        return {}
    found = {(i, j): part for i, row in enumerate(rows) for j, part in enumerate(row) if part != ZERO}
    return {} if any(part.names & {"x", "y"} for part in found.values()) else found


def curve_kind(equation: Term) -> str | None:
    """Which of "line", "circle" and "ellipse" an equation in x and y has the form of."""
    found = _monomials(equation)
    if found.keys() <= _LINEAR:
        return "line" if found.keys() - {(0, 0)} else None
    if not {(2, 0), (0, 2)} <= found.keys() <= _QUADRATIC:
        return None
    ratio = found[2, 0] / found[0, 2]
    if found[2, 0] == found[0, 2]:
        return "circle"
    return None if ratio.op == "number" and ratio.atom < 0 else "ellipse"


def _height(a: Term, b: Term, c: Term, x: Term) -> Term:
    return (c - a * x) / b


def _points(given: Formula) -> tuple[Term, ...]:
    return tuple(map(as_term, fields.names(given) if isinstance(given, str) else fields.listed(given, "through")))


@attrs.frozen
class _Curve(Fact):
    name: str = attrs.field(validator=fields.name)
    equation: Term | None = attrs.field(default=None, converter=optional(as_term))
    through: tuple[Term, ...] = attrs.field(default=(), kw_only=True, converter=_points)

    def __attrs_post_init__(self) -> None:
        fitting = ("line",) if isinstance(self, Line) else ("circle", self._kind)
        if self.equation is not None and curve_kind(self.equation) not in fitting:
            raise FactError(f"{quoted(self.equation)} is not the equation of {self._article} in x and y", "bad_fact")

    @property
    def _kind(self) -> str:
        return type(self).__name__.lower()

    @property
    def _article(self) -> str:
        return f"{'an' if self._kind == 'ellipse' else 'a'} {self._kind}"

    def _unknowns(self, *parts: str) -> list[Term]:
        return [build.name(f"{self.name}.{part}") for part in parts]

    def _measures(self) -> dict[str, Term]:
        """The fields that a subclass adds. Each is named after the formula function whose value it gives."""
        added = (field.name for field in attrs.fields(type(self))[len(attrs.fields(_Curve)) :])
        return {name: value for name in added if (value := getattr(self, name)) is not None}

    def describe(self) -> str:
        said = [f"{name} {value}" for name, value in self._measures().items()]
        parts = [f"the {self._kind} {self.equation}" if self.equation else self._article]
        parts += [f"through {' and '.join(map(str, self.through))}"] if self.through else []
        return " ".join([f"{self.name} is", *parts, *([f"with {' and '.join(said)}"] if said else [])])

    def _lower(self, scope: Scope) -> Iterator[Term]:
        itself = build.name(self.name)
        yield from (call("on", point, itself) for point in self.through)
        yield from (eq(call(name, itself), value) for name, value in self._measures().items())


@attrs.frozen
class Line(_Curve):
    """The line `name`, which may be vertical, with any of its `equation`, points that it goes `through`, and `slope`.

    >>> import reasoner
    >>> lines = [Line("l", "5x - 3y + 4 = 0"), Line("m", through=[(-4, 1)]), "perpendicular(l, m)"]
    >>> reasoner.solve(lines, "equation_of(m)").answer
    '-3*x/5 - 7/5'
    """

    slope: Term | None = attrs.field(default=None, kw_only=True, converter=optional(as_term))

    def _declare(self, scope: Scope) -> None:
        a, b, c = self._unknowns("a", "b", "c")
        scope.define(self.name, record("line", a, b, c), partial(_height, a, b, c))

    def _lower(self, scope: Scope) -> Iterator[Term]:
        a, b, _ = own = self._unknowns("a", "b", "c")
        # Scaled like this, each line has just one set of coefficients.
        yield any_of(eq(b, 1), all_of(eq(b, 0), eq(a, 1)))
        if self.slope is not None:
            yield eq(b, 1)
        if self.equation is not None:
            found = _monomials(self.equation)
            given = [found.get((1, 0), ZERO), found.get((0, 1), ZERO), -found.get((0, 0), ZERO)]
            if given[1].op == "number" and given[1].atom:
                yield eq(b, 1)
            yield any_of(ne(given[0], 0), ne(given[1], 0))
            yield from (eq(p * s, q * r) for (p, q), (r, s) in combinations(zip(own, given, strict=True), 2))
        yield from super()._lower(scope)


@attrs.frozen
class _Round(_Curve):
    center: Term | None = attrs.field(default=None, kw_only=True, converter=optional(as_term))

    def _parts(self) -> list[Term]:
        return self._unknowns("x", "y", *(("r2", "r2") if self._kind == "circle" else ("a2", "b2")))

    def _declare(self, scope: Scope) -> None:
        scope.define(self.name, record(self._kind, *self._parts()))

    def _lower(self, scope: Scope) -> Iterator[Term]:
        h, k, wide, high = self._parts()
        yield all_of(lt(0, wide), lt(0, high))
        if self.equation is not None:
            found = _monomials(self.equation)
            a, c, d, e, f = (found.get(powers, ZERO) for powers in ((2, 0), (0, 2), (1, 0), (0, 1), (0, 0)))
            rest = a * h**2 + c * k**2 - f
            yield all_of(ne(a, 0), ne(c, 0), eq(-2 * a * h, d), eq(-2 * c * k, e))
            yield all_of(eq(a * wide, rest), eq(c * high, rest))
        yield from super()._lower(scope)


@attrs.frozen
class Circle(_Round):
    """The circle `name`, with any of its `equation`, points that it goes `through`, `center` and `radius`.

    >>> import reasoner
    >>> reasoner.solve([Circle("c", "x^2 + y^2 - 2x = 3")], ["center(c)", "radius(c)"]).answer
    '(1, 0); 2'
    """

    radius: Term | None = attrs.field(default=None, kw_only=True, converter=optional(as_term))


@attrs.frozen
class Ellipse(_Round):
    """An ellipse with axes along x and y, given as a `Circle` is. `radii` is the pair of its half-widths along them.

    >>> import reasoner
    >>> reasoner.solve([Ellipse("e", center=(1, 2), radii=(3, 2))], "equation_of(e)").answer
    '(x - 1)**2/9 + (y - 2)**2/4 = 1'
    """

    radii: Term | None = attrs.field(default=None, kw_only=True, converter=optional(as_term))
