"""Exact Gaussian elimination, one equation at a time."""

from fractions import Fraction
from functools import reduce
from operator import mul

from reasoner._terms import Term, build

# A variable's name to its coefficient; the constant is under CONSTANT. No coefficient is zero.
Row = dict[str, Fraction]
CONSTANT = ""
_ONE = Fraction(1)


def add_into(total: Row, row: Row, factor: Fraction) -> None:
    for name, coefficient in row.items():
        scaled = coefficient if factor is _ONE else coefficient * factor
        if name not in total:
            total[name] = scaled
        elif updated := total[name] + scaled:
            total[name] = updated
        else:
            del total[name]


def is_constant(row: Row) -> bool:
    return len(row) == (CONSTANT in row)


def term_of(row: Row) -> Term:
    if is_constant(row):
        return build.number(row.get(CONSTANT, build.ZERO))
    return build.add(*(build.mul(factor, build.name(name)) if name else factor for name, factor in row.items()))


class Elimination:
    """Solved variables, each as a row over the variables that are still free."""

    def __init__(self, solved: dict[str, Row] | None = None) -> None:
        self.solved: dict[str, Row] = dict(solved or {})
        self._users: dict[str, set[str]] = {}
        for name, row in self.solved.items():
            self._note_uses(name, row)

    def _note_uses(self, user: str, row: Row) -> None:
        for name in row:
            if name:
                self._users.setdefault(name, set()).add(user)

    def row(self, term: Term) -> Row | None:
        """`term` over the free variables, or None if it is not linear in them. The row must not be changed."""
        op = term.op
        if op == "number":
            return {CONSTANT: term.atom} if term.atom else {}
        if op == "name":
            return self.solved.get(term.atom, {term.atom: _ONE})
        if op not in ("add", "mul"):
            return None
        rows = []
        for arg in term.args:
            if (row := self.row(arg)) is None:
                return None
            rows.append(row)
        total: Row = {}
        if op == "add":
            for row in rows:
                add_into(total, row, _ONE)
            return total
        if not all(rows):
            return total
        varying = [row for row in rows if not is_constant(row)]
        if len(varying) > 1:
            return None
        factor = reduce(mul, [row[CONSTANT] for row in rows if is_constant(row)] or [_ONE])
        scaled = (varying[0] if varying else {CONSTANT: _ONE}).items()
        return {name: factor if coefficient is _ONE else coefficient * factor for name, coefficient in scaled}

    def difference(self, left: Term, right: Term) -> Row | None:
        if (first := self.row(left)) is None or (second := self.row(right)) is None:
            return None
        total = dict(first)
        add_into(total, {name: -coefficient for name, coefficient in second.items()}, _ONE)
        return total

    def solve_for(self, candidates: list[str], row: Row) -> str:
        """Take `row = 0` as solved for whichever candidate disturbs the fewest other rows."""
        pivot = min(candidates, key=lambda name: len(self._users.get(name, ())))
        factor = -row[pivot]
        value = {name: coefficient / factor for name, coefficient in row.items() if name != pivot}
        for user in self._users.pop(pivot, ()):
            if pivot in self.solved[user]:
                self.solved[user] = updated = dict(self.solved[user])
                add_into(updated, value, updated.pop(pivot))
                self._note_uses(user, value)
        self.solved[pivot] = value
        self._note_uses(pivot, value)
        return pivot
