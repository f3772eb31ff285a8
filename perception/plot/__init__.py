"""The reader for every picture of the plane: axes, their calibration, markers and labels."""

from reasoner.perception.plot.model import Axis, Doubt, Marker, Plot, Text
from reasoner.perception.plot.reader import read_plot

__all__ = ["Axis", "Doubt", "Marker", "Plot", "Text", "read_plot"]
