"""Send the folds of slow models to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from genlab.errors import InputError

TIMEOUT = 10  # seconds

_client: ContextVar[Any] = ContextVar("client", default=None)


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """Inside this, the calling thread's studies use the scheduler at `address`, if one is given."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A scheduler needs Dask: install genlab[dask].") from None
    try:
        client = Client(address, timeout=TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as problem:
        raise InputError(f"No Dask scheduler answers at {address!r}.") from problem
    with client:
        if not client.nthreads():
            raise InputError(f"The Dask scheduler at {address!r} has no workers.")
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)


def backend() -> dict[str, Any] | None:
    """The arguments for `joblib.parallel_config`, while a cluster is connected."""
    client = _client.get()
    return None if client is None else {"backend": "dask", "client": client, "n_jobs": -1}
