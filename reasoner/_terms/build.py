"""Constructors that fold constants and never drop a part that may be undefined, and the conditions that it brings.

A comparison with an undefined side neither holds nor fails, so `1/x > 0` and `not 1/x > 0` both rule out
x = 0, while `x = 0 or 1/x > 0` does not.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, partial

from reasoner._runtime import FactError, quoted
from reasoner._terms.numbers import MAX_BITS, bit_size, bounded, exact, integer_root, too_large
from reasoner._terms.term import CONSTANT_OPS, VARIABLE_OPS, Term, walk

MAX_EXPONENT = 200
MAX_RADICAND_BITS = 2048  # sympy looks for square factors, in steps too long to interrupt
Operand = Term | int | Fraction | float
TRUE, FALSE = Term("truth", atom=True), Term("truth", atom=False)
ZERO, ONE = Term("number", atom=Fraction(0)), Term("number", atom=Fraction(1))
_whole: Callable[[int], Term] = lru_cache(1024)(lambda value: Term("number", (), Fraction(value)))
PI, INFINITY = Term("pi"), Term("infinity")


def number(value: Operand) -> Term:
    if isinstance(value, Term):
        return value
    return _whole(value) if type(value) is int else Term("number", (), exact(value))


def name(text: str) -> Term:
    return Term("name", (), text)


def word(text: str) -> Term:
    return Term("word", (), text)


def symbol(text: str) -> Term:
    return Term("symbol", (), text)


def truth(value: bool) -> Term:
    return TRUE if value else FALSE


def tuple_of(*parts: Operand) -> Term:
    return Term("tuple", tuple(map(number, parts)))


def call(function: str, *arguments: Operand) -> Term:
    return Term("call", tuple(map(number, arguments)), function)


def _flat(op: str, operands: Iterable[Operand]) -> list[Term]:
    parts: list[Term] = []
    for operand in operands:
        term = operand if isinstance(operand, Term) else number(operand)
        parts.extend(term.args if term.op == op else (term,))
    return parts


def add(*operands: Operand) -> Term:
    parts = _flat("add", operands)
    if parts and all(part.op == "tuple" and len(part.args) == len(parts[0].args) for part in parts):
        return tuple_of(*(add(*column) for column in zip(*(part.args for part in parts), strict=True)))
    constants = [part.atom for part in parts if part.op == "number"]
    rest = [part for part in parts if part.op != "number"]
    total = sum(constants[1:], constants[0]) if constants else ZERO.atom
    if total or not rest:
        rest.append(Term("number", (), total))
    return rest[0] if len(rest) == 1 else Term("add", tuple(rest))


def mul(*operands: Operand) -> Term:
    parts = _flat("mul", operands)
    if len(parts) == 2 and (parts[0].op == "number") != (parts[1].op == "number"):
        scale, other = parts if parts[0].op == "number" else parts[::-1]
        if other.op != "tuple" and (abs(scale.atom.numerator) > 1 or scale.atom.denominator > 1):
            return Term("mul", (scale, other))  # by far the commonest product, and it needs no folding
    vectors = [part for part in parts if part.op == "tuple"]
    if len(vectors) == 1:
        scalars = [part for part in parts if part.op != "tuple"]
        return tuple_of(*(mul(*scalars, entry) for entry in vectors[0].args))
    constants = [part.atom for part in parts if part.op == "number"]
    rest = [part for part in parts if part.op != "number"]
    factor = constants[0] if constants else ONE.atom
    for constant in constants[1:]:
        factor = bounded(factor * constant)
    if not factor and not any(part.partial or part.op.startswith("call") for part in rest):
        return ZERO
    if factor != 1 or not rest:
        rest.insert(0, Term("number", (), factor))
    return rest[0] if len(rest) == 1 else Term("mul", tuple(rest))


def div(top: Operand, bottom: Operand) -> Term:
    top, bottom = number(top), number(bottom)
    if bottom.op == "number" and bottom.atom:
        return mul(1 / bottom.atom, top)
    if top.op == "tuple":
        return tuple_of(*(div(entry, bottom) for entry in top.args))
    return Term("div", (top, bottom), partial=True)


def undefined() -> Term:
    """Return a formula that has no value."""
    return div(ONE, ZERO)


def power(base: Operand, exponent: Operand) -> Term:
    base, exponent = number(base), number(exponent)
    if exponent.op != "number":
        raise FactError(f"an exponent must be a rational number, not {quoted(exponent)}", "unsupported")
    times, degree = exponent.atom.numerator, exponent.atom.denominator
    if degree > 1:
        return power(root(base, degree), times)
    if times < 0:
        return div(ONE, power(base, -times))
    if base.op == "number":
        if (bit_size(base.atom) - 1) * times > MAX_BITS:
            raise too_large()
        return number(bounded(base.atom**times))
    if base.op == "pow":
        return power(base.args[0], base.atom * times)
    if times * _degree(base) > MAX_EXPONENT:
        raise FactError(f"a power of {quoted(base)} is too high: the limit is degree {MAX_EXPONENT}", "too_large")
    if base.op == "root" and not base.partial and times % base.atom == 0:
        return power(base.args[0], times // base.atom)
    if times == 0:
        return add(mul(0, base), 1)
    return base if times == 1 else Term("pow", (base,), times)


def _degree(term: Term) -> int:
    if term.op == "mul":
        return sum(_degree(arg) for arg in term.args if arg.op != "number")
    return max(map(_degree, term.args), default=1) * (int(term.atom) if term.op == "pow" else 1)


def root(base: Operand, degree: int = 2) -> Term:
    """The real root: non-negative for an even degree, and of the base's sign for an odd one."""
    base = number(base)
    if not 2 <= degree <= MAX_EXPONENT:
        raise FactError(f"a root's degree must be from 2 to {MAX_EXPONENT}", "too_large")
    if base.op == "number" and (base.atom >= 0 or degree % 2):
        size = abs(base.atom)
        guess = Fraction(integer_root(size.numerator, degree), integer_root(size.denominator, degree))
        if guess**degree == size:
            return number(guess if base.atom >= 0 else -guess)
        if bit_size(size) > MAX_RADICAND_BITS:
            raise FactError(f"a number under a root is too large: the limit is {MAX_RADICAND_BITS} bits", "too_large")
    return Term("root", (base,), degree, partial=degree % 2 == 0 and not _never_negative(base))


