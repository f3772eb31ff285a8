"""The whole way from a picture to a Plot."""

from __future__ import annotations

import attrs
import numpy as np

from reasoner._runtime.errors import Box, ImageError
from reasoner.perception.arrays import spacing
from reasoner.perception.images import ImageLike, Picture, Range, load_image, with_ranges
from reasoner.perception.plot.annotations import Figure, read_figure
from reasoner.perception.plot.axes import Axes, Ruler, read_axes
from reasoner.perception.plot.calibration import MARKER_ACCURACY, Scale, scale_from_points
from reasoner.perception.plot.label_priors import Measured, Place, stated_values
from reasoner.perception.plot.labels import with_distinct_names
from reasoner.perception.plot.layers import Sheet
from reasoner.perception.plot.markers import Spot
from reasoner.perception.plot.model import Axis, Doubt, Marker, Plot, Text
from reasoner.perception.plot.preparing import no_plot, prepare
from reasoner.perception.plot.texts import axis_title, colour_at, refuse_scale_notes, sideways_title, text_of

RELIABLE = 0.9
# Of a marker's radius: how far from its point a drawing program may put its centre.
OFF_CENTRE = 0.15
# A marker's centre is within this many of its usual errors.
USUAL_ERRORS = 6
# In working pixels. Smaller markers are found only now and then.
SMALLEST_RADIUS = 1.9


def read_plot(
    image: ImageLike, *, region: Box | None = None, x_range: Range | None = None, y_range: Range | None = None
) -> Plot:
    """Find the one plot in a picture, or in `region` of it, with its scales, markers and labels.

    Raises ImageError if there is no plot or there are several, or if an axis has numbers that cannot be read or
    are not linear. Pixels and boxes count from the region's corner. `x_range` and `y_range` are the values at the
    plot's edges, for an axis whose numbers are missing or illegible, or to choose one of two y-axes.

    >>> plot = read_plot("examples/cubic.png")
    >>> plot.x_axis.scale_from, [marker.coordinates for marker in plot.markers]
    ('ticks', [('-2', '0'), ('1', '0'), ('3', '0')])
    """
    return with_ranges(load_image(image, region), x_range, y_range).remembered(_read)


def _read(picture: Picture) -> Plot:
    sheet, is_panel = prepare(picture)
    unrelated = no_plot(picture, "it has no numbered axis, no two axes and no grid")
    try:
        axes = read_axes(sheet, picture.ranges)
    except ImageError as error:
        if is_panel or _is_ruled(sheet, ("axis", "frame")) or error.code != "unreadable_scale":
            raise
        raise unrelated from None
    if not (axes.x.scale.source or axes.y.scale.source or _is_ruled(sheet, ("axis",))):
        raise unrelated

    def place_of(spot: Spot) -> Place:
        return _measured(axes.x.scale, spot.x, spot), _measured(axes.y.scale, spot.y, spot)

    figure = read_figure(sheet, axes, place_of)
    refuse_scale_notes(sheet, axes.words, axes.text_height)
    rulers = [ruler if ruler.scale.source else _scaled_by_labels(sheet, ruler, figure) for ruler in (axes.x, axes.y)]
    left = sheet.view.distortion / sheet.zoom
    rulers = [attrs.evolve(one, scale=attrs.evolve(one.scale, error=one.scale.error + left)) for one in rulers]
    return _assembled(sheet, attrs.evolve(axes, x=rulers[0], y=rulers[1]), figure)


def _is_ruled(sheet: Sheet, roles: tuple[str, ...]) -> bool:
    """Whether both directions have an even grid, or a line in one of the roles."""
    directions = [[rule for rule in sheet.rules if rule.horizontal == flag] for flag in (True, False)]
    return all(
        any(rule.role in roles for rule in rules) or (len(rules) > 3 and spacing([rule.position for rule in rules]))
        for rules in directions
    )


def _tolerance(scale: Scale, spot: Spot) -> float:
    accuracy = max(MARKER_ACCURACY, OFF_CENTRE * spot.radius, USUAL_ERRORS * spot.error)
    return (scale.error + accuracy) / abs(scale.slope)


def _measured(scale: Scale, place: float, spot: Spot) -> Measured:
    value, tolerance = scale.value(place), _tolerance(scale, spot)
    if scale.source:
        return value, tolerance
    # Zero is zero on any scale.
    return (0.0, 1e-9) if scale.has_origin and abs(value) <= tolerance else None


