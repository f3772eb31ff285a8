"""Typed facts and queries: frozen values, checked when they are made."""

from reasoner.facts.base import Fact, Source
from reasoner.facts.beads import Abacus, Beads
from reasoner.facts.cells import Cell, Connected, Maze
from reasoner.facts.chances import Chance
from reasoner.facts.curves import Circle, Ellipse, Line
from reasoner.facts.options import Choose, Option
from reasoner.facts.points import Point
from reasoner.facts.polynomials import Factor, Polynomial, Roots
from reasoner.facts.queries import Count, Estimate, Greatest, Least, Query, Solutions, Value
from reasoner.facts.relations import AllDifferent, Measured, Relation
from reasoner.facts.storage import dumps, loads, schema
from reasoner.facts.strokes import Stroke
from reasoner.facts.variables import Boolean, Integer, OneOf, Real

__all__ = [
    "Abacus",
    "AllDifferent",
    "Beads",
    "Boolean",
    "Cell",
    "Chance",
    "Choose",
    "Circle",
    "Connected",
    "Count",
    "Ellipse",
    "Estimate",
    "Fact",
    "Factor",
    "Greatest",
    "Integer",
    "Least",
    "Line",
    "Maze",
    "Measured",
    "OneOf",
    "Option",
    "Point",
    "Polynomial",
    "Query",
    "Real",
    "Relation",
    "Roots",
    "Solutions",
    "Source",
    "Stroke",
    "Value",
    "dumps",
    "loads",
    "schema",
]
