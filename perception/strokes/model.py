"""What tracing finds. Positions are (x, y) in pixels, with the centre of the top left pixel at (0, 0)."""

from __future__ import annotations

from typing import Literal

import attrs
import numpy as np
from numpy.typing import NDArray

from reasoner._runtime.errors import Box

Pixel = tuple[float, float]
Points = NDArray[np.float64]
Kind = Literal["segment", "polyline", "polygon", "circle", "ellipse", "arc", "curve"]


@attrs.frozen
class Shape:
    """The simplest figure that a trace follows.

    `corners` are a segment's ends, a broken line's ends and bends, a polygon's vertices (each once), or the ends of an
    arc or an open curve. Circles, arcs and ellipses (whose axes are level and upright) have a `centre` and `radii`
    along x and y. Any of these positions may be off by `tolerance` pixels.
    """

    kind: Kind
    corners: tuple[Pixel, ...] = ()
    centre: Pixel | None = None
    radii: tuple[float, float] | None = None
    tolerance: float = 1.0


@attrs.frozen(eq=False)
class Trace:
    """One drawn line.

    `points` (n x 2) follow its middle in order, from the left end if it is open. They stand only where it was seen
    clearly, so they skip gaps between dashes, crossings, markers and arrowheads. Each is within `tolerance` pixels of
    the drawn line. `arrows` says whether the first and the last end have a head. Traces with the same `pen` look alike,
    as do the pieces of a curve that leaves the window and comes back.
    """

    points: Points = attrs.field(repr=False)
    shape: Shape
    width: float
    colour: tuple[int, int, int]
    dashed: bool = False
    closed: bool = False
    filled: bool = False
    arrows: tuple[bool, bool] = (False, False)
    pen: int = 0
    tolerance: float = 1.0

    @property
    def box(self) -> Box:
        reach = np.vstack([self.points, *self.shape.corners])
        (x0, y0), (x1, y1) = np.floor(reach.min(axis=0)), np.ceil(reach.max(axis=0)) + 1
        return int(x0), int(y0), int(x1), int(y1)

    @property
    def length(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())


@attrs.frozen
class Tracing:
    """A picture's traces, longest first, and the boxes of line-like ink that none of them accounts for."""

    traces: tuple[Trace, ...] = ()
    unexplained: tuple[Box, ...] = ()