def _never_negative(term: Term) -> bool:
    if term.op in ("add", "mul"):
        return all(map(_never_negative, term.args))
    if term.op in ("pow", "root"):
        return bool(term.atom % 2 == 0)
    return term.op in ("abs", "count") or (term.op == "number" and term.atom >= 0)


def constant(value: bool | int | Fraction) -> Term:
    return truth(value) if isinstance(value, bool) else number(value)


def applied(op: str, *operands: Operand) -> Term:
    """An operator on its operands, worked out by its row if they are constants at which it is defined."""
    term = Term(op, tuple(map(number, operands)))
    row = term.operator
    if row.defined and row.defined(*term.args) is not TRUE:
        return Term(op, term.args, partial=True)
    if not all(part.op == row.takes for part in term.args):
        return term
    if row.exact:
        return constant(row.exact(*(part.atom for part in term.args)))
    return row.means(*term.args) if row.means else term


absolute, floor, is_integer = (partial(applied, op) for op in ("abs", "floor", "integer"))


def mod(value: Operand, modulus: Operand) -> Term:
    modulus = number(modulus)
    if modulus.op == "number" and modulus.atom > 0:
        return applied("mod", value, modulus)
    return number(value) - modulus * floor(div(value, modulus))


def least(first: Operand, *others: Operand) -> Term:
    return applied("min", first, *others) if others else number(first)


def greatest(first: Operand, *others: Operand) -> Term:
    return applied("max", first, *others) if others else number(first)


def count(*conditions: Term) -> Term:
    undecided = tuple(condition for condition in conditions if condition.op != "truth")
    return add(Term("count", undecided) if undecided else ZERO, conditions.count(TRUE))


def counted(term: Term) -> Term:
    """A condition as 1 or 0; anything else as it is."""
    if term.sort != "truth":
        return term
    return number(int(term.atom)) if term.op == "truth" else Term("count", (term,))


def element(index: Term, *entries: Term) -> Term:
    """The entry at an index that counts from 0. It is undefined at any other index."""
    if not entries:
        raise FactError("element takes an index, and then the entries", "bad_formula")
    if index.op == "number" and index.atom.denominator == 1 and 0 <= index.atom < len(entries):
        return entries[int(index.atom)]
    return Term("element", (index, *entries), partial=True)


