"""The lines, shapes and functions that a question speaks of."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import attrs

from reasoner import facts
from reasoner._runtime.errors import FactError, Span
from reasoner._terms import Term, build
from reasoner._terms.build import call
from reasoner._terms.expansion import coefficients
from reasoner._terms.term import walk
from reasoner.adapters.english.things import Thing
from reasoner.adapters.english.tokens import Text, Token
from reasoner.facts import Polynomial
from reasoner.facts.curves import curve_kind

if TYPE_CHECKING:
    from reasoner.adapters.plane.context import Context
    from reasoner.adapters.plane.drawn_graphs import Graph

ORIGIN = build.tuple_of(0, 0)
_FUNCTION_NOUNS = "polynomial function quadratic cubic quartic quintic parabola curve"
_RING = frozenset({"add", "mul", "pow", "call", "call_power"})
CURVES = "line segment polygon circle ellipse function"
ANY_CURVE = frozenset(CURVES.split())
POINT, LINE, SEGMENT = frozenset({"point"}), frozenset({"line"}), frozenset({"segment"})
POLYGON, FUNCTION = frozenset({"polygon"}), frozenset({"function"})


def x_of(point: Term) -> Term:
    return point.args[0] if point.op == "tuple" else call("x_of", point)


def y_of(point: Term) -> Term:
    return point.args[1] if point.op == "tuple" else call("y_of", point)


def on_axis(axis: int, value: Term) -> Term:
    return build.tuple_of(0, value) if axis else build.tuple_of(value, 0)


@attrs.define(eq=False)
class Curve(Thing):
    """A line, segment, polygon, circle or ellipse. One that is `written` came with its equation or its points."""

    corners: tuple[Term, ...] = attrs.field(default=(), kw_only=True)
    written: bool = attrs.field(default=False, kw_only=True)

    @property
    def name(self) -> str:
        return str(self.term.atom) if self.term.op == "name" else str(self.term)

    @property
    def is_curved(self) -> bool:
        return self.sort not in ("line", "segment")

    def contains(self, point: Term) -> Term:
        return call("on", point, self.term)

    def equation(self) -> Term:
        return call("equation_of", self.term)


X_AXIS, Y_AXIS = (Curve("line", call("line", ORIGIN, on_axis(axis, build.ONE)), written=True) for axis in (0, 1))


def joining(sort: str, *corners: Term) -> Curve:
    """Return the line, segment or polygon of these points."""
    return Curve(sort, call(sort, *corners), corners=corners, written=True)


@attrs.define(eq=False)
class Outline(Curve):
    """A segment or a polygon whose corners are still being given. It has `size` of them, and is of these `kinds`."""

    size: int | None = None
    kinds: tuple[str, ...] = ()
    in_order: bool = False
    is_complete: bool = False
    # The corners that had to be left unknown.
    missing: list[Term] = attrs.Factory(list)


class Root(NamedTuple):
    """A root that is at least `count`-fold, or exactly that."""

    value: Term
    count: int  # type: ignore[assignment]
    is_exact: bool
    span: Span


@attrs.define(eq=False)
class Function(Curve):
    """A function, with what has been said of it so far. It is a polynomial unless its formula says otherwise."""

    variable: str = "x"
    degree: int | None = None
    formula: Term | None = None
    is_least: bool = False
    is_straight: bool = False
    is_derived: bool = False
    is_polynomial: bool = True
    stated_roots: list[Root] = attrs.Factory(list)
    # Where it is said to have no other roots.
    only_these: Span | None = None
    labelled_roots: list[Term] = attrs.Factory(list)
    other_root: Thing | None = None
    graph: Graph | None = None

    @property
    def known_degree(self) -> int | None:
        if self.degree is not None or self.formula is None or self.is_derived or not self.is_polynomial:
            return 1 if self.is_straight else self.degree
        try:
            return len(coefficients(self.formula, self.variable)) - 1
        except FactError:
            return None  # it will be refused when it is solved

    @property
    def is_explicit(self) -> bool:
        """Whether it is written out with no unknowns."""
        return self.formula is not None and self.formula.names <= {self.variable} and not self.is_derived

    @property
    def is_curved(self) -> bool:
        return not self.is_polynomial or (self.known_degree or (self.graph and self.graph.degree) or 0) > 1

    @property
    def roots(self) -> list[Term]:
        """Those that were stated, each as often as it is known to be one."""
        counts = Counter[Term]()
        for root in self.stated_roots:
            counts[root.value] = max(counts[root.value], root.count)
        return list(counts.elements())

    def at(self, x: build.Operand) -> Term:
        return call(self.name, x)

    def written_out(self) -> Term:
        return self.formula if self.formula is not None and not self.is_derived else self.at(build.name(self.variable))

    def of(self, measure: str, *more: build.Operand) -> Term:
        return call(measure, self.term, *more)

    def contains(self, point: Term) -> Term:
        return build.eq(self.at(x_of(point)), y_of(point))

    def equation(self) -> Term:
        return self.at(build.symbol(self.variable))

    def as_line(self, context: Context) -> Curve:
        if self.is_curved:
            raise context.error(f"a line is needed, and {self.name} is curved, in")
        if self.known_degree is None:
            slope, height = (build.name(f"{self.name}.{part}") for part in ("slope", "intercept"))
            context.state(Polynomial(self.name, formula=slope * build.name("x") + height))
            self.is_straight = True
        return Curve("line", call("line", *(build.tuple_of(x, self.at(x)) for x in (0, 1))))

    def state_degree(self, context: Context, degree: int) -> None:
        if not self.is_polynomial:
            raise context.error(f"{self.name} is no polynomial, as it would have to be for", "unsupported")
        if degree == 1 and self.degree is None:
            self.as_line(context)
        elif degree != self.degree:
            self.degree = degree
            context.state(Polynomial(self.name, degree))

    def state_least_degree(self, context: Context) -> None:
        if self.known_degree is not None:
            raise context.error("the degree is given already, and cannot also be the least, in")
        self.is_least = True
        context.state(Polynomial(self.name, "least"))

    def state_formula(self, context: Context, formula: Term, variable: str) -> None:
        if formula != self.formula:
            if self.formula is not None:
                context.doubts.append(context.error(f"cannot tell whether {self.name} is meant by", "ambiguous"))
            if self.is_explicit and any(node.atom == self.name for node in walk(formula)):
                raise context.error(f"cannot tell whether {self.name} is meant by", "ambiguous")
            self.formula, self.variable = formula, variable
            others = {*context.text.called, *(other.name for other in context.functions), "f"}
            self.is_derived = any(node.op.startswith("call") and node.atom in others for node in walk(formula))
            self.written = self.is_explicit
            given = (definition(one.term) for one in context.text.tokens if one.term and self.is_derived)
            parts = [(variable, formula), *(one[1:] for one in given if one)]
            self.is_polynomial = all(_is_polynomial(part, letter) for letter, part in parts if part)
            if self.is_polynomial:
                context.state(Polynomial(self.name, formula=formula, variable=variable))
            else:
                context.state(facts.Function(self.name, formula, [variable]))

    def as_parabola(self, context: Context) -> Function:
        """To speak of a vertex is to say that it is a parabola."""
        if not self.is_polynomial:
            raise context.error(f"a parabola is needed, and {self.name} is no polynomial, in", "unsupported")
        if self.known_degree is None:
            self.state_degree(context, 2)
        elif self.known_degree != 2:
            raise context.error(
                f"a parabola is needed, and {self.name} has degree {self.known_degree}, in", "unsupported"
            )
        return self

    def discriminant(self, less: Function | None = None) -> Term:
        """Return that of a quadratic, or of its difference from another function."""
        c, b, a = (self.of("coefficient", power) - (less.of("coefficient", power) if less else 0) for power in range(3))
        return b**2 - 4 * a * c

    def turns(self, x: Term, way: int = 0) -> Term:
        """Return the condition that there is a local maximum (1), minimum (-1) or either at `x`."""
        return build.any_of(*(self.of(test, x) for test, sign in (("peak", 1), ("trough", -1)) if way != -sign))


def _is_polynomial(formula: Term, variable: str) -> bool:
    inner = (node.args[-1:] if node.op == "div" else node.args for node in walk(formula) if node.op not in _RING)
    return not any(_uses(part, variable) for parts in inner for part in parts)


def plane_kind(equation: Term) -> str | None:
    """Return "line", "circle" or "ellipse", unless the equation is about a function: `g(x)` is not g times x."""
    calls = (node for node in walk(equation) if node.op.startswith("call"))
    return None if any(node.args[0].op != "add" for node in calls) else curve_kind(equation)


def is_bare_call(term: Term) -> bool:
    return term.op == "call" and len(term.atom) == 1 and [arg.op for arg in term.args] == ["name"]


def _uses(formula: Term, variable: str) -> bool:
    return variable in formula.names or any(node.atom == variable for node in walk(formula))


def definition(equation: Term) -> tuple[str | None, str, Term | None] | None:
    """Return the name, the variable and the formula that an equation gives a function, if it is a definition."""
    if equation.op != "eq" or any(side.sort != "number" for side in equation.args):
        return None
    left, right = equation.args
    if is_bare_call(left):
        variable = left.args[0].atom
        return (left.atom, variable, right) if _uses(right, variable) and not is_bare_call(right) else None
    if left.op == "name" and is_bare_call(right):
        return right.atom, right.args[0].atom, None
    if left.op == "name" and left.atom not in "xt" and _uses(right, "t") and not _uses(right, left.atom):
        return None, "t", right
    if not (_uses(equation, "x") and "y" in equation.names):
        return None
    try:
        rest, *factor = coefficients(left - right, "y")
    except FactError:
        return None  # y is under a root or a division
    if len(factor) != 1 or factor[0].op != "number":
        return None
    return None, "x", right if left.op == "name" and "y" not in right.names else -rest / factor[0]


def polynomial_in(term: Term) -> tuple[Term, str] | None:
    """Return the formula and the variable of a bare polynomial, or of an equation that sets one to zero."""
    is_equation = term.op == "eq" and term.args[0].op != "name" and all(side.sort == "number" for side in term.args)
    if not (is_equation or term.op in ("add", "mul", "pow", "call", "call_power")) or definition(term):
        return None
    formula = term.args[0] - term.args[1] if is_equation else term
    calls = [node for node in walk(formula) if node.op.startswith("call")]
    variable = next(
        (one for one in ("x", "t") if _uses(formula, one)), min(formula.names) if len(formula.names) == 1 else ""
    )
    if (
        not variable
        or any(node.args[0].op != "add" or node.atom in "fgp" for node in calls)
        or {"x", "y"} <= formula.names
    ):
        return None
    try:
        return (formula, variable) if len(coefficients(formula, variable)) > 1 else None
    except FactError:
        return None


def is_built_of_functions(term: Term, text: Text) -> bool:
    """Return whether a formula makes a function of x out of named ones, as `f(x)g(x)` does."""
    called = {node.atom for node in walk(term) if node.op.startswith("call") and "x" in node.names}
    if term.sort != "number" or is_bare_call(term) or not called:
        return False
    named = (one.text for one in text.tokens if one.text in called and sort_named(one, text) == "function")
    return not called.isdisjoint((*text.called, *named))


def sort_named(token: Token, text: Text) -> str:
    """Return the sort of curve that a lone letter names: that of a noun before it, or by custom."""
    if (
        token.term is None
        or not re.fullmatch(r"[A-Za-z]\d?", token.term.atom if token.term.op == "name" else "")
        or token.word in "xy"
    ):
        return ""
    nouns = {before.word for before, one in zip(text.tokens, text.tokens[1:], strict=False) if one.text == token.text}
    if token.text in text.called:
        return ""
    if found := nouns & {"line", "lines", "circle", "ellipse"}:
        return min(found).removesuffix("s")
    if token.text == "C" and nouns & {"curve", "parabola"}:
        return "function"
    is_set = any(one.text == token.text and after.word == "=" for one, after in pairwise(text.tokens))
    if is_set or token.text in text.unknowns or (token.text[0].isupper() and token.text[0] != "L"):
        return ""
    return (
        "function"
        if nouns & set(_FUNCTION_NOUNS.split()) or token.text in "fghp"
        else "line"
        if token.word[0] in "lmn"
        else ""
    )
