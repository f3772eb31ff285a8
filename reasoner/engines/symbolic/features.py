"""The features of a function as a whole. z3 decides each; sympy only proposes an inverse."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import attrs
import sympy

from reasoner._runtime import GaveUp, interruptible
from reasoner._terms import PRIVATE, Term, build, coefficients, shown, value_at, value_of, walk
from reasoner._terms.expansion import as_fraction, divided
from reasoner._terms.functions import rational
from reasoner.engines.exact import all_values, order
from reasoner.engines.symbolic.forms import term_of
from reasoner.engines.symbolic.proofs import is_identical
from reasoner.engines.symbolic.rewriting import ANYWHERE, Found, unproven
from reasoner.engines.symbolic.solving import candidates, tidied
from reasoner.engines.system import System, evaluated
from reasoner.engines.undefined import UNDEFINED

_FIRST, _SECOND = build.name(f"{PRIVATE}a"), build.name(f"{PRIVATE}b")


def slope_of(term: Term, name: str) -> Term:
    """Return the derivative. It has no value at a corner of an absolute value."""
    if name not in term.names or term.op == "name":
        return build.number(int(name in term.names))
    first, slopes = term.args[0], [slope_of(arg, name) for arg in term.args if arg.sort == "number"]
    if term.op == "add":
        return build.add(*slopes)
    if term.op == "mul":
        return build.add(*(build.mul(*term.args[:at], one, *term.args[at + 1 :]) for at, one in enumerate(slopes)))
    if term.op == "div":
        return (slopes[0] * term.args[1] - first * slopes[1]) / term.args[1] ** 2
    if term.op == "pow":
        return build.mul(term.atom, first ** max(term.atom - 1, 0), slopes[0])
    if term.op == "root":
        return slopes[0] / build.mul(term.atom, term ** (term.atom - 1))
    if term.op == "abs":
        return first * slopes[0] / term
    if term.op == "ite":
        return build.ite(first, *slopes)
    raise GaveUp(f"cannot tell where {term} rises")


@attrs.frozen
class Graph:
    """A function: its `formula` in the letter `name`. `system` holds what is known of any other letters."""

    formula: Term
    name: str
    system: System

    @property
    def x(self) -> Term:
        return build.name(self.name)

    @property
    def domain(self) -> Term:
        return build.defined(self.formula)

    @property
    def unrestricted(self) -> Term:
        """The formula, without a restriction of its domain."""
        term = self.formula
        while term.op == "ite" and term.args[2] == build.undefined():
            term = term.args[1]
        return term

    def at(self, x: Term) -> Term:
        return build.substitute(self.formula, {self.name: x})

    def values(self, term: Term, where: Term) -> Term:
        """Return the set of values that a term takes."""
        if others := (term.names | where.names) - {self.name}:
            raise GaveUp(f"the answer would be in terms of {', '.join(sorted(others))}")
        here = self.system.given(build.holds(where))
        return all_values(here, term)[0] if here.find() else Term("set", ())

    def ratio(self) -> Term:
        if any(node.op in ("root", "abs", "ite") and self.name in node.names for node in walk(self.formula)):
            raise GaveUp("asymptotes and holes are found only for a ratio of polynomials")
        return self.at(build.symbol(self.name))


def _domain(graph: Graph) -> Found:
    return Found(value_of(graph.values(graph.x, graph.domain)))


def _excluded(graph: Graph) -> Found:
    return Found(value_of(graph.values(graph.x, build.negate(graph.domain))))


def _range(graph: Graph) -> Found:
    return Found(value_of(graph.values(graph.formula, graph.domain)))


def _parity(graph: Graph) -> Found:
    if graph.formula.names - {graph.name}:
        raise GaveUp("whether it is even or odd may depend on its other letters")
    mirrored = graph.at(-graph.x)
    fails = (build.negate(build.holds(build.eq(graph.formula, image))) for image in (mirrored, -mirrored))
    is_even, is_odd = (not graph.system.find(graph.domain, one) for one in fails)
    return Found("both" if is_even and is_odd else "even" if is_even else "odd" if is_odd else "neither")


def _pair(graph: Graph, compare: Callable[[Term, Term], Term], *conditions: Term) -> Any:
    """Return a world with two inputs in rising order, whose values compare in this way."""
    values = build.holds(compare(graph.at(_FIRST), graph.at(_SECOND)))
    return graph.system.find(build.lt(_FIRST, _SECOND), values, *conditions)


def _inverse(graph: Graph) -> Found:
    """A formula that undoes the function also shows that it is one-to-one."""
    output, inside = build.name(f"{PRIVATE}y"), graph.system.given(graph.domain)
    for (one,) in candidates([graph.unrestricted - output], [sympy.Symbol(graph.name)]):
        value = tidied(build.substitute(one, {output.atom: graph.x}))
        if is_identical(graph.x, build.substitute(term_of(value), {graph.name: graph.unrestricted}), inside):
            is_narrow = any(node.op == "ite" or (node.op == "root" and node.partial) for node in walk(graph.formula))
            is_told = is_narrow and graph.formula.names == {graph.name}
            return Found(
                value, (), [term_of(value)], [f"its domain is {shown(_range(graph).value)}"] if is_told else []
            )
    if graph.formula.names <= {graph.name} and (world := _pair(graph, build.eq)):
        first, second = (shown(value_of(world.value(one))) for one in (_FIRST, _SECOND))
        return Found(UNDEFINED, notes=[f"it is not one-to-one: it has the same value at {first} and at {second}"])
    raise unproven(f"the inverse of {graph.formula}")


def _monotonic(graph: Graph, way: int) -> Found:
    """The slope's sign proposes the intervals. Two that meet are one, if the function rises across both."""
    graph = attrs.evolve(graph, formula=way * graph.formula)
    found = graph.values(graph.x, build.all_of(graph.domain, build.lt(0, slope_of(graph.formula, graph.name))))
    stretches = sorted((one.args for one in walk(found) if one.op == "interval"), key=lambda ends: _place(ends[0]))

    def rises(low: Term, high: Term) -> bool:
        ends = [build.lt(*pair) for pair in ((low, _FIRST), (_SECOND, high)) if build.INFINITY not in walk(*pair)]
        gap = build.negate(build.defined(graph.at(_FIRST)))
        is_whole = not graph.system.find(gap, build.lt(_FIRST, _SECOND), *ends)
        return is_whole and not _pair(graph, lambda first, second: build.le(second, first), *ends)

    joined = stretches[:1]
    for before, (low, high) in pairwise(stretches):
        is_one = before[1] == low and rises(joined[-1][0], high)
        joined[-1:] = [(joined[-1][0], high)] if is_one else [joined[-1], (low, high)]
    if any(node.op == "ite" for node in walk(graph.formula)) and not all(rises(*ends) for ends in joined):
        raise GaveUp("the function jumps where its slope keeps one sign")
    return Found(sympy.Union(*(sympy.Interval.open(*map(value_of, ends)) for ends in joined)))


