"""Makes one formula of a function's definition and its domain, or its several pieces."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

import attrs

from reasoner._terms import Term, build

if TYPE_CHECKING:
    from reasoner.adapters.english.tokens import Token

_BEFORE_A_CONDITION = re.compile(
    r"(?:, |\( )?(?:(?:defined |only )?(?:for (?:all )?|if |when |where |whenever |with )"
    r"|(?:on|over|in|with|restricted to|has|having) (?:the )?(?:restricted )?(?:domain |interval |)(?:of )?|)"
)
_BETWEEN_PIECES = re.compile(r"(?:\) )?(?:[,;] )?(?:and |but )?")
_LONGEST_LINK = 6
# With one of these, `y = ...` is a function too, and not only a curve.
_OF_FUNCTIONS = frozenset({"domain", "range", "inverse"})


def in_interval(token: Token, x: Term) -> Term:
    """Return the condition that `x` is in an interval that is written as a pair, such as `[0, ∞)`."""
    assert token.term is not None
    low, high = token.term.args
    above = (build.le if token.text[0] == "[" else build.lt)(low, x)
    below = (build.le if token.text[-1] == "]" else build.lt)(x, high)
    return build.all_of(*(one for one in (above, below) if "∞" not in one.names))


def with_memberships(tokens: list[Token]) -> list[Token]:
    """Return the tokens with `x ∈ [1, 2)` and `n ∈ ℤ` as conditions, and `x ∈ ℝ` as `x`."""
    found: list[Token] = []
    for token in tokens:
        found.append(token)
        if len(found) < 3 or found[-2].word != "∈" or (x := found[-3].term) is None or x.op != "name":
            continue
        is_interval = token.term is not None and token.term.op == "tuple" and len(token.term.args) == 2
        if term := in_interval(token, x) if is_interval else {"ℝ": x, "ℤ": build.is_integer(x)}.get(token.word):
            found[-3:] = [attrs.evolve(found[-3], term=term, span=(found[-3].span[0], token.span[1]))]
    return found


def with_sought_letters(tokens: list[Token]) -> list[Token]:
    """Return the tokens with "find a > 0" as "find a where a > 0"."""
    found = tokens[:1]
    for before, token in pairwise(tokens):
        term, letter = token.term, token.text[:1]
        is_limit = term is not None and term.sort == "truth" and term.op != "eq" and term.names == {letter}
        if is_limit and before.word in ("all", "find") and not re.match(r".\s*[-+*/^(]", token.text):
            found += [
                attrs.evolve(token, text=letter, word=letter, term=build.name(letter)),
                attrs.evolve(before, word="where"),
            ]
        found.append(token)
    return found


def with_domains(tokens: list[Token]) -> list[Token]:
    """Return the tokens with `f(x) = x^2 for x >= 0`, and any further pieces, as one."""
    words, found, at = {token.word for token in tokens}, [], 0
    while at < len(tokens):
        token, term = tokens[at], tokens[at].term
        at += 1
        x = _variable(term.args[0], words) if term and term.op == "eq" else None
        pieces, formula, end = [], term and term.args[1:] and term.args[1], at
        while x and term and formula and (limit := _condition(tokens, end, x, words)):
            pieces.append((limit[0], formula))
            at = limit[1]
            formula, end = _next_piece(tokens, at, term.args[0])
        if term and pieces and any(x and x.names <= formula.names for _, formula in pieces) | (len(pieces) > 1):
            whole = build.undefined()
            for condition, formula in reversed(pieces):
                whole = build.ite(condition, formula, whole)
            span = token.span[0], tokens[at - 1].span[1]
            token = attrs.evolve(token, term=build.eq(term.args[0], whole), span=span)
        elif pieces:
            at = tokens.index(token) + 1
        found.append(token)
    return found


def _variable(left: Term, words: set[str]) -> Term | None:
    if left.op == "call" and [arg.op for arg in left.args] == ["name"]:
        return left.args[0]
    return build.name("x") if left == build.name("y") and words & _OF_FUNCTIONS else None


def _next_formula(tokens: list[Token], start: int) -> tuple[str, int] | None:
    """Return the words up to the next formula, and its place."""
    places = range(start, min(start + _LONGEST_LINK, len(tokens)))
    at = next((at for at in places if tokens[at].term is not None), None)
    return None if at is None else ("".join(f"{one.word} " for one in tokens[start:at]), at)


def _condition(tokens: list[Token], start: int, x: Term, words: set[str]) -> tuple[Term, int] | None:
    """Return the limit on `x` that comes next, and where it ends."""
    link, at = _next_formula(tokens, start) or ("?", 0)
    term = tokens[at].term
    if term is None or not _BEFORE_A_CONDITION.fullmatch(link):
        return None
    end = at + 1 + ("(" in link and [one.word for one in tokens[at + 1 : at + 2]] == [")"])
    if term.op == "tuple" and len(term.args) == 2 and term.names <= {"∞"} and words.isdisjoint(("rate", "slope")):
        is_interval = (
            "[" in tokens[at].text or "]" in tokens[at].text or term.names or re.search("domain|interval", link)
        )
        return (in_interval(tokens[at], x), end) if is_interval else None
    is_limit = term.op in ("lt", "le", "not", "and") and term.names == x.names and "(" not in str(term)
    return (term, end) if is_limit and words.isdisjoint(("rate",)) else None


def _next_piece(tokens: list[Token], start: int, left: Term) -> tuple[Term | None, int]:
    link, at = _next_formula(tokens, start) or ("?", 0)
    term = tokens[at].term
    if term is None or not _BETWEEN_PIECES.fullmatch(link):
        return None, at
    return term.args[1] if term.op == "eq" and term.args[0] == left else term if term.sort == "number" else None, at + 1
