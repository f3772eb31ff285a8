"""The graph paper of a figure: its area, grid, axes, ticks and their numbers."""

from __future__ import annotations

import attrs
import numpy as np

from reasoner.adapters.plane.drawing.canvas import Canvas
from reasoner.adapters.plane.drawing.figure import Figure
from reasoner.adapters.plane.drawing.layout import Crowd, Frame, box_beside, multiples, round_step
from reasoner.adapters.plane.drawing.style import THEMES, Style

_TICK = 4.0
_AXIS_WIDTH = 1.5
_ARROW_REACH = 16.0
# Whole units get a grid line each, numbered or not, when they are at least this many pixels apart.
_LEAST_GRID_GAP = 16.0


@attrs.frozen
class _Scale:
    ticks: list[float]
    numbered: list[float]


def _number(value: float) -> str:
    return f"{round(value, 9) + 0.0:.10g}".replace("-", "−")


def fit_frame(figure: Figure, style: Style, canvas: Canvas) -> Frame:
    x_low, x_high, y_low, y_high = window = tuple(map(float, figure.window))
    margin = _ARROW_REACH + style.font_size
    widest = max(canvas.text_size(_number(round(value, 1)))[0] for value in window[2:])
    left, top = max(margin, widest + 4 * _TICK), margin + (1.8 * style.font_size if figure.caption else 0)
    width, height = style.size[0] - margin - left, style.size[1] - margin - _TICK - top
    if figure.equal:
        unit = min(width / (x_high - x_low), height / (y_high - y_low))
        spare_x, spare_y = width - unit * (x_high - x_low), height - unit * (y_high - y_low)
        left, top, width, height = left + spare_x / 2, top + spare_y / 2, width - spare_x, height - spare_y
    return Frame((x_low, x_high, y_low, y_high), (left, top, left + width, top + height))


def _scale(low: float, high: float, pixels: float, step: float | None, least_gap: float) -> _Scale:
    unit = pixels / (high - low)
    if step is None:
        numbered = round_step(least_gap / unit)
        if high - low >= 3:
            numbered = max(numbered, 1)
        step = 1 if numbered > 1 and unit >= _LEAST_GRID_GAP else numbered
    else:
        step = float(step)
        numbered = step * max(1, round_step(least_gap / unit / step))
    return _Scale(multiples(step, low, high), multiples(numbered, low, high))


def _scales(figure: Figure, style: Style, frame: Frame, canvas: Canvas) -> tuple[_Scale, _Scale]:
    (x_low, x_high, y_low, y_high), (left, top, right, bottom) = frame.window, frame.area
    widest = max(canvas.text_size(_number(round(value)))[0] for value in (x_low, x_high))
    x_gap = max(style.tick_gap, widest + 0.8 * style.font_size)
    y_gap = x_gap if figure.equal else max(style.tick_gap, 1.6 * style.font_size)
    return (
        _scale(x_low, x_high, right - left, figure.x_step, x_gap),
        _scale(y_low, y_high, bottom - top, figure.y_step, y_gap),
    )


def draw_paper(figure: Figure, style: Style, frame: Frame, canvas: Canvas, crowd: Crowd) -> None:
    theme = THEMES[style.theme]
    scales = _scales(figure, style, frame, canvas)
    lows, highs = np.array(frame.window[::2]), np.array(frame.window[1::2])
    has_zero = (lows <= 0) & (highs >= 0)
    # Where the ticks' lines cross: the origin, or the corner for a frame or an origin out of view.
    crossing = np.where(has_zero & (style.axes == "origin"), 0.0, lows)

    def across(axis: int, value: float) -> np.ndarray:
        """The ends of the line through the whole window on which coordinate `axis` has this value."""
        ends = np.array([lows, highs])
        ends[:, axis] = value
        return frame.pixels(ends)

    canvas.rectangle(frame.area, theme.paper)
    for axis, scale in enumerate(scales):
        for value in scale.ticks:
            start, end = across(axis, value)
            if style.grid == "solid":
                canvas.line([start, end], theme.grid, 1)
            elif style.grid == "dotted":
                canvas.dotted_rule(tuple(start), tuple(end), theme.grid)
    if style.axes == "frame":
        canvas.rectangle(frame.area, None, theme.ink)
    for axis in (0, 1):
        if has_zero[axis] or style.axes == "origin":
            ends = across(axis, 0.0 if has_zero[axis] else lows[axis])
            has_arrows = bool(style.axis_arrows and style.axes == "origin" and has_zero[axis])
            ends += has_arrows * _ARROW_REACH * np.sign(ends - ends[::-1])
            canvas.stroke(ends, theme.ink, _AXIS_WIDTH, arrows=(has_arrows, has_arrows))
            crowd.add_line(ends)
    for axis, (scale, is_numbered) in enumerate(zip(scales, (figure.x_numbers, figure.y_numbers), strict=True)):
        outward = ((0, 1), (-1, 0))[axis]
        is_inside = crossing[1 - axis] > lows[1 - axis]
        for value in scale.ticks:
            at = frame.pixels([np.where(np.arange(2) == axis, value, crossing)])[0]
            tick = _TICK * np.array(outward)
            canvas.line([at - is_inside * tick, at + tick], theme.ink, 1)
            if is_numbered and value in scale.numbered and not (is_inside and value == 0):
                box = box_beside(at, canvas.text_size(_number(value)), outward, _TICK + 4)
                if not crowd.hides_a_dot(box):
                    canvas.text(_number(value), box, theme.ink)
                    crowd.add_box(box)
