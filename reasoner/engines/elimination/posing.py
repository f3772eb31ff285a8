"""A problem's constraints, with the variables that an equation defines replaced by their definitions."""

from __future__ import annotations

from collections.abc import Collection
from fractions import Fraction

from reasoner._problem import Problem
from reasoner._runtime.deadline import check_time
from reasoner._runtime.errors import FactError
from reasoner._terms import Term, build
from reasoner.facts.chances import Chance

# A variable with more values than this is not tried value by value.
MAX_VALUES_TRIED = 200
TOO_DEEP = "the definitions are nested too deeply: declare the values of the variables in between"

Linear = dict[Term, Fraction]


def linear_form(term: Term) -> tuple[Linear, Fraction]:
    """Weights for the parts of a sum, and its constant. A true condition counts as 1."""
    weights: Linear = {}
    waiting = [(term, Fraction(1))]
    while waiting:
        part, weight = waiting.pop()
        if part.op in ("add", "count"):
            waiting += [(arg, weight) for arg in reversed(part.args)]
        elif part.op == "mul" and part.args[0].op == "number":
            waiting.append((build.mul(*part.args[1:]), weight * part.args[0].atom))
        else:
            key, amount = (build.ONE, weight * part.atom) if part.op == "number" else (part, weight)
            weights[key] = weights.get(key, Fraction(0)) + amount
    constant = weights.pop(build.ONE, Fraction(0))
    return {part: weight for part, weight in weights.items() if weight}, constant


def chances_in(problem: Problem) -> dict[str, Chance]:
    found: dict[str, Chance] = {}
    for fact in problem.facts:
        for chance in fact._chances() if hasattr(fact, "_chances") else ():
            if found.setdefault(chance.name, chance) is not chance and found[chance.name] != chance:
                raise FactError(f"{chance.name} is given two sets of probabilities", "bad_fact")
    return found


class Posed:
    """`conditions` and `asked` no longer mention the names in `definitions`."""

    def __init__(self, problem: Problem, asked: Collection[Term], given: Collection[str] = ()) -> None:
        self.scope, self.given, self.chances = problem.scope, given, chances_in(problem)
        self.domains = problem.domains
        self.definitions: dict[str, Term] = {}
        pairs = zip(problem.facts, problem.constraints, strict=True)
        stated = [constraint for fact, constraint in pairs if not isinstance(fact, Chance)]
        kept = [condition for condition in build.conjuncts(stated) if not self._defines(condition)]
        for name, value in self.definitions.items():
            domain = self.scope.domain(name)
            kept += [build.is_integer(value)] if domain.kind == "integer" else []
            kept += [] if domain.low is None else [build.le(domain.low, value)]
            kept += [] if domain.high is None else [build.le(value, domain.high)]
        if any(domain.size == 0 for domain in self.scope.domains.values()):
            kept.append(build.FALSE)
        self.conditions = list(dict.fromkeys(build.conjuncts(map(self._expanded, kept))))
        self.asked = [self._expanded(term) for term in asked]

    def _expanded(self, term: Term) -> Term:
        return build.substitute(term, self.definitions)

    def is_free(self, name: str) -> bool:
        size = self.scope.domain(name).size
        return name not in self.chances and (size is None or size > MAX_VALUES_TRIED)

    def _defines(self, condition: Term) -> bool:
        check_time()
        if condition.op != "eq" or condition.args[0].sort != "number":
            return False
        weights, constant = linear_form(self._expanded(condition.args[0] - condition.args[1]))
        is_alone = len(condition.names - self.chances.keys()) == 1
        # Small variables that share an equation, such as a digit and its carry, are quicker tried than solved for.
        solvable = [
            part
            for part in weights
            if part.op == "name"
            and part.atom not in self.chances
            and (self.is_free(part.atom) or is_alone)
            and sum(part.atom in other.names for other in weights) == 1
        ]
        if not solvable:
            return False
        pivot = min(solvable, key=lambda part: (part.atom in self.given, self.scope.domain(part.atom).kind != "real"))
        scale = -1 / weights.pop(pivot)
        parts = (
            scale * weight * (build.count(part) if part.sort == "truth" else part) for part, weight in weights.items()
        )
        solved = {pivot.atom: build.add(*parts, scale * constant)}
        for name, value in self.definitions.items():
            if pivot.atom in value.names:
                self.definitions[name] = build.substitute(value, solved)
        self.definitions |= solved
        return True
