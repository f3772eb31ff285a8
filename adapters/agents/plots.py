"""A plot as plain data, in the axes' units."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from reasoner.perception.plot import Axis, Marker, Plot
from reasoner.perception.strokes import Trace

POINTS_A_CURVE = 40
_NO_SCALE = "this axis has no numbers, so its values only count grid squares; give its range to get true values"


def plot_data(plot: Plot) -> dict[str, Any]:
    doubts = [(doubt.message, doubt.box) for doubt in plot.doubts]
    doubts += [("ink that no listed stroke accounts for", box) for box in plot.strokes.unexplained]
    return {
        "x_axis": _axis(plot.x_axis),
        "y_axis": _axis(plot.y_axis),
        "markers": list(map(_marker, plot.markers)),
        "strokes": [_stroke(plot, trace) for trace in plot.strokes.traces],
        "doubts": [{"message": message, "box": list(map(round, box))} for message, box in doubts],
    }


def _rounded(value: float, tolerance: float) -> float:
    """Return the value with one more digit than its tolerance bears out, and no negative zero."""
    return round(float(value), 1 - math.floor(math.log10(tolerance))) + 0.0


def _colour(colour: Sequence[int]) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


def _axis(axis: Axis) -> dict[str, Any]:
    limits = [_rounded(end, 1 / axis.unit_pixels) for end in axis.limits]
    return {"name": axis.name, "limits": limits} | ({} if axis.has_scale else {"warning": _NO_SCALE})


def _marker(marker: Marker) -> dict[str, Any]:
    tolerances = marker.x_tolerance, marker.y_tolerance
    return {
        "x": _rounded(marker.x, marker.x_tolerance),
        "y": _rounded(marker.y, marker.y_tolerance),
        "tolerance": list(map(_rounded, tolerances, tolerances)),
        "label": marker.label and marker.label.text,
        "shape": marker.shape,
        "colour": _colour(marker.colour),
    }


def _stroke(plot: Plot, trace: Trace) -> dict[str, Any]:
    shape, axes = trace.shape, (plot.x_axis, plot.y_axis)
    pixels = trace.tolerance if shape.kind == "curve" else shape.tolerance
    tolerances = [axis.tolerance + pixels / axis.unit_pixels for axis in axes]

    def point(pixel: Sequence[float]) -> list[float]:
        return list(map(_rounded, plot.to_data(*pixel), tolerances))

    found: dict[str, Any] = {"kind": shape.kind, "tolerance": list(map(_rounded, tolerances, tolerances))}
    if shape.kind == "curve":
        picked = np.unique(np.linspace(0, len(trace.points) - 1, POINTS_A_CURVE).round().astype(int))
        found["points"] = list(map(point, trace.points[picked]))
    elif shape.corners:
        found["corners"] = list(map(point, shape.corners))
    if shape.centre and shape.radii:
        radii = [radius / axis.unit_pixels for radius, axis in zip(shape.radii, axes, strict=True)]
        found |= {"centre": point(shape.centre), "radii": list(map(_rounded, radii, tolerances))}
    return found | {"colour": _colour(trace.colour), "dashed": trace.dashed, "arrows": list(trace.arrows)}
