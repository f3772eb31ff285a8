"""A Dask cluster as an executor."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import TYPE_CHECKING, cast

from reasoner._runtime.errors import ReasonerError
from reasoner.adapters.banks.rows import missing_extra

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 15


def as_executor(given: Executor | Client | None) -> tuple[Executor | None, int | None]:
    """Return an executor and, for a Dask client, how many tasks its cluster can run at once."""
    if given is None or not hasattr(given, "get_executor"):
        return given, None
    client = cast("Client", given)
    return client.get_executor(pure=False), sum(client.nthreads().values()) or None


@contextmanager
def dask_client(address: str) -> Iterator[Client]:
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
        yield client
