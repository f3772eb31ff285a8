"""Which function each graph shows, by the picture's own words: a legend, a label beside the ink, or a title."""

from __future__ import annotations

import math
import re
from collections import Counter

import numpy as np

from reasoner._runtime.errors import ImageError
from reasoner.adapters.plane.drawn_graphs import LEAST_CHROMA, SAME_COLOUR, Graph
from reasoner.adapters.plane.graph_labels import SURE_LABEL
from reasoner.perception.plot import Plot, Text

# In text heights.
_NAME_REACH = 2.5
# A legend's key lies within this many text heights of its words' middle, and fills this share of the room beside them.
_KEY_ROWS, _LEAST_KEY_SHARE = 0.3, 0.25
# A label belongs to the nearest graph if the next is this many times as far.
_CLEARLY_NEARER = 2.0
# A key may have been read with its words, as dashes. The overhang of an f may be read as a second one.
_FUNCTION_NAME = re.compile(r"-*(?:y=)?(?P<name>[a-zA-Z])(?P<applied>\([a-z]\))?(?:=.*)?")
_MADE_FROM = re.compile(
    r"-*(?:y=)?-?\d*(?P<name>[fghp])(?P=name)?(?P<mark>'+|\^\(?-1\)?)?(?:\(-?\d*[a-z](?:[-+]\d+)?\))?(?:[-+]\d+)?"
)
_ITSELF = re.compile(r"-*(y=)?[a-z]+(\([a-z]\))?")
_DERIVED_TITLE = re.compile(r"(of|y=)[fghp]+('|\^\(?-1)|(^|[Tt]he)([Ff]irst|[Ss]econd)?([Dd]erivative|[Ii]nverse)")


def _writings(plot: Plot) -> list[Text]:
    """A legend near an axis' end may have been taken for its name."""
    return [*plot.texts, *(axis._title for axis in (plot.x_axis, plot.y_axis) if axis._title)]


def _owners(graphs: list[Graph]) -> dict[Text, Graph | None]:
    """Return the texts that name a function, or one made from it, each with its graph if that is clear."""
    plot = graphs[0].plot
    texts = [
        text
        for text in _writings(plot)
        if not text.is_sentence and text.text not in "xy" and (_is_name(text) or _MADE_FROM.fullmatch(text.text))
    ]
    if len(graphs) == 1:
        return dict.fromkeys(texts, graphs[0])
    # Keys stand before their words or, as gnuplot sets them, after. In a level legend, inner words have both.
    sides = [[_key_colour(plot, text, side) for text in texts] for side in (-1, 1)]
    keys = max(sides, key=lambda found: sum(one is not None for one in found))
    return {text: _meant_by(text, key, graphs) for text, key in zip(texts, keys, strict=True)}


def _is_name(text: Text) -> bool:
    return text.confidence >= SURE_LABEL and bool(_FUNCTION_NAME.fullmatch(text.text))


def names_of(graphs: list[Graph]) -> dict[str, Graph]:
    """Return the graphs that the picture names. One that seems to have two names has none."""
    named = {
        found["name"]: graph
        for text, graph in _owners(graphs).items()
        if graph and _is_name(text) and (found := _FUNCTION_NAME.fullmatch(text.text))
    }
    counts = Counter(graph for name, graph in named.items() if name.islower())
    return {name: graph for name, graph in named.items() if counts[graph] < 2}


def refuse_other_label(graphs: list[Graph], graph: Graph, name: str | None) -> None:
    """Raise if the picture says that the graph shows another function than the one meant, such as g(x) or f'(x)."""
    plot = graph.plot
    labels = [text for text, owner in _owners(graphs).items() if owner is graph or owner is None]
    has_name = any((found := _FUNCTION_NAME.fullmatch(text.text)) and found["name"] == name for text in labels)
    for text in labels if not (has_name and len(graphs) > 1) else ():
        made, own = _MADE_FROM.fullmatch(text.text), _FUNCTION_NAME.fullmatch(text.text)
        is_derived = made and not _ITSELF.fullmatch(text.text) and (made["name"] == name if name else made["mark"])
        is_other = own and own["applied"] and own["name"] != "y" and text in plot.texts and text.in_plot
        if is_derived or (is_other and name and not has_name):
            raise _mislabelled(text)
    for text in _writings(plot) if name and len(graphs) == 1 else ():
        if text.is_sentence and _DERIVED_TITLE.search(text.text):
            raise _mislabelled(text)


def _mislabelled(text: Text) -> ImageError:
    return ImageError(
        f"the graph is labelled {text.text}, which is not the function asked about", "ambiguous", text.box
    )


def _key_colour(plot: Plot, text: Text, side: int) -> list[int] | None:
    """Return the colour of a short level line to the left (-1) or right (1) of a text, if there is one."""
    x0, y0, x1, y1 = text.box
    sheet, reach = plot._sheet, _NAME_REACH * (y1 - y0)
    key = (x1 + 1, x1 + reach) if side > 0 else (x0, x0 + y1 - y0) if text.text[0] == "-" else (x0 - reach, x0 - 1)
    (left, row), (right, _) = (map(round, sheet.view.from_picture(x, (y0 + y1) / 2)) for x in key)
    rows = math.ceil(_KEY_ROWS * (y1 - y0) / sheet.zoom)
    strip = np.s_[max(row - rows, 0) : row + rows + 1, max(left, 0) : max(right, 0)]
    if not sheet.mask[strip].size or sheet.mask[strip].mean(axis=1).max() <= _LEAST_KEY_SHARE:
        return None
    # The strongest pixel of each column along the key, so that a stroke which crosses it is outvoted.
    columns = np.flatnonzero(sheet.mask[strip].any(axis=0))
    return list(np.median(sheet.rgb[strip][sheet.marks[strip].argmax(axis=0)[columns], columns], axis=0))


def _meant_by(text: Text, key: list[int] | None, graphs: list[Graph]) -> Graph | None:
    """By the key's colour, by the words' own unless they are plain black or grey, and else by nearness."""
    colour = key or (text.colour if max(text.colour) - min(text.colour) >= LEAST_CHROMA else None)
    alike = [graph for graph in graphs if colour and math.dist(graph.traces[0].colour, colour) < SAME_COLOUR]
    if len(alike) == 1 or key:
        return alike[0] if len(alike) == 1 else None
    x0, y0, x1, y1 = text.box
    gaps = {graph: graph.distance(((x0 + x1) / 2, (y0 + y1) / 2)) for graph in graphs}
    nearest, second = sorted(gaps, key=gaps.__getitem__)[:2]
    reach = _NAME_REACH * (y1 - y0) + (x1 - x0) / 2
    return nearest if gaps[nearest] < reach and gaps[second] > min(reach, _CLEARLY_NEARER * gaps[nearest]) else None