def _scaled_by_labels(sheet: Sheet, ruler: Ruler, figure: Figure) -> Ruler:
    axis = 0 if ruler.marks.is_x else 1
    points, unread, confidence = [], [], 1.0
    for spot, (label, belongs) in figure.labels.items():
        place = (spot.x, spot.y)[axis]
        value = stated_values(label.text)[axis]
        if min(label.confidence, belongs) >= RELIABLE:
            if value is not None:
                points.append((value, place))
                confidence *= label.confidence if value else 1
        elif label.word.width > 1.5 * label.word.height and not _measured(ruler.scale, place, spot):
            unread.append(label.word.box)
    if scale := scale_from_points(points, ruler.marks):
        return attrs.evolve(ruler, scale=attrs.evolve(scale, confidence=confidence))
    values = {value for value, _ in points}
    if unread or len(values) > 1 or (values - {0} and ruler.scale.has_origin):
        box = sheet.picture_box(unread[0] if unread else sheet.area)
        fault = f"the label at {box} cannot be read" if unread else "the labelled points do not agree on one"
        raise ImageError(
            f"the {'xy'[axis]}-axis has no numbers to give its scale, and {fault}", "unreadable_scale", box
        )
    if values == {0} and not ruler.scale.has_origin:
        zero = float(np.mean([place for _, place in points]))
        return attrs.evolve(ruler, scale=attrs.evolve(ruler.scale, zero=zero, has_origin=True))
    return ruler


def _assembled(sheet: Sheet, axes: Axes, figure: Figure) -> Plot:
    spots = sorted(figure.spots, key=lambda spot: (round(spot.x), spot.y))
    names = dict(zip(figure.labels, with_distinct_names([label for label, _ in figure.labels.values()]), strict=True))
    markers, doubts = [], []
    for spot in spots:
        label, belongs = figure.labels.get(spot, (None, 1.0))
        text = text_of(sheet, label.word, names[spot]) if label else None
        markers.append(_marker(sheet, axes, spot, text, belongs))
        if not spot.has_clear_shape:
            doubts.append(Doubt(f"the point at {markers[-1].box} may be open or solid", markers[-1].box, "shape"))
        if text and belongs < RELIABLE:
            doubts.append(Doubt(f"the label at {text.box} may belong to another point", text.box, "label"))
    if spots and max(spot.radius for spot in spots) < SMALLEST_RADIUS:
        doubts.append(Doubt("the points are so small that some may have been missed", markers[0].box, "marker"))
    for box in map(sheet.picture_box, figure.doubtful):
        doubts.append(Doubt(f"the mark at {box} may be a point", box, "marker"))
    titles = [axis_title(sheet, figure.texts, ruler.marks.is_x, axes.text_height) for ruler in (axes.x, axes.y)]
    for label in figure.strays:
        is_origin = (
            label.text == "O"
            and max(abs(label.word.centre[0] - axes.x.scale.zero), abs(label.word.centre[1] - axes.y.scale.zero))
            < 2 * label.word.height
        )
        if label.word not in titles and not is_origin and (label.text[0].isupper() or label.text[0] in "(?"):
            box = sheet.picture_box(label.word.box)
            doubts.append(Doubt(f'the label "{label.text}" at {box} has no point beside it', box, "label"))
    x_title, y_title = (text_of(sheet, title) if title else None for title in titles)
    if sideways := sideways_title(sheet, axes.y.numbers.words if axes.y.numbers else [], axes.text_height):
        y_title, titles[1] = sideways, None
    x_axis, y_axis = _axis(sheet, axes.x, x_title), _axis(sheet, axes.y, y_title)
    texts = tuple(text_of(sheet, word) for word in figure.texts if word not in titles)
    boxes = [
        *figure.number_boxes,
        *(label.word.box for label, _ in figure.labels.values()),
        *(word.box for word in figure.texts),
    ]
    sheet = attrs.evolve(sheet, text_boxes=tuple(boxes), spots=tuple((spot.x, spot.y, spot.radius) for spot in spots))
    return Plot(x_axis, y_axis, tuple(markers), texts, tuple(doubts), sheet.picture_box(sheet.area), sheet)


def _marker(sheet: Sheet, axes: Axes, spot: Spot, label: Text | None, confidence: float) -> Marker:
    x, y = axes.x.scale, axes.y.scale
    return Marker(
        x.value(spot.x),
        y.value(spot.y),
        _tolerance(x, spot),
        _tolerance(y, spot),
        sheet.to_picture(spot.x, spot.y),
        sheet.picture_box(spot.box),
        spot.shape,
        colour_at(sheet, spot.x, spot.y, spot.tint),
        label,
        confidence,
    )


def _axis(sheet: Sheet, ruler: Ruler, title: Text | None) -> Axis:
    scale, marks = ruler.scale, ruler.marks
    low, high = sorted(scale.value(edge - 0.5) for edge in marks.span)
    grid = spacing(marks.grid + marks.firm) if marks.grid else None
    return Axis(
        scale_from=scale.source,
        has_origin=scale.has_origin,
        limits=(low, high),
        tolerance=scale.error / abs(scale.slope),
        unit_pixels=abs(scale.slope) * sheet.zoom,
        tick_step=ruler.numbers.step if ruler.numbers else None,
        grid_pixels=grid and grid * sheet.zoom,
        confidence=scale.confidence,
        zero=scale.zero,
        slope=scale.slope,
        title=title,
        in_pi=bool(ruler.numbers and ruler.numbers.in_pi),
    )
