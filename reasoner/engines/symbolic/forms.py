"""Proposes the forms of an expression or an equation, with sympy. Nothing here is trusted until it is proven."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import sympy
from sympy import Add, Mul, Pow, Rational, S, Symbol

from reasoner._runtime import GaveUp
from reasoner._terms import Term, as_term, build
from reasoner.engines.symbolic.proofs import IMAGINARY


def expression(term: Term, signs: Mapping[str, str] | None = None, *, whole_roots: bool = False) -> Any:
    """Return a term in sympy. `signs` says of some letters that they are "positive", "negative" or "real"."""
    if term.op == "number":
        return Rational(term.atom.numerator, term.atom.denominator)
    if term.op == "name":
        known = {signs[term.atom]: True} if signs and term.atom in signs else {}
        return sympy.I if term.atom == IMAGINARY else Symbol(term.atom, **known)
    if term.op == "pi":
        return sympy.pi
    if term.op not in ("add", "mul", "div", "pow", "root", "abs", "algebraic") or term.operator.sympy is None:
        raise GaveUp(f"{term} cannot be rewritten")
    parts = [expression(arg, signs, whole_roots=whole_roots) for arg in term.args]
    if term.op == "root" and parts[0].free_symbols and whole_roots:
        return Pow(
            min(sympy.factor_terms(sympy.cancel(parts[0])), parts[0], key=_size), Rational(1, term.atom), evaluate=False
        )
    if term.op == "mul" and whole_roots and parts[0] == -1 and len(parts) == 2 and _is_radical(parts[1]):
        return Mul(*parts, evaluate=False)
    if term.op == "root" and parts[0].free_symbols and parts[0].has(Add):
        parts[0] = sympy.factor(parts[0])
    return term.operator.sympy(*parts, *term.atoms)


def term_of(value: Any) -> Term:
    """Return a proposed formula as a term, or give up if it is none."""
    if value.has(S.NaN, S.ComplexInfinity) or any(
        not isinstance(one, sympy.Abs) for one in value.atoms(sympy.Function)
    ):
        raise GaveUp("the answer cannot be written with roots and fractions")
    return as_term(value.xreplace({sympy.I: Symbol(IMAGINARY)}) if value.has(sympy.I) else value)


def _is_radical(factor: Any) -> bool:
    return bool(factor.is_Pow and not factor.exp.is_Integer)


def _size(value: Any) -> int:
    return sum(node.is_Atom for node in sympy.preorder_traversal(value))


def _in_roots(value: Any, work: Callable[[Any], Any]) -> Any:
    """Do some work that is meant for ratios of polynomials, with a letter for the root of each letter or sum."""
    degrees: dict[Any, int] = {}
    for power in filter(_is_radical, value.atoms(Pow)):
        if power.base.free_symbols:
            degrees[power.base] = math.lcm(degrees.get(power.base, 1), power.exp.q)
    if not degrees:
        return work(value)
    roots = {base: sympy.Dummy(positive=True) for base in degrees}
    powers = {
        one: roots[one.base] ** (one.exp * degrees[one.base])
        for one in value.atoms(Pow)
        if _is_radical(one) and one.base in roots
    }
    powers |= {base: root ** degrees[base] for base, root in roots.items() if base.is_Symbol}
    top, bottom = sympy.fraction(sympy.together(value.xreplace(powers)))
    for base, root in roots.items():
        if not base.is_Symbol and top.is_Add | top.is_Mul and top.as_independent(root)[1].has(Add):
            top = sympy.rem(top, root ** degrees[base] - base.xreplace(powers), root)
    return work(top / bottom).xreplace({root: base ** Rational(1, degrees[base]) for base, root in roots.items()})


def _reduced(value: Any) -> Any:
    """A polynomial is multiplied out, and a fraction is cancelled, and factored if that is no longer."""
    if value.is_polynomial():
        return sympy.expand(value)
    top, bottom = sympy.fraction(cancelled := sympy.cancel(sympy.together(value)))
    if not bottom.free_symbols:
        return sympy.expand(top * sympy.radsimp(1 / bottom))
    return min(sympy.factor(cancelled), top / bottom, key=_size) if top.is_Add or bottom.is_Add else cancelled


def _simplified(value: Any) -> Any:
    if value.has(sympy.I):
        return sympy.expand(sympy.expand_complex(value) if not value.free_symbols else sympy.radsimp(value))
    if not value.free_symbols:
        return value if value.is_Atom else sympy.expand(sympy.radsimp(sympy.sqrtdenest(value)))
    return _in_roots(value, _reduced)


def _rationalized(value: Any) -> Any:
    top, bottom = sympy.fraction(sympy.together(_simplified(value)))
    if any(map(_is_radical, bottom.atoms(Pow))) and bottom.has(Add):
        top, bottom = sympy.fraction(sympy.radsimp(top / bottom))
        return Mul(sympy.expand(top), Pow(sympy.expand(bottom), -1), evaluate=False) if bottom.is_Add else top / bottom
    return top / bottom


def _fraction(value: Any) -> Any:
    top, bottom = sympy.fraction(sympy.together(simple := _simplified(value)))
    return (
        Mul(1 / bottom, sympy.expand(top), evaluate=False)
        if bottom.is_Integer and simple.is_Add and bottom != 1
        else simple
    )


def _common_factor(value: Any) -> Any:
    pulled = sympy.factor_terms(value)
    return sympy.factor(value) if pulled.is_Add else pulled


def _divided(value: Any) -> Any:
    top, bottom = sympy.fraction(sympy.cancel(value))
    if not (top.is_polynomial() and bottom.is_polynomial()):
        return _simplified(value)
    if not bottom.is_Add:
        return sympy.expand(top / bottom)
    quotient, remainder = sympy.div(top, bottom)
    content, rest = remainder.as_content_primitive()
    return Add(*Add.make_args(quotient), Mul(content, rest, 1 / bottom))


def _square(value: Any, letter: Any) -> tuple[Any, Any]:
    """Return a quadratic in the letter as a multiple of a square, and the rest."""
    if not value.is_polynomial(letter) or len(row := sympy.Poly(value, letter).all_coeffs()) != 3:
        raise GaveUp(f"only a quadratic has a vertex form, and {value} is none")
    a, b, c = row
    return a * (letter + b / (2 * a)) ** 2, sympy.expand(c - b**2 / (4 * a))


def _vertex(value: Any) -> Any:
    value = sympy.expand(value)
    letters = sorted(value.free_symbols, key=lambda one: (one.name != "x", -sympy.degree(value, one), one.name))
    return Add(*_square(value, letters[0] if letters else Symbol("x")))


def _polynomial(value: Any) -> Any:
    value = _simplified(value)
    if not value.is_polynomial():
        raise GaveUp(f"{value} is not a polynomial")
    return value


FORMS: dict[str, Callable[[Any], Any]] = {
    "simplified": _simplified, "exponents": _simplified, "rationalized": _rationalized, "fraction": _fraction,
    "expanded": lambda value: _in_roots(value, sympy.expand) if value.free_symbols else _simplified(value),
    "factored": lambda value: _in_roots(value, sympy.factor), "common factor": _common_factor, "divided": _divided,
    "vertex": _vertex, "standard": _polynomial, "general": _polynomial,
}  # fmt: skip


def written(value: Any, form: str) -> Any:
    """Return a value in letters with no signs, and with each term's radicals gathered, as books write them."""
    if value.is_Symbol:
        return Symbol(value.name)
    if not value.args or not value.free_symbols:
        return value
    radicals = [factor for factor in Mul.make_args(value) if _is_radical(factor)]
    if form == "exponents" or not any(one.free_symbols for one in radicals):
        parts = [written(arg, form) for arg in value.args]
        return (
            value
            if all(new is old for new, old in zip(parts, value.args, strict=True))
            else value.func(*parts, evaluate=False)
        )
    outside, inside = [factor for factor in Mul.make_args(value) if factor not in radicals], dict[Any, list[Any]]()
    for base, exponent in (one.args for one in radicals):
        whole = exponent // 1 if exponent > 0 or form == "rationalized" else -(-exponent // 1)
        outside.append(base**whole)
        inside.setdefault(sympy.sign(exponent - whole) / exponent.q, []).append(base ** abs((exponent - whole).p))
    roots = (Pow(written(Mul(*bases), form), exponent, evaluate=False) for exponent, bases in inside.items())
    factors = [one for one in Mul.make_args(written(Mul(*outside), form)) if one != 1]
    return Mul(*factors, *roots, evaluate=False)


