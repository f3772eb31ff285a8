"""What every fact has (a source, a description, its constraints), and the scope that gives their names meaning."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeVar, get_args

import attrs
from attrs.converters import optional

from reasoner._runtime import Box, FactError, Span, quoted
from reasoner._terms import VARIABLE_OPS, Domain, Formula, Term, build, walk
from reasoner._terms.functions import FUNCTIONS, Function, apply
from reasoner.facts import fields

_F = TypeVar("_F", bound="Fact")
_SORT_WORDS = {"number": "a number", "truth": "a condition", "word": "a word", "shape": "a point or another object"}
FACT_TYPES: dict[str, type[Fact]] = {}
Kind = Literal["stated", "measured", "assumed"]


@attrs.frozen(kw_only=True)
class Source:
    """Where a fact came from.

    `text` is the words that gave it, at `span` in the question. `box` is `(x0, y0, x1, y1)` in the picture's
    pixels, and `path` the pixels of a traced line, which breaks off after a point that is given twice. `confidence`
    is the chance that it was read right. `kind` says whether it was stated, measured or assumed.

    >>> Source(text="Tom has one", confidence=0.9).kind
    'stated'
    """

    text: str | None = attrs.field(default=None, validator=fields.text)
    span: Span | None = attrs.field(default=None, converter=optional(fields.span))
    box: Box | None = attrs.field(default=None, converter=optional(fields.box))
    path: tuple[tuple[float, float], ...] = attrs.field(default=(), converter=fields.pixel_path, repr=False)
    confidence: float = attrs.field(default=1.0, converter=fields.chance, metadata=fields.SHARE)
    kind: Kind = attrs.field(default="stated", validator=fields.one_of(*get_args(Kind)))


NO_SOURCE = Source()


def _as_source(value: Source | str) -> Source:
    return value if isinstance(value, Source) else Source(text=value)


class Measurement(NamedTuple):
    """A quantity that a fact holds within a tolerance."""

    quantity: Term
    value: Fraction
    tolerance: Fraction


@attrs.frozen(repr=False)
class Fact:
    """Base of all facts. For a type of your own, subclass it with `attrs.frozen` and give `constraints`.

    >>> import attrs, reasoner
    >>> @attrs.frozen
    ... class Twice(reasoner.Fact):
    ...     big: str
    ...     small: str
    ...     def constraints(self):
    ...         return [f"{self.big} = 2*{self.small}"]
    >>> reasoner.solve([Twice("mother", "son"), "mother + son = 63"], "son").answer
    '21'
    """

    source: Source = attrs.field(default=NO_SOURCE, kw_only=True, converter=_as_source, repr=False)

    def __init_subclass__(cls) -> None:
        FACT_TYPES[type_name(cls)] = cls

    def constraints(self) -> Iterable[Formula | Fact]:
        """Return what the fact states: text, sympy relations or other facts.

        A built-in fact that says more than a formula can, such as a declaration or a measurement, returns itself.
        """
        if not any(map(is_built_in, type(self).__mro__)):
            raise FactError(f"the fact type {type(self).__name__} must define constraints()", "bad_fact")
        return [self]

    def describe(self) -> str:
        """The fact in a few words, for explanations."""
        return repr(self)

    # The rest is how the built-in facts lower themselves; it may change.

    def _declare(self, scope: Scope) -> None:
        """Give names their meanings. This runs for every fact before any is lowered."""

    def _lower(self, scope: Scope) -> Iterable[Term]:
        """The constraints as terms; the problem resolves their names and adds the conditions of divisions."""
        return [one for one in self.constraints() if isinstance(one, Term)] if is_built_in(type(self)) else ()

    def _measurements(self, scope: Scope) -> Iterable[Measurement]:
        """The quantities that `_lower` holds within a tolerance."""
        return ()

    def _proposals(self, scope: Scope, reduce: Callable[[Term], Term]) -> Iterable[Fact]:
        """Exact facts to assume in place of measurements. `reduce` puts into a term what is stated exactly."""
        return ()

    def _chance_of_proposals(self) -> float:
        """How probable it is that what `_proposals` offers is so. People nearly always draw simple values."""
        return 0.99

    def _assumed_from(self, why: str) -> Source:
        return attrs.evolve(self.source, kind="assumed", text=why, path=())

    def _claim(self, scope: Scope) -> tuple[Term, Term] | None:
        """A quantity and the value given for it, so that a conflict can say by how much it is off."""
        return None


def is_built_in(kind: type) -> bool:
    return kind.__module__.startswith("reasoner.facts.") and kind.__module__ != __name__


def type_name(kind: type) -> str:
    """The name that a fact type is saved under."""
    return kind.__name__ if is_built_in(kind) else f"{kind.__module__}.{kind.__name__}"


def cite(fact: Fact) -> str:
    """A fact with the words or the box that it came from."""
    said, source = fact.describe(), fact.source
    notes: list[Any] = ["assumed"] if source.kind == "assumed" else []
    if source.text and source.text.strip() != said:
        notes.append(source.text if source.kind == "assumed" else f"from {quoted(source.text, 120)}")
    if source.box:
        notes.append(f"picture at {tuple(round(edge) for edge in source.box)}")
    return f"{said}  [{'; '.join(notes)}]" if notes else said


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

    def __init__(self, members: Sequence[tuple[int, Fact]] = ()) -> None:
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
        self._variables: dict[str, Term] = {}
        for self._declaring, fact in members:
            fact._declare(self)
        for name in sorted(self._conditions - self._bare_words - self.objects.keys()):
            self.domains.setdefault(name, Domain("boolean"))
        # A number's name stands for itself.
        kinds = ("boolean", "choice")
        self._variables = {name: one.variable(name) for name, one in self.domains.items() if one.kind in kinds}

    def including(self, members: Sequence[tuple[int, Fact]]) -> Scope:
        """Return the scope with more facts, which declare nothing."""
        wider = copy.copy(self)
        wider.members, wider._by_type = [*self.members, *members], {}
        return wider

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
            return
        for node in walk(formula):
            if (node.args and node.operator.takes == "truth") or node.op == "ite":
                places = node.args[:1] if node.op == "ite" else node.args
                self._conditions.update(arg.atom for arg in places if arg.op == "name")

    def resolve(self, term: Term) -> Term:
        """`term` with its names and calls replaced by what they mean, and its sorts checked."""
        if not term.args:
            return self._meaning(term) if term.op in VARIABLE_OPS else term
        args = [self.resolve(arg) for arg in term.args]
        if term.op == "tuple":
            return build.rebuild(term, args)
        if term.op == "element" and not {arg.sort for arg in args[1:]}.isdisjoint(("word", "shape")):
            return self._looked_up(args[0], args[1:])
        if any(arg.sort == "truth" for arg in args):
            if term.op == "element" and all(arg.sort == "truth" for arg in args[1:]):
                return build.eq(self.resolve(build.element(args[0], *map(build.counted, args[1:]))), 1)
            args = self._counted(term, args)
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
            if term.operator.takes == "alike" and any(arg.sort == "word" for arg in args):
                self._check_bare_words(args)
            _check_sorts(term, args)
        return resolved

    def _check_bare_words(self, args: list[Term]) -> None:
        """An undeclared name beside a choice can only be a slip for one of its words."""
        known = [word for arg in args if arg.op == "pick" for word in self.domains[arg.atom].words]
        for name in (arg.atom for arg in args if known and arg.op == "name" and arg.atom not in self.domains):
            message = f"{quoted(name)} is not declared, and is no word that a variable can take"
            raise FactError(message + fields.offer(name, [*known, *self.declarers]), "bad_formula")

    def _looked_up(self, index: Term, entries: list[Term]) -> Term:
        """Only numbers are looked up directly; the index of anything else still has to be in range."""
        checked = build.element(index, *map(build.number, range(len(entries))))
        return self.resolve(build.entry_at(checked, *entries))

    def _counted(self, term: Term, args: list[Term]) -> list[Term]:
        """Conditions count as 1 or 0 where numbers belong. Beside an undeclared name, that would be a guess."""
        first = int(term.op == "ite")
        if term.operator.takes == "alike" or first:
            numbers = [arg for arg in args[first:] if arg.sort == "number"]
            if not numbers or any(arg.op == "name" and arg.atom not in self.domains for arg in numbers):
                return args
        elif term.operator.takes != "number":
            return args
        return [*args[:first], *map(build.counted, args[first:])]

    def _meaning(self, term: Term) -> Term:
        name = term.atom
        if name in self._bare_words and name not in self.domains and name not in self.objects:
            return build.word(name)
        self.note(name)
        if name in self.objects:
            return self.resolve(self.objects[name])
        return self._variables.get(name, term)

    def _called(self, term: Term, args: list[Term], exponent: Term) -> Term:
        name = term.atom
        body = self.functions.get(name) or FUNCTIONS.get(name)
        if body is not None:
            if name in self.functions:
                self.note(name)
            return self.resolve(build.power(apply(name, body, args), exponent))
        if len(args) > 1 or (name not in self.domains and (len(name) > 1 or args[0].op != "add")):
            named = quoted(name) if len(args) > 1 or len(name) > 1 else f"{name} in {quoted(term)}"
            raise FactError(f"{named} is not a known function; for a product, write *", "unknown_function")
        return self.resolve(build.name(name) * build.power(args[0], exponent))


def _two_meanings(name: str) -> FactError:
    return FactError(f"the name {name} is given two meanings", "bad_fact")


def _check_sorts(term: Term, args: list[Term]) -> None:
    takes = term.operator.takes
    if term.op == "eq" and args[0].sort == "shape":
        raise FactError(f"the two sides of {quoted(term)} cannot be compared", "bad_formula")
    wanted = [arg.sort if takes == "any" else args[0].sort if takes == "alike" else takes for arg in args]
    if term.op == "ite":
        wanted[0] = "truth"
    for written, arg, sort in zip(term.args, args, wanted, strict=True):
        if arg.sort != sort:
            message = f"in {quoted(term)}, {written} is {_SORT_WORDS[arg.sort]} where {_SORT_WORDS[sort]} is needed"
            raise FactError(message, "bad_formula")
