"""Rows of handwritten digits, and the Product-Sum task: fit a reader from totals alone, predict, and score."""

from typing import TYPE_CHECKING

from reasoner._runtime.lazy import on_first_use

if TYPE_CHECKING:
    from reasoner.adapters.ledger.contest import Report, fit, predict, score

__all__ = ["Report", "fit", "predict", "score"]

__getattr__ = on_first_use(__name__, dict.fromkeys(__all__, "contest"))
