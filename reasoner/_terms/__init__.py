"""The expression tree that all facts lower to, with its grammar and its conversions."""

from reasoner._terms.term import Term

__all__ = ["Term"]
