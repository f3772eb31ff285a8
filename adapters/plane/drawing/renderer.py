"""A figure and a style, as an image."""

from __future__ import annotations

from typing import Any

import attrs
import numpy as np
from PIL import Image

from reasoner.adapters.plane.drawing.axes import draw_paper, fit_frame
from reasoner.adapters.plane.drawing.canvas import Canvas, Points, distances_along, points_at
from reasoner.adapters.plane.drawing.figure import Curve, Dot, Ellipse, Figure, Line, Pen, Polygon
from reasoner.adapters.plane.drawing.layout import Crowd, Frame, box_beside
from reasoner.adapters.plane.drawing.style import THEMES, Colour, Style, Theme

_SAMPLES = 4000
_CHORD_PIXELS = 4.0
_FILL_OPACITY = 0.22
_LEGEND_SAMPLE, _LEGEND_PADDING = 30.0, 8.0


@attrs.frozen
class Rendering:
    image: Image.Image
    frame: Frame

    def to_pixel(self, x: Any, y: Any) -> tuple[Any, Any]:
        return self.frame.to_pixel(x, y)


def render(figure: Figure, style: Style | None = None) -> Image.Image:
    return rendered(figure, style).image


def rendered(figure: Figure, style: Style | None = None) -> Rendering:
    """The image, with the mapping from axis units to its pixels."""
    style = style or Style()
    theme = THEMES[style.theme]
    canvas = Canvas(style, theme.page)
    frame = fit_frame(figure, style, canvas)
    dots = [item for item in figure.items if isinstance(item, Dot)]
    centres = frame.pixels(np.reshape([(dot.x, dot.y) for dot in dots], (-1, 2)))
    crowd = Crowd(style.size, centres, 1.3 * style.marker_radius)
    draw_paper(figure, style, frame, canvas, crowd)
    for item in figure.items:
        if not isinstance(item, Dot):
            _draw_stroke(item, style, frame, canvas, crowd)
    _draw_legend(figure, style, frame, canvas, crowd)
    if figure.caption:
        box = box_beside((style.size[0] / 2, 0), canvas.text_size(figure.caption), (0, 1), 0.7 * style.font_size)
        canvas.text(figure.caption, box, theme.ink)
        crowd.add_box(box)
    for index, dot in enumerate(dots):
        colour = _colour(dot.pen, theme)
        canvas.marker(centres[index], dot.marker or style.marker, style.marker_radius, colour, theme.paper)
        if dot.label:
            canvas.text(dot.label, crowd.place_label(index, canvas.text_size(dot.label)), colour)
    return Rendering(canvas.finished(), frame)


def _colour(pen: Pen | None, theme: Theme) -> Colour:
    if isinstance(pen, int):
        return theme.palette[pen % len(theme.palette)]
    return theme.ink if pen is None else theme.highlight if pen == "red" else pen


def _draw_stroke(
    item: Curve | Line | Polygon | Ellipse, style: Style, frame: Frame, canvas: Canvas, crowd: Crowd
) -> None:
    colour = _colour(item.pen, THEMES[style.theme])
    arrows = (False, False)
    if isinstance(item, Curve):
        low, high = map(float, item.domain or frame.window[:2])
        xs = np.linspace(low, high, _SAMPLES)
        with np.errstate(all="ignore"):  # poles and roots of negatives just leave gaps
            ys = np.broadcast_to(np.asarray(item.function(xs), dtype=float), xs.shape)
        paths, arrows = _visible_pieces(np.column_stack([xs, ys]), frame), (style.curve_arrows, style.curve_arrows)
    elif isinstance(item, Ellipse):
        angles = np.linspace(0, 2 * np.pi, _SAMPLES)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        paths = _visible_pieces(np.array(item.centre, float) + circle * np.array(item.radii, float), frame)
    elif isinstance(item, Polygon):
        paths = [frame.pixels([*item.points, *item.points[: 1 if item.dashed else 2]])]
        if item.filled:
            canvas.polygon(frame.pixels(item.points), colour, _FILL_OPACITY)
    else:
        paths, arrows = [frame.pixels(item.points)], item.arrows
    for path in paths:
        canvas.stroke(path, colour, style.line_width, item.dashed, arrows)
        crowd.add_line(path)


def _visible_pieces(points: Points, frame: Frame) -> list[Points]:
    """The runs of densely sampled points that lie in the window, as chords of a few pixels."""
    pixels = frame.pixels(points)
    is_inside = ((pixels >= np.subtract(frame.area[:2], 0.01)) & (pixels <= np.add(frame.area[2:], 0.01))).all(axis=1)
    pieces = []
    for start, end in np.flatnonzero(np.diff(is_inside, prepend=False, append=False)).reshape(-1, 2):
        length = distances_along(pixels[start:end])[-1]
        if length > _CHORD_PIXELS:
            pieces.append(points_at(pixels[start:end], np.linspace(0, length, int(length / _CHORD_PIXELS) + 2)))
    return pieces


def _draw_legend(figure: Figure, style: Style, frame: Frame, canvas: Canvas, crowd: Crowd) -> None:
    named = [(item.name, item) for item in figure.items if isinstance(item, Curve | Line) and item.name]
    if not named:
        return
    theme, row = THEMES[style.theme], 1.5 * style.font_size
    widest = max(canvas.text_size(name)[0] for name, _ in named)
    size = widest + _LEGEND_SAMPLE + 3 * _LEGEND_PADDING, len(named) * row + _LEGEND_PADDING
    left, top, right, bottom = frame.area
    corners = (((right, top), (-1, 1)), ((left, top), (1, 1)), ((right, bottom), (-1, -1)), ((left, bottom), (1, -1)))
    boxes = (box_beside(corner, size, inward, _LEGEND_PADDING) for corner, inward in corners)
    box = crowd.claim((crowd.cost(box), box) for box in boxes)
    canvas.rectangle(box, theme.page, theme.grid)
    for index, (name, item) in enumerate(named):
        x, y = box[0] + _LEGEND_PADDING, box[1] + _LEGEND_PADDING / 2 + (index + 0.5) * row
        sample = np.array([(x, y), (x + _LEGEND_SAMPLE, y)])
        canvas.stroke(sample, _colour(item.pen, theme), style.line_width, item.dashed)
        canvas.text(name, box_beside(sample[1], canvas.text_size(name), (1, 0), _LEGEND_PADDING), theme.ink)
