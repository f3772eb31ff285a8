"""The concepts of every scene, a file for each subject."""

from reasoner.adapters.english.concepts import arithmetic, asking, comparing, picking
from reasoner.adapters.english.lexicon import Lexicon

COMMON = Lexicon(*(one.LEXICON for one in (asking, picking, arithmetic, comparing)))
