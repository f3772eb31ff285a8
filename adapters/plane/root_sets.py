"""A function's real roots, as things to state, count, order and pick among."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable

import attrs
import sympy

from reasoner._runtime.deadline import interruptible
from reasoner._runtime.errors import ImageError
from reasoner._terms import Term, build
from reasoner._terms.expansion import coefficients
from reasoner._terms.number_words import ORDINALS
from reasoner.adapters.english.things import Kind, Meaning, Thing
from reasoner.adapters.plane import families
from reasoner.adapters.plane.context import Context, PlaneDomain
from reasoner.adapters.plane.curves import POINT, Curve, Function, Root, x_of, y_of
from reasoner.adapters.plane.function_facts import once_settled
from reasoner.adapters.plane.point_context import SHOWN_POINT
from reasoner.facts import Roots


def _root(x: Term, sort: str = "number") -> Thing:
    point = build.tuple_of(x, 0)
    return Thing(sort, x if sort == "number" else point, views={"number": x, "point": point})


def through(context: Context, it: Curve, other: Meaning) -> Term | None:
    """Return the condition that a curve has these points. On the x-axis, they are stated as its roots."""
    points = [context.passed(one, POINT) for one in context.things(other) if one is not SHOWN_POINT]
    if context.stating and isinstance(it, Function):
        it.stated_roots += [Root(x_of(one), 1, False, context.span) for one in points if y_of(one) == build.ZERO]
        points = [one for one in points if y_of(one) != build.ZERO]
    return build.all_of(*map(it.contains, points))


@interruptible
def census_of(function: Function) -> tuple[int, int] | None:
    """Return how many different roots a polynomial in numbers has: real ones, and in all."""
    if not function.is_polynomial:
        return None
    parts = coefficients(function.formula or build.ZERO, function.variable)
    if not function.is_explicit or any(part.op != "number" for part in parts):
        return None
    distinct = sympy.Poly([sympy.Rational(part.atom) for part in reversed(parts)], sympy.Dummy()).sqf_part()
    return int(distinct.count_roots()), int(distinct.degree())


@attrs.define(eq=False)
class RootsOf(PlaneDomain):
    """The real roots of the function `given[0]`. As x-intercepts, they are points."""

    listed = False
    is_countable = True

    @property
    def function(self) -> Function:
        assert isinstance(self.given[0], Function)
        return self.given[0]

    def _mind_complex_roots(self) -> None:
        context, census = self.context, census_of(self.function)
        is_real = (
            self.noun in ("x-intercept", "solution")
            or context.picture
            or context.mentions("real", "positive", "negative", "integer", "rational")
        )
        if census and census[0] < census[1] and not is_real:
            raise context.error("some zeros are complex, and only real ones can be found: say real in", "unsupported")

    def variable(self, name: str | None) -> Thing:
        if name or self.context.mentions("many", "number", "count"):
            self._mind_complex_roots()
        if name and self.context.picture and any(node.has("mark") for node in self.context.nodes):
            return self.other()
        x = build.name(self.context.fresh(name) if name else self.function.variable)
        return _root(x, "point" if name and self.noun == "x-intercept" else "number")

    def holds(self, thing: Thing) -> Term:
        point = thing.seen_as("point") or build.tuple_of(self.context.number(thing), 0)
        return build.all_of(build.eq(self.function.at(x_of(point)), 0), build.eq(y_of(point), 0))

    def assign(self, things: list[Thing], *, only: bool) -> None:
        context, function = self.context, self.function
        if any(one.sort == "number" and one.term.args and function.variable in one.term.names for one in things):
            raise context.error("a root cannot be a formula in its own variable, as in")
        if not context.stating or (only and function.is_explicit):
            return super().assign(things, only=only)
        points = [
            one.seen_as("point") or build.tuple_of(context.number(one), 0)
            for one in things
            if one is not function.other_root
        ]
        if all(point.op == "name" for point in points) and points and not context.picture and not only:
            super().assign(things, only=False)
            return context.claim(build.distinct(*map(x_of, points)) if points[1:] else None)
        if any(y_of(point) != build.ZERO for point in points):
            raise context.error("a root is on the x-axis, unlike")
        if any(point.names for point in points):
            self._mind_complex_roots()
        function.stated_roots += [
            Root(x, count, False, context.span) for x, count in Counter(map(x_of, points)).items()
        ]
        function.only_these = context.span if only else function.only_these
        return None

    def members(self) -> list[Thing]:
        """Return the roots as unknowns in their order, unless all are known."""
        self._mind_complex_roots()
        found: list[Thing] = self.context.kept((self.function, "roots"), self._in_order)
        return found

    def _in_order(self) -> list[Thing]:
        context, function, census = self.context, self.context.with_graph(self.function), census_of(self.function)
        count = census[0] if census else function.known_degree or (function.graph and function.graph.degree) or 0
        if function.roots and len(function.roots) >= count and not census:
            return list(map(_root, function.roots))
        if not count and not census:
            raise context.error("cannot tell how many roots there are, for", "unsupported")
        ranks = {2: ["smaller", "larger"], 3: ["smallest", "middle", "largest"]}.get(count, ORDINALS[:count])
        roots = [build.name(context.fresh(f"the {rank} {self.noun}")) for rank in ranks]
        if census:
            context.state(
                build.all_of(*(build.eq(function.at(one), 0) for one in roots), *map(build.lt, roots, roots[1:]))
            )
        else:
            context.state(Roots(function.name, roots))
            context.state(build.all_of(*map(build.le, roots, roots[1:])))
            if context.asking:
                context.doubts.append(context.error("cannot put the roots in order for", "unsupported"))
        return list(map(_root, roots))

    def total(self, kind: Kind, combine: Callable[..., Term]) -> Term | None:
        if combine is build.count and self.context.printed and (not kind.tests or census_of(self.function)):
            # An option is a condition, which a query for a number of solutions cannot be part of.
            if not kind.tests and (discriminant := self._discriminant()) is not None:
                return build.count(build.le(0, discriminant), build.lt(0, discriminant))
            return build.count(*(met for _, met in attrs.evolve(kind, marks=frozenset({"distinct"})).candidates()))
        if (
            kind.tests
            or kind.view
            or kind.marks
            or kind.joint
            or combine is build.count
            or self.context.mentions("real", "distinct")
            or self.noun == "x-intercept"
        ):
            return None
        return self.function.of("root_sum" if combine is build.add else "root_product")

    def _discriminant(self) -> Term | None:
        function = self.context.with_graph(self.function)
        return (
            function.discriminant()
            if (function.known_degree or (function.graph and function.graph.degree)) == 2
            else None
        )

    def exists(self, kind: Kind) -> Term:
        is_any = kind.passes(_root(build.name("?"))) == build.TRUE
        if is_any and (discriminant := self._discriminant()) is not None:
            return build.le(0, discriminant)
        return build.any_of(*(build.all_of(self.holds(one), kind.passes(one)) for one in self.members()))

    def has_count(self, kind: Kind) -> None:
        context = self.context

        def check() -> None:
            function = context.with_graph(self.function)
            if kind.count != (function.known_degree or (function.graph and function.graph.degree)) and not (
                kind.count == 1 and context.picture
            ):
                raise context.error("cannot use the number of roots in", "unsupported")
            if not context.picture and len(self.function.roots) < (self.function.known_degree or 0):
                context.doubts.append(context.error("cannot use the number of roots in", "unsupported"))

        if not context.stating:
            census = census_of(self.function)
            if census is None:
                return super().has_count(kind)
            return kind.check_count(build.count(*(kind.passes(one) for one in self.members())))
        if kind.tests or kind.joint or "distinct" in kind.marks:
            if self.function.known_degree is None and isinstance(kind.count, int) and not context.picture:
                self.function.state_degree(context, kind.count)
            return kind.include_all() if len(self.members()) == kind.count else super().has_count(kind)
        return context.later(check)

    def other(self) -> Thing:
        context, function = self.context, self.function
        if function.other_root is not None:
            return function.other_root
        x = build.name(context.fresh(f"the other {self.noun}"))
        function.other_root, context.family = _root(x), families.HIDDEN_ROOT if context.picture else None

        def state() -> None:
            known = list((Counter(function.roots) | Counter(function.labelled_roots)).elements())
            if len(known) >= (function.known_degree or (function.graph and function.graph.degree) or math.inf):
                # The picture labels every root, so the other one is that which the words leave out.
                left = list((Counter(known) - Counter(function.roots)).elements())
                if len(left) != 1:
                    raise context.error("cannot tell which zero is meant by", "ambiguous")
                context.state(build.eq(x, left[0]))
                return
            context.state(Roots(function.name, [*known, x]))
            if function.graph is not None and len(known) + 1 != function.known_degree:
                _place_unknown_zero(context, x, known)
            elif not known:
                raise context.error("no root is given beside")

        once_settled(context, state)
        return function.other_root

    def is_other(self, thing: Thing) -> Term:
        if not (known := self.function.roots + self.function.labelled_roots):
            raise self.context.error("no root is given beside")
        return build.all_of(*(build.ne(self.context.number(thing), root) for root in known))


def _place_unknown_zero(context: Context, x: Term, known: list[Term]) -> None:
    from reasoner.adapters.plane.graph_facts import measure, unknown_dots

    dots = [dot for dot in unknown_dots(context) if abs(dot.y) <= dot.y_tolerance]
    if len(dots) == 1:
        measure(context, x, dots[0], 0, rounded=False)
    else:
        context.state(build.all_of(*(build.ne(x, one) for one in known)))
        context.doubts.append(ImageError("cannot tell which zero is meant", "ambiguous", box=context.plot.box))
