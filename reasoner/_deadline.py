"""A time limit that holds in any thread: long loops call `check_time`, and solvers get `seconds_left`."""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from numbers import Real
from types import FrameType
from typing import ParamSpec, TypeVar

from reasoner._errors import FactError

_P = ParamSpec("_P")
_T = TypeVar("_T")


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


def interruptible(work: Callable[_P, _T]) -> Callable[_P, _T]:
    """Hold a function that never checks the time, such as sympy's, to the limit, by checking as it makes calls."""

    @wraps(work)
    def watched(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        if _end.get() == math.inf or sys.getprofile() is not None:
            return work(*args, **kwargs)
        end, start = time.monotonic() + seconds_left(), sys._getframe()

        def watch(frame: FrameType, event: str, argument: object) -> None:
            if event == "call" and time.monotonic() > end and _can_stop(frame, start):
                raise OutOfTime

        sys.setprofile(watch)
        try:
            return work(*args, **kwargs)
        finally:
            sys.setprofile(None)

    return watched


def _can_stop(frame: FrameType | None, start: FrameType) -> bool:
    """Not halfway through an import, which would leave a broken module, nor in a finaliser, which would swallow it."""
    while frame is not None and frame is not start:
        if frame.f_code.co_filename.startswith("<frozen importlib") or frame.f_code.co_name == "__del__":
            return False
        frame = frame.f_back
    return True


def seconds_left() -> float:
    return _end.get() - _now()


def check_time() -> None:
    if seconds_left() <= 0:
        raise OutOfTime
