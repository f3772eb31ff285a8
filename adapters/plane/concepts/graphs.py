"""What only a drawn graph has: a colour, and breaks that can be seen."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from reasoner._runtime.deadline import clock_stopped
from reasoner._terms import Term, build
from reasoner.adapters.english.lexicon import Lexicon, Slot
from reasoner.adapters.english.things import Kind, Meaning, Thing, Values
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Function

if TYPE_CHECKING:
    from reasoner.adapters.plane.drawn_graphs import Graph

LEXICON = _L = Lexicon()
_OF = Slot("function", "of for in do", implied=True)


def _graph_that_looks(context: Context, look: str) -> Graph:
    if context.picture is None:
        raise context.error("a picture is needed for", "no_picture")
    with clock_stopped():
        from reasoner.adapters.plane.graph_facts import drawn_in
    return drawn_in(context, look)


def _looking(context: Context, look: str, it: Function | None = None, degree: int | None = None) -> Function:
    """Return the function whose graph looks so, which `it` is said to be."""
    if look not in _COLOURS and degree == 1 and (context.picture is None or context.node.descriptions):
        raise context.error("cannot tell what is meant by", "missing_object")
    graph = _graph_that_looks(context, look)
    known = next((one for one in context.functions if one.graph is graph), None)
    if graph.is_upright or (it and (known not in (None, it) or it.graph not in (None, graph))):
        raise context.error("cannot tell which function is meant by", "ambiguous")
    function = it or known or context.named_function(context.fresh(f"{look} curve"))
    function.graph = graph
    if degree is not None:
        function.state_degree(context, degree)
    if it is None and context.text.called:
        context.doubts.append(context.error("cannot tell which function is meant by", "ambiguous"))
    return function


def _mirror(context: Context, look: str) -> Thing:
    """Return the guide of a reflection, having seen that a line of this colour is drawn."""
    _graph_that_looks(context, look)
    return Thing("guide", build.word(""))


def _has_look(context: Context, it: Function, look: str) -> None:
    if not context.stating:
        raise context.error("cannot understand")
    _looking(context, look, it)


_COLOURS = "red orange brown yellow green blue purple pink black white gray"
for _look in (*_COLOURS.split(), "dashed", "solid"):
    _word = {
        "yellow": "(yellow|gold)",
        "green": "(green|teal)",
        "purple": "(purple|violet)",
        "dashed": "(dashed|dotted)",
    }.get(_look, _look)
    _is_colour = _look in _COLOURS
    for _noun, _degree in (("(graph|curve|function)", None), ("parabola", 2), ("[straight] line", 1)):
        _L.thing(
            f"{_word} {_noun} | {_noun} [shown|drawn|graphed|plotted] in {_word}",
            "line function" if _degree == 1 else "function",
            partial(_looking, look=_look, degree=_degree),
            # A "dashed line" may as well be a mirror, or one that the words give.
            cost=-0.5 if _is_colour else 1.25 if _degree == 1 else -2,
        )
    if _is_colour:
        _L.detail(f"{_word} [mirror] line", "guide", partial(_mirror, look=_look), topic="image", cost=-4.5)
    _L.modifier(
        f"{_word} (graph|curve|line|parabola|one)"
        + f" | [shown|drawn|graphed|plotted] in {_word} | {_word}" * _is_colour,
        "function",
        partial(_has_look, look=_look),
        traits="after",
        cost=-1,
    )


def _is_single(context: Context, it: Meaning) -> None:
    """Let a colour pass before one drawn shape. The noun itself is declined if the picture has several."""
    if context.picture is None or context.node.parent is None or context.node.parent.many:
        raise context.error("cannot understand")


_L.modifier(_COLOURS.replace(" ", "|"), "segment polygon circle", _is_single, traits="before shown whole")


def _continuous(context: Context, it: Function, at: Term | None = None, *, wanted: bool = True) -> Term:
    if context.picture is None or it.formula is not None:
        raise context.error("continuity is read only off a drawn graph, unlike", "unsupported")
    is_sought = any(one.has("wh") for one in context.node.ancestors) or context.mentions("where", "value", "values")
    places = [at] if at else [build.name(it.variable)] * is_sought
    if wanted and places and places[0].names:
        raise context.error("only where a graph is not continuous can be found, unlike", "unsupported")
    return it.of("continuous", *places) if wanted else build.negate(it.of("continuous", *places))


def _breaks(context: Context, it: Function) -> Kind:
    x = build.name(it.variable)
    kind = Kind(Values(context, "value", [Thing("number", x)]), True)
    return kind.where(lambda _: context.claim(_continuous(context, it, x, wanted=False)))


for _words, _wanted in (("continuous", True), ("discontinuous | not continuous", False)):
    _L.modifier(_words, "function", partial(_continuous, wanted=_wanted), at=Slot("number", "at"))
_L.feature("[point of] (discontinuity|discontinuities) | points of discontinuity", _OF, "number", _breaks)
_L.proviso(
    "dashed | dotted | broken | solid | bold | faint | thick | thin",
    "cannot tell which graph is meant by",
    lambda context: len(context.graphs or ()) > 1,
)
