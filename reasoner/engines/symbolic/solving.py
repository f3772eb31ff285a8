"""Solves equations in terms of other letters, or over the complex numbers."""

from collections.abc import Iterator, Sequence
from typing import Any

import sympy
from sympy.polys.matrices import DomainMatrix

from reasoner._runtime import GaveUp, interruptible
from reasoner._terms import Term, build, shown, value_of, walk
from reasoner._terms.expansion import as_fraction
from reasoner.engines.exact import all_values
from reasoner.engines.symbolic.forms import expression, term_of
from reasoner.engines.symbolic.proofs import IMAGINARY, is_identical, is_possible
from reasoner.engines.symbolic.rewriting import ANYWHERE, Found, conditions_of, not_zero, rewritten, unproven
from reasoner.engines.system import System


def _member(values: Sequence[Any]) -> Any:
    return values[0] if len(values) == 1 else sympy.Tuple(*values)


@interruptible
def solved(where: Term, unknowns: Sequence[str], system: System, *, is_complex: bool = False) -> Found:
    """Return the set of values of the unknowns at which a condition holds."""
    parts = build.conjuncts([where])
    sides = [part.args[0] - part.args[1] for part in parts if part.op == "eq" and part.args[0].sort == "number"]
    limits = build.all_of(*(part for part in parts if part.op != "eq"))
    letters = sympy.symbols(list(unknowns))
    tops = [as_fraction(side, unknowns)[0] for side in sides]
    rows = [sympy.expand(expression(top)) for top in tops]
    is_polynomial = bool(rows) and all(row.is_polynomial(*letters) for row in rows)
    is_linear = is_polynomial and all(sympy.total_degree(row, *letters) <= 1 for row in rows)
    has_parameters = bool(where.names - {*unknowns})
    if is_linear and (has_parameters or limits is build.TRUE):
        return _linear(tops, rows, letters, limits, system)
    if is_complex:
        if not is_polynomial or len(rows) != 1 or len(letters) != 1 or where.names - {*unknowns, IMAGINARY}:
            raise GaveUp("complex solutions are found only for one polynomial equation with no other letters")
        return _complex_roots(tops[0], rows[0], letters[0], limits)
    if not has_parameters:
        here, sought = System(system.domains, [where]), _member(letters)
        return Found(value_of(all_values(here, term_of(sought))[0]) if here.find() else sympy.EmptySet)
    if not sides:
        raise GaveUp("an inequality cannot be solved in terms of other letters")
    return _nonlinear(where, sides, rows if is_polynomial else [], letters, system)


def _linear(tops: list[Term], rows: list[Any], letters: list[Any], limits: Term, system: System) -> Found:
    """Elimination also gives each row of the answer as a sum of multiples of the equations, which proves it."""
    matrix, constants = sympy.linear_eq_to_matrix(rows, letters)
    wide = DomainMatrix.from_Matrix(matrix.row_join(sympy.eye(len(rows)))).to_field()
    reduced, pivots = wide.rref()
    multiples, pivots = reduced.to_Matrix()[:, len(letters) :], [at for at in pivots if at < len(letters)]
    results = (multiples * (matrix * sympy.Matrix(letters) - constants)).applyfunc(sympy.cancel)
    for at, result in enumerate(results):
        combined = build.add(*(term_of(multiple) * top for multiple, top in zip(multiples.row(at), tops, strict=True)))
        if not is_identical(combined, term_of(result), ANYWHERE, is_complex=IMAGINARY in combined.names):
            raise unproven(build.all_of(*(build.eq(top, 0) for top in tops)))
    bottoms = {sympy.denom(sympy.together(multiple)) for multiple in multiples}
    nonzero = [one for bottom in sorted(bottoms, key=str) if bottom.free_symbols for one in not_zero(term_of(bottom))]
    nonzero = [one for one in dict.fromkeys(nonzero) if system.find(build.negate(one))]
    left_over = [result for result in results[len(pivots) :] if result != 0]
    if any(not result.free_symbols for result in left_over):
        return Found(sympy.EmptySet, nonzero, notes=["the equations contradict each other"])
    values = dict(zip(letters, letters, strict=True))
    for at, result in zip(pivots, results, strict=False):
        values[letters[at]] = rewritten(term_of(sympy.cancel(letters[at] - result)), "fraction").value
    put_in = {letter.name: term_of(value) for letter, value in values.items()}
    needed = [build.eq(term_of(sympy.numer(result)), 0) for result in left_over]
    if not needed and not all(
        is_identical(build.substitute(top, put_in), build.ZERO, ANYWHERE, is_complex=True) for top in tops
    ):
        raise unproven(build.all_of(*(build.eq(top, 0) for top in tops)))
    free = [letter for at, letter in enumerate(letters) if at not in pivots]
    limits = build.holds(build.substitute(limits, put_in))
    if not is_possible(system, limits, *nonzero, *needed):
        return Found(sympy.EmptySet, nonzero)
    conditions = [*nonzero, *needed, *_left_of(limits, system.given(*nonzero))]
    member, notes = _member(list(values.values())), list(_otherwise(rows, letters, nonzero))
    if needed:
        notes.append(f"unless {build.all_of(*needed)}, there is no solution")
    if len(free) == len(letters) == 1:
        return Found(sympy.Reals, conditions, notes=notes)
    if free:
        notes.append(f"there is a solution for every {', '.join(map(str, free))}")
        return Found(
            sympy.ImageSet(sympy.Lambda(tuple(free), member), *[sympy.Reals] * len(free)), conditions, notes=notes
        )
    return Found(sympy.FiniteSet(member), conditions, notes=notes)


