"""Typed facts and queries: frozen values, checked when they are made."""

from reasoner.facts.base import Fact, Source
from reasoner.facts.beads import Abacus, Beads
from reasoner.facts.cells import Cell, Connected, Maze, MazeMeasure
from reasoner.facts.chances import Chance
from reasoner.facts.combinatorial import Circuit, Cumulative, NoOverlap, Table
from reasoner.facts.curves import Circle, Ellipse, Line, Point
from reasoner.facts.formulas import Always, Common, Entailed, Feature, Rewrite, SolveFor, Total
from reasoner.facts.functions import Function, Identity, SolutionCount
from reasoner.facts.polynomials import Factor, Polynomial, Roots
from reasoner.facts.queries import Choose, Count, Estimate, Greatest, Least, Option, Query, Solutions, Value
from reasoner.facts.relations import AllDifferent, Boolean, Integer, Measured, OneOf, Real, Relation, Soft, Tolerance
from reasoner.facts.storage import dumps, loads, schema
from reasoner.facts.strokes import Stroke

__all__ = [
    "Abacus", "AllDifferent", "Always", "Beads", "Boolean", "Cell", "Chance", "Choose", "Circle", "Circuit", "Common",
    "Connected", "Count", "Cumulative", "Ellipse", "Entailed", "Estimate", "Fact", "Factor", "Feature", "Function",
    "Greatest", "Identity", "Integer", "Least", "Line", "Maze", "MazeMeasure", "Measured", "NoOverlap", "OneOf",
    "Option", "Point", "Polynomial", "Query", "Real", "Relation", "Rewrite", "Roots", "Soft", "SolutionCount",
    "Solutions", "SolveFor", "Source", "Stroke", "Table", "Tolerance", "Total", "Value", "dumps", "loads", "schema",
]  # fmt: skip
