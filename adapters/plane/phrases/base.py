"""The plane's grammar: how its tables are written, which words may be passed over, and what single tokens can be."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeVar

from reasoner._terms import Term, build
from reasoner._terms.grammar import parse
from reasoner.adapters.english.grammar import Action, Grammar
from reasoner.adapters.english.numbers import ORDINALS
from reasoner.adapters.english.tokens import Token, labels_in
from reasoner.adapters.plane.curves import Curve

_A = TypeVar("_A", bound=Action)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PICTURES = words("graph figure diagram image picture plot visual grid plane drawing sketch illustration chart window")
SEEN = words("shown displayed drawn pictured graphed plotted marked labeled lettered indicated depicted illustrated")
# These never change what is asked. A negation, a number or a comparison must never be listed here.
_PASSED_OVER = SEEN | words(
    """the a an this these those its their given following provided visible also please exact exactly now then both
    straight just candidate reference infinite extended numeric numerical correct corresponding respective actual
    precise precisely directly highlighted known specified required desired requested appropriate matching best
    outlined dashed dotted solid carefully simply own whole entire full overall , : ( ) [ ]"""
) | {"\n"}  # fmt: skip
_FILLERS = words(
    "of for at in on with as is are be that which would should could can will must do does has have it itself"
    " themselves there point value integer only so"
)
_PICTURE_ADJECTIVES = SEEN | words(
    "the a this given following above accompanying printed coordinate cartesian rectangular standard xy x y same visibl"
    "e"
)
_AFTER_A_PLACE = words(". , ? : are is to and shows show has with that find what which") | {"\n"}


def _skips(tokens: list[Token], at: int) -> int:
    """A harmless word, or a phrase such as "in the figure"."""
    word = tokens[at].word
    if word in _PASSED_OVER:
        return 1
    ahead = [token.word for token in tokens[at + 1 : at + 8]] + ["."] * 2
    if word in ("above", "below", "here"):
        return int(ahead[0] in _AFTER_A_PLACE)
    if word == "as":
        return 2 * (ahead[0] in SEEN)
    if word in ("in", "on", "from", "against", "within"):
        head = next(index for index, one in enumerate(ahead) if one not in _PICTURE_ADJECTIVES)
        if ahead[head : head + 2] in (["graph", "paper"], ["graph", "window"], ["grid", "paper"]):
            return head + 3
        if ahead[head] in PICTURES or (ahead[head] in ("system", "axes") and ahead[head - 1] == "coordinate"):
            return (head + 2) * (ahead[head + 1] != "of")
    return 0


GRAMMAR = Grammar(_skips, _FILLERS)
define, terminal = GRAMMAR.define, GRAMMAR.terminal


def _filled(formula: str) -> Action:
    def action(_: object, **slots: Term | Curve) -> Term:
        terms = {name: slot.term if isinstance(slot, Curve) else slot for name, slot in slots.items()}
        return build.substitute(parse(formula), terms)

    return action


def rule(category: str, *patterns: str, cost: float = 0) -> Callable[[_A], _A]:
    def add(action: _A) -> _A:
        for pattern in patterns:
            GRAMMAR.add(category, pattern, action, cost)
        return action

    return add


def rules(category: str, *table: tuple[str, Action | str | None] | tuple[str, Action | str | None, float]) -> None:
    """Each row is a pattern, an action and perhaps an extra cost. The action may be a formula over the slots."""
    for row in table:
        action = _filled(row[1]) if isinstance(row[1], str) else row[1] or (lambda _, **slots: None)
        GRAMMAR.add(category, row[0], action, *row[2:])


def meanings(category: str, table: dict[str, Any]) -> None:
    """Patterns that each stand for a constant."""
    for pattern, value in table.items():
        GRAMMAR.add(category, pattern, lambda _, value=value: value, -1)


def itself(_: object, **slots: Any) -> Any:
    """The action of a rule that only wraps its one slot."""
    return next(iter(slots.values()))


def _term(test: Callable[[Term], object]) -> Callable[[Token], Term | None]:
    return lambda token: token.term if token.term is not None and test(token.term) else None


def _letters(count: Callable[[int], bool]) -> Callable[[Token], list[str] | None]:
    def read(token: Token) -> list[str] | None:
        found = labels_in(token.text)
        return found if count(len(found)) and (len(found) > 1 or token.term is not None) else None

    return read


def _is_label(term: Term) -> bool:
    return term.op == "name" and bool(labels_in(term.atom))


def _count(token: Token) -> int | None:
    whole = token.term is not None and token.term.op == "number" and token.term.atom.denominator == 1
    return int(token.term.atom) if token.term is not None and whole and token.term.atom >= 0 else None


def _ordinal(token: Token) -> int | None:
    if digits := re.fullmatch(r"(\d+)(?:st|nd|rd|th)", token.word):
        return int(digits[1])
    return ORDINALS.index(token.word) + 1 if token.word in ORDINALS else None


def _setting(token: Token) -> tuple[str, Term] | None:
    if token.term is None or token.term.op != "eq":
        return None
    name, value = token.term.args
    return (name.atom, value) if name.op == "name" and value.sort == "number" and name.atom not in value.names else None


def _call(token: Token) -> str | None:
    term = token.term
    return term.atom if term is not None and term.op == "call" and [arg.op for arg in term.args] == ["name"] else None


terminal("formula", _term(lambda term: True))
terminal("expression", _term(lambda term: term.sort == "number" and not _is_label(term)))
terminal("number", _term(lambda term: term.sort == "number" and not term.names and not term.op.startswith("call")))
terminal("pair", _term(lambda term: term.op == "tuple" and [arg.sort for arg in term.args] == ["number"] * 2))
terminal("equation", _term(lambda term: term.sort == "truth"))
terminal("count", _count)
terminal("ordinal", _ordinal)
terminal("setting", _setting)
terminal("call", _call)
terminal("letter", lambda token: token.text if token.term and re.fullmatch(r"[a-z]\d?", token.text) else None)
terminal("label", lambda token: token.term.atom if token.term and _is_label(token.term) else None)
terminal("two_labels", _letters(lambda count: count == 2))
terminal("many_labels", _letters(lambda count: count > 2))

define("of", "[(of|for|on) {curve}]")
define("picture", f"[coordinate] ({'|'.join(sorted(PICTURES))}|graph paper|coordinate system)")
define("seen", "|".join(sorted(SEEN)))
define("graph_is_seen", "whose graph (is (<seen>|given|provided)|appears|follows)")
define(
    "shows", "shows?|displays?|depicts?|contains|illustrates|represents|presents|gives|has|includes|is of|is that of"
)
define("is", "is|are|be|was|were|equals?|[is] equal to|'='|will be|would be|must be")
define("units", "[square|grid|coordinate|square grid] (units?|squares?|spaces?|steps?)")
define(
    "ask",
    "find|determine|compute|calculate|evaluate|give|state|write [down|out]|name|identify|report|list|read [off|out]"
    "|what (is|are|s|was|were)|work out|figure out|construct|estimate|approximate|obtain|express|tell (me|us)|provide"
    "|derive|locate|get|measure|finding|solve for|enter|specify|return|deduce",
)
