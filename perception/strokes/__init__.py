"""Drawn lines in a plot: curves, segments, arrows, dashed guides, broken lines, polygons, circles and ellipses."""

from reasoner.perception.strokes.model import Shape, Trace, Tracing
from reasoner.perception.strokes.tracing import trace_strokes as trace_strokes

__all__ = ["Shape", "Trace", "Tracing"]
