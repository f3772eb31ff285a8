"""Terms as gates. What exact columns cannot do (roots, free variables) is put to the exact back end, case by case."""

import math
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, count, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from reasoner._runtime import FactError, check_time
from reasoner._terms import CONSTANT_OPS, VARIABLE_OPS, Term, build, defined, value_of
from reasoner.engines.definitions import MAX_VALUES_TRIED, Reduced, linear_form
from reasoner.engines.elimination import gates
from reasoner.engines.elimination.gates import TRUTH, Gate, Pointwise, Span, Sum, Variable, simplest, size_of, span_of
from reasoner.engines.exact import answers
from reasoner.engines.system import System
from reasoner.facts.queries import Goal

# The code of an answer that the facts leave open.
OPEN = 0
_CODES = (0, 2**31)
_LEAVES = CONSTANT_OPS | VARIABLE_OPS


class Output(NamedTuple):
    """A gate whose value is wanted, and how an entry of its column is turned into a value for users."""

    gate: Gate
    decode: Callable[[Any], Any]

    def is_open(self, entry: Any) -> bool:
        return self.gate.span is _CODES and bool(entry == OPEN)


class Spelling(NamedTuple):
    """A number with too many values to list, as `least` plus each digit times its place."""

    least: int
    places: tuple[int, ...]
    digits: tuple[Variable, ...]

    def number(self, digits: Sequence[int]) -> int:
        return self.least + sum(digit * place for digit, place in zip(digits, self.places, strict=True))

    def digits_of(self, number: Any) -> list[int]:
        """The inverse of `number`; -1 throughout for what the digits cannot spell."""
        if isinstance(number, int | Fraction):
            rest, digits = number - self.least, []
            for place in reversed(self.places):
                digit, rest = divmod(rest, place)
                digits.append(int(digit))
            if not rest and 0 <= digits[0] < len(self.digits[-1].column):
                return digits[::-1]
        return [-1] * len(self.places)


