"""Rows of handwritten digits, and the Product-Sum task: fit a reader from totals alone, predict, and score."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reasoner.adapters.ledger.contest import Report, fit, predict, score

__all__ = ["Report", "fit", "predict", "score"]


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(importlib.import_module("reasoner.adapters.ledger.contest"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
