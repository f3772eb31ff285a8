"""Chances and facts as gates. What exact columns cannot do (roots, free variables) goes to the exact back end."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import count, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from reasoner._runtime import FactError, check_time
from reasoner._terms import VARIABLE_OPS, Term, build, defined, value_of
from reasoner.engines.definitions import MAX_VALUES_TRIED, Reduced
from reasoner.engines.elimination import gates
from reasoner.engines.elimination.gates import TRUTH, Column, Gate, Lookup, Pointwise, Sum, Variable
from reasoner.engines.elimination.layers import Layer, eliminated
from reasoner.engines.elimination.wiring import OPEN, Wiring, has_gate
from reasoner.engines.exact import answers
from reasoner.engines.system import System
from reasoner.facts import Chance
from reasoner.facts.queries import Goal

_CODES = (0, 2**31)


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


class Circuit(Wiring):
    """With `every_value`, a chance keeps the values that have probability zero: a batch may bring others."""

    def __init__(self, reduced: Reduced, *, every_value: bool = False) -> None:
        super().__init__(reduced.domains)
        self.reduced = reduced
        self._serial = count()
        self._exact: dict[Term, bool] = {}
        self.required: list[Gate] = []
        for name, chance in reduced.chances.items():
            self.add(name, "chance", chance.values if every_value else [value for value, _ in chance._possible()])
            if (domain := self.domains[name]) != chance._domain():
                allowed = {self._entry(value) for value in chance.values if domain.admits(value)}
                self.required.append(Pointwise([self.variables[name]], TRUTH, allowed.__contains__))
        # For each chance that has parents: a gate for the place in its table, and the probability at each place.
        self.tables: dict[str, tuple[Gate, Column]] = {}
        for chance in (chance for chance in reduced.chances.values() if chance.given):
            self._add_table(chance)
        for name in reduced.given:
            if name not in reduced.definitions:
                if reduced.is_free(name):
                    message = f"{name} needs an equation that defines it, or at most {MAX_VALUES_TRIED} declared values"
                    raise FactError(message, "bad_fact")
                self.add(name, "given", self.domains[name].values())
        self._tangles = self._tangled([condition for condition in reduced.conditions if not self._is_exact(condition)])
        self.required += [self.gate(condition) for condition in reduced.conditions if self._is_exact(condition)]
        self.required += [self._solver_gate(conditions) for _, conditions in self._tangles]

    def _add_table(self, chance: Chance) -> None:
        family = [*map(self.reduced.chances.__getitem__, chance.given), chance]
        whole = np.reshape(list(chance._table(self.reduced.chances).values()), [len(one.values) for one in family])
        table = whole[np.ix_(*([*map(one.values.index, self.values[one.name])] for one in family))]
        variables = [self.variables[one.name] for one in family]
        self.tables[f"{chance.name}`"] = Lookup(variables, np.arange(table.size).reshape(table.shape)), table.ravel()
        if not table.all():
            self.required.append(Lookup(variables, table > 0))

    def layers(self, early: Mapping[str, Gate], last: Sequence[Gate], share: float = 1.0) -> list[Layer]:
        """Eliminate the variables. Each table gets a layer too, which `table_weights` weighs."""
        places = {name: gate for name, (gate, _) in self.tables.items()}
        return eliminated(self.required, [*self.variables.values()], {**early, **places}, last, share)

    def table_weights(self, layers: Sequence[Layer]) -> dict[str, Column]:
        own = (layer for layer in layers if layer.name in self.tables)
        return {one.name: self.tables[one.name][1][[place for (place,) in one.entries]] for one in own}

    def _is_exact(self, term: Term) -> bool:
        if term not in self._exact:
            is_free = term.op in VARIABLE_OPS and self.reduced.is_free(term.atom)
            self._exact[term] = has_gate(term) and not is_free and all(map(self._is_exact, term.args))
        return self._exact[term]

    def output(self, term: Term) -> Output:
        if self._is_exact(term):
            return Output(self.gate(term), lambda entry: value_of(self._constant(term.sort, entry)))
        linked = [condition for free, conditions in self._tangles if free & term.names for condition in conditions]
        return Output(self._solver_gate(linked, term), self._coded.__getitem__)

    def spelling(self, term: Term) -> Spelling | None:
        """Digits for a sum whose weights are places, such as 1, 10 and 100; `spell` ties them to it."""
        gate = self.gate(term) if term.sort == "number" and self._is_exact(term) else None
        if not isinstance(gate, Sum) or gate.span is None or term.op == "mod":
            return None
        least, places = gate.span[0], sorted({abs(int(weight)) for weight in gate.weights})
        sizes = [high // low for low, high in pairwise(places)] + [(gate.span[1] - least) // places[-1] + 1]
        if len(places) < 2 or max(sizes) > MAX_VALUES_TRIED or any(high % low for low, high in pairwise(places)):
            return None
        digits = (Variable(f"!digit{next(self._serial)}", "digit", range(size)) for size in sizes)
        return Spelling(least, tuple(places), tuple(digits))

    def spell(self, term: Term, spelling: Spelling) -> None:
        gate = self.gate(term)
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

        return Pointwise([self.gate(term) for term in inputs], _CODES if asked else TRUTH, decided)
