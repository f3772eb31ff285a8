"""The ground floor: errors, the time limit, compiled kernels and lazy imports."""

from reasoner._runtime.deadline import GaveUp, OutOfTime, TooHard, check_time, clock_stopped, interruptible, time_limit
from reasoner._runtime.errors import Box, FactError, Span, quoted

__all__ = [
    "Box", "FactError", "GaveUp", "OutOfTime", "Span", "TooHard", "check_time", "clock_stopped", "interruptible",
    "quoted", "time_limit",
]  # fmt: skip