def _place(end: Term) -> tuple[object, ...]:
    return (-1,) if build.INFINITY in walk(end) else order(end)


def _lines(graph: Graph, kinds: str) -> Iterator[Any]:
    ratio, letter = graph.ratio(), sympy.Symbol(graph.name)
    if "vertical" in kinds:
        poles = graph.values(graph.x, rational.pole(ratio, graph.x))
        yield from (sympy.Eq(letter, value_of(pole)) for pole in poles.args)
    if graph.formula.names - {graph.name}:
        raise GaveUp("which asymptotes there are may depend on its other letters")
    quotient, remainder = divided(*map(coefficients, as_fraction(ratio)))
    is_line = all(evaluated(build.eq(part, 0), ANYWHERE.domains).atom for part in remainder)
    if not is_line and ("horizontal", "horizontal", "slant", "none")[min(len(quotient), 3)] in kinds:
        yield sympy.Eq(sympy.Symbol("y"), value_of(value_at(quotient, build.symbol(graph.name))))


def _holes(graph: Graph) -> Found:
    ratio = graph.ratio()
    places = graph.values(graph.x, rational.hole(ratio, graph.x)).args
    points = (build.tuple_of(x, evaluated(rational.limit(ratio, x), ANYWHERE.domains)) for x in places)
    return Found(value_of(Term("set", tuple(points))))


_FEATURES: dict[str, Callable[[Graph], Found]] = {
    "domain": _domain, "excluded values": _excluded, "range": _range, "parity": _parity, "inverse": _inverse,
    "increasing": lambda graph: _monotonic(graph, 1), "decreasing": lambda graph: _monotonic(graph, -1),
    "holes": _holes,
}  # fmt: skip


@interruptible
def feature(graph: Graph, kind: str) -> Found:
    if kind in _FEATURES:
        return _FEATURES[kind](graph)
    return Found(sympy.FiniteSet(*_lines(graph, "vertical horizontal slant" if kind == "asymptotes" else kind)))