def equation_in(difference: Any, form: str) -> Any:
    """Return the equation `difference = 0` in a form. A function of x is given by its right-hand side."""
    x, y = Symbol("x"), Symbol("y")
    difference = sympy.expand(difference)
    if not difference.is_polynomial(x, y):
        raise GaveUp(f"only the equation of a line, a parabola or a circle has a {form} form")
    polynomial = sympy.Poly(difference, x, y)
    is_line, height = polynomial.total_degree() == 1, sympy.Poly(difference, y).all_coeffs()
    is_function = len(height) == 2 and not height[0].has(x)
    if form == "general" and is_function and not is_line:
        form = "expanded"
    if form in ("standard", "general") and (
        is_line or form == "general" or not difference.has(x) or not difference.has(y)
    ):
        whole = sympy.expand(
            difference.as_content_primitive()[1] * sympy.sign(polynomial.LC() if polynomial.LC().is_number else 1)
        )
        constant = whole.as_independent(x, y, as_Add=True)[0] if form == "standard" and is_line else 0
        return sympy.Eq(whole - constant, -constant, evaluate=False)
    if form == "slope-intercept" and is_line:
        return (
            sympy.Eq(y, sympy.expand(-height[1] / height[0]))
            if is_function
            else sympy.Eq(x, sympy.solve(difference, x)[0])
        )
    if is_function and form not in ("standard", "slope-intercept"):
        return FORMS[form](-height[1] / height[0])
    scale = polynomial.coeff_monomial(x**2)
    if (
        form in ("standard", "vertex")
        and scale != 0
        and scale == polynomial.coeff_monomial(y**2)
        and polynomial.total_degree() == 2
    ):
        across, rest = _square(sympy.expand(difference / scale), x)
        up, rest = _square(rest, y)
        if not across.has(y):
            return sympy.Eq(across + up, -rest, evaluate=False)
    raise GaveUp(f"this equation has no {form} form that books agree on")


def difference_of(equation: Any) -> Term:
    """Return what an answer of `equation_in` says is zero."""
    if isinstance(equation, sympy.Eq):
        return term_of(equation.lhs) - term_of(equation.rhs)
    return build.name("y") - term_of(equation)
