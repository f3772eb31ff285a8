"""What to draw, in axis units."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal

import attrs

from reasoner.adapters.plane.drawing.style import Colour, MarkerShape

Point = tuple[float, float]
# A place in the theme's palette, the theme's highlight, or a colour.
Pen = int | Literal["red"] | Colour


@attrs.frozen
class Dot:
    x: float = attrs.field(converter=float)
    y: float = attrs.field(converter=float)
    label: str | None = None
    pen: Pen | None = None
    marker: MarkerShape | None = None


@attrs.frozen
class Curve:
    """The graph of a function of a numpy array, cut to the window. A `name` goes in the legend."""

    function: Callable[[Any], Any]
    domain: tuple[float, float] | None = None
    pen: Pen = 0
    dashed: bool = False
    name: str | None = None


@attrs.frozen
class Line:
    """A segment or a broken line, with arrowheads at its first and last points as `arrows` says."""

    points: Sequence[Point]
    pen: Pen = 0
    dashed: bool = False
    arrows: tuple[bool, bool] = (False, False)
    name: str | None = None


@attrs.frozen
class Polygon:
    points: Sequence[Point]
    pen: Pen = 0
    filled: bool = False
    dashed: bool = False


@attrs.frozen
class Ellipse:
    centre: Point
    radii: tuple[float, float]
    pen: Pen = 0
    dashed: bool = False


Item = Dot | Curve | Line | Polygon | Ellipse


@attrs.frozen
class Figure:
    """`window` is (least x, greatest x, least y, greatest y); `equal` gives both axes one scale.

    The steps, between ticks and between grid lines, are chosen to suit the size unless they are given.
    """

    window: tuple[float, float, float, float]
    items: Sequence[Item] = ()
    caption: str | None = None
    x_numbers: bool = True
    y_numbers: bool = True
    equal: bool = False
    x_step: float | None = None
    y_step: float | None = None
