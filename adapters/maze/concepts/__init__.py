"""A maze's concepts, a file for each subject."""

from reasoner.adapters.english.concepts import COMMON
from reasoner.adapters.english.lexicon import Lexicon
from reasoner.adapters.maze.concepts import cells, remarks, routes

MAZE = Lexicon(COMMON, cells.LEXICON, routes.LEXICON, remarks.LEXICON)
