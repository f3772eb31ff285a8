"""The plane's concepts, a file for each subject."""

from reasoner.adapters.english.concepts import COMMON
from reasoner.adapters.english.lexicon import Lexicon
from reasoner.adapters.plane.concepts import (
    algebra,
    complex_numbers,
    conics,
    coordinates,
    crossings,
    curves,
    distances,
    division,
    equations,
    formulas,
    functions,
    graphs,
    lines,
    methods,
    moves,
    points,
    polynomials,
    positions,
    rewriting,
    roots,
    shapes,
    stories,
    turns,
)

_SUBJECTS = (
    formulas, algebra, equations, coordinates, points, distances, positions,
    curves, lines, shapes, conics, moves, polynomials, turns, division, roots, crossings,
    rewriting, functions, graphs, complex_numbers, stories, methods,
)  # fmt: skip
PLANE = Lexicon(COMMON, *(one.LEXICON for one in _SUBJECTS))
