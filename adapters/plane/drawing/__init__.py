"""Draws the plane's generated problems: a `Figure` says what, a `Style` says how."""

from reasoner.adapters.plane.drawing.figure import Curve as Curve
from reasoner.adapters.plane.drawing.figure import Dot as Dot
from reasoner.adapters.plane.drawing.figure import Ellipse as Ellipse
from reasoner.adapters.plane.drawing.figure import Figure as Figure
from reasoner.adapters.plane.drawing.figure import Line as Line
from reasoner.adapters.plane.drawing.figure import Polygon as Polygon
from reasoner.adapters.plane.drawing.renderer import render as render
from reasoner.adapters.plane.drawing.renderer import rendered as rendered
from reasoner.adapters.plane.drawing.style import Style as Style
from reasoner.adapters.plane.drawing.style import random_style as random_style
