"""Formulas that are written out: the sorts that each may be of, and what it stands for."""

from __future__ import annotations

from functools import partial

from reasoner._terms import build
from reasoner._terms.function_notation import INVERSE
from reasoner._terms.term import walk
from reasoner.adapters.english.lexicon import Lexicon
from reasoner.adapters.english.things import Thing
from reasoner.adapters.english.tokens import Text, Token
from reasoner.adapters.plane.concepts.functions import with_inverses
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import (
    definition,
    is_bare_call,
    is_built_of_functions,
    plane_kind,
    polynomial_in,
    sort_named,
)

LEXICON = _L = Lexicon()


def _sorts_of(token: Token, text: Text) -> str:
    """Return the sorts of a formula that is no plain number, point or name of one."""
    term = token.term
    if term is not None and term.op == "name" and term.atom in text.called:
        return "name"
    if (
        term is None
        or term.op in ("number", "tuple")
        or (token.labels and token.text[0].isupper() and not text.unknowns & term.names)
    ):
        return ""
    if sort_named(token, text) == "function":
        return ""
    if term.sort == "number":
        is_power = (term.args[0] if term.op == "pow" else term) in (build.name("x"), build.name("t"))
        if is_bare_call(term):
            return "name"
        if term.op == "div" and polynomial_in(term.args[0]) and polynomial_in(term.args[1]):
            return "number division"
        is_function = polynomial_in(term) or is_built_of_functions(term, text)
        return "number power" if is_power else "number function" if is_function else "number"
    if term.op == "eq" and term.args[0].op == "name" and term.args[1].op == "tuple":
        return "" if token.text[0].isupper() or term.args[0].atom not in "xy" else "truth"
    sort, defined = plane_kind(term), definition(term)
    is_setting = term.op == "eq" and term.args[0].op == "name" and term.args[1].sort == "number" and not defined
    if is_setting and term.args[0].atom not in term.args[1].names and (sort or not term.args[1].names):
        return "truth number x line" if term.args[0].atom in "xy" else "truth number"
    if defined:
        return "truth function line" if sort or defined[0] else "truth function"
    return f"truth {sort}" if sort and not polynomial_in(term) else "truth function" if polynomial_in(term) else "truth"


def _is_of(sorts: str, token: Token, text: Text) -> bool:
    if token not in text.sorts:
        text.sorts[token] = _sorts_of(token, text)
    return text.sorts[token] == sorts


def _formula(context: Context, token: Token) -> Thing:
    term = token.term
    assert term is not None
    if any(str(node.atom).endswith(INVERSE) for node in walk(term)):
        return with_inverses(context, term)
    if context.node.has("name"):
        function = context.function(term.atom)
        function.variable = term.args[0].atom if term.args and term.args[0].atom in "xtsuqzn" else function.variable
        return function if not term.args or term.args[0].atom == function.variable else Thing("number", term)
    if term.sort != "truth":
        return Thing("number", term)
    if (defined := definition(term)) and defined[0] and not (context.node.parent or context.node).has("form"):
        return context.as_curve(Thing("truth", term))
    if "number" not in context.node.concept.sorts:
        return Thing("truth", term)
    name, value = term.args
    return Thing("truth", term, views={"number": value} | ({name.atom: value} if name.atom in "xy" else {}))


for _sorts in (
    "number", "number power", "number function", "number division", "truth", "truth number", "truth number x line",
    "truth function", "truth function line", "truth line", "truth circle", "truth ellipse",
):  # fmt: skip
    _L.literal(_sorts, partial(_is_of, _sorts), _formula)
_L.literal("function line number", partial(_is_of, "name"), _formula, traits="name")