class Circuit:
    """With `every_value`, a chance keeps the values that have probability zero: a batch may bring others."""

    def __init__(self, reduced: Reduced, *, every_value: bool = False) -> None:
        self.reduced, self.domains = reduced, reduced.domains
        self._gates: dict[Term, Gate] = {}
        self._serial = count()
        self._exact: dict[Term, bool] = {}
        self._codes: dict[Hashable, int] = {None: OPEN}
        self._coded: list[Any] = [None]
        self.variables: dict[str, Variable] = {}
        self.values: dict[str, list[Term]] = {}
        self.required: list[Gate] = []
        for name, chance in reduced.chances.items():
            self._add(name, "chance", chance.values if every_value else [value for value, _ in chance._possible()])
            if (domain := self.domains[name]) != chance._domain():
                allowed = {self._entry(value) for value in chance.values if domain.admits(value)}
                self.required.append(Pointwise([self.variables[name]], TRUTH, allowed.__contains__))
        for name in reduced.given:
            if name not in reduced.definitions:
                if reduced.is_free(name):
                    message = f"{name} needs an equation that defines it, or at most {MAX_VALUES_TRIED} declared values"
                    raise FactError(message, "bad_fact")
                self._add(name, "given", self.domains[name].values())
        self._tangles = self._tangled([condition for condition in reduced.conditions if not self._is_exact(condition)])
        self.required += [self._gate(condition) for condition in reduced.conditions if self._is_exact(condition)]
        self.required += [self._solver_gate(conditions) for _, conditions in self._tangles]

    def _add(self, name: str, role: gates.Role, values: Sequence[Term]) -> None:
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

    def _is_exact(self, term: Term) -> bool:
        if term not in self._exact:
            is_free = term.op in VARIABLE_OPS and self.reduced.is_free(term.atom)
            is_plain = term.op in _LEAVES or (term.operator.exact is not None and term.sort != "shape")
            self._exact[term] = is_plain and not is_free and all(map(self._is_exact, term.args))
        return self._exact[term]

    def output(self, term: Term) -> Output:
        if self._is_exact(term):
            return Output(self._gate(term), lambda entry: value_of(self._constant(term.sort, entry)))
        linked = [condition for free, conditions in self._tangles if free & term.names for condition in conditions]
        return Output(self._solver_gate(linked, term), self._coded.__getitem__)

    def spelling(self, term: Term) -> Spelling | None:
        """Digits for a sum whose weights are places, such as 1, 10 and 100; `spell` ties them to it."""
        gate = self._gate(term) if term.sort == "number" and self._is_exact(term) else None
        if not isinstance(gate, Sum) or gate.span is None or term.op == "mod":
            return None
        least, places = gate.span[0], sorted({abs(int(weight)) for weight in gate.weights})
        sizes = [high // low for low, high in pairwise(places)] + [(gate.span[1] - least) // places[-1] + 1]
        if len(places) < 2 or max(sizes) > MAX_VALUES_TRIED or any(high % low for low, high in pairwise(places)):
            return None
        digits = (Variable(f"!digit{next(self._serial)}", "digit", range(size)) for size in sizes)
        return Spelling(least, tuple(places), tuple(digits))

    def spell(self, term: Term, spelling: Spelling) -> None:
        gate = self._gate(term)
        assert isinstance(gate, Sum)
        weights = [*map(int, gate.weights), *(-place for place in spelling.places)]
        offset = int(gate.offset) - spelling.least
        self.required.insert(0, gates.Comparison([*gate.operands, *spelling.digits], weights, offset, equal=True))

    def _tangled(self, conditions: list[Term]) -> list[tuple[set[str], list[Term]]]:
        """The conditions in groups that share no free variable, each with its free variables."""
        groups: list[tuple[set[str], list[Term]]] = []
        for condition in conditions:
            check_time()
            free = set(filter(self.reduced.is_free, condition.names))
            joined = [group for group in groups if group[0] & free]
            groups = [group for group in groups if not group[0] & free]
            members = [one for _, some in joined for one in some]
            groups.append((free.union(*(names for names, _ in joined)), [*members, condition]))
        return groups

    def _solver_gate(self, conditions: list[Term], asked: Term | None = None) -> Gate:
        """Whether the conditions can hold; or else the code of the value that they give to `asked`."""
        inputs: dict[Term, Term] = {}

        def template(term: Term) -> Term:
            if self._is_exact(term):
                op = {"number": "name", "truth": "flag", "word": "pick"}[term.sort]
                return inputs.setdefault(term, Term(op, (), f"!{len(inputs)}")) if term.names else term
            args = list(term.args)
            if term.op in ("add", "mul") and len(exact := list(filter(self._is_exact, args))) > 1:
                args = [Term(term.op, tuple(exact)), *(arg for arg in args if not self._is_exact(arg))]
            return Term(term.op, tuple(map(template, args)), term.atom, term.partial)

        stated, wanted = template(build.all_of(*conditions)), asked and template(asked)

        def decided(*entries: Any) -> int:
            check_time()
            pairs = zip(inputs.items(), entries, strict=True)
            known = {slot.atom: self._constant(term.sort, entry) for (term, slot), entry in pairs}
            system = System(self.domains, [build.substitute(stated, known)])
            if wanted is None:
                return int(system.find() is not None)
            goal = build.substitute(wanted, known)
            found = list(islice(answers(system.given(defined(goal)), [Goal("value", goal)]), 2))
            return self._code(value_of(found[0].values[0])) if len(found) == 1 else OPEN

        return Pointwise([self._gate(term) for term in inputs], _CODES if asked else TRUTH, decided)

    def _gate(self, term: Term) -> Gate:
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
                self._add(term.atom, "hidden", self.domains[term.atom].values())
            return self.variables[term.atom]
        if op in ("add", "count") or (op == "mul" and args[0].op == "number"):
            return self._sum(term)
        if op == "not":
            return Sum([self._gate(args[0])], [-1], 1)
        if op == "distinct":
            span = _hull([self._gate(arg).span for arg in args])
            if span and size_of(span) <= MAX_VALUES_TRIED:
                return gates.Different(list(map(self._gate, args)), *span)
            return self._gate(build.all_of(*(build.ne(*pair) for pair in combinations(args, 2))))
        if op in ("eq", "le", "lt") and args[0].sort == "number":
            return self._comparison(op, args[0] - args[1], term.operator.exact)
        if op == "mod" and args[1].atom.denominator == 1 and self._gate(args[0]).span:
            return self._sum(args[0], args[1].atom.numerator)
        return _applied(term, [self._gate(arg) for arg in args])

    def _sum(self, term: Term, modulus: int = 0) -> Gate:
        weights, constant = linear_form(term)
        if not weights:
            return _fixed(simplest(constant % modulus if modulus else constant))
        return Sum(list(map(self._gate, weights)), list(map(simplest, weights.values())), simplest(constant), modulus)

    def _comparison(self, op: str, difference: Term, compare: Any) -> Gate:
        weights, constant = linear_form(difference)
        if op == "eq" and len(weights) == 1:
            ((part, weight),) = weights.items()
            factors = list(map(self._gate, part.args)) if part.op == "mul" else []
            if factors and all(factor.span for factor in factors) and (constant / weight).denominator == 1:
                return gates.ProductIs(factors, int(-constant / weight))
        operands = list(map(self._gate, weights))
        if not operands or any(operand.span is None for operand in operands):
            return Pointwise([self._sum(difference)], TRUTH, lambda value: compare(value, 0))
        scale = math.lcm(constant.denominator, *(weight.denominator for weight in weights.values()))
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
