"""Drawn lines in a plot: curves, segments, arrows, dashed guides, broken lines, polygons, circles and ellipses."""

from reasoner.perception.strokes.model import Shape, Trace, Tracing

__all__ = ["Shape", "Trace", "Tracing"]
