"""The expression tree that all facts lower to, with its grammar and its conversions."""

from reasoner._terms.term import CONSTANT_OPS, VARIABLE_OPS, Term, connected, walk  # isort: skip (it loads first)
from reasoner._terms.answer_text import approximate_text, readable, shown
from reasoner._terms.build import defined, holds
from reasoner._terms.domains import PRIVATE, Domain, Domains
from reasoner._terms.expansion import coefficients, value_at
from reasoner._terms.grammar import parse
from reasoner._terms.intervals import Range, approximate, enclosure, settled
from reasoner._terms.numbers import NumberLike, exact
from reasoner._terms.symbolic import Formula, as_term, value_of

__all__ = [
    "CONSTANT_OPS", "PRIVATE", "VARIABLE_OPS", "Domain", "Domains", "Formula", "NumberLike", "Range", "Term",
    "approximate", "approximate_text", "as_term", "coefficients", "connected", "defined", "enclosure", "exact", "holds",
    "parse", "readable", "settled", "shown", "value_at", "value_of", "walk",
]  # fmt: skip
