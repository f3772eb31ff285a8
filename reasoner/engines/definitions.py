"""A problem's constraints, with the variables that an equation defines replaced by their definitions."""

import copy
from collections.abc import Collection, Iterator
from fractions import Fraction
from typing import Any

from reasoner._problem import Problem, parts_of, with_ancestors
from reasoner._runtime import check_time
from reasoner._terms import Term, build
from reasoner._terms.sums import linear_form
from reasoner.facts import Chance
from reasoner.facts.cells import MAZE_NAMES

# A variable with more values than this is not tried value by value.
MAX_VALUES_TRIED = 200


def assembled(term: Term, parts: Iterator[Any]) -> Any:
    """Return values in the shape of a term that may be a tuple: the inverse of `parts_of`."""
    return tuple(assembled(arg, parts) for arg in term.args) if term.op in ("tuple", "record") else next(parts)


class Reduced:
    """`conditions`, and `asked`, the parts of `shape`, no longer mention the names in `definitions`.

    Nothing random is solved for: neither a chance nor a maze's number. The `given` names are, last of all.
    """

    def __init__(self, problem: Problem, given: Collection[str] = ()) -> None:
        self.domains, self.chances, self.shape, self.given = problem.domains, problem.chances, problem.asked, given
        self._random = {*self.chances, *(MAZE_NAMES if problem.maze else ())}
        pairs = zip(problem.facts, problem.constraints, strict=True)
        stated = [one for fact, one in pairs if one is not build.TRUE and not isinstance(fact, Chance)]
        self.definitions: dict[str, Term] = {}
        kept = [condition for condition in build.conjuncts(stated) if not self._defines(condition)]
        for name, value in self.definitions.items():
            domain = self.domains[name]
            kept += [build.is_integer(value)] if domain.kind == "integer" else []
            kept += [] if domain.low is None else [build.le(domain.low, value)]
            kept += [] if domain.high is None else [build.le(value, domain.high)]
        kept.append(build.truth(not self.domains.any_empty))
        self.conditions = list(dict.fromkeys(build.conjuncts(map(self._expanded, kept))))
        self.asked = [self._expanded(term) for term in parts_of(self.shape)]

    def pruned(self) -> "Reduced":
        """Return it without the chances of a network that nothing depends on: whatever they are, they sum to 1."""
        if not any(chance.given for chance in self.chances.values()):
            return self
        narrowed = (name for name, chance in self.chances.items() if self.domains[name] != chance._domain())
        needed = with_ancestors(self.chances, build.tuple_of(*self.conditions, *self.asked).names.union(narrowed))
        smaller = copy.copy(self)
        smaller.chances = {name: chance for name, chance in self.chances.items() if name in needed}
        return smaller

    def _expanded(self, term: Term) -> Term:
        return build.substitute(term, self.definitions)

    def is_free(self, name: str) -> bool:
        size = self.domains[name].size
        return name not in self._random and (size is None or size > MAX_VALUES_TRIED)

    def _defines(self, condition: Term) -> bool:
        check_time()
        if condition.op != "eq" or condition.args[0].sort != "number":
            return False
        weights, constant = linear_form(self._expanded(condition.args[0] - condition.args[1]))
        is_alone = len(condition.names - self._random) == 1
        # Small variables that share an equation, such as a digit and its carry, are quicker tried than solved for.
        names = (part for part in weights if part.op == "name" and part.atom not in self._random)
        lone = (part for part in names if sum(part.atom in other.names for other in weights) == 1)
        solvable = [part for part in lone if self.is_free(part.atom) or is_alone]
        if not solvable:
            return False
        pivot = min(solvable, key=lambda part: (part.atom in self.given, self.domains[part.atom].kind != "real"))
        scale = Fraction(-1) / weights.pop(pivot)
        parts = (scale * each * (build.count(part) if part.sort == "truth" else part) for part, each in weights.items())
        solved = {pivot.atom: build.add(*parts, scale * constant)}
        for name, value in self.definitions.items():
            if pivot.atom in value.names:
                self.definitions[name] = build.substitute(value, solved)
        self.definitions |= solved
        return True
