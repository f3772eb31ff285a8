"""The functions that a question speaks of: how each is brought in, named and found again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs

from reasoner._runtime.deadline import clock_stopped
from reasoner._runtime.errors import FactError
from reasoner._terms import Term, build
from reasoner._terms.expansion import coefficients
from reasoner._terms.term import walk
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve
from reasoner.facts import Factor, Polynomial, Relation, Roots

if TYPE_CHECKING:
    from reasoner.adapters.plane.drawn_graphs import Graph
    from reasoner.perception.plot import Marker

# A root, and its multiplicity if that is given.
Root = tuple[Term, int | None]


@attrs.define(eq=False)
class Function(Curve):
    """A polynomial, with what has been said of it so far."""

    variable: str = "x"
    degree: int | None = None
    formula: Term | None = None
    is_least: bool = False
    is_straight: bool = False
    is_derived: bool = False
    has_lead: bool = False
    roots: list[Term] = attrs.Factory(list)
    labelled_roots: list[Term] = attrs.Factory(list)
    graph: Graph | None = None

    @property
    def known_degree(self) -> int | None:
        if self.degree is not None or self.formula is None or self.is_derived:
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
        return (self.known_degree or (self.graph and self.graph.degree) or 0) > 1

    @property
    def symbol(self) -> Term:
        """Its own variable, spelt as it reads back from text."""
        return build.symbol(self.variable)

    def at(self, x: build.Operand) -> Term:
        return build.call(self.name, x)

    def of(self, measure: str, *more: build.Operand) -> Term:
        return build.call(measure, self.term, *more)

    def equation(self) -> Term:
        return self.at(self.symbol)

    def straight(self, context: Context) -> None:
        if self.is_curved:
            raise context.error(f"a line is needed, and {self.name} is curved, in")
        if self.known_degree is None:
            slope, height = (build.name(f"{self.name}.{part}") for part in ("slope", "intercept"))
            context.state(Polynomial(self.name, formula=slope * build.name("x") + height))
            self.is_straight = True

    def passes_through(self, context: Context, point: Term) -> None:
        if point.op == "tuple" and point.args[1] == build.ZERO and point.args[0] not in self.roots:
            self.state_roots(context, [(point.args[0], None)])
        else:
            context.state(self.contains(point))

    def state_degree(self, context: Context, degree: int) -> None:
        if degree == 1 and self.degree is None:
            self.straight(context)
        elif degree != self.degree:
            self.degree = degree
            context.state(Polynomial(self.name, degree))

    def state_formula(self, context: Context, formula: Term, variable: str) -> None:
        self.formula, self.variable = formula, variable
        others = {*context.called, *(other.name for other in functions_in(context)), "f"}
        self.is_derived = any(node.op.startswith("call") and node.atom in others for node in walk(formula))
        self.written = self.is_explicit
        context.state(Polynomial(self.name, formula=formula, variable=variable))

    def state_roots(self, context: Context, roots: Sequence[Root]) -> None:
        """Each number is a fact of its own, so that a conflict can name the one at fault."""
        imaginary = [root for root in roots if "i" in root[0].names]
        for factor, count in {_with_conjugate(context, *root, self.variable) for root in imaginary}:
            context.state(Factor(self.name, factor**count))
        real = [root for root in roots if root not in imaginary]
        listed = [value for value, count in real for _ in range(count or 1)]
        if any(value.names for value in listed):
            context.state(Roots(self.name, listed))
        else:
            exact = {value for value, count in real if count}
            for value, count in Counter(listed).items():
                fact = Roots(self.name, [value], multiplicities=[count]) if value in exact else None
                context.state(fact or Roots(self.name, [value] * count))
        self.roots = list((Counter(self.roots) | Counter(listed)).elements())


@attrs.define
class Remarks:
    """What one question has said, or shown, that later words depend on."""

    is_settled: bool = False
    has_shape: bool = False
    has_marked_zero: bool = False
    other_zero: Term | None = None
    divisor: Term | None = None
    # The curves that are said to meet, and the x at which they do.
    meeting: list[Curve] | None = None
    crossing: Term | None = None
    lines: dict[Curve, Function] = attrs.Factory(dict)
    graphs: list[Graph] | None = None
    dots: list[Marker] | None = None


def _with_conjugate(context: Context, root: Term, count: int | None, variable: str) -> tuple[Term, int]:
    """The coefficients are real, so a complex root brings its conjugate."""
    real, *imaginary = coefficients(root, "i")
    if len(imaginary) != 1 or real.names or imaginary[0].names:
        raise context.error("cannot read the complex root in")
    return coefficients((build.name(variable) - real) ** 2 + coefficients(imaginary[0] ** 2)[0])[0], count or 1


def functions_in(context: Context) -> list[Function]:
    return [curve for curve in context.curves if isinstance(curve, Function)]


def _uses(formula: Term, variable: str) -> bool:
    return variable in formula.names or any(node.atom == variable for node in walk(formula))


def definition(equation: Term) -> tuple[str | None, str, Term | None] | None:
    """The name, the variable and the formula that an equation gives a function, if it is a definition."""
    if equation.op != "eq" or any(side.sort != "number" for side in equation.args):
        return None
    left, right = equation.args
    if _is_bare_call(left):
        variable = left.args[0].atom
        return (left.atom, variable, right) if _uses(right, variable) and not _is_bare_call(right) else None
    if left.op == "name" and _is_bare_call(right):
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


def _is_bare_call(term: Term) -> bool:
    return term.op == "call" and len(term.atom) == 1 and [arg.op for arg in term.args] == ["name"]


def function_from(context: Context, equation: Term, noun: Function | None = None) -> Curve | None:
    """The function that an equation defines; `noun` is the one that the words before it spoke of."""
    if (defined := definition(equation)) is None:
        return None
    name, variable, formula = defined
    function = noun or named_function(context, name)
    function.variable = variable
    if formula is not None and formula != function.formula:
        function.state_formula(context, formula, variable)
    return function


def named_function(context: Context, name: str | None) -> Function:
    known = next((function for function in functions_in(context) if function.name == name), None)
    return context.add(known or Function("function", build.name(name or context.fresh("f"))))


def new_function(context: Context, name: str | None = None) -> Function:
    """With no name of its own, it takes the one that the question calls and does not define."""
    found = (definition(token.term) for token in context.parse.tokens if token.term)
    defined = {one[0] for one in found if one and one[2] is not None and one[2].names <= {one[1]}}
    return named_function(context, name or next((one for one in context.called if one not in defined), None))


def function_meant(context: Context, degree: int | None, *, fresh: bool) -> Function:
    """What a noun such as "the parabola" means: a function that it can describe, or else a new one."""
    known = [one for one in functions_in(context) if degree is None or one.known_degree in (None, degree)]
    if fresh:
        known = [one for one in known if not one.is_explicit and not context.mentions("another")]
    if len(known) > 1:
        known = [one for one in known if one.known_degree == degree] or known
    if len(known) > 1:
        known = [one for one in known if one is context.topic and not context.asking] or [
            one for one in known if not one.is_explicit
        ]
        if len(known) != 1:
            raise context.error("there is more than one function that could be meant by", "ambiguous")
    return context.add(known[0]) if known else new_function(context)


def variable_in(term: Term | None) -> str | None:
    """The variable of a bare polynomial, such as `x^2 - 4`, or of an equation with nothing else in it."""
    if term is None or term.op not in ("add", "mul", "pow", "call", "call_power", "eq") or definition(term):
        return None
    if term.op == "eq" and (term.args[0].op in ("name", "call") or "y" in term.names):
        return None
    return (
        None
        if term.op == "call" and term.args[0].op != "add"
        else next(iter(sorted(term.names & {"x", "t"})[-1:]), None)
    )


def written_out(context: Context, formula: Term) -> Function:
    function = named_function(context, None)
    side = formula.args[0] - formula.args[1] if formula.op == "eq" else formula
    function.state_formula(context, side, variable_in(formula) or "x")
    return function


def as_function(context: Context, curve: Curve | None = None) -> Function:
    """That curve, or the one being talked about, as a polynomial."""
    if curve is None and not context.curves:
        # "Find the zeros. x^2 - 4 = 0" has only stated an equation so far.
        stated = [fact for fact in context.facts if isinstance(fact, Relation) and variable_in(fact.formula)]
        if len(stated) != 1 or context.picture is not None:
            return new_function(context)
        context.facts.remove(stated[0])
        with context.at(stated[0].source.span or context.span):
            return written_out(context, stated[0].formula)
    curve = context.subject(curve)
    if isinstance(curve, Function):
        return curve
    if curve.kind != "line":
        raise context.error(f"a function is needed, not a {curve.kind}, in")
    same = context.kept(Remarks).lines
    if curve not in same:
        context.unused.pop(curve.term, None)
        function = same[curve] = Function("function", build.name(context.fresh("f")))
        function.straight(context)
        context.state(build.all_of(*(curve.contains(build.tuple_of(x, function.at(x))) for x in (0, 1))))
    return same[curve]


def drawn_curves(context: Context, kind: str | None) -> list[Curve]:
    with clock_stopped():
        from reasoner.adapters.plane.graph_facts import drawn

    return drawn(context, straight_only=kind == "line")
