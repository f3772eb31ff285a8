"""Terms as a CP-SAT model, in exact integers: fractions are scaled away, and what would not fit is refused."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ortools.sat.python import cp_model

from reasoner._runtime import check_time
from reasoner._terms import Domains, Term, build
from reasoner._terms.global_constraints import columns
from reasoner._terms.sums import Exact, common_denominator, linear_form, simplest
from reasoner.engines.finite.outcomes import Unencodable

# CP-SAT gives its bounds as floats, which are exact up to a little more than this.
_LARGEST = 2**50


class Sum(NamedTuple):
    """A constant, and a weight for each of the model's variables by its index."""

    weights: dict[int, Exact]
    constant: Exact = 0

    @property
    def scale(self) -> int:
        """The least factor that makes it whole."""
        return common_denominator(self.constant, *self.weights.values())


def _total(parts: Iterable[tuple[Sum, Exact]], constant: Exact = 0) -> Sum:
    weights: dict[int, Exact] = {}
    for part, factor in parts:
        constant += factor * part.constant
        for index, weight in part.weights.items():
            weights[index] = weights.get(index, 0) + factor * weight
    return Sum(weights, constant)


def _common_scale(parts: Iterable[Sum]) -> int:
    return math.lcm(*[part.scale for part in parts])


class Encoding:
    """Every variable that it adds is a function of the problem's own, so that each world is one solution.

    A literal is a Boolean variable's index, or its bitwise complement. A word is a code, and a truth 0 or 1.
    """

    def __init__(self, domains: Domains, constraints: Iterable[Term]) -> None:
        self.domains, self.model = domains, cp_model.CpModel()
        self.indices: dict[str, int] = {}
        self._variables: list[Any] = []
        self._ends: list[tuple[int, int]] = []
        self._sums: dict[Term, Sum] = {}
        self._literals: dict[Term, int] = {}
        self._codes: dict[str, int] = {}
        for constraint in constraints:
            check_time()
            self.require(constraint)

    def decoded(self, solution: Sequence[int]) -> dict[str, Term]:
        words = list(self._codes)
        forms: dict[str, Callable[[int], Term]] = {
            "integer": build.number,
            "boolean": lambda bit: build.truth(bit > 0),
            "choice": lambda at: build.word(words[at]),
        }
        return {name: forms[self.domains[name].kind](solution[index]) for name, index in self.indices.items()}

    def _new(self, low: int, high: int) -> int:
        if max(-low, high) > _LARGEST:
            raise Unencodable
        self._variables.append(self.model.new_int_var(low, high, ""))
        assert self._variables[-1].index == len(self._ends), "OR-Tools has made a variable of its own"
        self._ends.append((low, high))
        return len(self._ends) - 1

    def _range(self, value: Sum, scale: int) -> tuple[int, int]:
        low = high = value.constant
        for index, weight in value.weights.items():
            first, last = self._ends[index]
            low, high = (
                (low + weight * first, high + weight * last)
                if weight > 0
                else (low + weight * last, high + weight * first)
            )
        return int(low * scale), int(high * scale)

    def expression(self, value: Sum, scale: int) -> Any:
        """Return the sum times a factor that makes it whole, in CP-SAT's form."""
        weights, constant = [int(weight * scale) for weight in value.weights.values()], int(value.constant * scale)
        if max(map(abs, (*self._range(value, scale), *weights, constant))) > _LARGEST:
            raise Unencodable
        return cp_model.LinearExpr.weighted_sum([self._variables[at] for at in value.weights], weights) + constant

    def _affine(self, value: Sum, scale: int) -> Any:
        """As `expression`, for the constraints that take at most one variable in each place."""
        if len(value.weights) < 2:
            return self.expression(value, scale)
        single = self._variables[self._new(*self._range(value, scale))]
        self.model.add(single == self.expression(value, scale))
        return single

    def index_of(self, term: Term) -> int:
        """Return a variable of the model that has one value for each of the term's."""
        value = self.sum_of(term)
        if len(value.weights) == 1 and all(value.weights.values()):
            return min(value.weights)
        index = self._new(*self._range(value, value.scale))
        self.model.add(self._variables[index] == self.expression(value, value.scale))
        return index

    def forbid(self, indices: Sequence[int], rows: Sequence[Sequence[int]]) -> None:
        self.model.add_forbidden_assignments([self._variables[index] for index in indices], rows)

    def hint(self, solution: Sequence[int]) -> None:
        for variable, value in zip(self._variables, solution, strict=True):
            self.model.add_hint(variable, value)

    def booleans(self, literals: Iterable[int]) -> list[Any]:
        return [self._variables[one] if one >= 0 else ~self._variables[~one] for one in literals]

    def _only_if(self, constraint: Any, when: Sequence[int]) -> None:
        if when:
            constraint.only_enforce_if(self.booleans(when))

    def sum_of(self, term: Term) -> Sum:
        if (found := self._sums.get(term)) is None:
            found = self._sums[term] = self._built(term)
        return found

    def _built(self, term: Term) -> Sum:
        op, args = term.op, term.args
        if op in ("number", "truth"):
            return Sum({}, simplest(term.atom))
        if op == "word":
            return Sum({}, self._codes.setdefault(term.atom, len(self._codes)))
        if op in ("name", "pick"):
            return Sum({self._variable(term.atom): 1})
        if term.sort == "truth":
            return Sum({literal: 1}) if (literal := self.literal(term)) >= 0 else Sum({~literal: -1}, 1)
        if op in ("add", "count") or (op == "mul" and args[0].op == "number"):
            return self._difference(term)
        if op == "mul":
            return self._product(self.sum_of(args[0]), self.sum_of(build.mul(*args[1:])))
        if op == "floor":
            return self._floor(args[0])
        if op in ("min", "max", "ite", "element"):
            return self._selected(op, args)
        if term.operator.means is None:
            raise Unencodable
        return self.sum_of(term.operator.means(*args, *term.atoms))

    def _difference(self, term: Term, minus: Term | None = None) -> Sum:
        weights, constant = linear_form(term, minus)
        return _total([(self.sum_of(part), weight) for part, weight in weights.items()], constant)

    def _variable(self, name: str) -> int:
        if name not in self.indices:
            domain = self.domains[name]
            if domain.kind == "choice":
                codes = [int(self.sum_of(word).constant) for word in domain.values()]
                self.indices[name] = index = self._new(min(codes), max(codes))
                self.model.add_linear_expression_in_domain(self._variables[index], cp_model.Domain.from_values(codes))
            else:
                self.indices[name] = self._new(domain.low or 0, 1 if domain.high is None else domain.high)
        return self.indices[name]

    def _product(self, left: Sum, right: Sum) -> Sum:
        corners = [a * b for a in self._range(left, left.scale) for b in self._range(right, right.scale)]
        index, factors = self._new(min(corners), max(corners)), [self._affine(one, one.scale) for one in (left, right)]
        self.model.add_multiplication_equality(self._variables[index], factors)
        return _scaled_down(index, left.scale * right.scale)

    def _floor(self, term: Term) -> Sum:
        """The whole quotient that leaves a remainder from zero up to the divisor, which must be positive."""
        top, bottom = map(self.sum_of, term.args if term.op == "div" else (term, build.ONE))
        scale = _common_scale([top, bottom])
        tops, bottoms = self._range(top, scale), self._range(bottom, scale)
        if bottoms[0] <= 0:
            raise Unencodable
        corners = [a // b for a in tops for b in bottoms]
        quotient = Sum({self._new(min(corners), max(corners)): 1})
        taken = self._product(quotient, bottom) if bottom.weights else _total([(quotient, bottom.constant)])
        left = self.expression(_total([(top, 1), (taken, -1)]), scale)
        self.model.add(left >= 0)
        self.model.add(left < self.expression(bottom, scale))
        return quotient

    def _selected(self, op: str, args: Sequence[Term]) -> Sum:
        """A value that is one of several."""
        entries = list(map(self.sum_of, args if op in ("min", "max") else args[1:]))
        if op == "ite" and not entries[0].weights and not entries[1].weights:
            return _total([(self.sum_of(args[0]), entries[0].constant - entries[1].constant)], entries[1].constant)
        scale = _common_scale(entries)
        lows, highs = zip(*(self._range(entry, scale) for entry in entries), strict=True)
        index = self._new((max if op == "max" else min)(lows), (min if op == "min" else max)(highs))
        target = self._variables[index]
        if op == "element":
            self.model.add_element(
                self._index(args[0], len(entries)), [self._affine(one, scale) for one in entries], target
            )
        elif op == "ite":
            for entry, literal in zip(entries, (test := self.literal(args[0]), ~test), strict=True):
                self._only_if(self.model.add(target == self.expression(entry, scale)), [literal])
        else:
            add = self.model.add_min_equality if op == "min" else self.model.add_max_equality
            # Given long sums with large weights, its presolve can run on for minutes, deaf to the time limit.
            add(target, [self._affine(entry, scale) for entry in entries])
        return _scaled_down(index, scale)

    def _index(self, term: Term, count: int) -> Any:
        """Held in range. Where that changes it, the conditions that come with it rule the world out or make it moot."""
        index = self.sum_of(term)
        if index.scale > 1 or (ends := self._range(index, 1))[0] < 0 or ends[1] >= count:
            index = self.sum_of(build.least(build.greatest(build.floor(term), 0), count - 1))
        return self._affine(index, 1)

    def literal(self, term: Term) -> int:
        """Return the literal that is true just where a condition holds."""
        if term.op == "not":
            return ~self.literal(term.args[0])
        if term.op == "flag":
            return self._variable(term.atom)
        if term.op == "eq" and term.args[1].op == "truth":
            return self.literal(term.args[0] if term.args[1].atom else build.negate(term.args[0]))
        if term not in self._literals:
            self._literals[term] = literal = self._new(0, 1)
            self.require(term, True, [literal])
            self.require(term, False, [~literal])
        return self._literals[term]

    def require(self, term: Term, wanted: bool = True, when: Sequence[int] = ()) -> None:
        """State that a condition comes out as `wanted` wherever the literals in `when` are true."""
        op, args = term.op, term.args
        if op == "not":
            self.require(args[0], not wanted, when)
        elif op in ("and", "or") and (op == "and") == wanted:
            for arg in args:
                self.require(arg, wanted, when)
        elif op in ("and", "or", "flag"):
            literals = (self.literal(one) if wanted else ~self.literal(one) for one in args or [term])
            self.model.add_bool_or(self.booleans([*(~one for one in when), *literals]))
        elif op == "truth":
            if term.atom != wanted:
                self.model.add_bool_or(self.booleans(~one for one in when))
        elif op in ("eq", "le", "lt"):
            self._only_if(self._comparison(term, wanted), when)
        elif op == "integer" and self.sum_of(args[0]).scale == 1:
            self.require(build.TRUE, wanted, when)
        elif op == "ite":
            for branch, literal in zip(args[1:], (test := self.literal(args[0]), ~test), strict=True):
                self.require(branch, wanted, [*when, literal])
        elif op in _GLOBAL and wanted and not when:
            _GLOBAL[op](self, term)
        elif term.operator.means:
            self.require(term.operator.means(*args, *term.atoms), wanted, when)
        else:
            raise Unencodable

    def _comparison(self, term: Term, wanted: bool) -> Any:
        is_plain = term.args[0].sort == "number"
        gap = (
            self._difference(*term.args) if is_plain else _total(zip(map(self.sum_of, term.args), (1, -1), strict=True))
        )
        highest = -1 if term.op == "lt" else 0
        allowed = cp_model.Domain(0 if term.op == "eq" else cp_model.INT_MIN, highest)
        return self.model.add_linear_expression_in_domain(
            self.expression(gap, gap.scale), allowed if wanted else allowed.complement()
        )

    def _distinct(self, term: Term) -> None:
        parts = list(map(self.sum_of, term.args))
        scale = _common_scale(parts)
        self.model.add_all_different([self._affine(part, scale) for part in parts])

    def _table(self, term: Term) -> None:
        parts, rows = list(map(self.sum_of, term.args)), [list(map(self.sum_of, row)) for row in term.atom]
        scale = _common_scale([*parts, *(cell for row in rows for cell in row)])
        allowed = [[self._range(cell, scale)[0] for cell in row] for row in rows]
        if max(abs(cell) for row in allowed for cell in row) > _LARGEST:
            raise Unencodable
        self.model.add_allowed_assignments([self._affine(part, scale) for part in parts], allowed)

    def _tasks(self, starts: Sequence[Term], durations: Sequence[Term]) -> list[Any]:
        scale, tasks = _common_scale(map(self.sum_of, (*starts, *durations))), []
        for start, duration in zip(starts, durations, strict=True):
            self.require(build.le(0, duration))
            times: list[Any] = [self._affine(self.sum_of(one), scale) for one in (start, duration, start + duration)]
            if self._range(self.sum_of(duration), scale)[0] > 0:
                tasks.append(self.model.new_interval_var(times[0], times[1], times[2], ""))
            else:  # to CP-SAT, a task that takes no time still cannot lie inside another
                (lasts,) = self.booleans([self.literal(build.lt(0, duration))])
                tasks.append(self.model.new_optional_interval_var(times[0], times[1], times[2], lasts, ""))
        return tasks

    def _no_overlap(self, term: Term) -> None:
        self.model.add_no_overlap(self._tasks(*columns(term.args, 2)))

    def _cumulative(self, term: Term) -> None:
        starts, durations, demands = columns(term.args[1:], 3)
        amounts = term.args[0], *demands
        self.require(build.all_of(*(build.le(0, amount) for amount in amounts)))
        scale = _common_scale(map(self.sum_of, amounts))
        capacity, *needs = (self._affine(self.sum_of(amount), scale) for amount in amounts)
        self.model.add_cumulative(self._tasks(starts, durations), needs, capacity)

    def _circuit(self, term: Term) -> None:
        nodes, arcs = range(len(term.args)), []
        for node, successor in enumerate(term.args):
            others = [other for other in nodes if other != node or len(nodes) == 1]
            taken = self.booleans(self.literal(build.eq(successor, other)) for other in others)
            self.model.add_exactly_one(taken)
            arcs += [(node, other, literal) for other, literal in zip(others, taken, strict=True)]
        self.model.add_circuit(arcs)


def _scaled_down(index: int, scale: int) -> Sum:
    return Sum({index: simplest(Fraction(1, scale))})


_GLOBAL: dict[str, Callable[[Encoding, Term], None]] = {
    "distinct": Encoding._distinct, "table": Encoding._table, "no_overlap": Encoding._no_overlap,
    "cumulative": Encoding._cumulative, "circuit": Encoding._circuit,
}  # fmt: skip
