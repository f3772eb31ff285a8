"""Terms over finite variables, as gates."""

import math
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations
from typing import Any

import numpy as np

from reasoner._runtime import check_time
from reasoner._terms import CONSTANT_OPS, VARIABLE_OPS, Domains, Term, build
from reasoner._terms.sums import common_denominator, linear_form, simplest
from reasoner.engines.elimination import gates
from reasoner.engines.elimination.gates import TRUTH, Gate, Pointwise, Span, Sum, Variable, size_of, span_of

# The code of an answer that the facts leave open.
OPEN = 0
# All-different keeps a bit for each value, up to this many.
_MOST_BITS = 200


def has_gate(node: Term) -> bool:
    """Whether this node, its operands aside, can be worked out on exact columns."""
    if node.op in CONSTANT_OPS or node.op in VARIABLE_OPS:
        return True
    return bool(node.operator.exact or node.operator.means) and node.sort != "shape"


class Wiring:
    """The gates made so far, and their `variables`. One that was not added beforehand is hidden."""

    def __init__(self, domains: Domains) -> None:
        self.domains = domains
        self.variables: dict[str, Variable] = {}
        self.values: dict[str, list[Term]] = {}
        self._gates: dict[Term, Gate] = {}
        self._codes: dict[Hashable, int] = {None: OPEN}
        self._coded: list[Any] = [None]

    def add(self, name: str, role: gates.Role, values: Sequence[Term]) -> None:
        self.values[name] = list(values)
        self.variables[name] = Variable(name, role, [self._entry(value) for value in values])

    def _code(self, value: Hashable) -> int:
        if self._codes.setdefault(value, len(self._coded)) == len(self._coded):
            self._coded.append(value)
        return self._codes[value]

    def _entry(self, constant: Term) -> Any:
        return self._code(constant.atom) if constant.op == "word" else simplest(constant.atom)

    def _constant(self, sort: str, entry: Any) -> Term:
        if sort == "word":
            return build.word(self._coded[entry])
        return build.truth(bool(entry)) if sort == "truth" else build.number(entry)

    def gate(self, term: Term) -> Gate:
        if term not in self._gates:
            check_time()
            self._gates[term] = self._built(term)
        return self._gates[term]

    def _built(self, term: Term) -> Gate:
        op, args = term.op, term.args
        if op in CONSTANT_OPS:
            return _fixed(self._entry(term))
        if op in VARIABLE_OPS:
            if term.atom not in self.variables:
                self.add(term.atom, "hidden", self.domains[term.atom].values())
            return self.variables[term.atom]
        if term.operator.means and not term.operator.exact:
            return self.gate(term.operator.means(*args, *term.atoms))
        if op in ("add", "count") or (op == "mul" and args[0].op == "number"):
            return self._sum(term)
        if op == "not":
            return Sum([self.gate(args[0])], [-1], 1)
        if op == "distinct":
            span = _hull([self.gate(arg).span for arg in args])
            if span and size_of(span) <= _MOST_BITS:
                return gates.Different(list(map(self.gate, args)), *span)
            return self.gate(build.all_of(*(build.ne(*pair) for pair in combinations(args, 2))))
        if op in ("eq", "le", "lt") and args[0].sort == "number":
            return self._comparison(op, args[0] - args[1], term.operator.exact)
        if op == "mod" and args[1].atom.denominator == 1 and self.gate(args[0]).span:
            return self._sum(args[0], args[1].atom.numerator)
        return _applied(term, [self.gate(arg) for arg in args])

    def _sum(self, term: Term, modulus: int = 0) -> Gate:
        weights, constant = linear_form(term)
        if not weights:
            return _fixed(simplest(constant % modulus if modulus else constant))
        return Sum(list(map(self.gate, weights)), list(map(simplest, weights.values())), simplest(constant), modulus)

    def _comparison(self, op: str, difference: Term, compare: Any) -> Gate:
        weights, constant = linear_form(difference)
        if op == "eq" and len(weights) == 1:
            ((part, weight),) = weights.items()
            factors = list(map(self.gate, part.args)) if part.op == "mul" else []
            if factors and all(factor.span for factor in factors) and not constant % weight:
                return gates.ProductIs(factors, int(-constant // weight))
        operands = list(map(self.gate, weights))
        if not operands or any(operand.span is None for operand in operands):
            return Pointwise([self._sum(difference)], TRUTH, lambda value: compare(value, 0))
        scale = common_denominator(constant, *weights.values())
        whole = [int(weight * scale) for weight in weights.values()]
        return gates.Comparison(operands, whole, int(constant * scale) + (op == "lt"), equal=op == "eq")


def _fixed(entry: Any) -> Gate:
    return Pointwise((), span_of([entry]), lambda: entry)


def _hull(spans: Sequence[Span]) -> Span:
    return None if None in spans else span_of(end for span in spans if span for end in span)


def _applied(term: Term, operands: list[Gate]) -> Gate:
    """A division by zero gives 0: the conditions that come with it rule that case out, or make it irrelevant."""
    spans, row = [operand.span for operand in operands], term.operator
    if term.op == "mul":
        largest = math.inf if None in spans else math.prod(max(size_of(span), 1) for span in spans)
        span = reduce(lambda a, b: a and b and span_of(x * y for x in a for y in b), spans)
        return gates.Fold(operands, span, np.multiply, largest)
    if term.op in ("min", "and", "max", "or"):
        join = np.minimum if term.op in ("min", "and") else np.maximum
        return gates.Fold(operands, _hull(spans), join, size_of(_hull(spans)))

    def exactly(*entries: Any) -> Any:
        try:
            return simplest(exact(*(map(Fraction, entries) if row.whole == "never" else entries), *term.atoms))
        except ZeroDivisionError:
            return 0

    exact: Any = row.exact
    if term.sort == "truth" or None in spans or row.whole == "never" or not row.interval:
        return Pointwise(operands, TRUTH if term.sort == "truth" else None, exactly)
    ends = row.interval(*(tuple(map(Fraction, span)) for span in spans if span), *term.atoms)
    return Pointwise(operands, ends and span_of(ends), exactly)
