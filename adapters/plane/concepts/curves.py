"""Curves of any sort: their names, their graphs and equations, and the points that they pass through."""

from __future__ import annotations

from functools import partial

from reasoner._terms import Term, build
from reasoner.adapters.english.lexicon import Lexicon, Slot, Sorts
from reasoner.adapters.english.states import HAS, SAYS
from reasoner.adapters.english.things import Meaning, Several, Thing
from reasoner.adapters.english.tokens import Text, Token
from reasoner.adapters.english.trees import asked_of
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import (
    ANY_CURVE,
    CURVES,
    FUNCTION,
    Curve,
    Function,
    sort_named,
)
from reasoner.adapters.plane.root_sets import through

LEXICON = _L = Lexicon()


def _names(sort: str, token: Token, text: Text) -> bool:
    return sort_named(token, text) == sort


def _drawn(context: Context, sorts: Sorts | None = None) -> Curve:
    """Return the one curve in the picture."""
    sorts = sorts or context.wanted & ANY_CURVE or frozenset({"line", "function"})
    if context.picture is None or len(found := context.drawn(sorts)) != 1:
        raise context.error("cannot tell what is meant by", "missing_object")
    return found[0]


def _curve_named(context: Context, token: Token, sort: str) -> Curve:
    name = token.term.atom if token.term else token.text
    uses = [one for node in context.nodes if node.token.text == token.text for one in (node, *node.ancestors[:1])]
    is_only_shown = all(one.has("shown") or one.token.text == token.text for use in uses for one in use.descriptions)
    has_others = any(one.concept.test and one.token.text != token.text for one in context.nodes)
    if sort != "function" and context.picture and is_only_shown and not has_others:
        return context.kept(name, lambda: _drawn(context, frozenset({sort})))  # type: ignore[no-any-return]
    return (
        context.function(name)
        if sort == "function"
        else context.new_curve(sort, f"{sort} {name}" if name.isupper() else name)
    )


def is_new(context: Context) -> bool:
    """Return whether a noun brings in a curve of its own, being "a line" or "the line that ..."."""
    node = context.node
    asked = [one for group in asked_of(node) for one in group]
    described = [one for one in node.descriptions if one.role in (SAYS, HAS) and one not in asked]
    described = [one for one in described if not (one.has("shown", "many") or one.finite)]
    is_drawn = context.picture is not None and bool(context.plot.strokes.traces)
    others = [
        one
        for one in described
        if one.concept.role == "selector" and {"another", "other", "second", "new"} & {*one.words}
    ]
    others = [one for one in others if not is_drawn or node.lead.has("a") or one.words == ["another"]]
    described = [one for one in described if one.dependents or not is_drawn or one in others]
    context.used.update(others)
    is_fixed = node.lead.has("a") and any(
        part.many and part.written for one in node.filling(SAYS) for part in one.dependents
    )
    return (
        bool(described)
        or is_fixed
        or (
            node.lead.has("a")
            and not is_drawn
            and (context.picture is None or any(one.dependents for one in node.descriptions))
            and (not context.asking or bool(node.descriptions))
        )
    )


def _graph(context: Context, it: Meaning | None = None) -> Meaning:
    if it is None and context.node.many:
        return Several(list(context.all_curves(ANY_CURVE)))
    if it is None and context.picture and context.node.role == "it" and context.node.ancestors[0].has("moves"):
        return context.curve_meant(FUNCTION)
    if it is None and context.node.words == ["curve"] and context.speaks_of("line"):
        known = [
            one
            for one in context.curves_meant(frozenset({"function", "circle"}))
            if one.is_curved or (isinstance(one, Function) and not one.known_degree)
        ]
        return context.chosen(known) if known else context.function()
    if it is None:
        return context.curve_meant(
            context.wanted & ANY_CURVE or frozenset({"line", "function", "circle", "ellipse"}),
            is_pronoun=context.node.lead.has("its"),
        )
    curves = [context.as_curve(one) for one in context.things(it)]
    return curves[0] if len(curves) == 1 else Several(list(curves))


def _in_form(context: Context, it: Curve, other: Term) -> None:
    if (
        not context.stating
        or not (it.assign and it.assign(Thing("truth", other)))
        or (it.sort == "line" and other.args[0] != build.name("y"))
    ):
        raise context.error("cannot give the form that is asked for, in", "unsupported")
    it.written = False


for _sort in ("line", "circle", "ellipse", "function"):
    _L.literal(
        _sort + " line" * (_sort == "function"),
        partial(_names, _sort),
        partial(_curve_named, sort=_sort),
        traits="name",
    )
_L.thing(
    "the 'one' (shown|drawn|pictured|graphed|plotted|in (diagram|figure|picture|graph))",
    CURVES,
    _drawn,
    traits="written",
)
_L.thing("this 'one'", CURVES, _drawn, topic="line", traits="written")
_L.link("", "(part|piece|portion) of | [have|use] different scales")
_L.modifier("extended", "function line", lambda _, it: None)  # they have no ends, unlike a segment


_OF_CURVE = Slot(CURVES, "of for", whole=True)
_L.link("noun verb", "(figure|diagram|graph|sketch|image|picture) show~ (part|portion|section) of")
_L.thing("graph | curve | arc | plot | sketch", CURVES, _graph, it=_OF_CURVE, traits="vague same view", cost=0.3)
_L.thing("equation | formula | rule", CURVES, _graph, it=_OF_CURVE, traits="vague same view")
_L.thing("that of", "function", _graph, it=Slot("function", needed=True, whole=True), traits="same view", cost=0.3)
_L.thing("expression", CURVES, _graph, it=_OF_CURVE, traits="vague same view", cost=0.7)
_L.link("noun", "curve | zigzag | cross section")
_L.modifier(
    "[pass~|go~|goes|went|run~] (through|thru) | contain~ | include~ | join~ | connect~",
    CURVES,
    through,
    other=Slot("point", whole=True, needed=True),
    cost=0.2,
)
_L.modifier(
    "(in|of) form | form", "line function circle", _in_form, other=Slot("truth", "_ :", needed=True), traits="form"
)