def entry_at(index: Term, *entries: Term, first: int = 0) -> Term:
    """`element` where it is defined, by halves, so that a long list nests only a little."""
    if not (half := len(entries) // 2):
        return entries[0]
    low, high = entry_at(index, *entries[:half], first=first), entry_at(index, *entries[half:], first=first + half)
    return ite(lt(index, first + half), low, high)


def ite(condition: Term, then: Operand, otherwise: Operand) -> Term:
    then, otherwise = number(then), number(otherwise)
    if condition.op == "truth":
        return then if condition.atom else otherwise
    if then.op == otherwise.op == "tuple" and len(then.args) == len(otherwise.args):
        return tuple_of(*(ite(condition, *pair) for pair in zip(then.args, otherwise.args, strict=True)))
    return Term("ite", (condition, then, otherwise))


def _without_pi(term: Term) -> Term | None:
    factors = list(term.args) if term.op == "mul" else [term]
    if PI not in factors:
        return None
    factors.remove(PI)
    return mul(*factors)


def eq(left: Operand, right: Operand) -> Term:
    left, right = number(left), number(right)
    if left.op in CONSTANT_OPS and right.op in CONSTANT_OPS:
        return truth(left.atom == right.atom)
    if left.op in VARIABLE_OPS and not right.args:
        return Term("eq", (left, right))  # by far the commonest equation, and it needs no folding
    if left.op == right.op == "tuple" and len(left.args) == len(right.args):
        return all_of(*map(eq, left.args, right.args))
    for branching, other in ((left, right), (right, left)):
        if branching.op == "ite" and branching.sort in ("word", "shape"):
            condition, then, otherwise = branching.args
            return any_of(all_of(condition, eq(then, other)), all_of(negate(condition), eq(otherwise, other)))
    if not left.names and left == right and not left.partial and not left.op.startswith("call"):
        return TRUE
    if (plain_left := _without_pi(left)) and (plain_right := _without_pi(right)):
        return eq(plain_left, plain_right)
    return Term("eq", (left, right))


def ne(left: Operand, right: Operand) -> Term:
    return negate(eq(left, right))


def le(left: Operand, right: Operand) -> Term:
    left, right = number(left), number(right)
    return truth(left.atom <= right.atom) if left.op == right.op == "number" else Term("le", (left, right))


def lt(left: Operand, right: Operand) -> Term:
    left, right = number(left), number(right)
    return truth(left.atom < right.atom) if left.op == right.op == "number" else Term("lt", (left, right))


def between(low: Operand, value: Operand, high: Operand) -> Term:
    return all_of(le(low, value), le(value, high))


def negate(condition: Term) -> Term:
    if condition.op == "truth":
        return truth(not condition.atom)
    return condition.args[0] if condition.op == "not" else Term("not", (condition,))


def _junction(op: str, decisive: bool, conditions: Iterable[Term]) -> Term:
    parts = _flat(op, conditions)
    if any(part.op == "truth" and part.atom is decisive for part in parts):
        return truth(decisive)
    parts = [part for part in parts if part.op != "truth"]
    if len(parts) > 1:
        return Term(op, tuple(parts))
    return parts[0] if parts else truth(not decisive)


def all_of(*conditions: Term) -> Term:
    return _junction("and", False, conditions)


def any_of(*conditions: Term) -> Term:
    return _junction("or", True, conditions)


def implies(premise: Term, conclusion: Term) -> Term:
    return any_of(negate(premise), conclusion)


def distinct(*operands: Operand) -> Term:
    parts = tuple(map(number, operands))
    if any(part.sort == "shape" for part in parts):
        return all_of(*(ne(a, b) for index, a in enumerate(parts) for b in parts[:index]))
    constants = [part for part in parts if part.op in CONSTANT_OPS]
    if len(set(constants)) < len(constants):
        return FALSE
    return TRUE if len(constants) == len(parts) or len(parts) < 2 else Term("distinct", parts)


def rebuild(term: Term, args: list[Term]) -> Term:
    """`term` with other arguments, folded again."""
    if all(new is old for new, old in zip(args, term.args, strict=True)):
        return term
    if fold := term.operator.fold:
        return fold(*args, *term.atoms)
    return Term(term.op, tuple(args), term.atom) if term.operator.takes == "any" else applied(term.op, *args)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """`term` with the named variables replaced."""
    done: dict[int, Term] = {}

    def visit(node: Term) -> Term:
        if not node.args:
            return values.get(node.atom, node) if node.op in VARIABLE_OPS else node
        if id(node) not in done:
            done[id(node)] = rebuild(node, [visit(arg) for arg in node.args])
        return done[id(node)]

    return visit(term) if values else term


def at_symbols(term: Term, value: Callable[[str], Term]) -> Term:
    """`term` with each function's own variable replaced."""
    return value(term.atom) if term.op == "symbol" else rebuild(term, [at_symbols(arg, value) for arg in term.args])


with_names = partial(at_symbols, value=name)


def as_products(term: Term, letters: Collection[str]) -> Term:
    """`term` in which each of these letters before a bracket is a factor, and not a function."""
    args = [as_products(arg, letters) for arg in term.args]
    if term.op.startswith("call") and term.atom in letters and len(args) == 1 + (term.op == "call_power"):
        return name(term.atom) * (power(*args) if args[1:] else args[0])
    return rebuild(term, args)


def conjuncts(conditions: Iterable[Term]) -> list[Term]:
    return [part for part in _flat("and", conditions) if part is not TRUE]


def holds(condition: Term, wanted: bool = True) -> Term:
    """A condition, true exactly where `condition` is defined and comes out as `wanted`."""
    plain = condition if wanted else negate(condition)
    if not condition.partial:
        return plain
    if condition.op == "not":
        return holds(condition.args[0], not wanted)
    if condition.op in ("and", "or"):
        join = all_of if (condition.op == "and") == wanted else any_of
        return join(*(holds(arg, wanted) for arg in condition.args))
    return all_of(defined(condition), plain)


def defined(term: Term) -> Term:
    """The condition under which `term` has a value."""
    if not term.partial:
        return TRUE
    if term.op in ("and", "or"):
        return any_of(holds(term), holds(term, False))
    if term.op == "ite":
        condition, then, otherwise = term.args
        if any(node.op == "symbol" for node in walk(condition)):
            return TRUE
        return any_of(all_of(holds(condition), defined(then)), all_of(holds(condition, False), defined(otherwise)))
    # A function's formula is an answer as it stands, whatever its domain.
    own = None if any(node.op == "symbol" for node in walk(term.args[-1])) else term.operator.defined
    return all_of(*map(defined, term.args), own(*term.args, *term.atoms) if own else TRUE)
