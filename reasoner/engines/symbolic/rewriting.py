"""Puts an expression or an equation in a form, and finds common factors and multiples."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

import sympy

from reasoner._runtime import GaveUp, interruptible
from reasoner._terms import Domains, Term, build, value_of, walk
from reasoner._terms.expansion import as_fraction
from reasoner.engines.exact import all_values
from reasoner.engines.symbolic import forms
from reasoner.engines.symbolic.forms import expression, term_of
from reasoner.engines.symbolic.proofs import IMAGINARY, is_identical, is_possible, signed_letters
from reasoner.engines.system import System
from reasoner.engines.undefined import UNDEFINED

ANYWHERE = System(Domains({}), [])


class Found(NamedTuple):
    """An answer. It holds where the `conditions` do and each formula in `partial` has a value."""

    value: Any
    conditions: Sequence[Term] = ()
    partial: Sequence[Term] = ()
    notes: Sequence[str] = ()


def unproven(what: object) -> GaveUp:
    return GaveUp(f"no answer for {what} could be proven".replace(f"`{IMAGINARY}`", "i"))


def _attempts(term: Term, system: System) -> Iterator[tuple[dict[str, str], list[str]]]:
    """Yield the signs under which to propose a form, each with the letters that must then be assumed positive."""
    if not (letters := signed_letters(term)):
        yield {}, []
        return
    positive = dict.fromkeys(term.names, "positive")
    yield positive, []
    even = [node for node in walk(term) if node.op == "abs" or (node.op == "root" and node.atom % 2 == 0)]
    # A letter whose sign turns that of a radicand is one that books take to be positive.
    odd = [
        letter
        for letter in letters
        for node in even
        if node.op == "root" and letter in node.names
        if is_identical(build.substitute(node.args[0], {letter: -build.name(letter)}), -node.args[0], ANYWHERE)
    ]
    signs = positive | {name: "real" for node in even for name in node.names if name not in odd}
    for letter in letters if system.rest else ():
        for sign, other_side in (
            ("positive", build.lt(build.name(letter), 0)),
            ("negative", build.lt(0, build.name(letter))),
        ):
            signs[letter] = signs[letter] if system.find(other_side) else sign
    yield signs, []
    yield signs, sorted(set(odd))
    yield signs, [letter for letter in letters if signs[letter] == "positive"]


@interruptible
def rewritten(term: Term, form: str, system: System = ANYWHERE, *, is_complex: bool = False) -> Found:
    """Return an expression in a form."""
    if form not in forms.FORMS:
        raise GaveUp(f"only the equation of a line has a {form} form")
    is_complex |= IMAGINARY in term.names
    if not is_complex and term.partial and not system.find(build.defined(term)):
        if any(node.op == "root" and node.partial for node in walk(term)):
            raise GaveUp(f"{term} is not a real number, and complex numbers were not asked for")
        return Found(UNDEFINED, notes=["it has a division by zero"])
    for signs, assumed in _attempts(term, system):
        conditions = [build.lt(0, build.name(letter)) for letter in assumed]
        value = forms.written(forms.FORMS[form](expression(term, signs)), form)
        answer, there = term_of(value), system.given(*conditions)
        if there.find() and is_identical(term, answer, there, is_complex=is_complex):
            is_prime = form == "factored" and value.is_Add
            notes = ["it has no factors with rational coefficients"] if is_prime else []
            return Found(value, conditions, [] if is_complex else [term, answer], notes)
    raise unproven(term)


@interruptible
def equation_rewritten(difference: Term, form: str) -> Found:
    """Return the equation `difference = 0` in a form."""
    value = forms.equation_in(given := expression(difference), form)
    answer = forms.difference_of(value)
    scale = sympy.cancel(given / expression(answer))
    if (
        scale == 0
        or scale.has(*sympy.symbols("x y"))
        or not is_identical(difference, term_of(scale) * answer, ANYWHERE)
    ):
        raise unproven(f"{difference} = 0")
    return Found(value, partial=[answer, 1 / term_of(scale)])


def in_form(value: Term, form: str) -> Any:
    """Return a function or a curve that has been found, in a form."""
    value = build.with_names(value)
    if value.op == "equation":
        return equation_rewritten(value.args[0] - value.args[1], form).value
    is_curve = form in ("standard", "general", "slope-intercept") and value.names <= {"x"}
    return (equation_rewritten(build.name("y") - value, form) if is_curve else rewritten(value, form)).value


@interruptible
def common(terms: Sequence[Term], kind: str) -> Found:
    """Return the greatest common factor, or the least common multiple or denominator, from proven factorings."""
    if len(terms) == 1 and terms[0].op == "add":
        terms = terms[0].args
    terms = [as_fraction(term, term.names, clear_numbers=True)[1] if kind == "denominator" else term for term in terms]
    counts = []
    for term in terms:
        if not (value := expression(term)).is_polynomial() or value == 0:
            raise GaveUp(f"only polynomials other than 0 have a common {kind}, and {term} is none")
        content, factors = sympy.factor_list(value)
        if not content.is_Rational or not is_identical(
            term, build.mul(term_of(content), *(term_of(one) ** times for one, times in factors)), ANYWHERE
        ):
            raise unproven(term)
        counts.append((abs(content), dict(factors)))
    join, pick = (sympy.gcd, min) if kind == "factor" else (sympy.lcm, max)
    bases = {base for _, factors in counts for base in factors}
    number = reduce(join, (content for content, _ in counts))
    rest = sympy.Mul(*(base ** pick(factors.get(base, 0) for _, factors in counts) for base in bases))
    return Found(sympy.Mul(number, rest, evaluate=False) if rest.is_Add and number != 1 else number * rest)


@interruptible
def conditions_of(terms: Sequence[Term]) -> list[Term]:
    """Return the conditions under which formulas have values, with a denominator's zeros one by one."""
    found = []
    for node in walk(*terms):
        if node.op == "div" and node.args[1].names:
            found += not_zero(node.args[1])
        elif node.op == "root" and (condition := node.operator.defined(*node.args, node.atom)).names:  # type: ignore[misc]
            found += [condition] if ANYWHERE.find(build.holds(condition, False)) else []
    return list(dict.fromkeys(found))


