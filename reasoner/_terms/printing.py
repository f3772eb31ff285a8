"""Terms as text that the grammar reads back."""

from __future__ import annotations

import json
import re

from reasoner._terms import Term
from reasoner._terms.grammar import KEYWORDS, NAME
from reasoner._terms.term import VARIABLE_OPS

_OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _POWER, _ATOM = range(8)
_COMPARISONS = {"eq": ("=", "="), "le": ("<=", ">="), "lt": ("<", ">")}
_PLAIN_NAME = re.compile(NAME)


def text_of(term: Term) -> str:
    return _printed(term)[0]


def _inner(term: Term, level: int) -> str:
    text, own = _printed(term)
    return text if own >= level else f"({text})"


def _listed(terms: tuple[Term, ...]) -> str:
    return ", ".join(map(text_of, terms))


def _printed(term: Term) -> tuple[str, int]:
    """The text, and how tightly it binds."""
    op, args = term.op, term.args
    if not args:
        return _leaf(term)
    if op in ("or", "and"):
        level = _OR if op == "or" else _AND
        return f" {op} ".join(_inner(arg, level + 1) for arg in args), level
    if op == "not":
        if args[0].op == "eq":
            return " != ".join(_inner(side, _SUM) for side in args[0].args), _COMPARE
        return f"not {_inner(args[0], _NOT)}", _NOT
    if op in _COMPARISONS:
        turned = op != "eq" and args[0].op == "number"
        left, right = reversed(args) if turned else args
        return f"{_inner(left, _SUM)} {_COMPARISONS[op][turned]} {_inner(right, _SUM)}", _COMPARE
    if op == "add":
        first, *rest = (_inner(arg, _PRODUCT) for arg in args)
        return first + "".join(f" - {part[1:]}" if part[0] == "-" else f" + {part}" for part in rest), _SUM
    if op == "mul":
        factors = [_inner(args[0], _PRODUCT), *(_inner(arg, _POWER) for arg in args[1:])]
        return ("-" + "*".join(factors[1:]) if factors[0] == "-1" else "*".join(factors)), _PRODUCT
    if op == "div":
        return f"{_inner(args[0], _PRODUCT)}/{_inner(args[1], _POWER)}", _PRODUCT
    if op == "pow":
        return f"{_inner(args[0], _ATOM)}^{term.atom}", _POWER
    if op == "root":
        return (f"sqrt({_listed(args)})" if term.atom == 2 else f"root({_listed(args)}, {term.atom})"), _ATOM
    if op == "call_power":
        return f"{term.atom}({_listed(args[:-1])})^{_inner(args[-1], _ATOM)}", _POWER
    head = {"call": term.atom, "record": term.atom, "tuple": "", "ite": "if"}.get(op, op)
    return f"{head}({_listed(args)})", _POWER if op == "call" else _ATOM


def _leaf(term: Term) -> tuple[str, int]:
    if term.op == "number":
        return str(term.atom), _ATOM if term.atom.denominator == 1 and term.atom >= 0 else _PRODUCT
    if term.op in VARIABLE_OPS:
        plain = _PLAIN_NAME.fullmatch(term.atom) and term.atom not in KEYWORDS and term.atom.isascii()
        return (term.atom if plain else f"`{term.atom}`"), _ATOM
    if term.op in ("word", "symbol"):
        text = json.dumps(term.atom, ensure_ascii=False)
        return (text if term.op == "word" else f"symbol({text})"), _ATOM
    if term.op == "algebraic":
        coefficients, low, high = term.atom
        return f"algebraic({', '.join(map(str, (low, high, *coefficients)))})", _ATOM
    return (str(term.atom).lower() if term.op == "truth" else term.op), _ATOM
