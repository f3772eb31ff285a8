"""Keeps linear algebra on one thread. A picture's matrices are small, so more threads only slow other work."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from reasoner._runtime.deadline import clock_stopped

_lock = threading.Lock()
# The limit is the whole process's, so the first call to come sets it and the last to leave lifts it.
_limits: list[Any] = []


@cache
def _blas() -> Any:
    with clock_stopped():
        return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit BLAS to one thread within a block, or a decorated function."""
    with _lock:
        _limits.append(_limits[0] if _limits else _blas().limit(limits=1))
    try:
        yield
    finally:
        with _lock:
            limit = _limits.pop()
            if not _limits:
                limit.restore_original_limits()
