"""Declines a question that reaches where a drawn graph may have no value: at a possible hole, or past its ink."""

from __future__ import annotations

import math
from collections.abc import Iterator

from reasoner._runtime.errors import Box, ImageError
from reasoner._terms import Term, build
from reasoner._terms.term import walk
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Function
from reasoner.adapters.plane.drawn_graphs import Graph
from reasoner.adapters.plane.graph_formulas import CONTINUOUS
from reasoner.adapters.plane.graph_ink import missed_circles
from reasoner.adapters.plane.graph_pieces import is_broken, runs_on
from reasoner.facts import Feature, Relation
from reasoner.facts.polynomials import formulas_in

# Of the graph's size: how far past its ink a value still counts as drawn.
_INK_REACH = 0.06
# Of a mark's width: how near the graph must pass to its middle.
_ON_GRAPH = 0.7
_LINE_WORDS = ("line", "lines", "linear", "straight", "polynomial")


def is_told(context: Context, function: Function) -> bool:
    """Return whether the words say that it is a polynomial, or give its formula."""
    return bool(
        function.known_degree is not None
        or function.formula
        or function.is_least
        or function.roots
        or context.mentions("polynomial")
    )


def uses(context: Context) -> list[Term]:
    """Return every part of every formula in the facts and queries."""
    return list(walk(*(term for fact in (*context.facts, *context.queries) for term in formulas_in(fact))))


def is_tested(context: Context, function: Function) -> bool:
    """Return whether it is asked if the function is defined, or continuous."""
    tests = [node for node in uses(context) if node.op == "call" and node.atom in ("defined", CONTINUOUS)]
    return any(node.atom == function.name for node in walk(*tests))


def has_feature_asked(context: Context, function: Function) -> bool:
    """Return whether its domain, range or rise is asked for."""
    features = [one.function for one in context.queries if isinstance(one, Feature)]
    return any(node.atom == function.name for node in walk(*features))


def _arguments(context: Context, function: Function) -> list[Term]:
    """What the function is applied to, but for the two points that only name it as a line."""
    nodes = uses(context)
    naming = set(walk(*(node for node in nodes if node.op == "call" and node.atom == "line")))
    asked = {getattr(query, "quantity", None) for query in context.queries}
    calls = (node for node in nodes if node.op == "call" and node.atom == function.name)
    return [node.args[0] for node in calls if node not in naming or node in asked]


def _possible_holes(context: Context, function: Function, graph: Graph, *, is_read: bool) -> Iterator[Box]:
    """Open circles on the graph that are not read as holes. A polynomial has none, so its circles only mark points."""
    told = is_told(context, function)
    if told and (function.roots or function.is_explicit or context.mentions("polynomial")):
        return
    for ring in graph.plot.markers if not is_read else ():
        if ring.shape == "ring" and not (told and ring.label) and graph.has(ring):
            yield ring.box
    if not told:
        for x0, y0, x1, y1 in (doubt.box for doubt in graph.plot.doubts if doubt.kind != "label"):
            if graph.distance(((x0 + x1) / 2, (y0 + y1) / 2)) < (x1 - x0) * _ON_GRAPH:
                yield x0, y0, x1, y1
        yield from missed_circles(graph)


def mind_holes(context: Context, function: Function, graph: Graph, *, is_read: bool) -> None:
    """Raise if the answer turns on whether a circle on the graph is a hole."""
    places = [float(one.atom) for one in _arguments(context, function) if one.op == "number"]
    is_whole = has_feature_asked(context, function) or is_tested(context, function)
    if not (places or is_whole or is_read) or not graph.plot.x_axis.has_scale:
        return
    for box in _possible_holes(context, function, graph, is_read=is_read):
        (left, top), (right, bottom) = graph.plot.to_data(*box[:2]), graph.plot.to_data(*box[2:])
        if is_whole or any(left <= x <= right for x in places) or (is_read and not places and bottom <= 0 <= top):
            raise ImageError(f"the mark at {box} may be a hole in the graph", "doubtful", box)


def mind_parallels(context: Context, graphs: dict[Function, Graph]) -> None:
    """Raise if a crossing is sought of lines that look parallel, or of a level line and the x-axis."""
    lines = {one.name: graph for one, graph in graphs.items() if graph.degree in (0, 1) and not one.is_explicit}
    conditions = [one.formula for one in context.facts if isinstance(one, Relation)]
    conditions += [where for one in context.queries if (where := getattr(one, "where", None)) is not None]
    for condition in conditions:
        called = {node.atom for node in walk(condition) if node.op == "call"} & {one.name for one in graphs}
        is_sought = any(node.op == "name" and node.atom not in called for node in walk(condition))
        if not (is_sought and 0 < len(called) <= 2 and called <= lines.keys()):
            continue
        if len(called) == 1 and all(node != build.ZERO for node in _compared(condition)):
            continue
        headings = [_heading(lines[name]) for name in called] + [(0.0, 0.0)]
        if abs(headings[0][0] - headings[1][0]) <= headings[0][1] + headings[1][1]:
            what = "the lines look parallel" if len(called) == 2 else "the line looks level"
            raise ImageError(f"{what}, so the picture shows no one crossing", "doubtful", lines[min(called)].box)


def _compared(condition: Term) -> tuple[Term, ...]:
    """Return the sides of an equation, or the height of a point that is said to be on a line."""
    is_on = condition.op == "call" and condition.atom == "on"
    return condition.args[0].args[1:] if is_on else condition.args


def _heading(graph: Graph) -> tuple[float, float]:
    """Return a straight graph's angle to the x-axis as it is drawn, and how far that may be off."""
    run, rise = (graph.points[-1] - graph.points[0]) / graph.in_units(1)
    return math.atan2(rise, run), 2 * graph.precision / graph.size


def mind_ends(context: Context, function: Function, graph: Graph) -> None:
    """Past its ink, a curve that the words do not call a polynomial is one only if it runs on, and fits one exactly."""
    if function.is_straight and not context.mentions(*_LINE_WORDS):
        is_met = any(node.op == "call" and node.atom == "on" for node in uses(context))
        if is_met and is_broken(graph):
            raise ImageError("the graph has ends or holes, and is not said to be a line", "unsupported", graph.box)
    if is_told(context, function) or not graph.plot.x_axis.has_scale:
        return
    low, high = graph.points[:, 0].min(), graph.points[:, 0].max()
    reach = graph.in_units(_INK_REACH * graph.size)[0]
    for x in _arguments(context, function):
        if x.op != "number" or low - reach <= x.atom <= high + reach:
            continue
        if not (runs_on(graph, 1 if x.atom > high else -1) and graph.is_simple_polynomial):
            message = f"the graph is not drawn at x = {x}, and is not said to be a polynomial"
            raise ImageError(message, "unsupported", graph.box)
