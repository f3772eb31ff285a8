"""Backtracking with propagation, for puzzles of all-different constraints and clauses.

It learns nothing, so it soon gives way to a SAT solver; but it is done with a sudoku before z3 has read one.
"""

import copy
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from reasoner._runtime import TooHard, check_time
from reasoner._terms import CONSTANT_OPS, VARIABLE_OPS, Domains, Term, build
from reasoner._terms.smtlib import MAX_ONE_HOT
from reasoner.engines.finite.outcomes import Unencodable

MOST_DEAD_ENDS = 100
# A set of values is a mask with a bit for each. A literal is a cell and the values that make it true.
Masks = list[int]
Literal = tuple[int, int]


class _Different(NamedTuple):
    cells: Sequence[int]

    def narrowed(self, left: Masks) -> Iterable[Literal] | None:
        """Return the cells that lose values, each with those that it keeps; None at a dead end."""
        taken = once = twice = 0
        undecided = []
        for cell in self.cells:
            if (mask := left[cell]) & (mask - 1):
                undecided.append((cell, mask))
            elif taken & mask:
                return None
            else:
                taken |= mask
            twice |= once & mask
            once |= mask
        if (spare := once.bit_count() - len(self.cells)) < 0:
            return None
        # With no value to spare, one that fits a single cell goes there.
        single = 0 if spare else once & ~twice
        return [(cell, kept) for cell, mask in undecided if (kept := mask & single or mask & ~taken) != mask]


class _Clause(NamedTuple):
    literals: Sequence[Literal]

    def narrowed(self, left: Masks) -> Iterable[Literal] | None:
        """Return the one literal that can still hold, if it has to be made to; None if none can."""
        possible = [(cell, left[cell] & mask) for cell, mask in self.literals if left[cell] & mask]
        if not possible:
            return None
        return () if possible[1:] or possible[0][1] == left[possible[0][0]] else possible


class Puzzle:
    """Constraints on cells, which are variables or constants. Raises `Unencodable` unless they make such a puzzle."""

    def __init__(self, domains: Domains, constraints: Sequence[Term]) -> None:
        if not any(one.op == "distinct" for one in constraints):
            raise Unencodable
        self._domains = domains
        self._cells: dict[Term, int] = {}
        self._bits: dict[Term, int] = {}
        self._left: Masks = []
        self._rules: list[_Different | _Clause] = []
        self._rules_of: list[tuple[int, ...]] = []
        for constraint in constraints:
            self._require(constraint)

    def given(self, constraints: Iterable[Term]) -> "Puzzle":
        """Return the puzzle with more constraints. This one is not changed, so threads can share it."""
        more = copy.copy(self)
        more._cells, more._bits, more._left = {**self._cells}, {**self._bits}, [*self._left]
        more._rules, more._rules_of = [*self._rules], [*self._rules_of]
        for constraint in constraints:
            more._require(constraint)
        return more

    def _mask(self, values: Iterable[Term]) -> int:
        return sum({self._bits.setdefault(value, 1 << len(self._bits)) for value in values})

    def _cell(self, term: Term) -> int:
        if (cell := self._cells.get(term)) is None:
            is_listable = term.op in VARIABLE_OPS and 0 < (self._domains[term.atom].size or 0) <= MAX_ONE_HOT
            if not is_listable and term.op not in CONSTANT_OPS:
                raise Unencodable
            cell = self._cells[term] = len(self._left)
            self._left.append(self._mask(self._domains[term.atom].values() if is_listable else [term]))
            self._rules_of.append(())
        return cell

    def _require(self, term: Term, wanted: bool = True) -> None:
        if term.op == "not":
            self._require(term.args[0], not wanted)
        elif term.op == ("and" if wanted else "or"):
            for arg in term.args:
                self._require(arg, wanted)
        elif term.op == ("distinct" if wanted else "eq"):
            self._add(_Different(cells := list(map(self._cell, term.args))), cells)
        else:
            self._add(_Clause(literals := list(self._literals(term, wanted))), [cell for cell, _ in literals])

    def _add(self, rule: _Different | _Clause, cells: Iterable[int]) -> None:
        for cell in cells:
            self._rules_of[cell] += (len(self._rules),)
        self._rules.append(rule)

    def _literals(self, term: Term, wanted: bool) -> Iterator[Literal]:
        """Yield literals of which one holds just where the condition comes out as `wanted`."""
        op, args = term.op, term.args
        if op == "not":
            yield from self._literals(args[0], not wanted)
        elif op == ("or" if wanted else "and"):
            for arg in args:
                yield from self._literals(arg, wanted)
        elif op in ("flag", "truth"):
            yield self._cell(term), self._mask([build.truth(wanted)])
        elif op in ("eq", "le", "lt") and (args[0].op in CONSTANT_OPS or args[1].op in CONSTANT_OPS):
            variable, constant = args if args[1].op in CONSTANT_OPS else args[::-1]
            cell, values = self._cell(variable), [constant]
            if op != "eq":
                every = self._domains[variable.atom].values()
                values = [value for value in every if build.substitute(term, {variable.atom: value}).atom]
            yield cell, self._mask(values) if wanted else ~self._mask(values)
        else:
            raise Unencodable

    def _propagate(self, left: Masks, waiting: set[int]) -> bool:
        """Narrow the values left by the waiting rules, and by those that this wakes. False at a dead end."""
        while waiting:
            if (changes := self._rules[waiting.pop()].narrowed(left)) is None:
                return False
            for cell, kept in changes:
                if not kept:
                    return False
                left[cell] = kept
                waiting.update(self._rules_of[cell])
        return True

    def values(self) -> dict[str, Term] | None:
        """Return values that fit, if there are any. Raises `TooHard` after too many dead ends."""
        branches, dead_ends = [([*self._left], set(range(len(self._rules))))], 0
        while branches:
            check_time()
            left, waiting = branches.pop()
            if not self._propagate(left, waiting):
                if (dead_ends := dead_ends + 1) > MOST_DEAD_ENDS:
                    raise TooHard("propagation meets too many dead ends")
            elif undecided := [(mask.bit_count(), cell) for cell, mask in enumerate(left) if mask & (mask - 1)]:
                cell = min(undecided)[1]
                first = left[cell] & -left[cell]
                for kept in (left[cell] & ~first, first):
                    branches.append(([*left[:cell], kept, *left[cell + 1 :]], set(self._rules_of[cell])))
            else:
                meanings = {bit: value for value, bit in self._bits.items()}
                return {term.atom: meanings[left[cell]] for term, cell in self._cells.items() if term.names}
        return None
