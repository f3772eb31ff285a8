"""Ties the functions in a question to the graphs in its picture, and states the strokes and dots as facts."""

from __future__ import annotations

import math
from functools import partial
from itertools import pairwise, permutations
from typing import TYPE_CHECKING

import attrs
import numpy as np

from reasoner._runtime.errors import Box, ImageError
from reasoner._terms import Term, build
from reasoner.adapters.plane.context import Context
from reasoner.adapters.plane.curves import Curve, Function
from reasoner.adapters.plane.drawn_graphs import Graph, counts_in_pi, graphs_in, no_curve, only_lines_in_pi
from reasoner.adapters.plane.graph_formulas import read_off
from reasoner.adapters.plane.graph_labels import (
    SURE_LABEL,
    could_be_pair,
    labelled,
    marked_points,
    seems_misplaced,
    unmarked_points,
)
from reasoner.adapters.plane.graph_limits import (
    has_feature_asked,
    is_tested,
    is_told,
    mind_ends,
    mind_holes,
    mind_parallels,
    uses,
)
from reasoner.adapters.plane.graph_names import names_of, refuse_other_label
from reasoner.adapters.plane.graph_pieces import is_broken, runs_on
from reasoner.adapters.plane.graph_readings import Readings
from reasoner.facts import Measured, Polynomial, Relation, Source, Stroke, Value
from reasoner.facts.strokes import X_SCALE, Y_SCALE, is_polynomial

if TYPE_CHECKING:
    from reasoner.perception.plot import Marker

MAX_GRAPHS = 6
_EDGE_SHARE = 0.06
_ROOT_MEASURES = ("root_sum", "root_product", "vertex")
# With one of these words, a dot may be what is asked about instead of a claim.
_DOTS_MAY_BE_OFF = ("whether", "lie", "lies", "distance", "parallel", "perpendicular", "far", "closest", "nearest")


def _graphs(context: Context) -> list[Graph]:
    if context.graphs is None:
        context.graphs = graphs_in(context.plot)
        if len(context.graphs) > MAX_GRAPHS:
            raise ImageError(f"too many curves are drawn: the limit is {MAX_GRAPHS}", "too_large", box=context.plot.box)
    return context.graphs


def _dots(context: Context) -> list[Marker]:
    if context.dots is None:
        context.dots = [*marked_points(context.plot), *unmarked_points(_graphs(context))]
    return context.dots


def _untaken(context: Context) -> list[Graph]:
    taken = [function.graph for function in context.functions]
    return [graph for graph in _graphs(context) if graph not in taken]


def drawn(context: Context, *, straight_only: bool) -> list[Curve]:
    """A new curve for each graph that has none yet."""
    if straight_only and not _graphs(context)[0].traces:
        raise no_curve(context.plot)
    graphs = [graph for graph in _untaken(context) if not straight_only or graph.is_upright or graph.degree in (0, 1)]
    if not context.mentions("lines", "system", "graphs", "curves", "functions", "dashed") and not context.text.called:
        graphs = [graph for graph in graphs if not graph.dashed] or graphs
    names = {graph: name for name, graph in names_of(graphs).items()} if len(graphs) > 1 and context.text.called else {}
    curves: list[Curve] = []
    for graph in graphs:
        if graph.is_upright:
            curves.append(context.add(_upright_line(context, graph)))
            continue
        function = (
            context.function(names.get(graph))
            if len(graphs) == 1 or graph in names
            else context.named_function(context.fresh("curve"))
        )
        function.graph = graph
        if straight_only:
            function.as_line(context)
        curves.append(function)
    return curves


def drawn_in(context: Context, look: str) -> Graph:
    """Return the one graph that has this colour, or is "dashed" or "solid"."""
    found = [graph for graph in _graphs(context) if look in graph.looks]
    if len(found) != 1:
        raise context.error(f"one {look} curve is needed, and {len(found)} were found, for", "not_in_picture")
    return found[0]


def _upright_line(context: Context, graph: Graph) -> Curve:
    x, axis = build.name(context.fresh("the line's x")), context.plot.x_axis
    tolerance = graph.in_units(graph.precision)[0] + axis.tolerance
    middle = float(graph.points[:, 0].mean())
    context.state(Measured(x if axis.has_scale else x / X_SCALE, middle, tolerance, source=graph.source))
    return Curve("line", build.call("line", build.tuple_of(x, 0), build.tuple_of(x, 1)))


