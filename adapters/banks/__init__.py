"""Whole problem banks: answer them, audit their keys, grade responses to them, and generate them."""

from reasoner.adapters.banks.batches import audit, batch, save_audit, save_batch
from reasoner.adapters.banks.generator import generate
from reasoner.adapters.banks.grading import grade
from reasoner.adapters.banks.summary import Summary

__all__ = ["Summary", "audit", "batch", "generate", "grade", "save_audit", "save_batch"]
