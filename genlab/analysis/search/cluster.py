"""Send the folds of slow models to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pkgutil import resolve_name
from typing import Any

from genlab import __version__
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
        _check_installed(client, address)
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)


def _check_installed(client: Any, address: str) -> None:
    """Without genlab, a scheduler never answers a task, and a worker cancels it with no reason."""
    question = resolve_name, "genlab:__version__"  # a standard function, which any of them can load
    try:
        versions = {"the scheduler": client.run_on_scheduler(*question)}
    except ImportError, AttributeError:
        versions = {"the scheduler": None}
    answers = client.run(*question, on_error="return")
    versions |= {f"the worker at {worker}": answer for worker, answer in answers.items()}
    if lacking := [name for name, version in versions.items() if version != __version__]:
        raise InputError(
            f"The Dask cluster at {address!r} needs genlab {__version__} on its scheduler and "
            f"on every worker: install it on {', '.join(lacking)}."
        )


def backend() -> dict[str, Any] | None:
    """The arguments for `joblib.parallel_config`, while a cluster is connected."""
    client = _client.get()
    return None if client is None else {"backend": "dask", "client": client, "n_jobs": -1}
