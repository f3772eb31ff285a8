"""Timing against a peer in the same run, so that a headline does not depend on the machine."""

from __future__ import annotations

import io
import os
import shutil
import statistics
import time
from collections.abc import Callable, Iterable
from typing import Any

import reasoner

QUICK = bool(os.environ.get("REASONER_BENCH_QUICK"))


def _seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work: Callable[[], Any], repeat: int = 7) -> float:
    """Once warm."""
    work()
    return statistics.median(_seconds(work) for _ in range(1 if QUICK else repeat))


def ratio(ours: Callable[[], Any], peer: Callable[[], Any], repeat: int = 7) -> float:
    """Our time over the peer's, once warm: below 1 is faster. They take turns, so other load falls on both."""
    ours(), peer()
    return statistics.median(_seconds(ours) / _seconds(peer) for _ in range(1 if QUICK else repeat))


def tesseract_ratio(examples: Iterable[Any]) -> float:
    """The median over generated examples of: PNG bytes to answer, over one pytesseract call on the same picture."""
    if not shutil.which("tesseract"):
        return float("nan")
    import pytesseract

    def one(example: Any) -> float:
        file = io.BytesIO()
        example.image.save(file, "PNG")
        return ratio(
            lambda: reasoner.ask(example.question, file.getvalue()),
            lambda: pytesseract.image_to_string(example.image),
            repeat=3,
        )

    pictured = [example for example in examples if example.image is not None]
    return statistics.median(map(one, pictured[:2] if QUICK else pictured))
