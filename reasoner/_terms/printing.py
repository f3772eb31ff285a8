"""The ways in which operators are written, as text that the grammar reads back."""

import json
import re
from collections.abc import Callable

from reasoner._terms.notation import KEYWORDS, NAME
from reasoner._terms.term import VARIABLE_OPS, Term

# Text, and how tightly it binds.
Printed = tuple[str, int]

_OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _POWER, _ATOM = range(8)
_PLAIN_NAME = re.compile(NAME, re.ASCII)


def _inner(term: Term, level: int) -> str:
    text, own = term.operator.text(term)
    return text if own >= level else f"({text})"


def _listed(terms: tuple[Term, ...]) -> str:
    return ", ".join(map(str, terms))


def as_leaf(term: Term) -> Printed:
    if term.op == "number":
        return str(term.atom), _ATOM if term.atom.denominator == 1 and term.atom >= 0 else _PRODUCT
    if term.op in VARIABLE_OPS:
        return (
            term.atom if _PLAIN_NAME.fullmatch(term.atom) and term.atom not in KEYWORDS else f"`{term.atom}`"
        ), _ATOM
    if term.op in ("word", "symbol"):
        text = json.dumps(term.atom, ensure_ascii=False)
        return (text if term.op == "word" else f"symbol({text})"), _ATOM
    return (str(term.atom).lower() if term.op == "truth" else term.op), _ATOM


def as_call(term: Term) -> Printed:
    head = {"record": term.atom, "tuple": ""}.get(term.op, term.operator.called or term.op)
    return f"{head}({_listed(term.args)})", _ATOM


def as_unresolved(term: Term) -> Printed:
    if term.op == "call":
        return f"{term.atom}({_listed(term.args)})", _POWER
    return f"{term.atom}({_listed(term.args[:-1])})^{_inner(term.args[-1], _ATOM)}", _POWER


def as_junction(term: Term) -> Printed:
    level = _OR if term.op == "or" else _AND
    return f" {term.op} ".join(_inner(arg, level + 1) for arg in term.args), level


def as_negation(term: Term) -> Printed:
    if term.args[0].op == "eq":
        return " != ".join(_inner(side, _SUM) for side in term.args[0].args), _COMPARE
    return f"not {_inner(term.args[0], _NOT)}", _NOT


def as_comparison(sign: str, turned_sign: str) -> Callable[[Term], Printed]:
    def printed(term: Term) -> Printed:
        left, right = (_inner(side, _SUM) for side in term.args)
        turned = sign != turned_sign and term.args[0].op == "number"
        return f"{right} {turned_sign} {left}" if turned else f"{left} {sign} {right}", _COMPARE

    return printed


def as_sum(term: Term) -> Printed:
    first, *rest = (_inner(arg, _PRODUCT) for arg in term.args)
    return first + "".join(f" - {part[1:]}" if part[0] == "-" else f" + {part}" for part in rest), _SUM


def as_product(term: Term) -> Printed:
    factors = [_inner(term.args[0], _PRODUCT), *(_inner(arg, _POWER) for arg in term.args[1:])]
    return ("-" + "*".join(factors[1:]) if factors[0] == "-1" else "*".join(factors)), _PRODUCT


def as_quotient(term: Term) -> Printed:
    return f"{_inner(term.args[0], _PRODUCT)}/{_inner(term.args[1], _POWER)}", _PRODUCT


def as_power(term: Term) -> Printed:
    return f"{_inner(term.args[0], _ATOM)}^{term.atom}", _POWER


def as_root(term: Term) -> Printed:
    return f"sqrt({term.args[0]})" if term.atom == 2 else f"root({term.args[0]}, {term.atom})", _ATOM


def as_algebraic(term: Term) -> Printed:
    coefficients, low, high = term.atom
    return f"algebraic({', '.join(map(str, (low, high, *coefficients)))})", _ATOM