def attach_picture(context: Context) -> None:
    """State each drawn function as a polynomial that follows its stroke, or else by what is read off its graph."""
    assign_graphs(context)
    graphs = {function: function.graph for function in context.functions if function.graph}
    if graphs and context.mentions("system") and len(context.curves) == len(_graphs(context)) == 1:
        raise ImageError("a system needs two graphs, and only one was found", "no_curve", context.plot.box)
    for function, graph in graphs.items():
        refuse_other_label(_graphs(context), graph, function.name if function.name in context.text.called else None)
    read = [function for function in graphs if readings_of(context, function) or _is_asked_whole(context, function)]
    for function, graph in graphs.items():
        mind_holes(context, function, graph, is_read=function in read)
    if read and not read_off([_readings(context, function) for function in read]):
        for function in read:
            if _is_asked_whole(context, function) or not _has_one_formula(context, function, graphs[function]):
                message = "only values, levels, turns, domain, range and continuity can be read off this graph"
                raise ImageError(message, "unsupported", graphs[function].box)
        read = []
    functions = [function for function in graphs if function not in read]
    mind_parallels(context, {function: graphs[function] for function in functions})
    for function in functions:
        mind_ends(context, function, graphs[function])
        if counts_in_pi(context.plot):
            _state_line_in_pi(context, function, graphs[function])
        else:
            context.state(_stroke(context, function, graphs[function]))
    for dot in _dots(context) if functions else ():
        if not any(graphs[function].has(dot) for function in read):
            _state_dot(context, dot, functions)


def _stroke(context: Context, function: Function, graph: Graph) -> Stroke:
    dots = [dot for dot in _dots(context) if dot.confidence >= SURE_LABEL and graph.has(dot)]
    # The wide tolerance is for holding words against a drawing. With none to hold, a line is where it is drawn.
    is_free = all(
        isinstance(one, Polynomial | Stroke) or (isinstance(one, Relation) and one.formula.names)
        for one in context.facts
    )
    may_be_tight = is_free and not dots and not function.is_explicit
    # A stroke keeps its fits, so it is made once.
    make = partial(graph.stroke, function.name, dots, may_be_tight=may_be_tight)
    stroke: Stroke = context.kept((function, graph, may_be_tight), make)
    return stroke


def _state_line_in_pi(context: Context, function: Function, graph: Graph) -> None:
    """State a line by its height and its slope as the axes count them, where both are likely to be simple."""
    axes = context.plot.x_axis, context.plot.y_axis
    if not (graph.is_simple_polynomial and all(axis.has_scale for axis in axes)) or function.known_degree not in (
        None,
        1,
    ):
        raise only_lines_in_pi(context.plot)
    across, up = (build.PI if axis.in_pi else build.ONE for axis in axes)
    units = [math.pi if axis.in_pi else 1 for axis in axes]
    (x, y), (x_error, y_error) = (graph.points / units).T, np.divide(graph.in_units(graph.precision), units)
    slope, height = np.polyfit(x, y, 1)
    error = y_error + abs(slope) * x_error
    tilt = 2 * error / np.ptp(x)
    terms = build.name(context.fresh("the line's height")), build.name(context.fresh("the line's rise"))
    for term, value, tolerance in zip(terms, (height, slope), (error + tilt * abs(x.mean()), tilt), strict=True):
        context.state(Measured(term, *_rounded(value, tolerance), source=graph.source))
    formula = up * (terms[0] + terms[1] * build.name(function.variable) / across)
    context.state(Polynomial(function.name, formula=formula, variable=function.variable, source=graph.source))


def _readings(context: Context, function: Function) -> Readings:
    assert function.graph is not None
    readings: Readings = context.kept((function, "readings"), partial(Readings, context, function.graph, function.name))
    return readings


def readings_of(context: Context, function: Function) -> Readings | None:
    """Return a drawn function's readings, unless the words or the picture make it one polynomial on all the reals."""
    if context.picture is None or is_told(context, function):
        return None
    assign_graphs(context)
    graph = function.graph
    if graph is None or not (context.plot.x_axis.has_scale and context.plot.y_axis.has_scale):
        return None
    is_plain = context.kept(
        (function, "plain"),
        lambda: graph.is_near_polynomial and not is_broken(graph) and is_polynomial(_stroke(context, function, graph)),
    )
    return None if is_plain else _readings(context, function)


def _is_asked_whole(context: Context, function: Function) -> bool:
    """Return whether its domain, range, rise or continuity is in question, and the picture must show that."""
    graph = function.graph
    if graph is None or function.is_explicit:
        return False
    if is_tested(context, function):
        return True
    if not has_feature_asked(context, function):
        return False
    is_endless = is_told(context, function) or (graph.is_simple_polynomial and runs_on(graph, 1) and runs_on(graph, -1))
    return is_broken(graph) or not is_endless


