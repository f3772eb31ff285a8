"""The one place where numba is set up. Import it only from modules that are themselves loaded on first use.

Kernels never use `parallel=True`, which breaks under forks and threads: they release the GIL, and callers run
them on threads. numba notices changes only in a kernel's own file, so keep the kernels it calls in that file.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from reasoner._runtime.deadline import clock_stopped

with clock_stopped():
    import numba

_F = TypeVar("_F", bound=Callable[..., Any])


def kernel(function: _F) -> _F:
    """Compile on first call, outside the time limit, and keep the machine code on disk where that is possible.

    Division follows numpy: by zero it gives inf or NaN, not an error.
    """
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    if compiled is not function:  # NUMBA_DISABLE_JIT leaves it as it is
        with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
            compiled.enable_caching()
        compiled.compile = clock_stopped()(compiled.compile)
    return cast(_F, compiled)


def cores() -> int:
    """How many threads to run kernels on: the cores that this process may use, or `NUMBA_NUM_THREADS`."""
    return int(vars(numba.config)["NUMBA_NUM_THREADS"])
