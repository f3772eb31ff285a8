"""The whole grammar. Importing a table adds its rules."""

# ruff: noqa: F401, I001 (in this order, as later tables use the macros of earlier ones)
from reasoner.adapters.plane.phrases.base import GRAMMAR as GRAMMAR
from reasoner.adapters.plane.phrases import clauses, algebra, points, sections, predicates, curves, lines, crossings
from reasoner.adapters.plane.phrases import shapes, conics, moves, printed, choices, counting
from reasoner.adapters.plane.phrases import polynomials, polynomial_questions