def _has_one_formula(context: Context, function: Function, graph: Graph) -> bool:
    """An arc between two dots has a polynomial's equation and slope, but not its values or its crossings."""
    if not is_broken(graph):
        return True
    stretches = _readings(context, function).stretches
    is_whole = all(one.end is other.start and one.end.mark != "circle" for one, other in pairwise(stretches))
    asked = [query.quantity for query in context.queries if isinstance(query, Value)]
    about = (node for node in uses(context) if node.op == "call" and node.atom in (function.name, *_ROOT_MEASURES))
    return is_whole and len(asked) == len(context.queries) and all(node == function.equation() for node in about)


def _rounded(value: float, tolerance: float) -> tuple[float, float]:
    digits = 1 - math.floor(math.log10(tolerance))
    return round(value, digits), round(tolerance, digits)


def _mismatch(function: Function, graph: Graph) -> int:
    degree = function.known_degree
    if degree is None:
        return 0
    return 2 * ((degree <= 1) != (graph.degree in (0, 1))) + (degree > 1 and degree != graph.degree)


def _agrees(names: dict[str, Graph], function: Function, graph: Graph) -> bool:
    return names[function.name] is graph if function.name in names else graph not in names.values()


def assign_graphs(context: Context) -> None:
    """By degree, then by the names in the picture. A function that is written out need not be drawn at all."""
    functions = [function for function in context.functions if function.graph is None]
    if not functions:
        return
    graphs = [graph for graph in _untaken(context) if not graph.is_upright]
    unwritten = [function for function in functions if not function.is_explicit and not function.is_derived]
    if len(unwritten) > len(graphs) and not any(function.graph for function in context.functions):
        message = f"{len(unwritten)} graphs are needed, and {len(graphs)} were found"
        raise ImageError(message, "no_curve", box=context.plot.box)
    # Which of several graphs is a written function's could only be told by assuming that the words are right.
    if unwritten or len(graphs) > 1 or len(functions) > 1:
        functions = unwritten[: len(graphs)]
    scored = [
        ((sum(map(_mismatch, functions, chosen)), sum(graph.dashed for graph in chosen)), chosen)
        for chosen in permutations(graphs, len(functions))
    ]
    if not scored:
        return
    least = min(score for score, _ in scored)
    best = [chosen for score, chosen in scored if score[0] == least[0]]
    if len(best) > 1:
        names = names_of(graphs)
        best = [chosen for chosen in best if all(map(partial(_agrees, names), functions, chosen))]
    is_named = any(
        function.name == token.text[0] for function in functions for token in context.text.tokens if token.term
    )
    if len(best) > 1 and not is_named:
        # "The function" is the solid curve, not a dashed guide.
        best = [chosen for score, chosen in scored if score == least and chosen in best]
    if len(best) != 1:
        message = f"cannot tell which curve is {' and which is '.join(function.name for function in functions)}"
        raise ImageError(message, "ambiguous", box=context.plot.box)
    for function, graph in zip(functions, best[0], strict=True):
        function.graph = graph


def _source(dot: Marker) -> Source:
    boxes = [dot.box, *([dot.label.box] if dot.label else [])]
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    confidence = dot.confidence * (dot.label.confidence if dot.label and dot.coordinates else 1)
    return Source(
        text=dot.label.text if dot.label else None, box=(min(x0), min(y0), max(x1), max(y1)), confidence=confidence
    )


def _state_dot(context: Context, dot: Marker, functions: list[Function]) -> None:
    """A dot that is labelled with coordinates claims to lie on a drawn curve."""
    label, under = labelled(context.plot, dot), [graph for graph in _graphs(context) if graph.has(dot)]
    if label is None:
        _doubt_unread(context, dot, on_a_graph=bool(under))
        return
    x, y = label
    unknowns = {name for part in label if part is not None for name in part.names}
    spoken = {name for token in context.text.tokens if token.term for name in token.term.names}
    if x is None or y is None or not unknowns <= spoken:
        return
    for axis, part in enumerate((x, y)):
        if part.names:
            measure(context, part, dot, axis)
    if not under and (context.mentions(*_DOTS_MAY_BE_OFF) or dot.name in context.labels):
        return
    on = [function for function in functions if function.graph in under or not under]
    if not under and (dot.name or len(on) != len(_graphs(context))):
        raise ImageError("a labelled dot is on no curve, and which it belongs to is unclear", "ambiguous", box=dot.box)
    if not on and len(context.curves) == len(functions) and not context.mentions("line", "lines", "dashed"):
        raise ImageError("a labelled dot is on a curve that the question does not speak of", "ambiguous", box=dot.box)
    # Where two graphs pass under one dot, it may be exactly on only one of them.
    if on and len(on) == len(under or _graphs(context)):
        claim = build.any_of(*(build.eq(function.at(x), y) for function in on))
        context.state(Relation(claim, source=_source(dot)))
        if len(on) == 1 and y == build.ZERO and x.op == "number":
            on[0].labelled_roots.append(x)


