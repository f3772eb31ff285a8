"""A time limit that holds in any thread: long loops call `check_time`, and solvers get `seconds_left`."""

import ctypes
import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import wraps
from numbers import Real
from types import FrameType
from typing import ParamSpec, TypeVar

from reasoner._runtime.errors import FactError

_P = ParamSpec("_P")
_T = TypeVar("_T")
_SECONDS_BETWEEN_STOPS = 0.05
_MOST_CANCELS = 10


class GaveUp(Exception):
    """No verdict can be reached. `solve` and `ask` turn this into UNKNOWN, with the message as the reason."""


class TooHard(GaveUp):
    """One method cannot reach a verdict, though another may."""


class OutOfTime(GaveUp):
    def __init__(self, message: str = "the time limit ran out") -> None:
        super().__init__(message)


_excused: ContextVar[float] = ContextVar("excused_seconds", default=0.0)
_end: ContextVar[float] = ContextVar("deadline", default=math.inf)
# Told when the clock stops (True) and starts again, for a supervisor that keeps time from outside.
clock_watcher: ContextVar[Callable[[bool], None] | None] = ContextVar("clock_watcher", default=None)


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


def share_of_time(share: float) -> AbstractContextManager[None]:
    """Limit the block to a share of the time that is left, so that something else can still be tried."""
    check_time()
    return time_limit(max(seconds_left(), 1e-9) * share)


@contextmanager
def clock_stopped() -> Iterator[None]:
    """For one-off start-up work (imports, compiling a kernel), so that a first call answers like a later one."""
    before, tell = _now(), clock_watcher.get()
    if tell:
        tell(True)
    try:
        yield
    finally:
        if tell:
            tell(False)
        _excused.set(time.monotonic() - before)


def interruptible(work: Callable[_P, _T]) -> Callable[_P, _T]:
    """Hold Python code that never checks the time, such as sympy's, to the limit: a watchdog thread raises in it."""

    @wraps(work)
    def watched(*args: _P.args, **kwargs: _P.kwargs) -> _T:
        if _end.get() == math.inf:
            return work(*args, **kwargs)
        check_time()
        worker, start, seconds = threading.get_ident(), sys._getframe(), min(seconds_left(), threading.TIMEOUT_MAX)
        finished, deciding = threading.Event(), threading.Lock()

        def watch() -> None:
            pause = seconds
            while not finished.wait(pause):
                with deciding:
                    frame = sys._current_frames().get(worker)
                    if frame is None or finished.is_set():
                        return
                    if _can_stop(frame, start):
                        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(worker), ctypes.py_object(OutOfTime))
                pause = _SECONDS_BETWEEN_STOPS

        try:
            threading.Thread(target=watch, daemon=True).start()
            return work(*args, **kwargs)
        finally:
            with deciding:
                finished.set()

    return watched


def _can_stop(frame: FrameType | None, start: FrameType) -> bool:
    """Only inside the watched call, and not halfway through an import, which would leave a broken module."""
    if frame is start:
        return False
    while frame is not None and frame is not start:
        if frame.f_code.co_filename.startswith("<frozen importlib") or frame.f_code.co_filename == threading.__file__:
            return False
        frame = frame.f_back
    return frame is start


def seconds_left() -> float:
    return _end.get() - _now()


def check_time() -> None:
    if seconds_left() <= 0:
        raise OutOfTime


def on_side_thread(work: Callable[[], _T], cancel: Callable[[], None]) -> _T:
    """Run native code while this thread waits, so that the time limit and Ctrl-C get through.

    Either calls `cancel`, a method of the object that the work runs in. That object is kept until the work ends.
    """
    check_time()
    done, results, errors = threading.Event(), list[_T](), list[Exception]()

    def run() -> None:
        try:
            results.append(work())
        except Exception as error:  # noqa: BLE001 (it is raised in the waiting thread)
            errors.append(error)
        ctypes.pythonapi.Py_DecRef(solver)
        done.set()

    # Work that is slow to stop outlives this call, or even the interpreter. What it runs in must not be freed under it.
    solver = ctypes.py_object(cancel)
    ctypes.pythonapi.Py_IncRef(solver)
    try:
        threading.Thread(target=run, daemon=True).start()
        while not done.wait(min(seconds_left(), _SECONDS_BETWEEN_STOPS)):
            check_time()
    except BaseException:
        # Native code that has only just begun can miss one request.
        for _ in range(_MOST_CANCELS):
            cancel()
            if done.wait(_SECONDS_BETWEEN_STOPS):
                break
        raise
    if errors:
        raise errors[0]
    return results[0]