def _left_of(limits: Term, system: System) -> list[Term]:
    """Return those of some conditions that do not follow already."""
    found = []
    for part in build.conjuncts([limits]):
        is_unequal = part.op == "not" and part.args[0].op == "eq"
        found += not_zero(part.args[0].args[0] - part.args[0].args[1]) if is_unequal else [part]
    return [one for one in dict.fromkeys(found) if is_possible(system, build.negate(build.holds(one)))]


def _otherwise(rows: list[Any], letters: list[Any], nonzero: Sequence[Term]) -> Iterator[str]:
    """Yield what happens where a coefficient that was divided by is zero."""
    if not nonzero:
        return
    case = f"where {build.any_of(*map(build.negate, nonzero))}"
    if len(rows) > 1 or len(letters) > 1:
        yield f"{case}, it has to be solved again: there may be no solution, or infinitely many"
        return
    _, *lower = sympy.Poly(rows[0], letters[0]).all_coeffs()
    if len(lower) > 1:
        yield f"{case}, the equation is {shown(sympy.Poly(lower, letters[0]).as_expr())} = 0"
    elif lower[0].free_symbols:
        yield (
            f"{case}, every {letters[0]} is a solution if {shown(sympy.factor(lower[0]).as_coeff_Mul()[1])} = 0,"
            f" and otherwise none is"
        )
    else:
        yield f"{case}, {'every' if lower[0] == 0 else 'no'} {letters[0]} is a solution"


def _complex_roots(top: Term, row: Any, letter: Any, limits: Term) -> Found:
    """The roots are proven, and proven to be all, by multiplying their factors out."""
    polynomial = sympy.Poly(row, letter)
    roots = {sympy.expand(root): times for root, times in sympy.roots(polynomial, cubics=False, quartics=False).items()}
    factors = ((term_of(letter) - term_of(root)) ** times for root, times in roots.items())
    if not is_identical(top, build.mul(term_of(polynomial.LC()), *factors), ANYWHERE, is_complex=True):
        raise unproven(f"the complex roots of {top}")
    if any(part.op != "not" or part.args[0].op != "eq" for part in build.conjuncts([limits])):
        raise GaveUp("complex numbers have no order")

    def is_allowed(root: Any) -> bool:
        put_in = (build.substitute(part.args[0], {letter.name: term_of(root)}) for part in build.conjuncts([limits]))
        return not any(
            is_identical(one.args[0], one.args[1], ANYWHERE, is_complex=True) if one.args else one.atom
            for one in put_in
        )

    return Found(sympy.FiniteSet(*filter(is_allowed, roots)))