def plainest(conditions: Sequence[Term], system: System) -> list[Term]:
    """Return conditions without those that follow from the rest, and with each in one letter solved for it."""
    found = list(dict.fromkeys(map(_solved, conditions)))
    for one in sorted(found, key=lambda one: -len(str(one))):
        others = (build.holds(other) for other in found if other != one)
        if not is_possible(system, *others, build.negate(build.holds(one))):
            found.remove(one)
    return found


def _solved(condition: Term) -> Term:
    is_exclusion = condition.op == "not" and not any(node.op in ("root", "abs") for node in walk(condition))
    if len(condition.names) != 1 or is_exclusion or build.PI in walk(condition):
        return condition
    here, letter = ANYWHERE.given(build.holds(condition)), min(condition.names)
    if not here.find():
        return condition
    allowed = value_of(all_values(here, build.name(letter))[0])
    ranges = allowed.args if isinstance(allowed, sympy.Union) else [allowed]
    if not all(isinstance(one, sympy.Interval) for one in ranges):
        return condition
    x = build.name(letter)
    return build.any_of(*(
        build.all_of(
            (build.lt if one.left_open else build.le)(term_of(one.start), x) if one.start.is_finite else build.TRUE,
            (build.lt if one.right_open else build.le)(x, term_of(one.end)) if one.end.is_finite else build.TRUE,
        )
        for one in ranges
    ))  # fmt: skip


def not_zero(term: Term) -> list[Term]:
    """Return a condition for each factor of a term that can be zero."""
    value = sympy.numer(sympy.together(expression(term)))
    if not value.is_polynomial():
        return [build.ne(term, 0)] if ANYWHERE.find(build.holds(build.eq(term, 0))) else []
    found = []
    for factor in (one for one, _ in sympy.factor_list(value)[1] if one.free_symbols):
        letter = min(factor.free_symbols, key=str)
        row = sympy.Poly(factor, letter).all_coeffs()
        if len(row) == 2 and row[0].is_number:
            found.append((sympy.default_sort_key(zero := -row[1] / row[0]), build.ne(term_of(letter), term_of(zero))))
        elif ANYWHERE.find(build.eq(term_of(factor), 0)):
            found.append((sympy.default_sort_key(factor), build.ne(term_of(factor), 0)))
    return [condition for _, condition in sorted(found, key=lambda pair: pair[0])]
