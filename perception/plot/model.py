"""What the plot reader finds. Boxes and pixels are those of the picture that it was given."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import attrs

from reasoner._runtime.errors import Box
from reasoner.perception.arrays import Bytes
from reasoner.perception.plot.layers import Sheet

if TYPE_CHECKING:
    from reasoner.perception.strokes import Tracing

Colour = tuple[int, int, int]
Alternatives = tuple[tuple[str, float], ...]
MarkerShape = Literal["dot", "ring", "cross", "plus", "diamond", "square", "triangle"]

_NAMED = re.compile(r"([A-Z]\d?'*)(?:=?\(.*\))?")
_PAIR = re.compile(r"(?:[A-Z]\d?'*=?)?\(([^,]+),(.+)\)")


class Ranked:
    """Text that has several readings."""

    alternatives: Alternatives

    @property
    def text(self) -> str:
        return self.alternatives[0][0] if self.alternatives else ""

    @property
    def confidence(self) -> float:
        return self.alternatives[0][1] if self.alternatives else 0.0


@attrs.frozen(eq=False, slots=False)
class Text(Ranked):
    """One line of text, read on first use. Readings have no spaces, and every minus sign is "-"."""

    box: Box
    colour: Colour
    is_sentence: bool
    in_plot: bool
    _read: Callable[[], Alternatives] = attrs.field(repr=False)
    _pixels: Bytes = attrs.field(repr=False)

    @cached_property
    def alternatives(self) -> Alternatives:  # type: ignore[override]
        """Readings with their probabilities, best first."""
        return self._read()

    def sentence(self) -> str:
        """The text as words, by Tesseract."""
        from reasoner.perception.text import read_caption

        return read_caption(self._pixels)


@attrs.frozen(eq=False)
class Axis:
    """One axis' calibration.

    An axis without numbers has no `scale_from`. Its values are then in stand-in units (grid squares, if there is a
    grid), which are an unknown positive multiple of the true ones; without `has_origin` they are shifted as well.
    `tolerance` bounds the calibration's error, in axis units, anywhere within `limits`. With `in_pi`, the numbers
    are printed as multiples of π; values are plain numbers all the same.
    """

    scale_from: Literal["ticks", "labels", "range"] | None
    has_origin: bool
    limits: tuple[float, float]
    tolerance: float
    unit_pixels: float
    tick_step: float | None
    grid_pixels: float | None
    confidence: float
    _zero: float = attrs.field(repr=False)
    _slope: float = attrs.field(repr=False)
    _title: Text | None = attrs.field(default=None, repr=False)
    in_pi: bool = False

    @property
    def has_scale(self) -> bool:
        return self.scale_from is not None

    @property
    def grid_step(self) -> float | None:
        return None if self.grid_pixels is None else self.grid_pixels / self.unit_pixels

    @property
    def name(self) -> str | None:
        return (self._title.text or None) if self._title else None

    def _value(self, position: Any) -> Any:
        return (position - self._zero) / self._slope

    def _position(self, value: Any) -> Any:
        return self._zero + value * self._slope


@attrs.frozen(eq=False)
class Marker:
    """A marked point, in axis units. `confidence` is that it is a marker, and that the label is its own."""

    x: float
    y: float
    x_tolerance: float
    y_tolerance: float
    pixel: tuple[float, float]
    box: Box
    shape: MarkerShape
    colour: Colour
    label: Text | None
    confidence: float

    @property
    def name(self) -> str | None:
        """The letter in a label such as "A" or "B'(1, 2)"."""
        named = _NAMED.fullmatch(self.label.text) if self.label else None
        return named[1] if named else None

    @property
    def coordinates(self) -> tuple[str, str] | None:
        """The two parts of a label such as "(0, -3)" or "(a, ?)"."""
        pair = _PAIR.fullmatch(self.label.text) if self.label else None
        return (pair[1], pair[2].replace(",", "")) if pair else None


@attrs.frozen
class Doubt:
    """A possible marker that is not listed, a label whose marker is not certain, or a marker that may be a ring."""

    message: str
    box: Box
    kind: Literal["marker", "label", "shape"]


@attrs.frozen(eq=False, slots=False)
class Plot:
    """A calibrated plot. `texts` is the text that is neither a tick, nor an axis' name, nor a marker's label."""

    x_axis: Axis
    y_axis: Axis
    markers: tuple[Marker, ...]
    texts: tuple[Text, ...]
    doubts: tuple[Doubt, ...]
    box: Box
    _sheet: Sheet = attrs.field(repr=False)

    def to_data(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Axis units from the picture's pixels, as numbers or arrays."""
        column, row = self._sheet.view.from_picture(x, y)
        return self.x_axis._value(column), self.y_axis._value(row)

    def to_pixel(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The picture's pixels from axis units."""
        return self._sheet.view.to_picture(self.x_axis._position(x), self.y_axis._position(y))

    @cached_property
    def strokes(self) -> Tracing:
        """The curves, segments and outlines, traced on first use."""
        from reasoner.perception.strokes import trace_strokes

        return trace_strokes(self)
