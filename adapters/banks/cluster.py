"""A Dask cluster as an executor."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from reasoner._runtime.errors import ReasonerError
from reasoner.adapters.banks.rows import missing_extra

CONNECT_SECONDS = 15


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and how many tasks the cluster can run at once."""
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("--scheduler", "dask") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise ReasonerError(f"cannot reach the Dask scheduler at {address}: {error}", "no_workers") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise ReasonerError(f"the Dask scheduler at {address} has no workers", "no_workers") from None
        yield client.get_executor(pure=False), sum(client.nthreads().values())
