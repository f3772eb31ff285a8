"""The whole grammar. Importing a table adds its rules."""

# ruff: noqa: F401
from reasoner.adapters.plane.phrases import (
    algebra,
    choices,
    clauses,
    conics,
    counting,
    crossings,
    curves,
    graph_marks,
    lines,
    moves,
    points,
    polynomial_names,
    polynomial_questions,
    polynomial_roots,
    polynomials,
    predicates,
    printed,
    sections,
    shapes,
)
from reasoner.adapters.plane.phrases.base import GRAMMAR as GRAMMAR

GRAMMAR.compile()
