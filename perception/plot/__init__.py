"""The reader for every picture of the plane: axes, their calibration, markers and labels."""

from reasoner.perception.plot.model import Axis, Doubt, Marker, Plot, Text

__all__ = ["Axis", "Doubt", "Marker", "Plot", "Text"]
