"""Typed facts and queries: frozen values, checked when they are made."""

from reasoner.facts.base import Fact, Source
from reasoner.facts.options import Choose, Option
from reasoner.facts.polynomials import Factor, Polynomial, Roots
from reasoner.facts.queries import Count, Greatest, Least, Query, Solutions, Value
from reasoner.facts.relations import AllDifferent, Measured, Relation
from reasoner.facts.storage import dumps, loads, schema
from reasoner.facts.variables import Boolean, Integer, OneOf, Real

__all__ = [
    "AllDifferent",
    "Boolean",
    "Choose",
    "Count",
    "Fact",
    "Factor",
    "Greatest",
    "Integer",
    "Least",
    "Measured",
    "OneOf",
    "Option",
    "Polynomial",
    "Query",
    "Real",
    "Relation",
    "Roots",
    "Solutions",
    "Source",
    "Value",
    "dumps",
    "loads",
    "schema",
]
