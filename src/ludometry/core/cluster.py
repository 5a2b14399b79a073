"""Work past one machine, on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from ludometry.core.notices import notify
from ludometry.errors import InputError


@contextmanager
def cluster(scheduler: str) -> Iterator[tuple[Executor, int]]:
    """Connect to the scheduler at this address. Give an executor, and its number of threads."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "a cluster needs Dask.", code="no_cluster_extra", field="scheduler"
        ) from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"no Dask scheduler answers at {scheduler}. Check its address.", field="scheduler"
        ) from None
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            notify(f"The cluster at {scheduler} has no workers yet, so this waits for one.")
        yield client.get_executor(), threads
