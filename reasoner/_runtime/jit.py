"""The one place where numba is set up. Import it only from modules that are themselves loaded on first use.

Kernels never use `parallel=True`, which breaks under forks and threads: they release the GIL, and callers run
them on threads. numba notices changes only in a kernel's own file, so keep the kernels it calls in that file.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar, cast

from reasoner._runtime.deadline import check_time, clock_stopped

with clock_stopped():
    import numba

_T = TypeVar("_T")
_F = TypeVar("_F", bound=Callable[..., Any])


def _mending(cache: Any) -> None:
    """Make a damaged entry on disk a miss, so that it is written again."""
    load = cache.load_overload

    def load_or_drop(*arguments: Any) -> Any:
        try:
            return load(*arguments)
        except Exception:  # noqa: BLE001 (unpickling damaged bytes can raise anything)
            try:
                cache.flush()
            except OSError:
                cache.disable()
            return None

    cache.load_overload = load_or_drop


def kernel(function: _F) -> _F:
    """Compile on first call, outside the time limit, and keep the machine code on disk where that is possible.

    Division follows numpy: by zero it gives inf or NaN, not an error.
    """
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    if compiled is not function:  # NUMBA_DISABLE_JIT leaves it as it is
        with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
            compiled.enable_caching()
            _mending(compiled._cache)
        compiled.compile = clock_stopped()(compiled.compile)
    return cast(_F, compiled)


def cores() -> int:
    """How many threads to run kernels on: the cores that this process may use, or `NUMBA_NUM_THREADS`."""
    return int(vars(numba.config)["NUMBA_NUM_THREADS"])


def on_threads(work: Callable[[Any], _T], tasks: Sequence[Any], threads: int) -> Iterator[_T]:
    """`map`, in order, within the time limit. The first task runs here, where compiling stops the caller's clock."""
    alone = len(tasks) if threads == 1 or len(tasks) < 3 else 1
    for task in tasks[:alone]:
        check_time()
        yield work(task)
    if alone < len(tasks):
        pool = ThreadPoolExecutor(threads)
        try:
            for result in pool.map(work, tasks[alone:]):
                check_time()
                yield result
        finally:
            pool.shutdown(cancel_futures=True)
