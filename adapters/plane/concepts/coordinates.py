"""The names and the coordinates of points."""

from __future__ import annotations

from functools import partial

from reasoner._terms import Term
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Kind, Meaning, Several, Thing
from reasoner.adapters.english.tokens import Text, Token
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import ORIGIN, POINT, x_of, y_of
from reasoner.adapters.plane.moving import lettered
from reasoner.facts import Point

LEXICON = _L = Lexicon()


def _is_pair(term: Term | None) -> bool:
    return term is not None and term.op == "tuple" and [arg.sort for arg in term.args] == ["number"] * 2


def _is_placing(token: Token, _: Text) -> bool:
    term = token.term
    return (
        term is not None
        and term.op == "eq"
        and term.args[0].op == "name"
        and _is_pair(term.args[1])
        and term.args[0].atom not in "xy"
    )


def _is_letter(token: Token, text: Text) -> bool | float:
    """Return what it costs to take a letter for a point's name. One that a formula has beside x is seldom that."""
    formulas = (one.term.names for one in text.tokens if one.term and one.term.op == "eq")
    is_constant = token.text in text.unknowns and any({token.text, "x"} <= names for names in formulas)
    return len(token.labels) == 1 and token.text not in text.called and 0.3 * token.text.islower() + is_constant


def _place(context: Context, label: str, pair: Thing) -> bool:
    if pair.sort == "point" and _is_pair(pair.term):
        context.state(Point(label, *pair.term.args))
        context.placed.add(label)
    return pair.sort == "point" and _is_pair(pair.term)


def _letter(context: Context, token: Token) -> Thing:
    label = token.labels[0]
    return Thing("point", lettered(context, label), label=label, assign=partial(_place, context, label))


def _placing(context: Context, token: Token) -> Thing:
    assert token.term is not None
    label = token.term.args[0].atom.upper()
    _place(context, label, Thing("point", token.term.args[1]))
    return Thing("point", context.point(label), label=label)


def _coordinate(context: Context, axis: int, it: Term) -> Term:
    return (x_of, y_of)[axis](it)


def _lone_coordinate(context: Context, axis: int, it: Term) -> Term:
    """Return the "x" of a point, unless that letter is an unknown in some pair of coordinates."""
    pairs = (token.term for token in context.text.tokens if token.term and token.term.op == "tuple")
    is_set = any("x" in one.sorts and one.concept.test for one in context.phrases)  # "find y when x = 6"
    if not context.node.filling("it") and (is_set or any("xy"[axis] in pair.names for pair in pairs)):
        raise context.error("cannot understand")
    return _coordinate(context, axis, it)


def _position(context: Context, it: Meaning) -> Meaning:
    def seen(thing: Thing) -> Thing:
        return thing if thing.sort in ("point", "mark") else Thing("point", context.passed(thing, POINT))

    if isinstance(it, Kind) and it.domain.listed and (it.tests or "other" in it.marks) and not it.plural:
        return it.mapped(lambda one: Thing("point", one.term))
    return (
        it.mapped(seen) if isinstance(it, Kind) and not it.domain.listed else seen(it) if isinstance(it, Thing) else it
    )


_L.literal("point", lambda token, _: _is_pair(token.term), lambda _, token: token.term)
_L.literal(
    "point",
    _is_letter,
    _letter,
    traits="name",
)
_L.literal("point placing", _is_placing, _placing, traits="placing")
_L.thing("origin [o] ['(0,0)']", "point", lambda _: ORIGIN, traits="written")
_OF_POINT = Slot("point", "of for at where do", implied=True)
_L.feature(
    "x (coordinate|value|component|position) | abscissa | (first|horizontal) coordinate",
    _OF_POINT,
    "number",
    partial(_coordinate, axis=0),
    traits="view part",
)
_L.feature(
    "y (coordinate|value|component|position) | ordinate | (second|vertical) coordinate | height",
    _OF_POINT,
    "number",
    partial(_coordinate, axis=1),
    traits="view part",
)
_L.feature("[value of] x", _OF_POINT, "number", partial(_lone_coordinate, axis=0), traits="view", cost=0.9)
_L.feature("[value of] y", _OF_POINT, "number", partial(_lone_coordinate, axis=1), traits="view", cost=0.9)
_WHERE = "[x and y] coordinates | co ordinates | coordinate [pair] | position | location | abscissa and ordinate"
_L.feature(
    f"({_WHERE}) ['(x,y)']",
    Slot("point", "of for", whole=True, implied=True),
    "point",
    _position,
    traits="view coordinates",
)
_L.feature(
    "its ordered pair",
    Slot("point", "of", whole=True, implied=True),
    "point",
    _position,
    traits="view coordinates",
)
for _words, _means in (
    ("above x axis", "y_of(it)"),
    ("below x axis", "-y_of(it)"),
    ("[to] right of y axis", "x_of(it)"),
    ("[to] left of y axis", "-x_of(it)"),
):
    _L.feature(
        f"how (high|far|many units) ({_words})",
        Slot("point", "be do", needed=True),
        "number",
        _means,
        traits="asks",
        cost=-1.5,
    )
_L.feature("(sum|total) of [two|x and y] coordinates", _OF_POINT, "number", "x_of(it) + y_of(it)")
_L.feature("product of [two|x and y] coordinates", _OF_POINT, "number", "x_of(it) * y_of(it)")
_L.feature(
    "[both|two] [of] coordinates | x and y coordinates",
    _OF_POINT,
    "number",
    lambda _, it: Several([Thing("number", x_of(it)), Thing("number", y_of(it))]),
    cost=1.4,
    traits="many",
)
_L.link("", "coordinate | ordered pair | with their (positions|coordinates)")
