"""What the names in a problem mean: variables with their domains, named objects, and functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from reasoner._runtime.errors import FactError, quoted
from reasoner._terms import Term, build
from reasoner._terms.domains import Domain
from reasoner._terms.functions import FUNCTIONS, Function, apply
from reasoner._terms.term import VARIABLE_OPS, walk

_F = TypeVar("_F")

_SORT_WORDS = {"number": "a number", "truth": "a condition", "word": "a word", "shape": "a point or another object"}


def _both(name: str, old: Domain, new: Domain) -> Domain:
    kinds = {old.kind, new.kind}
    if kinds == {"choice"}:
        return Domain("choice", words=tuple(word for word in old.words if word in new.words))
    if kinds in ({"integer"}, {"integer", "real"}):
        lows, highs = ([end for end in ends if end is not None] for ends in ((old.low, new.low), (old.high, new.high)))
        return Domain("integer", max(lows, default=None), min(highs, default=None))
    if len(kinds) > 1:
        raise FactError(f"{name} is declared both as {old.kind} and as {new.kind}", "bad_fact")
    return old


class Scope:
    """Built from each fact with its position, and not changed after that."""

    def __init__(self, members: Sequence[tuple[int, Any]] = ()) -> None:
        self.members = members
        self.domains: dict[str, Domain] = {}
        self.objects: dict[str, Term] = {}
        self.functions: dict[str, Function] = {}
        # For each declared name, the positions of the facts that declare it.
        self.declarers: dict[str, list[int]] = {}
        # Told of each object or variable that a formula uses. Lowering sets it, on a copy.
        self.note: Callable[[str], object] = str
        self._bare_words: set[str] = set()
        self._conditions: set[str] = set()
        self._by_type: dict[type, list[Any]] = {}
        self._declaring = 0
        for self._declaring, fact in members:
            fact._declare(self)
        for name in sorted(self._conditions - self._bare_words - self.objects.keys()):
            self.domains.setdefault(name, Domain("boolean"))

    def facts_of(self, kind: type[_F]) -> list[_F]:
        if kind not in self._by_type:
            self._by_type[kind] = [fact for _, fact in self.members if isinstance(fact, kind)]
        return self._by_type[kind]

    def declare(self, name: str, domain: Domain, *, bare_words: bool = True) -> None:
        if name in self.objects:
            raise _two_meanings(name)
        old = self.domains.get(name)
        self.domains[name] = domain if old is None else _both(name, old, domain)
        self.declarers.setdefault(name, []).append(self._declaring)
        if bare_words:
            self._bare_words.update(domain.words)

    def define(self, name: str, value: Term, function: Function | None = None) -> None:
        """Let `name` stand for an object, such as a point's tuple, and optionally be called as a function."""
        if name in self.domains or self.objects.setdefault(name, value) != value:
            raise _two_meanings(name)
        if function is not None:
            self.functions[name] = function
        self.declarers.setdefault(name, []).append(self._declaring)

    def note_conditions(self, formula: Term) -> None:
        """Take undeclared names that stand where a condition belongs for Booleans."""
        if formula.op in ("eq", "le", "lt") and not any(side.args for side in formula.args):
            return
        if formula.op == "name":
            self._conditions.add(formula.atom)
        for node in walk(formula):
            if node.operator.takes == "truth" or node.op == "ite":
                places = node.args[:1] if node.op == "ite" else node.args
                self._conditions.update(arg.atom for arg in places if arg.op == "name")

    def resolve(self, term: Term) -> Term:
        """`term` with its names and calls replaced by what they mean, and its sorts checked."""
        if not term.args:
            return self._meaning(term) if term.op in VARIABLE_OPS else term
        args = [self.resolve(arg) for arg in term.args]
        if term.op == "call":
            return self._called(term, args, build.ONE)
        if term.op == "call_power":
            return self._called(term, args[:-1], args[-1])
        resolved = build.rebuild(term, args)
        if any(arg.sort == "shape" for arg in args):
            # Arithmetic and equality go through tuples entry by entry, so it is what comes out that must be sound.
            for node in walk(resolved):
                _check_sorts(node, list(node.args))
        else:
            _check_sorts(term, args)
        return resolved

    def _meaning(self, term: Term) -> Term:
        name = term.atom
        if name in self._bare_words and name not in self.domains and name not in self.objects:
            return build.word(name)
        self.note(name)
        if name in self.objects:
            return self.resolve(self.objects[name])
        return self.domains[name].variable(name) if name in self.domains else term

    def _called(self, term: Term, args: list[Term], exponent: Term) -> Term:
        name = term.atom
        body = self.functions.get(name) or FUNCTIONS.get(name)
        if body is not None:
            if name in self.functions:
                self.note(name)
            return self.resolve(build.power(apply(name, body, args), exponent))
        if len(args) > 1 or (len(name) > 1 and name not in self.domains):
            raise FactError(f"{quoted(name)} is not a known function; for a product, write *", "unknown_function")
        if name not in self.domains and args[0].op != "add":
            raise FactError(
                f"{name} in {quoted(term)} is not a known function; for a product, write *", "unknown_function"
            )
        return self.resolve(build.name(name) * build.power(args[0], exponent))


def _two_meanings(name: str) -> FactError:
    return FactError(f"the name {name} is given two meanings", "bad_fact")


def _check_sorts(term: Term, args: list[Term]) -> None:
    takes = term.operator.takes
    if term.op == "eq" and args[0].sort == "shape":
        raise FactError(f"the two sides of {quoted(term)} cannot be compared", "bad_formula")
    wanted = [{"any": arg.sort, "alike": args[0].sort}.get(takes, takes) for arg in args]
    if term.op == "ite":
        wanted[0] = "truth"
    for written, arg, sort in zip(term.args, args, wanted, strict=True):
        if arg.sort != sort:
            message = f"in {quoted(term)}, {written} is {_SORT_WORDS[arg.sort]} where {_SORT_WORDS[sort]} is needed"
            raise FactError(message, "bad_formula")
