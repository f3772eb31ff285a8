"""A time limit that holds in any thread: long loops call `check_time`, and solvers get `seconds_left`."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real

from reasoner._errors import FactError


class GaveUp(Exception):
    """No verdict can be reached. `solve` and `ask` turn this into UNKNOWN, with the message as the reason."""


class OutOfTime(GaveUp):
    def __init__(self, message: str = "the time limit ran out") -> None:
        super().__init__(message)


_excused: ContextVar[float] = ContextVar("excused_seconds", default=0.0)
_end: ContextVar[float] = ContextVar("deadline", default=math.inf)


def _now() -> float:
    return time.monotonic() - _excused.get()


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Limit the block to `seconds`, or to an enclosing limit if that ends sooner."""
    if seconds is not None and not (isinstance(seconds, Real) and seconds > 0):
        raise FactError(f"timeout must be a positive number of seconds or None, not {seconds!r}", "bad_option")
    token = _end.set(min(_end.get(), math.inf if seconds is None else _now() + seconds))
    try:
        yield
    finally:
        _end.reset(token)


@contextmanager
def clock_stopped() -> Iterator[None]:
    """For one-off start-up work (imports, compiling a kernel), so that a first call answers like a later one."""
    before = _now()
    try:
        yield
    finally:
        _excused.set(time.monotonic() - before)


def seconds_left() -> float:
    return _end.get() - _now()


def check_time() -> None:
    if seconds_left() <= 0:
        raise OutOfTime