def _doubt_unread(context: Context, dot: Marker, *, on_a_graph: bool) -> None:
    """Decline where coordinates that could not be read might have changed the verdict."""
    plot, label = context.plot, dot.label
    if label is not None and label.confidence >= SURE_LABEL and (dot.name or label.text == "?"):
        return
    is_long = label is not None and could_be_pair(label) and (on_a_graph or _is_well_inside(dot, plot.box))
    # Among dots that all have coordinates, one without has probably lost them.
    is_odd = label is None and dot.confidence >= SURE_LABEL and any(other.coordinates for other in plot.markers)
    is_odd = is_odd and _is_well_inside(dot, plot.box)
    error = ImageError("cannot read the label of a dot", "unreadable_label", box=label.box if label else dot.box)
    if on_a_graph:
        if not plot.y_axis.has_scale and abs(dot.y) > dot.y_tolerance and (is_long or is_odd):
            raise error
        matters = not plot.x_axis.has_scale or any(map(_has_unknowns, context.functions)) or seems_misplaced(dot)
        if label is not None and matters:
            context.doubts.append(error)
    elif (is_long or is_odd) and not context.mentions(*_DOTS_MAY_BE_OFF):
        raise error


def _is_well_inside(dot: Marker, box: Box) -> bool:
    """At the edge of the plot, it is likelier to be an arrowhead."""
    (x, y), (x0, y0, x1, y1) = dot.pixel, box
    return min(x - x0, x1 - x, y - y0, y1 - y) > _EDGE_SHARE * min(x1 - x0, y1 - y0)


def _has_unknowns(function: Function) -> bool:
    return any(root.names for root in function.roots) or (function.formula is not None and not function.is_explicit)


def measure(context: Context, quantity: Term, dot: Marker, axis: int, *, rounded: bool = True) -> None:
    """State that a quantity is this coordinate of the dot."""
    if counts_in_pi(context.plot):
        raise only_lines_in_pi(context.plot)
    has_scale = (context.plot.x_axis, context.plot.y_axis)[axis].has_scale
    value, tolerance = ((dot.x, dot.x_tolerance), (dot.y, dot.y_tolerance))[axis]
    measured = quantity if has_scale else quantity / (X_SCALE, Y_SCALE)[axis]
    source = attrs.evolve(_source(dot), kind="measured")
    step = 1 if rounded and has_scale else None
    context.state(Measured(measured, *_rounded(value, tolerance), step=step, source=source))


def unknown_dots(context: Context) -> list[Marker]:
    """Those with a question mark; failing that, those whose label gives no two numbers."""
    dots = [dot for dot in _dots(context) if any(graph.has(dot) for graph in _graphs(context))]
    asked = [dot for dot in dots if dot.label and "?" in dot.label.text and dot.label.confidence >= SURE_LABEL]
    return asked or [dot for dot in dots if not _has_numbers(context, dot)]


def _has_numbers(context: Context, dot: Marker) -> bool:
    return all(part is not None and not part.names for part in labelled(context.plot, dot) or [None])


def state_other_crossing(context: Context, first: Curve, second: Curve, x: Term) -> None:
    """State that both curves pass through the labelled crossing, and that `x` is another one."""
    graphs = _graphs(context)
    shared = [dot for dot in _dots(context) if sum(graph.has(dot) for graph in graphs) >= min(len(graphs), 2)]
    shared.sort(key=lambda dot: sorted(graph.distance(dot.pixel) for graph in graphs)[:2][-1])
    unknown = unknown_dots(context)
    if len(graphs) == 1:
        shared = [dot for dot in shared if abs(dot.y) <= dot.y_tolerance]
    known = [dot for dot in shared if _has_numbers(context, dot)]
    asked = [dot for dot in shared if dot in unknown and dot.label and "?" in dot.label.text]
    if len(asked) == 1:
        measure(context, x, asked[0], 0, rounded=not known)
    elif not known:
        raise ImageError(
            "no crossing of the two curves has a label that can be read", "unreadable_label", box=context.plot.box
        )
    # A second labelled dot may only be close to both curves, as a y-intercept can be.
    if len(known) == 1 or (known and not asked):
        point = build.tuple_of(*(part or 0 for part in labelled(context.plot, known[0]) or ()))
        for claim in (first.contains(point), second.contains(point), build.ne(x, point.args[0])):
            context.state(Relation(claim, source=_source(known[0])))