def isolated(side: Term, value: Term, name: str) -> list[Term]:
    """Return the values of a letter that occurs once, which might make `side` equal `value`; or none."""
    holding = [at for at, arg in enumerate(side.args) if name in arg.names]
    if side.op == "name" or len(holding) != 1:
        return [value] if side.op == "name" else []
    inner, others = side.args[holding[0]], [arg for arg in side.args if name not in arg.names]
    if side.op in ("add", "mul"):
        values = [value - build.add(*others) if side.op == "add" else value / build.mul(*others)]
    elif side.op == "div":
        values = [others[0] / value if holding[0] else value * others[0]]
    elif side.op == "root":
        values = [value**side.atom]
    elif side.op == "abs" or (side.op == "pow" and side.atom):
        size = value if side.op == "abs" else build.root(value, side.atom)
        values = [size] if side.op == "pow" and side.atom % 2 else [size, -size]
    else:
        return []
    return [found for one in values for found in isolated(inner, one, name)]


def candidates(sides: Sequence[Term], letters: Sequence[Any]) -> list[list[Term]]:
    """Return values of the letters among which the real solutions of `side = 0` should be."""
    if len(sides) == len(letters) == 1 and (found := isolated(sides[0], build.ZERO, letters[0].name)):
        return [[one] for one in found]
    try:
        proposed = sympy.solve(
            list(map(expression, sides)), letters, dict=True, check=False, simplify=False, cubics=False, quartics=False
        )
    except NotImplementedError:
        return []
    rows = ([solution.get(letter, letter) for letter in letters] for solution in proposed)
    return [list(map(term_of, row)) for row in rows if not any(one.has(sympy.I, *letters) for one in row)]


def tidied(term: Term) -> Any:
    """Return a formula in its simplest form, but leave a root of letters whole: splitting it would need their signs."""
    if not any(node.op == "root" and node.names for node in walk(term)):
        value, simple = expression(term), rewritten(term, "fraction").value
        return simple if len(str(simple)) <= len(str(value)) + len(" + 1") else value
    whole = expression(term, whole_roots=True)
    return min(sympy.together(whole), whole, key=lambda one: len(str(one))) if whole.is_Add else whole


def _nonlinear(where: Term, sides: list[Term], rows: list[Any], letters: list[Any], system: System) -> Found:
    """z3 shows that each candidate is a solution under its conditions, and that there is no other."""
    values = [list(map(tidied, one)) for one in candidates(sides, letters)]
    terms = [list(map(term_of, one)) for one in values]
    bottoms = [node.args[1] for one in terms for node in walk(*one) if node.op == "div" and node.args[1].names]
    nonzero = _left_of(build.all_of(*(build.ne(bottom, 0) for bottom in bottoms)), system)
    there, names = system.given(*nonzero), [letter.name for letter in letters]
    is_found = (build.holds(build.eq(build.tuple_of(*map(build.name, names)), build.tuple_of(*one))) for one in terms)
    if is_possible(there, where, build.negate(build.any_of(*is_found))):
        raise unproven(where)
    members, needs = [], []
    for value, one in zip(values, terms, strict=True):
        fits = build.holds(build.substitute(where, dict(zip(names, one, strict=True))))
        if is_possible(there, fits):
            members.append(_member(value))
            needs.append(_needed(one, fits, there))
    shared = [condition for condition in needs[0] if all(condition in some for some in needs)] if needs else []
    notes = list(_otherwise(rows, letters, nonzero)) if rows else []
    notes += [f"unless {build.all_of(*shared)}, there is no real solution"] if shared else []
    for member, some in zip(members, needs, strict=True):
        if own := [condition for condition in some if condition not in shared]:
            notes.append(f"{shown(member)} is a solution only where {build.all_of(*own)}")
    return Found(sympy.FiniteSet(*members), [*nonzero, *shared], notes=notes)


def _needed(solution: list[Term], fits: Term, system: System) -> list[Term]:
    """Return the conditions under which a candidate fits, as simply as they can be put."""
    plain = _left_of(build.all_of(*conditions_of(solution)), system)
    if not is_possible(system, *map(build.holds, plain), build.negate(fits)):
        return plain
    if len(fits.names) == 1:
        return [all_values(system.given(fits), build.name(min(fits.names)))[1]]
    return [*plain, *_left_of(fits, system.given(*map(build.holds, plain)))]
